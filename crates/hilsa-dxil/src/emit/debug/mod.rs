//! Debug information in the forms that DXC writes: the source, scopes, a place for each instruction, and variables.

mod code;
mod types;
mod variables;

use hilsa_bitcode::{self as ll, DebugNode, Metadata, MetadataId};
use hilsa_core::{Location, Sources, Span};
use hilsa_ir::debug::{self, CallId, Context, ScopeId, SourceGlobal, SourceTypeId, TypeKind, VariableId};
use rustc_hash::FxHashMap;

use super::Emitter;
use crate::DebugOptions;
use crate::metadata::PRODUCER;
use crate::program::Unit;

pub(crate) struct DebugInfo<'s> {
    sources: &'s dyn Sources,
    main_file: &'s str,
    source: &'s debug::DebugInfo,
    files: FxHashMap<&'s str, MetadataId>,
    subprograms: Vec<MetadataId>,
    enums: Vec<MetadataId>,
    types: FxHashMap<SourceTypeId, MetadataId>,
    /// The function being described, and its symbol.
    root: Option<(ll::FunctionId, MetadataId)>,
    /// Each scope with its file. One that is the root's own differs from its inlined copies.
    scopes: FxHashMap<(ScopeId, Option<ll::FunctionId>), (MetadataId, &'s str)>,
    calls: FxHashMap<CallId, MetadataId>,
    /// Those of the function being described, each with the place of its declaration.
    variables: FxHashMap<(VariableId, Context), (MetadataId, ll::Location)>,
    /// By the piece of a variable that each stands for.
    expressions: FxHashMap<Option<(u64, u64)>, MetadataId>,
    /// `llvm.dbg.value` and `llvm.dbg.declare`.
    intrinsics: [Option<ll::FunctionId>; 2],
}

fn node(module: &mut ll::Module, node: DebugNode) -> MetadataId {
    module.metadata(Metadata::Debug(node))
}

impl<'s> DebugInfo<'s> {
    pub fn new(sources: &'s dyn Sources, source: &'s debug::DebugInfo) -> Self {
        let (files, subprograms, enums, types, root, scopes, calls, variables, expressions, intrinsics) =
            Default::default();
        let main_file = sources.texts().first().map_or("", |&(name, _)| name);
        Self {
            sources,
            main_file,
            source,
            files,
            subprograms,
            enums,
            types,
            root,
            scopes,
            calls,
            variables,
            expressions,
            intrinsics,
        }
    }

    /// What has no place, such as a built-in type, is at line 0 of the main file.
    fn place(&self, span: Span) -> Location<'s> {
        self.sources.locate(span).unwrap_or(Location { file: self.main_file, line: 0, column: 0 })
    }

    fn file(&mut self, module: &mut ll::Module, path: &'s str) -> MetadataId {
        *self.files.entry(path).or_insert_with(|| {
            let [name, directory] = [path, ""].map(|text| module.md_string(text));
            node(module, DebugNode::File { name, directory })
        })
    }

    fn begin_function(&mut self, module: &mut ll::Module, unit: &Unit, id: ll::FunctionId) {
        self.root = Some((id, module.md_string(&unit.symbol)));
        self.calls.clear();
        self.variables.clear();
        if let Some(root) = unit.function.history.root(self.source) {
            self.scope(module, root);
        }
    }

    fn scope(&mut self, module: &mut ll::Module, context: Context) -> (MetadataId, &'s str) {
        let root = self.root.filter(|_| context.call.is_none());
        let key = (context.scope, root.map(|root| root.0));
        if let Some(&known) = self.scopes.get(&key) {
            return known;
        }
        let own = &self.source.scopes[context.scope];
        let Location { file: path, line, column } = self.place(own.span);
        let file = self.file(module, path);
        let described = match (own.parent, &own.signature) {
            (Some(parent), _) => {
                let scope = self.scope(module, Context { scope: parent, ..context }).0;
                node(module, DebugNode::LexicalBlock { scope, file, line, column })
            }
            (None, signature) => {
                let signature = signature.as_ref().expect("the outermost scope is a function");
                let types = [signature.result].into_iter().chain(signature.parameters.iter().copied().map(Some));
                let types: Vec<_> = types.map(|ty| Some(self.ty(module, ty?))).collect();
                let (types, name) = (module.md_node(types), module.md_string(&signature.name));
                let (ty, linkage_name) =
                    (node(module, DebugNode::SubroutineType { types }), root.map_or(name, |root| root.1));
                let function = root.map(|root| module.md_value(ll::Value::Function(root.0)));
                let subprogram = node(module, DebugNode::Subprogram { name, linkage_name, file, line, ty, function });
                self.subprograms.push(subprogram);
                subprogram
            }
        };
        self.scopes.insert(key, (described, path));
        (described, path)
    }

    /// A location has no file of its own, so code from another file than its scope's gets a block in that file.
    fn location(&mut self, module: &mut ll::Module, at: Location<'s>, context: Context) -> ll::Location {
        let (mut scope, path) = self.scope(module, context);
        if path != at.file {
            let file = self.file(module, at.file);
            scope = node(module, DebugNode::LexicalBlock { scope, file, line: at.line, column: 0 });
        }
        ll::Location {
            line: at.line,
            column: at.column,
            scope,
            inlined_at: context.call.map(|call| self.call(module, call)),
        }
    }

    fn call(&mut self, module: &mut ll::Module, id: CallId) -> MetadataId {
        if let Some(&known) = self.calls.get(&id) {
            return known;
        }
        let call = self.source.calls[id];
        let location = self.location(module, self.place(call.span), call.caller);
        let described = node(module, DebugNode::Call(location));
        self.calls.insert(id, described);
        described
    }

    /// Memory that has been cut into a piece for each field cannot be named as one variable.
    fn global(&mut self, out: &mut Emitter, global: &SourceGlobal) -> MetadataId {
        let mut element = &self.source.types[global.ty].kind;
        while let &TypeKind::Array(inner, _) = element {
            element = &self.source.types[inner].kind;
        }
        let pool = &out.program.pool;
        let is_flat = |id| pool.globals[id].space == hilsa_ir::Space::Shared && !matches!(element, TypeKind::Struct(_));
        let pieces = out
            .globals
            .iter()
            .filter(|(id, _)| global.memory.is_some_and(is_flat) && pool.globals[**id].span == global.span);
        let (memory, module) = (pieces.min_by_key(|piece| piece.0).map(|piece| *piece.1), &mut out.module);
        let (at, name, ty) = (self.place(global.span), module.md_string(&global.name), self.ty(module, global.ty));
        let (file, variable) = (self.file(module, at.file), memory.map(|memory| module.md_value(memory)));
        node(module, DebugNode::GlobalVariable { name, file, line: at.line, ty, variable })
    }

    /// Adds the compile unit, and all that a debugger needs to compile the shader again.
    pub fn finish(mut self, out: &mut Emitter, options: &DebugOptions) {
        const WARN_ON_MISMATCH: u32 = 2;
        let globals: Vec<_> = self.source.globals.iter().map(|global| self.global(out, global)).collect();
        let (module, texts, main) = (&mut out.module, self.sources.texts(), self.main_file);
        let (file, producer) = (self.file(module, main), module.md_string(PRODUCER));
        let [enums, subprograms, globals] =
            [&self.enums, &self.subprograms, &globals].map(|list| module.md_node(list.iter().copied()));
        let unit = node(module, DebugNode::CompileUnit { file, producer, enums, subprograms, globals });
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
