//! The instructions of one function, held back until it is known which of them are needed.
//!
//! Translation often looks through an operand: a product takes the scalar that a vector was splatted from, and an
//! addition ignores a change of signedness. The operand has been written by then, so a last sweep drops it if nothing
//! else came to use it.

use bitflags::bitflags;
use hilsa_core::Span;
use spirv::{Decoration, Op as Opcode, Word};

use crate::module::{Lines, ModuleEmitter};
use crate::writer::Section;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Marks: u8 {
        /// It has no effect but its result.
        const REMOVABLE = 1;
        const RELAXED = 2;
        const NO_CONTRACTION = 4;
        const NON_UNIFORM = 8;
    }
}

const DECORATIONS: [(Marks, Decoration); 3] = [
    (Marks::RELAXED, Decoration::RelaxedPrecision),
    (Marks::NO_CONTRACTION, Decoration::NoContraction),
    (Marks::NON_UNIFORM, Decoration::NonUniform),
];

#[derive(Clone, Copy)]
struct Record {
    start: u32,
    marks: Marks,
    /// `Span::NONE` where no line may or need be given.
    span: Span,
}

#[derive(Default)]
pub(super) struct PendingCode {
    section: Section,
    records: Vec<Record>,
    /// Ids that were patched into an instruction before their own.
    used_early: Vec<Word>,
}

impl PendingCode {
    pub fn with_capacity(instructions: usize) -> Self {
        let section = Section { words: Vec::with_capacity(instructions * 5), has_overflowed: false };
        Self { section, records: Vec::with_capacity(instructions), used_early: Vec::new() }
    }

    /// An instruction with marks must start with its type and result.
    #[inline]
    pub fn push(&mut self, opcode: Word, head: &[Word], tail: &[Word], marks: Marks, span: Span) {
        self.records.push(Record { start: self.position() as u32, marks, span });
        self.section.push(opcode, head, tail);
    }

    /// Where the next word goes.
    pub fn position(&self) -> usize {
        self.section.words.len()
    }

    pub fn patch(&mut self, position: usize, id: Word) {
        self.section.words[position] = id;
        self.used_early.push(id);
    }

    /// Takes back the last instruction.
    pub fn pop(&mut self) {
        let last = self.records.pop().expect("an instruction");
        self.section.words.truncate(last.start as usize);
    }

    fn words(&self, index: usize) -> &[Word] {
        let end = self.records.get(index + 1).map_or(self.position(), |next| next.start as usize);
        &self.section.words[self.records[index].start as usize..end]
    }

    /// Which instructions are needed. The ids of the function's results lie in `first_id..bound`.
    ///
    /// Literals are not told from ids. At worst one keeps an instruction that could have gone.
    fn needed(&self, first_id: Word, bound: Word) -> Vec<bool> {
        let mut is_used = vec![false; (bound - first_id) as usize];
        let mark = |is_used: &mut [bool], words: &[Word]| {
            for word in words {
                if let Some(entry) = is_used.get_mut(word.wrapping_sub(first_id) as usize) {
                    *entry = true;
                }
            }
        };
        mark(&mut is_used, &self.used_early);
        let mut needed = vec![false; self.records.len()];
        for (index, record) in self.records.iter().enumerate().rev() {
            let words = self.words(index);
            if !record.marks.contains(Marks::REMOVABLE) || is_used[(words[2] - first_id) as usize] {
                needed[index] = true;
                mark(&mut is_used, &words[1..]);
            }
        }
        needed
    }

    /// Appends what is needed to the module, with its decorations and lines.
    pub fn write<'a>(&self, module: &mut ModuleEmitter<'a>, first_id: Word, mut lines: Option<Lines<'a>>) {
        let needed = self.needed(first_id, module.out.bound());
        module.out.functions.has_overflowed |= self.section.has_overflowed;
        module.out.functions.words.reserve(self.position());
        for (index, record) in self.records.iter().enumerate().filter(|&(index, _)| needed[index]) {
            let words = self.words(index);
            for (_, decoration) in DECORATIONS.into_iter().filter(|row| record.marks.contains(row.0)) {
                module.out.decorate(words[2], decoration, &[]);
            }
            match &mut lines {
                Some(lines) if words[0] & 0xFFFF == Opcode::Label as Word => lines.current = None,
                Some(lines) => module.write_line(lines, record.span),
                None => {}
            }
            module.out.functions.words.extend_from_slice(words);
        }
    }
}
