//! Built-in variables: what type Vulkan gives each, and what each needs.

use hilsa_core::{Scalar, Stage};
use hilsa_ir::TypeId;
use spirv::{BuiltIn, Capability, Decoration, StorageClass, Word};

use super::ModuleEmitter;

/// The type that Vulkan demands. An integer may have either signedness.
#[derive(Clone, Copy)]
pub(super) enum Demanded {
    Vector(Scalar, u16),
    Array(Scalar, u32),
}

impl Demanded {
    pub fn scalar(self) -> Scalar {
        let (Self::Vector(scalar, _) | Self::Array(scalar, _)) = self;
        scalar
    }
}

/// Built-ins that are not listed have the type that they are declared with.
const TYPES: &[(Demanded, &[BuiltIn])] = {
    use BuiltIn::*;
    use Demanded::{Array, Vector};
    use Scalar::{Bool, F32, U32};
    &[
        (Vector(F32, 4), &[Position, FragCoord]),
        (Vector(F32, 3), &[TessCoord, BaryCoordKHR, BaryCoordNoPerspKHR]),
        (Vector(F32, 1), &[FragDepth, PointSize]),
        (Vector(U32, 3), &[GlobalInvocationId, WorkgroupId, LocalInvocationId]),
        (Vector(U32, 1), &[VertexIndex, InstanceIndex, BaseVertex, BaseInstance, DrawIndex, DeviceIndex, ViewIndex]),
        (Vector(U32, 1), &[PrimitiveId, InvocationId, Layer, ViewportIndex, LocalInvocationIndex, SampleId]),
        (Vector(U32, 1), &[FragStencilRefEXT, ShadingRateKHR, PrimitiveShadingRateKHR]),
        (Vector(U32, 1), &[SubgroupSize, SubgroupLocalInvocationId]),
        (Vector(Bool, 1), &[FrontFacing, HelperInvocation, FullyCoveredEXT, CullPrimitiveEXT]),
        (Array(F32, 4), &[TessLevelOuter]),
        (Array(F32, 2), &[TessLevelInner]),
        (Array(U32, 1), &[SampleMask]),
    ]
};

/// The capabilities that built-ins need in any stage.
const CAPABILITIES: &[(Capability, &[BuiltIn])] = {
    use BuiltIn::*;
    &[
        (Capability::ClipDistance, &[ClipDistance]),
        (Capability::CullDistance, &[CullDistance]),
        (Capability::SampleRateShading, &[SampleId, SamplePosition]),
        (Capability::DrawParameters, &[BaseVertex, BaseInstance, DrawIndex]),
        (Capability::DeviceGroup, &[DeviceIndex]),
        (Capability::MultiView, &[ViewIndex]),
        (Capability::StencilExportEXT, &[FragStencilRefEXT]),
        (Capability::FragmentFullyCoveredEXT, &[FullyCoveredEXT]),
        (Capability::FragmentShadingRateKHR, &[ShadingRateKHR, PrimitiveShadingRateKHR]),
        (Capability::FragmentBarycentricKHR, &[BaryCoordKHR, BaryCoordNoPerspKHR]),
        (Capability::GroupNonUniform, &[SubgroupSize, SubgroupLocalInvocationId, SubgroupId, NumSubgroups]),
    ]
};

/// What may change when a ray-tracing invocation calls another shader and is moved to another wave.
const CHANGE_WITH_WAVE: [BuiltIn; 7] = {
    use BuiltIn::*;
    [
        SubgroupSize,
        SubgroupLocalInvocationId,
        SubgroupEqMask,
        SubgroupGeMask,
        SubgroupGtMask,
        SubgroupLeMask,
        SubgroupLtMask,
    ]
};

pub(super) fn demanded_type(builtin: Word) -> Option<Demanded> {
    let builtin = BuiltIn::from_u32(builtin)?;
    TYPES.iter().find(|(_, builtins)| builtins.contains(&builtin)).map(|row| row.0)
}

/// A built-in variable of the entry point. Each may be declared only once, however many varyings stand for it.
#[derive(Clone, Copy)]
pub(crate) struct BuiltInVariable {
    pub id: Word,
    /// The component type that its first user chose.
    pub scalar: Scalar,
    /// Whether loads must say that its value may change.
    pub is_volatile: bool,
}

impl ModuleEmitter<'_> {
    /// A built-in that no varying stands for, of the type that Vulkan demands.
    pub fn implicit_builtin(&mut self, builtin: BuiltIn, class: StorageClass, ty: TypeId) -> BuiltInVariable {
        let (stored, scalar) = (self.ty(ty), ty.numeric().map_or(Scalar::F32, |(scalar, _)| scalar));
        self.builtin(builtin as Word, class, stored, scalar).0
    }

    /// Gives the variable, and whether it is new. `ty` and `scalar` matter only if so.
    pub(super) fn builtin(
        &mut self,
        builtin: Word,
        class: StorageClass,
        ty: Word,
        scalar: Scalar,
    ) -> (BuiltInVariable, bool) {
        if let Some(&known) = self.entry.builtins.get(&(builtin, class)) {
            return (known, false);
        }
        let id = self.new_variable(class, ty, "");
        self.out.decorate(id, Decoration::BuiltIn, &[builtin]);
        let is_pixel_input = self.entry.stage() == Some(Stage::Pixel) && class == StorageClass::Input;
        if is_pixel_input && scalar.is_integer() {
            self.out.decorate(id, Decoration::Flat, &[]);
        }
        let known = BuiltIn::from_u32(builtin);
        if let Some(capability) = known.and_then(|known| self.capability_of(known)) {
            self.require(capability);
        }
        let may_change = known.is_some_and(|known| self.may_change(known));
        if may_change && !self.has_vulkan_memory_model() {
            self.out.decorate(id, Decoration::Volatile, &[]);
        }
        let variable = BuiltInVariable { id, scalar, is_volatile: may_change && self.has_vulkan_memory_model() };
        self.entry.builtins.insert((builtin, class), variable);
        self.entry.mention_id(id, class);
        (variable, true)
    }

    fn capability_of(&self, builtin: BuiltIn) -> Option<Capability> {
        match (builtin, self.entry.stage()) {
            (BuiltIn::PrimitiveId | BuiltIn::Layer, Some(Stage::Pixel)) => Some(Capability::Geometry),
            (BuiltIn::ViewportIndex, Some(Stage::Pixel | Stage::Geometry)) => Some(Capability::MultiViewport),
            (BuiltIn::Layer | BuiltIn::ViewportIndex, Some(Stage::Vertex | Stage::Domain)) => Some(match builtin {
                _ if !self.has_version(5) => Capability::ShaderViewportIndexLayerEXT,
                BuiltIn::Layer => Capability::ShaderLayer,
                _ => Capability::ShaderViewportIndex,
            }),
            _ => CAPABILITIES.iter().find(|(_, builtins)| builtins.contains(&builtin)).map(|row| row.0),
        }
    }

    fn may_change(&self, builtin: BuiltIn) -> bool {
        match builtin {
            BuiltIn::HelperInvocation => self.has_version(6),
            BuiltIn::RayTmaxKHR => self.entry.stage() == Some(Stage::Intersection),
            _ => self.entry.is_ray_tracing() && CHANGE_WITH_WAVE.contains(&builtin),
        }
    }
}
