//! What could stand at the cursor.
//!
//! The word there is replaced by a special name, and the shader is checked up to it. When the checker looks that name
//! up, it lists all that the lookup could have found.

use std::path::{Path, PathBuf};

use hilsa::FileSystem;
use hilsa_core::Span;
use hilsa_interface::SystemValue;
use hilsa_sema::observer::{Purpose, Referent};
use hilsa_sema::{Shape, TypeId};
use hilsa_syntax::{MacroAction, Symbols, sym};
use rustc_hash::FxHashMap;

use crate::commands::Command;
use crate::names::{Kind, Meaning, Target};
use crate::text::{self, Tokens, is_word_part};
use crate::unit::Unit;
use crate::{Description, Place, Result, Workspace};

const ANNOTATIONS: [&str; 8] =
    ["register", "packoffset", "POSITION", "NORMAL", "TANGENT", "TEXCOORD", "COLOR", "BLENDWEIGHT"];

#[derive(Clone, Debug)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    meaning: Option<Meaning>,
}

/// All that fit the place, whatever has been typed of the word. Filtering is the editor's part.
#[derive(Default)]
pub struct Completions {
    pub items: Vec<Completion>,
    /// Whether typing on gives others, as it does in a swizzle.
    pub is_incomplete: bool,
    /// Whether these are all the names in scope, and not what a `.`, `::`, `:`, `[` or `#include` calls for.
    pub is_scope: bool,
    unit: Option<Unit>,
}

impl Completions {
    fn of(kind: Kind, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut completions = Self::default();
        completions.add(kind, labels);
        completions
    }

    fn add(&mut self, kind: Kind, labels: impl IntoIterator<Item = impl Into<String>>) {
        self.items.extend(labels.into_iter().map(|label| Completion { label: label.into(), kind, meaning: None }));
    }

    /// There may be thousands of items, so each is described only when it is asked about.
    pub fn describe(&self, item: &Completion) -> Option<Description> {
        self.unit.as_ref()?.describe(item.meaning?).into_iter().next()
    }
}

impl Workspace {
    pub fn complete(&mut self, path: &Path, offset: u32) -> Result<Completions> {
        let command = self.command(path)?;
        let Some(file) = self.file(path).filter(|file| file.text().is_char_boundary(offset as usize)) else {
            return Ok(Completions::default());
        };
        let cursor = Place::new(&file, offset..offset);
        if let Some(typed) = included_name(cursor.split_line().0) {
            return Ok(Completions::of(Kind::File, include_names(&command, path, typed)));
        }
        let word = Place::of_word(&file, offset).unwrap_or(cursor);
        let (start, symbols) = (word.range.start, Symbols::default());
        let trial = text::replace(&file, std::slice::from_ref(&word.range), &symbols[sym::CURSOR]);
        let tokens = Tokens::new(&trial);
        let is_code = tokens.from(start).next() == Some((start, &symbols[sym::CURSOR]));
        if !is_code || word.text().starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(Completions::default());
        }
        let unit = Unit::check(&command, vec![trial], Purpose::Completion, &self.is_cancelled)?;
        let Some(found) = &unit.front.observations.completion else { return Ok(Completions::default()) };
        let before: Vec<_> = tokens.before(start).take(3).map(|token| token.1).collect();
        let attributes = |wanted| found.attributes.iter().filter(move |it| it.0 == wanted).map(|it| it.1);
        match before[..] {
            _ if found.was_looked_up => {}
            ["." | "#", ..] => return Ok(Completions::default()),
            ["::", namespace, "[" | ","] => return Ok(Completions::of(Kind::Keyword, attributes(Some(namespace)))),
            ["[", "[", ..] => return Ok(Completions::of(Kind::Namespace, ["vk"])),
            ["[", ..] if !before.get(1).is_some_and(|it| it.ends_with(is_word_part)) => {
                return Ok(Completions::of(Kind::Keyword, attributes(None)));
            }
            [":", ..] => {
                return Ok(Completions::of(
                    Kind::Keyword,
                    SystemValue::all().map(SystemValue::name).chain(ANNOTATIONS),
                ));
            }
            _ => {}
        }

        let is_scope = found.object.is_none() && !found.is_qualified;
        let mut completions = Completions { is_scope, ..Completions::default() };
        let names = found.names.iter().filter(|it| found.object.is_none() || !matches!(it.referent, Referent::Type(_)));
        let names =
            names.map(|it| Meaning { name: it.name, target: Target::Name(it.referent), declared_at: it.declared_at });
        for meaning in names.chain(is_scope.then(|| unit.defined_macros()).into_iter().flatten()) {
            let label = unit.text(meaning.name);
            // An operator is not called by its name.
            if label.chars().all(is_word_part) && meaning.name != sym::CURSOR {
                completions.items.push(Completion {
                    label: label.into(),
                    kind: unit.kind(meaning),
                    meaning: Some(meaning),
                });
            }
        }
        if is_scope {
            completions.add(Kind::Keyword, hilsa_syntax::keywords());
        } else if let Some(numeric) = found.object.and_then(TypeId::numeric) {
            completions.add(Kind::Field, swizzles(numeric.shape, &word.text()[..(offset - start) as usize]));
            completions.is_incomplete = true;
        }
        Ok(Completions { unit: Some(unit), ..completions })
    }
}

impl Unit {
    /// Those that are defined where the preprocessor stopped, which is soon after the cursor.
    fn defined_macros(&self) -> Vec<Meaning> {
        let changes = self
            .front
            .trace
            .macros
            .iter()
            .filter(|it| matches!(it.action, MacroAction::Define | MacroAction::Undefine));
        let latest: FxHashMap<_, _> = changes.map(|event| (event.name.symbol, event)).collect();
        let defined = latest.into_values().filter(|event| event.action == MacroAction::Define).map(|event| event.name);
        let mut macros: Vec<_> = defined
            .map(|it| Meaning { name: it.symbol, target: Target::Macro(it.span), declared_at: Span::NONE })
            .collect();
        macros.sort_by_key(|meaning| meaning.name);
        macros
    }
}

/// The usual swizzles, and those that go on from what has been typed.
fn swizzles(shape: Shape, typed: &str) -> Vec<String> {
    let (rows @ ..=4, columns @ ..=4) = shape.extents() else { return Vec::new() };
    if shape.is_matrix() {
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        return cells
            .flat_map(|(row, column)| [format!("_m{row}{column}"), format!("_{}{}", row + 1, column + 1)])
            .collect();
    }
    let mut all = Vec::new();
    for letters in ["xyzw", "rgba"].map(|letters| &letters[..columns.into()]) {
        all.extend(letters.chars().map(String::from).chain((2..=letters.len()).map(|count| letters[..count].into())));
        if typed.chars().all(|letter| letters.contains(letter)) {
            all.extend(letters.chars().map(|letter| format!("{typed}{letter}")).chain([typed.into()]));
        }
    }
    all.retain(|swizzle| (1..=4).contains(&swizzle.len()));
    all.sort();
    all.dedup();
    all
}

/// What follows the opening quote, if the start of a line is an `#include` whose name is not closed.
fn included_name(line: &str) -> Option<&str> {
    let name = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    name.strip_prefix(['"', '<']).filter(|name| !name.contains(['"', '>']))
}

/// The entries of the folder that has been typed, wherever an `#include` in `includer` would look for it.
fn include_names(command: &Command, includer: &Path, typed: &str) -> Vec<String> {
    let folder = PathBuf::from(typed[..typed.rfind(['/', '\\']).map_or(0, |slash| slash + 1)].replace('\\', "/"));
    let searched = includer.parent().into_iter().chain(command.options.include_dirs.iter().map(PathBuf::as_path));
    let mut names: Vec<_> = searched.flat_map(|directory| command.view.list(&directory.join(&folder))).collect();
    let virtual_names =
        command.view.mappings.iter().filter_map(|(from, _)| from.strip_prefix(&folder).ok()?.iter().next());
    names.extend(virtual_names.map(|name| name.display().to_string()));
    names.retain(|name| !name.starts_with(['.', '/']));
    names.sort();
    names.dedup();
    names
}
