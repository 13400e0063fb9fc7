//! An entry point's settings and signatures, from its record.

use hilsa_bitcode as ll;
use hilsa_core::{EntryId, Number, Scalar, Span, Stage, Stages, VaryingId};
use hilsa_interface::{
    Direction, Domain, DomainSettings, Element, EntryPoint, GeometrySettings, HullSettings, InputPrimitive, Interface,
    Interpolation, Interpretation, MeshSettings, NumericType, PackedAt, Partitioning, PixelSettings, Role,
    SignaturePoint, StageSettings, SystemValue, TessellatorOutput, Topology, Varying, VaryingType, VulkanEntry,
    WaveSize,
};

use super::fault::{Fault, Result};
use super::layouts::LayoutReader;
use super::library::{EntryRecord, Library};
use crate::analysis::ShaderFlags;
use crate::metadata::tags::{attribute, element, entry as tag};
use crate::ops::shader_kind;
use crate::reflection::node::Node;
use crate::signature::{Side, scalar_of_component};
use crate::stage;
use crate::symbol::unmangled;

const SIGNATURE_ROWS: u32 = 32;
/// More than any stage allows of threads, vertices or primitives.
const MAX_COUNT: u32 = 1024;

const INTERPOLATIONS: [Interpolation; 8] = {
    use Interpolation::*;
    [Undefined, Flat, Linear, LinearCentroid, NoPerspective, NoPerspectiveCentroid, LinearSample, NoPerspectiveSample]
};
const TOPOLOGIES: [Topology; 3] = [Topology::Point, Topology::Line, Topology::Triangle];
const DOMAINS: [Domain; 3] = [Domain::Isoline, Domain::Triangle, Domain::Quad];
const PARTITIONINGS: [Partitioning; 4] =
    [Partitioning::Integer, Partitioning::Pow2, Partitioning::FractionalOdd, Partitioning::FractionalEven];
const TESSELLATOR_OUTPUTS: [TessellatorOutput; 4] = {
    use TessellatorOutput::*;
    [Point, Line, Clockwise, CounterClockwise]
};

/// The points of each stage's signatures, in the order of [`Side`].
const POINTS: [(Stage, &[SignaturePoint]); 6] = {
    use SignaturePoint::*;
    [
        (Stage::Vertex, &[VertexIn, VertexOut]),
        (Stage::Hull, &[HullPointIn, HullPointOut, PatchConstantOut]),
        (Stage::Domain, &[DomainPointIn, DomainOut, DomainIn]),
        (Stage::Geometry, &[GeometryVertexIn, GeometryOut]),
        (Stage::Pixel, &[PixelIn, PixelOut]),
        (Stage::Mesh, &[MeshIn, MeshVertexOut, MeshPrimitiveOut]),
    ]
};

pub(super) fn stage_of(record: EntryRecord) -> Result<Stage> {
    let kind = record.properties.tagged(tag::KIND).number().ok_or(Fault::Damaged)?;
    let stage = Stage::all().find(|&stage| stage != Stage::Node && shader_kind(Some(stage)) == kind);
    stage.ok_or_else(|| Fault::unsupported("a work graph's node"))
}

/// Adds the entry point under the name `symbol`.
pub(super) fn add(interface: &mut Interface, library: &Library, record: EntryRecord, symbol: &str) -> Result<EntryId> {
    let stage = stage_of(record)?;
    let mut reader = EntryReader { interface, library, record, stage, varyings: Vec::new() };
    let point = reader.entry_point(symbol).ok_or(Fault::Damaged)?;
    Ok(interface.add_entry(point))
}

/// The item of a list that DXIL counts from one.
fn from_one<T: Copy>(list: &[T], node: Node) -> Option<T> {
    list.get(node.number()?.checked_sub(1)? as usize).copied()
}

fn count(node: Node) -> Option<u32> {
    node.number().filter(|&count| count <= MAX_COUNT)
}

struct EntryReader<'a, 'l> {
    interface: &'a mut Interface,
    library: &'l Library,
    record: EntryRecord<'l>,
    stage: Stage,
    varyings: Vec<VaryingId>,
}

impl EntryReader<'_, '_> {
    fn entry_point(&mut self, symbol: &str) -> Option<EntryPoint> {
        let EntryRecord { function, signatures, properties } = self.record;
        for side in Side::ALL {
            signatures.at(side as usize).items().try_for_each(|element| self.element(side, element))?;
        }
        self.records()?;
        let group = match self.stage {
            Stage::Mesh => properties.tagged(tag::MESH).at(0),
            Stage::Amplification => properties.tagged(tag::AMPLIFICATION).at(0),
            _ => properties.tagged(tag::THREADS),
        };
        let threads = || Some([count(group.at(0))?, count(group.at(1))?, count(group.at(2))?]);
        let wave_size = [tag::WAVE_SIZE, tag::WAVE_SIZE_RANGE].into_iter().find_map(|tag| {
            let size = |position| count(properties.tagged(tag).at(position)).filter(|&size| size != 0);
            Some(WaveSize { min: size(0)?, max: size(1), preferred: size(2) })
        });
        Some(EntryPoint {
            name: unmangled(symbol).into(),
            symbol: symbol.into(),
            stage: self.stage,
            settings: self.settings()?,
            threads: if Stages::GROUPED.contains(self.stage) { Some(threads()?) } else { None },
            wave_size,
            varyings: std::mem::take(&mut self.varyings),
            root_signature: None,
            waves_include_helpers: self.library.text_attribute(function, attribute::WAVES_INCLUDE_HELPERS).is_some(),
            vulkan: VulkanEntry::default(),
            span: Span::NONE,
        })
    }

    fn settings(&mut self) -> Option<StageSettings> {
        let properties = self.record.properties;
        Some(match self.stage {
            Stage::Pixel => {
                let flags = ShaderFlags::from_bits_retain(properties.tagged(tag::FLAGS).bits().unwrap_or(0));
                let early_depth_stencil = flags.contains(ShaderFlags::EARLY_DEPTH_STENCIL);
                StageSettings::Pixel(PixelSettings { early_depth_stencil })
            }
            Stage::Geometry => StageSettings::Geometry(geometry(properties.tagged(tag::GEOMETRY))?),
            Stage::Hull => StageSettings::Hull(self.hull(properties.tagged(tag::HULL))?),
            Stage::Domain => {
                let node = properties.tagged(tag::DOMAIN);
                let (domain, input_points) = (from_one(&DOMAINS, node.at(0))?, count(node.at(1))?);
                StageSettings::Domain(DomainSettings { domain, input_points })
            }
            Stage::Mesh => {
                let node = properties.tagged(tag::MESH);
                StageSettings::Mesh(MeshSettings {
                    max_vertices: count(node.at(1))?,
                    max_primitives: count(node.at(2))?,
                    topology: *TOPOLOGIES.get(node.at(3).number()? as usize)?,
                })
            }
            _ => StageSettings::None,
        })
    }

    fn hull(&mut self, node: Node) -> Option<HullSettings> {
        let (point, system_value) = (SignaturePoint::HullIn, SystemValue::OutputControlPointId);
        let index = NumericType { scalar: Scalar::U32, rows: 1, columns: 1, majorness: None, extents: Vec::new() };
        Some(HullSettings {
            patch_constant_symbol: self.library.symbol(self.record.patch_constants()?).into(),
            input_points: count(node.at(1))?,
            output_points: count(node.at(2))?,
            domain: from_one(&DOMAINS, node.at(3))?,
            partitioning: from_one(&PARTITIONINGS, node.at(4))?,
            output: from_one(&TESSELLATOR_OUTPUTS, node.at(5))?,
            max_tess_factor: Number::from_bits(Scalar::F32, node.at(6).bits()?),
            control_point_id: self.add(varying(system_value.name(), vec![0], (point, Some(system_value)), index)?),
        })
    }

    fn add(&mut self, varying: Varying) -> VaryingId {
        let id = self.interface.add_varying(varying);
        self.varyings.push(id);
        id
    }

    /// Code names an element by its position, so each becomes one varying.
    fn element(&mut self, side: Side, node: Node) -> Option<()> {
        let (name, kind) = (node.at(1).str()?, node.at(3).number()?);
        let system_value = if kind == 0 { None } else { Some(SystemValue::from_name(name)?) };
        let point = match (self.stage, side, system_value) {
            (Stage::Geometry, Side::Input, Some(SystemValue::PrimitiveId)) => SignaturePoint::GeometryIn,
            _ => *POINTS.iter().find(|row| row.0 == self.stage)?.1.get(side as usize)?,
        };
        let indices: Vec<_> = node.at(4).items().map(Node::number).collect::<Option<_>>()?;
        let rows = Some(indices.len() as u32).filter(|rows| (1..=SIGNATURE_ROWS).contains(rows))?;
        let columns = node.at(7).number().filter(|columns| (1..=4).contains(columns))?;
        let scalar = scalar_of_component(node.at(2).number()?, self.library.has_native_16bit())?;
        let extents = (rows > 1).then_some(rows).into_iter().collect();
        let ty = NumericType { scalar, rows: 1, columns: columns as u8, majorness: None, extents };
        let mut varying = varying(name, indices, (point, system_value), ty)?;
        varying.interpolation = *INTERPOLATIONS.get(node.at(5).number()? as usize)?;
        varying.stream = Some(node.at(10).tagged(element::STREAM).or_zero()).filter(|&stream| stream < 4)? as u8;
        let interpretation = varying.element().map(|it| it.interpretation).filter(|it| it.is_in_signature())?;
        if interpretation.is_packed() {
            let row = node.at(8).number().filter(|&row| row <= SIGNATURE_ROWS - rows)?;
            let column = node.at(9).number().filter(|&column| column <= 4 - columns)?;
            varying.packed = Some(PackedAt { row, column: column as u8 });
        }
        self.add(varying);
        Some(())
    }

    /// The varyings that are kept whole: a ray-tracing shader's parameters, or a mesh shader's payload.
    fn records(&mut self) -> Option<()> {
        let (module, function) = (&self.library.code, self.record.function);
        let payload_bytes = self.record.properties.tagged(tag::MESH).at(4).or_zero();
        if self.stage == Stage::Mesh && payload_bytes > 0 {
            let content = self.interface.layouts.opaque("", payload_bytes, 4);
            let ty = VaryingType::Record(content);
            self.add(Varying::new("payload", Direction::Input, Role::MeshPayload, ty, Span::NONE));
        }
        let first = if self.stage == Stage::Callable { Role::CallableData } else { Role::RayPayload };
        let mut roles =
            [("payload", Direction::InOut, first), ("attributes", Direction::Input, Role::HitAttributes)].into_iter();
        for &param in module.signature(function).1 {
            let (name, direction, role) = roles.next().filter(|_| Stages::RAY_TRACING.contains(self.stage))?;
            let &ll::Type::Pointer(content, _) = module.definition(param) else { return None };
            let mut reader = LayoutReader::new(module, self.library.has_native_16bit());
            let ty = VaryingType::Record(reader.record(&mut self.interface.layouts, content)?);
            self.add(Varying::new(name, direction, role, ty, Span::NONE));
        }
        Some(())
    }
}

fn varying(
    semantic: &str,
    indices: Vec<u32>,
    (point, system_value): (SignaturePoint, Option<SystemValue>),
    ty: NumericType,
) -> Option<Varying> {
    let interpretation = system_value.map_or(Some(Interpretation::Arbitrary), |value| value.interpretation(point))?;
    let element =
        Element { semantic: semantic.into(), is_numbered: false, indices, point, system_value, interpretation };
    Some(Varying::new(
        element.spelling(),
        point.direction(),
        Role::Element(element),
        VaryingType::Numeric(ty),
        Span::NONE,
    ))
}

fn geometry(node: Node) -> Option<GeometrySettings> {
    use InputPrimitive::*;
    let (max_vertices, instances) = (count(node.at(1))?, count(node.at(4))?);
    let streams = |topology| [0, 1, 2, 3].map(|stream| (node.at(2).or_zero() >> stream & 1 != 0).then_some(topology));
    let inputs =
        [Undefined, Point, Line, Triangle, LineAdjacent, TriangleAdjacent].into_iter().chain((1..=32).map(Patch));
    let settings =
        |input| TOPOLOGIES.map(|it| GeometrySettings { input, streams: streams(it), max_vertices, instances });
    let codes = |settings: &_| [stage::input_primitive(settings), stage::stream_topology(settings)].map(Some);
    inputs.flat_map(settings).find(|settings| codes(settings) == [node.at(0).number(), node.at(3).number()])
}
