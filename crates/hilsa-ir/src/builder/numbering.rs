//! Value numbering: an instruction that repeats a visible one is that one.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use hashbrown::HashTable;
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

/// What tells apart the operations that are often applied to the same operands. Hashing all of an [`Op`] takes longer
/// than comparing the few others that collide.
#[inline]
fn op_hash(op: Op) -> u32 {
    match op {
        Op::Extract(index) => index,
        Op::Handle(resource) => resource.0,
        _ => 0,
    }
}

impl Numbering {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { latest: HashTable::with_capacity(capacity), lanes_changed: 0 }
    }
}

impl Builder<'_> {
    #[inline(always)]
    pub(super) fn find_or_append(&mut self, op: Op, ty: TypeId, args: &[Value], effect: Effect) -> Value {
        let mut hasher = FxHasher::default();
        (discriminant(&op), op_hash(op)).hash(&mut hasher);
        args.iter().for_each(|arg| arg.hash(&mut hasher));
        let (hash, function) = (hasher.finish() as u32, &self.function);
        let is_twin = |&(other_hash, other): &(u32, Value)| {
            other_hash == hash
                && function[other].op == op
                && function[other].ty == ty
                && function.args(other).iter().eq(args)
        };
        let found = self.numbering.latest.find_bucket_index(spread(hash), is_twin);
        let twin = found.and_then(|bucket| self.numbering.latest.get_bucket(bucket)).map(|entry| entry.1);
        if let Some(twin) = twin.filter(|&twin| self.can_reuse(twin, effect) || self.lift_from_other_arm(twin, effect))
        {
            self.function.insts[twin].flags |= self.flags;
            return twin;
        }
        let value = self.append(op, ty, args);
        if self.is_reachable() {
            let latest = &mut self.numbering.latest;
            match found.and_then(|bucket| latest.get_bucket_mut(bucket)) {
                Some(entry) => entry.1 = value,
                None => _ = latest.insert_unique(spread(hash), (hash, value), |entry| spread(entry.0)),
            }
        }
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
