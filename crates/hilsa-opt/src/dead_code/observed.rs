//! Keeps dead code that a debugger would show: statements, and the values of variables.
//!
//! It must not change what the shader asks of its pipeline. So what needs a resource, an input or a kind of operation
//! that no live code needs still goes, and its variable is unavailable.

use hilsa_core::SideTable;
use hilsa_core::op::{DerivativeOp, TextureOperands};
use hilsa_ir::{Effect, Inst, Op, Pool, Space, Type, Value};
use rustc_hash::FxHashSet;

use super::Marker;

/// What an instruction asks of the pipeline, if anything, as an operation that asks the same.
fn demand(pool: &Pool, inst: &Inst) -> Option<Op> {
    match inst.op {
        Op::Texture(op, _) if inst.op.effect() > Effect::ReadsMemory => Some(Op::Texture(op, TextureOperands::empty())),
        Op::Derivative(_) => Some(Op::Derivative(DerivativeOp::CoarseX)),
        Op::Global(id) if pool.globals[id].space == Space::Shared => Some(inst.op),
        // A resource that was never assigned is an error.
        Op::Const(_) if pool.holds_opaque(inst.ty) => Some(inst.op),
        Op::Varying(_) | Op::AddressPointer(_) | Op::Stage(_) => Some(inst.op),
        Op::Local(_) | Op::Load | Op::Store | Op::Merged(_) | Op::Region(_) | Op::Statement | Op::Witness => None,
        // A back end's own operations have passed this test in their earlier form.
        Op::Texture(..) | Op::LoadWithStatus | Op::BufferLength | Op::Native(..) => None,
        op => (op.effect() != Effect::Pure).then_some(op),
    }
}

impl Marker<'_> {
    #[inline(never)]
    pub(super) fn keep_observed(&mut self, pool: &Pool) {
        let function = self.function;
        let demands = || function.insts.iter().filter_map(|(value, inst)| Some((value, demand(pool, inst)?)));
        let granted: FxHashSet<Op> = demands().filter(|&(value, _)| self.is_live[value]).map(|(_, op)| op).collect();
        let mut is_barred = SideTable::new(&function.insts, false);
        demands().for_each(|(value, op)| is_barred[value] = !granted.contains(&op));

        let mut observed: Vec<Value> = Vec::new();
        function.visit_insts(function.body, &mut |value| {
            observed.extend((function[value].op == Op::Statement).then_some(value))
        });
        observed.extend(function.history.holders().filter(|&value| {
            match (function[value].op, pool.ty(function[value].ty)) {
                (Op::Local(_), Type::Pointer(_, pointee)) => !pool.holds_opaque(pointee),
                _ => pool.is_numeric(function[value].ty),
            }
        }));
        // In the order of the code, a value that cannot be kept soon stops the search from each of its users.
        observed.sort_unstable();
        for value in observed {
            is_barred[value] = !self.try_to_keep(value, &is_barred);
        }
    }

    /// Marks a value with all that it needs, or nothing if some of that is barred.
    fn try_to_keep(&mut self, root: Value, is_barred: &SideTable<Inst, bool>) -> bool {
        self.mark(root);
        self.mark_stores_to(root);
        let mut done = 0;
        while let Some(&value) = self.pending.get(done).filter(|&&value| !is_barred[value]) {
            self.mark_needs(value);
            done += 1;
        }
        let marked = std::mem::take(&mut self.pending);
        if done < marked.len() {
            marked.iter().for_each(|&value| self.unmark(value));
        }
        done == marked.len()
    }

    fn unmark(&mut self, value: Value) {
        let function = self.function;
        self.is_live[value] = false;
        match function[value].op {
            Op::Region(id) => {
                function.regions[id].blocks().into_iter().for_each(|block| self.is_entered[block] = false)
            }
            Op::Store => {
                self.unread_stores.entry(function.pointer_root(function.args(value)[0])).or_default().push(value)
            }
            _ => {}
        }
    }
}
