//! Chains of `else if` and of `?:`.
//!
//! A short chain nests as it is written. A long one would nest too deeply for any later pass, so it becomes a row of
//! `if`s in a scope, each of which leaves the scope when taken.

use hilsa_ir::{Hint, RegionId, Value};
use hilsa_sema::{BranchHint, ExprId, ExprKind, StmtId, StmtKind, TypeId};
use smallvec::SmallVec;

use crate::FlowControl;
use crate::context::Lowerer;

/// The most arms of a chain that are nested.
const MAX_NESTED_ARMS: usize = 32;

#[derive(Clone, Copy)]
struct Arm<Body> {
    condition: ExprId,
    /// Whether a debugger stops at the condition, as it does at that of an `else if`.
    is_stop: bool,
    hint: Hint,
    body: Body,
}

type Arms<Body> = SmallVec<[Arm<Body>; 2]>;

impl Lowerer<'_, '_> {
    pub fn branch_hint(&self, attribute: Option<BranchHint>) -> Hint {
        match (attribute, self.cx.options.flow_control) {
            (Some(BranchHint::Branch), _) | (None, Some(FlowControl::Prefer)) => Hint::Branch,
            (Some(BranchHint::Flatten), _) | (None, Some(FlowControl::Avoid)) => Hint::Flatten,
            (Some(BranchHint::ForceCase | BranchHint::Call), _) | (None, None) => Hint::None,
        }
    }

    pub fn if_statement(&mut self, id: StmtId) {
        let mut arms = Arms::new();
        let mut rest = Some(id);
        while let Some(&StmtKind::If { condition, then, otherwise, hint }) = rest.map(|id| &self.program[id].kind) {
            arms.push(Arm { condition, is_stop: !arms.is_empty(), hint: self.branch_hint(hint), body: then });
            rest = otherwise;
        }
        self.chain(&arms, rest, |this, body| {
            this.statement(body);
            None
        });
    }

    pub fn conditional(&mut self, id: ExprId) -> Value {
        let ty = self.program[id].ty;
        let mut arms = Arms::new();
        let mut rest = id;
        while let ExprKind::Conditional { condition, then, otherwise } = self.program[rest].kind {
            arms.push(Arm { condition, is_stop: false, hint: Hint::None, body: then });
            rest = otherwise;
        }
        let result = self.chain(&arms, Some(rest), |this, body| Some(this.value(body)).filter(|_| ty != TypeId::VOID));
        result.unwrap_or_else(|| self.undefined(ty))
    }

    /// Runs the body of the first arm whose condition holds, or else `last`, and gives that body's result.
    fn chain<Body: Copy>(
        &mut self,
        arms: &[Arm<Body>],
        mut last: Option<Body>,
        lower: impl Fn(&mut Self, Body) -> Option<Value>,
    ) -> Option<Value> {
        let scope = (arms.len() > MAX_NESTED_ARMS).then(|| self.b.begin_scope());
        let mut open: SmallVec<[RegionId; 2]> = scope.into_iter().collect();
        for arm in arms {
            if arm.is_stop {
                self.mark_statement(self.program[arm.condition].span);
            }
            let condition = self.value(arm.condition);
            match self.b.as_number(condition) {
                Some(known) if known.is_true() => {
                    last = Some(arm.body);
                    break;
                }
                Some(_) => continue,
                None => {}
            }
            let region = self.b.begin_if(condition, arm.hint);
            let result = lower(self, arm.body);
            self.b.break_(scope.unwrap_or(region), result.as_slice());
            if scope.is_some() {
                self.b.end();
            } else {
                self.b.begin_otherwise();
                open.push(region);
            }
        }
        let innermost = last.and_then(|body| lower(self, body));
        open.into_iter().rfold(innermost, |result, region| {
            self.b.break_(region, result.as_slice());
            self.b.end().first().copied()
        })
    }
}
