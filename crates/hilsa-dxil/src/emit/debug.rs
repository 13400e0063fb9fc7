//! Debug information: the source text, and a line for each instruction. Variables are not described.

use hilsa_bitcode::DebugField::{Number, Reference};
use hilsa_bitcode::{self as ll, DebugField, DebugKind, Metadata, MetadataId};
use hilsa_core::{Sources, Span};
use rustc_hash::FxHashMap;

use crate::DebugOptions;
use crate::metadata::PRODUCER;
use crate::program::Unit;

const NONE: DebugField = Reference(None);
const NO: DebugField = Number(0);
const YES: DebugField = Number(1);

pub(crate) struct DebugInfo<'s> {
    sources: &'s dyn Sources,
    subprograms: Vec<MetadataId>,
    /// The current function's scope in each file from which it has code.
    scopes: FxHashMap<&'s str, MetadataId>,
    /// The lanes of an operation ask for the same place one after the other.
    latest: (Span, Option<ll::Location>),
}

fn node<const N: usize>(
    module: &mut ll::Module,
    kind: DebugKind,
    is_distinct: bool,
    fields: [DebugField; N],
) -> MetadataId {
    module.metadata(Metadata::Debug(kind, [Number(is_distinct.into())].into_iter().chain(fields).collect()))
}

fn file(module: &mut ll::Module, name: &str) -> DebugField {
    let fields = [name, ""].map(|text| Reference(Some(module.md_string(text))));
    Reference(Some(node(module, DebugKind::File, false, fields)))
}

impl<'s> DebugInfo<'s> {
    pub fn new(sources: &'s dyn Sources) -> Self {
        Self { sources, subprograms: Vec::new(), scopes: FxHashMap::default(), latest: (Span::NONE, None) }
    }

    /// Gives the function's own place, which is that of all code that has none.
    pub(super) fn begin_function(&mut self, module: &mut ll::Module, unit: &Unit, id: ll::FunctionId) -> ll::Location {
        const PROTOTYPED: DebugField = Number(1 << 8);
        let (name, line, column) =
            self.sources.locate(unit.function.span).map_or(("", 0, 0), |at| (at.file, at.line, at.column));
        let (file, at) = (file(module, name), Number(line.into()));
        let types = Reference(Some(module.md_node([None])));
        let ty = Reference(Some(node(module, DebugKind::SubroutineType, false, [NO, types])));
        let [plain, symbol] = [&unit.function.name, &unit.symbol].map(|text| Reference(Some(module.md_string(text))));
        let function = Reference(Some(module.md_value(ll::Value::Function(id))));
        let fields =
            [file, plain, symbol, file, at, ty, NO, YES, at, NONE, NO, NO, PROTOTYPED, NO, function, NONE, NONE, NONE];
        let scope = node(module, DebugKind::Subprogram, false, fields);
        self.subprograms.push(scope);
        (self.scopes, self.latest) = ([(name, scope)].into_iter().collect(), (Span::NONE, None));
        ll::Location { line, column, scope }
    }

    pub(super) fn locate(&mut self, module: &mut ll::Module, span: Span) -> Option<ll::Location> {
        if self.latest.0 != span {
            let location = self.sources.locate(span).map(|at| {
                let scope = *self.scopes.entry(at.file).or_insert_with(|| {
                    let (function, file) = (Reference(self.subprograms.last().copied()), file(module, at.file));
                    let fields = [function, file, Number(at.line.into()), Number(at.column.into())];
                    node(module, DebugKind::LexicalBlock, true, fields)
                });
                ll::Location { line: at.line, column: at.column, scope }
            });
            self.latest = (span, location);
        }
        self.latest.1
    }

    /// Adds the compile unit, and all that a debugger needs to compile the shader again.
    pub fn finish(self, module: &mut ll::Module, options: &DebugOptions) {
        const C_PLUS_PLUS: DebugField = Number(4);
        const WARN_ON_MISMATCH: u32 = 2;
        let texts = self.sources.texts();
        let main = texts.first().map_or("", |&(name, _)| name);
        let (main_file, producer) = (file(module, main), Reference(Some(module.md_string(PRODUCER))));
        let [empty, functions] =
            [&[][..], &self.subprograms].map(|list| Reference(Some(module.md_node(list.iter().copied()))));
        let fields =
            [C_PLUS_PLUS, main_file, producer, NO, NONE, NO, NONE, YES, empty, NONE, functions, NONE, NONE, NO];
        let unit = node(module, DebugKind::CompileUnit, true, fields);
        module.name_metadata("llvm.dbg.cu", &[unit]);
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
            let operands = [module.md_i32(WARN_ON_MISMATCH), module.md_string(name), module.md_i32(version)];
            module.md_node(operands)
        });
        module.name_metadata("llvm.module.flags", &flags);

        let mut strings = |texts: &mut dyn Iterator<Item = &str>| {
            let operands: Vec<_> = texts.map(|text| module.md_string(text)).collect();
            module.md_node(operands)
        };
        let contents = texts.iter().map(|&(name, text)| strings(&mut [name, text].into_iter())).collect();
        let lists = [
            ("dx.source.contents", contents),
            ("dx.source.defines", vec![strings(&mut options.defines.iter().map(String::as_str))]),
            ("dx.source.mainFileName", vec![strings(&mut [main].into_iter())]),
            ("dx.source.args", vec![strings(&mut options.arguments.iter().map(String::as_str))]),
        ];
        lists.into_iter().for_each(|(name, nodes)| module.name_metadata(name, &nodes));
    }
}
