//! One compile, from a command line to files on disk and text for the terminal.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, mem};

use anstream::{AutoStream, ColorChoice};
use hilsa::command_line::{InputKind, Product, Reporting};
use hilsa::{Artifacts, CommandLine, Diagnostic, Disk, Failure, FileSystem, Output};

use crate::destination::{Stream, cannot_write, report};
use crate::staging::{Staging, StreamOutput};

/// What a job has to say. It is held back so that a batch can print in a stable order.
#[derive(Default)]
pub struct Outcome {
    pub failure: Option<Failure>,
    stderr: String,
    streams: Vec<StreamOutput>,
}

impl Outcome {
    pub fn text(text: String) -> Self {
        Self::streams(vec![("-".into(), Stream::Output, text.into())])
    }

    pub fn streams(streams: Vec<StreamOutput>) -> Self {
        Self { streams, ..Self::default() }
    }

    pub fn refusal(message: String, reporting: &Reporting) -> Self {
        let stderr = reporting.format(&[Diagnostic::error(message)], wants_colour());
        Self { failure: Some(Failure::Input), stderr, ..Self::default() }
    }

    pub fn is_silent(&self) -> bool {
        self.streams.is_empty() && self.stderr.is_empty()
    }

    pub fn print(&self) -> Option<Failure> {
        if !self.stderr.is_empty() {
            report(&self.stderr);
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
pub fn run(command: &CommandLine, disk: &Disk, mut commit: impl FnMut(Staging) -> Result<(), String>) -> Outcome {
    let reporting = &command.reporting;
    // The one input that an output may replace is a container that is edited in place.
    let is_edited = |path: &Path| {
        command.input_kind == InputKind::Binary
            && path == command.options.input
            && command.output(Product::Object) == Some(path)
    };
    let read_binary = |path: &Path| if is_edited(path) { fs::read(path) } else { disk.read_bytes(path) };
    let Output { result, mut diagnostics, dependencies, timings, ir, .. } = command.execute(disk, &read_binary);
    let mut outcome = Outcome { stderr: ir, ..Outcome::default() };
    let mut write = |mut staging: Staging| {
        let streams = mem::take(&mut staging.streams);
        commit(staging).map(|()| outcome.streams.extend(streams))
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
        _ = disk.read(&command.options.input);
        let mut log = Staging::default();
        let text = command.encode(reporting.format(&diagnostics, false).into_bytes().into(), path);
        match log.add(path, &text).and_then(|()| write(log)) {
            Ok(()) => diagnostics.clear(),
            Err(message) => {
                diagnostics.push(Diagnostic::error(message));
                outcome.failure = outcome.failure.max(Some(Failure::Input));
            }
        }
    }
    outcome.stderr += &reporting.format(&diagnostics, !diagnostics.is_empty() && wants_colour());
    if reporting.timings {
        outcome.stderr += &time_report(&timings);
    }
    outcome
}

fn stage_products(command: &CommandLine, artifacts: &Artifacts, dependencies: &[String]) -> Result<Staging, String> {
    let mut staging = Staging::default();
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
