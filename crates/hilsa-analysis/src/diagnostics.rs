//! The compiler's diagnostics, as they concern one file.

use std::path::Path;

use hilsa_core::Span;

use crate::project::is_at;
use crate::unit::Unit;
use crate::{Place, Result, Severity, Workspace};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub place: Place,
    pub severity: Severity,
    pub code: &'static str,
    /// With the help on a line of its own.
    pub message: String,
    pub related: Vec<(Place, String)>,
    /// A misspelt word, and what to put there.
    pub fix: Option<(Place, String)>,
}

impl Workspace {
    /// Those that lie in an open file, and at each `#include` the first error that it brings in.
    pub fn diagnostics(&mut self, path: &Path) -> Result<Vec<Diagnostic>> {
        let unit = self.unit(path)?;

        let Some(start) = self.file(path).map(|file| Place::new(&file, 0..0)) else { return Ok(Vec::new()) };
        let mut found = Vec::<Diagnostic>::new();
        for original in unit.build.get().map_or(&unit.front.diagnostics, |build| &build.diagnostics) {
            let original = unit.front.sources.resolve(original.clone());
            let in_file = |span| unit.place(span).filter(|place| !place.file.is_generated());
            let mut related: Vec<_> =
                original.related.iter().filter_map(|(span, note)| Some((in_file(*span)?, note.clone()))).collect();
            let mut message =
                [original.message.clone()].into_iter().chain(original.help.clone()).collect::<Vec<_>>().join("\n");
            let (place, fix) = match in_file(original.span) {
                Some(place) if is_at(&place.file, path) => (place.clone(), fix(&unit, &original, &place)),
                None if unit.front.sources.included_at(original.span).is_none() => {
                    if unit.command.input != path && original.severity != Severity::Error {
                        continue;
                    }
                    (start.clone(), None)
                }
                elsewhere => {
                    let Some(include) = unit.include_in(path, original.span) else { continue };
                    if original.severity != Severity::Error || found.iter().any(|earlier| earlier.place == include) {
                        continue;
                    }
                    related.splice(..0, elsewhere.map(|place| (place, "the error is here".into())));
                    message.insert_str(0, "in an included file: ");
                    (include, None)
                }
            };
            let diagnostic =
                Diagnostic { place, severity: original.severity, code: original.kind.code(), message, related, fix };
            // A header may be included twice.
            if !found.contains(&diagnostic) {
                found.push(diagnostic);
            }
        }
        Ok(found)
    }
}

impl Unit {
    /// The `#include` in `path` that leads to the file of `span`.
    fn include_in(&self, path: &Path, span: Span) -> Option<Place> {
        let includes = std::iter::successors(Some(span), |&span| self.front.sources.included_at(span));
        includes.filter_map(|span| self.place(span)).find(|place| is_at(&place.file, path))
    }
}

/// The misspelt word is the first in the diagnostic's place that is spelt so and means nothing.
fn fix(unit: &Unit, diagnostic: &hilsa_core::Diagnostic, place: &Place) -> Option<(Place, String)> {
    let [written, meant] = diagnostic.correction.as_deref()?;
    let starts = place.text().match_indices(written.as_str()).map(|(offset, _)| place.range.start + offset as u32);
    let mut words = starts.filter_map(|start| Place::of_word(&place.file, start));
    Some((words.find(|word| word.text() == written && unit.meanings_at(word).is_empty())?, meant.clone()))
}
