//! The same bits as other scalars.

use hilsa_core::Scalar;
use hilsa_core::op::BinaryOp;
use hilsa_ir::{Builder, TypeId, Value, Values};
use smallvec::smallvec;

use super::call::{call, call_for_fields};
use crate::ops::DxOp;

/// Joins or splits scalars of one type into scalars of another, low bits first.
pub(super) fn reinterpret(b: &mut Builder, values: &[Value], to: Scalar) -> Values {
    let from = b.type_of(values[0]).component();
    if from.bits() > to.bits() {
        values.iter().flat_map(|&value| split(b, value, to)).collect()
    } else {
        values.chunks((to.bits() / from.bits()) as usize).map(|pieces| join(b, pieces, to)).collect()
    }
}

/// The same for any scalar or vector. A long vector is taken apart only if the number of components changes.
pub(super) fn reinterpret_as(b: &mut Builder, values: &[Value], to: TypeId) -> Values {
    let from = b.type_of(values[0]);
    if from.lanes() == to.lanes() && to.is_long_vector() {
        return smallvec![bitcast(b, values[0], to.component())];
    }
    let scalars = if from.is_long_vector() { b.parts(values[0]) } else { values.into() };
    let scalars = reinterpret(b, &scalars, to.component());
    if to.is_long_vector() { smallvec![b.vector(&scalars)] } else { scalars }
}

/// Minimum precision has no bit pattern of its own, so it goes through 32 bits.
pub(super) fn bitcast(b: &mut Builder, value: Value, to: Scalar) -> Value {
    let full = b.convert(value, b.type_of(value).component().full_precision());
    let cast = b.bitcast(full, b.type_of(value).with_component(to.full_precision()));
    b.convert(cast, to)
}

fn split(b: &mut Builder, value: Value, to: Scalar) -> Values {
    let from = b.type_of(value).component();
    if from == Scalar::F64 && b.as_number(value).is_none() {
        let words = call_for_fields(b, DxOp::SplitDouble, (Scalar::U32, 2), &[value]);
        return reinterpret(b, &words, to);
    }
    let whole = bitcast(b, value, from.to_unsigned().full_precision());
    let piece = |shift: u32| {
        let shifted = b.binary_int(BinaryOp::Shr, whole, shift.into());
        let narrowed = b.convert(shifted, to.to_unsigned().full_precision());
        bitcast(b, narrowed, to)
    };
    (0..from.bits()).step_by(to.bits() as usize).map(piece).collect()
}

fn join(b: &mut Builder, pieces: &[Value], to: Scalar) -> Value {
    let from = b.type_of(pieces[0]).component();
    if let &[only] = pieces {
        return bitcast(b, only, to);
    }
    if to == Scalar::F64 {
        let words = reinterpret(b, pieces, Scalar::U32);
        return call(b, DxOp::MakeDouble, TypeId::scalar(to), &words);
    }
    let wide = to.to_unsigned().full_precision();
    let whole = (0..).zip(pieces).fold(b.zero(TypeId::scalar(wide)), |whole, (position, &piece)| {
        let bits = bitcast(b, piece, from.to_unsigned().full_precision());
        let widened = b.convert(bits, wide);
        let placed = b.binary_int(BinaryOp::Shl, widened, (position * from.bits()).into());
        b.binary(BinaryOp::Or, whole, placed)
    });
    bitcast(b, whole, to)
}
