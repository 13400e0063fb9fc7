//! The variables of stage inputs and outputs.

use hilsa_core::{Scalar, Stage, VaryingId};
use hilsa_interface::{
    Direction, Element, Interpolation, NumericType, StageSettings, SystemValue, Varying, VaryingType, VulkanSlot,
};
use hilsa_ir::TypeId;
use spirv::{Capability, Decoration, StorageClass, Word};

use super::storage::storable;
use super::{Composite, Extension, Form, ModuleEmitter, Variable};

/// A type, and how it holds what the IR sees.
pub(super) type Stored = (Word, Form);

pub(super) fn interpolation_decorations(interpolation: Interpolation) -> &'static [Decoration] {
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

pub(super) fn class_of(varying: &Varying) -> StorageClass {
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
                || !matches!(self.entry.stage(), Some(Stage::Vertex | Stage::Pixel)) && is_plain_link(varying);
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
        }
        self.decorate_interpolation(variable, interpolation_decorations(varying.interpolation).iter().copied());
        if ty.scalar.bits() == 16 {
            self.require(Capability::StorageInputOutput16);
        }
        if ty.scalar.is_min_precision() {
            self.out.decorate(variable, Decoration::RelaxedPrecision, &[]);
        }
        self.decorate_varying(variable, varying);
        self.entry.mention(Variable { id: variable, class, form })
    }

    /// The type as it is declared, but made of `scalar`.
    pub(super) fn numeric_type(&mut self, ty: &NumericType, scalar: Scalar) -> Stored {
        let mut vector = |lanes| {
            let stored = TypeId::vector(scalar, lanes);
            (self.ty(stored), Form::stored_as(stored, TypeId::vector(ty.scalar, lanes)))
        };
        let one = match (u16::from(ty.rows), u16::from(ty.columns)) {
            (1, lanes) | (lanes, 1) => vector(lanes),
            (rows, columns) if scalar.is_float() => (self.matrix_type(scalar, rows, columns), Form::Plain),
            (rows, columns) => {
                let row = vector(columns);
                self.arrayed(row, Some(rows.into()))
            }
        };
        ty.extents.iter().rfold(one, |element, &extent| self.arrayed(element, Some(extent)))
    }

    pub(super) fn arrayed(&mut self, (element_type, element): Stored, length: Option<u32>) -> Stored {
        let Some(length) = length else { return (element_type, element) };
        let ty = self.array_type(element_type, length);
        match element {
            Form::Plain => (ty, Form::Plain),
            _ => (ty, Form::Composite(self.composites.push(Composite::Array { ty, element }))),
        }
    }

    pub(super) fn decorate_interpolation(&mut self, variable: Word, modes: impl Iterator<Item = Decoration>) {
        for mode in modes {
            if mode == Decoration::Sample {
                self.require(Capability::SampleRateShading);
            }
            self.out.decorate(variable, mode, &[]);
        }
    }

    /// The decorations that built-in and located variables have in common.
    pub(super) fn decorate_varying(&mut self, variable: Word, varying: &Varying) {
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

pub(super) fn semantic_of(varying: &Varying) -> String {
    varying.element().map_or_else(|| varying.name.to_string(), Element::spelling)
}
