//! Reads stored containers, and offers them as `IDxcContainerReflection`.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::abi::Out;
use crate::blob::{AnyBlob, BlobArgument};
use crate::com::{Class, Guid, HResult, Interface, Result, This, Unknown, guard, methods};
use crate::reflection;

pub const CLASS: Guid = Guid::new(0xb9f54489_55b8_400c_ba3a_1675e4728b91);

type Tag = [u8; 4];

/// The parts that hold a module, the most telling first.
const PROGRAMS: [&Tag; 3] = [b"STAT", b"ILDB", b"DXIL"];

pub struct Container<'a> {
    bytes: &'a [u8],
    parts: Vec<(Tag, Range<usize>)>,
}

fn word(bytes: &[u8], offset: usize) -> Result<usize> {
    let word = bytes.get(offset..).and_then(<[u8]>::first_chunk).ok_or(HResult::CONTAINER_INVALID)?;
    Ok(u32::from_le_bytes(*word) as usize)
}

/// `length` bytes from `start`, which must lie within `bytes`.
fn range(bytes: &[u8], start: usize, length: usize) -> Result<Range<usize>> {
    start.checked_add(length).filter(|&end| end <= bytes.len()).map(|end| start..end).ok_or(HResult::CONTAINER_INVALID)
}

fn part_at(bytes: &[u8], offset: usize) -> Result<(Tag, Range<usize>)> {
    Ok(((word(bytes, offset)? as u32).to_le_bytes(), range(bytes, offset + 8, word(bytes, offset + 4)?)?))
}

impl<'a> Container<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        const SIZE: usize = 24;
        const PART_COUNT: usize = 28;
        const OFFSETS: usize = 32;
        let bytes = bytes
            .get(..word(bytes, SIZE)?)
            .filter(|bytes| bytes.starts_with(b"DXBC"))
            .ok_or(HResult::CONTAINER_INVALID)?;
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
            .ok_or(HResult::MISSING_PART)
    }

    /// The word that holds a module's stage and shader model, and its bitcode.
    pub fn program(&self, tag: &Tag) -> Result<(u32, &'a [u8])> {
        const BITCODE_HEADER: usize = 8;
        let part = self.part(tag)?;
        let bitcode = range(part, BITCODE_HEADER.saturating_add(word(part, 16)?), word(part, 20)?)?;
        Ok((word(part, 0)? as u32, &part[bitcode]))
    }

    pub fn reflect(&self) -> Result<Unknown> {
        let tag = PROGRAMS.into_iter().find(|tag| self.part(tag).is_ok()).ok_or(HResult::MISSING_PART)?;
        let (version, bitcode) = self.program(tag)?;
        hilsa::isolated(|| reflection::reflect(version, bitcode))
    }
}

#[derive(Default)]
pub struct ContainerReflection(Mutex<Option<AnyBlob>>);

impl ContainerReflection {
    fn with<T>(&self, read: impl FnOnce(&AnyBlob, Container) -> Result<T>) -> Result<T> {
        let loaded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let blob = loaded.as_ref().ok_or(HResult::INVALID_STATE)?;
        read(blob, Container::parse(blob.bytes())?)
    }

    fn part(&self, index: u32) -> Result<(Tag, Range<usize>)> {
        self.with(|_, container| container.parts.get(index as usize).cloned().ok_or(HResult::BOUNDS))
    }
}

impl Class for ContainerReflection {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[Guid::new(0xd2c21b26_8350_4bdc_976a_331ce6f4c54c)],
        methods: methods![Self: load, part_count, part_kind, part_content, find_part, part_reflection],
    }];
}

/// A null blob unloads.
extern "system" fn load(this: &This<ContainerReflection>, blob: BlobArgument) -> HResult {
    guard(|| {
        let blob = blob.get().ok();
        if blob.as_ref().is_some_and(|blob| Container::parse(blob.bytes()).is_err()) {
            return Err(HResult::INVALID_ARGUMENT);
        }
        *this.0.lock().unwrap_or_else(PoisonError::into_inner) = blob;
        Ok(())
    })
}

extern "system" fn part_count(this: &This<ContainerReflection>, out: Out<u32>) -> HResult {
    out.give(|| this.with(|_, container| Ok(container.parts.len() as u32)))
}

extern "system" fn part_kind(this: &This<ContainerReflection>, index: u32, out: Out<u32>) -> HResult {
    out.give(|| Ok(u32::from_le_bytes(this.part(index)?.0)))
}

extern "system" fn part_content(this: &This<ContainerReflection>, index: u32, out: Out<Option<Unknown>>) -> HResult {
    out.give_object(|| {
        let (_, range) = this.part(index)?;
        this.with(|blob, _| blob.slice(range).ok_or(HResult::BOUNDS))
    })
}

extern "system" fn find_part(this: &This<ContainerReflection>, tag: u32, out: Out<u32>) -> HResult {
    let find = |container: Container| container.parts.iter().position(|part| part.0 == tag.to_le_bytes());
    out.give(|| this.with(|_, container| find(container).map(|index| index as u32).ok_or(HResult::NOT_FOUND)))
}

extern "system" fn part_reflection(
    this: &This<ContainerReflection>,
    index: u32,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> HResult {
    out.give_interface(interface, || match this.part(index)? {
        (tag, _) if PROGRAMS.contains(&&tag) => this.with(|_, container| container.reflect()),
        _ => Err(HResult::NOT_IMPLEMENTED),
    })
}
