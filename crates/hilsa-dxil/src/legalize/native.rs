//! The `dx.op` calls that come from a library. Linking may have made their operands constants that the validator
//! refuses, and their handles are traced only now.

use hilsa_core::op::BinaryOp;
use hilsa_interface::ROW_BYTES;
use hilsa_ir::{Builder, Function, Op, Rewriter, Type, TypeId, Value, Values};

use super::Legalizer;
use super::call::Args;
use super::scalars::constant_scalars;
use super::texture::clamp_bias;
use crate::analysis::resource_of;
use crate::ops::DxOp;
use crate::resources::data_bytes;
use crate::signature::Side;

impl<'f> Legalizer<'f, '_> {
    pub(super) fn native(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) -> Values {
        let (old, ty) = (cx.old, cx.old[value].ty);
        let op = DxOp::of(old, value).expect("an operation of DXIL");
        let mut argument = |&arg: &Value| match cx.b.pool.ty(old[arg].ty) {
            Type::Pointer(..) => self.record_pointer(cx, arg),
            _ => cx.value(arg),
        };
        let mut args: Args = old.args(value).iter().map(&mut argument).collect();
        let b = &mut cx.b;
        if Side::of(op).is_some_and(|side| !self.fit_signature(b, side, &mut args)) {
            return self.refuse(b, ty, "a library reads or writes an element that its signatures lack");
        }
        let rows = || data_bytes(self.context.interface, self.resource(b, args[0]).1).div_ceil(ROW_BYTES);
        if op == DxOp::CBufferLoadLegacy && b.as_number(args[1]).is_some_and(|row| row.bits() >= rows().into()) {
            let zeros = b.pool.zero(ty);
            return constant_scalars(b, zeros);
        }
        clamp_bias(b, op, &mut args);
        let result = b.emit(old[value].op, ty, &args);
        if ty == TypeId::VOID { Values::new() } else { b.parts(result) }
    }

    /// Says whether the element and the column exist. A constant row past the end becomes the last.
    fn fit_signature(&self, b: &mut Builder, side: Side, args: &mut [Value]) -> bool {
        let [id, row, column] = [0, 1, 2].map(|position| b.as_number(args[position]).map(|it| it.bits() as usize));
        let Some(element) = self.position.entry.and_then(|entry| entry.signatures.list(side).get(id?)) else {
            return false;
        };
        if let Some(row) = row {
            args[1] = b.u32((row as u32).min(element.rows() - 1));
        }
        column.is_some_and(|column| column < element.columns.into())
    }

    /// Notes for reflection what is taken from a `row` of a constant or texture buffer.
    pub(super) fn note_constant_read(&mut self, b: &Builder, old: &Function, row: Value, lane: u32) {
        let (Some(DxOp::CBufferLoadLegacy | DxOp::BufferLoad), &[handle, index, ..]) =
            (DxOp::of(old, row), old.args(row))
        else {
            return;
        };
        let first = if old[index].op == Op::Binary(BinaryOp::Add) { old.args(index)[1] } else { index };
        let first = old.number(b.pool, first).map_or(0, |first| first.bits() as u32);
        let lanes = if DxOp::of(old, row) == Some(DxOp::BufferLoad) { Some(4) } else { b.pool.part_count(old[row].ty) };
        let offset = first.wrapping_mul(ROW_BYTES).wrapping_add(lane * ROW_BYTES / lanes.unwrap_or(1));
        self.context.constants_read.extend(resource_of(old, handle).map(|resource| (resource, offset)));
    }
}
