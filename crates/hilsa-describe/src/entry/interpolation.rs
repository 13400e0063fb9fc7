//! How each varying is interpolated across a primitive.

use hilsa_core::{Code, Legacy, Scalar};
use hilsa_interface::{Element, Interpolation, SignaturePoint, SystemValue};
use hilsa_sema::Modifiers;

use super::Entry;
use super::semantics::Part;

pub(super) const INTERPOLATION_MODIFIERS: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NO_INTERPOLATION)
    .union(Modifiers::NO_PERSPECTIVE)
    .union(Modifiers::SAMPLE);

/// `sample` outranks `centroid`.
fn written(modifiers: Modifiers) -> Interpolation {
    let has = |modifier| modifiers.intersects(modifier);
    match (has(Modifiers::NO_PERSPECTIVE), has(Modifiers::SAMPLE), has(Modifiers::CENTROID)) {
        _ if has(Modifiers::NO_INTERPOLATION) => Interpolation::Flat,
        _ if !has(INTERPOLATION_MODIFIERS) => Interpolation::Undefined,
        (false, true, _) => Interpolation::LinearSample,
        (false, _, true) => Interpolation::LinearCentroid,
        (false, ..) => Interpolation::Linear,
        (true, true, _) => Interpolation::NoPerspectiveSample,
        (true, _, true) => Interpolation::NoPerspectiveCentroid,
        (true, ..) => Interpolation::NoPerspective,
    }
}

fn must_be_flat(scalar: Scalar, point: SignaturePoint) -> bool {
    !scalar.is_float()
        || scalar == Scalar::F64 && point == SignaturePoint::PixelIn
        || point == SignaturePoint::MeshPrimitiveOut
}

impl Entry<'_, '_> {
    pub(super) fn interpolation(&mut self, part: &Part, element: &Element) -> Interpolation {
        if !self.states_interpolation(element.point) {
            return Interpolation::Undefined;
        }
        let is_position =
            self.has_signatures() && element.system_value == Some(SystemValue::Position) && part.ty.scalar.is_float();
        let mut modifiers = part.modifiers;
        if is_position {
            modifiers |= Modifiers::NO_PERSPECTIVE;
        }
        let mode = written(modifiers);
        match mode {
            Interpolation::Undefined => return self.implied(part, element.point),
            Interpolation::Flat if is_position || element.system_value == Some(SystemValue::Barycentrics) => {
                self.error(
                    Code::InvalidInterpolation,
                    part.span,
                    format!("`{}` cannot be `nointerpolation`", element.semantic),
                );
            }
            Interpolation::Flat => {}
            _ if !self.has_signatures() && part.is_parameter && element.point != SignaturePoint::PixelIn => {}
            _ if must_be_flat(part.ty.scalar, element.point) && element.interpretation.is_in_signature() => {
                let message = format!("`{}` cannot be interpolated: only `nointerpolation` suits it", part.name);
                self.error(Code::InvalidInterpolation, part.span, message);
            }
            _ => {}
        }
        mode
    }

    /// DXIL states it wherever a vertex passes on its way to the rasteriser; DXC's SPIR-V at the two ends alone.
    fn states_interpolation(&self, point: SignaturePoint) -> bool {
        if self.has_signatures() {
            point.carries_vertices() || point == SignaturePoint::MeshPrimitiveOut
        } else {
            matches!(point, SignaturePoint::VertexOut | SignaturePoint::MeshVertexOut | SignaturePoint::PixelIn)
        }
    }

    /// The mode where the source gives none.
    fn implied(&self, part: &Part, point: SignaturePoint) -> Interpolation {
        // On a SPIR-V output the decoration has no effect, and DXC adds it only to a plain field or result.
        let is_decorated = point == SignaturePoint::PixelIn || !part.is_parameter && part.ty.extents.is_empty();
        let is_held_flat = part.is_normalized && self.cx.dialect.has(Legacy::FlatNormalizedVaryings);
        match (is_held_flat || must_be_flat(part.ty.scalar, point), self.has_signatures()) {
            (true, true) => Interpolation::Flat,
            (false, true) => Interpolation::Linear,
            (true, false) if is_decorated => Interpolation::Flat,
            (_, false) => Interpolation::Undefined,
        }
    }
}
