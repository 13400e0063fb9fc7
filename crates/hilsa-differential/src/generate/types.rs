//! Random types and numbers.

use std::rc::Rc;

use super::{DxcFault, Generator};
use crate::number::{Class, ONE, Scalar};
use crate::program::{BufferKind, TEXTURE_SHAPES};
use crate::types::{Field, Shape, Struct, Type};

/// Keeps a struct or array small enough to be worth copying about.
const MAX_LEAVES: usize = 40;

fn is_matrix(ty: &Type) -> bool {
    matches!(ty, Type::Numeric(_, Shape::Matrix(..)))
}

impl Generator {
    /// Mostly small, so that it can go into a float; sometimes at the edge of the type.
    pub(super) fn number(&mut self, scalar: Scalar) -> i128 {
        let value = match scalar.class {
            Class::Bool => self.rng.i128(0..2),
            Class::Float => self.rng.i128(-6..12) * if self.one_in(3) { ONE / 2 } else { ONE },
            Class::Bounded(least, greatest) => self.rng.i8(least..=greatest).into(),
            _ if self.one_in(10) => (1 << self.rng.u32(..=scalar.bits)) - self.rng.i128(0..2),
            _ if self.one_in(12) => self.rng.u64(..).into(),
            Class::Signed => self.rng.i128(-6..12),
            Class::Unsigned => self.rng.i128(0..16),
        };
        scalar.fit(value).expect("floats are small, and integers wrap")
    }

    pub(super) fn scalar(&mut self) -> Scalar {
        self.palette[self.rng.usize(..self.palette.len())]
    }

    pub(super) fn extent(&mut self) -> usize {
        if self.one_in(12) && !self.avoids(DxcFault::OddShapes) { 1 } else { self.rng.usize(2..=4) }
    }

    pub(super) fn numeric_type(&mut self) -> Type {
        let shape = match self.rng.u8(..7) {
            0..3 => Shape::Scalar,
            3..6 => Shape::Vector(self.extent()),
            _ => Shape::Matrix(self.extent(), self.extent()),
        };
        self.shaped(shape)
    }

    pub(super) fn shaped(&mut self, shape: Shape) -> Type {
        let scalar = self.scalar();
        let is_odd = matches!(shape, Shape::Matrix(..)) && !scalar.is_float();
        Type::Numeric(if is_odd && self.avoids(DxcFault::OddShapes) { Scalar::FLOAT } else { scalar }, shape)
    }

    /// Whether no cast or list may make a value of this type. A struct then has a function that does.
    pub(super) fn avoids_filling(&self, ty: &Type) -> bool {
        self.avoids(DxcFault::SpecialLeaves) && (ty.has_enum() || ty.has_bit_field())
    }

    /// What a function can return: anything but an array.
    pub(super) fn value_type(&mut self) -> Type {
        let small: Vec<_> =
            self.program.structs.iter().cloned().map(Type::Struct).filter(|ty| ty.leaf_count() <= MAX_LEAVES).collect();
        match self.enum_type(8) {
            Some(ty) => ty,
            None if !small.is_empty() && self.one_in(4) => self.pick(&small),
            None => self.numeric_type(),
        }
    }

    /// One time in so many, if the program has enums.
    pub(super) fn enum_type(&mut self, odds: usize) -> Option<Type> {
        (!self.enums.is_empty() && self.one_in(odds)).then(|| Type::Enum(self.pick(&self.enums.clone())))
    }

    pub(super) fn any_type(&mut self) -> Type {
        let mut ty = self.value_type();
        while ty.leaf_count() * 3 <= MAX_LEAVES && self.one_in(4) && !self.avoids_filling(&ty) {
            ty = self.array_of(ty);
        }
        ty
    }

    pub(super) fn array_of(&mut self, element: Type) -> Type {
        // Compilers treat long arrays differently from short ones.
        let length = match element.leaf_count() {
            1 | 2 if self.one_in(12) => self.rng.usize(60..80),
            1 if self.rng.bool() => self.rng.usize(3..24),
            _ => self.extent(),
        };
        Type::Array(Rc::new(element), length)
    }

    pub(super) fn buffer_kind(&mut self) -> BufferKind {
        let shape = &TEXTURE_SHAPES[self.rng.usize(..TEXTURE_SHAPES.len())];
        let texture = BufferKind::Texture { shape, uses_load: self.rng.bool() };
        self.pick(&[
            BufferKind::Structured,
            BufferKind::Structured,
            BufferKind::Bytes,
            BufferKind::Typed,
            texture,
            texture,
        ])
    }

    pub(super) fn buffer_element(&mut self, kind: BufferKind) -> Type {
        if matches!(kind, BufferKind::Typed | BufferKind::Texture { .. }) {
            let scalar = self.pick(&[Scalar::INT, Scalar::UINT, Scalar::FLOAT]);
            return Type::Numeric(scalar, self.pick(&[Shape::Scalar, Shape::Vector(2), Shape::Vector(4)]));
        }
        // The addresses of a byte-address buffer are multiples of four.
        let ty = self.value_type();
        let is_aligned = ty.leaves().iter().any(|leaf| leaf.bits >= 32);
        let is_avoided = ty.contains(&is_matrix) && self.avoids(DxcFault::ByteMatrices) || self.avoids_filling(&ty);
        if kind != BufferKind::Bytes || is_aligned && !is_avoided { ty } else { Type::UINT }
    }

    pub(super) fn declare_structs(&mut self) {
        for _ in 0..self.rng.usize(1..4) {
            let structs = self.program.structs.clone();
            let base = (!structs.is_empty() && self.one_in(4)).then(|| self.pick(&structs));
            self.new_struct(base);
        }
    }

    /// Has no matrix of 16-bit numbers, which takes more room in DXIL's constant buffers than in SPIR-V's.
    pub(super) fn constants_struct(&mut self) -> Rc<Struct> {
        let is_disputed = |ty: &Type| matches!(ty, Type::Numeric(Scalar { bits: 16, .. }, Shape::Matrix(..)));
        loop {
            let members = self.new_struct(None);
            let is_packed = |ty: &Type| matches!(ty, Type::Struct(_)) || is_matrix(ty) || ty.leaves()[0].bits != 32;
            let is_avoided = self.avoids(DxcFault::PackedConstants)
                && members.fields.iter().any(|field| field.ty.contains(&is_packed));
            if !is_avoided && !Type::Struct(members.clone()).contains(&is_disputed) {
                return members;
            }
        }
    }

    fn new_struct(&mut self, base: Option<Rc<Struct>>) -> Rc<Struct> {
        let number = self.program.structs.len();
        let mut fields = Vec::new();
        let mut add = |ty, width, row_major| {
            fields.push(Field { name: format!("m{number}_{}", fields.len()), ty, width, row_major })
        };
        for _ in 0..self.rng.usize(1..5) {
            if self.one_in(6) {
                let (ty, least) = match self.enum_type(1) {
                    Some(Type::Enum(it)) if it.integer().bits == 32 && self.rng.bool() => {
                        (Type::Enum(it), it.least_width())
                    }
                    _ => (Type::scalar(self.pick(&[Scalar::INT, Scalar::UINT])), 2),
                };
                let mut left = 32;
                while left > 0 {
                    let width = if self.one_in(3) { least } else { self.rng.u32(least..=20) };
                    let width = if width + least > left { left } else { width };
                    add(ty.clone(), Some(width), false);
                    left -= width;
                }
            } else {
                let ty = self.any_type();
                let has_majorness = ty.contains(&is_matrix) && !ty.contains(&|ty| matches!(ty, Type::Struct(_)));
                add(ty, None, has_majorness && self.rng.bool());
            }
        }
        let definition = Rc::new(Struct { name: format!("S{number}"), base, fields });
        self.program.structs.push(definition.clone());
        definition
    }
}
