//! What the conditions on the way to a block say of values.

use hilsa_core::op::{BinaryOp, UnaryOp};
use rustc_hash::FxHashMap;

use super::{Builder, KnownBits};
use crate::{BlockId, Op, Value};

/// How many of the latest limits a question looks at.
const MAX_LIMITS: usize = 6;

/// Each holds while its block is visible.
pub(super) struct Assumptions {
    conditions: FxHashMap<Value, (bool, BlockId)>,
    /// Those of outer blocks come first.
    limits: Vec<(Value, KnownBits, BlockId)>,
}

impl Assumptions {
    pub(super) fn with_capacity(conditions: usize) -> Self {
        Self { conditions: FxHashMap::with_capacity_and_hasher(conditions, Default::default()), limits: Vec::new() }
    }
}

impl Builder<'_> {
    /// Notes a condition's value for the rest of the current block.
    pub(super) fn assume(&mut self, condition: Value, is_true: bool) {
        if let Some((Op::Unary(UnaryOp::Not), [opposite])) = self.view(condition) {
            return self.assume(opposite, !is_true);
        }
        let both = if is_true { BinaryOp::And } else { BinaryOp::Or };
        if let Some((_, parts @ [_, _])) = self.view(condition).filter(|view| view.0 == Op::Binary(both)) {
            for part in parts {
                if let Op::Compare(_) = self.function[part].op {
                    self.assume_alone(part, is_true);
                }
            }
        }
        self.assume_alone(condition, is_true);
    }

    fn assume_alone(&mut self, condition: Value, is_true: bool) {
        let Some(block) = self.block else { return };
        self.assumptions.conditions.insert(condition, (is_true, block));
        if let Some((Op::Compare(op), [left, right])) = self.view(condition).filter(|_| self.fast_math)
            && let Some((known, bound)) = self.known_bits(left).and_then(|it| Some((it, self.known_bits(right)?)))
        {
            let (op, is_signed) = (if is_true { op } else { op.negated() }, self.type_of(left).component().is_signed());
            for (value, known, op, bound) in [(left, known, op, bound), (right, bound, op.swapped(), known)] {
                if let Some(narrower) = known.given(op, bound, is_signed).filter(|&it| it != known) {
                    self.assumptions.limits.push((value, narrower, block));
                }
            }
        }
    }

    /// Keeps the range of an integer for the rest of the current block, so that no question has to look behind it.
    pub fn remember_bits(&mut self, value: Value) {
        let known = self.known_bits(value).filter(|known| known.natural_range().is_some_and(|[min, max]| min < max));
        self.assumptions.limits.extend(known.zip(self.block).map(|(known, block)| (value, known, block)));
    }

    pub(super) fn forget_limits_of_closed_blocks(&mut self) {
        while self.assumptions.limits.pop_if(|limit| !self.is_visible[limit.2.index()]).is_some() {}
    }

    pub(super) fn assumed_truth(&self, condition: Value) -> Option<bool> {
        let &(is_true, within) = self.assumptions.conditions.get(&condition)?;
        self.is_around(within).then_some(is_true)
    }

    pub(super) fn assumed_bits(&self, value: Value) -> Option<KnownBits> {
        let mut latest = self.assumptions.limits.iter().rev().take(MAX_LIMITS);
        latest.find(|limit| limit.0 == value && self.is_around(limit.2)).map(|limit| limit.1)
    }
}
