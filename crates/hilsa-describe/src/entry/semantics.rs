//! What a semantic means where it stands, and whether the type suits it.

use hilsa_core::{Code, Scalar, Span, VaryingId};
use hilsa_interface::{
    Direction, Element, Interpretation, NumericType, Role, SignaturePoint, SystemValue, Varying, VaryingType,
    VulkanSlot,
};
use hilsa_sema::{Attributes, Modifiers};

use super::Entry;
use super::flatten::{Semantic, Site};
use crate::warnings;

const RENDER_TARGETS: u32 = 8;
const MAX_DXIL_SEMANTIC_LENGTH: usize = 64;

/// Direct3D 9's names for system values.
const LEGACY_SEMANTICS: [(&str, SignaturePoint, SystemValue); 4] = [
    ("COLOR", SignaturePoint::PixelOut, SystemValue::Target),
    ("DEPTH", SignaturePoint::PixelOut, SystemValue::Depth),
    ("POSITION", SignaturePoint::VertexOut, SystemValue::Position),
    ("VPOS", SignaturePoint::PixelIn, SystemValue::Position),
];

/// A leaf of a parameter, with all that it inherits.
pub(super) struct Part<'a> {
    pub name: String,
    pub ty: NumericType,
    pub semantic: Semantic<'a>,
    pub modifiers: Modifiers,
    /// Its own.
    pub attributes: &'a Attributes,
    /// Whether it is a whole parameter, and no field or result.
    pub is_parameter: bool,
    /// `unorm` or `snorm`.
    pub is_normalized: bool,
    pub span: Span,
}

impl Part<'_> {
    /// The semantic index of each row.
    fn indices(&self) -> Vec<u32> {
        let starts = &self.semantic.starts;
        let rows = self.ty.signature_size().0 / starts.len() as u32;
        starts.iter().flat_map(|&start| (0..rows).map(move |row| start.saturating_add(row))).collect()
    }
}

fn is_thread_id(value: SystemValue) -> bool {
    matches!(value, SystemValue::DispatchThreadId | SystemValue::GroupId | SystemValue::GroupThreadId)
}

impl<'a> Entry<'_, 'a> {
    /// The varying for a leaf. Its faults are reported, but do not stop it from being made.
    pub(super) fn varying(&mut self, part: Part<'a>, site: Site) -> Varying {
        let mut decorations = self.cx.decorations(part.attributes);
        let requested = self.vulkan_slot(&part, site.point, &mut decorations);
        let element = self.element(&part, site.point, matches!(requested, VulkanSlot::BuiltIn(_)));
        let interpolation = self.interpolation(&part, &element);
        let is_listed = self.cx.options.precise_outputs.iter().any(|it| it.eq_ignore_ascii_case(&element.spelling()));
        // A system value that is a built-in variable has no location, even if the source gives it one.
        let vulkan = if element.needs_location() { requested } else { VulkanSlot::Implied };
        Varying {
            count: site.count,
            stream: site.stream,
            precise: is_listed || part.modifiers.contains(Modifiers::PRECISE),
            interpolation,
            vulkan,
            decorations,
            ..Varying::new(
                part.name,
                site.point.direction(),
                Role::Element(element),
                VaryingType::Numeric(part.ty),
                part.span,
            )
        }
    }

    /// Adds a scalar system value that the source does not declare.
    pub(super) fn add_implied(&mut self, value: SystemValue, index: u32, site: Site, span: Span) -> VaryingId {
        let scalar = if value.accepts(Scalar::U32) { Scalar::U32 } else { Scalar::F32 };
        let part = Part {
            name: value.name().into(),
            ty: NumericType { scalar, rows: 1, columns: 1, majorness: None, extents: Vec::new() },
            semantic: Semantic { name: value.name(), is_numbered: false, span, starts: vec![index] },
            modifiers: Modifiers::empty(),
            is_parameter: true,
            is_normalized: false,
            attributes: const { &Attributes { modifiers: Modifiers::empty(), list: Vec::new() } },
            span,
        };
        let varying = self.varying(part, site);
        self.add(varying)
    }

    /// The semantic of one of Vulkan's own built-in variables is only a name.
    fn element(&mut self, part: &Part, point: SignaturePoint, is_built_in: bool) -> Element {
        let name = self.modern_name(part.semantic.name, point);
        let meaning = if is_built_in { None } else { self.meaning(name, part, point) };
        let element = Element {
            semantic: name.into(),
            is_numbered: part.semantic.is_numbered,
            indices: part.indices(),
            point,
            system_value: meaning.map(|(value, _)| value),
            interpretation: meaning.map_or(Interpretation::Arbitrary, |(_, interpretation)| interpretation),
        };
        if self.has_signatures() && part.ty.scalar.bits() == 64 {
            self.error(
                Code::InvalidVaryingType,
                part.span,
                format!("`{}` is 64 bits wide, and cannot pass between stages in DXIL", part.name),
            );
        } else if self.has_signatures() && name.len() > MAX_DXIL_SEMANTIC_LENGTH {
            self.error(
                Code::InvalidSemantic,
                part.span,
                format!("a semantic has at most {MAX_DXIL_SEMANTIC_LENGTH} characters"),
            );
        } else if let Some(value) = element.system_value {
            self.check_system_value(value, part, &element);
        }
        element
    }

    fn modern_name<'n>(&self, written: &'n str, point: SignaturePoint) -> &'n str {
        let legacy = LEGACY_SEMANTICS.iter().find(|(name, at, _)| *at == point && written.eq_ignore_ascii_case(name));
        legacy.filter(|_| self.cx.options.legacy_semantics).map_or(written, |(.., value)| value.name())
    }

    /// `None` for plain data.
    fn meaning(&mut self, name: &str, part: &Part, point: SignaturePoint) -> Option<(SystemValue, Interpretation)> {
        let fault = match SystemValue::from_name(name).map(|value| (value, value.interpretation(point))) {
            Some((value, Some(_))) if self.cx.dialect.model < value.since() => {
                format!("`{name}` needs shader model {}", value.since())
            }
            Some((_, Some(Interpretation::Arbitrary))) => return None,
            Some((value, Some(interpretation))) => return Some((value, interpretation)),
            None if name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) => {
                format!("there is no system value `{name}`")
            }
            None if point.takes_user_semantics() => return None,
            _ => {
                let side = if point.direction() == Direction::Input { "input" } else { "output" };
                format!("`{name}` is no {side} of a {} shader", self.stage)
            }
        };
        self.error(Code::InvalidSemantic, part.semantic.span, fault);
        None
    }

    fn check_system_value(&mut self, value: SystemValue, part: &Part, element: &Element) {
        let (name, ty) = (value.name(), &part.ty);
        if !self.suits(value, ty, element) {
            self.error(
                Code::InvalidSemantic,
                part.semantic.span,
                format!("`{name}` must be {}", value.expected_type()),
            );
        } else if value == SystemValue::Target && self.has_signatures() && ty.signature_size().0 > ty.elements() {
            self.error(
                Code::InvalidSemantic,
                part.semantic.span,
                format!("for Direct3D, `{name}` can be an array but not a matrix"),
            );
        } else if element.is_numbered && (is_thread_id(value) || value == SystemValue::GroupIndex) {
            self.error(Code::InvalidSemantic, part.semantic.span, format!("`{name}` takes no index"));
        } else if let Some(last) = self.last_index(value, element)
            && element.indices.iter().any(|&index| index > last)
        {
            self.error(Code::InvalidSemantic, part.semantic.span, format!("the index of `{name}` is at most {last}"));
        } else if is_thread_id(value) && (ty.scalar.is_signed() || ty.columns == 4) {
            let message = format!("`{name}` should be a `uint`, `uint2` or `uint3`");
            self.cx.diagnostics.warn(warnings::THREAD_ID_TYPE, part.semantic.span, message);
        }
    }

    /// Whether a system value can have this type. SPIR-V lets a pixel shader read only some components of an input.
    fn suits(&self, value: SystemValue, ty: &NumericType, element: &Element) -> bool {
        use SystemValue::*;
        let (components, is_one_row) = (ty.components(), element.indices.len() == 1);
        let may_be_partial = !self.has_signatures() && element.point == SignaturePoint::PixelIn;
        let has_shape = match value {
            Target if !self.has_signatures() => return true,
            Target | ClipDistance | CullDistance | TessFactor | InsideTessFactor => {
                components <= value.max_components()
            }
            Position | Barycentrics if !may_be_partial => is_one_row && components == value.max_components(),
            _ => is_one_row && components <= value.max_components() + u32::from(is_thread_id(value)),
        };
        // The validator lets other integers be narrow.
        let needs_word = self.has_signatures()
            && matches!(value, IsFrontFace | Coverage)
            && element.interpretation.is_in_signature();
        let is_narrow = ty.scalar.is_min_precision() || ty.scalar.bits() == 16;
        has_shape && value.accepts(ty.scalar) && !(needs_word && is_narrow)
    }

    /// The highest semantic index that a system value may have, if there is one.
    fn last_index(&self, value: SystemValue, element: &Element) -> Option<u32> {
        match value {
            SystemValue::Target => Some(RENDER_TARGETS - 1),
            SystemValue::Barycentrics => Some(1),
            SystemValue::ClipDistance | SystemValue::CullDistance => None,
            _ if !self.has_signatures() && element.interpretation.is_in_signature() => None,
            _ => Some(element.indices.len() as u32 - 1),
        }
    }
}
