//! The instructions of one function, held back until it is known which of them are needed.
//!
//! Translation often looks through an operand: a product takes the scalar that a vector was splatted from, and an
//! addition ignores a change of signedness. The operand has been written by then, so a last sweep drops it if nothing
//! else came to use it.

use bitflags::bitflags;
use hilsa_core::{SideTable, Span};
use hilsa_ir::debug::{CodeBlock, Detail, track};
use hilsa_ir::{Function, Inst, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op as Opcode, Word};

use crate::module::ModuleEmitter;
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
    origin: Option<Value>,
}

#[derive(Default)]
pub(super) struct PendingCode {
    section: Section,
    records: Vec<Record>,
    /// Ids that were patched into an instruction before their own.
    used_early: Vec<Word>,
    /// The instruction of the IR that is being translated, until its block ends.
    pub origin: Option<Value>,
}

/// The results that are needed for a debugger alone.
fn kept(module: &ModuleEmitter, function: &Function, ids: &SideTable<Inst, Word>) -> Vec<Word> {
    let holders = (module.pool.debug.detail == Detail::Complete).then(|| function.history.holders());
    holders.into_iter().flatten().map(|value| ids[value]).collect()
}

impl PendingCode {
    pub fn with_capacity(instructions: usize) -> Self {
        let section = Section { words: Vec::with_capacity(instructions * 5), has_overflowed: false };
        Self { section, records: Vec::with_capacity(instructions), used_early: Vec::new(), origin: None }
    }

    /// An instruction with marks must start with its type and result.
    #[inline]
    pub fn push(&mut self, opcode: Word, head: &[Word], tail: &[Word], marks: Marks, span: Span) {
        self.origin = self.origin.filter(|_| opcode != Opcode::Label as Word);
        self.records.push(Record { start: self.position() as u32, marks, span, origin: self.origin });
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
    fn needed(&self, first_id: Word, bound: Word, kept: Vec<Word>) -> Vec<bool> {
        let mut is_used = vec![false; (bound - first_id) as usize];
        let mark = |is_used: &mut [bool], words: &[Word]| {
            for word in words {
                if let Some(entry) = is_used.get_mut(word.wrapping_sub(first_id) as usize) {
                    *entry = true;
                }
            }
        };
        mark(&mut is_used, &self.used_early);
        mark(&mut is_used, &kept);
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

    fn opcode(&self, index: usize) -> Option<Opcode> {
        Opcode::from_u32(self.words(index)[0] & 0xFFFF)
    }

    /// The blocks of the needed code, and the first record of each instruction that they list.
    fn blocks(&self, needed: &[bool]) -> (Vec<CodeBlock>, Vec<usize>) {
        let labels = (0..self.records.len()).filter(|&index| self.opcode(index) == Some(Opcode::Label));
        let positions: FxHashMap<Word, usize> = labels.map(|index| self.words(index)[1]).zip(1..).collect();
        let (mut blocks, mut starts) = (vec![CodeBlock::default()], Vec::new());
        for (index, record) in self.records.iter().enumerate().filter(|&(index, _)| needed[index]) {
            let block = blocks.last_mut().expect("there is a first block");
            if let Some(origin) =
                record.origin.filter(|origin| record.span != Span::NONE && block.insts.last() != Some(origin))
            {
                block.insts.push(origin);
                starts.push(index);
            }
            match self.opcode(index) {
                Some(Opcode::Label) => blocks.push(CodeBlock::default()),
                // A case's literal may pass for a label, which only makes updates be repeated.
                Some(Opcode::Branch | Opcode::BranchConditional | Opcode::Switch) => {
                    block.successors.extend(self.words(index)[1..].iter().filter_map(|word| positions.get(word)));
                }
                _ => {}
            }
        }
        (blocks, starts)
    }

    /// Appends what is needed to the module, with its decorations and its debug information.
    pub fn write(
        &self,
        module: &mut ModuleEmitter,
        function: &Function,
        id: Word,
        ids: &SideTable<Inst, Word>,
        params: &[Word],
    ) {
        let needed = self.needed(id, module.out.bound(), kept(module, function, ids));
        let mut lines = module.begin_lines(function, id);
        let (blocks, starts) = if function.history.is_empty() { Default::default() } else { self.blocks(&needed) };
        let steps = if blocks.is_empty() { Vec::new() } else { track(module.pool, function, &blocks) };
        let mut steps = starts.into_iter().zip(steps).peekable();
        let unneeded = (0..self.records.len()).filter(|&index| !blocks.is_empty() && !needed[index]);
        let dropped: FxHashSet<Word> = unneeded.map(|index| self.words(index)[2]).collect();
        let id_of = |value: Value| match function[value].op {
            Op::Param(position) => Some(params[position as usize]),
            _ => Some(ids[value]).filter(|id| *id != 0 && !dropped.contains(id)),
        };
        module.out.functions.has_overflowed |= self.section.has_overflowed;
        module.out.functions.words.reserve(self.position());
        for (index, record) in self.records.iter().enumerate().filter(|&(index, _)| needed[index]) {
            let words = self.words(index);
            for (_, decoration) in DECORATIONS.into_iter().filter(|row| record.marks.contains(row.0)) {
                module.out.decorate(words[2], decoration, &[]);
            }
            match &mut lines {
                Some(lines) if words[0] & 0xFFFF == Opcode::Label as Word => lines.begin_block(),
                Some(lines) => {
                    if let Some((_, step)) = steps.next_if(|step| step.0 == index) {
                        module.write_step(lines, function, &step, record.span, &id_of);
                    } else if function.history.is_empty() {
                        module.write_line(lines, record.span);
                    }
                }
                None => {}
            }
            module.out.functions.words.extend_from_slice(words);
        }
    }
}
