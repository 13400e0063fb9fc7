//! A map that forgets its older half when it is full.

use std::sync::{PoisonError, RwLock};

use hilsa_syntax::Digest;
use rustc_hash::FxHashMap;

pub struct Bounded<V> {
    max_size: usize,
    generations: RwLock<Generations<V>>,
}

struct Generations<V> {
    newer: FxHashMap<Digest, V>,
    older: FxHashMap<Digest, V>,
    /// Of all that has been put in `newer`.
    size: usize,
}

impl<V: Clone> Bounded<V> {
    pub fn new(max_size: usize) -> Self {
        let (newer, older, size) = Default::default();
        Self { max_size, generations: RwLock::new(Generations { newer, older, size }) }
    }

    pub fn get(&self, key: Digest) -> Option<V> {
        let generations = self.generations.read().unwrap_or_else(PoisonError::into_inner);
        generations.newer.get(&key).or_else(|| generations.older.get(&key)).cloned()
    }

    /// Adds values with their sizes. One that replaces a recent one is taken to be of the same size.
    pub fn extend(&self, entries: impl IntoIterator<Item = (Digest, V, usize)>) {
        let Generations { newer, older, size } = &mut *self.generations.write().unwrap_or_else(PoisonError::into_inner);
        for (key, value, added) in entries.into_iter().filter(|entry| entry.2 <= self.max_size / 2) {
            if *size + added > self.max_size / 2 {
                std::mem::swap(newer, older);
                newer.clear();
                *size = 0;
            }
            if newer.insert(key, value).is_none() {
                *size += added;
            }
        }
    }
}

#[test]
fn the_oldest_are_forgotten() {
    let (map, key) = (Bounded::new(40), |number: u8| Digest::of([number]));
    map.extend((0..100).map(|number| (key(number), number, 2)));
    map.extend([(key(200), 200, 21)]);
    assert!((0..=255).filter_map(|number| map.get(key(number))).eq(80..100));
}
