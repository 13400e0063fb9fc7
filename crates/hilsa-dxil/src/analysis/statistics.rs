//! How many instructions of each sort a shader has, which reflection reports and engines show to their artists.

use hilsa_core::Scalar;
use hilsa_ir::{Function, Op, Pool, RegionKind, Space, Value};

use super::record_size;
use crate::ops::DxOp;
use crate::program::Program;

#[derive(Clone, Copy)]
enum Counter {
    LocalBytes,
    LocalAccesses,
    StaticAccesses,
    SharedBytes,
    SharedAccesses,
    Atomics,
    Barriers,
    Branches,
    Floats,
    Cuts,
    Emits,
    Instructions,
    Ints,
    BiasedSamples,
    Comparisons,
    GradientSamples,
    Loads,
    Samples,
    Stores,
    Uints,
}

/// DXIL's name for each [`Counter`].
const NAMES: [&str; Counter::Uints as usize + 1] = [
    "array_local_bytes",
    "array_local_ldst",
    "array_static_ldst",
    "array_tgsm_bytes",
    "array_tgsm_ldst",
    "atomic",
    "barrier",
    "branches",
    "floats",
    "gs_cut",
    "gs_emit",
    "insts",
    "ints",
    "tex_bias",
    "tex_cmp",
    "tex_grad",
    "tex_load",
    "tex_norm",
    "tex_store",
    "uints",
];

/// The counts that are not zero, each with its name.
pub(crate) fn statistics(program: &Program, instructions: u32) -> impl Iterator<Item = (&'static str, u32)> + use<> {
    let mut counts = [0_u32; NAMES.len()];
    let mut add = |counter: Counter, amount| counts[counter as usize] = counts[counter as usize].saturating_add(amount);
    add(Counter::Instructions, instructions);
    for unit in &program.units {
        let (pool, function) = (&program.pool, &unit.function);
        add(Counter::SharedBytes, unit.facts.shared_bytes(program));
        function.visit_insts(function.body, &mut |value| match function[value].op {
            Op::Local(_) => add(Counter::LocalBytes, record_size(pool, pool.pointee(function[value].ty).1)),
            _ => sort(pool, function, value).into_iter().for_each(|counter| add(counter, 1)),
        });
    }
    NAMES.into_iter().zip(counts).filter(|&(_, count)| count != 0)
}

fn sort(pool: &Pool, function: &Function, value: Value) -> Option<Counter> {
    use DxOp::*;
    let first = function.args(value).first().map(|&arg| function[arg].ty);
    Some(match (function[value].op, DxOp::of(function, value)) {
        (Op::Region(id), _) if !matches!(function.regions[id].kind, RegionKind::Scope(_) | RegionKind::Loop { .. }) => {
            Counter::Branches
        }
        (Op::Load | Op::Store, _) => match pool.pointee(first?).0 {
            Space::Local => Counter::LocalAccesses,
            Space::Shared => Counter::SharedAccesses,
            _ => Counter::StaticAccesses,
        },
        (Op::Atomic(_), _) | (_, Some(AtomicBinOp | AtomicCompareExchange | BufferUpdateCounter)) => Counter::Atomics,
        (_, Some(Barrier | BarrierByMemoryType | BarrierByHandle | BarrierByRecords)) => Counter::Barriers,
        (_, Some(CutStream)) => Counter::Cuts,
        (_, Some(EmitStream)) => Counter::Emits,
        (_, Some(Sample | SampleLevel | TextureGather | TextureGatherRaw)) => Counter::Samples,
        (_, Some(SampleBias)) => Counter::BiasedSamples,
        (_, Some(SampleGrad)) => Counter::GradientSamples,
        (
            _,
            Some(SampleCmp | SampleCmpBias | SampleCmpGrad | SampleCmpLevel | SampleCmpLevelZero | TextureGatherCmp),
        ) => Counter::Comparisons,
        (_, Some(BufferLoad | RawBufferLoad | TextureLoad)) => Counter::Loads,
        (_, Some(BufferStore | RawBufferStore | TextureStore | TextureStoreSample)) => Counter::Stores,
        (Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Math(_), _) | (_, Some(Dot2 | Dot3 | Dot4)) => {
            match first?.component() {
                scalar if scalar.is_float() => Counter::Floats,
                scalar if scalar.is_unsigned() || scalar == Scalar::Bool => Counter::Uints,
                _ => Counter::Ints,
            }
        }
        _ => return None,
    })
}
