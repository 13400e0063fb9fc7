//! The optional features that a shader needs. The validator works them out again and wants the same answer.

use bitflags::bitflags;
use hilsa_core::{Access, ResourceClass, ResourceKind, Stage};
use hilsa_interface::{StageSettings, SystemValue};

use crate::program::{Entry, Program};
use crate::signature::Side;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ShaderFlags: u64 {
        const DISABLE_OPTIMIZATIONS = 1;
        const DOUBLES = 1 << 2;
        const EARLY_DEPTH_STENCIL = 1 << 3;
        const RAW_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const MSAD = 1 << 7;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const LAYER_FROM_ANY_STAGE = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL_REF = 1 << 11;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOAD_FORMATS = 1 << 13;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const ORDERED_VIEWS = 1 << 18;
        const WAVE_OPS = 1 << 19;
        const INT64 = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        const NATIVE_LOW_PRECISION = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAY_TRACING_1_1 = 1 << 25;
        const ATOMIC64_ON_TYPED = 1 << 27;
        const ATOMIC64_ON_SHARED = 1 << 28;
        const DERIVATIVES_IN_MESH = 1 << 29;
        const RESOURCE_HEAP = 1 << 30;
        const SAMPLER_HEAP = 1 << 31;
        const ATOMIC64_ON_HEAP = 1 << 32;
        const RESOURCES_DO_NOT_ALIAS = 1 << 33;
        const ADVANCED_TEXTURE_OPS = 1 << 34;
        const WRITABLE_MULTISAMPLED = 1 << 35;
        const SAMPLE_CMP_GRADIENT_OR_BIAS = 1 << 37;
        const EXTENDED_COMMAND_INFO = 1 << 38;
        /// This and the next say where a library's function may be called from, and are no part of a module's flags.
        const USES_DERIVATIVES = 1 << 39;
        const NEEDS_GROUP = 1 << 40;
    }
}

/// The flags that the runtime is told of: each with its bit in a feature word, the first shader model that has it
/// (where a library must say so), and a description.
#[rustfmt::skip]
const FEATURES: &[(ShaderFlags, u32, u8, &str)] = &[
    (ShaderFlags::DOUBLES, 0, 0, "double precision"),
    (ShaderFlags::UAVS_AT_EVERY_STAGE, 2, 0, "UAVs at every stage"),
    (ShaderFlags::MANY_UAVS, 3, 0, "64 UAV slots"),
    (ShaderFlags::LOW_PRECISION, 4, 0, "minimum precision"),
    (ShaderFlags::DOUBLE_EXTENSIONS, 5, 0, "double-precision division and conversions"),
    (ShaderFlags::MSAD, 6, 0, "msad4"),
    (ShaderFlags::TILED_RESOURCES, 8, 0, "tiled resources"),
    (ShaderFlags::STENCIL_REF, 9, 0, "a stencil reference from the pixel shader"),
    (ShaderFlags::INNER_COVERAGE, 10, 0, "inner coverage"),
    (ShaderFlags::TYPED_UAV_LOAD_FORMATS, 11, 0, "typed UAV loads of additional formats"),
    (ShaderFlags::ORDERED_VIEWS, 12, 0, "rasteriser-ordered views"),
    (ShaderFlags::LAYER_FROM_ANY_STAGE, 13, 0, "viewport and render-target indices from any stage"),
    (ShaderFlags::WAVE_OPS, 14, 0, "wave operations"),
    (ShaderFlags::INT64, 15, 0, "64-bit integers"),
    (ShaderFlags::VIEW_ID, 16, 1, "view instancing"),
    (ShaderFlags::BARYCENTRICS, 17, 1, "barycentrics"),
    (ShaderFlags::LOW_PRECISION.union(ShaderFlags::NATIVE_LOW_PRECISION), 18, 2, "16-bit types"),
    (ShaderFlags::SHADING_RATE, 19, 4, "variable-rate shading"),
    (ShaderFlags::RAY_TRACING_1_1, 20, 5, "ray tracing tier 1.1"),
    (ShaderFlags::ATOMIC64_ON_TYPED, 22, 6, "64-bit atomics on typed resources"),
    (ShaderFlags::ATOMIC64_ON_SHARED, 23, 6, "64-bit atomics on group-shared memory"),
    (ShaderFlags::DERIVATIVES_IN_MESH, 24, 6, "derivatives in mesh and amplification shaders"),
    (ShaderFlags::RESOURCE_HEAP, 25, 6, "the resource heap"),
    (ShaderFlags::SAMPLER_HEAP, 26, 6, "the sampler heap"),
    (ShaderFlags::ATOMIC64_ON_HEAP, 28, 6, "64-bit atomics on heap resources"),
    (ShaderFlags::ADVANCED_TEXTURE_OPS, 29, 7, "advanced texture operations"),
    (ShaderFlags::WRITABLE_MULTISAMPLED, 30, 7, "writable multisampled textures"),
    (ShaderFlags::SAMPLE_CMP_GRADIENT_OR_BIAS, 31, 8, "comparison sampling with a gradient or bias"),
    (ShaderFlags::EXTENDED_COMMAND_INFO, 32, 8, "start vertex and instance locations"),
    (ShaderFlags::USES_DERIVATIVES, 40, 0, "derivatives"),
    (ShaderFlags::NEEDS_GROUP, 41, 0, "a thread group"),
];

/// The most UAV slots that every device has.
const FEW_UAVS: u32 = 8;

impl ShaderFlags {
    fn features(self) -> impl Iterator<Item = &'static (Self, u32, u8, &'static str)> {
        // Low precision is either minimum or native.
        let is_native = self.contains(Self::NATIVE_LOW_PRECISION);
        FEATURES.iter().filter(move |row| self.contains(row.0) && !(is_native && row.0 == Self::LOW_PRECISION))
    }

    pub fn feature_bits(self) -> u64 {
        self.features().map(|row| 1 << row.1).sum()
    }

    pub fn first_model(self) -> u8 {
        self.features().map(|row| row.2).max().unwrap_or(0)
    }

    pub fn descriptions(self) -> impl Iterator<Item = &'static str> {
        self.features().map(|row| row.3)
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    /// What an entry point needs by its declaration alone.
    pub fn of_entry(entry: &Entry) -> Self {
        use Side::{Input, Output};
        use SystemValue::*;
        let (stage, has) = (entry.point.stage, |side, values| entry.signatures.has(side, values));
        let layer = &[RenderTargetArrayIndex, ViewportArrayIndex];
        let tessellates = matches!(stage, Stage::Hull | Stage::Domain);
        let takes_layer = (tessellates || stage == Stage::Geometry) && has(Input, layer);
        let gives_layer = (tessellates || stage == Stage::Vertex) && has(Output, layer);
        Self::LAYER_FROM_ANY_STAGE.when(takes_layer || gives_layer)
            | Self::SHADING_RATE.when(has(Input, &[ShadingRate]) || has(Output, &[ShadingRate]))
            | Self::BARYCENTRICS.when(has(Input, &[Barycentrics]))
            | Self::STENCIL_REF.when(has(Output, &[StencilRef]))
    }

    /// The one flag that is a wish of the shader's and not a need, which in a library stays with its entry point.
    pub fn of_settings(entry: &Entry) -> Self {
        Self::EARLY_DEPTH_STENCIL
            .when(matches!(entry.point.settings, StageSettings::Pixel(it) if it.early_depth_stencil))
    }

    pub fn of_module(program: &Program, of_units: &[Self]) -> Self {
        let Program { interface, resources, .. } = program;
        let of_class = |class| resources.class(class).iter().map(|&id| &interface[id]);
        let slots: u32 =
            of_class(ResourceClass::Uav).map(|uav| uav.count().unwrap_or(u32::MAX).min(FEW_UAVS + 1)).sum();
        let is_raw = |kind: ResourceKind| kind.is_structured() || kind == ResourceKind::ByteBuffer;
        let of_code: Self = of_units.iter().copied().collect();
        of_code.difference(Self::USES_DERIVATIVES | Self::NEEDS_GROUP)
            | program.main().map_or(Self::empty(), |(entry, _)| Self::of_settings(entry))
            | Self::MANY_UAVS.when(slots > FEW_UAVS)
            | Self::UAVS_AT_EVERY_STAGE.when(slots > 0 && program.needs_uavs_at_every_stage())
            | Self::ORDERED_VIEWS.when(of_class(ResourceClass::Uav).any(|uav| uav.access == Access::Ordered))
            | Self::RAW_BUFFERS.when(resources.all().any(|(_, id)| is_raw(interface[id].kind)))
    }
}
