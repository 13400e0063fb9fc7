//! `IDxcContainerReflection`.

use std::ops::Range;
use std::sync::Mutex;

use hilsa_dxil::{Container, ReadError, StoredDatabase, Tag};

use crate::abi::Out;
use crate::blob::{AnyBlob, BlobArgument};
use crate::com::{Class, Guid, HResult, Interface, Result, This, Unknown, guard, lock, methods};
use crate::reflection;

pub const CLASS: Guid = Guid::new(0xb9f54489_55b8_400c_ba3a_1675e4728b91);

impl From<ReadError> for HResult {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Invalid => Self::CONTAINER_INVALID,
            ReadError::MissingPart(_) => Self::MISSING_PART,
        }
    }
}

#[derive(Default)]
pub struct ContainerReflection(Mutex<Option<AnyBlob>>);

impl ContainerReflection {
    fn with<T>(&self, read: impl FnOnce(&AnyBlob, Container) -> Result<T>) -> Result<T> {
        let loaded = lock(&self.0);
        let blob = loaded.as_ref().ok_or(HResult::INVALID_STATE)?;
        read(blob, Container::parse(blob.bytes())?)
    }

    fn part(&self, index: u32) -> Result<(Tag, Range<usize>)> {
        self.with(|_, container| container.parts().get(index as usize).cloned().ok_or(HResult::BOUNDS))
    }
}

impl Class for ContainerReflection {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[Guid::new(0xd2c21b26_8350_4bdc_976a_331ce6f4c54c)],
        methods: methods![Self: load, part_count, part_kind, part_content, find_part, part_reflection],
    }];
}

/// Takes a container or a database. A null blob unloads.
extern "system" fn load(this: &This<ContainerReflection>, blob: BlobArgument) -> HResult {
    guard(|| {
        let container = |blob: AnyBlob| match StoredDatabase::parse(blob.bytes()) {
            Ok(database) => Ok(AnyBlob::binary(&database.container)),
            Err(_) if Container::parse(blob.bytes()).is_ok() => Ok(blob),
            Err(_) => Err(HResult::INVALID_ARGUMENT),
        };
        *lock(&this.0) = blob.get().ok().map(container).transpose()?;
        Ok(())
    })
}

extern "system" fn part_count(this: &This<ContainerReflection>, out: Out<u32>) -> HResult {
    out.give(|| this.with(|_, container| Ok(container.parts().len() as u32)))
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
    let find = |container: Container| container.parts().iter().position(|part| part.0 == tag.to_le_bytes());
    out.give(|| this.with(|_, container| find(container).map(|index| index as u32).ok_or(HResult::NOT_FOUND)))
}

extern "system" fn part_reflection(
    this: &This<ContainerReflection>,
    index: u32,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> HResult {
    out.give_interface(interface, || match this.part(index)? {
        (tag, _) if Container::holds_program(&tag) => this.with(|_, container| reflection::reflect(&container)),
        _ => Err(HResult::NOT_IMPLEMENTED),
    })
}
