//! What every reader of stored bytes shares: its errors, bounds checks, and a limit on the memory that it takes.

use std::cell::Cell;
use std::fmt;

use super::Tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// The bytes are damaged, or of another format.
    Invalid,
    MissingPart(Tag),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid => f.write_str("the binary is damaged, or is no DXIL container"),
            Self::MissingPart(tag) => write!(f, "the container has no `{}` part", tag.escape_ascii()),
        }
    }
}

impl std::error::Error for ReadError {}

pub(crate) type Result<T> = std::result::Result<T, ReadError>;

/// The bytes that are still to be read. Numbers are little-endian.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    /// What follows the next `offset` bytes.
    pub fn at(self, offset: u32) -> Result<Self> {
        self.0.get(offset as usize..).map(Self).ok_or(ReadError::Invalid)
    }

    pub fn bytes(&mut self, length: u32) -> Result<&'a [u8]> {
        self.0.split_off(..length as usize).ok_or(ReadError::Invalid)
    }

    pub fn array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH]> {
        self.bytes(LENGTH as u32)?.try_into().map_err(|_| ReadError::Invalid)
    }

    pub fn word(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn words<const COUNT: usize>(&mut self) -> Result<[u32; COUNT]> {
        let words = self.bytes(4 * COUNT as u32)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    pub fn list(&mut self, count: u32) -> Result<impl Iterator<Item = u32> + use<'a>> {
        Ok(self.bytes(count.saturating_mul(4))?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)))
    }

    /// A table of records, each of `stride` bytes.
    pub fn records(&mut self, count: u32, stride: u32) -> Result<impl Iterator<Item = Self> + use<'a>> {
        Ok(self.bytes(count.saturating_mul(stride))?.chunks(stride.max(1) as usize).map(Self))
    }

    /// The bytes before the next zero, or all that are left.
    pub fn terminated(&mut self) -> &'a [u8] {
        let text = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        self.0 = self.0.get(text.len() + 1..).unwrap_or_default();
        text
    }

    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(self.terminated()).into()
    }
}

/// The bytes that a reader may still make. Where one record can refer to another many times over, a small damaged file
/// could otherwise take any amount of memory and time.
pub(crate) struct Budget(Cell<Option<usize>>);

impl Budget {
    const MIN_BYTES: usize = 16 << 20;
    const MAX_BYTES_PER_INPUT_BYTE: usize = 256;

    pub fn limit(input: &[u8]) -> usize {
        input.len().saturating_mul(Self::MAX_BYTES_PER_INPUT_BYTE).saturating_add(Self::MIN_BYTES)
    }

    pub fn for_input(input: &[u8]) -> Self {
        Self(Cell::new(Some(Self::limit(input))))
    }

    /// Once this has failed, it always does.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.0.update(|left| left?.checked_sub(bytes));
        self.0.get().map(drop).ok_or(ReadError::Invalid)
    }
}
