//! Evaluating constant expressions.
//!
//! Operations on scalar constants are folded as they are built. Vectors, arrays and structs are evaluated here, and
//! only where the language asks for a constant.

use hilsa_core::{Code, op::BinaryOp};
use hilsa_core::{Id, Number, eval};
use hilsa_syntax::ast;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Checked, Checker, fail};
use crate::{ExprId, ExprKind, ExprList, GlobalId, LocalId, Program, Shape, Type, TypeId, builtins};

/// How many expressions and components one evaluation may visit. A larger constant is left to the optimiser.
const MAX_STEPS: u64 = 1 << 16;
const MAX_DEPTH: u32 = 256;

/// The leaves of a value.
type Leaves = SmallVec<[Number; 4]>;

/// The initializers of `const` variables.
#[derive(Clone, Default)]
pub struct Constants {
    pub locals: FxHashMap<LocalId, ExprId>,
    pub globals: FxHashMap<GlobalId, ExprId>,
}

impl Constants {
    pub fn evaluate(&self, program: &Program, id: ExprId) -> Option<Leaves> {
        Evaluator { program, constants: self, steps: 0, depth: 0 }.value(id)
    }
}

struct Evaluator<'a> {
    program: &'a Program,
    constants: &'a Constants,
    steps: u64,
    depth: u32,
}

impl Checker<'_> {
    /// The value of a constant scalar or enum.
    pub(super) fn constant(&self, id: ExprId) -> Option<Number> {
        match self.program[id].kind {
            ExprKind::Constant(number) => Some(number),
            _ if self.program.types.arithmetic(self.program[id].ty)?.shape == Shape::Scalar => {
                Some(self.constants.evaluate(&self.program, id)?[0])
            }
            _ => None,
        }
    }

    /// The value of an expression that must be a constant integer, being `what`.
    pub(super) fn integral_value(&mut self, id: ExprId, what: &str) -> Checked<Number> {
        let (ty, span) = (self.program[id].ty, self.program[id].span);
        if self.program.types.integral_scalar(ty).is_none() {
            fail!(self, Code::TypeMismatch, span, "{what} must be an integer, not {}", self.show(ty));
        }
        match self.constant(id) {
            Some(number) => Ok(number),
            None => fail!(self, Code::NotConstant, span, "{what} must be a constant"),
        }
    }

    pub(super) fn integer_constant(&mut self, written: Id<ast::Expr>, what: &str) -> Checked<i64> {
        let value = self.expr(written)?;
        Ok(self.integral_value(value, what)?.to_i64())
    }
}

impl Evaluator<'_> {
    fn value(&mut self, id: ExprId) -> Option<Leaves> {
        let ty = self.program[id].ty;
        self.steps = self.steps.saturating_add(self.program.types.leaf_count(ty).max(1));
        if self.steps > MAX_STEPS || self.depth >= MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let value = self.compute(id, ty);
        self.depth -= 1;
        value
    }

    fn compute(&mut self, id: ExprId, ty: TypeId) -> Option<Leaves> {
        let Self { program, constants, .. } = *self;
        match program[id].kind {
            ExprKind::Constant(number) => Some(smallvec![number]),
            ExprKind::Local(local) => self.value(*constants.locals.get(&local)?),
            ExprKind::Global(global) => self.value(*constants.globals.get(&global)?),
            ExprKind::Field { base, slot } => self.field(base, slot, ty),
            ExprKind::Index { base, index } => {
                let position = u64::try_from(self.value(index)?[0].to_i64()).ok()?;
                self.part(base, position.checked_mul(program.types.leaf_count(ty))?, ty)
            }
            ExprKind::Swizzle { base, components } => {
                let whole = self.value(base)?;
                Some(components.positions().iter().map(|&position| whole[usize::from(position)]).collect())
            }
            ExprKind::Unary(op, operand) => {
                Some(self.value(operand)?.iter().map(|&part| eval::unary(op, part)).collect())
            }
            ExprKind::Binary(op, left, right) => self.zip(left, right, |a, b| fold_binary(op, a, b)),
            ExprKind::ShortCircuit(op, left, right) => {
                let first = self.value(left)?;
                if first[0].is_true() == (op == BinaryOp::Or) { Some(first) } else { self.value(right) }
            }
            ExprKind::Compare(op, left, right) => {
                self.zip(left, right, |a, b| Some(Number::bool(eval::compare(op, a, b))))
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let chosen = if self.value(condition)?[0].is_true() { then } else { otherwise };
                self.value(chosen)
            }
            ExprKind::Select { condition, then, otherwise } => {
                let (conditions, then, otherwise) = (self.value(condition)?, self.value(then)?, self.value(otherwise)?);
                let pairs = then.iter().zip(&otherwise).zip(conditions.iter().cycle());
                Some(pairs.map(|((&a, &b), condition)| if condition.is_true() { a } else { b }).collect())
            }
            ExprKind::Convert(conversion, operand) => {
                let (from, to) =
                    (program.types.arithmetic(program[operand].ty)?.shape, program.types.arithmetic(ty)?.shape);
                let source = self.value(operand)?;
                self.converted((0..to.count()).map(|index| source[usize::from(conversion.source(from, to, index))]), ty)
            }
            ExprKind::Flatten(operands) => {
                let values = self.all(operands)?;
                self.converted(values.into_iter().flatten(), ty)
            }
            ExprKind::Fill(operand) => {
                let value = self.value(operand)?[0];
                self.converted(std::iter::repeat(value), ty)
            }
            ExprKind::Builtin(call, arguments) => {
                let values = self.all(arguments)?;
                builtins::fold(call, &values.iter().map(|value| &value[..]).collect::<Vec<_>>(), ty)
            }
            _ => None,
        }
    }

    fn all(&mut self, list: ExprList) -> Option<Vec<Leaves>> {
        self.program[list].iter().map(|&id| self.value(id)).collect()
    }

    fn zip(&mut self, left: ExprId, right: ExprId, op: impl Fn(Number, Number) -> Option<Number>) -> Option<Leaves> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        left.iter().zip(&right).map(|(&a, &b)| op(a, b)).collect()
    }

    fn converted(&self, leaves: impl Iterator<Item = Number>, ty: TypeId) -> Option<Leaves> {
        let types = &self.program.types;
        types
            .leaves(ty)
            .zip(leaves)
            .map(|(to, leaf)| Some(leaf.convert(types.arithmetic(to)?.scalar.machine())))
            .collect()
    }

    fn field(&mut self, base: ExprId, slot: u32, ty: TypeId) -> Option<Leaves> {
        let types = &self.program.types;
        let Type::Struct(id) = types.get(self.program[base].ty) else { return None };
        let record = &types.structs[id];
        let before = record.fields.iter().take_while(|field| field.slot < slot).map(|field| field.ty);
        let start = record.base.filter(|_| slot > 0).into_iter().chain(before).map(|part| types.leaf_count(part)).sum();
        self.part(base, start, ty)
    }

    fn part(&mut self, whole: ExprId, start: u64, ty: TypeId) -> Option<Leaves> {
        let count = self.program.types.leaf_count(ty) as usize;
        Some(self.value(whole)?.get(start as usize..)?.get(..count)?.into())
    }
}

/// An integer division by zero is no constant.
pub fn fold_binary(op: BinaryOp, left: Number, right: Number) -> Option<Number> {
    let divides_by_zero = matches!(op, BinaryOp::Div | BinaryOp::Rem) && !right.scalar().is_float() && !right.is_true();
    if divides_by_zero { None } else { eval::binary(op, left, right) }
}
