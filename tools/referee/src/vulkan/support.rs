//! Whether a device has what a test needs. A driver need not refuse what it lacks, so it is never asked to.

use std::fmt;

use anyhow::{Result, bail};
use ash::vk::{self, FormatFeatureFlags2 as FormatFeatures, ShaderStageFlags, SubgroupFeatureFlags};
use spirv::Capability;

use super::Gpu;
use crate::module::Module;
use crate::scene::Scene;

/// The error of a test that cannot run on this device, with what the device lacks.
#[derive(Debug)]
pub struct Unsupported(String);

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the device lacks {}", self.0)
    }
}

impl std::error::Error for Unsupported {}

pub fn require(is_there: bool, what: impl fmt::Display) -> Result<()> {
    if is_there { Ok(()) } else { Err(Unsupported(what.to_string()).into()) }
}

const WAVE_OPERATIONS: [(Capability, SubgroupFeatureFlags); 8] = [
    (Capability::GroupNonUniform, SubgroupFeatureFlags::BASIC),
    (Capability::GroupNonUniformVote, SubgroupFeatureFlags::VOTE),
    (Capability::GroupNonUniformArithmetic, SubgroupFeatureFlags::ARITHMETIC),
    (Capability::GroupNonUniformBallot, SubgroupFeatureFlags::BALLOT),
    (Capability::GroupNonUniformShuffle, SubgroupFeatureFlags::SHUFFLE),
    (Capability::GroupNonUniformShuffleRelative, SubgroupFeatureFlags::SHUFFLE_RELATIVE),
    (Capability::GroupNonUniformClustered, SubgroupFeatureFlags::CLUSTERED),
    (Capability::GroupNonUniformQuad, SubgroupFeatureFlags::QUAD),
];

const WITHOUT_FORMAT: [(Capability, FormatFeatures); 2] = [
    (Capability::StorageImageReadWithoutFormat, FormatFeatures::STORAGE_READ_WITHOUT_FORMAT),
    (Capability::StorageImageWriteWithoutFormat, FormatFeatures::STORAGE_WRITE_WITHOUT_FORMAT),
];

fn wave_operations(module: &Module) -> SubgroupFeatureFlags {
    let used = WAVE_OPERATIONS.iter().filter(|row| module.capabilities.contains(&row.0));
    used.fold(SubgroupFeatureFlags::empty(), |all, row| all | row.1)
}

impl Gpu {
    pub(super) fn check_shaders(&self, scene: &Scene, modules: &[Module]) -> Result<()> {
        let (features, waves) = (&self.features, &self.properties.of_1_1);
        // Direct3D's layout needs it.
        require(features.of_1_2.scalar_block_layout == vk::TRUE, "scalar block layout")?;
        require(self.can_draw || scene.render_target.is_none(), "a queue that can draw")?;
        // Lavapipe's blending crashes with wider vectors, whatever the shader.
        require(
            scene.render_target.is_none() || !self.is_lavapipe() || waves.subgroup_size <= 8,
            "drawing with waves this wide",
        )?;
        for module in modules {
            for &capability in &module.capabilities {
                require(self.offers(capability)? == vk::TRUE, format!("the capability {capability:?}"))?;
            }
            let (stage, used) = (module.stage, wave_operations(module));
            let has_waves = waves.subgroup_supported_operations.contains(used)
                && (used.is_empty() || waves.subgroup_supported_stages.contains(stage));
            require(has_waves, format!("the wave operations {used:?} in the stage {stage:?}"))?;
            let can_store = match stage {
                ShaderStageFlags::COMPUTE => vk::TRUE,
                ShaderStageFlags::FRAGMENT => features.of_1_0.fragment_stores_and_atomics,
                _ => features.of_1_0.vertex_pipeline_stores_and_atomics,
            };
            let stores = module.slots.iter().any(|slot| slot.is_writable());
            require(!stores || can_store == vk::TRUE, format!("stores in the stage {stage:?}"))?;
        }
        Ok(())
    }

    /// The wave size to ask for, if a compute shader depends on it and the device takes requests.
    ///
    /// Unless the test names a size, any that holds the whole group will do.
    pub(super) fn wave_size(&self, scene: &Scene, module: &Module) -> Result<Option<u32>> {
        let (suits, wanted) = match scene.wave_size {
            Some(size) => (size..=size, format!("waves of {size} lanes")),
            None if wave_operations(module).is_empty() => return Ok(None),
            None => (module.threads..=u32::MAX, format!("waves of {} lanes or more", module.threads)),
        };
        let limits = &self.properties.of_1_3;
        if [limits.min_subgroup_size, limits.max_subgroup_size].iter().all(|size| suits.contains(size)) {
            return Ok(None);
        }
        let size = self.selectable_wave_sizes().into_iter().find(|size| suits.contains(size));
        require(size.is_some(), wanted).map(|()| size)
    }

    pub(super) fn check_buffer_format(&self, format: vk::Format, needed: FormatFeatures) -> Result<()> {
        require(self.format(format).buffer_features.contains(needed), format!("{needed:?} for buffers of {format:?}"))
    }

    pub(super) fn check_image_format(&self, format: vk::Format, needed: FormatFeatures) -> Result<()> {
        let offered = self.format(format).optimal_tiling_features;
        require(offered.contains(needed), format!("{needed:?} for images of {format:?}"))
    }

    /// What these shaders ask of the format of a storage image or texel buffer, beyond that it can be one.
    pub(super) fn storage_features(&self, modules: &[Module]) -> FormatFeatures {
        let declares = |capability| modules.iter().any(|module| module.capabilities.contains(capability));
        // Mesa 22 does these, but does not say so.
        let needed = WITHOUT_FORMAT.iter().filter(|row| declares(&row.0) && !self.is_lavapipe());
        needed.fold(FormatFeatures::empty(), |all, row| all | row.1)
    }

    fn is_lavapipe(&self) -> bool {
        self.properties.of_1_2.driver_id == vk::DriverId::MESA_LLVMPIPE
    }

    fn format(&self, format: vk::Format) -> vk::FormatProperties3<'static> {
        let mut features = vk::FormatProperties3::default();
        let mut all = vk::FormatProperties2::default().push_next(&mut features);
        unsafe { self.instance.get_physical_device_format_properties2(self.physical, format, &mut all) };
        features
    }

    /// From the table of capabilities in the SPIR-V appendix of Vulkan's specification.
    fn offers(&self, capability: Capability) -> Result<vk::Bool32> {
        use Capability::*;
        let super::device::Features { of_1_0, of_1_1, of_1_2, of_1_3, image_int64, derivatives } = &self.features;
        let floats = &self.properties.of_1_2;
        Ok(match capability {
            Matrix | Shader | InputAttachment | Sampled1D | Image1D | SampledBuffer | ImageBuffer | ImageQuery => {
                vk::TRUE
            }
            DerivativeControl | StorageImageExtendedFormats | DeviceGroup => vk::TRUE,
            StorageImageReadWithoutFormat | StorageImageWriteWithoutFormat => vk::TRUE,
            // Mesa 22 does these, but does not say so.
            SampledImageArrayDynamicIndexing | UniformTexelBufferArrayDynamicIndexing if self.is_lavapipe() => vk::TRUE,
            _ if WAVE_OPERATIONS.iter().any(|row| row.0 == capability) => vk::TRUE,
            Geometry => of_1_0.geometry_shader,
            Tessellation => of_1_0.tessellation_shader,
            Float64 => of_1_0.shader_float64,
            Int64 => of_1_0.shader_int64,
            Int16 => of_1_0.shader_int16,
            TessellationPointSize | GeometryPointSize => of_1_0.shader_tessellation_and_geometry_point_size,
            ImageGatherExtended => of_1_0.shader_image_gather_extended,
            StorageImageMultisample | ImageMSArray => of_1_0.shader_storage_image_multisample,
            UniformBufferArrayDynamicIndexing => of_1_0.shader_uniform_buffer_array_dynamic_indexing,
            SampledImageArrayDynamicIndexing => of_1_0.shader_sampled_image_array_dynamic_indexing,
            StorageBufferArrayDynamicIndexing => of_1_0.shader_storage_buffer_array_dynamic_indexing,
            StorageImageArrayDynamicIndexing => of_1_0.shader_storage_image_array_dynamic_indexing,
            ClipDistance => of_1_0.shader_clip_distance,
            CullDistance => of_1_0.shader_cull_distance,
            ImageCubeArray | SampledCubeArray => of_1_0.image_cube_array,
            SampleRateShading | InterpolationFunction => of_1_0.sample_rate_shading,
            SparseResidency => of_1_0.shader_resource_residency,
            MinLod => of_1_0.shader_resource_min_lod,
            MultiViewport => of_1_0.multi_viewport,
            DrawParameters => of_1_1.shader_draw_parameters,
            MultiView => of_1_1.multiview,
            VariablePointersStorageBuffer => of_1_1.variable_pointers_storage_buffer,
            VariablePointers => of_1_1.variable_pointers,
            StorageBuffer16BitAccess => of_1_1.storage_buffer16_bit_access,
            UniformAndStorageBuffer16BitAccess => of_1_1.uniform_and_storage_buffer16_bit_access,
            StoragePushConstant16 => of_1_1.storage_push_constant16,
            StorageInputOutput16 => of_1_1.storage_input_output16,
            Float16 => of_1_2.shader_float16,
            Int8 => of_1_2.shader_int8,
            StorageBuffer8BitAccess => of_1_2.storage_buffer8_bit_access,
            Int64Atomics => of_1_2.shader_buffer_int64_atomics,
            ShaderLayer => of_1_2.shader_output_layer,
            ShaderViewportIndex => of_1_2.shader_output_viewport_index,
            ShaderNonUniform | RuntimeDescriptorArray => of_1_2.runtime_descriptor_array,
            UniformTexelBufferArrayDynamicIndexing => of_1_2.shader_uniform_texel_buffer_array_dynamic_indexing,
            StorageTexelBufferArrayDynamicIndexing => of_1_2.shader_storage_texel_buffer_array_dynamic_indexing,
            UniformBufferArrayNonUniformIndexing => of_1_2.shader_uniform_buffer_array_non_uniform_indexing,
            SampledImageArrayNonUniformIndexing => of_1_2.shader_sampled_image_array_non_uniform_indexing,
            StorageBufferArrayNonUniformIndexing => of_1_2.shader_storage_buffer_array_non_uniform_indexing,
            StorageImageArrayNonUniformIndexing => of_1_2.shader_storage_image_array_non_uniform_indexing,
            UniformTexelBufferArrayNonUniformIndexing => of_1_2.shader_uniform_texel_buffer_array_non_uniform_indexing,
            StorageTexelBufferArrayNonUniformIndexing => of_1_2.shader_storage_texel_buffer_array_non_uniform_indexing,
            VulkanMemoryModel => of_1_2.vulkan_memory_model,
            VulkanMemoryModelDeviceScope => of_1_2.vulkan_memory_model_device_scope,
            PhysicalStorageBufferAddresses => of_1_2.buffer_device_address,
            DenormPreserve => {
                floats.shader_denorm_preserve_float16
                    | floats.shader_denorm_preserve_float32
                    | floats.shader_denorm_preserve_float64
            }
            DenormFlushToZero => floats.shader_denorm_flush_to_zero_float32,
            SignedZeroInfNanPreserve => floats.shader_signed_zero_inf_nan_preserve_float32,
            DemoteToHelperInvocation => of_1_3.shader_demote_to_helper_invocation,
            DotProduct | DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked => {
                of_1_3.shader_integer_dot_product
            }
            Int64ImageEXT => image_int64.shader_image_int64_atomics,
            ComputeDerivativeGroupQuadsKHR => derivatives.compute_derivative_group_quads,
            ComputeDerivativeGroupLinearKHR => derivatives.compute_derivative_group_linear,
            _ => bail!("the referee does not know which feature gives the capability {capability:?}"),
        })
    }
}
