//! Interned names.

mod known;

use std::hash::Hasher;
use std::num::NonZeroU32;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

pub use known::sym;

/// A string in [`Symbols`]. Equal strings are the same symbol, and those in [`sym`] are the same in every compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(NonZeroU32);

impl Symbol {
    const fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Symbols are numbered densely from 0, so a vector can map them.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The text of every symbol of one compile: `&symbols[symbol]`.
#[derive(Clone, Debug)]
pub struct Symbols {
    text: String,
    /// Where each symbol starts in `text`, and where the last one ends.
    bounds: Vec<u32>,
    /// Each symbol with its hash, so that growing and most failed probes leave the text alone.
    table: HashTable<(u32, Symbol)>,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self { text: String::new(), bounds: vec![0], table: HashTable::with_capacity(1024) };
        for text in known::TEXTS {
            symbols.intern(text);
        }
        symbols
    }
}

impl Symbols {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash(text);
        self.find(hash, text).unwrap_or_else(|| self.insert(hash, text))
    }

    /// The symbol of `text`, if it has one yet.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.find(hash(text), text)
    }

    /// One more than the highest [`Symbol::index`].
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    fn find(&self, hash: u32, text: &str) -> Option<Symbol> {
        let matches = |&(other, symbol): &(u32, Symbol)| {
            other == hash && self.text.as_bytes()[self.range(symbol)] == *text.as_bytes()
        };
        self.table.find(widen(hash), matches).map(|entry| entry.1)
    }

    fn insert(&mut self, hash: u32, text: &str) -> Symbol {
        let symbol = Symbol::new(self.count());
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        self.table.insert_unique(widen(hash), (hash, symbol), |entry| widen(entry.0));
        symbol
    }

    #[inline]
    fn range(&self, symbol: Symbol) -> std::ops::Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;
    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }
}

#[inline]
fn hash(text: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

/// The table takes its bucket from the low bits of a hash and its tag from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_names_are_distinct_and_keep_their_numbers() {
        let mut symbols = Symbols::default();
        assert_eq!(symbols.count(), known::TEXTS.len());
        assert_eq!(symbols.intern("struct"), sym::STRUCT);
        assert_eq!(&symbols[sym::OPERATOR_INDEX], "operator[]");
    }
}
