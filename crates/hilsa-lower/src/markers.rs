//! `precise` and the two kinds of coherence: what a declaration says of every value that it holds.

use bitflags::bitflags;
use hilsa_ir::{Op, Value};
use hilsa_sema::{Attributes, Modifiers, Struct, TypeId};

use crate::context::Lowerer;

bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Markers: u8 {
        const PRECISE = 1;
        const COHERENT = 2;
        const REORDER_COHERENT = 4;
    }
}

const MARKERS: [(Markers, Modifiers, Op); 3] = [
    (Markers::PRECISE, Modifiers::PRECISE, Op::Precise),
    (Markers::COHERENT, Modifiers::GLOBALLY_COHERENT, Op::Coherent),
    (Markers::REORDER_COHERENT, Modifiers::REORDER_COHERENT, Op::ReorderCoherent),
];

impl Markers {
    pub fn of(declaration: &Attributes) -> Self {
        MARKERS.iter().filter(|row| declaration.has(row.1)).map(|row| row.0).collect()
    }

    pub fn of_slot(definition: &Struct, slot: u32) -> Self {
        definition.fields_in(slot).iter().map(|field| Self::of(&field.attributes)).collect()
    }
}

impl Lowerer<'_, '_> {
    /// Gives a whole value these markers, and its fields those that they are declared with.
    pub fn mark(&mut self, mut value: Value, ty: TypeId, mut markers: Markers) -> Value {
        let inner = self.facts(ty).field_markers - markers;
        match self.program.types.as_struct(ty).filter(|_| !inner.is_empty()) {
            Some(definition) => {
                for (slot, &ty) in (0..).zip(&definition.slots) {
                    let own = Markers::of_slot(definition, slot);
                    if inner.intersects(own | self.facts(ty).field_markers) {
                        let field = self.b.extract(value, slot);
                        let field = self.mark(field, ty, own);
                        value = self.b.insert(value, slot, field);
                    }
                }
            }
            // An array of structs is marked as a whole.
            None => markers |= inner,
        }
        let ops = MARKERS.iter().filter(|row| markers.contains(row.0));
        ops.fold(value, |value, row| self.b.emit(row.2, self.b.type_of(value), &[value]))
    }
}
