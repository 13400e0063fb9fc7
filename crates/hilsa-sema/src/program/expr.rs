//! Typed expressions.

use hilsa_core::op::{BinaryOp, CompareOp, UnaryOp};
use hilsa_core::{Id, Number, Span};

use super::{BitRange, ExprList, FunctionId, GlobalId, LocalId, Shape, TypeId};
use crate::builtins::BuiltinCall;

pub type ExprId = Id<Expr>;
pub type StringId = Id<Box<str>>;

/// Operands are evaluated from left to right unless stated. One that is a place is read where a value is needed.
///
/// A chain such as `a + b + c` leans to the left and may be very long. A default argument is shared by its calls.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Unqualified.
    pub ty: TypeId,
    pub category: Category,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Value,
    /// A place that must not be written to.
    ReadOnly,
    Writable,
}

impl Category {
    pub fn is_place(self) -> bool {
        self != Self::Value
    }
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// A scalar or an enum, in its machine type.
    Constant(Number),
    String(StringId),
    Local(LocalId),
    Global(GlobalId),
    /// The object of a method, which is the caller's own place.
    This,

    /// A slot of a struct. Converting to a base is slot 0. This and the three after it are places if `base` is.
    Field {
        base: ExprId,
        slot: u32,
    },
    /// Extended by the signedness of the expression's type, which has the width of the slot.
    BitField {
        base: ExprId,
        slot: u32,
        bits: BitRange,
    },
    /// An element of an array, vector or patch, or a row of a matrix. The index is an `int` or a `uint`.
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// Components of a scalar, vector or matrix. One component gives a scalar.
    Swizzle {
        base: ExprId,
        components: Swizzle,
    },
    /// The place that a `ConstantBuffer<T>` or `TextureBuffer<T>` holds.
    Contents(ExprId),
    /// `texture.mips` or `texture.sample`, which has the value of the texture.
    Slices(ExprId),
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`, as its type says. It has no value.
    Heap,
    /// The resource of the expression's type at a `uint` index of a heap.
    HeapResource {
        samplers: bool,
        index: ExprId,
    },

    /// This and the two after it work on each component. All operands have one numeric type, a shift's amount
    /// included, which is not masked yet. Only `Not`, `And`, `Or`, `Xor`, `Eq` and `Ne` are applied to Booleans.
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Compare(CompareOp, ExprId, ExprId),
    /// `&&` or `||` of two `bool`s, as `And` or `Or`. The right one is evaluated only if it matters.
    ShortCircuit(BinaryOp, ExprId, ExprId),
    /// Takes a `bool` and evaluates one of two operands, which may have any type.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Evaluates all three. The condition has the shape of the others, or is one `bool` if they are not numeric.
    Select {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Evaluates the first for its effects, and is then the second, which may be a place.
    Comma(ExprId, ExprId),
    /// A cast to `void`.
    Ignore(ExprId),

    /// Evaluates `value`, then `target`, and gives the value.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `target op= value`, or a prefix `++` or `--`. The operation is done in the type of `value`, which has the shape
    /// of `target`, and the components of the result are converted back. `value` is evaluated first.
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        /// A postfix `++` or `--`: the result is the value from before.
        gives_old: bool,
    },

    /// From one numeric or enum type to another.
    Convert(Conversion, ExprId),
    /// The same bits or handle as another type: between `uint64_t` and buffer pointers, between resources whose
    /// elements differ in qualifiers, from an array to its first elements, which may be assigned to, and into or out of
    /// a `vk::ext_result_id`.
    Reinterpret(ExprId),
    /// A constructor, an initializer list or an element-wise cast. The [leaves](super::Types::leaves) of the operands
    /// are converted, one by one, to those of the expression's type. Any that are left over are dropped.
    Flatten(ExprList),
    /// A struct or array with one scalar converted to each leaf. If the scalar is a constant zero, there may be
    /// leaves that are objects, which stay undefined.
    Fill(ExprId),

    /// Default arguments are filled in. A method's object comes first: a place of its struct, or a value.
    Call(FunctionId, ExprList),
    /// An intrinsic, or a method or subscript of a built-in object, which then comes first. May be a place.
    Builtin(BuiltinCall, ExprList),
    /// An `out` or `inout` argument, with the type of the parameter. The callee gets a temporary, which is written to
    /// `place` after the call if that is writable; it may also be a bound resource, or a mere value.
    /// Between types that are not numeric, the conversions are `Identity`.
    Output {
        place: ExprId,
        copy_in: Option<Conversion>,
        copy_out: Conversion,
    },
}

/// Which components of a value become those of another. Each is then converted to the new element type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Nothing changes.
    Identity,
    /// As many as are needed from the start, counting a matrix by rows.
    Leading,
    /// The only one, repeated.
    Splat,
    /// The upper left corner of a matrix.
    Corner,
}

impl Conversion {
    /// The position in `from` of the component that lands at `index` of `to`.
    pub fn source(self, from: Shape, to: Shape, index: u16) -> u16 {
        match self {
            Self::Identity | Self::Leading => index,
            Self::Splat => 0,
            Self::Corner => index / to.extents().1 * from.extents().1 + index % to.extents().1,
        }
    }
}

/// One to four component positions. Those of a matrix are `row * columns + column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    positions: [u8; 4],
    length: u8,
}

impl Swizzle {
    pub fn new(components: &[u8]) -> Self {
        let mut positions = [0; 4];
        positions[..components.len()].copy_from_slice(components);
        Self { positions, length: components.len() as u8 }
    }

    /// `None` if a position is missing, or there are too many.
    #[inline]
    pub(crate) fn collect(positions: impl Iterator<Item = Option<u8>>) -> Option<Self> {
        let mut swizzle = Self { positions: [0; 4], length: 0 };
        for position in positions {
            *swizzle.positions.get_mut(usize::from(swizzle.length))? = position?;
            swizzle.length += 1;
        }
        Some(swizzle)
    }

    /// Whether a component is named twice.
    pub(crate) fn repeats(self) -> bool {
        self.positions().iter().fold(0_u16, |named, position| named | 1 << position).count_ones() < self.length.into()
    }

    pub fn positions(&self) -> &[u8] {
        &self.positions[..self.length.into()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_stay_small() {
        assert!(size_of::<Expr>() <= 40);
    }

    #[test]
    fn a_corner_keeps_rows_and_columns() {
        let (from, to) = (Shape::Matrix { rows: 3, columns: 4 }, Shape::Matrix { rows: 2, columns: 2 });
        assert_eq!([0, 1, 2, 3].map(|index| Conversion::Corner.source(from, to, index)), [0, 1, 4, 5]);
    }
}
