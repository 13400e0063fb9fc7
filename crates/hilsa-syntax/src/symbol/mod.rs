//! Interned names.

mod known;

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::{Index, Range};

use rustc_hash::FxBuildHasher;

pub use known::{keywords, sym};

/// A string in [`Symbols`]. Equal strings are the same symbol, and those in [`sym`] are the same in every compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(NonZeroU32);

impl Symbol {
    pub(crate) const fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Symbols are numbered densely from 0, so a vector can map them.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The text of every symbol of one compile: `&symbols[symbol]`.
///
/// Every word of the source is looked up here, so a short one is compared as two integers and never as text.
#[derive(Clone, Debug)]
pub struct Symbols {
    text: String,
    /// Where each symbol starts in `text`, and where the last one ends.
    bounds: Vec<u32>,
    keys: Vec<Key>,
    /// Open addressing, at most half full. The length is a power of two.
    slots: Vec<Option<Symbol>>,
}

impl Default for Symbols {
    fn default() -> Self {
        const EXPECTED: usize = 512;
        let mut symbols = Self {
            text: String::with_capacity(8 * EXPECTED),
            bounds: Vec::with_capacity(EXPECTED),
            keys: Vec::with_capacity(EXPECTED),
            slots: vec![None; 2 * EXPECTED],
        };
        symbols.bounds.push(0);
        let mut start = 0;
        for text in known::TEXTS {
            symbols.intern_range(known::JOINED, start..start + text.len());
            start += text.len();
        }
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.intern_range(text, 0..text.len())
    }

    /// Interns a part of `source`. Having the bytes after it makes that quicker.
    #[inline(always)]
    pub(crate) fn intern_range(&mut self, source: &str, range: Range<usize>) -> Symbol {
        let key = Key::new(source.as_bytes(), range.clone());
        match self.find(key, || &source.as_bytes()[range.clone()]) {
            Ok(symbol) => symbol,
            Err(slot) => self.insert(slot, key, &source[range]),
        }
    }

    /// Interns a symbol of another table.
    #[inline]
    pub(crate) fn import(&mut self, from: &Self, symbol: Symbol) -> Symbol {
        if symbol.index() < known::TEXTS.len() {
            return symbol;
        }
        let key = from.keys[symbol.index()];
        self.find(key, || from.bytes(symbol)).unwrap_or_else(|slot| self.insert(slot, key, &from[symbol]))
    }

    /// The symbol of `text`, if it has one yet.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.find(Key::new(text.as_bytes(), 0..text.len()), || text.as_bytes()).ok()
    }

    /// The text of a symbol, without the checks that it starts and ends at characters.
    #[inline]
    pub fn bytes(&self, symbol: Symbol) -> &[u8] {
        &self.text.as_bytes()[self.range(symbol)]
    }

    #[inline]
    fn range(&self, symbol: Symbol) -> Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }

    /// Interns every symbol of another table.
    pub(crate) fn import_all(&mut self, from: &Self) -> impl Iterator<Item = Symbol> {
        (0..from.count()).map(|index| self.import(from, Symbol::new(index)))
    }

    /// The text of each symbol from this index on.
    pub(crate) fn texts_from(&self, index: usize) -> impl Iterator<Item = &[u8]> {
        self.bounds[index..].windows(2).map(|bounds| &self.text.as_bytes()[bounds[0] as usize..bounds[1] as usize])
    }

    /// One more than the highest [`Symbol::index`].
    pub fn count(&self) -> usize {
        self.keys.len()
    }

    /// The symbol, or else the free slot where it belongs.
    #[inline(always)]
    fn find<'t>(&self, key: Key, text: impl Fn() -> &'t [u8]) -> Result<Symbol, usize> {
        let mut slot = key.hash();
        loop {
            slot &= self.slots.len() - 1;
            let symbol = self.slots[slot].ok_or(slot)?;
            if self.keys[symbol.index()] == key && (key.is_exact() || self.bytes(symbol) == text()) {
                return Ok(symbol);
            }
            slot += 1;
        }
    }

    #[inline(never)]
    fn insert(&mut self, slot: usize, key: Key, text: &str) -> Symbol {
        let symbol = Symbol::new(self.count());
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        self.keys.push(key);
        self.slots[slot] = Some(symbol);
        if self.count() * 2 > self.slots.len() {
            self.grow();
        }
        symbol
    }

    fn grow(&mut self) {
        let mask = self.slots.len() * 4 - 1;
        self.slots = vec![None; mask + 1];
        for (index, key) in self.keys.iter().enumerate() {
            let mut slot = key.hash() & mask;
            while self.slots[slot].is_some() {
                slot = (slot + 1) & mask;
            }
            self.slots[slot] = Some(Symbol::new(index));
        }
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;
    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }
}

/// A text of up to 15 bytes with its length in the last byte, or a hash of a longer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key(u128);

impl Key {
    const BYTES: usize = size_of::<Self>();
    const LENGTH_SHIFT: usize = 8 * (Self::BYTES - 1);

    #[inline(always)]
    fn new(source: &[u8], range: Range<usize>) -> Self {
        const MASKS: [u128; Key::BYTES] = {
            let mut masks = [0; Key::BYTES];
            let mut length = 0;
            while length < Key::BYTES {
                masks[length] = (1 << (8 * length)) - 1;
                length += 1;
            }
            masks
        };
        let length = range.end - range.start;
        match (source[range.start..].first_chunk(), MASKS.get(length)) {
            (Some(&bytes), Some(mask)) => {
                Self(u128::from_le_bytes(bytes) & mask | (length as u128) << Self::LENGTH_SHIFT)
            }
            _ => Self::of_any(&source[range]),
        }
    }

    fn of_any(text: &[u8]) -> Self {
        if text.len() >= Self::BYTES {
            return Self(u128::from(FxBuildHasher.hash_one(text)) | u128::MAX << Self::LENGTH_SHIFT);
        }
        let bytes = text.iter().rfold(0, |later, &byte| later << 8 | u128::from(byte));
        Self(bytes | (text.len() as u128) << Self::LENGTH_SHIFT)
    }

    /// Whether equal keys mean equal texts.
    #[inline(always)]
    fn is_exact(self) -> bool {
        self.0 >> Self::LENGTH_SHIFT < Self::BYTES as u128
    }

    /// The folded product of its two halves, each mixed with digits of pi.
    #[inline(always)]
    fn hash(self) -> usize {
        let (low, high) = (self.0 as u64 ^ 0x243f_6a88_85a3_08d3, (self.0 >> 64) as u64 ^ 0x1319_8a2e_0370_7344);
        let product = u128::from(low) * u128::from(high);
        (product as u64 ^ (product >> 64) as u64) as usize
    }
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

    #[test]
    fn a_text_is_one_symbol_whatever_its_length_and_surroundings() {
        let mut symbols = Symbols::default();
        let source: String = (0..3000).map(|number| format!("{number}\0")).collect();
        for (start, length) in (0..source.len() - 20).zip((0..20).cycle()) {
            let (symbol, text) = (symbols.intern_range(&source, start..start + length), &source[start..][..length]);
            assert_eq!((&symbols[symbol], symbols.get(text)), (text, Some(symbol)));
        }
    }
}
