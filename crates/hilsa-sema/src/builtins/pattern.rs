//! The type patterns of parameters and results.

use crate::ScalarType::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Void,
    Numeric(Element, Form),
    /// What the object holds: a resource's element, a stream's vertex, a node's record or a pointer's pointee.
    Content,
    /// The call's template argument. Without one, a parameter has its argument's type and a result is a `uint`.
    Template,
    /// Any one type, the same wherever it stands in the row.
    Same,
    Object(Object),
    /// A result that the row's check works out.
    Computed,
}

/// The element type of a numeric pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Is(ScalarType),
    /// The common type of all such arguments, brought into the row's [`Scalars`].
    Common,
    /// That same type, without a say in it.
    Follows,
    /// That of the object's content.
    Texel,
}

/// A scalar argument fits every form, and a longer one is truncated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalar,
    Vector(Extent),
    Matrix(Extent, Extent),
    /// The common shape of all such arguments.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Exactly(u16),
    /// The least extent that an argument has in a place with the same letter.
    Least(Letter),
    /// Those of the texture, without the array layer.
    Dimensions,
    /// With the layer.
    Coordinates,
    /// With the layer and the mip level.
    CoordinatesAndLevel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Letter {
    R,
    N,
    C,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    Sampler,
    ComparisonSampler,
    /// A read-only texture of the shape of the method's object.
    PairedTexture,
    WritableResource,
    AccelerationStructure,
    RayDesc,
    /// A struct without resources.
    Payload,
    String,
    /// A `__hlsl_resource_t` with attributes.
    Handle,
    BufferPointer,
    RayQuery,
    Hit,
    /// A node's input records, or those that it has allocated for an output.
    Records,
    /// One of an array of outputs.
    NodeOutput,
    ThreadRecords,
    GroupRecords,
}

pub(super) const R: Extent = Extent::Least(Letter::R);
pub(super) const N: Extent = Extent::Least(Letter::N);
pub(super) const C: Extent = Extent::Least(Letter::C);

pub(super) const VOID: Pattern = Pattern::Void;
pub(super) const T: Pattern = common(Form::Any);
pub(super) const T_SCALAR: Pattern = common(Form::Scalar);
pub(super) const T_VECTOR: Pattern = common(Form::Vector(N));
pub(super) const BOOL: Pattern = scalar(Bool);
pub(super) const INT: Pattern = scalar(Int);
pub(super) const UINT: Pattern = scalar(Uint);
pub(super) const FLOAT: Pattern = scalar(Float);

pub(super) const fn common(form: Form) -> Pattern {
    Pattern::Numeric(Element::Common, form)
}

pub(super) const fn common_vector(length: u16) -> Pattern {
    common(Form::Vector(Extent::Exactly(length)))
}

pub(super) const fn scalar(scalar: ScalarType) -> Pattern {
    Pattern::Numeric(Element::Is(scalar), Form::Scalar)
}

pub(super) const fn vector(scalar: ScalarType, length: u16) -> Pattern {
    vector_of(scalar, Extent::Exactly(length))
}

pub(super) const fn vector_of(scalar: ScalarType, extent: Extent) -> Pattern {
    Pattern::Numeric(Element::Is(scalar), Form::Vector(extent))
}

pub(super) const fn matrix(scalar: ScalarType, rows: u16, columns: u16) -> Pattern {
    Pattern::Numeric(Element::Is(scalar), Form::Matrix(Extent::Exactly(rows), Extent::Exactly(columns)))
}

/// The shape of `T` with other elements.
pub(super) const fn shaped(scalar: ScalarType) -> Pattern {
    Pattern::Numeric(Element::Is(scalar), Form::Any)
}

/// The element types that a row exists for.
#[derive(Clone, Copy, Debug)]
pub struct Scalars {
    members: u32,
    /// What a literal becomes if its own type is no member.
    pub default: ScalarType,
    /// Whether any other type is converted to the default, or refused.
    pub converts: bool,
    pub description: &'static str,
}

impl Scalars {
    pub const REAL: Self = Self::of(&[Float, Half, Float16, Min16Float], "`half` or `float`");
    pub const FLOATING: Self = Self::REAL.with(&[Double], "floating-point");
    pub const INTEGER: Self = Self::of(&[Int, Uint, Int16, Uint16, Int64, Uint64], "integer");
    pub const NUMBER: Self =
        Self::FLOATING.with(&[Int, Uint, Int16, Uint16, Int64, Uint64, Min16Int, Min16Uint], "numeric");
    pub const ANY: Self = Self::NUMBER.with(&[Bool], "numeric or `bool`");

    /// The first member is the default.
    pub const fn of(members: &[ScalarType], description: &'static str) -> Self {
        Self { members: 0, default: members[0], converts: true, description }.with(members, description)
    }

    const fn with(self, members: &[ScalarType], description: &'static str) -> Self {
        match members {
            [] => Self { description, ..self },
            [first, rest @ ..] => Self { members: self.members | 1 << *first as u32, ..self }.with(rest, description),
        }
    }

    /// Refuses other types instead of converting them.
    pub const fn only(self) -> Self {
        Self { converts: false, ..self }
    }

    pub const fn contains(self, scalar: ScalarType) -> bool {
        self.members & 1 << scalar as u32 != 0
    }
}
