//! `ID3D12LibraryReflection`, and the `ID3D12FunctionReflection` of each function, which lives as long as it does.

use std::ptr;
use std::sync::Arc;

use hilsa_dxil::reflection::{self as data, BindDesc, FunctionDesc, LibraryDesc};

use super::parts::{Part, Pointer, Table, fail, invalid_for, or_invalid};
use super::{Bindings, Buffer, Variable};
use crate::abi::{Narrow, Out};
use crate::com::{Class, Guid, HResult, Interface, Method, This, methods};

pub struct Library(Vec<Function>);

#[repr(C)]
struct Function {
    table: Table<Self>,
    data: data::Function,
    bindings: Arc<Bindings>,
}

impl Library {
    pub fn new(library: data::Library) -> Self {
        let bindings = Arc::new(Bindings::new(&library.bindings));
        let function = |data| Function { table: Table::default(), data, bindings: Arc::clone(&bindings) };
        Self(library.functions.into_iter().map(function).collect())
    }
}

impl Class for Library {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[Guid::new(0x8e349d19_54db_4a56_9dc9_119d87bdb804)],
        methods: methods![Self: library_desc, function_at],
    }];
}

extern "system" fn library_desc(this: &This<Library>, out: Out<LibraryDesc>) -> HResult {
    out.give(|| Ok(LibraryDesc { functions: this.0.len() as u32, ..LibraryDesc::default() }))
}

extern "system" fn function_at(this: &This<Library>, index: u32) -> Pointer {
    or_invalid(this.0.get(index as usize))
}

impl Part for Function {
    const METHODS: &[Method] =
        methods![function_desc, buffer_at, buffer_named, binding_at, variable_named, binding_named, parameter];
    const INVALID: &&Method = &&methods![
        fail,
        invalid_for::<Buffer, u32>,
        invalid_for::<Buffer, Narrow>,
        fail_for::<u32>,
        invalid_for::<Variable, Narrow>,
        fail_for::<Narrow>,
        parameter,
    ][0];
}

extern "system" fn function_desc(this: &Function, out: Out<FunctionDesc>) -> HResult {
    out.give(|| Ok(this.data.desc()))
}

// An index counts what the function uses. A name finds anything in the library.

extern "system" fn buffer_at(this: &Function, index: u32) -> Pointer {
    this.bindings.buffer_at(this.data.buffers.get(index as usize).copied())
}

extern "system" fn buffer_named(this: &Function, name: Narrow) -> Pointer {
    this.bindings.buffer_named(&name)
}

extern "system" fn binding_at(this: &Function, index: u32, out: Out<BindDesc>) -> HResult {
    out.give(|| this.bindings.binding_at(this.data.resources.get(index as usize).copied()))
}

extern "system" fn binding_named(this: &Function, name: Narrow, out: Out<BindDesc>) -> HResult {
    out.give(|| this.bindings.binding_named(&name))
}

extern "system" fn variable_named(this: &Function, name: Narrow) -> Pointer {
    this.bindings.variable_named(&name)
}

/// As in DXC, no parameter is described: each is an object whose `GetDesc` fails.
extern "system" fn parameter(_: Pointer, _index: i32) -> Pointer {
    const INVALID: &&Method = &&methods![fail][0];
    ptr::from_ref(INVALID).cast()
}

extern "system" fn fail_for<Key>(_: Pointer, _key: Key, _: Pointer) -> HResult {
    HResult::FAIL
}
