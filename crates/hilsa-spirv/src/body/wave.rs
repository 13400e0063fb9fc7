//! Operations across the lanes of a wave or a quad.

use hilsa_core::Scalar;
use hilsa_core::op::{Reduction, WaveOp};
use hilsa_ir::{TypeId, Value};
use spirv::{BuiltIn, Capability, GroupOperation, Op as Opcode, Scope, Word};

use super::Body;
use super::arithmetic::{ByKind, by_kind};
use crate::module::Extension;
use crate::writer::Words;

/// In the order of [`Reduction`], without the count of bits.
const REDUCTIONS: [ByKind<Opcode>; 7] = {
    use Opcode::*;
    [
        [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd, Nop],
        [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul, Nop],
        [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformLogicalAnd],
        [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformLogicalOr],
        [Nop, GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseAnd, GroupNonUniformLogicalAnd],
        [Nop, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr],
        [Nop, GroupNonUniformBitwiseXor, GroupNonUniformBitwiseXor, GroupNonUniformLogicalXor],
    ]
};

const BALLOT: TypeId = TypeId::vector(Scalar::U32, 4);

impl Body<'_, '_> {
    fn across_wave(&mut self, opcode: Opcode, ty: TypeId, operands: &[Word]) -> Word {
        self.module.require_opcode(opcode);
        let mut all = Words::from_slice(&[self.module.u32(Scope::Subgroup as u32)]);
        all.extend_from_slice(operands);
        self.op(opcode, ty, &all)
    }

    pub(super) fn wave(&mut self, op: WaveOp, ty: TypeId, args: &[Value]) -> Word {
        self.module.require(Capability::GroupNonUniform);
        let is_swap = matches!(op, WaveOp::QuadAcrossX | WaveOp::QuadAcrossY | WaveOp::QuadAcrossDiagonal);
        let is_of_quad = is_swap || matches!(op, WaveOp::QuadReadLaneAt | WaveOp::QuadAny | WaveOp::QuadAll);
        // Without the extension a quad is four lanes in a row, which is all that shader model 6.0 promises.
        if is_of_quad && self.module.options.allows(self.module.options.compute_derivatives()) {
            self.module.arrange_quads();
        }
        let operands = self.ids(args);
        match op {
            WaveOp::LaneIndex => self.load_builtin(BuiltIn::SubgroupLocalInvocationId, ty),
            WaveOp::LaneCount => self.load_builtin(BuiltIn::SubgroupSize, ty),
            WaveOp::IsFirstLane => self.across_wave(Opcode::GroupNonUniformElect, ty, &[]),
            WaveOp::AnyTrue => self.across_wave(Opcode::GroupNonUniformAny, ty, &operands),
            WaveOp::AllTrue => self.across_wave(Opcode::GroupNonUniformAll, ty, &operands),
            WaveOp::Ballot => self.across_wave(Opcode::GroupNonUniformBallot, ty, &operands),
            WaveOp::ReadLaneFirst => self.across_wave(Opcode::GroupNonUniformBroadcastFirst, ty, &operands),
            WaveOp::AllEqual => self.by_lane(ty, args[0], |this, component| {
                this.across_wave(Opcode::GroupNonUniformAllEqual, TypeId::BOOL, &[component])
            }),
            WaveOp::ReadLaneAt | WaveOp::QuadReadLaneAt => {
                self.read_lane(op == WaveOp::QuadReadLaneAt, args[0], args[1])
            }
            WaveOp::Active(reduction) => self.reduce(reduction, GroupOperation::Reduce, ty, &operands),
            WaveOp::Prefix(reduction) => self.reduce(reduction, GroupOperation::ExclusiveScan, ty, &operands),
            WaveOp::MultiPrefix(Reduction::CountBits) => {
                self.reduce(Reduction::CountBits, GroupOperation::ExclusiveScan, ty, &operands)
            }
            WaveOp::MultiPrefix(reduction) => {
                self.module.require(Capability::GroupNonUniformPartitionedEXT);
                self.reduce(reduction, GroupOperation::PartitionedExclusiveScanEXT, ty, &operands)
            }
            WaveOp::Match => {
                self.module.require(Capability::GroupNonUniformPartitionedEXT);
                self.op(Opcode::GroupNonUniformPartitionEXT, ty, &operands)
            }
            WaveOp::QuadAcrossX => self.quad_swap(ty, operands[0], 0),
            WaveOp::QuadAcrossY => self.quad_swap(ty, operands[0], 1),
            WaveOp::QuadAcrossDiagonal => self.quad_swap(ty, operands[0], 2),
            WaveOp::QuadAny => self.quad_vote(Opcode::GroupNonUniformQuadAnyKHR, Opcode::LogicalOr, operands[0]),
            WaveOp::QuadAll => self.quad_vote(Opcode::GroupNonUniformQuadAllKHR, Opcode::LogicalAnd, operands[0]),
        }
    }

    /// `operands` are the value and, for a partitioned scan, the mask of lanes.
    fn reduce(&mut self, reduction: Reduction, group: GroupOperation, ty: TypeId, operands: &[Word]) -> Word {
        if let Some(&choices) = REDUCTIONS.get(reduction as usize) {
            let all: Words = [group as Word].iter().chain(operands).copied().collect();
            return self.across_wave(by_kind(choices, ty.component()), ty, &all);
        }
        let mut ballot = self.across_wave(Opcode::GroupNonUniformBallot, BALLOT, &operands[..1]);
        if let Some(&mask) = operands.get(1) {
            ballot = self.op(Opcode::BitwiseAnd, BALLOT, &[ballot, mask]);
        }
        self.across_wave(Opcode::GroupNonUniformBallotBitCount, ty, &[group as Word, ballot])
    }

    /// A broadcast needs the same lane throughout the wave, which only a constant guarantees.
    fn read_lane(&mut self, is_in_quad: bool, value: Value, lane: Value) -> Word {
        let (ty, value) = (self.type_of(value), self.id(value));
        if let Some(lane) = self.known(lane) {
            let opcode =
                if is_in_quad { Opcode::GroupNonUniformQuadBroadcast } else { Opcode::GroupNonUniformBroadcast };
            let lane = self.module.u32(lane);
            return self.across_wave(opcode, ty, &[value, lane]);
        }
        let mut lane = self.convert_value(lane, TypeId::U32);
        if is_in_quad {
            let own = self.load_builtin(BuiltIn::SubgroupLocalInvocationId, TypeId::U32);
            let operands = [own, lane, self.module.u32(0), self.module.u32(2)];
            lane = self.op(Opcode::BitFieldInsert, TypeId::U32, &operands);
        }
        self.across_wave(Opcode::GroupNonUniformShuffle, ty, &[value, lane])
    }

    fn quad_swap(&mut self, ty: TypeId, value: Word, direction: u32) -> Word {
        let direction = self.module.u32(direction);
        self.across_wave(Opcode::GroupNonUniformQuadSwap, ty, &[value, direction])
    }

    fn quad_vote(&mut self, vote: Opcode, combine: Opcode, condition: Word) -> Word {
        if self.module.options.allows(Extension::QUAD_CONTROL) {
            self.module.require(Capability::QuadControlKHR);
            return self.op(vote, TypeId::BOOL, &[condition]);
        }
        (0..2).fold(condition, |so_far, direction| {
            let neighbour = self.quad_swap(TypeId::BOOL, so_far, direction);
            self.op(combine, TypeId::BOOL, &[so_far, neighbour])
        })
    }
}
