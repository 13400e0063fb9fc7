//! Where command lines come from, and what follows from them.

use serde_json::{Value, json};

use crate::editor::{Editor, strings};

const NONE: [&str; 0] = [];
const HEADER: &str = "#if QUALITY == 2\nstatic const int Taps = 16;\n#else\nstatic const int Taps = QUALITY;\n#endif\n\
    Real blur() { return Taps; }";
const SHADER: &str = "typedef float Real;\n#include \"blur.hlsli\"\nfloat main() : SV_Target { return blur(); }";
const DATABASE: &str = r#"[
    { "directory": "ROOT", "file": "game.cpp", "arguments": ["c++", "-std=c++20", "-c", "game.cpp"] },
    { "directory": "ROOT/src", "file": "a.hlsl", "command": "dxc -T ps_6_0 -I ../include \"-DQUALITY=1\" a.hlsl" },
    { "directory": "ROOT", "file": "src/a.hlsl", "arguments": ["dxc", "-Tps_6_0", "-Iinclude", "-DQUALITY=2", "src/a.hlsl"] }
]"#;

fn engine() -> Editor {
    Editor::new(&[("build/compile_commands.json", DATABASE), ("include/blur.hlsli", HEADER), ("src/a.hlsl", SHADER)])
}

#[test]
fn a_header_is_analysed_within_a_shader_and_the_user_can_choose_another() {
    let (mut editor, header) = (engine(), "include/blur.hlsli");
    editor.open(header);
    assert_eq!(editor.diagnostics(header), NONE);
    assert_eq!(editor.hover(header, "return |Taps"), "static const int Taps = 1");
    let labels = ["a.hlsl -T ps_6_0 -D QUALITY=1", "a.hlsl -T ps_6_0 -D QUALITY=2"];
    assert_eq!(editor.command("hilsa.permutations", header, "").unwrap(), json!(labels));
    editor.command("hilsa.usePermutation", header, labels[1]).unwrap();
    assert_eq!(editor.hover(header, "return |Taps"), "static const int Taps = 16");
    assert!(editor.command("hilsa.listing", header, "").unwrap().as_str().unwrap().contains("float 1.600000e+01"));

    assert!(editor.rename(header, "= |QUALITY", "LEVEL").is_err());
    editor.rename(header, "return |Taps", "Count").unwrap();
    assert_eq!(editor.text(header), HEADER.replace("Taps", "Count"));
    assert_eq!(editor.messages, NONE);
}

#[test]
fn unsaved_and_changed_headers_count() {
    let mut editor = engine();
    editor.open("src/a.hlsl");
    assert_eq!(editor.diagnostics("src/a.hlsl"), NONE);
    editor.set_text("include/blur.hlsli", "float blur() { return gone; }");
    let errors = editor.diagnostics_until("src/a.hlsl", |errors| !errors.is_empty());
    assert_eq!(errors, ["2: in an included file: use of undeclared identifier `gone`"]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("include/blur.hlsli") } }));
    editor.diagnostics_until("src/a.hlsl", <[_]>::is_empty);

    editor.save("include/blur.hlsli", "");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "type": 2 }] }));
    editor.diagnostics_until("src/a.hlsl", |errors| errors == ["3: use of undeclared identifier `blur`"]);
}

#[test]
fn settings_give_a_batch_list_and_virtual_directories() {
    let shader = "#include \"/Engine/Public/a.ush\"\n#include \"Packages/core/b.hlsl\"\nfloat main() : SV_Target { return A * B; }";
    let files = [
        ("list", "a.hlsl -D N={3,4}"),
        ("a.hlsl", shader),
        ("e/Public/a.ush", "#define A N"),
        ("p/b.hlsl", "#define B M"),
    ];
    let mappings = json!({ "/Engine": "e", "Packages/core": "p" });
    let settings = json!({ "batch": "list", "arguments": ["-Tps_6_0", "-DM=5"], "includeMappings": mappings });
    let mut editor = Editor::with_settings(&files, settings, json!({}));
    editor.open("a.hlsl");
    assert_eq!(editor.diagnostics("a.hlsl"), NONE);
    assert!(editor.hover("a.hlsl", "return |A").ends_with("expands to\n3"));
    assert_eq!(editor.command("hilsa.permutations", "a.hlsl", "").unwrap().as_array().unwrap().len(), 2);

    editor.notify("workspace/didChangeConfiguration", json!({ "settings": { "hilsa": { "arguments": ["-bad"] } } }));
    editor.diagnostics_until("a.hlsl", |errors| errors.iter().any(|it| it.starts_with("1: cannot find")));
    editor.hover("a.hlsl", "return |A");
    assert!(editor.messages[0].contains("unknown option `-bad`"));
}

#[test]
fn a_lone_file_needs_no_entry_point_and_no_disk() {
    let mut editor = Editor::new(&[]);
    editor.set_text("new.hlsli", "[[vk::binding(1)]] Texture2D image;\nfloat16_t small() { return 1; }");
    assert_eq!(editor.diagnostics("new.hlsli"), NONE);
    assert_eq!(editor.hover("new.hlsli", "|small"), "half small()");
}

#[test]
fn hints_give_the_layout_and_bindings_of_the_target() {
    // Only a whole compile finds the unset variable, so the bindings are known once that is reported.
    let shader = include_str!("scene.hlsl").replace("float weight;", "float weight, unset; clip(unset);");
    let hints = |target: &str| {
        let settings = json!({ "batch": "list", "arguments": [target] });
        let mut editor =
            Editor::with_settings(&[("list", "a.hlsl -T ps_6_0"), ("a.hlsl", &shader)], settings, Value::Null);
        editor.open("a.hlsl");
        editor.diagnostics_until("a.hlsl", |found| found.iter().any(|it| it.starts_with("49: ")));
        strings(&editor.ask_about("inlayHint", "a.hlsl"), "label").join("\n")
    };
    let direct3d = "offset 0, size 12, then 4 wasted\noffset 16, size 8\nb2, space0, size 28\noffset 0, size 24\n\
        offset 24, size 4\nt0, space0\ns3, space0";
    assert_eq!(hints("-O3"), direct3d);
    assert!(hints("-spirv").ends_with("offset 32, size 4, then 12 wasted\nbinding 0, set 0\nbinding 3, set 0"));
}

#[test]
fn a_header_follows_the_includes_that_are_typed() {
    let mut editor = Editor::new(&[("a.hlsl", ""), ("b.hlsli", "Real half_of(Real x) { return x / 2; }")]);
    editor.open("b.hlsli");
    assert_ne!(editor.diagnostics("b.hlsli"), NONE);
    editor.set_text("a.hlsl", "typedef float Real;\n#include \"b.hlsli\"");
    editor.diagnostics_until("b.hlsli", <[_]>::is_empty);
    editor.set_text("a.hlsl", "");
    editor.diagnostics_until("b.hlsli", |errors| !errors.is_empty());
}
