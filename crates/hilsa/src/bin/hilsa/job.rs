//! One compile, from a command line to files on disk and text for the terminal.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use hilsa::command_line::Reporting;
use hilsa::{Artifacts, CommandLine, Diagnostic, Disk, Failure, Output};

use crate::staging::Staging;

/// What a job has to say. It is held back so that a batch can print in a stable order.
#[derive(Default)]
pub struct Outcome {
    pub failure: Option<Failure>,
    stdout: Vec<u8>,
    stderr: String,
}

impl Outcome {
    pub fn text(text: String) -> Self {
        Self { stdout: text.into(), ..Self::default() }
    }

    pub fn refusal(message: String, reporting: &Reporting) -> Self {
        let stderr = reporting.format(&[Diagnostic::error(message)], wants_colour());
        Self { failure: Some(Failure::Input), stderr, ..Self::default() }
    }

    pub fn is_silent(&self) -> bool {
        self.stdout.is_empty() && self.stderr.is_empty()
    }

    pub fn print(&self) -> Option<Failure> {
        if self.is_silent() {
            return self.failure;
        }
        // If the standard error is gone, there is nowhere to say so.
        _ = AutoStream::always(io::stderr()).write_all(self.stderr.as_bytes());
        let mut stdout = io::stdout();
        match stdout.write_all(&self.stdout).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                _ = writeln!(io::stderr(), "error: cannot write to the standard output: {error}");
                Some(Failure::Input)
            }
            _ => self.failure,
        }
    }
}

pub fn run(command: &CommandLine, disk: &Disk) -> Outcome {
    let reporting = &command.reporting;
    if command.options.input.as_os_str().is_empty() {
        return Outcome::refusal("no input file; `--help` shows the usage".into(), reporting);
    }
    let Output { result, mut diagnostics, dependencies, timings, ir, .. } = hilsa::compile(&command.options, disk);
    let mut outcome = Outcome { stderr: ir, ..Outcome::default() };
    let written = result.and_then(|artifacts| {
        write_products(command, &artifacts, &dependencies).map_err(|message| {
            diagnostics.push(Diagnostic::error(message));
            Failure::Input
        })
    });
    match written {
        Ok(stdout) => outcome.stdout = stdout,
        Err(failure) => outcome.failure = Some(failure),
    }
    let text = reporting.format(&diagnostics, !diagnostics.is_empty() && reporting.file.is_none() && wants_colour());
    match &reporting.file {
        None => outcome.stderr += &text,
        Some(path) if path == Path::new("-") => outcome.stdout.extend(text.bytes()),
        Some(path) => {
            let mut staging = Staging::new(&dependencies);
            if let Err(message) = staging.add(path, text.as_bytes()).and_then(|()| staging.commit()) {
                return Outcome::refusal(message, &Reporting::default());
            }
        }
    }
    if reporting.timings {
        outcome.stderr += &time_report(&timings);
    }
    outcome
}

/// Writes every file or none, and returns what is meant for the standard output.
fn write_products(command: &CommandLine, artifacts: &Artifacts, dependencies: &[String]) -> Result<Vec<u8>, String> {
    let (mut staging, mut stdout) = (Staging::new(dependencies), Vec::new());
    for (product, path) in &command.outputs {
        let bytes = command.contents(*product, artifacts, dependencies).map_err(|error| error.to_string())?;
        if path == Path::new("-") {
            stdout.extend_from_slice(&bytes);
        } else if let Some(database) = artifacts.debug_database.as_ref().filter(|_| command.names_directory(*product)) {
            staging.add(&path.join(&database.name), &bytes)?;
        } else {
            staging.add(path, &bytes)?;
        }
    }
    staging.commit()?;
    Ok(stdout)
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
