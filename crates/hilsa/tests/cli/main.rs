//! Tests of the `hilsa` command, each in a folder of its own.

mod arguments;
mod batch;
mod cache;
mod containers;
mod debugging;
#[cfg(target_os = "linux")]
mod destinations;
mod files;
#[cfg(unix)]
mod host_headers;
#[cfg(target_os = "linux")]
mod memory;
mod reports;
mod watch;
#[cfg(windows)]
mod windows;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

const HILSA: &str = env!("CARGO_BIN_EXE_hilsa");

/// A compute shader that stores `VALUE`.
const SHADER: &str = "\
#ifndef VALUE
#define VALUE 1
#endif
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)] void main() { Out[0] = VALUE; }
";

/// A folder that starts with `a.hlsl`, which holds [`SHADER`].
struct Project(TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap()).with("a.hlsl", SHADER)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Makes a file years old, so that any write to it shows.
    fn backdate(&self, name: &str) {
        let file = fs::File::options().write(true).open(self.path(name)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    }

    fn is_backdated(&self, name: &str) -> bool {
        fs::metadata(self.path(name)).unwrap().modified().unwrap()
            == SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn run(&self, line: &str) -> Run {
        let arguments = hilsa::command_line::split(line).unwrap();
        self.launch(Command::new(HILSA).args(arguments))
    }

    /// Runs a shell script that must succeed, in which `hilsa` is the command.
    #[cfg(unix)]
    #[track_caller]
    fn shell(&self, script: &str) -> Run {
        let run =
            self.launch(Command::new("bash").args(["-ec", &format!("hilsa() {{ \"$0\" \"$@\"; }}; {script}"), HILSA]));
        assert_eq!(run.status, Some(0), "{script}\n{}", run.stderr);
        run
    }

    fn launch(&self, command: &mut Command) -> Run {
        let output = command.current_dir(self.path("")).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.status, Some(0), "hilsa {line}\n{}", run.stderr);
        run
    }

    /// Runs a command that must end with status 1 and say `words`.
    #[track_caller]
    fn fail(&self, line: &str, words: &str) -> Run {
        let run = self.run(line);
        assert!(run.status == Some(1) && run.stderr.contains(words), "hilsa {line}: {:?}\n{}", run.status, run.stderr);
        run
    }

    #[track_caller]
    fn binary(&self, line: &str) -> Vec<u8> {
        self.succeed(&format!("{line} -Fo binary.out"));
        self.read("binary.out")
    }
}
