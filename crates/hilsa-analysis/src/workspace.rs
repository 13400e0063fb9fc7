//! The open files, and for each the shader within which it is analysed.

use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use hilsa::inspect::{self, Build};
use hilsa::{Goal, SourceFile};
use hilsa_sema::observer::Purpose;
use rustc_hash::FxHashMap;

use crate::commands::Command;
use crate::files::Files;
use crate::outline::SymbolCache;
use crate::project::{CommandKey, Project};
use crate::unit::{Unit, catch_bugs};
use crate::{Error, Place, Result, Settings};

pub struct Workspace {
    pub(crate) project: Project,
    pub(crate) symbols: SymbolCache,
    pub(crate) is_cancelled: Box<dyn Fn() -> bool>,
    root: Option<PathBuf>,
    files: Files,
    /// The latest to be opened or edited comes last.
    documents: Vec<Document>,
    /// Those of the open files, while they are current.
    units: FxHashMap<CommandKey, Rc<Unit>>,
    /// The unit whose [`BuildJob`] is out.
    building: Option<Weak<Unit>>,
}

struct Document {
    path: PathBuf,
    command: Option<Arc<Command>>,
    /// The label of the command that the user chose, which outlasts a reload of the project.
    choice: Option<String>,
    has_new_diagnostics: bool,
}

/// A whole compile, which may take long enough to need a thread of its own.
pub struct BuildJob(Arc<Command>);

pub struct FinishedBuild(Build);

impl BuildJob {
    pub fn run(self) -> FinishedBuild {
        let build = catch_bugs(|| inspect::build(&self.0.options, &self.0.view));
        let failed = |diagnostics| Build { interface: None, diagnostics };
        FinishedBuild(build.map_or_else(failed, |build| build.unwrap_or_else(|| failed(Vec::new()))))
    }
}

impl Workspace {
    /// Work in progress ends with [`Error::Cancelled`] as soon as it `is_cancelled`.
    pub fn new(root: Option<PathBuf>, settings: Settings, is_cancelled: Box<dyn Fn() -> bool>) -> Self {
        let files = Files::default();
        let (project, (symbols, documents, units)) = (Project::new(root.clone(), settings, &files), Default::default());
        Self { project, symbols, is_cancelled, root, files, documents, units, building: None }
    }

    /// Reads the project anew.
    pub fn configure(&mut self, settings: Settings) {
        self.units.clear();
        self.symbols = SymbolCache::default();
        self.project = Project::new(self.root.clone(), settings, &self.files);
        for document in &mut self.documents {
            (document.command, document.has_new_diagnostics) = (None, true);
        }
    }

    /// Looks for changes in the files that have been read from disk.
    pub fn refresh(&mut self) {
        if self.files.refresh() {
            self.reload();
        }
    }

    /// Also finds the shaders that have been added.
    pub fn reload(&mut self) {
        self.files.refresh();
        self.configure(self.project.settings.clone());
    }

    /// What is wrong with the settings and the command lines, each once.
    pub fn take_problems(&mut self) -> Vec<String> {
        self.project.take_problems()
    }

    /// Opens a file, or replaces the text of an open one.
    pub fn set_text(&mut self, path: &Path, text: String) {
        let known = self.position(path).map(|position| self.documents.remove(position));
        let new = || Document { path: path.into(), command: None, choice: None, has_new_diagnostics: true };
        self.documents.push(Document { has_new_diagnostics: true, ..known.unwrap_or_else(|_| new()) });
        self.set_buffer(path, Some(text));
    }

    pub fn close(&mut self, path: &Path) {
        self.documents.retain(|document| document.path != path);
        self.set_buffer(path, None);
        self.symbols = SymbolCache::default();
        self.drop_unused_units();
    }

    fn set_buffer(&mut self, path: &Path, text: Option<String>) {
        let existed = self.file(path).is_some();
        if !self.files.set_buffer(path, text) {
            return;
        } else if existed != self.file(path).is_some() {
            return self.reload();
        }
        self.project.invalidate(path);
        self.units.retain(|_, unit| !unit.reads(path) && unit.start_of(&unit.command.input).is_some());
        let file = self.file(path);
        for document in &mut self.documents {
            // A header that stood alone may have been included just now.
            let is_named = || {
                file.iter()
                    .zip(document.path.file_name())
                    .any(|(file, name)| file.text().contains(&*name.to_string_lossy()))
            };
            document
                .command
                .take_if(|it| !it.is_configured && it.input == document.path && it.input != path && is_named());
            let is_current = document.command.as_ref().is_some_and(|it| self.units.contains_key(&Arc::as_ptr(it)));
            document.has_new_diagnostics |= !is_current;
        }
    }

    pub fn file(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.files.get(path)
    }

    pub(crate) fn word_at(&self, path: &Path, offset: u32) -> Option<Place> {
        Place::of_word(&self.file(path)?, offset)
    }

    pub(crate) fn open_paths(&self) -> Vec<PathBuf> {
        self.documents.iter().map(|document| document.path.clone()).collect()
    }

    /// An open file whose diagnostics may have changed since they were last shown.
    pub fn next_to_diagnose(&self) -> Option<PathBuf> {
        self.documents.iter().rfind(|document| document.has_new_diagnostics).map(|document| document.path.clone())
    }

    pub fn set_diagnosed(&mut self, path: &Path, is_diagnosed: bool) {
        if let Ok(position) = self.position(path) {
            self.documents[position].has_new_diagnostics = !is_diagnosed;
        }
    }

    fn position(&self, path: &Path) -> Result<usize> {
        let position = self.documents.iter().position(|document| document.path == path);
        position.ok_or_else(|| Error::Refused(format!("`{}` is not open", path.display())))
    }

    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if (self.is_cancelled)() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// The shader within which an open file is analysed.
    pub(crate) fn unit(&mut self, path: &Path) -> Result<Rc<Unit>> {
        let command = self.command(path)?;
        let unit = self.unit_of(&command)?;
        // An error may have ended the shader before the header, which is no reason to look for another.
        if !unit.reads(path) && unit.errors().next().is_none() && !Arc::ptr_eq(&self.choose_command(path)?, &command) {
            return self.unit(path);
        }
        self.units.insert(Arc::as_ptr(&command), unit.clone());
        Ok(unit)
    }

    pub(crate) fn unit_of(&self, command: &Arc<Command>) -> Result<Rc<Unit>> {
        let check = || Unit::check(command, Vec::new(), Purpose::Diagnostics, &self.is_cancelled).map(Rc::new);
        self.units.get(&Arc::as_ptr(command)).cloned().map_or_else(check, Ok)
    }

    pub(crate) fn command(&mut self, path: &Path) -> Result<Arc<Command>> {
        self.documents[self.position(path)?].command.clone().map_or_else(|| self.choose_command(path), Ok)
    }

    /// The user's choice; or the file's own command; or that of an open shader or the nearest other that includes it.
    fn choose_command(&mut self, path: &Path) -> Result<Arc<Command>> {
        let position = self.position(path)?;
        let (choice, mut commands) = (self.documents[position].choice.clone(), self.commands_near(path));
        let is_open = |command: &Command| self.documents.iter().any(|document| document.path == command.input);
        commands.sort_by_key(|it| (Some(&it.label) != choice.as_ref(), it.input != path, !is_open(it)));
        let reader = self.readers(commands, path).next().transpose()?;
        let chosen = reader.unwrap_or_else(|| self.project.guess(path));
        self.documents[position].command = Some(chosen.clone());
        self.drop_unused_units();
        Ok(chosen)
    }

    /// The project's commands, and those that were guessed for open files.
    pub(crate) fn commands_near(&mut self, path: &Path) -> Vec<Arc<Command>> {
        path.parent().inspect(|folder| self.project.discover(folder));
        let mut commands = self.project.commands_near(path);
        for command in self.documents.iter().filter_map(|document| document.command.as_ref()) {
            if !commands.iter().any(|known| Arc::ptr_eq(known, command)) {
                commands.push(command.clone());
            }
        }
        commands
    }

    fn readers(&mut self, commands: Vec<Arc<Command>>, path: &Path) -> impl Iterator<Item = Result<Arc<Command>>> {
        commands.into_iter().filter_map(move |command| {
            if let Err(error) = self.check_cancelled() {
                return Some(Err(error));
            }
            let known = self.units.get(&Arc::as_ptr(&command)).map(|unit| unit.reads(path));
            known.unwrap_or_else(|| self.project.reads(&command, path)).then_some(Ok(command))
        })
    }

    fn drop_unused_units(&mut self) {
        let commands = || self.documents.iter().filter_map(|document| document.command.as_ref());
        self.units.retain(|&key, _| commands().any(|command| Arc::as_ptr(command) == key));
    }

    /// The label of each command that reads an open file, the one in use first.
    pub fn permutations(&mut self, path: &Path) -> Result<Vec<String>> {
        let (mut labels, commands) = (vec![self.command(path)?.label.clone()], self.commands_near(path));
        for command in self.readers(commands, path) {
            labels.extend(Some(command?.label.clone()).filter(|label| !labels.contains(label)));
        }
        Ok(labels)
    }

    /// Has an open file analysed with one of its [`permutations`](Self::permutations).
    pub fn select_permutation(&mut self, path: &Path, label: String) -> Result<()> {
        if !self.permutations(path)?.contains(&label) {
            return Err(Error::Refused(format!("`{label}` is not a permutation of this file")));
        }
        let position = self.position(path)?;
        self.documents[position] =
            Document { path: path.into(), command: None, choice: Some(label), has_new_diagnostics: true };
        Ok(())
    }

    /// The listing of the shader within which an open file is analysed, or else its errors.
    pub fn listing(&mut self, path: &Path) -> Result<String> {
        let command = self.command(path)?;
        let mut options = command.options.clone();
        (options.goal, options.listing) = (Goal::Binary, true);
        let listing = hilsa::compile(&options, &command.view).into_result().map(|artifacts| artifacts.listing);
        Ok(listing.map_or_else(|error| error.to_string(), Option::unwrap_or_default))
    }

    /// The compile of an open shader that the front end has passed, unless another is out. It adds the diagnostics of
    /// the later phases, and the bindings.
    pub fn start_build(&mut self) -> Option<BuildJob> {
        let units = self.documents.iter().rev().filter_map(|it| self.units.get(&Arc::as_ptr(it.command.as_ref()?)));
        let mut unbuilt = units.filter(|unit| unit.front.interface.is_some() && unit.build.get().is_none());
        let unit = unbuilt.next().filter(|_| self.building.is_none())?;
        self.building = Some(Rc::downgrade(unit));
        Some(BuildJob(unit.command.clone()))
    }

    /// Tells whether the build was still current.
    pub fn finish_build(&mut self, FinishedBuild(build): FinishedBuild) -> bool {
        let Some(unit) = self.building.take().and_then(|unit| unit.upgrade()) else { return false };
        for document in &mut self.documents {
            let is_in_unit = document.command.as_ref().is_some_and(|command| Arc::ptr_eq(command, &unit.command));
            document.has_new_diagnostics |= is_in_unit && build.diagnostics != unit.front.diagnostics;
        }
        unit.build.set(build).is_ok()
    }
}
