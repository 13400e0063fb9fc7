//! The part that tells the runtime what a library holds: RDAT.
//!
//! The validator builds it again and compares bytes, so strings and lists are added in the order that it uses.

mod node;
mod read;
mod stage;

use hilsa_core::{Access, ResourceClass, ResourceId, Stage, Stages};
use hilsa_interface::{StageSettings, Subobject, SubobjectKind};
use rustc_hash::FxHashMap;

pub(crate) use self::read::{StoredFunction, functions};
use super::{Fields, Strings};
use crate::analysis::{Facts, ShaderFlags};
use crate::ops::{StageMask, shader_kind};
use crate::program::{Program, Unit};
use crate::resources::{Range, bits, kind_code};
use crate::symbol::unmangled;
use crate::validator::Validator;

const VERSION: u32 = 0x10;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Section {
    Strings = 1,
    Lists,
    Resources,
    Functions,
    Bytes,
    Subobjects,
    NodeIds,
    PortAttributes,
    NodeAttributes,
    Ports,
    Nodes,
    Elements = 13,
    Vertex,
    Pixel,
    Hull,
    Domain,
    Geometry,
    Compute,
    Mesh,
    Amplification,
}

const ORDER: [Section; 20] = {
    use Section::*;
    [
        Strings,
        Resources,
        Functions,
        Lists,
        Bytes,
        Subobjects,
        NodeIds,
        NodeAttributes,
        PortAttributes,
        Ports,
        Nodes,
        Elements,
        Vertex,
        Pixel,
        Hull,
        Domain,
        Geometry,
        Compute,
        Mesh,
        Amplification,
    ]
};

/// `root_signatures` has the bytes of each subobject that is one.
pub(super) fn part(program: &Program, unit_flags: &[ShaderFlags], root_signatures: &[Option<Vec<u8>>]) -> Vec<u8> {
    let mut data = Data::default();
    data.strings.insert("");
    for (range_id, id) in program.resources.all() {
        let record = data.resource(program, range_id, id);
        data.record(Section::Resources, &record);
    }
    for import in program.imports() {
        data.strings.insert(&program.imports[import].name);
    }
    for (unit, &flags) in program.units.iter().zip(unit_flags) {
        let record = data.function(program, unit, flags);
        let [older @ .., _, _] = &record;
        // The wave sizes and the stage's details came with 1.8.
        data.record(Section::Functions, if program.validator() >= Validator::V1_8 { &record } else { older });
    }
    for (subobject, bytes) in program.interface.subobjects.iter().zip(root_signatures) {
        let record = data.subobject(subobject, bytes.as_deref());
        data.record(Section::Subobjects, &record);
    }
    let mut sections = Vec::from(ORDER.map(|section| (section as u32, data.content(section))));
    sections.retain(|(_, content)| !content.is_empty());
    let (mut out, mut body) = (Vec::new(), Vec::new());
    out.words([VERSION, sections.len() as u32]);
    let start = 8 + 4 * sections.len();
    for (kind, mut content) in sections {
        content.align();
        out.words([(start + body.len()) as u32]);
        body.words([kind, content.len() as u32]);
        body.extend(content);
    }
    out.extend(body);
    out
}

/// The first shader model in which a function can run, and the stages.
fn requirements(program: &Program, unit: &Unit, flags: ShaderFlags) -> (u8, StageMask) {
    let (facts, stage) = (&unit.facts, program.stage_of(unit));
    let stages = facts.stages & stage.map_or(StageMask::all(), |_| StageMask::of(stage));
    if program.validator() < Validator::V1_8 {
        return older_requirements(program, facts, flags, stages);
    }
    let stage_model = match stage {
        Some(Stage::Compute) if flags.contains(ShaderFlags::USES_DERIVATIVES) => 6,
        Some(Stage::Mesh | Stage::Amplification) => 5,
        Some(Stage::Node) => 8,
        Some(stage) if Stages::RAY_TRACING.contains(stage) => 3,
        _ => 0,
    };
    let waves = program.entry_of(unit).and_then(|entry| entry.point.wave_size);
    let wave_model = waves.map_or(0, |size| if size.max.is_some() { 8 } else { 6 });
    (facts.model.max(flags.first_model()).max(stage_model).max(wave_model), stages)
}

/// Before 1.8 a validator goes by the operations and a few features, knows no nodes, and allows derivatives in no group.
fn older_requirements(program: &Program, facts: &Facts, flags: ShaderFlags, mut stages: StageMask) -> (u8, StageMask) {
    let known = ShaderFlags::LOW_PRECISION
        | ShaderFlags::NATIVE_LOW_PRECISION
        | ShaderFlags::BARYCENTRICS
        | ShaderFlags::VIEW_ID
        | ShaderFlags::RESOURCE_HEAP
        | ShaderFlags::SAMPLER_HEAP;
    // Version 1.6 does not know that a linker can remove the annotations of handles.
    let annotates =
        program.validator() == Validator::V1_6 && program.dialect.model.0 == 6 && !facts.resources.is_empty();
    if facts.flags.contains(ShaderFlags::USES_DERIVATIVES) {
        stages -= Stage::all().filter(|&it| Stages::GROUPED.contains(it)).map(|it| StageMask::of(Some(it))).collect();
    }
    (if annotates { 6 } else { facts.model.max((flags & known).first_model()) }, stages - StageMask::NODE)
}

#[derive(Default)]
struct Data<'p> {
    strings: Strings<'p>,
    /// Each list is its length and its items.
    lists: Vec<u32>,
    list_starts: FxHashMap<Vec<u32>, u32>,
    bytes: Vec<u8>,
    byte_starts: FxHashMap<&'p [u8], u32>,
    tables: FxHashMap<Section, Table>,
}

/// Records of one length, each there once.
#[derive(Default)]
struct Table {
    words: Vec<u32>,
    positions: FxHashMap<Box<[u32]>, u32>,
}

impl<'p> Data<'p> {
    /// Gives the record's position in its table.
    fn record(&mut self, section: Section, record: &[u32]) -> u32 {
        let table = self.tables.entry(section).or_default();
        let next = table.positions.len() as u32;
        *table.positions.entry(record.into()).or_insert_with(|| {
            table.words.extend(record);
            next
        })
    }

    fn content(&mut self, section: Section) -> Vec<u8> {
        let mut out = Vec::new();
        match (section, self.tables.remove(&section)) {
            (Section::Strings, _) => out = std::mem::take(&mut self.strings.bytes),
            (Section::Bytes, _) => out = std::mem::take(&mut self.bytes),
            (Section::Lists, _) => out.words(self.lists.drain(..)),
            (_, Some(Table { words, positions })) => {
                out.words([positions.len() as u32, (4 * words.len() / positions.len()) as u32].into_iter().chain(words))
            }
            (_, None) => {}
        }
        out
    }

    fn list(&mut self, items: Vec<u32>) -> u32 {
        *self.list_starts.entry(items).or_insert_with_key(|items| {
            let start = self.lists.len() as u32;
            self.lists.extend([items.len() as u32].iter().chain(items));
            start
        })
    }

    fn optional_list(&mut self, items: Vec<u32>) -> u32 {
        if items.is_empty() { NONE } else { self.list(items) }
    }

    fn resource(&mut self, program: &Program<'p>, range_id: u32, id: ResourceId) -> [u32; 8] {
        let resource = &program.interface[id];
        let (range, name) = (Range::of(resource), self.strings.insert(&resource.name));
        let is_counted = program.resources.has_counter(id);
        let flags = [
            resource.globally_coherent,
            is_counted,
            resource.access == Access::Ordered,
            false,
            program.resources.has_wide_atomics(id),
            resource.reorder_coherent,
        ];
        let flags = if resource.class() == ResourceClass::Uav { bits(flags) } else { 0 };
        [
            resource.class() as u32,
            kind_code(resource.kind),
            range_id,
            range.space,
            range.first,
            range.last(),
            name,
            flags,
        ]
    }

    fn function(&mut self, program: &'p Program, unit: &'p Unit, flags: ShaderFlags) -> [u32; 13] {
        let (facts, stage) = (&unit.facts, program.stage_of(unit));
        let (name, plain_name) = (self.strings.insert(&unit.symbol), self.strings.insert(unmangled(&unit.symbol)));
        let mut resources: Vec<_> = facts.resources.iter().filter_map(|&id| program.resources.position(id)).collect();
        resources.sort_unstable();
        let resources = self.optional_list(resources);
        let imports = facts.imports.iter().map(|&import| self.strings.insert(&program.imports[import].name)).collect();
        let imports = self.optional_list(imports);

        let is_ray = stage.is_some_and(|stage| Stages::RAY_TRACING.contains(stage));
        let (payload, attributes) = if is_ray { program.record_bytes(unit) } else { (0, 0) };
        let waves = program.entry_of(unit).and_then(|entry| entry.point.wave_size);
        let (model, stages) = requirements(program, unit, flags);
        let (kind, features) = (shader_kind(stage), flags.feature_bits());
        let waves = waves.map_or(0, |size| size.min | size.max.unwrap_or(size.min) << 8);
        let [low, high, target] = [features as u32, (features >> 32) as u32, super::version(kind, model)];
        let (summary, details) = match program.entry_of(unit).map(|entry| (entry, &entry.point.settings)) {
            Some((entry, StageSettings::Node(node))) => {
                (node.is_program_entry.into(), self.node(program, unit, entry.point, node))
            }
            Some((entry, _)) if program.validator() >= Validator::V1_9 => {
                (stage::summary(entry, flags), self.stage(program, unit, entry))
            }
            _ => (0, NONE),
        };
        [
            name,
            plain_name,
            resources,
            imports,
            kind,
            payload,
            attributes,
            low,
            high,
            stages.bits(),
            target,
            waves | summary << 16,
            details,
        ]
    }

    fn subobject(&mut self, subobject: &'p Subobject, root_signature: Option<&'p [u8]>) -> [u32; 6] {
        let name = self.strings.insert(&subobject.name);
        let bytes = root_signature.map_or([0; 4], |bytes| {
            let start = *self.byte_starts.entry(bytes).or_insert_with(|| {
                self.bytes.extend(bytes);
                (self.bytes.len() - bytes.len()) as u32
            });
            [start, bytes.len() as u32, 0, 0]
        });
        let (kind, [a, b, c, d]) = match &subobject.kind {
            &SubobjectKind::StateObjectConfig { flags } => (0, [flags, 0, 0, 0]),
            SubobjectKind::GlobalRootSignature(_) => (1, bytes),
            SubobjectKind::LocalRootSignature(_) => (2, bytes),
            SubobjectKind::Association { subobject, exports } => {
                let subobject = self.strings.insert(subobject);
                let exports = exports.iter().map(|export| self.strings.insert(export)).collect();
                (8, [subobject, self.list(exports), 0, 0])
            }
            &SubobjectKind::ShaderConfig { max_payload_bytes, max_attribute_bytes } => {
                (9, [max_payload_bytes, max_attribute_bytes, 0, 0])
            }
            &SubobjectKind::PipelineConfig { max_recursion_depth, flags: None } => (10, [max_recursion_depth, 0, 0, 0]),
            SubobjectKind::HitGroup { procedural, any_hit, closest_hit, intersection } => {
                let [any_hit, closest_hit, intersection] =
                    [any_hit, closest_hit, intersection].map(|it| self.strings.insert(it));
                (11, [u32::from(*procedural), any_hit, closest_hit, intersection])
            }
            &SubobjectKind::PipelineConfig { max_recursion_depth, flags: Some(flags) } => {
                (12, [max_recursion_depth, flags, 0, 0])
            }
        };
        [kind, name, a, b, c, d]
    }
}
