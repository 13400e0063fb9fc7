//! A cache changes how long a compile takes, and nothing else.

mod edits;
mod preambles;
mod sharing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use hilsa::command_line::{diagnostic_json, split};
use hilsa::{Cache, CommandLine, Failure, FileSystem, Memory, Output, Storage};
use hilsa_testkit::Test;

/// Entries that a test can reach behind the cache's back.
#[derive(Clone, Default)]
struct Entries(Arc<Mutex<BTreeMap<[u8; 16], Vec<u8>>>>);

impl Storage for Entries {
    fn get(&self, key: &[u8; 16]) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn put(&self, key: &[u8; 16], entry: Vec<u8>) {
        self.0.lock().unwrap().insert(*key, entry);
    }
}

impl Entries {
    /// As a new process would have it.
    fn open(&self) -> Cache {
        Cache::with_storage(self.clone(), b"build")
    }
}

/// How much of a compile was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    Nothing,
    Preprocessing,
    Checking,
    All,
    Failed,
}

/// All that a user can see of a compile.
#[derive(Debug, PartialEq)]
struct Visible {
    files: Result<Vec<(PathBuf, Vec<u8>)>, Failure>,
    diagnostics: Vec<String>,
    dependencies: Vec<String>,
}

impl Visible {
    fn new(command: &CommandLine, output: &Output) -> Self {
        let files = output.result.as_ref().map_err(|&failure| failure).map(|artifacts| {
            let products = command.products(artifacts, &output.dependencies).unwrap_or_default();
            products.into_iter().map(|(path, bytes)| (path, bytes.into_owned())).collect()
        });
        let diagnostics = output
            .diagnostics
            .iter()
            .flat_map(|it| [it.render(false), it.render(true), diagnostic_json(it).to_string()]);
        Self { files, diagnostics: diagnostics.collect(), dependencies: output.dependencies.clone() }
    }
}

/// Compiles with the cache and without, which must give the same.
#[track_caller]
fn compare_outputs(cache: &Cache, line: &str, files: &dyn FileSystem) -> (CommandLine, Output) {
    let command = CommandLine::parse(&split(line).unwrap(), files).unwrap();
    let no_binaries = |_: &Path| Err(io::ErrorKind::NotFound.into());
    let output = command.execute_cached(cache, files, &no_binaries);
    let (cached, alone) =
        (Visible::new(&command, &output), Visible::new(&command, &command.execute(files, &no_binaries)));
    assert_eq!(cached.diagnostics, alone.diagnostics, "{line}");
    assert!(cached == alone, "{line} gives other files with a cache");
    (command, output)
}

#[track_caller]
fn compare(cache: &Cache, line: &str, files: &dyn FileSystem) -> Work {
    let (command, output) = compare_outputs(cache, line, files);
    match Vec::from_iter(output.timings.iter().map(|timing| timing.0))[..] {
        _ if output.result.is_err() => Work::Failed,
        ["cache"] => Work::Nothing,
        ["preprocess"] if command.options.goal != hilsa::Goal::Preprocessed => Work::Preprocessing,
        ["preprocess", "parse and check" | "resume and check"] => Work::Checking,
        _ => Work::All,
    }
}

/// Each is compiled as it is, then moved down by a comment, and then with another body in a function of no use.
#[test]
fn the_shader_tests_give_what_they_give_alone() {
    let tests = Test::find_all(Path::new("tests")).unwrap();
    let share = |first: usize| {
        let mut shared = 0;
        for (index, test) in tests.iter().enumerate().skip(first).step_by(2) {
            let source = String::from_utf8_lossy(&fs::read(&test.path).unwrap()).into_owned();
            let own = source.lines().find_map(|line| line.strip_prefix("// ARGS:")).unwrap_or_default();
            let profile = if own.contains("-T") { "" } else { "-T cs_6_6" };
            let target = ["", "-spirv -fspv-target-env=vulkan1.3", "-Zi"][index % 3];
            let (line, cache) = (format!("{profile} {target} {own} -Fo out a.hlsl"), Cache::in_memory(usize::MAX));
            if split(&line).is_none_or(|words| CommandLine::parse(&words, &Memory::default()).is_err()) {
                continue;
            }
            let compile = |comment: &str, value: u8| {
                let text = format!("{comment}static int of_no_use() {{ return {value}; }}\n{source}");
                compare(&cache, &line, &Memory::from_iter([("a.hlsl", text)]))
            };
            if compile("", 1) != Work::Failed {
                compile("// A comment.\n", 1);
                shared += usize::from(compile("\n\n", 22) == Work::Checking);
            }
        }
        shared
    };
    let shared = std::thread::scope(|scope| {
        let other = scope.spawn(|| share(1));
        share(0) + other.join().unwrap()
    });
    assert!(shared * 4 > tests.len(), "only {shared} of {} tests shared a back end", tests.len());
}
