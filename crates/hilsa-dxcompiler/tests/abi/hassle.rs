//! The older interfaces, through a client that was written for the real library.

use std::thread::{self, ThreadId};

use hassle_rs::{Dxc, DxcIncludeHandler, DxcOperationResult};
use hilsa::Target;

use crate::{SHADER, expected, our_library};

/// Serves one header, and notes each request.
#[derive(Default)]
struct Headers(Vec<(String, ThreadId)>);

impl DxcIncludeHandler for Headers {
    fn load_source(&mut self, name: String) -> Option<String> {
        self.0.push((name.clone(), thread::current().id()));
        (name == "./lib/shader.hlsli".replace('/', std::path::MAIN_SEPARATOR_STR)).then(|| SHADER.into())
    }
}

fn compile(dxc: &Dxc, source: &str, arguments: &[&str], headers: &mut Headers) -> Result<DxcOperationResult, String> {
    let library = dxc.create_library().unwrap();
    let source = library.create_blob_with_encoding_from_str(source).unwrap();
    let result = dxc.create_compiler().unwrap().compile(
        &source,
        "a.hlsl",
        "main",
        "cs_6_0",
        arguments,
        Some(headers),
        &[("VALUE", Some("2"))],
    );
    result.map_err(|(result, _)| library.get_blob_as_string(&result.get_error_buffer().unwrap().into()).unwrap())
}

fn open() -> Dxc {
    Dxc::new(Some(our_library())).unwrap()
}

#[test]
fn binaries_are_those_of_the_crate() {
    let dxc = open();
    for (arguments, target) in [(&[][..], Target::Dxil), (&["-spirv"], Target::Spirv)] {
        let result = compile(&dxc, SHADER, arguments, &mut Headers::default()).unwrap();
        assert!(result.get_result().unwrap().to_vec::<u8>() == expected(target));
    }
}

#[test]
fn the_include_handler_runs_on_the_thread_of_the_caller() {
    let (dxc, mut headers) = (open(), Headers::default());
    let result = compile(&dxc, "#include \"shader.hlsli\"", &["-I", "lib"], &mut headers).unwrap();
    assert!(result.get_result().unwrap().to_vec::<u8>() == expected(Target::Dxil));
    assert!(headers.0.len() > 1 && headers.0.iter().all(|request| request.1 == thread::current().id()));
}

#[test]
fn a_compiler_sees_that_a_header_has_changed() {
    struct Header(&'static str);
    impl DxcIncludeHandler for Header {
        fn load_source(&mut self, _: String) -> Option<String> {
            Some(self.0.into())
        }
    }
    let dxc = open();
    let (library, compiler) = (dxc.create_library().unwrap(), dxc.create_compiler().unwrap());
    let source = library.create_blob_with_encoding_from_str("#include \"a.hlsli\"").unwrap();
    for text in ["first", "first", "first", "other", "first"] {
        let result = compiler.preprocess(&source, "a.hlsl", &[], Some(&mut Header(text)), &[]).ok().unwrap();
        assert!(library.get_blob_as_string(&result.get_result().unwrap()).unwrap().contains(text));
    }
}

#[test]
fn errors_come_back_as_text() {
    let dxc = open();
    let errors = |source, arguments| compile(&dxc, source, arguments, &mut Headers::default()).err().unwrap();
    assert!(errors("#include \"absent.hlsli\"", &[]).starts_with("a.hlsl:1:10: error: "));
    assert!(errors(SHADER, &["-sprv"]).contains("unknown option `-sprv`"));
}

#[test]
fn source_is_preprocessed() {
    let dxc = open();
    let library = dxc.create_library().unwrap();
    let source = library.create_blob_with_encoding_from_str(SHADER).unwrap();
    let result =
        dxc.create_compiler().unwrap().preprocess(&source, "a.hlsl", &[], None, &[("VALUE", Some("42"))]).ok().unwrap();
    assert!(library.get_blob_as_string(&result.get_result().unwrap()).unwrap().contains("Tint * 42"));
}

#[test]
fn stored_binaries_are_disassembled_and_reflected() {
    let dxc = open();
    let library = dxc.create_library().unwrap();
    let (dxil, spirv) = (expected(Target::Dxil), expected(Target::Spirv));
    let blob = |binary| library.create_blob_with_encoding(binary).unwrap().into();
    for (binary, code) in [(&dxil, "phi i32"), (&spirv, "OpLoopMerge")] {
        let listing = dxc.create_compiler().unwrap().disassemble(&blob(binary)).unwrap();
        assert!(library.get_blob_as_string(&listing.into()).unwrap().contains(code));
    }
    assert_eq!(dxc.create_reflector().unwrap().reflect(blob(&dxil)).unwrap().thread_group_size(), [8, 4, 2]);
}

#[test]
fn debug_information_is_embedded_unless_it_can_be_returned_apart() {
    let dxc = open();
    let is_embedded =
        |result: DxcOperationResult| result.get_result().unwrap().as_ref().windows(4).any(|tag| tag == b"ILDB");
    assert!(is_embedded(compile(&dxc, SHADER, &["-Zi"], &mut Headers::default()).unwrap()));

    let source = dxc.create_library().unwrap().create_blob_with_encoding_from_str(SHADER).unwrap();
    let compiled = dxc.create_compiler().unwrap().compile_with_debug(
        &source,
        "a.hlsl",
        "main",
        "cs_6_0",
        &["-Zi"],
        None,
        &[("VALUE", None)],
    );
    let (result, name, database) = compiled.ok().unwrap();
    assert!(!is_embedded(result) && name.ends_with(".pdb"));
    assert!(database.as_ref().starts_with(b"Microsoft C/C++ MSF"));
}
