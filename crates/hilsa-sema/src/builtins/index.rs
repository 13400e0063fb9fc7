//! Finds rows by name, in a hash table that is built when hilsa is compiled.

use super::owners::Owners;
use super::reference;
use super::row::Row;
use super::rows::TABLES;
use crate::{TypeId, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RowId {
    table: u8,
    position: u8,
}

impl RowId {
    pub fn get(self) -> &'static Row {
        &TABLES[usize::from(self.table)].rows[usize::from(self.position)]
    }
}

impl Row {
    /// The rows of an intrinsic, or of a method of `object`, each spelt as a declaration.
    pub fn forms(types: &Types, object: Option<TypeId>, name: &str) -> Vec<(&'static Self, String)> {
        let shape = object.and_then(|object| types.resource(object)?.kind.shape());
        let owners: Vec<_> = match object {
            Some(object) => Owners::of(types, object).into_iter().collect(),
            None => Owners::NAMESPACES.iter().collect(),
        };
        let spell =
            |owner| overloads(owner, name).map(move |id| (id.get(), reference::form(id.get(), Some(owner), shape)));
        owners.into_iter().flat_map(spell).collect()
    }
}

/// Several times the number of rows, so that most searches for a user's name end at once.
const SLOTS: usize = 2048;

/// Probed linearly, which keeps the overloads of a name in table order.
static INDEX: [Option<RowId>; SLOTS] = {
    let mut slots = [None; SLOTS];
    let mut table = 0;
    while table < TABLES.len() {
        assert!(TABLES[table].rows.len() <= u8::MAX as usize);
        let mut position = 0;
        while position < TABLES[table].rows.len() {
            let mut slot = first_slot(TABLES[table].rows[position].name);
            while slots[slot].is_some() {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = Some(RowId { table: table as u8, position: position as u8 });
            position += 1;
        }
        table += 1;
    }
    slots
};

/// FNV-1a.
const fn first_slot(name: &str) -> usize {
    let (mut hash, mut rest) = (0x811C_9DC5_u32, name.as_bytes());
    while let [byte, tail @ ..] = rest {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        rest = tail;
    }
    hash as usize % SLOTS
}

/// The rows of this name that belong to `owner`.
pub(super) fn overloads(owner: Owners, name: &str) -> impl Iterator<Item = RowId> + Clone {
    let probes = (first_slot(name)..).map_while(|slot| INDEX[slot % SLOTS]);
    probes.filter(move |id| id.get().owners.contains(owner) && id.get().name == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_name() {
        for row in TABLES.iter().flat_map(|table| table.rows) {
            assert!(overloads(row.owners, row.name).any(|id| std::ptr::eq(id.get(), row)), "{}", row.name);
        }
    }

    #[test]
    fn methods_and_intrinsics_of_one_name_stay_apart() {
        assert_eq!(overloads(Owners::GLOBAL, "RayFlags").count(), 1);
        assert_eq!(overloads(Owners::GLOBAL, "Load").count(), 0);
        assert_eq!(overloads(Owners::TEXTURE | Owners::CUBE, "Load").count(), 0);
    }
}
