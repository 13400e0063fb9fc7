//! One compile, from a command line to files on disk and text for the terminal.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io, mem, slice};

use anstream::{AutoStream, ColorChoice};
use hilsa::command_line::{InputKind, Product, Reporting};
use hilsa::{Artifacts, Cache, CommandLine, Diagnostic, Disk, Failure, FileSystem, Output, SourceFile};

use crate::destination::{Stream, cannot_write, report};
use crate::staging::{Staging, StreamOutput};

/// What a job has to say. It is held back so that a batch can print in a stable order.
#[derive(Default)]
pub struct Outcome {
    pub failure: Option<Failure>,
    pub messages: Vec<Message>,
    /// The files that have been written.
    pub written: Vec<PathBuf>,
    streams: Vec<StreamOutput>,
}

/// Text for the standard error.
pub struct Message {
    pub text: String,
    pub diagnostic: Option<Diagnostic>,
}

/// The disk, and for `--watch` a log of the paths that it is asked for.
pub struct Sources<'a> {
    disk: &'a Disk,
    log: Option<RefCell<Vec<PathBuf>>>,
}

impl<'a> Sources<'a> {
    pub fn new(disk: &'a Disk) -> Self {
        Self { disk, log: None }
    }

    pub fn logging(disk: &'a Disk) -> Self {
        Self { disk, log: Some(RefCell::default()) }
    }

    pub fn into_log(self) -> Vec<PathBuf> {
        self.log.unwrap_or_default().into_inner()
    }

    fn disk_for(&self, path: &Path) -> &Disk {
        if let Some(log) = &self.log {
            log.borrow_mut().push(path.into());
        }
        self.disk
    }
}

impl FileSystem for Sources<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        self.disk_for(path).read(path)
    }

    fn list(&self, directory: &Path) -> Vec<String> {
        self.disk_for(directory).list(directory)
    }
}

impl Outcome {
    pub fn text(text: String) -> Self {
        Self::streams(vec![("-".into(), Stream::Output, text.into())])
    }

    pub fn streams(streams: Vec<StreamOutput>) -> Self {
        Self { streams, ..Self::default() }
    }

    pub fn refusal(message: String, reporting: &Reporting) -> Self {
        Self { failure: Some(Failure::Input), ..Self::diagnostics(&[Diagnostic::error(message)], reporting) }
    }

    pub fn diagnostics(diagnostics: &[Diagnostic], reporting: &Reporting) -> Self {
        let colour = !diagnostics.is_empty() && wants_colour();
        let message = |it: &Diagnostic| Message {
            text: reporting.format(slice::from_ref(it), colour),
            diagnostic: Some(it.clone()),
        };
        Self { messages: reporting.shown(diagnostics).iter().map(message).collect(), ..Self::default() }
    }

    fn say(&mut self, text: String) {
        self.messages.extend((!text.is_empty()).then_some(Message { text, diagnostic: None }));
    }

    pub fn is_silent(&self) -> bool {
        self.streams.is_empty() && self.messages.is_empty()
    }

    pub fn print(&self) -> Option<Failure> {
        if !self.messages.is_empty() {
            report(&String::from_iter(self.messages.iter().map(|message| &*message.text)));
        }
        let mut failure = self.failure;
        for (name, stream, bytes) in &self.streams {
            if let Err(error) = stream.write(bytes) {
                failure = failure.max(Self::refusal(cannot_write(name, &error), &Reporting::default()).print());
            }
        }
        failure
    }
}

/// Compiles, and hands the files to `commit`: all products or none, and then the log.
pub fn run(
    command: &CommandLine,
    sources: &Sources,
    cache: Option<&Cache>,
    mut commit: impl FnMut(Staging) -> Result<Vec<PathBuf>, String>,
) -> Outcome {
    let reporting = &command.reporting;
    // The one input that an output may replace is a container that is edited in place.
    let is_edited = |path: &Path| {
        command.input_kind == InputKind::Binary
            && path == command.options.input
            && command.output(Product::Object) == Some(path)
    };
    let read_binary =
        |path: &Path| if is_edited(path) { fs::read(path) } else { sources.disk_for(path).read_bytes(path) };
    let Output { result, mut diagnostics, dependencies, timings, ir, .. } = match cache {
        Some(cache) => command.execute_cached(cache, sources, &read_binary),
        None => command.execute(sources, &read_binary),
    };
    let mut outcome = Outcome::default();
    outcome.say(ir);
    let mut write = |mut staging: Staging| {
        let streams = mem::take(&mut staging.streams);
        outcome.written.extend(commit(staging)?);
        outcome.streams.extend(streams);
        Ok(())
    };
    let written = result.and_then(|artifacts| {
        stage_products(command, &artifacts, &dependencies).and_then(&mut write).map_err(|message| {
            diagnostics.push(Diagnostic::error(message));
            Failure::Input
        })
    });
    outcome.failure = written.err();
    if let Some(path) = &reporting.file {
        // Options that conflict end a compile before it reads its input, which the log must not replace either.
        _ = sources.read(&command.options.input);
        let mut log = Staging::for_command(command);
        let text = command.encode(reporting.format(&diagnostics, false).into_bytes().into(), path);
        match log.add(path, &text).and_then(|()| write(log)) {
            Ok(()) => diagnostics.clear(),
            Err(message) => {
                diagnostics.push(Diagnostic::error(message));
                outcome.failure = outcome.failure.max(Some(Failure::Input));
            }
        }
    }
    outcome.messages.extend(Outcome::diagnostics(&diagnostics, reporting).messages);
    if reporting.timings {
        outcome.say(time_report(&timings));
    }
    outcome
}

fn stage_products(command: &CommandLine, artifacts: &Artifacts, dependencies: &[String]) -> Result<Staging, String> {
    let mut staging = Staging::for_command(command);
    for (path, bytes) in command.products(artifacts, dependencies).map_err(|error| error.to_string())? {
        staging.add(&path, &bytes)?;
    }
    Ok(staging)
}

fn wants_colour() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

fn time_report(timings: &[(&str, Duration)]) -> String {
    let total: Duration = timings.iter().map(|timing| timing.1).sum();
    let line = |&(phase, time): &(&str, Duration)| {
        format!("{phase:16}{:10.3} ms{:6.0}%\n", time.as_secs_f64() * 1e3, 100.0 * time.div_duration_f64(total))
    };
    timings.iter().chain([&("total", total)]).map(line).collect()
}
