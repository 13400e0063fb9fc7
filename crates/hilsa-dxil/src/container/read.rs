//! Finds the parts of a stored container, which may be damaged.

use std::ops::Range;

pub type Tag = [u8; 4];

/// The parts that hold a module, the most telling first.
const PROGRAMS: [&Tag; 3] = [b"STAT", b"ILDB", b"DXIL"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    Invalid,
    MissingPart,
    /// Reflection was asked of a library.
    Library,
}

type Result<T> = std::result::Result<T, ReadError>;

pub struct Container<'a> {
    bytes: &'a [u8],
    parts: Vec<(Tag, Range<usize>)>,
}

fn word(bytes: &[u8], offset: usize) -> Result<usize> {
    let word = bytes.get(offset..).and_then(<[u8]>::first_chunk).ok_or(ReadError::Invalid)?;
    Ok(u32::from_le_bytes(*word) as usize)
}

/// `length` bytes from `start`, which must lie within `bytes`.
fn range(bytes: &[u8], start: usize, length: usize) -> Result<Range<usize>> {
    start.checked_add(length).filter(|&end| end <= bytes.len()).map(|end| start..end).ok_or(ReadError::Invalid)
}

fn part_at(bytes: &[u8], offset: usize) -> Result<(Tag, Range<usize>)> {
    Ok(((word(bytes, offset)? as u32).to_le_bytes(), range(bytes, offset + 8, word(bytes, offset + 4)?)?))
}

impl<'a> Container<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        const SIZE: usize = 24;
        const PART_COUNT: usize = 28;
        const OFFSETS: usize = 32;
        let bytes =
            bytes.get(..word(bytes, SIZE)?).filter(|bytes| bytes.starts_with(b"DXBC")).ok_or(ReadError::Invalid)?;
        let parts = (0..word(bytes, PART_COUNT)?).map(|index| part_at(bytes, word(bytes, OFFSETS + 4 * index)?));
        Ok(Self { bytes, parts: parts.collect::<Result<_>>()? })
    }

    /// A container, or the bare `STAT` part that `-Fre` writes.
    pub fn parse_reflection(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(b"STAT") {
            Ok(Self { bytes, parts: vec![part_at(bytes, 0)?] })
        } else {
            Self::parse(bytes)
        }
    }

    pub fn part(&self, tag: &Tag) -> Result<&'a [u8]> {
        self.parts
            .iter()
            .find(|part| part.0 == *tag)
            .map(|part| &self.bytes[part.1.clone()])
            .ok_or(ReadError::MissingPart)
    }

    /// The word that holds a module's stage and shader model, and its bitcode.
    pub fn program(&self, tag: &Tag) -> Result<(u32, &'a [u8])> {
        const BITCODE_HEADER: usize = 8;
        let part = self.part(tag)?;
        let bitcode = range(part, BITCODE_HEADER.saturating_add(word(part, 16)?), word(part, 20)?)?;
        Ok((word(part, 0)? as u32, &part[bitcode]))
    }

    pub(crate) fn fullest_program(&self) -> Result<(u32, &'a [u8])> {
        self.program(PROGRAMS.into_iter().find(|tag| self.part(tag).is_ok()).ok_or(ReadError::MissingPart)?)
    }

    /// Each part's tag, and where its content lies.
    pub fn parts(&self) -> &[(Tag, Range<usize>)] {
        &self.parts
    }

    pub fn holds_program(tag: &Tag) -> bool {
        PROGRAMS.contains(&tag)
    }
}
