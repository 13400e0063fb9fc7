//! Compiles that go on from a shared first header, and all that could make that header mean something else.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use hilsa::command_line::split;
use hilsa::{Cache, CommandLine, Memory};
use hilsa_testkit::Test;

use crate::compare_outputs;

/// The last of these compiles records a header and checks it.
const WARM_UP: usize = 4;

const ENTRY: &str = "\nRWStructuredBuffer<int> Out; [numthreads(1, 1, 1)] void main() { Out[0] = value(); }";
const HIDE: &str = "#pragma dxc diagnostic ignored \"-Wconversion\"";
const INCLUDE: &str = "#include \"common.h\"";

#[track_caller]
fn resumes(cache: &Cache, line: &str, files: &Memory) -> bool {
    compare_outputs(cache, line, files).1.timings.iter().any(|timing| timing.0 == "resume and check")
}

/// Shares `header` among shaders that start with `usual`, and tells whether one that starts with `other` takes it too.
#[track_caller]
fn is_shared(header: &str, usual: &str, other: &str) -> bool {
    let cache = Cache::default();
    let compile = |start: &str| {
        let files = [("common.h", header), ("inner.h", "#define INNER 5"), ("wrapper.h", INCLUDE)];
        let mut files = Memory::from_iter(files);
        files.insert("a.hlsl", format!("{start}{ENTRY}"));
        resumes(&cache, "-T cs_6_0 -Zi -Qembed_debug -Fo out a.hlsl", &files)
    };
    (0..WARM_UP).for_each(|_| assert!(!compile(usual)));
    assert!(compile(usual), "the header is never shared");
    compile(other)
}

#[test]
fn a_header_is_shared_whatever_it_cannot_see() {
    let header = "#pragma once\n#include \"inner.h\"\nint value() { return INNER + N; }";
    for other in [
        "// Longer.\n#define N 1\n#include \"common.h\"",
        "#define UNSEEN 2\n#define N 1\n#if UNSEEN\n#include \"common.h\"\n#endif\nstatic int x = UNSEEN + N + INNER;",
        "#define N 1\n#include \"wrapper.h\"\n#include \"common.h\"",
    ] {
        assert!(is_shared(header, &format!("#define N 1\n{INCLUDE}"), other), "{other}");
    }
}

#[test]
fn pragmas_last_as_long_as_without_a_cache() {
    let header = format!("#pragma dxc diagnostic push\n{HIDE}\nint value() {{ return int2(1, 2); }}");
    let start = format!("#pragma pack_matrix(row_major)\n{INCLUDE}");
    let end = "static int hidden = int2(1, 2);\n#pragma dxc diagnostic pop\nstatic int shown = int2(1, 2); int2x3 m;";
    assert!(is_shared(&header, &start, &format!("{start}\n{end}")));
}

#[test]
fn a_header_is_not_shared_if_it_can_see_a_difference() {
    for (header, usual, other) in [
        ("int value() { return N; }", "#define N 1", "#define N 2"),
        ("int value() { return N; }", "#define M 1\n#define N M", "#define M 2\n#define N M"),
        ("static int n = 1; int value() { return n; }", "", "#define n m"),
        ("#define J(a, b) a##b\nint value() { return J(N, 1); }", "#define N1 1", "#define N1 2"),
        ("#include \"inner.h\"\nint value() { return 1; }", "", "#define INNER 5"),
        ("#include \"inner.h\"\nint value() { return 1; }", "", "#include \"inner.h\""),
        ("int value() { return __COUNTER__; }", "", "#if __COUNTER__\n#endif"),
        ("float2x3 m; int value() { return m[1].x; }", "", "#pragma pack_matrix(row_major)"),
        (
            "_Pragma(\"pack_matrix(ORDER)\") float2x3 m; int value() { return m[1].x; }",
            "#define ORDER row_major",
            "#define ORDER column_major",
        ),
        (
            "#pragma pop_macro(\"N\")\nint value() { return N; }",
            "#define N 1",
            "#define N 2\n#pragma push_macro(\"N\")\n#undef N\n#define N 1",
        ),
        ("int value() { return int2(1, 2); }", HIDE, ""),
        ("int value() { return 1; }", "", "static int first;"),
    ] {
        assert!(!is_shared(header, &format!("{usual}\n{INCLUDE}"), &format!("{other}\n{INCLUDE}")), "{header}");
    }
}

/// The lines of two headers and of a shader, each with its versions. The first ones are the most likely.
const INNER: &[&[&str]] = &[
    &["#pragma once", "", "#pragma once\n#warning inner", HIDE, "#pragma dxc diagnostic push"],
    &["#define SCALE 2", "#define SCALE __LINE__", "#define SCALE __INCLUDE_LEVEL__", "#define SCALE __COUNTER__"],
    &["#undef LEVEL\n#define LEVEL 4", "", "#undef OPTION"],
];
const COMMON: &[&[&str]] = &[
    &["#ifndef COMMON\n#define COMMON"],
    &["#include <inner.h>", "#include \"inner.h\"", "#include <inner.h>\n#line 70 \"other.h\""],
    &[
        "",
        "#pragma pack_matrix(row_major)",
        "#pragma dxc diagnostic ignored \"-Wconversion\"",
        "#if __has_include(\"maybe.h\")\nfloat seen;\n#endif",
    ],
    &["cbuffer C { float2x3 m; };", "float2x3 m;", "static float2x3 m = 1;"],
    &["template <class T> T square(T x) { return x * x; }"],
    &["float later(float x);", "float later(float x) { return x; }\n#define HAS_LATER"],
    &[
        "float leaf(float x) { float y; return later(x) * SCALE + OPTION(y); }",
        "float leaf(float x) { return m[1].x + float2(x, 1); }",
    ],
    &[
        "struct S { float v; float get() { return square(v); } };",
        "struct S { float v; float get() { static int n; return n++; } };",
    ],
    &[
        "",
        "namespace n { float f() { return 1; } };",
        "#define LAST(x)\nLAST",
        "static float unfinished =",
        "namespace open {",
    ],
    &["#endif"],
];
const SHADER: &[&[&str]] = &[
    &[
        "",
        "// A comment.",
        "#define OWN 1",
        "#define LEVEL 3",
        "#pragma once",
        "#include \"inner.h\"",
        "#warning first",
        HIDE,
        "#pragma pack_matrix(row_major)",
    ],
    &["#define OPTION(x) x", "#define OPTION(x) 1", "#define  OPTION(x) x"],
    &["#include \"common.h\"", "#include \"wrapper.h\"", "#if 1\n#include \"common.h\"\n#endif"],
    &[
        "",
        "",
        "",
        "(1)",
        "1;",
        "}",
        "#include \"common.h\"",
        "#warning after",
        "#pragma dxc diagnostic pop",
        "#pragma dxc diagnostic error \"-Wuninitialized\"",
    ],
    &["#ifndef HAS_LATER\nfloat later(float x) { return -x; }\n#endif"],
    &[
        "",
        "template <> float square<float>(float x) { return 7; }",
        "float2x3 own;",
        "static int narrowed = float2(1, 2);",
    ],
    &["RWStructuredBuffer<float> Out;\n[shader(\"compute\")] [numthreads(1, 1, 1)] void main() { S s = { Out[1] };"],
    &[
        "Out[0] = leaf(Out[2]); }",
        "Out[0] = s.get() + SCALE; }",
        "Out[0] = square(3u) + __COUNTER__; }",
        "Out[0] = missing; }",
    ],
];
const OPTIONS: &[&str] =
    &["-T cs_6_0", "-T cs_6_0 -DUNSEEN", "-T cs_6_0 -Zi -Qembed_debug", "-T lib_6_3", "-T cs_6_0 -spirv -Zi"];

fn write(parts: &[&[&str]], rarity: u8, random: &mut Rng) -> String {
    let choose = |versions: &&[&str]| {
        versions[if random.u8(..rarity) == 0 { random.usize(..versions.len()) } else { 0 }].to_owned()
    };
    Vec::from_iter(parts.iter().map(choose)).join("\n")
}

#[test]
fn random_shaders_give_what_they_give_alone() {
    let seeds = std::env::var("HILSA_EDIT_SEEDS").map_or(12, |count| count.parse().unwrap());
    let (mut resumed, mut compiles) = (0, 0);
    for seed in 0..seeds {
        let (random, cache) = (&mut Rng::with_seed(seed), Cache::default());
        let mut files = Memory::from_iter([("wrapper.h", "#define WRAPPED\n#include \"common.h\"")]);
        files.insert("common.h", write(COMMON, 4, random));
        files.insert("second/inner.h", write(INNER, 4, random));
        let options = OPTIONS[random.usize(..OPTIONS.len())];
        for step in 0..40 {
            match random.u8(..40) {
                0 => files.insert("second/inner.h", write(INNER, 2, random)),
                1 => files.insert("first/inner.h", write(INNER, 2, random)),
                2 => files.insert("maybe.h", ""),
                _ => {}
            }
            files.insert("a.hlsl", write(SHADER, 3, random));
            println!("seed {seed}, step {step}");
            resumed += usize::from(resumes(&cache, &format!("{options} -Ifirst -Isecond a.hlsl -Fo out"), &files));
            compiles += 1;
        }
    }
    assert!(resumed * 8 > compiles, "only {resumed} of {compiles} compiles went on from a checkpoint");
}

/// With all of a test in the header, every kind of declaration passes through a checkpoint.
#[test]
fn the_shader_tests_give_the_same_from_a_checkpoint() {
    let tests = Test::find_all(Path::new("tests")).unwrap();
    let mut resumed = 0;
    for (index, test) in tests.iter().enumerate().step_by(3) {
        let source = String::from_utf8_lossy(&fs::read(&test.path).unwrap()).into_owned();
        let own = source.lines().find_map(|line| line.strip_prefix("// ARGS:")).unwrap_or_default();
        let profile = if own.contains("-T") { "" } else { "-T cs_6_6" };
        let target = ["", "-spirv -fspv-target-env=vulkan1.3"][index % 2];
        let (line, cache) = (format!("{profile} {target} {own} -Fo out a.hlsl"), Cache::default());
        let mut files = Memory::from_iter([("common.h", source.as_str()), ("a.hlsl", INCLUDE)]);
        let Some(Ok(command)) = split(&line).map(|words| CommandLine::parse(&words, &files)) else { continue };
        (0..WARM_UP).for_each(|_| _ = cache.compile(&command.options, &files));
        files.insert("a.hlsl", format!("// Moved.\n{INCLUDE}\nstatic int added;"));
        resumed += usize::from(resumes(&cache, &line, &files));
    }
    assert!(resumed * 9 > tests.len(), "only {resumed} of {} tests went on from a checkpoint", tests.len() / 3);
}
