//! Barriers, and atomic operations on variables and elements.

use hilsa_core::op::AtomicOp::{self, *};
use hilsa_core::op::Barrier;

use super::vocabulary::*;

const ALL_MEMORY: Barrier = Barrier::SHARED_MEMORY.union(Barrier::DEVICE_RESOURCES);

const fn barrier(name: &'static str, orders: Barrier) -> Row {
    Row::new(name, &[], VOID, Lowering::Barrier(orders)).needs(feature::THREAD_GROUP)
}

const fn waiting(name: &'static str, orders: Barrier) -> Row {
    barrier(name, orders.union(Barrier::SYNC)).doc("The same, and waits for all threads of the group.")
}

pub(super) const BARRIERS: &[Row] = &[
    barrier("GroupMemoryBarrier", Barrier::SHARED_MEMORY).doc("Completes accesses to `groupshared` memory."),
    waiting("GroupMemoryBarrierWithGroupSync", Barrier::SHARED_MEMORY),
    barrier("DeviceMemoryBarrier", Barrier::DEVICE_RESOURCES)
        .needs(feature::ANYWHERE)
        .doc("Completes accesses to resources."),
    waiting("DeviceMemoryBarrierWithGroupSync", Barrier::DEVICE_RESOURCES),
    barrier("AllMemoryBarrier", ALL_MEMORY).doc("Completes accesses to both."),
    waiting("AllMemoryBarrierWithGroupSync", ALL_MEMORY),
    Row::new("Barrier", &[input("memory", UINT), input("semantics", UINT)], VOID, Lowering::BarrierByFlags)
        .needs(feature::BARRIER_FLAGS)
        .check(checks::barrier_flags)
        .doc("A barrier described by two constant sets of flags."),
    Row::new(
        "Barrier",
        &[object("resource", Object::WritableResource), input("semantics", UINT)],
        VOID,
        Lowering::BarrierByFlags,
    )
    .needs(feature::BARRIER_FLAGS)
    .check(checks::barrier_flags)
    .doc("The same, for one resource."),
    Row::new(
        "Barrier",
        &[object("records", Object::Records), input("semantics", UINT)],
        VOID,
        Lowering::BarrierByFlags,
    )
    .needs(feature::NODES)
    .check(checks::barrier_flags)
    .doc("The same, for a node's records."),
];

const INTEGERS: Scalars = Scalars::of(&[Int, Uint, Int64, Uint64], "32- or 64-bit integer").only();
const EXCHANGEABLE: Scalars =
    Scalars::of(&[Int, Uint, Int64, Uint64, Float], "32- or 64-bit integer or `float`").only();
const FLOATS: Scalars = Scalars::of(&[Float], "`float`").only();

const OPERAND: Pattern = Pattern::Numeric(Element::Follows, Form::Scalar);
const DESTINATION: Parameter = input("destination", T_SCALAR).passed(Passing::Reference);
const VALUE: Parameter = input("value", OPERAND);
const EXPECTED: Parameter = input("expected", OPERAND);
const ORIGINAL: Parameter = output("original", OPERAND);
const UPDATE: &[Parameter] = &[DESTINATION, VALUE, ORIGINAL.optional()];
const COMPARE_STORE: &[Parameter] = &[DESTINATION, EXPECTED, VALUE];
const COMPARE_EXCHANGE: &[Parameter] = &[DESTINATION, EXPECTED, VALUE, ORIGINAL];

const fn atomic(name: &'static str, parameters: &'static [Parameter], op: AtomicOp) -> Row {
    Row::new(name, parameters, VOID, Lowering::Atomic(op)).over(INTEGERS).check(checks::atomic_destination)
}

pub(super) const ATOMICS: &[Row] = &[
    atomic("InterlockedAdd", UPDATE, Add).doc("Adds in one step. All 64-bit forms need shader model 6.6."),
    atomic("InterlockedAnd", UPDATE, And).doc("Keeps the bits of the value."),
    atomic("InterlockedOr", UPDATE, Or).doc("Sets the bits of the value."),
    atomic("InterlockedXor", UPDATE, Xor).doc("Flips the bits of the value."),
    atomic("InterlockedMin", UPDATE, Min).doc("Keeps the lesser value."),
    atomic("InterlockedMax", UPDATE, Max).doc("Keeps the greater value."),
    atomic("InterlockedExchange", &[DESTINATION, VALUE, ORIGINAL], Exchange)
        .over(EXCHANGEABLE)
        .doc("Stores the value."),
    atomic("InterlockedCompareStore", COMPARE_STORE, CompareExchange)
        .doc("Stores the value if the expected one is there."),
    atomic("InterlockedCompareExchange", COMPARE_EXCHANGE, CompareExchange).doc("The same, and gives what was there."),
    atomic("InterlockedCompareStoreFloatBitwise", COMPARE_STORE, CompareExchange)
        .over(FLOATS)
        .doc("Stores the value if the expected bits are there."),
    atomic("InterlockedCompareExchangeFloatBitwise", COMPARE_EXCHANGE, CompareExchange)
        .over(FLOATS)
        .doc("The same, and gives what was there."),
];
