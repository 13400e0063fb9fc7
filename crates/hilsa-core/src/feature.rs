//! Which stages and shader models have each feature of a GPU.
//!
//! Intrinsics and DXIL's operations both name a row of this table. So the checker's errors, the back end's and what a
//! library records about its functions cannot disagree.

use crate::Stage::*;
use crate::{ShaderModel, Stage, Stages, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    pub stages: Stages,
    /// Whether a library's exported function may use it, before the stage is known.
    pub in_exports: bool,
    pub model: ShaderModel,
    /// What the stages that run in thread groups need, if that is more.
    pub grouped_model: ShaderModel,
    pub in_spirv: bool,
}

impl Feature {
    /// The first shader model in which a stage has it.
    pub fn model_in(self, stage: Option<Stage>) -> ShaderModel {
        let is_grouped = stage.is_some_and(|stage| Stages::GROUPED.contains(stage));
        if is_grouped { self.model.max(self.grouped_model) } else { self.model }
    }

    pub fn exists_on(self, target: Target) -> bool {
        self.in_spirv || target != Target::Spirv
    }

    const fn since(self, minor: u8) -> Self {
        Self { model: ShaderModel(minor), ..self }
    }

    const fn and_exports(self) -> Self {
        Self { in_exports: true, ..self }
    }

    const fn dxil_only(self) -> Self {
        Self { in_spirv: false, ..self }
    }
}

const fn only_in(stages: &[Stage]) -> Feature {
    Feature { stages: Stages::of(stages), in_exports: false, ..ANYWHERE }
}

pub const ANYWHERE: Feature = Feature {
    stages: Stages::ALL,
    in_exports: true,
    model: ShaderModel(0),
    grouped_model: ShaderModel(0),
    in_spirv: true,
};

// Rasterisation
pub const PIXEL: Feature = only_in(&[Pixel]);
pub const GEOMETRY: Feature = only_in(&[Geometry]);
pub const HULL: Feature = only_in(&[Hull]);
pub const DOMAIN: Feature = only_in(&[Domain]);
pub const TESSELLATION: Feature = only_in(&[Hull, Domain]);
pub const PRIMITIVE_ID: Feature = only_in(&[Hull, Domain, Geometry]);
pub const RENDER_TARGET_SAMPLES: Feature = PIXEL.dxil_only();
pub const BARYCENTRICS: Feature = PIXEL.since(1);
pub const VIEW_ID: Feature = only_in(&[Vertex, Hull, Domain, Geometry, Pixel, Mesh]).since(1);
pub const MESH: Feature = only_in(&[Mesh]).since(5);
pub const AMPLIFICATION: Feature = only_in(&[Amplification]).since(5);
/// Earlier models learn the same from the coverage mask.
pub const HELPER_LANE_QUERY: Feature = ANYWHERE.since(6);
pub const DRAW_PARAMETERS: Feature = only_in(&[Vertex]).since(8);

// Thread groups, quads and waves
pub const THREAD_IDS: Feature = Feature { stages: Stages::GROUPED, in_exports: false, ..ANYWHERE };
pub const THREAD_GROUP: Feature = THREAD_IDS.and_exports();
pub const QUADS: Feature = Feature { stages: Stages::GROUPED.union(PIXEL.stages), ..ANYWHERE };
pub const DERIVATIVES: Feature = Feature { grouped_model: ShaderModel(6), ..QUADS };
pub const WAVE_PARTITIONS: Feature = ANYWHERE.since(5);
pub const WAVE_SIZE: Feature = only_in(&[Compute, Node]).since(6);
pub const WAVE_SIZE_RANGE: Feature = WAVE_SIZE.since(8);
pub const BARRIER_FLAGS: Feature = ANYWHERE.since(8);

// Arithmetic
pub const PACKED_DOT_PRODUCTS: Feature = ANYWHERE.since(4);
pub const PACKED_BYTES: Feature = ANYWHERE.since(6);
pub const ATOMIC64: Feature = ANYWHERE.since(6);
/// Vectors of more than four components.
pub const LONG_VECTORS: Feature = ANYWHERE.since(9);
/// `isnan` and its kin on 16 bits.
pub const HALF_CLASSIFICATION: Feature = ANYWHERE.since(9);

// Resources
pub const LIBRARY_HANDLES: Feature = ANYWHERE.since(3);
/// Descriptor heaps, and handles that state their resource's properties.
pub const DYNAMIC_RESOURCES: Feature = ANYWHERE.since(6);
pub const GATHER_COMPARE_CHANNELS: Feature = ANYWHERE.dxil_only();
pub const SAMPLER_FEEDBACK: Feature = ANYWHERE.since(5).dxil_only();
pub const IMPLICIT_SAMPLER_FEEDBACK: Feature = PIXEL.and_exports().since(5).dxil_only();
/// Comparing at a level, sampling integers, offsets that vary, and writable multisampled textures.
pub const ADVANCED_TEXTURE_OPS: Feature = ANYWHERE.since(7);
pub const RAW_GATHER: Feature = ADVANCED_TEXTURE_OPS.dxil_only();
pub const COMPARISON_GRADIENTS: Feature = ANYWHERE.since(8);
/// A bias or a level of detail with a comparison sampler.
pub const COMPARISON_DERIVATIVES: Feature = DERIVATIVES.since(8);

// Ray tracing
pub const RAY_DISPATCH: Feature = Feature { stages: Stages::RAY_TRACING, ..ANYWHERE }.since(3);
pub const TRACE_RAY: Feature = only_in(&[RayGeneration, ClosestHit, Miss]).and_exports().since(3);
pub const CALL_SHADER: Feature = only_in(&[RayGeneration, ClosestHit, Miss, Callable]).and_exports().since(3);
pub const REPORT_HIT: Feature = only_in(&[Intersection]).and_exports().since(3);
pub const ANY_HIT: Feature = only_in(&[AnyHit]).since(3);
pub const CURRENT_RAY: Feature = only_in(&[Intersection, AnyHit, ClosestHit, Miss]).and_exports().since(3);
pub const CURRENT_HIT: Feature = only_in(&[Intersection, AnyHit, ClosestHit]).and_exports().since(3);
pub const GEOMETRY_INDEX: Feature = CURRENT_HIT.since(5);
pub const RAY_QUERY: Feature = ANYWHERE.since(5);
pub const OPACITY_MICROMAPS: Feature = ANYWHERE.since(9);
pub const HIT_OBJECTS: Feature = TRACE_RAY.since(9).dxil_only();
pub const REORDERING: Feature = only_in(&[RayGeneration]).and_exports().since(9).dxil_only();
pub const REORDER_COHERENCE: Feature = ANYWHERE.since(9);

// Work graphs
pub const NODES: Feature = only_in(&[Node]).since(8).dxil_only();
pub const NODE_MEMORY: Feature = NODES.and_exports();
