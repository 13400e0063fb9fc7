//! The call graph: no recursion, and a definition for whatever can run.

use hilsa_core::{Code, Diagnostic, SideTable, Span};

use super::Selector;
use crate::{Function, FunctionId, builtins};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    UnderWay,
    Done,
}

impl Selector<'_> {
    pub(super) fn reaches(&self, from: FunctionId, to: FunctionId) -> bool {
        let (mut seen, mut pending) = (SideTable::new(&self.program.functions, false), vec![from]);
        while let Some(caller) = pending.pop() {
            let callees = self.program[caller].calls.iter().map(|call| call.0);
            pending.extend(callees.filter(|&callee| !std::mem::replace(&mut seen[callee], true)));
        }
        seen[to]
    }

    /// The functions that run without a function calling them, with the place of the call if an initializer does.
    fn roots(&self) -> Vec<(FunctionId, Span)> {
        let of_entries = self.program.entries.iter().flat_map(|entry| [Some(entry.function), entry.patch_constants]);
        let mut roots: Vec<_> = of_entries.flatten().chain(self.program.exports.iter().copied()).collect();
        if self.exports_by_default() {
            roots.extend(self.defined_functions().filter(|(_, function)| function.this.is_some()).map(|(id, _)| id));
        }
        roots.into_iter().map(|id| (id, Span::NONE)).chain(self.program.initializer_calls.iter().copied()).collect()
    }

    pub(super) fn check_calls(&mut self) {
        let mut visits = SideTable::new(&self.program.functions, Visit::NotYet);
        // Each function on the path from a root, with the number of its calls that have been followed.
        let mut path: Vec<(FunctionId, usize)> = Vec::new();
        let mut roots = self.roots().into_iter();
        loop {
            let (callee, span) = match path.last_mut() {
                Some((caller, followed)) if *followed == self.program[*caller].calls.len() => {
                    visits[*caller] = Visit::Done;
                    path.pop();
                    continue;
                }
                Some((caller, followed)) => self.program[*caller].calls[std::mem::replace(followed, *followed + 1)],
                None => match roots.next() {
                    Some(root) => root,
                    None => return,
                },
            };
            match visits[callee] {
                Visit::Done => {}
                Visit::UnderWay => self.report_recursion(callee, span),
                Visit::NotYet => {
                    visits[callee] = Visit::UnderWay;
                    self.require_definition(callee, span);
                    path.push((callee, 0));
                }
            }
        }
    }

    fn report_recursion(&mut self, id: FunctionId, call: Span) {
        let Function { name, span, .. } = &self.program[id];
        let error =
            Diagnostic::error(Code::Recursion, *span, format!("`{name}` is recursive, which a shader cannot be"));
        self.diagnostics.report(error.related(call, "called again here"));
    }

    /// A declaration that states its availability may be called in dead code, so it is judged after optimisation.
    fn require_definition(&mut self, id: FunctionId, call: Span) {
        let function = &self.program[id];
        if function.body.is_none()
            && function.instruction().is_none()
            && !builtins::can_import(&self.dialect)
            && !builtins::states_availability(function)
        {
            let error = Diagnostic::error(
                Code::UndefinedFunction,
                call,
                format!("`{}` is called but never defined", function.name),
            );
            self.diagnostics.report(error.related(function.span, "declared here"));
        }
    }
}
