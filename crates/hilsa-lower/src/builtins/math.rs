//! The intrinsics that are one operation on numbers, once the shapes that the IR lacks are seen to.

use hilsa_core::op::{BinaryOp, CompareOp, MathOp, WaveOp};
use hilsa_core::{Legacy, Number, Scalar};
use hilsa_ir::{self as ir, Builder, Op, Value, Values};
use hilsa_sema::{Shape, TypeId};

use super::values;
use crate::call::Argument;
use crate::context::Lowerer;
use crate::numeric::Components;

impl Lowerer<'_, '_> {
    pub(super) fn math(&mut self, op: MathOp, arguments: &[Argument], result: TypeId) -> Value {
        let operands = values(arguments);
        let (first, (scalar, shape)) = (operands[0], self.arithmetic(arguments[0].place.ty));
        match op {
            MathOp::Abs if scalar.is_unsigned() => first,
            MathOp::Sign => self.map_rows(&operands, |b, row| sign(b, row[0])),
            MathOp::Pow => {
                let fxc_components = self.cx.dialect.has(Legacy::PowMultiplies).then(|| shape.count() as u32);
                self.map_rows(&operands, |b, row| power(b, row[0], row[1], fxc_components))
            }
            MathOp::Any | MathOp::All => self.quantify(op, first),
            MathOp::Dot => dot(&mut self.b, first, operands[1]),
            MathOp::MatrixProduct => self.matrix_product(arguments, result),
            MathOp::Transpose => self.transpose(first, shape),
            MathOp::Determinant if shape.count() == 1 => first,
            MathOp::Determinant => self.b.math(op, &operands),
            MathOp::UnpackBytes => self.each_row(Op::Math(op), arguments, result),
            _ => self.map_rows(&operands, |b, rows| b.math(op, rows)),
        }
    }

    pub(super) fn scaled_binary(&mut self, op: BinaryOp, arguments: &[Argument], result: TypeId) -> Value {
        let shape = self.arithmetic(result).1;
        let [left, right] = [0, 1].map(|position| {
            let value = arguments[position].value();
            if self.b.type_of(value).is_scalar() { self.broadcast(value, shape) } else { value }
        });
        self.operate(op, left, right)
    }

    pub(super) fn bitcast(&mut self, value: Value, result: TypeId) -> Value {
        let scalar = self.arithmetic(result).0;
        self.map_rows(&[value], |b, row| b.bitcast(row[0], b.type_of(row[0]).with_component(scalar)))
    }

    pub(super) fn choose(&mut self, arguments: &[Argument]) -> Value {
        let [condition, then, otherwise] = [0, 1, 2].map(|position| arguments[position].value());
        self.select(condition, then, otherwise)
    }

    pub(super) fn wave(&mut self, op: WaveOp, arguments: &[Argument], result: TypeId) -> Value {
        if op != WaveOp::Match {
            return self.each_row(Op::Wave(op), arguments, result);
        }
        let (rows, mask) = (self.rows(arguments[0].value()), self.ty(result));
        let masks: Values = rows.into_iter().map(|row| self.b.emit(Op::Wave(op), mask, &[row])).collect();
        reduce(&mut self.b, BinaryOp::And, &masks)
    }

    /// `any` or `all` of Booleans in any shape.
    pub(super) fn quantify(&mut self, op: MathOp, truths: Value) -> Value {
        let rows = self.rows(truths);
        let row = reduce(&mut self.b, if op == MathOp::Any { BinaryOp::Or } else { BinaryOp::And }, &rows);
        if self.b.type_of(row).is_scalar() { row } else { self.b.math(op, &[row]) }
    }

    pub(super) fn transpose(&mut self, matrix: Value, shape: Shape) -> Value {
        let (rows, columns) = shape.extents();
        match self.b.pool.ty(self.b.type_of(matrix)) {
            ir::Type::Matrix { .. } => self.b.math(MathOp::Transpose, &[matrix]),
            ir::Type::Array(..) => {
                let all = self.components(matrix);
                let column = |first| all.iter().copied().skip(first).step_by(columns.into());
                let flipped: Components = (0..columns.into()).flat_map(column).collect();
                self.assemble(Shape::Matrix { rows: columns, columns: rows }, &flipped)
            }
            _ => matrix,
        }
    }

    fn matrix_product(&mut self, arguments: &[Argument], result: TypeId) -> Value {
        let (left, right) = (arguments[0].value(), arguments[1].value());
        let (scalar, left_shape) = self.arithmetic(arguments[0].place.ty);
        let inner = left_shape.extents().1;
        let columns = self.arithmetic(arguments[1].place.ty).1.count() / inner;
        let shape = self.arithmetic(result).1;
        if shape.count() == 1 {
            return dot(&mut self.b, left, right);
        }
        if scalar.is_float() && inner > 1 {
            return self.b.math(MathOp::MatrixProduct, &[left, right]);
        }
        let (left, right) = (self.components(left), self.components(right));
        let right_rows: Values = right.chunks(columns.into()).map(|row| self.b.vector(row)).collect();
        let rows: Values = left.chunks(inner.into()).map(|row| weighted_sum(&mut self.b, row, &right_rows)).collect();
        self.join_rows(&rows)
    }
}

fn reduce(b: &mut Builder, op: BinaryOp, operands: &[Value]) -> Value {
    operands[1..].iter().fold(operands[0], |so_far, &next| b.binary(op, so_far, next))
}

fn dot(b: &mut Builder, left: Value, right: Value) -> Value {
    if b.type_of(left).is_scalar() { b.binary(BinaryOp::Mul, left, right) } else { b.math(MathOp::Dot, &[left, right]) }
}

fn weighted_sum(b: &mut Builder, weights: &[Value], rows: &[Value]) -> Value {
    let lanes = b.type_of(rows[0]).lanes();
    let first = b.splat(weights[0], lanes);
    let first = b.binary(BinaryOp::Mul, first, rows[0]);
    weights.iter().zip(rows).skip(1).fold(first, |sum, (&weight, &row)| {
        let weight = b.splat(weight, lanes);
        b.math(MathOp::Mad, &[weight, row, sum])
    })
}

fn sign(b: &mut Builder, x: Value) -> Value {
    let ty = b.type_of(x);
    let sign = if ty.component().is_unsigned() {
        let zero = b.zero(ty);
        b.compare(CompareOp::Ne, x, zero)
    } else {
        b.math(MathOp::Sign, &[x])
    };
    b.convert(sign, Scalar::I32)
}

/// DXC squares by multiplying, and shaders have come to rely on that for a negative base. Where it follows FXC, it
/// multiplies whenever that is no dearer than the logarithms and exponentials of `fxc_components` numbers.
fn power(b: &mut Builder, base: Value, exponent: Value, fxc_components: Option<u32>) -> Value {
    let whole = b.function.constant(exponent).and_then(|known| {
        let first = b.pool.lane(known, 0)?.to_f64();
        let is_repeated =
            (1..b.type_of(exponent).lanes()).all(|lane| b.pool.lane(known, lane).map(Number::to_f64) == Some(first));
        (is_repeated && first == f64::from(first as i32)).then_some(first as i32)
    });
    let is_cheap = |&whole: &i32| {
        let products =
            (whole.unsigned_abs().checked_ilog2()).map_or(0, |log| log + whole.unsigned_abs().count_ones() - 1);
        whole == 2 || fxc_components.is_some_and(|count| products <= if whole < 0 { count + 1 } else { 2 * count + 1 })
    };
    let Some(whole) = whole.filter(is_cheap) else { return b.math(MathOp::Pow, &[base, exponent]) };
    let (mut product, mut square, mut rest) = (None, base, whole.unsigned_abs());
    while rest > 0 {
        if rest & 1 != 0 {
            product = Some(product.map_or(square, |so_far| b.binary(BinaryOp::Mul, so_far, square)));
        }
        rest >>= 1;
        if rest > 0 {
            square = b.binary(BinaryOp::Mul, square, square);
        }
    }
    match product {
        Some(product) if whole > 0 => product,
        _ => {
            let one = b.float(b.type_of(base), 1.0);
            product.map_or(one, |product| b.binary(BinaryOp::Div, one, product))
        }
    }
}
