//! Value numbering: an instruction that repeats a visible one is that one.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::Builder;
use crate::{Effect, Op, TypeId, Value};

#[derive(Default)]
pub(super) struct Numbering {
    /// The latest instruction of each form, with the hash of that form.
    latest: HashTable<(u32, Value)>,
    /// When the set of active lanes last may have changed.
    pub(super) lanes_changed: usize,
}

/// The table reads a hash's top bits as well as its bottom ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Builder<'_> {
    pub(super) fn find_or_append(&mut self, op: Op, ty: TypeId, args: &[Value], effect: Effect) -> Value {
        let hash = FxBuildHasher.hash_one((op, ty, args)) as u32;
        let function = &self.function;
        let is_twin = |&(other_hash, other): &(u32, Value)| {
            other_hash == hash && function[other].op == op && function[other].ty == ty && function.args(other) == args
        };
        let next = function.insts.next_id();
        let twin = self.numbering.latest.find(spread(hash), is_twin).map(|&(_, twin)| twin);
        if let Some(twin) = twin.filter(|&twin| self.can_reuse(twin, effect)) {
            self.function.insts[twin].flags |= self.flags;
            return twin;
        }
        if self.is_reachable() {
            match self.numbering.latest.entry(spread(hash), |entry| Some(entry.1) == twin, |entry| spread(entry.0)) {
                Entry::Occupied(mut stale) => stale.get_mut().1 = next,
                Entry::Vacant(place) => _ = place.insert((hash, next)),
            }
        }
        self.append(op, ty, args)
    }

    fn can_reuse(&self, twin: Value, effect: Effect) -> bool {
        self.can_see(twin)
            && match effect {
                Effect::Pure | Effect::ReadsConstant => true,
                Effect::ReadsMemory => self.is_current(twin),
                Effect::Convergent => twin.index() >= self.numbering.lanes_changed,
                Effect::Writes => false,
            }
    }
}
