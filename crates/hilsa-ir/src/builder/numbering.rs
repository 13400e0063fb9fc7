//! Value numbering: an instruction that repeats a visible one is that one.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

use super::Builder;
use crate::{Effect, Op, TypeId, Value};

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

impl Numbering {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { latest: HashTable::with_capacity(capacity), lanes_changed: 0 }
    }
}

impl Builder<'_> {
    pub(super) fn find_or_append(&mut self, op: Op, ty: TypeId, args: &[Value], effect: Effect) -> Value {
        let mut hasher = FxHasher::default();
        op.hash(&mut hasher);
        args.iter().for_each(|arg| arg.hash(&mut hasher));
        let (hash, function) = (hasher.finish() as u32, &self.function);
        let is_twin = |&(other_hash, other): &(u32, Value)| {
            other_hash == hash && function[other].op == op && function[other].ty == ty && function.args(other) == args
        };
        // The table is set aside so that the entry can be held while the builder is asked about the twin.
        let mut latest = std::mem::take(&mut self.numbering.latest);
        let value = match latest.entry(spread(hash), is_twin, |entry| spread(entry.0)) {
            Entry::Occupied(found) if self.can_reuse(found.get().1, effect) => {
                self.function.insts[found.get().1].flags |= self.flags;
                found.get().1
            }
            _ if !self.is_reachable() => self.append(op, ty, args),
            place => place.insert((hash, self.append(op, ty, args))).get().1,
        };
        self.numbering.latest = latest;
        value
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
