//! `--watch`: runs a batch, and then again and again those of its compiles that a changed file affects.
//!
//! An event only says that it is time to look. What has changed is found by reading the files again, which holds
//! however an editor saves and whatever links lead to a file.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, path};

use hilsa::command_line::DiagnosticFormat;
use hilsa::{Cache, CommandLine, Disk, Failure};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::batch::Batch;
use crate::destination::folder_of;
use crate::job::{Outcome, Sources};

/// An editor saves in several steps. They are taken to be over after this long without an event.
const QUIET_TIME: Duration = Duration::from_millis(3);
/// Another program may write to a watched folder without end.
const MAX_WAIT: Duration = Duration::from_millis(100);

/// What is known of a list, until it changes.
struct Plan<'a> {
    /// `None` if the list has a fault.
    batch: Option<Batch<'a>>,
    /// The list and its response files.
    inputs: Vec<PathBuf>,
    /// The compiles that have asked for each path, whether or not it exists.
    readers: HashMap<PathBuf, BTreeSet<usize>>,
    failing: BTreeSet<usize>,
}

/// Ends only when nobody reads the standard output any more, or with an error.
pub fn run(
    list: &Path,
    command: &CommandLine,
    arguments: &[String],
    disk: &Disk,
    cache: &Cache,
) -> Result<Option<Failure>, String> {
    let mut folders = Folders::new()?;
    let read_plan = || {
        let sources = Sources::logging(disk);
        let batch = Batch::read(list, command, arguments, &sources);
        (batch, sources.into_log())
    };
    let (batch, inputs) = read_plan();
    let mut plan = Plan::new(Some(batch?), inputs);
    let mut stale = plan.all_compiles();
    loop {
        if !plan.build(&stale, command, disk, cache)? {
            return Ok(None);
        }
        stale = loop {
            let changed = folders.wait_for_changes(disk, &plan)?;
            if plan.inputs.iter().any(|input| changed.contains(input)) {
                let (batch, inputs) = read_plan();
                let batch = batch.map_err(|message| Outcome::refusal(message, &command.reporting).print());
                plan = Plan::new(batch.ok(), inputs);
                break plan.all_compiles();
            }
            let readers: BTreeSet<usize> =
                changed.iter().flat_map(|path| plan.readers.get(path)).flatten().copied().collect();
            if !readers.is_empty() {
                break Vec::from_iter(readers);
            }
        };
    }
}

impl<'a> Plan<'a> {
    fn new(batch: Option<Batch<'a>>, inputs: Vec<PathBuf>) -> Self {
        Self { batch, inputs, readers: HashMap::new(), failing: BTreeSet::new() }
    }

    fn all_compiles(&self) -> Vec<usize> {
        Vec::from_iter(0..self.batch.as_ref().map_or(0, Batch::count))
    }

    /// Runs `compiles`, and names the outputs that have changed. Returns whether anybody is listening.
    fn build(&mut self, compiles: &[usize], command: &CommandLine, disk: &Disk, cache: &Cache) -> Result<bool, String> {
        let Some(batch) = &self.batch else { return Ok(true) };
        let mut changed = Vec::new();
        let failed = batch.run(Some(compiles), disk, cache, |compile, reads, written| {
            reads.into_iter().for_each(|path| _ = self.readers.entry(path).or_default().insert(compile));
            changed.extend(written.iter().map(|path| path.to_string_lossy().into_owned()));
        })?;
        self.failing.retain(|compile| compiles.binary_search(compile).is_err());
        self.failing.extend(failed.compiles);
        let text = match command.reporting.format {
            DiagnosticFormat::Json => {
                let (compiles, failing) = (compiles.len(), self.failing.len());
                format!("{}\n", serde_json::json!({ "changed": changed, "compiles": compiles, "failing": failing }))
            }
            _ => changed.iter().flat_map(|name| [name, "\n"]).collect(),
        };
        match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
            Err(error) => Err(crate::destination::cannot_write(Path::new("-"), &error)),
            Ok(()) => Ok(true),
        }
    }
}

/// The folders in which a change may matter.
struct Folders {
    watcher: RecommendedWatcher,
    events: Receiver<Vec<PathBuf>>,
    watched: HashSet<PathBuf>,
}

impl Folders {
    fn new() -> Result<Self, String> {
        let (sender, events) = mpsc::channel();
        let handle = move |event: notify::Result<Event>| match event {
            // Our own reading causes these.
            Ok(Event { kind: EventKind::Access(_), .. }) => {}
            Ok(event) => _ = sender.send(event.paths),
            Err(error) => _ = sender.send(error.paths),
        };
        let watcher = notify::recommended_watcher(handle).map_err(|error| format!("cannot watch files: {error}"))?;
        Ok(Self { watcher, events, watched: HashSet::new() })
    }

    /// Returns the paths that `disk` now has another answer for.
    fn wait_for_changes(&mut self, disk: &Disk, plan: &Plan) -> Result<Vec<PathBuf>, String> {
        loop {
            // What has changed in a folder before it was watched gave no event.
            if !self.watch(plan.inputs.iter().chain(plan.readers.keys()))? {
                self.wait_for_events()?;
            }
            let changed = disk.refresh();
            if !changed.is_empty() {
                return Ok(changed);
            }
        }
    }

    fn wait_for_events(&mut self) -> Result<(), String> {
        let first = self.events.recv().map_err(|_| "the watch on the files has ended")?;
        let start = Instant::now();
        let later = std::iter::from_fn(|| self.events.recv_timeout(QUIET_TIME).ok());
        for paths in [first].into_iter().chain(later) {
            // A folder that was replaced must be watched anew.
            for path in paths.iter().filter(|path| self.watched.remove(*path)) {
                _ = self.watcher.unwatch(path);
            }
            if start.elapsed() > MAX_WAIT {
                break;
            }
        }
        Ok(())
    }

    /// Watches where each of `paths` is or would appear. Returns whether that takes a new folder.
    fn watch<'p>(&mut self, paths: impl Iterator<Item = &'p PathBuf>) -> Result<bool, String> {
        let mut wanted = HashSet::new();
        for path in paths {
            wanted.insert(folder_of(path).to_owned());
            match fs::symlink_metadata(path) {
                Ok(found) if found.is_dir() => _ = wanted.insert(path.clone()),
                Ok(found) if found.is_symlink() => {
                    let target =
                        fs::canonicalize(path).or_else(|_| fs::read_link(path).map(|it| folder_of(path).join(it)));
                    wanted.extend(target.map(|target| folder_of(&target).to_owned()));
                }
                _ => {}
            }
        }
        let existing = |folder: PathBuf| {
            let folder = path::absolute(folder).ok()?;
            folder.ancestors().filter_map(|folder| fs::canonicalize(folder).ok()).find(|folder| folder.is_dir())
        };
        let wanted: HashSet<_> = wanted.into_iter().filter_map(existing).collect();
        for folder in self.watched.difference(&wanted) {
            _ = self.watcher.unwatch(folder);
        }
        self.watched.retain(|folder| wanted.contains(folder));
        let mut has_grown = false;
        for folder in wanted {
            if !self.watched.contains(&folder) {
                has_grown = true;
                match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                    Ok(()) => _ = self.watched.insert(folder),
                    Err(_) if !folder.is_dir() => {}
                    Err(error) => return Err(format!("cannot watch `{}`: {error}", folder.display())),
                }
            }
        }
        Ok(has_grown)
    }
}
