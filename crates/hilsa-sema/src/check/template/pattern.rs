//! Deduction. A type written in terms of template parameters becomes a pattern, which is matched against a real type
//! or, to see which of two is more specialised, against another pattern.
//!
//! Matching only proposes arguments. They are then substituted, which decides.

use std::sync::Arc;

use hilsa_core::{Id, Number, Span};
use hilsa_syntax::ast::{self, List, Modifiers, TemplateArg, TemplateParamKind, TypeKind};

use super::{Generic, Patterns, TemplateId, TemplateKind, canonical};
use crate::check::names::{Entity, ScopeId, Wanted};
use crate::check::types::ObjectTemplate;
use crate::check::{Checker, Context};
use crate::{Qualifiers, TemplateArgument, Type, TypeId};

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Parameter(usize),
    Exact(TemplateArgument),
    /// A template applied to arguments. Those that it leaves to their defaults are missing.
    Applied(Former, Patterns),
    /// Depends on parameters in a way that nothing can be deduced from.
    Opaque,
}

/// What makes a type out of others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Former {
    Const,
    /// Of an element and a length.
    Array,
    UnboundedArray,
    Object(ObjectTemplate),
    Template(TemplateId),
    /// A template parameter that is itself a template.
    Parameter(usize),
}

/// What each parameter has been matched with so far.
pub type Deduced = Vec<Option<Pattern>>;

impl Pattern {
    pub fn of(ty: TypeId) -> Self {
        Self::Exact(TemplateArgument::Type(ty))
    }

    pub fn exact(&self) -> Option<TemplateArgument> {
        if let Self::Exact(argument) = *self { Some(argument) } else { None }
    }

    /// Whether a parameter from `first` on can be deduced from it.
    pub fn deduces_from(&self, first: usize) -> bool {
        match self {
            Self::Parameter(index) | Self::Applied(Former::Parameter(index), _) if *index >= first => true,
            Self::Applied(_, parts) => parts.iter().any(|part| part.deduces_from(first)),
            _ => false,
        }
    }

    pub fn without_const(self) -> Self {
        match self {
            Self::Applied(Former::Const, parts) => parts[0].clone(),
            Self::Exact(TemplateArgument::Type(ty)) => Self::of(ty.unqualified()),
            other => other,
        }
    }

    fn same_as(&self, other: &Self) -> bool {
        match (self.exact(), other.exact()) {
            (Some(TemplateArgument::Value(a)), Some(TemplateArgument::Value(b))) => a.to_i64() == b.to_i64(),
            _ => self == other,
        }
    }
}

impl Checker<'_> {
    /// Runs `build` where the parameters of `generic` stand for themselves.
    pub(super) fn with_undeduced<T>(&mut self, generic: Generic, build: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.parameter_scope(generic);
        for (index, id) in generic.parameters.iter().enumerate() {
            self.bind_pattern(scope, self.ast[id], Pattern::Parameter(index));
        }
        self.within(Context { tentative: true, unevaluated: true, ..Context::at(scope) }, build)
    }

    fn bind_pattern(&mut self, scope: ScopeId, parameter: ast::TemplateParam, pattern: Pattern) {
        let entity = match pattern {
            Pattern::Exact(TemplateArgument::Type(ty)) => Entity::Type(ty),
            Pattern::Exact(TemplateArgument::Template(index)) => Entity::Template(Id::new(index as usize)),
            _ => Entity::Undeduced(self.templates.patterns.push(pattern)),
        };
        self.names.bind(scope, parameter.name, entity, parameter.span);
    }

    pub(super) fn argument_patterns(&mut self, written: List<TemplateArg>) -> Patterns {
        written.iter().map(|id| self.argument_pattern(self.ast[id])).collect()
    }

    fn argument_pattern(&mut self, argument: TemplateArg) -> Pattern {
        match (self.written_argument(argument), self.bare_name(argument), argument) {
            (Ok(exact), ..) => Pattern::Exact(canonical(exact)),
            (_, Some((name, span)), _) => self.name_pattern(name, span),
            (_, _, TemplateArg::Type(ty)) => self.type_pattern(ty),
            _ => Pattern::Opaque,
        }
    }

    pub(super) fn type_pattern(&mut self, id: Id<ast::Type>) -> Pattern {
        if let Ok(ty) = self.ty(id) {
            return Pattern::Exact(canonical(TemplateArgument::Type(ty)));
        }
        let written = self.ast[id];
        let pattern = match written.kind {
            TypeKind::Named(name) => self.name_pattern(name, written.span),
            TypeKind::Array { element, length } => {
                // As for real types, an array is constant if its elements are.
                let element = self.type_pattern(element);
                let is_const = element.clone().without_const() != element;
                let array = match length.map(|length| self.argument_pattern(TemplateArg::Value(length))) {
                    Some(length) => Pattern::Applied(Former::Array, Arc::new([element.without_const(), length])),
                    None => Pattern::Applied(Former::UnboundedArray, Arc::new([element.without_const()])),
                };
                return if is_const { Pattern::Applied(Former::Const, Arc::new([array])) } else { array };
            }
            _ => Pattern::Opaque,
        };
        let is_const = written.modifiers.contains(Modifiers::CONST);
        if is_const { Pattern::Applied(Former::Const, Arc::new([pattern.without_const()])) } else { pattern }
    }

    fn name_pattern(&mut self, name: ast::Name, span: Span) -> Pattern {
        let Ok(entity) = self.look_up(name, Wanted::Anything, span) else { return Pattern::Opaque };
        let Some(written) = name.args else {
            return if let Entity::Undeduced(id) = entity {
                self.templates.patterns[id].clone()
            } else {
                Pattern::Opaque
            };
        };
        let former = match (entity, self.template_named_by(entity)) {
            (Entity::Object(template), _) => Former::Object(template),
            (Entity::Undeduced(id), _) => match self.templates.patterns[id] {
                Pattern::Parameter(index) => Former::Parameter(index),
                _ => return Pattern::Opaque,
            },
            (_, Some(id)) if self.templates[id].kind == TemplateKind::Record => Former::Template(id),
            (_, Some(id)) if self.templates[id].kind == TemplateKind::Alias => return self.alias_pattern(id, written),
            _ => return Pattern::Opaque,
        };
        Pattern::Applied(former, self.argument_patterns(written))
    }

    /// An alias is seen through, so that deduction reaches what it stands for.
    fn alias_pattern(&mut self, alias: TemplateId, written: List<TemplateArg>) -> Pattern {
        let generic = self.templates[alias].primary;
        let ast::DeclKind::Alias { ty, .. } = self.ast[generic.decl].kind else { return Pattern::Opaque };
        let arguments = self.argument_patterns(written);
        let scope = self.parameter_scope(generic);
        let expand = |this: &mut Self| {
            for (index, id) in generic.parameters.iter().enumerate() {
                let pattern = match (arguments.get(index), this.ast[id].kind) {
                    (Some(argument), _) => argument.clone(),
                    (None, TemplateParamKind::Type { default: Some(ty) }) => this.type_pattern(ty),
                    (None, _) => Pattern::Opaque,
                };
                this.bind_pattern(scope, this.ast[id], pattern);
            }
            Ok(this.type_pattern(ty))
        };
        let span = self.templates[alias].span;
        self.in_scope(scope, |this| this.nested(span, expand)).unwrap_or(Pattern::Opaque)
    }

    /// Whether `subject` has the form of `pattern`, given and adding to what has been deduced.
    pub(super) fn matches(&self, pattern: &Pattern, subject: &Pattern, deduced: &mut Deduced) -> bool {
        match pattern {
            Pattern::Opaque => true,
            Pattern::Exact(_) => pattern.same_as(subject),
            Pattern::Parameter(index) => deduced[*index].get_or_insert_with(|| subject.clone()).same_as(subject),
            Pattern::Applied(former, parts) => {
                let Some((found, found_parts)) = self.take_apart(subject) else { return false };
                let same_former = match (*former, found) {
                    (Former::Parameter(index), Former::Template(id)) => {
                        let template = Pattern::Exact(TemplateArgument::Template(id.index() as u32));
                        self.matches(&Pattern::Parameter(index), &template, deduced)
                    }
                    _ => *former == found,
                };
                same_former && self.all_match(parts, &found_parts, deduced)
            }
        }
    }

    pub(super) fn all_match(&self, patterns: &[Pattern], subjects: &[Pattern], deduced: &mut Deduced) -> bool {
        patterns.iter().zip(subjects).all(|(pattern, subject)| self.matches(pattern, subject, deduced))
    }

    fn take_apart(&self, subject: &Pattern) -> Option<(Former, Patterns)> {
        let ty = match subject {
            Pattern::Applied(former, parts) => return Some((*former, parts.clone())),
            Pattern::Exact(TemplateArgument::Type(ty)) => *ty,
            _ => return None,
        };
        let exact =
            |arguments: &[TemplateArgument]| arguments.iter().copied().map(canonical).map(Pattern::Exact).collect();
        Some(match self.program.types.get(ty) {
            _ if ty.qualifiers().contains(Qualifiers::REFERENCE) => return None,
            _ if ty.is_const() => (Former::Const, Arc::new([Pattern::of(ty.without(Qualifiers::CONST))])),
            Type::Array(element, None) => (Former::UnboundedArray, Arc::new([Pattern::of(element)])),
            Type::Array(element, Some(length)) => {
                (Former::Array, exact(&[TemplateArgument::Type(element), TemplateArgument::Value(Number::u32(length))]))
            }
            Type::Struct(id) => {
                let template = self.decls.record(id)?.template?;
                (Former::Template(template), exact(&self.program.types.structs[id].template_arguments))
            }
            _ => {
                let (template, arguments) = self.objects.origin(ty)?;
                (Former::Object(template), exact(&arguments))
            }
        })
    }

    /// Whether all that `first` matches is matched by `second`, which has `count` parameters.
    pub(super) fn is_as_specialized(&self, first: &[Pattern], second: &[Pattern], count: usize) -> bool {
        self.all_match(second, first, &mut vec![None; count])
    }
}
