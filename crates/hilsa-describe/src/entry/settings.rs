//! The fixed-function settings of each stage, from its attributes and the shape of its parameters.

use std::ops::RangeInclusive;

use hilsa_core::{Code, Diagnostic, Number, Scalar, Span, Stage, VaryingId};
use hilsa_interface::{
    Domain, DomainSettings, GeometrySettings, HullSettings, InputPrimitive, MeshSettings, Partitioning, PixelSettings,
    Role, SignaturePoint, StageSettings, SystemValue, TessellatorOutput, Topology, Varying,
};
use hilsa_sema::{Attribute, FunctionId, Local, Modifiers, StreamTopology, Type, attributes};

use super::Entry;
use super::flatten::Site;
use crate::{mangle, warnings};

const MAX_CONTROL_POINTS: u32 = 32;
const MAX_GEOMETRY_VERTICES: u32 = 1024;
const MAX_GEOMETRY_INSTANCES: u32 = 32;
const MAX_MESH_OUTPUTS: u32 = 256;
const TESS_FACTORS: RangeInclusive<f64> = 1.0..=64.0;

const DOMAINS: &[(&str, Domain)] = &[("isoline", Domain::Isoline), ("tri", Domain::Triangle), ("quad", Domain::Quad)];
const PARTITIONINGS: &[(&str, Partitioning)] = &[
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::Pow2),
    ("fractional_odd", Partitioning::FractionalOdd),
    ("fractional_even", Partitioning::FractionalEven),
];
const TESSELLATOR_OUTPUTS: &[(&str, TessellatorOutput)] = &[
    ("point", TessellatorOutput::Point),
    ("line", TessellatorOutput::Line),
    ("triangle_cw", TessellatorOutput::Clockwise),
    ("triangle_ccw", TessellatorOutput::CounterClockwise),
];
const MESH_TOPOLOGIES: &[(&str, Topology)] =
    &[("point", Topology::Point), ("line", Topology::Line), ("triangle", Topology::Triangle)];

const INPUT_PRIMITIVES: [(Modifiers, InputPrimitive); 5] = [
    (Modifiers::POINT, InputPrimitive::Point),
    (Modifiers::LINE, InputPrimitive::Line),
    (Modifiers::TRIANGLE, InputPrimitive::Triangle),
    (Modifiers::LINE_ADJACENCY, InputPrimitive::LineAdjacent),
    (Modifiers::TRIANGLE_ADJACENCY, InputPrimitive::TriangleAdjacent),
];

/// The primitive whose vertices a geometry shader's parameter holds, going by its keyword.
pub(super) fn input_primitive(parameter: &Local) -> Option<InputPrimitive> {
    INPUT_PRIMITIVES.iter().find(|row| parameter.attributes.has(row.0)).map(|row| row.1)
}

impl<'a> Entry<'_, 'a> {
    /// `None` after an error.
    pub(super) fn settings(&mut self, patch_constants: Option<FunctionId>) -> Option<StageSettings> {
        Some(match self.stage {
            Stage::Pixel => StageSettings::Pixel(PixelSettings {
                early_depth_stencil: self.function.attributes.has(Modifiers::EARLY_DEPTH_STENCIL),
            }),
            Stage::Geometry => StageSettings::Geometry(self.geometry()?),
            Stage::Hull => StageSettings::Hull(self.hull(patch_constants)?),
            Stage::Domain => StageSettings::Domain(DomainSettings {
                domain: self.domain()?,
                input_points: self.patch_size(true).or_else(|| self.patch_size(false)).unwrap_or(0),
            }),
            Stage::Mesh => StageSettings::Mesh(self.mesh()?),
            Stage::Node => StageSettings::Node(Box::new(self.node())),
            _ => StageSettings::None,
        })
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = &'a Local> + use<'a> {
        let program = self.cx.program;
        self.function.parameters.iter().map(|parameter| &program[parameter.local])
    }

    /// The meaning of a required attribute's string.
    fn choice<T: Copy>(&mut self, name: &str, found: Option<(&str, Span)>, choices: &[(&str, T)]) -> Option<T> {
        let (text, span) = self.required(name, found)?;
        let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        if chosen.is_none() {
            let words: Vec<_> = choices.iter().map(|(word, _)| format!("\"{word}\"")).collect();
            self.error(
                Code::StageAttribute,
                span,
                format!("the `{name}` of a {} shader is one of {}", self.stage, words.join(", ")),
            );
        }
        chosen.map(|&(_, meaning)| meaning)
    }

    /// Direct3D fixes such limits; Vulkan leaves them to the device.
    fn limited(&mut self, what: &str, (value, span): (u32, Span), range: RangeInclusive<u32>) -> u32 {
        if self.target().has_fixed_limits && !range.contains(&value) {
            self.error(
                Code::StageAttribute,
                span,
                format!("{what} must be from {} to {}, not {value}", range.start(), range.end()),
            );
        }
        value
    }

    fn domain(&mut self) -> Option<Domain> {
        self.choice("domain", attributes!(self.function.attributes, Attribute::Domain(it) => &**it).last(), DOMAINS)
    }

    fn topology<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let found = attributes!(self.function.attributes, Attribute::OutputTopology(it) => &**it).last();
        self.choice("outputtopology", found, choices)
    }

    /// The number of control points in the entry point's `OutputPatch` or `InputPatch`.
    fn patch_size(&mut self, of_output: bool) -> Option<u32> {
        let found = self.parameters().find_map(|local| match self.cx.program.types.get(local.ty) {
            Type::Patch { output, count, .. } if output == of_output => Some((count, local.span)),
            _ => None,
        })?;
        Some(self.limited("the size of a patch", found, 1..=MAX_CONTROL_POINTS))
    }

    pub(super) fn output_points(&self) -> Option<(u32, Span)> {
        attributes!(self.function.attributes, Attribute::OutputControlPoints(it) => *it).last()
    }

    fn hull(&mut self, patch_constants: Option<FunctionId>) -> Option<HullSettings> {
        let attributes = &self.function.attributes;
        let domain = self.domain();
        let scheme = attributes!(attributes, Attribute::Partitioning(it) => &**it).last();
        let partitioning = self.choice("partitioning", scheme, PARTITIONINGS);
        let output = self.topology(TESSELLATOR_OUTPUTS);
        let output_points = self.required("outputcontrolpoints", self.output_points());
        let patch_constants = self.required("patchconstantfunc", patch_constants.map(|id| (id, Span::NONE)));
        let (domain, output) = (domain?, output?);
        let is_line = output == TessellatorOutput::Line;
        if self.target().is_validated && output != TessellatorOutput::Point && is_line != (domain == Domain::Isoline) {
            self.error(
                Code::StageAttribute,
                self.function.span,
                "the isoline domain gives points or lines, the others points or triangles",
            );
        }
        let largest = attributes!(attributes, Attribute::MaxTessFactor(it) => it.to_f64()).last();
        if let Some((_, span)) =
            largest.filter(|(factor, _)| self.target().has_fixed_limits && !TESS_FACTORS.contains(factor))
        {
            self.error(
                Code::StageAttribute,
                span,
                format!("`maxtessfactor` must be from {} to {}", TESS_FACTORS.start(), TESS_FACTORS.end()),
            );
        }
        Some(HullSettings {
            domain,
            partitioning: partitioning?,
            output,
            input_points: self.patch_size(false).unwrap_or(1),
            output_points: self.limited("`outputcontrolpoints`", output_points?, 1..=MAX_CONTROL_POINTS),
            max_tess_factor: Number::float(Scalar::F32, largest.map_or(*TESS_FACTORS.end(), |it| it.0)),
            control_point_id: self.control_point_id(),
            patch_constant_symbol: mangle(self.cx.program, patch_constants?.0).into(),
        })
    }

    fn control_point_id(&mut self) -> VaryingId {
        let is_it = |varying: &Varying| {
            varying.system_value() == Some(SystemValue::OutputControlPointId)
                && varying.numeric().is_some_and(|ty| ty.scalar == Scalar::U32 && ty.extents.is_empty())
        };
        let declared = self.all().find(|(_, varying)| is_it(varying)).map(|(id, _)| id);
        let span = self.function.span;
        declared.unwrap_or_else(|| {
            self.add_implied(SystemValue::OutputControlPointId, 0, Site::new(SignaturePoint::HullIn), span)
        })
    }

    fn geometry(&mut self) -> Option<GeometrySettings> {
        let attributes = &self.function.attributes;
        let max_vertices = attributes!(attributes, Attribute::MaxVertexCount(it) => *it).last();
        let max_vertices = self.required("maxvertexcount", max_vertices)?;
        let instances = attributes!(attributes, Attribute::Instance(it) => *it).last().unwrap_or((1, Span::NONE));
        let declared = self.parameters().filter_map(|local| match self.cx.program.types.get(local.ty) {
            Type::Stream(StreamTopology::Point, _) => Some(Topology::Point),
            Type::Stream(StreamTopology::Line, _) => Some(Topology::Line),
            Type::Stream(StreamTopology::Triangle, _) => Some(Topology::Triangle),
            _ => None,
        });
        let mut streams = [None; 4];
        streams.iter_mut().zip(declared).for_each(|(stream, topology)| *stream = Some(topology));
        if streams[1].is_some() && streams.iter().flatten().any(|&topology| topology != Topology::Point) {
            self.error(
                Code::StageParameter,
                self.function.span,
                "a geometry shader with several streams can only write points",
            );
        }
        Some(GeometrySettings {
            input: self.geometry_input(),
            streams,
            max_vertices: self.limited("`maxvertexcount`", max_vertices, 0..=MAX_GEOMETRY_VERTICES),
            instances: self.limited("`instance`", instances, 1..=MAX_GEOMETRY_INSTANCES),
        })
    }

    fn geometry_input(&mut self) -> InputPrimitive {
        let mut input = self.patch_size(false).map(|points| InputPrimitive::Patch(points as u8));
        for local in self.parameters() {
            if let Some(primitive) = input_primitive(local)
                && *input.get_or_insert(primitive) != primitive
            {
                self.error(
                    Code::StageParameter,
                    local.span,
                    format!("`{}` is of another primitive than an earlier parameter", local.name),
                );
            }
        }
        input.unwrap_or_else(|| {
            let message = "no parameter says which primitive this geometry shader takes";
            let warning = Diagnostic::warning(warnings::UNDEFINED_PRIMITIVE, self.function.span, message);
            self.cx.diagnostics.report(warning.help("add one such as `triangle Vertex input[3]`"));
            InputPrimitive::Undefined
        })
    }

    fn mesh(&mut self) -> Option<MeshSettings> {
        let topology = self.topology(MESH_TOPOLOGIES)?;
        let vertices = self.mesh_array(Modifiers::VERTICES, "the number of vertices");
        let indices = self.mesh_array(Modifiers::INDICES, "the number of primitives");
        let primitives = self.mesh_array(Modifiers::PRIMITIVES, "the number of primitives");
        if let (Some(indices), Some(primitives)) = (indices, primitives)
            && indices != primitives
        {
            let message =
                format!("the mesh shader has `indices` for {indices} primitives, but outputs for {primitives}");
            self.error(Code::StageParameter, self.function.span, message);
        }
        let declares = |modifier| self.parameters().any(|local| local.attributes.has(modifier));
        if !(self.has_signatures() || declares(Modifiers::VERTICES) && declares(Modifiers::INDICES)) {
            self.error(
                Code::StageParameter,
                self.function.span,
                "a mesh shader needs both an `out vertices` and an `out indices` array",
            );
        }
        self.check_indices(topology);
        Some(MeshSettings {
            topology,
            max_vertices: vertices.unwrap_or(0),
            max_primitives: indices.or(primitives).unwrap_or(0),
        })
    }

    /// The length of the mesh shader's output with this keyword.
    fn mesh_array(&mut self, keyword: Modifiers, what: &str) -> Option<u32> {
        let local = self.parameters().find(|local| local.attributes.has(keyword))?;
        let Type::Array(_, length) = self.cx.program.types.get(local.ty) else { return None };
        Some(self.limited(what, (length?, local.span), 0..=MAX_MESH_OUTPUTS))
    }

    fn check_indices(&mut self, topology: Topology) {
        let corners = match topology {
            Topology::Point if !self.target().has_mesh_points => {
                let message = "Direct3D's mesh shaders cannot draw points, so the topology is left undefined";
                self.cx.diagnostics.warn(warnings::UNDEFINED_PRIMITIVE, self.function.span, message);
                2..=3
            }
            Topology::Point => 1..=1,
            Topology::Line => 2..=2,
            Topology::Triangle => 3..=3,
        };
        let suits =
            |it: &Varying| it.numeric().is_some_and(|ty| ty.scalar == Scalar::U32 && corners.contains(&ty.columns));
        let wrong = self.all().find(|(_, it)| it.role == Role::PrimitiveIndices && !suits(it)).map(|(_, it)| it.span);
        if let Some(span) = wrong {
            self.error(
                Code::StageParameter,
                span,
                format!("with this topology, each element of `indices` is a `uint{}`", corners.end()),
            );
        }
    }
}
