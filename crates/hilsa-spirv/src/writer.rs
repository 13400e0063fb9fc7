//! The words of a module, section by section. Nothing here knows the IR.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op as Opcode, Word};

/// The operands of one instruction.
pub(crate) type Words = SmallVec<[Word; 8]>;

/// An instruction states its own length in 16 bits.
pub(crate) const MAX_INSTRUCTION_WORDS: usize = 0xFFFF;

/// A string operand: UTF-8 with a closing zero, four bytes to a word.
pub(crate) fn string(text: &str) -> Words {
    // A zero inside the text would end the operand early and leave the rest to be read as other operands.
    let (whole, rest) = text.split('\0').next().unwrap_or_default().as_bytes().as_chunks();
    let mut words = Words::from_elem(rest.iter().rfold(0, |word, &byte| word << 8 | Word::from(byte)), whole.len() + 1);
    words.iter_mut().zip(whole).for_each(|(word, &bytes)| *word = Word::from_le_bytes(bytes));
    words
}

/// A run of instructions.
#[derive(Default)]
pub(crate) struct Section {
    pub words: Vec<Word>,
    /// Whether some instruction was too long to encode.
    pub has_overflowed: bool,
}

impl Section {
    /// Appends an instruction whose operands are given in two runs.
    #[inline]
    pub fn push(&mut self, opcode: impl Into<Word>, head: &[Word], tail: &[Word]) {
        let length = 1 + head.len() + tail.len();
        self.has_overflowed |= length > MAX_INSTRUCTION_WORDS;
        self.words.reserve(length);
        self.words.push((length as Word) << 16 | opcode.into());
        self.words.extend_from_slice(head);
        self.words.extend_from_slice(tail);
    }
}

#[derive(Default)]
pub(crate) struct Writer {
    last_id: Word,
    capabilities: Vec<Word>,
    extensions: Vec<Box<str>>,
    instruction_sets: Vec<(Box<str>, Word)>,
    pub entry_points: Section,
    pub execution_modes: Section,
    pub sources: Section,
    pub names: Section,
    pub processes: Section,
    pub annotations: Section,
    /// Types, constants and global variables.
    pub declarations: Section,
    pub functions: Section,
    /// The declarations that may not be repeated, by opcode and operands.
    unique: FxHashMap<Words, Word>,
}

impl Writer {
    #[inline]
    pub fn new_id(&mut self) -> Word {
        self.last_id += 1;
        self.last_id
    }

    /// The number above all ids so far.
    pub fn bound(&self) -> Word {
        self.last_id + 1
    }

    pub fn has_capability(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as Word))
    }

    /// Returns whether it is new.
    pub fn add_capability(&mut self, capability: Word) -> bool {
        let is_new = !self.capabilities.contains(&capability);
        self.capabilities.extend(is_new.then_some(capability));
        is_new
    }

    /// Returns whether it is new.
    pub fn add_extension(&mut self, name: &str) -> bool {
        let is_new = !self.extensions.iter().any(|known| **known == *name);
        self.extensions.extend(is_new.then(|| name.into()));
        is_new
    }

    pub fn instruction_set(&mut self, name: &str) -> Word {
        if let Some(&(_, id)) = self.instruction_sets.iter().find(|(known, _)| **known == *name) {
            return id;
        }
        let id = self.new_id();
        self.instruction_sets.push((name.into(), id));
        id
    }

    pub fn name(&mut self, target: Word, name: &str) {
        if !name.is_empty() {
            self.names.push(Opcode::Name, &[target], &string(name));
        }
    }

    pub fn name_member(&mut self, target: Word, member: u32, name: &str) {
        if !name.is_empty() {
            self.names.push(Opcode::MemberName, &[target, member], &string(name));
        }
    }

    pub fn decorate(&mut self, target: Word, decoration: Decoration, operands: &[Word]) {
        self.annotations.push(Opcode::Decorate, &[target, decoration as Word], operands);
    }

    pub fn decorate_member(&mut self, target: Word, member: u32, decoration: Decoration, operands: &[Word]) {
        self.annotations.push(Opcode::MemberDecorate, &[target, member, decoration as Word], operands);
    }

    pub fn decorate_string(&mut self, target: Word, decoration: Decoration, text: &str) {
        self.annotations.push(Opcode::DecorateString, &[target, decoration as Word], &string(text));
    }

    pub fn string(&mut self, text: &str) -> Word {
        let id = self.new_id();
        self.sources.push(Opcode::String, &[id], &string(text));
        id
    }

    /// A type that differs from all others, such as a struct.
    pub fn new_type(&mut self, opcode: impl Into<Word>, operands: &[Word]) -> Word {
        let id = self.new_id();
        self.declarations.push(opcode, &[id], operands);
        id
    }

    /// A variable or constant that differs from all others.
    pub fn new_global(&mut self, opcode: Opcode, ty: Word, operands: &[Word]) -> Word {
        let id = self.new_id();
        self.declarations.push(opcode, &[ty, id], operands);
        id
    }

    pub fn ty(&mut self, opcode: impl Into<Word>, operands: &[Word]) -> Word {
        let opcode = opcode.into();
        self.once([opcode, 0], operands, |writer| writer.new_type(opcode, operands))
    }

    /// An array type in a buffer. Arrays of different strides are different types.
    pub fn strided_type(&mut self, opcode: Opcode, operands: &[Word], stride: u32) -> Word {
        self.once([opcode.into(), stride], operands, |writer| {
            let id = writer.new_type(opcode, operands);
            writer.decorate(id, Decoration::ArrayStride, &[stride]);
            id
        })
    }

    pub fn constant(&mut self, opcode: Opcode, ty: Word, operands: &[Word]) -> Word {
        self.once([opcode.into(), ty], operands, |writer| writer.new_global(opcode, ty, operands))
    }

    fn once(&mut self, kind: [Word; 2], operands: &[Word], declare: impl FnOnce(&mut Self) -> Word) -> Word {
        let mut key = Words::from_slice(&kind);
        key.extend_from_slice(operands);
        if let Some(&id) = self.unique.get(&key) {
            return id;
        }
        let id = declare(self);
        self.unique.insert(key, id);
        id
    }

    /// The module as SPIR-V 1.`minor_version`, or `None` if some instruction was too long.
    pub fn finish(self, minor_version: u8) -> Option<Vec<Word>> {
        const UNREGISTERED_GENERATOR: Word = 0;
        let version = 1 << 16 | Word::from(minor_version) << 8;
        let header = [spirv::MAGIC_NUMBER, version, UNREGISTERED_GENERATOR, self.bound(), 0];
        let sections = [
            &self.preamble(),
            &self.entry_points,
            &self.execution_modes,
            &self.sources,
            &self.names,
            &self.processes,
            &self.annotations,
            &self.declarations,
            &self.functions,
        ];
        let runs: Vec<&[Word]> = [&header[..]].into_iter().chain(sections.map(|section| &*section.words)).collect();
        sections.iter().all(|section| !section.has_overflowed).then(|| runs.concat())
    }

    fn preamble(&self) -> Section {
        let mut section = Section::default();
        self.capabilities.iter().for_each(|&capability| section.push(Opcode::Capability, &[capability], &[]));
        self.extensions.iter().for_each(|name| section.push(Opcode::Extension, &string(name), &[]));
        self.instruction_sets.iter().for_each(|(name, id)| section.push(Opcode::ExtInstImport, &[*id], &string(name)));
        let addressing = match self.has_capability(Capability::PhysicalStorageBufferAddresses) {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let memory =
            if self.has_capability(Capability::VulkanMemoryModel) { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        section.push(Opcode::MemoryModel, &[addressing as Word, memory as Word], &[]);
        section
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_always_ends_in_a_zero_byte() {
        assert_eq!(*string(""), [0]);
        assert_eq!(*string("abc"), [0x0063_6261]);
        assert_eq!(*string("abcd"), [0x6463_6261, 0]);
        assert_eq!(string("ab\0cdefgh"), string("ab"));
    }

    #[test]
    fn arrays_are_shared_only_at_one_stride() {
        let mut writer = Writer::default();
        let plain = writer.ty(Opcode::TypeArray, &[7, 8]);
        let narrow = writer.strided_type(Opcode::TypeArray, &[7, 8], 4);
        let wide = writer.strided_type(Opcode::TypeArray, &[7, 8], 16);
        assert!(plain != narrow && narrow != wide);
        assert_eq!(writer.strided_type(Opcode::TypeArray, &[7, 8], 4), narrow);
    }

    #[test]
    fn an_instruction_that_cannot_state_its_length_fails_the_module() {
        let mut writer = Writer::default();
        writer.constant(Opcode::ConstantComposite, 1, &vec![2; MAX_INSTRUCTION_WORDS]);
        assert!(writer.finish(0).is_none());
    }
}
