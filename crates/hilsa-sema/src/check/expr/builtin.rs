//! Calls of intrinsics and of the methods of built-in objects.

use hilsa_core::{Diagnostic, Span};
use smallvec::SmallVec;

use super::Operands;
use super::overload::Call;
use crate::builtins::{self, Argument, Callee, Signature};
use crate::check::types::concrete;
use crate::check::{Checked, Checker};
use crate::{Expr, ExprId, ExprKind, ExprList, TemplateArgument, Type};

impl Checker<'_> {
    /// The overload that takes the arguments, or the error to report if no other function does either.
    pub(super) fn match_builtin(&mut self, callee: Callee, call: &Call) -> Checked<Result<Signature, Box<Diagnostic>>> {
        let template_arguments = call.explicit.unwrap_or_default();
        for argument in template_arguments {
            if let TemplateArgument::Type(ty) = *argument {
                self.complete(ty, call.span)?;
            }
        }
        let argument = |&id: &ExprId| {
            let Expr { ty, category, span, .. } = self.program[id];
            let ty = ty.numeric().map_or(ty, |numeric| ty.with_scalar(numeric.scalar.canonical()));
            Argument { ty, category, constant: self.folded(id), span }
        };
        let arguments: SmallVec<[_; 6]> = call.arguments.iter().map(argument).collect();
        let object = call.object.map(|object| self.program[object].ty);
        let call = builtins::Call { callee, object, template_arguments, arguments: &arguments, span: call.span };
        Ok(builtins::resolve(&mut self.program.types, &self.dialect, &call))
    }

    pub(super) fn apply_signature(
        &mut self,
        signature: &Signature,
        object: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let mut operands: Operands = object.into_iter().collect();
        if let Some(query) =
            object.filter(|&id| matches!(self.program.types.get(self.program[id].ty), Type::RayQuery { .. }))
        {
            self.mark_written(query);
        }
        let has_literal_result = concrete(signature.result) != signature.result;
        for (&argument, &(ty, passing)) in arguments.iter().zip(&signature.parameters) {
            let argument = self.pass(argument, ty, passing)?;
            operands.push(if has_literal_result { argument } else { self.settle_alone(argument) });
        }
        self.complete(signature.result, span)?;
        let list = ExprList::new(&mut self.program, &operands);
        let call = self.push(ExprKind::Builtin(signature.call, list), signature.result, signature.category, span);
        if has_literal_result && let Some(number) = self.constant(call) {
            return Ok(self.number(number, signature.result, span));
        }
        match self.context.function {
            _ if self.context.unevaluated => {}
            Some(function) => self.program.functions[function].builtin_calls.push(call),
            None => self.program.initializer_builtin_calls.push(call),
        }
        Ok(call)
    }
}
