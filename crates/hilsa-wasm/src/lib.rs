//! The WebAssembly module behind the npm package in `wasm/`, which is its only caller.
//!
//! The caller writes a request where [`reserve`] says, calls [`run`], and reads the answer at [`reply`]. Both are
//! messages: a count, then that many byte strings, each after its length, all in 32 bits. The first string is JSON, and
//! the rest are names and contents of files in turn. The module imports nothing.

#![cfg(target_family = "wasm")]
#![expect(unsafe_code, reason = "exporting a function counts as unsafe")]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{io, iter, panic, str};

use hilsa::command_line::{self, Action, Reporting};
use hilsa::{CommandLine, Diagnostic, Memory};
use serde_json::json;

type Files = BTreeMap<PathBuf, Vec<u8>>;

thread_local! {
    /// The request, and then its reply.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(bytes: usize) -> *mut u8 {
    // An empty reply, in case there is no such room.
    MESSAGE.set(encode(&[]));
    MESSAGE.set(vec![0; bytes]);
    MESSAGE.with_borrow_mut(|message| message.as_mut_ptr())
}

/// Answers the request, whose JSON is a list of arguments. A panic traps, and leaves its text as the reply's only string.
#[unsafe(no_mangle)]
pub extern "C" fn run() {
    panic::set_hook(Box::new(|panic| MESSAGE.set(encode(&[panic.to_string().as_bytes()]))));
    let request = MESSAGE.replace(encode(&[]));
    let (arguments, files) = parse_request(&request).expect("the package writes well-formed requests");
    let (mut reporting, mut diagnostics) = (Reporting::default(), Vec::new());
    let result = execute(&arguments, &files, &mut reporting, &mut diagnostics).unwrap_or_else(|message| {
        diagnostics.push(Diagnostic::error(message));
        None
    });
    let summary = json!({
        "ok": result.is_some(),
        "log": reporting.format(&diagnostics, false),
        "diagnostics": Vec::from_iter(diagnostics.iter().map(command_line::diagnostic_json)),
    });
    let (summary, outputs) = (summary.to_string(), result.unwrap_or_default());
    let outputs = outputs.iter().flat_map(|(name, bytes)| [name.as_os_str().as_encoded_bytes(), bytes]);
    MESSAGE.set(encode(&Vec::from_iter(iter::once(summary.as_bytes()).chain(outputs))));
}

/// Where the reply lies.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> *const u8 {
    MESSAGE.with_borrow(|message| message.as_ptr())
}

/// What the command would write, or `None` if the compile fails.
fn execute(
    arguments: &[String],
    files: &Files,
    reporting: &mut Reporting,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Files>, String> {
    let sources = Memory::from_iter(files.iter().map(|(name, bytes)| (name, &bytes[..])));
    let command = CommandLine::parse(arguments, &sources).map_err(|error| error.to_string())?;
    *reporting = command.reporting.clone();
    if command.action != Action::Compile {
        return Err("only the command takes `--batch`, `--help` and `--version`".into());
    }
    let read_binary = |path: &Path| files.get(&hilsa::normalize(path)).cloned().ok_or(io::ErrorKind::NotFound.into());
    let output = command.execute(&sources, &read_binary);
    *diagnostics = output.diagnostics;
    let Ok(artifacts) = &output.result else { return Ok(None) };
    let mut outputs = Files::new();
    for (name, bytes) in command.products(artifacts, &output.dependencies).map_err(|error| error.to_string())? {
        if name != Path::new("-") && outputs.contains_key(&name) {
            return Err(format!("two outputs are named `{}`", name.display()));
        }
        outputs.entry(name).or_default().extend_from_slice(&bytes);
    }
    Ok(Some(outputs))
}

fn parse_request(request: &[u8]) -> Option<(Vec<String>, Files)> {
    let mut rest = request.get(size_of::<u32>()..)?;
    let mut next = || {
        let (length, after) = rest.split_first_chunk()?;
        let string;
        (string, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(string)
    };
    let arguments = serde_json::from_slice(next()?).ok()?;
    let file = || Some((hilsa::normalize(str::from_utf8(next()?).ok()?.as_ref()), next()?.into()));
    Some((arguments, iter::from_fn(file).collect()))
}

fn encode(strings: &[&[u8]]) -> Vec<u8> {
    let mut message = Vec::from((strings.len() as u32).to_le_bytes());
    for string in strings {
        message.extend((string.len() as u32).to_le_bytes());
        message.extend_from_slice(string);
    }
    message
}
