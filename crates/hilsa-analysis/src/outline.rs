//! Lists of names: the declarations of a file or of all shaders, and what to colour.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hilsa_core::Span;
use hilsa_sema::observer::Role;
use rustc_hash::FxHashSet;

use crate::names::Kind;
use crate::text::Tokens;
use crate::unit::Unit;
use crate::{Place, Result, Workspace};

const MAX_FOUND_SYMBOLS: usize = 256;

/// A declaration outside the bodies of functions.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// Of the name.
    pub place: Place,
    pub kind: Kind,
}

/// A name, or a line that a conditional leaves out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Highlight {
    pub range: Range<u32>,
    /// `None` for such a line.
    pub kind: Option<Kind>,
    pub is_declaration: bool,
    pub is_built_in: bool,
}

/// The symbols of each file, as the first shader to read it has them.
#[derive(Default)]
pub struct SymbolCache {
    files: BTreeMap<PathBuf, Vec<Symbol>>,
    shaders: FxHashSet<PathBuf>,
}

impl Unit {
    fn symbols(&self, path: Option<&Path>) -> Vec<Symbol> {
        let mentions =
            self.mentions_in(path, |role| role == Role::Declaration).into_iter().filter(|it| !it.meaning.is_vague());
        let symbols = mentions.map(|mention| Symbol { kind: self.kind(mention.meaning), place: mention.place });
        symbols
            .filter(|it| !matches!(it.kind, Kind::Local | Kind::Parameter) && !it.place.file.is_generated())
            .collect()
    }
}

impl Workspace {
    /// The symbols of an open file in order, each with the end of its declaration.
    pub fn outline(&mut self, path: &Path) -> Result<Vec<(Symbol, u32)>> {
        let (unit, Some(file)) = (self.unit(path)?, self.file(path)) else { return Ok(Vec::new()) };
        let (symbols, tokens) =
            (unit.that_knows_file(&file, &self.is_cancelled)?.symbols(Some(path)), Tokens::new(&file));
        let with_end = |symbol: Symbol| {
            let Range { start, end } = symbol.place.range;
            let end = if symbol.kind == Kind::Macro { end } else { tokens.end_of_declaration(start).max(end) };
            (symbol, end)
        };
        Ok(symbols.into_iter().map(with_end).collect())
    }

    /// The symbols of all shaders whose names hold the letters of `query` in that order, shortest first.
    pub fn find_symbols(&mut self, query: &str) -> Result<Vec<Symbol>> {
        for command in self.commands_near(Path::new("")) {
            if !self.symbols.shaders.contains(&command.input) {
                for same_file in self.unit_of(&command)?.symbols(None).chunk_by(|a, b| a.place.path() == b.place.path())
                {
                    self.symbols.files.entry(same_file[0].place.path().into()).or_insert_with(|| same_file.into());
                }
                self.symbols.shaders.insert(command.input.clone());
            }
        }
        for path in self.open_paths() {
            let symbols = self.unit(&path)?.symbols(Some(&path));
            self.symbols.files.insert(path, symbols);
        }
        let matches = |symbol: &&Symbol| {
            let mut letters = symbol.place.text().chars();
            query.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
        };
        let mut found: Vec<_> = self.symbols.files.values().flatten().filter(matches).collect();
        found.sort_by_key(|symbol| symbol.place.range.len());
        Ok(found.into_iter().take(MAX_FOUND_SYMBOLS).cloned().collect())
    }

    /// In order, and without overlaps.
    pub fn highlights(&mut self, path: &Path) -> Result<Vec<Highlight>> {
        let unit = self.unit(path)?;
        let (Some(file), Some(base)) = (self.file(path), unit.start_of(path)) else { return Ok(Vec::new()) };
        let mut highlights = Vec::new();
        let own = base..base + file.text().len() as u32;
        for region in unit.front.trace.inactive.iter().filter(|region| own.contains(&region.start)) {
            let [first, last] = [region.start, region.end].map(|offset| file.line_of(offset - base).0 as usize);
            for line in file.line_starts().get(first + 1..=last).unwrap_or_default().windows(2) {
                let length = file.text()[line[0] as usize..line[1] as usize].trim_end().len() as u32;
                let range = line[0]..line[0] + length;
                highlights.extend((length > 0).then_some(Highlight {
                    range,
                    kind: None,
                    is_declaration: false,
                    is_built_in: false,
                }));
            }
        }
        let unit = unit.that_knows_file(&file, &self.is_cancelled)?;
        highlights.extend(unit.mentions_in(Some(path), |_| true).into_iter().map(|mention| Highlight {
            range: mention.place.range,
            kind: Some(unit.kind(mention.meaning)),
            is_declaration: mention.role == Role::Declaration,
            is_built_in: mention.meaning.declared_at == Span::NONE,
        }));
        highlights.sort_by_key(|highlight| highlight.range.start);
        highlights.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        Ok(highlights)
    }
}
