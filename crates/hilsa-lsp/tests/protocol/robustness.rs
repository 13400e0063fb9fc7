//! Bad input, bad requests and long sessions.

use std::env;

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::editor::{Editor, LOG};

const SCENE: &str = include_str!("scene.hlsl");

#[test]
fn a_bad_message_gets_an_error_and_the_session_goes_on() {
    let mut editor = Editor::of(SCENE);
    editor.send_bytes(b"Content-Length: 5\r\n\r\n{oopsContent-Length: 2\r\n\r\n\xff\xfeno header\r\n");
    editor.notify("textDocument/didChange", json!([1]));
    editor.notify("textDocument/didOpen", json!({ "textDocument": { "uri": 7 } }));
    let mut code = |method, params| editor.ask(method, params).unwrap_err().code;
    assert_eq!(code("textDocument/levitate", Value::Null), ErrorCode::MethodNotFound as i32);
    assert_eq!(code("textDocument/hover", json!({ "position": -1 })), ErrorCode::InvalidParams as i32);
    let closed = json!({ "textDocument": { "uri": "untitled:1" }, "position": { "line": 0, "character": 0 } });
    assert_eq!(code("textDocument/hover", closed), ErrorCode::RequestFailed as i32);
    assert_eq!(editor.hover("a.hlsl", "float2 |uv"), "float2 uv");
    assert_eq!(editor.messages, [""; 0]);

    editor.ask("shutdown", Value::Null).unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.process.wait().unwrap().success());
}

#[test]
fn columns_are_counted_as_the_editor_asks() {
    for (encoding, column) in [("utf-8", 21), ("utf-16", 18), ("utf-32", 17)] {
        let capabilities = json!({ "general": { "positionEncodings": ["ebcdic", encoding] } });
        let mut editor = Editor::with_settings(&[], Value::Null, capabilities);
        editor.set_text("a.hlsl", "\r\n\r/*é😀*/ static int x;");
        let [start, end] = [column + 1, column + 2].map(|character| json!({ "line": 2, "character": character }));
        editor.change("a.hlsl", json!({ "range": { "start": start, "end": end }, "text": "y" }), "");
        let symbols = editor.ask_about("documentSymbol", "a.hlsl");
        assert_eq!((&symbols[0]["name"], &symbols[0]["selectionRange"]["start"]), (&json!("y"), &start), "{encoding}");
    }
}

/// `HILSA_SEEDS` asks for more.
#[test]
fn everything_can_be_asked_anywhere_in_a_damaged_shader() {
    const PIECES: &str =
        "( ) { } [ ] < > . :: ; , : # ## \" /* \\ \n é😀 SCALE( template struct operator __hilsa_cursor";
    const AT_CURSOR: &str =
        "definition references documentHighlight prepareRename rename hover completion signatureHelp";
    let (mut editor, pieces) = (Editor::of(SCENE), PIECES.split(' ').collect::<Vec<_>>());
    for seed in 0..env::var("HILSA_SEEDS").map_or(40, |count| count.parse().unwrap()) {
        let (mut random, mut text) = (fastrand::Rng::with_seed(seed), SCENE.chars().collect::<Vec<_>>());
        let mut damaged = 0;
        for _ in 0..random.usize(1..4) {
            damaged = random.usize(..=text.len());
            let rest_of_line = text[damaged..].iter().take_while(|&&it| it != '\n').count();
            let removed = [0, random.usize(..8), rest_of_line, rest_of_line, text.len()][random.usize(..5)];
            let piece = if random.bool() { pieces[random.usize(..pieces.len())] } else { "" };
            text.splice(damaged..text.len().min(damaged + removed), piece.chars());
        }
        editor.set_text("a.hlsl", &String::from_iter(&text));
        editor.diagnostics("a.hlsl");
        for feature in ["documentSymbol", "semanticTokens/full", "inlayHint", "codeAction"] {
            editor.ask_about(feature, "a.hlsl");
        }
        for offset in [damaged, random.usize(..=text.len()), random.usize(..=text.len())] {
            let lines: Vec<_> = text[..offset].split(|&it| it == '\n').collect();
            let position = json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].len() });
            let params =
                json!({ "textDocument": { "uri": editor.uri("a.hlsl") }, "position": position, "newName": "q" });
            for feature in AT_CURSOR.split(' ') {
                let error = editor.ask(&format!("textDocument/{feature}"), params.clone()).err();
                assert!(error.is_none_or(|it| it.code == ErrorCode::RequestFailed as i32), "seed {seed}: {feature}");
            }
        }
        assert_eq!(editor.text(LOG), "", "seed {seed}");
    }
}

/// `HILSA_EDITS` asks for more.
#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_over_many_edits() {
    let count = env::var("HILSA_EDITS").map_or(1500, |count| count.parse().unwrap());
    let mut editor = Editor::of("");
    let mut kilobytes_after = |edits: std::ops::Range<u32>| {
        for edit in edits {
            editor.set_text("a.hlsl", &format!("float name{edit}(float a) {{ return a + {edit}; }}"));
            assert_eq!(editor.diagnostics("a.hlsl"), [""; 0]);
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", editor.process.id())).unwrap();
        status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap().parse::<u32>().unwrap()
    };
    let (early, late) = (kilobytes_after(0..500), kilobytes_after(500..count));
    assert!(late < early + 256, "from {early} kB to {late} kB");
}
