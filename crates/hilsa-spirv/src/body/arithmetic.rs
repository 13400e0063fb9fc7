//! Operators, comparisons and conversions.

use hilsa_core::Scalar;
use hilsa_core::op::{BinaryOp, CompareOp, UnaryOp};
use hilsa_ir::{Flags, Op, TypeId, Value};
use spirv::{Op as Opcode, Word};

use super::{Body, Marks};

/// One entry for each kind of scalar: floating-point, signed, unsigned and Boolean.
pub(super) type ByKind<T> = [T; 4];

pub(super) fn by_kind<T: Copy>(choices: ByKind<T>, scalar: Scalar) -> T {
    let kinds = [scalar.is_float(), scalar.is_signed(), scalar.is_unsigned(), true];
    choices[kinds.iter().take_while(|&&is_it| !is_it).count()]
}

/// In the order of [`BinaryOp`].
const BINARY: [ByKind<Opcode>; 10] = {
    use Opcode::*;
    [
        [FAdd, IAdd, IAdd, Nop],
        [FSub, ISub, ISub, Nop],
        [FMul, IMul, IMul, Nop],
        [FDiv, SDiv, UDiv, Nop],
        [FRem, SRem, UMod, Nop],
        [Nop, BitwiseAnd, BitwiseAnd, LogicalAnd],
        [Nop, BitwiseOr, BitwiseOr, LogicalOr],
        [Nop, BitwiseXor, BitwiseXor, LogicalNotEqual],
        [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop],
        [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
    ]
};

/// In the order of [`CompareOp`].
const COMPARE: [ByKind<Opcode>; 6] = {
    use Opcode::*;
    [
        [FOrdEqual, IEqual, IEqual, LogicalEqual],
        [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        [FOrdLessThan, SLessThan, ULessThan, Nop],
        [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
    ]
};

impl Body<'_, '_> {
    /// An instruction that a driver may not fuse with its neighbours if the IR's is `precise`.
    pub(super) fn arithmetic(&mut self, opcode: Opcode, ty: TypeId, operands: &[Word]) -> Word {
        let is_precise =
            self.flags.contains(Flags::PRECISE) && ty.numeric().is_none_or(|(scalar, _)| scalar.is_float());
        self.typed(
            opcode,
            ty,
            operands,
            if is_precise { Marks::REMOVABLE | Marks::NO_CONTRACTION } else { Marks::REMOVABLE },
        )
    }

    pub(super) fn unary(&mut self, op: UnaryOp, ty: TypeId, operand: Value) -> Word {
        let choices = match op {
            UnaryOp::Neg => [Opcode::FNegate, Opcode::SNegate, Opcode::SNegate, Opcode::Nop],
            UnaryOp::Not => [Opcode::Nop, Opcode::Not, Opcode::Not, Opcode::LogicalNot],
        };
        let operand = self.bits(operand);
        self.arithmetic(by_kind(choices, ty.component()), ty, &[operand])
    }

    pub(super) fn binary(&mut self, op: BinaryOp, ty: TypeId, left: Value, right: Value) -> Word {
        let opcode = by_kind(BINARY[op as usize], ty.component());
        if opcode == Opcode::FMul {
            for (vector, factor) in [(left, right), (right, left)] {
                if let Some(scalar) = self.splatted(factor) {
                    let operands = [self.id(vector), scalar];
                    return self.arithmetic(Opcode::VectorTimesScalar, ty, &operands);
                }
            }
        }
        if op == BinaryOp::Or
            && let Some(packed) = self.packed_halves(left, right).or_else(|| self.packed_halves(right, left))
        {
            return packed;
        }
        let is_exact = matches!(opcode, Opcode::UDiv | Opcode::UMod);
        let operands = [left, right].map(|value| if is_exact { self.id(value) } else { self.bits(value) });
        if opcode == Opcode::SRem {
            // Vulkan leaves that instruction undefined for negative operands, and some drivers take them as unsigned.
            let quotient = self.op(Opcode::SDiv, ty, &operands);
            let multiple = self.op(Opcode::IMul, ty, &[quotient, operands[1]]);
            return self.op(Opcode::ISub, ty, &[operands[0], multiple]);
        }
        self.arithmetic(opcode, ty, &operands)
    }

    pub(super) fn compare(&mut self, op: CompareOp, ty: TypeId, left: Value, right: Value) -> Word {
        let operands = [self.bits(left), self.bits(right)];
        self.op(by_kind(COMPARE[op as usize], self.type_of(left).component()), ty, &operands)
    }

    /// A condition without its `!`, and whether it had one.
    pub(super) fn without_negation(&self, condition: Value) -> (Value, bool) {
        match self.function[condition].op {
            Op::Unary(UnaryOp::Not) => (self.function.args(condition)[0], true),
            _ => (condition, false),
        }
    }

    pub(super) fn bitcast(&mut self, value: Value, to: TypeId) -> Word {
        let source = self.without_sign_change(value);
        let id = self.id(source);
        if self.module.ty(self.type_of(source)) == self.module.ty(to) {
            id
        } else {
            self.op(Opcode::Bitcast, to, &[id])
        }
    }

    pub(super) fn convert_value(&mut self, value: Value, to: TypeId) -> Word {
        let from = self.type_of(value);
        if from.component().is_integer()
            && to.component().is_integer()
            && from.component().bits() == to.component().bits()
        {
            return self.bitcast(value, to);
        }
        let id = self.bits(value);
        self.convert(id, from, to.component())
    }

    /// Casts each component of a scalar or vector.
    pub(super) fn convert(&mut self, id: Word, from: TypeId, to: Scalar) -> Word {
        let (source, ty) = (from.component(), from.with_component(to));
        if source.full_precision() == to.full_precision() {
            return id;
        }
        if source == Scalar::Bool {
            let operands = [id, self.module.splat(ty, 1), self.module.splat(ty, 0)];
            return self.op(Opcode::Select, ty, &operands);
        }
        if to == Scalar::Bool {
            let zero = self.module.splat(from, 0);
            return self.op(by_kind(COMPARE[CompareOp::Ne as usize], source), ty, &[id, zero]);
        }
        let opcode = match (source.is_float(), to.is_float()) {
            (true, true) => Opcode::FConvert,
            (true, false) if to.is_signed() => Opcode::ConvertFToS,
            (true, false) => Opcode::ConvertFToU,
            (false, true) if source.is_signed() => Opcode::ConvertSToF,
            (false, true) => Opcode::ConvertUToF,
            _ if source.bits() == to.bits() => Opcode::Bitcast,
            _ if source.is_signed() || to.bits() < source.bits() => Opcode::SConvert,
            _ if to.is_unsigned() => Opcode::UConvert,
            _ => {
                // Zero extension can only give an unsigned type.
                let widened = self.convert(id, from, to.to_unsigned());
                return self.op(Opcode::Bitcast, ty, &[widened]);
            }
        };
        self.op(opcode, ty, &[id])
    }

    /// A scalar or vector as any other: cut short or filled up with zeros, and cast.
    pub(super) fn adapt(&mut self, id: Word, from: TypeId, to: TypeId) -> Word {
        let resized = TypeId::vector(from.component(), to.lanes());
        let id = match to.lanes() {
            lanes if lanes == from.lanes() => id,
            1 => self.op(Opcode::CompositeExtract, resized, &[id, 0]),
            lanes if lanes < from.lanes() => {
                self.op(Opcode::VectorShuffle, resized, &[id, id, 0, 1, 2][..2 + usize::from(lanes)])
            }
            lanes => {
                let zeros = self.module.splat(TypeId::vector(from.component(), lanes - from.lanes()), 0);
                self.op(Opcode::CompositeConstruct, resized, &[id, zeros])
            }
        };
        self.convert(id, resized, to.component())
    }
}
