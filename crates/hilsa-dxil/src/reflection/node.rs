//! A forgiving view of metadata: an operand that is missing or of the wrong sort reads as nothing.

use std::ffi::CString;

use hilsa_bitcode::{Metadata, MetadataId, Module, TypeId, Value};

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
        self.module
            .named_metadata(name)
            .iter()
            .map(|&id| Node { budget: Some(&self.budget), ..Node::new(&self.module, id) })
    }

    pub fn first(&self, name: &str) -> Node<'_> {
        self.named(name).next().unwrap_or(Node::absent(&self.module))
    }
}

/// Whether a reader can afford to follow every path through a module's metadata once.
pub fn fits_budget(module: &Module, bitcode: &[u8]) -> bool {
    let mut sizes = Vec::<usize>::new();
    for metadata in module.all_metadata() {
        sizes.push(match metadata {
            Metadata::String(text) => text.len(),
            Metadata::Node(operands) => {
                operands.iter().map(|it| it.map_or(1, |id| sizes[id.index()])).fold(1, usize::saturating_add)
            }
            _ => 1,
        });
    }
    let budget = Budget::for_input(bitcode);
    let mut roots =
        module.all_named_metadata().filter(|(name, _)| name.starts_with("dx.")).flat_map(|(_, nodes)| nodes);
    roots.all(|root| budget.spend(sizes[root.index()]).is_ok())
}

#[derive(Clone, Copy)]
pub struct Node<'m> {
    module: &'m Module,
    budget: Option<&'m Budget>,
    id: Option<MetadataId>,
}

impl<'m> Node<'m> {
    /// Nothing bounds the reading of this node and the next two. See [`fits_budget`].
    pub fn new(module: &'m Module, id: MetadataId) -> Self {
        Self { id: Some(id), ..Self::absent(module) }
    }

    pub fn absent(module: &'m Module) -> Self {
        Self { module, budget: None, id: None }
    }

    pub fn named(module: &'m Module, name: &str) -> impl Iterator<Item = Self> + use<'m> {
        module.named_metadata(name).iter().map(move |&id| Self::new(module, id))
    }

    fn spend(self, bytes: usize) -> Option<()> {
        self.budget.map_or(Some(()), |budget| budget.spend(bytes).ok())
    }

    fn get(self) -> Option<&'m Metadata> {
        self.spend(1).and(self.id).map(|id| self.module.metadata_of(id))
    }

    fn operands(self) -> &'m [Option<MetadataId>] {
        if let Some(Metadata::Node(operands)) = self.get() { operands } else { &[] }
    }

    /// The operands of a node that refers to itself, after that one.
    pub fn hints(self) -> impl Iterator<Item = Self> {
        let operands: &[_] = if let Some(Metadata::Unique(_, operands)) = self.get() { operands } else { &[] };
        operands.iter().map(move |&id| Self { id: Some(id), ..self })
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.operands().iter().map_while(move |&id| self.spend(1).map(|()| Self { id, ..self }))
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

    pub fn value(self) -> Option<Value> {
        if let Metadata::Value(value) = self.get()? { Some(*value) } else { None }
    }

    pub fn bits(self) -> Option<u64> {
        self.module.bits_of(self.value()?)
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
        self.str().map(String::from)
    }

    pub fn str(self) -> Option<&'m str> {
        let text = if let Some(Metadata::String(text)) = self.get() { Some(&**text) } else { None };
        self.spend(RECORD_BYTES + text.map_or(0, str::len)).and(text)
    }

    /// The type of the value that the node holds.
    pub fn ty(self) -> Option<TypeId> {
        Some(self.module.type_of(self.value()?))
    }
}
