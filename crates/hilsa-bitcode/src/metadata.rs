//! Metadata: trees of strings and constants that hang from the module or from an instruction.

use hilsa_core::Id;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::{DebugNode, Module, Value};

pub type MetadataId = Id<Metadata>;
/// The name under which an instruction carries a node.
pub type MetadataKind = Id<SmolStr>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(SmolStr),
    Value(Value),
    Node(SmallVec<[Option<MetadataId>; 10]>),
    /// A node that is never merged with an equal one. Its first operand is itself; these follow.
    Unique(MetadataId, Box<[MetadataId]>),
    Debug(DebugNode),
}

impl Module {
    pub fn metadata(&mut self, metadata: Metadata) -> MetadataId {
        self.metadata.intern(metadata)
    }

    pub fn md_string(&mut self, text: &str) -> MetadataId {
        self.metadata(Metadata::String(text.into()))
    }

    pub fn md_value(&mut self, value: Value) -> MetadataId {
        let Value::Constant(constant) = value else { return self.metadata(Metadata::Value(value)) };
        if constant.index() >= self.constant_metadata.len() {
            self.constant_metadata.resize(2 * constant.index() + 64, None);
        }
        *self.constant_metadata[constant.index()]
            .get_or_insert_with(|| self.metadata.items.push(Metadata::Value(value)))
    }

    pub fn md_int(&mut self, bits: u8, value: u64) -> MetadataId {
        let value = self.int(bits, value);
        self.md_value(value)
    }

    pub fn md_i32(&mut self, value: u32) -> MetadataId {
        let value = self.i32(value);
        self.md_value(value)
    }

    /// A node of these operands, each of which may be optional.
    pub fn md_node<T: Into<Option<MetadataId>>>(&mut self, operands: impl IntoIterator<Item = T>) -> MetadataId {
        self.metadata(Metadata::Node(operands.into_iter().map(Into::into).collect()))
    }

    pub fn md_i32s(&mut self, values: &[u32]) -> MetadataId {
        let operands = values.iter().map(|&value| Some(self.md_i32(value))).collect();
        self.metadata(Metadata::Node(operands))
    }

    /// A new node that refers to itself and then to `operands`, as the hints on loops and branches do.
    pub fn md_unique(&mut self, operands: &[MetadataId]) -> MetadataId {
        self.metadata(Metadata::Unique(self.metadata.items.next_id(), operands.into()))
    }

    pub fn md_kind(&mut self, name: &str) -> MetadataKind {
        self.metadata_kinds.intern(name.into())
    }

    pub fn kind_name(&self, kind: MetadataKind) -> &str {
        &self.metadata_kinds[kind]
    }

    pub fn name_metadata(&mut self, name: &str, nodes: &[MetadataId]) {
        self.named_metadata.push((name.into(), nodes.into()));
    }

    pub fn metadata_of(&self, id: MetadataId) -> &Metadata {
        &self.metadata[id]
    }

    /// In order of their ids, so each comes after its operands.
    pub fn all_metadata(&self) -> &[Metadata] {
        self.metadata.items.values()
    }

    pub fn all_named_metadata(&self) -> impl Iterator<Item = (&str, &[MetadataId])> {
        self.named_metadata.iter().map(|(name, nodes)| (&**name, &**nodes))
    }

    /// The nodes under a name, which are none if the module does not have the name.
    pub fn named_metadata(&self, name: &str) -> &[MetadataId] {
        self.named_metadata.iter().find(|row| &*row.0 == name).map_or(&[], |row| &row.1)
    }
}
