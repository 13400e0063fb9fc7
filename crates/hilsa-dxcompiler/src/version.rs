//! `IDxcVersionInfo`, `IDxcVersionInfo2` and `IDxcVersionInfo3`, which several classes offer.

use hilsa_dxil::CompilerVersion;

use crate::abi::Out;
use crate::com::{Class, Guid, HResult, Interface, This, methods};
use crate::strings::TaskString;

pub trait Versioned: Class {
    const VERSION_INFO: Interface = Interface {
        ids: &[Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e), Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83)],
        methods: methods![Self: numbers::<Self>, flags::<Self>, commit::<Self>],
    };
    const VERSION_STRING: Interface = Interface {
        ids: &[Guid::new(0x5e13e843_9d25_473c_9ad2_03b2d0b44b1e)],
        methods: methods![Self: description::<Self>],
    };

    fn version(&self) -> CompilerVersion;
}

/// The version that a database has stored.
impl Class for CompilerVersion {
    const INTERFACES: &[Interface] = &[Self::VERSION_INFO, Self::VERSION_STRING];
}

impl Versioned for CompilerVersion {
    fn version(&self) -> CompilerVersion {
        self.clone()
    }
}

extern "system" fn numbers<T: Versioned>(this: &This<T>, mut major: Out<u32>, minor: Out<u32>) -> HResult {
    major.set(this.version().major.into());
    minor.give(|| Ok(this.version().minor.into()))
}

extern "system" fn flags<T: Versioned>(this: &This<T>, out: Out<u32>) -> HResult {
    out.give(|| Ok(this.version().flags))
}

extern "system" fn commit<T: Versioned>(
    this: &This<T>,
    mut count: Out<u32>,
    name: Out<Option<TaskString<u8>>>,
) -> HResult {
    count.set(this.version().commit_count);
    name.give_object(|| TaskString::new(this.version().commit.as_bytes()))
}

extern "system" fn description<T: Versioned>(this: &This<T>, out: Out<Option<TaskString<u8>>>) -> HResult {
    out.give_object(|| TaskString::new(this.version().description.as_bytes()))
}
