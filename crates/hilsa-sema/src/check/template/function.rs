//! Function templates: deducing their arguments from a call, and ordering them.

mod trial;

use hilsa_core::{Code, Id, Span};
use hilsa_syntax::Symbol;
use hilsa_syntax::ast::{self, DeclKind, TypeKind};

use super::pattern::{Deduced, Pattern};
use super::{Generic, Patterns, Template, TemplateId, TemplateKind};
use crate::check::names::{Overload, ScopeId};
use crate::check::types::concrete;
use crate::check::{Checked, Checker, Context, Failed, fail};
use crate::{FunctionId, TemplateArgument, TypeId};

impl Checker<'_> {
    fn function_of(&self, generic: Generic) -> Checked<Id<ast::Function>> {
        if let DeclKind::Function(function) = self.ast[generic.decl].kind { Ok(function) } else { Err(Failed) }
    }

    pub(super) fn declare_function_template(&mut self, generic: Generic, name: Symbol, span: Span) -> Checked<()> {
        self.check_operator(self.function_of(generic)?)?;
        let id = self.new_template(generic, TemplateKind::Function, name, span);
        self.declare_overload(name, Overload::Template(id), span)
    }

    fn signature_patterns(&mut self, id: TemplateId) -> Checked<Patterns> {
        if let Some(known) = &self.templates[id].signature {
            return Ok(known.clone());
        }
        let generic = self.templates[id].primary;
        let types = self.written_signature(self.function_of(generic)?);
        let patterns: Patterns = self
            .with_undeduced(generic, |this| types.iter().map(|&ty| this.type_pattern(ty).without_const()).collect());
        Ok(self.templates[id].signature.insert(patterns).clone())
    }

    /// The types of the parameters, and then of the result.
    fn written_signature(&self, id: Id<ast::Function>) -> Vec<Id<ast::Type>> {
        let function = &self.ast[id];
        self.ast.slice(function.params).iter().map(|parameter| parameter.ty).chain([function.result]).collect()
    }

    fn signature_types(&mut self, id: Id<ast::Function>) -> Checked<Vec<TypeId>> {
        let written = self.written_signature(id);
        let resolve = |ty: Id<ast::Type>| match self.ast[ty].kind {
            TypeKind::Auto => Ok(TypeId::ERROR),
            _ => self.declaration_type(ty).map(TypeId::unqualified),
        };
        written.into_iter().map(resolve).collect()
    }

    fn has_signature(&self, id: FunctionId, types: &[TypeId]) -> bool {
        let function = &self.program[id];
        let declared = function.parameters.iter().map(|parameter| self.program[parameter.local].ty);
        declared.chain([function.result]).map(TypeId::unqualified).eq(types.iter().copied())
    }

    /// The instance that a call with arguments of these types would use, if there is one.
    pub fn deduce_call(
        &mut self,
        id: TemplateId,
        explicit: &[TemplateArgument],
        types: &[TypeId],
        span: Span,
    ) -> Option<FunctionId> {
        let parameters = self.ast[self.function_of(self.templates[id].primary).ok()?].params;
        let lacks_default = self.ast.slice(parameters).get(types.len()).is_some_and(|next| next.init.is_none());
        if types.len() > parameters.len() || lacks_default {
            return None;
        }
        self.deduce_function(id, explicit, types, span)
    }

    fn deduce_function(
        &mut self,
        id: TemplateId,
        explicit: &[TemplateArgument],
        types: &[TypeId],
        span: Span,
    ) -> Option<FunctionId> {
        let generic = self.templates[id].primary;
        if explicit.len() > generic.parameters.len() {
            return None;
        }
        let mut deduced: Deduced = explicit.iter().map(|&argument| Some(Pattern::Exact(argument))).collect();
        deduced.resize(generic.parameters.len(), None);
        for (pattern, &ty) in self.signature_patterns(id).ok()?.iter().zip(types) {
            if pattern.deduces_from(explicit.len()) && !self.matches_argument(pattern, ty, &mut deduced) {
                return None;
            }
        }
        let given = |index: usize| match deduced[index].as_ref()?.exact()? {
            TemplateArgument::Type(ty) => Some(TemplateArgument::Type(concrete(ty))),
            other => Some(other),
        };
        let context = Context { tentative: true, unevaluated: true, ..Context::at(generic.scope) };
        self.within(context, |this| -> Checked<_> {
            let (scope, arguments) = this.bind_parameters(generic, given, span)?;
            let key = (id, arguments);
            if let Some(&known) = this.templates.functions.get(&key) {
                return Ok(known);
            }
            let written = this.function_of(generic)?;
            let function =
                this.nested(span, |this| this.in_scope(scope, |this| this.function_instance(written, id)))?;
            this.program.functions[function].template_arguments = key.1[..].into();
            this.templates.functions.insert(key, function);
            Ok(function)
        })
        .ok()
    }

    /// A struct also matches through its bases.
    fn matches_argument(&self, pattern: &Pattern, ty: TypeId, deduced: &mut Deduced) -> bool {
        // Two literals agree with each other and with a variable of their default type.
        let ty = concrete(ty);
        let Some(base) = self.program.types.as_struct(ty).and_then(|record| record.base) else {
            return self.matches(pattern, &Pattern::of(ty), deduced);
        };
        let before = deduced.clone();
        self.matches(pattern, &Pattern::of(ty), deduced) || {
            *deduced = before;
            matches!(pattern, Pattern::Applied(..)) && self.matches_argument(pattern, base, deduced)
        }
    }

    /// Whether `first` takes fewer calls with `count` arguments than `second` does.
    pub fn is_more_specialized(&mut self, first: TemplateId, second: TemplateId, count: usize) -> bool {
        let (Ok(a), Ok(b)) = (self.signature_patterns(first), self.signature_patterns(second)) else { return false };
        let parameter_count = |id: TemplateId| self.templates[id].primary.parameters.len();
        let (a, b) = (&a[..count.min(a.len())], &b[..count.min(b.len())]);
        self.is_as_specialized(a, b, parameter_count(second)) && !self.is_as_specialized(b, a, parameter_count(first))
    }

    /// `template<> float f<float>(float x) {}`.
    pub(super) fn specialize_function(&mut self, decl: Id<ast::Decl>) -> Checked<()> {
        let DeclKind::Function(id) = self.ast[decl].kind else { return Err(Failed) };
        let written = self.ast[id];
        let explicit = self.written_arguments(written.name.args.unwrap_or_default())?;
        let types = self.signature_types(id)?;
        let mut best: Option<(TemplateId, FunctionId)> = None;
        for overload in self.own_overloads(written.name.symbol) {
            let Overload::Template(template) = overload else { continue };
            let Some(instance) = self.deduce_function(template, &explicit, &types, written.span) else { continue };
            if self.has_signature(instance, &types)
                && best.is_none_or(|(other, _)| self.is_more_specialized(template, other, written.params.len()))
            {
                best = Some((template, instance));
            }
        }
        match best {
            Some((_, instance)) => self.define_specialization(instance, id),
            None => {
                fail!(
                    self,
                    Code::InvalidSpecialization,
                    written.span,
                    "no template `{}` fits this specialisation",
                    self.text(written.name.symbol)
                )
            }
        }
    }

    /// Whether `first` and `second` are the same instance, of two declarations of one template.
    pub fn are_redeclarations(&self, first: FunctionId, second: FunctionId) -> bool {
        let [a, b] =
            [first, second].map(|id| self.decls.functions[id.index()].template.map(|id| self.templates[id].primary));
        self.program[first].template_arguments == self.program[second].template_arguments
            && a.zip(b).is_some_and(|(a, b)| {
                self.names.owner(a.scope) == self.names.owner(b.scope)
                    && !(self.is_definition(a) && self.is_definition(b))
            })
    }

    /// The definition of an instance and the scope to check it in, if there is one by now.
    ///
    /// Each declaration is a template of its own, since two `enable_if` conditions cannot be compared without arguments.
    /// The definition is the one that gives the same signature for the same arguments.
    pub fn instance_definition(
        &mut self,
        id: TemplateId,
        function: FunctionId,
    ) -> Option<(Id<ast::Function>, ScopeId)> {
        let Template { name, span, primary, .. } = self.templates[id];
        let arguments = self.program[function].template_arguments.clone();
        let overloads = match self.is_definition(primary) || self.program[function].instruction().is_some() {
            true => smallvec::smallvec![Overload::Template(id)],
            false => self.in_scope(primary.scope, |this| this.own_overloads(name)),
        };
        overloads.into_iter().find_map(|overload| {
            let Overload::Template(other) = overload else { return None };
            let generic = self.templates[other].primary;
            let written = self
                .function_of(generic)
                .ok()
                .filter(|_| self.is_definition(generic) && generic.parameters.len() == arguments.len())?;
            let (scope, _) =
                self.attempt(|this| this.bind_parameters(generic, |index| arguments.get(index).copied(), span))?;
            let fits = other == id
                || self
                    .attempt(|this| this.in_scope(scope, |this| this.signature_types(written)))
                    .is_some_and(|types| self.has_signature(function, &types));
            fits.then_some((written, scope))
        })
    }
}
