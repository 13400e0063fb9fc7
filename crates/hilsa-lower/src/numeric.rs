//! Scalars, vectors and matrices: taking them apart, putting them together, and converting them.

use hilsa_core::Scalar;
use hilsa_core::op::BinaryOp;
use hilsa_ir::{Builder, Value, Values};
use hilsa_sema::{Conversion, Shape, TypeId};
use smallvec::{SmallVec, smallvec};

use crate::context::Lowerer;

pub type Components = SmallVec<[Value; 16]>;

impl<'a> Lowerer<'a, '_> {
    /// The rows of a matrix of at least two by two. Any other numeric value is its own only row.
    pub fn rows(&mut self, value: Value) -> Values {
        if self.b.type_of(value).numeric().is_some() { smallvec![value] } else { self.b.parts(value) }
    }

    /// The inverse of [`rows`](Self::rows).
    pub fn join_rows(&mut self, rows: &[Value]) -> Value {
        let row = self.b.type_of(rows[0]);
        let ty = self.b.pool.matrix(row.component(), rows.len() as u16, row.lanes());
        self.b.construct(ty, rows)
    }

    /// Applies an operation on scalars and vectors to operands of one shape, row by row if they are matrices.
    pub fn map_rows(&mut self, operands: &[Value], mut op: impl FnMut(&mut Builder<'a>, &[Value]) -> Value) -> Value {
        let ty = self.b.type_of(operands[0]);
        let Some(count) = self.b.pool.part_count(ty).filter(|_| ty.numeric().is_none()) else {
            return op(&mut self.b, operands);
        };
        let row = |index| {
            let rows: Values = operands.iter().map(|&operand| self.b.extract(operand, index)).collect();
            op(&mut self.b, &rows)
        };
        let rows: Values = (0..count).map(row).collect();
        self.join_rows(&rows)
    }

    /// The scalars of a numeric value, a matrix's by rows.
    pub fn components(&mut self, value: Value) -> Components {
        self.rows(value).into_iter().flat_map(|row| self.b.parts(row)).collect()
    }

    /// The inverse of [`components`](Self::components).
    pub fn assemble(&mut self, shape: Shape, components: &[Value]) -> Value {
        let rows: Values = components.chunks(row_length(shape).into()).map(|row| self.b.vector(row)).collect();
        self.join_rows(&rows)
    }

    /// The components at up to four positions of a value of this shape, as a scalar or vector.
    pub fn pick(&mut self, value: Value, shape: Shape, positions: &[u8]) -> Value {
        let length = row_length(shape);
        if length == shape.count() {
            return self.b.swizzle(value, positions);
        }
        let component = |&position: &u8| {
            let position = u16::from(position);
            let row = self.b.extract(value, (position / length).into());
            self.b.extract(row, (position % length).into())
        };
        let components: Values = positions.iter().map(component).collect();
        self.b.vector(&components)
    }

    /// Casts each component of a numeric value.
    pub fn cast(&mut self, value: Value, to: Scalar) -> Value {
        let ty = self.b.type_of(value);
        let row = if ty.numeric().is_some() { ty } else { self.b.pool.part(ty, 0) };
        if row.component() == to { value } else { self.map_rows(&[value], |b, row| b.convert(row[0], to)) }
    }

    pub fn convert(&mut self, value: Value, from: TypeId, to: TypeId, conversion: Conversion) -> Value {
        let types = &self.program.types;
        let (Some(from), Some(to)) = (types.arithmetic(from), types.arithmetic(to)) else { return value };
        if conversion == Conversion::Splat {
            let component = self.cast(value, to.scalar.machine());
            return self.broadcast(component, to.shape);
        }
        let reshaped = self.reshape(value, from.shape, to.shape, conversion);
        self.cast(reshaped, to.scalar.machine())
    }

    /// A value of this shape with one scalar in every component.
    pub fn broadcast(&mut self, component: Value, shape: Shape) -> Value {
        let length = row_length(shape);
        let row = self.b.splat(component, length);
        self.join_rows(&[row; 4][..(shape.count() / length).into()])
    }

    fn reshape(&mut self, value: Value, from: Shape, to: Shape, conversion: Conversion) -> Value {
        if from.extents() == to.extents() {
            return value;
        }
        let length = row_length(to);
        if conversion == Conversion::Corner && length == to.extents().1 && row_length(from) < from.count() {
            let rows = self.rows(value);
            let rows: Values = rows[..to.extents().0.into()].iter().map(|&row| self.b.truncate(row, length)).collect();
            return self.join_rows(&rows);
        }
        if row_length(from) == from.count() && length == to.count() {
            return self.b.truncate(value, length);
        }
        if length > 4 {
            let components = self.components(value);
            return self.b.vector(&components[..length.into()]);
        }
        let positions: SmallVec<[u8; 16]> =
            (0..to.count()).map(|index| conversion.source(from, to, index) as u8).collect();
        let rows: Values = positions.chunks(length.into()).map(|row| self.pick(value, from, row)).collect();
        self.join_rows(&rows)
    }

    /// A binary operator of the language, in which only the low bits of a shift's amount count.
    pub fn operate(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.map_rows(&[left, right], |b, rows| {
            let right = match op {
                BinaryOp::Shl | BinaryOp::Shr => {
                    b.binary_int(BinaryOp::And, rows[1], i64::from(b.type_of(rows[0]).component().bits() - 1))
                }
                _ => rows[1],
            };
            b.binary(op, rows[0], right)
        })
    }
}

/// The length of the vectors that the IR holds a shape in. A single column is one vector.
pub fn row_length(shape: Shape) -> u16 {
    match shape.extents() {
        (rows, 1) => rows,
        (_, columns) => columns,
    }
}
