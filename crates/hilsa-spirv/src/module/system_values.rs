//! Varyings that are built-in variables: which one each is, and how its declared type lies in Vulkan's.

use hilsa_core::{Code, Scalar, Stage};
use hilsa_interface::{Direction, NumericType, Role, SystemValue, Varying, VulkanSlot};
use hilsa_ir::TypeId;
use spirv::{BuiltIn, Decoration, StorageClass, Word};

use super::builtins::{Demanded, demanded_type};
use super::varyings::{Stored, class_of, interpolation_decorations, semantic_of};
use super::{Form, ModuleEmitter, Variable};

/// The system values that are the same built-in wherever they are one.
const FIXED: &[(BuiltIn, &[SystemValue])] = {
    use SystemValue::*;
    &[
        (BuiltIn::VertexIndex, &[VertexId]),
        (BuiltIn::InstanceIndex, &[InstanceId]),
        (BuiltIn::BaseVertex, &[StartVertexLocation]),
        (BuiltIn::BaseInstance, &[StartInstanceLocation]),
        (BuiltIn::ViewIndex, &[ViewId]),
        (BuiltIn::Layer, &[RenderTargetArrayIndex]),
        (BuiltIn::ViewportIndex, &[ViewportArrayIndex]),
        (BuiltIn::ClipDistance, &[ClipDistance]),
        (BuiltIn::CullDistance, &[CullDistance]),
        (BuiltIn::InvocationId, &[OutputControlPointId, GsInstanceId]),
        (BuiltIn::PrimitiveId, &[PrimitiveId]),
        (BuiltIn::TessCoord, &[DomainLocation]),
        (BuiltIn::TessLevelOuter, &[TessFactor]),
        (BuiltIn::TessLevelInner, &[InsideTessFactor]),
        (BuiltIn::SampleId, &[SampleIndex]),
        (BuiltIn::FrontFacing, &[IsFrontFace]),
        (BuiltIn::SampleMask, &[Coverage]),
        (BuiltIn::FullyCoveredEXT, &[InnerCoverage]),
        (BuiltIn::FragDepth, &[Depth, DepthLessEqual, DepthGreaterEqual]),
        (BuiltIn::FragStencilRefEXT, &[StencilRef]),
        (BuiltIn::GlobalInvocationId, &[DispatchThreadId]),
        (BuiltIn::WorkgroupId, &[GroupId]),
        (BuiltIn::LocalInvocationIndex, &[GroupIndex]),
        (BuiltIn::LocalInvocationId, &[GroupThreadId]),
    ]
};

/// A mesh shader's indices, by the number of corners of a primitive.
const PRIMITIVE_INDICES: [BuiltIn; 3] =
    [BuiltIn::PrimitivePointIndicesEXT, BuiltIn::PrimitiveLineIndicesEXT, BuiltIn::PrimitiveTriangleIndicesEXT];

const EXT_MESH_ONLY: [BuiltIn; 2] = [BuiltIn::CullPrimitiveEXT, BuiltIn::PrimitiveShadingRateKHR];

impl ModuleEmitter<'_> {
    pub(super) fn declare_builtin(&mut self, varying: &Varying, ty: &NumericType) -> Variable {
        let class = class_of(varying);
        let Some((builtin, demanded)) = self.builtin_of(varying, ty) else {
            self.error(Code::NotInSpirv, format!("Vulkan has no counterpart of `{}` here", semantic_of(varying)));
            return Variable { id: 0, class, form: Form::Plain };
        };
        if self.entry.stage() == Some(Stage::Mesh)
            && self.options.uses_nv_mesh()
            && EXT_MESH_ONLY.iter().any(|&it| it as Word == builtin)
        {
            self.refuse_nv_mesh(&format!("`{}`", semantic_of(varying)));
        }
        let scalar = match (self.entry.builtins.get(&(builtin, class)), demanded.map(Demanded::scalar)) {
            (Some(known), _) => known.scalar,
            (None, Some(Scalar::U32)) if ty.scalar == Scalar::I32 => Scalar::I32,
            (None, demanded) => demanded.unwrap_or(ty.scalar),
        };
        let one = self.builtin_type(varying, ty, demanded, scalar);
        let is_one_array = builtin == BuiltIn::PrimitiveIndicesNV as Word;
        let (stored, form) = self.arrayed(one, varying.count.filter(|_| !is_one_array));
        let (variable, is_new) = self.builtin(builtin, class, stored, scalar);
        if is_new {
            self.decorate_varying(variable.id, varying);
        }
        if is_new && scalar.is_float() && class == StorageClass::Input && self.entry.stage() == Some(Stage::Pixel) {
            // For barycentrics, the built-in itself says whether there is perspective.
            let is_said = |&mode: &Decoration| {
                mode == Decoration::NoPerspective && builtin == BuiltIn::BaryCoordNoPerspKHR as Word
            };
            let modes = interpolation_decorations(varying.interpolation).iter().copied();
            self.decorate_interpolation(variable.id, modes.filter(|mode| !is_said(mode)));
        }
        Variable { id: variable.id, class, form }
    }

    /// The built-in's enumerant, and the type that it must have if that is known.
    fn builtin_of(&self, varying: &Varying, ty: &NumericType) -> Option<(Word, Option<Demanded>)> {
        let (builtin, demanded) = match (varying.vulkan, &varying.role) {
            // An array that the shader declares for a built-in of its own choice is taken as it is.
            (VulkanSlot::BuiltIn(builtin), Role::Global) if !ty.extents.is_empty() => return Some((builtin, None)),
            (VulkanSlot::BuiltIn(builtin), _) => return Some((builtin, demanded_type(builtin))),
            (VulkanSlot::Distances { total, .. }, _) => {
                (self.of_system_value(varying)?, Some(Demanded::Array(Scalar::F32, total)))
            }
            (_, Role::PrimitiveIndices) if self.options.uses_nv_mesh() => {
                let length = varying.count? * u32::from(ty.columns);
                (BuiltIn::PrimitiveIndicesNV, Some(Demanded::Array(Scalar::U32, length)))
            }
            (_, Role::PrimitiveIndices) => (
                *PRIMITIVE_INDICES.get(usize::from(ty.columns) - 1)?,
                Some(Demanded::Vector(Scalar::U32, ty.columns.into())),
            ),
            _ => (self.of_system_value(varying)?, None),
        };
        Some((builtin as Word, demanded.or(demanded_type(builtin as Word))))
    }

    fn of_system_value(&self, varying: &Varying) -> Option<BuiltIn> {
        let is_output = varying.direction == Direction::Output;
        let is_pixel_input = !is_output && self.entry.stage() == Some(Stage::Pixel);
        let has_perspective = !interpolation_decorations(varying.interpolation).contains(&Decoration::NoPerspective);
        Some(match varying.system_value()? {
            SystemValue::Position if is_pixel_input => BuiltIn::FragCoord,
            SystemValue::Position => BuiltIn::Position,
            SystemValue::ShadingRate if is_pixel_input => BuiltIn::ShadingRateKHR,
            SystemValue::ShadingRate if is_output => BuiltIn::PrimitiveShadingRateKHR,
            SystemValue::CullPrimitive if is_output => BuiltIn::CullPrimitiveEXT,
            SystemValue::Barycentrics if has_perspective => BuiltIn::BaryCoordKHR,
            SystemValue::Barycentrics => BuiltIn::BaryCoordNoPerspKHR,
            value => FIXED.iter().find(|(_, values)| values.contains(&value))?.0,
        })
    }

    /// The type of one vertex's value, made of `scalar`.
    fn builtin_type(
        &mut self,
        varying: &Varying,
        ty: &NumericType,
        demanded: Option<Demanded>,
        scalar: Scalar,
    ) -> Stored {
        match demanded {
            Some(Demanded::Array(_, length)) => {
                let first = if let VulkanSlot::Distances { first, .. } = varying.vulkan { first } else { 0 };
                let element = self.ty(TypeId::scalar(scalar));
                (self.array_type(element, length), Form::scattered(scalar, first))
            }
            Some(Demanded::Vector(_, lanes)) if ty.extents.is_empty() && ty.rows.min(ty.columns) == 1 => {
                let stored = TypeId::vector(scalar, lanes);
                (self.ty(stored), Form::stored_as(stored, TypeId::vector(ty.scalar, (ty.rows * ty.columns).into())))
            }
            Some(Demanded::Vector(..)) => {
                self.error(
                    Code::InvalidSemantic,
                    format!("for Vulkan, `{}` must be a scalar or a vector", semantic_of(varying)),
                );
                self.numeric_type(ty, scalar)
            }
            None => self.numeric_type(ty, scalar),
        }
    }
}
