//! Templates: their declarations and specialisations.

mod arguments;
mod function;
mod instance;
mod pattern;
mod unused;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use hilsa_core::{Arena, Code, Id, Span};
use hilsa_syntax::ast::{self, DeclKind, List, TemplateParam, TemplateParamKind};
use hilsa_syntax::{NameKind, Symbol, sym};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::arguments::canonical;
use self::pattern::Pattern;
use super::names::{DeclOrder, Entity, ScopeId, ScopeKind, Wanted};
use super::{Checked, Checker, fail};
use crate::{FunctionId, StructId, TemplateArgument, Type};

pub type TemplateId = Id<Template>;
pub type PatternId = Id<Pattern>;
pub type Arguments = SmallVec<[TemplateArgument; 3]>;
pub type Patterns = Arc<[Pattern]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateKind {
    Record,
    Alias,
    Variable,
    Function,
}

/// One declaration under a `template<...>` head, with all that is needed to check it later.
#[derive(Clone, Copy, Debug)]
pub struct Generic {
    decl: Id<ast::Decl>,
    /// Which of the declaration's heads this is.
    head: usize,
    parameters: List<TemplateParam>,
    scope: ScopeId,
    order: DeclOrder,
}

#[derive(Clone)]
pub struct Template {
    pub kind: TemplateKind,
    pub name: Symbol,
    pub span: Span,
    /// The definition, or the first declaration until there is one. Each declaration of a function is its own template.
    primary: Generic,
    /// The declaration that gives the default arguments.
    with_defaults: Generic,
    partial: Vec<Partial>,
    /// Members of a struct template that are defined outside it.
    outside_members: Vec<Generic>,
    /// The instances of a struct template that have been given their members.
    completed: Vec<StructId>,
    /// What the parser may ask about the members of a struct template.
    member_kinds: Vec<(Symbol, NameKind)>,
    /// Of a function's parameters and then its result, once a call needs them.
    signature: Option<Patterns>,
}

#[derive(Clone)]
struct Partial {
    generic: Generic,
    /// Of its arguments, once an instance needs them.
    patterns: Option<Patterns>,
}

impl Template {
    pub fn scope(&self) -> ScopeId {
        self.primary.scope
    }

    pub fn member_kind(&self, symbol: Symbol) -> Option<NameKind> {
        self.member_kinds
            .iter()
            .filter(|member| member.0 == symbol)
            .map(|member| member.1)
            .reduce(|first, second| if second == NameKind::ValueTemplate { second } else { first })
    }
}

#[derive(Clone, Default)]
pub struct Templates {
    all: Arena<Template>,
    /// The structs, aliases and variables.
    instances: FxHashMap<(TemplateId, Arguments), Entity>,
    functions: FxHashMap<(TemplateId, Arguments), FunctionId>,
    patterns: Arena<Pattern>,
    /// Where each instantiation that is under way was asked for, outermost first.
    pub active: Vec<Span>,
    instantiations: usize,
}

impl Templates {
    /// A number that grows with every change.
    pub fn count(&self) -> usize {
        self.all.len() + self.instances.len() + self.functions.len() + self.patterns.len() + self.instantiations
    }
}

impl Index<TemplateId> for Templates {
    type Output = Template;
    fn index(&self, id: TemplateId) -> &Template {
        &self.all[id]
    }
}

impl IndexMut<TemplateId> for Templates {
    fn index_mut(&mut self, id: TemplateId) -> &mut Template {
        &mut self.all[id]
    }
}

impl Checker<'_> {
    /// Declares what stands under the template head `head` of a declaration.
    pub(super) fn templated_decl(&mut self, id: Id<ast::Decl>, head: usize) -> Checked<()> {
        let decl = self.ast[id];
        let Some((kind, name)) = self.templated_name(decl.kind) else {
            fail!(
                self,
                Code::InvalidTemplate,
                decl.span,
                "only a struct, function, variable or alias can be a template"
            )
        };
        if self.names.scopes[self.owner()].kind == ScopeKind::Body {
            fail!(self, Code::MisplacedDeclaration, decl.span, "a template cannot be declared inside a function");
        }
        let parameters = self.ast.slice(decl.templates)[head].params;
        self.check_parameters(parameters)?;
        let order = self.names.last_visible(self.context.scope).min(self.names.current_order);
        let mut generic = Generic { decl: id, head, parameters, scope: self.context.scope, order };
        if let Some(qualifier) = name.qualifier {
            if let Some((owner, _)) = self.template_qualifier(qualifier).filter(|_| head == 0) {
                return self.add_outside_member(owner, generic);
            }
            generic.scope = self.declaring_scope(name, decl.span)?;
        }
        self.in_scope(generic.scope, |this| match (kind, name.args) {
            (TemplateKind::Function, _) if parameters.is_empty() => this.specialize_function(id),
            (TemplateKind::Function, None) => this.declare_function_template(generic, name.symbol, decl.span),
            (TemplateKind::Function, Some(_)) => {
                fail!(this, Code::InvalidSpecialization, decl.span, "a function cannot be partially specialised")
            }
            (_, Some(written)) => this.specialize(generic, name.symbol, written, decl.span),
            (_, None) if parameters.is_empty() => {
                fail!(this, Code::InvalidSpecialization, decl.span, "a specialisation needs template arguments")
            }
            (_, None) => this.declare_template(generic, kind, name.symbol, decl.span),
        })
    }

    /// What can be told of a template's parameters before it has arguments.
    fn check_parameters(&mut self, parameters: List<TemplateParam>) -> Checked<()> {
        for (index, id) in parameters.iter().enumerate() {
            let TemplateParam { kind, name, span } = self.ast[id];
            let earlier = &self.ast.slice(parameters)[..index];
            if let Some(first) = earlier.iter().find(|other| other.name == name && name != sym::EMPTY) {
                return Err(self.redefinition(name, span, first.span));
            }
            if let TemplateParamKind::Value { ty, .. } = kind
                && let ast::TypeKind::Named(ast::Name { symbol: sym::FLOAT | sym::HALF | sym::DOUBLE, .. }) =
                    self.ast[ty].kind
            {
                fail!(self, Code::InvalidTemplate, span, "a template parameter cannot be a floating-point number");
            }
        }
        Ok(())
    }

    fn templated_name(&self, kind: DeclKind) -> Option<(TemplateKind, ast::Name)> {
        match kind {
            DeclKind::Record(id) => Some((TemplateKind::Record, self.ast[id].name)),
            DeclKind::Function(id) => Some((TemplateKind::Function, self.ast[id].name)),
            DeclKind::Variable(id) => Some((TemplateKind::Variable, self.ast[id].name)),
            DeclKind::Alias { name, .. } => Some((TemplateKind::Alias, ast::Name::plain(name))),
            _ => None,
        }
    }

    fn is_definition(&self, generic: Generic) -> bool {
        match self.ast[generic.decl].kind {
            DeclKind::Record(id) => self.ast[id].members.is_some(),
            DeclKind::Function(id) => self.ast[id].body.is_some(),
            DeclKind::Variable(id) => self.ast[id].init.is_some(),
            _ => true,
        }
    }

    fn new_template(&mut self, generic: Generic, kind: TemplateKind, name: Symbol, span: Span) -> TemplateId {
        self.templates.all.push(Template {
            kind,
            name,
            span,
            primary: generic,
            with_defaults: generic,
            partial: Vec::new(),
            outside_members: Vec::new(),
            completed: Vec::new(),
            member_kinds: self.member_kinds(generic),
            signature: None,
        })
    }

    fn member_kinds(&self, generic: Generic) -> Vec<(Symbol, NameKind)> {
        let DeclKind::Record(record) = self.ast[generic.decl].kind else { return Vec::new() };
        let kind_of = |member: &ast::Decl| {
            let (kind, name) = self.templated_name(member.kind)?;
            let kind = match (kind, member.templates.is_empty()) {
                (TemplateKind::Record | TemplateKind::Alias, true) => NameKind::Type,
                (TemplateKind::Record | TemplateKind::Alias, false) => NameKind::TypeTemplate,
                (_, true) => NameKind::Value,
                (_, false) => NameKind::ValueTemplate,
            };
            Some((name.symbol, kind))
        };
        self.ast.slice(self.ast[record].members.unwrap_or_default()).iter().filter_map(kind_of).collect()
    }

    fn declare_template(&mut self, generic: Generic, kind: TemplateKind, name: Symbol, span: Span) -> Checked<()> {
        match self.names.binding(self.owner(), name).map(|binding| binding.entity) {
            Some(Entity::Template(id)) if self.templates[id].kind == kind => self.redeclare_template(id, generic, span),
            _ => {
                let id = self.new_template(generic, kind, name, span);
                self.declare(name, Entity::Template(id), span)
            }
        }
    }

    fn redeclare_template(&mut self, id: TemplateId, generic: Generic, span: Span) -> Checked<()> {
        let Template { name, span: first, primary, with_defaults, .. } = self.templates[id];
        if generic.parameters.len() != primary.parameters.len() {
            fail!(
                self,
                Code::InvalidTemplate,
                span,
                "`{}` was declared with {} template parameters",
                self.text(name),
                primary.parameters.len()
            );
        }
        if self.default_count(generic) > self.default_count(with_defaults) {
            self.templates[id].with_defaults = generic;
        }
        if self.is_definition(generic) {
            if self.is_definition(primary) {
                return Err(self.redefinition(name, span, first));
            }
            self.templates[id].member_kinds = self.member_kinds(generic);
            self.templates[id].primary = generic;
        }
        Ok(())
    }

    fn default_count(&self, generic: Generic) -> usize {
        let has_default = |parameter: &&TemplateParam| match parameter.kind {
            TemplateParamKind::Type { default } => default.is_some(),
            TemplateParamKind::Value { default, .. } => default.is_some(),
            TemplateParamKind::Template { default, .. } => default.is_some(),
        };
        self.ast.slice(generic.parameters).iter().filter(has_default).count()
    }

    /// A partial or explicit specialisation of a struct or variable.
    fn specialize(
        &mut self,
        generic: Generic,
        name: Symbol,
        written: List<ast::TemplateArg>,
        span: Span,
    ) -> Checked<()> {
        let entity = self.look_up(ast::Name::plain(name), Wanted::Type, span)?;
        let Some(id) = self.template_named_by(entity) else {
            fail!(self, Code::WrongKindOfName, span, "`{}` is not a template", self.text(name))
        };
        if generic.parameters.is_empty() {
            let arguments = self.template_arguments(id, written, span)?;
            return self.specialize_fully(id, arguments, generic.decl);
        }
        // A declaration ahead of its definition would only tie with it.
        if self.is_definition(generic) {
            self.templates[id].partial.push(Partial { generic, patterns: None });
        }
        Ok(())
    }

    /// A template itself, or the one whose instance a struct is, as its own name means inside it.
    pub(super) fn template_named_by(&self, entity: Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(id) => Some(id),
            Entity::Type(ty) => match self.program.types.get(ty) {
                Type::Struct(id) => self.decls.record(id)?.template,
                _ => None,
            },
            _ => None,
        }
    }

    /// The outermost `Template<arguments>` in a declaration's qualifier.
    fn template_qualifier(&mut self, id: Id<ast::Qualifier>) -> Option<(TemplateId, List<ast::TemplateArg>)> {
        let ast::Qualifier::Name(name, span) = self.ast[id] else { return None };
        name.qualifier.and_then(|outer| self.template_qualifier(outer)).or_else(|| {
            let written = name.args?;
            let entity = self.attempt(|this| this.look_up(name, Wanted::Type, span))?;
            Some((self.template_named_by(entity)?, written))
        })
    }

    /// A scope in which nothing but the parameters of `generic` will be bound.
    fn parameter_scope(&mut self, generic: Generic) -> ScopeId {
        let scope = self.names.open(ScopeKind::TemplateParameters, generic.scope);
        self.names.scopes[scope].last_visible = Some(generic.order);
        scope
    }
}
