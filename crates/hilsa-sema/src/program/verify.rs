//! Checks, in debug builds, that a program keeps the promises that its types' documentation makes.

use super::{Category, Expr, ExprId, ExprKind, FunctionId, Passing, Program, Type, TypeId};

impl Program {
    /// The first expression that breaks a promise, if any.
    pub(crate) fn find_ill_formed(&self) -> Option<Expr> {
        let mut pending: Vec<(ExprId, Option<TypeId>)> = Vec::new();
        pending.extend(self.globals.values().iter().filter_map(|global| Some((global.initializer?, Some(global.ty)))));
        for function in self.functions.values() {
            self.collect_expressions(function.body, function.result, &mut pending);
        }
        while let Some((id, expected)) = pending.pop() {
            if expected.is_some_and(|ty| !self.stands_for(id, ty.unqualified())) || !self.is_sound(self[id]) {
                return Some(self[id]);
            }
            pending.extend(self.operands(id).into_iter().map(|operand| (operand, None)));
        }
        None
    }

    /// An array keeps its type where it stands for one without a size.
    fn stands_for(&self, id: ExprId, ty: TypeId) -> bool {
        self[id].ty == ty || [self[id].ty, ty].iter().any(|&ty| matches!(self.types.get(ty), Type::Array(_, None)))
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
                    self.stands_for(then, ty) && self.stands_for(otherwise, ty)
                }
                ExprKind::Assign { target, value } => is_writable(target) && self.stands_for(value, of(target)),
                ExprKind::Update { target, .. } => is_writable(target),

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
