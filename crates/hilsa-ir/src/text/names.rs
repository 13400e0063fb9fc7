//! The one table of names by which operations are printed and parsed.
//!
//! A name is words joined by dots: the variant's own, then those of its fields, as in `wave.active.sum`.

use hilsa_core::op::{
    AtomicOp, Barrier, BinaryOp, CompareOp, DerivativeOp, HitOp, InterpolateOp, MathOp, NodeOp, RayProperty,
    RayQueryOp, Reduction, StageOp, TextureOp, TextureOperands, UnaryOp, WaveOp,
};
use hilsa_core::{EntryId, Id, ResourceId, SpecConstantId, VaryingId};

use crate::{ConstId, Effect, Flags, Foreign, FunctionId, GlobalId, Hint, Object, Op, RegionId, Space};

/// Something that has a name in the IR's text.
pub trait Named: Sized {
    fn write(self, words: &mut Vec<String>);

    /// Takes its words from the front, and gives those that are left.
    fn read<'w>(words: &'w [&'w str]) -> Option<(Self, &'w [&'w str])>;

    fn name(self) -> String {
        let mut words = Vec::new();
        self.write(&mut words);
        words.join(".")
    }

    fn from_name(name: &str) -> Option<Self> {
        let words: Vec<_> = name.split('.').collect();
        Self::read(&words).and_then(|(found, rest)| rest.is_empty().then_some(found))
    }
}

/// Each row is a variant and its word, if it has one. The rows become a `match`, so none can be missing.
macro_rules! names {
    ($ty:ty: $($variant:ident $(($($field:ident),+))? $({ $key:ident: $value:literal })? $($word:literal)?),+ $(,)?) => {
        impl Named for $ty {
            fn write(self, words: &mut Vec<String>) {
                match self {
                    $(Self::$variant $(($($field),+))? $({ $key: $value })? => {
                        $(words.push($word.into());)?
                        $($($field.write(words);)+)?
                    })+
                }
            }

            fn read<'w>(words: &'w [&'w str]) -> Option<(Self, &'w [&'w str])> {
                None$(.or_else(|| {
                    let rest = words$(.strip_prefix(&[$word])?)?;
                    $($(let ($field, rest) = Named::read(rest)?;)+)?
                    Some((Self::$variant $(($($field),+))? $({ $key: $value })?, rest))
                }))+
            }
        }
    };
}

names! { Op:
    Const(id) "const", Param(position) "param", Global(id) "global", Varying(id) "varying",
    SpecConstant(id) "specconstant", Region(id) "region", Merged(id) "merged", Call(id) "call",
    Unary(op), Binary(op), Compare(op), Math(op), Convert "convert", Bitcast "bitcast", Select "select",
    Construct "construct", Extract(index) "extract", Insert(index) "insert", ExtractDynamic "extractdynamic",
    InsertDynamic "insertdynamic", Shuffle(picks) "shuffle",
    Local(name) "local", Access "access", Load "load", LoadWithStatus "loadwithstatus", Store "store",
    Atomic(op) "atomic", Barrier(what) "barrier",
    Handle(id) "handle", BufferPointer "bufferpointer", BytePointer "bytepointer", TexelPointer "texelpointer",
    AddressPointer(id) "addresspointer", BufferLength "bufferlength",
    UpdateCounter { increment: true } "incrementcounter", UpdateCounter { increment: false } "decrementcounter",
    Texture(op, operands) "texture", IsResident "isresident",
    Derivative(op) "derivative", Wave(op) "wave", Interpolate(op) "interpolate", Stage(op) "stage",
    RayQuery(op) "rayquery", Printf(format) "printf", Foreign(id) "foreign",
    Precise "precise", NonUniform "nonuniform", Coherent "coherent", Statement "statement", Witness "witness",
    ReorderCoherent "reordercoherent", Native(code, effect) "native",
}

names! { UnaryOp: Neg "neg", Not "not" }

names! { BinaryOp:
    Add "add", Sub "sub", Mul "mul", Div "div", Rem "rem", And "and", Or "or", Xor "xor", Shl "shl", Shr "shr",
}

names! { CompareOp: Eq "eq", Ne "ne", Lt "lt", Le "le", Gt "gt", Ge "ge" }

names! { MathOp:
    Abs "abs", Min "min", Max "max", Saturate "saturate", Floor "floor", Ceil "ceil", Round "round", Trunc "trunc",
    Frac "frac", Sqrt "sqrt", Rsqrt "rsqrt", Exp2 "exp2", Log2 "log2", Sin "sin", Cos "cos", Tan "tan", Asin "asin",
    Acos "acos", Atan "atan", Sinh "sinh", Cosh "cosh", Tanh "tanh", IsNan "isnan", IsInf "isinf", Mad "mad", Fma "fma",
    ReverseBits "reversebits", CountBits "countbits", FirstBitHigh "firstbithigh", FirstBitLow "firstbitlow",
    F16ToF32 "f16tof32", F32ToF16 "f32tof16", Clamp "clamp", Sign "sign", Exp "exp", Log "log", Pow "pow",
    Atan2 "atan2", Fmod "fmod", Lerp "lerp", Step "step", SmoothStep "smoothstep", Degrees "degrees", Radians "radians",
    IsFinite "isfinite", IsNormal "isnormal", Any "any", All "all", Dot "dot", Length "length", Distance "distance",
    Normalize "normalize", Cross "cross", Reflect "reflect", Refract "refract", FaceForward "faceforward",
    MatrixProduct "matrixproduct", Transpose "transpose", Determinant "determinant", Dot4AddPacked "dot4addpacked",
    Dot2Add "dot2add", Msad "msad", PackBytes "packbytes", PackBytesClampUnsigned "packbytesclampunsigned",
    PackBytesClampSigned "packbytesclampsigned", UnpackBytes "unpackbytes",
}

names! { DerivativeOp: X "x", Y "y", CoarseX "coarsex", CoarseY "coarsey", FineX "finex", FineY "finey" }

names! { Reduction:
    Sum "sum", Product "product", Min "min", Max "max", And "and", Or "or", Xor "xor", CountBits "countbits",
}

names! { WaveOp:
    IsFirstLane "isfirstlane", LaneIndex "laneindex", LaneCount "lanecount", AnyTrue "anytrue", AllTrue "alltrue",
    AllEqual "allequal", Ballot "ballot", ReadLaneAt "readlaneat", ReadLaneFirst "readlanefirst",
    Active(reduction) "active", Prefix(reduction) "prefix", Match "match", MultiPrefix(reduction) "multiprefix",
    QuadReadLaneAt "quadreadlaneat", QuadAcrossX "quadacrossx", QuadAcrossY "quadacrossy",
    QuadAcrossDiagonal "quadacrossdiagonal", QuadAny "quadany", QuadAll "quadall",
}

names! { AtomicOp:
    Add "add", And "and", Or "or", Xor "xor", Min "min", Max "max", Exchange "exchange",
    CompareExchange "compareexchange",
}

names! { TextureOp:
    Sample "sample", Gather(component) "gather", GatherRaw "gatherraw", Fetch "fetch", Read "read", Write "write",
    Size "size", Levels "levels", Samples "samples", SamplePosition "sampleposition", Lod { clamped: true } "lod",
    Lod { clamped: false } "unclampedlod", WriteFeedback "writefeedback",
}

names! { InterpolateOp: Centroid "centroid", Sample "sample", Snapped "snapped", Vertex "vertex" }

names! { StageOp:
    Discard "discard", IsHelperLane "ishelperlane", RenderTargetSampleCount "rendertargetsamplecount",
    RenderTargetSamplePosition "rendertargetsampleposition", EmitVertex(stream) "emitvertex",
    EndPrimitive(stream) "endprimitive", SetMeshOutputCounts "setmeshoutputcounts", DispatchMesh "dispatchmesh",
    TraceRay "traceray", ReportHit "reporthit", CallShader "callshader", IgnoreHit "ignorehit",
    AcceptHitAndEndSearch "accepthitandendsearch", Ray(property) "ray",
    Hit(op) "hit", Node(op) "node", ScopedBarrier "scopedbarrier",
}
names! { HitOp:
    Nop "nop", Miss "miss", Trace "trace", FromQuery "fromquery", Invoke "invoke", Reorder "reorder",
    Get(property) "get", Attributes "attributes", SetShaderTableIndex "setshadertableindex", RootConstant "rootconstant",
}
names! { NodeOp:
    Input "input", Output(position) "output", Element "element", IsValid "isvalid",
    Allocate { per_thread: true } "threadrecords", Allocate { per_thread: false } "grouprecords",
    Increment { per_thread: true } "threadincrement", Increment { per_thread: false } "groupincrement",
    Record "record", Count "count", Complete "complete", FinishedSharing "finishedsharing",
    RemainingRecursion "remainingrecursion",
}
names! { Object: RayQuery "rayquery", Hit "hit", NodeOutput "nodeoutput", NodeRecords "noderecords" }
names! { RayProperty:
    DispatchIndex "dispatchindex", DispatchDimensions "dispatchdimensions", WorldOrigin "worldorigin",
    WorldDirection "worlddirection", ObjectOrigin "objectorigin", ObjectDirection "objectdirection", TMin "tmin", T "t",
    Flags "flags", PrimitiveIndex "primitiveindex", InstanceId "instanceid", InstanceIndex "instanceindex",
    GeometryIndex "geometryindex", HitKind "hitkind", ObjectToWorld "objecttoworld", WorldToObject "worldtoobject",
    HitType "hittype", HitGroupContribution "hitgroupcontribution", Barycentrics "barycentrics", FrontFace "frontface",
    ProceduralNonOpaque "proceduralnonopaque",
    IsHit "ishit", IsMiss "ismiss", IsNop "isnop", ShaderTableIndex "shadertableindex",
}

names! { RayQueryOp:
    New "new", Trace "trace", Proceed "proceed", Abort "abort", CommitTriangle "committriangle",
    CommitProcedural "commitprocedural", Ray(property) "ray", Candidate(property) "candidate",
    Committed(property) "committed",
}

names! { Effect:
    Pure "pure", ReadsConstant "readsconstant", ReadsMemory "readsmemory", Convergent "convergent", Writes "writes",
}

names! { Space:
    Local "local", Private "private", Shared "shared", Constant "constant", Device "device", Input "input",
    Output "output", Payload "payload", Record "record",
}

names! { Hint: None "none", Branch "branch", Flatten "flatten", Unroll(limit) "unroll", DontUnroll "dontunroll" }

/// Each row is a type that is named by a number, with the ways to and from that number.
macro_rules! numbers {
    ($($ty:ty: $to_number:expr, $from_number:expr;)+) => {$(
        impl Named for $ty {
            fn write(self, words: &mut Vec<String>) {
                let to_number: fn(Self) -> u32 = $to_number;
                words.push(to_number(self).to_string());
            }

            fn read<'w>(words: &'w [&'w str]) -> Option<(Self, &'w [&'w str])> {
                let from_number: fn(u32) -> Option<Self> = $from_number;
                let (first, rest) = words.split_first()?;
                Some((from_number(first.parse().ok()?)?, rest))
            }
        }
    )+};
}

numbers! {
    u8: u32::from, |number| number.try_into().ok();
    u16: u32::from, |number| number.try_into().ok();
    u32: |number| number, Some;
    EntryId: |id| id.0, |number| Some(Self(number));
    ResourceId: |id| id.0, |number| Some(Self(number));
    VaryingId: |id| id.0, |number| Some(Self(number));
    SpecConstantId: |id| id.0, |number| Some(Self(number));
    ConstId: position, id_at;
    GlobalId: position, id_at;
    RegionId: position, id_at;
    FunctionId: position, id_at;
    Id<Foreign>: position, id_at;
}

fn position<T>(id: Id<T>) -> u32 {
    id.index() as u32
}

fn id_at<T>(position: u32) -> Option<Id<T>> {
    Some(Id::new(position as usize)).filter(|id| id.index() == position as usize)
}

/// A set is named by its members' constants, in lower case.
macro_rules! sets {
    ($($ty:ty),+) => {$(
        impl Named for $ty {
            fn write(self, words: &mut Vec<String>) {
                words.extend(self.iter_names().map(|(name, _)| name.to_lowercase()));
            }

            fn read<'w>(words: &'w [&'w str]) -> Option<(Self, &'w [&'w str])> {
                let members = words.iter().map_while(|word| Self::from_name(&word.to_uppercase()));
                Some((members.clone().collect(), &words[members.count()..]))
            }
        }
    )+};
}

sets!(Barrier, TextureOperands, Flags);

impl<T: Named> Named for Option<T> {
    fn write(self, words: &mut Vec<String>) {
        self.into_iter().for_each(|inner| inner.write(words));
    }

    fn read<'w>(words: &'w [&'w str]) -> Option<(Self, &'w [&'w str])> {
        Some(T::read(words).map_or((None, words), |(inner, rest)| (Some(inner), rest)))
    }
}

/// A shuffle's picks. The spare ones may be left out.
impl Named for [u8; 4] {
    fn write(self, words: &mut Vec<String>) {
        self.into_iter().for_each(|pick| pick.write(words));
    }

    fn read<'w>(mut words: &'w [&'w str]) -> Option<(Self, &'w [&'w str])> {
        let mut picks = [0; 4];
        for pick in picks.iter_mut().take(words.len()) {
            (*pick, words) = u8::read(words)?;
        }
        Some((picks, words))
    }
}

/// A string follows the name and is no part of it, so whoever reads a name must put the string's id in.
impl Named for Id<Box<str>> {
    fn write(self, _: &mut Vec<String>) {}

    fn read<'w>(words: &'w [&'w str]) -> Option<(Self, &'w [&'w str])> {
        Some((Id::new(0), words))
    }
}
