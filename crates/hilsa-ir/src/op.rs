//! What an instruction does, and what that means for moving or removing it.

use hilsa_core::op::{
    AtomicOp, Barrier, BinaryOp, CompareOp, DerivativeOp, HitOp, InterpolateOp, MathOp, NodeOp, RayQueryOp, StageOp,
    TextureOp, TextureOperands, UnaryOp, WaveOp,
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

    /// `[parts...]`, one for each part. A short vector may also be joined from shorter vectors.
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
    /// All are short vectors, since HLSL has no swizzles of longer ones.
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
    /// The same, for coherence across the reordering of threads alone.
    ReorderCoherent,
    /// `[]`: does nothing, for a debugger to stop at.
    Statement,
    /// `[scalar]`: a copy of its own for a debugger, in which a Boolean is a `u32`.
    Witness,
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

/// What sets an operation apart besides its [`Effect`].
#[derive(Clone, Copy)]
enum Role {
    Ordinary,
    Floating,
    Marker,
    Allocation,
    ChangesLanes,
}

impl Op {
    /// Whether this is a value without operands that belongs to no block.
    #[inline]
    pub fn is_floating(self) -> bool {
        matches!(self.properties().1, Role::Floating)
    }

    /// Whether this only says something of its operand, which optimisation turns into flags.
    #[inline]
    pub fn is_marker(self) -> bool {
        matches!(self.properties().1, Role::Marker)
    }

    /// Whether each run gives something new, so that two are never the same.
    #[inline]
    pub fn makes_new_object(self) -> bool {
        matches!(self.properties().1, Role::Allocation)
    }

    /// Whether other lanes may take part in wave operations after this write than before it.
    pub fn may_change_lanes(self) -> bool {
        matches!(self.properties().1, Role::ChangesLanes)
    }

    /// The effect whatever the operands. [`Function::effect`](crate::Function::effect) knows loads better.
    #[inline]
    pub fn effect(self) -> Effect {
        self.properties().0
    }

    /// Names every operation, so that a new one does not compile until its effect is decided. Inlining leaves each
    /// caller only the test that it asks for.
    #[inline(always)]
    #[deny(clippy::wildcard_enum_match_arm)]
    fn properties(self) -> (Effect, Role) {
        use Effect::*;
        use Op::*;
        let effect = match self {
            Const(_) | Param(_) | Global(_) | Varying(_) | SpecConstant(_) => return (Pure, Role::Floating),
            Precise | NonUniform | Coherent | ReorderCoherent => return (Pure, Role::Marker),
            Witness | Local(_) | RayQuery(RayQueryOp::New) => return (Convergent, Role::Allocation),
            Call(_) | Foreign(_) | Stage(StageOp::Discard) => return (Writes, Role::ChangesLanes),
            Native(_, effect) => return (effect, Role::ChangesLanes),

            Unary(_) | Binary(_) | Compare(_) | Math(_) | Convert | Bitcast | Select | IsResident => Pure,
            Construct | Extract(_) | Insert(_) | ExtractDynamic | InsertDynamic | Shuffle(_) => Pure,
            Access | BufferPointer | BytePointer | TexelPointer | AddressPointer(_) => Pure,
            BufferLength | Interpolate(_) | Handle(_) => ReadsConstant,
            Load | LoadWithStatus => ReadsMemory,
            Merged(_) | Derivative(_) => Convergent,
            Region(_) | Store | Atomic(_) | Barrier(_) | UpdateCounter { .. } | Printf(_) | Statement => Writes,
            Texture(op, operands) => texture_effect(op, operands),
            Wave(op) => wave_effect(op),

            Stage(StageOp::RenderTargetSampleCount | StageOp::RenderTargetSamplePosition) => Pure,
            // Reporting a hit changes the ray's distance.
            Stage(StageOp::Ray(_)) => ReadsMemory,
            Stage(StageOp::IsHelperLane) => Convergent,
            Stage(StageOp::EmitVertex(_) | StageOp::EndPrimitive(_)) => Writes,
            Stage(StageOp::SetMeshOutputCounts | StageOp::DispatchMesh) => Writes,
            Stage(StageOp::TraceRay | StageOp::ReportHit | StageOp::CallShader) => Writes,
            Stage(StageOp::IgnoreHit | StageOp::AcceptHitAndEndSearch | StageOp::ScopedBarrier) => Writes,
            Stage(StageOp::Hit(HitOp::Reorder | HitOp::Trace | HitOp::Invoke)) => return (Writes, Role::ChangesLanes),
            Stage(StageOp::Hit(HitOp::Nop | HitOp::Miss | HitOp::Get(_) | HitOp::SetShaderTableIndex)) => Pure,
            Stage(StageOp::Hit(HitOp::RootConstant)) => ReadsConstant,
            Stage(StageOp::Hit(HitOp::FromQuery | HitOp::Attributes)) => Writes,
            Stage(StageOp::Node(op)) => node_effect(op),

            RayQuery(RayQueryOp::Ray(_) | RayQueryOp::Candidate(_) | RayQueryOp::Committed(_)) => ReadsMemory,
            RayQuery(RayQueryOp::Trace | RayQueryOp::Proceed | RayQueryOp::Abort) => Writes,
            RayQuery(RayQueryOp::CommitTriangle | RayQueryOp::CommitProcedural) => Writes,
        };
        (effect, Role::Ordinary)
    }
}

#[inline]
fn texture_effect(op: TextureOp, operands: TextureOperands) -> Effect {
    use TextureOp::*;
    match op {
        Sample if operands.intersects(TextureOperands::LEVEL | TextureOperands::GRADIENT_X) => Effect::ReadsConstant,
        Gather(_) | GatherRaw | Fetch | Size | Levels | Samples | SamplePosition => Effect::ReadsConstant,
        Read => Effect::ReadsMemory,
        // These take derivatives.
        Sample | Lod { .. } => Effect::Convergent,
        Write | WriteFeedback => Effect::Writes,
    }
}

#[inline]
fn wave_effect(op: WaveOp) -> Effect {
    use WaveOp::*;
    match op {
        // A lane may come back from another shader in another wave.
        LaneIndex | LaneCount => Effect::ReadsMemory,
        IsFirstLane | AnyTrue | AllTrue | AllEqual | Ballot | ReadLaneAt | ReadLaneFirst | Match => Effect::Convergent,
        Active(_) | Prefix(_) | MultiPrefix(_) => Effect::Convergent,
        QuadReadLaneAt | QuadAcrossX | QuadAcrossY | QuadAcrossDiagonal | QuadAny | QuadAll => Effect::Convergent,
    }
}

fn node_effect(op: NodeOp) -> Effect {
    use NodeOp::*;
    match op {
        Input | Output(_) => Effect::Pure,
        Element | IsValid | Record | Count | RemainingRecursion => Effect::ReadsConstant,
        Allocate { .. } | Increment { .. } | Complete | FinishedSharing => Effect::Writes,
    }
}
