//! Reads and writes values of any type in a byte-address buffer, one run of adjacent numbers at a time.

use hilsa_core::op::BinaryOp;
use hilsa_core::{Majorness, Scalar};
use hilsa_interface::{MatrixLayout, View};
use hilsa_ir::{self as ir, Op, Value};
use hilsa_sema::{Shape, TypeId};

use crate::call::Argument;
use crate::context::Lowerer;

/// Where a part of the value lies.
#[derive(Clone, Copy)]
struct ByteLocation<'a> {
    buffer: &'a Argument,
    /// The offset of the whole value.
    base: Value,
    offset: u32,
    view: View,
}

impl ByteLocation<'_> {
    /// One of the runs that a matrix is stored as.
    fn run(self, matrix: MatrixLayout, index: u32) -> Self {
        let view = View::Vector { scalar: matrix.scalar, lanes: matrix.vectors().1, stride: matrix.scalar.bytes() };
        Self { offset: self.offset + index * matrix.stride, view, ..self }
    }

    /// The type that one access reads or writes here, if one is enough.
    fn stored_type(self) -> Option<ir::TypeId> {
        let (scalar, lanes) = match self.view {
            View::Scalar(scalar) => (scalar, 1),
            View::Vector { scalar, lanes, stride } if stride == scalar.bytes() => (scalar, lanes),
            _ => return None,
        };
        Some(ir::TypeId::vector(if scalar == Scalar::Bool { Scalar::U32 } else { scalar }, lanes))
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn byte_pointer(&mut self, buffer: &Argument, offset: Value, pointee: ir::TypeId) -> Value {
        let space = self.space_of(buffer);
        let ty = self.b.pool.pointer(space, pointee);
        self.b.emit(Op::BytePointer, ty, &[buffer.value(), offset])
    }

    /// `arguments` are the offset and perhaps an output for the status, which is that of the last run.
    pub(super) fn load_bytes(&mut self, buffer: &Argument, arguments: &[Argument], ty: TypeId) -> Value {
        let Some(at) = self.byte_location(buffer, arguments[0].value(), ty) else { return self.undefined(ty) };
        hilsa_describe::check_load(self.cx.dialect.target, at.view, self.b.location.span, self.cx.diagnostics);
        let ty = self.ty(ty);
        self.read(at, ty, arguments.get(1))
    }

    /// `arguments` are the offset and the value.
    pub(super) fn store_bytes(&mut self, buffer: &Argument, arguments: &[Argument], ty: TypeId) {
        if let Some(at) = self.byte_location(buffer, arguments[0].value(), ty) {
            self.write(at, arguments[1].value());
        }
    }

    fn byte_location<'a>(&mut self, buffer: &'a Argument, base: Value, ty: TypeId) -> Option<ByteLocation<'a>> {
        let leaves = u32::try_from(self.program.types.leaf_count(ty)).unwrap_or(u32::MAX);
        self.can_expand(leaves).then(|| {
            let layout = self.cx.description.byte_layout(self.program, ty, self.b.location.span, self.cx.diagnostics);
            ByteLocation { buffer, base, offset: 0, view: self.cx.description.interface.layouts.view(layout) }
        })
    }

    /// `None` for a part that takes no room.
    fn part_of<'a>(&self, whole: ByteLocation<'a>, index: u32) -> Option<ByteLocation<'a>> {
        let (view, offset) = self.cx.description.interface.layouts.part(whole.view, index)?;
        Some(ByteLocation { offset: whole.offset + offset, view, ..whole })
    }

    fn pointer_to(&mut self, at: ByteLocation, stored: ir::TypeId) -> Value {
        let offset = self.b.binary_int(BinaryOp::Add, at.base, at.offset.into());
        self.byte_pointer(at.buffer, offset, stored)
    }

    fn read(&mut self, at: ByteLocation, ty: ir::TypeId, status: Option<&Argument>) -> Value {
        if let Some(stored) = at.stored_type() {
            let pointer = self.pointer_to(at, stored);
            let value = self.load_with_status(pointer, status);
            return self.b.convert(value, ty.component());
        }
        if let View::Matrix(matrix @ MatrixLayout { majorness: Majorness::Column, .. }) = at.view {
            let column = ir::TypeId::vector(matrix.scalar, matrix.rows);
            let columns: ir::Values =
                (0..matrix.columns.into()).map(|index| self.read(at.run(matrix, index), column, status)).collect();
            let flipped = self.join_rows(&columns);
            return self.transpose(flipped, Shape::Matrix { rows: matrix.columns, columns: matrix.rows });
        }
        let count = self.b.pool.part_count(ty).unwrap_or(0);
        let part = |index| {
            let part_type = self.b.pool.part(ty, index);
            match self.part_of(at, index) {
                Some(part) => self.read(part, part_type, status),
                None => self.b.undef(part_type),
            }
        };
        let parts: Vec<_> = (0..count).map(part).collect();
        self.b.construct(ty, &parts)
    }

    fn write(&mut self, at: ByteLocation, value: Value) {
        if let Some(stored) = at.stored_type() {
            let (pointer, value) = (self.pointer_to(at, stored), self.b.convert(value, stored.component()));
            return self.b.store(pointer, value);
        }
        if let View::Matrix(matrix @ MatrixLayout { majorness: Majorness::Column, rows, columns, .. }) = at.view {
            let flipped = self.transpose(value, Shape::Matrix { rows, columns });
            return (0..).zip(self.rows(flipped)).for_each(|(index, column)| self.write(at.run(matrix, index), column));
        }
        for index in 0..self.b.pool.part_count(self.b.type_of(value)).unwrap_or(0) {
            if let Some(part) = self.part_of(at, index) {
                let part_value = self.b.extract(value, index);
                self.write(part, part_value);
            }
        }
    }
}
