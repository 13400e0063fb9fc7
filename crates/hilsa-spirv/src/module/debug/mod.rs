//! What the module says about its source: the files, their text, where each instruction comes from, and variables.
//!
//! There are two forms. The core one is `OpSource` and `OpLine`. Debuggers step through the other, the instructions of
//! `NonSemantic.Shader.DebugInfo.100`, in which every number is a constant.

mod scopes;
mod types;
mod variables;

use hilsa_core::{Location, ShaderModel, Sources, Span};
use hilsa_ir::debug::{CallId, Context, ScopeId, SourceTypeId, Step, VariableId};
use hilsa_ir::{Function, TypeId, Value};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op as Opcode, SourceLanguage, Word};

use super::{Extension, ModuleEmitter};
use crate::DebugOptions;
use crate::writer::{MAX_INSTRUCTION_WORDS, Section, Words, Writer, string};

pub(super) struct Files<'a> {
    sources: &'a dyn Sources,
    model: ShaderModel,
    /// The string that names each file.
    names: FxHashMap<&'a str, Word>,
    /// The `DebugSource` of each file.
    described: FxHashMap<&'a str, Word>,
    unit: Option<Word>,
    /// Empty unless the options ask for the non-semantic form.
    texts: Vec<(&'a str, &'a str)>,
    /// The instruction that describes each thing.
    nodes: FxHashMap<Node, Word>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Scope(ScopeId),
    Call(CallId),
    Type(SourceTypeId),
    /// With its scope, since a static has one in each entry point.
    Variable(VariableId, ScopeId),
    EmptyExpression,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a dyn Sources, model: ShaderModel, options: &DebugOptions) -> Self {
        let texts = if options.non_semantic { sources.texts() } else { Vec::new() };
        let (names, described, unit, nodes) = Default::default();
        Self { sources, model, names, described, unit, texts, nodes }
    }
}

/// The place and the scope that hold for the next instruction.
#[derive(Default)]
pub(crate) struct Lines<'a> {
    place: Option<Location<'a>>,
    context: Option<Context>,
}

impl Lines<'_> {
    pub fn begin_block(&mut self) {
        *self = Self::default();
    }
}

/// The flags of a function, a type or a member.
const IS_PUBLIC: u32 = 3;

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
        // The non-semantic form has the arguments with each entry point, and a library may have none.
        let needs_arguments = debug.tool.is_some() || debug.non_semantic && self.out.entry_points.words.is_empty();
        let arguments = needs_arguments.then(|| format!("dxc-cl-option: {}", debug.arguments));
        for piece in debug.tool.iter().chain(&arguments).flat_map(|text| pieces(text)) {
            // SPIR-V 1.0 has no instruction for this, but a string needs no user.
            if self.has_version(1) {
                self.out.processes.push(Opcode::ModuleProcessed, &string(piece), &[])
            } else {
                _ = self.out.string(piece)
            }
        }
        if self.files.unit.is_some() {
            self.describe_globals();
        }
    }

    /// Describes the function whose code is about to be written, if the options ask for lines.
    pub fn begin_lines(&mut self, function: &Function, id: Word) -> Option<Lines<'a>> {
        if let Some(root) = function.history.root(&self.pool.debug) {
            self.define_function(root.scope, id);
        }
        (self.options.debug.line || !function.history.is_empty()).then(Lines::default)
    }

    /// Says in the core form where the next instruction comes from.
    pub fn write_line(&mut self, lines: &mut Lines<'a>, span: Span) {
        if let Some(place) = self.files.sources.locate(span).filter(|&place| lines.place.replace(place) != Some(place))
        {
            let operands = [self.file_name(place.file), place.line, place.column];
            self.out.functions.push(Opcode::Line, &operands, &[]);
        }
    }

    /// Updates the variables, and says where the next instruction comes from. `id_of` gives the ids that the code has.
    pub fn write_step(
        &mut self,
        lines: &mut Lines<'a>,
        function: &Function,
        step: &Step,
        span: Span,
        id_of: &dyn Fn(Value) -> Option<Word>,
    ) {
        let Some(context) = step.context else { return };
        for update in &step.updates {
            // RenderDoc shows an update only inside the scope that it stands in.
            self.enter(lines, update.context);
            self.write_update(function, update, id_of);
        }
        self.enter(lines, context);
        if let Some(place) = self.files.sources.locate(span).filter(|&place| lines.place.replace(place) != Some(place))
        {
            let [source, line, column] = self.describe_place(place);
            self.local_info(Info::DebugLine, &[source, line, line, column, column]);
        }
    }

    fn enter(&mut self, lines: &mut Lines<'a>, context: Context) {
        let Some(left) = Some(lines.context.replace(context)).filter(|&left| left != Some(context)) else { return };
        // A line of one function must not be a stop in another.
        if left.is_some_and(|left| left.call != context.call) && lines.place.take().is_some() {
            self.local_info(Info::DebugNoLine, &[]);
        }
        let operands: Words = [self.describe_scope(context.scope)]
            .into_iter()
            .chain(context.call.map(|call| self.describe_call(call)))
            .collect();
        self.local_info(Info::DebugScope, &operands);
    }

    fn local_info(&mut self, instruction: Info, operands: &[Word]) {
        self.info(|out| &mut out.functions, instruction, operands);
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

    /// The instruction for `node`, which `describe` makes the first time.
    fn once(&mut self, node: Node, describe: impl FnOnce(&mut Self) -> Word) -> Word {
        if let Some(&known) = self.files.nodes.get(&node) {
            return known;
        }
        let described = describe(self);
        self.files.nodes.insert(node, described);
        described
    }

    fn describe_place(&mut self, place: Location<'a>) -> [Word; 3] {
        [self.describe_file(place.file), self.u32(place.line), self.u32(place.column)]
    }

    fn describe_file(&mut self, name: &'a str) -> Word {
        if let Some(&known) = self.files.described.get(name) {
            return known;
        }
        let text = self.files.texts.iter().find(|file| self.options.debug.source && file.0 == name).map(|file| file.1);
        let text = text.into_iter().flat_map(pieces);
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

    /// What has no place, such as a built-in type, is at line 0 of the main file.
    fn describe_span(&mut self, span: Span) -> [Word; 3] {
        let main = self.files.texts.first().map_or("", |file| file.0);
        self.describe_place(self.files.sources.locate(span).unwrap_or(Location { file: main, line: 0, column: 0 }))
    }

    /// With the source, every file that was read belongs to it, so that a debugger can compile the shader again.
    fn describe_unit(&mut self) -> Word {
        const VERSION: u32 = 1;
        const DWARF_VERSION: u32 = 4;
        if let Some(unit) = self.files.unit {
            return unit;
        }
        let [source, ..] = self.describe_span(Span::NONE);
        for (name, _) in if self.options.debug.source { self.files.texts.clone() } else { Vec::new() } {
            self.describe_file(name);
        }
        let operands = [self.u32(VERSION), self.u32(DWARF_VERSION), source, self.u32(SourceLanguage::HLSL as u32)];
        let unit = self.global_info(Info::DebugCompilationUnit, &operands);
        *self.files.unit.insert(unit)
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
