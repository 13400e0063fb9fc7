//! The types of generated programs. A value of any of them is the flat list of its leaves.

use std::rc::Rc;

use crate::number::Scalar;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Numeric(Scalar, Shape),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Vector(usize),
    Matrix(usize, usize),
}

#[derive(Debug, PartialEq)]
pub struct Struct {
    pub name: String,
    pub base: Option<Rc<Struct>>,
    /// Without those of the base.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    /// The width of a bit-field. Each run of them fills exactly 32 bits.
    pub width: Option<u32>,
    pub row_major: bool,
}

impl Shape {
    pub fn extents(self) -> (usize, usize) {
        match self {
            Self::Scalar => (1, 1),
            Self::Vector(length) => (1, length),
            Self::Matrix(rows, columns) => (rows, columns),
        }
    }

    pub fn count(self) -> usize {
        self.extents().0 * self.extents().1
    }
}

impl Struct {
    /// The inherited fields, then its own.
    pub fn all_fields(&self) -> Vec<&Field> {
        self.base.iter().flat_map(|base| base.all_fields()).chain(&self.fields).collect()
    }
}

impl Field {
    fn leaves(&self) -> Vec<Scalar> {
        self.ty.leaves().into_iter().map(|leaf| Scalar { bits: self.width.unwrap_or(leaf.bits), ..leaf }).collect()
    }
}

impl Type {
    pub const BOOL: Self = Self::scalar(Scalar::BOOL);
    pub const UINT: Self = Self::scalar(Scalar::UINT);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::Numeric(scalar, Shape::Scalar)
    }

    pub fn numeric(&self) -> Option<(Scalar, Shape)> {
        match *self {
            Self::Numeric(scalar, shape) => Some((scalar, shape)),
            _ => None,
        }
    }

    pub fn leaves(&self) -> Vec<Scalar> {
        match self {
            Self::Numeric(scalar, shape) => vec![*scalar; shape.count()],
            Self::Array(element, length) => element.leaves().repeat(*length),
            Self::Struct(definition) => definition.all_fields().into_iter().flat_map(Field::leaves).collect(),
        }
    }

    pub fn leaf_count(&self) -> usize {
        match self {
            Self::Numeric(_, shape) => shape.count(),
            Self::Array(element, length) => element.leaf_count() * length,
            Self::Struct(definition) => definition.all_fields().iter().map(|field| field.ty.leaf_count()).sum(),
        }
    }

    /// What a subscript gives, and how many of those there are.
    pub fn elements(&self) -> Option<(Self, usize)> {
        match *self {
            Self::Array(ref element, length) => Some((Self::clone(element), length)),
            Self::Numeric(scalar, Shape::Vector(length)) => Some((Self::scalar(scalar), length)),
            Self::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                Some((Self::Numeric(scalar, Shape::Vector(columns)), rows))
            }
            _ => None,
        }
    }

    /// Whether this type, or the type of a field or array element at any depth, passes the test.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Numeric(..) => false,
                Self::Array(element, _) => element.contains(test),
                Self::Struct(definition) => definition.all_fields().iter().any(|field| field.ty.contains(test)),
            }
    }
}
