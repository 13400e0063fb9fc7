//! Writes the instructions of a function.

use hilsa_core::SideTable;

use super::constants::Numbers;
use super::debug::LocalMetadata;
use super::{Writer, alignment, index};
use crate::codes::{block, inst, metadata};
use crate::stream::signed;
use crate::{Body, FunctionId, Instruction, Location, Module, Opcode, Type, Value};

const FAST_MATH: u64 = 0b11111;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const CROSS_THREAD: u64 = 1;
const EXPLICIT_ALLOCA_TYPE: u64 = 1 << 6;
pub(super) const EXPLICIT_CALL_TYPE: u64 = 1 << 15;

/// The numbers of the values that a function can use.
pub(super) struct Numbering<'m> {
    module: &'m Module,
    shared: &'m Numbers,
    function: FunctionId,
    body: &'m Body,
    first_param: u64,
    /// For an instruction without a result, the number that the next result gets.
    insts: SideTable<Instruction, u32>,
}

impl<'m> Numbering<'m> {
    fn new(module: &'m Module, shared: &'m Numbers, function: FunctionId, body: &'m Body, first_param: u32) -> Self {
        let mut next = shared.next;
        let mut insts = SideTable::new(&body.insts, 0);
        for (id, inst) in body.insts.iter() {
            insts[id] = next;
            next += u32::from(!matches!(module.types[inst.ty], Type::Void));
        }
        Self { module, shared, function, body, first_param: first_param.into(), insts }
    }

    pub fn absolute(&self, value: Value) -> u64 {
        match value {
            Value::Param(position) => self.first_param + u64::from(position),
            Value::Inst(inst) => self.insts[inst].into(),
            Value::Label(label) => self.body.block_of(label).into(),
            _ => self.shared.of(value),
        }
    }

    pub fn type_of(&self, value: Value) -> crate::TypeId {
        self.module.operand_type(self.function, self.body, value)
    }
}

impl Writer<'_> {
    pub(super) fn function(&mut self, shared: &mut Numbers, function: FunctionId, body: &Body) {
        let first_param = shared.next;
        shared.next += self.module.signature(function).1.len() as u32;
        let operands = body.insts.values().iter().flat_map(|it| body.operands(it)).copied();
        let constants = shared.add(self.module, operands.chain(body.debug_calls.iter().filter_map(|call| call.offset)));
        let numbers = Numbering::new(self.module, shared, function, body, first_param);
        self.out.enter(block::FUNCTION);
        self.record(inst::BLOCK_COUNT, [body.block_count().into()]);
        self.constants(shared, &constants);
        let local = LocalMetadata::write(self, &numbers, body);
        let (mut calls, mut last_location) = (body.debug_calls.iter().peekable(), None);
        let (mut position, mut attachments) = (0, Vec::new());
        let mut complete = |this: &mut Self, location: Option<Location>, attachment: Option<_>| {
            if let Some(location) = location {
                this.location(location, last_location.replace(location));
            }
            attachments.extend(attachment.map(|(kind, node)| [position, index(kind), index(node)]));
            position += 1;
        };
        for (id, instruction) in body.insts.iter() {
            while let Some(call) = calls.next_if(|call| call.before == id) {
                self.debug_call(&numbers, &local, numbers.insts[id], call);
                complete(self, Some(call.location), call.attachment);
            }
            self.instruction(&numbers, numbers.insts[id].into(), instruction);
            complete(self, instruction.location, instruction.attachment);
        }
        self.attachments(&attachments);
        self.out.exit();
        shared.release(first_param, &constants);
    }

    /// `here` is the number of the instruction's result.
    fn instruction(&mut self, numbers: &Numbering, here: u64, instruction: &Instruction) {
        let (operands, ty) = (numbers.body.operands(instruction), index(instruction.ty));
        let absolute = |position: usize| numbers.absolute(operands[position]);
        let relative = |position: usize| {
            debug_assert!(absolute(position) < here, "only a phi may use a later value");
            here - absolute(position)
        };
        let all_from = |first: usize| (first..operands.len()).map(relative);
        match instruction.opcode {
            Opcode::Binary { op, fast } => {
                self.record(inst::BINARY, all_from(0).chain([op as u64]).chain(fast.then_some(FAST_MATH)));
            }
            Opcode::Compare { predicate, fast } => {
                self.record(inst::COMPARE, all_from(0).chain([predicate as u64]).chain(fast.then_some(FAST_MATH)));
            }
            Opcode::Cast(op) => self.record(inst::CAST, [relative(0), ty, op as u64]),
            Opcode::Select => self.record(inst::SELECT, [1, 2, 0].map(relative)),
            Opcode::ExtractValue(field) => self.record(inst::EXTRACT_VALUE, [relative(0), field.into()]),
            Opcode::InsertValue(field) => self.record(inst::INSERT_VALUE, all_from(0).chain([field.into()])),
            Opcode::ShuffleVector => self.record(inst::SHUFFLE_VECTOR, all_from(0)),
            Opcode::ExtractElement => self.record(inst::EXTRACT_ELEMENT, all_from(0)),
            Opcode::InsertElement => self.record(inst::INSERT_ELEMENT, all_from(0)),
            Opcode::Alloca { alignment: bytes } => {
                let (content, count) = (self.module.pointee(instruction.ty), numbers.type_of(operands[0]));
                let flags = alignment(bytes) | EXPLICIT_ALLOCA_TYPE;
                self.record(inst::ALLOCA, [index(content), index(count), absolute(0), flags]);
            }
            Opcode::Address { in_bounds } => {
                let whole = self.module.pointee(numbers.type_of(operands[0]));
                self.record(inst::ADDRESS, [in_bounds.into(), index(whole)].into_iter().chain(all_from(0)));
            }
            Opcode::Load { alignment: bytes } => self.record(inst::LOAD, [relative(0), ty, alignment(bytes), 0]),
            Opcode::Store { alignment: bytes } => self.record(inst::STORE, all_from(0).chain([alignment(bytes), 0])),
            Opcode::Atomic(op) => {
                self.record(inst::ATOMIC, all_from(0).chain([op as u64, 0, SEQUENTIALLY_CONSISTENT, CROSS_THREAD]));
            }
            Opcode::CompareExchange => {
                let orders = [0, SEQUENTIALLY_CONSISTENT, CROSS_THREAD, SEQUENTIALLY_CONSISTENT, 0];
                self.record(inst::COMPARE_EXCHANGE, all_from(0).chain(orders));
            }
            Opcode::Call => {
                let Value::Function(callee) = operands[0] else { panic!("a call of something but a function") };
                let callee = &self.module.functions[callee];
                self.fields.extend([0, EXPLICIT_CALL_TYPE, index(callee.signature)]);
                self.record(inst::CALL, all_from(0));
            }
            Opcode::Phi => {
                let edge = |at: usize| [signed(here as i64 - absolute(at) as i64), absolute(at + 1)];
                self.record(inst::PHI, [ty].into_iter().chain((0..operands.len()).step_by(2).flat_map(edge)));
            }
            Opcode::Branch if operands.len() == 1 => self.record(inst::BRANCH, [absolute(0)]),
            Opcode::Branch => self.record(inst::BRANCH, [absolute(1), absolute(2), relative(0)]),
            Opcode::Switch => {
                self.fields.extend([index(numbers.type_of(operands[0])), relative(0)]);
                self.record(inst::SWITCH, (1..operands.len()).map(absolute));
            }
            Opcode::Return => self.record(inst::RETURN, all_from(0)),
            Opcode::Unreachable => self.record(inst::UNREACHABLE, []),
        }
    }

    fn attachments(&mut self, records: &[[u64; 3]]) {
        if records.is_empty() {
            return;
        }
        self.out.enter(block::ATTACHMENTS);
        records.iter().for_each(|&record| self.record(metadata::ATTACHMENT, record));
        self.out.exit();
    }
}
