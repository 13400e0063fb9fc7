//! Declaring names, and resolving them as they are written: qualified, and with template arguments.

use hilsa_core::{Code, Diagnostic, Id, Span};
use hilsa_syntax::ast::{self, Qualifier};
use hilsa_syntax::{Symbol, sym};
use smallvec::SmallVec;

use super::{Binding, Entity, GLOBAL, Overload, ScopeId, ScopeKind, Wanted, predeclared};
use crate::check::{Checked, Checker, Failed, fail};
use crate::suggest::suggest;
use crate::{Name, Type, TypeId, builtins, warnings};

impl Checker<'_> {
    /// The scope that declarations go into.
    pub fn owner(&self) -> ScopeId {
        self.names.owner(self.context.scope)
    }

    pub fn qualified_name(&self, symbol: Symbol) -> Name {
        Name { scope: self.names.path(self.context.scope), base: self.text(symbol).into() }
    }

    /// Gives a new name its meaning in the current scope.
    #[inline]
    pub fn declare(&mut self, symbol: Symbol, entity: Entity, span: Span) -> Checked<()> {
        self.observe_declaration(symbol, entity, span);
        let scope = self.owner();
        match self.names.binding(scope, symbol) {
            _ if symbol == sym::EMPTY => {}
            _ if self.is_taken(scope, symbol, entity) => {
                fail!(self, Code::Redefinition, span, "`{}` is built in, and cannot be declared", self.text(symbol))
            }
            None => _ = self.names.bind(scope, symbol, entity, span),
            Some(&earlier) => self.declare_again(symbol, entity, span, earlier)?,
        }
        Ok(())
    }

    #[inline]
    fn is_taken(&self, scope: ScopeId, symbol: Symbol, entity: Entity) -> bool {
        match symbol {
            _ if entity == Entity::Broken => false,
            sym::VOID | sym::BOOL | sym::INT | sym::FLOAT | sym::DOUBLE => true,
            sym::UINT | sym::DWORD => scope == GLOBAL && entity != Entity::Type(TypeId::UINT),
            sym::VECTOR | sym::MATRIX | sym::STRING | sym::CONSTANT_BUFFER | sym::TEXTURE_BUFFER => scope == GLOBAL,
            sym::PRECISE => matches!(entity, Entity::Type(_)),
            _ => false,
        }
    }

    #[inline(never)]
    fn declare_again(&mut self, symbol: Symbol, entity: Entity, span: Span, earlier: Binding) -> Checked<()> {
        let scope = self.owner();
        let is_tag = |ty| matches!(self.program.types.get(ty), Type::Struct(_) | Type::Enum(_));
        let (entity, hidden) = match (earlier.entity, entity) {
            (old, new) if old == new => return Ok(()),
            (Entity::Broken, _) | (_, Entity::Broken) => (entity, None),
            (Entity::Type(_), Entity::Type(_)) if !self.is_injected(scope, earlier.entity) => {
                return Err(self.redefinition(symbol, span, earlier.span));
            }
            (Entity::Type(ty), _) if is_tag(ty) => (entity, Some(ty)),
            (Entity::Global(_) | Entity::Functions(_) | Entity::Field(..), Entity::Type(ty)) if is_tag(ty) => {
                (earlier.entity, Some(ty))
            }
            (Entity::Local(old), Entity::Local(_))
                if self.context.leaks_locals || self.decls.leaked_locals.contains(&old) =>
            {
                let message =
                    format!("`{}` is declared again in the scope that a `for` loop shares", self.text(symbol));
                self.warn(warnings::FOR_REDEFINITION, span, message);
                (entity, None)
            }
            _ => return Err(self.redefinition(symbol, span, earlier.span)),
        };
        self.names.bind(scope, symbol, entity, span).hidden = hidden;
        Ok(())
    }

    /// Whether `entity` is the name that a struct has inside itself.
    fn is_injected(&self, scope: ScopeId, entity: Entity) -> bool {
        let (ScopeKind::Record(id), Entity::Type(ty)) = (self.names.scopes[scope].kind, entity) else { return false };
        self.program.types.get(ty) == Type::Struct(id)
    }

    pub fn redefinition(&mut self, symbol: Symbol, span: Span, earlier: Span) -> Failed {
        let error = Diagnostic::error(Code::Redefinition, span, format!("redefinition of `{}`", self.text(symbol)));
        self.report(error.related(earlier, "first declared here"))
    }

    /// The functions of a name that the current scope itself declares.
    pub fn own_overloads(&self, symbol: Symbol) -> SmallVec<[Overload; 8]> {
        match self.names.binding(self.owner(), symbol).map(|binding| binding.entity) {
            Some(Entity::Functions(id)) => self.names.overloads[id].iter().map(|entry| entry.0).collect(),
            _ => SmallVec::new(),
        }
    }

    pub fn declare_overload(&mut self, symbol: Symbol, overload: Overload, span: Span) -> Checked<()> {
        self.observe_overload(symbol, overload, span);
        let in_namespace = self.names.scopes[self.owner()].kind == ScopeKind::Namespace;
        let entry = (overload, if in_namespace { self.names.current_order } else { 0 });
        if let Some(Entity::Functions(id)) = self.names.binding(self.owner(), symbol).map(|binding| binding.entity) {
            self.names.overloads[id].push(entry);
            return Ok(());
        }
        let id = self.names.overloads.push([entry].into());
        self.declare(symbol, Entity::Functions(id), span)
    }

    /// What a name means, leaving its own template arguments aside, or `None` if it is not declared.
    #[inline]
    pub fn find(&mut self, name: ast::Name, wanted: Wanted, span: Span) -> Checked<Option<Entity>> {
        let qualifier = name.qualifier.map(|qualifier| self.qualifier(qualifier, span)).transpose()?;
        let found = match qualifier {
            None => self.names.find(&self.ast.symbols, self.context.scope, name.symbol, wanted),
            Some(scope) => self.find_in(scope, name.symbol, wanted),
        };
        self.observe_name(name.symbol, qualifier, found, span);
        match found {
            Some(Entity::Broken) => Err(Failed),
            Some(Entity::Ambiguous) => {
                fail!(self, Code::AmbiguousName, span, "`{}` is declared in several namespaces", self.text(name.symbol))
            }
            _ => Ok(found),
        }
    }

    pub fn find_in(&mut self, scope: ScopeId, symbol: Symbol, wanted: Wanted) -> Option<Entity> {
        let last_visible = self.names.last_visible(self.context.scope);
        self.names.find_in(&self.ast.symbols, scope, symbol, wanted, last_visible)
    }

    /// Like [`find`](Self::find), for a name that must be declared.
    #[inline]
    pub fn look_up(&mut self, name: ast::Name, wanted: Wanted, span: Span) -> Checked<Entity> {
        self.find(name, wanted, span)?.ok_or_else(|| self.undeclared(name, wanted, span))
    }

    /// What a plain name means, if that takes no search. It is lent, since copying an entity through the layers of
    /// [`Self::resolve`] takes longer than finding it. An observed name always takes that way.
    #[inline(always)]
    pub fn lookup_fast(&self, name: ast::Name) -> Option<&Entity> {
        self.names.lookup_fast(self.context.scope, name.as_plain().filter(|_| self.observations.is_none())?)
    }

    /// Looks a name up and instantiates it.
    pub fn resolve(&mut self, name: ast::Name, wanted: Wanted, span: Span) -> Checked<Entity> {
        let entity = self.look_up(name, wanted, span)?;
        self.apply_arguments(entity, name, span)
    }

    /// Instantiates a template of a type or variable. A function keeps its arguments for the call.
    #[inline]
    pub fn apply_arguments(&mut self, entity: Entity, name: ast::Name, span: Span) -> Checked<Entity> {
        match (entity, name.args) {
            (Entity::Local(_) | Entity::Type(_) | Entity::Global(_) | Entity::Field(..), None)
            | (Entity::Functions(_) | Entity::Intrinsic(_), _) => Ok(entity),
            _ => self.instance_of(entity, name, span),
        }
    }

    #[inline(never)]
    fn instance_of(&mut self, entity: Entity, name: ast::Name, span: Span) -> Checked<Entity> {
        match (entity, name.args) {
            (Entity::Undeduced(_), _) => {
                fail!(self, Code::UndeclaredName, span, "`{}` is not known yet", self.text(name.symbol))
            }
            (Entity::BuiltinStruct(which), None) => Ok(Entity::Type(self.program.types.builtin_struct(which))),
            (Entity::Promoted(scalar, shape), None) => {
                let ty = TypeId::new(scalar, shape);
                let message = format!(
                    "`{}` is promoted to {}",
                    self.text(name.symbol),
                    self.show(ty.with_scalar(scalar.canonical()))
                );
                self.warn(warnings::MIN_PRECISION, span, message);
                Ok(Entity::Type(ty))
            }
            (Entity::Object(template), written) => {
                let arguments = self.written_arguments(written.unwrap_or_default())?;
                self.object_type(template, &arguments, span).map(Entity::Type)
            }
            (_, None) if !matches!(entity, Entity::Template(_)) => Ok(entity),
            (_, written) => {
                let Some(template) = self.template_named_by(entity) else {
                    fail!(self, Code::WrongKindOfName, span, "`{}` is not a template", self.text(name.symbol))
                };
                let arguments = self.template_arguments(template, written.unwrap_or_default(), span)?;
                self.instantiate(template, arguments, span)
            }
        }
    }

    /// The scope that stands before a `::`.
    pub fn qualifier(&mut self, qualifier: Id<Qualifier>, span: Span) -> Checked<ScopeId> {
        let (ty, span) = match self.ast[qualifier] {
            Qualifier::Global => return Ok(GLOBAL),
            Qualifier::Decltype(value) => (self.declared_type(value)?, span),
            Qualifier::Name(name, span) => match self.resolve(name, Wanted::Type, span)? {
                Entity::Namespace(scope) => return Ok(scope),
                Entity::Type(ty) => (ty, span),
                _ => fail!(
                    self,
                    Code::WrongKindOfName,
                    span,
                    "`{}` is not a namespace, struct or enum",
                    self.text(name.symbol)
                ),
            },
        };
        match self.member_scope(ty, span)? {
            Some(scope) => Ok(scope),
            None => fail!(self, Code::WrongKindOfName, span, "{} has no members to name with `::`", self.show(ty)),
        }
    }

    #[cold]
    pub fn undeclared(&mut self, name: ast::Name, wanted: Wanted, span: Span) -> Failed {
        if self.is_silent() || self.lacks_header {
            return Failed;
        }
        let qualifier = name.qualifier.and_then(|qualifier| self.attempt(|this| this.qualifier(qualifier, span)));
        let is_value =
            wanted == Wanted::Type && self.attempt(|this| this.look_up(name, Wanted::Anything, span)).is_some();
        let owner = qualifier.and_then(|scope| match self.names.scopes[scope].kind {
            ScopeKind::Record(id) => {
                let ty = self.program.types.intern(Type::Struct(id));
                Some(self.program.types.display(ty).to_string())
            }
            _ => self.names.path(scope).map(|path| path.to_string()),
        });
        let text = self.text(name.symbol);
        let message = match owner {
            _ if is_value => format!("`{text}` is not a type"),
            Some(path) => format!("`{path}` has no member named `{text}`"),
            None if wanted == Wanted::Type => format!("unknown type name `{text}`"),
            None => format!("use of undeclared identifier `{text}`"),
        };
        let mut error = Diagnostic::error(
            Code::UndeclaredName,
            span,
            predeclared::explain_absence(&self.dialect, text).unwrap_or(message),
        );
        if self.wants_suggestions() {
            let scopes = qualifier.map_or_else(|| self.names.chain(self.context.scope).collect(), |scope| vec![scope]);
            let declared = self.names.symbols_in(&scopes).map(|symbol| self.text(symbol));
            let mut builtin = builtins::names(&self.program.types, None);
            builtin.extend(predeclared::constant_names());
            error = suggest(error, text, declared.chain(builtin.into_iter().filter(|_| qualifier.is_none())));
        }
        self.report(error)
    }
}
