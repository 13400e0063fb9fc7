//! Definitions, references and renaming.

use hilsa::{Memory, Options, Target};

use crate::editor::Editor;

const SCENE: &str = include_str!("scene.hlsl");

#[test]
fn a_name_leads_to_its_own_definition() {
    let mut editor = Editor::of(SCENE);
    for (context, line) in [
        ("tone::ma|p(light", 26),
        ("tone::ma|p(exposure", 25),
        ("|tone::Filmic", 22),
        ("tone::Filmic|", 24),
        ("light.|power", 9),
        ("light.|direction", 7),
        ("|twice<float>", 30),
        ("|T twice", 29),
        ("|Colour colour", 32),
        ("= |shade(", 41),
        ("float4(colour, |weight", 49),
        ("= |SCALE", 1),
        ("* |GAIN)", 2),
        ("return |size.x", 8),
        ("return |exposure", 15),
    ] {
        assert_eq!(editor.places("definition", "a.hlsl", context), format!("a.hlsl:{line}"), "{context}");
    }
    assert_eq!(editor.places("definition", "a.hlsl", "|saturate"), "");
}

#[test]
fn a_name_that_a_macro_puts_together_leads_to_the_call() {
    let mut editor =
        Editor::of("#define GLOBAL(name) static float g_##name;\nGLOBAL(fog)\nfloat f() { return g_fog; }");
    assert_eq!(editor.places("definition", "a.hlsl", "|g_fog"), "a.hlsl:2");
    assert_eq!(
        editor.rename("a.hlsl", "|g_fog", "mist"),
        Err("`g_fog` is put together by the macro at a.hlsl:2".into())
    );
}

#[test]
fn references_tell_overloads_and_scopes_apart() {
    let mut editor = Editor::of(SCENE);
    assert_eq!(editor.places("references", "a.hlsl", "float3 |map"), "a.hlsl:26 a.hlsl:44");
    assert_eq!(editor.places("references", "a.hlsl", "= |shade"), "a.hlsl:35 a.hlsl:41 a.hlsl:50");
    assert_eq!(editor.places("references", "a.hlsl", "|weight = "), "a.hlsl:41 a.hlsl:43");
    assert_eq!(editor.places("references", "a.hlsl", "#if |GAIN"), "a.hlsl:1 a.hlsl:2 a.hlsl:20 a.hlsl:37");
}

#[test]
fn references_and_renaming_reach_shaders_that_are_not_open() {
    let mut editor = Editor::new(&[
        ("common.hlsli", "float fog();\nfloat thick() { return fog(); }"),
        ("a.hlsl", "#include \"common.hlsli\"\nfloat fog() { return 1; }"),
        ("deep/b.hlsl", "#include \"../common.hlsli\"\n\nfloat fog() { return 2; }\nfloat g() { return fog(); }"),
        ("other.hlsl", "float fog() { return 3; }"),
    ]);
    editor.open("a.hlsl");
    assert_eq!(editor.places("definition", "a.hlsl", "\"com|mon"), "common.hlsli:1");
    assert_eq!(
        editor.places("references", "a.hlsl", "|fog"),
        "a.hlsl:2 common.hlsli:1 common.hlsli:2 deep/b.hlsl:3 deep/b.hlsl:4"
    );
    assert!(editor.rename("a.hlsl", "|fog", "g").unwrap_err().contains("b.hlsl:4: redefinition of `g`"));
    editor.rename("a.hlsl", "|fog", "mist").unwrap();
    let still_foggy =
        ["common.hlsli", "a.hlsl", "deep/b.hlsl", "other.hlsl"].map(|name| editor.text(name).contains("fog"));
    assert_eq!(still_foggy, [false, false, false, true]);
}

#[test]
fn renaming_leaves_the_code_the_same() {
    let code = |text: &str| {
        let mut options = Options::new("a.hlsl", "ps_6_0".parse().unwrap(), Target::Dxil);
        options.listing = true;
        let listing =
            hilsa::compile(&options, &Memory::from_iter([("a.hlsl", text)])).into_result().unwrap().listing.unwrap();
        listing.split_once("define void @main").unwrap().1.split_once("\n}").unwrap().0.to_owned()
    };
    let mut editor = Editor::of(SCENE);
    let contexts = "|SCALE(value,define |GAIN,struct |Light,float2 |size,float |power,float |exposure,> |albedo,|Taps =,\
        namespace |tone,|Filmic =,float3 |map,typename |T,|twice<,float3 |Colour,= |shade,float2 |uv,cbuffer |Frame";
    for (index, context) in contexts.split(',').enumerate() {
        editor.rename("a.hlsl", context, &format!("name{index}")).unwrap();
        assert!(editor.text("a.hlsl").contains(&format!("name{index}")));
    }
    assert_eq!(code(&editor.text("a.hlsl")), code(SCENE));
    assert_eq!(editor.messages, ["`exposure` stays at 1 place(s) in code that no shader checks, first at a.hlsl:38"]);
}

#[test]
fn what_one_word_of_a_template_means_is_renamed_together() {
    let source = "struct A { int id; }; struct B { int id; }; struct C { int id; };
        template <class T> int get(T it) { return it.id; }
        int f(A a, B b) { return get(a) + get(b); }";
    let mut editor = Editor::of(source);
    editor.rename("a.hlsl", "A { int |id", "key").unwrap();
    assert_eq!(editor.text("a.hlsl"), source.replace("id", "key").replace("C { int key", "C { int id"));
}

#[test]
fn a_rename_that_would_clash_is_refused() {
    let mut editor = Editor::of(
        "#define LIMIT 4\n#define ADD(step) (outer + step)\nstatic float outer;\nfloat halve(float x) { return x / 2; }
        float f(float first) { float second = 1; return halve(first + second + outer) + ADD(1); }",
    );
    for (context, new, reason) in [
        ("float |second", "first", "redefinition of `first`"),
        ("float |second", "outer", "would change its meaning"),
        ("float |outer", "second", "would change its meaning"),
        ("float |outer", "step", "would change its meaning"),
        ("float |halve", "abs", "would change its meaning"),
        ("float |first", "LIMIT", "cannot rename"),
        ("float |first", "return", "is not a name"),
        ("float |first", "a b", "is not a name"),
        ("|float first", "real", "is not declared by the shader"),
    ] {
        let refusal = editor.rename("a.hlsl", context, new).unwrap_err();
        assert!(refusal.contains(reason), "{context} to {new}: {refusal}");
    }
}

#[test]
fn names_in_unused_templates_are_known_too() {
    let source = "float halve(float x) { return x / 2; }
        template <class T, int N> T first(vector<T, N> all) { T one = all[0]; return halve(one); }
        template <class T> struct Box { T held;
            template <class U> U get() { return (U)halve(held); } };";
    let mut editor = Editor::of(source);
    assert_eq!(editor.diagnostics("a.hlsl"), [""; 0]);
    assert_eq!(editor.places("references", "a.hlsl", "float |halve"), "a.hlsl:1 a.hlsl:2 a.hlsl:4");
    assert_eq!(editor.places("definition", "a.hlsl", "(|held"), "a.hlsl:3");
    assert!(editor.hover("a.hlsl", "= |all").contains("vector<T, N> all"));
    assert_eq!(editor.ask_about("documentSymbol", "a.hlsl")[1]["children"], serde_json::json!([]));
    editor.rename("a.hlsl", "(|one", "only").unwrap();
    assert_eq!(editor.text("a.hlsl"), source.replace("one", "only"));
}
