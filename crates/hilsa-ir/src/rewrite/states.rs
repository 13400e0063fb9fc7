//! The rewriter's part in carrying [states](crate::debug) to the copy of a function.

use super::{Frame, Replacement, Rewriter};
use crate::debug::{Assignment, StateId};
use crate::{Function, Op, Value, Values};

impl Frame {
    /// What an old value has become, if anything. A parameter has its argument even if no instruction has used it.
    fn replacement(&self, lists: &[Value], old: &Function, value: Value) -> Option<Values> {
        let replacement = match (old[value].op, &self.call) {
            (Op::Param(index), Some(call)) => call.args[index as usize],
            _ => self.values[value],
        };
        Some(match replacement? {
            Replacement::One(new) => Values::from_slice(&[new]),
            Replacement::Several(start, end) => Values::from_slice(&lists[start as usize..end as usize]),
        })
    }
}

impl Rewriter<'_, '_> {
    /// Gives the builder the counterpart of an old instruction's state.
    #[inline(never)]
    pub(super) fn copy_state(&mut self, assignments: Vec<Assignment>, state: Option<StateId>) {
        let Some(mut replay) = self.frame.replay.take() else { return };
        assignments.into_iter().for_each(|assignment| replay.assign(&mut self.b, self.old, assignment));
        self.b.location.state = None;
        if let Some(state) = state {
            replay.advance(&mut self.b, self.old, state, &|value| self.frame.replacement(&self.lists, self.old, value));
        }
        self.frame.replay = Some(replay);
    }

    /// Copies what an inlined function says after its last instruction.
    pub(super) fn copy_last_states(&mut self) {
        if let Some(mut replay) = self.frame.replay.take() {
            replay.finish(&mut self.b, self.old, &|value| self.frame.replacement(&self.lists, self.old, value));
        }
    }

    pub(super) fn current_state(&self) -> Option<StateId> {
        self.frame.replay.as_ref()?.position()
    }

    /// Prepares for another copy of `insts`, which come after the old state `start`.
    pub(super) fn repeat_states(&mut self, start: Option<StateId>, insts: &[Value]) {
        let Some(replay) = &mut self.frame.replay else { return };
        replay.rewind(&mut self.b, start);
        // No variable may be shown with a value from the copy before.
        for &value in insts {
            self.frame.values[value] = None;
            if let Op::Region(id) = self.old[value].op {
                for block in self.old.regions[id].blocks() {
                    self.old.visit_insts(block, &mut |inner| self.frame.values[inner] = None);
                }
            }
        }
    }
}
