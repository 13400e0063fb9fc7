//! Finding a name in a scope, its bases, the scopes around it and the namespaces that they use.

use hilsa_core::{Span, stack};
use hilsa_syntax::{Symbol, Symbols};
use smallvec::SmallVec;

use super::{Binding, DeclOrder, Entity, GLOBAL, Names, Overloads, PREDECLARED, STD, ScopeId, ScopeKind, predeclared};

type Scopes = SmallVec<[ScopeId; 8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Anything,
    /// A type, a template or a namespace; variables and functions are passed over.
    Type,
}

#[derive(Clone, Copy)]
struct Query<'a> {
    symbols: &'a Symbols,
    symbol: Symbol,
    wanted: Wanted,
    last_visible: DeclOrder,
}

impl Entity {
    fn is_value(self) -> bool {
        matches!(
            self,
            Self::Functions(_)
                | Self::Intrinsic(_)
                | Self::Local(_)
                | Self::Global(_)
                | Self::Field(..)
                | Self::Constant(..)
                | Self::Text(_)
                | Self::Subobject
                | Self::Heap { .. }
        )
    }
}

impl Binding {
    #[inline]
    fn meaning(&self, wanted: Wanted) -> Option<Entity> {
        if wanted == Wanted::Type && self.entity.is_value() { self.hidden.map(Entity::Type) } else { Some(self.entity) }
    }
}

impl Names {
    pub fn built_in_constants() -> impl Iterator<Item = &'static str> {
        predeclared::constant_names()
    }

    pub fn last_visible(&self, scope: ScopeId) -> DeclOrder {
        self.scopes[scope].last_visible.unwrap_or(DeclOrder::MAX)
    }

    /// What an unqualified name means in `from`.
    #[inline]
    pub fn find(&mut self, symbols: &Symbols, from: ScopeId, symbol: Symbol, wanted: Wanted) -> Option<Entity> {
        match self.lookup_fast(from, symbol) {
            Some(&entity) if wanted == Wanted::Anything || !entity.is_value() => Some(entity),
            _ => self.walk(from, Query { symbols, symbol, wanted, last_visible: self.last_visible(from) }),
        }
    }

    /// What an unqualified name means in `from`, if that takes no search. For nine names in ten it does not.
    #[inline(always)]
    pub fn lookup_fast(&self, from: ScopeId, symbol: Symbol) -> Option<&Entity> {
        if let Some((body, binding)) = self.locals.latest(symbol) {
            return (body == from).then_some(&binding.entity);
        }
        let outermost = self.outermost.get(symbol.index()).filter(|outermost| !outermost.is_nested)?;
        let binding = &self.bindings[outermost.global.or(outermost.predeclared)?];
        (binding.order <= self.last_visible(from)).then_some(&binding.entity)
    }

    #[inline]
    fn local(&self, body: ScopeId, symbol: Symbol, wanted: Wanted) -> Option<Entity> {
        self.locals.visible(body, symbol).find_map(|binding| binding.meaning(wanted))
    }

    #[inline(never)]
    fn walk(&mut self, from: ScopeId, query: Query) -> Option<Entity> {
        let mut used = Scopes::new();
        // C++ does not look into the base of a template, so a name that is found further out must win.
        let mut inherited = None;
        let mut next = Some(from);
        while let Some(scope) = next {
            let mut found = self.declared_in(scope, query);
            if let (None, Some(base)) = (found, self.scopes[scope].base) {
                found = self.member(base, query);
                if self.scopes[scope].last_visible.is_some() && self.scopes[base].last_visible.is_some() {
                    inherited = inherited.or(found.take());
                }
            }
            if !self.directives.is_empty() {
                self.add_used_namespaces(scope, &mut used);
                found = self.add_through_directives(found, scope, &mut used, query);
            }
            if found.is_some() {
                return found;
            }
            next = self.scopes[scope].parent;
        }
        inherited
    }

    /// What `scope::symbol` means to code that sees the declarations up to `last_visible`.
    pub fn find_in(
        &mut self,
        symbols: &Symbols,
        scope: ScopeId,
        symbol: Symbol,
        wanted: Wanted,
        last_visible: DeclOrder,
    ) -> Option<Entity> {
        let query = Query { symbols, symbol, wanted, last_visible };
        let mut found = self.member(scope, query);
        if found.is_none() && self.scopes[scope].kind == ScopeKind::Namespace {
            let mut used = SmallVec::new();
            self.add_used_namespaces(scope, &mut used);
            for namespace in used {
                let other = self.declared_in(namespace, query);
                found = self.merge(found, other);
            }
        }
        found.or_else(|| if scope == GLOBAL { self.declared_in(PREDECLARED, query) } else { None })
    }

    fn member(&mut self, scope: ScopeId, query: Query) -> Option<Entity> {
        self.declared_in(scope, query).or_else(|| self.member(self.scopes[scope].base?, query))
    }

    #[inline]
    fn declared_in(&mut self, scope: ScopeId, query: Query) -> Option<Entity> {
        let kind = self.scopes[scope].kind;
        match self.binding(scope, query.symbol) {
            _ if kind == ScopeKind::Body => self.local(scope, query.symbol, query.wanted),
            Some(binding) if binding.order <= query.last_visible || kind != ScopeKind::Namespace => {
                binding.meaning(query.wanted)
            }
            _ if scope <= STD && scope != GLOBAL => self
                .builtin(query.symbols, scope, query.symbol)
                .filter(|entity| query.wanted == Wanted::Anything || !entity.is_value()),
            _ => None,
        }
    }

    /// What a name means in a built-in namespace if the shader does not declare it.
    pub fn builtin(&mut self, symbols: &Symbols, scope: ScopeId, symbol: Symbol) -> Option<Entity> {
        let recognize = |dialect| predeclared::find(dialect, scope, &symbols[symbol]);
        if scope != PREDECLARED {
            return recognize(&self.dialect);
        }
        if !std::mem::replace(&mut self.outermost(symbol).is_recognized, true) {
            let binding =
                recognize(&self.dialect).map(|entity| Binding { entity, span: Span::NONE, order: 0, hidden: None });
            self.outermost[symbol.index()].predeclared = binding.map(|binding| self.bindings.push(binding));
        }
        Some(self.bindings[self.outermost[symbol.index()].predeclared?].entity)
    }

    /// All that a lookup in `scopes` may look into, nearest first.
    pub fn with_bases_and_directives(&self, scopes: impl Iterator<Item = ScopeId>) -> Scopes {
        let mut all = Scopes::new();
        for scope in scopes {
            all.extend(std::iter::successors(Some(scope), |&scope| self.scopes[scope].base));
            self.add_used_namespaces(scope, &mut all);
        }
        all
    }

    /// Where the nearest of `scopes` that gives `symbol` this meaning declares it.
    pub fn declaration_of(&self, scopes: &[ScopeId], symbol: Symbol, entity: Entity) -> Span {
        let declares = |binding: &&Binding| binding.entity == entity;
        let in_scope = |&scope: &ScopeId| match self.scopes[scope].kind {
            ScopeKind::Body => self.locals.visible(scope, symbol).find(declares),
            _ => self.binding(scope, symbol).filter(declares),
        };
        scopes.iter().find_map(in_scope).map_or(Span::NONE, |binding| binding.span)
    }

    /// Adds the namespaces that `scope` uses, directly or through others.
    fn add_used_namespaces(&self, scope: ScopeId, used: &mut Scopes) {
        for &namespace in self.directives.get(&scope).into_iter().flatten() {
            if !used.contains(&namespace) {
                used.push(namespace);
                stack::with_room(stack::STEP_BYTES, || self.add_used_namespaces(namespace, used));
            }
        }
    }

    /// The names of a used namespace appear in the nearest namespace that encloses both it and the directive.
    fn add_through_directives(
        &mut self,
        mut found: Option<Entity>,
        scope: ScopeId,
        used: &mut Scopes,
        query: Query,
    ) -> Option<Entity> {
        if self.scopes[scope].kind != ScopeKind::Namespace {
            return found;
        }
        for namespace in std::mem::take(used) {
            if self.chain(namespace).any(|outer| outer == scope) {
                let other = self.declared_in(namespace, query);
                found = self.merge(found, other);
            } else {
                used.push(namespace);
            }
        }
        found
    }

    /// What a name means that was found in two places at once.
    pub fn merge(&mut self, first: Option<Entity>, second: Option<Entity>) -> Option<Entity> {
        match (first, second) {
            (None, only) | (only, None) => only,
            _ if first == second => first,
            (Some(Entity::Functions(first)), Some(Entity::Functions(second))) => {
                let mut merged: Overloads = self.overloads[first].clone();
                let is_new = |new: &&(_, _)| self.overloads[first].iter().all(|known| known.0 != new.0);
                merged.extend(self.overloads[second].iter().filter(is_new).copied());
                Some(Entity::Functions(self.overloads.push(merged)))
            }
            _ => Some(Entity::Ambiguous),
        }
    }
}
