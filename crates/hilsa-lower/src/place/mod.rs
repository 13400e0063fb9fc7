//! Places: whatever an expression can name, read and assign to.
//!
//! A place holds values that are already computed, so using it twice repeats no side effect of its expression.

mod bits;
mod bound;
mod memory;
mod parts;
mod texel;
mod varyings;

use hilsa_core::Code;
use hilsa_ir::Value;
use hilsa_sema::{BitRange, Shape, Swizzle, TypeId};

pub use bound::Bound;
pub use texel::Texel;
pub use varyings::{Selection, Varyings};

use crate::context::Lowerer;
use crate::markers::Markers;

#[derive(Clone)]
pub struct Place {
    pub location: Location,
    pub ty: TypeId,
    /// Those of whatever is stored here.
    pub markers: Markers,
}

#[derive(Clone)]
pub enum Location {
    /// A result, or a variable that never changes.
    Value(Value),
    /// Behind a pointer.
    Memory(Value),
    /// Several components of the scalar, vector or matrix behind a pointer.
    Components {
        pointer: Value,
        whole: Shape,
        positions: Swizzle,
    },
    /// A bit-field of the integer behind a pointer.
    Bits {
        pointer: Value,
        range: BitRange,
    },
    Texel(Texel),
    Bound(Bound),
    Varyings(Varyings),
}

impl Place {
    pub fn new(location: Location, ty: TypeId) -> Self {
        Self { location, ty: ty.unqualified(), markers: Markers::empty() }
    }

    pub fn value(value: Value, ty: TypeId) -> Self {
        Self::new(Location::Value(value), ty)
    }

    pub fn memory(pointer: Value, ty: TypeId) -> Self {
        Self::new(Location::Memory(pointer), ty)
    }

    #[must_use]
    pub fn marked(self, markers: Markers) -> Self {
        Self { markers: self.markers | markers, ..self }
    }

    /// The pointer to it, if it is one piece of memory.
    pub fn pointer(&self) -> Option<Value> {
        match self.location {
            Location::Memory(pointer) => Some(pointer),
            _ => None,
        }
    }
}

impl Lowerer<'_, '_> {
    /// A new variable without a name.
    pub fn temporary(&mut self, ty: TypeId) -> Place {
        let pointee = self.ty(ty);
        Place::memory(self.b.local(pointee), ty)
    }

    pub fn load(&mut self, place: &Place) -> Value {
        match place.location {
            Location::Value(value) => value,
            Location::Memory(pointer) => self.b.load(pointer),
            Location::Components { pointer, whole, positions } => self.load_components(pointer, whole, positions),
            Location::Bits { pointer, range } => {
                let unit = self.b.load(pointer);
                self.extract_bits(unit, range, place.ty)
            }
            Location::Texel(texel) => self.load_texel(texel),
            Location::Bound(_) | Location::Varyings(_) => self.gather(place),
        }
    }

    pub fn store(&mut self, place: &Place, value: Value) {
        let value = self.mark(value, place.ty, place.markers);
        match place.location {
            Location::Memory(pointer) => self.store_through(pointer, value),
            Location::Components { pointer, whole, positions } => {
                self.store_components(pointer, whole, positions, value);
            }
            Location::Bits { pointer, range } => {
                let unit = self.b.load(pointer);
                let unit = self.insert_bits(unit, range, value);
                self.store_through(pointer, unit);
            }
            Location::Texel(texel) => self.store_texel(texel, value),
            Location::Varyings(_) => self.scatter(place, value),
            Location::Bound(_) => self.error(Code::NotAssignable, "cannot assign to a resource that the host binds"),
            Location::Value(_) => self.error(Code::NotAssignable, "cannot assign to a constant"),
        }
    }

    /// The pointer that an atomic operation on a scalar place takes, if there can be one.
    pub fn atomic_pointer(&mut self, place: &Place) -> Option<Value> {
        match place.location {
            Location::Texel(texel) => self.texel_pointer(texel),
            _ => place.pointer(),
        }
    }
}
