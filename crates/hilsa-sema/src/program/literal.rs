//! Giving literal types a real one.
//!
//! A constant is simply converted. But `flag ? 1 : 2` is a `literal int` too, and must be computed in some type. That
//! is the type that the context asks for wherever this gives the result that 64 bits would.

use hilsa_core::op::BinaryOp;
use hilsa_core::{Number, stack};
use smallvec::SmallVec;

use super::{Conversion, Expr, ExprId, ExprKind, ExprList, Program, ScalarType, Type, TypeId};

fn literal_of(ty: TypeId) -> Option<ScalarType> {
    ty.numeric().map(|numeric| numeric.scalar).filter(|scalar| scalar.is_literal())
}

impl Program {
    /// Replaces the element type of an expression by `wanted`, if it is a literal type.
    #[inline]
    pub(crate) fn concretize(&mut self, id: ExprId, wanted: ScalarType) -> ExprId {
        match literal_of(self[id].ty) {
            Some(literal) => self.concretize_literal(id, literal, wanted),
            None => id,
        }
    }

    /// For a context that asks for no type.
    pub(crate) fn concretize_by_default(&mut self, id: ExprId) -> ExprId {
        match literal_of(self[id].ty) {
            Some(literal) => self.concretize(id, self.smallest_fitting_type(id, literal)),
            None => id,
        }
    }

    /// For a value that goes into leaves of `target`, whose types may differ.
    pub(crate) fn concretize_for_leaves(&mut self, id: ExprId, target: TypeId) -> ExprId {
        let types = &self.types;
        let is_precise = literal_of(self[id].ty) == Some(ScalarType::LiteralFloat)
            && types.leaves(types.innermost(target)).any(|leaf| leaf == TypeId::scalar(ScalarType::Double));
        if is_precise { self.concretize(id, ScalarType::Double) } else { self.concretize_by_default(id) }
    }

    /// An expression that is evaluated for its effects alone.
    pub(crate) fn discarded(&mut self, id: ExprId) -> ExprId {
        let Expr { kind, ty, span, .. } = self[id];
        match (self.types.get(ty), kind) {
            (Type::HeapEntry { .. }, ExprKind::HeapResource { index, .. }) => index,
            (Type::HeapEntry { .. }, ExprKind::Conditional { condition, .. } | ExprKind::Select { condition, .. }) => {
                condition
            }
            (Type::HeapEntry { .. }, ExprKind::Comma(first, _)) => first,
            (Type::Heap { .. } | Type::String, _) => self.number(Number::bool(false), TypeId::BOOL, span),
            _ => self.concretize_by_default(id),
        }
    }

    fn concretize_literal(&mut self, id: ExprId, literal: ScalarType, wanted: ScalarType) -> ExprId {
        let Expr { kind, ty, span, .. } = self[id];
        if let ExprKind::Constant(number) = kind {
            let constant = &mut self.exprs[id];
            (constant.kind, constant.ty) =
                (ExprKind::Constant(number.convert(wanted.machine())), TypeId::scalar(wanted));
            return id;
        }
        let same_class = wanted.is_float() == literal.is_float() && wanted != ScalarType::Bool;
        let working = match kind {
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Builtin(..) if !same_class => {
                self.smallest_fitting_type(id, literal)
            }
            ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem | BinaryOp::Shl | BinaryOp::Shr, ..)
            | ExprKind::Builtin(..)
                if !literal.is_float() =>
            {
                if wanted.machine().bits() == 64 {
                    ScalarType::Int64
                } else {
                    self.smallest_fitting_type(id, literal)
                }
            }
            // Most floating-point intrinsics have no `double` form.
            ExprKind::Builtin(..) if wanted == ScalarType::Double => ScalarType::Float,
            _ => wanted,
        };
        let kind = stack::with_room(stack::STEP_BYTES, || self.concretize_operands(kind, literal, working));
        self.exprs[id] = Expr { kind, ty: ty.with_scalar(working), ..self[id] };
        if working == wanted {
            id
        } else {
            self.value(ExprKind::Convert(Conversion::Leading, id), ty.with_scalar(wanted), span)
        }
    }

    fn concretize_operands(&mut self, kind: ExprKind, literal: ScalarType, scalar: ScalarType) -> ExprKind {
        let mut concretize = |id| self.concretize(id, scalar);
        match kind {
            ExprKind::Unary(op, operand) => ExprKind::Unary(op, concretize(operand)),
            ExprKind::Binary(op, left, right) => ExprKind::Binary(op, concretize(left), concretize(right)),
            ExprKind::Conditional { condition, then, otherwise } => {
                ExprKind::Conditional { condition, then: concretize(then), otherwise: concretize(otherwise) }
            }
            ExprKind::Select { condition, then, otherwise } => {
                ExprKind::Select { condition, then: concretize(then), otherwise: concretize(otherwise) }
            }
            ExprKind::Comma(first, value) => ExprKind::Comma(first, concretize(value)),
            ExprKind::Swizzle { base, components } => ExprKind::Swizzle { base: concretize(base), components },
            ExprKind::Index { base, index } => ExprKind::Index { base: concretize(base), index },
            ExprKind::Convert(conversion, operand) => ExprKind::Convert(conversion, concretize(operand)),
            ExprKind::Builtin(call, list) => {
                let mut arguments = self[list].to_vec();
                for argument in &mut arguments {
                    let follows_result = literal_of(self[*argument].ty) == Some(literal);
                    *argument = if follows_result {
                        self.concretize(*argument, scalar)
                    } else {
                        self.concretize_by_default(*argument)
                    };
                }
                ExprKind::Builtin(call, ExprList::new(self, &arguments))
            }
            other => other,
        }
    }

    /// The plainest type that holds all constants of a literal expression.
    pub(crate) fn smallest_fitting_type(&self, id: ExprId, literal: ScalarType) -> ScalarType {
        if literal.is_float() {
            return ScalarType::Float;
        }
        let (mut lowest, mut highest, mut pending) = (0, 0, SmallVec::<[_; 8]>::from_slice(&[id]));
        while let Some(id) = pending.pop() {
            match self[id].kind {
                _ if literal_of(self[id].ty) != Some(literal) => {}
                ExprKind::Constant(number) => {
                    (lowest, highest) = (lowest.min(number.to_i64()), highest.max(number.to_i64()))
                }
                ExprKind::Binary(_, a, b)
                | ExprKind::Conditional { then: a, otherwise: b, .. }
                | ExprKind::Select { then: a, otherwise: b, .. } => pending.extend([a, b]),
                ExprKind::Unary(_, a)
                | ExprKind::Comma(_, a)
                | ExprKind::Convert(_, a)
                | ExprKind::Swizzle { base: a, .. }
                | ExprKind::Index { base: a, .. } => pending.push(a),
                ExprKind::Builtin(_, list) => pending.extend_from_slice(&self[list]),
                _ => {}
            }
        }
        if lowest >= i32::MIN.into() && highest <= i32::MAX.into() {
            ScalarType::Int
        } else if lowest >= 0 && highest <= u32::MAX.into() {
            ScalarType::Uint
        } else {
            ScalarType::Int64
        }
    }
}
