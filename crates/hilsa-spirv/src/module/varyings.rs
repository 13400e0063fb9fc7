//! The variables of stage inputs and outputs.

use hilsa_core::{Scalar, Stage, VaryingId};
use hilsa_interface::{
    Direction, Interpolation, LayoutId, NumericType, Role, StageSettings, SystemValue, Varying, VaryingType, VulkanSlot,
};
use hilsa_ir::{Type, TypeId};
use spirv::{BuiltIn, Capability, Decoration, StorageClass, Word};

use super::builtins::{self, Demanded};
use super::storage::storable;
use super::{Composite, Extension, Form, ModuleEmitter, Variable};

/// A type, and how it holds what the IR sees.
type Stored = (Word, Form);

fn interpolation_decorations(interpolation: Interpolation) -> &'static [Decoration] {
    use Decoration::{Centroid, Flat, NoPerspective, Sample};
    match interpolation {
        Interpolation::Undefined | Interpolation::Linear => &[],
        Interpolation::Flat => &[Flat],
        Interpolation::LinearCentroid => &[Centroid],
        Interpolation::LinearSample => &[Sample],
        Interpolation::NoPerspective => &[NoPerspective],
        Interpolation::NoPerspectiveCentroid => &[NoPerspective, Centroid],
        Interpolation::NoPerspectiveSample => &[NoPerspective, Sample],
    }
}

/// Whether declaring an input makes a pixel shader run for each sample, be it read or not.
fn sets_sample_rate(varying: &Varying) -> bool {
    varying.system_value() == Some(SystemValue::SampleIndex)
        || interpolation_decorations(varying.interpolation).contains(&Decoration::Sample)
}

/// Whether an input comes from the previous stage's output, and declaring it asks nothing more of the device.
fn is_plain_link(varying: &Varying) -> bool {
    matches!(varying.vulkan, VulkanSlot::Location { .. }) && varying.numeric().is_some_and(|ty| ty.scalar.bytes() == 4)
}

fn class_of(varying: &Varying) -> StorageClass {
    if varying.direction == Direction::Input { StorageClass::Input } else { StorageClass::Output }
}

impl ModuleEmitter<'_> {
    /// Declares the varyings that are part of the entry point's interface even if its code does not touch them.
    pub(super) fn declare_fixed_varyings(&mut self, varyings: &[VaryingId]) {
        for &id in varyings {
            let varying = &self.interface[id];
            let is_fixed = varying.direction == Direction::Output
                || self.options.preserve_interface
                || sets_sample_rate(varying)
                || self.entry.stage() != Some(Stage::Vertex) && is_plain_link(varying);
            if is_fixed && varying.numeric().is_some() {
                self.varying(id, TypeId::VOID);
            }
        }
    }

    /// `seen` is the IR's type, which only a payload needs.
    pub fn varying(&mut self, id: VaryingId, seen: TypeId) -> Variable {
        if let Some(&known) = self.entry.varyings.get(&id) {
            return known;
        }
        let varying = &self.interface[id];
        let variable = self.at(varying.span, |this| match &varying.ty {
            &VaryingType::Record(layout) => this.declare_record(varying, layout, seen),
            VaryingType::Numeric(ty) if matches!(varying.vulkan, VulkanSlot::Location { .. }) => {
                this.declare_located(id, ty)
            }
            VaryingType::Numeric(ty) => this.declare_builtin(varying, ty),
        });
        self.decorate_as_spelled(variable.id, &varying.decorations);
        self.entry.varyings.insert(id, variable);
        variable
    }

    fn declare_record(&mut self, varying: &Varying, layout: LayoutId, seen: TypeId) -> Variable {
        let class = match varying.role {
            Role::RayPayload => StorageClass::IncomingRayPayloadKHR,
            Role::CallableData => StorageClass::IncomingCallableDataKHR,
            Role::HitAttributes => StorageClass::HitAttributeKHR,
            Role::Global => self.spelled_class(varying.vulkan),
            _ if self.options.uses_nv_mesh() => {
                return self.nv_task_payload(StorageClass::Input, layout, &varying.name);
            }
            _ => StorageClass::TaskPayloadWorkgroupEXT,
        };
        self.plain_variable(class, seen, &varying.name)
    }

    fn spelled_class(&mut self, slot: VulkanSlot) -> StorageClass {
        let VulkanSlot::StorageClass(class) = slot else { unreachable!("any other global is numeric") };
        StorageClass::from_u32(class).unwrap_or_else(|| {
            self.error(format!("SPIR-V has no storage class {class}"));
            StorageClass::Private
        })
    }

    /// What an amplification shader hands to its mesh shaders, which NVIDIA's extension has as an output and an input.
    fn nv_task_payload(&mut self, class: StorageClass, layout: LayoutId, name: &str) -> Variable {
        let laid = self.plain_block(layout, class).laid;
        let id = self.new_variable(class, laid.ty, name);
        self.out.decorate(id, Decoration::PerTaskNV, &[]);
        self.entry.mention(Variable { id, class, form: laid.form })
    }

    /// The variable of `class` through which the entry point hands values of a type to other shaders.
    pub fn outgoing(&mut self, class: StorageClass, ty: TypeId) -> Variable {
        if let Some(&known) = self.entry.outgoing.get(&(class, ty)) {
            return known;
        }
        if class == StorageClass::HitAttributeKHR && self.entry.outgoing.keys().any(|key| key.0 == class) {
            self.error("in Vulkan, an intersection shader can report only one type of attributes");
        }
        let variable = match (class, self.pool.ty(ty)) {
            (StorageClass::Output, Type::Struct(id)) => {
                let is_it = |&layout: &LayoutId| self.interface.layouts[layout].name == self.pool.structs[id].name;
                let payloads = &self.interface.task_payloads;
                self.nv_task_payload(class, payloads.iter().copied().find(is_it).unwrap_or(payloads[0]), "payload")
            }
            _ => self.plain_variable(class, ty, "payload"),
        };
        self.entry.outgoing.insert((class, ty), variable);
        variable
    }

    fn declare_located(&mut self, id: VaryingId, ty: &NumericType) -> Variable {
        let (varying, is_per_vertex) = (&self.interface[id], self.entry.read_at_vertices.contains(&id));
        let VulkanSlot::Location { location, component, index } = varying.vulkan else { unreachable!("it is located") };
        let one = self.numeric_type(ty, storable(ty.scalar));
        let (stored, form) = self.arrayed(one, if is_per_vertex { Some(3) } else { varying.count });
        let class = class_of(varying);
        let prefix = if class == StorageClass::Input { "in.var." } else { "out.var." };
        let variable = self.new_variable(class, stored, &[prefix, &semantic_of(varying)].concat());

        let places =
            [(Decoration::Location, Some(location)), (Decoration::Component, component), (Decoration::Index, index)];
        for (decoration, number) in places.into_iter().filter_map(|(decoration, number)| Some((decoration, number?))) {
            self.out.decorate(variable, decoration, &[number]);
        }
        if is_per_vertex {
            self.require(Capability::FragmentBarycentricKHR);
            self.out.decorate(variable, Decoration::PerVertexKHR, &[]);
        } else {
            self.decorate_interpolation(variable, interpolation_decorations(varying.interpolation));
        }
        if ty.scalar.bits() == 16 {
            self.require(Capability::StorageInputOutput16);
        }
        if ty.scalar.is_min_precision() {
            self.out.decorate(variable, Decoration::RelaxedPrecision, &[]);
        }
        self.decorate_varying(variable, varying);
        self.entry.mention(Variable { id: variable, class, form })
    }

    fn declare_builtin(&mut self, varying: &Varying, ty: &NumericType) -> Variable {
        let class = class_of(varying);
        let Some((builtin, demanded)) = self.builtin_of(varying, ty) else {
            self.error(format!("Vulkan has no counterpart of `{}` here", semantic_of(varying)));
            return Variable { id: 0, class, form: Form::Plain };
        };
        let fresh_scalar = match demanded {
            Some(Demanded::Vector(Scalar::U32, _) | Demanded::Array(Scalar::U32, _)) if ty.scalar == Scalar::I32 => {
                Scalar::I32
            }
            Some(Demanded::Vector(scalar, _) | Demanded::Array(scalar, _)) => scalar,
            None => ty.scalar,
        };
        let scalar = self.entry.builtins.get(&(builtin, class)).map_or(fresh_scalar, |known| known.scalar);
        let one = match demanded {
            Some(Demanded::Vector(_, lanes)) => self.builtin_vector(varying, ty, TypeId::vector(scalar, lanes)),
            Some(Demanded::Array(_, length)) => {
                let first = if let VulkanSlot::Distances { first, .. } = varying.vulkan { first } else { 0 };
                let element = self.ty(TypeId::scalar(scalar));
                (self.array_type(element, length), Form::scattered(scalar, first))
            }
            None => self.numeric_type(ty, scalar),
        };
        let is_one_array = builtin == BuiltIn::PrimitiveIndicesNV as Word;
        let (stored, form) = self.arrayed(one, varying.count.filter(|_| !is_one_array));
        let (variable, is_new) = self.builtin(builtin, class, stored, scalar);
        if is_new {
            let mut places = interpolation_decorations(varying.interpolation);
            if varying.system_value() == Some(SystemValue::Barycentrics) {
                places = places.strip_prefix(&[Decoration::NoPerspective]).unwrap_or(places);
            }
            if class == StorageClass::Input && scalar.is_float() && self.entry.stage() == Some(Stage::Pixel) {
                self.decorate_interpolation(variable.id, places);
            }
            self.decorate_varying(variable.id, varying);
        }
        Variable { id: variable.id, class, form }
    }

    fn builtin_vector(&mut self, varying: &Varying, ty: &NumericType, stored: TypeId) -> Stored {
        let is_vector = ty.extents.is_empty() && ty.rows.min(ty.columns) == 1;
        if !is_vector {
            self.error(format!("for Vulkan, `{}` must be a scalar or a vector", semantic_of(varying)));
            return (self.ty(stored), Form::Plain);
        }
        (self.ty(stored), Form::stored_as(stored, TypeId::vector(ty.scalar, ty.rows * ty.columns)))
    }

    fn builtin_of(&self, varying: &Varying, ty: &NumericType) -> Option<(Word, Option<Demanded>)> {
        let builtin = match (varying.vulkan, &varying.role) {
            (VulkanSlot::BuiltIn(builtin), _) => builtin,
            (_, Role::PrimitiveIndices) if self.options.uses_nv_mesh() => {
                let length = varying.count.unwrap_or(1) * u32::from(ty.columns);
                return Some((BuiltIn::PrimitiveIndicesNV as Word, Some(Demanded::Array(Scalar::U32, length))));
            }
            (_, Role::PrimitiveIndices) => {
                use BuiltIn::{PrimitiveLineIndicesEXT, PrimitivePointIndicesEXT, PrimitiveTriangleIndicesEXT};
                let by_corners = [PrimitivePointIndicesEXT, PrimitiveLineIndicesEXT, PrimitiveTriangleIndicesEXT];
                let builtin = *by_corners.get(usize::from(ty.columns) - 1)?;
                return Some((builtin as Word, Some(Demanded::Vector(Scalar::U32, ty.columns))));
            }
            _ if varying.system_value() == Some(SystemValue::CullPrimitive) && self.options.uses_nv_mesh() => {
                return None;
            }
            _ => builtins::of_system_value(varying, self.entry.stage())? as Word,
        };
        Some(match varying.vulkan {
            VulkanSlot::Distances { total, .. } => (builtin, Some(Demanded::Array(Scalar::F32, total))),
            _ => (
                builtin,
                builtins::demanded_type(builtin).filter(|_| ty.extents.is_empty() || varying.role != Role::Global),
            ),
        })
    }

    /// The type as it is declared, but made of `scalar`.
    fn numeric_type(&mut self, ty: &NumericType, scalar: Scalar) -> Stored {
        let mut vector = |lanes| {
            let stored = TypeId::vector(scalar, lanes);
            (self.ty(stored), Form::stored_as(stored, TypeId::vector(ty.scalar, lanes)))
        };
        let one = match (ty.rows, ty.columns) {
            (1, lanes) | (lanes, 1) => vector(lanes),
            (rows, columns) if scalar.is_float() => (self.matrix_type(scalar, rows, columns), Form::Plain),
            (rows, columns) => {
                let row = vector(columns);
                self.arrayed(row, Some(rows.into()))
            }
        };
        ty.extents.iter().rfold(one, |element, &extent| self.arrayed(element, Some(extent)))
    }

    fn arrayed(&mut self, (element_type, element): Stored, length: Option<u32>) -> Stored {
        let Some(length) = length else { return (element_type, element) };
        let ty = self.array_type(element_type, length);
        match element {
            Form::Plain => (ty, Form::Plain),
            _ => (ty, Form::Composite(self.composites.push(Composite::Array { ty, element }))),
        }
    }

    fn decorate_interpolation(&mut self, variable: Word, decorations: &[Decoration]) {
        if decorations.contains(&Decoration::Sample) {
            self.require(Capability::SampleRateShading);
        }
        decorations.iter().for_each(|&decoration| self.out.decorate(variable, decoration, &[]));
    }

    /// The decorations that built-in and located variables have in common.
    fn decorate_varying(&mut self, variable: Word, varying: &Varying) {
        let is_generated = matches!(
            varying.system_value(),
            Some(SystemValue::PrimitiveId | SystemValue::ViewId | SystemValue::DomainLocation)
        );
        if varying.is_patch_constant() && !is_generated {
            self.out.decorate(variable, Decoration::Patch, &[]);
        }
        if varying.is_per_primitive() {
            self.out.decorate(variable, Decoration::PerPrimitiveEXT, &[]);
        }
        if varying.direction == Direction::Output && self.has_streams() {
            self.require(Capability::GeometryStreams);
            self.out.decorate(variable, Decoration::Stream, &[varying.stream.into()]);
        }
        if self.options.reflect && varying.element().is_some() {
            self.require_extension(Extension::HLSL_FUNCTIONALITY);
            self.out.decorate_string(variable, Decoration::UserSemantic, &semantic_of(varying));
        }
    }

    /// Whether the entry point is a geometry shader with more than one output stream.
    pub fn has_streams(&self) -> bool {
        let settings = self.entry.point.map(|point| &point.settings);
        matches!(settings, Some(StageSettings::Geometry(geometry)) if geometry.streams[1..].iter().any(Option::is_some))
    }
}

fn semantic_of(varying: &Varying) -> String {
    match varying.element() {
        Some(element) if element.indices[0] == 0 => element.semantic.to_string(),
        Some(element) => format!("{}{}", element.semantic, element.indices[0]),
        None => varying.name.to_string(),
    }
}
