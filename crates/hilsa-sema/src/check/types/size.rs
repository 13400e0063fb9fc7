//! How large types are: for `sizeof`, and for the limits that keep later phases in proportion.

use hilsa_core::{Code, Span};
use rustc_hash::FxHashMap;

use crate::check::{Checked, Checker, fail};
use crate::{StructId, Type, TypeId, Types};

/// How deeply structs and arrays may nest.
const MAX_TYPE_DEPTH: u32 = 256;
/// How many scalars a type may have.
const MAX_TYPE_PARTS: u64 = 1 << 32;
/// How many scalars a variable may have that the shader itself must find room for.
const MAX_VARIABLE_PARTS: u64 = 1 << 24;

#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// As C would lay the type out, which is how a byte-address buffer holds it.
    pub size: u64,
    pub alignment: u64,
    depth: u32,
    /// The leaves, with an empty struct counted as one.
    parts: u64,
}

impl Default for Footprint {
    fn default() -> Self {
        Self { size: 0, alignment: 1, depth: 0, parts: 1 }
    }
}

/// Remembers each complete struct, since nested ones would otherwise take exponential time.
#[derive(Clone, Default)]
pub struct Footprints {
    structs: FxHashMap<StructId, Footprint>,
}

impl Footprints {
    pub fn add_struct(&mut self, types: &Types, id: StructId) -> Footprint {
        let footprint = self.of_slots(types, &types.structs[id].slots);
        self.structs.insert(id, footprint);
        footprint
    }

    pub fn of(&self, types: &Types, ty: TypeId) -> Footprint {
        let sized = |size: u32, alignment: u32, parts: u16| Footprint {
            size: size.into(),
            alignment: alignment.max(1).into(),
            depth: 0,
            parts: parts.into(),
        };
        if let Some(numeric) = types.arithmetic(ty) {
            let (bytes, count) = (numeric.scalar.concrete().machine().bytes(), numeric.shape.count());
            return sized(bytes * u32::from(count), bytes, count);
        }
        match types.get(ty) {
            Type::Array(element, length) => {
                let (element, length) = (self.of(types, element), u64::from(length.unwrap_or(1)));
                let (size, parts) = (element.size.saturating_mul(length), element.parts.saturating_mul(length.max(1)));
                Footprint { size, parts, depth: element.depth + 1, ..element }
            }
            Type::Struct(id) => match self.structs.get(&id).copied() {
                Some(known) => known,
                None => self.of_slots(types, &types.structs[id].slots),
            },
            Type::BufferPointer { .. } => sized(8, 8, 1),
            Type::Spirv(id) => {
                types.spirv[id].layout.map_or_else(Footprint::default, |(size, step)| sized(size, step, 1))
            }
            _ => Footprint::default(),
        }
    }

    fn of_slots(&self, types: &Types, slots: &[TypeId]) -> Footprint {
        let mut whole = Footprint::default();
        for slot in slots.iter().map(|&slot| self.of(types, slot)) {
            whole.size = whole.size.next_multiple_of(slot.alignment).saturating_add(slot.size).min(u64::MAX / 2);
            whole.alignment = whole.alignment.max(slot.alignment);
            whole.depth = whole.depth.max(slot.depth + 1);
            whole.parts = whole.parts.saturating_add(slot.parts);
        }
        Footprint { size: whole.size.next_multiple_of(whole.alignment), ..whole }
    }
}

impl Checker<'_> {
    pub fn check_footprint(&mut self, footprint: Footprint, span: Span) -> Checked<()> {
        if footprint.depth > MAX_TYPE_DEPTH {
            return Err(self.halt(
                Code::NestingLimit,
                span,
                format!("structs and arrays nest deeper than the limit of {MAX_TYPE_DEPTH}"),
            ));
        }
        if footprint.parts > MAX_TYPE_PARTS {
            fail!(self, Code::TypeTooLarge, span, "this type is larger than the limit of {MAX_TYPE_PARTS} scalars");
        }
        Ok(())
    }

    /// For a variable or temporary that is not in a buffer.
    pub fn check_variable_size(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        if ty.numeric().is_none() && self.footprints.of(&self.program.types, ty).parts > MAX_VARIABLE_PARTS {
            fail!(
                self,
                Code::TypeTooLarge,
                span,
                "{} is larger than the limit of {MAX_VARIABLE_PARTS} scalars",
                self.show(ty)
            );
        }
        Ok(())
    }

    pub fn size_of(&mut self, ty: TypeId, span: Span) -> Checked<u32> {
        self.require_complete(ty, span)?;
        let types = &self.program.types;
        if types.is_intangible(ty) || types.element_count(ty).is_none() {
            fail!(self, Code::IncompleteType, span, "{} has no size", self.show(ty));
        } else if types.holds_union(ty) {
            fail!(self, Code::Unsupported, span, "the size of a union is not supported");
        }
        match u32::try_from(self.footprints.of(&self.program.types, ty).size) {
            Ok(size) => Ok(size),
            Err(_) => fail!(self, Code::TypeTooLarge, span, "the size of {} does not fit a `uint`", self.show(ty)),
        }
    }
}
