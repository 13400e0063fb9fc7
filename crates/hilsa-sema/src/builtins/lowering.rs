//! What a row becomes in the IR.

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
    /// `Barrier`, whose arguments are [`BarrierFlags`](super::BarrierFlags).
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
    /// The place of one of a node's records, the first if there is no index.
    Record,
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
