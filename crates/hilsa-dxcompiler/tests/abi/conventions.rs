//! Habits of DXC's library on which hosts depend, though its header promises none of them.

use std::ptr;

use widestring::WideChar;

use crate::containers::{I_VALIDATOR, VALIDATOR, parts};
use crate::handler::Handler;
use crate::raw::{
    COMPILER, ERRORS, HLSL, I_BLOB_UTF8, I_BLOB_WIDE, I_COMPILER, I_RESULT, I_VERSION_INFO, Library, Object, PDB, UTF8,
    as_with_dxc, at, call, guid, narrow_string,
};

const PLAIN: &str = "float4 main() : SV_Target { return 1; }";

/// A blob's size, whether it has an address, and its string if it is one.
fn shape(blob: &Object) -> (usize, bool, Option<(Option<std::ffi::CString>, usize)>) {
    let string = blob.query(I_BLOB_UTF8).ok().map(|it| (narrow_string(call(it.0, 6, &[])), call(it.0, 7, &[])));
    (call(blob.0, 4, &[]), call(blob.0, 3, &[]) != 0, string)
}

#[test]
fn a_clean_compile_has_an_error_blob_of_no_size_and_no_address() {
    let shapes = as_with_dxc(|library| {
        // Without validation, a DXC that cannot sign does not warn of it.
        let errors = library.compile(PLAIN.as_bytes(), 0, "-T ps_6_0 -Vd").make(5, &[]).unwrap();
        [shape(&errors), shape(&library.utils().make(10, &[at(errors.0)]).unwrap())]
    });
    assert_eq!(shapes[0], (0, false, Some((Some(c"".into()), 0))));
}

#[test]
fn new_blobs_have_the_size_and_the_interfaces_of_dxcs() {
    let (pin, copy) = (4, 6);
    for text in ["", "\0", "text", "text\0", "\u{FEFF}text"] {
        as_with_dxc(|library| {
            [(pin, 0), (pin, UTF8), (copy, 0), (copy, UTF8)].map(|(method, code_page)| {
                let blob = library.utils().make(method, &[at(text.as_ptr()), text.len(), code_page]).unwrap();
                let (size, _, string) = shape(&library.utils().make(10, &[at(blob.0)]).unwrap());
                (text, method, code_page, shape(&blob), size, string)
            })
        });
    }
}

#[test]
fn text_is_decoded_by_its_code_page() {
    let utils = Library::ours().utils();
    let decode = |bytes: &[u8], code_page| {
        let blob = utils.make(6, &[at(bytes.as_ptr()), bytes.len(), code_page]).unwrap();
        utils.make(11, &[at(blob.0)]).map(|wide| wide.wide_text())
    };
    assert_eq!(decode(b"gr\xF6\xDFe \x80", 1252).unwrap(), "größe €");
    assert_eq!(decode(b"plain", 437).unwrap(), "plain");
    assert_eq!(decode(b"gr\x94\xE1e", 437), Err(0x80AA_000C));
}

#[test]
fn include_handlers_are_asked_for_the_same_paths() {
    let files = [("b.h", "#include \"../c.h\""), ("c.h", ""), ("one/d.h", "#include \"./c.h\"")];
    let cases = [
        ("a.hlsl", "\"b.h\"", ""),
        ("a.hlsl", "\"./b.h\"", ""),
        ("", "\"c.h\"", ""),
        ("dir/a.hlsl", "\"./b.h\"", ""),
        ("../dir/a.hlsl", "\"sub//./b.h\"", ""),
        ("/jenkins/a.hlsl", "\"sub\\b.h\"", ""),
        ("a.hlsl", "<d.h>", "-I inc\\one"),
        ("a.hlsl", "<./c.h>", "-I ./inc/one/"),
        ("a.hlsl", "<c.h>", "-I ."),
    ];
    for (name, included, line) in cases {
        as_with_dxc(|library| {
            let (handler, source) = (Handler::new(library, &files), format!("#include {included}\n{PLAIN}"));
            library.compile_blob(&source, [name, "main", "ps_6_0"], line, handler.pointer()).outcome().unwrap();
            (name, included, handler.requests.take())
        });
    }
}

#[test]
fn a_name_that_starts_like_a_flag_is_a_name() {
    let library = Library::ours();
    let errors = [
        library.compile(b"?", 0, "/jenkins/a.hlsl -T ps_6_0"),
        library.compile_blob("?", ["/Images/a.hlsl", "main", "ps_6_0"], "", ptr::null_mut()),
    ];
    let [jenkins, images] = errors.map(|result| result.outcome().err().unwrap().1);
    assert!(jenkins.starts_with("/jenkins/a.hlsl:1:") && images.starts_with("/Images/a.hlsl:1:"), "{jenkins}{images}");
}

#[test]
fn a_source_without_a_name_is_preprocessed() {
    let text = as_with_dxc(|library| {
        let (compiler, source) = (library.create(COMPILER, I_COMPILER).unwrap(), library.blob(b"name __FILE__"));
        let text = compiler.make(4, &[at(source.0), 0, 0, 0, 0, 0, 0]).unwrap().outcome().unwrap().bytes();
        String::from_utf8(text).unwrap().lines().find(|line| line.starts_with("name")).map(String::from)
    });
    assert_eq!(text.as_deref(), Some("name \"hlsl.hlsl\""));
}

#[test]
fn the_oldest_interface_gives_a_database_too() {
    let found = as_with_dxc(|library| {
        ["-Zi", "-Zi -Qstrip_debug", ""].map(|line| {
            let result = library.compile_blob(PLAIN, ["a.hlsl", "main", "ps_6_0"], line, ptr::null_mut());
            let is_embedded = parts(library, &result.outcome().unwrap().bytes()).iter().any(|part| part.0 == "ILDB");
            (is_embedded, result.query(I_RESULT).unwrap().output(PDB).is_some())
        })
    });
    assert_eq!(found, [(true, true), (false, true), (false, false)]);
}

#[test]
fn text_outputs_are_wide_on_request() {
    let code_page = if size_of::<WideChar>() == 2 { 1200 } else { 12000 };
    let found = as_with_dxc(|library| {
        [(ERRORS, "-T ps_6_0"), (HLSL, "-P -Fi a.i")].map(|(kind, line)| {
            let result = library.compile(b"unknown name;", UTF8, &format!("a.hlsl -encoding wide {line}"));
            let (blob, mut is_known) = (result.make(7, &[kind, at(&guid(I_BLOB_WIDE))]).unwrap(), 0_u32);
            (blob.number(5, &[at(&raw mut is_known)]), blob.wide_text().contains("unknown name"))
        })
    });
    assert_eq!(found, [(code_page, true); 2]);
}

#[test]
fn the_interfaces_give_the_version_of_the_macros() {
    let library = Library::ours();
    let version = library.create(COMPILER, I_VERSION_INFO).unwrap();
    let (mut major, mut commits, mut commit, mut description) = (0_u32, 1_u32, 0_usize, 0_usize);
    let minor = version.number(3, &[at(&raw mut major)]);
    version
        .query("fb6904c4-42f0-4b62-9c46-983af7da7c83")
        .unwrap()
        .status(5, &[at(&raw mut commits), at(&raw mut commit)]);
    version.query("5e13e843-9d25-473c-9ad2-03b2d0b44b1e").unwrap().status(3, &[at(&raw mut description)]);
    for text in [commit, description] {
        assert!(narrow_string(text).unwrap().to_str().unwrap().ends_with(hilsa::VERSION));
    }
    let macros = library.compile(b"__DXC_VERSION_MAJOR __DXC_VERSION_MINOR __DXC_VERSION_COMMITS", 0, "-P");
    assert!(String::from_utf8(macros.output(HLSL).unwrap()).unwrap().contains(&format!("{major} {minor} {commits}")));
}

#[test]
fn the_validator_has_the_version_that_the_newest_containers_name() {
    let library = Library::ours();
    let (validator, mut major) = (library.create(VALIDATOR, I_VALIDATOR).unwrap(), 0_u32);
    let minor = validator.query(I_VERSION_INFO).unwrap().number(3, &[at(&raw mut major)]);
    let listing = library.disassemble(&library.binary(PLAIN, "-T ps_6_9")).unwrap().outcome().unwrap().bytes();
    let listing = String::from_utf8(listing).unwrap();
    let node = listing.lines().find_map(|line| line.strip_prefix("!dx.valver = !{")?.strip_suffix('}')).unwrap();
    assert!(listing.contains(&format!("{node} = !{{i32 {major}, i32 {minor}}}")), "{listing}");
}
