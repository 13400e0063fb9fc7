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
fn files_are_asked_for_as_dxc_spells_them() {
    struct Recording(Memory, std::cell::RefCell<Vec<String>>);
    impl FileSystem for Recording {
        fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
            self.1.borrow_mut().push(path.display().to_string());
            self.0.read(path)
        }
    }
    let files = [
        ("a.hlsl", "#include \"./dir/b.h\"\n#include <./x.h>\n[numthreads(1, 1, 1)] void main() {}"),
        ("dir/b.h", "#include \"./c.h\""),
        ("dir/c.h", "#include \"../d.h\""),
        ("d.h", ""),
        ("inc/x.h", ""),
    ];
    let files = Recording(Memory::from_iter(files), Default::default());
    let options = Options::new("a.hlsl", "cs_6_0".parse().unwrap(), Target::Dxil).include_dir("inc/");
    let output = hilsa::compile(&options, &files);
    assert_eq!(files.1.into_inner(), ["a.hlsl", "././dir/b.h", "././dir/./c.h", "././dir/./../d.h", "inc/./x.h"]);
    assert_eq!(output.dependencies, ["a.hlsl", "dir/b.h", "dir/c.h", "dir/../d.h", "inc/x.h"]);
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

/// `template` for each `@` from 1 to `count`, with `$` for one less.
fn each(count: usize, template: &str) -> String {
    (0..count).map(|last| template.replace('@', &(last + 1).to_string()).replace('$', &last.to_string())).collect()
}

/// Each of these takes more than a compile's first stack, in a build that is not optimised.
#[test]
fn the_stack_grows_with_what_no_limit_on_nesting_bounds() {
    let (first, deep) = ("uint f0(uint v = 1) { return Out[v]; }", "~-".repeat(200));
    let up = format!("template <uint N> struct Up {{ static const uint v = {deep}Up<N - 1>::v; }};");
    for (name, declarations, body) in [
        ("calls", each(20_000, "uint f@(uint v) { return f$(v); }"), "Out[0] = f20000(2);".into()),
        ("defaults", each(60, &format!("uint f@(uint v = {deep}f$()) {{ return v; }}")), "Out[0] = f60();".into()),
        ("templates", up + "template <> struct Up<0> { static const uint v = 1; };", "Out[0] = Up<100>::v;".into()),
        ("literals", String::new(), format!("bool b = Out[1]; Out[0] = 1{};", " + (b ? 1 : 2)".repeat(30_000))),
        (
            "counter",
            String::new(),
            format!("for (uint i = 0; i < 3; Out[i]++) {{ {} }}", "i = i * i + 1;".repeat(10_000)),
        ),
    ] {
        let source =
            format!("RWBuffer<uint> Out; {first} {declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}");
        let output = hilsa::compile(&options(Target::Spirv), &Memory::from_iter([("shaders/main.hlsl", source)]));
        assert!(output.result.is_ok(), "{name}: {:?}", output.diagnostics);
    }
}

#[test]
fn the_deepest_nesting_fits_the_first_stack() {
    let nest = |open: &str, inner: &str, close: &str| each(1000, open) + inner + &close.repeat(1000);
    for body in
        [nest("struct S@ {", "uint v;", "};"), nest("if (Out[@]) ", "Out[0] = 1;", ""), nest("min(Out[1], ", "1", ")")]
    {
        let source = format!("RWBuffer<uint> Out; [numthreads(1, 1, 1)] void main() {{ {body}; }}");
        for target in [Target::Spirv, Target::Dxil] {
            let files = Memory::from_iter([("shaders/main.hlsl", source.as_str())]);
            hilsa::compile(&options(target), &files).into_result().unwrap();
        }
    }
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

#[test]
fn an_error_in_inlined_code_names_the_calls_that_lead_to_it() {
    let source = "void clear(RWBuffer<uint> target) { target[0] = 0; }
        void reset(RWBuffer<uint> target) { clear(target); }
        RWBuffer<uint> Bound;
        [numthreads(1, 1, 1)] void main() {
            RWBuffer<uint> unassigned;
            reset(Bound);
            reset(unassigned);
        }";
    let output = hilsa::compile(&options(Target::Dxil), &Memory::from_iter([("shaders/main.hlsl", source)]));
    let error = output.diagnostics.iter().find(|it| it.code == "unassigned-resource").unwrap();
    let lines: Vec<_> = error.notes.iter().map(|note| note.location.as_ref().unwrap().line).collect();
    assert_eq!((error.location.as_ref().unwrap().line, lines), (1, vec![2, 7]));
}
