//! `IDxcResult` and `IDxcOperationResult`.

use std::path::Path;

use crate::abi::{Bool, Out};
use crate::blob::Blob;
use crate::com::{Class, Guid, HResult, Interface, This, Unknown, methods};

/// `DXC_OUT_KIND`.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kind(u32);

impl Kind {
    const NONE: Self = Self(0);
    pub const OBJECT: Self = Self(1);
    pub const ERRORS: Self = Self(2);
    pub const PDB: Self = Self(3);
    pub const HASH: Self = Self(4);
    pub const DISASSEMBLY: Self = Self(5);
    pub const HLSL: Self = Self(6);
    pub const TEXT: Self = Self(7);
    pub const REFLECTION: Self = Self(8);
    pub const ROOT_SIGNATURE: Self = Self(9);

    pub fn is_text(self) -> bool {
        matches!(self, Self::ERRORS | Self::DISASSEMBLY | Self::HLSL | Self::TEXT)
    }
}

struct Item {
    kind: Kind,
    blob: Unknown,
    /// The file that the command line names for it.
    name: Option<String>,
}

pub struct Outputs {
    status: HResult,
    primary: Kind,
    items: Vec<Item>,
    encode: Encode,
}

/// Makes a blob of text.
pub type Encode = fn(&str) -> Unknown;

impl Outputs {
    pub fn new(status: HResult, primary: Kind, errors: &str, encode: Encode) -> Self {
        let mut outputs = Self { status, primary, items: Vec::new(), encode };
        outputs.add(Kind::ERRORS, errors.as_bytes(), None);
        outputs
    }

    pub fn only(kind: Kind, blob: Unknown) -> Self {
        let mut outputs = Self::new(HResult::OK, kind, "", Blob::utf8);
        outputs.insert(Item { kind, blob, name: None });
        outputs
    }

    /// A failure that has no place in any source.
    pub fn refusal(status: HResult, message: String) -> Self {
        Self::new(status, Kind::OBJECT, &hilsa::Diagnostic::error(message).to_string(), Blob::utf8)
    }

    pub fn add(&mut self, kind: Kind, bytes: &[u8], name: Option<&Path>) {
        let blob = if kind.is_text() { (self.encode)(&String::from_utf8_lossy(bytes)) } else { Blob::binary(bytes) };
        self.insert(Item { kind, blob, name: name.map(|path| path.display().to_string()) });
    }

    fn insert(&mut self, new: Item) {
        self.items.insert(self.items.partition_point(|item| item.kind.0 < new.kind.0), new);
    }

    /// Callers ask for the main output before they look at the status, so even a failure has an empty one.
    pub fn finish(mut self) -> Unknown {
        if self.find(self.primary).is_none() {
            self.add(self.primary, &[], None);
        }
        Unknown::new(self)
    }

    fn find(&self, kind: Kind) -> Option<&Item> {
        self.items.iter().find(|item| item.kind == kind)
    }

    pub fn name(&self, kind: Kind) -> Option<&str> {
        self.find(kind)?.name.as_deref()
    }

    pub fn blob(&self, kind: Kind) -> Result<Unknown, HResult> {
        self.find(kind).map(|item| item.blob.share()).ok_or(HResult::INVALID_ARGUMENT)
    }
}

impl Class for Outputs {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[Guid::new(0xcedb484a_d4e9_445a_b991_ca21ca157dc2), Guid::new(0x58346cda_dde7_4497_9461_6f87af5e0659)],
        methods: methods![Self: status, main_output, errors, has_output, output, count, kind_at, primary],
    }];
}

extern "system" fn status(this: &This<Outputs>, out: Out<HResult>) -> HResult {
    out.give(|| Ok(this.status))
}

extern "system" fn main_output(this: &This<Outputs>, out: Out<Option<Unknown>>) -> HResult {
    out.give_object(|| this.blob(this.primary))
}

extern "system" fn errors(this: &This<Outputs>, out: Out<Option<Unknown>>) -> HResult {
    out.give_object(|| this.blob(Kind::ERRORS))
}

extern "system" fn has_output(this: &This<Outputs>, kind: Kind) -> Bool {
    this.find(kind).is_some().into()
}

extern "system" fn output(
    this: &This<Outputs>,
    kind: Kind,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
    mut name: Out<Option<Unknown>>,
) -> HResult {
    let status = out.give_interface(interface, || this.blob(kind));
    name.set(this.name(kind).filter(|_| status == HResult::OK).map(Blob::wide));
    status
}

extern "system" fn count(this: &This<Outputs>) -> u32 {
    this.items.len() as u32
}

extern "system" fn kind_at(this: &This<Outputs>, index: u32) -> Kind {
    this.items.get(index as usize).map_or(Kind::NONE, |item| item.kind)
}

extern "system" fn primary(this: &This<Outputs>) -> Kind {
    this.primary
}
