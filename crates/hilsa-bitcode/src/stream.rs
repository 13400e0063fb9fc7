//! LLVM's bitstream container: nested blocks of records, packed without regard to byte boundaries.

/// The width of the code that starts each entry of a block.
const ENTRY_WIDTH: u32 = 3;
const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const PLAIN_RECORD: u32 = 3;
/// The only abbreviation that a block defines here.
const TEXT_RECORD: u32 = 4;

/// The most that a number takes, in chunks of six bits.
const MAX_FIELD_BYTES: usize = 10;

pub struct Stream {
    /// Longer than what has been written, so that whole words can be stored at the end.
    bytes: Vec<u8>,
    end: Position,
    /// For each open block, where its content starts. The word before holds its length.
    open: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    byte: usize,
    /// The bits of the byte that is not yet full, and how many they are.
    pending: u64,
    pending_bits: u32,
}

/// Writes into room that has been made, with its position in registers.
struct Bits<'a> {
    bytes: &'a mut [u8],
    end: Position,
}

impl Stream {
    pub fn new(magic: [u8; 4]) -> Self {
        Self { bytes: magic.into(), end: Position { byte: magic.len(), ..Position::default() }, open: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<u8> {
        debug_assert!(self.open.is_empty());
        self.bytes.truncate(self.end.byte);
        self.bytes
    }

    pub fn enter(&mut self, block: u32) {
        let entry_width = if self.open.is_empty() { 2 } else { ENTRY_WIDTH };
        self.entry(2, 0, |bits| {
            bits.fixed(ENTER_BLOCK, entry_width);
            bits.variable(block, 8);
            bits.variable(ENTRY_WIDTH, 4);
            bits.align();
            bits.fixed(0, 32);
        });
        self.open.push(self.end.byte);
    }

    pub fn exit(&mut self) {
        self.entry(0, 0, |bits| {
            bits.fixed(END_BLOCK, ENTRY_WIDTH);
            bits.align();
        });
        let start = self.open.pop().expect("an open block");
        let words = (self.end.byte - start) as u32 / 4;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.entry(fields.len() + 2, 0, |bits| {
            bits.fixed(PLAIN_RECORD, ENTRY_WIDTH);
            bits.field(code.into());
            bits.field(fields.len() as u64);
            fields.iter().for_each(|&field| bits.field(field));
        });
    }

    /// Lets the current block hold [`text`](Self::text) records that start with this many numbers, their code included.
    pub fn allow_text(&mut self, numbers: usize) {
        const FIXED: u32 = 1 << 1;
        const VARIABLE: u32 = 2 << 1;
        const ARRAY: u32 = 3 << 1;
        self.entry(numbers + 3, 0, |bits| {
            bits.fixed(DEFINE_ABBREVIATION, ENTRY_WIDTH);
            bits.variable(numbers as u32 + 2, 5);
            for _ in 0..numbers {
                bits.fixed(VARIABLE, 4);
                bits.variable(6, 5);
            }
            bits.fixed(ARRAY, 4);
            bits.fixed(FIXED, 4);
            bits.variable(8, 5);
        });
    }

    /// A record of a code, perhaps more numbers, and the bytes of `text`.
    pub fn text(&mut self, numbers: &[u32], text: &str) {
        self.entry(numbers.len() + 1, text.len(), |bits| {
            bits.fixed(TEXT_RECORD, ENTRY_WIDTH);
            numbers.iter().for_each(|&number| bits.field(number.into()));
            bits.field(text.len() as u64);
            bits.bytes(text.as_bytes());
        });
    }

    /// Has `write` add an entry of at most so many numbers and bytes of text.
    fn entry(&mut self, numbers: usize, text: usize, write: impl FnOnce(&mut Bits)) {
        /// For the entry's code, its padding, and the word that is stored past its end.
        const SLACK: usize = 24;
        const GROWTH: usize = 2048;
        let needed = self.end.byte + numbers * MAX_FIELD_BYTES + text + SLACK;
        if self.bytes.len() < needed {
            self.bytes.resize(needed + GROWTH, 0);
        }
        let mut bits = Bits { bytes: &mut self.bytes, end: self.end };
        write(&mut bits);
        self.end = bits.end;
    }
}

impl Bits<'_> {
    /// Writes `value` in chunks of six bits, three at a time: how many it needs is too irregular for a branch.
    #[inline(always)]
    fn field(&mut self, mut value: u64) {
        let chunks = |value: u32| value & 31 | (value >> 5 & 31) << 6 | (value >> 10 & 31) << 12;
        while value >= 1 << 15 {
            self.fixed(chunks(value as u32) | 1 << 5 | 1 << 11 | 1 << 17, 18);
            value >>= 15;
        }
        let (second, third) = (u32::from(value >= 1 << 5), u32::from(value >= 1 << 10));
        self.fixed(chunks(value as u32) | second << 5 | third << 11, 6 * (1 + second + third));
    }

    #[inline(always)]
    fn fixed(&mut self, value: u32, width: u32) {
        let Position { byte, pending, pending_bits } = self.end;
        let (word, bits) = (pending | u64::from(value) << pending_bits, pending_bits + width);
        self.bytes[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
        self.end = Position { byte: byte + bits as usize / 8, pending: word >> (bits & !7), pending_bits: bits % 8 };
    }

    /// Writes `value` in chunks whose top bit says that another follows.
    fn variable(&mut self, mut value: u32, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        let ((words, rest), Position { byte, pending, pending_bits }) = (bytes.as_chunks(), &mut self.end);
        for (slot, &word) in self.bytes[*byte..].as_chunks_mut().0.iter_mut().zip(words) {
            let word = u64::from_le_bytes(word);
            *slot = (*pending | word << *pending_bits).to_le_bytes();
            *pending = word >> 56 >> (8 - *pending_bits);
        }
        *byte += size_of_val(words);
        rest.iter().for_each(|&byte| self.fixed(byte.into(), 8));
    }

    fn align(&mut self) {
        self.fixed(0, (32 - (self.end.byte as u32 % 4 * 8 + self.end.pending_bits)) % 32);
    }
}

/// Moves the sign to the lowest bit, so that small negative numbers stay short.
pub fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_number_is_cut_into_chunks() {
        let mut stream = Stream::new([0; 4]);
        stream.entry(1, 0, |bits| {
            bits.variable(0b11_011, 4);
            bits.align();
        });
        assert_eq!(stream.finish()[4..], [0b0011_1011, 0, 0, 0]);
    }

    #[test]
    fn a_field_is_a_number_in_chunks_of_six_bits() {
        let written = |write: &dyn Fn(&mut Bits)| {
            let mut stream = Stream::new([0; 4]);
            stream.entry(1, 0, |bits| {
                write(bits);
                bits.align();
            });
            stream.finish()
        };
        for value in (0..32).flat_map(|bit| [1 << bit, u32::MAX >> bit]) {
            assert_eq!(written(&|bits| bits.field(value.into())), written(&|bits| bits.variable(value, 6)), "{value}");
        }
    }

    #[test]
    fn a_block_knows_its_length() {
        let mut stream = Stream::new([0; 4]);
        stream.enter(8);
        stream.record(1, &[1; 8]);
        stream.exit();
        let bytes = stream.finish();
        assert_eq!(usize::from(bytes[8]), bytes.len() / 4 - 3);
    }

    #[test]
    fn the_lowest_integer_is_written_as_negative_zero() {
        assert_eq!([3, -3, i64::MIN].map(signed), [6, 7, 1]);
    }
}
