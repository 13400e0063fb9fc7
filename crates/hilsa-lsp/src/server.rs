//! The main loop: messages first, then diagnostics, and when all is quiet a whole compile.

use std::io::{self, BufWriter};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use hilsa_analysis::{Completions, Error, Settings, SourceFile, Workspace};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::convert::{Converter, Document, Encoding, TextRange, path_of};
use crate::inbox::{Event, Inbox, Task};
use crate::requests::{self, Failure};

/// How long the editor must be silent before the disk is looked at and the open shaders are compiled.
const QUIET: Duration = Duration::from_millis(250);
const WATCHED: &str = "**/{compile_commands.json,*.hlsl,*.hlsli,*.fx,*.fxh,*.usf,*.ush}";

#[derive(Clone, Copy)]
pub enum MessageType {
    Error = 1,
    Warning = 2,
}

pub struct Server {
    pub workspace: Workspace,
    pub converter: Converter,
    /// The latest, for the editor to ask about its items.
    pub completions: Completions,
    capabilities: Value,
    /// From the command line, which wins over the settings.
    database_folder: Option<PathBuf>,
    requests_sent: i32,
}

#[derive(Deserialize)]
struct Change {
    range: Option<TextRange>,
    text: String,
}

pub fn run(database_folder: Option<PathBuf>) -> ExitCode {
    let (inbox, mut server) = (Inbox::open(), None::<Server>);
    let (mut is_shut_down, mut is_settled) = (false, true);
    loop {
        let to_diagnose =
            server.as_ref().filter(|_| !is_shut_down).and_then(|server| server.workspace.next_to_diagnose());
        let patience = if to_diagnose.is_some() {
            Duration::ZERO
        } else if is_settled {
            Duration::MAX
        } else {
            QUIET
        };
        let event = inbox.next(patience);
        is_settled = event.is_none() && to_diagnose.is_none();
        match (event, &mut server) {
            (Some(Event::Closed), _) => return ExitCode::from(u8::from(!is_shut_down)),
            (Some(Event::Message(Message::Notification(it))), _) if it.method == "exit" => {
                return ExitCode::from(u8::from(!is_shut_down));
            }
            (Some(Event::Garbage(reason)), _) => {
                let reason: String = reason.chars().take(200).collect();
                notify("window/logMessage", json!({ "type": MessageType::Error as u8, "message": reason }));
            }
            (Some(Event::Message(Message::Request(Request { id, method, params }))), server) => {
                let result = match (server, method.as_str()) {
                    (server @ None, "initialize") => {
                        let server = server.insert(Server::new(&params, database_folder.clone(), &inbox));
                        Ok(requests::capabilities(server.converter.encoding))
                    }
                    (None, _) => Err(Failure::new(ErrorCode::ServerNotInitialized, "`initialize` must come first")),
                    _ if is_shut_down => Err(Failure::new(ErrorCode::InvalidRequest, "the server is shut down")),
                    (_, "shutdown") => {
                        is_shut_down = true;
                        Ok(Value::Null)
                    }
                    (Some(server), _) => server.answer(&id, &method, &params, &inbox),
                };
                respond(id, result, &inbox);
            }
            (event, Some(server)) if !is_shut_down => server.guarded(|server| server.step(event, to_diagnose, &inbox)),
            _ => {}
        }
    }
}

fn send(message: impl Into<Message>) {
    // If the editor has gone, the input is about to end too.
    _ = message.into().write(&mut BufWriter::new(io::stdout().lock()));
}

fn notify(method: &str, params: Value) {
    send(Notification { method: method.into(), params });
}

pub fn show_message(kind: MessageType, message: &str) {
    notify("window/showMessage", json!({ "type": kind as u8, "message": message }));
}

fn respond(id: RequestId, result: Result<Value, Failure>, inbox: &Inbox) {
    send(match (result, inbox.pending.finish(&id)) {
        (Ok(value), _) => Response { id, response_result: Ok(value) },
        (Err(_), false) => Response::new_err(id, ErrorCode::RequestCanceled as i32, "cancelled".into()),
        (Err(Failure { code, message }), true) => Response::new_err(id, code as i32, message),
    });
}

impl Server {
    fn new(params: &Value, database_folder: Option<PathBuf>, inbox: &Inbox) -> Self {
        let capabilities = params["capabilities"].clone();
        let offered = capabilities["general"]["positionEncodings"].as_array().into_iter().flatten();
        let encoding = offered.filter_map(|name| Encoding::deserialize(name).ok()).next().unwrap_or_default();
        let root = params["workspaceFolders"][0]["uri"].as_str().or(params["rootUri"].as_str()).map(path_of);
        let (settings, pending) = (settings(&params["initializationOptions"], &database_folder), inbox.pending.clone());
        Self {
            workspace: Workspace::new(root, settings, Box::new(move || pending.is_stale())),
            converter: Converter { encoding, ..Converter::default() },
            completions: Completions::default(),
            capabilities,
            database_folder,
            requests_sent: 0,
        }
    }

    /// A bug costs one answer, and not the session.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if panic::catch_unwind(AssertUnwindSafe(|| work(self))).is_err() {
            show_message(MessageType::Error, "hilsa-lsp has met a bug; please report it with the server's log");
        }
    }

    fn answer(&mut self, id: &RequestId, method: &str, params: &Value, inbox: &Inbox) -> Result<Value, Failure> {
        let handler = requests::find(method).ok_or_else(|| Failure::new(ErrorCode::MethodNotFound, method))?;
        inbox.pending.start(Task::Request { id: id.clone(), ends_at_edit: handler.ends_at_edit });
        let mut result = Err(Failure::new(ErrorCode::InternalError, "hilsa-lsp has met a bug"));
        self.guarded(|server| {
            result =
                if inbox.pending.is_stale() { Err(Error::Cancelled.into()) } else { (handler.answer)(server, params) };
        });
        result
    }

    fn step(&mut self, event: Option<Event>, to_diagnose: Option<PathBuf>, inbox: &Inbox) {
        match (event, to_diagnose) {
            (Some(Event::Message(Message::Notification(it))), _) => _ = self.notification(&it.method, it.params),
            (Some(Event::Built(build)), _) => {
                if self.workspace.finish_build(*build) {
                    self.ask_to_refresh("inlayHint");
                    self.ask_to_refresh("semanticTokens");
                }
            }
            (Some(_), _) => {}
            (None, Some(path)) => {
                inbox.pending.start(Task::Background);
                self.publish_diagnostics(&path);
            }
            (None, None) => {
                self.workspace.refresh();
                self.workspace.start_build().into_iter().for_each(|job| inbox.build_in_background(job));
            }
        }
    }

    fn publish_diagnostics(&mut self, path: &Path) {
        // Beforehand, so that a bug is not met over and over.
        self.workspace.set_diagnosed(path, true);
        let Ok(diagnostics) = self.workspace.diagnostics(path) else {
            return self.workspace.set_diagnosed(path, false);
        };
        let diagnostics: Value = diagnostics.iter().map(|diagnostic| self.converter.diagnostic(diagnostic)).collect();
        let mut params = json!({ "uri": self.converter.uri(path), "diagnostics": diagnostics });
        if let Some(version) = self.converter.documents.get(path).and_then(|document| document.version) {
            params["version"] = version.into();
        }
        notify("textDocument/publishDiagnostics", params);
        match &self.workspace.take_problems()[..] {
            [] => {}
            [only] => show_message(MessageType::Warning, only),
            [first, others @ ..] => show_message(MessageType::Warning, &format!("{first} (and {} more)", others.len())),
        }
    }

    /// `None` if it is malformed, which there is no way to tell the editor.
    fn notification(&mut self, method: &str, mut params: Value) -> Option<()> {
        let document = params.get_mut("textDocument").map(Value::take).unwrap_or_default();
        let (uri, version) = (document["uri"].as_str(), document["version"].as_i64());
        match method {
            "initialized" if self.client_has("didChangeWatchedFiles", "dynamicRegistration") => {
                let (method, options) =
                    ("workspace/didChangeWatchedFiles", json!({ "watchers": [{ "globPattern": WATCHED }] }));
                let registration = json!({ "id": method, "method": method, "registerOptions": options });
                self.ask("client/registerCapability", json!({ "registrations": [registration] }));
            }
            "textDocument/didOpen" => {
                let (path, text) = (path_of(uri?), document["text"].as_str()?);
                self.workspace.refresh();
                self.workspace.set_text(&path, text.into());
                self.converter.documents.insert(path, Document { uri: uri?.into(), version });
            }
            "textDocument/didChange" => {
                let path = self.path_of(uri?);
                let changes: Vec<Change> = serde_json::from_value(params.get_mut("contentChanges")?.take()).ok()?;
                self.converter.documents.get_mut(&path)?.version = version;
                let old = self.workspace.file(&path)?.text().to_owned();
                self.workspace.set_text(&path, changes.into_iter().fold(old, |text, change| self.apply(text, change)));
            }
            "textDocument/didClose" => {
                let path = self.path_of(uri?);
                self.converter.documents.remove(&path)?;
                self.workspace.close(&path);
                notify("textDocument/publishDiagnostics", json!({ "uri": uri?, "diagnostics": [] }));
            }
            "workspace/didChangeWatchedFiles" => {
                const CHANGED: u8 = 2;
                let are_all_known = params["changes"].as_array()?.iter().all(|change| change["type"] == CHANGED);
                if are_all_known { self.workspace.refresh() } else { self.workspace.reload() }
            }
            "workspace/didChangeConfiguration" => {
                self.workspace.configure(settings(params["settings"].get("hilsa")?, &self.database_folder));
            }
            _ => {}
        }
        Some(())
    }

    /// An open file keeps its path, whatever happens to links and folders meanwhile.
    pub fn path_of(&self, uri: &str) -> PathBuf {
        let open = self.converter.documents.iter().find(|(_, document)| document.uri == uri);
        open.map_or_else(|| path_of(uri), |(path, _)| path.clone())
    }

    fn apply(&self, text: String, change: Change) -> String {
        let Some(range) = change.range else { return change.text };
        let file = SourceFile::new(PathBuf::new(), text.into());
        let [start, end] = [range.start, range.end].map(|it| self.converter.encoding.offset(&file, it) as usize);
        [&file.text()[..start], &change.text, &file.text()[end.max(start)..]].concat()
    }

    fn client_has(&self, feature: &str, capability: &str) -> bool {
        self.capabilities["workspace"][feature][capability] == true
    }

    pub fn ask_to_refresh(&mut self, feature: &str) {
        if self.client_has(feature, "refreshSupport") {
            self.ask(&format!("workspace/{feature}/refresh"), Value::Null);
        }
    }

    /// No answer matters.
    fn ask(&mut self, method: &str, params: Value) {
        self.requests_sent += 1;
        send(Request { id: self.requests_sent.into(), method: method.into(), params });
    }
}

fn settings(value: &Value, database_folder: &Option<PathBuf>) -> Settings {
    // Lua cannot tell an empty table from an empty list.
    let given =
        value.as_object().into_iter().flatten().filter(|(_, value)| value.as_array().is_none_or(|it| !it.is_empty()));
    let mut settings = Settings::deserialize(given.map(|(name, value)| (name, value.clone())).collect::<Value>())
        .unwrap_or_else(|error| {
            show_message(MessageType::Warning, &format!("the settings of hilsa-lsp are ignored: {error}"));
            Settings::default()
        });
    settings.compile_commands_dir = database_folder.clone().or(settings.compile_commands_dir);
    settings
}
