//! The part that tells the runtime what a library holds: RDAT.
//!
//! The validator builds it again and compares bytes, so strings and lists are added in the order that it uses.

use hilsa_core::{Access, ResourceClass, ResourceId, Stage, Stages};
use hilsa_interface::{Subobject, SubobjectKind};
use rustc_hash::FxHashMap;

use super::cursor::{Budget, Cursor, Result};
use super::{Fields, Strings};
use crate::analysis::{Facts, ShaderFlags};
use crate::ops::{StageMask, shader_kind};
use crate::program::{Program, Unit};
use crate::resources::{Range, bits, kind_code};
use crate::validator::Validator;

const VERSION: u32 = 0x10;
const NONE: u32 = u32::MAX;

const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;
const BYTES: u32 = 5;
const SUBOBJECTS: u32 = 6;

/// `root_signatures` has the bytes of each subobject that is one.
pub(super) fn part(program: &Program, unit_flags: &[ShaderFlags], root_signatures: &[Option<Vec<u8>>]) -> Vec<u8> {
    let mut data = Data::default();
    data.strings.insert("");
    let resources: Vec<_> =
        program.resources.all().map(|(range_id, id)| data.resource(program, range_id, id)).collect();
    for import in program.imports() {
        data.strings.insert(&program.imports[import].name);
    }
    let functions = program.units.iter().zip(unit_flags).map(|(unit, &flags)| data.function(program, unit, flags));
    let functions = if program.validator() >= Validator::V1_8 {
        table(&functions.collect::<Vec<_>>())
    } else {
        // The wave sizes and the stage's details are new.
        table(&functions.map(|[older @ .., _, _]| older).collect::<Vec<_>>())
    };
    let subobjects = program.interface.subobjects.iter().zip(root_signatures);
    let subobjects: Vec<_> = subobjects.map(|(subobject, bytes)| data.subobject(subobject, bytes.as_deref())).collect();

    let mut lists = Vec::new();
    lists.words(data.lists);
    let mut sections = vec![
        (STRINGS, data.strings.bytes),
        (RESOURCES, table(&resources)),
        (FUNCTIONS, functions),
        (LISTS, lists),
        (BYTES, data.bytes),
        (SUBOBJECTS, table(&subobjects)),
    ];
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

fn table<const WORDS: usize>(records: &[[u32; WORDS]]) -> Vec<u8> {
    let mut out = Vec::new();
    if !records.is_empty() {
        out.words([records.len() as u32, 4 * WORDS as u32].into_iter().chain(records.iter().flatten().copied()));
    }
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

/// The name inside a mangled one.
fn unmangled(symbol: &str) -> &str {
    symbol.strip_prefix("\u{1}?").map_or(symbol, |rest| rest.split('@').next().unwrap_or(rest))
}

#[derive(Default)]
struct Data<'p> {
    strings: Strings<'p>,
    /// Each list is its length and its items.
    lists: Vec<u32>,
    list_starts: FxHashMap<Vec<u32>, u32>,
    bytes: Vec<u8>,
    byte_starts: FxHashMap<&'p [u8], u32>,
}

impl<'p> Data<'p> {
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
        [name, plain_name, resources, imports, kind, payload, attributes, low, high, stages.bits(), target, waves, NONE]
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

/// A function as a stored part lists it.
pub(crate) struct StoredFunction<'a> {
    pub symbol: &'a [u8],
    /// Its stage, as a program's header has it.
    pub kind: u32,
    pub features: u64,
    /// Positions in the list of all resources.
    pub resources: Vec<u32>,
}

pub(crate) fn functions(part: &[u8]) -> Result<Vec<StoredFunction<'_>>> {
    let (mut header, budget) = (Cursor(part), Budget::for_input(part));
    let [_version, count] = header.words()?;
    let mut sections = [Cursor(&[]); FUNCTIONS as usize + 1];
    for offset in header.list(count)? {
        let mut section = Cursor(part).at(offset)?;
        let [kind, size] = section.words()?;
        if let Some(known) = sections.get_mut(kind as usize) {
            *known = Cursor(section.bytes(size)?);
        }
    }
    let [strings, lists, mut table] = [STRINGS, LISTS, FUNCTIONS].map(|kind| sections[kind as usize]);
    let [count, stride] = if table.0.is_empty() { [0; 2] } else { table.words()? };
    let list = |start: u32| {
        let mut list = lists.at(start.saturating_mul(4))?;
        let length = list.word()?;
        Ok(list.list(length)?.collect())
    };
    let function = |mut record: Cursor| {
        let [name, _, resources, _, kind, _, _, low, high] = record.words()?;
        let symbol = strings.at(name)?.terminated();
        let resources = if resources == NONE { Vec::new() } else { list(resources)? };
        budget.spend(symbol.len() + 2 * size_of_val(&resources[..]))?;
        Ok(StoredFunction { symbol, kind, features: u64::from(high) << 32 | u64::from(low), resources })
    };
    table.records(count, stride)?.map(function).collect()
}
