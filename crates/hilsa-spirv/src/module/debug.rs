//! What the module says about its source: the language, the files and their text.

use hilsa_core::{ShaderModel, Sources, Span};
use rustc_hash::FxHashMap;
use spirv::{Op as Opcode, SourceLanguage, Word};

use super::ModuleEmitter;
use crate::writer::{MAX_INSTRUCTION_WORDS, string};

pub(super) struct Files<'a> {
    sources: &'a dyn Sources,
    model: ShaderModel,
    /// The string that names each file.
    names: FxHashMap<&'a str, Word>,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a dyn Sources, model: ShaderModel) -> Self {
        Self { sources, model, names: FxHashMap::default() }
    }
}

/// Cuts a text into pieces that each fit one instruction. An empty text has one piece.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    /// Leaves room for the opcode, three other operands and the closing zero.
    const MAX_BYTES: usize = (MAX_INSTRUCTION_WORDS - 5) * 4;
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = (0..=text.len().min(MAX_BYTES)).rfind(|&end| text.is_char_boundary(end))?;
        rest = Some(&text[end..]).filter(|rest| !rest.is_empty());
        Some(&text[..end])
    })
}

impl<'a> ModuleEmitter<'a> {
    fn file(&mut self, name: &'a str) -> Word {
        *self.files.names.entry(name).or_insert_with(|| self.out.string(name))
    }

    /// The operands of the `OpLine` for a place in the source.
    pub fn line(&mut self, span: Span) -> Option<[Word; 3]> {
        let location = self.files.sources.locate(span)?;
        Some([self.file(location.file), location.line, location.column])
    }

    pub(super) fn describe_sources(&mut self) {
        let debug = &self.options.debug;
        let language = [SourceLanguage::HLSL as Word, 600 + 10 * Word::from(self.files.model.0)];
        let has_text = debug.source || debug.line;
        let files = if has_text || debug.file { self.files.sources.texts() } else { Vec::new() };
        if files.is_empty() {
            self.out.sources.push(Opcode::Source, &language, &[]);
        }
        for (name, text) in files.into_iter().take(if has_text { usize::MAX } else { 1 }) {
            let head = [language[0], language[1], self.file(name)];
            let mut pieces = pieces(text).filter(|_| has_text).map(string);
            self.out.sources.push(Opcode::Source, &head, &pieces.next().unwrap_or_default());
            pieces.for_each(|piece| self.out.sources.push(Opcode::SourceContinued, &piece, &[]));
        }
        if let Some(tool) = debug.tool.as_ref().filter(|_| self.has_version(1)) {
            pieces(tool).for_each(|piece| self.out.processes.push(Opcode::ModuleProcessed, &string(piece), &[]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_between_characters() {
        let text = "€".repeat(200_000);
        assert_eq!(pieces(&text).collect::<String>(), text);
        assert!(pieces(&text).all(|piece| string(piece).len() + 4 <= MAX_INSTRUCTION_WORDS));
        assert_eq!(pieces("").count(), 1);
    }
}
