//! Asks the referee for its verdict on a build. Each thread keeps one running, since it is slow to start.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::{fmt, fs};

use tempfile::NamedTempFile;

use crate::{Result, tools};

/// The referee frees nothing, and a driver may allow as few as 4,096 allocations.
const MAX_REQUESTS: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// On the device. DXIL gets there through dxil-spirv.
    Run,
    /// For DXIL only.
    Interpret,
    /// Interprets either form under a debugger. If `is_complete`, no value that the test watches may be unavailable.
    Debug { is_complete: bool },
}

/// Where a build failed. From the translator on, the fault need not be the compiler's or the test's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Compiler,
    Validator,
    Interpreter,
    /// Making and binding what the test describes.
    Setup,
    Translator,
    Driver,
    /// It ran to its end.
    Values,
}

const ANNOUNCED_STAGES: [(&str, Stage); 5] = [
    ("validator", Stage::Validator),
    ("interpreter", Stage::Interpreter),
    ("translator", Stage::Translator),
    ("setup", Stage::Setup),
    ("driver", Stage::Driver),
];

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Values => write!(f, "gives wrong values"),
            _ => write!(f, "fails in the {}", format!("{self:?}").to_lowercase()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    /// With what the device lacks.
    NotRun(String),
    Failed(Stage, String),
}

struct Referee {
    process: Child,
    replies: BufReader<ChildStdout>,
    /// Its standard error, which says why it crashed.
    log: NamedTempFile,
    requests: usize,
}

/// How many watched scalars debuggers have shown and how many were unavailable, since this thread last asked.
pub fn take_watch_counts() -> [usize; 2] {
    WATCHED.take()
}

thread_local! {
    static WATCHED: Cell<[usize; 2]> = const { Cell::new([0; 2]) };
    static IDLE: RefCell<Option<Referee>> = const { RefCell::new(None) };
}

/// Judges the shaders in `folder` by the data in `test`. An error is the test's or the tools' fault, not the build's.
pub fn judge(method: Method, test: &Path, folder: &Path) -> Result<Verdict> {
    let mut referee = IDLE.take().map_or_else(Referee::start, Ok)?;
    let verdict = referee.ask(method, test, folder)?;
    // A wrong shader may have written anywhere in a software driver's memory.
    if !matches!(verdict, Verdict::Failed(..)) && referee.requests < MAX_REQUESTS {
        IDLE.set(Some(referee));
    }
    Ok(verdict)
}

impl Referee {
    fn start() -> Result<Self> {
        let log = NamedTempFile::new()?;
        let process =
            tools::referee().arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen()?).spawn();
        let mut process = process.map_err(|error| format!("cannot run the referee: {error}; tools/setup builds it"))?;
        let replies = BufReader::new(process.stdout.take().ok_or("the referee has no output")?);
        Ok(Self { process, replies, log, requests: 0 })
    }

    fn ask(&mut self, method: Method, test: &Path, folder: &Path) -> Result<Verdict> {
        self.requests += 1;
        let logged = self.log.as_file().metadata()?.len() as usize;
        let command = match method {
            Method::Run => "run",
            Method::Interpret => "interpret",
            Method::Debug { is_complete: false } => "debug",
            Method::Debug { is_complete: true } => "debug-all",
        };
        let request = format!("{command}\t{}\t{}\n", test.display(), folder.display());
        // If it has ended already, its log says why.
        let _ = self.process.stdin.as_mut().ok_or("the referee has no input")?.write_all(request.as_bytes());
        let (mut stage, mut error) = (None, None);
        for line in (&mut self.replies).lines() {
            let line = line?;
            let (word, message) = line.split_once('\t').unwrap_or((&line, ""));
            let message = message.replace('\t', "\n");
            match word {
                "right" => return Ok(Verdict::Right),
                "unsupported" => return Ok(Verdict::NotRun(message)),
                "wrong" => return Ok(Verdict::Failed(Stage::Values, message)),
                "shown" => {
                    let (shown, unavailable) = message.split_once('\n').ok_or("the referee gives no two counts")?;
                    let [all_shown, all_unavailable] = WATCHED.get();
                    WATCHED.set([all_shown + shown.parse::<usize>()?, all_unavailable + unavailable.parse::<usize>()?]);
                }
                "error" => {
                    error = Some(message);
                    break;
                }
                _ => stage = ANNOUNCED_STAGES.iter().find(|row| row.0 == word).map(|row| row.1).or(stage),
            }
        }
        let end = match error {
            Some(error) => error,
            None => format!("referee: {}", self.process.wait()?),
        };
        let log = fs::read(self.log.path())?;
        let message = String::from_utf8_lossy(&log[if self.requests == 1 { 0 } else { logged }..]).into_owned() + &end;
        match stage {
            Some(stage) => Ok(Verdict::Failed(stage, message)),
            None => Err(message.into()),
        }
    }
}

impl Drop for Referee {
    fn drop(&mut self) {
        // Neither fails unless the process has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
