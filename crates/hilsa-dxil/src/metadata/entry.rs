//! Entry points: their signatures, their stage's settings and the dependencies of their outputs.

use hilsa_bitcode::{self as ll, MetadataId};
use hilsa_core::{Scalar, Stage, Stages};
use hilsa_interface::{StageSettings, WaveSize};

use super::tags::element::*;
use super::tags::entry::*;
use super::{tagged, tagged_numbers};
use crate::analysis::ShaderFlags;
use crate::emit::Emitter;
use crate::ops::shader_kind;
use crate::program::Entry;
use crate::root_signature::RootSignatures;
use crate::signature::{Element, Side, component_type};
use crate::stage;

/// A library's list starts with a record without a function, which holds what belongs to the whole module.
pub(super) fn entry_points(
    out: &mut Emitter,
    resources: Option<MetadataId>,
    flags: ShaderFlags,
    root_signatures: &RootSignatures,
) -> Vec<MetadataId> {
    let program = out.program;
    let mut records = Vec::new();
    if program.is_library() {
        let mut properties = flag_property(out, flags);
        properties
            .extend(program.options.auto_binding_space.map(|space| (AUTO_BINDING_SPACE, out.module.md_i32s(&[space]))));
        let (name, properties) = (out.module.md_string(""), tagged(out, properties));
        records.push(out.module.md_node([None, Some(name), None, resources, properties]));
    }
    for (position, unit) in program.units.iter().enumerate() {
        let Some(entry) = program.entry_of(unit) else { continue };
        let mut properties =
            flag_property(out, if program.is_library() { ShaderFlags::of_settings(entry) } else { flags });
        if program.is_library() {
            properties.insert(0, (KIND, out.module.md_i32(shader_kind(Some(entry.point.stage)))));
        }
        properties.extend(stage_properties(out, entry, position));
        properties.extend(entry.point.wave_size.map(|size| wave_size(out, size)));
        // DXC says this of every entry point in a library, whatever the option was.
        if program.is_library() {
            properties.push((AUTO_BINDING_SPACE, out.module.md_i32s(&[0])));
        }
        let stored = unit.kind.entry().and_then(|entry| root_signatures.entries.get(entry)?.as_deref());
        properties.extend(stored.and_then(|bytes| root_signature(out, bytes)));
        let function = out.module.md_value(ll::Value::Function(out.functions[position]));
        let (name, signatures) = (out.module.md_string(&unit.symbol), signatures(out, entry));
        let properties = tagged(out, properties);
        let resources = resources.filter(|_| !program.is_library());
        records.push(out.module.md_node([Some(function), Some(name), signatures, resources, properties]));
    }
    records
}

fn flag_property(out: &mut Emitter, flags: ShaderFlags) -> Vec<(u32, MetadataId)> {
    (!flags.is_empty()).then(|| (FLAGS, out.module.md_int(64, flags.bits()))).into_iter().collect()
}

/// A library keeps it for the linker. The validators of earlier shader models do not know the tag.
fn root_signature(out: &mut Emitter, bytes: &[u8]) -> Option<(u32, MetadataId)> {
    const FIRST_MODEL: u8 = 7;
    let module = &mut out.module;
    (out.program.dialect.model.0 >= FIRST_MODEL).then(|| {
        let byte = module.int_type(8);
        let ty = module.ty(ll::Type::Array(byte, bytes.len() as u32));
        let data = module.constant(ty, ll::Constant::Data(bytes.iter().map(|&byte| byte.into()).collect()));
        let data = module.md_value(data);
        (ROOT_SIGNATURE, module.md_node([data]))
    })
}

fn wave_size(out: &mut Emitter, size: WaveSize) -> (u32, MetadataId) {
    if out.program.dialect.model.0 >= 8 {
        (WAVE_SIZE_RANGE, out.module.md_i32s(&[size.min, size.max.unwrap_or(0), size.preferred.unwrap_or(0)]))
    } else {
        (WAVE_SIZE, out.module.md_i32s(&[size.min]))
    }
}

/// `unit` is the position of the entry point's main function.
fn stage_properties(out: &mut Emitter, entry: &Entry, unit: usize) -> Vec<(u32, MetadataId)> {
    let (payload, attributes) = out.program.record_bytes(&out.program.units[unit]);
    let threads = entry.point.threads.map(|threads| out.module.md_i32s(&threads));
    let node = |out: &mut Emitter, first: Option<MetadataId>, words: &[u32], last: Option<MetadataId>| {
        let words: Vec<_> = words.iter().map(|&word| out.module.md_i32(word)).collect();
        out.module.md_node(first.into_iter().chain(words).chain(last))
    };
    let property = match (&entry.point.settings, entry.point.stage) {
        (StageSettings::Geometry(it), _) => {
            let words = [
                stage::input_primitive(it),
                it.max_vertices,
                stage::stream_mask(it),
                stage::stream_topology(it),
                it.instances,
            ];
            (GEOMETRY, node(out, None, &words, None))
        }
        (StageSettings::Domain(it), _) => (DOMAIN, node(out, None, &[stage::domain(it.domain), it.input_points], None)),
        (StageSettings::Hull(it), _) => {
            let second_phase = out.program.units.iter().position(|unit| unit.symbol == it.patch_constant_symbol);
            let function = second_phase.map(|unit| out.module.md_value(ll::Value::Function(out.functions[unit])));
            let limit = out.number(it.max_tess_factor.convert(Scalar::F32));
            let limit = out.module.md_value(limit);
            let words = [
                it.input_points,
                it.output_points,
                stage::domain(it.domain),
                stage::partitioning(it),
                stage::tessellator_output(it),
            ];
            (HULL, node(out, function, &words, Some(limit)))
        }
        (StageSettings::Mesh(it), _) => {
            (MESH, node(out, threads, &[it.max_vertices, it.max_primitives, stage::mesh_topology(it), payload], None))
        }
        (StageSettings::Node(it), _) => {
            let mut properties = super::node::properties(out, it);
            properties.extend(threads.map(|threads| (THREADS, threads)));
            return properties;
        }
        (_, Stage::Amplification) => (AMPLIFICATION, node(out, threads, &[payload], None)),
        (_, Stage::AnyHit | Stage::ClosestHit) => {
            return vec![(PAYLOAD_BYTES, out.module.md_i32(payload)), (ATTRIBUTE_BYTES, out.module.md_i32(attributes))];
        }
        (_, Stage::Miss | Stage::Callable) => (PAYLOAD_BYTES, out.module.md_i32(payload)),
        _ => return threads.map(|threads| (THREADS, threads)).into_iter().collect(),
    };
    vec![property]
}

fn signatures(out: &mut Emitter, entry: &Entry) -> Option<MetadataId> {
    let lists = Side::ALL.map(|side| {
        let elements: Vec<_> = (0..).zip(entry.signatures.list(side)).map(|(id, it)| element(out, id, it)).collect();
        (!elements.is_empty()).then(|| out.module.md_node(elements))
    });
    lists.iter().any(Option::is_some).then(|| out.module.md_node(lists))
}

fn element(out: &mut Emitter, id: u32, element: &Element) -> MetadataId {
    let unless_zero = |byte: u8| (byte != 0).then_some(byte.into());
    let extra = [(STREAM, element.varying.stream), (INDEXED_COLUMNS, element.indexed), (USED_COLUMNS, element.used)];
    let extra = tagged_numbers(out, extra.map(|(tag, byte)| (tag, unless_zero(byte))));
    let (row, column) = element.packed.map_or((u32::MAX, u8::MAX), |at| (at.row, at.column));
    let module = &mut out.module;
    let bytes =
        [component_type(element.scalar), element.kind(), element.varying.interpolation as u8, element.columns, column];
    let [ty, kind, interpolation, columns, column] = bytes.map(|byte| module.md_int(8, byte.into()));
    let [id, rows, row] = [id, element.rows(), row].map(|word| module.md_i32(word));
    let (name, indices) = (module.md_string(element.name), module.md_i32s(element.indices));
    module.md_node(
        [id, name, ty, kind, indices, interpolation, rows, columns, row, column].map(Some).into_iter().chain([extra]),
    )
}

/// The sizes of the signatures, with the masks of the outputs that depend on the view and on each input.
pub(super) fn view_state(out: &mut Emitter, entry: &Entry, flags: ShaderFlags) -> Option<MetadataId> {
    let (stage, Entry { signatures, dependencies, .. }) = (entry.point.stage, entry);
    if Stages::of(&[Stage::Compute, Stage::Amplification]).contains(stage) {
        return None;
    }
    let inputs = signatures.components(Side::Input, 0);
    let streams = (0..if stage == Stage::Geometry { 4 } else { 1 }).map(|stream| (Side::Output, stream));
    let mut words = vec![inputs];
    for table in streams.chain(matches!(stage, Stage::Hull | Stage::Mesh).then_some((Side::Shared, 0))) {
        let outputs = signatures.components(table.0, table.1);
        words.push(outputs);
        words.extend(dependencies.mask(table, outputs, |it| it.view).filter(|_| flags.contains(ShaderFlags::VIEW_ID)));
        words.extend(dependencies.matrix(Side::Input, inputs, table, outputs));
    }
    if stage == Stage::Domain {
        let constants = signatures.components(Side::Shared, 0);
        words.push(constants);
        words.extend(dependencies.matrix(
            Side::Shared,
            constants,
            (Side::Output, 0),
            signatures.components(Side::Output, 0),
        ));
    }
    if words.iter().all(|&word| word == 0) {
        return None;
    }
    let word = out.scalar_type(Scalar::U32);
    let ty = out.module.ty(ll::Type::Array(word, words.len() as u32));
    let array = out.module.constant(ty, ll::Constant::Data(words.iter().map(|&word| word.into()).collect()));
    let array = out.module.md_value(array);
    Some(out.module.md_node([array]))
}
