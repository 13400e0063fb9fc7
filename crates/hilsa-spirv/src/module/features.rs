//! Capabilities, the extensions that bring them, and which of those the command line allows.

use hilsa_core::{Code, Diagnostic};
use spirv::{Capability, Op as Opcode, Word};

use super::ModuleEmitter;
use crate::{Options, TargetEnv};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extension {
    name: &'static str,
    /// The minor version of SPIR-V that took it in.
    core_since: Option<u8>,
}

macro_rules! extensions {
    ($($constant:ident = $name:literal $(, core since $version:literal)?;)*) => {
        impl Extension {
            $(pub const $constant: Self = Self { name: $name, core_since: extensions!(@version $($version)?) };)*
            const ALL: &[Self] = &[$(Self::$constant),*];
        }
    };
    (@version) => { None };
    (@version $version:literal) => { Some($version) };
}

extensions! {
    STORAGE_16BIT = "SPV_KHR_16bit_storage", core since 3;
    DEVICE_GROUP = "SPV_KHR_device_group", core since 3;
    MULTIVIEW = "SPV_KHR_multiview", core since 3;
    DRAW_PARAMETERS = "SPV_KHR_shader_draw_parameters", core since 3;
    FLOAT_CONTROLS = "SPV_KHR_float_controls", core since 4;
    HLSL_FUNCTIONALITY = "SPV_GOOGLE_hlsl_functionality1", core since 4;
    DESCRIPTOR_INDEXING = "SPV_EXT_descriptor_indexing", core since 5;
    PHYSICAL_STORAGE = "SPV_KHR_physical_storage_buffer", core since 5;
    MEMORY_MODEL = "SPV_KHR_vulkan_memory_model", core since 5;
    NON_SEMANTIC_INFO = "SPV_KHR_non_semantic_info", core since 6;
    DEMOTE = "SPV_EXT_demote_to_helper_invocation", core since 6;
    BARYCENTRICS = "SPV_KHR_fragment_shader_barycentric";
    CLOCK = "SPV_KHR_shader_clock";
    COMPUTE_DERIVATIVES = "SPV_KHR_compute_shader_derivatives";
    COMPUTE_DERIVATIVES_NV = "SPV_NV_compute_shader_derivatives";
    EARLY_AND_LATE_TESTS = "SPV_AMD_shader_early_and_late_fragment_tests";
    FULLY_COVERED = "SPV_EXT_fragment_fully_covered";
    IMAGE_INT64 = "SPV_EXT_shader_image_int64";
    INTERLOCK = "SPV_EXT_fragment_shader_interlock";
    INVOCATION_DENSITY = "SPV_EXT_fragment_invocation_density";
    MAXIMAL_RECONVERGENCE = "SPV_KHR_maximal_reconvergence";
    MESH = "SPV_EXT_mesh_shader";
    MESH_NV = "SPV_NV_mesh_shader";
    PARTITIONED = "SPV_NV_shader_subgroup_partitioned";
    POST_DEPTH_COVERAGE = "SPV_KHR_post_depth_coverage";
    QUAD_CONTROL = "SPV_KHR_quad_control";
    OPACITY_MICROMAP = "SPV_EXT_opacity_micromap";
    RAY_QUERY = "SPV_KHR_ray_query";
    RAY_TRACING = "SPV_KHR_ray_tracing";
    RAY_TRACING_NV = "SPV_NV_ray_tracing";
    SHADING_RATE = "SPV_KHR_fragment_shading_rate";
    STENCIL_EXPORT = "SPV_EXT_shader_stencil_export";
    USER_TYPE = "SPV_GOOGLE_user_type";
    VIEWPORT_INDEX_LAYER = "SPV_EXT_shader_viewport_index_layer";
}

/// Whether `-fspv-extension` may name this.
pub fn is_known_extension(name: &str) -> bool {
    name == "KHR" || Extension::ALL.iter().any(|extension| extension.name == name)
}

/// The capabilities that each extension brings.
const BROUGHT_BY: &[(Extension, &[Capability])] = {
    use Capability::*;
    &[
        (
            Extension::STORAGE_16BIT,
            &[
                StorageBuffer16BitAccess,
                UniformAndStorageBuffer16BitAccess,
                StoragePushConstant16,
                StorageInputOutput16,
            ],
        ),
        (Extension::DEVICE_GROUP, &[DeviceGroup]),
        (Extension::MULTIVIEW, &[MultiView]),
        (Extension::DRAW_PARAMETERS, &[DrawParameters]),
        (Extension::FLOAT_CONTROLS, &[DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve]),
        (Extension::DESCRIPTOR_INDEXING, &[ShaderNonUniform, RuntimeDescriptorArray]),
        (Extension::PHYSICAL_STORAGE, &[PhysicalStorageBufferAddresses]),
        (Extension::MEMORY_MODEL, &[VulkanMemoryModel]),
        (Extension::DEMOTE, &[DemoteToHelperInvocation]),
        (Extension::BARYCENTRICS, &[FragmentBarycentricKHR]),
        (Extension::CLOCK, &[ShaderClockKHR]),
        (Extension::FULLY_COVERED, &[FragmentFullyCoveredEXT]),
        (Extension::IMAGE_INT64, &[Int64ImageEXT]),
        (
            Extension::INTERLOCK,
            &[FragmentShaderPixelInterlockEXT, FragmentShaderSampleInterlockEXT, FragmentShaderShadingRateInterlockEXT],
        ),
        (Extension::MESH, &[MeshShadingEXT]),
        (Extension::MESH_NV, &[MeshShadingNV]),
        (Extension::PARTITIONED, &[GroupNonUniformPartitionedEXT]),
        (Extension::POST_DEPTH_COVERAGE, &[SampleMaskPostDepthCoverage]),
        (Extension::QUAD_CONTROL, &[QuadControlKHR]),
        (Extension::OPACITY_MICROMAP, &[RayTracingOpacityMicromapEXT]),
        (Extension::RAY_QUERY, &[RayQueryKHR]),
        (Extension::RAY_TRACING, &[RayTracingKHR]),
        (Extension::RAY_TRACING_NV, &[RayTracingNV]),
        (Extension::SHADING_RATE, &[FragmentShadingRateKHR]),
        (Extension::STENCIL_EXPORT, &[StencilExportEXT]),
        (Extension::VIEWPORT_INDEX_LAYER, &[ShaderViewportIndexLayerEXT]),
    ]
};

/// The capability of each run of opcodes, from the first to the last.
const OF_OPCODES: [(Opcode, Opcode, Capability); 10] = [
    (Opcode::ImageQuerySizeLod, Opcode::ImageQuerySamples, Capability::ImageQuery),
    (Opcode::DPdxFine, Opcode::FwidthCoarse, Capability::DerivativeControl),
    (Opcode::ImageSparseSampleImplicitLod, Opcode::ImageSparseTexelsResident, Capability::SparseResidency),
    (Opcode::GroupNonUniformElect, Opcode::GroupNonUniformElect, Capability::GroupNonUniform),
    (Opcode::GroupNonUniformAll, Opcode::GroupNonUniformAllEqual, Capability::GroupNonUniformVote),
    (Opcode::GroupNonUniformBroadcast, Opcode::GroupNonUniformBallotFindMSB, Capability::GroupNonUniformBallot),
    (Opcode::GroupNonUniformShuffle, Opcode::GroupNonUniformShuffleXor, Capability::GroupNonUniformShuffle),
    (Opcode::GroupNonUniformShuffleUp, Opcode::GroupNonUniformShuffleDown, Capability::GroupNonUniformShuffleRelative),
    (Opcode::GroupNonUniformIAdd, Opcode::GroupNonUniformLogicalXor, Capability::GroupNonUniformArithmetic),
    (Opcode::GroupNonUniformQuadBroadcast, Opcode::GroupNonUniformQuadSwap, Capability::GroupNonUniformQuad),
];

/// What the shader's author calls a capability that not every environment can have, and the first one that can.
const NEEDS_ENVIRONMENT: [(Capability, &str, TargetEnv); 5] = [
    (Capability::GroupNonUniform, "a wave operation", TargetEnv::Vulkan1_1),
    (Capability::VulkanMemoryModel, "the Vulkan memory model", TargetEnv::Vulkan1_1),
    (Capability::RayTracingKHR, "ray tracing", TargetEnv::Vulkan1_1Spirv1_4),
    (Capability::MeshShadingEXT, "`SPV_EXT_mesh_shader`", TargetEnv::Vulkan1_1Spirv1_4),
    (Capability::Linkage, "an exported function", TargetEnv::Universal1_5),
];

fn extension_of(capability: Capability) -> Option<Extension> {
    BROUGHT_BY.iter().find(|(_, brought)| brought.contains(&capability)).map(|row| row.0)
}

impl Options {
    fn is_core(&self, extension: Extension) -> bool {
        extension.core_since.is_some_and(|version| self.target_env.minor_version() >= version)
    }

    fn names(&self, extension: Extension) -> bool {
        let is_khronos = extension.name.starts_with("SPV_KHR_");
        self.extensions.iter().any(|name| name == extension.name || is_khronos && name == "KHR")
    }

    pub(crate) fn allows(&self, extension: Extension) -> bool {
        self.extensions.is_empty() || self.names(extension) || self.is_core(extension)
    }

    /// Whether `discard` keeps the lane as a helper. As in DXC, the extension is used only if it is asked for.
    pub(crate) fn demotes(&self) -> bool {
        self.is_core(Extension::DEMOTE) || self.names(Extension::DEMOTE)
    }

    pub(crate) fn uses_nv_mesh(&self) -> bool {
        let has_ext = self.extensions.is_empty() && self.target_env.minor_version() >= 4;
        !(has_ext || self.names(Extension::MESH))
    }

    pub(crate) fn uses_nv_ray_tracing(&self) -> bool {
        self.names(Extension::RAY_TRACING_NV)
    }

    pub(crate) fn compute_derivatives(&self) -> Extension {
        let is_nv_alone = self.names(Extension::COMPUTE_DERIVATIVES_NV) && !self.names(Extension::COMPUTE_DERIVATIVES);
        if is_nv_alone { Extension::COMPUTE_DERIVATIVES_NV } else { Extension::COMPUTE_DERIVATIVES }
    }
}

impl ModuleEmitter<'_> {
    /// Declares a capability with its extension, or reports why the options forbid it.
    pub fn require(&mut self, capability: Capability) {
        if self.out.add_capability(capability as Word)
            && self.check_environment(capability)
            && let Some(extension) = extension_of(capability)
        {
            self.require_extension(extension);
        }
    }

    /// Tells whether the target environment can have a capability, and reports it if not.
    pub fn check_environment(&mut self, capability: Capability) -> bool {
        let lacked = NEEDS_ENVIRONMENT.iter().find(|row| row.0 == capability && self.options.target_env < row.2);
        let Some((_, feature, first)) = lacked else { return true };
        let message = format!("{feature} is not available in {}", self.options.target_env.name());
        let help = format!("compile with `-fspv-target-env={}`", first.name());
        self.diagnostics.report(Diagnostic::error(Code::SpirvEnvironment, self.span, message).help(help));
        false
    }

    /// Declares the capability of an instruction, if it has one whatever its operands.
    pub fn require_opcode(&mut self, opcode: impl Into<Word>) {
        let opcode = opcode.into();
        if let Some(row) = OF_OPCODES.iter().find(|&&(first, last, _)| (first.into()..=last.into()).contains(&opcode)) {
            self.require(row.2);
        }
    }

    pub fn require_extension(&mut self, extension: Extension) {
        if !self.options.is_core(extension) && self.out.add_extension(extension.name) && !self.options.allows(extension)
        {
            let message = format!("this needs `{}`, which is not among the allowed extensions", extension.name);
            let help = format!("add `-fspv-extension={}`", extension.name);
            self.diagnostics.report(Diagnostic::error(Code::SpirvEnvironment, self.span, message).help(help));
        }
    }

    /// Declares what the shader asks for by number and name, whatever the command line allows.
    pub fn require_spelled(&mut self, capabilities: &[u32], extensions: &[Box<str>]) {
        for &capability in capabilities {
            self.out.add_capability(capability);
            let extension = Capability::from_u32(capability).and_then(extension_of);
            if let Some(extension) = extension.filter(|&extension| !self.options.is_core(extension)) {
                self.out.add_extension(extension.name);
            }
        }
        for name in extensions {
            self.out.add_extension(name);
        }
    }
}
