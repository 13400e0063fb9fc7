//! Addresses as sums of scaled indices, grouped so that neighbouring accesses share their arithmetic.
//!
//! ```text
//! tile[y + row][x + 1]        ->        (y * 24 + x) + row * 24 + 1
//! ```
//!
//! What differs between threads comes first, and may leave a loop. Then come the counters of loops, which a wave
//! shares or a driver unrolls, and last the constant, which costs nothing.

use hilsa_core::Scalar;
use hilsa_core::op::BinaryOp;
use hilsa_ir::{Builder, Op, TypeId, Value};
use smallvec::SmallVec;

use super::memory::Index;

/// How many operations deep an index is searched for constants and counters.
const MAX_DEPTH: u8 = 5;

type Terms = SmallVec<[(Value, u32); 2]>;

#[derive(Clone, Default)]
pub(super) struct Offset {
    pub terms: Terms,
    pub constant: u32,
}

impl Offset {
    pub fn add(&mut self, index: Index, scale: u32) {
        match index {
            Index::Fixed(index) => self.constant = self.constant.wrapping_add(index.wrapping_mul(scale)),
            Index::Dynamic(index) => self.terms.push((index, scale)),
        }
    }

    pub fn scale(&mut self, factor: u32) {
        self.constant = self.constant.wrapping_mul(factor);
        self.terms.iter_mut().for_each(|(_, scale)| *scale = scale.wrapping_mul(factor));
    }

    /// The offset in whole `unit`s. Every scale is a multiple of that.
    pub fn build(&self, b: &mut Builder, unit: u32) -> Value {
        let mut groups = Groups { constant: self.constant / unit, ..Groups::default() };
        self.terms.iter().for_each(|&(index, scale)| _ = groups.add(b, index, scale / unit, MAX_DEPTH));
        let mut sum = None;
        for &(index, scale) in groups.rest.iter().chain(&groups.counters) {
            let index = b.convert(index, Scalar::U32);
            let scaled = if scale == 1 { index } else { b.binary_int(BinaryOp::Mul, index, scale.into()) };
            sum = Some(sum.map_or(scaled, |sum| b.binary(BinaryOp::Add, sum, scaled)));
        }
        match sum {
            Some(sum) if groups.constant == 0 => sum,
            Some(sum) => b.binary_int(BinaryOp::Add, sum, groups.constant.into()),
            None => b.u32(groups.constant),
        }
    }
}

#[derive(Default)]
struct Groups {
    rest: Terms,
    counters: Terms,
    constant: u32,
}

impl Groups {
    /// Whether `value` has a constant or a counter for a term. It stays whole if not.
    fn add(&mut self, b: &Builder, value: Value, scale: u32, depth: u8) -> bool {
        if let Some(constant) = b.word(value) {
            self.constant = self.constant.wrapping_add(constant.wrapping_mul(scale));
            return true;
        }
        let known = self.rest.len();
        let is_split = match (b.function[value].op, b.function.args(value)) {
            _ if b.is_counter(value) => {
                self.counters.push((value, scale));
                true
            }
            _ if depth == 0 => false,
            (Op::Convert, &[source]) if matches!(b.type_of(source), TypeId::I32 | TypeId::U32) => {
                self.add(b, source, scale, depth)
            }
            (Op::Binary(BinaryOp::Add), &[left, right]) => {
                self.add(b, left, scale, depth - 1) | self.add(b, right, scale, depth - 1)
            }
            (Op::Binary(BinaryOp::Mul), &[operand, factor]) => {
                b.word(factor).is_some_and(|factor| self.add(b, operand, scale.wrapping_mul(factor), depth - 1))
            }
            _ => false,
        };
        if !is_split {
            self.rest.truncate(known);
            self.rest.push((value, scale));
        }
        is_split
    }
}
