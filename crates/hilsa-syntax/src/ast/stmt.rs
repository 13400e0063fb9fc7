//! Statements.

use hilsa_core::{Id, Span};

use super::{Attribute, Decl, Expr, List, Variable};

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    /// Those before a declaration are on the declaration instead.
    pub attributes: List<Attribute>,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    Expr(Id<Expr>),
    Decls(List<Decl>),
    Block(List<Stmt>),
    /// A whole `if`, `else if`, ... chain.
    If {
        branches: List<Branch>,
        otherwise: Option<Id<Stmt>>,
    },
    While {
        condition: Condition,
        body: Id<Stmt>,
    },
    DoWhile {
        body: Id<Stmt>,
        condition: Id<Expr>,
    },
    For {
        init: Option<Id<Stmt>>,
        condition: Option<Condition>,
        step: Option<Id<Expr>>,
        body: Id<Stmt>,
    },
    Switch {
        selector: Condition,
        body: List<Stmt>,
    },
    /// A label is a statement of its own, before those that it leads to. It may be misplaced.
    Case(Id<Expr>),
    Default,
    Break,
    Continue,
    Discard,
    Return(Option<Id<Expr>>),
    /// Already reported.
    Error,
}

/// One `if (condition) body` of a chain.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// Those of the first branch are also the statement's.
    pub attributes: List<Attribute>,
    pub condition: Condition,
    pub body: Id<Stmt>,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Expr(Id<Expr>),
    /// `if (int n = f())`.
    Variable(Id<Variable>),
}
