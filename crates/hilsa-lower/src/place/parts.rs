//! From a place to a field, an element or some components of it.

use hilsa_core::Code;
use hilsa_ir::{Value, Values};
use hilsa_sema::{BitRange, Shape, Swizzle, Type, TypeId};
use smallvec::SmallVec;

use super::texel::Lanes;
use super::{Location, Place};
use crate::context::Lowerer;
use crate::markers::Markers;

/// The most elements of an array that are handled one by one.
const MAX_EXPANDED_ELEMENTS: u32 = 1 << 20;

impl Lowerer<'_, '_> {
    /// A slot of a struct.
    pub fn field(&mut self, base: &Place, slot: u32) -> Place {
        let definition = self.program.types.as_struct(base.ty).expect("only a struct has fields");
        let ty = definition.slots[slot as usize];
        let place = match &base.location {
            Location::Memory(pointer) => Place::memory(self.b.access_at(*pointer, slot), ty),
            Location::Bound(bound) => self.bound_field(*bound, base.ty, definition, slot),
            Location::Varyings(varyings) => self.varying_field(varyings, definition, slot),
            _ => {
                let whole = self.load(base);
                Place::value(self.b.extract(whole, slot), ty)
            }
        };
        place.marked(base.markers | Markers::of_slot(definition, slot))
    }

    pub fn bit_field(&mut self, base: &Place, slot: u32, range: BitRange, ty: TypeId) -> Place {
        let unit = self.field(base, slot);
        if let Some(pointer) = unit.pointer() {
            return Place::new(Location::Bits { pointer, range }, ty);
        }
        let unit = self.load(&unit);
        Place::value(self.extract_bits(unit, range, ty), ty)
    }

    /// An element of an array, patch or vector, or a row of a matrix.
    pub fn element(&mut self, base: &Place, index: Value) -> Place {
        let ty = self.element_type(base.ty);
        if base.ty.numeric().is_some_and(|base| matches!(base.shape, Shape::Vector(1) | Shape::Matrix { rows: 1, .. }))
        {
            return Place { ty, ..base.clone() };
        }
        if let Type::Array(_, Some(0)) = self.program.types.get(base.ty) {
            self.error(Code::InvalidArray, "an array of length 0 has no element to index");
            return self.temporary(ty);
        }
        let place = match &base.location {
            Location::Memory(pointer) => Place::memory(self.b.access(*pointer, index), ty),
            &Location::Components { pointer, whole, positions } => {
                let position = self.position_at(positions, index);
                Place::memory(self.component_pointer(pointer, whole, position), ty)
            }
            &Location::Texel(mut texel) => {
                if let Lanes::Fixed(positions) = texel.lanes {
                    texel.lanes = Lanes::At(self.position_at(positions, index));
                }
                Place::new(Location::Texel(texel), ty)
            }
            Location::Bound(bound) => self.bound_element(*bound, base.ty, index),
            Location::Varyings(varyings) => self.varying_element(varyings, ty, index),
            Location::Value(_) | Location::Bits { .. } => {
                let whole = self.load(base);
                Place::value(self.b.extract_dynamic(whole, index), ty)
            }
        };
        place.marked(base.markers)
    }

    /// The position that a swizzle has at a run-time index.
    fn position_at(&mut self, swizzle: Swizzle, index: Value) -> Value {
        if (0..).zip(swizzle.positions()).all(|(own, &position)| own == position) {
            return index;
        }
        let positions: Values = swizzle.positions().iter().map(|&position| self.b.u32(position.into())).collect();
        let table = self.b.vector(&positions);
        self.b.extract_dynamic(table, index)
    }

    pub fn swizzle(&mut self, base: &Place, swizzle: Swizzle, ty: TypeId) -> Place {
        let (_, shape) = self.arithmetic(base.ty);
        let within = |outer: Swizzle| {
            let positions = swizzle.positions().iter().map(|&inner| outer.positions()[usize::from(inner)]);
            Swizzle::new(&positions.collect::<SmallVec<[u8; 4]>>())
        };
        let location = match base.location {
            _ if shape.count() == 1 && swizzle.positions().len() == 1 => base.location.clone(),
            Location::Memory(pointer) => self.components_of(pointer, shape, swizzle),
            Location::Components { pointer, whole, positions } => self.components_of(pointer, whole, within(positions)),
            Location::Texel(mut texel @ super::Texel { lanes: Lanes::Fixed(positions), .. }) => {
                texel.lanes = Lanes::Fixed(within(positions));
                Location::Texel(texel)
            }
            _ => {
                let whole = self.load(base);
                Location::Value(self.pick(whole, shape, swizzle.positions()))
            }
        };
        Place { location, ty, markers: base.markers }
    }

    fn components_of(&mut self, pointer: Value, whole: Shape, positions: Swizzle) -> Location {
        let &[only] = positions.positions() else { return Location::Components { pointer, whole, positions } };
        let position = self.b.u32(only.into());
        Location::Memory(self.component_pointer(pointer, whole, position))
    }

    /// Whether an array of this length may be handled element by element; if not, that is reported.
    pub fn can_expand(&mut self, length: u32) -> bool {
        if length > MAX_EXPANDED_ELEMENTS {
            self.error(
                Code::TypeTooLarge,
                format!("this needs each element of an array that is longer than the limit of {MAX_EXPANDED_ELEMENTS}"),
            );
        }
        length <= MAX_EXPANDED_ELEMENTS
    }

    /// Every slot of a struct, or every element of an array or patch.
    fn parts(&mut self, whole: &Place) -> Option<Vec<Place>> {
        let length = match self.program.types.get(whole.ty) {
            Type::Struct(id) => {
                let slots = 0..self.program.types.structs[id].slots.len() as u32;
                return Some(slots.map(|slot| self.field(whole, slot)).collect());
            }
            Type::Array(_, Some(length)) | Type::Patch { count: length, .. } => length,
            Type::Array(_, None) => {
                self.error(
                    Code::MissingArrayLength,
                    "an array without a size can be indexed or passed to a function, but not copied",
                );
                return None;
            }
            _ => {
                self.error(Code::InvalidResourceUse, "a stream can be passed to a function, but not copied");
                return None;
            }
        };
        self.can_expand(length).then(|| {
            let element = |index| {
                let index = self.b.u32(index);
                self.element(whole, index)
            };
            (0..length).map(element).collect()
        })
    }

    /// Reads an aggregate whose parts lie apart.
    pub fn gather(&mut self, whole: &Place) -> Value {
        let Some(parts) = self.parts(whole) else { return self.undefined(whole.ty) };
        let values: Vec<_> = parts.iter().map(|part| self.load(part)).collect();
        let ty = self.ty(whole.ty);
        self.b.construct(ty, &values)
    }

    pub fn scatter(&mut self, whole: &Place, value: Value) {
        for (index, part) in (0..).zip(self.parts(whole).unwrap_or_default()) {
            let part_value = self.b.extract(value, index);
            self.store(&part, part_value);
        }
    }
}
