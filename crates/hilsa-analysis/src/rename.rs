//! Renaming. Instead of predicting a clash, it checks the edited shaders and compares what their names mean.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hilsa_core::Span;
use hilsa_sema::observer::Purpose;

use crate::names::Kind;
use crate::navigation::{Reach, Search};
use crate::text;
use crate::unit::Unit;
use crate::{Error, Place, Result, Workspace};

#[derive(Clone, Debug)]
pub struct Rename {
    /// In order, each to be replaced by the new name.
    pub places: Vec<Place>,
    /// Words that may mean the same, but lie in code that no shader checks: inactive, or in an unused macro.
    pub unchecked: Vec<Place>,
}

/// A path and an offset.
type Point = (PathBuf, u32);

impl Workspace {
    /// The word at `offset`, if it names something that the shader's own files declare.
    pub fn prepare_rename(&mut self, path: &Path, offset: u32) -> Result<Place> {
        let unit = self.unit(path)?;
        let word = self.word_at(path, offset).ok_or_else(|| Error::Refused("there is no name here".into()))?;
        let unit = unit.that_knows(&word, &self.is_cancelled)?;
        let (meanings, name) = (unit.meanings_at(&word), word.text());
        if meanings.is_empty() {
            return Err(Error::Refused(format!("`{name}` is not declared by the shader, or is not checked here")));
        } else if !meanings.iter().all(|&meaning| unit.identity(meaning).is_some_and(|it| !it.file.is_generated())) {
            return Err(Error::Refused(format!("`{name}` is not declared in a file")));
        }
        Ok(word)
    }

    pub fn rename(&mut self, path: &Path, offset: u32, new: &str) -> Result<Rename> {
        self.refresh();
        let word = self.prepare_rename(path, offset)?;
        if !hilsa_syntax::is_identifier(new) {
            return Err(Error::Refused(format!("`{new}` is not a name")));
        }
        let (mut search, old) = (self.search(&word, Reach::Everything)?, word.text());
        let places: Vec<_> = search.places().map(|(place, _)| place.clone()).collect();
        if let Some(place) =
            places.iter().chain(&search.identities).find(|it| it.text() != old || it.file.is_generated())
        {
            return Err(Error::Refused(match place.file.is_generated() {
                true => format!("`{old}` is also named on a command line or in a built-in header"),
                false => format!("`{old}` is put together by the macro at {place}"),
            }));
        }
        let edited = |same_file: &[Place]| {
            let ranges: Vec<Range<u32>> = same_file.iter().map(|place| place.range.clone()).collect();
            text::replace(&same_file[0].file, &ranges, new)
        };
        let trials: Vec<_> = places.chunk_by(|a, b| a.path() == b.path()).map(edited).collect();
        for command in &search.commands {
            let (before, is_cancelled) = (self.unit_of(command)?, &self.is_cancelled);
            let after = Unit::check(command, trials.clone(), Purpose::Diagnostics, is_cancelled)?;
            let with_all_names = [before.with_all_names(is_cancelled)?, after.with_all_names(is_cancelled)?];
            if let Some(reason) =
                new_error(&before, &after).or_else(|| changed_meaning(with_all_names, &places, [old, new]))
            {
                return Err(Error::Refused(format!("cannot rename `{old}` to `{new}`: {reason}")));
            }
        }
        Ok(Rename { unchecked: self.unchecked(&word, &mut search)?, places })
    }

    fn unchecked(&mut self, word: &Place, search: &mut Search) -> Result<Vec<Place>> {
        let unit = self.unit(word.path())?;
        let unit = unit.that_knows(word, &self.is_cancelled)?;
        let Some(&meaning) = unit.meanings_at(word).first() else { return Ok(Vec::new()) };
        let mut unexplained = BTreeSet::new();
        for command in search.commands.clone() {
            for file in self.project.sources(&command).iter() {
                unexplained.extend(search.unexplained(file, word.text()).cloned());
            }
        }
        let kind = unit.kind(meaning);
        // A local's function ends at the latest where a line starts with `}`.
        let scope = unit.identity(meaning).filter(|_| matches!(kind, Kind::Local | Kind::Parameter)).map(|declared| {
            let rest = &declared.file.text()[declared.range.start as usize..];
            let end = declared.range.start + rest.find("\n}").unwrap_or(rest.len()) as u32;
            declared.clone()..Place::new(&declared.file, end..end)
        });
        let may_be_same = |place: &Place| {
            scope.as_ref().is_none_or(|scope| scope.contains(place))
                && (matches!(kind, Kind::Field | Kind::Method) || !place.split_line().0.ends_with('.'))
        };
        Ok(unexplained.into_iter().filter(may_be_same).collect())
    }
}

fn new_error(before: &Unit, after: &Unit) -> Option<String> {
    let last = after.errors().skip(before.errors().count()).last()?;
    let error =
        after.errors().find(|error| before.errors().all(|known| known.message != error.message)).unwrap_or(last);
    Some(after.place(error.span).map(|place| format!("{place}: ")).unwrap_or_default() + &error.message)
}

/// What renaming `places` does to a shader, other than to change the name.
fn changed_meaning([before, after]: [&Unit; 2], places: &[Place], names @ [old, new]: [&str; 2]) -> Option<String> {
    let as_is = |place: &Place| (place.path().to_owned(), place.range.start);
    let moved = |place: &Place| {
        let earlier = places[..places.partition_point(|it| it < place)].iter().rev();
        let count = earlier.take_while(|it| it.path() == place.path()).count();
        (place.path().to_owned(), (place.range.start as usize + count * new.len() - count * old.len()) as u32)
    };
    let (expected, found) = (meanings(before, names, moved), meanings(after, names, as_is));
    let ((path, offset), _) = expected.symmetric_difference(&found).next()?;
    let place = after.start_of(path).and_then(|base| after.place(Span { start: base + offset, end: base + offset }));
    Some(format!("a name{} would change its meaning", place.map(|place| format!(" at {place}")).unwrap_or_default()))
}

/// Where each of `names` stands, with the identity of what it means there.
fn meanings(unit: &Unit, names: [&str; 2], point: impl Fn(&Place) -> Point) -> BTreeSet<(Point, Option<Point>)> {
    let mentions = names.into_iter().flat_map(|name| unit.mentions_of(name));
    mentions.map(|mention| (point(&mention.place), unit.identity(mention.meaning).as_ref().map(&point))).collect()
}
