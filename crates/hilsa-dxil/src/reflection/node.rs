//! A forgiving view of metadata: an operand that is missing or of the wrong sort reads as nothing.

use std::ffi::CString;

use hilsa_bitcode::{Metadata, MetadataId, Module, TypeId};

#[derive(Clone, Copy)]
pub struct Node<'m> {
    module: &'m Module,
    id: Option<MetadataId>,
}

impl<'m> Node<'m> {
    pub fn absent(module: &'m Module) -> Self {
        Self { module, id: None }
    }

    pub fn named(module: &'m Module, name: &str) -> impl Iterator<Item = Self> {
        module.named_metadata(name).iter().map(move |&id| Self { module, id: Some(id) })
    }

    fn get(self) -> Option<&'m Metadata> {
        self.id.map(|id| self.module.metadata_of(id))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let operands: &[_] = if let Some(Metadata::Node(operands)) = self.get() { operands } else { &[] };
        operands.iter().map(move |&id| Self { id, ..self })
    }

    pub fn at(self, index: usize) -> Self {
        self.items().nth(index).unwrap_or(Self::absent(self.module))
    }

    pub fn pairs(self) -> impl Iterator<Item = (Self, Self)> {
        self.items().step_by(2).zip(self.items().skip(1).step_by(2))
    }

    /// The value that follows `tag` in a list of tags and values.
    pub fn tagged(self, tag: u32) -> Self {
        self.pairs().find(|pair| pair.0.number() == Some(tag)).map_or(Self::absent(self.module), |pair| pair.1)
    }

    pub fn bits(self) -> Option<u64> {
        if let Metadata::Value(value) = self.get()? { self.module.bits_of(*value) } else { None }
    }

    pub fn number(self) -> Option<u32> {
        self.bits().map(|bits| bits as u32)
    }

    pub fn or_zero(self) -> u32 {
        self.number().unwrap_or(0)
    }

    pub fn text(self) -> Option<CString> {
        if let Metadata::String(text) = self.get()? { CString::new(&**text).ok() } else { None }
    }

    /// The type of the value that the node holds.
    pub fn ty(self) -> Option<TypeId> {
        if let Metadata::Value(value) = self.get()? { Some(self.module.type_of(*value)) } else { None }
    }
}
