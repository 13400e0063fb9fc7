//! Reading and replacing a bit-field of an integer.

use hilsa_core::op::BinaryOp;
use hilsa_ir::Value;
use hilsa_sema::{BitRange, TypeId};

use crate::context::Lowerer;

impl Lowerer<'_, '_> {
    /// The field as a value of type `ty`, extended by that type's signedness.
    pub fn extract_bits(&mut self, unit: Value, range: BitRange, ty: TypeId) -> Value {
        let (scalar, _) = self.arithmetic(ty);
        let (offset, width) = (i64::from(range.offset), i64::from(range.width));
        let storage = self.b.type_of(unit).component();
        let field = if scalar.is_signed() && !self.program.types.as_enum(ty).is_some_and(|it| it.is_natural) {
            let unit = self.b.convert(unit, storage.to_signed());
            let spare = i64::from(storage.bits()) - width;
            let at_top = self.b.binary_int(BinaryOp::Shl, unit, spare - offset);
            self.b.binary_int(BinaryOp::Shr, at_top, spare)
        } else {
            let unit = self.b.convert(unit, storage.to_unsigned());
            let at_bottom = self.b.binary_int(BinaryOp::Shr, unit, offset);
            self.b.binary_int(BinaryOp::And, at_bottom, low_bits(range.width))
        };
        self.b.convert(field, scalar)
    }

    /// The unit with the field replaced by the low bits of `value`.
    pub fn insert_bits(&mut self, unit: Value, range: BitRange, value: Value) -> Value {
        let storage = self.b.type_of(unit).component();
        let integer = if storage.is_integer() { storage } else { storage.to_unsigned() };
        let (unit, value) = (self.b.convert(unit, integer), self.b.convert(value, integer));
        let others = self.b.binary_int(BinaryOp::And, unit, !(low_bits(range.width) << range.offset));
        let cut = self.b.binary_int(BinaryOp::And, value, low_bits(range.width));
        let placed = self.b.binary_int(BinaryOp::Shl, cut, range.offset.into());
        let joined = self.b.binary(BinaryOp::Or, others, placed);
        self.b.convert(joined, storage)
    }
}

fn low_bits(width: u8) -> i64 {
    ((1u128 << width) - 1) as i64
}
