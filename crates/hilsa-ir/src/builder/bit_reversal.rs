//! Finds the shifts and masks with which shaders reverse a word, for a Hammersley sequence above all.
//!
//! Each bit is traced to its origin, since the usual five exchanges lose their shape where some bits are known.

use std::array;

use hilsa_core::op::{BinaryOp, MathOp};

use super::Builder;
use crate::{Op, TypeId, Value};

/// Five exchanges, each a mask, a shift and an `or`.
const MAX_DEPTH: u8 = 15;
/// Fewer are exchanged as quickly by hand.
const MIN_BITS: u32 = 4;

/// For each bit of a word, which bit of `source` it is. The others are zero.
struct Origins {
    source: Value,
    bits: [Option<u8>; 32],
}

impl Builder<'_> {
    pub(super) fn as_bit_reversal(&mut self, left: Value, right: Value) -> Option<Value> {
        let is_moved =
            |value| matches!(self.function[value].op, Op::Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::And));
        if self.type_of(left) != TypeId::U32 || !is_moved(left) || !is_moved(right) {
            return None;
        }
        let Origins { source, bits } = self.joined_origins(left, right, MAX_DEPTH)?;
        let pairs = || (0..).zip(bits).filter_map(|(to, from)| Some((to, u32::from(from?))));
        let (mirror, mask) = (pairs().map(|(to, from)| to + from).next()?, pairs().map(|(to, _)| 1 << to).sum::<u32>());
        if mask.count_ones() < MIN_BITS || pairs().any(|(to, from)| to + from != mirror) {
            return None;
        }
        let (reversed, shift) =
            (self.math(MathOp::ReverseBits, &[source]), if mirror > 31 { BinaryOp::Shl } else { BinaryOp::Shr });
        let shifted = self.binary_int(shift, reversed, mirror.abs_diff(31).into());
        Some(self.binary_int(BinaryOp::And, shifted, mask.into()))
    }

    fn joined_origins(&self, left: Value, right: Value, depth: u8) -> Option<Origins> {
        let (left, right) = (self.origins(left, depth), self.origins(right, depth));
        let are_apart = left.bits.iter().zip(right.bits).all(|(one, other)| one.and(other).is_none());
        let bits = array::from_fn(|to| left.bits[to].or(right.bits[to]));
        (left.source == right.source && are_apart).then_some(Origins { bits, ..left })
    }

    fn origins(&self, value: Value, depth: u8) -> Origins {
        depth.checked_sub(1).and_then(|depth| self.moved_origins(value, depth)).unwrap_or_else(|| {
            let possible = self.possible_bits(value);
            Origins { source: value, bits: array::from_fn(|at| (possible >> at & 1 == 1).then_some(at as u8)) }
        })
    }

    fn moved_origins(&self, value: Value, depth: u8) -> Option<Origins> {
        let moved = |operand: Value, from: &dyn Fn(usize) -> Option<usize>| {
            let Origins { source, bits } = self.origins(operand, depth);
            Some(Origins { source, bits: array::from_fn(|to| *bits.get(from(to)?)?) })
        };
        match (self.function[value].op, self.function.args(value)) {
            (Op::Math(MathOp::ReverseBits), &[operand]) => moved(operand, &|to| Some(31 - to)),
            (Op::Binary(BinaryOp::Or), &[left, right]) => self.joined_origins(left, right, depth),
            (Op::Binary(op), &[operand, constant]) => match (op, self.word(constant)? as usize) {
                (BinaryOp::And, mask) => moved(operand, &|to| (mask >> to & 1 == 1).then_some(to)),
                (BinaryOp::Shl, by @ ..32) => moved(operand, &|to| to.checked_sub(by)),
                (BinaryOp::Shr, by @ ..32) => moved(operand, &|to| Some(to + by)),
                _ => None,
            },
            _ => None,
        }
    }
}
