//! What hosts ask of the DLL on Windows alone.

use std::ffi::c_void;
use std::{ptr, slice};

use hilsa::Target;
use widestring::{U16CString, U16Str, u16cstr};
use windows_sys::Win32::Storage::FileSystem::{GetFileVersionInfoW, VS_FIXEDFILEINFO, VerQueryValueW};
use windows_sys::Win32::System::Threading::{ConvertFiberToThread, ConvertThreadToFiber, IsThreadAFiber};

use crate::raw::{COMPILER, I_VERSION_INFO, Library, at};
use crate::{SHADER, expected, our_library};

// hassle-rs calls this library, and does not link it.
#[link(name = "advapi32")]
unsafe extern "system" {}

#[test]
fn the_version_resource_agrees_with_the_interface() {
    let mut major = 0_u32;
    let minor = Library::ours().create(COMPILER, I_VERSION_INFO).unwrap().number(3, &[at(&raw mut major)]);
    let (path, mut block) = (U16CString::from_os_str(our_library()).unwrap(), [0_u32; 1024]);
    // SAFETY: the block has this size, and each answer points into it.
    unsafe {
        assert_ne!(GetFileVersionInfoW(path.as_ptr(), 0, size_of_val(&block) as u32, block.as_mut_ptr().cast()), 0);
        let query = |key: *const u16| {
            let (mut value, mut length) = (ptr::null_mut::<c_void>(), 0);
            assert_ne!(VerQueryValueW(block.as_ptr().cast(), key, &mut value, &mut length), 0);
            (value, length as usize)
        };
        let fixed = query(u16cstr!(r"\").as_ptr()).0.cast::<VS_FIXEDFILEINFO>().read();
        assert_eq!([fixed.dwFileVersionMS, fixed.dwProductVersionMS], [major << 16 | minor; 2]);
        let (name, length) = query(u16cstr!(r"\StringFileInfo\040904b0\ProductName").as_ptr());
        assert_eq!(U16Str::from_slice(slice::from_raw_parts(name.cast(), length)).to_string_lossy(), "hilsa\0");
    }
}

#[test]
fn text_in_a_code_page_is_converted_as_dxc_converts_it() {
    let (create_blob, as_utf8, as_wide) = (6, 10, 11);
    let samples: [(usize, &[u8]); 3] = [(1252, b"gr\xF6\xDFe \x80"), (1251, b"\xF1\xE2\xE5\xF2"), (932, b"\x95\x5C x")];
    for (code_page, text) in samples {
        let convert = |library: Library| {
            let utils = library.utils();
            let blob = utils.make(create_blob, &[at(text.as_ptr()), text.len(), code_page]).unwrap();
            [as_utf8, as_wide].map(|method| utils.make(method, &[at(blob.0)]).unwrap().bytes())
        };
        assert_eq!(convert(Library::ours()), convert(Library::real()), "{code_page}");
    }
}

#[test]
fn a_thread_stays_a_thread_and_a_fiber_stays_a_fiber() {
    let compile = || assert!(Library::ours().binary(SHADER, "-T cs_6_0 -DVALUE=2") == expected(Target::Dxil));
    // SAFETY: the test's thread is its own, and switches to no fiber.
    unsafe {
        compile();
        assert_eq!(IsThreadAFiber(), 0);
        assert!(!ConvertThreadToFiber(ptr::null()).is_null());
        compile();
        assert_ne!(ConvertFiberToThread(), 0);
    }
}
