//! Value numbering: an instruction that repeats a visible one is that one.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::Builder;
use crate::{Effect, Function, Op, TypeId, Value};

pub(super) struct Numbering {
    /// For each value, the latest instruction of the first form to have had it as its newest operand. Most values are
    /// that of one form only, which then needs no hashing.
    first_forms: Vec<Option<Value>>,
    /// The latest instruction of each other form, with the hash of that form.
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

#[inline(always)]
fn has_form(function: &Function, value: Value, op: Op, ty: TypeId, args: &[Value]) -> bool {
    function[value].ty == ty && function.args(value).iter().eq(args) && function[value].op == op
}

impl Numbering {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { first_forms: Vec::new(), latest: HashTable::with_capacity(capacity), lanes_changed: 0 }
    }
}

impl Builder<'_> {
    #[inline(always)]
    pub(super) fn find_or_append(&mut self, op: Op, ty: TypeId, args: &[Value], effect: Effect) -> Value {
        let Some(newest) = args.iter().map(|arg| arg.index()).max() else {
            return self.find_by_hash(op, ty, args, effect);
        };
        if newest >= self.numbering.first_forms.len() {
            self.numbering.first_forms.resize(self.function.insts.capacity(), None);
        }
        let twin = self.numbering.first_forms[newest];
        if twin.is_some_and(|other| !has_form(&self.function, other, op, ty, args)) {
            return self.find_by_hash(op, ty, args, effect);
        }
        twin.and_then(|twin| self.reuse(twin, effect)).unwrap_or_else(|| {
            let value = self.append(op, ty, args);
            if self.is_reachable() {
                self.numbering.first_forms[newest] = Some(value);
            }
            value
        })
    }

    #[inline(never)]
    fn find_by_hash(&mut self, op: Op, ty: TypeId, args: &[Value], effect: Effect) -> Value {
        let mut hasher = FxHasher::default();
        (discriminant(&op), op_hash(op)).hash(&mut hasher);
        args.iter().for_each(|arg| arg.hash(&mut hasher));
        let hash = hasher.finish() as u32;
        let is_twin =
            |&(other_hash, other): &(u32, Value)| other_hash == hash && has_form(&self.function, other, op, ty, args);
        let found = self.numbering.latest.find_bucket_index(spread(hash), is_twin);
        let twin = found.and_then(|bucket| self.numbering.latest.get_bucket(bucket)).map(|entry| entry.1);
        if let Some(twin) = twin.and_then(|twin| self.reuse(twin, effect)) {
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

    #[inline(always)]
    fn reuse(&mut self, twin: Value, effect: Effect) -> Option<Value> {
        (self.can_reuse(twin, effect) || self.lift_from_other_arm(twin, effect)).then(|| {
            self.function.insts[twin].flags |= self.flags;
            twin
        })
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
