//! What is known of a 32-bit integer's bits and size, and the rules that follow from it.
//!
//! Each question looks a few operations back, and at the conditions around it. For a vector, the answer holds in every lane.

use hilsa_core::op::{BinaryOp, CompareOp, MathOp};
use hilsa_core::{Number, Scalar, eval};

use super::Builder;
use crate::{ExitKind, Op, RegionId, RegionKind, TypeId, Value};

/// How many operations deep a question looks.
const MAX_DEPTH: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    /// The bits that are set.
    ones: u32,
    /// The bits that may be set.
    possible: u32,
    /// The least and the greatest value, read as unsigned.
    min: u32,
    max: u32,
}

impl KnownBits {
    const UNKNOWN: Self = Self::new(0, u32::MAX);

    const fn new(ones: u32, possible: u32) -> Self {
        Self { ones, possible, min: ones, max: possible }
    }

    fn at_most(self, max: u32) -> Self {
        let possible = self.possible & u32::MAX.checked_shr(max.leading_zeros()).unwrap_or(0);
        Self { possible, max: self.max.min(max).min(possible), ..self }
    }

    fn either(self, other: Self) -> Self {
        let bits = Self::new(self.ones & other.ones, self.possible | other.possible);
        Self { min: self.min.min(other.min), max: self.max.max(other.max), ..bits }
    }

    /// The least and the greatest value, if it cannot be negative.
    pub fn natural_range(self) -> Option<[u32; 2]> {
        self.is_natural().then_some([self.min, self.max])
    }

    fn is_natural(self) -> bool {
        self.max <= i32::MAX as u32
    }

    /// What is known once the value has been found to compare with `bound` as `op` says.
    pub(super) fn given(self, op: CompareOp, bound: Self, is_signed: bool) -> Option<Self> {
        let (top, strictness) =
            (if is_signed { i32::MAX as u32 } else { u32::MAX }, matches!(op, CompareOp::Lt | CompareOp::Gt).into());
        // A negative number, read as unsigned, is above `top`.
        let (min, max) = match op {
            CompareOp::Lt | CompareOp::Le if self.max <= top => (0, bound.max.min(top).checked_sub(strictness)?),
            CompareOp::Gt | CompareOp::Ge if bound.max <= top => (bound.min.checked_add(strictness)?, top),
            CompareOp::Eq => (bound.min, bound.max),
            _ => return None,
        };
        Some(Self { min: self.min.max(min), ..self.at_most(max) }).filter(|it| it.min <= it.max)
    }

    /// The outcome of comparing the value with `bound`, if there is only one.
    pub fn compare(self, op: CompareOp, bound: Number) -> Option<bool> {
        let bits = bound.bits() as u32;
        if matches!(op, CompareOp::Eq | CompareOp::Ne) {
            let differs =
                bits & !self.possible != 0 || self.ones & !bits != 0 || !(self.min..=self.max).contains(&bits);
            return differs.then_some(op == CompareOp::Ne);
        }
        if !is_word(bound.scalar()) || bound.scalar().is_signed() && !self.is_natural() {
            return None;
        }
        let at = |end: u32| eval::compare(op, Number::int(bound.scalar(), end.into()), bound);
        Some(at(self.min)).filter(|&outcome| outcome == at(self.max))
    }

    fn sum(self, other: Self) -> Self {
        // Below the lowest bit that both may have, nothing carries.
        let carried = u32::MAX.checked_shl((self.possible & other.possible).trailing_zeros()).unwrap_or(0);
        let bits = Self::new((self.ones | other.ones) & !carried, self.possible | other.possible | carried);
        match self.max.checked_add(other.max) {
            Some(max) => Self { min: self.min + other.min, ..bits }.at_most(max),
            None => bits,
        }
    }

    fn product(self, other: Self) -> Self {
        let zeros = self.possible.trailing_zeros() + other.possible.trailing_zeros();
        Self::new(0, u32::MAX.checked_shl(zeros).unwrap_or(0)).at_most(self.max.saturating_mul(other.max))
    }
}

fn is_word(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::I32 | Scalar::U32)
}

impl Builder<'_> {
    /// `None` for what is no 32-bit integer.
    pub fn known_bits(&self, value: Value) -> Option<KnownBits> {
        is_word(self.type_of(value).numeric()?.0).then(|| self.bits(value, MAX_DEPTH))
    }

    /// The bits of a word that may be set.
    pub(super) fn possible_bits(&self, value: Value) -> u32 {
        self.bits(value, MAX_DEPTH).possible
    }

    /// The low word of a constant whose components are alike.
    pub fn word(&self, value: Value) -> Option<u32> {
        self.uniform_number(value).map(|number| number.bits() as u32)
    }

    fn bits(&self, value: Value, depth: u8) -> KnownBits {
        let inst = &self.function[value];
        if let Op::Const(_) = inst.op {
            return self.word(value).map_or(KnownBits::UNKNOWN, |bits| KnownBits::new(bits, bits));
        }
        if let Some(known) = self.assumed_bits(value) {
            return known;
        }
        let Some(depth) = depth.checked_sub(1) else { return KnownBits::UNKNOWN };
        let is_unsigned = inst.ty.component().is_unsigned();
        match (inst.op, self.function.args(value)) {
            (Op::Binary(op), &[left, right]) => self.binary_bits(op, is_unsigned, [left, right], depth),
            (Op::Select, &[_, if_true, if_false]) => self.bits(if_true, depth).either(self.bits(if_false, depth)),
            (Op::Extract(lane), &[vector]) if self.type_of(vector).is_vector() => {
                self.input_bits(vector, Some(lane)).unwrap_or_else(|| self.bits(vector, depth))
            }
            (Op::Shuffle(_), &[first, second]) => self.bits(first, depth).either(self.bits(second, depth)),
            (Op::Load, _) => self.input_bits(value, None).unwrap_or(KnownBits::UNKNOWN),
            (Op::Convert, &[source]) => match self.type_of(source).component() {
                Scalar::Bool => KnownBits::new(0, 1),
                Scalar::U16 => KnownBits::new(0, u16::MAX.into()),
                Scalar::I32 | Scalar::U32 => self.bits(source, depth + 1),
                _ => KnownBits::UNKNOWN,
            },
            (Op::Math(MathOp::Min), &[left, right]) if is_unsigned => {
                KnownBits::UNKNOWN.at_most(self.bits(left, depth).max.min(self.bits(right, depth).max))
            }
            (Op::Merged(region), _) => self.result_bits(region, value, depth).unwrap_or(KnownBits::UNKNOWN),
            (Op::Math(MathOp::ReverseBits), &[source]) => {
                let known = self.bits(source, depth);
                KnownBits::new(known.ones.reverse_bits(), known.possible.reverse_bits())
            }
            (Op::Math(MathOp::CountBits), _) => KnownBits::UNKNOWN.at_most(u64::BITS),
            _ => KnownBits::UNKNOWN,
        }
    }

    /// Those of what `load` takes from an input that has a maximum: in one lane, or in all.
    fn input_bits(&self, load: Value, lane: Option<u32>) -> Option<KnownBits> {
        let (Op::Load, [pointer]) = self.view(load)? else { return None };
        let (input, lane) = match self.view(pointer) {
            Some((Op::Access, [whole, index])) => (whole, self.word(index)),
            _ => (pointer, lane),
        };
        let (_, maxima) = self.pool.input_maxima.iter().find(|it| Op::Varying(it.0) == self.function[input].op)?;
        let lanes = maxima.iter().take(self.pool.pointee(self.type_of(input)).1.lanes().into());
        Some(KnownBits::UNKNOWN.at_most(*lane.map_or(lanes.max(), |lane| maxima.get(lane as usize))?))
    }

    /// Only the arms of an `if` break from it.
    fn result_bits(&self, id: RegionId, result: Value, depth: u8) -> Option<KnownBits> {
        let region = &self.function.regions[id];
        let RegionKind::If { then, otherwise } = region.kind else { return None };
        let slot = region.results.binary_search(&result).ok()?;
        let exits = [then, otherwise].into_iter().map(|arm| &self.function.blocks[arm].exit);
        let given = exits.filter(|exit| exit.kind == ExitKind::Break(id)).map(|exit| exit.values[slot]);
        given.map(|value| self.bits(value, depth)).reduce(KnownBits::either)
    }

    fn binary_bits(&self, op: BinaryOp, is_unsigned: bool, [left, right]: [Value; 2], depth: u8) -> KnownBits {
        if op == BinaryOp::Sub {
            return KnownBits::UNKNOWN;
        }
        let (a, b) = (self.bits(left, depth), self.bits(right, depth));
        let is_natural = is_unsigned || a.is_natural() && b.is_natural();
        match (op, (b.ones == b.possible).then_some(b.ones)) {
            (BinaryOp::And, _) => KnownBits::new(a.ones & b.ones, a.possible & b.possible).at_most(a.max.min(b.max)),
            (BinaryOp::Or, _) => KnownBits::new(a.ones | b.ones, a.possible | b.possible),
            (BinaryOp::Xor, _) => KnownBits::new(
                a.ones & !b.possible | b.ones & !a.possible,
                (a.possible | b.possible) & !(a.ones & b.ones),
            ),
            (BinaryOp::Add, _) => a.sum(b),
            (BinaryOp::Mul, _) => a.product(b),
            (BinaryOp::Shl, Some(by @ ..32)) => KnownBits::new(a.ones << by, a.possible << by),
            (BinaryOp::Shr, Some(by @ ..32)) if is_natural => {
                KnownBits::new(a.ones >> by, a.possible >> by).at_most(a.max >> by)
            }
            (BinaryOp::Div, Some(by @ 1..)) if is_natural => KnownBits::UNKNOWN.at_most(a.max / by),
            (BinaryOp::Rem, Some(by @ 1..)) if is_natural => KnownBits::UNKNOWN.at_most(by - 1),
            _ => KnownBits::UNKNOWN,
        }
    }

    /// The rules for an operation on a word and a constant.
    #[inline(never)]
    pub(super) fn simplify_by_bits(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        use BinaryOp::*;
        let (ty, constant) = (self.type_of(left), self.word(right)?);
        let known = matches!(op, And | Or | Xor | Shr | Div | Rem).then(|| self.known_bits(left))??;
        let is_natural = ty.component().is_unsigned() || known.is_natural();
        match op {
            And if known.possible & !constant == 0 => Some(left),
            And if (known.possible ^ known.ones) & constant == 0 => Some(self.int(ty, (known.ones & constant).into())),
            And => self.without_bits(left, !constant).map(|rest| self.binary(And, rest, right)),
            Or if constant & !known.ones == 0 => Some(left),
            Xor if constant & !known.ones == 0 => Some(self.binary_int(And, left, (!constant).into())),
            Shr if is_natural && constant < 32 => self.shift_down(left, constant, known),
            Div | Rem if is_natural && constant.is_power_of_two() && constant <= i32::MAX as u32 => Some(match op {
                Div => self.binary_int(Shr, left, constant.ilog2().into()),
                _ => self.binary_int(And, left, (constant - 1).into()),
            }),
            _ => None,
        }
    }

    /// An index that sets bits which are known to be clear, as a sum. Drivers make an offset of that one's constant.
    #[inline(never)]
    pub(super) fn simplify_access(&mut self, ty: TypeId, pointer: Value, index: Value) -> Option<Value> {
        let (base, bits) = self.with_word(BinaryOp::Or, index).filter(|_| self.fast_math)?;
        self.known_bits(base).filter(|known| known.possible & bits == 0)?;
        let sum = self.binary_int(BinaryOp::Add, base, bits.into());
        Some(self.emit(Op::Access, ty, &[pointer, sum]))
    }

    /// A mask goes after the shift, where drivers take the two for the extraction of a bit-field.
    fn shift_down(&mut self, value: Value, by: u32, known: KnownBits) -> Option<Value> {
        if known.max >> by == 0 {
            return Some(self.zero(self.type_of(value)));
        }
        if let Some(rest) = self.without_bits(value, (1 << by) - 1) {
            return Some(self.binary_int(BinaryOp::Shr, rest, by.into()));
        }
        let (whole, mask) = self.with_word(BinaryOp::And, value)?;
        let shifted = self.binary_int(BinaryOp::Shr, whole, by.into());
        Some(self.binary_int(BinaryOp::And, shifted, (mask >> by).into()))
    }

    /// The other operand of an `or` or `xor`, if one has only bits that are `ignored`.
    fn without_bits(&self, value: Value, ignored: u32) -> Option<Value> {
        let (Op::Binary(BinaryOp::Or | BinaryOp::Xor), [left, right]) = self.view(value)? else { return None };
        let is_ignored = |operand| self.possible_bits(operand) & !ignored == 0;
        is_ignored(right).then_some(left).or_else(|| is_ignored(left).then_some(right))
    }

    fn with_word(&self, op: BinaryOp, value: Value) -> Option<(Value, u32)> {
        let (_, [operand, constant]) = self.view(value).filter(|view| view.0 == Op::Binary(op))?;
        Some((operand, self.word(constant)?))
    }

    /// The rules for an `or` or `xor` of two variables.
    #[inline(never)]
    pub(super) fn simplify_joined_bits(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        if !self.fast_math {
            return None;
        }
        if op == BinaryOp::Or {
            return self.as_bit_reversal(left, right);
        }
        // GPUs have a mask or a shift and an `or` in one instruction.
        let own = self.known_bits(left).filter(|known| known.possible != u32::MAX)?;
        (own.possible & self.known_bits(right)?.possible == 0).then(|| self.binary(BinaryOp::Or, left, right))
    }
}

#[test]
fn a_comparison_rules_out_no_value_that_passes_it() {
    use CompareOp::*;
    let ends = [0, 1, 5, 6, i32::MAX as u32, 1 << 31, u32::MAX];
    let within = |[min, max]: [u32; 2]| ends.into_iter().filter(move |value| (min..=max).contains(value));
    let known = |[min, max]: [u32; 2]| KnownBits { min, ..KnownBits::UNKNOWN.at_most(max) };
    let pairs = |one: [u32; 2], other| within(one).flat_map(move |a| within(other).map(move |b| [a, b]));
    let ranges = || pairs([0, u32::MAX], [0, u32::MAX]).filter(|[min, max]| min <= max);
    for (own, bound) in ranges().flat_map(|own| ranges().map(move |bound| (own, bound))) {
        for (op, scalar) in [Eq, Ne, Lt, Le, Gt, Ge].into_iter().flat_map(|op| [(op, Scalar::I32), (op, Scalar::U32)]) {
            let after = known(own).given(op, known(bound), scalar.is_signed()).unwrap_or(known(own));
            let number = |bits: u32| Number::int(scalar, bits.into());
            for [value, _] in pairs(own, bound).filter(|&[a, b]| eval::compare(op, number(a), number(b))) {
                assert!((after.min..=after.max).contains(&value), "{value} {op:?} {bound:?} as {scalar:?}");
            }
        }
    }
}
