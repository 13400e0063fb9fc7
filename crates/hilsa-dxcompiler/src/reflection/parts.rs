//! The buffers, variables and types that reflection hands out.
//!
//! They have no reference counts: they live as long as the shader's object. A failed look-up gives an object whose
//! `GetDesc` fails instead of null, because callers chain their calls.

use std::ffi::{CStr, CString, c_char, c_void};
use std::marker::PhantomData;
use std::ptr;

use hilsa_dxil::reflection::{BufferDesc, Name, TypeDesc, VariableDesc};

use super::{Buffer, Type, Variable};
use crate::abi::{Narrow, Out};
use crate::com::{HResult, Method, methods};

/// The first field of an object without a reference count.
#[repr(transparent)]
pub struct Table<T>(&'static Method, PhantomData<fn() -> T>);

pub trait Part: Sized + 'static {
    const METHODS: &'static [Method];
    /// The object that stands for a failed look-up.
    const INVALID: &'static &'static Method;
}

impl<T: Part> Default for Table<T> {
    fn default() -> Self {
        Self(&T::METHODS[0], PhantomData)
    }
}

pub type Pointer = *const c_void;

pub fn or_invalid<T: Part>(part: Option<&T>) -> Pointer {
    part.map_or(ptr::from_ref(T::INVALID).cast(), |part| ptr::from_ref(part).cast())
}

pub fn is_named(name: &CString, wanted: &Narrow) -> bool {
    wanted.get() == Some(name)
}

impl Part for Buffer {
    const METHODS: &[Method] = methods![buffer_desc, variable_at, variable_named];
    const INVALID: &&Method = &&methods![fail, invalid_for::<Variable, u32>, invalid_for::<Variable, Narrow>][0];
}

extern "system" fn buffer_desc(this: &Buffer, out: Out<BufferDesc>) -> HResult {
    out.give(|| Ok(BufferDesc { name: Name::from(&this.name), ..this.desc }))
}

extern "system" fn variable_at(this: &Buffer, index: u32) -> Pointer {
    or_invalid(this.variables.get(index as usize))
}

extern "system" fn variable_named(this: &Buffer, name: Narrow) -> Pointer {
    or_invalid(this.variables.iter().find(|it| is_named(&it.name, &name)))
}

impl Part for Variable {
    const METHODS: &[Method] = methods![variable_desc, variable_type, variable_buffer, no_slot];
    const INVALID: &&Method = &&methods![fail, invalid::<Type>, invalid::<Buffer>, no_slot][0];
}

extern "system" fn variable_desc(this: &Variable, out: Out<VariableDesc>) -> HResult {
    out.give(|| Ok(VariableDesc { name: Name::from(&this.name), ..this.desc }))
}

extern "system" fn variable_type(this: &Variable) -> &Type {
    &this.ty
}

extern "system" fn variable_buffer(this: &Variable) -> *const Buffer {
    this.buffer.as_ptr()
}

impl Part for Type {
    const METHODS: &[Method] = methods![
        type_desc,
        member_at,
        member_named,
        member_name,
        unrelated,
        null,
        null,
        zero,
        null_for,
        unrelated,
        unrelated
    ];
    const INVALID: &&Method = &&methods![
        fail,
        invalid_for::<Type, u32>,
        invalid_for::<Type, Narrow>,
        invalid_name,
        fail,
        invalid::<Type>,
        invalid::<Type>,
        zero,
        invalid_for::<Type, u32>,
        fail,
        fail,
    ][0];
}

extern "system" fn type_desc(this: &Type, out: Out<TypeDesc>) -> HResult {
    out.give(|| Ok(TypeDesc { name: this.name.as_ref().map(Name::from).unwrap_or_default(), ..this.desc }))
}

extern "system" fn member_at(this: &Type, index: u32) -> Pointer {
    or_invalid(this.members.get(index as usize).map(|member| &member.1))
}

extern "system" fn member_named(this: &Type, name: Narrow) -> Option<&Type> {
    this.members.iter().find(|member| is_named(&member.0, &name)).map(|member| &member.1)
}

extern "system" fn member_name(this: &Type, index: u32) -> Name {
    this.members.get(index as usize).map(|member| Name::from(&member.0)).unwrap_or_default()
}

// DXIL has no class interfaces and does not count DXBC's instructions, so the methods about them have fixed answers.

pub extern "system" fn zero(_: Pointer) -> u32 {
    0
}

extern "system" fn null(_: Pointer) -> Pointer {
    ptr::null()
}

extern "system" fn null_for(_: Pointer, _index: u32) -> Pointer {
    ptr::null()
}

extern "system" fn no_slot(_: Pointer, _index: u32) -> u32 {
    u32::MAX
}

extern "system" fn unrelated(_: Pointer, _other: Pointer) -> HResult {
    HResult::FALSE
}

// The methods of the objects that stand for a failed look-up.

pub extern "system" fn fail(_: Pointer, _: Pointer) -> HResult {
    HResult::FAIL
}

extern "system" fn invalid<T: Part>(_: Pointer) -> Pointer {
    or_invalid::<T>(None)
}

pub extern "system" fn invalid_for<T: Part, Key>(_: Pointer, _key: Key) -> Pointer {
    or_invalid::<T>(None)
}

extern "system" fn invalid_name(_: Pointer, _index: u32) -> *const c_char {
    CStr::as_ptr(c"$Invalid")
}
