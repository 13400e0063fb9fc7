//! The reflection of a shader or a library as objects that C++ can call: each starts with its table of methods.

mod library;
mod parts;
mod shader;

use std::ffi::CString;
use std::sync::{Arc, Weak};

use hilsa_dxil::Container;
use hilsa_dxil::reflection::{self as data, BindDesc, BufferDesc, Name, Named, TypeDesc, VariableDesc};
use rustc_hash::FxHashMap;

use self::parts::{Pointer, Table, is_named, or_invalid};
use crate::abi::Narrow;
use crate::com::{HResult, Result, Unknown};

/// The resources and buffers of a shader, or those that all of a library's functions share.
struct Bindings {
    resources: Vec<Named<BindDesc>>,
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
        Ok(match data::Reflection::of(container)? {
            data::Reflection::Shader(data) => Unknown::new(shader::Shader::new(*data)),
            data::Reflection::Library(data) => Unknown::new(library::Library::new(data)),
        })
    })
}

impl Bindings {
    fn new(data: &data::Bindings) -> Self {
        let mut wrapper = Wrapper::default();
        Self { resources: data.resources.clone(), buffers: data.buffers.iter().map(|it| wrapper.buffer(it)).collect() }
    }

    fn buffer_at(&self, index: Option<u32>) -> Pointer {
        or_invalid(index.and_then(|index| self.buffers.get(index as usize)).map(|buffer| &**buffer))
    }

    fn buffer_named(&self, name: &Narrow) -> Pointer {
        let namesakes = self.buffers.iter().filter(|buffer| is_named(&buffer.name, name));
        or_invalid(namesakes.min_by_key(|buffer| buffer.desc.is_structured()).map(|buffer| &**buffer))
    }

    fn variable_named(&self, name: &Narrow) -> Pointer {
        or_invalid(self.buffers.iter().flat_map(|buffer| &buffer.variables).find(|it| is_named(&it.name, name)))
    }

    fn binding_at(&self, index: Option<u32>) -> Result<BindDesc> {
        let resource = index.and_then(|index| self.resources.get(index as usize)).ok_or(HResult::INVALID_ARGUMENT)?;
        Ok(BindDesc { name: Name::from(&resource.name), ..resource.desc })
    }

    fn binding_named(&self, name: &Narrow) -> Result<BindDesc> {
        let index = self.resources.iter().position(|it| is_named(&it.name, name)).ok_or(HResult::NOT_FOUND)?;
        self.binding_at(Some(index as u32))
    }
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
