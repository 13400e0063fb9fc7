//! Checked statements.

use hilsa_core::{Id, Number, Span};

use super::{ExprId, GlobalId, LocalId, StmtList};

pub type StmtId = Id<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Conditions are of type `bool`.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Only a sequence. A local may be used after the block that declares it: the variable of a `for` loop before
    /// HLSL 2021, or one declared in an earlier case of a switch.
    Block(StmtList),
    Expr(ExprId),
    /// The initializer has the variable's type. It may read the variable, which is then undefined.
    Declare(LocalId, Option<ExprId>),
    /// Runs the initializer of a static local, the first time that control comes here.
    InitializeOnce(GlobalId),
    /// A chain of `else if` may be very long.
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
        hint: Option<BranchHint>,
    },
    /// Any loop; the first clause of a `for` is a statement before it.
    Loop {
        condition: Option<ExprId>,
        /// A `do` loop: the condition is tested after the body, and `continue` goes there.
        tests_last: bool,
        step: Option<ExprId>,
        body: StmtId,
        hint: Option<LoopHint>,
    },
    /// The selector is an integer of 32 or 64 bits.
    Switch {
        selector: ExprId,
        cases: Box<[Case]>,
        hint: Option<BranchHint>,
    },
    Break,
    Continue,
    /// The value has the function's result type, which may be `void`.
    Return(Option<ExprId>),
    Discard,
}

/// Falls through into the next case.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// Of the selector's machine type, and distinct over the whole switch.
    pub values: Vec<Number>,
    pub is_default: bool,
    pub body: StmtList,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchHint {
    Branch,
    Flatten,
    ForceCase,
    Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    /// With the most iterations that there can be, if given.
    Unroll(Option<u32>),
    Loop,
    FastOpt,
    AllowUavCondition,
}
