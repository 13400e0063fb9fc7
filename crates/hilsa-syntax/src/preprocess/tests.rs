//! The preprocessor, seen through the text of `-P`.

use expect_test::{Expect, expect};
use hilsa_core::Diagnostic;

use crate::testing::{DIALECT, Files};
use crate::{Options, limits, render};

/// The lines that hold tokens, and then the diagnostics.
fn preprocess(files: &[(&str, &str)], options: &Options) -> String {
    Files(files).run(options, DIALECT, |preprocessor, diagnostics| {
        let text = preprocessor.print(diagnostics);
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("#line"));
        lines.map(|line| format!("{line}\n")).collect()
    })
}

fn text(source: &str) -> String {
    preprocess(&[("a", source)], &Options::default())
}

fn check(source: &str, expected: Expect) {
    expected.assert_eq(&text(source));
}

#[test]
fn a_macro_is_not_expanded_within_itself() {
    let source = "#define a a + b
        #define b a * 2
        #define id(x) x
        #define twice(x) x * again
        #define again(x) twice(x)
        a, b
        id(id(a))
        id(id)(1)
        twice(2)(9)";
    check(
        source,
        expect![[r#"
        a + a * 2, a + b * 2
        a + a * 2
        id(1)
        2 * 9 * again
    "#]],
    );
}

#[test]
fn a_macro_means_the_same_at_each_use_unless_its_body_has_become_a_macro() {
    let source = "#define sum -a + b
        #define joined a ## b
        #define nothing
        (sum) (sum) 1 -sum joined joined nothing nothing;
        #define b 2
        (sum) (sum) and so on to the end";
    assert_eq!(text(source), "(-a + b) (-a + b) 1 - -a + b ab ab;\n(-a + 2) (-a + 2) and so on to the end\n");
}

#[test]
fn a_call_may_be_put_off_and_span_lines() {
    let source = "#define NOTHING
        #define LATER(m) m NOTHING
        #define SCAN(...) __VA_ARGS__
        #define F(x, y) <x|y>
        LATER(F)(1, 2) SCAN(LATER(F)(1, 2)) F
        F
        ((a, b),
        #if 1
        c
        #endif
        )";
    check(
        source,
        expect![[r#"
        F(1, 2) <1|2> F
        <
        (a, b)|
        c>
    "#]],
    );
}

#[test]
fn pasting_and_stringifying() {
    let source = r#"#define ONE 1
        #define CAT(a, b) a ## b
        #define LATE_CAT(a, b) CAT(a, b)
        #define CAT3(a, b, c) a ## b ## c
        #define TEXT(x) #x
        CAT(ONE, x) LATE_CAT(ONE, u) CAT(O, NE) CAT(<, <=) CAT(x y, z w)
        [CAT3(, , )] CAT3(a, , c) CAT3(, b, ) CAT3(1, ., 5f)
        TEXT(  a  +  "b\n"/**/'c' ) TEXT() TEXT(ONE)
        CAT(+, -)"#;
    check(
        source,
        expect![[r#"
        ONEx 1u 1 <<= x yz w
        [] ac b 1.5f
        "a + \"b\\n\" 'c'" "" "ONE"
        + -
        a:9:9: error: `##` gives `+-`, which is not one token
    "#]],
    );
}

#[test]
fn legacy_expansion_expands_before_pasting() {
    let options = Options { legacy_macro_expansion: true, ..Options::default() };
    assert_eq!(preprocess(&[("a", "#define N 3\n#define T(n) t ## n\nT(N)")], &options), "t3\n");
}

#[test]
fn variadic_macros() {
    let source = "#define GNU(a, ...) f(a, ## __VA_ARGS__)
        #define OPT(a, ...) f(a __VA_OPT__(, (__VA_ARGS__)))
        #define GLUE(a, ...) a ## __VA_OPT__(s)
        #define NAMED(rest...) [rest]
        #define NOTHING
        GNU(1) GNU(1, 2, 3)
        OPT(1) OPT(1, NOTHING) OPT(1, 2, 3)
        GLUE(x) GLUE(x, 1) NAMED(1, 2)";
    check(
        source,
        expect![[r#"
        f(1) f(1, 2, 3)
        f(1) f(1) f(1, (2, 3))
        x xs [1, 2]
    "#]],
    );
}

#[test]
fn conditions() {
    let holds = [
        "1 + 2 * 3 == 7 && 1 << 4 == 0x10",
        "-1 < 0 && -1 > 0u && (0 ? 1u : -1) > 0",
        "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4",
        "1 || 1 / 0",
        "!(0 && 1 / 0) && (1 ? 2 : 1 % 0)",
        "defined M && defined(M) && !defined N && M",
        "true && !false && !unknown && 'a' == 97",
        "__INCLUDE_LEVEL__ == 0 && !__has_cpp_attribute(a::b) && __has_extension(c_static_assert)",
        "__has_include(\"a\") && !__has_include(<no/such.h>)",
        "__HLSL_VERSION == 2021 && __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE && __SHADER_TARGET_MINOR == 6",
    ];
    for condition in holds {
        let source = format!("#define M defined(M)\n#if 0\n#elif {condition}\nyes\n#elif 1 / 0\n#else\nno\n#endif");
        assert_eq!(text(&source), "yes\n", "{condition}");
    }
}

#[test]
fn skipped_lines_still_have_comments_and_continuations() {
    let source =
        "#if 0\ndon't \"/*\"\n/*\n#endif\n*/ x \\\n#endif\n#if 1\n#else\n#nonsense\n#endif\n/**/ # else\nyes\n#endif";
    assert_eq!(text(source), "yes\n");
}

#[test]
fn line_endings_and_continuations_do_not_matter() {
    let source = "#define SUM(a) a +\\\n  1 // one \\\nstill a comment\nSU\\\nM(x) <\\  \n<= \"a\\\nb\" __LINE__";
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(text(&source.replace('\n', ending)), "x + 1 <<=\n\"ab\"\n7\n");
    }
}

#[test]
fn built_in_macros_and_pragmas() {
    let source = r#"#define HERE __LINE__
        __COUNTER__ __COUNTER__ HERE __FILE__
        #line 70 "other.hlsl"
        HERE __FILE__ _Pragma("message(\"hi\")") after
        #pragma push_macro("HERE")
        #undef HERE
        HERE
        #pragma pop_macro("HERE")
        HERE"#;
    check(
        source,
        expect![[r#"
        0 1 2 "a"
        70 "other.hlsl"
        #pragma message("hi")
        after
        #pragma push_macro("HERE")
        HERE
        #pragma pop_macro("HERE")
        75
        other.hlsl:70:23: warning: hi [-W#pragma-messages]
    "#]],
    );
}

#[test]
fn pragmas_govern_warnings_by_place() {
    let main = r##"#pragma dxc diagnostic push
        #pragma dxc diagnostic ignored "-W#warnings"
        #include "b"
        #warning promoted
        #pragma dxc diagnostic pop
        #warning plain"##;
    let header = "#warning hidden\n#pragma dxc diagnostic error \"-W#warnings\"";
    let text = preprocess(&[("a", main), ("b", header)], &Options::default());
    assert!(
        text.ends_with("pop\na:4:9: error: promoted [-W#warnings]\na:6:9: warning: plain [-W#warnings]\n"),
        "{text}"
    );
}

#[test]
fn includes() {
    let main = r#"#include "lib\guarded.h"
        #include "LIB/Guarded.H"
        #include "lib/../once.h"
        #define NAME <angled.h>
        #include NAME
        #include "angled.h"
        #undef GUARD
        #include "lib/guarded.h"
        #include "lib/leaky.h"
        #include "lib/leaky.h"
        #include "missing.h"
        after"#;
    let files = [
        ("src/main", main),
        ("src/lib/guarded.h", "// c\n#if !defined(GUARD)\n#define GUARD\n#include \"once.h\"\nguarded\n#endif\n"),
        ("src/lib/leaky.h", "#ifndef LEAKY\n#define LEAKY\n#endif\nleaky"),
        ("src/once.h", "#pragma once\nonce"),
        ("src/angled.h", "beside"),
        ("inc/angled.h", "searched"),
    ];
    let options = Options { include_dirs: vec!["inc".into()], ..Options::default() };
    expect![[r#"
        once
        guarded
        searched
        beside
        guarded
        leaky leaky
        after
        src/main:11:18: error: cannot find the included file `missing.h`
    "#]]
    .assert_eq(&preprocess(&files, &options));
}

#[test]
fn faulty_directives() {
    let source = "#define A 1
        #define A 1
        #define A 2
        #define F(x) #y
        #define G(x, y) x
        F(1) G(1)
        #undef
        #else
        #if 1 +
        #endif extra
        #frobnicate
        #pragma pack_matrix(rows)
        #error can't   go on
        #ifdef A";
    check(
        source,
        expect![[r#"
            (1)
            #pragma pack_matrix(rows)
            a:3:17: warning: macro `A` is redefined [-Wmacro-redefined]
            a:4:22: error: `#` must be followed by a parameter of the macro
            a:6:14: error: macro `G` takes 2 arguments, not 1
            a:7:15: error: expected the name of a macro
            a:8:9: error: `#else` without `#if`
            a:9:15: error: expected a value in this condition
            a:10:16: warning: the rest of this directive is ignored [-Wextra-tokens]
            a:11:9: error: unknown directive `#frobnicate`
            a:12:9: error: `#pragma pack_matrix` takes `(row_major)` or `(column_major)`
            a:13:9: error: can't   go on
            a:14:9: error: this conditional has no `#endif`
        "#]],
    );
}

#[test]
fn limits_stop_with_one_error() {
    let depth = limits::MACRO_ARGUMENT_DEPTH as usize + 2;
    let nested = format!("#define F(x) x\n{}1{}", "F(".repeat(depth), ")".repeat(depth));
    let sources = [&nested, "#include \"a\"\n#include \"a\"", "/* open", "#define F(x)\nF(1"];
    expect![[r#"
        a:2:1025: error: macro expansion exceeds the limit of 512 nested calls
        a:1:10: error: `#include` exceeds the limit of 200 nested files
        a:1:1: error: this comment has no `*/`
        a:2:1: error: this call of macro `F` has no `)`
    "#]]
    .assert_eq(&sources.map(text).concat());
}

#[test]
fn printed_text_keeps_places_and_separates_tokens() {
    let files =
        [("a", "#define NEG -\n#include \"b\"\n\n  x = -NEG 1;\n#pragma pack_matrix(row_major)\ny"), ("b", "\nb")];
    let text =
        Files(&files).run(&Options::default(), DIALECT, |preprocessor, diagnostics| preprocessor.print(diagnostics));
    expect![[r##"
        #line 2 "b"
        b
        #line 4 "a"
          x = - - 1;
        #pragma pack_matrix(row_major)
        y
    "##]]
    .assert_eq(&text);
}

#[test]
fn the_root_signature_macro_is_read_at_the_end() {
    let defines = vec![("TAIL".to_owned(), "\"SRV(t0)\"".to_owned())];
    let options = Options { root_signature_macro: Some("RS".into()), defines, ..Options::default() };
    let text = Files(&[("a", "#define RS \"CBV(b0), \" TAIL")]).run(&options, DIALECT, |preprocessor, diagnostics| {
        preprocessor.print(diagnostics);
        preprocessor.root_signature().unwrap().0.to_owned()
    });
    assert_eq!(text, "CBV(b0), SRV(t0)");
}

#[test]
fn a_rendered_diagnostic() {
    let files = [("a", "#define GRÖSSE 1\n\t#define GRÖSSE 2")];
    let text = Files(&files).run(&Options::default(), DIALECT, |preprocessor, diagnostics| {
        preprocessor.print(diagnostics);
        let warning: Diagnostic = std::mem::take(diagnostics).into_vec().remove(0);
        render(&warning.help("use `#undef` first"), preprocessor.sources(), false)
    });
    expect![[r#"
        a:2:10: warning: macro `GRÖSSE` is redefined [-Wmacro-redefined]
          |
        2 |     #define GRÖSSE 2
          |             ^^^^^^
        a:1:9: note: the earlier definition is here
          |
        1 | #define GRÖSSE 1
          |         ^^^^^^
        help: use `#undef` first
    "#]]
    .assert_eq(&text);
}
