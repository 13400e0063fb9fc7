//! Function templates: deducing their arguments from a call, and ordering them.

use hilsa_core::{Id, Span};
use hilsa_syntax::Symbol;
use hilsa_syntax::ast::{self, DeclKind};

use super::pattern::{Deduced, Pattern};
use super::{Generic, Patterns, TemplateId, TemplateKind};
use crate::check::names::Overload;
use crate::check::types::concrete;
use crate::check::{Checked, Checker, Context, Failed, fail};
use crate::{FunctionId, TemplateArgument, TypeId};

impl Checker<'_> {
    fn function_of(&self, generic: Generic) -> Checked<Id<ast::Function>> {
        if let DeclKind::Function(function) = self.ast[generic.decl].kind { Ok(function) } else { Err(Failed) }
    }

    pub(super) fn declare_function_template(&mut self, generic: Generic, name: Symbol, span: Span) -> Checked<()> {
        self.check_operator(self.function_of(generic)?)?;
        for overload in self.own_overloads(name) {
            if let Overload::Template(earlier) = overload
                && self.is_redeclaration(earlier, generic)?
            {
                return self.redeclare_template(earlier, generic, span);
            }
        }
        let id = self.new_template(generic, TemplateKind::Function, name, span);
        self.declare_overload(name, Overload::Template(id), span)
    }

    /// Patterns cannot tell two `enable_if` conditions apart, so two definitions are always two templates.
    fn is_redeclaration(&mut self, earlier: TemplateId, generic: Generic) -> Checked<bool> {
        let primary = self.templates[earlier].primary;
        Ok(self.is_definition(primary) != self.is_definition(generic)
            && primary.parameters.len() == generic.parameters.len()
            && self.signature_patterns(earlier)? == self.new_signature_patterns(generic)?)
    }

    fn signature_patterns(&mut self, id: TemplateId) -> Checked<Patterns> {
        if let Some(known) = &self.templates[id].signature {
            return Ok(known.clone());
        }
        let patterns = self.new_signature_patterns(self.templates[id].primary)?;
        Ok(self.templates[id].signature.insert(patterns).clone())
    }

    fn new_signature_patterns(&mut self, generic: Generic) -> Checked<Patterns> {
        let function = self.ast[self.function_of(generic)?];
        let types: Vec<_> = function.params.iter().map(|id| self.ast[id].ty).chain([function.result]).collect();
        Ok(self.with_undeduced(generic, |this| types.iter().map(|&ty| this.type_pattern(ty).without_const()).collect()))
    }

    /// The instance that a call with arguments of these types would use, if there is one.
    pub(in crate::check) fn deduce_call(
        &mut self,
        id: TemplateId,
        explicit: &[TemplateArgument],
        types: &[TypeId],
        span: Span,
    ) -> Option<FunctionId> {
        let generic = self.templates[id].with_defaults;
        let parameters = self.ast[self.function_of(generic).ok()?].params;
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
        let generic = self.templates[id].with_defaults;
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
    pub(in crate::check) fn is_more_specialized(
        &mut self,
        first: TemplateId,
        second: TemplateId,
        count: usize,
    ) -> bool {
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
        let parameter_types = written.params.iter().map(|parameter| self.ty(self.ast[parameter].ty));
        let mut types = parameter_types.map(|ty| ty.map(TypeId::unqualified)).collect::<Checked<Vec<_>>>()?;
        types.push(self.ty(written.result)?.unqualified());
        let mut best: Option<(TemplateId, FunctionId)> = None;
        for overload in self.own_overloads(written.name.symbol) {
            let Overload::Template(template) = overload else { continue };
            let Some(instance) = self.deduce_function(template, &explicit, &types, written.span) else { continue };
            let function = &self.program[instance];
            let declared = function.parameters.iter().map(|parameter| self.program[parameter.local].ty);
            if declared.chain([function.result]).map(TypeId::unqualified).eq(types.iter().copied())
                && best.is_none_or(|(other, _)| self.is_more_specialized(template, other, written.params.len()))
            {
                best = Some((template, instance));
            }
        }
        match best {
            Some((_, instance)) => self.define_specialization(instance, id),
            None => {
                fail!(self, written.span, "no template `{}` fits this specialisation", self.text(written.name.symbol))
            }
        }
    }

    /// The definition of a template's instance and the scope to check it in, if the template has one by now.
    pub(in crate::check) fn instance_definition(
        &mut self,
        id: TemplateId,
        function: FunctionId,
    ) -> Checked<Option<(Id<ast::Function>, crate::check::names::ScopeId)>> {
        let generic = self.templates[id].primary;
        if !self.is_definition(generic) {
            return Ok(None);
        }
        let arguments = self.program[function].template_arguments.clone();
        let (scope, _) =
            self.bind_parameters(generic, |index| arguments.get(index).copied(), self.templates[id].span)?;
        Ok(Some((self.function_of(generic)?, scope)))
    }
}
