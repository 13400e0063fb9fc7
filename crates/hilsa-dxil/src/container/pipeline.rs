//! The part against which the runtime checks a pipeline state: PSV0.

use hilsa_core::{ResourceClass, ResourceId, ResourceKind, Span, Stage};
use hilsa_interface::{StageSettings, SystemValue};
use hilsa_rootsig::UsedResource;

use super::Fields;
use super::cursor::{Cursor, ReadError, Result};
use super::signature::register_type;
use crate::analysis::ShaderFlags;
use crate::ops::shader_kind;
use crate::program::{Entry, Program, Unit};
use crate::resources::{Range, kind_code};
use crate::signature::{Element, Side};
use crate::stage;
use crate::validator::Validator;

/// Without the name of the entry point, which validator 1.8 adds.
const INFO_BYTES: u32 = 48;
const RESOURCE_BYTES: u32 = 24;
const ELEMENT_BYTES: u32 = 16;

pub(super) fn part(program: &Program, (entry, unit): (&Entry, &Unit), flags: ShaderFlags) -> Vec<u8> {
    let (point, signatures) = (entry.point, &entry.signatures);
    let mut tables = Tables { names: vec![0], ..Tables::default() };
    Side::ALL.iter().flat_map(|&side| signatures.list(side)).for_each(|element| tables.add_element(element));
    let name = (program.validator() >= Validator::V1_8).then(|| tables.add_name(&unit.symbol));
    tables.names.align();

    let mut out = Vec::new();
    out.words([INFO_BYTES + 4 * u32::from(name.is_some())].into_iter().chain(stage_info(program, entry, unit)));
    out.words(point.wave_size.map_or([0, u32::MAX], |size| [size.min, size.max.unwrap_or(size.min)]));
    out.extend([shader_kind(Some(point.stage)) as u8, flags.contains(ShaderFlags::VIEW_ID).into()]);
    out.extend(match &point.settings {
        StageSettings::Geometry(geometry) => (geometry.max_vertices as u16).to_le_bytes(),
        StageSettings::Mesh(mesh) => [signatures.rows(Side::Shared, 0) as u8, stage::mesh_topology(mesh) as u8],
        _ => [signatures.rows(Side::Shared, 0) as u8, 0],
    });
    out.extend(Side::ALL.map(|side| signatures.list(side).len() as u8));
    out.push(signatures.rows(Side::Input, 0) as u8);
    out.extend((0..4).map(|stream| signatures.rows(Side::Output, stream) as u8));
    out.words(point.threads.unwrap_or_default().into_iter().chain(name));

    let count = program.resources.all().count() as u32;
    out.words([count].into_iter().chain((count > 0).then_some(RESOURCE_BYTES)));
    out.words(program.resources.all().flat_map(|(_, id)| resource(program, id)));
    out.words([tables.names.len() as u32]);
    out.extend(tables.names);
    out.words([tables.indices.len() as u32].into_iter().chain(tables.indices));
    out.words((!tables.elements.is_empty()).then_some(ELEMENT_BYTES));
    out.extend(tables.elements);
    dependencies(&mut out, entry, flags);
    out
}

fn stage_info(program: &Program, entry: &Entry, unit: &Unit) -> [u32; 4] {
    use SystemValue::{Depth, DepthGreaterEqual, DepthLessEqual, Position};
    let gives = |values| u32::from(entry.signatures.has(Side::Output, values));
    let payload = program.record_bytes(unit).0;
    match &entry.point.settings {
        StageSettings::Pixel(_) => {
            let per_sample = u32::from(entry.signatures.runs_per_sample());
            [gives(&[Depth, DepthLessEqual, DepthGreaterEqual]) | per_sample << 8, 0, 0, 0]
        }
        StageSettings::Geometry(it) => {
            [stage::input_primitive(it), stage::stream_topology(it), stage::stream_mask(it).max(1), gives(&[Position])]
        }
        StageSettings::Hull(it) => {
            [it.input_points, it.output_points, stage::domain(it.domain), stage::tessellator_output(it)]
        }
        StageSettings::Domain(it) => [it.input_points, gives(&[Position]), stage::domain(it.domain), 0],
        StageSettings::Mesh(it) => {
            [unit.facts.shared_bytes(program), 0, payload, it.max_vertices | it.max_primitives << 16]
        }
        StageSettings::None if entry.point.stage == Stage::Amplification => [payload, 0, 0, 0],
        StageSettings::None | StageSettings::Node(_) => [gives(&[Position]), 0, 0, 0],
    }
}

fn resource(program: &Program, id: ResourceId) -> [u32; 6] {
    let resource = &program.interface[id];
    let view = match resource.kind {
        kind if kind.is_structured() => 2 + u32::from(program.resources.has_counter(id)),
        ResourceKind::ByteBuffer | ResourceKind::AccelerationStructure => 1,
        _ => 0,
    };
    let ty = match resource.class() {
        ResourceClass::Sampler => 1,
        ResourceClass::CBuffer => 2,
        ResourceClass::Srv => 3 + view,
        ResourceClass::Uav => 6 + view,
    };
    let range = Range::of(resource);
    [
        ty,
        range.space,
        range.first,
        range.last(),
        kind_code(resource.kind),
        program.resources.has_wide_atomics(id).into(),
    ]
}

/// The resources that a stored part lists, in any of its layouts. It has no names, so each goes by its class.
pub(super) fn used_resources(part: &[u8]) -> Result<Vec<UsedResource<'static>>> {
    const WITH_COUNTER: u32 = 9;
    /// What each of the part's types of resource is, from the first on.
    const TYPES: [(&str, ResourceClass, ResourceKind); 9] = [
        ("Sampler", ResourceClass::Sampler, ResourceKind::Sampler),
        ("CBV", ResourceClass::CBuffer, ResourceKind::ConstantBuffer),
        ("SRV", ResourceClass::Srv, ResourceKind::TypedBuffer),
        ("SRV", ResourceClass::Srv, ResourceKind::ByteBuffer),
        ("SRV", ResourceClass::Srv, ResourceKind::StructuredBuffer),
        ("UAV", ResourceClass::Uav, ResourceKind::TypedBuffer),
        ("UAV", ResourceClass::Uav, ResourceKind::ByteBuffer),
        ("UAV", ResourceClass::Uav, ResourceKind::StructuredBuffer),
        ("UAV", ResourceClass::Uav, ResourceKind::StructuredBuffer),
    ];
    let mut part = Cursor(part);
    let info_bytes = part.word()?;
    part.bytes(info_bytes)?;
    let count = part.word()?;
    let stride = if count == 0 { 0 } else { part.word()? };
    let resource = |mut record: Cursor| {
        let [ty, space, register, last] = record.words()?;
        let &(name, class, kind) = TYPES.get((ty as usize).wrapping_sub(1)).ok_or(ReadError::Invalid)?;
        let after_first = last.checked_sub(register).ok_or(ReadError::Invalid)?;
        let count = (last != u32::MAX).then(|| after_first + 1);
        Ok(UsedResource {
            name,
            span: Span::NONE,
            kind,
            class,
            space,
            register,
            count,
            has_counter: ty == WITH_COUNTER,
        })
    };
    part.records(count, stride)?.map(resource).collect()
}

/// The elements of all three signatures, and the tables that they refer to.
#[derive(Default)]
struct Tables {
    names: Vec<u8>,
    indices: Vec<u32>,
    elements: Vec<u8>,
}

impl Tables {
    fn add_name(&mut self, name: &str) -> u32 {
        let start = self.names.len() as u32;
        self.names.extend(name.bytes().chain([0]));
        start
    }

    fn add_element(&mut self, element: &Element) {
        const IS_PACKED: u8 = 0x40;
        let name = if element.system_value.is_none() { self.add_name(element.name) } else { 0 };
        let known = self.indices.windows(element.indices.len()).position(|run| run == element.indices);
        let indices = known.unwrap_or_else(|| {
            self.indices.extend(element.indices);
            self.indices.len() - element.indices.len()
        });
        let (row, column) = element.packed.map_or((0, 0), |at| (at.row as u8, IS_PACKED | at.column << 4));
        self.elements.words([name, indices as u32]);
        self.elements.extend([element.rows() as u8, row, column | element.columns, element.kind()]);
        let varying = element.varying;
        self.elements.extend([
            register_type(element.scalar),
            varying.interpolation as u8,
            varying.stream << 4 | element.indexed,
            0,
        ]);
    }
}

/// Here every signature counts in whole rows.
fn dependencies(out: &mut Vec<u8>, entry: &Entry, flags: ShaderFlags) {
    let (stage, Entry { signatures, dependencies, .. }) = (entry.point.stage, entry);
    let size = |(side, stream)| 4 * signatures.rows(side, stream);
    let shared = matches!(stage, Stage::Hull | Stage::Mesh).then_some((Side::Shared, 0));
    let tables = (0..4).map(|stream| (Side::Output, stream)).chain(shared);
    if flags.contains(ShaderFlags::VIEW_ID) {
        out.words(tables.clone().flat_map(|table| dependencies.mask(table, size(table), |sources| sources.view)));
    }
    out.words(tables.flat_map(|table| dependencies.matrix(Side::Input, size((Side::Input, 0)), table, size(table))));
    if stage == Stage::Domain {
        let outputs = (Side::Output, 0);
        out.words(dependencies.matrix(Side::Shared, size((Side::Shared, 0)), outputs, size(outputs)));
    }
}
