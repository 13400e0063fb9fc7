//! Template arguments: evaluating them, filling in defaults, and binding them to parameters.

use hilsa_core::{Code, Id, Span};
use hilsa_syntax::ast::{self, List, TemplateArg, TemplateParam, TemplateParamKind};

use super::{Arguments, Generic, TemplateId};
use crate::check::names::{Entity, ScopeId, Wanted};
use crate::check::{Checked, Checker, fail};
use crate::{Qualifiers, TemplateArgument, TypeId};

const IDENTIFYING: Qualifiers = Qualifiers::CONST.union(Qualifiers::VOLATILE).union(Qualifiers::REFERENCE);

/// As in DXC, a template of the shader's own does not see how a matrix is packed or a texel normalised.
pub fn canonical(argument: TemplateArgument) -> TemplateArgument {
    match argument {
        TemplateArgument::Type(ty) => TemplateArgument::Type(ty.unqualified().qualified(ty.qualifiers() & IDENTIFYING)),
        other => other,
    }
}

impl Checker<'_> {
    /// The arguments as written, without regard to the parameters that they are for.
    pub fn written_arguments(&mut self, written: List<TemplateArg>) -> Checked<Arguments> {
        written.iter().map(|id| self.written_argument(self.ast[id])).collect()
    }

    pub(super) fn written_argument(&mut self, argument: TemplateArg) -> Checked<TemplateArgument> {
        let mut named = None;
        if let Some((name, span)) = self.bare_name(argument) {
            let entity = self.look_up(name, Wanted::Anything, span)?;
            if let (Entity::Template(id), None) = (entity, name.args) {
                return Ok(TemplateArgument::Template(id.index() as u32));
            }
            named = Some((self.apply_arguments(entity, name, span)?, name, span));
        }
        let value = match (named, argument) {
            (Some((Entity::Type(ty), ..)), TemplateArg::Type(written)) => {
                return Ok(TemplateArgument::Type(self.packed_type(ty, written)));
            }
            (Some((Entity::Type(ty), ..)), _) => return Ok(TemplateArgument::Type(ty)),
            (Some((entity, name, span)), _) => self.entity_value(entity, name, span)?,
            (None, TemplateArg::Type(ty)) => return self.ty(ty).map(TemplateArgument::Type),
            (None, TemplateArg::Value(value)) => self.expr(value)?,
        };
        self.integral_value(value, "a template argument").map(TemplateArgument::Value)
    }

    /// An argument that is only a name, which may stand for a type, a value or a template.
    pub(super) fn bare_name(&self, argument: TemplateArg) -> Option<(ast::Name, Span)> {
        match argument {
            TemplateArg::Value(id) => match self.ast[id] {
                ast::Expr { kind: ast::ExprKind::Name(name), span } => Some((name, span)),
                _ => None,
            },
            TemplateArg::Type(id) => match self.ast[id] {
                ast::Type { kind: ast::TypeKind::Named(name), span, modifiers, attributes, .. }
                    if modifiers.is_empty() && attributes.is_empty() =>
                {
                    Some((name, span))
                }
                _ => None,
            },
        }
    }

    /// One argument for each parameter of a template.
    pub fn template_arguments(
        &mut self,
        template: TemplateId,
        written: List<TemplateArg>,
        span: Span,
    ) -> Checked<Arguments> {
        let given: Arguments = self.written_arguments(written)?.into_iter().map(canonical).collect();
        let generic = self.templates[template].with_defaults;
        let parameters = self.ast.slice(generic.parameters);
        let is_type = |(parameter, argument): (&TemplateParam, &TemplateArgument)| {
            matches!((parameter.kind, argument), (TemplateParamKind::Type { .. }, TemplateArgument::Type(_)))
        };
        if given.len() == parameters.len() && parameters.iter().zip(&given).all(is_type) {
            return Ok(given);
        }
        if given.len() > parameters.len() {
            let name = self.text(self.templates[template].name);
            fail!(
                self,
                Code::TemplateArguments,
                span,
                "too many template arguments: `{name}` takes {}",
                parameters.len()
            );
        }
        Ok(self.bind_parameters(generic, |index| given.get(index).copied(), span)?.1)
    }

    /// Makes the scope of an instance. A parameter for which `given` has nothing takes its default.
    pub(super) fn bind_parameters(
        &mut self,
        generic: Generic,
        given: impl Fn(usize) -> Option<TemplateArgument>,
        span: Span,
    ) -> Checked<(ScopeId, Arguments)> {
        let scope = self.parameter_scope(generic);
        let bind = |this: &mut Self, (index, id): (usize, Id<TemplateParam>)| {
            let parameter = this.ast[id];
            let argument = match given(index) {
                Some(argument) => argument,
                None => this.nested(span, |this| this.default_argument(parameter, span))?,
            };
            let (argument, entity) = this.fit_argument(parameter, canonical(argument), span)?;
            this.names.bind(scope, parameter.name, entity, parameter.span);
            Ok(argument)
        };
        let arguments: Checked<_> =
            self.in_scope(scope, |this| generic.parameters.iter().enumerate().map(|entry| bind(this, entry)).collect());
        Ok((scope, arguments?))
    }

    fn default_argument(&mut self, parameter: TemplateParam, span: Span) -> Checked<TemplateArgument> {
        match parameter.kind {
            TemplateParamKind::Type { default: Some(ty) } => self.ty(ty).map(TemplateArgument::Type),
            TemplateParamKind::Value { default: Some(value), .. } => self.written_argument(TemplateArg::Value(value)),
            TemplateParamKind::Template { default: Some(name), .. } => match self.look_up(name, Wanted::Type, span)? {
                Entity::Template(id) => Ok(TemplateArgument::Template(id.index() as u32)),
                _ => {
                    fail!(self, Code::WrongKindOfName, parameter.span, "`{}` is not a template", self.text(name.symbol))
                }
            },
            _ => fail!(
                self,
                Code::TemplateArguments,
                span,
                "the template parameter `{}` has no argument",
                self.text(parameter.name)
            ),
        }
    }

    /// Converts an argument for its parameter, and tells what the parameter's name then means.
    fn fit_argument(
        &mut self,
        parameter: TemplateParam,
        argument: TemplateArgument,
        span: Span,
    ) -> Checked<(TemplateArgument, Entity)> {
        let wanted = match (parameter.kind, argument) {
            (TemplateParamKind::Type { .. }, TemplateArgument::Type(ty)) => return Ok((argument, Entity::Type(ty))),
            (TemplateParamKind::Template { .. }, TemplateArgument::Template(index)) => {
                return Ok((argument, Entity::Template(Id::new(index as usize))));
            }
            (TemplateParamKind::Value { ty, .. }, TemplateArgument::Value(value)) => {
                let ty: TypeId = self.ty(ty)?.unqualified();
                let Some(scalar) = self.program.types.integral_scalar(ty) else {
                    fail!(
                        self,
                        Code::InvalidTemplate,
                        parameter.span,
                        "a template parameter cannot have the type {}",
                        self.show(ty)
                    )
                };
                let value = value.convert(scalar.machine());
                return Ok((TemplateArgument::Value(value), Entity::Constant(value, ty)));
            }
            (TemplateParamKind::Type { .. }, TemplateArgument::Template(index)) => {
                // As in DXC, a template whose parameters all have defaults needs no angle brackets.
                let id = Id::new(index as usize);
                let arguments = self.template_arguments(id, List::EMPTY, span)?;
                match self.instantiate(id, arguments, span)? {
                    Entity::Type(ty) => return Ok((TemplateArgument::Type(ty), Entity::Type(ty))),
                    _ => "a type",
                }
            }
            (TemplateParamKind::Type { .. }, _) => "a type",
            (TemplateParamKind::Value { .. }, _) => "a constant",
            (TemplateParamKind::Template { .. }, _) => "a template",
        };
        fail!(
            self,
            Code::TemplateArguments,
            span,
            "the argument for the template parameter `{}` must be {wanted}",
            self.text(parameter.name)
        )
    }
}
