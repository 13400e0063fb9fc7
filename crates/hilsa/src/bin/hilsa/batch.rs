//! `--batch`: many compiles in one process, on every core, sharing their files and their work.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;
use std::{fmt, mem, thread};

use hilsa::command_line::{Action, DiagnosticFormat, Permutations};
use hilsa::{Cache, CommandLine, Disk, Failure, FileSystem};
use indicatif::{ProgressBar, ProgressStyle};

use crate::claims::{self, Claims};
use crate::database;
use crate::destination::report;
use crate::job::{self, Outcome, Sources};
use crate::repeats::Repeats;
use crate::staging::Staging;

struct Line {
    number: usize,
    /// How many compiles the earlier lines stand for.
    first_job: usize,
    permutations: Permutations,
}

/// The compiles are numbered, and made from their numbers when needed, so that memory does not grow with them.
pub struct Batch<'a> {
    path: &'a Path,
    /// What stands beside `--batch`.
    command: &'a CommandLine,
    lines: Vec<Line>,
    count: usize,
}

/// One compile of a batch. It prints as its place in the list.
struct Job<'a> {
    batch: &'a Batch<'a>,
    line: &'a Line,
    permutation: usize,
}

/// What has come of a compile.
struct Finished {
    outcome: Outcome,
    /// Files that must wait for the end of the batch.
    postponed: Vec<Staging>,
    /// Under `--watch`, the paths that it asked for.
    reads: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Failures {
    pub compiles: BTreeSet<usize>,
    pub worst: Option<Failure>,
}

impl<'a> Batch<'a> {
    /// Reads and checks the list at `path`. The `common` arguments go before those of each line.
    pub fn read(
        path: &'a Path,
        command: &'a CommandLine,
        common: &[String],
        files: &dyn FileSystem,
    ) -> Result<Self, String> {
        let file = files.read(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
        let mut batch = Self { path, command, lines: Vec::new(), count: 0 };
        let lines = Permutations::of_list(file.text(), common);
        for (number, permutations) in
            lines.map_err(|(number, reason)| format!("{}:{number}: {reason}", path.display()))?
        {
            let first_job = batch.count;
            batch.count += permutations.count();
            batch.lines.push(Line { number, first_job, permutations });
        }
        batch.check_files(files).map(|()| batch)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Runs the `chosen` compiles, or all. `observe` gets the number of each, with what it has read and written.
    pub fn run(
        &self,
        chosen: Option<&[usize]>,
        disk: &Disk,
        cache: &Cache,
        mut observe: impl FnMut(usize, Vec<PathBuf>, Vec<PathBuf>) + Send,
    ) -> Result<Failures, String> {
        let (start, reporting) = (Instant::now(), &self.command.reporting);
        let (count, is_for_people) =
            (chosen.map_or(self.count, <[_]>::len), reporting.format != DiagnosticFormat::Json);
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} shaders, {eta} left").map_err(|it| it.to_string())?;
        let bar = if is_for_people { ProgressBar::new(count as u64).with_style(style) } else { ProgressBar::hidden() };
        let (mut failures, mut repeats) = (Failures::default(), Repeats::default());
        let mut finish = |index: usize, mut outcome: Outcome| {
            let had_messages = !outcome.messages.is_empty();
            outcome.messages.retain(|message| repeats.is_new(message, index));
            let only_repeats = had_messages && outcome.is_silent();
            let failure = if outcome.is_silent() { outcome.failure } else { bar.suspend(|| outcome.print()) };
            if failure.is_some() && failures.compiles.insert(index) && is_for_people && !only_repeats {
                bar.suspend(|| report(&format!("{} failed\n\n", self.job(index))));
            }
            failures.worst = failures.worst.max(failure);
        };
        let (index_of, mut postponed) = (|turn: usize| chosen.map_or(turn, |chosen| chosen[turn]), Vec::new());
        let compile = |turn| self.job(index_of(turn)).run(disk, cache);
        self.run_in_order(count, compile, |turn, mut finished| {
            let index = index_of(turn);
            observe(index, finished.reads, mem::take(&mut finished.outcome.written));
            finish(index, finished.outcome);
            postponed.extend(finished.postponed.into_iter().map(|files| (index, files)));
            bar.inc(1);
        });
        for (index, files) in postponed {
            match files.commit(disk) {
                Ok(written) => observe(index, Vec::new(), written),
                Err(message) => finish(index, Outcome::refusal(message, reporting)),
            }
        }
        bar.finish_and_clear();
        Outcome::diagnostics(&repeats.notes(), reporting).print();
        if count == self.count {
            let jobs = (0..self.count).map(|index| self.job(index).arguments());
            failures.worst = failures.worst.max(database::write(self.command, jobs, disk));
        }
        if is_for_people {
            let (failed, seconds) = (failures.compiles.len(), start.elapsed().as_secs_f64());
            report(&format!("{} compiled, {failed} failed, in {seconds:.2} s\n", count - failed));
        }
        Ok(failures)
    }

    fn job(&self, index: usize) -> Job<'_> {
        let line = &self.lines[self.lines.partition_point(|line| line.first_job <= index) - 1];
        Job { batch: self, line, permutation: index - line.first_job }
    }

    /// Refuses a bad command line, and a file that is written twice or is an input too, before anything is written.
    fn check_files(&self, files: &dyn FileSystem) -> Result<(), String> {
        let (mut claims, mut inputs) = (Claims::default(), BTreeMap::new());
        for index in 0..self.count {
            let job = self.job(index);
            let command = job.command(files)?;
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
        if let Some(name) = &self.command.compilation_database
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

    /// Has the threads `compile` each number below `count`, and hands the outcomes to `finish` in that order.
    fn run_in_order(
        &self,
        count: usize,
        compile: impl Fn(usize) -> Finished + Sync,
        finish: impl FnMut(usize, Finished) + Send,
    ) {
        let threads = self.command.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
        #[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
        let threads = threads.min(crate::glibc::max_threads());
        let (next, turns) = (AtomicUsize::new(0), Mutex::new((BTreeMap::new(), 0, finish)));
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
        // Each thread finishes what is due. One that did only that would take a core from another whenever it woke.
        let work = || {
            for index in std::iter::from_fn(take) {
                let outcome = compile(index);
                let (waiting, due, finish) = &mut *turns.lock().unwrap_or_else(PoisonError::into_inner);
                waiting.insert(index, outcome);
                while let Some(outcome) = waiting.remove(due) {
                    finish(*due, outcome);
                    *due += 1;
                }
            }
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            crate::allocator::share_free_blocks();
        };
        thread::scope(|scope| {
            // If a thread cannot start, the others do its work.
            _ = (1..threads.min(count)).try_for_each(|_| thread::Builder::new().spawn_scoped(scope, work).map(drop));
            work();
        });
    }
}

impl Job<'_> {
    fn arguments(&self) -> Vec<String> {
        self.line.permutations.arguments(self.permutation)
    }

    fn command(&self, files: &dyn FileSystem) -> Result<CommandLine, String> {
        let (parsed, common) = (CommandLine::parse(&self.arguments(), files), self.batch.command);
        let mut command = parsed.map_err(|error| format!("{self}: {error}"))?;
        if !matches!(&command.action, Action::Batch(list) if list == self.batch.path) {
            return Err(format!("{self}: a line of a batch must be a compile"));
        }
        if command.compilation_database != common.compilation_database {
            return Err(format!("{self}: `-MJ` belongs beside `--batch`, not in a line"));
        }
        if command.caching != common.caching || command.watches != common.watches {
            return Err(format!("{self}: `--cache`, `--cache-size` and `--watch` go beside `--batch`, not in a line"));
        }
        if common.implies_dependency_file {
            command.name_dependency_file_after_target();
        }
        Ok(command)
    }

    fn run(&self, disk: &Disk, cache: &Cache) -> Finished {
        let sources = if self.batch.command.watches { Sources::logging(disk) } else { Sources::new(disk) };
        let mut postponed = Vec::new();
        let commit = |staging: Staging| {
            if staging.replaces_only_outputs() {
                return staging.commit(disk);
            }
            // What it replaces may be a header that a later compile has yet to read.
            postponed.push(staging);
            Ok(Vec::new())
        };
        let outcome = match self.command(disk) {
            Ok(command) => job::run(&command, &sources, Some(cache), commit),
            Err(message) => Outcome::refusal(message, &Default::default()),
        };
        Finished { outcome, postponed, reads: sources.into_log() }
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
