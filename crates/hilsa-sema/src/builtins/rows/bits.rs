//! Reinterpreting, counting and packing bits.

use hilsa_core::op::MathOp::{self, *};

use super::vocabulary::*;
use crate::ScalarType;

const WORDS: Scalars = Scalars::of(&[Float, Half, Int, Uint], "32-bit").only();
const HALF_WORDS: Scalars = Scalars::of(&[Float16, Int16, Uint16], "16-bit").only();

const fn bitcast(name: &'static str, from: Scalars, to: ScalarType) -> Row {
    Row::new(name, X, shaped(to), Lowering::Bitcast).over(from).doc("The same bits as another type.")
}

const fn count(name: &'static str, op: MathOp) -> Row {
    Row::new(name, X, shaped(Uint), Lowering::Math(op)).over(Scalars::INTEGER)
}

pub(super) const BITS: &[Row] = &[
    bitcast("asfloat", WORDS, Float),
    bitcast("asint", WORDS, Int),
    bitcast("asuint", WORDS, Uint),
    bitcast("asfloat16", HALF_WORDS, Float16),
    bitcast("asint16", HALF_WORDS, Int16),
    bitcast("asuint16", HALF_WORDS, Uint16),
    Row::new(
        "asuint",
        &[input("x", shaped(Double)), output("low", shaped(Uint)), output("high", shaped(Uint))],
        VOID,
        Lowering::Formula(Formula::SplitDouble),
    )
    .doc("The two words of a `double`."),
    Row::new(
        "asdouble",
        &[input("low", shaped(Uint)), input("high", shaped(Uint))],
        shaped(Double),
        Lowering::Formula(Formula::JoinDouble),
    )
    .doc("A `double` from its two words."),
    Row::new("f16tof32", &[input("x", shaped(Uint))], shaped(Float), Lowering::Math(F16ToF32))
        .doc("The half-precision number in the low 16 bits."),
    Row::new("f32tof16", &[input("x", shaped(Float))], shaped(Uint), Lowering::Math(F32ToF16))
        .doc("The bits of `x` in half precision."),
    count("countbits", CountBits).doc("The number of bits that are set."),
    count("firstbitlow", FirstBitLow).doc("The position of the lowest set bit, or all ones."),
    count("firstbithigh", FirstBitHigh)
        .doc("The position of the highest set bit (of a negative number, clear bit), or all ones."),
    Row::new("reversebits", X, T, Lowering::Math(ReverseBits)).over(Scalars::INTEGER).doc("The bits in reverse order."),
    Row::new(
        "AddUint64",
        &[input("x", vector_of(Uint, N)), input("y", vector_of(Uint, N))],
        vector_of(Uint, N),
        Lowering::Formula(Formula::AddUint64),
    )
    .check(checks::word_pairs)
    .doc("Adds one or two 64-bit numbers, each held as a low and a high word."),
];

const NARROW: Scalars = Scalars::of(&[Int, Uint, Int16, Uint16], "16- or 32-bit integer");
const NARROW_SIGNED: Scalars = Scalars::of(&[Int, Int16], "signed 16- or 32-bit").only();
const FOUR: &[Parameter] = &[input("v", common_vector(4))];
const PACKED_BYTES: &[Parameter] = &[input("bytes", UINT)];

const fn pack(name: &'static str, from: Scalars, to: ScalarType, op: MathOp) -> Row {
    Row::new(name, FOUR, scalar(to), Lowering::Math(op)).over(from).needs(feature::PACKED_BYTES)
}

const fn unpack(name: &'static str, to: ScalarType) -> Row {
    Row::new(name, PACKED_BYTES, vector(to, 4), Lowering::Math(UnpackBytes))
        .needs(feature::PACKED_BYTES)
        .doc("Widens four bytes.")
}

pub(super) const PACKED: &[Row] = &[
    pack("pack_s8", NARROW, PackedInt8, PackBytes).doc("The low byte of each component."),
    pack("pack_u8", NARROW, PackedUint8, PackBytes).doc("The low byte of each component."),
    pack("pack_clamp_s8", NARROW_SIGNED, PackedInt8, PackBytesClampSigned)
        .doc("Each component, limited to a signed byte."),
    pack("pack_clamp_u8", NARROW_SIGNED, PackedUint8, PackBytesClampUnsigned)
        .doc("Each component, limited to an unsigned byte."),
    unpack("unpack_s8s16", Int16).check(checks::widened_halves),
    unpack("unpack_u8u16", Uint16).check(checks::widened_halves),
    unpack("unpack_s8s32", Int),
    unpack("unpack_u8u32", Uint),
    Row::new(
        "dot4add_i8packed",
        &[input("a", UINT), input("b", UINT), input("sum", INT)],
        INT,
        Lowering::Math(Dot4AddPacked),
    )
    .needs(feature::PACKED_DOT_PRODUCTS)
    .doc("Adds the dot product of four signed bytes to a sum."),
    Row::new(
        "dot4add_u8packed",
        &[input("a", UINT), input("b", UINT), input("sum", UINT)],
        UINT,
        Lowering::Math(Dot4AddPacked),
    )
    .needs(feature::PACKED_DOT_PRODUCTS)
    .doc("Adds the dot product of four unsigned bytes to a sum."),
    Row::new(
        "dot2add",
        &[input("a", vector(Float16, 2)), input("b", vector(Float16, 2)), input("sum", FLOAT)],
        FLOAT,
        Lowering::Math(Dot2Add),
    )
    .needs(feature::PACKED_DOT_PRODUCTS)
    .doc("Adds the dot product of two pairs of halves to a sum."),
    Row::new(
        "msad4",
        &[input("reference", UINT), input("source", vector(Uint, 2)), input("sums", vector(Uint, 4))],
        vector(Uint, 4),
        Lowering::Formula(Formula::Msad4),
    )
    .doc("Adds up how the non-zero reference bytes differ from the source, at each of four byte offsets."),
    Row::new(
        "D3DCOLORtoUBYTE4",
        &[input("color", vector(Float, 4))],
        vector(Int, 4),
        Lowering::Formula(Formula::ColorToBytes),
    )
    .doc("Scales a colour to bytes, with red and blue exchanged."),
];
