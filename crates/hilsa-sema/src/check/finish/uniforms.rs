//! Writes to what the host provides, which DXC lets pass in two cases.

use hilsa_core::{Code, Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::Checker;
use crate::{ExprId, ExprKind, FunctionId};

impl Checker<'_> {
    /// Sends the readers of a uniform that `-Gec` made writable, but that nothing writes, back to the uniform.
    pub(super) fn drop_unwritten_copies(&mut self) {
        let unwritten = self.decls.writable_copies.iter().filter(|(_, copy)| !self.program[*copy].is_written);
        let originals: FxHashMap<_, _> = unwritten.map(|&(uniform, copy)| (copy, uniform)).collect();
        if originals.is_empty() {
            return;
        }
        for expr in self.program.exprs.values_mut() {
            if let ExprKind::Global(id) = &mut expr.kind {
                *id = originals.get(id).copied().unwrap_or(*id);
            }
        }
    }

    /// A bound resource may be an `inout` argument as long as nothing assigns to the parameter.
    pub(super) fn check_lent_resources(&mut self) {
        let mut seen = FxHashSet::default();
        for (function, index, span) in std::mem::take(&mut self.decls.lent_resources) {
            if let Some(assignment) = self.assignment_to(function, index, &mut seen) {
                let error =
                    Diagnostic::error(Code::NotAssignable, span, "cannot write to a resource that the host provides");
                self.report(error.related(assignment, "it would be assigned to here"));
            }
        }
    }

    /// Where a parameter is assigned to, in its function or in one that it is handed on to. `seen` are passed over.
    fn assignment_to(
        &self,
        function: FunctionId,
        index: usize,
        seen: &mut FxHashSet<(FunctionId, usize)>,
    ) -> Option<Span> {
        let mut pending = vec![(function, index)];
        while let Some((function, index)) = pending.pop() {
            let local = self.program[function].parameters[index].local;
            if !self.program[local].is_written || !seen.insert((function, index)) {
                continue;
            }
            let is_part =
                |place| matches!(self.program[self.root_of(place)].kind, ExprKind::Local(root) if root == local);
            let hands_on = |argument: ExprId| match self.program[argument].kind {
                ExprKind::Output { place, .. } => is_part(place),
                _ => false,
            };
            for id in self.program.expressions_of(function) {
                match self.program[id].kind {
                    ExprKind::Assign { target, .. } if is_part(target) => return Some(self.program[id].span),
                    ExprKind::Call(callee, list) => {
                        let arguments = &self.program[list][usize::from(self.program[callee].this.is_some())..];
                        pending.extend(
                            (0..arguments.len())
                                .filter(|&index| hands_on(arguments[index]))
                                .map(|index| (callee, index)),
                        );
                    }
                    _ => {}
                }
            }
        }
        None
    }
}
