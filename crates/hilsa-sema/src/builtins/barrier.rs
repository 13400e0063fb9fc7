//! The flags of the `Barrier` intrinsic, and where each combination may stand.

use bitflags::bitflags;
use hilsa_core::op::Barrier;
use hilsa_core::{NodeKind, NodeLaunch};

use crate::{Type, TypeId, Types};

bitflags! {
    /// Both arguments of `Barrier`: the memory types, and above them the semantics.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct BarrierFlags: u8 {
        const UAV_MEMORY = 1;
        const GROUP_SHARED_MEMORY = 1 << 1;
        const NODE_MEMORY = 0b11 << 2;
        const ALL_MEMORY = 0b1111;
        const GROUP_SYNC = 1 << 4;
        const GROUP_SCOPE = 1 << 5;
        const DEVICE_SCOPE = 1 << 6;
        const REORDER_SCOPE = 1 << 7;
    }
}

impl BarrierFlags {
    /// Joins the two arguments, or says what is wrong with them. The first has the type `subject`, and the value
    /// `memory` if it is a number.
    pub fn new(types: &Types, subject: TypeId, memory: u64, semantics: u64) -> Result<Self, &'static str> {
        if semantics > u64::from(Self::all().bits() >> 4) {
            return Err(
                "the semantics of `Barrier` are `GROUP_SYNC`, `GROUP_SCOPE`, `DEVICE_SCOPE` and `REORDER_SCOPE`",
            );
        }
        let semantics = Self::from_bits_retain((semantics << 4) as u8);
        match types.get(subject) {
            Type::Node(kind, _) => Self::on_records(kind, semantics),
            Type::Resource(_) => Ok(Self::UAV_MEMORY | semantics),
            _ if memory <= Self::ALL_MEMORY.bits().into() => Ok(Self::from_bits_retain(memory as u8) | semantics),
            _ => Err("the memory types of `Barrier` are those that make up `ALL_MEMORY`"),
        }
    }

    fn on_records(kind: NodeKind, semantics: Self) -> Result<Self, &'static str> {
        match kind.launch() {
            NodeLaunch::Thread if semantics.contains(Self::GROUP_SCOPE) => {
                Err("a barrier with `GROUP_SCOPE` needs records that the group shares")
            }
            NodeLaunch::Thread | NodeLaunch::Coalescing if semantics.contains(Self::DEVICE_SCOPE) => {
                Err("a barrier with `DEVICE_SCOPE` needs records that the device shares")
            }
            _ => Ok(Self::NODE_MEMORY | semantics),
        }
    }

    /// Why the barrier cannot stand in such a stage. `ALL_MEMORY` means all that the stage has.
    pub fn fault(mut self, has_group: bool, is_node: bool) -> Option<&'static str> {
        if self.contains(Self::ALL_MEMORY) {
            self.set(Self::NODE_MEMORY, is_node);
            self.set(Self::GROUP_SHARED_MEMORY, has_group);
        }
        if !is_node && self.intersects(Self::NODE_MEMORY) {
            Some("a barrier on node memory needs a node shader")
        } else if !has_group && self.intersects(Self::GROUP_SHARED_MEMORY | Self::GROUP_SYNC | Self::GROUP_SCOPE) {
            Some("this barrier needs a stage that runs in thread groups")
        } else if self.contains(Self::DEVICE_SCOPE) && !self.intersects(Self::UAV_MEMORY | Self::NODE_MEMORY) {
            Some("a barrier with `DEVICE_SCOPE` needs memory that the device shares")
        } else if self.contains(Self::GROUP_SCOPE) && !self.intersects(Self::ALL_MEMORY) {
            Some("a barrier with `GROUP_SCOPE` needs memory that the group shares")
        } else {
            None
        }
    }

    /// The plain barrier that does at least as much, in a stage with or without thread groups.
    pub fn plain(self, has_group: bool) -> Barrier {
        let mut barrier = Barrier::empty();
        barrier.set(Barrier::SYNC, self.contains(Self::GROUP_SYNC));
        barrier.set(Barrier::SHARED_MEMORY, has_group && self.contains(Self::GROUP_SHARED_MEMORY));
        if self.contains(Self::UAV_MEMORY) {
            let is_wide = self.intersects(Self::DEVICE_SCOPE | Self::REORDER_SCOPE) || !has_group;
            barrier |= if is_wide { Barrier::DEVICE_RESOURCES } else { Barrier::GROUP_RESOURCES };
        }
        barrier
    }
}
