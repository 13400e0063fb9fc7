//! Choosing among the functions of one name: the one whose conversions [cost](super::cost) least.

use hilsa_core::{Code, Diagnostic, Span};
use hilsa_syntax::Symbol;
use smallvec::SmallVec;

use super::cost::conversion_cost;
use crate::check::names::Overload;
use crate::check::{Checked, Checker, Failed, fail};
use crate::{Category, ExprId, FunctionId, Parameter, Passing, TemplateArgument, TypeId};

/// How many candidates an error lists.
const MAX_SHOWN_CANDIDATES: usize = 6;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: Symbol,
    pub object: Option<ExprId>,
    /// `Some` if there are angle brackets.
    pub explicit: Option<&'a [TemplateArgument]>,
    pub arguments: &'a [ExprId],
    pub span: Span,
}

/// Why a candidate cannot take a call.
#[derive(Clone, Copy)]
enum Refusal {
    Count,
    NotTemplate,
    Deduction,
    Argument(FunctionId, usize),
}

#[derive(Clone, Copy)]
struct Viable {
    function: FunctionId,
    cost: u128,
}

impl Checker<'_> {
    pub(super) fn choose_overload(&mut self, candidates: &[Overload], call: &Call) -> Checked<FunctionId> {
        for &argument in call.arguments {
            self.complete(self.program[argument].ty, call.span)?;
        }
        if let Some(function) = self.exact_overload(candidates, call) {
            return Ok(function);
        }
        let mut best = SmallVec::<[Viable; 2]>::new();
        for &candidate in candidates {
            let Ok(viable) = self.viable(candidate, call) else { continue };
            match best.first().map(|leader| viable.cost.cmp(&leader.cost)) {
                Some(std::cmp::Ordering::Greater) => continue,
                Some(std::cmp::Ordering::Less) => best.clear(),
                _ => {}
            }
            best.push(viable);
        }
        let mut wins =
            |a: &Viable| best.iter().all(|b| a.function == b.function || self.breaks_tie(a.function, b.function, call));
        match best.iter().find(|viable| wins(viable)) {
            Some(winner) => Ok(winner.function),
            None if self.context.tentative || self.halted => {
                fail!(self, Code::NoMatchingFunction, call.span, "no one `{}` fits the call", self.text(call.name))
            }
            None if best.is_empty() => Err(self.no_overload(candidates, call)),
            None => {
                let error = Diagnostic::error(
                    Code::AmbiguousCall,
                    call.span,
                    format!("the call to `{}` is ambiguous", self.text(call.name)),
                );
                let places = best.iter().take(MAX_SHOWN_CANDIDATES).map(|viable| self.program[viable.function].span);
                let error = places.fold(error, |error, place| error.related(place, "this one fits"));
                Err(self.report(error))
            }
        }
    }

    /// The winner if no costs need to be weighed: it is the only candidate, or the only one that converts nothing.
    fn exact_overload(&self, candidates: &[Overload], call: &Call) -> Option<FunctionId> {
        let mut winner = None;
        for &candidate in candidates {
            let (Overload::Function(function), None) = (candidate, call.explicit) else { return None };
            let mut pairs = self.program[function].parameters.iter().zip(call.arguments);
            let is_exact = |(parameter, &argument): (&Parameter, &ExprId)| {
                self.program[parameter.local].ty.unqualified() == self.program[argument].ty
            };
            let may_win = (candidates.len() == 1 || pairs.all(is_exact)) && self.takes_count(function, call);
            if may_win && winner.replace(function).is_some() {
                return None;
            }
        }
        winner.filter(|&it| (0..).zip(call.arguments).all(|(index, &id)| self.argument_route(it, index, id).is_some()))
    }

    fn takes_count(&self, function: FunctionId, call: &Call) -> bool {
        let (least, most) = (self.decls.functions[function.index()].required, self.program[function].parameters.len());
        (least..=most).contains(&call.arguments.len())
    }

    fn viable(&mut self, candidate: Overload, call: &Call) -> Result<Viable, Refusal> {
        let function = match candidate {
            Overload::Function(_) if call.explicit.is_some() => return Err(Refusal::NotTemplate),
            Overload::Function(function) => function,
            Overload::Template(template) => {
                let types: SmallVec<[_; 8]> =
                    call.arguments.iter().map(|&argument| self.program[argument].ty).collect();
                self.deduce_call(template, call.explicit.unwrap_or_default(), &types, call.span)
                    .ok_or(Refusal::Deduction)?
            }
        };
        if !self.takes_count(function, call) {
            return Err(Refusal::Count);
        }
        let mut cost = 0;
        for (index, (parameter, &argument)) in self.program[function].parameters.iter().zip(call.arguments).enumerate()
        {
            let (own, ty) = (self.program[argument].ty, self.program[parameter.local].ty.unqualified());
            let route = self.argument_route(function, index, argument).ok_or(Refusal::Argument(function, index))?;
            cost += conversion_cost(&self.program.types, route, own, ty);
            if parameter.passing != Passing::In {
                cost += conversion_cost(&self.program.types, route, ty, own);
            }
        }
        Ok(Viable { function, cost })
    }

    /// Whether `first` is to be preferred to `second`, whose conversions cost the same.
    fn breaks_tie(&mut self, first: FunctionId, second: FunctionId, call: &Call) -> bool {
        let exact = |function: FunctionId| {
            let pairs = self.program[function].parameters.iter().zip(call.arguments);
            pairs
                .filter(|&(parameter, &argument)| {
                    self.program[parameter.local].ty.unqualified() == self.program[argument].ty
                })
                .count()
        };
        let (a, b) = (self.decls.functions[first.index()], self.decls.functions[second.index()]);
        if exact(first) != exact(second) {
            return exact(first) > exact(second);
        } else if a.is_const != b.is_const {
            let is_read_only = match call.object {
                Some(object) => self.program[object].category == Category::ReadOnly,
                None => self.context.this.is_some_and(TypeId::is_const),
            };
            return a.is_const == is_read_only;
        }
        match (a.template, b.template) {
            (Some(a), Some(b)) => {
                let count = call.arguments.len();
                self.is_more_specialized(a, b, count)
                    || (a < b && self.are_redeclarations(first, second) && !self.is_more_specialized(b, a, count))
            }
            (a, b) => a.is_none() && b.is_some(),
        }
    }

    #[cold]
    fn no_overload(&mut self, candidates: &[Overload], call: &Call) -> Failed {
        let types: Vec<_> =
            call.arguments.iter().map(|&id| self.program.types.display(self.program[id].ty).to_string()).collect();
        let message = format!("no matching function for the call `{}({})`", self.text(call.name), types.join(", "));
        let mut error = Diagnostic::error(Code::NoMatchingFunction, call.span, message);
        for &candidate in candidates.iter().take(MAX_SHOWN_CANDIDATES) {
            let (Err(refusal), reason) = self.reason_for(|this| this.viable(candidate, call)) else { continue };
            let place = match candidate {
                Overload::Function(function) => self.program[function].span,
                Overload::Template(template) => self.templates[template].span,
            };
            error = error.related(place, self.explain(refusal, reason, call));
        }
        self.report(error)
    }

    fn explain(&self, refusal: Refusal, reason: Option<String>, call: &Call) -> String {
        let (function, index) = match refusal {
            Refusal::Count => return format!("this one does not take {} argument(s)", call.arguments.len()),
            Refusal::NotTemplate => return "this one is not a template".into(),
            Refusal::Deduction => {
                return reason.map_or("no template arguments make this one fit".into(), |reason| {
                    format!("this one fails: {reason}")
                });
            }
            Refusal::Argument(function, index) => (function, index),
        };
        let (parameter, argument) = (self.program[function].parameters[index], self.program[call.arguments[index]]);
        if parameter.passing != Passing::In && argument.category != Category::Writable {
            return format!("this one writes to argument {}, which must therefore be a writable variable", index + 1);
        }
        let wanted = self.show(self.program[parameter.local].ty.unqualified());
        format!("this one takes {wanted} as argument {}, not {}", index + 1, self.show(argument.ty))
    }
}
