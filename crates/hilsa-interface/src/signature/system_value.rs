//! The system values, and what each means at each point of the pipeline.

use hilsa_core::{Scalar, ShaderModel, feature};

use super::Direction;

/// A place where a stage takes or gives values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SignaturePoint {
    VertexIn,
    VertexOut,
    /// A patch-constant function's parameters, patches aside.
    PatchConstantIn,
    /// A hull shader's parameters, the patch aside.
    HullIn,
    HullPointIn,
    HullPointOut,
    PatchConstantOut,
    /// A domain shader's parameters, the patch aside.
    DomainIn,
    DomainPointIn,
    DomainOut,
    GeometryVertexIn,
    /// A geometry shader's parameters, the vertices aside.
    GeometryIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    /// The parameters of a compute or amplification shader.
    ComputeIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
}

/// How a semantic is treated at some point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Interpretation {
    /// Plain data, packed into the signature.
    Arbitrary,
    /// Packed, and read or written by the hardware.
    System,
    /// Packed after everything else in its row, since the hardware makes it up.
    Generated,
    /// In no signature; read by an operation of its own.
    NotInSignature,
    /// In the signature, but without a row.
    NotPacked,
    /// In the signature without a row, and read by an operation of its own.
    Shadow,
    /// A render target, whose row is its semantic index.
    Target,
    TessFactor,
    ClipCull,
}

/// In the order of DXIL's semantic kinds, which start at 1 after the arbitrary one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SystemValue {
    VertexId = 1,
    InstanceId,
    Position,
    RenderTargetArrayIndex,
    ViewportArrayIndex,
    ClipDistance,
    CullDistance,
    OutputControlPointId,
    DomainLocation,
    PrimitiveId,
    GsInstanceId,
    SampleIndex,
    IsFrontFace,
    Coverage,
    InnerCoverage,
    Target,
    Depth,
    DepthLessEqual,
    DepthGreaterEqual,
    StencilRef,
    DispatchThreadId,
    GroupId,
    GroupIndex,
    GroupThreadId,
    TessFactor,
    InsideTessFactor,
    ViewId,
    Barycentrics,
    ShadingRate,
    CullPrimitive,
    StartVertexLocation,
    StartInstanceLocation,
}

/// The component types that a system value may be declared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Components {
    Float,
    Integer,
    BoolOrInteger,
    Any,
}

type Points = &'static [SignaturePoint];

struct Row {
    value: SystemValue,
    name: &'static str,
    components: Components,
    /// The most components, arrays counted in.
    width: u32,
    model: u8,
    meanings: &'static [(Interpretation, Points)],
}

const fn row(
    value: SystemValue,
    name: &'static str,
    (components, width): (Components, u32),
    model: u8,
    meanings: &'static [(Interpretation, Points)],
) -> Row {
    Row { value, name, components, width, model, meanings }
}

/// Where a vertex is handed from one stage to the next, on its way to the pixel shader.
const BETWEEN_STAGES: Points = {
    use SignaturePoint::*;
    &[VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, PixelIn]
};

/// Where the rasteriser's system values are plain data.
const BEFORE_MEANING: Points = &[SignaturePoint::VertexIn, SignaturePoint::PatchConstantOut, SignaturePoint::DomainIn];

#[rustfmt::skip]
const TABLE: [Row; 32] = {
    use Components::*;
    use Interpretation::{Arbitrary, ClipCull, Generated, NotInSignature, NotPacked, Shadow, System};
    use SignaturePoint::*;
    use SystemValue::*;
    type Meanings = &'static [(Interpretation, Points)];
    const UINT: (Components, u32) = (Integer, 1);
    const LAYER: Meanings = &[(Arbitrary, BEFORE_MEANING), (System, BETWEEN_STAGES), (System, &[MeshPrimitiveOut])];
    const DISTANCE: Meanings = &[(Arbitrary, BEFORE_MEANING), (ClipCull, BETWEEN_STAGES), (ClipCull, &[MeshVertexOut])];
    const PIXEL_RESULT: Meanings = &[(NotPacked, &[PixelOut])];
    const THREAD: Meanings = &[(NotInSignature, &[ComputeIn, MeshIn])];
    const FACTOR: Meanings = &[(Interpretation::TessFactor, &[PatchConstantOut, DomainIn])];
    [
        row(VertexId, "SV_VertexID", UINT, 0, &[(System, &[VertexIn])]),
        row(InstanceId, "SV_InstanceID", UINT, 0, &[(System, &[VertexIn]), (Arbitrary, BETWEEN_STAGES)]),
        row(Position, "SV_Position", (Float, 4), 0,
            &[(Arbitrary, BEFORE_MEANING), (System, BETWEEN_STAGES), (System, &[MeshVertexOut])]),
        row(RenderTargetArrayIndex, "SV_RenderTargetArrayIndex", UINT, 0, LAYER),
        row(ViewportArrayIndex, "SV_ViewportArrayIndex", UINT, 0, LAYER),
        row(ClipDistance, "SV_ClipDistance", (Float, 8), 0, DISTANCE),
        row(CullDistance, "SV_CullDistance", (Float, 8), 0, DISTANCE),
        row(OutputControlPointId, "SV_OutputControlPointID", UINT, 0, &[(NotInSignature, &[HullIn])]),
        row(DomainLocation, "SV_DomainLocation", (Float, 3), 0, &[(NotInSignature, &[DomainIn])]),
        row(PrimitiveId, "SV_PrimitiveID", UINT, 0, &[
            (NotInSignature, &[PatchConstantIn, HullIn, DomainIn]), (Shadow, &[GeometryIn]),
            (Generated, &[GeometryOut, PixelIn]), (System, &[MeshPrimitiveOut]),
        ]),
        row(GsInstanceId, "SV_GSInstanceID", UINT, 0, &[(NotInSignature, &[GeometryIn])]),
        row(SampleIndex, "SV_SampleIndex", UINT, 0, &[(Shadow, &[PixelIn])]),
        row(IsFrontFace, "SV_IsFrontFace", (BoolOrInteger, 1), 0, &[(Generated, &[GeometryOut, PixelIn])]),
        row(Coverage, "SV_Coverage", UINT, 0, &[(NotInSignature, &[PixelIn]), (NotPacked, &[PixelOut])]),
        row(InnerCoverage, "SV_InnerCoverage", UINT, 0, &[(NotInSignature, &[PixelIn])]),
        row(Target, "SV_Target", (Any, 32), 0, &[(Interpretation::Target, &[PixelOut])]),
        row(Depth, "SV_Depth", (Float, 1), 0, PIXEL_RESULT),
        row(DepthLessEqual, "SV_DepthLessEqual", (Float, 1), 0, PIXEL_RESULT),
        row(DepthGreaterEqual, "SV_DepthGreaterEqual", (Float, 1), 0, PIXEL_RESULT),
        row(StencilRef, "SV_StencilRef", UINT, 0, PIXEL_RESULT),
        row(DispatchThreadId, "SV_DispatchThreadID", (Integer, 3), 0, THREAD),
        row(GroupId, "SV_GroupID", (Integer, 3), 0, THREAD),
        row(GroupIndex, "SV_GroupIndex", UINT, 0, THREAD),
        row(GroupThreadId, "SV_GroupThreadID", (Integer, 3), 0, THREAD),
        row(TessFactor, "SV_TessFactor", (Float, 4), 0, FACTOR),
        row(InsideTessFactor, "SV_InsideTessFactor", (Float, 2), 0, FACTOR),
        row(ViewId, "SV_ViewID", UINT, feature::VIEW_ID.model.0,
            &[(NotInSignature, &[VertexIn, PatchConstantIn, HullIn, DomainIn, GeometryIn, PixelIn, MeshIn])]),
        row(Barycentrics, "SV_Barycentrics", (Float, 3), feature::BARYCENTRICS.model.0, &[(NotPacked, &[PixelIn])]),
        row(ShadingRate, "SV_ShadingRate", UINT, 4, &[(System, BETWEEN_STAGES), (System, &[MeshPrimitiveOut])]),
        row(CullPrimitive, "SV_CullPrimitive", (BoolOrInteger, 1), 0,
            &[(NotInSignature, &[PixelIn]), (NotPacked, &[MeshPrimitiveOut])]),
        row(StartVertexLocation, "SV_StartVertexLocation", UINT, feature::DRAW_PARAMETERS.model.0,
            &[(NotInSignature, &[VertexIn])]),
        row(StartInstanceLocation, "SV_StartInstanceLocation", UINT, feature::DRAW_PARAMETERS.model.0,
            &[(NotInSignature, &[VertexIn])]),
    ]
};

impl SystemValue {
    fn row(self) -> &'static Row {
        &TABLE[self as usize - 1]
    }

    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.value)
    }

    /// The system value that a semantic without its index names, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        TABLE.iter().find(|row| row.name.eq_ignore_ascii_case(name)).map(|row| row.value)
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The first shader model that has it.
    pub fn since(self) -> ShaderModel {
        ShaderModel(self.row().model)
    }

    /// What it means at `point`, or `None` if it cannot stand there.
    pub fn interpretation(self, point: SignaturePoint) -> Option<Interpretation> {
        self.row().meanings.iter().find(|(_, points)| points.contains(&point)).map(|&(meaning, _)| meaning)
    }

    /// The most components that it may be declared with, array elements counted in.
    pub fn max_components(self) -> u32 {
        self.row().width
    }

    /// The types that it may be declared with, in words.
    pub fn expected_type(self) -> String {
        let stem = match self.row().components {
            Components::Float => "float",
            Components::Integer => "uint",
            Components::BoolOrInteger => "bool",
            Components::Any => return "made of values of at most 32 bits".into(),
        };
        match (self, self.row().width) {
            (_, 1) => format!("a `{stem}`"),
            (Self::Position | Self::Barycentrics, width) => format!("a `{stem}{width}`"),
            (_, width) => format!("made of at most {width} `{stem}` values"),
        }
    }

    /// Whether it may be declared with this component type.
    pub fn accepts(self, scalar: Scalar) -> bool {
        scalar.bits() < 64
            && match self.row().components {
                Components::Float => scalar.is_float(),
                Components::Integer => scalar.is_integer(),
                Components::BoolOrInteger => !scalar.is_float(),
                Components::Any => true,
            }
    }
}

impl SignaturePoint {
    pub fn direction(self) -> Direction {
        use SignaturePoint::*;
        match self {
            VertexOut | HullPointOut | PatchConstantOut | DomainOut | GeometryOut | PixelOut => Direction::Output,
            MeshVertexOut | MeshPrimitiveOut => Direction::Output,
            _ => Direction::Input,
        }
    }

    /// Whether a vertex passes here on its way to the pixel shader.
    pub fn carries_vertices(self) -> bool {
        BETWEEN_STAGES.contains(&self) || self == Self::MeshVertexOut
    }

    /// Whether a user's own semantic may stand here.
    pub fn takes_user_semantics(self) -> bool {
        use SignaturePoint::*;
        !matches!(self, PatchConstantIn | HullIn | GeometryIn | PixelOut | ComputeIn | MeshIn)
    }
}

impl Interpretation {
    /// Whether DXIL lists such an element in a signature.
    pub fn is_in_signature(self) -> bool {
        self != Self::NotInSignature
    }

    /// Whether such an element has a row in its signature.
    pub fn is_packed(self) -> bool {
        !matches!(self, Self::NotInSignature | Self::NotPacked | Self::Shadow)
    }
}
