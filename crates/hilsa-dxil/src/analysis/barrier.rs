//! What a barrier needs of the shader that it stands in, as the validator reads its flags.

use hilsa_core::feature::{self, Feature};
use hilsa_ir::{Function, Pool, Value};

use crate::ops::DxOp;

/// The mode of the one plain barrier that needs no thread group.
const DEVICE_BARRIER: u64 = 2;

const UAV_MEMORY: u64 = 1;
const SHARED_MEMORY: u64 = 2;
const NODE_MEMORY: u64 = 0b1100;
/// Stands for whatever memory the stage has.
const ALL_MEMORY: u64 = 0b1111;

const GROUP_SYNC: u64 = 1;
const GROUP_SCOPE: u64 = 2;
const DEVICE_SCOPE: u64 = 4;
const REORDER_SCOPE: u64 = 8;

pub(super) struct BarrierNeeds {
    pub group: bool,
    /// The one feature that limits its stages.
    pub feature: Feature,
    /// Whether a linker can turn it into a plain barrier, for an older shader model.
    pub is_plain: bool,
}

impl BarrierNeeds {
    pub fn of(pool: &Pool, function: &Function, op: DxOp, args: &[Value]) -> Option<Self> {
        let word = |position: usize| function.number(pool, args[position]).map_or(0, |number| number.bits());
        let (memory, semantics) = match op {
            DxOp::Barrier if word(0) == DEVICE_BARRIER => (UAV_MEMORY, DEVICE_SCOPE),
            DxOp::Barrier => (SHARED_MEMORY, 0),
            DxOp::BarrierByMemoryType => (word(0), word(1)),
            DxOp::BarrierByHandle => (UAV_MEMORY, word(1)),
            DxOp::BarrierByRecords => (NODE_MEMORY, word(1)),
            _ => return None,
        };
        let named = if memory == ALL_MEMORY { 0 } else { memory };
        let group = named & SHARED_MEMORY != 0 || semantics & (GROUP_SYNC | GROUP_SCOPE) != 0;
        let feature = match group {
            _ if semantics & REORDER_SCOPE != 0 => feature::REORDERING,
            _ if named & NODE_MEMORY != 0 => feature::NODE_MEMORY,
            true => feature::THREAD_GROUP,
            false => feature::ANYWHERE,
        };
        let orders_resources = memory & UAV_MEMORY != 0 && semantics & (GROUP_SCOPE | DEVICE_SCOPE) != 0;
        Some(Self {
            group,
            feature,
            is_plain: orders_resources || memory & SHARED_MEMORY != 0 || semantics & GROUP_SYNC != 0,
        })
    }
}
