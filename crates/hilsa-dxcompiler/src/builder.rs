//! `IDxcContainerBuilder`.

use std::sync::Mutex;

use hilsa_dxil::{Builder, Container, EditError};

use crate::abi::ObjectOut;
use crate::blob::{Blob, BlobArgument};
use crate::com::{Class, Guid, HResult, Interface, This, guard, lock, methods};
use crate::result::{Kind, Outputs};

pub const CLASS: Guid = Guid::new(0x94134294_411f_4574_b4d0_8741e25240d2);

#[derive(Default)]
pub struct ContainerBuilder(Mutex<State>);

#[derive(Default)]
struct State {
    builder: Builder,
    is_loaded: bool,
}

impl From<EditError> for HResult {
    fn from(error: EditError) -> Self {
        match error {
            EditError::NotEditable => Self::INVALID_ARGUMENT,
            EditError::Duplicate => Self::DUPLICATE_PART,
            EditError::Missing => Self::MISSING_PART,
        }
    }
}

impl Class for ContainerBuilder {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[Guid::new(0x334b1f50_2292_4b35_99a1_25588d8c17fe)],
        methods: methods![Self: load, add_part, remove_part, serialize],
    }];
}

/// As in DXC, a builder takes one container in its life.
extern "system" fn load(this: &This<ContainerBuilder>, blob: BlobArgument) -> HResult {
    guard(|| {
        let (blob, mut state) = (blob.required()?, lock(&this.0));
        let container = Container::parse(blob.bytes()).ok().filter(|_| !state.is_loaded);
        *state = State { builder: Builder::new(&container.ok_or(HResult::INVALID_ARGUMENT)?)?, is_loaded: true };
        Ok(())
    })
}

extern "system" fn add_part(this: &This<ContainerBuilder>, tag: u32, content: BlobArgument) -> HResult {
    guard(|| {
        let content = content.required()?;
        // The caller has passed a root signature's container in place of its part.
        if Container::parse(content.bytes()).is_ok() {
            return Err(HResult::INVALID_ARGUMENT);
        }
        Ok(lock(&this.0).builder.add(&tag.to_le_bytes(), content.bytes())?)
    })
}

extern "system" fn remove_part(this: &This<ContainerBuilder>, tag: u32) -> HResult {
    guard(|| Ok(lock(&this.0).builder.remove(&tag.to_le_bytes())?))
}

extern "system" fn serialize(this: &This<ContainerBuilder>, out: ObjectOut) -> HResult {
    out.give_object(|| {
        let built = lock(&this.0).builder.finish();
        Ok(built.map_or_else(Outputs::from, |bytes| Outputs::only(Kind::OBJECT, Blob::binary(&bytes))).finish())
    })
}
