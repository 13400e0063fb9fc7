//! What a semantic means where it stands, and whether the type and the interpolation suit it.

use hilsa_core::{Scalar, Span, VaryingId};
use hilsa_interface::{
    Direction, Element, InlineOperands, Interpolation, Interpretation, NumericType, Role, SignaturePoint, SystemValue,
    Varying, VaryingType, VulkanSlot,
};
use hilsa_sema::{Attribute, Attributes, Modifiers, attributes};

use super::Entry;
use super::flatten::{Semantic, Site};
use crate::warnings;

pub(super) const INTERPOLATION_MODIFIERS: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NO_INTERPOLATION)
    .union(Modifiers::NO_PERSPECTIVE)
    .union(Modifiers::SAMPLE);

const RENDER_TARGETS: u32 = 8;
const MAX_SEMANTIC_LENGTH: usize = 64;

/// SPIR-V's decorations that say where a variable is.
const BUILT_IN: u32 = 11;
const LOCATION: u32 = 30;

/// Direct3D 9's names for system values.
const LEGACY_SEMANTICS: [(&str, SignaturePoint, SystemValue); 4] = [
    ("COLOR", SignaturePoint::PixelOut, SystemValue::Target),
    ("DEPTH", SignaturePoint::PixelOut, SystemValue::Depth),
    ("POSITION", SignaturePoint::VertexOut, SystemValue::Position),
    ("VPOS", SignaturePoint::PixelIn, SystemValue::Position),
];

/// The arguments of `vk::builtin`: SPIR-V's enumerant, the component types, and where each may stand.
const VULKAN_BUILT_INS: [(&str, u32, &[Scalar], &[SignaturePoint]); 7] = {
    use SignaturePoint::*;
    const INTEGER: &[Scalar] = &[Scalar::I32, Scalar::U32];
    const INPUTS: &[SignaturePoint] = &[
        VertexIn,
        PatchConstantIn,
        HullIn,
        HullPointIn,
        DomainIn,
        DomainPointIn,
        GeometryVertexIn,
        GeometryIn,
        PixelIn,
        ComputeIn,
        MeshIn,
    ];
    const VERTICES: &[SignaturePoint] = &[
        VertexOut,
        HullPointIn,
        HullPointOut,
        DomainPointIn,
        DomainOut,
        GeometryVertexIn,
        GeometryOut,
        PixelIn,
        MeshVertexOut,
    ];
    [
        ("PointSize", 1, &[Scalar::F32], VERTICES),
        ("HelperInvocation", 23, &[Scalar::Bool], &[PixelIn]),
        ("BaseVertex", 4424, INTEGER, &[VertexIn]),
        ("BaseInstance", 4425, INTEGER, &[VertexIn]),
        ("DrawIndex", 4426, INTEGER, &[VertexIn, MeshIn, ComputeIn]),
        ("DeviceIndex", 4438, INTEGER, INPUTS),
        ("ViewportMaskNV", 5253, &[Scalar::I32], &[MeshPrimitiveOut]),
    ]
};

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
    pub span: Span,
}

fn written_interpolation(modifiers: Modifiers) -> Interpolation {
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

impl<'a> Entry<'_, 'a> {
    /// The varying for a leaf. Its faults are reported, but do not stop it from being made.
    pub(super) fn element(&mut self, mut part: Part<'a>, site: Site) -> Varying {
        let is_legacy = |&(name, point, _): &_| point == site.point && part.semantic.name.eq_ignore_ascii_case(name);
        if let Some((.., value)) =
            LEGACY_SEMANTICS.into_iter().find(is_legacy).filter(|_| self.cx.options.legacy_semantics)
        {
            part.semantic.name = value.name();
        }
        let mut decorations = self.cx.decorations(part.attributes);
        let decorated = decorations.extract_if(.., |it| matches!(it.enumerant, BUILT_IN | LOCATION)).last();
        let vulkan = match decorated.as_ref().map(|it| (it.enumerant, &it.operands)) {
            Some((BUILT_IN, InlineOperands::Literals(words))) if words.len() == 1 => VulkanSlot::BuiltIn(words[0]),
            Some((_, InlineOperands::Literals(words))) if words.len() == 1 => {
                VulkanSlot::Location { location: words[0], component: None, index: None }
            }
            _ => self.vulkan_slot(&part, site.point),
        };
        let meaning = if matches!(vulkan, VulkanSlot::BuiltIn(_)) { None } else { self.meaning(&part, site.point) };
        let rows = part.ty.signature_size().0 / part.semantic.starts.len() as u32;
        let indices =
            part.semantic.starts.iter().flat_map(|&start| (0..rows).map(move |row| start.saturating_add(row)));
        let element = Element {
            semantic: part.semantic.name.into(),
            is_numbered: part.semantic.is_numbered,
            indices: indices.collect(),
            point: site.point,
            system_value: meaning.map(|(value, _)| value),
            interpretation: meaning.map_or(Interpretation::Arbitrary, |(_, interpretation)| interpretation),
        };
        self.check_element(&part, &element);
        let interpolation = self.interpolation(&part, &element);
        let is_named = |name: &String| name.eq_ignore_ascii_case(&element.spelling());
        let precise =
            part.modifiers.contains(Modifiers::PRECISE) || self.cx.options.precise_outputs.iter().any(is_named);
        // A built-in variable has no location, even if the source gives it one.
        let vulkan = if element.needs_location() { vulkan } else { VulkanSlot::Implied };
        let plain =
            Varying::new(part.name, site.direction, Role::Element(element), VaryingType::Numeric(part.ty), part.span);
        Varying { count: site.count, interpolation, stream: site.stream, precise, vulkan, decorations, ..plain }
    }

    /// Adds a scalar system value that the source does not declare.
    pub(super) fn add_implied(
        &mut self,
        value: SystemValue,
        index: u32,
        point: SignaturePoint,
        span: Span,
    ) -> VaryingId {
        let is_output = point == SignaturePoint::VertexOut;
        let scalar = if value.accepts(Scalar::U32) { Scalar::U32 } else { Scalar::F32 };
        let part = Part {
            name: value.name().into(),
            ty: NumericType { scalar, rows: 1, columns: 1, majorness: None, extents: Vec::new() },
            semantic: Semantic { name: value.name(), is_numbered: false, starts: vec![index] },
            modifiers: Modifiers::empty(),
            is_parameter: true,
            attributes: const { &Attributes { modifiers: Modifiers::empty(), list: Vec::new() } },
            span,
        };
        let varying =
            self.element(part, Site::new(point, if is_output { Direction::Output } else { Direction::Input }));
        self.add(varying)
    }

    /// `None` for plain data.
    fn meaning(&mut self, part: &Part, point: SignaturePoint) -> Option<(SystemValue, Interpretation)> {
        let (name, stage) = (part.semantic.name, self.stage);
        let value = SystemValue::from_name(name);
        let fault = match value.map(|value| (value, value.interpretation(point))) {
            Some((value, Some(_))) if self.cx.dialect.model < value.since() => {
                format!("`{name}` needs shader model {}", value.since())
            }
            Some((_, Some(Interpretation::Arbitrary))) => return None,
            Some((value, Some(interpretation))) => return Some((value, interpretation)),
            None if name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) => {
                format!("there is no system value `{name}`")
            }
            None if point.takes_user_semantics() => return None,
            _ => format!("a {stage} shader has no semantic `{name}` for `{}`", part.name),
        };
        self.error(part.span, fault);
        None
    }

    fn vulkan_slot(&mut self, part: &Part, point: SignaturePoint) -> VulkanSlot {
        let location = attributes!(part.attributes, Attribute::VkLocation(it) => *it).last();
        let index = attributes!(part.attributes, Attribute::VkIndex(it) => *it).last();
        if let Some((index, span)) = index
            && (point != SignaturePoint::PixelOut || index > 1 || location.is_none_or(|it| it.0 != 0))
        {
            self.error(span, "`vk::index` is 0 or 1, on a pixel shader's output with `vk::location(0)`");
        }
        let Some((name, span)) = attributes!(part.attributes, Attribute::VkBuiltin(it) => &**it).last() else {
            let index = index.map(|it| it.0);
            return location.map_or(VulkanSlot::Implied, |it| VulkanSlot::Location {
                location: it.0,
                component: None,
                index,
            });
        };
        let row = VULKAN_BUILT_INS.into_iter().find(|row| row.0 == name);
        match row {
            None => self.error(span, format!("`vk::builtin` does not know `{name}`")),
            _ if location.is_some() => self.error(span, "`vk::builtin` and `vk::location` exclude each other"),
            Some((.., scalars, _)) if !scalars.contains(&part.ty.scalar) || part.ty.columns > 1 => {
                self.error(span, format!("`{}` has the wrong type for `{name}`", part.name));
            }
            Some((.., points)) if !points.contains(&point) => {
                self.error(span, format!("a {} shader has no `{name}` for `{}`", self.stage, part.name));
            }
            _ => {}
        }
        VulkanSlot::BuiltIn(row.map_or(0, |row| row.1))
    }

    fn check_element(&mut self, part: &Part, element: &Element) {
        let (name, ty, semantic) = (&part.name, &part.ty, &element.semantic);
        if self.is_dxil() && ty.scalar.bits() == 64 {
            return self.error(part.span, format!("`{name}` is 64 bits wide, and cannot pass between stages in DXIL"));
        } else if self.is_dxil() && semantic.len() > MAX_SEMANTIC_LENGTH {
            return self.error(part.span, format!("a semantic has at most {MAX_SEMANTIC_LENGTH} characters"));
        }
        let Some(value) = element.system_value else { return };
        let is_thread_id =
            matches!(value, SystemValue::DispatchThreadId | SystemValue::GroupId | SystemValue::GroupThreadId);
        let index_limit = match value {
            SystemValue::Target => RENDER_TARGETS,
            SystemValue::Barycentrics => 2,
            SystemValue::ClipDistance | SystemValue::CullDistance => u32::MAX,
            _ => element.indices.len() as u32,
        };
        let is_whole = match value {
            SystemValue::Position => {
                ty.components() == 4 && element.indices.len() == 1
                    || !self.is_dxil() && element.point == SignaturePoint::PixelIn
            }
            SystemValue::Barycentrics => ty.components() == 3 || !self.is_dxil(),
            SystemValue::Target | SystemValue::ClipDistance | SystemValue::CullDistance => true,
            SystemValue::TessFactor | SystemValue::InsideTessFactor => true,
            _ => element.indices.len() == 1,
        };
        let width = value.max_components() + u32::from(is_thread_id);
        let fits_target = value == SystemValue::Target && !self.is_dxil();
        if !fits_target && (!value.accepts(ty.scalar) || ty.components() > width || !is_whole) {
            self.error(part.span, format!("`{}` must be {}", value.name(), value.expected_type()));
        } else if element.indices.iter().any(|&index| index >= index_limit)
            && (self.is_dxil() || fits_target || !element.interpretation.is_in_signature())
        {
            self.error(part.span, format!("the index of `{}` is at most {}", value.name(), index_limit - 1));
        } else if is_thread_id && (ty.scalar.is_signed() || ty.columns == 4) {
            let message = format!("`{}` should be a `uint`, `uint2` or `uint3`", value.name());
            self.cx.diagnostics.warn(&warnings::THREAD_ID_TYPE, part.span, message);
        }
    }

    fn interpolation(&mut self, part: &Part, element: &Element) -> Interpolation {
        use SignaturePoint::*;
        let is_noted = match element.point {
            VertexOut | PixelIn => true,
            VertexIn | PatchConstantIn | HullIn | PatchConstantOut | DomainIn | GeometryIn | PixelOut | ComputeIn
            | MeshIn => false,
            _ => self.is_dxil(),
        };
        let scalar = part.ty.scalar;
        let is_position = self.is_dxil() && element.system_value == Some(SystemValue::Position) && scalar.is_float();
        let must_vary = is_position || element.system_value == Some(SystemValue::Barycentrics);
        let must_be_flat = !scalar.is_float()
            || scalar == Scalar::F64 && element.point == PixelIn
            || element.point == MeshPrimitiveOut;
        // On a SPIR-V output the decoration has no effect, and DXC implies it only for a plain field or result.
        let implies_flat =
            self.is_dxil() || element.point == PixelIn || !part.is_parameter && part.ty.extents.is_empty();
        let written = written_interpolation(
            part.modifiers | if is_position { Modifiers::NO_PERSPECTIVE } else { Modifiers::empty() },
        );
        match written {
            _ if !is_noted => return Interpolation::Undefined,
            Interpolation::Undefined if must_be_flat && implies_flat => return Interpolation::Flat,
            Interpolation::Undefined if self.is_dxil() => return Interpolation::Linear,
            Interpolation::Flat if must_vary => {
                self.error(part.span, format!("`{}` cannot be `nointerpolation`", element.semantic));
            }
            Interpolation::Undefined | Interpolation::Flat => {}
            _ if must_be_flat && element.interpretation.is_in_signature() => {
                self.error(
                    part.span,
                    format!("`{}` cannot be interpolated: only `nointerpolation` suits it", part.name),
                );
            }
            _ => {}
        }
        written
    }
}
