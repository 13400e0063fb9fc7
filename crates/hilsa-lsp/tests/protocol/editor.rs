//! A small editor: a folder of files, and a server that works on it.

use std::collections::HashMap;
use std::fs;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// The server's standard error, which only a panic writes to.
pub const LOG: &str = ".log";

pub struct Editor {
    pub process: Child,
    /// Each `window/showMessage` so far.
    pub messages: Vec<String>,
    folder: TempDir,
    input: ChildStdin,
    output: Receiver<Message>,
    /// The version and text of each open file.
    buffers: HashMap<String, (u32, String)>,
    /// The latest that were published for each file.
    diagnostics: HashMap<String, Value>,
    requests: i32,
}

impl Editor {
    /// `ROOT` in a file stands for the folder.
    pub fn with_settings(files: &[(&str, &str)], settings: Value, capabilities: Value) -> Self {
        let folder = tempfile::Builder::new().prefix("größe #").tempdir().unwrap();
        let mut server = Command::new(env!("CARGO_BIN_EXE_hilsa-lsp"));
        server.stderr(fs::File::create(folder.path().join(LOG)).unwrap());
        let mut process = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut stream) = (process.stdin.take().unwrap(), BufReader::new(process.stdout.take().unwrap()));
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut stream).unwrap()).try_for_each(|it| sender.send(it))
        });
        let (messages, buffers, diagnostics) = Default::default();
        let mut editor = Self { process, messages, folder, input, output, buffers, diagnostics, requests: 0 };
        files.iter().for_each(|(name, text)| editor.save(name, text));
        let params =
            json!({ "rootUri": editor.uri(""), "capabilities": capabilities, "initializationOptions": settings });
        editor.ask("initialize", params).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with_settings(files, Value::Null, json!({}))
    }

    /// With `a.hlsl` open.
    pub fn of(text: &str) -> Self {
        let mut editor = Self::new(&[("a.hlsl", text)]);
        editor.open("a.hlsl");
        editor
    }

    fn root(&self) -> String {
        hilsa_analysis::canonical(self.folder.path()).to_str().unwrap().replace('\\', "/")
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file:///{}/{name}", self.root().trim_start_matches('/').replace(' ', "%20").replace('#', "%23"))
    }

    fn name(&self, uri: &str) -> String {
        percent_decode_str(uri).decode_utf8().unwrap().split_once(&format!("{}/", self.root())).unwrap().1.into()
    }

    pub fn save(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text.replace("ROOT", &self.root())).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        self.buffers.get(name).map_or_else(|| fs::read_to_string(self.path(name)).unwrap(), |buffer| buffer.1.clone())
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification { method: method.into(), params }).write(&mut self.input).unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = self.output.recv_timeout(PATIENCE).expect("the server answers");
        if let Message::Notification(Notification { method, params }) = &message {
            match method.as_str() {
                "window/showMessage" => self.messages.push(params["message"].as_str().unwrap().into()),
                "textDocument/publishDiagnostics" => {
                    self.diagnostics.insert(self.name(params["uri"].as_str().unwrap()), params.clone());
                }
                _ => {}
            }
        }
        message
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.requests += 1;
        let request = Request { id: self.requests.into(), method: method.into(), params };
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result;
            }
        }
    }

    pub fn open(&mut self, name: &str) {
        self.set_text(name, &self.text(name));
    }

    pub fn set_text(&mut self, name: &str, text: &str) {
        if self.buffers.contains_key(name) {
            return self.change(name, json!({ "text": text }), text);
        }
        self.buffers.insert(name.into(), (1, text.into()));
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "version": 1, "text": text } }),
        );
    }

    /// Sends a change that gives `text`.
    pub fn change(&mut self, name: &str, change: Value, text: &str) {
        let version = self.buffers[name].0 + 1;
        self.buffers.insert(name.into(), (version, text.into()));
        let document = json!({ "uri": self.uri(name), "version": version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// Waits until the diagnostics of the current text are as wanted. Each is `line: message`, with lines from 1.
    pub fn diagnostics_until(&mut self, name: &str, is_wanted: impl Fn(&[String]) -> bool) -> Vec<String> {
        loop {
            if let Some(published) = self.diagnostics.get(name).filter(|it| it["version"] == self.buffers[name].0) {
                let show = |it: &Value| format!("{}: {}", line(&it["range"]), it["message"].as_str().unwrap());
                let shown: Vec<_> = list(&published["diagnostics"]).iter().map(show).collect();
                if is_wanted(&shown) {
                    return shown;
                }
            }
            self.receive();
        }
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<String> {
        self.diagnostics_until(name, |_| true)
    }

    /// The parameters for the `|` of `context`, which the file has once without that `|`.
    pub fn at(&self, name: &str, context: &str) -> Value {
        let (text, bare) = (self.text(name), context.replacen('|', "", 1));
        assert_eq!(text.matches(&bare).count(), 1, "{context}");
        let before = &text[..text.find(&bare).unwrap() + context.find('|').unwrap()];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        json!({ "textDocument": { "uri": self.uri(name) }, "position": position, "context": { "includeDeclaration": true } })
    }

    pub fn ask_at(&mut self, feature: &str, name: &str, context: &str) -> Value {
        self.ask(&format!("textDocument/{feature}"), self.at(name, context)).unwrap()
    }

    pub fn ask_about(&mut self, feature: &str, name: &str) -> Value {
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9999, "character": 0 } });
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "range": range });
        self.ask(&format!("textDocument/{feature}"), params).unwrap()
    }

    pub fn command(&mut self, command: &str, name: &str, argument: &str) -> Result<Value, ResponseError> {
        self.ask("workspace/executeCommand", json!({ "command": command, "arguments": [self.uri(name), argument] }))
    }

    /// The `file:line` of each location that a feature gives, joined by spaces.
    pub fn places(&mut self, feature: &str, name: &str, context: &str) -> String {
        let locations = self.ask_at(feature, name, context);
        let show = |it: &Value| format!("{}:{}", self.name(it["uri"].as_str().unwrap()), line(&it["range"]));
        list(&locations).iter().map(show).collect::<Vec<_>>().join(" ")
    }

    pub fn hover(&mut self, name: &str, context: &str) -> String {
        let text = self.ask_at("hover", name, context)["contents"]["value"].as_str().unwrap_or_default().to_owned();
        text.lines().filter(|line| !line.is_empty() && !line.starts_with("```")).collect::<Vec<_>>().join("\n")
    }

    /// Gives `a.hlsl` the text without its `|`, and completes there.
    pub fn complete(&mut self, text: &str) -> Vec<String> {
        self.set_text("a.hlsl", &text.replacen('|', "", 1));
        strings(&self.ask_at("completion", "a.hlsl", text)["items"], "label")
    }

    /// Renames and applies the edit, or gives the reason for the refusal.
    pub fn rename(&mut self, name: &str, context: &str, new: &str) -> Result<(), String> {
        let mut params = self.at(name, context);
        params["newName"] = new.into();
        let edit = self.ask("textDocument/rename", params).map_err(|error| error.message)?;
        self.apply(&edit);
        Ok(())
    }

    /// Applies a `WorkspaceEdit` to texts in ASCII.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = self.name(uri);
            let mut lines: Vec<_> = self.text(&name).split('\n').map(String::from).collect();
            for edit in list(edits).iter().rev() {
                let [start, end] = ["start", "end"].map(|it| edit["range"][it]["character"].as_u64().unwrap() as usize);
                lines[line(&edit["range"]) - 1].replace_range(start..end, edit["newText"].as_str().unwrap());
            }
            self.set_text(&name, &lines.join("\n"));
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// One field of each item.
pub fn strings(items: &Value, field: &str) -> Vec<String> {
    list(items).iter().map(|item| item[field].as_str().unwrap().into()).collect()
}

fn line(range: &Value) -> usize {
    range["start"]["line"].as_u64().unwrap() as usize + 1
}
