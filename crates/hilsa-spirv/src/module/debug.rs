//! What the module says about its source: the files, their text, and where each instruction comes from.
//!
//! There are two forms. The core one is `OpSource` and `OpLine`. Debuggers step through the other, the instructions of
//! `NonSemantic.Shader.DebugInfo.100`, in which every number is a constant.

use hilsa_core::{Location, ShaderModel, Sources, Span};
use hilsa_ir::{Function, TypeId};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op as Opcode, SourceLanguage, Word};

use super::{Extension, ModuleEmitter};
use crate::writer::{MAX_INSTRUCTION_WORDS, Section, Writer, string};

pub(super) struct Files<'a> {
    sources: &'a dyn Sources,
    model: ShaderModel,
    /// The string that names each file.
    names: FxHashMap<&'a str, Word>,
    /// The `DebugSource` of each file.
    described: FxHashMap<&'a str, Word>,
    unit: Option<Word>,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a dyn Sources, model: ShaderModel) -> Self {
        Self { sources, model, names: FxHashMap::default(), described: FxHashMap::default(), unit: None }
    }
}

/// The lines of the function being written.
pub(crate) struct Lines<'a> {
    /// Its `DebugFunction`, if it has one.
    scope: Option<Word>,
    /// The place that holds for the next instruction. Each block starts without one.
    pub current: Option<Location<'a>>,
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
    fn file_name(&mut self, name: &'a str) -> Word {
        *self.files.names.entry(name).or_insert_with(|| self.out.string(name))
    }

    pub(super) fn describe_sources(&mut self) {
        let debug = &self.options.debug;
        let language = [SourceLanguage::HLSL as Word, 600 + 10 * Word::from(self.files.model.0)];
        let has_text = (debug.source || debug.line) && !debug.non_semantic;
        let files = if has_text || debug.file { self.files.sources.texts() } else { Vec::new() };
        if files.is_empty() {
            self.out.sources.push(Opcode::Source, &language, &[]);
        }
        for (name, text) in files.into_iter().take(if has_text { usize::MAX } else { 1 }) {
            let head = [language[0], language[1], self.file_name(name)];
            let mut pieces = pieces(text).filter(|_| has_text).map(string);
            self.out.sources.push(Opcode::Source, &head, &pieces.next().unwrap_or_default());
            pieces.for_each(|piece| self.out.sources.push(Opcode::SourceContinued, &piece, &[]));
        }
        if let Some(tool) = debug.tool.as_ref().filter(|_| self.has_version(1)) {
            pieces(tool).for_each(|piece| self.out.processes.push(Opcode::ModuleProcessed, &string(piece), &[]));
        }
    }

    /// Describes the function whose code is about to be written, if the options ask for lines.
    pub fn begin_lines(&mut self, function: &Function, id: Word) -> Option<Lines<'a>> {
        let debug = &self.options.debug;
        let start = debug.non_semantic.then(|| self.files.sources.locate(function.span)).flatten();
        let scope = start.map(|start| self.describe_function(function, id, start));
        (debug.line || scope.is_some()).then_some(Lines { scope, current: None })
    }

    /// Says where the next instruction comes from.
    pub fn write_line(&mut self, lines: &mut Lines<'a>, span: Span) {
        let Some(place) = self.files.sources.locate(span).filter(|&place| lines.current != Some(place)) else { return };
        if let Some(scope) = lines.scope {
            if lines.current.is_none() {
                self.info(|out| &mut out.functions, Info::DebugScope, &[scope]);
            }
            let [source, line, column] = self.describe_place(place);
            self.info(|out| &mut out.functions, Info::DebugLine, &[source, line, line, column, column]);
        } else {
            let operands = [self.file_name(place.file), place.line, place.column];
            self.out.functions.push(Opcode::Line, &operands, &[]);
        }
        lines.current = Some(place);
    }

    fn info(&mut self, section: fn(&mut Writer) -> &mut Section, instruction: Info, operands: &[Word]) -> Word {
        self.require_extension(Extension::NON_SEMANTIC_INFO);
        let (void, set) = (self.ty(TypeId::VOID), self.out.instruction_set("NonSemantic.Shader.DebugInfo.100"));
        let id = self.out.new_id();
        section(&mut self.out).push(Opcode::ExtInst, &[void, id, set, instruction as Word], operands);
        id
    }

    fn global_info(&mut self, instruction: Info, operands: &[Word]) -> Word {
        self.info(|out| &mut out.declarations, instruction, operands)
    }

    fn describe_place(&mut self, place: Location<'a>) -> [Word; 3] {
        [self.describe_file(place.file), self.u32(place.line), self.u32(place.column)]
    }

    fn describe_file(&mut self, name: &'a str) -> Word {
        if let Some(&known) = self.files.described.get(name) {
            return known;
        }
        let texts = if self.options.debug.source { self.files.sources.texts() } else { Vec::new() };
        let text = texts.into_iter().filter(|file| file.0 == name).take(1).flat_map(|file| pieces(file.1));
        let strings: Vec<Word> =
            [self.file_name(name)].into_iter().chain(text.map(|piece| self.out.string(piece))).collect();
        let (first, rest) = strings.split_at(strings.len().min(2));
        let source = self.global_info(Info::DebugSource, first);
        for &piece in rest {
            self.global_info(Info::DebugSourceContinued, &[piece]);
        }
        self.files.described.insert(name, source);
        source
    }

    fn describe_unit(&mut self, source: Word) -> Word {
        const VERSION: u32 = 1;
        const DWARF_VERSION: u32 = 4;
        if let Some(unit) = self.files.unit {
            return unit;
        }
        let operands = [self.u32(VERSION), self.u32(DWARF_VERSION), source, self.u32(SourceLanguage::HLSL as u32)];
        let unit = self.global_info(Info::DebugCompilationUnit, &operands);
        *self.files.unit.insert(unit)
    }

    fn describe_function(&mut self, function: &Function, id: Word, start: Location<'a>) -> Word {
        const IS_PUBLIC: u32 = 3;
        let [source, line, column] = self.describe_place(start);
        let (unit, flags, void) = (self.describe_unit(source), self.u32(IS_PUBLIC), self.ty(TypeId::VOID));
        let name = self.out.string(self.entry.point.map_or(&function.name, |point| &point.name));
        let ty = self.global_info(Info::DebugTypeFunction, &[flags, void]);
        let scope = self.global_info(Info::DebugFunction, &[name, ty, source, line, column, unit, name, flags, line]);
        if self.entry.point.is_some() {
            let (tool, arguments) = (self.out.string("hilsa"), self.out.string(""));
            self.global_info(Info::DebugEntryPoint, &[scope, unit, tool, arguments]);
        }
        self.info(|out| &mut out.functions, Info::DebugFunctionDefinition, &[scope, id]);
        scope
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
