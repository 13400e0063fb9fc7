//! Parameters of an entry point, each leaf of which is a stage input or output of its own.

use std::ops::Range;

use hilsa_core::op::StageOp;
use hilsa_core::{Code, VaryingId};
use hilsa_describe::{Leaf, Step};
use hilsa_interface::Direction;
use hilsa_ir::{self as ir, Op, Space, Value, Values};
use hilsa_sema::{Struct, Type, TypeId};

use super::{Location, Place};
use crate::context::Lowerer;
use crate::markers::Markers;

/// A struct, array, patch or stream that is spread over varyings.
#[derive(Clone)]
pub struct Varyings {
    pub selection: Selection,
    /// The subscripts so far, which apply to each varying.
    pub indices: Values,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Selection {
    /// A range of [`Context::leaves`](crate::context::Context::leaves).
    leaves: Range<usize>,
    /// How many steps of their paths have been taken.
    depth: usize,
}

impl Lowerer<'_, '_> {
    /// The place that these leaves make up, at one vertex if `vertex` is given.
    pub fn varyings(&mut self, leaves: &[Leaf], vertex: Option<Value>, ty: TypeId) -> Place {
        let start = self.cx.leaves.len();
        self.cx.leaves.extend_from_slice(leaves);
        let selection = Selection { leaves: start..self.cx.leaves.len(), depth: 0 };
        self.varying_place(Varyings { selection, indices: vertex.into_iter().collect() }, ty)
    }

    /// A varying that has the IR type of `ty`.
    pub fn whole_varying(&mut self, id: VaryingId, ty: TypeId) -> Place {
        let pointee = self.ty(ty);
        Place::memory(self.point_at(id, pointee), ty)
    }

    /// A pointer to a varying that is made of numbers.
    pub fn varying_pointer(&mut self, id: VaryingId) -> Value {
        let varying = &self.cx.description.interface[id];
        let numeric = varying.numeric().expect("a leaf is numeric");
        let pool = &mut *self.b.pool;
        let element = pool.matrix(numeric.scalar, numeric.rows.into(), numeric.columns.into());
        let pointee = varying.count.iter().chain(&numeric.extents).rfold(element, |ty, &length| pool.array(ty, length));
        self.point_at(id, pointee)
    }

    fn point_at(&mut self, id: VaryingId, pointee: ir::TypeId) -> Value {
        let space = match self.cx.description.interface[id].direction {
            Direction::Input => Space::Input,
            Direction::Output => Space::Output,
            Direction::InOut => Space::Payload,
        };
        let ty = self.b.pool.pointer(space, pointee);
        self.b.emit(Op::Varying(id), ty, &[])
    }

    /// The simplest place for a part of a parameter.
    fn varying_place(&mut self, varyings: Varyings, ty: TypeId) -> Place {
        let Selection { leaves, depth } = &varyings.selection;
        let id = match &self.cx.leaves[leaves.clone()] {
            _ if matches!(self.program.types.get(ty), Type::Stream(..)) => None,
            // No varying stands for it, so what is stored there is lost.
            [] => return self.temporary(ty),
            [only] if only.path[*depth..].iter().all(|step| matches!(step, Step::Each(_))) => Some(only.varying),
            _ => None,
        };
        let Some(id) = id else { return Place::new(Location::Varyings(varyings), ty) };
        let whole = self.varying_pointer(id);
        let pointer = varyings.indices.iter().fold(whole, |pointer, &index| self.b.access(pointer, index));
        let is_precise = self.cx.description.interface[id].precise;
        Place::memory(pointer, ty).marked(if is_precise { Markers::PRECISE } else { Markers::empty() })
    }

    pub(super) fn varying_field(&mut self, whole: &Varyings, definition: &Struct, slot: u32) -> Place {
        self.varying_part(whole, slot, definition.slots[slot as usize])
    }

    pub(super) fn varying_element(&mut self, whole: &Varyings, ty: TypeId, index: Value) -> Place {
        let Selection { leaves, depth } = whole.selection.clone();
        if let Step::Each(_) = self.cx.leaves[leaves.start].path[depth] {
            let indices = whole.indices.iter().copied().chain([index]).collect();
            return self.varying_place(Varyings { selection: Selection { leaves, depth: depth + 1 }, indices }, ty);
        }
        match self.b.as_number(index) {
            Some(position) => self.varying_part(whole, position.bits() as u32, ty),
            None => Place::value(
                self.refuse(Code::NotConstant, ty, "this array of stage inputs or outputs needs a constant index"),
                ty,
            ),
        }
    }

    fn varying_part(&mut self, whole: &Varyings, part: u32, ty: TypeId) -> Place {
        let Selection { leaves, depth } = whole.selection.clone();
        let start_of = |part| {
            let is_before = |leaf: &Leaf| matches!(leaf.path[depth], Step::Part(own) if own < part);
            leaves.start + self.cx.leaves[leaves.clone()].partition_point(is_before)
        };
        let selection = Selection { leaves: start_of(part)..start_of(part.saturating_add(1)), depth: depth + 1 };
        self.varying_place(Varyings { selection, indices: whole.indices.clone() }, ty)
    }

    /// A geometry shader's `Append` of a vertex, or without one its `RestartStrip`.
    pub fn write_stream(&mut self, stream: &Place, vertex: Option<Value>) {
        let (Location::Varyings(varyings), Type::Stream(_, ty)) = (&stream.location, self.program.types.get(stream.ty))
        else {
            return self.error(
                Code::InvalidResourceUse,
                "only a stream that the entry point takes as a parameter can be written to",
            );
        };
        let first = self.cx.leaves[varyings.selection.leaves.clone()].first();
        let number = first.map_or(0, |leaf| self.cx.description.interface[leaf.varying].stream);
        let op = match vertex {
            Some(vertex) => {
                let outputs = self.varying_place(varyings.clone(), ty);
                self.store(&outputs, vertex);
                StageOp::EmitVertex(number)
            }
            None => StageOp::EndPrimitive(number),
        };
        self.b.emit(Op::Stage(op), ir::TypeId::VOID, &[]);
    }
}
