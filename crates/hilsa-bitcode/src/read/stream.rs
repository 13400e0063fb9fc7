//! Unpacks a bitstream into a tree of blocks and records, with every abbreviation expanded.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The block that gives abbreviations to other blocks, and its record that says to which.
const BLOCK_INFO: u32 = 0;
const SET_BLOCK: u32 = 1;
/// A module holds functions, which hold constants.
const MAX_DEPTH: usize = 4;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

pub enum Entry {
    Block(u32, Vec<Entry>),
    Record(u32, SmallVec<[u64; 8]>),
}

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Char6,
    /// Of the encoding that follows.
    Array,
}

type Abbreviation = Rc<[Encoding]>;

struct Cursor<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
    /// How many fields the abbreviated records so far have.
    fields: usize,
    shared: FxHashMap<u32, Vec<Abbreviation>>,
}

/// The first block after `magic`.
pub fn first_block(bytes: &[u8], magic: [u8; 4]) -> Option<Entry> {
    let mut cursor =
        Cursor { bytes: bytes.strip_prefix(&magic)?, position: 0, fields: 0, shared: FxHashMap::default() };
    (cursor.fixed(2)? == 1).then(|| cursor.block(0))?
}

impl Cursor<'_> {
    fn block(&mut self, depth: usize) -> Option<Entry> {
        let (id, width) = (u32::try_from(self.variable(8)?).ok()?, self.width(4)?);
        self.position = self.position.next_multiple_of(32) + 32;
        let mut abbreviations = self.shared.get(&id).cloned().unwrap_or_default();
        let (mut entries, mut described) = (Vec::new(), None);
        loop {
            let entry = match self.fixed(width)? {
                0 => {
                    self.position = self.position.next_multiple_of(32);
                    return Some(Entry::Block(id, entries));
                }
                1 => (depth < MAX_DEPTH).then(|| self.block(depth + 1))??,
                2 => {
                    let abbreviation = self.abbreviation()?;
                    described
                        .map_or(&mut abbreviations, |block| self.shared.entry(block).or_default())
                        .push(abbreviation);
                    continue;
                }
                3 => self.plain_record()?,
                number => self.record(abbreviations.get(number as usize - 4)?)?,
            };
            if let (BLOCK_INFO, Entry::Record(SET_BLOCK, fields)) = (id, &entry) {
                described = Some(*fields.first()? as u32);
            }
            entries.push(entry);
        }
    }

    fn abbreviation(&mut self) -> Option<Abbreviation> {
        // Far more than any record has; it bounds the fields that a few bits can stand for.
        let count = self.variable(5).filter(|&count| count <= 64)?;
        let encoding = |_| match self.fixed(1)? {
            1 => self.variable(8).map(Encoding::Literal),
            _ => match self.fixed(3)? {
                1 => self.width(5).map(Encoding::Fixed),
                2 => self.width(5).map(Encoding::Variable),
                3 => Some(Encoding::Array),
                4 => Some(Encoding::Char6),
                _ => None,
            },
        };
        (0..count).map(encoding).collect()
    }

    /// A record without an abbreviation, as nearly all of DXIL's are.
    fn plain_record(&mut self) -> Option<Entry> {
        let (code, count, mut fields) = (self.variable(6)?.try_into().ok()?, self.variable(6)?, SmallVec::new());
        for _ in 0..count {
            fields.push(self.variable(6)?);
        }
        Some(Entry::Record(code, fields))
    }

    fn record(&mut self, encodings: &[Encoding]) -> Option<Entry> {
        let (code, mut encodings) = encodings.split_first()?;
        let (code, mut fields) = (self.field(*code)?.try_into().ok()?, SmallVec::new());
        while let [first, rest @ ..] = encodings {
            if let (Encoding::Array, &[element]) = (first, rest) {
                for _ in 0..self.variable(6)? {
                    let start = self.position;
                    // An element of no bits would let a tiny file claim any amount of memory.
                    fields.push(self.field(element).filter(|_| self.position > start)?);
                }
                break;
            }
            fields.push(self.field(*first)?);
            encodings = rest;
        }
        // Literal fields take no bits, so they too need a bound. No writer comes near one for each bit.
        self.fields += fields.len();
        (self.fields <= self.position).then_some(Entry::Record(code, fields))
    }

    fn field(&mut self, encoding: Encoding) -> Option<u64> {
        match encoding {
            Encoding::Literal(value) => Some(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Char6 => Some(CHAR6[self.fixed(6)? as usize].into()),
            Encoding::Array => None,
        }
    }

    fn width(&mut self, chunk: u32) -> Option<u32> {
        self.variable(chunk).filter(|&width| width <= 32).map(|width| width as u32)
    }

    #[inline(always)]
    fn fixed(&mut self, width: u32) -> Option<u64> {
        let end = self.position + width as usize;
        let word = match self.bytes.get(self.position / 8..)?.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => {
                let last = self.bytes.get(self.position / 8..end.div_ceil(8))?;
                last.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
            }
        };
        let bits = word >> (self.position % 8);
        self.position = end;
        Some(bits & ((1 << width) - 1))
    }

    #[inline(always)]
    fn variable(&mut self, width: u32) -> Option<u64> {
        let digits = width.checked_sub(1).filter(|&digits| digits > 0)?;
        let (mut value, mut shift) = (0, 0);
        while shift < u64::BITS {
            let chunk = self.fixed(width)?;
            value |= (chunk & !(1 << digits)) << shift;
            if chunk >> digits == 0 {
                return Some(value);
            }
            shift += digits;
        }
        None
    }
}

/// Undoes [`signed`](crate::stream::signed).
pub fn unsigned(field: u64) -> i64 {
    match field {
        1 => i64::MIN,
        _ if field & 1 == 1 => -((field >> 1) as i64),
        _ => (field >> 1) as i64,
    }
}
