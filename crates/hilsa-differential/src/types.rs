//! The types of generated programs. A value of any of them is the flat list of its leaves.

use std::rc::Rc;

use crate::number::{Class, Scalar};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Numeric(Scalar, Shape),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
    Enum(&'static Enum),
}

#[derive(Debug, PartialEq)]
pub struct Enum {
    pub name: &'static str,
    pub is_scoped: bool,
    pub underlying: Option<Scalar>,
    /// Those of its enumerators, in ascending order. Without an underlying type they span a whole number of bits.
    pub values: [i128; 4],
}

pub static ENUMS: [Enum; 8] = [
    Enum { name: "E0", is_scoped: false, underlying: None, values: [0, 1, 2, 3] },
    Enum { name: "E1", is_scoped: false, underlying: None, values: [-4, -1, 1, 3] },
    Enum { name: "E2", is_scoped: true, underlying: None, values: [-7, 0, 1, 2] },
    Enum { name: "E3", is_scoped: false, underlying: Some(Scalar::UINT), values: [0, 1, 5, 1 << 31] },
    Enum { name: "E4", is_scoped: true, underlying: Some(Scalar::UINT), values: [1, 2, 3, 4] },
    Enum { name: "E5", is_scoped: false, underlying: Some(Scalar::INT), values: [0, 1, 2, 3] },
    Enum { name: "E6", is_scoped: true, underlying: Some(Scalar::OTHER_WIDTHS[1]), values: [0, 1, 2, 1 << 15] },
    Enum { name: "E7", is_scoped: false, underlying: Some(Scalar::OTHER_WIDTHS[2]), values: [-1, 0, 1, 1 << 40] },
];

impl Enum {
    /// An integer type that holds all its values.
    pub fn integer(&self) -> Scalar {
        self.underlying.unwrap_or(Scalar::INT)
    }

    fn leaf(&self) -> Scalar {
        match self.underlying {
            None if !self.is_scoped => {
                Scalar { class: Class::Bounded(self.values[0] as i8, self.values[3] as i8), ..Scalar::INT }
            }
            _ => self.integer(),
        }
    }

    /// The fewest bits that a bit-field of it may have. One with an underlying type wraps as that does.
    pub fn least_width(&self) -> u32 {
        match self.leaf().class {
            Class::Bounded(least, greatest) => (greatest - least + 1).ilog2(),
            _ => 2,
        }
    }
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
            Self::Enum(definition) => vec![definition.leaf()],
            Self::Array(element, length) => element.leaves().repeat(*length),
            Self::Struct(definition) => definition.all_fields().into_iter().flat_map(Field::leaves).collect(),
        }
    }

    /// The declared type of each leaf.
    pub fn leaf_types(&self) -> Vec<Self> {
        match self {
            Self::Numeric(scalar, shape) => vec![Self::scalar(*scalar); shape.count()],
            Self::Enum(_) => vec![self.clone()],
            Self::Array(element, length) => (0..*length).flat_map(|_| element.leaf_types()).collect(),
            Self::Struct(definition) => {
                definition.all_fields().iter().flat_map(|field| field.ty.leaf_types()).collect()
            }
        }
    }

    pub fn has_enum(&self) -> bool {
        self.contains(&|part| matches!(part, Self::Enum(_)))
    }

    pub fn has_bit_field(&self) -> bool {
        self.contains(
            &|part| matches!(part, Self::Struct(it) if it.all_fields().iter().any(|field| field.width.is_some())),
        )
    }

    pub fn leaf_count(&self) -> usize {
        match self {
            Self::Enum(_) => 1,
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
                Self::Numeric(..) | Self::Enum(_) => false,
                Self::Array(element, _) => element.contains(test),
                Self::Struct(definition) => definition.all_fields().iter().any(|field| field.ty.contains(test)),
            }
    }
}
