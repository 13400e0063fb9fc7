//! What cannot be linked is an error that names it.

use hilsa::{Artifacts, Error, Failure};

use crate::{MAKERS, Maker, link};

const MAIN: &str = "float f(); [shader(\"pixel\")] float main() : SV_Target { return f(); }";
const ONE: &str = "export float f() { return 1; }";

#[track_caller]
fn expect(result: Result<Artifacts, Error>, code: &str, message: &str) {
    let error = result.expect_err(message);
    let first = &error.diagnostics[0];
    assert!(
        error.failure == Failure::Input && first.code == code && first.message.contains(message),
        "{}: {error}",
        first.code
    );
}

#[test]
fn libraries_that_do_not_fit_together_are_refused() {
    let reads = |declaration: &str| format!("{declaration}; export float f() {{ return X[0]; }}");
    let both = |declaration: &str| format!("{declaration}; {}", MAIN.replace("f(); }", "f() + X[1]; }"));
    let takes_struct =
        "struct S { float a; }; float f(S s); [shader(\"pixel\")] float main() : SV_Target { return f((S)1); }";
    #[rustfmt::skip]
    let cases: &[(&str, &[&str], &str, &str)] = &[
        ("-T ps_6_0", &[MAIN], "undefined-function", "`a` calls `f`, which no library defines"),
        ("-T ps_6_0", &[MAIN, "export float f(int x) { return x; }"], "undefined-function", "with these parameters"),
        ("-T ps_6_0", &[MAIN, ONE, ONE], "link-conflict", "both `b` and `c` define the function `f`"),
        ("-T ps_6_0 -E other", &[MAIN, ONE], "invalid-entry-point", "no library has the entry point `other`"),
        ("-T ps_6_0 -E f", &[MAIN, ONE], "invalid-entry-point", "`f` in `b` has no `[shader]` attribute"),
        ("-T vs_6_0", &[MAIN, ONE], "invalid-entry-point", "is for the pixel stage"),
        ("-T lib_6_6 -exports g", &[ONE], "invalid-export", "no library has the function `g`"),
        ("-T lib_6_6 -export-shaders-only", &[ONE], "invalid-export", "no function to export"),
        ("-T ps_6_0 -spirv", &[MAIN, ONE], "invalid-options", "only DXIL"),
        ("-T ps_6_0", &[MAIN, "float g(); export float f() { return g(); }", "float f(); export float g() { return f(); }"],
            "recursion", "are recursive"),
        ("-T ps_6_0", &[&both("Buffer<float> X : register(t0)"), &reads("Buffer<float> X : register(t1)")],
            "link-conflict", "the resource `X` different types or registers"),
        ("-T ps_6_0", &[&both("float2 X; float Y"), &reads("float Y; float2 X")], "link-conflict", "the resource `$Globals`"),
        ("-T ps_6_0", &[takes_struct, "struct S { float a, b; }; export float f(S s) { return s.b; }"],
            "link-conflict", "`a` declares `f` with other types"),
        ("-T ps_6_0", &[MAIN, "export float f() { return WaveMatch(WaveGetLaneIndex()).x; }"], "shader-model", "6.5"),
    ];
    for (maker, &(arguments, sources, code, message)) in
        MAKERS.into_iter().flat_map(|it| cases.iter().map(move |case| (it, case)))
    {
        expect(maker.link(arguments, sources), code, message);
    }
}

#[test]
fn the_two_kinds_of_16_bit_values_do_not_mix() {
    let entry = "float f(); [shader(\"pixel\")] float main(min16float x : X) : SV_Target { return f() + x * x; }";
    let native = "Buffer<half> B; export float f() { return B[0] * B[1]; }";
    let libraries =
        [Maker::Hilsa.compile("-T lib_6_6", entry), Maker::Hilsa.compile("-T lib_6_6 -enable-16bit-types", native)];
    expect(link("-T ps_6_6", &libraries), "link-conflict", "16-bit types and with minimum precision");
    expect(link("-T ps_6_0", &libraries), "shader-model", "`b` has 16-bit types");
}

#[test]
fn a_construct_without_a_form_in_the_ir_is_named() {
    let node = "[Shader(\"node\")] [NodeLaunch(\"thread\")] void work() {}";
    let library = Maker::Dxc.compile("-T lib_6_8", node);
    expect(
        link("-T lib_6_8", &[library]),
        "unsupported",
        "`work` in `a` has a work graph's node, which cannot be linked",
    );
}

#[test]
fn only_whole_libraries_are_read() {
    let shader = Maker::Hilsa.compile("-T ps_6_0", "float main() : SV_Target { return 1; }");
    expect(link("-T ps_6_0", &[shader]), "invalid-library", "`a` is not a library");
    expect(link("-T ps_6_0", &[MAIN.into()]), "invalid-library", "`a` is not a whole DXIL container");
    let mut changed = Maker::Hilsa.compile("-T lib_6_6", ONE);
    *changed.last_mut().unwrap() ^= 1;
    expect(link("-T lib_6_6", &[changed]), "invalid-library", "its digest is wrong");
}
