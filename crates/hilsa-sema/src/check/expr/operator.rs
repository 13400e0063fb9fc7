//! Unary, binary and conditional operators.

use hilsa_core::{
    Code,
    op::{BinaryOp, CompareOp, UnaryOp},
};
use hilsa_core::{Diagnostic, Id, LanguageVersion, Legacy, Number, Span, eval};
use hilsa_syntax::ast::{self, List};

use super::route::reshape;
use crate::check::constant::fold_binary;
use crate::check::{Checked, Checker, fail};
use crate::{Conversion, ExprId, ExprKind, Numeric, ScalarType, Shape, TypeId, warnings};

#[derive(Clone, Copy)]
pub enum Class {
    Arithmetic(BinaryOp),
    Bitwise(BinaryOp),
    Shift(BinaryOp),
    Compare(CompareOp),
    Logical(BinaryOp),
    Comma,
}

pub fn classify(op: ast::BinaryOp) -> Class {
    use ast::BinaryOp as Written;
    match op {
        Written::Mul => Class::Arithmetic(BinaryOp::Mul),
        Written::Div => Class::Arithmetic(BinaryOp::Div),
        Written::Rem => Class::Arithmetic(BinaryOp::Rem),
        Written::Add => Class::Arithmetic(BinaryOp::Add),
        Written::Sub => Class::Arithmetic(BinaryOp::Sub),
        Written::Shl => Class::Shift(BinaryOp::Shl),
        Written::Shr => Class::Shift(BinaryOp::Shr),
        Written::Lt => Class::Compare(CompareOp::Lt),
        Written::Le => Class::Compare(CompareOp::Le),
        Written::Gt => Class::Compare(CompareOp::Gt),
        Written::Ge => Class::Compare(CompareOp::Ge),
        Written::Eq => Class::Compare(CompareOp::Eq),
        Written::Ne => Class::Compare(CompareOp::Ne),
        Written::BitAnd => Class::Bitwise(BinaryOp::And),
        Written::BitXor => Class::Bitwise(BinaryOp::Xor),
        Written::BitOr => Class::Bitwise(BinaryOp::Or),
        Written::And => Class::Logical(BinaryOp::And),
        Written::Or => Class::Logical(BinaryOp::Or),
        Written::Comma => Class::Comma,
    }
}

/// The shape in which two operands meet: the larger if the other can be splatted, else the smaller.
fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    let (larger, smaller) = if left.count() >= right.count() { (left, right) } else { (right, left) };
    reshape(smaller, larger).map(|_| larger).or_else(|| reshape(larger, smaller).map(|_| smaller))
}

fn bool_as_int(scalar: ScalarType) -> ScalarType {
    if scalar == ScalarType::Bool { ScalarType::Int } else { scalar }
}

impl Checker<'_> {
    /// What an operator sees of an operand.
    #[inline]
    pub(super) fn operand_type(&mut self, id: ExprId, spelling: &str, span: Span) -> Checked<Numeric> {
        let ty = self.program[id].ty;
        match self.program.types.promoted(ty) {
            Some(numeric) => Ok(numeric),
            None => fail!(
                self,
                Code::InvalidOperands,
                span,
                "`{spelling}` takes scalars, vectors and matrices, not {}",
                self.show(ty)
            ),
        }
    }

    fn is_scoped_enum(&self, id: ExprId) -> bool {
        self.program.types.as_enum(self.program[id].ty).is_some_and(|it| it.is_scoped)
    }

    fn is_struct(&self, id: ExprId) -> bool {
        let ty = self.program[id].ty;
        ty.numeric().is_none()
            && self.program.types.as_struct(self.program.types.buffer_contents(ty).unwrap_or(ty)).is_some()
    }

    /// Converts an operand, which may be an enum of either sort.
    pub(super) fn convert_operand(&mut self, id: ExprId, to: TypeId) -> Checked<ExprId> {
        if self.program[id].ty.numeric().is_some() {
            self.convert(id, to)
        } else {
            self.cast(id, to, self.program[id].span)
        }
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, op: ast::UnaryOp, operand: Id<ast::Expr>, span: Span) -> Checked<ExprId> {
        let operand = self.expr(operand)?;
        let Some(name) = op.function_name() else { return self.increment(op, operand, span) };
        if self.is_struct(operand) {
            return self.operator_call(name, &[operand], span);
        }
        let (written_type, numeric) = (self.program[operand].ty, self.operand_type(operand, op.spelling(), span)?);
        if self.is_scoped_enum(operand) || (op == ast::UnaryOp::BitNot && numeric.scalar.is_float()) {
            fail!(
                self,
                Code::InvalidOperands,
                span,
                "`{}` cannot be applied to {}",
                op.spelling(),
                self.show(written_type)
            );
        }
        let scalar = if op == ast::UnaryOp::Not { ScalarType::Bool } else { bool_as_int(numeric.scalar) };
        let ty = TypeId::new(scalar, numeric.shape);
        let operand = self.convert(operand, ty)?;
        let operation = if op == ast::UnaryOp::Neg { UnaryOp::Neg } else { UnaryOp::Not };
        let result = match self.program.folded(operand) {
            _ if op == ast::UnaryOp::Plus => operand,
            Some(number) => self.program.number(eval::unary(operation, number), ty, span),
            None => self.program.value(ExprKind::Unary(operation, operand), ty, span),
        };
        let keeps_enum = written_type.numeric().is_none() && op != ast::UnaryOp::Not;
        Ok(if keeps_enum { self.program.convert_numeric(Conversion::Leading, result, written_type) } else { result })
    }

    #[inline(never)]
    pub(super) fn chain(&mut self, first: Id<ast::Expr>, rest: List<ast::Operation>) -> Checked<ExprId> {
        let start = self.ast[first].span;
        let (mut result, mut previous) = (self.expr(first), None);
        for step in rest {
            let ast::Operation { op, span, operand } = self.ast[step];
            let right = self.expr(operand);
            result = result.and_then(|left| self.binary(op, left, right?, span));
            if let Ok(id) = result {
                self.program.exprs[id].span = start.to(self.ast[operand].span);
                if matches!(classify(op), Class::Bitwise(_) | Class::Shift(_) | Class::Logical(_)) {
                    self.lint_precedence(previous, self.ast[step], id);
                }
            }
            previous = Some(op);
        }
        result
    }

    fn binary(&mut self, op: ast::BinaryOp, left: ExprId, right: ExprId, span: Span) -> Checked<ExprId> {
        if let Class::Arithmetic(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)) = classify(op)
            && let Some(ty) = self.plain_operands(left, right)
        {
            let (left, right) = (self.convert(left, ty)?, self.convert(right, ty)?);
            return Ok(self.arithmetic(op, left, right, span));
        }
        self.any_binary(op, left, right, span)
    }

    #[inline(never)]
    fn any_binary(&mut self, op: ast::BinaryOp, left: ExprId, right: ExprId, span: Span) -> Checked<ExprId> {
        let class = classify(op);
        let may_be_overloaded = self.is_struct(left) || (self.is_struct(right) && self.since(LanguageVersion::V202x));
        if may_be_overloaded && (op != ast::BinaryOp::Comma || self.has_operator(left, op.function_name())) {
            return self.operator_call(op.function_name(), &[left, right], span);
        } else if let Class::Comma = class {
            let first = self.program.discarded(left);
            return Ok(self.program.value(ExprKind::Comma(first, right), self.program[right].ty, span));
        }
        let (a, b) = (self.operand_type(left, op.spelling(), span)?, self.operand_type(right, op.spelling(), span)?);
        let scalar = self.operation_scalar(op, (left, a.scalar), (right, b.scalar), span)?;
        let ty = TypeId::new(scalar, common_shape(a.shape, b.shape).unwrap_or(a.shape));
        let shared_enum =
            Some(self.program[left].ty).filter(|&own| own.numeric().is_none() && own == self.program[right].ty);
        if let Class::Logical(_) = class
            && self.since(LanguageVersion::V2021)
            && (a.shape.count() > 1 || b.shape.count() > 1)
        {
            let error = Diagnostic::error(
                Code::InvalidOperands,
                span,
                format!("`{}` takes scalars, since it short-circuits", op.spelling()),
            );
            let intrinsic = if op == ast::BinaryOp::And { "and" } else { "or" };
            return Err(self.report(error.help(format!("use `{intrinsic}(a, b)` for vectors"))));
        }
        let (left, right) = (self.convert_operand(left, ty)?, self.convert_operand(right, ty)?);
        Ok(match class {
            Class::Compare(op) => self.comparison(op, left, right, span),
            Class::Logical(op) if self.since(LanguageVersion::V2021) => self.short_circuit(op, left, right, span),
            Class::Arithmetic(op) | Class::Bitwise(op) | Class::Shift(op) | Class::Logical(op) => {
                let result = self.arithmetic(op, left, right, span);
                // DXC keeps the type, which is what lets flags be combined without a cast.
                let kept = shared_enum.filter(|_| scalar != ScalarType::Bool).unwrap_or(ty);
                self.program.convert_numeric(Conversion::Leading, result, kept)
            }
            Class::Comma => unreachable!("handled above"),
        })
    }

    /// The type of the commonest operands, for which no rule has to be weighed: both of one numeric type, or one a
    /// scalar of the other's element type or a literal that fits it.
    #[inline]
    fn plain_operands(&self, left: ExprId, right: ExprId) -> Option<TypeId> {
        let (a, b) = (self.program[left].ty, self.program[right].ty);
        let yields = |small: Numeric, large: Numeric| {
            small.shape == Shape::Scalar
                && (small.scalar == large.scalar || (small.scalar.is_literal() && large.scalar == ScalarType::Float))
        };
        match (a.numeric()?, b.numeric()?) {
            (first, second) if first.scalar == ScalarType::Bool || second.scalar == ScalarType::Bool => None,
            (first, second) if a == b || yields(second, first) => Some(a),
            (first, second) => {
                (yields(first, second) && !matches!(second.shape, Shape::Vector(1) | Shape::Matrix { .. })).then_some(b)
            }
        }
    }

    fn arithmetic(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let folded = self.program.folded(left).zip(self.program.folded(right)).and_then(|(a, b)| fold_binary(op, a, b));
        self.program.value(
            folded.map_or(ExprKind::Binary(op, left, right), ExprKind::Constant),
            self.program[left].ty,
            span,
        )
    }

    /// The element type in which a binary operator works.
    pub(super) fn operation_scalar(
        &mut self,
        op: ast::BinaryOp,
        (left, a): (ExprId, ScalarType),
        (right, b): (ExprId, ScalarType),
        span: Span,
    ) -> Checked<ScalarType> {
        let (class, types) = (classify(op), [left, right].map(|id| self.program[id].ty));
        let is_refused = match class {
            Class::Compare(_) if types[0] == types[1] => false,
            Class::Bitwise(_) | Class::Shift(_) if a.is_float() || b.is_float() => true,
            _ => self.is_scoped_enum(left) || self.is_scoped_enum(right),
        };
        if is_refused {
            fail!(
                self,
                Code::InvalidOperands,
                span,
                "`{}` cannot be applied to {} and {}",
                op.spelling(),
                self.show(types[0]),
                self.show(types[1])
            );
        }
        let shared_enum = self.program.types.as_enum(types[0]).filter(|_| types[0] == types[1]);
        let unpromoted = shared_enum.filter(|_| self.dialect.has(Legacy::EnumPromotion));
        let (a, b) = unpromoted.map_or((a, b), |it| (it.underlying, it.underlying));
        let is_scalar = |ty: TypeId| ty.numeric().is_none_or(|numeric| numeric.shape == Shape::Scalar);
        let common = if types.into_iter().all(is_scalar) { a.legacy_common(b) } else { a.common(b) };
        let scalar = match class {
            Class::Logical(_) => ScalarType::Bool,
            Class::Compare(CompareOp::Eq | CompareOp::Ne) => common,
            Class::Shift(_) if a.is_literal() && !b.is_literal() => {
                let guess = if b == ScalarType::Uint { b } else { ScalarType::Int };
                let warning = format!("a literal that is shifted by a variable is taken as `{}`", guess.name());
                self.report(
                    Diagnostic::warning(warnings::LITERAL_SHIFT, span, warning).help("give the literal a suffix"),
                );
                guess
            }
            Class::Shift(_) => bool_as_int(a),
            _ => bool_as_int(common),
        };
        match (class, scalar) {
            (Class::Arithmetic(BinaryOp::Rem), ScalarType::Double) => {
                fail!(self, Code::InvalidOperands, span, "`%` cannot be applied to `double`")
            }
            (Class::Arithmetic(BinaryOp::Div | BinaryOp::Rem), ScalarType::Min12Int | ScalarType::Min16Int) => {
                fail!(self, Code::InvalidOperands, span, "`min16int` cannot be divided; use `int` or `min16uint`")
            }
            _ => Ok(scalar),
        }
    }

    fn comparison(&mut self, op: CompareOp, mut left: ExprId, mut right: ExprId, span: Span) -> ExprId {
        let ty = self.program[left].ty;
        if let Some((a, b)) = self.program.folded(left).zip(self.program.folded(right)) {
            return self.program.number(Number::bool(eval::compare(op, a, b)), TypeId::BOOL, span);
        }
        if let Some(literal) = ty.numeric().map(|numeric| numeric.scalar).filter(|scalar| scalar.is_literal()) {
            let scalar = match (
                self.program.smallest_fitting_type(left, literal),
                self.program.smallest_fitting_type(right, literal),
            ) {
                (a, b) if a == b => a,
                _ => ScalarType::Int64,
            };
            (left, right) = (self.program.concretize(left, scalar), self.program.concretize(right, scalar));
        }
        self.program.value(ExprKind::Compare(op, left, right), ty.with_scalar(ScalarType::Bool), span)
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let [left, right] = [left, right].map(|id| self.program.convert_numeric(Conversion::Leading, id, TypeId::BOOL));
        match (self.program.folded(left), self.program.folded(right)) {
            (Some(first), _) if first.is_true() == (op == BinaryOp::Or) => left,
            (Some(_), Some(_)) => right,
            _ => self.program.value(ExprKind::ShortCircuit(op, left, right), TypeId::BOOL, span),
        }
    }

    pub(super) fn conditional(
        &mut self,
        [condition, then, otherwise]: [Id<ast::Expr>; 3],
        span: Span,
    ) -> Checked<ExprId> {
        let (condition, then, otherwise) = (self.expr(condition), self.expr(then), self.expr(otherwise));
        let (condition, then, otherwise) = (condition?, then?, otherwise?);
        let known = self.program.folded(condition).map(Number::is_true);
        let tested = self.operand_type(condition, "?:", span)?.shape;
        let short_circuits = self.since(LanguageVersion::V2021);
        if short_circuits && tested.count() > 1 {
            let error = Diagnostic::error(
                Code::InvalidOperands,
                span,
                "the condition of `?:` must be a scalar, since it short-circuits",
            );
            return Err(self.report(error.help("use `select(condition, a, b)` for vectors")));
        }
        let ty = self.choice_type(then, otherwise, tested, span)?;
        let (then, otherwise) = (self.convert(then, ty)?, self.convert(otherwise, ty)?);
        let is_lazy = short_circuits || ty == TypeId::VOID;
        let mask = ty.numeric().filter(|_| !is_lazy).map_or(Shape::Scalar, |numeric| numeric.shape);
        let condition = self.convert(condition, TypeId::new(ScalarType::Bool, mask))?;
        Ok(match (known, self.program.folded(then).zip(self.program.folded(otherwise))) {
            (Some(holds), Some((a, b))) => self.program.number(if holds { a } else { b }, ty, span),
            _ if is_lazy => self.program.value(ExprKind::Conditional { condition, then, otherwise }, ty, span),
            _ => self.program.value(ExprKind::Select { condition, then, otherwise }, ty, span),
        })
    }

    fn choice_type(&mut self, then: ExprId, otherwise: ExprId, tested: Shape, span: Span) -> Checked<TypeId> {
        let (first, second) = (self.program[then].ty, self.program[otherwise].ty);
        let numerics = self.program.types.promoted(first).zip(self.program.types.promoted(second));
        let ty = match numerics {
            Some((a, b)) if first != second || tested.count() > 1 => common_shape(a.shape, b.shape).and_then(|shape| {
                let shape = if shape.count() == 1 && tested.count() > 1 { tested } else { shape };
                (tested.count() == 1 || tested.extents() == shape.extents())
                    .then(|| TypeId::new(a.scalar.common(b.scalar), shape))
            }),
            _ if tested.count() > 1 || first == TypeId::STRING => None,
            _ if self.routes().implicit(second, first).is_some() => Some(first),
            _ => self.routes().implicit(first, second).map(|_| second),
        };
        match ty {
            Some(ty) => Ok(ty),
            None => fail!(
                self,
                Code::InvalidOperands,
                span,
                "`?:` cannot choose between {} and {} here",
                self.show(first),
                self.show(second)
            ),
        }
    }
}
