//! The operations by which threads work together: across a wave, atomically, and at barriers.

use crate::number::{Class, Operator, Scalar};

#[derive(Debug)]
pub struct WaveOperation {
    pub name: &'static str,
    /// Follows the call.
    pub suffix: &'static str,
    pub signature: Signature,
    /// Gives one component of one lane's result.
    pub apply: fn(&Wave) -> Option<i128>,
}

#[derive(Clone, Copy, Debug)]
pub enum Signature {
    /// From a value whose scalar passes the test to one of the same type.
    Same(fn(Scalar) -> bool),
    /// The same, with the index of a lane.
    Indexed,
    /// From integers to a `bool` for each.
    Comparison,
    /// From one `bool` to this scalar.
    Vote(Scalar),
    /// From nothing to this scalar.
    Query(Scalar),
}

/// One component of the first operand, as one lane sees it.
pub struct Wave<'a> {
    /// Of the result.
    pub scalar: Scalar,
    /// Each active lane with its value, in ascending order.
    pub values: &'a [(usize, i128)],
    pub lane: usize,
    /// This lane's last operand.
    pub index: i128,
}

impl Wave<'_> {
    fn all(&self) -> impl Iterator<Item = i128> {
        self.values.iter().map(|row| row.1)
    }

    fn lower(&self) -> impl Iterator<Item = i128> {
        self.values.iter().filter(|row| row.0 < self.lane).map(|row| row.1)
    }

    fn fold(&self, operator: Operator, identity: i128, mut values: impl Iterator<Item = i128>) -> Option<i128> {
        // A driver may add floats in any order.
        if self.scalar.is_float() {
            self.scalar.fit(self.all().map(i128::abs).sum())?;
        }
        values.try_fold(identity, |total, value| self.scalar.apply(operator, total, value))
    }
}

const fn wave(name: &'static str, signature: Signature, apply: fn(&Wave) -> Option<i128>) -> WaveOperation {
    WaveOperation { name, suffix: "", signature, apply }
}

const NUMBERS: Signature = Signature::Same(|scalar| scalar != Scalar::BOOL);
const INTEGERS: Signature = Signature::Same(Scalar::is_integer);
const BITS: Signature = Signature::Same(|scalar| scalar.class == Class::Unsigned && scalar.bits >= 32);

/// The active lanes in which the operand holds.
pub static BALLOT: WaveOperation = WaveOperation {
    suffix: ".x",
    ..wave("WaveActiveBallot", Signature::Vote(Scalar::UINT), |w| Some(w.values.iter().map(|row| row.1 << row.0).sum()))
};
pub static MAXIMUM: WaveOperation = wave("WaveActiveMax", NUMBERS, |w| w.all().max());

pub static WAVE_OPERATIONS: [&WaveOperation; 19] = [
    &BALLOT,
    &MAXIMUM,
    &wave("WaveActiveMin", NUMBERS, |w| w.all().min()),
    &wave("WaveActiveSum", NUMBERS, |w| w.fold(Operator::Add, 0, w.all())),
    &wave("WavePrefixSum", NUMBERS, |w| w.fold(Operator::Add, 0, w.lower())),
    &wave("WaveActiveProduct", INTEGERS, |w| w.fold(Operator::Mul, 1, w.all())),
    &wave("WavePrefixProduct", INTEGERS, |w| w.fold(Operator::Mul, 1, w.lower())),
    &wave("WaveActiveBitAnd", BITS, |w| w.fold(Operator::And, -1, w.all())),
    &wave("WaveActiveBitOr", BITS, |w| w.fold(Operator::Or, 0, w.all())),
    &wave("WaveActiveBitXor", BITS, |w| w.fold(Operator::Xor, 0, w.all())),
    &wave("WaveReadLaneFirst", Signature::Same(|_| true), |w| w.all().next()),
    &wave("WaveReadLaneAt", Signature::Indexed, |w| Some(w.values.iter().find(|row| row.0 as i128 == w.index)?.1)),
    &wave("WaveActiveAllEqual", Signature::Comparison, |w| Some((w.all().min() == w.all().max()).into())),
    &wave("WaveActiveAnyTrue", Signature::Vote(Scalar::BOOL), |w| w.all().max()),
    &wave("WaveActiveAllTrue", Signature::Vote(Scalar::BOOL), |w| w.all().min()),
    &wave("WaveActiveCountBits", Signature::Vote(Scalar::UINT), |w| Some(w.all().sum())),
    &wave("WavePrefixCountBits", Signature::Vote(Scalar::UINT), |w| Some(w.lower().sum())),
    &wave("WaveIsFirstLane", Signature::Query(Scalar::BOOL), |w| Some((w.values[0].0 == w.lane).into())),
    &wave("WaveGetLaneIndex", Signature::Query(Scalar::UINT), |w| Some(w.lane as i128)),
];

#[derive(Debug)]
pub struct Atomic {
    pub name: &'static str,
    /// The number of values after the target.
    pub arity: usize,
    /// Whether a last argument takes the original value. `None` if it is optional.
    pub has_original: Option<bool>,
    /// From the old value and the operands, before it is cut to the type.
    pub apply: fn(i128, &[i128]) -> i128,
}

impl Atomic {
    /// Whether many threads that apply it leave the same value in any order.
    pub fn commutes(&self) -> bool {
        self.has_original.is_none()
    }
}

const fn commuting(name: &'static str, apply: fn(i128, &[i128]) -> i128) -> Atomic {
    Atomic { name, arity: 1, has_original: None, apply }
}

fn compare_and_swap(old: i128, operands: &[i128]) -> i128 {
    if old == operands[0] { operands[1] } else { old }
}

pub static ATOMICS: [Atomic; 9] = [
    commuting("InterlockedAdd", |old, x| old + x[0]),
    commuting("InterlockedAnd", |old, x| old & x[0]),
    commuting("InterlockedOr", |old, x| old | x[0]),
    commuting("InterlockedXor", |old, x| old ^ x[0]),
    commuting("InterlockedMin", |old, x| old.min(x[0])),
    commuting("InterlockedMax", |old, x| old.max(x[0])),
    Atomic { name: "InterlockedExchange", arity: 1, has_original: Some(true), apply: |_, x| x[0] },
    Atomic { name: "InterlockedCompareExchange", arity: 2, has_original: Some(true), apply: compare_and_swap },
    Atomic { name: "InterlockedCompareStore", arity: 2, has_original: Some(false), apply: compare_and_swap },
];

/// The kinds of memory that threads share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    Group,
    Device,
}

#[derive(Debug)]
pub struct Barrier {
    pub name: &'static str,
    pub orders: &'static [Memory],
}

pub static GROUP_BARRIER: Barrier = Barrier { name: "GroupMemoryBarrierWithGroupSync", orders: &[Memory::Group] };

pub static BARRIERS: [&Barrier; 3] = [
    &GROUP_BARRIER,
    &Barrier { name: "DeviceMemoryBarrierWithGroupSync", orders: &[Memory::Device] },
    &Barrier { name: "AllMemoryBarrierWithGroupSync", orders: &[Memory::Group, Memory::Device] },
];
