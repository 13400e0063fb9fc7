//! Operations across the lanes of a wave or quad.

use hilsa_core::op::Reduction::*;
use hilsa_core::op::WaveOp::{self, *};

use super::vocabulary::*;

const CONDITION: &[Parameter] = &[input("condition", BOOL)];
const MASK: Parameter = input("mask", vector(Uint, 4));
const X_MASK: &[Parameter] = &[input("x", T), MASK];
const X_LANE: &[Parameter] = &[input("x", T), input("lane", UINT)];
const BIT_SETS: Scalars = Scalars::of(&[Uint, Uint16, Uint64, Int, Int16, Int64], "integer").only();

const fn wave(name: &'static str, parameters: &'static [Parameter], result: Pattern, op: WaveOp) -> Row {
    Row::new(name, parameters, result, Lowering::Wave(op)).over(Scalars::NUMBER)
}

const fn partitioned(name: &'static str, op: WaveOp) -> Row {
    wave(name, X_MASK, T, op).needs(feature::WAVE_PARTITIONS)
}

const fn quad(name: &'static str, parameters: &'static [Parameter], result: Pattern, op: WaveOp) -> Row {
    wave(name, parameters, result, op).over(Scalars::ANY).needs(feature::QUADS)
}

pub(super) const WAVE: &[Row] = &[
    wave("WaveGetLaneCount", &[], UINT, LaneCount).doc("The number of lanes in a wave."),
    wave("WaveGetLaneIndex", &[], UINT, LaneIndex).doc("This lane's position in its wave."),
    wave("WaveIsFirstLane", &[], BOOL, IsFirstLane).doc("Whether this is the lowest active lane."),
    wave("WaveReadLaneAt", X_LANE, T, ReadLaneAt).over(Scalars::ANY).doc("Another lane's value."),
    wave("WaveReadLaneFirst", X, T, ReadLaneFirst).over(Scalars::ANY).doc("The lowest active lane's value."),
    wave("WaveActiveAnyTrue", CONDITION, BOOL, AnyTrue).doc("Whether the condition holds in some active lane."),
    wave("WaveActiveAllTrue", CONDITION, BOOL, AllTrue).doc("Whether the condition holds in all active lanes."),
    wave("WaveActiveAllEqual", X, shaped(Bool), AllEqual).over(Scalars::ANY).doc("Whether all active lanes agree."),
    wave("WaveActiveBallot", CONDITION, vector(Uint, 4), Ballot).doc("The mask of lanes where the condition holds."),
    wave("WaveActiveCountBits", CONDITION, UINT, Active(CountBits)).doc("How many lanes the condition holds in."),
    wave("WaveActiveSum", X, T, Active(Sum)).doc("The sum over the active lanes."),
    wave("WaveActiveProduct", X, T, Active(Product)).doc("The product over the active lanes."),
    wave("WaveActiveMin", X, T, Active(Min)).doc("The least value in the active lanes."),
    wave("WaveActiveMax", X, T, Active(Max)).doc("The greatest value in the active lanes."),
    wave("WaveActiveBitAnd", X, T, Active(And)).over(BIT_SETS).doc("The bits set in all active lanes."),
    wave("WaveActiveBitOr", X, T, Active(Or)).over(BIT_SETS).doc("The bits set in some active lane."),
    wave("WaveActiveBitXor", X, T, Active(Xor)).over(BIT_SETS).doc("The bits set in an odd number of active lanes."),
    wave("WavePrefixCountBits", CONDITION, UINT, Prefix(CountBits)).doc("How many lower lanes the condition holds in."),
    wave("WavePrefixSum", X, T, Prefix(Sum)).doc("The sum over the lower active lanes."),
    wave("WavePrefixProduct", X, T, Prefix(Product)).doc("The product over the lower active lanes."),
    wave("WaveMatch", X, vector(Uint, 4), Match)
        .needs(feature::WAVE_PARTITIONS)
        .doc("The mask of lanes that have this lane's value."),
    wave("WaveMultiPrefixCountBits", &[input("condition", BOOL), MASK], UINT, MultiPrefix(CountBits))
        .needs(feature::WAVE_PARTITIONS)
        .doc("How many lower lanes of the mask the condition holds in."),
    partitioned("WaveMultiPrefixSum", MultiPrefix(Sum)).doc("The sum over the lower lanes of the mask."),
    partitioned("WaveMultiPrefixProduct", MultiPrefix(Product)).doc("The product over the lower lanes of the mask."),
    partitioned("WaveMultiPrefixBitAnd", MultiPrefix(And))
        .over(Scalars::INTEGER)
        .doc("The bits set in all lower lanes of the mask."),
    partitioned("WaveMultiPrefixBitOr", MultiPrefix(Or))
        .over(Scalars::INTEGER)
        .doc("The bits set in some lower lane of the mask."),
    partitioned("WaveMultiPrefixBitXor", MultiPrefix(Xor))
        .over(Scalars::INTEGER)
        .doc("The bits set in an odd number of lower lanes of the mask."),
    quad("QuadReadLaneAt", X_LANE, T, QuadReadLaneAt).doc("The value in one of the quad's four lanes."),
    quad("QuadReadAcrossX", X, T, QuadAcrossX).doc("The value in the other lane of this row."),
    quad("QuadReadAcrossY", X, T, QuadAcrossY).doc("The value in the other lane of this column."),
    quad("QuadReadAcrossDiagonal", X, T, QuadAcrossDiagonal).doc("The value in the opposite lane."),
    quad("QuadAny", CONDITION, BOOL, QuadAny).doc("Whether the condition holds in some lane of the quad."),
    quad("QuadAll", CONDITION, BOOL, QuadAll).doc("Whether the condition holds in all lanes of the quad."),
];
