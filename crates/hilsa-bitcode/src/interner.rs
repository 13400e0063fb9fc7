//! An arena that holds each item once.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use hashbrown::HashTable;
use hilsa_core::{Arena, Id};
use rustc_hash::FxBuildHasher;

#[derive(Debug)]
pub(crate) struct Interner<T> {
    pub items: Arena<T>,
    /// Each with its item's hash, so that the table grows without a look at the items.
    ids: HashTable<(u64, Id<T>)>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<T> Interner<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: Arena::with_capacity(capacity), ids: HashTable::with_capacity(capacity) }
    }
}

impl<T: Eq + Hash> Interner<T> {
    pub fn intern(&mut self, item: T) -> Id<T> {
        let hash = FxBuildHasher.hash_one(&item);
        let entry = self.ids.entry(hash, |&(known, id)| known == hash && self.items[id] == item, |row| row.0);
        entry.or_insert_with(|| (hash, self.items.push(item))).get().1
    }
}

impl<T> Index<Id<T>> for Interner<T> {
    type Output = T;
    fn index(&self, id: Id<T>) -> &T {
        &self.items[id]
    }
}
