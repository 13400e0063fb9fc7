//! Entry points and the fixed-function settings of their stages.

use hilsa_core::{Number, Span, Stage, VaryingId};

use crate::{NodeSettings, VulkanEntry};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// The function's name in the source.
    pub name: Box<str>,
    /// The name that a linker sees: in a DXIL library the mangled one for ray-tracing stages, else `name`.
    pub symbol: Box<str>,
    pub stage: Stage,
    pub settings: StageSettings,
    /// Present exactly for compute, mesh, amplification and node shaders.
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    /// Inputs and outputs, each signature's in order of declaration. Those of a patch-constant function are included.
    pub varyings: Vec<VaryingId>,
    pub root_signature: Option<RootSignatureText>,
    /// `[WaveOpsIncludeHelperLanes]`.
    pub waves_include_helpers: bool,
    pub vulkan: VulkanEntry,
    pub span: Span,
}

/// A root signature as written, not yet parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootSignatureText {
    pub text: Box<str>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSize {
    pub min: u32,
    /// `None` if the one size `min` is required.
    pub max: Option<u32>,
    pub preferred: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StageSettings {
    /// Vertex, compute, amplification and ray-tracing stages.
    None,
    Pixel(PixelSettings),
    Geometry(GeometrySettings),
    Hull(HullSettings),
    Domain(DomainSettings),
    Mesh(MeshSettings),
    Node(Box<NodeSettings>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelSettings {
    /// `[earlydepthstencil]`.
    pub early_depth_stencil: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeometrySettings {
    pub input: InputPrimitive,
    /// The topology of each stream that is declared.
    pub streams: [Option<Topology>; 4],
    pub max_vertices: u32,
    pub instances: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HullSettings {
    pub domain: Domain,
    pub partitioning: Partitioning,
    pub output: TessellatorOutput,
    pub input_points: u32,
    pub output_points: u32,
    pub max_tess_factor: Number,
    /// The `u32` input that indexes the outputs; there is one even if the source declares none.
    pub control_point_id: VaryingId,
    /// The mangled name of the patch-constant function.
    pub patch_constant_symbol: Box<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DomainSettings {
    pub domain: Domain,
    pub input_points: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshSettings {
    /// Direct3D has no points, so DXIL states them as undefined.
    pub topology: Topology,
    pub max_vertices: u32,
    pub max_primitives: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputPrimitive {
    /// No parameter says. Only DXIL can have this.
    Undefined,
    Point,
    Line,
    Triangle,
    LineAdjacent,
    TriangleAdjacent,
    /// An `InputPatch` of so many control points.
    Patch(u8),
}

impl InputPrimitive {
    pub fn vertices(self) -> u32 {
        match self {
            Self::Undefined => 0,
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineAdjacent => 4,
            Self::TriangleAdjacent => 6,
            Self::Patch(points) => points.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Point,
    Line,
    Triangle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Isoline,
    Triangle,
    Quad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioning {
    Integer,
    Pow2,
    FractionalOdd,
    FractionalEven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TessellatorOutput {
    Point,
    Line,
    Clockwise,
    CounterClockwise,
}
