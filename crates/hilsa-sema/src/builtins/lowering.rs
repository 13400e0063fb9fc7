//! What a row becomes in the IR.

use bitflags::bitflags;
use hilsa_core::op::{
    AtomicOp, Barrier, BinaryOp, DerivativeOp, InterpolateOp, MathOp, RayQueryOp, StageOp, TextureOp, WaveOp,
};

/// An operation of the GPU takes the arguments as they come, a matrix row by row. The others are special forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    Math(MathOp),
    /// A scalar beside a vector or matrix is repeated.
    Binary(BinaryOp),
    /// The same bits as the result's type.
    Bitcast,
    Select,
    Formula(Formula),
    Derivative(DerivativeOp),
    Wave(WaveOp),
    Interpolate(InterpolateOp),
    NonUniform,
    /// A `RayDesc` stands for its four fields. A matrix comes transposed if the result's type says so.
    Stage(StageOp),
    RayQuery(RayQueryOp),
    /// Sets the outputs to a stream's next vertex and emits it.
    StreamAppend,
    StreamRestart,
    /// Discards the pixel if a component is negative.
    Clip,
    Tessellation(Tessellation),
    Barrier(Barrier),
    /// `Barrier`, whose arguments are [`BarrierFlags`].
    BarrierByFlags,
    /// On a place. The last argument may be an output for the old value.
    Atomic(AtomicOp),
    Buffer(BufferMethod),
    /// Each argument is the operand that [`roles`](super::BuiltinCall::roles) names. `Fetch` also stands for
    /// `Read`, which a writable resource takes.
    Texture(TextureOp),
    SampleLevelZero,
    /// A texture's size, followed by its count of levels or samples if there is an output left.
    Dimensions,
    /// The place of a texel or of a buffer's element.
    Element,
    /// The first subscript of `mips` or `sample`.
    ChooseSlice,
    IsResident,
    Handle(HandleSource),
    Printf,
    ReadClock,
    /// Adds a SPIR-V execution mode to the entry point.
    ExecutionMode {
        takes_ids: bool,
    },
    /// Reads or writes at a 64-bit address.
    AddressLoad,
    AddressStore,
    /// The place that a buffer pointer points to.
    Pointee,
    /// The argument's value as another type.
    Identity,
    Nothing,
    /// Accepted in code that no entry point reaches; otherwise an error, with the row's line as advice.
    Removed,
}

/// A function that is written out in simpler operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    AddUint64,
    ColorToBytes,
    DistanceVector,
    FilterWidth,
    Frexp,
    JoinDouble,
    Ldexp,
    Lighting,
    Log10,
    Modf,
    Msad4,
    Reciprocal,
    SinCos,
    SplitDouble,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferMethod {
    /// The length, and the stride if there is a second output.
    Dimensions,
    /// Reads an element of a structured buffer.
    Load,
    LoadBytes,
    StoreBytes,
    /// At a byte offset.
    Atomic(AtomicOp),
    Increment,
    Decrement,
    /// Increments or decrements, as a constant argument says.
    Step,
    Append,
    Consume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandleSource {
    Unbound,
    ExplicitBinding,
    ImplicitBinding,
}

/// A helper that corrects tessellation factors for the hull shader's partitioning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tessellation {
    Isoline,
    /// One inside factor, from all edges.
    Uniform(Combine),
    /// Two inside factors, from the first and the second pair of edges.
    PerAxis(Combine),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Average,
    Min,
    Max,
}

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
    }
}

impl BarrierFlags {
    /// Joins the two arguments, or says what is wrong with them.
    pub fn new(memory: u64, semantics: u64) -> Result<Self, &'static str> {
        if memory > Self::ALL_MEMORY.bits().into() {
            return Err("the memory types of `Barrier` must be `UAV_MEMORY`, `GROUP_SHARED_MEMORY` or `ALL_MEMORY`");
        }
        if semantics > u64::from(Self::all().bits() >> 4) {
            return Err("the semantics of `Barrier` must be `GROUP_SYNC`, `GROUP_SCOPE` or `DEVICE_SCOPE`");
        }
        Ok(Self::from_bits_retain((memory | semantics << 4) as u8))
    }

    /// What the barrier does in a stage with or without thread groups, or why it cannot stand there.
    pub fn barrier(self, has_group: bool) -> Result<Barrier, &'static str> {
        let mut flags = self;
        if self.contains(Self::ALL_MEMORY) {
            flags.remove(Self::NODE_MEMORY);
            flags.set(Self::GROUP_SHARED_MEMORY, has_group);
        }
        if flags.intersects(Self::NODE_MEMORY) {
            return Err("a barrier on node memory needs a node shader");
        }
        if !has_group && flags.intersects(Self::GROUP_SHARED_MEMORY | Self::GROUP_SYNC | Self::GROUP_SCOPE) {
            return Err("this barrier needs a stage that runs in thread groups");
        }
        if flags.contains(Self::DEVICE_SCOPE) && !flags.contains(Self::UAV_MEMORY) {
            return Err("a barrier with `DEVICE_SCOPE` needs memory that the device shares");
        }
        if flags.contains(Self::GROUP_SCOPE) && !flags.intersects(Self::ALL_MEMORY) {
            return Err("a barrier with `GROUP_SCOPE` needs memory that the group shares");
        }
        let mut barrier = Barrier::empty();
        barrier.set(Barrier::SYNC, flags.contains(Self::GROUP_SYNC));
        barrier.set(Barrier::SHARED_MEMORY, flags.contains(Self::GROUP_SHARED_MEMORY));
        if flags.contains(Self::UAV_MEMORY) {
            let is_wide = flags.contains(Self::DEVICE_SCOPE) || !has_group;
            barrier |= if is_wide { Barrier::DEVICE_RESOURCES } else { Barrier::GROUP_RESOURCES };
        }
        Ok(barrier)
    }
}
