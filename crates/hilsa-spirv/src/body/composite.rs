//! Taking vectors, matrices, arrays and structs apart, and choosing between them.

use hilsa_core::Scalar;
use hilsa_ir::{Op, TypeId, Value};
use spirv::{Op as Opcode, Word};

use super::Body;
use crate::writer::Words;

impl Body<'_, '_> {
    /// The scalar that fills every lane of a vector that is not constant.
    pub(super) fn splatted(&self, vector: Value) -> Option<Value> {
        let parts = self.function.args(vector);
        let is_splat = self.function[vector].op == Op::Construct && parts.iter().all(|&part| part == parts[0]);
        parts.first().copied().filter(|&part| is_splat && self.type_of(part).is_scalar())
    }

    /// One instruction reaches through any number of levels.
    pub(super) fn extract(&mut self, ty: TypeId, mut whole: Value, index: u32) -> Word {
        let mut operands = Words::from_slice(&[index]);
        while let Op::Extract(outer) = self.function[whole].op
            && !self.sparse_results.contains_key(&self.function.args(whole)[0])
        {
            operands.push(outer);
            whole = self.function.args(whole)[0];
        }
        if let Some(parts) = self.sparse_results.get(&whole) {
            return parts[index as usize];
        }
        operands.push(self.id(whole));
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
        let (mut condition, is_negated) = self.without_negation(args[0]);
        let mut choices = [self.id(args[1]), self.id(args[2])];
        if is_negated {
            choices.reverse();
        }
        if self.module.has_version(4) {
            condition = self.splatted(condition).unwrap_or(condition);
        }
        let mut id = self.id(condition);
        if !self.module.has_version(4) && !ty.is_scalar() && self.type_of(condition).is_scalar() {
            let Some((_, lanes)) = ty.numeric() else {
                let [taken, skipped] = self.conditionally(id, |_| {});
                return self.phi(ty, &[choices[0], taken, choices[1], skipped]);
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
        let of_lane = |lane: u8| {
            let component = self.op(Opcode::CompositeExtract, TypeId::scalar(from.component()), &[id, lane.into()]);
            compute(self, component)
        };
        let lanes: Words = (0..from.lanes()).map(of_lane).collect();
        self.op(Opcode::CompositeConstruct, ty, &lanes)
    }
}
