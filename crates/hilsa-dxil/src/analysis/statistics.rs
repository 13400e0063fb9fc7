//! How many instructions of each sort a shader has, which reflection reports and engines show to their artists.

use std::collections::BTreeMap;

use hilsa_core::Scalar;
use hilsa_ir::{Function, Op, Pool, RegionKind, Space, Value};

use super::record_size;
use crate::ops::DxOp;
use crate::program::Program;

/// The counts that are not zero, under DXIL's names for them.
pub(crate) fn statistics(program: &Program, instructions: u32) -> BTreeMap<&'static str, u32> {
    let mut counts = BTreeMap::from([("insts", instructions)]);
    let mut add = |name, amount: u32| {
        let count = counts.entry(name).or_insert(0_u32);
        *count = count.saturating_add(amount);
    };
    for unit in &program.units {
        let (pool, function) = (&program.pool, &unit.function);
        add("array_tgsm_bytes", unit.facts.shared_bytes(program));
        function.visit_insts(function.body, &mut |value| match function[value].op {
            Op::Local(_) => add("array_local_bytes", record_size(pool, pool.pointee(function[value].ty).1)),
            _ => sort(pool, function, value).into_iter().for_each(|name| add(name, 1)),
        });
    }
    counts.retain(|_, count| *count != 0);
    counts
}

fn sort(pool: &Pool, function: &Function, value: Value) -> Option<&'static str> {
    use DxOp::*;
    let first = function.args(value).first().map(|&arg| function[arg].ty);
    Some(match (function[value].op, DxOp::of(function, value)) {
        (Op::Region(id), _) if !matches!(function.regions[id].kind, RegionKind::Scope(_) | RegionKind::Loop { .. }) => {
            "branches"
        }
        (Op::Load | Op::Store, _) => match pool.pointee(first?).0 {
            Space::Local => "array_local_ldst",
            Space::Shared => "array_tgsm_ldst",
            _ => "array_static_ldst",
        },
        (Op::Atomic(_), _) | (_, Some(AtomicBinOp | AtomicCompareExchange | BufferUpdateCounter)) => "atomic",
        (_, Some(Barrier)) => "barrier",
        (_, Some(CutStream)) => "gs_cut",
        (_, Some(EmitStream)) => "gs_emit",
        (_, Some(Sample | SampleLevel | TextureGather | TextureGatherRaw)) => "tex_norm",
        (_, Some(SampleBias)) => "tex_bias",
        (_, Some(SampleGrad)) => "tex_grad",
        (
            _,
            Some(SampleCmp | SampleCmpBias | SampleCmpGrad | SampleCmpLevel | SampleCmpLevelZero | TextureGatherCmp),
        ) => "tex_cmp",
        (_, Some(BufferLoad | RawBufferLoad | TextureLoad)) => "tex_load",
        (_, Some(BufferStore | RawBufferStore | TextureStore | TextureStoreSample)) => "tex_store",
        (Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Math(_), _) | (_, Some(Dot2 | Dot3 | Dot4)) => {
            match first?.component() {
                scalar if scalar.is_float() => "floats",
                scalar if scalar.is_unsigned() || scalar == Scalar::Bool => "uints",
                _ => "ints",
            }
        }
        _ => return None,
    })
}
