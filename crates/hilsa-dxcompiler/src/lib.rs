//! `libdxcompiler`: hilsa behind the binary interface of DXC's library, for programs that load that.
//!
//! All that touches raw memory is in `com`, `abi`, `blob` and `strings`. They wrap each kind of argument in a type whose only
//! source is the caller, so that the methods in the other modules are safe code.

mod abi;
mod arguments;
mod blob;
mod builder;
mod com;
mod command;
mod compiler;
mod container;
mod database;
mod includes;
mod linker;
mod reflection;
mod result;
mod strings;
mod utils;
mod validator;
mod version;

use std::ffi::c_void;

use crate::abi::Out;
use crate::com::{Guid, HResult, Unknown};

/// Makes an object, as DXC's function of this name does.
///
/// # Safety
///
/// Here and in every method of what it returns, pointers must be null or valid as `dxcapi.h` describes them.
#[unsafe(export_name = "DxcCreateInstance")]
unsafe extern "system" fn create_instance(
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> HResult {
    out.give_interface(interface, || match *class.ok_or(HResult::POINTER)? {
        compiler::CLASS => Ok(Unknown::new(compiler::Compiler::default())),
        utils::CLASS => Ok(Unknown::new(utils::Utils)),
        arguments::CLASS => Ok(Unknown::new(arguments::Arguments::default())),
        container::CLASS => Ok(Unknown::new(container::ContainerReflection::default())),
        builder::CLASS => Ok(Unknown::new(builder::ContainerBuilder::default())),
        database::CLASS => Ok(Unknown::new(database::PdbUtils::default())),
        linker::CLASS => Ok(Unknown::new(linker::Linker::default())),
        validator::CLASS => Ok(Unknown::new(validator::Validator)),
        _ => Err(HResult::CLASS_NOT_REGISTERED),
    })
}

/// The same. The allocator is not used: all memory that is handed out is freed through `Release`.
///
/// # Safety
///
/// As for `DxcCreateInstance`.
#[unsafe(export_name = "DxcCreateInstance2")]
unsafe extern "system" fn create_instance_with_allocator(
    _allocator: *const c_void,
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> HResult {
    // SAFETY: the caller has made the same promises.
    unsafe { create_instance(class, interface, out) }
}
