//! Visiting the expressions of a program.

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
        let mut outermost = Vec::new();
        self.collect_expressions(self[function].body, self[function].result, &mut outermost);
        outermost.into_iter().map(|(id, _)| id)
    }

    /// These expressions and all inside them, in no particular order.
    pub fn expressions_under(&self, roots: impl IntoIterator<Item = ExprId>) -> impl Iterator<Item = ExprId> {
        let mut pending = Vec::from_iter(roots);
        std::iter::from_fn(move || pending.pop().inspect(|&id| pending.extend(self.operands(id))))
    }

    /// Adds the outermost expressions of a body, each with the type that its statement needs.
    pub(super) fn collect_expressions(
        &self,
        body: Option<StmtId>,
        result: TypeId,
        found: &mut Vec<(ExprId, Option<TypeId>)>,
    ) {
        let mut pending = Vec::from_iter(body);
        while let Some(id) = pending.pop() {
            match self[id].kind {
                StmtKind::Block(list) => pending.extend(&self[list]),
                StmtKind::Expr(value) => found.push((value, None)),
                StmtKind::Declare(local, value) => found.extend(value.map(|value| (value, Some(self[local].ty)))),
                StmtKind::Return(value) => found.extend(value.map(|value| (value, Some(result)))),
                StmtKind::If { condition, then, otherwise, .. } => {
                    found.push((condition, Some(TypeId::BOOL)));
                    pending.extend(otherwise.into_iter().chain([then]));
                }
                StmtKind::Loop { condition, step, body, .. } => {
                    found.extend(condition.map(|condition| (condition, Some(TypeId::BOOL))));
                    found.extend(step.map(|step| (step, None)));
                    pending.push(body);
                }
                StmtKind::Switch { selector, ref cases, .. } => {
                    found.push((selector, None));
                    pending.extend(cases.iter().flat_map(|case| &self[case.body]));
                }
                StmtKind::InitializeOnce(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Discard => {}
            }
        }
    }
}
