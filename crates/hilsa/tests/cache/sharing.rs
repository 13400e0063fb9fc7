//! What each kind of edit costs, and the edits that a cache could overlook.

use hilsa::{Cache, Memory};

use crate::Work::{self, All, Checking, Failed, Nothing, Preprocessing};
use crate::{Entries, compare};

const MAIN: &str = "#include \"common.h\"
RWStructuredBuffer<int> Out;
[numthreads(1, 1, 1)] void main() { Out[0] = used(Out[1]); }";

/// Compiles with one version of the header after another, each time as a new process.
#[track_caller]
fn edit(options: &str, versions: &[(&str, Work)]) {
    let entries = Entries::default();
    for &(header, expected) in versions {
        let files = Memory::from_iter([("a.hlsl", MAIN), ("common.h", header)]);
        let work = compare(&entries.open(), &format!("-T cs_6_0 -Fo out {options} a.hlsl"), &files);
        assert_eq!(work, expected, "{options}: {header}");
    }
}

#[test]
fn an_edit_costs_what_it_touches() {
    for options in ["", "-spirv", "-Fc listing --reflect json --host-header host.h -MF rule"] {
        edit(
            options,
            &[
                ("int used(int x) { return x; } struct S { int idle() { return 1; } };", All),
                ("int used(int x) { return x; } struct S { int idle() { return 1; } };", Nothing),
                ("// New.\n  int used(int x)   { return x; } struct S { int idle() { return 1; } }; // New.", Nothing),
                ("int used(int x) { return x; } struct S { int idle() { return 2 + 3; } };", Checking),
                ("int used(int x) { return -x; } struct S { int idle() { return 2 + 3; } };", All),
                ("int used(int x) { return x; } struct S { int idle() { return 2 + 3; } };", Checking),
            ],
        );
    }
}

#[test]
fn a_body_that_nothing_calls_is_checked_again_when_what_it_sees_changes() {
    let header = |declaration| format!("{declaration} int idle() {{ return seen.x; }} int used(int x) {{ return x; }}");
    edit("", &[(&header("static int2 seen;"), All), (&header("static int2 gone;"), Failed)]);
    let header =
        |field| format!("struct S {{ int idle() {{ return seen; }} {field} }}; int used(int x) {{ return x; }}");
    edit("", &[(&header("int seen;"), All), (&header("int gone;"), Failed)]);
}

#[test]
fn a_body_that_nothing_calls_counts_if_it_has_an_effect() {
    for (declarations, body) in [
        ("static int g = 1;", "g = 2;"),
        ("", "static int counter = 1;"),
        ("", "int unheard_of[77];"),
        ("template <class T> T twice(T x) { return x + x; }", "twice(1.5);"),
        ("", "int x : register(c0);"),
    ] {
        let header = |body| format!("{declarations} void idle() {{ {body} }} int used(int x) {{ return x; }}");
        edit("", &[(&header(""), All), (&header(body), All)]);
    }
}

#[test]
fn a_body_is_found_however_it_is_called() {
    let header = |n| format!("int hidden(int x) {{ return x; }} int used(int x) {{ return (hidden)(x) + {n}; }}");
    edit("", &[(&header(1), All), (&header(2), All)]);
}

#[test]
fn places_count_where_they_reach_the_output() {
    let moved = |options, header: &str| edit(options, &[(header, All), (&format!("\n{header}"), All)]);
    moved("", "int used(int x) { return __LINE__; }");
    for options in ["-Zi", "-spirv -fspv-debug=line", "-spirv -fspv-debug=source", "-P -Fi text"] {
        moved(options, "int used(int x) { return x; }");
    }
}

#[test]
fn warnings_come_again_and_follow_their_code() {
    // The checker gives the one, and the optimiser the other.
    for (body, work) in [("return int2(x, 1);", Checking), ("int never; return x + never;", Preprocessing)] {
        let header = format!("void idle() {{}}\nint used(int x) {{ {body} }}");
        let moved = header.replace("idle() {}", "idle() { return; }\n");
        edit("", &[(&header, All), (&header, Nothing), (&format!("\n{header}"), work), (&moved, Checking)]);
    }
}

#[test]
fn pragmas_count_for_bodies_and_results_that_are_known() {
    for (warning, function) in [
        ("conversion", "int idle(int2 x) { return x; } int used(int x) { return x; }"),
        ("uninitialized", "int used(int x) { int never; return x + never; }"),
    ] {
        let header = |severity| format!("#pragma dxc diagnostic {severity} \"-W{warning}\"\n{function}");
        edit("", &[(&header("ignored"), All), (&header("error"), Failed)]);
        edit(&format!("-Wno-{warning}"), &[(function, All), (&header("error"), Failed)]);
    }
}

#[test]
fn the_warnings_of_the_preprocessor_keep_their_order_among_the_others() {
    let part = |n| format!("int f{n}(int2 x) {{ return x; }}\nvoid g{n}() {{ {} }}\n#warning {n}\n", "0;".repeat(90));
    let header = |n| format!("{} int used(int x) {{ return {n}; }}", String::from_iter((0..6).map(part)));
    edit("-Wno-unused-value", &[(&header(1), All), (&header(2), All)]);
}

#[test]
fn a_new_header_hides_an_old_one() {
    for name in ["common.h", "COMMON.h"] {
        let (cache, line) = (Entries::default().open(), "-T cs_6_0 -Fo out -I first -I second a.hlsl");
        let mut files = Memory::from_iter([("a.hlsl", MAIN), (&format!("second/{name}"), "#define used(x) 1")]);
        assert_eq!([(); 2].map(|()| compare(&cache, line, &files)), [All, Nothing]);
        files.insert(format!("first/{name}"), "#define used(x) 2");
        assert_eq!(compare(&cache, line, &files), All);
    }
}

#[test]
fn permutations_share_a_back_end_if_they_reach_the_same_code() {
    let header = "int idle() { return IDLE; } int used(int x) { return USED; }";
    let (cache, files) = (Cache::default(), Memory::from_iter([("a.hlsl", MAIN), ("common.h", header)]));
    let compile = |macros| compare(&cache, &format!("-T cs_6_0 -Fo out a.hlsl {macros}"), &files);
    let lines = ["-DIDLE=1 -DUSED=1", "-DIDLE=2 -DUSED=1", "-DIDLE=1 -DUSED=2", "-DIDLE=1 -DUSED=1 -Od", "-DUSED=1"];
    assert_eq!(lines.map(compile), [All, Checking, All, All, Failed]);
}

#[test]
fn an_edited_body_is_checked_by_one_compile_for_all() {
    let cache = Entries::default().open();
    let build = |function: &str, method: &str| {
        let header =
            format!("void f() {{ {function} }} struct S {{ void m() {{ {method} }} int used() {{ return 1; }} }};");
        let files = Memory::from_iter([("a.hlsl", MAIN), ("common.h", &(header + "\n#define used(x) N"))]);
        [1, 2].map(|n| compare(&cache, &format!("-T cs_6_0 -Fo out a.hlsl -DN={n}"), &files))
    };
    assert_eq!(build("", ""), [All, All]);
    assert_eq!(build("int x = 1;", ""), [Checking, Preprocessing]);
    assert_eq!(build("int x = 1;", "used();"), [Checking, Preprocessing]);
    assert_eq!(build("used();", "used();"), [Failed, Failed]);
    assert_eq!(build("static int x;", "used();"), [All, All]);
}

#[test]
fn a_root_signature_counts_though_it_is_only_a_macro() {
    let header = |register| format!("#define used(x) x\n#define ROOT \"UAV(u0), CBV(b{register})\"");
    edit("-rootsig-define ROOT", &[(&header(0), All), (&header(1), All)]);
}

#[test]
fn another_build_of_the_compiler_shares_nothing() {
    let (entries, files) = (Entries::default(), Memory::from_iter([("a.hlsl", MAIN), ("common.h", "#define used")]));
    let compile = |build| compare(&Cache::with_storage(entries.clone(), build), "-T cs_6_0 -Fo out a.hlsl", &files);
    assert_eq!([b"1", b"2", b"1"].map(|build| compile(build)), [All, All, Nothing]);
}
