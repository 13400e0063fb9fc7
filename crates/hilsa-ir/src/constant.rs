//! Interned constants of any type.

use hilsa_core::{Id, Number};

use crate::{Pool, TypeId};

pub type ConstId = Id<(TypeId, Constant)>;

/// Each value has one form, so equal ids are equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Scalar(Number),
    /// One constant for each part of a vector, matrix, array or struct.
    Composite(Box<[ConstId]>),
    /// A matrix, array or struct that is zero throughout, however large. Never a scalar or vector.
    Zero,
    /// Any value, chosen afresh at each use.
    Undef,
}

impl Pool {
    pub fn constant(&self, id: ConstId) -> &Constant {
        &self.constants[id].1
    }

    pub fn constant_type(&self, id: ConstId) -> TypeId {
        self.constants[id].0
    }

    fn intern_constant(&mut self, ty: TypeId, constant: Constant) -> ConstId {
        // These are common, and are found without comparing a payload that they do not have.
        if matches!(constant, Constant::Zero | Constant::Undef) {
            let key = (ty, matches!(constant, Constant::Zero));
            return *self.blank_ids.entry(key).or_insert_with(|| self.constants.push((ty, constant)));
        }
        *self.constant_ids.entry((ty, constant)).or_insert_with_key(|key| self.constants.push(key.clone()))
    }

    pub fn number(&mut self, number: Number) -> ConstId {
        let constant = (TypeId::scalar(number.scalar()), Constant::Scalar(number));
        *self.number_ids.entry(number).or_insert_with(|| self.constants.push(constant))
    }

    pub fn undef(&mut self, ty: TypeId) -> ConstId {
        self.intern_constant(ty, Constant::Undef)
    }

    /// Zero in every part. A handle has no zero, and is undefined.
    pub fn zero(&mut self, ty: TypeId) -> ConstId {
        match ty.numeric() {
            Some((scalar, lanes)) => self.splat(Number::from_bits(scalar, 0), lanes),
            None if self.part_count(ty).is_some() => self.intern_constant(ty, Constant::Zero),
            None => self.undef(ty),
        }
    }

    /// A scalar or vector with `number` in each lane.
    pub fn splat(&mut self, number: Number, lanes: u16) -> ConstId {
        let lane = self.number(number);
        if lanes == 1 {
            lane
        } else {
            self.composite(
                TypeId::vector(number.scalar(), lanes),
                &smallvec::SmallVec::<[_; 4]>::from_elem(lane, lanes.into()),
            )
        }
    }

    pub fn composite(&mut self, ty: TypeId, parts: &[ConstId]) -> ConstId {
        debug_assert_eq!(self.part_count(ty), Some(parts.len() as u32));
        let constant = if !ty.is_vector() && parts.iter().all(|&part| self.is_zero(part)) {
            Constant::Zero
        } else if parts.iter().all(|&part| *self.constant(part) == Constant::Undef) {
            Constant::Undef
        } else {
            Constant::Composite(parts.into())
        };
        self.intern_constant(ty, constant)
    }

    /// Whether every bit is zero.
    pub fn is_zero(&self, id: ConstId) -> bool {
        match self.constant(id) {
            Constant::Scalar(number) => number.bits() == 0,
            Constant::Composite(parts) => self.constant_type(id).is_vector() && parts.iter().all(|&p| self.is_zero(p)),
            Constant::Zero => true,
            Constant::Undef => false,
        }
    }

    /// A component, row, element or field of a constant. Past the end it is undefined.
    pub fn constant_part(&mut self, id: ConstId, index: u32) -> ConstId {
        let ty = self.part(self.constant_type(id), index);
        match self.constant(id) {
            Constant::Composite(parts) if (index as usize) < parts.len() => parts[index as usize],
            Constant::Zero => self.zero(ty),
            _ => self.undef(ty),
        }
    }

    /// The number of a scalar, or of a vector that has the same in every lane.
    pub fn uniform_number(&self, id: ConstId) -> Option<Number> {
        match self.constant(id) {
            Constant::Scalar(number) => Some(*number),
            Constant::Composite(parts) if parts.iter().all(|&part| part == parts[0]) => self.lane(id, 0),
            _ => None,
        }
    }

    /// The number in one lane of a vector, or a scalar's own number.
    pub fn lane(&self, id: ConstId, lane: u16) -> Option<Number> {
        match self.constant(id) {
            Constant::Scalar(number) => Some(*number),
            Constant::Composite(parts) if self.constant_type(id).is_vector() => self.lane(parts[usize::from(lane)], 0),
            _ => None,
        }
    }
}
