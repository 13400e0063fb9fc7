//! Barriers and atomic operations.

use hilsa_core::op::{AtomicOp, Barrier};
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

    /// A barrier on one resource is made on all of them.
    pub(super) fn barrier_by_flags(&mut self, arguments: &[Argument]) {
        let known = |value: Value| match self.b.type_of(value) {
            ir::TypeId::HANDLE => Some(BarrierFlags::UAV_MEMORY.bits().into()),
            _ => self.b.as_number(value).map(|flags| flags.bits()),
        };
        let (Some(memory), Some(semantics)) = (known(arguments[0].value()), known(arguments[1].value())) else {
            return self.error(Code::NotConstant, "the flags of `Barrier` must be constant");
        };
        // A library's function may serve several stages. The availability check judges each.
        let flags = BarrierFlags::new(memory, semantics);
        let needs_group = flags.is_ok_and(|flags| flags.barrier(false).is_err());
        let has_group = needs_group || self.program.entries.iter().all(|entry| Stages::GROUPED.contains(entry.stage));
        match flags.and_then(|flags| flags.barrier(has_group)) {
            Ok(barrier) => self.barrier(barrier),
            Err(fault) => self.error(Code::InvalidArgument, fault),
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
