//! The IR of every shader test, before and after optimisation, parses to a valid module that prints the same.

use std::fs;
use std::path::Path;

use hilsa::{CommandLine, Disk};
use hilsa_testkit::{Kind, Test};

/// What `--dump-ir` prints for the test's first `ARGS` line, or for a compute shader if that names no profile.
fn dump(test: &Test, target: &[&str]) -> String {
    let source = String::from_utf8_lossy(&fs::read(&test.path).unwrap()).into_owned();
    let own = source.lines().find_map(|line| line.strip_prefix("// ARGS:")).unwrap_or_default();
    let mut arguments: Vec<_> = own.split_whitespace().chain(target.iter().copied()).collect();
    if !own.contains("-T") {
        arguments.extend(["-T", "cs_6_6"]);
    }
    arguments.extend(["--dump-ir", test.path.to_str().unwrap()]);
    let files = Disk::default();
    CommandLine::parse(&arguments, &files).map(|line| hilsa::compile(&line.options, &files).ir).unwrap_or_default()
}

#[test]
fn the_ir_of_the_shader_tests_survives_printing_and_parsing() {
    let tests = Test::find_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../hilsa/tests")).unwrap();
    let tests: Vec<_> = tests.iter().filter(|test| matches!(test.kind, Kind::Compile | Kind::Execute)).collect();
    let mut covered = 0;
    for test in &tests {
        let mut dumps =
            [&[][..], &["-spirv", "-fspv-target-env=vulkan1.3"]].into_iter().map(|target| dump(test, target));
        let Some(dump) = dumps.find(|dump| dump.contains("; The IR after")) else { continue };
        covered += 1;
        for section in dump.split("; The IR ").skip(1) {
            let (path, (moment, text)) = (test.path.display(), section.split_once('\n').unwrap());
            let module = hilsa_ir_parser::parse(text).unwrap_or_else(|error| panic!("{path}, {moment}: {error}"));
            assert_eq!(hilsa_ir::verify_module(&module), Ok(()), "{path}, {moment}");
            assert_eq!(module.to_string() + "\n", text, "{path}, {moment}");
        }
    }
    assert!(covered * 10 >= tests.len() * 9, "only {covered} of {} tests gave any IR", tests.len());
}
