//! `IDxcUtils` and the older `IDxcLibrary`, which offer mostly the same methods in another order.

use std::ffi::c_void;
use std::fs;

use hilsa_dxil::{Container, StoredDatabase, unwrap_database};

use crate::abi::{Array, Buffer, Count, Define, ObjectOut, Out, Wide};
use crate::arguments::{self, Arguments};
use crate::blob::{Blob, BlobArgument};
use crate::com::{Class, Guid, HResult, Interface, Lent, Result, This, Unknown, call, methods};
use crate::includes::DefaultHandler;

pub const CLASS: Guid = Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c);

pub struct Utils;

impl Class for Utils {
    const INTERFACES: &[Interface] = &[
        Interface {
            ids: &[Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f)],
            methods: methods![Self:
                slice, pin, adopt, copy, load_file, stream, default_handler, as_utf8, as_wide, container_part, reflect,
                build_arguments, pdb_contents,
            ],
        },
        Interface {
            ids: &[Guid::new(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7)],
            methods: methods![Self: set_allocator, slice, load_file, pin, copy, adopt, default_handler, stream, as_utf8, as_wide],
        },
    ];
}

pub fn load(name: &Wide, code_page: Option<&u32>) -> Result<Unknown> {
    let bytes = fs::read(name.get().ok_or(HResult::POINTER)?).map_err(|_| HResult::FILE_NOT_FOUND)?;
    Ok(Blob::copy(&bytes, code_page.copied().unwrap_or_default()))
}

extern "system" fn slice(_: &This<Utils>, blob: BlobArgument, offset: u32, length: u32, out: ObjectOut) -> HResult {
    let range = offset as usize..(offset as usize).saturating_add(length as usize);
    out.give_object(|| blob.get()?.slice(range).ok_or(HResult::INVALID_ARGUMENT))
}

extern "system" fn pin(_: &This<Utils>, bytes: Array<u8>, size: Count, code_page: u32, out: ObjectOut) -> HResult {
    out.give_object(|| Ok(Blob::pinned(bytes.get(size)?, code_page)))
}

extern "system" fn copy(_: &This<Utils>, bytes: Array<u8>, size: Count, code_page: u32, out: ObjectOut) -> HResult {
    out.give_object(|| Ok(Blob::copy_of_callers(bytes.get(size)?, code_page)))
}

/// Takes over memory that the caller got from an `IMalloc`.
extern "system" fn adopt(
    _: &This<Utils>,
    bytes: Array<u8>,
    allocator: Option<Lent>,
    size: Count,
    code_page: u32,
    out: ObjectOut,
) -> HResult {
    out.give_object(|| {
        let (allocator, blob) = (allocator.ok_or(HResult::POINTER)?, Blob::copy(bytes.get(size)?, code_page));
        // SAFETY: this is `IMalloc::Free`, and the memory is ours to free.
        unsafe { call!(allocator, 5, (bytes.address() => *const c_void) -> ()) };
        Ok(blob)
    })
}

extern "system" fn load_file(_: &This<Utils>, name: Wide, code_page: Option<&u32>, out: ObjectOut) -> HResult {
    out.give_object(|| load(&name, code_page))
}

extern "system" fn default_handler(_: &This<Utils>, out: ObjectOut) -> HResult {
    out.give_object(|| Ok(Unknown::new(DefaultHandler)))
}

extern "system" fn as_utf8(_: &This<Utils>, blob: BlobArgument, out: ObjectOut) -> HResult {
    out.give_object(|| Ok(Blob::utf8(&blob.get()?.text()?)))
}

extern "system" fn as_wide(_: &This<Utils>, blob: BlobArgument, out: ObjectOut) -> HResult {
    out.give_object(|| Ok(Blob::wide(&blob.get()?.text()?)))
}

extern "system" fn container_part(
    _: &This<Utils>,
    binary: Option<&Buffer>,
    tag: u32,
    start: Out<*const u8>,
    mut size: Out<u32>,
) -> HResult {
    start.give(|| {
        let part = Container::parse(binary.ok_or(HResult::POINTER)?.bytes()?)?.part(&tag.to_le_bytes())?;
        size.set(part.len() as u32);
        Ok(part.as_ptr())
    })
}

extern "system" fn reflect(
    _: &This<Utils>,
    binary: Option<&Buffer>,
    interface: Option<&Guid>,
    out: ObjectOut,
) -> HResult {
    out.give_interface(interface, || {
        let bytes = unwrap_database(binary.ok_or(HResult::INVALID_ARGUMENT)?.bytes()?)?;
        crate::reflection::reflect(&Container::parse_loose(&bytes)?)
    })
}

extern "system" fn build_arguments(
    _: &This<Utils>,
    name: Wide,
    entry: Wide,
    profile: Wide,
    arguments: Array<Wide>,
    argument_count: Count,
    defines: Array<Define>,
    define_count: Count,
    out: ObjectOut,
) -> HResult {
    out.give_object(|| {
        let list = Arguments::default();
        let (arguments, defines) = (arguments.get(argument_count)?, defines.get(define_count)?);
        list.add(arguments::given(&name))?;
        list.add(arguments::assemble(Some(&entry), Some(&profile), arguments, defines))?;
        Ok(Unknown::new(list))
    })
}

extern "system" fn stream(_: &This<Utils>, _blob: BlobArgument, out: ObjectOut) -> HResult {
    out.give_object(|| Err(HResult::NOT_IMPLEMENTED))
}

extern "system" fn pdb_contents(
    _: &This<Utils>,
    pdb: BlobArgument,
    mut hash: ObjectOut,
    container: ObjectOut,
) -> HResult {
    hash.set(None);
    container.give_object(|| {
        let database = StoredDatabase::parse(pdb.get()?.bytes()).map_err(|_| HResult::FAIL)?;
        hash.set(Some(Blob::binary(&database.identity)));
        Ok(Blob::binary(&database.container))
    })
}

extern "system" fn set_allocator(_: &This<Utils>, _allocator: Option<Lent>) -> HResult {
    HResult::NOT_IMPLEMENTED
}
