//! Scopes, and what the names in them stand for.

mod locals;
mod lookup;
mod oracle;
mod predeclared;
mod resolve;

use std::sync::Arc;

use hilsa_core::{Arena, Dialect, Id, Number, Span};
use hilsa_syntax::Symbol;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::locals::{Locals, OuterBlock};
pub use self::lookup::Wanted;
pub use self::oracle::Oracle;
use super::template::{PatternId, TemplateId};
use super::types::ObjectTemplate;
use crate::builtins::{Callee, Namespace};
use crate::{BuiltinStruct, FunctionId, GlobalId, LocalId, ScalarType, Shape, StringId, StructId, TypeId};

pub type ScopeId = Id<Scope>;
pub type OverloadsId = Id<Overloads>;
/// Functions of one name, each with the position of its declaration.
pub type Overloads = SmallVec<[(Overload, DeclOrder); 1]>;
/// The position of a top-level declaration in the file. A template sees only the names declared up to its own.
pub type DeclOrder = u32;

/// Holds the built-in names, which any declaration may hide.
pub const PREDECLARED: ScopeId = Id::new(0);
pub const GLOBAL: ScopeId = Id::new(1);
const VK: ScopeId = Id::new(2);
const DX: ScopeId = Id::new(3);
/// The static methods of `dx::HitObject`.
pub const HIT_OBJECT: ScopeId = Id::new(4);
/// The last of the built-in scopes.
const STD: ScopeId = Id::new(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entity {
    /// Its declaration had an error.
    Broken,
    /// Several `using namespace` directives offer it.
    Ambiguous,
    Namespace(ScopeId),
    Type(TypeId),
    /// A minimum-precision type that stands for a wider one, with a warning.
    Promoted(ScalarType, Shape),
    BuiltinStruct(BuiltinStruct),
    Object(ObjectTemplate),
    /// A struct, alias or variable template.
    Template(TemplateId),
    /// A template parameter whose argument is yet to be deduced.
    Undeduced(PatternId),
    Functions(OverloadsId),
    Intrinsic(Callee),
    Local(LocalId),
    Global(GlobalId),
    Field(StructId, u32),
    Constant(Number, TypeId),
    Text(StringId),
    Subobject,
    Heap {
        samplers: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    Record(StructId),
    Enum,
    TemplateParameters,
    /// A function's parameters and all blocks of its body.
    Body,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The scope of a struct's base.
    pub base: Option<ScopeId>,
    /// Inside a template, the position of its definition: later declarations are not visible.
    pub last_visible: Option<DeclOrder>,
    /// The qualified name of a namespace or struct.
    pub path: Option<Arc<str>>,
    /// One bit for each class of symbol that is bound here, which spares most lookups the hash table.
    filter: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub entity: Entity,
    pub span: Span,
    pub order: DeclOrder,
    /// A struct or enum of the same name, which a variable or function hides except where a type is wanted.
    pub hidden: Option<TypeId>,
}

#[derive(Clone, Copy, Default)]
struct Outermost {
    global: Option<Id<Binding>>,
    predeclared: Option<Id<Binding>>,
    /// Whether `predeclared` has been looked for.
    is_recognized: bool,
    /// Whether a namespace, struct, enum or template binds the symbol.
    is_nested: bool,
}

#[must_use]
pub struct OpenBlock {
    body: ScopeId,
    outer: OuterBlock,
    /// How many namespaces the body used before it.
    directives: usize,
}

#[derive(Clone)]
pub struct Names {
    pub scopes: Arena<Scope>,
    pub overloads: Arena<Overloads>,
    pub current_order: DeclOrder,
    dialect: Dialect,
    bindings: Arena<Binding>,
    /// By symbol. Most names are global or built in, and are found here without hashing or a walk through scopes.
    outermost: Vec<Outermost>,
    global_symbols: Vec<Symbol>,
    locals: Locals,
    /// The bindings of all other scopes.
    nested: FxHashMap<(ScopeId, Symbol), Id<Binding>>,
    /// The namespaces that the `using namespace` directives of a scope name.
    directives: FxHashMap<ScopeId, Vec<ScopeId>>,
}

impl Names {
    pub fn new(dialect: Dialect) -> Self {
        let mut names = Self {
            scopes: Arena::default(),
            overloads: Arena::default(),
            current_order: 0,
            dialect,
            bindings: Arena::default(),
            outermost: Vec::new(),
            global_symbols: Vec::new(),
            locals: Locals::default(),
            nested: FxHashMap::default(),
            directives: FxHashMap::default(),
        };
        let kind = ScopeKind::Namespace;
        names.scopes.push(Scope { kind, parent: None, base: None, last_visible: None, path: None, filter: 0 });
        names.open(kind, PREDECLARED);
        for (outer, name) in [(GLOBAL, "vk"), (GLOBAL, "dx"), (DX, "HitObject"), (GLOBAL, "std")] {
            names.open_named(kind, outer, name);
        }
        names
    }

    pub fn open(&mut self, kind: ScopeKind, parent: ScopeId) -> ScopeId {
        let last_visible = self.scopes[parent].last_visible;
        self.scopes.push(Scope { kind, parent: Some(parent), base: None, last_visible, path: None, filter: 0 })
    }

    pub fn open_named(&mut self, kind: ScopeKind, parent: ScopeId, name: &str) -> ScopeId {
        let path = match self.path(parent) {
            outer if name.is_empty() => outer,
            Some(outer) => Some(format!("{outer}::{name}").into()),
            None => Some(name.into()),
        };
        let scope = self.open(kind, parent);
        self.scopes[scope].path = path;
        scope
    }

    /// `scope` and those around it, innermost first.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The scope that a declaration written in `scope` belongs to.
    #[inline(always)]
    pub fn owner(&self, scope: ScopeId) -> ScopeId {
        self.chain(scope).find(|&scope| self.scopes[scope].kind != ScopeKind::TemplateParameters).unwrap_or(GLOBAL)
    }

    pub fn enclosing_namespace(&self, scope: ScopeId) -> ScopeId {
        self.chain(scope).find(|&scope| self.scopes[scope].kind == ScopeKind::Namespace).unwrap_or(GLOBAL)
    }

    /// The qualified name of the namespace or struct that `scope` is or directly belongs to.
    pub fn path(&self, scope: ScopeId) -> Option<Arc<str>> {
        self.scopes[self.owner(scope)].path.clone()
    }

    /// What a scope itself binds a name to. Of a body, only the innermost block counts.
    #[inline(always)]
    pub fn binding(&self, scope: ScopeId, symbol: Symbol) -> Option<&Binding> {
        let id = match scope {
            _ if scope == GLOBAL => self.outermost.get(symbol.index())?.global?,
            _ if self.scopes[scope].kind == ScopeKind::Body => return self.locals.in_innermost_block(symbol),
            _ if self.scopes[scope].filter & filter_bit(symbol) == 0 => return None,
            _ => *self.nested.get(&(scope, symbol))?,
        };
        Some(&self.bindings[id])
    }

    #[inline]
    fn outermost(&mut self, symbol: Symbol) -> &mut Outermost {
        if self.outermost.len() <= symbol.index() {
            self.outermost.resize((symbol.index() + 1).next_power_of_two(), Outermost::default());
        }
        &mut self.outermost[symbol.index()]
    }

    /// Binds a name, whatever it meant in that scope before.
    #[inline(always)]
    pub fn bind(&mut self, scope: ScopeId, symbol: Symbol, entity: Entity, span: Span) -> &mut Binding {
        let binding = Binding { entity, span, order: self.current_order, hidden: None };
        if self.scopes[scope].kind == ScopeKind::Body {
            return self.locals.bind(scope, symbol, binding);
        }
        let id = self.bindings.push(binding);
        if scope == GLOBAL {
            self.outermost(symbol).global = Some(id);
            self.global_symbols.push(symbol);
        } else {
            self.outermost(symbol).is_nested = true;
            self.scopes[scope].filter |= filter_bit(symbol);
            self.nested.insert((scope, symbol), id);
        }
        &mut self.bindings[id]
    }

    pub fn open_block(&mut self, body: ScopeId) -> OpenBlock {
        let directives = if self.directives.is_empty() { 0 } else { self.directives.get(&body).map_or(0, Vec::len) };
        OpenBlock { body, outer: self.locals.open_block(), directives }
    }

    /// Forgets all that was declared or used since the block was opened.
    pub fn close_block(&mut self, block: OpenBlock) {
        self.locals.close_block(block.outer);
        if !self.directives.is_empty()
            && let Some(namespaces) = self.directives.get_mut(&block.body)
        {
            namespaces.truncate(block.directives);
        }
    }

    pub fn add_directive(&mut self, scope: ScopeId, namespace: ScopeId) {
        let namespaces = self.directives.entry(scope).or_default();
        if !namespaces.contains(&namespace) {
            namespaces.push(namespace);
        }
    }

    /// The names bound in any of `scopes`, in no particular order.
    pub fn symbols_in(&self, scopes: &[ScopeId]) -> impl Iterator<Item = Symbol> {
        let global = if scopes.contains(&GLOBAL) { &self.global_symbols[..] } else { &[] };
        self.nested
            .keys()
            .copied()
            .chain(self.locals.symbols())
            .filter(|(scope, _)| scopes.contains(scope))
            .map(|(_, symbol)| symbol)
            .chain(global.iter().copied())
    }
}

fn filter_bit(symbol: Symbol) -> u64 {
    1 << (symbol.index() % 64)
}

fn intrinsic_namespace(scope: ScopeId) -> Option<Namespace> {
    [(PREDECLARED, Namespace::Global), (VK, Namespace::Vk), (DX, Namespace::Dx), (HIT_OBJECT, Namespace::HitObject)]
        .into_iter()
        .find_map(|(known, namespace)| (known == scope).then_some(namespace))
}
