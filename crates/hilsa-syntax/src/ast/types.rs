//! Names, types and modifiers as written.

use bitflags::bitflags;
use hilsa_core::{Id, Majorness, Span};

use super::{Attribute, Enum, Expr, List, Record};
use crate::Symbol;

/// `name`, `a::b::name` or `name<args>`. An operator's name is one of the `sym::OPERATOR_*`.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub qualifier: Option<Id<Qualifier>>,
    pub symbol: Symbol,
    /// `Some` and empty for `name<>`.
    pub args: Option<List<TemplateArg>>,
}

impl Name {
    pub fn plain(symbol: Symbol) -> Self {
        Self { qualifier: None, symbol, args: None }
    }

    /// The symbol, if the name is nothing more.
    pub fn as_plain(self) -> Option<Symbol> {
        (self.qualifier.is_none() && self.args.is_none()).then_some(self.symbol)
    }
}

/// What stands before the last `::` of a name.
#[derive(Clone, Copy, Debug)]
pub enum Qualifier {
    /// Nothing, as in `::name`.
    Global,
    Name(Name, Span),
    Decltype(Id<Expr>),
}

/// A bare name that is not known to be a type is a `Value`, though it may turn out to name a type or a template.
#[derive(Clone, Copy, Debug)]
pub enum TemplateArg {
    Type(Id<Type>),
    Value(Id<Expr>),
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
    /// In a declaration those of [`Modifiers::TYPE`], on the innermost element type; elsewhere all that were written.
    pub modifiers: Modifiers,
    /// The `[[attributes]]` after the type's name.
    pub attributes: List<Attribute>,
    /// The `#pragma pack_matrix` in force where the type was written.
    pub pack_matrix: Option<Majorness>,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind {
    /// Any named type, `void` and `float4` included, with or without `typename`, `struct` or `enum` before it.
    /// `unsigned` alone is `int` with [`Modifiers::UNSIGNED`].
    Named(Name),
    /// `T a[2][3]` is an array of 2 arrays of 3.
    Array {
        element: Id<Type>,
        length: Option<Id<Expr>>,
    },
    /// The struct of `struct { .. } a, b;`. Its own declaration comes just before those that use it.
    Record(Id<Record>),
    Enum(Id<Enum>),
    Decltype(Id<Expr>),
    Auto,
    /// Already reported.
    Error,
}

bitflags! {
    /// The keywords around a type. `inout` is `IN | OUT`. The parser has reported repeats, but not misplaced ones.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u64 {
        const CONST = 1 << 0;
        const VOLATILE = 1 << 1;
        const ROW_MAJOR = 1 << 2;
        const COLUMN_MAJOR = 1 << 3;
        const SNORM = 1 << 4;
        const UNORM = 1 << 5;
        const UNSIGNED = 1 << 6;
        const SIGNED = 1 << 7;
        const GLOBALLYCOHERENT = 1 << 8;
        const REORDERCOHERENT = 1 << 9;

        const STATIC = 1 << 10;
        const EXTERN = 1 << 11;
        const UNIFORM = 1 << 12;
        const SHARED = 1 << 13;
        const GROUPSHARED = 1 << 14;
        const PRECISE = 1 << 15;
        const INLINE = 1 << 16;
        const EXPORT = 1 << 17;
        const CONSTEXPR = 1 << 18;

        const IN = 1 << 19;
        const OUT = 1 << 20;

        const LINEAR = 1 << 21;
        const CENTROID = 1 << 22;
        const NOINTERPOLATION = 1 << 23;
        const NOPERSPECTIVE = 1 << 24;
        const SAMPLE = 1 << 25;
        const CENTER = 1 << 26;

        const POINT = 1 << 27;
        const LINE = 1 << 28;
        const LINEADJ = 1 << 29;
        const TRIANGLE = 1 << 30;
        const TRIANGLEADJ = 1 << 31;

        const INDICES = 1 << 32;
        const VERTICES = 1 << 33;
        const PRIMITIVES = 1 << 34;
        const PAYLOAD = 1 << 35;

        /// On a named type only: `struct` or `class` stands before it.
        const STRUCT = 1 << 36;
    }
}

impl Modifiers {
    /// Those that are part of a type: `CONST` to `REORDERCOHERENT`.
    pub const TYPE: Self = Self::through(Self::CONST, Self::REORDERCOHERENT);
    pub const INTERPOLATION: Self = Self::through(Self::LINEAR, Self::CENTER);
    /// The input primitives of a geometry shader.
    pub const PRIMITIVE: Self = Self::through(Self::POINT, Self::TRIANGLEADJ);
    /// The roles of a mesh shader's parameters.
    pub const MESH: Self = Self::through(Self::INDICES, Self::PAYLOAD);

    const fn through(first: Self, last: Self) -> Self {
        Self::from_bits_retain((last.bits() << 1) - first.bits())
    }

    /// The keywords, with spaces between them.
    pub fn spelling(self) -> String {
        self.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(" ")
    }
}
