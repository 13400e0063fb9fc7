//! From a name to its definition, and to its mentions in all shaders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hilsa::SourceFile;
use hilsa_sema::observer::Role;

use crate::commands::Command;
use crate::project::is_at;
use crate::text::Tokens;
use crate::unit::Unit;
use crate::{Place, Result, Workspace};

/// How far a search follows a place that means several things, as one in a macro or a template may.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// To the other declarations of one thing. A shader that could show no new place is passed over.
    Declarations,
    /// To all that would have to be renamed together.
    Everything,
}

/// A search for the mentions of one thing.
#[derive(Default)]
pub struct Search {
    /// Each place that has the name, with its roles and the identities of what it means, from all shaders so far.
    links: BTreeMap<Place, BTreeSet<(Role, Option<Place>)>>,
    /// The identities of the thing.
    pub identities: BTreeSet<Place>,
    /// The shaders that have been analysed.
    pub commands: Vec<Arc<Command>>,
    /// The tokens that spell the name, in each file that has been looked at.
    tokens: BTreeMap<PathBuf, Vec<Place>>,
}

impl Search {
    /// The mentions, each with whether it declares.
    pub fn places(&self) -> impl Iterator<Item = (&Place, bool)> {
        self.links.iter().filter_map(|(place, links)| {
            let mut own = links.iter().filter(|link| link.1.as_ref().is_some_and(|it| self.identities.contains(it)));
            Some((place, own.next()?.0 == Role::Declaration))
        })
    }

    /// The tokens of a file that spell `name` and have no meaning in any shader so far.
    pub fn unexplained(&mut self, file: &Arc<SourceFile>, name: &str) -> impl Iterator<Item = &Place> {
        let find = || {
            let tokens = file.text().contains(name).then(|| Tokens::new(file));
            let starts = tokens.iter().flat_map(|tokens| tokens.from(0)).filter(|token| token.1 == name);
            starts.map(|(start, _)| Place::new(file, start..start + name.len() as u32)).collect()
        };
        let links = &self.links;
        self.tokens.entry(file.identity().into()).or_insert_with(find).iter().filter(|place| !links.contains_key(place))
    }

    fn add(&mut self, unit: &Unit, word: &Place, reach: Reach) {
        self.commands.push(unit.command.clone());
        for mention in unit.mentions_of(word.text()) {
            self.links.entry(mention.place).or_default().insert((mention.role, unit.identity(mention.meaning)));
        }
        loop {
            let count = self.identities.len();
            for (place, links) in &self.links {
                let joins = |(role, identity): &(Role, Option<Place>)| {
                    (reach == Reach::Everything || *role == Role::Declaration)
                        && identity.as_ref().is_some_and(|identity| self.identities.contains(identity))
                };
                if place == word || self.identities.contains(place) || links.iter().any(joins) {
                    self.identities.extend(links.iter().filter_map(|link| link.1.clone()));
                }
            }
            if self.identities.len() == count {
                return;
            }
        }
    }
}

impl Workspace {
    /// The definitions of the name at `offset`, or the file of an `#include`.
    pub fn definition(&mut self, path: &Path, offset: u32) -> Result<Vec<Place>> {
        let unit = self.unit(path)?;
        let at = unit.start_of(path).map(|base| base + offset);
        let include = unit
            .front
            .trace
            .includes
            .iter()
            .find(|(span, _)| at.is_some_and(|at| (span.start..span.end).contains(&at)));
        let mut places: Vec<_> = match (include, self.word_at(path, offset)) {
            (Some((_, file)), _) => vec![Place::new(file, 0..0)],
            (None, Some(word)) => {
                let unit = unit.that_knows(&word, &self.is_cancelled)?;
                unit.likely_meanings_at(&word).into_iter().filter_map(|it| unit.definition(it)).collect()
            }
            (None, None) => Vec::new(),
        };
        places.retain(|place| !place.file.is_generated());
        places.sort();
        places.dedup();
        Ok(places)
    }

    /// The mentions in all shaders of what is named at `offset`.
    pub fn references(&mut self, path: &Path, offset: u32, with_declarations: bool) -> Result<Vec<Place>> {
        self.refresh();
        let Some(word) = self.word_at(path, offset) else { return Ok(Vec::new()) };
        let search = self.search(&word, Reach::Declarations)?;
        let places =
            search.places().filter(|&(place, declares)| (with_declarations || !declares) && !place.file.is_generated());
        Ok(places.map(|(place, _)| place.clone()).collect())
    }

    /// The mentions in the same file alone.
    pub fn local_references(&mut self, path: &Path, offset: u32) -> Result<Vec<Place>> {
        let (unit, mut search) = (self.unit(path)?, Search::default());
        let Some(word) = self.word_at(path, offset) else { return Ok(Vec::new()) };
        search.add(unit.that_knows_file(&word.file, &self.is_cancelled)?, &word, Reach::Declarations);
        Ok(search.places().map(|(place, _)| place.clone()).filter(|place| is_at(&place.file, path)).collect())
    }

    /// Goes through each shader that reads a file in which the thing is declared, or with [`Reach::Everything`] named.
    pub(crate) fn search(&mut self, word: &Place, reach: Reach) -> Result<Search> {
        let (unit, mut search) = (self.unit(word.path())?, Search::default());
        search.add(unit.with_all_names(&self.is_cancelled)?, word, reach);
        let (mut waiting, mut paths) = (self.commands_near(word.path()), BTreeSet::<PathBuf>::new());
        waiting.retain(|command| !Arc::ptr_eq(command, &unit.command));
        loop {
            let count = paths.len();
            let places = search.places().filter(|&(_, declares)| declares || reach == Reach::Everything);
            paths.extend(places.map(|(place, _)| place).chain(&search.identities).map(|place| place.path().into()));
            if paths.len() == count {
                return Ok(search);
            }
            // A macro of the command line is declared in no file, and so in any shader.
            let is_anywhere = search.identities.iter().any(|place| place.file.is_generated());
            for command in std::mem::take(&mut waiting) {
                self.check_cancelled()?;
                let files = self.project.sources(&command);
                if !is_anywhere && !files.iter().any(|file| paths.contains(file.identity())) {
                    waiting.push(command);
                } else if reach == Reach::Everything
                    || files.iter().any(|it| search.unexplained(it, word.text()).next().is_some())
                {
                    search.add(self.unit_of(&command)?.with_all_names(&self.is_cancelled)?, word, reach);
                }
            }
        }
    }
}
