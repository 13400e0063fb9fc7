//! Checks, in debug builds, that a program keeps the promises that its types' documentation makes.

use smallvec::{SmallVec, smallvec};

use super::{Category, Expr, ExprId, ExprKind, FunctionId, Passing, Program, StmtId, StmtKind, Type, TypeId};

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
        let mut outermost = Vec::new();
        self.collect_expressions(self[function].body, self[function].result, &mut outermost);
        self.expressions_under(outermost.into_iter().map(|(id, _)| id))
    }

    /// These expressions and all inside them, in no particular order.
    pub fn expressions_under(&self, roots: impl IntoIterator<Item = ExprId>) -> impl Iterator<Item = ExprId> {
        let mut pending = Vec::from_iter(roots);
        std::iter::from_fn(move || pending.pop().inspect(|&id| pending.extend(self.operands(id))))
    }

    /// The first expression that breaks a promise, if any.
    pub(crate) fn find_flaw(&self) -> Option<Expr> {
        let mut pending: Vec<(ExprId, Option<TypeId>)> = Vec::new();
        pending.extend(self.globals.values().iter().filter_map(|global| Some((global.initializer?, Some(global.ty)))));
        for function in self.functions.values() {
            self.collect_expressions(function.body, function.result, &mut pending);
        }
        while let Some((id, expected)) = pending.pop() {
            if expected.is_some_and(|ty| ty.unqualified() != self[id].ty) || !self.is_sound(self[id]) {
                return Some(self[id]);
            }
            pending.extend(self.operands(id).into_iter().map(|operand| (operand, None)));
        }
        None
    }

    /// Adds the outermost expressions of a body, each with the type that its statement needs.
    fn collect_expressions(&self, body: Option<StmtId>, result: TypeId, found: &mut Vec<(ExprId, Option<TypeId>)>) {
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

    fn is_sound(&self, Expr { kind, ty, .. }: Expr) -> bool {
        let of = |id: ExprId| self[id].ty;
        let is_writable = |id: ExprId| self[id].category == Category::Writable;
        let arithmetic = |ty| self.types.arithmetic(ty);
        let is_settled = match self.types.get(ty) {
            Type::Numeric(numeric) => !numeric.scalar.is_literal(),
            other => !matches!(other, Type::Error | Type::HeapEntry { .. }),
        };
        is_settled
            && match kind {
                ExprKind::Constant(number) => arithmetic(ty).is_some_and(|own| own.scalar.machine() == number.scalar()),
                ExprKind::Index { index, .. } => [TypeId::INT, TypeId::UINT].contains(&of(index)),
                ExprKind::Unary(_, operand) => of(operand) == ty,
                ExprKind::Binary(_, a, b) | ExprKind::ShortCircuit(_, a, b) => of(a) == ty && of(b) == ty,
                ExprKind::Compare(_, a, b) => of(a) == of(b) && of(a).numeric().is_some(),
                ExprKind::Conditional { then, otherwise, .. } | ExprKind::Select { then, otherwise, .. } => {
                    of(then) == ty && of(otherwise) == ty
                }
                ExprKind::Assign { target, value } => is_writable(target) && of(target) == of(value),
                ExprKind::Update { target, .. } | ExprKind::Output { place: target, .. } => is_writable(target),
                ExprKind::Convert(_, operand) => arithmetic(ty).and(arithmetic(of(operand))).is_some(),
                ExprKind::Flatten(list) => {
                    self[list].iter().map(|&id| self.types.leaf_count(of(id))).sum::<u64>() >= self.types.leaf_count(ty)
                }
                ExprKind::Call(function, list) => self.arguments_fit(function, &self[list]),
                _ => true,
            }
    }

    fn arguments_fit(&self, function: FunctionId, arguments: &[ExprId]) -> bool {
        let function = &self[function];
        let arguments = &arguments[usize::from(function.this.is_some())..];
        arguments.len() == function.parameters.len()
            && function.parameters.iter().zip(arguments).all(|(parameter, &argument)| {
                let is_output = matches!(self[argument].kind, ExprKind::Output { .. });
                let ty = self[parameter.local].ty;
                is_output == matches!(parameter.passing, Passing::Out | Passing::InOut)
                    && (self.types.is_intangible(ty) || ty.unqualified() == self[argument].ty)
            })
    }
}
