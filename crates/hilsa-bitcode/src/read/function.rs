//! Reads the instructions of a function. Bitcode leaves most result types out, so they are worked out again.

use super::stream::{Entry, unsigned};
use super::{Reader, alignment, at, records};
use crate::codes::{block, inst, metadata};
use crate::{AtomicOp, BinaryOp, Body, CastOp, FunctionId, InstId, Opcode, Predicate, Type, TypeId, Value};

const BINARY_OPS: &[BinaryOp] = {
    use BinaryOp::*;
    &[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor]
};
const CAST_OPS: &[CastOp] = {
    use CastOp::*;
    &[Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, Bitcast]
};
const PREDICATES: &[Predicate] = {
    use Predicate::*;
    &[Oeq, Ogt, Oge, Olt, Ole, Une, Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
};
const ATOMIC_OPS: &[AtomicOp] = {
    use AtomicOp::*;
    &[Xchg, Add, And, Or, Xor, Max, Min, UMax, UMin]
};

/// The enumerator among `$all` whose discriminant is `$code`.
macro_rules! decode {
    ($all:expr, $code:expr) => {
        $all.iter().copied().find(|&it| it as u64 == $code)?
    };
}

struct FunctionReader<'a> {
    reader: &'a mut Reader,
    function: FunctionId,
    body: Body,
    labels: Vec<Value>,
    /// Each phi with the number of its result and its fields, which may name later values.
    phis: Vec<(InstId, usize, &'a [u64])>,
}

impl Reader {
    pub(super) fn function(&mut self, entries: &[Entry]) -> Option<()> {
        let (function, shared_values) = (self.undefined.pop_front()?, self.values.len());
        self.values.extend((0..self.module.signature(function).1.len() as u32).map(Value::Param));
        let mut this =
            FunctionReader { reader: self, function, body: Body::default(), labels: Vec::new(), phis: Vec::new() };
        for entry in entries {
            match entry {
                Entry::Block(block::CONSTANTS, inner) if this.body.insts.is_empty() => this.reader.constants(inner)?,
                Entry::Block(block::ATTACHMENTS, inner) => this.attachments(inner)?,
                Entry::Block(..) | Entry::Record(inst::LOCATION | inst::SAME_LOCATION, _) => {}
                Entry::Record(inst::BLOCK_COUNT, fields) => {
                    let count = fields.first().filter(|&&count| count <= entries.len() as u64)?;
                    this.labels = (0..*count).map(|_| Value::Label(this.body.new_label())).collect();
                }
                Entry::Record(code, fields) => this.instruction(*code, fields)?,
            }
        }
        let body = this.finish()?;
        self.module.define(function, body);
        self.values.truncate(shared_values);
        Some(())
    }
}

impl<'a> FunctionReader<'a> {
    fn instruction(&mut self, code: u32, fields: &'a [u64]) -> Option<()> {
        let Value::Label(label) = at(&self.labels, self.body.block_count().into())? else { return None };
        self.body.place(label);
        let (opcode, operands) = self.operation(code, fields)?;
        let ty = match (opcode, fields) {
            (Opcode::Cast(_) | Opcode::Load { .. }, &[_, ty, ..]) | (Opcode::Phi, &[ty, ..]) => {
                at(&self.reader.types, ty)?
            }
            (Opcode::Alloca { .. }, &[content, ..]) => {
                self.reader.module.ty(Type::Pointer(at(&self.reader.types, content)?, 0))
            }
            _ => self.result_type(opcode, &operands)?,
        };
        if opcode == Opcode::Phi {
            self.phis.push((self.body.next_id(), self.reader.values.len(), &fields[1..]));
        }
        let result = self.body.push(opcode, ty, &operands);
        self.reader.values.extend((self.reader.module.types[ty] != Type::Void).then_some(result));
        Some(())
    }

    fn operation(&self, code: u32, fields: &[u64]) -> Option<(Opcode, Vec<Value>)> {
        let values = &self.reader.values;
        let relative = |&distance: &u64| at(values, (values.len() as u64).checked_sub(distance)?);
        let all = |distances: &[u64]| distances.iter().map(relative).collect::<Option<Vec<_>>>();
        let label = |&number: &u64| at(&self.labels, number);
        let is_fast = |left: &u64, flags: &[u64]| {
            let is_integer = relative(left).is_some_and(|left| matches!(self.definition(left), Type::Int(_)));
            !is_integer && flags.iter().any(|&flags| flags != 0)
        };
        Some(match (code, fields) {
            (inst::BINARY, [a, b, op, flags @ ..]) => {
                (Opcode::Binary { op: decode!(BINARY_OPS, *op), fast: is_fast(a, flags) }, all(&[*a, *b])?)
            }
            (inst::COMPARE, [a, b, op, flags @ ..]) => {
                (Opcode::Compare { predicate: decode!(PREDICATES, *op), fast: is_fast(a, flags) }, all(&[*a, *b])?)
            }
            (inst::CAST, &[value, _, op]) => (Opcode::Cast(decode!(CAST_OPS, op)), all(&[value])?),
            (inst::SELECT, &[yes, no, condition]) => (Opcode::Select, all(&[condition, yes, no])?),
            (inst::EXTRACT_VALUE, &[whole, field]) => (Opcode::ExtractValue(field as u32), all(&[whole])?),
            (inst::EXTRACT_ELEMENT, [_, _]) => (Opcode::ExtractElement, all(fields)?),
            (inst::INSERT_ELEMENT, [_, _, _]) => (Opcode::InsertElement, all(fields)?),
            (inst::ALLOCA, &[_, _, count, flags]) => {
                (Opcode::Alloca { alignment: alignment(flags) }, vec![at(values, count)?])
            }
            (inst::ADDRESS, &[in_bounds, _, _, ..]) => {
                (Opcode::Address { in_bounds: in_bounds != 0 }, all(&fields[2..])?)
            }
            (inst::LOAD, &[pointer, _, align, _]) => (Opcode::Load { alignment: alignment(align) }, all(&[pointer])?),
            (inst::STORE, &[_, _, align, _]) => (Opcode::Store { alignment: alignment(align) }, all(&fields[..2])?),
            (inst::ATOMIC, &[_, _, op, ..]) => (Opcode::Atomic(decode!(ATOMIC_OPS, op)), all(&fields[..2])?),
            (inst::COMPARE_EXCHANGE, _) => (Opcode::CompareExchange, all(fields.get(..3)?)?),
            (inst::CALL, [_, _, _, _, ..]) => (Opcode::Call, all(&fields[3..])?),
            (inst::PHI, _) => (Opcode::Phi, Vec::new()),
            (inst::BRANCH, [target]) => (Opcode::Branch, vec![label(target)?]),
            (inst::BRANCH, [yes, no, condition]) => {
                (Opcode::Branch, vec![relative(condition)?, label(yes)?, label(no)?])
            }
            (inst::SWITCH, [_, selector, default, cases @ ..]) if cases.len() % 2 == 0 => {
                let cases = cases.chunks(2).flat_map(|case| [at(values, case[0]), label(&case[1])]);
                (Opcode::Switch, [relative(selector), label(default)].into_iter().chain(cases).collect::<Option<_>>()?)
            }
            (inst::RETURN, [] | [_]) => (Opcode::Return, all(fields)?),
            (inst::UNREACHABLE, []) => (Opcode::Unreachable, Vec::new()),
            _ => return None,
        })
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.reader.module.operand_type(self.function, &self.body, value)
    }

    fn definition(&self, value: Value) -> &Type {
        &self.reader.module.types[self.type_of(value)]
    }

    fn result_type(&mut self, opcode: Opcode, operands: &[Value]) -> Option<TypeId> {
        let definition = match (opcode, operands) {
            (Opcode::Binary { .. } | Opcode::InsertElement, &[like, ..])
            | (Opcode::Select | Opcode::Atomic(_), &[.., like]) => {
                return Some(self.type_of(like));
            }
            (Opcode::ExtractValue(field), &[whole]) => return self.part(self.type_of(whole), Some(field.into())),
            (Opcode::ExtractElement, &[vector, _]) => return self.part(self.type_of(vector), None),
            (Opcode::Call, &[Value::Function(callee), ..]) => return Some(self.reader.module.signature(callee).0),
            (Opcode::Call, _) => return None,
            (Opcode::Compare { .. }, _) => Type::Int(1),
            (Opcode::CompareExchange, &[.., new]) => {
                Type::Struct("".into(), [self.type_of(new), self.reader.module.int_type(1)].into())
            }
            (Opcode::Address { .. }, _) => {
                let &Type::Pointer(whole, space) = self.definition(operands[0]) else { return None };
                let step = |ty, &index| self.part(ty, self.reader.module.bits_of(index));
                Type::Pointer(operands.get(2..)?.iter().try_fold(whole, step)?, space)
            }
            _ => Type::Void,
        };
        Some(self.reader.module.ty(definition))
    }

    /// The type of one part of an aggregate. Only a struct needs to know which.
    fn part(&self, whole: TypeId, index: Option<u64>) -> Option<TypeId> {
        match &self.reader.module.types[whole] {
            Type::Array(element, _) | Type::Vector(element, _) => Some(*element),
            Type::Struct(_, fields) => at(fields, index?),
            _ => None,
        }
    }

    fn attachments(&mut self, entries: &[Entry]) -> Option<()> {
        for record in records(entries) {
            if let (metadata::ATTACHMENT, &[inst, kind, node]) = record {
                let kind = self.reader.kinds.iter().find(|row| row.0 == kind)?.1;
                let attachment = at(&self.reader.nodes, node)?.map(|node| (kind, node));
                self.body.insts.values_mut().get_mut(inst as usize)?.attachment = attachment;
            }
        }
        Some(())
    }

    fn finish(mut self) -> Option<Body> {
        for (phi, number, fields) in self.phis {
            let value = |distance| at(&self.reader.values, (number as u64).wrapping_sub(unsigned(distance) as u64));
            let edges = fields.chunks_exact(2).flat_map(|edge| [value(edge[0]), at(&self.labels, edge[1])]);
            self.body.set_operands(phi, &edges.collect::<Option<Vec<_>>>()?);
        }
        (self.body.block_count() as usize == self.labels.len()).then_some(self.body)
    }
}
