//! `--batch`: many compiles in one process, on every core, sharing the files that they read.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Instant;
use std::{fmt, io, thread};

use hilsa::command_line::{Action, DiagnosticFormat, Permutations};
use hilsa::{CommandLine, Disk, Failure, FileSystem};
use indicatif::{ProgressBar, ProgressStyle};

use crate::claims::{self, Claims};
use crate::database;
use crate::destination::report;
use crate::job::{self, Outcome};

use crate::staging::Staging;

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
    /// Whether `-MD` stands beside `--batch`.
    implies_dependency_files: bool,
    /// `-MJ`.
    database: Option<PathBuf>,
    disk: &'a Disk,
}

/// One compile of a batch. It prints as its place in the list.
struct Job<'a> {
    batch: &'a Batch<'a>,
    line: &'a Line,
    permutation: usize,
}

/// What a compile has to say, and its files that must wait for the end of the batch.
type Finished = (Outcome, Vec<Staging>);

/// Runs the list at `path`. The other `arguments` go before those of each line.
pub fn run(path: &Path, command: &CommandLine, arguments: &[String], disk: &Disk) -> Result<Option<Failure>, String> {
    let start = Instant::now();
    let batch = Batch::read(path, command, arguments, disk)?;
    batch.check_files()?;

    let is_for_people = command.reporting.format != DiagnosticFormat::Json;
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} shaders, {eta} left").map_err(|it| it.to_string())?;
    let bar =
        if is_for_people { ProgressBar::new(batch.count as u64).with_style(style) } else { ProgressBar::hidden() };
    let (mut failed, mut worst) = (BTreeSet::new(), None);
    let mut finish = |index: usize, outcome: Outcome| {
        let failure = if outcome.is_silent() { outcome.failure } else { bar.suspend(|| outcome.print()) };
        if failure.is_some() && failed.insert(index) && is_for_people {
            bar.suspend(|| report(&format!("{} failed\n\n", batch.job(index))));
        }
        worst = worst.max(failure);
    };
    let threads = command.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    #[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
    let threads = threads.min(crate::glibc::max_threads());
    let mut postponed = Vec::new();
    let started = batch.run_in_order(threads, |index, (outcome, files)| {
        finish(index, outcome);
        postponed.extend(files.into_iter().map(|files| (index, files)));
        bar.inc(1);
    });
    for (index, files) in postponed {
        if let Err(message) = files.commit(disk) {
            finish(index, Outcome::refusal(message, &command.reporting));
        }
    }
    bar.finish_and_clear();
    if let Some(path) = &batch.database {
        let jobs = (0..batch.count).map(|index| batch.job(index));
        worst =
            worst.max(database::write(path, jobs.map(|job| job.line.permutations.arguments(job.permutation)), disk));
    }
    started.map_err(|error| format!("cannot start a thread: {error}"))?;
    if is_for_people {
        let (failed, seconds) = (failed.len(), start.elapsed().as_secs_f64());
        report(&format!("{} compiled, {failed} failed, in {seconds:.2} s\n", batch.count - failed));
    }
    Ok(worst)
}

impl<'a> Batch<'a> {
    fn read(path: &'a Path, command: &CommandLine, common: &[String], disk: &'a Disk) -> Result<Self, String> {
        let file = disk.read(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
        let implies_dependency_files = command.implies_dependency_file;
        let database = command.compilation_database.clone();
        let mut batch = Self { path, lines: Vec::new(), count: 0, implies_dependency_files, database, disk };
        let lines = Permutations::of_list(file.text(), common);
        for (number, permutations) in
            lines.map_err(|(number, reason)| format!("{}:{number}: {reason}", path.display()))?
        {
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

    /// Refuses a bad command line, and a file that is written twice or is an input too, before anything is written.
    fn check_files(&self) -> Result<(), String> {
        let (mut claims, mut inputs) = (Claims::default(), BTreeMap::new());
        for index in 0..self.count {
            let job = self.job(index);
            let command = job.command()?;
            match claims.add(&command, index) {
                Some((name, earlier)) if earlier == index => {
                    return Err(format!("{job}: {}", claims::named_twice(name)));
                }
                Some((name, earlier)) => {
                    return Err(format!("{} and {job} both write `{}`", self.job(earlier), name.display()));
                }
                None => {}
            }
            for input in command.binary_inputs().chain([&*command.options.input]) {
                inputs.entry(input.to_owned()).or_insert(index);
            }
        }
        if let Some(name) = &self.database
            && let Some(writer) = claims.writer_of(name)
        {
            return Err(format!("{}: {}", self.job(writer), claims::named_twice(name)));
        }
        for (input, reader) in inputs {
            if let Some(writer) = claims.writer_of(&input) {
                let (writer, reader) = (self.job(writer), self.job(reader));
                return Err(format!("{writer} writes `{}`, which is the input of {reader}", input.display()));
            }
        }
        Ok(())
    }

    /// Compiles on up to `threads` threads, and hands each outcome to `finish` in the order of the list.
    fn run_in_order(&self, threads: usize, mut finish: impl FnMut(usize, Finished)) -> io::Result<()> {
        let (sender, receiver) = mpsc::channel();
        let next = &AtomicUsize::new(0);
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < self.count);
        thread::scope(|scope| {
            for (started, sender) in std::iter::repeat_n(sender, threads.min(self.count)).enumerate() {
                let work = move || {
                    #[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
                    crate::glibc::use_huge_pages();
                    std::iter::from_fn(take).try_for_each(|index| sender.send((index, self.job(index).run())))
                };
                match thread::Builder::new().spawn_scoped(scope, work) {
                    Err(error) if started == 0 => return Err(error),
                    // Those that have started do all the work.
                    Err(_) => break,
                    Ok(_) => {}
                }
            }
            let (mut waiting, mut finished) = (BTreeMap::new(), 0);
            for (index, outcome) in receiver {
                waiting.insert(index, outcome);
                while let Some(outcome) = waiting.remove(&finished) {
                    finish(finished, outcome);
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
        let parsed = CommandLine::parse(&arguments, self.batch.disk);
        let mut command = parsed.map_err(|error| format!("{self}: {error}"))?;
        if !matches!(&command.action, Action::Batch(list) if list == self.batch.path) {
            return Err(format!("{self}: a line of a batch must be a compile"));
        }
        if command.compilation_database != self.batch.database {
            return Err(format!("{self}: `-MJ` belongs beside `--batch`, not in a line"));
        }
        if self.batch.implies_dependency_files {
            command.name_dependency_file_after_target();
        }
        Ok(command)
    }

    fn run(&self) -> Finished {
        let (disk, mut postponed) = (self.batch.disk, Vec::new());
        let commit = |staging: Staging| {
            if staging.replaces_only_outputs() {
                return staging.commit(disk);
            }
            // What it replaces may be a header that a later compile has yet to read.
            postponed.push(staging);
            Ok(())
        };
        let outcome = match self.command() {
            Ok(command) => job::run(&command, disk, commit),
            Err(message) => Outcome::refusal(message, &Default::default()),
        };
        (outcome, postponed)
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
