//! A forgiving view of metadata: an operand that is missing or of the wrong sort reads as nothing.

use std::ffi::CString;

use hilsa_bitcode::{Metadata, MetadataId, Module, TypeId};

use crate::container::cursor::{Budget, ReadError};

/// About the size of whatever record a name is read for.
const RECORD_BYTES: usize = 128;

/// A stored module without its code.
pub struct Declarations {
    pub module: Module,
    pub(super) budget: Budget,
}

impl Declarations {
    /// Gives what `read` makes of the module. Once the budget is spent every node is empty, and the result is refused.
    pub fn read<T>(bitcode: &[u8], read: impl FnOnce(&Self) -> Option<T>) -> Result<T, ReadError> {
        let module = Module::declarations_from_bitcode(bitcode).ok_or(ReadError::Invalid)?;
        let declarations = Self { module, budget: Budget::for_input(bitcode) };
        let result = read(&declarations).ok_or(ReadError::Invalid)?;
        declarations.budget.spend(0).map(|()| result)
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = Node<'_>> {
        self.module.named_metadata(name).iter().map(|&id| Node { owner: self, id: Some(id) })
    }

    pub fn first(&self, name: &str) -> Node<'_> {
        self.named(name).next().unwrap_or(Node { owner: self, id: None })
    }
}

#[derive(Clone, Copy)]
pub struct Node<'m> {
    owner: &'m Declarations,
    id: Option<MetadataId>,
}

impl<'m> Node<'m> {
    fn get(self) -> Option<&'m Metadata> {
        self.owner.budget.spend(1).ok().and(self.id).map(|id| self.owner.module.metadata_of(id))
    }

    fn operands(self) -> &'m [Option<MetadataId>] {
        if let Some(Metadata::Node(operands)) = self.get() { operands } else { &[] }
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.operands().iter().map_while(move |&id| self.owner.budget.spend(1).ok().map(|()| Self { id, ..self }))
    }

    pub fn at(self, index: usize) -> Self {
        Self { id: self.operands().get(index).copied().flatten(), ..self }
    }

    pub fn pairs(self) -> impl Iterator<Item = (Self, Self)> {
        self.items().step_by(2).zip(self.items().skip(1).step_by(2))
    }

    /// The value that follows `tag` in a list of tags and values.
    pub fn tagged(self, tag: u32) -> Self {
        self.pairs().find(|pair| pair.0.number() == Some(tag)).map_or(Self { id: None, ..self }, |pair| pair.1)
    }

    pub fn bits(self) -> Option<u64> {
        if let Metadata::Value(value) = self.get()? { self.owner.module.bits_of(*value) } else { None }
    }

    pub fn number(self) -> Option<u32> {
        self.bits().map(|bits| bits as u32)
    }

    pub fn or_zero(self) -> u32 {
        self.number().unwrap_or(0)
    }

    pub fn text(self) -> Option<CString> {
        CString::new(self.string()?).ok()
    }

    pub fn string(self) -> Option<String> {
        let text = if let Some(Metadata::String(text)) = self.get() { Some(&**text) } else { None };
        self.owner.budget.spend(RECORD_BYTES + text.map_or(0, str::len)).ok().and(text).map(String::from)
    }

    /// The type of the value that the node holds.
    pub fn ty(self) -> Option<TypeId> {
        if let Metadata::Value(value) = self.get()? { Some(self.owner.module.type_of(*value)) } else { None }
    }
}
