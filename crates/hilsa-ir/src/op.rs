//! What an instruction does, and what that means for moving or removing it.

use hilsa_core::op::{
    AtomicOp, Barrier, BinaryOp, CompareOp, DerivativeOp, InterpolateOp, MathOp, RayQueryOp, StageOp, TextureOp,
    TextureOperands, UnaryOp, WaveOp,
};
use hilsa_core::{Id, ResourceId, SpecConstantId, VaryingId};

use crate::{ConstId, Foreign, FunctionId, GlobalId, RegionId};

/// Operands are listed in brackets. An index is an `i32` or a `u32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(ConstId),
    /// The function's parameter at this position.
    Param(u32),
    /// A pointer to a global variable.
    Global(GlobalId),
    /// A pointer to a stage input or output. One that exists for each vertex or primitive is an array of them.
    Varying(VaryingId),
    SpecConstant(SpecConstantId),

    /// Runs a region: `[condition]` for an `if`, `[selector]` for a `switch`, the first values of a loop's parameters.
    Region(RegionId),
    /// A result of this region, or a parameter of this loop. It is listed there, not in a block.
    Merged(RegionId),
    /// `[arguments...]`.
    Call(FunctionId),

    Unary(UnaryOp),
    Binary(BinaryOp),
    Compare(CompareOp),
    Math(MathOp),
    /// `[value]`: a scalar or vector as another of the same length, like a cast.
    Convert,
    /// `[value]`: the same bits as another scalar or vector of the same total width, low components first. Between
    /// integers of one width it is spelled `Convert`.
    Bitcast,
    /// `[condition, if true, if false]`: a scalar condition picks a whole value of any type, a vector picks lanes.
    Select,

    /// `[parts...]`, one for each part. A vector may also be joined from shorter vectors.
    Construct,
    /// `[composite]`: a component, row, element or field.
    Extract(u32),
    /// `[composite, part]`: a copy with one part replaced.
    Insert(u32),
    /// `[vector, matrix or array, index]`.
    ExtractDynamic,
    /// `[vector, component, index]`.
    InsertDynamic,
    /// `[vector]` or `[vector, vector]`: picks the result's lanes from the operands laid end to end. Spare lanes are 0.
    Shuffle([u8; 4]),

    /// A pointer to a new variable, with its name, whose content is undefined each time that this runs.
    Local(Option<Id<Box<str>>>),
    /// `[pointer, index]`: a pointer to a part. The index of a field is a `u32` constant.
    Access,
    /// `[pointer]`.
    Load,
    /// `[pointer into a buffer]`: a struct of the value and a `u32` residency status.
    LoadWithStatus,
    /// `[pointer, value]`.
    Store,
    Atomic(AtomicOp),
    Barrier(Barrier),

    /// `[]` for a single resource; `[index]` for an array, all dimensions counted together, or for a descriptor heap.
    Handle(ResourceId),
    /// `[handle]`: a pointer to a constant buffer's struct, or to a structured buffer's runtime array.
    BufferPointer,
    /// `[handle, u32 byte offset]`: a pointer to a scalar or vector, not Boolean, in a byte-address buffer.
    BytePointer,
    /// `[handle, coordinate]` or with a sample: a pointer to a texel's only component, for atomics alone.
    TexelPointer,
    /// `[u64 address, constant u32 alignment]`: a pointer to data laid out as this resource says.
    AddressPointer(ResourceId),
    /// `[handle]`: the `u32` count of a structured buffer's elements, or of a byte-address buffer's bytes.
    BufferLength,
    /// `[handle]`: steps a buffer's counter. Gives the `u32` count before an increment or after a decrement.
    UpdateCounter {
        increment: bool,
    },
    /// See [`TextureArgs`](crate::TextureArgs).
    Texture(TextureOp, TextureOperands),
    /// `[u32 status]`: whether everything that an access touched is resident.
    IsResident,

    Derivative(DerivativeOp),
    Wave(WaveOp),
    /// `[input]` and the operation's own operand. Lowering gives the input's value, which may have been copied about;
    /// optimisation replaces it by a pointer to a scalar or vector in the varying.
    Interpolate(InterpolateOp),
    Stage(StageOp),
    RayQuery(RayQueryOp),
    /// `[arguments...]` for this format.
    Printf(Id<Box<str>>),
    /// `[arguments...]`.
    Foreign(Id<Foreign>),

    /// `[value]`, which must be computed as written. Optimisation turns it into flags on what feeds it.
    Precise,
    /// `[value]`, which may differ between lanes. Optimisation turns it into a flag on the handles that it indexes.
    NonUniform,
    /// `[value]` that is or holds handles. Optimisation turns it into a flag on those.
    Coherent,
    /// An operation that a back end brings in while rewriting the IR for its target, and alone understands.
    Native(u16, Effect),
}

/// How freely an instruction may be moved, merged or dropped. Each level allows less than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    /// Depends on its operands alone, and is harmless where it was not asked for.
    Pure,
    /// Reads what never changes. It may be merged with an earlier twin, but not run where it was not asked for.
    ReadsConstant,
    /// Reads memory that may be written.
    ReadsMemory,
    /// Depends on which lanes run it, so it stays in its block; dropped if unused.
    Convergent,
    /// Has an effect, and stays.
    Writes,
}

impl Op {
    /// Whether this is a value without operands that belongs to no block.
    #[inline]
    pub fn is_floating(self) -> bool {
        matches!(self, Self::Const(_) | Self::Param(_) | Self::Global(_) | Self::Varying(_) | Self::SpecConstant(_))
    }

    /// Whether this only says something of its operand, which optimisation turns into flags.
    pub fn is_marker(self) -> bool {
        matches!(self, Self::Precise | Self::NonUniform | Self::Coherent)
    }

    /// Whether each run gives something new, so that two are never the same.
    pub fn makes_new_object(self) -> bool {
        matches!(self, Self::Local(_) | Self::RayQuery(RayQueryOp::New))
    }

    /// The effect whatever the operands. [`Function::effect`](crate::Function::effect) knows loads better.
    #[inline]
    pub fn effect(self) -> Effect {
        use TextureOperands as With;
        match self {
            Self::Region(_) | Self::Call(_) | Self::Store | Self::Atomic(_) | Self::Barrier(_) => Effect::Writes,
            Self::UpdateCounter { .. } | Self::Printf(_) | Self::Foreign(_) => Effect::Writes,
            Self::Texture(TextureOp::Write | TextureOp::WriteFeedback, _) => Effect::Writes,
            Self::Texture(TextureOp::Read, _) | Self::Load | Self::LoadWithStatus => Effect::ReadsMemory,
            Self::Texture(TextureOp::Sample, with) if !with.intersects(With::LEVEL | With::GRADIENT_X) => {
                Effect::Convergent
            }
            Self::Texture(TextureOp::Lod { .. }, _) => Effect::Convergent,
            Self::Texture(..) | Self::BufferLength | Self::Interpolate(_) | Self::Handle(_) => Effect::ReadsConstant,
            Self::Wave(WaveOp::LaneIndex | WaveOp::LaneCount) => Effect::ReadsMemory,
            Self::Derivative(_) | Self::Wave(_) | Self::Stage(StageOp::IsHelperLane) => Effect::Convergent,
            Self::Stage(StageOp::RenderTargetSampleCount | StageOp::RenderTargetSamplePosition) => Effect::Pure,
            // Reporting a hit changes the ray's distance.
            Self::Stage(StageOp::Ray(_)) => Effect::ReadsMemory,
            Self::RayQuery(RayQueryOp::Ray(_) | RayQueryOp::Candidate(_) | RayQueryOp::Committed(_)) => {
                Effect::ReadsMemory
            }
            Self::Local(_) | Self::Merged(_) | Self::RayQuery(RayQueryOp::New) => Effect::Convergent,
            Self::Stage(_) | Self::RayQuery(_) => Effect::Writes,
            Self::Native(_, effect) => effect,
            _ => Effect::Pure,
        }
    }
}
