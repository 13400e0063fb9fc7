//! Bit counting and reversal of 16- and 64-bit integers, which Vulkan has for 32 bits alone.

use hilsa_core::Scalar;
use hilsa_core::op::{BinaryOp, MathOp};
use hilsa_ir::{Builder, Value};

pub(super) fn in_32_bits(b: &mut Builder, op: MathOp, operand: Value) -> Value {
    let scalar = b.type_of(operand).component();
    let mut operand = operand;
    // The highest bit that differs from the sign is the highest one that is left when the sign is taken out.
    if op == MathOp::FirstBitHigh && scalar.is_signed() {
        let sign = b.binary_int(BinaryOp::Shr, operand, i64::from(scalar.bits()) - 1);
        operand = b.binary(BinaryOp::Xor, operand, sign);
    }
    let unsigned = b.convert(operand, scalar.to_unsigned());
    let low = b.convert(unsigned, Scalar::U32);
    let of_low = b.math(op, &[low]);
    let result = match (scalar.bits(), op) {
        (16, MathOp::ReverseBits) => b.binary_int(BinaryOp::Shr, of_low, 16),
        (16, _) => of_low,
        _ => {
            let high = b.binary_int(BinaryOp::Shr, unsigned, 32);
            let high = b.convert(high, Scalar::U32);
            let of_high = b.math(op, &[high]);
            combine_halves(b, op, of_low, of_high)
        }
    };
    if op == MathOp::ReverseBits { b.convert(result, scalar) } else { result }
}

fn combine_halves(b: &mut Builder, op: MathOp, of_low: Value, of_high: Value) -> Value {
    match op {
        MathOp::CountBits => b.binary(BinaryOp::Add, of_low, of_high),
        MathOp::ReverseBits => {
            let [of_low, of_high] = [of_low, of_high].map(|half| b.convert(half, Scalar::U64));
            let top = b.binary_int(BinaryOp::Shl, of_low, 32);
            b.binary(BinaryOp::Or, top, of_high)
        }
        _ => {
            // "None" is all ones, and stays so: the largest position when unsigned, and the smallest when signed.
            let (order, pick) =
                if op == MathOp::FirstBitLow { (Scalar::U32, MathOp::Min) } else { (Scalar::I32, MathOp::Max) };
            let of_high = b.binary_int(BinaryOp::Or, of_high, 32);
            let positions = [of_low, of_high].map(|position| b.convert(position, order));
            let position = b.math(pick, &positions);
            b.convert(position, Scalar::U32)
        }
    }
}
