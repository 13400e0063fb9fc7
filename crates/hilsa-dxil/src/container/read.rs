//! Finds the parts of a stored container, which may be damaged.

use std::ops::Range;

use super::cursor::{Cursor, ReadError, Result};
use super::{DIGEST, Part, assemble, digest};
use crate::Hash;

pub type Tag = [u8; 4];

/// The parts that hold a module, the most telling first.
const PROGRAMS: [&Tag; 3] = [b"STAT", b"ILDB", b"DXIL"];

pub struct Container<'a> {
    pub(super) bytes: &'a [u8],
    parts: Vec<(Tag, Range<usize>)>,
}

fn part_at(bytes: &[u8], offset: u32) -> Result<(Tag, Range<usize>)> {
    let mut cursor = Cursor(bytes).at(offset)?;
    let (tag, size, start) = (cursor.array()?, cursor.word()?, offset as usize + 8);
    Ok((tag, start..start + cursor.bytes(size)?.len()))
}

/// The word that holds a module's stage and shader model, and its bitcode.
fn program(part: &[u8]) -> Result<(u32, &[u8])> {
    const MAGIC: u32 = u32::from_le_bytes(*b"DXIL");
    const BITCODE_HEADER: u32 = 8;
    let [version, _, MAGIC, _, offset, size] = Cursor(part).words()? else { return Err(ReadError::Invalid) };
    Ok((version, Cursor(part).at(BITCODE_HEADER)?.at(offset)?.bytes(size)?))
}

impl<'a> Container<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut header = Cursor(bytes.strip_prefix(b"DXBC").ok_or(ReadError::Invalid)?).at(DIGEST.len() as u32)?;
        let [_version, size, count] = header.words()?;
        let bytes = Cursor(bytes).bytes(size)?;
        let parts: Vec<_> = header.list(count)?.map(|offset| part_at(bytes, offset)).collect::<Result<_>>()?;
        // Parts that overlap would let a small file stand for a large one.
        let claimed = parts.iter().fold(32_usize, |sum, part| sum.saturating_add(12 + part.1.len()));
        if claimed > bytes.len() { Err(ReadError::Invalid) } else { Ok(Self { bytes, parts }) }
    }

    /// A container, the bare parts that `-Fre` writes, or the content of one part that holds a module.
    pub fn parse_loose(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(b"STAT") {
            let module = part_at(bytes, 0)?;
            let library = (module.1.end < bytes.len()).then(|| part_at(bytes, module.1.end as u32)).transpose()?;
            Ok(Self { bytes, parts: [module].into_iter().chain(library).collect() })
        } else if !bytes.starts_with(b"DXBC") && program(bytes).is_ok() {
            Ok(Self { bytes, parts: vec![(*b"ILDB", 0..bytes.len())] })
        } else {
            Self::parse(bytes)
        }
    }

    pub fn part(&self, tag: &Tag) -> Result<&'a [u8]> {
        let (_, range) = self.parts.iter().find(|part| part.0 == *tag).ok_or(ReadError::MissingPart(*tag))?;
        Ok(&self.bytes[range.clone()])
    }

    /// The word that holds a module's stage and shader model, and its bitcode.
    pub fn program(&self, tag: &Tag) -> Result<(u32, &'a [u8])> {
        program(self.part(tag)?)
    }

    pub(crate) fn fullest_program(&self) -> Result<(u32, &'a [u8])> {
        self.program(PROGRAMS.into_iter().find(|tag| self.part(tag).is_ok()).unwrap_or(b"DXIL"))
    }

    /// Each part's tag, and where its content lies.
    pub fn parts(&self) -> &[(Tag, Range<usize>)] {
        &self.parts
    }

    pub fn holds_program(tag: &Tag) -> bool {
        PROGRAMS.contains(&tag)
    }

    /// Whether the header has the digest without which Direct3D refuses the container.
    pub fn is_signed(&self) -> bool {
        self.bytes.get(DIGEST).is_some_and(|stored| *stored == digest::signature(&self.bytes[DIGEST.end..]))
    }

    /// Whether the digest is zero, as DXC leaves it where it cannot sign.
    pub fn is_unsigned(&self) -> bool {
        self.bytes.get(DIGEST) == Some(&[0; 16])
    }

    pub fn hash(&self) -> Result<Hash> {
        let mut part = Cursor(self.part(b"HASH")?);
        Ok(Hash { covers_source: part.word()? & 1 != 0, digest: part.array()? })
    }

    /// The name of the file in which a debugger looks for the debug information.
    pub fn debug_name(&self) -> Result<String> {
        Ok(Cursor(self.part(b"ILDN")?).at(4)?.text())
    }

    /// The parts that `-Fre` writes.
    pub fn reflection_parts(&self) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        self.copy(b"STAT")?.write(&mut out);
        self.copy(b"RDAT").iter().for_each(|part| part.write(&mut out));
        Ok(out)
    }

    /// A container of the root signature alone.
    pub fn root_signature(&self) -> Result<Vec<u8>> {
        Ok(assemble(&[&self.copy(b"RTS0")?]))
    }

    pub(super) fn copy(&self, tag: &Tag) -> Result<Part> {
        Ok(Part(*tag, self.part(tag)?.into()))
    }
}
