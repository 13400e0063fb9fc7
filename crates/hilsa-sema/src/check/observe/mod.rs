//! Records what names stand for. Each `observe_*` costs a compile one test, and decides nothing.

mod completion;

use hilsa_core::{Id, Span};
use hilsa_syntax::ast::{self, DeclKind};
use hilsa_syntax::{Symbol, sym};

use smallvec::SmallVec;

use super::Checker;
use super::names::{Entity, GLOBAL, Overload, ScopeId, Wanted};
use crate::observer::{Observations, Occurrence, Purpose, Referent, Role};
use crate::{ExprId, ExprKind, FunctionId, Type, TypeId, builtins};

/// Where a name is looked up.
#[derive(Clone, Copy)]
enum Origin {
    /// In this scope and those around it.
    Within(ScopeId),
    /// After a `::` or a `.`.
    MemberOf(ScopeId),
}

impl Checker<'_> {
    /// A name that was looked up, after the `::` of `qualifier` if it has one.
    #[inline]
    pub(super) fn observe_name(&mut self, name: Symbol, qualifier: Option<ScopeId>, found: Option<Entity>, span: Span) {
        if self.observations.is_some() {
            self.record_name(name, qualifier.map_or(Origin::Within(self.context.scope), Origin::MemberOf), found, span);
        }
    }

    /// A name after the `.` of an object of type `ty`.
    #[inline]
    pub(super) fn observe_member(&mut self, ty: TypeId, name: ast::Name, span: Span) {
        if self.observations.is_some() {
            self.record_member(ty, name, span);
        }
    }

    /// The overload that a call chose.
    #[inline]
    pub(super) fn observe_call(&mut self, callee: Id<ast::Expr>, call: ExprId) {
        if self.observations.is_some() {
            self.record_call(callee, call);
        }
    }

    #[inline]
    pub(super) fn observe_declaration(&mut self, name: Symbol, entity: Entity, span: Span) {
        if self.observations.is_some() && !matches!(entity, Entity::Functions(_)) {
            self.record(name, span, Role::Declaration, (self.referent(entity), span));
        }
    }

    #[inline]
    pub(super) fn observe_overload(&mut self, name: Symbol, overload: Overload, span: Span) {
        if self.observations.is_some() {
            self.record(name, span, Role::Declaration, self.overload_referent(overload));
        }
    }

    /// A declaration that may have repeated an earlier one, and so bound no name of its own.
    #[inline]
    pub(super) fn observe_redeclaration(&mut self, id: Id<ast::Decl>) {
        if self.observations.is_some() {
            self.record_redeclaration(id);
        }
    }

    /// Whether an editor has the answer that it asked for.
    pub(super) fn has_completed(&self) -> bool {
        self.observations.as_ref().is_some_and(|observations| observations.completion.is_some())
    }

    /// Settles what only the end of the input decides, and hands the symbols over.
    pub(super) fn finish_observations(&mut self) {
        let Some(purpose) = self.observations.as_ref().map(|observations| observations.purpose) else { return };
        let has_trials =
            purpose != Purpose::Diagnostics && self.has_templates() && !self.has_completed() && !self.halted;
        if has_trials {
            self.try_unused_templates();
        }
        // A cursor that no lookup met still sees the global names.
        if purpose == Purpose::Completion {
            self.record_name(sym::CURSOR, Origin::Within(GLOBAL), None, Span::NONE);
        }
        let Some(observations) = self.observations.take() else { return };
        if self.halted {
            return *observations = Observations::default();
        }
        for occurrence in &mut observations.occurrences {
            if let Referent::Function(function) = occurrence.referent {
                occurrence.declared_at = self.overload_referent(Overload::Function(function)).1;
            }
        }
        (observations.has_templates, observations.has_trials) = (self.has_templates(), has_trials);
        observations.symbols = self.ast.symbols.clone();
    }

    fn record(&mut self, name: Symbol, span: Span, role: Role, (referent, declared_at): (Referent, Span)) {
        if let Some(observations) = self.observations.as_mut().filter(|_| name != sym::EMPTY) {
            observations.occurrences.push(Occurrence { name, span, role, referent, declared_at });
        }
    }

    #[inline(never)]
    fn record_name(&mut self, name: Symbol, origin: Origin, found: Option<Entity>, span: Span) {
        match found {
            None if name == sym::CURSOR => self.complete_at(Some(origin), None, span),
            None | Some(Entity::Ambiguous) => {}
            Some(Entity::Functions(id)) => {
                for index in 0..self.names.overloads[id].len() {
                    self.record(name, span, Role::Candidate, self.overload_referent(self.names.overloads[id][index].0));
                }
            }
            Some(entity) => match self.describe(name, origin, entity) {
                (Referent::BuiltinType, _) => {}
                intrinsic @ (Referent::Intrinsic { .. }, _) => self.record(name, span, Role::Candidate, intrinsic),
                described => self.record(name, span, Role::Use, described),
            },
        }
    }

    #[inline(never)]
    fn record_member(&mut self, ty: TypeId, name: ast::Name, span: Span) {
        let scope = match self.program.types.get(ty) {
            Type::Struct(_) => self.attempt(|this| this.member_scope(ty, span)).flatten(),
            _ => None,
        };
        if name.symbol == sym::CURSOR {
            self.complete_at(scope.map(Origin::MemberOf), Some(ty), span);
        } else if let Some(scope) = scope {
            let found = self.attempt(|this| this.struct_member(ty, name, span));
            self.record_name(name.symbol, Origin::MemberOf(scope), found, span);
        } else if builtins::find_method(&self.program.types, ty, self.text(name.symbol)).is_some() {
            let method = Referent::Intrinsic { object: Some(ty), chosen: None };
            self.record(name.symbol, span, Role::Candidate, (method, Span::NONE));
        }
    }

    #[inline(never)]
    fn record_call(&mut self, callee: Id<ast::Expr>, mut call: ExprId) {
        let ast::Expr { kind: ast::ExprKind::Name(name) | ast::ExprKind::Member { name, .. }, span } = self.ast[callee]
        else {
            return;
        };
        if let ExprKind::Comma(_, value) = self.program[call].kind {
            call = value;
        }
        // The name may also be a type, or an object with `operator()`.
        let text = self.text(name.symbol);
        let chosen = match self.program[call].kind {
            ExprKind::Call(function, _) if *self.program[function].name.base == *text => {
                self.overload_referent(Overload::Function(function))
            }
            ExprKind::Builtin(builtin, operands) if builtin.name() == text => {
                let object = builtin.has_object().then(|| self.program[self.program[operands][0]].ty);
                (Referent::Intrinsic { object, chosen: Some(builtin) }, Span::NONE)
            }
            _ => return,
        };
        self.record(name.symbol, span, Role::Use, chosen);
    }

    #[inline(never)]
    fn record_redeclaration(&mut self, id: Id<ast::Decl>) {
        let ast::Decl { kind, span, .. } = self.ast[id];
        let (name, wanted) = match kind {
            DeclKind::Record(record) => (self.ast[record].name, Wanted::Type),
            DeclKind::Enum(definition) => (ast::Name::plain(self.ast[definition].name), Wanted::Type),
            DeclKind::Alias { name, .. } => (ast::Name::plain(name), Wanted::Type),
            DeclKind::Variable(variable) => (self.ast[variable].name, Wanted::Anything),
            _ => return,
        };
        // Looking a name up records it.
        self.attempt(|this| this.find(name, wanted, span));
    }

    fn overload_referent(&self, overload: Overload) -> (Referent, Span) {
        match overload {
            Overload::Function(function) => (Referent::Function(function), self.function_declared_at(function)),
            Overload::Template(template) => (Referent::FunctionTemplate, self.templates[template].span),
        }
    }

    /// All instances and specialisations of a template count as that template.
    fn function_declared_at(&self, function: FunctionId) -> Span {
        let info = &self.decls.functions[function.index()];
        info.template.map_or(self.program[info.copy_of.unwrap_or(function)].span, |id| self.templates[id].span)
    }

    fn referent(&self, entity: Entity) -> Referent {
        match entity {
            Entity::Local(id) => Referent::Local(id),
            Entity::Global(id) => Referent::Global(id),
            Entity::Field(owner, index) => Referent::Field(owner, index),
            Entity::Functions(id) => self.overload_referent(self.names.overloads[id][0].0).0,
            Entity::Type(ty) => Referent::Type(ty),
            Entity::Template(_) => Referent::Template,
            Entity::Constant(number, ty) => Referent::Constant(number, ty),
            Entity::Namespace(_) => Referent::Namespace,
            Entity::Intrinsic(_) => Referent::Intrinsic { object: None, chosen: None },
            Entity::Promoted(..) | Entity::BuiltinStruct(_) | Entity::Object(_) => Referent::BuiltinType,
            _ => Referent::Other,
        }
    }

    /// What `name` stands for, given that it was found to be `entity`, and where that is declared.
    fn describe(&self, name: Symbol, origin: Origin, entity: Entity) -> (Referent, Span) {
        let declared_at = match entity {
            Entity::Functions(id) => return self.overload_referent(self.names.overloads[id][0].0),
            Entity::Local(id) => self.program[id].span,
            Entity::Global(id) => self.program[id].span,
            Entity::Field(owner, index) => self.program.types.structs[owner].fields[index as usize].span,
            Entity::Intrinsic(_) => Span::NONE,
            _ => self.names.declaration_of(&self.searched_scopes(origin), name, entity),
        };
        // A struct that a variable hides has no binding of its own.
        let declared_at = match entity {
            Entity::Type(ty) if declared_at == Span::NONE => {
                self.program.types.as_struct(ty).map_or(declared_at, |it| it.span)
            }
            _ => declared_at,
        };
        match self.referent(entity) {
            Referent::Type(_) if declared_at == Span::NONE => (Referent::BuiltinType, declared_at),
            referent => (referent, declared_at),
        }
    }

    fn searched_scopes(&self, origin: Origin) -> SmallVec<[ScopeId; 8]> {
        match origin {
            Origin::Within(scope) => self.names.with_bases_and_directives(self.names.chain(scope)),
            Origin::MemberOf(scope) => self.names.with_bases_and_directives([scope].into_iter()),
        }
    }
}
