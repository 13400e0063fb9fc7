//! Diagnostics, hover, completion, signature help, symbols and colours, in one file.

use serde_json::json;

use crate::editor::{Editor, list, strings};

const SCENE: &str = include_str!("scene.hlsl");
const LIGHT: &str = "#define PICK(a, b) a\nstruct Light { float3 colour; float range(); };\nTexture2D image;\n\
    namespace n { static int inner; }\n";

#[test]
fn a_misspelling_has_a_fix() {
    let mut editor = Editor::of(SCENE);
    assert_eq!(editor.diagnostics("a.hlsl"), [""; 0]);
    editor.set_text("a.hlsl", &SCENE.replace("light.direction", "light.directoin"));
    assert_eq!(
        editor.diagnostics("a.hlsl"),
        ["44: `Light` has no member named `directoin`\ndid you mean `direction`?"]
    );
    let actions = editor.ask_about("codeAction", "a.hlsl");
    editor.apply(&actions[0]["edit"]);
    assert_eq!(editor.text("a.hlsl"), SCENE);
    assert_eq!(editor.diagnostics("a.hlsl"), [""; 0]);
}

#[test]
fn half_typed_code_hides_no_other_error() {
    let mut editor = Editor::of(
        "#include \"absent.h\"\nvoid f(float2 l) {\nfloat a = l.\nfloat2 b = FROM_HEADER;\nb.z = a;\nvoid g() { 1 = 2; }",
    );
    let mut lines: Vec<_> =
        editor.diagnostics("a.hlsl").iter().map(|it| it.split(':').next().unwrap().to_owned()).collect();
    lines.sort();
    assert_eq!(lines, ["1", "4", "5", "6", "6"]);
}

#[test]
fn hover_shows_types_comments_values_and_expansions() {
    let mut editor = Editor::of(SCENE);
    for (context, text) in [
        ("= |shade", "float3 shade(Light light, out float weight)\nLights one point."),
        ("|Light sun", "struct Light\nOne lamp of the scene."),
        (
            "light.|direction",
            "float3 Light::direction\nTowards the lamp.\noffset 0, size 12, then 4 wasted, in `Frame`",
        ),
        ("(|Taps", "static const uint Taps = 4"),
        ("::|Filmic", "tone::Curve Filmic = 4"),
        ("|Colour colour", "using Colour = float3"),
        ("|twice<", "float twice(float value)"),
        ("= |SCALE", "#define SCALE(value) ((value) * GAIN)\nexpands to\n((light.power()) * 2)"),
    ] {
        assert_eq!(editor.hover("a.hlsl", context), text);
    }
    assert!(editor.hover("a.hlsl", ".|Sample(").contains(" Sample(SamplerState "));
}

#[test]
fn members_are_completed_however_the_line_is_cut_off() {
    let mut editor = Editor::of("");
    for line in [
        "l.|",
        "float a = l.|\nfloat b = 1;",
        "float a = l.co|lour.x;",
        "return max(1, l.|\nwhile (true) {}",
        "if (1 < l.|\n{ }",
        "for (int i = 0; i < l.|\n{ }",
        "float a[2] = { 1, l.|\n[unroll] for (;;) {}",
        "PICK(l.|);",
        "for (Light k = l; k.|\n{ }",
        "float a = 2 * (l.|\nfloat b = 1;",
        "PICK(1, l.|\nfloat b = 1;",
        "Light other = undeclared; other.|",
    ] {
        assert_eq!(editor.complete(&format!("{LIGHT}float f(Light l) {{\n{line}\n}}")), ["colour", "range"], "{line}");
    }
    assert_eq!(
        editor.complete(&format!("{LIGHT}template <class T> void f(T l) {{ l.| }} void g(Light l) {{ f(l); }}")).len(),
        2
    );
}

#[test]
fn each_place_has_its_own_completions() {
    let mut editor = Editor::new(&[("lib/noise.hlsli", ""), ("a.hlsl", "")]);
    for (text, wanted, unwanted) in [
        (
            "void f(int p) { { int gone; } int a; a = | ; int later; }",
            "p a image PICK saturate float3 Light return",
            "gone later inner colour",
        ),
        ("void f(int p) { if (|\nf(p); }", "p", "colour"),
        ("void f(int p) { p = (|\np = 1; }", "p", "colour"),
        ("template <class T> T f(T p, Light l) { l.| }", "colour", "p"),
        ("template <class T> T f(T p) { p.| }", "", "x p"),
        ("void f(float3 v) { v.| }", "x z xyz rgb", "w xyzw saturate"),
        ("void f(float3 v) { v.zy| }", "zy zyx", "zyw"),
        ("void f(float2x2 m) { m.| }", "_m01 _22", "_m22 x"),
        ("void f() { image.| }", "Sample Load", "Append saturate"),
        ("void f() { n::| }", "inner", "image saturate PICK"),
        ("void f(float4 p : |) {}", "SV_Position TEXCOORD", "saturate"),
        ("void f() { [|] for (;;) {} }", "unroll", "saturate"),
        ("[|] void f() {}", "numthreads", "binding"),
        ("[[vk::|]] Buffer b;", "binding", "numthreads"),
        ("void f(int a[2]) { a[|] = 1; }", "a", "unroll"),
        ("#include \"|\"", "lib", "saturate"),
        ("#include <lib/|", "noise.hlsli", "lib"),
        ("// image.|", "", "Sample image"),
    ] {
        let labels = editor.complete(&format!("{LIGHT}{text}"));
        let has = |label: &str| labels.iter().any(|it| it == label);
        assert!(wanted.split_whitespace().all(has) && !unwanted.split(' ').any(has), "{text}: {labels:?}");
    }
    editor.complete(&format!("{LIGHT}void f() {{ | }}"));
    let item = editor.ask("completionItem/resolve", json!({ "label": "image" })).unwrap();
    assert_eq!(item["detail"], "Texture2D<float4> image");
}

#[test]
fn signature_help_follows_the_argument() {
    let mut editor =
        Editor::of("void put(int a);\nvoid put(int a, vector<int, 2> b);\nvoid f() { put(max(1, 2), (3\n}");
    let help = editor.ask_at("signatureHelp", "a.hlsl", "(3|");
    assert_eq!(strings(&help["signatures"], "label"), ["void put(int a)", "void put(int a, int2 b)"]);
    assert_eq!([&help["activeSignature"], &help["activeParameter"]], [1, 1]);
    assert_eq!(help["signatures"][1]["parameters"][1]["label"], json!([16, 22]));
    assert!(strings(&editor.ask_at("signatureHelp", "a.hlsl", "max(|1")["signatures"], "label")[0].contains("max("));
}

#[test]
fn symbols_nest_and_can_be_searched() {
    let mut editor = Editor::new(&[("a.hlsl", SCENE), ("b.hlsl", "void shadow_mask() { int shame; }")]);
    editor.open("a.hlsl");
    let symbols = editor.ask_about("documentSymbol", "a.hlsl");
    let top = "SCALE GAIN Light Frame albedo linear_wrap Taps tone twice Colour shade shade main";
    assert_eq!(strings(&symbols, "name").join(" "), top);
    assert_eq!(strings(&symbols[2]["children"], "name"), ["direction", "size", "power"]);
    let found = editor.ask("workspace/symbol", json!({ "query": "SHA" })).unwrap();
    assert_eq!(strings(&found, "name"), ["shade", "shade", "shadow_mask"]);
}

#[test]
fn names_are_coloured_and_inactive_lines_dimmed() {
    let mut editor = Editor::of("#if 0\nint a;\n#else\nint f(int p) { return abs(p); }\n#endif");
    let tokens = editor.ask_about("semanticTokens/full", "a.hlsl");
    let (comment, parameter, function, declaration, built_in) = (0, 2, 5, 1, 4);
    let expected = [
        [1, 0, 6, comment, 0],
        [2, 4, 1, function, declaration],
        [0, 6, 1, parameter, declaration],
        [0, 12, 3, function, built_in],
        [0, 4, 1, parameter, 0],
    ];
    assert_eq!(list(&tokens["data"]), expected.as_flattened());
}
