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
    &[Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, Bitcast, AddrSpaceCast]
};
const PREDICATES: &[Predicate] = {
    use Predicate::*;
    &[
        Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, FloatUgt, FloatUge, FloatUlt, FloatUle, Une, Eq, Ne, Ugt, Uge,
        Ult, Ule, Sgt, Sge, Slt, Sle,
    ]
};
const ATOMIC_OPS: &[AtomicOp] = {
    use AtomicOp::*;
    &[Xchg, Add, Sub, And, Or, Xor, Max, Min, UMax, UMin]
};

/// The enumerator among `$all` whose discriminant is `$code`.
macro_rules! decode {
    ($all:expr, $code:expr) => {{
        let code = $code;
        $all.iter().copied().find(|&it| it as u64 == code)?
    }};
}

/// An operand that is defined further down. Until then, an undefined value of its type stands in.
struct LaterValue {
    user: InstId,
    position: usize,
    number: u64,
}

struct FunctionReader<'a> {
    reader: &'a mut Reader,
    function: FunctionId,
    body: Body,
    labels: Vec<Value>,
    /// Each phi with the number of its result and its fields, which may name later values.
    phis: Vec<(InstId, usize, &'a [u64])>,
    later_values: Vec<LaterValue>,
    /// What is left of the current record, and the operands that have been read from it.
    fields: &'a [u64],
    operands: Vec<Value>,
}

impl Reader {
    pub(super) fn function(&mut self, entries: &[Entry]) -> Option<()> {
        let (function, shared_values) = (self.undefined.pop_front()?, self.values.len());
        self.values.extend((0..self.module.signature(function).1.len() as u32).map(Value::Param));
        let (labels, phis, later_values, fields, operands) = Default::default();
        let body = Body::with_capacity(entries.len());
        let mut this = FunctionReader { reader: self, function, body, labels, phis, later_values, fields, operands };
        for entry in entries {
            match entry {
                Entry::Block(block::CONSTANTS, inner) if this.body.insts.is_empty() => this.reader.constants(inner)?,
                Entry::Block(block::ATTACHMENTS, inner) => this.attachments(inner)?,
                Entry::Block(..) | Entry::Record(inst::LOCATION | inst::SAME_LOCATION, _) => {}
                Entry::Record(inst::BLOCK_COUNT, fields) if this.labels.is_empty() => {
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
        self.fields = fields;
        self.operands.clear();
        let (opcode, stated) = self.operation(code)?;
        let ty = stated.or_else(|| self.result_type(opcode))?;
        if opcode == Opcode::Phi {
            self.phis.push((self.body.next_id(), self.reader.values.len(), self.fields));
        }
        let result = self.body.push(opcode, ty, &self.operands);
        self.reader.values.extend((self.reader.module.types[ty] != Type::Void).then_some(result));
        Some(())
    }

    /// Reads the operands too. Gives the type of the result where the record has it.
    fn operation(&mut self, code: u32) -> Option<(Opcode, Option<TypeId>)> {
        let opcode = match code {
            inst::CAST => {
                self.typed_operand()?;
                let ty = self.ty()?;
                return Some((Opcode::Cast(decode!(CAST_OPS, self.field()?)), Some(ty)));
            }
            inst::LOAD => {
                self.typed_operand()?;
                let ty = self.ty()?;
                return Some((Opcode::Load { alignment: alignment(self.field()?) }, Some(ty)));
            }
            inst::ALLOCA => {
                let &[content, _, count, flags] = self.fields else { return None };
                self.operands.push(at(&self.reader.values, count)?);
                let pointer = self.reader.module.ty(Type::Pointer(at(&self.reader.types, content)?, 0));
                return Some((Opcode::Alloca { alignment: alignment(flags) }, Some(pointer)));
            }
            inst::PHI => return Some((Opcode::Phi, Some(self.ty()?))),
            inst::BINARY | inst::COMPARE | inst::SELECT | inst::ATOMIC | inst::COMPARE_EXCHANGE => {
                self.calculation(code)?
            }
            inst::BRANCH | inst::SWITCH | inst::RETURN | inst::UNREACHABLE => self.terminator(code)?,
            inst::CALL => self.call()?,
            _ => self.access(code)?,
        };
        Some((opcode, None))
    }

    /// An operation with two operands of one type, and perhaps a third.
    fn calculation(&mut self, code: u32) -> Option<Opcode> {
        let mut ty = self.typed_operand()?;
        match (code, &self.reader.module.types[ty]) {
            (inst::COMPARE_EXCHANGE, _) => ty = self.typed_operand()?,
            (inst::ATOMIC, &Type::Pointer(pointee, _)) => ty = pointee,
            _ => {}
        }
        self.operand(ty)?;
        let is_integer = matches!(self.reader.module.types[ty], Type::Int(_));
        let fast = !is_integer && self.fields.get(1).is_some_and(|&flags| flags != 0);
        Some(match code {
            inst::BINARY => Opcode::Binary { op: decode!(BINARY_OPS, self.field()?), fast },
            inst::COMPARE => Opcode::Compare { predicate: decode!(PREDICATES, self.field()?), fast },
            inst::ATOMIC => Opcode::Atomic(decode!(ATOMIC_OPS, self.field()?)),
            inst::COMPARE_EXCHANGE => Opcode::CompareExchange,
            _ => {
                self.typed_operand()?;
                self.operands.rotate_right(1);
                let select = self.body.next_id();
                let own = self.later_values.iter_mut().rev().take_while(|later| later.user == select);
                own.for_each(|later| later.position = (later.position + 1) % 3);
                Opcode::Select
            }
        })
    }

    /// An operation on memory, or on the parts of a value.
    fn access(&mut self, code: u32) -> Option<Opcode> {
        if code == inst::ADDRESS {
            let (in_bounds, _) = (self.field()? != 0, self.ty()?);
            while !self.fields.is_empty() {
                self.typed_operand()?;
            }
            return Some(Opcode::Address { in_bounds });
        }
        let whole = self.typed_operand()?;
        match code {
            inst::INSERT_ELEMENT => self.operand(self.part(whole, None)?)?,
            inst::SHUFFLE_VECTOR => self.operand(whole)?,
            _ => {}
        }
        if code != inst::EXTRACT_VALUE {
            self.typed_operand()?;
        }
        Some(match (code, self.fields) {
            (inst::EXTRACT_VALUE, &[field]) => Opcode::ExtractValue(field.try_into().ok()?),
            (inst::INSERT_VALUE, &[field]) => Opcode::InsertValue(field.try_into().ok()?),
            (inst::EXTRACT_ELEMENT, []) => Opcode::ExtractElement,
            (inst::INSERT_ELEMENT, []) => Opcode::InsertElement,
            (inst::SHUFFLE_VECTOR, []) => Opcode::ShuffleVector,
            (inst::STORE, &[align, _]) => Opcode::Store { alignment: alignment(align) },
            _ => return None,
        })
    }

    fn call(&mut self) -> Option<Opcode> {
        // Attributes, the calling convention and the callee's type come first.
        self.fields = self.fields.get(3..)?;
        self.typed_operand()?;
        let Value::Function(callee) = self.operands[0] else { return None };
        for position in 0..self.reader.module.signature(callee).1.len() {
            self.operand(self.reader.module.signature(callee).1[position])?;
        }
        Some(Opcode::Call)
    }

    fn terminator(&mut self, code: u32) -> Option<Opcode> {
        Some(match (code, self.fields) {
            (inst::BRANCH, &[target]) => {
                self.label(target)?;
                Opcode::Branch
            }
            (inst::BRANCH, &[yes, no, _]) => {
                self.fields = &self.fields[2..];
                let boolean = self.reader.module.int_type(1);
                self.operand(boolean).and(self.label(yes)).and(self.label(no))?;
                Opcode::Branch
            }
            (inst::SWITCH, &[_, _, default, ref cases @ ..]) if cases.len() % 2 == 0 => {
                let ty = self.ty()?;
                self.operand(ty).and(self.label(default))?;
                for case in cases.chunks(2) {
                    self.operands.push(at(&self.reader.values, case[0])?);
                    self.label(case[1])?;
                }
                Opcode::Switch
            }
            (inst::RETURN, []) => Opcode::Return,
            (inst::RETURN, _) => self.typed_operand().and(Some(Opcode::Return))?,
            (inst::UNREACHABLE, []) => Opcode::Unreachable,
            _ => return None,
        })
    }

    fn field(&mut self) -> Option<u64> {
        self.fields.split_off_first().copied()
    }

    fn ty(&mut self) -> Option<TypeId> {
        self.field().and_then(|number| at(&self.reader.types, number))
    }

    fn label(&mut self, number: u64) -> Option<()> {
        at(&self.labels, number).map(|label| self.operands.push(label))
    }

    /// An operand of a known type.
    fn operand(&mut self, ty: TypeId) -> Option<()> {
        self.operand_or_else(|_| Some(ty)).map(drop)
    }

    /// An operand that is followed by its type, if it is defined later.
    fn typed_operand(&mut self) -> Option<TypeId> {
        self.operand_or_else(Self::ty)
    }

    fn operand_or_else(&mut self, later_type: impl FnOnce(&mut Self) -> Option<TypeId>) -> Option<TypeId> {
        let number = (self.reader.values.len() as u32).wrapping_sub(self.field()? as u32).into();
        let value = at(&self.reader.values, number).or_else(|| {
            let ty = later_type(self)?;
            self.later_values.push(LaterValue { user: self.body.next_id(), position: self.operands.len(), number });
            Some(self.reader.module.undef(ty))
        })?;
        self.operands.push(value);
        Some(self.type_of(value))
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.reader.module.operand_type(self.function, &self.body, value)
    }

    fn definition(&self, value: Value) -> &Type {
        &self.reader.module.types[self.type_of(value)]
    }

    fn result_type(&mut self, opcode: Opcode) -> Option<TypeId> {
        let operands = &self.operands[..];
        let definition = match (opcode, operands) {
            (Opcode::Binary { .. } | Opcode::InsertElement | Opcode::InsertValue(_), &[like, ..])
            | (Opcode::Select | Opcode::Atomic(_), &[.., like]) => {
                return Some(self.type_of(like));
            }
            (Opcode::ExtractValue(field), &[whole]) => return self.part(self.type_of(whole), Some(field.into())),
            (Opcode::ExtractElement, &[vector, _]) => return self.part(self.type_of(vector), None),
            (Opcode::Call, &[Value::Function(callee), ..]) => return Some(self.reader.module.signature(callee).0),
            (Opcode::ShuffleVector, &[vector, _, indices]) => {
                let &Type::Vector(_, lanes) = self.definition(indices) else { return None };
                Type::Vector(self.part(self.type_of(vector), None)?, lanes)
            }
            (Opcode::Compare { .. }, &[left, _]) => match *self.definition(left) {
                Type::Vector(_, lanes) => Type::Vector(self.reader.module.int_type(1), lanes),
                _ => Type::Int(1),
            },
            (Opcode::CompareExchange, &[.., new]) => {
                Type::Struct("".into(), [self.type_of(new), self.reader.module.int_type(1)].into())
            }
            (Opcode::Address { .. }, _) => {
                let &Type::Pointer(whole, space) = self.definition(*operands.first()?) else { return None };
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

    /// Keeps the last of an instruction's attachments, since the module's own kinds come after LLVM's.
    fn attachments(&mut self, entries: &[Entry]) -> Option<()> {
        for record in records(entries) {
            if let (metadata::ATTACHMENT, &[inst, .., kind, node]) = record {
                let kind = self.reader.kinds.iter().find(|row| row.0 == kind)?.1;
                let attachment = at(&self.reader.nodes, node)?.map(|node| (kind, node));
                self.body.insts.values_mut().get_mut(inst as usize)?.attachment = attachment;
            }
        }
        Some(())
    }

    fn finish(mut self) -> Option<Body> {
        for LaterValue { user, position, number } in self.later_values {
            let value = at(&self.reader.values, number)?;
            let stand_in = std::mem::replace(&mut self.body.operands_mut(user)[position], value);
            let [stated, found] =
                [stand_in, value].map(|it| self.reader.module.operand_type(self.function, &self.body, it));
            (stated == found).then_some(())?;
        }
        for (phi, number, fields) in self.phis {
            let value = |distance| at(&self.reader.values, (number as u64).wrapping_sub(unsigned(distance) as u64));
            let edges = fields.chunks_exact(2).flat_map(|edge| [value(edge[0]), at(&self.labels, edge[1])]);
            self.body.set_operands(phi, &edges.collect::<Option<Vec<_>>>()?);
        }
        (!self.labels.is_empty() && self.body.block_count() as usize == self.labels.len()).then_some(self.body)
    }
}
