//! The newer interfaces: outputs, blobs, arguments, containers, reference counts and threads.

use std::{fs, ptr, thread};

use hilsa::Target;
use widestring::{WideCStr, WideCString, WideChar};

use crate::containers::{CONTAINER, I_CONTAINER};
use crate::raw::{COMPILER, ERRORS, I_COMPILER_3, I_RESULT, I_UTILS, Library, OBJECT, Object, UTILS, at, call, guid};
use crate::{SHADER, expected};

const LINE: &str = "-T cs_6_0 -DVALUE=2";
const ASSEMBLER: &str = "d728db68-f903-4f80-94cd-dccf76ec7151";
const NOT_IMPLEMENTED: u32 = 0x8000_4001;
const NO_INTERFACE: u32 = 0x8000_4002;

#[test]
fn a_result_holds_each_output() {
    let library = Library::ours();
    let result = library.compile(SHADER.as_bytes(), 0, &format!("{LINE} -Fc a.txt"));
    let kinds: Vec<_> =
        (0..call(result.0, 8, &[]) as u32).map(|index| call(result.0, 9, &[index as usize]) as u32).collect();
    assert_eq!(kinds, [1, 2, 4, 5, 8, 9]);
    assert!(result.output(OBJECT) == Some(expected(Target::Dxil)));
    assert_eq!(result.output(ERRORS).unwrap(), b"");
    assert_eq!(result.output(4).unwrap().len(), 20);
    assert!(String::from_utf8(result.output(5).unwrap()).unwrap().contains("Tint"));
    assert!(library.reflect(&result.output(8).unwrap()).is_ok());
    assert!(result.output(9).unwrap().starts_with(b"DXBC"));
    assert_eq!(result.output(3), None);
    assert!(library.compile(SHADER.as_bytes(), 0, &format!("{LINE} -Zi")).output(3).is_some());
}

#[test]
fn source_may_come_in_any_encoding() {
    let text = format!("// größe\n{SHADER}\0");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf32: Vec<u8> = text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    let marked = [&[0xFF, 0xFE], &utf16[..]].concat();
    for (bytes, code_page) in [(text.as_bytes(), 65001), (&utf16, 1200), (&utf32, 12000), (&marked, 0)] {
        assert!(
            Library::ours().compile(bytes, code_page, LINE).output(OBJECT) == Some(expected(Target::Dxil)),
            "{code_page}"
        );
    }
}

#[test]
fn the_default_handler_reads_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("shader.hlsli"), SHADER).unwrap();
    let binary = Library::ours().binary("#include <Shader.hlsli>", &format!("{LINE} -I {}", folder.path().display()));
    assert!(binary == expected(Target::Dxil));
}

#[test]
fn arguments_are_built_from_their_parts() {
    let [name, entry, profile, flag, macro_name] =
        ["a.hlsl", "go", "cs_6_0", "-Od", "FOG"].map(WideCString::from_str_truncate);
    let (flags, defines) = ([flag.as_ptr()], [macro_name.as_ptr(), ptr::null()]);
    let parts = [at(name.as_ptr()), at(entry.as_ptr()), at(profile.as_ptr()), at(&flags), 1, at(&defines), 1];
    let list = Library::ours().utils().make(14, &parts).unwrap();
    assert_eq!(call(list.0, 6, &[at(&[c"-Zpr".as_ptr()]), 1]) as u32, 0);
    let array = ptr::with_exposed_provenance::<*const WideChar>(call(list.0, 3, &[]));
    // SAFETY: the list holds this many strings.
    let argument = |index| unsafe { WideCStr::from_ptr_str(array.add(index).read()) }.to_string_lossy();
    let arguments: Vec<_> = (0..call(list.0, 4, &[]) as u32 as usize).map(argument).collect();
    assert_eq!(arguments.join(" "), "a.hlsl -Od -E go -T cs_6_0 -D FOG -Zpr");
}

#[test]
fn a_part_outlives_its_container() {
    let (library, binary) = (Library::ours(), expected(Target::Dxil));
    let blob = library.utils().make(6, &[at(binary.as_ptr()), binary.len(), 0]).unwrap();
    let container = library.create(CONTAINER, I_CONTAINER).unwrap();
    assert_eq!(call(container.0, 3, &[at(blob.0)]) as u32, 0);
    let index = container.number(7, &[u32::from_le_bytes(*b"RTS0") as usize]) as usize;
    assert!(container.make(6, &[container.number(4, &[]) as usize]).is_err());
    let part = container.make(6, &[index]).unwrap();
    drop((blob, container));
    let part = part.bytes();
    assert!(binary.windows(part.len() + 8).any(|window| window.starts_with(b"RTS0") && window.ends_with(&part)));
}

#[test]
fn all_interfaces_of_an_object_share_its_identity_and_its_count() {
    let compiler = Library::ours().create(COMPILER, I_COMPILER_3).unwrap();
    let version = compiler.query("b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e").unwrap();
    let identity = |object: &Object| object.query("00000000-0000-0000-c000-000000000046").unwrap().0;
    assert_eq!(identity(&compiler), identity(&version));
    assert_eq!(version.number(3, &[0]), 9);
    assert_eq!((call(version.0, 1, &[]) as u32, call(compiler.0, 2, &[]) as u32), (3, 2));
    drop(version);
    assert_eq!(call(std::mem::ManuallyDrop::new(compiler).0, 2, &[]) as u32, 0);
}

#[test]
fn what_is_not_offered_says_so() {
    let library = Library::ours();
    assert_eq!(library.create(COMPILER, I_UTILS).err(), Some(NO_INTERFACE));
    assert_eq!(library.create(ASSEMBLER, I_UTILS).err(), Some(0x8004_0154));
    assert_eq!(library.create(UTILS, I_UTILS).unwrap().make(8, &[0]).err(), Some(NOT_IMPLEMENTED));
    assert!(library.create(COMPILER, I_COMPILER_3).unwrap().make(3, &[0, 0, 0, 0, at(&guid(I_RESULT))]).is_err());
}

#[test]
fn threads_get_the_same_bytes() {
    let (library, expected) = (Library::ours(), expected(Target::Dxil));
    let compiles = || (0..25).for_each(|_| assert!(library.binary(SHADER, LINE) == expected));
    thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(compiles)));
}

#[test]
fn a_stored_binary_disassembles_to_the_code_of_its_listing() {
    let library = Library::ours();
    let source = "RWBuffer<int> Out; groupshared int Tile[8]; static const int Table[3] = { -1, 20, 3 };
        [numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) {
            float local[4] = { 1, 2, 3, 4 };
            int old;
            local[id] = Table[id];
            InterlockedMax(Tile[id], int(local[Out[0]]));
            InterlockedCompareExchange(Tile[1], 2, 3, old);
            [loop] for (uint i = 0; i < id; ++i)
                switch (Out[i]) { case 1: Out[1] = old; break; case -5: old = i > 2 ? Tile[i] : 7; }
        }";
    let result = library.compile(source.as_bytes(), 0, "-T cs_6_0 -Fc a.txt");
    let disassembly = library.disassemble(&result.output(OBJECT).unwrap()).unwrap();
    let [listing, code] = [result, disassembly].map(|result| String::from_utf8(result.output(5).unwrap()).unwrap());
    let (comments, code) = code.split_once("\n\n").unwrap();
    assert!(comments.starts_with("; Out (u0, space0): texture or typed buffer\n; Hash "), "{comments}");
    assert!(code.contains("cmpxchg") && listing.ends_with(code), "{listing}\n{code}");
}

#[test]
fn a_bool_is_as_wide_as_dxc_writes_it() {
    let written = |library: Library| {
        let blob = library.utils().make(6, &[at(c"text".as_ptr()), 4, 65001]).unwrap();
        let mut is_known = [0xAA_u8; 8];
        assert_eq!(blob.number(5, &[at(&raw mut is_known)]), 65001);
        is_known
    };
    assert_eq!(written(Library::ours()), written(Library::real()));
}

#[test]
fn a_failed_search_gives_the_status_that_dxc_gives() {
    let statuses = |library: Library| {
        let (binary, mut out) = (expected(Target::Dxil), [0_usize; 8]);
        let blob = library.utils().make(6, &[at(binary.as_ptr()), binary.len(), 0]).unwrap();
        let container = library.create(CONTAINER, I_CONTAINER).unwrap();
        call(container.0, 3, &[at(blob.0)]);
        let (reflection, file) = (library.reflect(&binary).unwrap(), WideCString::from_str_truncate("no such file"));
        [
            call(container.0, 7, &[0, at(&raw mut out)]) as u32,
            call(reflection.0, 11, &[at(c"absent".as_ptr()), at(&raw mut out)]) as u32,
            library.default_handler().make(3, &[at(file.as_ptr())]).err().unwrap(),
        ]
    };
    assert_eq!(statuses(Library::ours()), statuses(Library::real()));
}
