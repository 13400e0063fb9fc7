//! Calls of intrinsics and of the methods of built-in objects.

use std::rc::Rc;

use hilsa_core::{Diagnostic, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Operands;
use super::overload::Call;
use crate::builtins::{self, Argument, Callee, Signature};
use crate::check::types::concrete;
use crate::check::{Checked, Checker};
use crate::{Expr, ExprId, ExprKind, ExprList, TemplateArgument, Type, TypeId};

/// The overloads that have been chosen. A shader calls each intrinsic often, but with few different types.
#[derive(Default)]
pub struct Choices(FxHashMap<CallTypes, Rc<Signature>>);

/// What is called, with the types of the object and the arguments, and how many of those there are.
type CallTypes = (Callee, [TypeId; 4], usize);

/// The overload that takes the arguments, or the error to report if no other function does either.
type Match = Result<Rc<Signature>, Box<Diagnostic>>;

impl Checker<'_> {
    #[inline]
    pub(super) fn match_builtin(&mut self, callee: Callee, call: &Call) -> Checked<Match> {
        let types = self.call_types(callee, call);
        if let Some(known) = types.and_then(|types| self.choices.0.get(&types)) {
            return Ok(Ok(known.clone()));
        }
        let chosen = self.resolve_builtin(callee, call)?;
        if let (Some(types), Ok(signature)) = (types, &chosen)
            && signature.is_general
        {
            self.choices.0.insert(types, signature.clone());
        }
        Ok(chosen)
    }

    #[inline]
    fn call_types(&self, callee: Callee, call: &Call) -> Option<CallTypes> {
        let (mut types, mut count) = ([TypeId::VOID; 4], 0);
        for &operand in call.object.iter().chain(call.arguments) {
            *types.get_mut(count)? = self.program[operand].ty;
            count += 1;
        }
        call.explicit.is_none().then_some((callee, types, count))
    }

    #[inline(never)]
    fn resolve_builtin(&mut self, callee: Callee, call: &Call) -> Checked<Match> {
        let template_arguments = call.explicit.unwrap_or_default();
        for argument in template_arguments {
            if let TemplateArgument::Type(ty) = *argument {
                self.complete(ty, call.span)?;
            }
        }
        let argument = |&id: &ExprId| {
            let Expr { ty, category, span, .. } = self.program[id];
            let ty = ty.numeric().map_or(ty, |numeric| ty.with_scalar(numeric.scalar.canonical()));
            Argument { ty, category, constant: self.program.folded(id), span }
        };
        let arguments: SmallVec<[_; 6]> = call.arguments.iter().map(argument).collect();
        let object = call.object.map(|object| self.program[object].ty);
        let call = builtins::Call { callee, object, template_arguments, arguments: &arguments, span: call.span };
        Ok(builtins::resolve(&mut self.program.types, &self.dialect, &call).map(Rc::new))
    }

    pub(super) fn apply_signature(
        &mut self,
        signature: &Signature,
        object: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let mut operands = Operands::new();
        object.into_iter().for_each(|object| operands.push(object));
        match object.map(|id| (id, self.program.types.get(self.program[id].ty))) {
            Some((query, Type::RayQuery { .. })) => self.mark_written(query),
            Some((hit, _)) if signature.call.replaces_object() => self.write_to(hit)?,
            _ => {}
        }
        let has_literal_result = concrete(signature.result) != signature.result;
        for (&argument, &(ty, passing)) in arguments.iter().zip(&signature.parameters) {
            let argument = self.pass(argument, ty, passing)?;
            operands.push(if has_literal_result { argument } else { self.program.concretize_by_default(argument) });
        }
        self.complete(signature.result, span)?;
        let list = ExprList::new(&mut self.program, &operands);
        let call =
            self.program.push(ExprKind::Builtin(signature.call, list), signature.result, signature.category, span);
        if has_literal_result && let Some(number) = self.constant(call) {
            return Ok(self.program.number(number, signature.result, span));
        }
        match self.context.function {
            _ if self.context.unevaluated => {}
            Some(function) => self.program.functions[function].builtin_calls.push(call),
            None => self.program.initializer_builtin_calls.push(call),
        }
        Ok(call)
    }
}
