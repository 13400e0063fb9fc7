//! The flags that this back end implements.

/// `-fspv-target-env`. Later environments offer all that earlier ones do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TargetEnv {
    #[default]
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Vulkan1_2,
    Vulkan1_3,
    /// SPIR-V 1.5 without Vulkan's restrictions, in which a library may export functions.
    Universal1_5,
}

/// Each environment with its name and its minor version of SPIR-V, in the order of the enum.
const ENVIRONMENTS: [(TargetEnv, &str, u8); 6] = [
    (TargetEnv::Vulkan1_0, "vulkan1.0", 0),
    (TargetEnv::Vulkan1_1, "vulkan1.1", 3),
    (TargetEnv::Vulkan1_1Spirv1_4, "vulkan1.1spirv1.4", 4),
    (TargetEnv::Vulkan1_2, "vulkan1.2", 5),
    (TargetEnv::Vulkan1_3, "vulkan1.3", 6),
    (TargetEnv::Universal1_5, "universal1.5", 5),
];

impl TargetEnv {
    pub fn all() -> impl Iterator<Item = Self> {
        ENVIRONMENTS.iter().map(|row| row.0)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|env| env.name() == name)
    }

    pub fn name(self) -> &'static str {
        ENVIRONMENTS[self as usize].1
    }

    /// The `x` of SPIR-V 1.x.
    pub fn minor_version(self) -> u8 {
        ENVIRONMENTS[self as usize].2
    }
}

/// What the module says about its source: `-fspv-debug=` and `-Zi`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DebugOptions {
    /// The name of the main file.
    pub file: bool,
    /// The text of every file that was read. Implies `file`.
    pub source: bool,
    /// A line for each instruction. Implies `source`.
    pub line: bool,
    /// `-fspv-debug=vulkan`: lines, variables and any text are given as `NonSemantic.Shader.DebugInfo.100` instead.
    pub non_semantic: bool,
    /// `-fspv-debug=tool`: the compiler's name and version, which are recorded with the arguments.
    pub tool: Option<String>,
    /// The command line that makes the same module again. A compile fills it in.
    pub arguments: String,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub target_env: TargetEnv,
    /// `-fspv-extension`: the only extensions that may be used, if any is named. `KHR` stands for all of Khronos's.
    pub extensions: Vec<String>,
    pub debug: DebugOptions,
    /// `-fspv-entrypoint-name`.
    pub entry_point_name: Option<String>,
    /// `-fspv-reflect`: decorates variables with their HLSL semantics, types and counters.
    pub reflect: bool,
    /// `-fspv-preserve-bindings`: declares resources that are not used.
    pub preserve_bindings: bool,
    /// `-fspv-preserve-interface`: declares stage inputs that are not read.
    pub preserve_interface: bool,
    /// `-fspv-flatten-resource-arrays`: one variable for each element of an array of resources.
    pub flatten_resource_arrays: bool,
    /// `-fspv-use-vulkan-memory-model`.
    pub vulkan_memory_model: bool,
    /// `-fspv-use-unknown-image-format`: does not guess a storage image's format from its element type.
    pub unknown_image_format: bool,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-fvk-invert-y`: negates the `y` of the position that the last geometry stage writes.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`: a pixel shader reads the reciprocal of the position's `w`.
    pub dx_position_w: bool,
    /// `-fvk-support-nonzero-base-vertex`: `SV_VertexID` counts from the draw's first vertex.
    pub nonzero_base_vertex: bool,
    /// `-fvk-support-nonzero-base-instance`: `SV_InstanceID` counts from the draw's first instance.
    pub nonzero_base_instance: bool,
    /// `-ffinite-math-only`: no value is NaN, so `min`, `max` and `clamp` need not handle one.
    pub finite_math_only: bool,
}

/// How floating-point arithmetic must behave, which a compile says once for both targets.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloatControls {
    /// `-Gis`: the driver must keep signed zeros, infinities and NaNs.
    pub ieee_strict: bool,
    /// `-denorm preserve` or `-denorm ftz`: whether 32-bit subnormal numbers must be kept or flushed.
    pub preserve_denormals: Option<bool>,
}
