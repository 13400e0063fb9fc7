//! Passing arguments: by value, by copy in and out, or by reference.

use hilsa_core::{Code, Span};

use super::route::{Route, reshape};
use crate::check::{Checked, Checker, Context, fail};
use crate::{Category, Conversion, Expr, ExprId, ExprKind, FunctionId, Modifiers, Passing, Storage, TypeId, warnings};

impl Checker<'_> {
    /// How an argument reaches a parameter of a function, if it can.
    pub(super) fn argument_route(&self, function: FunctionId, index: usize, argument: ExprId) -> Option<Route> {
        let parameter = self.program[function].parameters[index];
        let (Expr { ty: own, category, .. }, ty) =
            (self.program[argument], self.program[parameter.local].ty.unqualified());
        match parameter.passing {
            Passing::In => self.routes().implicit(own, ty),
            _ if self.is_stand_in(function, argument) || self.is_const_for_method(function, index, argument) => {
                self.output_route(own, ty)
            }
            Passing::Reference => self.reference_route(own, ty).filter(|_| category.is_place()),
            passing => self
                .output_route(own, ty)
                .filter(|_| self.is_writable(argument) || self.is_inout_resource(argument, passing)),
        }
    }

    /// DXC loses track of which parameters are outputs as it instantiates a template, so template libraries test for a
    /// method by calling it with values where places belong.
    fn is_stand_in(&self, function: FunctionId, argument: ExprId) -> bool {
        let info = &self.decls.functions[function.index()];
        let is_lenient = match self.program[argument].category {
            Category::Writable => false,
            Category::ReadOnly => self.context.unevaluated,
            Category::Value if self.context.unevaluated => true,
            Category::Value => {
                info.template.is_none() && !self.is_writable(argument) && self.is_in_template(self.context.scope)
            }
        };
        is_lenient && self.is_in_template(info.declaration.scope)
    }

    /// DXC lets a method, though no other function, take a `const` struct variable as `inout`.
    fn is_const_for_method(&self, function: FunctionId, index: usize, argument: ExprId) -> bool {
        let Expr { ty, category, .. } = self.program[argument];
        category == Category::ReadOnly
            && self.program[function].this.is_some()
            && self.program[function].parameters[index].passing == Passing::InOut
            && self.program.types.as_struct(ty).is_some()
            && matches!(self.program[self.program.root_of(argument)].kind, ExprKind::Local(id) if self.program[id].ty.is_const())
    }

    fn reference_route(&self, argument: TypeId, parameter: TypeId) -> Option<Route> {
        if self.program.types.is_same_leaf(argument, parameter) {
            Some(Route::Same)
        } else {
            self.routes().to_base(argument, parameter.unqualified())
        }
    }

    pub(super) fn user_argument(&mut self, function: FunctionId, index: usize, argument: ExprId) -> Checked<ExprId> {
        let parameter = self.program[function].parameters[index];
        let (local, span) = (&self.program[parameter.local], self.program[argument].span);
        let (ty, modifiers) = (local.ty, local.attributes.modifiers);
        if parameter.passing == Passing::Reference
            && !modifiers.contains(Modifiers::VK_EXT_REFERENCE)
            && !self.is_shared(argument)
        {
            fail!(self, Code::InvalidArgument, span, "a `groupshared` parameter takes a `groupshared` variable");
        }
        if parameter.passing != Passing::In && self.is_stand_in(function, argument) {
            let value = self.convert(argument, ty)?;
            return if parameter.passing == Passing::Reference {
                Ok(value)
            } else {
                self.output_argument(value, ty, parameter.passing)
            };
        }
        if self.is_const_for_method(function, index, argument) {
            self.warn(warnings::CONST_OUTPUT, span, "the method may change this `const` variable");
            self.program.exprs[argument].category = Category::Writable;
        }
        if self.is_inout_resource(argument, parameter.passing) && !self.context.unevaluated {
            self.decls.inout_resources.push((function, index, span));
        }
        let argument = self.pass(argument, ty, parameter.passing)?;
        if !modifiers.contains(Modifiers::VK_EXT_LITERAL) || self.context.unevaluated {
            return Ok(argument);
        }
        match self.constant(argument) {
            Some(number) => Ok(self.program.number(number, ty, span)),
            None => {
                fail!(self, Code::NotConstant, span, "the argument of a `vk::ext_literal` parameter must be a constant")
            }
        }
    }

    fn is_shared(&self, place: ExprId) -> bool {
        match self.program[self.program.root_of(place)].kind {
            ExprKind::Global(id) => self.program[id].storage == Storage::GroupShared,
            ExprKind::Local(id) => self.context.function.is_some_and(|function| {
                self.program[function].parameters.iter().any(|own| own.local == id && own.passing == Passing::Reference)
            }),
            _ => false,
        }
    }

    pub(super) fn pass(&mut self, argument: ExprId, ty: TypeId, passing: Passing) -> Checked<ExprId> {
        let Expr { ty: own, category, span, .. } = self.program[argument];
        match passing {
            Passing::In => self.convert(argument, ty),
            Passing::Out | Passing::InOut => {
                let place = self.as_place(argument);
                if !self.is_inout_resource(place, passing) {
                    self.write_to(place)?;
                }
                self.output_argument(place, ty, passing)
            }
            Passing::Reference if !category.is_place() => {
                fail!(self, Code::InvalidArgument, span, "this argument must be a variable")
            }
            Passing::Reference if matches!(self.program[argument].kind, ExprKind::BitField { .. }) => {
                fail!(self, Code::InvalidArgument, span, "a bit-field cannot be passed by reference")
            }
            Passing::Reference => {
                self.mark_written(argument);
                match self.reference_route(own, ty) {
                    Some(Route::Base(base, _)) => self.as_base(argument, base, span),
                    Some(_) => Ok(argument),
                    None => fail!(
                        self,
                        Code::TypeMismatch,
                        span,
                        "a reference to {} cannot be given a {}",
                        self.show(ty),
                        self.show(own)
                    ),
                }
            }
        }
    }

    pub(super) fn default_argument_of(&mut self, function: FunctionId, index: usize, span: Span) -> Checked<ExprId> {
        let declaration = self.decls.functions[function.index()].declaration;
        let parameter = self.program[function].parameters[index];
        let Some(default) = self.ast.slice(self.ast[declaration.written].params)[index].init else {
            fail!(self, Code::NoMatchingFunction, span, "too few arguments")
        };
        let ty = self.program[parameter.local].ty;
        let context = Context { scope: declaration.scope, this: None, ..self.context };
        self.nested(span, |this| {
            this.within(context, |this| match parameter.passing {
                Passing::In => this.initial_value(default, ty),
                passing => this.expr(default).and_then(|argument| this.pass(argument, ty, passing)),
            })
        })
    }

    /// Whether an argument of one type can be given for an `out` or `inout` parameter of another.
    fn output_route(&self, argument: TypeId, parameter: TypeId) -> Option<Route> {
        match (self.routes().implicit(argument, parameter)?, self.routes().implicit(parameter, argument)) {
            (route @ (Route::Same | Route::Base(..)), _) => Some(route),
            (route @ Route::Numeric(_), Some(_)) => {
                let count = |ty| self.program.types.leaf_count(ty);
                (count(argument) == count(parameter) || count(argument) == 1).then_some(route)
            }
            (Route::Reinterpret, Some(_)) => Some(Route::Same),
            _ => None,
        }
    }

    fn output_argument(&mut self, mut place: ExprId, ty: TypeId, passing: Passing) -> Checked<ExprId> {
        let (Expr { ty: own, span, .. }, ty) = (self.program[place], ty.unqualified());
        let (mut copy_in, mut copy_out) = (Conversion::Identity, Conversion::Identity);
        match (self.output_route(own, ty), own.numeric().zip(ty.numeric())) {
            (Some(Route::Base(base, _)), _) => place = self.as_base(place, base, span)?,
            (Some(Route::Numeric(conversion)), Some((argument, parameter))) => {
                if argument.shape.count() < parameter.shape.count() {
                    let message =
                        format!("only the first component of the `{parameter}` comes back to this `{argument}`");
                    self.warn(warnings::SCALAR_OUTPUT, span, message);
                }
                (copy_in, copy_out) =
                    (conversion, reshape(parameter.shape, argument.shape).unwrap_or(Conversion::Leading));
            }
            (Some(_), _) => {}
            (None, _) => fail!(
                self,
                Code::TypeMismatch,
                span,
                "an output of type {} cannot go to {}",
                self.show(ty),
                self.show(own)
            ),
        }
        Ok(self.program.value(
            ExprKind::Output { place, copy_in: (passing == Passing::InOut).then_some(copy_in), copy_out },
            ty,
            span,
        ))
    }

    /// DXC lets a bound resource be an `inout` argument, which shaders write when they mean its contents.
    fn is_inout_resource(&self, id: ExprId, passing: Passing) -> bool {
        let Expr { ty, category, .. } = self.program[id];
        passing == Passing::InOut
            && category == Category::ReadOnly
            && self.program.types.resource(self.program.types.innermost(ty)).is_some()
    }
}
