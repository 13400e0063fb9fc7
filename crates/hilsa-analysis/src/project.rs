//! All the command lines of a project, and which files each of them reads.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hilsa::{SourceFile, inspect};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};

use crate::commands::{Command, Loaded};
use crate::files::{Files, View, canonical};

const DATABASE_NAME: &str = "compile_commands.json";
/// In a project without command lines, the files that are taken for shaders.
const SHADER_EXTENSIONS: [&str; 3] = ["hlsl", "fx", "usf"];
/// How many files and folders are looked at to find those.
const MAX_SEARCHED_ENTRIES: usize = 200_000;

/// What the user says about a project. Relative paths start at its root.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// The folder of `compile_commands.json`. Without it, each file's folders and their `build` are searched.
    pub compile_commands_dir: Option<PathBuf>,
    /// A list for `--batch`.
    pub batch: Option<PathBuf>,
    /// Options for every command line.
    pub arguments: Vec<String>,
    /// Each virtual directory of an `#include`, with the real one.
    pub include_mappings: BTreeMap<PathBuf, PathBuf>,
}

/// Tells commands apart, for as long as they live.
pub type CommandKey = *const Command;

pub struct Project {
    pub settings: Settings,
    /// Without one, the workspace is no more than the open files.
    root: Option<PathBuf>,
    view: View,
    loaded: Loaded,
    /// The databases that have been read.
    databases: FxHashSet<PathBuf>,
    guessed: BTreeMap<PathBuf, Arc<Command>>,
    /// The shaders below the root, once they have been looked for.
    found_shaders: Option<Vec<PathBuf>>,
    sources: FxHashMap<CommandKey, Arc<[Arc<SourceFile>]>>,
}

impl Project {
    pub fn new(root: Option<PathBuf>, mut settings: Settings, files: &Files) -> Self {
        // An editor's settings have an empty text for a path that is not set.
        for path in [&mut settings.batch, &mut settings.compile_commands_dir] {
            path.take_if(|path| path.as_os_str().is_empty());
        }
        let directory = canonical(root.as_deref().unwrap_or(Path::new(".")));
        let mappings = settings.include_mappings.iter().map(|(from, to)| (from.clone(), directory.join(to))).collect();
        let view = View { files: files.clone(), directory, mappings, trials: Vec::new() };
        let (loaded, databases, guessed, sources) = Default::default();
        let mut project = Self { settings, root, view, loaded, databases, guessed, found_shaders: None, sources };
        project.load();
        project
    }

    fn load(&mut self) {
        if let Err(reason) = hilsa::CommandLine::parse(&self.settings.arguments, &self.view) {
            self.loaded.problems.push(format!("the setting `arguments` is ignored: {reason}"));
            self.settings.arguments.clear();
        }
        if let Some(path) = self.settings.batch.as_ref().map(|path| self.view.directory.join(path)) {
            match self.view.files.get(&path) {
                Some(list) => self.loaded.add_batch(&path, list.text(), &self.view, &self.settings.arguments),
                None => self.loaded.problems.push(format!("cannot read `{}`", path.display())),
            }
        }
        match self.settings.compile_commands_dir.as_ref().map(|path| self.view.directory.join(path)) {
            Some(folder) if !self.load_database(&folder) => {
                self.loaded.problems.push(format!("`{}` has no `{DATABASE_NAME}`", folder.display()));
            }
            Some(_) => {}
            None => self.root.clone().iter().for_each(|root| self.discover(root)),
        }
    }

    /// Reads the database that is nearest above `folder`, as clangd would find it.
    pub fn discover(&mut self, folder: &Path) {
        if self.settings.compile_commands_dir.is_none() {
            folder.ancestors().any(|folder| self.load_database(folder) || self.load_database(&folder.join("build")));
        }
    }

    /// Tells whether the folder has one.
    fn load_database(&mut self, folder: &Path) -> bool {
        let Some(file) = self.view.files.get(&folder.join(DATABASE_NAME)) else { return false };
        if self.databases.insert(file.identity().into()) {
            self.loaded.add_database(file.identity(), file.text(), &self.view, &self.settings.arguments);
        }
        true
    }

    pub fn take_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.loaded.problems)
    }

    /// Every command: first those that compile `path`, then the others by how near to it their shaders lie.
    pub fn commands_near(&mut self, path: &Path) -> Vec<Arc<Command>> {
        let mut commands = self.loaded.commands.clone();
        if commands.is_empty() {
            let shaders = self.found_shaders.get_or_insert_with(|| self.root.iter().flat_map(find_shaders).collect());
            commands = shaders.clone().iter().map(|shader| self.guess(shader)).collect();
        }
        commands.sort_by_cached_key(|command| Reverse(nearness(&command.input, path)));
        commands
    }

    /// The command for a file that no other reads.
    pub fn guess(&mut self, path: &Path) -> Arc<Command> {
        let neighbour = || self.loaded.commands.iter().min_by_key(|command| Reverse(nearness(&command.input, path)));
        let guess = || {
            let guessed = Command::guess(path, &self.view, &self.settings.arguments, neighbour().map(Arc::as_ref));
            Arc::new(guessed.expect("the arguments were parsed when the project was loaded"))
        };
        self.guessed.entry(path.into()).or_insert_with(guess).clone()
    }

    /// The files that a command reads.
    pub fn sources(&mut self, command: &Arc<Command>) -> Arc<[Arc<SourceFile>]> {
        let preprocess = || {
            let sources = inspect::sources(&command.options, &command.view).unwrap_or_default();
            let mut seen = FxHashSet::default();
            let files = sources.inclusions().map(|(file, _)| file);
            files.filter(|file| !file.is_generated() && seen.insert(file.identity())).cloned().collect()
        };
        self.sources.entry(Arc::as_ptr(command)).or_insert_with(preprocess).clone()
    }

    pub fn reads(&mut self, command: &Arc<Command>, path: &Path) -> bool {
        command.input == path || self.sources(command).iter().any(|file| is_at(file, path))
    }

    /// Forgets what depends on the text of a file.
    pub fn invalidate(&mut self, path: &Path) {
        self.sources.retain(|_, files| !files.is_empty() && !files.iter().any(|file| is_at(file, path)));
    }
}

/// Canonical paths can be compared as text, which is quicker than by components.
pub fn is_at(file: &SourceFile, path: &Path) -> bool {
    file.identity().as_os_str() == path.as_os_str()
}

fn nearness(shader: &Path, path: &Path) -> (bool, bool, usize) {
    let common = shader.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    (shader == path, shader.file_stem() == path.file_stem(), common)
}

fn find_shaders(root: &PathBuf) -> impl Iterator<Item = PathBuf> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries =
        WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_visible).take(MAX_SEARCHED_ENTRIES);
    let is_shader = |entry: &DirEntry| {
        entry.path().extension().is_some_and(|it| SHADER_EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    entries.flatten().filter(is_shader).map(|entry| canonical(entry.path()))
}
