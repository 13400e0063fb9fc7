//! Stores, which are held back so that a run of them that fills an array, a struct or a vector becomes one.
//!
//! Only neighbours are joined, and all are written before anything else touches memory, so none moves past another.

use hilsa_core::Span;
use hilsa_ir::{Op, Value};
use spirv::{Op as Opcode, Word};

use super::memory::Place;
use super::{Body, Marks};
use crate::module::{Composite, Form};
use crate::writer::Words;

/// Joining more parts would keep too many values alive at once.
const MAX_PARTS: u32 = 64;

pub(super) struct HeldStore {
    pointer: Value,
    place: Place,
    /// The type that lies at the place, and the value in that type.
    ty: Word,
    value: Word,
    is_constant: bool,
    span: Span,
    origin: Option<Value>,
}

impl Body<'_, '_> {
    pub(super) fn store_to(&mut self, pointer: Value, value: Value) {
        let mut place = self.place(pointer);
        let given = if place.ty == self.type_of(value) { self.id(value) } else { self.bitcast(value, place.ty) };
        let id = self.as_written(pointer, given);
        let Some(stored) = self.single_access_type(&mut place) else {
            self.release_stores();
            self.record_parts(value);
            return self.store(place, id);
        };
        let (ty, stored_id) = (self.module.ty(stored), self.as_stored(id, place.ty, stored));
        let is_constant = self.function.constant(value).is_some() && stored_id == self.id(value);
        self.held.push(HeldStore {
            pointer,
            place,
            ty,
            value: stored_id,
            is_constant,
            span: self.module.span,
            origin: self.code.origin,
        });
        while let Some(whole) = self.join_last_stores() {
            self.held.push(whole);
        }
    }

    /// Takes the last stores and gives one in their place, if they are to all parts of one value in order.
    fn join_last_stores(&mut self) -> Option<HeldStore> {
        let (whole, last) = self.part_of(self.held.last()?.pointer)?;
        let count = self
            .module
            .pool
            .part_count(self.pointee(whole))
            .filter(|&count| count == last + 1 && count <= MAX_PARTS)?;
        let first = self.held.len().checked_sub(count as usize)?;
        if !(0..).zip(&self.held[first..]).all(|(index, part)| self.part_of(part.pointer) == Some((whole, index))) {
            return None;
        }
        let place = self.place(whole);
        let ty = match place.form {
            Form::Plain => self.module.ty(place.ty),
            Form::Composite(id) if !matches!(self.module.composites[id], Composite::Columns { .. }) => {
                self.module.composites[id].ty()
            }
            _ => return None,
        };
        let is_constant = self.held[first..].iter().all(|part| part.is_constant);
        let parts: Words = self.held.drain(first..).map(|part| part.value).collect();
        let value = match is_constant {
            true => self.module.out.constant(Opcode::ConstantComposite, ty, &parts),
            false => self.marked(Opcode::CompositeConstruct, ty, &parts, Marks::REMOVABLE),
        };
        Some(HeldStore {
            pointer: whole,
            place,
            ty,
            value,
            is_constant,
            span: self.module.span,
            origin: self.code.origin,
        })
    }

    /// The pointer that this one is a fixed part of, and which part.
    fn part_of(&self, pointer: Value) -> Option<(Value, u32)> {
        let (Op::Access, &[whole, index]) = (self.function[pointer].op, self.function.args(pointer)) else {
            return None;
        };
        Some((whole, self.known(index).filter(|&index| index < MAX_PARTS)?))
    }

    pub(super) fn release_stores(&mut self) {
        let (mut held, span, origin) = (std::mem::take(&mut self.held), self.module.span, self.code.origin);
        for store in held.drain(..) {
            (self.module.span, self.code.origin) = (store.span, store.origin);
            self.write_store(&store.place, store.ty, store.value);
        }
        (self.held, self.module.span, self.code.origin) = (held, span, origin);
    }
}
