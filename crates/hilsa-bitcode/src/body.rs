//! The code of a function: one list of instructions, which terminators cut into basic blocks.

use hilsa_core::{Arena, Id};

use crate::{FunctionId, MetadataId, MetadataKind, TypeId, Value};

pub type InstId = Id<Instruction>;

/// Names a basic block, which may be placed later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(u32);

/// Operands are listed in brackets. `fast` allows every floating-point rewrite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Binary {
        op: BinaryOp,
        fast: bool,
    },
    Compare {
        predicate: Predicate,
        fast: bool,
    },
    Cast(CastOp),
    /// `[condition, if true, if false]`.
    Select,
    ExtractValue(u32),
    /// `[aggregate, field]`.
    InsertValue(u32),
    /// `[vector, index]`.
    ExtractElement,
    /// `[vector, element, index]`.
    InsertElement,
    /// `[vector, vector, constant indices]`.
    ShuffleVector,
    /// `[element count]`.
    Alloca {
        alignment: u32,
    },
    /// `[pointer, indices...]`.
    Address {
        in_bounds: bool,
    },
    Load {
        alignment: u32,
    },
    /// `[pointer, value]`.
    Store {
        alignment: u32,
    },
    /// `[pointer, value]`, sequentially consistent like the next.
    Atomic(AtomicOp),
    /// `[pointer, expected, new]`.
    CompareExchange,
    /// `[function, arguments...]`.
    Call,
    /// `[value, label]` for each edge that leads here.
    Phi,
    /// `[label]` or `[condition, label if true, label if false]`.
    Branch,
    /// `[selector, default label]`, then `[constant, label]` for each case.
    Switch,
    Return,
    Unreachable,
}

/// Each discriminant is the bitcode's, here and in the enums below. The signed forms also serve floating point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    FpTrunc,
    FpExt,
    Bitcast = 11,
    AddrSpaceCast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    Oeq = 1,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Uno,
    Ueq,
    FloatUgt,
    FloatUge,
    FloatUlt,
    FloatUle,
    Une,
    Eq = 32,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Xchg,
    Add,
    Sub,
    And,
    Or = 5,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
}

/// A place in the source, for a debugger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: MetadataId,
    pub inlined_at: Option<MetadataId>,
}

/// A call of `llvm.dbg.value` or `llvm.dbg.declare`. These stand apart, since they are no part of the code.
#[derive(Clone, Copy, Debug)]
pub struct DebugCall {
    pub before: InstId,
    pub callee: FunctionId,
    /// What holds the variable: a value of the function, or else the metadata of a constant.
    pub holder: Result<Value, MetadataId>,
    /// Only `llvm.dbg.value` has it.
    pub offset: Option<Value>,
    pub variable: MetadataId,
    pub expression: MetadataId,
    pub location: Location,
    pub attachment: Option<(MetadataKind, MetadataId)>,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub ty: TypeId,
    pub(crate) location: Option<Location>,
    pub attachment: Option<(MetadataKind, MetadataId)>,
    operands: (u32, u32),
}

/// Instructions are added in their final order. To be written, none but a phi may use a value that is defined later.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// In the order of the instructions that they stand before.
    pub debug_calls: Vec<DebugCall>,
    pub(crate) insts: Arena<Instruction>,
    operands: Vec<Value>,
    /// The position of each label's block.
    places: Vec<u32>,
    ended_blocks: u32,
}

impl Opcode {
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Branch | Self::Switch | Self::Return | Self::Unreachable)
    }
}

impl Body {
    /// An empty body with room for so many typical instructions.
    pub fn with_capacity(instructions: usize) -> Self {
        Self {
            insts: Arena::with_capacity(instructions),
            operands: Vec::with_capacity(3 * instructions),
            ..Self::default()
        }
    }

    pub fn new_label(&mut self) -> Label {
        self.places.push(u32::MAX);
        Label(self.places.len() as u32 - 1)
    }

    /// Makes `label` name the block that is being filled.
    pub fn place(&mut self, label: Label) {
        self.places[label.0 as usize] = self.ended_blocks;
    }

    /// Appends an instruction whose result has the type `ty`, which is void if it has none.
    #[inline]
    pub fn push(&mut self, opcode: Opcode, ty: TypeId, operands: &[Value]) -> Value {
        self.ended_blocks += u32::from(opcode.is_terminator());
        let operands = self.store(operands);
        Value::Inst(self.insts.push(Instruction { opcode, ty, location: None, attachment: None, operands }))
    }

    /// Replaces an instruction's operands, as a phi needs once all that flows into it exists.
    pub fn set_operands(&mut self, inst: InstId, operands: &[Value]) {
        self.insts[inst].operands = self.store(operands);
    }

    /// Hangs `node` on the latest instruction, in place of any other.
    pub fn attach(&mut self, kind: MetadataKind, node: MetadataId) {
        self.insts.values_mut().last_mut().expect("an instruction").attachment = Some((kind, node));
    }

    pub fn locate(&mut self, inst: InstId, location: Location) {
        self.insts[inst].location = Some(location);
    }

    /// The id that the next instruction gets.
    pub fn next_id(&self) -> InstId {
        self.insts.next_id()
    }

    fn store(&mut self, operands: &[Value]) -> (u32, u32) {
        let start = self.operands.len() as u32;
        match *operands {
            // Copying a list of known length takes no call.
            [left, right] => self.operands.extend_from_slice(&[left, right]),
            _ => self.operands.extend_from_slice(operands),
        }
        (start, self.operands.len() as u32)
    }

    pub fn instructions(&self) -> &Arena<Instruction> {
        &self.insts
    }

    pub(crate) fn operands_mut(&mut self, inst: InstId) -> &mut [Value] {
        let (start, end) = self.insts[inst].operands;
        &mut self.operands[start as usize..end as usize]
    }

    pub fn operands(&self, inst: &Instruction) -> &[Value] {
        &self.operands[inst.operands.0 as usize..inst.operands.1 as usize]
    }

    pub(crate) fn block_count(&self) -> u32 {
        self.ended_blocks
    }

    /// The position of a label's block.
    pub fn block_of(&self, label: Label) -> u32 {
        let block = self.places[label.0 as usize];
        debug_assert!(block < self.ended_blocks, "{label:?} names no block");
        block
    }
}
