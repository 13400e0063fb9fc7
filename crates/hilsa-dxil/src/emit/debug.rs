//! Debug information: the source text, and a line for each instruction. Variables are not described.

use hilsa_bitcode::{self as ll, DebugNode, Metadata, MetadataId};
use hilsa_core::{Sources, Span};
use rustc_hash::FxHashMap;

use crate::DebugOptions;
use crate::metadata::PRODUCER;
use crate::program::Unit;

pub(crate) struct DebugInfo<'s> {
    sources: &'s dyn Sources,
    subprograms: Vec<MetadataId>,
    /// The current function's scope in each file from which it has code.
    scopes: FxHashMap<&'s str, MetadataId>,
    /// The lanes of an operation ask for the same place one after the other.
    latest: (Span, Option<ll::Location>),
}

fn node(module: &mut ll::Module, node: DebugNode) -> MetadataId {
    module.metadata(Metadata::Debug(node))
}

fn file(module: &mut ll::Module, name: &str) -> MetadataId {
    let [name, directory] = [name, ""].map(|text| module.md_string(text));
    node(module, DebugNode::File { name, directory })
}

impl<'s> DebugInfo<'s> {
    pub fn new(sources: &'s dyn Sources) -> Self {
        Self { sources, subprograms: Vec::new(), scopes: FxHashMap::default(), latest: (Span::NONE, None) }
    }

    /// Gives the function's own place, which is that of all code that has none.
    pub(super) fn begin_function(&mut self, module: &mut ll::Module, unit: &Unit, id: ll::FunctionId) -> ll::Location {
        let (path, line, column) =
            self.sources.locate(unit.function.span).map_or(("", 0, 0), |at| (at.file, at.line, at.column));
        let (file, types) = (file(module, path), module.md_node([None]));
        let ty = node(module, DebugNode::SubroutineType { types });
        let [name, linkage_name] = [&unit.function.name, &unit.symbol].map(|text| module.md_string(text));
        let function = module.md_value(ll::Value::Function(id));
        let scope = node(module, DebugNode::Subprogram { name, linkage_name, file, line, ty, function });
        self.subprograms.push(scope);
        (self.scopes, self.latest) = ([(path, scope)].into_iter().collect(), (Span::NONE, None));
        ll::Location { line, column, scope }
    }

    pub(super) fn locate(&mut self, module: &mut ll::Module, span: Span) -> Option<ll::Location> {
        if self.latest.0 != span {
            let location = self.sources.locate(span).map(|at| {
                let scope = *self.scopes.entry(at.file).or_insert_with(|| {
                    let scope = *self.subprograms.last().expect("a function has begun");
                    let file = file(module, at.file);
                    node(module, DebugNode::LexicalBlock { scope, file, line: at.line, column: at.column })
                });
                ll::Location { line: at.line, column: at.column, scope }
            });
            self.latest = (span, location);
        }
        self.latest.1
    }

    /// Adds the compile unit, and all that a debugger needs to compile the shader again.
    pub fn finish(self, module: &mut ll::Module, options: &DebugOptions) {
        const WARN_ON_MISMATCH: u32 = 2;
        let texts = self.sources.texts();
        let main = texts.first().map_or("", |&(name, _)| name);
        let (file, producer) = (file(module, main), module.md_string(PRODUCER));
        let [enums, subprograms] = [&[][..], &self.subprograms].map(|list| module.md_node(list.iter().copied()));
        let unit = node(module, DebugNode::CompileUnit { file, producer, enums, subprograms });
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
