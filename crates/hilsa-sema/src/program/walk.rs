//! Visiting the expressions of a program.

use hilsa_core::Number;
use smallvec::{SmallVec, smallvec};

use super::{ExprId, ExprKind, FunctionId, Program, StmtId, StmtKind, TypeId};

impl Program {
    /// The expressions that an expression is made of.
    pub fn operands(&self, id: ExprId) -> SmallVec<[ExprId; 4]> {
        use ExprKind::*;
        match self[id].kind {
            Constant(_) | String(_) | Local(_) | Global(_) | This | Heap => SmallVec::new(),
            Field { base, .. } | BitField { base, .. } | Swizzle { base, .. } => smallvec![base],
            Contents(only) | Slices(only) | Unary(_, only) | Ignore(only) | Convert(_, only) => smallvec![only],
            Reinterpret(only) | Fill(only) | HeapResource { index: only, .. } | Output { place: only, .. } => {
                smallvec![only]
            }
            Binary(_, a, b) | Compare(_, a, b) | ShortCircuit(_, a, b) | Comma(a, b) => smallvec![a, b],
            Index { base, index } => smallvec![base, index],
            Assign { target, value } | Update { target, value, .. } => smallvec![value, target],
            Conditional { condition, then, otherwise } | Select { condition, then, otherwise } => {
                smallvec![condition, then, otherwise]
            }
            Flatten(list) | Call(_, list) | Builtin(_, list) => self[list].into(),
        }
    }

    /// All the expressions in a function's body, in no particular order.
    pub fn expressions_of(&self, function: FunctionId) -> impl Iterator<Item = ExprId> {
        self.expressions_under(self.outermost_expressions(function))
    }

    /// Those that belong to a statement of the body, and not to another expression.
    pub fn outermost_expressions(&self, function: FunctionId) -> impl Iterator<Item = ExprId> + use<> {
        self[function].body.map(|body| self.outermost_expressions_under(body)).into_iter().flatten()
    }

    /// The same for one statement and all inside it.
    pub(crate) fn outermost_expressions_under(&self, root: StmtId) -> impl Iterator<Item = ExprId> + use<> {
        let mut outermost = Vec::new();
        self.collect_expressions(Some(root), TypeId::VOID, &mut outermost);
        outermost.into_iter().map(|(id, _)| id)
    }

    /// These expressions and all inside them, in no particular order.
    pub fn expressions_under(&self, roots: impl IntoIterator<Item = ExprId>) -> impl Iterator<Item = ExprId> {
        let mut pending = Vec::from_iter(roots);
        std::iter::from_fn(move || pending.pop().inspect(|&id| pending.extend(self.operands(id))))
    }

    /// A statement and all inside it, in no particular order.
    pub fn statements_under(&self, root: StmtId) -> impl Iterator<Item = StmtId> {
        let mut pending = vec![root];
        std::iter::from_fn(move || {
            pending.pop().inspect(|&id| match self[id].kind {
                StmtKind::Block(list) => pending.extend(&self[list]),
                StmtKind::If { then, otherwise, .. } => pending.extend(otherwise.into_iter().chain([then])),
                StmtKind::Loop { body, .. } => pending.push(body),
                StmtKind::Switch { ref cases, .. } => pending.extend(cases.iter().flat_map(|case| &self[case.body])),
                _ => {}
            })
        })
    }

    /// Adds the outermost expressions of a body, each with the type that its statement needs.
    pub(super) fn collect_expressions(
        &self,
        body: Option<StmtId>,
        result: TypeId,
        found: &mut Vec<(ExprId, Option<TypeId>)>,
    ) {
        for id in body.into_iter().flat_map(|body| self.statements_under(body)) {
            match self[id].kind {
                StmtKind::Expr(value) | StmtKind::Switch { selector: value, .. } => found.push((value, None)),
                StmtKind::Declare(local, value) => found.extend(value.map(|value| (value, Some(self[local].ty)))),
                StmtKind::Return(value) => found.extend(value.map(|value| (value, Some(result)))),
                StmtKind::If { condition, .. } => found.push((condition, Some(TypeId::BOOL))),
                StmtKind::Loop { condition, step, .. } => {
                    found.extend(condition.map(|condition| (condition, Some(TypeId::BOOL))));
                    found.extend(step.map(|step| (step, None)));
                }
                StmtKind::Block(_)
                | StmtKind::InitializeOnce(_)
                | StmtKind::Break
                | StmtKind::Continue
                | StmtKind::Discard => {}
            }
        }
    }

    /// The variable, or other expression, that a place is a part of.
    pub(crate) fn root_of(&self, mut place: ExprId) -> ExprId {
        while let ExprKind::Field { base, .. }
        | ExprKind::BitField { base, .. }
        | ExprKind::Index { base, .. }
        | ExprKind::Swizzle { base, .. }
        | ExprKind::Reinterpret(base) = self[place].kind
            && (self[place].category.is_place() || !matches!(self[place].kind, ExprKind::Reinterpret(_)))
        {
            place = base;
        }
        place
    }

    /// The value of an expression that has been folded already.
    pub(crate) fn folded(&self, id: ExprId) -> Option<Number> {
        if let ExprKind::Constant(number) = self[id].kind { Some(number) } else { None }
    }
}
