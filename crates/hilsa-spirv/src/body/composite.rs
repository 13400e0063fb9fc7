//! Taking vectors, matrices, arrays and structs apart, and choosing between them.

use hilsa_core::Scalar;
use hilsa_ir::{Constant, Op, TypeId, Value};
use spirv::{Op as Opcode, Word};

use super::{Body, Marks};
use crate::writer::Words;

impl Body<'_, '_> {
    /// The scalar that fills every lane of a vector that is not constant.
    pub(super) fn splatted(&mut self, vector: Value) -> Option<Word> {
        let (ty, parts) = (self.type_of(vector), self.function.args(vector));
        match self.function[vector].op {
            Op::Construct if parts.len() == ty.lanes().into() && parts.iter().all(|&part| part == parts[0]) => {
                Some(self.id(parts[0]))
            }
            Op::Shuffle(picks)
                if parts.len() == 1 && picks[..ty.lanes().into()].iter().all(|&pick| pick == picks[0]) =>
            {
                let source = self.id(parts[0]);
                Some(self.part(TypeId::scalar(ty.component()), source, picks[0].into()))
            }
            _ => None,
        }
    }

    pub(super) fn assemble(&mut self, ty: TypeId, parts: Words) -> Word {
        let id = self.op(Opcode::CompositeConstruct, ty, &parts);
        self.known_parts.insert(id, parts);
        id
    }

    /// A part of a composite, taken out once however many ask for it.
    pub(super) fn part(&mut self, ty: TypeId, whole: Word, index: u32) -> Word {
        if let Some(parts) = self.known_parts.get(&whole) {
            return parts[index as usize];
        }
        let marks = if self.module.is_relaxed(ty) { Marks::RELAXED } else { Marks::empty() };
        let ty = self.module.ty(ty);
        self.once(Opcode::CompositeExtract, ty, &[whole, index], marks)
    }

    /// Remembers the parts of a value that the IR lists, before it is taken apart.
    pub(super) fn record_parts(&mut self, value: Value) {
        let (pool, args) = (self.module.pool, self.function.args(value));
        let parts = match (self.function[value].op, self.function.constant(value).map(|id| pool.constant(id))) {
            (Op::Construct, _) if pool.part_count(self.type_of(value)) == Some(args.len() as u32) => self.ids(args),
            (_, Some(Constant::Composite(parts))) => parts.iter().map(|&part| self.module.constant(part)).collect(),
            _ => return,
        };
        let id = self.id(value);
        self.known_parts.insert(id, parts);
    }

    /// One instruction reaches through any number of levels.
    pub(super) fn extract(&mut self, ty: TypeId, mut whole: Value, index: u32) -> Word {
        let mut operands = Words::from_slice(&[index]);
        while let (Op::Extract(position), &[outer]) = (self.function[whole].op, self.function.args(whole))
            && !self.known_parts.contains_key(&self.ids[outer])
        {
            operands.push(position);
            whole = outer;
        }
        let source = self.id(whole);
        if operands.len() == 1 {
            return self.part(ty, source, index);
        }
        operands.push(source);
        operands.reverse();
        self.op(Opcode::CompositeExtract, ty, &operands)
    }

    pub(super) fn insert(&mut self, ty: TypeId, whole: Value, part: Value, index: u32) -> Word {
        let operands = [self.id(part), self.id(whole), index];
        self.op(Opcode::CompositeInsert, ty, &operands)
    }

    /// An instruction whose last operand is an index.
    pub(super) fn with_index(&mut self, opcode: Opcode, ty: TypeId, args: &[Value]) -> Word {
        let (&index, others) = args.split_last().expect("an index");
        let mut operands = self.ids(others);
        operands.push(self.bits(index));
        self.op(opcode, ty, &operands)
    }

    pub(super) fn shuffle(&mut self, ty: TypeId, args: &[Value], lanes: [u8; 4]) -> Word {
        let mut operands = self.ids(&[args[0], args[args.len() - 1]]);
        operands.extend(lanes[..ty.lanes().into()].iter().map(|&lane| Word::from(lane)));
        self.op(Opcode::VectorShuffle, ty, &operands)
    }

    /// Before SPIR-V 1.4, `OpSelect` only picks lanes.
    pub(super) fn select(&mut self, ty: TypeId, args: &[Value]) -> Word {
        let (condition, is_negated) = self.without_negation(args[0]);
        let mut choices = [self.id(args[1]), self.id(args[2])];
        if is_negated {
            choices.reverse();
        }
        let common = if self.module.has_version(4) { self.splatted(condition) } else { None };
        let mut id = common.unwrap_or_else(|| self.id(condition));
        if !self.module.has_version(4) && !ty.is_scalar() && self.type_of(condition).is_scalar() {
            let Some((_, lanes)) = ty.numeric() else {
                return self.refuse(ty, "choosing between values of an inline type needs SPIR-V 1.4");
            };
            id = self.op(Opcode::CompositeConstruct, TypeId::vector(Scalar::Bool, lanes), &[id; 4][..lanes.into()]);
        }
        self.op(Opcode::Select, ty, &[id, choices[0], choices[1]])
    }

    /// Builds a scalar or vector from what `compute` makes of each lane of another.
    pub(super) fn by_lane(
        &mut self,
        ty: TypeId,
        source: Value,
        mut compute: impl FnMut(&mut Self, Word) -> Word,
    ) -> Word {
        let (from, id) = (self.type_of(source), self.id(source));
        if from.is_scalar() {
            return compute(self, id);
        }
        let of_lane = |lane: u16| {
            let component = self.part(TypeId::scalar(from.component()), id, lane.into());
            compute(self, component)
        };
        let lanes: Words = (0..from.lanes()).map(of_lane).collect();
        self.op(Opcode::CompositeConstruct, ty, &lanes)
    }
}
