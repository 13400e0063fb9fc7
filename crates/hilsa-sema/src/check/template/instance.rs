//! Instantiating struct, alias and variable templates.

use hilsa_core::{Code, Diagnostic, Id, Span, stack};
use hilsa_syntax::ast::{self, DeclKind};

use super::pattern::Pattern;
use super::{Arguments, Generic, Patterns, TemplateId, TemplateKind};
use crate::check::names::{Entity, ScopeId, ScopeKind};
use crate::check::{Checked, Checker, Context, Failed, fail};
use crate::{Name, StructId, TemplateArgument, Type};

/// How many instantiations may be under way at once.
const MAX_DEPTH: usize = 512;
/// How many instantiations one compile may make.
const MAX_INSTANTIATIONS: usize = 60_000;

/// The declaration that serves for some arguments.
struct Choice {
    generic: Generic,
    /// Has its parameters bound.
    scope: ScopeId,
    /// Those of a partial specialisation.
    patterns: Option<Patterns>,
}

impl Checker<'_> {
    /// Runs one step of instantiation that is asked for at `span`, within the limits.
    pub fn nested<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.templates.instantiations += 1;
        if self.halted {
            return Err(Failed);
        } else if self.templates.active.len() >= MAX_DEPTH {
            return Err(self.halt(
                Code::NestingLimit,
                span,
                format!("template instantiations nest deeper than the limit of {MAX_DEPTH}"),
            ));
        } else if self.templates.instantiations > MAX_INSTANTIATIONS {
            return Err(self.halt(
                Code::ExpansionLimit,
                span,
                format!("more template instantiations than the limit of {MAX_INSTANTIATIONS}"),
            ));
        }
        self.templates.active.push(span);
        let result = stack::with_room(stack::NESTING_BYTES, || step(self));
        self.templates.active.pop();
        result
    }

    /// What `template<arguments>` means. A struct gets its members only when something needs them.
    pub fn instantiate(&mut self, id: TemplateId, arguments: Arguments, span: Span) -> Checked<Entity> {
        let key = (id, arguments);
        match self.templates.instances.get(&key) {
            Some(Entity::Broken) => return Err(Failed),
            Some(&known) => return Ok(known),
            None => {}
        }
        let entity = match self.templates[id].kind {
            TemplateKind::Record => {
                let template = &self.templates[id];
                let name =
                    Name { scope: self.names.path(template.primary.scope), base: self.text(template.name).into() };
                let record = self.new_record(name, template.span);
                self.program.types.structs[record].template_arguments = key.1[..].into();
                self.decls.record_mut(record).template = Some(id);
                Entity::Type(self.program.types.intern(Type::Struct(record)))
            }
            _ => self.nested(span, |this| {
                let choice = this.choose(id, &key.1, span)?;
                this.instantiate_decl(choice.generic.decl, choice.scope)
            })?,
        };
        self.templates.instances.insert(key, entity);
        if entity == Entity::Broken { Err(Failed) } else { Ok(entity) }
    }

    /// An alias or a variable. Only the former can fail without an error.
    fn instantiate_decl(&mut self, decl: Id<ast::Decl>, scope: ScopeId) -> Checked<Entity> {
        match self.ast[decl].kind {
            DeclKind::Alias { ty, attributes, .. } => self
                .in_scope(scope, |this| this.ty(ty).and_then(|ty| this.attributed_type(ty, attributes)))
                .map(Entity::Type),
            DeclKind::Variable(variable) => Ok(self.within(Context::at(scope), |this| {
                this.variable_instance(variable).map_or(Entity::Broken, Entity::Global)
            })),
            _ => fail!(
                self,
                Code::InvalidSpecialization,
                self.ast[decl].span,
                "this specialisation is not of the same kind as its template"
            ),
        }
    }

    pub(super) fn specialize_fully(
        &mut self,
        id: TemplateId,
        arguments: Arguments,
        decl: Id<ast::Decl>,
    ) -> Checked<()> {
        let ast::Decl { kind, span, .. } = self.ast[decl];
        let (TemplateKind::Record, DeclKind::Record(written)) = (self.templates[id].kind, kind) else {
            let entity = self.instantiate_decl(decl, self.context.scope)?;
            self.templates.instances.insert((id, arguments), entity);
            return Ok(());
        };
        let Entity::Type(ty) = self.instantiate(id, arguments, span)? else { return Err(Failed) };
        let Type::Struct(record) = self.program.types.get(ty) else { return Err(Failed) };
        if self.decls.record_mut(record).scope.is_some() {
            fail!(
                self,
                Code::InvalidSpecialization,
                span,
                "{} is specialised after it was instantiated or defined",
                self.show(ty)
            );
        }
        self.decls.record_mut(record).is_specialized = true;
        if self.ast[written].members.is_some() {
            self.define_record(record, written);
        }
        Ok(())
    }

    /// Gives an instance of a struct template its members, if the template is defined.
    pub fn instantiate_members(&mut self, record: StructId, id: TemplateId, span: Span) -> Checked<()> {
        let arguments = Arguments::from_slice(&self.program.types.structs[record].template_arguments);
        self.nested(span, |this| {
            let choice = this.choose(id, &arguments, span)?;
            let DeclKind::Record(written) = this.ast[choice.generic.decl].kind else { return Ok(()) };
            if this.ast[written].members.is_some() {
                this.decls.record_mut(record).partial = choice.patterns;
                this.within(Context::at(choice.scope), |this| this.define_record(record, written));
                this.templates[id].completed.push(record);
                for member in this.templates[id].outside_members.clone() {
                    this.apply_outside_member(record, member);
                }
            }
            Ok(())
        })
    }

    /// The most specialised declaration that takes these arguments.
    fn choose(&mut self, id: TemplateId, arguments: &[TemplateArgument], span: Span) -> Checked<Choice> {
        let mut viable: Vec<_> = (0..self.templates[id].partial.len())
            .filter_map(|index| self.try_partial(id, index, arguments, span))
            .collect();
        if viable.is_empty() {
            let generic = self.templates[id].primary;
            let (scope, _) = self.bind_parameters(generic, |index| arguments.get(index).copied(), span)?;
            return Ok(Choice { generic, scope, patterns: None });
        }
        let covers = |general: &Choice, special: &Choice| match (&special.patterns, &general.patterns) {
            (Some(first), Some(second)) => self.is_as_specialized(first, second, general.generic.parameters.len()),
            _ => false,
        };
        let beats = |a: &Choice, b: &Choice| a.scope == b.scope || (covers(b, a) && !covers(a, b));
        if let Some(best) = viable.iter().position(|candidate| viable.iter().all(|other| beats(candidate, other))) {
            return Ok(viable.swap_remove(best));
        }
        let name = self.text(self.templates[id].name);
        let error = Diagnostic::error(
            Code::InvalidSpecialization,
            span,
            format!("several partial specialisations of `{name}` fit equally well"),
        );
        let places = viable.iter().map(|choice| self.ast[choice.generic.decl].span);
        let error = places.fold(error, |error, place| error.related(place, "this one fits"));
        Err(self.report(error))
    }

    fn try_partial(
        &mut self,
        id: TemplateId,
        index: usize,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<Choice> {
        let generic = self.templates[id].partial[index].generic;
        let written = self.templated_name(self.ast[generic.decl].kind)?.1.args?;
        if self.templates[id].partial[index].patterns.is_none() {
            let patterns = self.with_undeduced(generic, |this| this.argument_patterns(written));
            self.templates[id].partial[index].patterns = Some(patterns);
        }
        let patterns = self.templates[id].partial[index].patterns.clone()?;
        let scope = self.deduce_scope(generic, &patterns, arguments, span)?;
        let context = Context { tentative: true, unevaluated: true, ..Context::at(scope) };
        let substituted = self.within(context, |this| this.template_arguments(id, written, span)).ok()?;
        (*substituted == *arguments).then_some(Choice { generic, scope, patterns: Some(patterns) })
    }

    /// Binds the parameters of `generic` to what makes `patterns` into `arguments`.
    fn deduce_scope(
        &mut self,
        generic: Generic,
        patterns: &[Pattern],
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<ScopeId> {
        let mut deduced = vec![None; generic.parameters.len()];
        let mut pairs = patterns.iter().zip(arguments);
        if !pairs.all(|(pattern, &argument)| self.matches(pattern, &Pattern::Exact(argument), &mut deduced)) {
            return None;
        }
        let bound = self.attempt(|this| this.bind_parameters(generic, |index| deduced[index].as_ref()?.exact(), span));
        bound.map(|(scope, _)| scope)
    }

    /// `template<class T> void S<T>::f() {}`, or with an empty head, the same for one instance.
    pub(super) fn add_outside_member(&mut self, owner: TemplateId, member: Generic) -> Checked<()> {
        if member.parameters.is_empty() {
            let decl = self.ast[member.decl];
            let instance = self.declaring_scope(self.templated_name(decl.kind).ok_or(Failed)?.1, decl.span)?;
            // It is ordinary code, though it belongs to an instance.
            let scope = self.names.open(ScopeKind::TemplateParameters, instance);
            self.names.scopes[scope].last_visible = None;
            return self.in_scope(scope, |this| this.decl_under_heads(member.decl, member.head + 1));
        }
        self.templates[owner].outside_members.push(member);
        for record in self.templates[owner].completed.clone() {
            self.apply_outside_member(record, member);
        }
        Ok(())
    }

    /// Declares the member for one instance, if that was made from the declaration that the member belongs to.
    fn apply_outside_member(&mut self, record: StructId, member: Generic) -> Option<()> {
        let decl = self.ast[member.decl];
        let qualifier = self.templated_name(decl.kind)?.1.qualifier?;
        let patterns = self.with_undeduced(member, |this| {
            let (_, written) = this.template_qualifier(qualifier)?;
            Some(this.argument_patterns(written))
        })?;
        let info = self.decls.record(record)?;
        let belongs = match &info.partial {
            Some(chosen) => *chosen == patterns,
            None => patterns.iter().enumerate().all(|(index, pattern)| *pattern == Pattern::Parameter(index)),
        };
        let inside = Generic { scope: info.scope.filter(|_| belongs)?, ..member };
        let arguments = self.program.types.structs[record].template_arguments.clone();
        let scope = self.deduce_scope(inside, &patterns, &arguments, decl.span)?;
        let declared = self.within(Context::at(scope), |this| this.decl_under_heads(member.decl, member.head + 1));
        self.recover(declared)
    }
}
