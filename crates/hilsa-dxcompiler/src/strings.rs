//! Strings that the caller frees, and so must come from the system's allocators.

use std::ffi::c_void;
use std::ptr::NonNull;

use widestring::{WideChar, WideString};

use crate::com::{HResult, Result};

#[cfg_attr(windows, link(name = "ole32"))]
unsafe extern "system" {
    #[cfg_attr(windows, link_name = "CoTaskMemAlloc")]
    #[cfg_attr(not(windows), link_name = "malloc")]
    safe fn allocate(size: usize) -> *mut c_void;
    #[cfg_attr(windows, link_name = "CoTaskMemFree")]
    #[cfg_attr(not(windows), link_name = "free")]
    fn deallocate(memory: *mut c_void);
}

/// A string for `CoTaskMemFree`, which is `free` where there is no COM.
#[repr(transparent)]
pub struct TaskString<Unit>(NonNull<Unit>);

impl<Unit: Copy + Default> TaskString<Unit> {
    /// Copies the units, and adds a zero.
    pub fn new(units: &[Unit]) -> Result<Self> {
        let memory = allocate(size_of_val(units) + size_of::<Unit>());
        let memory = NonNull::new(memory.cast::<Unit>()).ok_or(HResult::OUT_OF_MEMORY)?;
        // SAFETY: the memory is new, and of this size.
        unsafe {
            memory.as_ptr().copy_from_nonoverlapping(units.as_ptr(), units.len());
            memory.add(units.len()).write(Unit::default());
        }
        Ok(Self(memory))
    }
}

impl<Unit> Drop for TaskString<Unit> {
    fn drop(&mut self) {
        // SAFETY: the string was not handed to the caller, so it is still ours.
        unsafe { deallocate(self.0.as_ptr().cast()) }
    }
}

/// A `BSTR`, for `SysFreeString`: wide text that has its size in bytes before it. Make one only to hand it out.
#[repr(transparent)]
pub struct BasicString(NonNull<WideChar>);

impl BasicString {
    #[cfg(windows)]
    pub fn new(text: &str) -> Result<Self> {
        #[link(name = "oleaut32")]
        unsafe extern "system" {
            fn SysAllocStringLen(units: *const WideChar, length: u32) -> Option<BasicString>;
        }
        let units = WideString::from_str(text);
        // SAFETY: there are at least this many units.
        unsafe { SysAllocStringLen(units.as_ptr(), units.len() as u32) }.ok_or(HResult::OUT_OF_MEMORY)
    }

    #[cfg(not(windows))]
    pub fn new(text: &str) -> Result<Self> {
        let units = WideString::from_str(text).into_vec();
        let whole = TaskString::new(&[&[size_of_val(&units[..]) as WideChar], &units[..]].concat())?;
        // SAFETY: at least the zero follows the size.
        Ok(Self(unsafe { std::mem::ManuallyDrop::new(whole).0.add(1) }))
    }
}
