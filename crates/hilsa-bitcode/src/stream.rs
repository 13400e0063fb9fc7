//! LLVM's bitstream container: nested blocks of records, packed without regard to byte boundaries.

/// The width of the code that starts each entry of a block.
const ENTRY_WIDTH: u32 = 3;
const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const PLAIN_RECORD: u32 = 3;
/// The only abbreviation that a block defines here.
const TEXT_RECORD: u32 = 4;

pub struct Stream {
    words: Vec<[u8; 4]>,
    pending: u64,
    pending_bits: u32,
    /// For each open block, the position of the word that holds its length.
    open: Vec<usize>,
}

impl Stream {
    pub fn new(magic: [u8; 4]) -> Self {
        let mut words = Vec::with_capacity(1024);
        words.push(magic);
        Self { words, pending: 0, pending_bits: 0, open: Vec::new() }
    }

    pub fn finish(self) -> Vec<u8> {
        debug_assert!(self.open.is_empty());
        self.words.into_flattened()
    }

    pub fn enter(&mut self, block: u32) {
        self.fixed(ENTER_BLOCK, if self.open.is_empty() { 2 } else { ENTRY_WIDTH });
        self.variable(block.into(), 8);
        self.variable(ENTRY_WIDTH.into(), 4);
        self.align();
        self.open.push(self.words.len());
        self.words.push([0; 4]);
    }

    pub fn exit(&mut self) {
        self.fixed(END_BLOCK, ENTRY_WIDTH);
        self.align();
        let length = self.open.pop().expect("an open block");
        self.words[length] = ((self.words.len() - length - 1) as u32).to_le_bytes();
    }

    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.fixed(PLAIN_RECORD, ENTRY_WIDTH);
        self.field(code.into());
        self.field(fields.len() as u64);
        for &field in fields {
            self.field(field);
        }
    }

    /// Lets the current block hold [`text`](Self::text) records that start with this many numbers, their code included.
    pub fn allow_text(&mut self, numbers: usize) {
        const FIXED: u32 = 1 << 1;
        const VARIABLE: u32 = 2 << 1;
        const ARRAY: u32 = 3 << 1;
        self.fixed(DEFINE_ABBREVIATION, ENTRY_WIDTH);
        self.variable(numbers as u64 + 2, 5);
        for _ in 0..numbers {
            self.fixed(VARIABLE, 4);
            self.variable(6, 5);
        }
        self.fixed(ARRAY, 4);
        self.fixed(FIXED, 4);
        self.variable(8, 5);
    }

    /// A record of a code, perhaps more numbers, and the bytes of `text`.
    pub fn text(&mut self, numbers: &[u32], text: &str) {
        self.fixed(TEXT_RECORD, ENTRY_WIDTH);
        for &number in numbers {
            self.field(number.into());
        }
        self.field(text.len() as u64);
        let (words, rest) = text.as_bytes().as_chunks();
        words.iter().for_each(|&word| self.fixed(u32::from_le_bytes(word), 32));
        rest.iter().for_each(|&byte| self.fixed(byte.into(), 8));
    }

    /// Writes `value` in chunks of six bits. Nearly all fields take at most three, which are written at once: how
    /// many is too irregular for a branch.
    #[inline(always)]
    fn field(&mut self, value: u64) {
        if value >= 1 << 15 {
            return self.variable(value, 6);
        }
        let (value, second, third) = (value as u32, u32::from(value >= 1 << 5), u32::from(value >= 1 << 10));
        let chunks = value & 31 | (value >> 5 & 31) << 6 | value >> 10 << 12;
        self.fixed(chunks | second << 5 | third << 11, 6 * (1 + second + third));
    }

    #[inline]
    fn fixed(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.words.push((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Writes `value` in chunks whose top bit says that another follows.
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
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
        stream.variable(0b11_011, 4);
        stream.align();
        assert_eq!(stream.words[1], [0b0011_1011, 0, 0, 0]);
    }

    #[test]
    fn a_block_knows_its_length() {
        let mut stream = Stream::new([0; 4]);
        stream.enter(8);
        stream.record(1, &[1; 8]);
        stream.exit();
        assert_eq!(usize::from(stream.words[2][0]), stream.words.len() - 3);
    }

    #[test]
    fn the_lowest_integer_is_written_as_negative_zero() {
        assert_eq!([3, -3, i64::MIN].map(signed), [6, 7, 1]);
    }
}
