//! Decides what each parameter of an entry point is to its stage.

use hilsa_core::op::NodeOp;
use hilsa_core::{Code, Diagnostic, NodeKind, Stage, VaryingId};
use hilsa_interface::{Direction, LayoutRule, Role, SignaturePoint, SystemValue, Varying, VaryingType};
use hilsa_sema::{Attribute, ExprId, Function, Local, Modifiers, Passing, Type, TypeId, attributes};

use super::Entry;
use super::flatten::{Declaration, Site};
use super::settings::input_primitive;
use crate::{Leaf, Port, PortKind, Step, Wiring, warnings};

const MAX_STREAMS: u8 = 4;

const MESH_KEYWORDS: [(Modifiers, &str); 4] = [
    (Modifiers::VERTICES, "vertices"),
    (Modifiers::PRIMITIVES, "primitives"),
    (Modifiers::INDICES, "indices"),
    (Modifiers::PAYLOAD, "payload"),
];

/// Where a stage's plain parameters come from, and where its plain outputs go.
fn points(stage: Stage, is_patch_constants: bool) -> (SignaturePoint, Option<SignaturePoint>) {
    use SignaturePoint::*;
    match stage {
        Stage::Vertex => (VertexIn, Some(VertexOut)),
        Stage::Hull if is_patch_constants => (PatchConstantIn, Some(PatchConstantOut)),
        Stage::Hull => (HullIn, Some(HullPointOut)),
        Stage::Domain => (DomainIn, Some(DomainOut)),
        Stage::Geometry => (GeometryIn, None),
        Stage::Pixel => (PixelIn, Some(PixelOut)),
        Stage::Mesh => (MeshIn, None),
        _ => (ComputeIn, None),
    }
}

/// What has been seen of a function's parameters so far.
#[derive(Default)]
struct Seen {
    is_patch_constants: bool,
    streams: u8,
    node_outputs: u16,
    mesh_keywords: Modifiers,
    /// An `InputPatch` and an `OutputPatch`.
    patches: [bool; 2],
}

impl<'a> Entry<'_, 'a> {
    pub(super) fn wire(&mut self, function: &'a Function, is_patch_constants: bool) -> Wiring {
        let mut seen = Seen { is_patch_constants, ..Seen::default() };
        let result = match function.result.unqualified() {
            TypeId::VOID => Port::default(),
            _ => self.plain(Declaration::result(function), Passing::Out, is_patch_constants),
        };
        let program = self.cx.program;
        let parameters =
            function.parameters.iter().map(|it| self.port(&program[it.local], it.passing, &mut seen)).collect();
        Wiring { parameters, result }
    }

    fn port(&mut self, local: &'a Local, passing: Passing, seen: &mut Seen) -> Port {
        let mesh_keyword = MESH_KEYWORDS.into_iter().find(|row| local.attributes.has(row.0));
        let port = match (self.cx.program.types.get(local.ty), mesh_keyword) {
            (_, Some(keyword)) => self.mesh_port(local, passing, keyword, seen),
            (Type::Patch { output, element, count }, _) => self.patch(local, output, element, count, seen),
            (Type::Node(kind, _), _) => self.node_port(kind, passing, seen),
            (Type::Stream(_, element), _) => self.stream(local, passing, element, seen),
            _ if self.stage == Stage::Geometry && input_primitive(local).is_some() => self.primitive(local),
            _ => Ok(self.plain(Declaration::parameter(local), passing, seen.is_patch_constants)),
        };
        port.unwrap_or_else(|fault| {
            self.error(Code::StageParameter, local.span, format!("`{}` {fault}", local.name));
            Port::default()
        })
    }

    fn node_port(&self, kind: NodeKind, passing: Passing, seen: &mut Seen) -> Result<Port, String> {
        let op = if self.stage != Stage::Node {
            return Err(format!("is a `{}`, which only a node shader can take", kind.type_name()));
        } else if passing == Passing::Out {
            return Err("is provided by the work graph, and cannot be an `out` parameter".into());
        } else if kind.contains(NodeKind::INPUT) {
            NodeOp::Input
        } else if kind.is_output() {
            seen.node_outputs = seen.node_outputs.saturating_add(1);
            NodeOp::Output(seen.node_outputs - 1)
        } else {
            return Err("holds records that only an output can allocate".into());
        };
        Ok(Port { kind: PortKind::Node(op), ..Port::default() })
    }

    fn plain(&mut self, declaration: Declaration<'a>, passing: Passing, is_patch_constants: bool) -> Port {
        let (input, output) = points(self.stage, is_patch_constants);
        let mut port = Port::default();
        if passing != Passing::Out {
            port.inputs = self.flatten(declaration, Site::new(input));
        }
        match output {
            _ if passing == Passing::In => {}
            Some(point @ SignaturePoint::HullPointOut) => {
                let count = self.output_points().map(|it| it.0);
                port.kind = PortKind::ControlPoint;
                port.outputs = self.flatten(declaration, Site { count, ..Site::new(point) });
            }
            Some(point) => port.outputs = self.flatten(declaration, Site::new(point)),
            None => {
                let message = format!("a {} shader cannot give a value through `{}`", self.stage, declaration.name);
                self.error(Code::StageParameter, declaration.span, message);
            }
        }
        port
    }

    /// The leaves of an array that holds one `element` for each vertex or primitive.
    fn each(&mut self, local: &'a Local, element: TypeId, count: u32, site: Site) -> Vec<Leaf> {
        let declaration = Declaration { ty: element, ..Declaration::parameter(local) };
        let mut leaves = self.flatten(declaration, Site { count: Some(count), ..site });
        leaves.iter_mut().for_each(|leaf| leaf.path.insert(0, Step::Each(count)));
        leaves
    }

    fn patch(
        &mut self,
        local: &'a Local,
        output: bool,
        element: TypeId,
        count: u32,
        seen: &mut Seen,
    ) -> Result<Port, String> {
        let mut site = match (self.stage, output) {
            (Stage::Hull, false) => Site::new(SignaturePoint::HullPointIn),
            (Stage::Hull, true) if seen.is_patch_constants => Site::new(SignaturePoint::HullPointOut),
            (Stage::Domain, _) => Site::new(SignaturePoint::DomainPointIn),
            (Stage::Geometry, false) => Site::new(SignaturePoint::GeometryVertexIn),
            _ => return Err(format!("is a patch that a {} shader cannot take", self.stage)),
        };
        if std::mem::replace(&mut seen.patches[usize::from(output)], true) {
            return Err("is a second patch of its kind".into());
        }
        site.is_shared = seen.is_patch_constants;
        let at_point = |it: &Varying| it.element().is_some_and(|element| element.point == site.point);
        let expected = self.all().find_map(|(_, it)| it.count.filter(|_| at_point(it)));
        if let Some(expected) = expected.filter(|&expected| expected != count) {
            return Err(format!("has {count} control points, but the hull shader's patch has {expected}"));
        }
        Ok(Port { inputs: self.each(local, element, count, site), ..Port::default() })
    }

    fn primitive(&mut self, local: &'a Local) -> Result<Port, String> {
        let vertices = input_primitive(local).map_or(0, |primitive| primitive.vertices());
        match self.cx.program.types.get(local.ty) {
            Type::Array(element, Some(length))
                if length == vertices || self.cx.program.types.leaf_count(element) == 0 =>
            {
                let site = Site::new(SignaturePoint::GeometryVertexIn);
                Ok(Port { inputs: self.each(local, element, length, site), ..Port::default() })
            }
            _ => Err(format!("must be an array of {vertices}, one for each vertex of its primitive")),
        }
    }

    fn stream(&mut self, local: &'a Local, passing: Passing, element: TypeId, seen: &mut Seen) -> Result<Port, String> {
        let stream = seen.streams;
        if self.stage != Stage::Geometry {
            return Err("is a stream, which only a geometry shader can take".into());
        } else if passing != Passing::InOut {
            return Err("is a stream, and must be an `inout` parameter".into());
        } else if stream == MAX_STREAMS {
            return Err(format!("is one stream too many: a geometry shader has at most {MAX_STREAMS}"));
        }
        seen.streams += 1;
        let site = Site { stream, ..Site::new(SignaturePoint::GeometryOut) };
        let outputs = self.flatten(Declaration { ty: element, ..Declaration::parameter(local) }, site);
        Ok(Port { kind: PortKind::Stream(stream), inputs: Vec::new(), outputs })
    }

    fn mesh_port(
        &mut self,
        local: &'a Local,
        passing: Passing,
        (modifier, keyword): (Modifiers, &str),
        seen: &mut Seen,
    ) -> Result<Port, String> {
        let (expected, direction) =
            if modifier == Modifiers::PAYLOAD { (Passing::In, "in") } else { (Passing::Out, "out") };
        if self.stage != Stage::Mesh {
            return Err(format!("is marked `{keyword}`, which is for mesh shaders"));
        } else if passing != expected {
            return Err(format!("must be declared `{direction} {keyword}`"));
        } else if seen.mesh_keywords.contains(modifier) {
            return Err(format!("is a second `{keyword}` parameter"));
        }
        seen.mesh_keywords |= modifier;
        if modifier == Modifiers::PAYLOAD {
            return self.record(local, Direction::Input, Role::MeshPayload);
        }
        let types = &self.cx.program.types;
        let (element, count) = match types.get(local.ty) {
            Type::Array(element, Some(count)) if types.innermost(element) == element => (element, count),
            _ => return Err("must be an array of one dimension".into()),
        };
        let outputs = if modifier == Modifiers::INDICES {
            let ty = VaryingType::Numeric(self.cx.numeric_type(element).ok_or("must be an array of `uint` vectors")?);
            let indices = Varying::new(&*local.name, Direction::Output, Role::PrimitiveIndices, ty, local.span);
            vec![Leaf { varying: self.add(Varying { count: Some(count), ..indices }), path: vec![Step::Each(count)] }]
        } else {
            let point = if modifier == Modifiers::VERTICES {
                SignaturePoint::MeshVertexOut
            } else {
                SignaturePoint::MeshPrimitiveOut
            };
            self.each(local, element, count, Site::new(point))
        };
        Ok(Port { kind: PortKind::MeshOutput, inputs: Vec::new(), outputs })
    }

    fn record(&mut self, local: &Local, direction: Direction, role: Role) -> Result<Port, String> {
        let types = &self.cx.program.types;
        if types.as_struct(local.ty).is_none_or(|record| record.is_intangible) {
            return Err("must be a struct without resources".into());
        }
        if types.long_vector_within(&self.cx.dialect, local.ty).is_some() {
            return Err("cannot hold a long vector".into());
        }
        if role == Role::RayPayload && self.cx.has_payload_qualifiers() && !self.cx.is_ray_payload(local.ty) {
            return Err("must be a struct marked `[raypayload]`, since payload access qualifiers are in force".into());
        }
        let ty = VaryingType::Record(self.cx.out.contents(types, local.ty, LayoutRule::Natural));
        let varying = self.add(Varying::new(&*local.name, direction, role, ty, local.span));
        Ok(Port { kind: PortKind::Record(varying), ..Port::default() })
    }

    pub(super) fn wire_ray_stage(&mut self) -> Wiring {
        let (function, stage) = (self.function, self.stage);
        let (roles, form): (&[Role], _) = match stage {
            Stage::AnyHit | Stage::ClosestHit => {
                (&[Role::RayPayload, Role::HitAttributes], "a payload and hit attributes")
            }
            Stage::Miss => (&[Role::RayPayload], "a payload"),
            Stage::Callable => (&[Role::CallableData], "one parameter"),
            _ => (&[], "no parameters"),
        };
        if function.result.unqualified() != TypeId::VOID || function.parameters.len() != roles.len() {
            self.error(
                Code::StageParameter,
                function.span,
                format!("a {stage} shader takes {form} and returns nothing"),
            );
        }
        let port = |(parameter, role): (&hilsa_sema::Parameter, &Role)| {
            let local = &self.cx.program[parameter.local];
            let port = match (role, parameter.passing) {
                (Role::HitAttributes, Passing::In) => self.record(local, Direction::Input, role.clone()),
                (Role::HitAttributes, _) => Err("must be an `in` parameter".into()),
                (_, Passing::InOut) => self.record(local, Direction::InOut, role.clone()),
                _ => Err("must be an `inout` parameter".into()),
            };
            port.map_err(|fault| self.error(Code::StageParameter, local.span, format!("`{}` {fault}", local.name)))
                .unwrap_or_default()
        };
        Wiring { parameters: function.parameters.iter().zip(roles).map(port).collect(), result: Port::default() }
    }

    /// Adds one clip distance for each plane of `[clipplanes]`.
    pub(super) fn clip_planes(&mut self) -> Vec<(ExprId, VaryingId)> {
        let written = attributes!(self.function.attributes, Attribute::ClipPlanes(it) => *it).last();
        let Some((planes, span)) = written.filter(|_| self.stage == Stage::Vertex) else { return Vec::new() };
        if !self.target().has_clip_planes {
            let warning =
                Diagnostic::warning(warnings::IGNORED_ATTRIBUTE, span, "`clipplanes` has no effect on SPIR-V");
            self.cx.diagnostics.report(warning.help("write `SV_ClipDistance` instead"));
            return Vec::new();
        }
        if !self.all().any(|(_, it)| it.system_value() == Some(SystemValue::Position)) {
            self.error(Code::StageAttribute, self.function.span, "`clipplanes` needs an `SV_Position` output");
        }
        let planes = &self.cx.program[planes];
        let site = Site::new(SignaturePoint::VertexOut);
        let distance = |(index, &plane)| (plane, self.add_implied(SystemValue::ClipDistance, index, site, span));
        (0..).zip(planes).map(distance).collect()
    }
}
