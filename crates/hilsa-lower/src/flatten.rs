//! Constructors, initializer lists and casts that distribute the leaves of values over another type.
//!
//! A value is taken apart only as far as the target differs from it.

use hilsa_core::Scalar;
use hilsa_core::op::{BinaryOp, CompareOp, HitOp, RayQueryOp, StageOp};
use hilsa_ir::{self as ir, Hint, Op, Value, Values};
use hilsa_sema::{ExprId, Struct, Type, TypeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::context::Lowerer;
use crate::numeric::row_length;

/// An array that is longer than this is converted or filled by a loop.
const MAX_UNROLLED_ELEMENTS: u32 = 64;

/// The values that are not yet consumed, as a stack.
type Pieces = SmallVec<[Piece; 4]>;

#[derive(Clone, Copy)]
struct Piece {
    value: Value,
    ty: TypeId,
    /// How many of its elements, fields or components have been taken.
    taken: u32,
}

impl Piece {
    fn whole(value: Value, ty: TypeId) -> Self {
        Self { value, ty: ty.unqualified(), taken: 0 }
    }
}

impl Lowerer<'_, '_> {
    pub fn flatten(&mut self, operands: &[ExprId], ty: TypeId) -> Value {
        let mut pieces: Pieces = operands.iter().map(|&id| Piece::whole(self.value(id), self.program[id].ty)).collect();
        pieces.reverse();
        self.take(&mut pieces, ty)
    }

    /// Builds a value from the next leaves.
    fn take(&mut self, pieces: &mut Pieces, ty: TypeId) -> Value {
        let types = &self.program.types;
        let count = types.leaf_count(ty);
        if count == 0 {
            let ty = self.ty(ty);
            return self.b.zero(ty);
        }
        if let Some(whole) = self.take_whole(pieces, ty.unqualified()) {
            return whole;
        }
        match types.get(ty) {
            Type::Array(element, Some(length)) if self.can_expand(length) => {
                let elements: Vec<_> = (0..length).map(|_| self.take(pieces, element)).collect();
                let ty = self.ty(ty);
                self.b.construct(ty, &elements)
            }
            Type::Struct(id) => self.build_struct(ty, &types.structs[id], |this, part| this.take(pieces, part)),
            Type::Numeric(_) | Type::Enum(_) => {
                let (scalar, shape) = self.arithmetic(ty);
                let length = row_length(shape);
                let rows: Values =
                    (0..shape.count() / length).map(|_| self.take_vector(pieces, scalar, length)).collect();
                self.join_rows(&rows)
            }
            Type::Array(..) => self.undefined(ty),
            _ => self.take_object(pieces),
        }
    }

    /// Takes the next piece, or the first part of it at any depth, if that converts to `ty` in one step.
    fn take_whole(&mut self, pieces: &mut Pieces, ty: TypeId) -> Option<Value> {
        let types = &self.program.types;
        loop {
            let next = *pieces.last()?;
            if next.taken == 0 {
                let converted = match (types.get(next.ty), types.get(ty)) {
                    _ if next.ty == ty => Some(next.value),
                    (Type::Array(from, Some(length)), Type::Array(to, wanted))
                        if wanted == Some(length)
                            && length > MAX_UNROLLED_ELEMENTS
                            && types.leaf_count(from) == types.leaf_count(to) =>
                    {
                        Some(self.convert_elements(next.value, from, to, length))
                    }
                    _ => None,
                };
                if converted.is_some() {
                    pieces.pop();
                    return converted;
                }
                if types.leaf_count(next.ty) < types.leaf_count(ty) && types.leaf_count(next.ty) != 0 {
                    return None;
                }
            }
            if !self.open(pieces) {
                return None;
            }
        }
    }

    fn convert_elements(&mut self, array: Value, from: TypeId, to: TypeId, length: u32) -> Value {
        let convert = |this: &mut Self, element| this.take(&mut Pieces::from_slice(&[Piece::whole(element, from)]), to);
        let element_ty = self.ty(to);
        if self.b.function.constant(array).is_some() && self.can_expand(length) {
            let element = |index| {
                let element = self.b.extract(array, index);
                convert(self, element)
            };
            let elements: Vec<_> = (0..length).map(element).collect();
            let ty = self.b.pool.array(element_ty, length);
            return self.b.construct(ty, &elements);
        }
        self.array_by_loop(element_ty, length, |this, index| {
            let element = this.b.extract_dynamic(array, index);
            convert(this, element)
        })
    }

    /// If the next piece is an array or struct, splits its next part off, or drops it if it has no more.
    fn open(&mut self, pieces: &mut Pieces) -> bool {
        let types = &self.program.types;
        let Some(next) = pieces.last_mut() else { return false };
        let part = match types.get(next.ty) {
            Type::Array(element, length) => (next.taken < length.unwrap_or(0) && types.leaf_count(element) != 0)
                .then(|| Piece::whole(self.b.extract(next.value, next.taken), element)),
            Type::Struct(id) => self.struct_part(*next, &types.structs[id]),
            _ => return false,
        };
        next.taken += 1;
        match part {
            Some(part) => pieces.push(part),
            None => drop(pieces.pop()),
        }
        true
    }

    fn struct_part(&mut self, piece: Piece, definition: &Struct) -> Option<Piece> {
        let index = match definition.base {
            Some(base) if piece.taken == 0 => return Some(Piece::whole(self.b.extract(piece.value, 0), base)),
            Some(_) => piece.taken - 1,
            None => piece.taken,
        };
        let field = definition.fields.get(index as usize)?;
        let slot = self.b.extract(piece.value, field.slot);
        Some(Piece::whole(field.bits.map_or(slot, |range| self.extract_bits(slot, range, field.ty)), field.ty))
    }

    fn take_object(&mut self, pieces: &mut Pieces) -> Value {
        while self.open(pieces) {}
        pieces.pop().expect("the checker counted the leaves").value
    }

    fn take_vector(&mut self, pieces: &mut Pieces, scalar: Scalar, mut missing: u16) -> Value {
        let mut runs = Values::new();
        while missing > 0 {
            while self.open(pieces) {}
            let next = pieces.last_mut().expect("the checker counted the leaves");
            let (_, shape) = self.arithmetic(next.ty);
            let (start, length) = (next.taken as u16, row_length(shape));
            let count = missing.min(length - start % length);
            let row =
                if length == shape.count() { next.value } else { self.b.extract(next.value, (start / length).into()) };
            let run = self.b.lane_range(row, start % length, count);
            runs.push(self.b.convert(run, scalar));
            missing -= count;
            next.taken += u32::from(count);
            if start + count == shape.count() {
                pieces.pop();
            }
        }
        self.b.vector(&runs)
    }

    /// Builds a struct from a value for its base and for each of its fields.
    fn build_struct(
        &mut self,
        ty: TypeId,
        definition: &Struct,
        mut part: impl FnMut(&mut Self, TypeId) -> Value,
    ) -> Value {
        let mut slots = vec![None; definition.slots.len()];
        if let Some(base) = definition.base {
            slots[0] = Some(part(self, base));
        }
        for field in &definition.fields {
            let (slot, mut value) = (field.slot as usize, part(self, field.ty));
            if let Some(range) = field.bits {
                let unit = slots[slot].unwrap_or_else(|| self.zero(definition.slots[slot]));
                value = self.insert_bits(unit, range, value);
            }
            slots[slot] = Some(value);
        }
        let slots: Vec<_> =
            slots.into_iter().zip(&definition.slots).map(|(slot, &ty)| slot.unwrap_or_else(|| self.zero(ty))).collect();
        let ty = self.ty(ty);
        self.b.construct(ty, &slots)
    }

    fn zero(&mut self, ty: TypeId) -> Value {
        let ty = self.ty(ty);
        self.b.zero(ty)
    }

    /// A value with one scalar converted to each of its leaves.
    pub fn fill(&mut self, scalar: Value, ty: TypeId) -> Value {
        if self.b.as_number(scalar).is_some_and(|number| number.bits() == 0) {
            return self.blank_value(ty);
        }
        self.repeat_leaves(ty, &mut FxHashMap::default(), &|this, leaf| match this.program.types.arithmetic(leaf) {
            Some(numeric) => {
                let component = this.b.convert(scalar, numeric.scalar.machine());
                this.broadcast(component, numeric.shape)
            }
            None => this.undefined(leaf),
        })
    }

    fn repeat_leaves(
        &mut self,
        ty: TypeId,
        known: &mut FxHashMap<TypeId, Value>,
        leaf: &impl Fn(&mut Self, TypeId) -> Value,
    ) -> Value {
        if let Some(&value) = known.get(&ty) {
            return value;
        }
        let types = &self.program.types;
        let value = match types.get(ty) {
            Type::Struct(id) => {
                self.build_struct(ty, &types.structs[id], |this, part| this.repeat_leaves(part, known, leaf))
            }
            Type::Array(element, length) => {
                let element = self.repeat_leaves(element, known, leaf);
                self.repeat(element, length.unwrap_or(0))
            }
            _ => leaf(self, ty),
        };
        known.insert(ty, value);
        value
    }

    fn repeat(&mut self, element: Value, length: u32) -> Value {
        let element_ty = self.b.type_of(element);
        if length > MAX_UNROLLED_ELEMENTS {
            return self.array_by_loop(element_ty, length, |_, _| element);
        }
        let ty = self.b.pool.array(element_ty, length);
        self.b.construct(ty, &vec![element; length as usize])
    }

    fn array_by_loop(
        &mut self,
        element_ty: ir::TypeId,
        length: u32,
        element: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let ty = self.b.pool.array(element_ty, length);
        let (array, first, length) = (self.b.local(ty), self.b.u32(0), self.b.u32(length));
        let (the_loop, params) = self.b.begin_loop(Hint::DontUnroll, &[first]);
        let index = params[0];
        let has_more = self.b.compare(CompareOp::Lt, index, length);
        self.go_on_if(the_loop, has_more);
        let value = element(self, index);
        let target = self.b.access(array, index);
        self.b.store(target, value);
        let next = self.b.binary_int(BinaryOp::Add, index, 1);
        self.b.continue_(the_loop, &[next]);
        self.b.end();
        self.b.load(array)
    }

    /// Zero throughout, except that each ray query or hit object in it is a new one.
    pub fn blank_value(&mut self, ty: TypeId) -> Value {
        let types = &self.program.types;
        match types.get(ty) {
            _ if !self.facts(ty).has_query => self.zero(ty),
            Type::RayQuery { ray_flags, query_flags } => {
                let flags = [ray_flags, query_flags].map(|flags| self.b.u32(flags));
                self.b.emit(
                    Op::RayQuery(RayQueryOp::New),
                    ir::TypeId::RAY_QUERY,
                    &flags[..if query_flags == 0 { 1 } else { 2 }],
                )
            }
            Type::HitObject => self.b.emit(Op::Stage(StageOp::Hit(HitOp::Nop)), ir::TypeId::HIT, &[]),
            Type::Struct(id) => self.build_struct(ty, &types.structs[id], Self::blank_value),
            Type::Array(element, Some(length)) if self.can_expand(length) => {
                let elements: Vec<_> = (0..length).map(|_| self.blank_value(element)).collect();
                let ty = self.ty(ty);
                self.b.construct(ty, &elements)
            }
            _ => self.undefined(ty),
        }
    }
}
