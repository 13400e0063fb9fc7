//! Tests of the library that the command line cannot reach.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::thread;

use hilsa::{Failure, FileSystem, Memory, Options, SourceFile, Target};

fn options(target: Target) -> Options {
    Options::new("shaders/main.hlsl", "cs_6_0".parse().unwrap(), target)
}

fn project(value: &str) -> Memory {
    let main = format!(
        "#include \"../Lib/Out.hlsli\"\n#include <out.hlsli>\n[numthreads(1, 1, 1)] void main() {{ Out[0] = {value}; }}"
    );
    Memory::from_iter([("shaders/main.hlsl", main.as_str()), ("lib/out.hlsli", "#pragma once\nRWBuffer<uint> Out;")])
}

#[test]
fn files_in_memory_are_found_as_on_disk() {
    let output = hilsa::compile(&options(Target::Spirv).include_dir("./lib"), &project("1"));
    assert_eq!(output.dependencies.len(), 2);
    output.into_result().unwrap();
}

#[test]
fn threads_get_the_same_bytes() {
    let files = project("Out[1] * 3");
    for target in [Target::Spirv, Target::Dxil] {
        let compile = || hilsa::compile(&options(target).include_dir("lib"), &files).into_result().unwrap().binary;
        let expected = compile();
        thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| assert!(compile() == expected))));
    }
}

#[test]
fn deep_nesting_does_not_use_the_stack_of_the_caller() {
    let compile = |depth: usize| {
        let files = project(&format!("{}1{}", "(".repeat(depth), ")".repeat(depth)));
        let work = move || hilsa::compile(&options(Target::Spirv).include_dir("lib"), &files).result.err();
        thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap()
    };
    assert_eq!(compile(200), None);
    assert_eq!(compile(100_000), Some(Failure::Input));
}

#[test]
fn a_panic_comes_back_as_an_internal_error() {
    struct Broken;
    impl FileSystem for Broken {
        fn read(&self, _: &Path) -> io::Result<Arc<SourceFile>> {
            panic!("planted")
        }
    }
    let error = hilsa::compile(&options(Target::Dxil), &Broken).into_result().unwrap_err();
    assert_eq!(error.failure, Failure::Internal);
    assert!(error.to_string().contains("internal compiler error") && error.to_string().contains("planted"));
}
