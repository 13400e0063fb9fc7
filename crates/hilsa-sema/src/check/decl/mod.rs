//! Declarations: which kind each is, and the kinds that need little.

mod body;
mod constants;
mod enums;
mod function;
mod global;
mod modifiers;
mod record;
mod subobject;
mod variable;

use std::collections::VecDeque;

use hilsa_core::{Code, Id, Span};
use hilsa_syntax::ast::{self, DeclKind};
use hilsa_syntax::{Item, Symbol, sym};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::function::FunctionInfo;
use self::modifiers::Place;
pub use self::record::RecordInfo;
use super::attribute::Sites;
use super::names::{Entity, GLOBAL, Overload, PREDECLARED, ScopeId, ScopeKind, Wanted};
use super::{Checked, Checker, Context, fail};
use crate::{Block, BlockId, ExprId, FunctionId, GlobalId, LocalId, Qualifiers, StructId, Type, TypeId};

/// What the checker knows of declarations beyond what the program records.
#[derive(Clone, Default)]
pub struct Declarations {
    /// By struct. The built-in ones may lie past its end.
    records: Vec<RecordInfo>,
    /// By function.
    pub functions: Vec<FunctionInfo>,
    /// By enum.
    pub enum_scopes: Vec<ScopeId>,
    /// What the latest check of each definition made, for the declarators after it.
    pub inline_records: FxHashMap<Id<ast::Record>, TypeId>,
    pub inline_enums: FxHashMap<Id<ast::Enum>, TypeId>,
    /// Variables of `for` loops that outlive their loop, as they do before HLSL 2021.
    pub leaked_locals: FxHashSet<LocalId>,
    /// Under `-Gec`, each uniform with the static copy that the shader uses in its place.
    pub writable_copies: Vec<(GlobalId, GlobalId)>,
    /// Each bound resource that is given for an `inout` parameter: the callee, the parameter and the argument.
    pub inout_resources: Vec<(FunctionId, usize, Span)>,
    /// For a function with array parameters that have no length, its copy for these parameter types.
    sized_copies: FxHashMap<(FunctionId, Vec<TypeId>), FunctionId>,
    /// Constant indices that are out of bounds, which is an error only where control can come.
    pub out_of_bounds_indices: FxHashSet<ExprId>,
    /// Methods whose bodies wait for their struct to be complete.
    waiting_methods: Vec<FunctionId>,
    /// Functions in templates that have been called, each with the instantiations that led there.
    waiting_instances: VecDeque<(FunctionId, Vec<Span>)>,
    /// The contexts around the open namespaces and buffer blocks.
    enclosing: Vec<Context>,
    /// The structs that `std::is_same` gives.
    truth_types: [Option<TypeId>; 2],
}

impl Declarations {
    /// A number that grows with all that a body can add here and not to the program.
    pub fn count(&self) -> usize {
        self.writable_copies.len() + self.inout_resources.len() + self.waiting_instances.len()
    }

    pub fn record(&self, id: StructId) -> Option<&RecordInfo> {
        self.records.get(id.index())
    }

    pub fn record_mut(&mut self, id: StructId) -> &mut RecordInfo {
        if self.records.len() <= id.index() {
            self.records.resize_with(id.index() + 1, RecordInfo::default);
        }
        &mut self.records[id.index()]
    }
}

impl Checker<'_> {
    pub(super) fn item(&mut self, item: Item) {
        self.names.current_order += 1;
        match item {
            Item::Decl(id) => self.decl(id),
            Item::OpenNamespace { name, inline } => {
                self.decls.enclosing.push(self.context);
                self.context.scope = self.open_namespace(name, inline);
            }
            Item::OpenBuffer(head) => {
                self.decls.enclosing.push(self.context);
                self.context.block = Some(self.open_block(head));
            }
            Item::CloseNamespace | Item::CloseBuffer => {
                if let (Item::CloseBuffer, Some(block)) = (item, self.context.block) {
                    self.program.blocks[block].end = self.program.globals.len();
                }
                self.context = self.decls.enclosing.pop().unwrap_or(self.context)
            }
        }
    }

    fn open_namespace(&mut self, name: ast::Ident, inline: bool) -> ScopeId {
        let outer = self.context.scope;
        let known = match self.names.binding(outer, name.symbol) {
            None if outer == GLOBAL => self.names.builtin(&self.ast.symbols, PREDECLARED, name.symbol),
            binding => binding.map(|binding| binding.entity),
        };
        if let Some(Entity::Namespace(scope)) = known
            && scope != PREDECLARED
        {
            self.observe_name(name.symbol, Some(outer), known, name.span);
            return scope;
        }
        let scope = self.names.open_named(ScopeKind::Namespace, outer, &self.ast[name.symbol]);
        if name.symbol == sym::EMPTY {
            self.names.bind(outer, name.symbol, Entity::Namespace(scope), name.span);
        }
        if inline || name.symbol == sym::EMPTY {
            self.names.add_directive(outer, scope);
        }
        let declared = self.declare(name.symbol, Entity::Namespace(scope), name.span);
        self.recover(declared);
        scope
    }

    fn open_block(&mut self, head: ast::BufferHead) -> BlockId {
        let mut attributes = self.attributes(head.attributes, Sites::BLOCK);
        self.annotate(&mut attributes, head.annotations, Sites::BLOCK);
        self.program.blocks.push(Block {
            name: self.qualified_name(head.name.symbol),
            span: head.name.span,
            is_texture_buffer: head.is_tbuffer,
            attributes,
            members: Vec::new(),
            end: self.program.globals.len(),
        })
    }

    /// Checks any declaration but that of a field or a local variable.
    pub(super) fn decl(&mut self, id: Id<ast::Decl>) {
        let result = self.decl_under_heads(id, 0);
        self.recover(result);
        self.observe_redeclaration(id);
    }

    /// Checks a declaration whose first `heads` template heads have been seen to.
    pub(super) fn decl_under_heads(&mut self, id: Id<ast::Decl>, heads: usize) -> Checked<()> {
        let ast::Decl { kind, span, templates } = self.ast[id];
        if heads < templates.len() {
            return self.templated_decl(id, heads);
        }
        match kind {
            DeclKind::Variable(variable) => self.global_decl(variable),
            DeclKind::Function(function) => self.function_decl(function),
            DeclKind::Record(record) => self.record_decl(record),
            DeclKind::Enum(definition) => self.enum_decl(definition),
            DeclKind::Alias { name, ty, modifiers, attributes } => {
                let ty = self.alias_type(name, ty, modifiers, span).and_then(|ty| self.attributed_type(ty, attributes));
                self.declare(name, ty.map_or(Entity::Broken, Entity::Type), span)
            }
            DeclKind::Using(name) => self.using_decl(name, span),
            DeclKind::UsingNamespace(name) => {
                let namespace = self.namespace_named(name, span)?;
                self.names.add_directive(self.context.scope, namespace);
                Ok(())
            }
            DeclKind::NamespaceAlias { name, target } => {
                let namespace = self.namespace_named(target, span)?;
                self.declare(name, Entity::Namespace(namespace), span)
            }
            DeclKind::StaticAssert { condition, message } => self.static_assert(condition, message, span),
        }
    }

    /// Where a declaration with a possibly qualified name is checked.
    pub(super) fn declaring_scope(&mut self, name: ast::Name, span: Span) -> Checked<ScopeId> {
        let Some(qualifier) = name.qualifier else { return Ok(self.context.scope) };
        let target = self.qualifier(qualifier, span)?;
        Ok(if self.owner() == target { self.context.scope } else { target })
    }

    fn alias_type(
        &mut self,
        name: Symbol,
        written: Id<ast::Type>,
        modifiers: ast::Modifiers,
        span: Span,
    ) -> Checked<TypeId> {
        if self.context.block.is_some() && self.names.scopes[self.owner()].kind == ScopeKind::Namespace {
            fail!(self, Code::MisplacedDeclaration, span, "a buffer block cannot hold a `typedef`");
        }
        self.check_modifiers(modifiers, Place::Alias, span)?;
        let mut ty = self.ty(written)?;
        ty = ty.qualified(if modifiers.contains(ast::Modifiers::PRECISE) {
            Qualifiers::PRECISE
        } else {
            Qualifiers::empty()
        });
        if let Type::Struct(id) = self.program.types.get(ty)
            && self.program.types.structs[id].name.base.is_empty()
        {
            self.program.types.structs[id].name = self.qualified_name(name);
            self.note_change();
        }
        Ok(ty)
    }

    fn namespace_named(&mut self, name: ast::Name, span: Span) -> Checked<ScopeId> {
        match self.find(name, Wanted::Type, span)? {
            Some(Entity::Namespace(scope)) => Ok(scope),
            _ => fail!(self, Code::WrongKindOfName, span, "`{}` is not a namespace", self.text(name.symbol)),
        }
    }

    fn using_decl(&mut self, name: ast::Name, span: Span) -> Checked<()> {
        match self.look_up(name, Wanted::Anything, span)? {
            Entity::Functions(id) => {
                let own = self.own_overloads(name.symbol);
                let brought: Vec<Overload> = self.names.overloads[id].iter().map(|entry| entry.0).collect();
                let mut new = brought.into_iter().filter(|overload| !own.contains(overload));
                new.try_for_each(|overload| self.declare_overload(name.symbol, overload, span))
            }
            Entity::Namespace(_) => {
                fail!(self, Code::WrongKindOfName, span, "write `using namespace {}` to use it", self.text(name.symbol))
            }
            // Calls find an intrinsic in any case, and its name must stay free for overloads.
            Entity::Intrinsic(callee)
                if self.names.builtin(&self.ast.symbols, PREDECLARED, name.symbol)
                    == Some(Entity::Intrinsic(callee)) =>
            {
                Ok(())
            }
            entity => self.declare(name.symbol, entity, span),
        }
    }

    fn static_assert(&mut self, condition: Id<ast::Expr>, message: Option<Symbol>, span: Span) -> Checked<()> {
        let condition = self.condition(condition)?;
        match (self.constant(condition), message.map(|message| self.text(message))) {
            (Some(value), _) if value.is_true() => Ok(()),
            (Some(_), None | Some("")) => fail!(self, Code::StaticAssertion, span, "static assertion failed"),
            (Some(_), Some(message)) => fail!(self, Code::StaticAssertion, span, "static assertion failed: {message}"),
            (None, _) => fail!(self, Code::NotConstant, span, "the condition of a static assertion must be a constant"),
        }
    }
}
