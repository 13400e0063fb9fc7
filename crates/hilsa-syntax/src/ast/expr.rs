//! Expressions.

use hilsa_core::{Id, Span};

use super::{List, Name, Type};
use crate::{Symbol, sym};

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Bool(bool),
    /// `decimal` is false for hexadecimal, octal and binary, which C lets become unsigned.
    Int {
        value: u64,
        suffix: IntSuffix,
        decimal: bool,
    },
    Float {
        value: f64,
        suffix: FloatSuffix,
    },
    Char(u8),
    /// With escapes resolved and adjacent literals joined.
    String(Symbol),
    This,
    /// As a callee, a template argument or the operand of `sizeof`, it may name a type.
    Name(Name),
    Paren(Id<Expr>),
    Unary(UnaryOp, Id<Expr>),
    /// Each operation applies to the result so far: `a * b + c * d` is `a`, then `* b`, then `+ (c * d)`.
    Chain {
        first: Id<Expr>,
        rest: List<Operation>,
    },
    /// `target = value`, or `target op= value`.
    Assign {
        op: Option<BinaryOp>,
        target: Id<Expr>,
        value: Id<Expr>,
    },
    Conditional {
        condition: Id<Expr>,
        then: Id<Expr>,
        otherwise: Id<Expr>,
    },
    /// A function, method or `operator()` call, or `float4(args)` with any named type.
    Call {
        callee: Id<Expr>,
        args: List<Expr>,
    },
    /// `T(args)` where `T` is more than a name: `unsigned(x)`, `typename A::B(x)`, `decltype(a)(x)`.
    Construct {
        ty: Id<Type>,
        args: List<Expr>,
    },
    Index {
        base: Id<Expr>,
        index: Id<Expr>,
    },
    /// A field, swizzle or method.
    Member {
        base: Id<Expr>,
        name: Name,
    },
    Cast {
        ty: Id<Type>,
        value: Id<Expr>,
    },
    /// `{ a, b }`.
    InitList(List<Expr>),
    SizeOfType(Id<Type>),
    SizeOfValue(Id<Expr>),
    /// The parser has checked the number of types.
    Trait(TypeTrait, List<Type>),
    /// A type as an attribute's argument, such as that of `contained_type`.
    Type(Id<Type>),
    /// What is left of an expression with a syntax error, which has been reported. An editor still wants to know
    /// what the names in these parts mean.
    Incomplete(List<Expr>),
    /// Already reported.
    Error,
}

/// One step of an [`ExprKind::Chain`].
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub op: BinaryOp,
    /// Of the operator.
    pub span: Span,
    pub operand: Id<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntSuffix {
    None,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeTrait {
    IsIntangible,
    IsTypedResourceElementCompatible,
    IsScalarizedLayoutCompatible,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Neg,
    Not,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        ["+", "-", "!", "~", "++", "--", "++", "--"][self as usize]
    }

    /// The name of the method that overloads it. Increments cannot be overloaded.
    pub fn function_name(self) -> Option<Symbol> {
        [sym::OPERATOR_ADD, sym::OPERATOR_SUB, sym::OPERATOR_NOT, sym::OPERATOR_BIT_NOT].get(self as usize).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Comma,
}

/// The spelling, precedence and function name of each operator, in the order of the enum.
const BINARY_OPS: [(&str, u8, Symbol); 19] = [
    ("*", 10, sym::OPERATOR_MUL),
    ("/", 10, sym::OPERATOR_DIV),
    ("%", 10, sym::OPERATOR_REM),
    ("+", 9, sym::OPERATOR_ADD),
    ("-", 9, sym::OPERATOR_SUB),
    ("<<", 8, sym::OPERATOR_SHL),
    (">>", 8, sym::OPERATOR_SHR),
    ("<", 7, sym::OPERATOR_LT),
    ("<=", 7, sym::OPERATOR_LE),
    (">", 7, sym::OPERATOR_GT),
    (">=", 7, sym::OPERATOR_GE),
    ("==", 6, sym::OPERATOR_EQ),
    ("!=", 6, sym::OPERATOR_NE),
    ("&", 5, sym::OPERATOR_BIT_AND),
    ("^", 4, sym::OPERATOR_BIT_XOR),
    ("|", 3, sym::OPERATOR_BIT_OR),
    ("&&", 2, sym::OPERATOR_AND),
    ("||", 1, sym::OPERATOR_OR),
    (",", 0, sym::OPERATOR_COMMA),
];

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        BINARY_OPS[self as usize].0
    }

    /// Higher binds tighter.
    pub fn precedence(self) -> u8 {
        BINARY_OPS[self as usize].1
    }

    /// The name of the function that overloads it.
    pub fn function_name(self) -> Symbol {
        BINARY_OPS[self as usize].2
    }
}
