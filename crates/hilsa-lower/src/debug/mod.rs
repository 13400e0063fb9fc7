//! Describes functions, scopes and variables for a debugger, and records what holds each variable.
//!
//! Nothing here makes code unless the detail is [complete](Detail::Complete).

mod types;

use hilsa_core::{LanguageVersion, Span};
use hilsa_ir::debug::{
    self, Change, Declaration, Detail, LexicalScope, MAX_COMPONENTS, Origin, ScopeId, Signature, SourceGlobal,
    SourceTypeId, Variable, VariableId,
};
use hilsa_ir::{self as ir, Op, Space};
use hilsa_sema::{FunctionId, GlobalId, LocalId, Passing, StmtId, StmtKind, StmtList, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Lowerer;
use crate::place::{Location, Place};

/// A larger parameter is not read again at each statement.
const MAX_BORROWED_COMPONENTS: u32 = 64;

/// A function is lowered once for each form of its arguments, but described once.
#[derive(Default)]
pub struct Described {
    types: FxHashMap<TypeId, SourceTypeId>,
    functions: FxHashMap<FunctionId, ScopeId>,
    blocks: FxHashMap<StmtId, ScopeId>,
    variables: FxHashMap<Named, Option<VariableId>>,
    globals: FxHashSet<GlobalId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named {
    Local(LocalId),
    This(FunctionId),
    Static(GlobalId),
}

impl Lowerer<'_, '_> {
    pub fn is_described(&self) -> bool {
        self.cx.options.debug != Detail::None
    }

    pub fn begin_history(&mut self) {
        if self.is_described() {
            self.b.record(None, Change::None);
        }
    }

    pub fn enter_function(&mut self, id: FunctionId) {
        if self.is_described() {
            let scope = self.cx.described.functions.get(&id).copied().unwrap_or_else(|| self.describe_function(id));
            self.enter(scope, Change::None);
        }
    }

    fn enter(&mut self, scope: ScopeId, change: Change) {
        self.b.record(Some(debug::Context { scope, call: None }), change);
    }

    fn describe_function(&mut self, id: FunctionId) -> ScopeId {
        let program = self.program;
        let function = &program[id];
        let parameters = function.this.into_iter().chain(function.parameters.iter().map(|it| program[it.local].ty));
        let signature = Signature {
            name: function.name.to_string().into(),
            result: (function.result.unqualified() != TypeId::VOID).then(|| self.source_type(function.result)),
            parameters: parameters.map(|ty| self.source_type(ty)).collect(),
        };
        let scope =
            LexicalScope { span: function.span, parent: None, signature: Some(signature), variables: Vec::new() };
        let scope = self.b.pool.debug.scopes.push(scope);
        self.cx.described.functions.insert(id, scope);
        scope
    }

    /// Lowers the body of a function whose parameters have their places.
    pub fn described_body(&mut self, id: FunctionId, body: StmtId) {
        let (program, Some(context)) = (self.program, self.b.context()) else { return };
        let this = self.this.clone().map(|place| (Named::This(id), place, true));
        let parameters = program[id].parameters.iter().filter_map(|parameter| {
            Some((
                Named::Local(parameter.local),
                self.locals.get(&parameter.local)?.clone(),
                parameter.passing != Passing::In,
            ))
        });
        for (position, (named, place, is_borrowed)) in (1..).zip(this.into_iter().chain(parameters).collect::<Vec<_>>())
        {
            self.describe(named, Some(position), &place, is_borrowed);
        }
        if let StmtKind::Block(list) = program[body].kind {
            self.statements(&program[list]);
            let end = program[body].span.end;
            self.mark_statement(Span { start: end.saturating_sub(1), end });
        } else {
            self.bare_statement(body);
        }
        self.enter(context.scope, Change::Leave(context.scope));
    }

    /// Gives the variables of each `for` loop a scope of their own, if the language does.
    pub fn described_statements(&mut self, list: &[StmtId]) {
        let program = self.program;
        let run = |this: &mut Self, list: &[StmtId]| list.iter().for_each(|&id| this.bare_statement(id));
        let mut done = 0;
        for (position, &id) in list.iter().enumerate() {
            let span = program[id].span;
            let is_own = |&&earlier: &&StmtId| {
                matches!(program[earlier].kind, StmtKind::Declare(..))
                    && (span.start..span.end).contains(&program[earlier].span.start)
            };
            if matches!(program[id].kind, StmtKind::Loop { .. }) && self.cx.dialect.version >= LanguageVersion::V2021 {
                let first = position - list[done..position].iter().rev().take_while(is_own).count();
                if first < position {
                    run(self, &list[done..first]);
                    self.in_scope(id, |this| run(this, &list[first..=position]));
                    done = position + 1;
                }
            }
        }
        run(self, &list[done..]);
    }

    /// Runs `lower` in the lexical scope of a statement, if that declares anything.
    pub fn in_scope(&mut self, owner: StmtId, lower: impl FnOnce(&mut Self)) {
        let Some(outer) = self.b.context().filter(|_| self.declares(owner)) else { return lower(self) };
        let new = LexicalScope {
            span: self.program[owner].span,
            parent: Some(outer.scope),
            signature: None,
            variables: Vec::new(),
        };
        let scope = *self.cx.described.blocks.entry(owner).or_insert_with(|| self.b.pool.debug.scopes.push(new));
        self.enter(scope, Change::None);
        let borrowed = self.borrowed.len();
        lower(self);
        self.borrowed.truncate(borrowed);
        self.enter(outer.scope, Change::Leave(scope));
    }

    fn declares(&self, owner: StmtId) -> bool {
        let program = self.program;
        let has_declaration =
            |list: StmtList| program[list].iter().any(|&id| matches!(program[id].kind, StmtKind::Declare(..)));
        match &program[owner].kind {
            &StmtKind::Block(list) => has_declaration(list),
            StmtKind::Switch { cases, .. } => cases.iter().any(|case| has_declaration(case.body)),
            _ => true,
        }
    }

    /// Gives a debugger an instruction to stop at, even if the statement's own fold away.
    pub fn mark_statement(&mut self, span: Span) {
        if self.cx.options.debug != Detail::Complete || !self.b.is_reachable() {
            return;
        }
        for (variable, place) in self.borrowed.clone() {
            // The loads are no code of the source's, and get no line.
            self.b.location.state = None;
            let value = self.load(&place);
            self.b.bind(variable, Origin::Value(value));
        }
        self.at(span, |this| this.b.emit(Op::Statement, ir::TypeId::VOID, &[]));
    }

    pub fn describe_local(&mut self, id: LocalId) {
        if self.is_described()
            && let Some(place) = self.locals.get(&id).cloned()
        {
            self.describe(Named::Local(id), None, &place, false);
        }
    }

    /// For a static that the entry point has just given its first value.
    pub fn describe_static(&mut self, id: GlobalId, memory: ir::GlobalId) {
        if self.is_described()
            && let Some(variable) = self.variable_for(Named::Static(id), None)
        {
            let pointer = self.b.global(memory);
            self.b.bind(variable, Origin::Memory(pointer));
        }
    }

    pub fn describe_global(&mut self, id: GlobalId, memory: Option<ir::GlobalId>) {
        if self.is_described() && self.cx.described.globals.insert(id) {
            let global = &self.program[id];
            let (name, ty) = (global.name.to_string().into(), self.source_type(global.ty));
            self.b.pool.debug.globals.push(SourceGlobal { name, span: global.span, ty, memory });
        }
    }

    /// A borrowed place is the caller's, and may be one that no debugger can be pointed to, such as `list[i]`.
    fn describe(&mut self, named: Named, argument: Option<u32>, place: &Place, is_borrowed: bool) {
        let Some(variable) = self.variable_for(named, argument) else { return };
        let (origin, can_be_read) = match place.location {
            Location::Value(value) => (Origin::Value(value), false),
            Location::Memory(pointer) => match self.space(pointer) {
                Space::Output => (Origin::Unavailable, false),
                space => (Origin::Memory(pointer), is_borrowed || space == Space::Input),
            },
            Location::Varyings(_) => (Origin::Unavailable, !is_borrowed),
            _ => (Origin::Unavailable, false),
        };
        let is_small = self.b.pool.debug.variables[variable].components <= MAX_BORROWED_COMPONENTS;
        if self.cx.options.debug == Detail::Complete
            && can_be_read
            && is_small
            && !self.program.types.is_intangible(place.ty)
        {
            self.borrowed.push((variable, place.clone()));
        } else {
            self.b.bind(variable, origin);
        }
    }

    /// `None` for one that has no name, no value, or too large a value.
    fn variable_for(&mut self, named: Named, argument: Option<u32>) -> Option<VariableId> {
        if let Some(&known) = self.cx.described.variables.get(&named) {
            return known;
        }
        let (program, here) = (self.program, self.b.context().map(|context| context.scope));
        let (name, span, ty, scope) = match named {
            Named::Local(id) => (program[id].name.clone(), program[id].span, program[id].ty, Some(here?)),
            Named::This(id) => ("this".into(), program[id].span, program[id].this?, Some(here?)),
            Named::Static(id) => (program[id].name.to_string().into(), program[id].span, program[id].ty, None),
        };
        let (ty, debug) = (self.source_type(ty), &mut self.b.pool.debug);
        let components = debug.types[ty].components;
        let variable = (!name.is_empty() && (1..=MAX_COMPONENTS).contains(&components)).then(|| {
            debug
                .variables
                .push(Variable { components, declaration: Some(Declaration { name, span, ty, scope, argument }) })
        });
        scope.map_or(&mut debug.statics, |scope| &mut debug.scopes[scope].variables).extend(variable);
        self.cx.described.variables.insert(named, variable);
        variable
    }
}
