//! What is shown of the name under the pointer.

use std::path::Path;

use hilsa::inspect;
use hilsa_core::Span;
use hilsa_syntax::MacroAction;

use crate::names::Target;
use crate::text::Tokens;
use crate::unit::Unit;
use crate::{Description, Place, Result, Workspace};

const MAX_SHOWN_MEANINGS: usize = 8;
const MAX_SHOWN_EXPANSION_TOKENS: usize = 200;

#[derive(Clone, Debug)]
pub struct Hover {
    pub place: Place,
    /// Several for a name in a macro or template, or in a call that fits no overload.
    pub descriptions: Vec<Description>,
    /// Where it lies in its buffers, or is bound.
    pub layout: Vec<String>,
    /// What this call of a macro comes to.
    pub expansion: Option<String>,
}

impl Workspace {
    pub fn hover(&mut self, path: &Path, offset: u32) -> Result<Option<Hover>> {
        let unit = self.unit(path)?;
        let Some(place) = self.word_at(path, offset) else { return Ok(None) };
        let unit = unit.that_knows(&place, &self.is_cancelled)?;
        let mut meanings = unit.likely_meanings_at(&place);
        meanings.truncate(MAX_SHOWN_MEANINGS);
        let mut descriptions: Vec<_> = meanings.iter().flat_map(|&meaning| unit.describe(meaning)).collect();
        descriptions.dedup();
        let facts = unit.layout_facts(|span| meanings.iter().any(|meaning| meaning.declared_at == span));
        let layout = facts.into_iter().map(|fact| fact.sentence()).collect();
        let is_macro = meanings.iter().any(|meaning| matches!(meaning.target, Target::Macro(_)));
        let expansion = is_macro.then(|| unit.expansion(&place)).flatten();
        Ok((!descriptions.is_empty()).then_some(Hover { place, descriptions, layout, expansion }))
    }
}

impl Unit {
    /// Runs the preprocessor again, since keeping every token would slow each edit down.
    fn expansion(&self, name: &Place) -> Option<String> {
        let base = self.start_of(name.path())?;
        let start = base + name.range.start;
        self.front.trace.macros.iter().find(|it| it.name.span.start == start && it.action == MacroAction::Expand)?;
        let range = Span { start, end: base + Tokens::new(&name.file).end_of_call(name) };
        let text = inspect::expansion(&self.command.options, &self.command.view, range, MAX_SHOWN_EXPANSION_TOKENS);
        text.filter(|text| !text.is_empty())
    }
}
