//! Folds constants and applies the identities of arithmetic.
//!
//! Operands are put in one order, constants last, so that value numbering sees equal expressions as equal. A rule that
//! can change a floating-point result asks [`Builder::may_round`] first.

use hilsa_core::op::{BinaryOp, CompareOp, MathOp, UnaryOp};
use hilsa_core::{Number, Scalar, eval};
use smallvec::SmallVec;

use super::Builder;
use crate::{ConstId, Flags, Op, TypeId, Value, Values, expand_math};

/// The largest constants that are joined where one is added after the other.
const MAX_JOINED_OFFSET: f64 = 256.0;

type Evaluation<'a> = dyn Fn(&[Number]) -> Option<Number> + 'a;

impl Builder<'_> {
    /// The number in a constant that has the same in every lane.
    #[inline(always)]
    pub fn uniform_number(&self, value: Value) -> Option<Number> {
        self.pool.uniform_number(self.function.constant(value)?)
    }

    /// Evaluates an operation lane by lane, if all operands are constants of the result's length.
    #[inline(always)]
    fn fold(&mut self, ty: TypeId, args: &[Value], evaluate: impl Fn(&[Number]) -> Option<Number>) -> Option<Value> {
        args.iter().try_for_each(|&arg| self.function.constant(arg).map(drop))?;
        self.fold_constants(ty, args, &evaluate)
    }

    fn fold_constants(&mut self, ty: TypeId, args: &[Value], evaluate: &Evaluation) -> Option<Value> {
        let (_, lanes) = ty.numeric()?;
        let mut results = SmallVec::<[ConstId; 4]>::new();
        for lane in 0..lanes {
            let in_lane = |&arg| {
                self.type_of(arg).numeric().filter(|&(_, width)| width == lanes)?;
                self.pool.lane(self.function.constant(arg)?, lane)
            };
            let numbers: SmallVec<[Number; 3]> = args.iter().map(in_lane).collect::<Option<_>>()?;
            results.push(self.pool.number(evaluate(&numbers)?));
        }
        let whole = if lanes == 1 { results[0] } else { self.pool.composite(ty, &results) };
        Some(self.constant(whole))
    }

    /// `None` also for a constant with an undefined lane, whose negation would stay an instruction.
    fn negated_constant(&mut self, value: Value) -> Option<Value> {
        self.fold(self.type_of(value), &[value], |x| Some(eval::unary(UnaryOp::Neg, x[0])))
    }

    fn is_out_of_order(&self, left: Value, right: Value) -> bool {
        let rank = |value| (self.function.constant(value).is_some(), value);
        rank(left) > rank(right)
    }

    #[inline(always)]
    fn operand_of(&self, op: Op, value: Value) -> Option<Value> {
        self.view(value).and_then(|(found, [operand])| (found == op).then_some(operand))
    }

    #[inline(never)]
    pub(super) fn simplify_unary(&mut self, op: UnaryOp, value: Value) -> Option<Value> {
        let ty = self.type_of(value);
        if let Some(folded) = self.fold(ty, &[value], |x| Some(eval::unary(op, x[0]))) {
            return Some(folded);
        }
        match (op, self.view(value)) {
            (UnaryOp::Not, Some((Op::Compare(test), [left, right])))
                if !self.type_of(left).component().is_float() || matches!(test, CompareOp::Eq | CompareOp::Ne) =>
            {
                Some(self.compare(test.negated(), left, right))
            }
            _ => self.operand_of(Op::Unary(op), value),
        }
    }

    #[inline]
    pub(super) fn simplify_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        if matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && let Some(simpler) = self.divide_by_shifted_one(op, left, right)
        {
            return Some(simpler);
        }
        // Every other rule needs a constant, a negation, equal operands or a subtraction, or joins bits.
        let is_plain = |value: Value| !matches!(self.function[value].op, Op::Const(_) | Op::Unary(_));
        if is_plain(left) && is_plain(right) && left != right && op != BinaryOp::Sub {
            if matches!(op, BinaryOp::Or | BinaryOp::Xor)
                && let Some(simpler) = self.simplify_joined_bits(op, left, right)
            {
                return Some(simpler);
            }
            return (op.is_commutative() && left > right).then(|| self.binary(op, right, left));
        }
        self.apply_binary_rules(op, left, right)
    }

    #[inline(never)]
    fn apply_binary_rules(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let ty = self.type_of(left);
        if let Some(folded) = self.fold(ty, &[left, right], |x| eval::binary(op, x[0], x[1])) {
            return Some(folded);
        }
        if op.is_commutative() && self.is_out_of_order(left, right) {
            return Some(self.binary(op, right, left));
        }
        let negated = |value| self.operand_of(Op::Unary(UnaryOp::Neg), value);
        match (op, negated(left), negated(right)) {
            (BinaryOp::Add, _, Some(right)) => return Some(self.binary(BinaryOp::Sub, left, right)),
            (BinaryOp::Add, Some(left), _) => return Some(self.binary(BinaryOp::Sub, right, left)),
            (BinaryOp::Sub, _, Some(right)) => return Some(self.binary(BinaryOp::Add, left, right)),
            (BinaryOp::Mul, Some(left), Some(right)) => return Some(self.binary(op, left, right)),
            (BinaryOp::Mul, Some(left), _) => {
                if let Some(right) = self.negated_constant(right) {
                    return Some(self.binary(op, left, right));
                }
            }
            _ => {}
        }
        if ty.component().is_float() {
            self.float_identity(op, left, right)
        } else {
            let simpler = self.integer_identity(op, left, right);
            simpler.or_else(|| self.fast_math.then(|| self.simplify_by_bits(op, left, right))?)
        }
    }

    fn float_identity(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let may_round = self.may_round();
        let real = |value| self.uniform_number(value).map(Number::to_f64);
        match (op, real(left), real(right)) {
            (BinaryOp::Mul | BinaryOp::Div, _, Some(1.0)) => Some(left),
            (BinaryOp::Mul | BinaryOp::Div, _, Some(-1.0)) => Some(self.unary(UnaryOp::Neg, left)),
            _ if !may_round => None,
            (BinaryOp::Add | BinaryOp::Sub, _, Some(0.0)) => Some(left),
            (BinaryOp::Sub, Some(0.0), _) => Some(self.unary(UnaryOp::Neg, right)),
            (BinaryOp::Mul, _, Some(0.0)) => Some(right),
            // Two halves' product may overflow where the steps do not.
            _ if !matches!(self.type_of(left).component(), Scalar::F32 | Scalar::F64) => None,
            (BinaryOp::Mul, _, Some(scale)) if is_power_of_two(scale) && self.as_offset(left).is_some() => {
                let ((value, offset), ty) = (self.as_offset(left)?, self.type_of(left));
                let offset = Some(offset * scale).filter(|&offset| (offset as f32).is_normal())?;
                let (scaled, offset) = (self.binary(op, value, right), self.float(ty, offset));
                Some(self.binary(BinaryOp::Add, scaled, offset))
            }
            (BinaryOp::Mul, ..) => self.join_constants(op, left, right),
            (BinaryOp::Div, _, Some(divisor)) if is_power_of_two(divisor) => {
                let reciprocal = self.float(self.type_of(left), divisor.recip());
                Some(self.binary(BinaryOp::Mul, left, reciprocal))
            }
            (BinaryOp::Add | BinaryOp::Sub, _, Some(second)) => {
                let (value, first) = self.as_offset(left)?;
                let sum = if op == BinaryOp::Add { first + second } else { first - second };
                // Adding a large number and taking it away again is a way to round.
                let is_small = first.abs().max(second.abs()) <= MAX_JOINED_OFFSET;
                let sum = is_small.then(|| self.float(self.type_of(left), sum))?;
                Some(self.binary(BinaryOp::Add, value, sum))
            }
            _ => None,
        }
    }

    /// A value as another one plus a constant.
    fn as_offset(&self, value: Value) -> Option<(Value, f64)> {
        let (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), [other, constant]) = self.view(value)? else {
            return None;
        };
        let offset =
            self.uniform_number(constant).filter(|_| !self.function[value].flags.contains(Flags::PRECISE))?.to_f64();
        Some((other, if op == BinaryOp::Add { offset } else { -offset }))
    }

    fn integer_identity(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        use BinaryOp::*;
        let (ty, scalar) = (self.type_of(left), self.type_of(left).component());
        let ones = Number::from_bits(scalar, u64::MAX).bits();
        let bits = |value| self.uniform_number(value).map(Number::bits);
        match (op, bits(left), bits(right)) {
            (And | Or, ..) if left == right => Some(left),
            (Sub | Xor, ..) if left == right => Some(self.zero(ty)),
            (Add | Sub | Or | Xor | Shl | Shr, _, Some(0)) | (Mul | Div, _, Some(1)) | (Shl | Shr, Some(0), _) => {
                Some(left)
            }
            (Mul | And | Div | Rem, _, Some(0)) | (Rem, _, Some(1)) => Some(self.zero(ty)),
            // DXIL has zero for an undefined number, and its validator refuses to divide by that.
            (Div | Rem, ..) if self.function.is_undef(self.pool, right) => Some(self.zero(ty)),
            (And, _, Some(mask)) if mask == ones => Some(left),
            (Or, _, Some(mask)) if mask == ones => Some(right),
            (Xor, _, Some(mask)) if mask == ones => Some(self.unary(UnaryOp::Not, left)),
            (Div, _, Some(divisor)) if scalar.is_unsigned() && divisor.is_power_of_two() => {
                Some(self.binary_int(Shr, left, divisor.ilog2().into()))
            }
            (Rem, _, Some(divisor)) if scalar.is_unsigned() && divisor.is_power_of_two() => {
                Some(self.binary_int(And, left, (divisor - 1) as i64))
            }
            (Sub, ..) if self.function.constant(right).is_some() && !scalar.is_min_precision() => {
                let negated = self.negated_constant(right)?;
                Some(self.binary(Add, left, negated))
            }
            (Sub, Some(_), _) => self.subtract_from_constant(left, right),
            (Sub, ..) => self.cancel_term(left, right),
            (Shl | Shr, _, Some(second)) => {
                let (_, [value, first]) = self.view(left).filter(|view| view.0 == Op::Binary(op))?;
                let total = self.uniform_number(first)?.bits().saturating_add(second);
                (total < scalar.bits().into() && !scalar.is_min_precision())
                    .then(|| self.binary_int(op, value, total as i64))
            }
            (Add | Mul | And | Or | Xor, ..) => self.join_constants(op, left, right),
            _ => None,
        }
    }

    /// `(a + b) - b` as `a`, and `(a + b) - (a + c)` as `b - c`.
    fn cancel_term(&mut self, left: Value, right: Value) -> Option<Value> {
        let terms = |value| self.view(value).filter(|view| view.0 == Op::Binary(BinaryOp::Add)).map(|view| view.1);
        match (terms(left)?, terms(right)) {
            ([kept, dropped] | [dropped, kept], _) if dropped == right => Some(kept),
            ([shared, own], Some([same, other])) if shared == same => Some(self.binary(BinaryOp::Sub, own, other)),
            _ => None,
        }
    }

    /// `x / (1 << n)` as `x >> n`, and the remainder as a mask. Drivers leave it a division, of some twenty instructions.
    fn divide_by_shifted_one(&mut self, op: BinaryOp, left: Value, divisor: Value) -> Option<Value> {
        let power = self.operand_of(Op::Convert, divisor).unwrap_or(divisor);
        let (_, [one, count]) = self.view(power).filter(|view| view.0 == Op::Binary(BinaryOp::Shl))?;
        let scalar = self.type_of(left).component();
        if self.type_of(power).component().to_unsigned() != scalar
            || scalar.is_min_precision()
            || self.uniform_number(one)?.bits() != 1
        {
            return None;
        }
        Some(if op == BinaryOp::Div {
            let count = self.convert(count, scalar);
            self.binary(BinaryOp::Shr, left, count)
        } else {
            let mask = self.binary_int(BinaryOp::Add, divisor, -1);
            self.binary(BinaryOp::And, left, mask)
        })
    }

    /// `a - (b - x)` as `x + (a - b)`, also through a choice between that and a constant.
    fn subtract_from_constant(&mut self, constant: Value, value: Value) -> Option<Value> {
        let is_constant = |value| self.function.constant(value).is_some();
        let is_complement = |value| {
            self.view(value).is_some_and(|(op, [from, _])| op == Op::Binary(BinaryOp::Sub) && is_constant(from))
        };
        if let Some((Op::Select, [condition, if_true, if_false])) = self.view(value)
            && [if_true, if_false].into_iter().all(|arm| is_constant(arm) || is_complement(arm))
        {
            let [if_true, if_false] = [if_true, if_false].map(|arm| self.binary(BinaryOp::Sub, constant, arm));
            return Some(self.select(condition, if_true, if_false));
        }
        let (_, [from, taken]) = self.view(value).filter(|_| is_complement(value))?;
        let difference = self.binary(BinaryOp::Sub, constant, from);
        Some(self.binary(BinaryOp::Add, taken, difference))
    }

    /// `(x op a) op b` as `x op (a op b)`.
    fn join_constants(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let (_, [value, first]) = self.view(left).filter(|view| view.0 == Op::Binary(op))?;
        let join = |x: &[Number]| {
            let in_range = |number: &Number| !number.scalar().is_float() || (number.to_f64() as f32).is_normal();
            eval::binary(op, x[0], x[1]).filter(in_range)
        };
        let joined = self.fold(self.type_of(left), &[first, right], join)?;
        Some(self.binary(op, value, joined))
    }

    #[inline(never)]
    pub(super) fn simplify_compare(&mut self, op: CompareOp, ty: TypeId, left: Value, right: Value) -> Option<Value> {
        if let Some(folded) = self.fold(ty, &[left, right], |x| Some(Number::bool(eval::compare(op, x[0], x[1])))) {
            return Some(folded);
        }
        if self.is_out_of_order(left, right) {
            return Some(self.compare(op.swapped(), right, left));
        }
        let scalar = self.type_of(left).component();
        if left == right && !scalar.is_float() {
            return Some(self.int(ty, matches!(op, CompareOp::Eq | CompareOp::Le | CompareOp::Ge).into()));
        }
        let bound = self.uniform_number(right)?;
        if scalar.is_unsigned() && bound.bits() == 0 && matches!(op, CompareOp::Lt | CompareOp::Ge) {
            return Some(self.int(ty, (op == CompareOp::Ge).into()));
        }
        if self.fast_math
            && let Some(outcome) = self.known_bits(left).and_then(|known| known.compare(op, bound))
        {
            return Some(self.int(ty, outcome.into()));
        }
        let (condition, outcomes) = self.as_choice_of_numbers(left).filter(|choice| self.type_of(choice.0) == ty)?;
        let [if_true, if_false] = outcomes.map(|outcome| self.int(ty, eval::compare(op, outcome, bound).into()));
        Some(self.select(condition, if_true, if_false))
    }

    /// A value that is one of two numbers, as the condition that decides and the numbers for true and false.
    fn as_choice_of_numbers(&self, value: Value) -> Option<(Value, [Number; 2])> {
        if let Some((Op::Select, [condition, if_true, if_false])) = self.view(value) {
            return Some((condition, [self.uniform_number(if_true)?, self.uniform_number(if_false)?]));
        }
        let is_boolean = |&value: &Value| self.type_of(value).component() == Scalar::Bool;
        let condition = Some(value).filter(is_boolean).or(self.operand_of(Op::Convert, value).filter(is_boolean))?;
        Some((condition, [1, 0].map(|outcome| Number::int(self.type_of(value).component(), outcome))))
    }

    #[inline(never)]
    pub(super) fn simplify_convert(&mut self, value: Value, ty: TypeId) -> Option<Value> {
        let (via, to) = (self.type_of(value).component(), ty.component());
        if via == to {
            return Some(value);
        }
        if self.function.is_undef(self.pool, value) {
            return Some(self.undef(ty));
        }
        if to == Scalar::Bool {
            let zero = self.zero(self.type_of(value));
            return Some(self.compare(CompareOp::Ne, value, zero));
        }
        if let Some(folded) = self.fold(ty, &[value], |x| Some(x[0].convert(to))) {
            return Some(folded);
        }
        if let Some((Op::Select, [condition, if_true, if_false])) = self.view(value)
            && self.function.constant(if_true).and(self.function.constant(if_false)).is_some()
        {
            let (if_true, if_false) = (self.convert(if_true, to), self.convert(if_false, to));
            return Some(self.select(condition, if_true, if_false));
        }
        let original = self.operand_of(Op::Convert, value)?;
        is_needless_step(self.type_of(original).component(), via, to).then(|| self.convert(original, to))
    }

    #[inline(never)]
    pub(super) fn simplify_bitcast(&mut self, value: Value, ty: TypeId) -> Option<Value> {
        let from = self.type_of(value);
        if from.lanes() == ty.lanes() {
            if let Some(folded) = self.fold(ty, &[value], |x| Some(Number::from_bits(ty.component(), x[0].bits()))) {
                return Some(folded);
            }
        } else if let Some(folded) = self.regroup_constant_bits(value, ty) {
            return Some(folded);
        }
        let is_sign_change = |&original: &Value| {
            let before = self.type_of(original).component();
            before.is_integer()
                && from.component().is_integer()
                && before.to_unsigned() == from.component().to_unsigned()
        };
        let original =
            self.operand_of(Op::Bitcast, value).or(self.operand_of(Op::Convert, value).filter(is_sign_change))?;
        Some(self.bitcast(original, ty))
    }

    fn regroup_constant_bits(&mut self, value: Value, ty: TypeId) -> Option<Value> {
        let constant = self.function.constant(value)?;
        let mut bytes = SmallVec::<[u8; 32]>::new();
        for lane in 0..self.type_of(value).lanes() {
            let number = self.pool.lane(constant, lane)?;
            bytes.extend_from_slice(&number.bits().to_le_bytes()[..number.scalar().bytes() as usize]);
        }
        let bits = |chunk: &[u8]| chunk.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let chunks = bytes.chunks(ty.component().bytes() as usize);
        let lanes: Values = chunks.map(|chunk| self.number(Number::from_bits(ty.component(), bits(chunk)))).collect();
        Some(self.vector(&lanes))
    }

    #[inline(never)]
    pub(super) fn simplify_math(&mut self, op: MathOp, ty: TypeId, args: &[Value]) -> Option<Value> {
        if args.iter().all(|&arg| self.function.constant(arg).is_some()) {
            return self.fold(ty, args, |x| eval::math(op, x)).or_else(|| expand_math(self, op, ty, args));
        }
        let may_round = self.may_round() || ty.numeric().is_some_and(|(scalar, _)| scalar.is_integer());
        let real = |value| self.uniform_number(value).map(Number::to_f64);
        match (op, args) {
            (MathOp::Any | MathOp::All, &[only]) if self.type_of(only).is_scalar() => Some(only),
            (MathOp::Min | MathOp::Max, &[left, right]) if left == right => Some(left),
            (MathOp::Max, &[value, floor]) if ty.component().is_unsigned() && real(floor) == Some(0.0) => Some(value),
            (MathOp::Abs, &[value]) if ty.component().is_unsigned() => Some(value),
            (MathOp::Abs | MathOp::Saturate | MathOp::Floor | MathOp::Ceil, &[value]) => {
                self.operand_of(Op::Math(op), value).and(Some(value))
            }
            (MathOp::Transpose, &[value]) => self.operand_of(Op::Math(op), value),
            // DXC does this too, and shaders rely on it for a negative base.
            (MathOp::Pow, &[base, exponent]) if real(exponent) == Some(2.0) => {
                Some(self.binary(BinaryOp::Mul, base, base))
            }
            _ if !may_round => None,
            (MathOp::Normalize, &[value]) => self.operand_of(Op::Math(op), value).and(Some(value)),
            (MathOp::Pow, &[base, exponent]) if real(exponent) == Some(1.0) => Some(base),
            (MathOp::Lerp, &[from, to, weight]) if from == to || real(weight) == Some(0.0) => Some(from),
            (MathOp::Lerp, &[_, to, weight]) if real(weight) == Some(1.0) => Some(to),
            (MathOp::Mad, &[a, b, c])
                if [a, b].iter().any(|&x| matches!(real(x), Some(0.0 | 1.0))) || real(c) == Some(0.0) =>
            {
                let product = self.binary(BinaryOp::Mul, a, b);
                Some(self.binary(BinaryOp::Add, product, c))
            }
            _ => None,
        }
    }
}

/// Whether scaling by `real`, or by its reciprocal, rounds nothing.
fn is_power_of_two(real: f64) -> bool {
    real.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1
        && [real, real.recip()].iter().all(|&it| (it as f32).is_normal())
}

/// Whether converting through `via` gives the same as converting at once.
fn is_needless_step(from: Scalar, via: Scalar, to: Scalar) -> bool {
    if from == Scalar::Bool {
        return true;
    }
    if via.is_min_precision() {
        return false;
    }
    let keeps_low_bits = from.is_integer() && via.is_integer() && to.is_integer() && via.bits() >= to.bits();
    let is_exact = from.is_float() && via.is_float() && via.bits() >= from.bits();
    keeps_low_bits && (!to.is_min_precision() || from.bits() <= via.bits()) || is_exact
}
