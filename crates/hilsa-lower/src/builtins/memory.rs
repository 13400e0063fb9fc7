//! Barriers and atomic operations.

use hilsa_core::op::{AtomicOp, Barrier, StageOp};
use hilsa_core::{Code, Stages};
use hilsa_ir::{self as ir, Op, Space, Value, Values};
use hilsa_sema::builtins::{BarrierFlags, BuiltinCall};

use super::values;
use crate::call::Argument;
use crate::context::Lowerer;

impl Lowerer<'_, '_> {
    pub(super) fn barrier(&mut self, barrier: Barrier) {
        if !barrier.is_empty() {
            self.b.emit(Op::Barrier(barrier), ir::TypeId::VOID, &[]);
        }
    }

    pub(super) fn barrier_by_flags(&mut self, arguments: &[Argument]) {
        let operands = values(arguments);
        let known = |value: Value| match self.b.type_of(value).numeric() {
            Some(_) => self.b.as_number(value).map(|flags| flags.bits()),
            None => Some(0),
        };
        let (Some(memory), Some(semantics)) = (known(operands[0]), known(operands[1])) else {
            return self.error(Code::NotConstant, "the flags of `Barrier` must be constant");
        };
        match BarrierFlags::new(&self.program.types, arguments[0].place.ty, memory, semantics) {
            Err(fault) => self.error(Code::InvalidArgument, fault),
            Ok(_) if self.cx.dialect.target.info().has_scoped_barriers => {
                self.b.emit(Op::Stage(StageOp::ScopedBarrier), ir::TypeId::VOID, &operands);
            }
            Ok(flags) => {
                // A library's function may serve several stages. The availability check judges each.
                let all_have_groups = self.program.entries.iter().all(|entry| Stages::GROUPED.contains(entry.stage));
                self.barrier(flags.plain(all_have_groups || flags.fault(false, false).is_some()));
            }
        }
    }

    pub(super) fn atomic_on_place(&mut self, call: BuiltinCall, op: AtomicOp, arguments: &[Argument]) {
        let pointer = self.atomic_pointer(&arguments[0].place);
        match pointer.filter(|&pointer| matches!(self.space(pointer), Space::Shared | Space::Device)) {
            Some(pointer) => self.atomic(op, pointer, &arguments[1..]),
            None => self.error(
                Code::InvalidAtomic,
                format!("`{}` needs a `groupshared` variable, or a whole scalar in a writable resource", call.name()),
            ),
        }
    }

    /// `arguments` are the operation's values and, if one is left, the output for the old value.
    pub(super) fn atomic(&mut self, op: AtomicOp, pointer: Value, arguments: &[Argument]) {
        let (inputs, outputs) = arguments.split_at(if op == AtomicOp::CompareExchange { 2 } else { 1 });
        let scalar = self.b.pool.pointee(self.b.type_of(pointer)).1.component();
        let inputs = values(inputs).into_iter().map(|input| self.b.convert(input, scalar));
        let operands: Values = [pointer].into_iter().chain(inputs).collect();
        let original = self.b.emit(Op::Atomic(op), self.b.type_of(operands[1]), &operands);
        for output in outputs {
            let converted = self.b.convert(original, self.arithmetic(output.place.ty).0);
            self.store(&output.place, converted);
        }
    }
}
