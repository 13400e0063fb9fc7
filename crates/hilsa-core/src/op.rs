//! The operations of a GPU. Intrinsic rows name them, the IR holds them and the back ends translate them.
//!
//! Unless it says otherwise, an operation works on each component of scalar or vector operands that all have the
//! type of its result, and takes its signedness from that type.

use bitflags::bitflags;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    /// Logical on Booleans, bitwise on integers.
    Not,
}

/// `And`, `Or` and `Xor` also take Booleans. `Rem` has the sign of the dividend, on floats too.
///
/// A shift's amount has the type of the shifted value and must be below its width: lowering masks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }
}

/// Gives Booleans. With a NaN, only `Ne` holds. Boolean operands take only `Eq` and `Ne`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl CompareOp {
    /// The comparison that gives the same answer with its operands exchanged.
    pub fn swapped(self) -> Self {
        [Self::Eq, Self::Ne, Self::Gt, Self::Ge, Self::Lt, Self::Le][self as usize]
    }

    /// The comparison that gives the opposite answer, NaN aside.
    pub fn negated(self) -> Self {
        [Self::Ne, Self::Eq, Self::Ge, Self::Gt, Self::Le, Self::Lt][self as usize]
    }
}

/// Pure functions, with the operands of the HLSL intrinsic of the same name.
///
/// Those up to `F32ToF16` are primitive. The IR can expand each later one into primitives, for a target without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MathOp {
    Abs,
    /// Of a NaN and a number, `Min` and `Max` give the number.
    Min,
    Max,
    Saturate,
    Floor,
    Ceil,
    /// To the nearest even.
    Round,
    Trunc,
    Frac,
    Sqrt,
    Rsqrt,
    Exp2,
    Log2,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    /// Gives Booleans, as do the other `Is` functions.
    IsNan,
    IsInf,
    /// `a * b + c`, fused or not.
    Mad,
    /// `a * b + c`, rounded once.
    Fma,
    ReverseBits,
    /// Gives `u32` for an operand of any width, as do the two after it.
    CountBits,
    /// Counts from the lowest bit; all ones if there is none. A negative number's highest zero bit.
    FirstBitHigh,
    FirstBitLow,
    /// The low half of a `u32` to `f32`.
    F16ToF32,
    /// `f32` to the low half of a `u32`.
    F32ToF16,

    Clamp,
    /// -1, 0 or 1, in the operand's own type.
    Sign,
    Exp,
    Log,
    Pow,
    Atan2,
    Fmod,
    Lerp,
    Step,
    SmoothStep,
    Degrees,
    Radians,
    IsFinite,
    IsNormal,
    /// A Boolean vector to a Boolean.
    Any,
    All,
    /// Two vectors to a scalar.
    Dot,
    Length,
    Distance,
    Normalize,
    Cross,
    Reflect,
    /// The third operand is a scalar.
    Refract,
    FaceForward,
    /// `mul` of two IR matrices, or of one and a vector on either side.
    MatrixProduct,
    Transpose,
    Determinant,
    /// Two `u32` of four bytes each and an accumulator, whose type says if the bytes are signed.
    Dot4AddPacked,
    /// Two `f16x2` and an `f32` accumulator.
    Dot2Add,
    /// `u32` reference, source and accumulator: one lane of `msad4`.
    Msad,
    /// Four 16- or 32-bit integers to the bytes of a `u32`, truncated.
    PackBytes,
    /// The same from signed integers, clamped to 0..=255.
    PackBytesClampUnsigned,
    /// The same, clamped to -128..=127.
    PackBytesClampSigned,
    /// The bytes of a `u32` to four 16- or 32-bit integers, extended by the result's signedness.
    UnpackBytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DerivativeOp {
    /// Coarse or fine, as the target likes.
    X,
    Y,
    CoarseX,
    CoarseY,
    FineX,
    FineY,
}

/// How a wave operation combines the values of its lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// Booleans to the `u32` count of those that are true.
    CountBits,
}

/// Operations across the active lanes of a wave or quad, with the operands of the HLSL intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveOp {
    IsFirstLane,
    LaneIndex,
    LaneCount,
    AnyTrue,
    AllTrue,
    /// One Boolean for each component.
    AllEqual,
    Ballot,
    ReadLaneAt,
    ReadLaneFirst,
    Active(Reduction),
    Prefix(Reduction),
    /// A scalar or vector to the `u32x4` mask of lanes that agree in every component.
    Match,
    MultiPrefix(Reduction),
    QuadReadLaneAt,
    QuadAcrossX,
    QuadAcrossY,
    QuadAcrossDiagonal,
    QuadAny,
    QuadAll,
}

/// Takes a pointer to a scalar and a value, and gives the value that was there before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Add,
    And,
    Or,
    Xor,
    /// Signed or not by the type of the value, whose width is the pointee's.
    Min,
    Max,
    /// Also on `f32`.
    Exchange,
    /// Pointer, expected value, new value. Also on `f32`, comparing bits.
    CompareExchange,
}

bitflags! {
    /// What a barrier orders.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Barrier: u8 {
        /// Waits for all threads of the group.
        const SYNC = 1;
        const SHARED_MEMORY = 2;
        /// Makes writes to resources visible to the group.
        const GROUP_RESOURCES = 4;
        /// Makes writes to resources visible to the device.
        const DEVICE_RESOURCES = 8;
    }
}

/// An operation on a texture, typed buffer or subpass input. The first operand is its handle.
///
/// Reading gives four components of the element's scalar type, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOp {
    /// With `COMPARE` the result is one `f32`.
    Sample,
    /// Of this component.
    Gather(u8),
    /// A gather of unconverted texels, into four unsigned integers.
    GatherRaw,
    /// Reads a texel of a read-only resource.
    Fetch,
    /// Reads a texel of a writable resource.
    Read,
    /// Writes `VALUE`, which has the element's type.
    Write,
    /// The `u32` extents of `LEVEL`, if given, with the layer count last.
    Size,
    Levels,
    Samples,
    /// The `f32x2` position of `SAMPLE`.
    SamplePosition,
    /// The `f32` level of detail that sampling would use.
    Lod {
        clamped: bool,
    },
    /// Records in a feedback map what sampling the texture `VALUE` would touch.
    WriteFeedback,
}

bitflags! {
    /// The operands that follow a [`TextureOp`]'s handle, in this order.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct TextureOperands: u16 {
        /// Absent for a combined texture and sampler.
        const SAMPLER = 1;
        /// With the array layer last, except for `Lod`. `f32` for sampling, else a 32-bit integer.
        const COORDINATE = 1 << 1;
        const COMPARE = 1 << 2;
        const BIAS = 1 << 3;
        /// `f32` for sampling, else a 32-bit integer.
        const LEVEL = 1 << 4;
        const GRADIENT_X = 1 << 5;
        const GRADIENT_Y = 1 << 6;
        /// `i32` for each dimension.
        const OFFSET = 1 << 7;
        /// An array of four `i32x2`, one for each texel of a gather.
        const OFFSETS = 1 << 8;
        const SAMPLE = 1 << 9;
        const MIN_LEVEL = 1 << 10;
        const VALUE = 1 << 11;
        /// No operand: the result is a struct of the usual result and a `u32` residency status.
        const STATUS = 1 << 12;
    }
}

/// Reads a pixel shader's input somewhere other than its usual place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InterpolateOp {
    Centroid,
    /// At a `u32` sample.
    Sample,
    /// At an `i32x2` offset in sixteenths of a pixel.
    Snapped,
    /// At a `u32` vertex of the primitive.
    Vertex,
}

/// Operations particular to a pipeline stage, with the operands of the HLSL intrinsic unless stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StageOp {
    /// Turns the lane into a helper; execution goes on.
    Discard,
    IsHelperLane,
    RenderTargetSampleCount,
    RenderTargetSamplePosition,
    /// Emits the outputs stored so far on this stream.
    EmitVertex(u8),
    EndPrimitive(u8),
    SetMeshOutputCounts,
    /// Three group counts and a pointer to the payload.
    DispatchMesh,
    /// Handle, flags, mask, hit-group offset and stride, miss index, origin, minimum, direction, maximum, and a
    /// pointer to the payload.
    TraceRay,
    /// Distance, kind and a pointer to the attributes.
    ReportHit,
    /// Index and a pointer to the parameter.
    CallShader,
    /// Ends the shader, as does the next; the block's exit follows and is never taken.
    IgnoreHit,
    AcceptHitAndEndSearch,
    /// A property of the current ray or hit.
    Ray(RayProperty),
    Hit(HitOp),
    Node(NodeOp),
    /// Constant memory types, a handle or a node's records, and then constant semantics.
    ScopedBarrier,
}

/// An operation on a hit object, which is a value: a change gives a new one. Those that have one take it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HitOp {
    Nop,
    /// Flags, miss index, origin, minimum, direction, maximum.
    Miss,
    /// The operands of [`StageOp::TraceRay`].
    Trace,
    /// A query, and perhaps a hit kind and a pointer to attributes.
    FromQuery,
    /// A pointer to the payload.
    Invoke,
    /// A hint, and how many of its bits count.
    Reorder,
    Get(RayProperty),
    /// A pointer to where they go.
    Attributes,
    SetShaderTableIndex,
    /// A byte offset.
    RootConstant,
}

/// An operation of a work graph's node. Those that work on an output or on records take that first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeOp {
    /// The records that the node was launched with.
    Input,
    /// The output at this position in the interface.
    Output(u16),
    /// One output of an array, at a `u32` index.
    Element,
    IsValid,
    /// A `u32` count of records, for each thread or for the whole group.
    Allocate {
        per_thread: bool,
    },
    /// The same for an empty output, which gives nothing.
    Increment {
        per_thread: bool,
    },
    /// A pointer to the record at a `u32` index.
    Record,
    Count,
    Complete,
    FinishedSharing,
    RemainingRecursion,
}

/// What can be asked of a ray-tracing stage, a ray query or a hit object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayProperty {
    DispatchIndex,
    DispatchDimensions,
    WorldOrigin,
    WorldDirection,
    ObjectOrigin,
    ObjectDirection,
    TMin,
    /// The distance of the hit.
    T,
    Flags,
    PrimitiveIndex,
    InstanceId,
    InstanceIndex,
    GeometryIndex,
    HitKind,
    /// A matrix of four rows of three, as is the next.
    ObjectToWorld,
    WorldToObject,
    /// `CandidateType` or `CommittedStatus`.
    HitType,
    HitGroupContribution,
    Barycentrics,
    FrontFace,
    ProceduralNonOpaque,
    IsHit,
    IsMiss,
    IsNop,
    ShaderTableIndex,
}

/// An operation of inline ray tracing. All but `New` take the query first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayQueryOp {
    /// Takes the constant `u32` ray flags of the query's type, and its own flags if it has any.
    New,
    /// Handle, flags (without those of the type), mask, origin, minimum, direction, maximum.
    Trace,
    Proceed,
    Abort,
    CommitTriangle,
    CommitProcedural,
    /// A property of the ray itself.
    Ray(RayProperty),
    Candidate(RayProperty),
    Committed(RayProperty),
}
