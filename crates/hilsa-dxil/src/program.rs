//! A module once it has been legalised and studied: what the bitcode, the metadata and the container are made from.

use std::collections::BTreeSet;

use hilsa_core::{Arena, Dialect, ResourceId, Stage, VaryingId};
use hilsa_interface::{EntryPoint, Interface, Role};
use hilsa_ir::{Function, FunctionId, Pool, TypeId};

use crate::Options;
use crate::analysis::{Dependencies, Facts, record_size};
use crate::resources::ResourceTable;
use crate::signature::Signatures;

pub(crate) struct Program<'a> {
    pub interface: &'a Interface,
    pub dialect: Dialect,
    pub options: &'a Options,
    pub pool: Pool,
    /// The module's own functions, of which only the imports still matter.
    pub imports: Arena<Function>,
    pub units: Vec<Unit>,
    pub entries: Vec<Entry<'a>>,
    pub resources: ResourceTable,
    /// The offsets that are read in each constant buffer, with every run-time index taken as zero.
    pub constants_read: BTreeSet<(ResourceId, u32)>,
}

/// A function that the output defines.
pub(crate) struct Unit {
    pub symbol: Box<str>,
    pub function: Function,
    pub kind: UnitKind,
    /// The varyings that are kept whole, with their types: a ray-tracing shader's parameters or a mesh payload.
    pub records: Vec<(VaryingId, TypeId)>,
    pub facts: Facts,
}

/// Why a function is defined. An entry point is given by its position in the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnitKind {
    Main(usize),
    /// A hull shader's second phase.
    PatchConstants(usize),
    Export,
}

impl UnitKind {
    pub fn entry(self) -> Option<usize> {
        match self {
            Self::Main(entry) | Self::PatchConstants(entry) => Some(entry),
            Self::Export => None,
        }
    }
}

pub(crate) struct Entry<'a> {
    pub point: &'a EntryPoint,
    pub signatures: Signatures<'a>,
    pub dependencies: Dependencies,
}

impl<'a> Program<'a> {
    pub fn is_library(&self) -> bool {
        self.dialect.stage.is_none()
    }

    /// The entry point whose main function `unit` is.
    pub fn entry_of(&self, unit: &Unit) -> Option<&Entry<'a>> {
        if let UnitKind::Main(entry) = unit.kind { Some(&self.entries[entry]) } else { None }
    }

    pub fn stage_of(&self, unit: &Unit) -> Option<Stage> {
        self.entry_of(unit).map(|entry| entry.point.stage)
    }

    /// The only entry point of a stage profile, and its main function.
    pub fn main(&self) -> Option<(&Entry<'a>, &Unit)> {
        self.dialect.stage.map(|_| (&self.entries[0], &self.units[0]))
    }

    /// The imports that are called.
    pub fn imports(&self) -> BTreeSet<FunctionId> {
        self.units.iter().flat_map(|unit| &unit.facts.imports).copied().collect()
    }

    /// The sizes of a function's payload or callable data, and of its hit attributes.
    pub fn record_bytes(&self, unit: &Unit) -> (u32, u32) {
        let size = |of_attributes: bool| {
            let mut records = unit.records.iter();
            let record = records.find(|&&(id, _)| (self.interface[id].role == Role::HitAttributes) == of_attributes);
            record.map_or(0, |&(_, ty)| record_size(&self.pool, ty))
        };
        (size(false).max(unit.facts.dispatched_bytes), size(true))
    }
}
