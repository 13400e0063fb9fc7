//! `--batch`: many compiles in one process, on every core, sharing the files that they read.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;
use std::path::{self, Path};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Instant;
use std::{fmt, io, thread};

use hilsa::command_line::{self, Action, DiagnosticFormat};
use hilsa::{CommandLine, Disk, Failure, FileSystem};
use indicatif::{ProgressBar, ProgressStyle};

use crate::job::{self, Outcome};
use crate::permutation::Permutations;

struct Line {
    number: usize,
    /// How many compiles the earlier lines stand for.
    first_job: usize,
    permutations: Permutations,
}

/// The compiles are numbered, and made from their numbers when needed, so that memory does not grow with them.
struct Batch<'a> {
    path: &'a Path,
    lines: Vec<Line>,
    count: usize,
    disk: &'a Disk,
}

/// One compile of a batch. It prints as its place in the list.
struct Job<'a> {
    batch: &'a Batch<'a>,
    line: &'a Line,
    permutation: usize,
}

/// Runs the list at `path`. The other `arguments` go before those of each line.
pub fn run(path: &Path, command: &CommandLine, arguments: &[String], disk: &Disk) -> Result<Option<Failure>, String> {
    let start = Instant::now();
    let batch = Batch::read(path, arguments, disk)?;
    batch.check_outputs()?;

    let is_for_people = command.reporting.format != DiagnosticFormat::Json;
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} shaders, {eta} left").map_err(|it| it.to_string())?;
    let bar =
        if is_for_people { ProgressBar::new(batch.count as u64).with_style(style) } else { ProgressBar::hidden() };
    let (mut failed, mut worst) = (0, None);
    let threads = command.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    let started = batch.run_in_order(threads, |job, outcome| {
        let failure = if outcome.is_silent() { outcome.failure } else { bar.suspend(|| outcome.print()) };
        if failure.is_some() && is_for_people {
            bar.suspend(|| eprintln!("{job} failed\n"));
        }
        failed += usize::from(failure.is_some());
        worst = worst.max(failure);
        bar.inc(1);
    });
    bar.finish_and_clear();
    started.map_err(|error| format!("cannot start {threads} threads: {error}"))?;
    if is_for_people {
        eprintln!("{} compiled, {failed} failed, in {:.2} s", batch.count - failed, start.elapsed().as_secs_f64());
    }
    Ok(worst)
}

impl<'a> Batch<'a> {
    fn read(path: &'a Path, common: &[String], disk: &'a Disk) -> Result<Self, String> {
        let file = disk.read(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
        let mut batch = Self { path, lines: Vec::new(), count: 0, disk };
        for (number, text) in (1..).zip(file.text().lines()) {
            if text.trim().is_empty() || text.trim_start().starts_with('#') {
                continue;
            }
            let words = command_line::split(text).ok_or_else(|| "a quote is never closed".to_owned());
            let permutations = words.and_then(|words| Permutations::new([common, &words].concat()));
            let permutations = permutations.map_err(|reason| format!("{}:{number}: {reason}", path.display()))?;
            let first_job = batch.count;
            batch.count += permutations.count();
            batch.lines.push(Line { number, first_job, permutations });
        }
        Ok(batch)
    }

    fn job(&self, index: usize) -> Job<'_> {
        let line = &self.lines[self.lines.partition_point(|line| line.first_job <= index) - 1];
        Job { batch: self, line, permutation: index - line.first_job }
    }

    /// Refuses a bad command line, and two compiles that write the same file, before anything is written.
    fn check_outputs(&self) -> Result<(), String> {
        let mut writers = HashMap::new();
        for index in 0..self.count {
            let job = self.job(index);
            for path in job.command()?.files() {
                let absolute = path::absolute(path).map_err(|error| format!("{job}: `{}`: {error}", path.display()))?;
                if let Some(earlier) = writers.insert(hilsa::normalize(&absolute), index) {
                    return Err(format!("{} and {job} both write `{}`", self.job(earlier), path.display()));
                }
            }
        }
        Ok(())
    }

    /// Compiles on `threads` threads, and hands each outcome to `finish` in the order of the list.
    fn run_in_order(&self, threads: usize, mut finish: impl FnMut(Job, Outcome)) -> io::Result<()> {
        let (sender, receiver) = mpsc::channel();
        let next = &AtomicUsize::new(0);
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < self.count);
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads.min(self.count)) {
                let work = move || {
                    #[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
                    crate::glibc::use_huge_pages();
                    std::iter::from_fn(take).try_for_each(|index| sender.send((index, self.job(index).run())))
                };
                thread::Builder::new().spawn_scoped(scope, work)?;
            }
            let (mut waiting, mut finished) = (BTreeMap::new(), 0);
            for (index, outcome) in receiver {
                waiting.insert(index, outcome);
                while let Some(outcome) = waiting.remove(&finished) {
                    finish(self.job(finished), outcome);
                    finished += 1;
                }
            }
            Ok(())
        })
    }
}

impl Job<'_> {
    fn command(&self) -> Result<CommandLine, String> {
        let arguments = self.line.permutations.arguments(self.permutation);
        let command = CommandLine::parse(&arguments, self.batch.disk).map_err(|error| format!("{self}: {error}"))?;
        match &command.action {
            Action::Batch(list) if list == self.batch.path => Ok(command),
            _ => Err(format!("{self}: a line of a batch must be a compile")),
        }
    }

    fn run(&self) -> Outcome {
        match self.command() {
            Ok(command) => job::run(&command, self.batch.disk),
            Err(message) => Outcome::refusal(message, &Default::default()),
        }
    }
}

impl fmt::Display for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}:{}{}",
            self.batch.path.display(),
            self.line.number,
            self.line.permutations.describe(self.permutation)
        )
    }
}
