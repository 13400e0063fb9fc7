//! The operations that need only the values of their operands.

use crate::number::{Class, Operator, Scalar};
use crate::program::{Expr, ExprKind};
use crate::types::{Shape, Type};

pub fn convert(from: &Type, to: &Type, value: &[i128]) -> Option<Vec<i128>> {
    let source = |index: usize| match (from, to) {
        _ if value.len() == 1 => 0,
        (&Type::Numeric(_, Shape::Matrix(_, wide)), &Type::Numeric(_, Shape::Matrix(_, narrow))) => {
            index / narrow * wide + index % narrow
        }
        _ => index,
    };
    let sources = from.leaves();
    to.leaves().iter().enumerate().map(|(at, leaf)| leaf.convert(sources[source(at)], value[source(at)])).collect()
}

pub fn compute(expr: &Expr, values: &[Vec<i128>]) -> Option<Vec<i128>> {
    let first = &expr.operands[0].ty;
    let scalar = expr.ty.leaves()[0];
    let each = |apply: &dyn Fn(&[i128]) -> Option<i128>| {
        (0..values[0].len()).map(|at| apply(&values.iter().map(|value| value[at]).collect::<Vec<_>>())).collect()
    };
    match expr.kind {
        ExprKind::Negate => each(&|x| scalar.fit(-x[0])),
        ExprKind::Not if scalar.class == Class::Bool => each(&|x| Some(1 - x[0])),
        ExprKind::Not => each(&|x| scalar.fit(!x[0])),
        ExprKind::Binary(operator) => each(&|x| scalar.apply(operator, x[0], x[1])),
        ExprKind::Compare(_, holds) => each(&|x| Some(holds(&x[0], &x[1]).into())),
        ExprKind::Select => each(&|x| Some(if x[0] != 0 { x[1] } else { x[2] })),
        ExprKind::Componentwise(intrinsic) => each(&|x| (intrinsic.apply)(scalar, x)),
        ExprKind::Any => Some(vec![values[0].iter().any(|&x| x != 0).into()]),
        ExprKind::All => Some(vec![values[0].iter().all(|&x| x != 0).into()]),
        ExprKind::Dot => product(scalar, &values[0], &values[1], values[0].len()),
        ExprKind::Product => product(scalar, &values[0], &values[1], first.numeric()?.1.extents().1),
        ExprKind::Transpose => {
            let (rows, columns) = first.numeric()?.1.extents();
            Some((0..rows * columns).map(|at| values[0][at % rows * columns + at / rows]).collect())
        }
        ExprKind::Cast { .. } => convert(first, &expr.ty, &values[0]),
        _ => {
            let sources = expr.operands.iter().flat_map(|operand| operand.ty.leaves()).zip(values.concat());
            expr.ty.leaves().into_iter().zip(sources).map(|(leaf, (from, value))| leaf.convert(from, value)).collect()
        }
    }
}

/// The product of two matrices, of which the left has `inner` columns and the right as many rows.
fn product(scalar: Scalar, left: &[i128], right: &[i128], inner: usize) -> Option<Vec<i128>> {
    let columns = right.len() / inner;
    let element = |at: usize| {
        (0..inner).try_fold(0, |sum, k| {
            let term =
                scalar.apply(Operator::Mul, left[at / columns * inner + k], right[k * columns + at % columns])?;
            scalar.apply(Operator::Add, sum, term)
        })
    };
    (0..left.len() / inner * columns).map(element).collect()
}
