//! A shader's reflection as objects that C++ can call: each starts with its table of methods.

mod interfaces;

use std::ffi::CString;
use std::sync::{Arc, Weak};

use hilsa_dxil::Container;
use hilsa_dxil::reflection::{self as data, BufferDesc, TypeDesc, VariableDesc};
use rustc_hash::FxHashMap;

use self::interfaces::Table;
use crate::com::{Result, Unknown};

struct Shader {
    data: data::Shader,
    buffers: Vec<Arc<Buffer>>,
}

#[repr(C)]
struct Buffer {
    table: Table<Self>,
    name: CString,
    desc: BufferDesc,
    variables: Vec<Variable>,
}

#[repr(C)]
struct Variable {
    table: Table<Self>,
    name: CString,
    desc: VariableDesc,
    ty: Type,
    buffer: Weak<Buffer>,
}

#[repr(C)]
struct Type {
    table: Table<Self>,
    name: Option<CString>,
    desc: TypeDesc,
    members: Members,
}

type Members = Arc<[(CString, Type)]>;

pub fn reflect(container: &Container) -> Result<Unknown> {
    hilsa::isolated(|| {
        let (data, mut wrapper) = (data::Shader::of(container)?, Wrapper::default());
        let buffers = data.buffers.iter().map(|buffer| wrapper.buffer(buffer)).collect();
        Ok(Unknown::new(Shader { data, buffers }))
    })
}

/// Wraps the members of each struct once, however many paths lead to it.
#[derive(Default)]
struct Wrapper(FxHashMap<*const [(CString, data::Type)], Members>);

impl Wrapper {
    fn buffer(&mut self, buffer: &data::Buffer) -> Arc<Buffer> {
        Arc::new_cyclic(|owner| {
            let variable = |it: &data::Variable| Variable {
                table: Table::default(),
                name: it.name.clone(),
                desc: it.desc,
                ty: self.ty(&it.ty),
                buffer: owner.clone(),
            };
            let variables = buffer.variables.iter().map(variable).collect();
            Buffer { table: Table::default(), name: buffer.name.clone(), desc: buffer.desc, variables }
        })
    }

    fn ty(&mut self, ty: &data::Type) -> Type {
        let key = Arc::as_ptr(&ty.members);
        if !self.0.contains_key(&key) {
            let members = ty.members.iter().map(|(name, member)| (name.clone(), self.ty(member))).collect();
            self.0.insert(key, members);
        }
        Type { table: Table::default(), name: ty.name.clone(), desc: ty.desc, members: Arc::clone(&self.0[&key]) }
    }
}
