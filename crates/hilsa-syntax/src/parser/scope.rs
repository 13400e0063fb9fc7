//! What names mean inside the declaration being parsed, which the oracle has not seen yet.

use hilsa_core::Id;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Grammar, NameKind};
use crate::ast::{Name, Qualifier};
use crate::{Symbol, sym};

/// A qualified name without its template arguments.
#[derive(Clone, Default)]
pub(super) struct Path {
    is_global: bool,
    symbols: SmallVec<[Symbol; 4]>,
}

#[derive(Clone, Copy)]
struct Local {
    kind: NameKind,
    is_template_param: bool,
}

#[derive(Clone, Default)]
pub(super) struct Scopes {
    /// The innermost meaning of each symbol.
    locals: Vec<Option<Local>>,
    /// The meanings that open scopes have hidden.
    hidden: Vec<(Symbol, Option<Local>)>,
    /// Classes and namespaces whose members need no qualifier here.
    searched: Vec<Path>,
    /// Every name that has been declared as a template anywhere. After `.` or a dependent `::`, only these take `<`.
    templates: FxHashSet<Symbol>,
}

impl Scopes {
    fn local(&self, symbol: Symbol) -> Option<Local> {
        *self.locals.get(symbol.index())?
    }

    #[inline]
    fn set(&mut self, symbol: Symbol, local: Local) {
        if self.locals.len() <= symbol.index() {
            self.locals.resize((symbol.index() + 1).next_power_of_two(), None);
        }
        if local.kind.is_template() {
            self.note_template(symbol);
        }
        self.hidden.push((symbol, self.locals[symbol.index()].replace(local)));
    }

    #[cold]
    fn note_template(&mut self, symbol: Symbol) {
        self.templates.insert(symbol);
    }

    #[inline]
    pub fn declare(&mut self, symbol: Symbol, kind: NameKind) {
        self.set(symbol, Local { kind, is_template_param: false });
    }

    /// A function that is no template does not hide one that is: they overload.
    pub fn declare_function(&mut self, symbol: Symbol, kind: NameKind) {
        let overloads_template = self.local(symbol).is_some_and(|local| local.kind == NameKind::ValueTemplate);
        self.declare(symbol, if overloads_template { NameKind::ValueTemplate } else { kind });
    }

    pub fn declare_template_param(&mut self, symbol: Symbol, kind: NameKind) {
        self.set(symbol, Local { kind, is_template_param: true });
    }

    pub fn is_template_param(&self, symbol: Symbol) -> bool {
        self.local(symbol).is_some_and(|local| local.is_template_param)
    }

    pub fn is_local(&self, symbol: Symbol) -> bool {
        self.local(symbol).is_some()
    }

    pub fn may_be_member_template(&self, symbol: Symbol) -> bool {
        matches!(symbol, sym::LOAD | sym::STORE) || self.templates.contains(&symbol)
    }
}

impl Grammar<'_, '_> {
    /// Runs `parse`, and then forgets what it declared.
    #[inline]
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let (hidden, searched) = (self.state.scopes.hidden.len(), self.state.scopes.searched.len());
        let result = parse(self);
        let scopes = &mut self.state.scopes;
        for &(symbol, local) in scopes.hidden[hidden..].iter().rev() {
            scopes.locals[symbol.index()] = local;
        }
        scopes.hidden.truncate(hidden);
        scopes.searched.truncate(searched);
        result
    }

    /// Makes the members of a base class or namespace visible in the current scope.
    pub(super) fn search_in(&mut self, name: Name) {
        self.state.scopes.searched.extend(self.path(name));
    }

    /// Makes visible what a member that is defined as `qualifier::member` can see.
    pub(super) fn search_in_owners(&mut self, qualifier: Option<Id<Qualifier>>) {
        if let Some(Qualifier::Name(owner, _)) = qualifier.map(|id| self.ast[id]) {
            self.search_in_owners(owner.qualifier);
            self.search_in(owner);
        }
    }

    fn path(&self, mut name: Name) -> Option<Path> {
        let mut path = Path::default();
        loop {
            path.symbols.insert(0, name.symbol);
            match name.qualifier.map(|id| self.ast[id]) {
                None => return Some(path),
                Some(Qualifier::Global) => return Some(Path { is_global: true, ..path }),
                Some(Qualifier::Name(outer, _)) => name = outer,
                Some(Qualifier::Decltype(_)) => return None,
            }
        }
    }

    pub(super) fn meaning(&mut self, name: Name) -> NameKind {
        if name.qualifier.is_none()
            && let Some(local) = self.state.scopes.local(name.symbol)
        {
            return local.kind;
        }
        let Some(Path { is_global, symbols }) = self.path(name) else { return NameKind::Unknown };
        if !is_global {
            if self.state.scopes.is_template_param(symbols[0]) {
                return NameKind::Unknown;
            }
            for outer in self.state.scopes.searched.iter().rev() {
                let joined: SmallVec<[Symbol; 8]> = outer.symbols.iter().chain(&symbols).copied().collect();
                match self.oracle.classify(&self.ast.symbols, outer.is_global, &joined) {
                    NameKind::Unknown => {}
                    kind => return kind,
                }
            }
        }
        self.oracle.classify(&self.ast.symbols, is_global, &symbols)
    }
}
