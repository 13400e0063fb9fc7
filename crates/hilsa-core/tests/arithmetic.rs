//! Constant arithmetic gives what a GPU gives.

use hilsa_core::op::{BinaryOp, CompareOp, MathOp, UnaryOp};
use hilsa_core::{Number, Scalar, eval};

fn f32(value: f64) -> Number {
    Number::float(Scalar::F32, value)
}

#[test]
fn integers_wrap_at_their_own_width() {
    let most = Number::int(Scalar::I16, 32767);
    assert_eq!(eval::binary(BinaryOp::Add, most, Number::int(Scalar::I16, 1)).unwrap().to_i64(), -32768);
    assert_eq!(eval::binary(BinaryOp::Div, Number::i32(i32::MIN), Number::i32(-1)), Some(Number::i32(0)));
    assert_eq!(eval::unary(UnaryOp::Not, Number::bool(true)), Number::bool(false));
}

#[test]
fn shifts_mask_their_amount_and_keep_the_sign() {
    assert_eq!(eval::binary(BinaryOp::Shl, Number::u32(1), Number::u32(33)), Some(Number::u32(2)));
    assert_eq!(eval::binary(BinaryOp::Shr, Number::i32(-8), Number::i32(1)), Some(Number::i32(-4)));
    assert_eq!(eval::binary(BinaryOp::Shr, Number::u32(1 << 31), Number::u32(31)), Some(Number::u32(1)));
}

#[test]
fn dividing_by_zero_gives_zero() {
    for op in [BinaryOp::Div, BinaryOp::Rem] {
        assert_eq!(eval::binary(op, Number::u32(7), Number::u32(0)), Some(Number::u32(0)));
    }
}

#[test]
fn nan_is_unordered_and_loses_to_a_number() {
    let nan = eval::binary(BinaryOp::Div, f32(0.0), f32(0.0)).unwrap();
    assert_eq!(nan.bits(), 0x7FC0_0000);
    assert!(eval::compare(CompareOp::Ne, nan, nan) && !eval::compare(CompareOp::Le, nan, nan));
    assert_eq!(eval::math(MathOp::Min, &[nan, f32(2.0)]), Some(f32(2.0)));
    assert_eq!(eval::math(MathOp::Max, &[f32(2.0), nan]), Some(f32(2.0)));
    assert_eq!(eval::math(MathOp::Saturate, &[nan]), Some(f32(0.0)));
    assert_eq!(nan.convert(Scalar::I32), Number::i32(0));
}

#[test]
fn zero_keeps_its_sign() {
    let negative = eval::unary(UnaryOp::Neg, f32(0.0));
    assert_eq!(negative.bits(), 0x8000_0000);
    assert_eq!(eval::binary(BinaryOp::Add, negative, f32(0.0)), Some(f32(0.0)));
    assert!(!negative.is_true());
}

#[test]
fn halves_round_to_even() {
    assert_eq!(Number::float(Scalar::F16, 2049.0).to_f64(), 2048.0);
    assert_eq!(Number::float(Scalar::F16, 2051.0).to_f64(), 2052.0);
    assert_eq!(eval::math(MathOp::Round, &[f32(2.5)]), Some(f32(2.0)));
}

#[test]
fn floats_saturate_when_cast_to_integers() {
    assert_eq!(f32(-1.5).convert(Scalar::U32), Number::u32(0));
    assert_eq!(f32(1e20).convert(Scalar::I32), Number::i32(i32::MAX));
    assert_eq!(Number::i32(-1).convert(Scalar::U64).bits(), u64::MAX);
}

#[test]
fn bit_searches_count_from_the_low_end() {
    assert_eq!(eval::math(MathOp::FirstBitHigh, &[Number::u32(0x50)]), Some(Number::u32(6)));
    assert_eq!(eval::math(MathOp::FirstBitHigh, &[Number::i32(-1)]), Some(Number::u32(u32::MAX)));
    assert_eq!(eval::math(MathOp::FirstBitHigh, &[Number::int(Scalar::I16, -256)]), Some(Number::u32(7)));
    assert_eq!(eval::math(MathOp::ReverseBits, &[Number::int(Scalar::U16, 1)]).unwrap().bits(), 0x8000);
}
