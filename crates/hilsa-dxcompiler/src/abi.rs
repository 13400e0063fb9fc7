//! The kinds of argument that DXC's interfaces take.
//!
//! The types of arguments cannot be made in Rust. A value of one has come from the caller, who promises that it is null or
//! valid for the length of the call, and that is why their methods are safe.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::slice;

use widestring::{WideCStr, WideChar};

use crate::com::{Guid, HResult, Result, Unknown, guard};

/// Where the caller wants an interface pointer.
pub type ObjectOut<'a> = Out<'a, Option<Unknown>>;

/// `BOOL`: an `int` on Windows, and a `bool` in DXC's header for other systems.
#[cfg(windows)]
pub type Bool = i32;
#[cfg(not(windows))]
pub type Bool = u8;

/// Where the caller wants a result.
#[repr(transparent)]
pub struct Out<'a, T>(Option<&'a mut MaybeUninit<T>>);

impl<T> Out<'_, T> {
    /// The whole body of a method that has this one result.
    pub fn give(self, make: impl FnOnce() -> Result<T>) -> HResult {
        guard(|| {
            let place = self.0.ok_or(HResult::POINTER)?;
            place.write(make()?);
            Ok(())
        })
    }

    pub fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// Stores a result that the caller may not want.
    pub fn set(&mut self, value: T) {
        if let Some(place) = &mut self.0 {
            place.write(value);
        }
    }
}

impl<T> Out<'_, Option<T>> {
    /// Like [`give`](Self::give), and leaves null after a failure.
    pub fn give_object(mut self, make: impl FnOnce() -> Result<T>) -> HResult {
        self.set(None);
        self.give(|| make().map(Some))
    }
}

impl Out<'_, Option<Unknown>> {
    /// Gives an object, for a caller that names the interface that it wants.
    pub fn give_interface(self, id: Option<&Guid>, make: impl FnOnce() -> Result<Unknown>) -> HResult {
        self.give_object(|| make()?.query(id.ok_or(HResult::POINTER)?))
    }
}

/// A `wchar_t` string: UTF-16 on Windows, and UTF-32 elsewhere.
#[repr(transparent)]
pub struct Wide(*const WideChar);

impl Wide {
    pub fn get(&self) -> Option<String> {
        // SAFETY: the caller's string ends with a zero.
        (!self.0.is_null()).then(|| unsafe { WideCStr::from_ptr_str(self.0) }.to_string_lossy())
    }
}

/// A `char` string.
#[repr(transparent)]
pub struct Narrow(*const c_char);

impl Narrow {
    pub fn get(&self) -> Option<&CStr> {
        // SAFETY: the caller's string ends with a zero.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// An array whose length is another argument.
#[repr(transparent)]
pub struct Array<T>(*const T);

/// That other argument.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Count(u32);

impl<T> Array<T> {
    pub fn get(&self, count: Count) -> Result<&[T]> {
        self.first(count.0 as usize)
    }

    fn first(&self, length: usize) -> Result<&[T]> {
        match length {
            0 => Ok(&[]),
            _ if self.0.is_null() => Err(HResult::POINTER),
            // SAFETY: the caller's array has this length.
            _ => Ok(unsafe { slice::from_raw_parts(self.0, length) }),
        }
    }

    pub fn address(&self) -> *const c_void {
        self.0.cast()
    }
}

/// `DxcBuffer`.
#[repr(C)]
pub struct Buffer {
    start: Array<u8>,
    length: usize,
    pub code_page: u32,
}

impl Buffer {
    pub fn bytes(&self) -> Result<&[u8]> {
        self.start.first(self.length)
    }
}

/// `DxcDefine`.
#[repr(C)]
pub struct Define {
    pub name: Wide,
    pub value: Wide,
}
