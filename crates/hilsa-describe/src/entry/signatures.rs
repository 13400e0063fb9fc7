//! The rules that concern several elements of a signature at once.

use hilsa_core::{Code, Diagnostic, Stage};
use hilsa_interface::{Direction, Domain, Element, Interpolation, NumericType, StageSettings, SystemValue, Varying};
use rustc_hash::FxHashMap;

use super::Entry;

const MAX_GEOMETRY_SCALARS: u32 = 1024;

impl Entry<'_, '_> {
    pub(super) fn check_signatures(&mut self, settings: &StageSettings) {
        self.check_repeats();
        self.check_barycentrics();
        match settings {
            StageSettings::Hull(hull) => self.check_tess_factors(hull.domain, true),
            StageSettings::Domain(domain) => self.check_tess_factors(domain.domain, false),
            StageSettings::Geometry(geometry) if self.target().has_fixed_limits => {
                self.check_geometry_size(geometry.max_vertices)
            }
            _ => {}
        }
    }

    fn check_geometry_size(&mut self, max_vertices: u32) {
        let mut scalars_by_stream = [0u32; 4];
        for (_, output) in self.all().filter(|(_, it)| it.direction == Direction::Output) {
            scalars_by_stream[usize::from(output.stream)] += output.numeric().map_or(0, NumericType::components);
        }
        let scalars = scalars_by_stream.into_iter().fold(0, u32::max).saturating_mul(max_vertices);
        if scalars > MAX_GEOMETRY_SCALARS {
            let message = format!("a geometry shader writes at most {MAX_GEOMETRY_SCALARS} scalars, not {scalars}");
            self.error(Code::SignatureOverflow, self.function.span, message);
        }
    }

    /// Two semantics with the same key and index clash.
    fn key(&self, element: &Element) -> String {
        match element.system_value {
            Some(SystemValue::InnerCoverage) => SystemValue::Coverage.name().into(),
            Some(SystemValue::DepthLessEqual | SystemValue::DepthGreaterEqual) => SystemValue::Depth.name().into(),
            Some(value) => value.name().into(),
            None if self.has_signatures() => element.semantic.to_ascii_uppercase(),
            None => element.semantic.to_string(),
        }
    }

    fn check_repeats(&mut self) {
        // Nothing is laid out for a compute shader, so each parameter can read its own copy.
        if self.stage == Stage::Compute {
            return;
        }
        let (mut seen, mut faults) = (FxHashMap::default(), Vec::new());
        for (varying, element) in self.all().filter_map(|(_, it)| Some((it, it.element()?))) {
            // SPIR-V numbers variables, not rows.
            let indices = if self.has_signatures() { &element.indices[..] } else { &element.indices[..1] };
            let key = |index| (element.point, varying.stream, self.key(element), index);
            let Some(earlier) = indices.iter().find_map(|&index| seen.insert(key(index), varying)) else { continue };
            let (semantic, name, other) = (element.spelling(), &varying.name, &earlier.name);
            let message = format!("the semantic `{semantic}` of `{name}` clashes with that of `{other}`");
            // A system value that DXIL reads by an operation is a matter of the function, and of no signature.
            let is_intrinsic = self.has_signatures() && !element.interpretation.is_in_signature();
            let error = Diagnostic::error(
                Code::DuplicateSemantic,
                if is_intrinsic { self.function.span } else { varying.span },
                message,
            );
            faults.push(error.related(earlier.span, "the first one is here"));
        }
        faults.into_iter().for_each(|fault| self.cx.diagnostics.report(fault));
    }

    fn check_barycentrics(&mut self) {
        let has_perspective = |it: &Varying| {
            use Interpolation::*;
            !matches!(it.interpolation, NoPerspective | NoPerspectiveCentroid | NoPerspectiveSample)
        };
        let declared = self.all().filter(|(_, it)| it.system_value() == Some(SystemValue::Barycentrics));
        let declared: Vec<_> = declared.map(|(_, it)| (has_perspective(it), it.span)).collect();
        if let [(first, _), (second, span)] = declared[..]
            && first == second
        {
            self.error(
                Code::InvalidSemantic,
                span,
                "of two `SV_Barycentrics` inputs, exactly one must be `noperspective`",
            );
        }
    }

    fn check_tess_factors(&mut self, domain: Domain, are_required: bool) {
        let (edges, inside) = match domain {
            Domain::Isoline => (2, 0),
            Domain::Triangle => (3, 1),
            Domain::Quad => (4, 2),
        };
        for (value, expected) in [(SystemValue::TessFactor, edges), (SystemValue::InsideTessFactor, inside)] {
            let declared = self.all().find(|(_, it)| it.system_value() == Some(value));
            let found = declared.and_then(|(_, it)| Some((it.numeric()?.signature_size(), it.span)));
            let is_right = found.map_or(!are_required || expected == 0, |(size, _)| size == (expected, 1));
            if self.has_signatures() && !is_right && self.cx.diagnostics.error_count() == 0 {
                let span = found.map_or(self.function.span, |(_, span)| span);
                self.error(
                    Code::InvalidSemantic,
                    span,
                    format!("this domain needs {expected} values of `{}`, as an array of `float`", value.name()),
                );
            }
        }
    }
}
