//! A generated program: one compute shader that runs as one group.

use std::rc::Rc;

use crate::number::{Intrinsic, Operator, Scalar};
use crate::threads::{Atomic, Barrier, Memory, WaveOperation};
use crate::types::{Struct, Type};

pub type VariableId = usize;
pub type FunctionId = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// One thread. Only it has append and consume buffers, and local variables that name a buffer.
    #[default]
    Single,
    /// Eight threads in one wave. Only it has wave operations.
    Wave,
    /// More threads than one of lavapipe's waves holds, so that barriers matter there.
    Group,
}

impl Kind {
    pub fn threads(self) -> usize {
        [1, 8, 12][self as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub kind: Kind,
    pub structs: Vec<Rc<Struct>>,
    /// Globals, parameters and locals alike. Nothing recurses, so each has one value at a time.
    pub variables: Vec<Variable>,
    /// Each calls only earlier ones. The last is the entry point.
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub storage: Storage,
    pub initial: Vec<i128>,
    /// Whether it is a local variable of a buffer type, which names one of the global buffers at a time.
    pub is_alias: bool,
    pub is_precise: bool,
}

/// A buffer of elements has the type of an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Local,
    Static {
        writable: bool,
    },
    Shared,
    /// The fields of a struct, as a `cbuffer` or `tbuffer` block, or as a `ConstantBuffer` or `TextureBuffer`.
    Constants {
        is_block: bool,
        is_texture: bool,
    },
    /// An `AppendStructuredBuffer` that starts empty, or a `ConsumeStructuredBuffer` that starts full.
    Stack {
        grows: bool,
    },
    Buffer {
        kind: BufferKind,
        writable: bool,
    },
}

impl Storage {
    /// Where it is, if threads share it and can change it.
    pub fn memory(self) -> Option<Memory> {
        match self {
            Self::Shared => Some(Memory::Group),
            Self::Buffer { writable: true, .. } => Some(Memory::Device),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BufferKind {
    Structured,
    Bytes,
    Typed,
    Texture {
        shape: &'static TextureShape,
        /// Whether it is read with `Load`, and not with a subscript.
        uses_load: bool,
    },
}

#[derive(Debug, PartialEq)]
pub struct TextureShape {
    pub name: &'static str,
    /// Along each axis but the last, which takes the rest of the elements.
    pub extents: &'static [usize],
}

/// A texture has a multiple of this many elements, so that it can have any shape.
pub const TEXTURE_GRANULE: usize = 4;

pub static TEXTURE_SHAPES: [TextureShape; 5] = [
    TextureShape { name: "Texture1D", extents: &[] },
    TextureShape { name: "Texture1DArray", extents: &[4] },
    TextureShape { name: "Texture2D", extents: &[2] },
    TextureShape { name: "Texture2DArray", extents: &[2, 2] },
    TextureShape { name: "Texture3D", extents: &[2, 2] },
];

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub this: Option<Rc<Struct>>,
    /// The type that a template parameter stands for.
    pub generic: Option<Type>,
    pub parameters: Vec<(VariableId, Passing)>,
    pub result: Option<Type>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    In,
    Out,
    InOut,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Declare(VariableId, Expr),
    /// The first store to an `out` parameter, without which it would be undefined.
    Initialize(VariableId, Expr),
    /// Makes an alias name the first buffer if the condition holds, else the second.
    Bind {
        alias: VariableId,
        declares: bool,
        condition: Expr,
        buffers: [VariableId; 2],
    },
    Expr(Expr),
    /// Appends a scalar to the output.
    Emit(Expr),
    If {
        attribute: &'static str,
        condition: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Loop {
        attribute: &'static str,
        form: LoopForm,
        counter: VariableId,
        limit: Expr,
        body: Vec<Stmt>,
    },
    Switch(Expr, Vec<Case>),
    Break,
    Continue,
    Return(Option<Expr>),
}

/// The counter starts at zero, and is stepped after the body, before the test, or between body and test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoopForm {
    For,
    While,
    Do,
    /// As `For`, but from the thread's index and in steps of this size.
    Strided(usize),
}

#[derive(Clone, Debug)]
pub struct Case {
    /// `None` for the default.
    pub label: Option<i128>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// For a call without a result, `bool`.
    pub ty: Type,
    pub operands: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(i128),
    /// A small number without a suffix, which takes the type of the operand beside it.
    Unsuffixed(i128),
    Variable(VariableId),
    This,
    /// The thread's index in its group.
    Thread,
    /// The index of the element that is this thread's until the next barrier for that memory.
    Slot(Memory),
    /// Also moves each thread on by so many slots.
    Barrier {
        barrier: &'static Barrier,
        turn: usize,
    },
    Wave(&'static WaveOperation),
    /// Counting the inherited fields first.
    Field(usize),
    Index,
    Swizzle(Vec<usize>),
    Negate,
    /// `!` or `~`.
    Not,
    Binary(Operator),
    Compare(&'static str, fn(&i128, &i128) -> bool),
    /// `&&`, or `||` if the left operand decides by being true.
    ShortCircuit {
        decided_by: bool,
    },
    Conditional,
    Select,
    Componentwise(&'static Intrinsic),
    Any,
    All,
    Dot,
    Product,
    Transpose,
    Cast {
        is_written: bool,
    },
    Construct,
    List,
    /// A method's object comes first.
    Call(FunctionId),
    Append(VariableId),
    Consume(VariableId),
    /// The target comes first, here and in those below.
    Assign,
    Update(Operator),
    /// A place for the original value may come last.
    Atomic(&'static Atomic),
    Step {
        by: Operator,
        is_postfix: bool,
    },
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, operands: impl Into<Vec<Self>>) -> Self {
        Self { kind, ty, operands: operands.into() }
    }

    pub fn literal(scalar: Scalar, value: i128) -> Self {
        Self::new(ExprKind::Literal(value), Type::scalar(scalar), [])
    }

    pub fn cast(self, ty: Type) -> Self {
        Self::new(ExprKind::Cast { is_written: true }, ty, [self])
    }

    /// An expression with one in every leaf.
    pub fn ones(ty: &Type) -> Self {
        match *ty {
            Type::Numeric(scalar, crate::types::Shape::Scalar) => Self::literal(scalar, scalar.one()),
            _ => Self::literal(Scalar::INT, 1).cast(ty.clone()),
        }
    }

    /// Whether its first operand is a place whenever it is one itself.
    pub fn is_projection(&self) -> bool {
        matches!(self.kind, ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_))
    }

    pub fn root(&self) -> &Self {
        if self.is_projection() { self.operands[0].root() } else { self }
    }

    pub fn is_bit_field(&self) -> bool {
        matches!((&self.kind, self.operands.first().map(|base| &base.ty)),
            (ExprKind::Field(index), Some(Type::Struct(base))) if base.all_fields()[*index].width.is_some())
    }

    /// Visits it and all inside it, each before its operands.
    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.operands.iter().for_each(|operand| operand.visit(visit));
    }

    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.operands.iter_mut().for_each(|operand| operand.visit_mut(visit));
    }
}

impl Stmt {
    /// Its own expression, and the blocks inside it.
    pub fn parts_mut(&mut self) -> (Option<&mut Expr>, Vec<&mut Vec<Self>>) {
        match self {
            Self::Declare(_, expr) | Self::Initialize(_, expr) | Self::Expr(expr) | Self::Emit(expr) => {
                (Some(expr), vec![])
            }
            Self::If { condition, then, otherwise, .. } => (Some(condition), vec![then, otherwise]),
            Self::Bind { condition, .. } => (Some(condition), vec![]),
            Self::Loop { limit, body, .. } => (Some(limit), vec![body]),
            Self::Switch(selector, cases) => (Some(selector), cases.iter_mut().map(|case| &mut case.body).collect()),
            Self::Return(value) => (value.as_mut(), vec![]),
            Self::Break | Self::Continue => (None, vec![]),
        }
    }
}

/// Visits a block and all blocks inside it, each before those that it holds.
pub fn visit_blocks(block: &mut Vec<Stmt>, visit: &mut impl FnMut(&mut Vec<Stmt>)) {
    visit(block);
    block.iter_mut().flat_map(|stmt| stmt.parts_mut().1).for_each(|inner| visit_blocks(inner, visit));
}

/// Visits the outermost expression of each statement in and under a block.
pub fn visit_exprs(block: &mut Vec<Stmt>, visit: &mut impl FnMut(&mut Expr)) {
    visit_blocks(block, &mut |block| block.iter_mut().filter_map(|stmt| stmt.parts_mut().0).for_each(&mut *visit));
}
