//! Writes to what the host provides, which DXC lets pass in two cases.

use hilsa_core::{Code, Diagnostic, Diagnostics, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ExprId, ExprKind, FunctionId, GlobalId, Program};

/// Sends the readers of a uniform that `-Gec` made writable, but that nothing writes, back to the uniform.
pub(super) fn drop_unwritten_copies(program: &mut Program, copies: &[(GlobalId, GlobalId)]) {
    let unwritten = copies.iter().filter(|(_, copy)| !program[*copy].is_written);
    let originals: FxHashMap<_, _> = unwritten.map(|&(uniform, copy)| (copy, uniform)).collect();
    if originals.is_empty() {
        return;
    }
    for expr in program.exprs.values_mut() {
        if let ExprKind::Global(id) = &mut expr.kind {
            *id = originals.get(id).copied().unwrap_or(*id);
        }
    }
}

/// A bound resource may be an `inout` argument as long as nothing assigns to the parameter.
pub(super) fn check_inout_resources(
    program: &Program,
    arguments: &[(FunctionId, usize, Span)],
    diagnostics: &mut Diagnostics,
) {
    let mut seen = FxHashSet::default();
    for &(function, index, span) in arguments {
        if let Some(assignment) = assignment_to(program, function, index, &mut seen) {
            let error =
                Diagnostic::error(Code::NotAssignable, span, "cannot write to a resource that the host provides");
            diagnostics.report(error.related(assignment, "it would be assigned to here"));
        }
    }
}

/// Where a parameter is assigned to, in its function or in one that it is handed on to. `seen` are passed over.
fn assignment_to(
    program: &Program,
    function: FunctionId,
    index: usize,
    seen: &mut FxHashSet<(FunctionId, usize)>,
) -> Option<Span> {
    let mut pending = vec![(function, index)];
    while let Some((function, index)) = pending.pop() {
        let local = program[function].parameters[index].local;
        if !program[local].is_written || !seen.insert((function, index)) {
            continue;
        }
        let is_part = |place| matches!(program[program.root_of(place)].kind, ExprKind::Local(root) if root == local);
        let hands_on = |argument: ExprId| match program[argument].kind {
            ExprKind::Output { place, .. } => is_part(place),
            _ => false,
        };
        for id in program.expressions_of(function) {
            match program[id].kind {
                ExprKind::Assign { target, .. } if is_part(target) => return Some(program[id].span),
                ExprKind::Call(callee, list) => {
                    let arguments = &program[list][usize::from(program[callee].this.is_some())..];
                    pending.extend(
                        (0..arguments.len()).filter(|&index| hands_on(arguments[index])).map(|index| (callee, index)),
                    );
                }
                _ => {}
            }
        }
    }
    None
}
