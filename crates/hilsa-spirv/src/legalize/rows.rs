//! Loads from a buffer block whose members overlap or are misaligned, which no SPIR-V struct can say.
//!
//! Such a block is declared as an array of `uint4` rows, and each value is put together from its words.

use hilsa_core::Scalar;
use hilsa_core::op::BinaryOp;
use hilsa_interface::{Interface, Layouts, ROW_BYTES, Resource, View};
use hilsa_ir::{Builder, Function, Op, Space, TypeId, Value, Values};

use super::bytes::{Bytes, Words};

/// The block that a `BufferPointer` points at, if it is declared as rows.
pub(super) fn block_of<'a>(interface: &'a Interface, function: &Function, root: Value) -> Option<&'a Resource> {
    let Op::Handle(id) = function[function.args(root)[0]].op else { return None };
    Some(&interface[id]).filter(|block| block.vulkan.rows.is_some())
}

pub(super) fn load(b: &mut Builder, interface: &Interface, ty: TypeId, pointer: Value) -> Option<Value> {
    let (layouts, (root, path)) = (&interface.layouts, b.function.pointer_path(pointer));
    let block = block_of(interface, &b.function, root)?;
    let rows = b.pool.array(TypeId::vector(Scalar::U32, 4), layouts[block.vulkan.rows?].size / ROW_BYTES);
    let rows = b.pool.pointer(Space::Constant, rows);
    let handle = b.function.args(root)[0];
    let mut bytes = Bytes { words: Words::Rows(b.emit(Op::BufferPointer, rows, &[handle])), offset: b.u32(0) };

    let mut view = layouts.view(block.layout()?);
    for index in path {
        let known = b.as_number(index).map(|number| number.bits() as u32);
        let (part, offset) = layouts.part(view, known.unwrap_or(0))?;
        bytes = bytes.after(b, offset);
        if known.is_none() {
            let index = b.convert(index, Scalar::U32);
            let distance = b.binary_int(BinaryOp::Mul, index, view.stride()?.into());
            bytes.offset = b.binary(BinaryOp::Add, bytes.offset, distance);
        }
        view = part;
    }
    assemble(b, layouts, view, ty, bytes)
}

fn assemble(b: &mut Builder, layouts: &Layouts, view: View, ty: TypeId, bytes: Bytes) -> Option<Value> {
    if let View::Scalar(scalar) = view {
        let stored = if scalar == Scalar::Bool { Scalar::U32 } else { scalar.full_precision() };
        let value = bytes.load(b, TypeId::scalar(stored));
        return Some(b.convert(value, scalar));
    }
    let part = |index| {
        let (part, offset) = layouts.part(view, index)?;
        let (bytes, ty) = (bytes.after(b, offset), b.pool.part(ty, index));
        assemble(b, layouts, part, ty, bytes)
    };
    let count = match view {
        View::Vector { lanes, .. } => lanes,
        View::Matrix(matrix) => matrix.rows,
        _ => return None,
    };
    let parts: Values = (0..count.into()).map(part).collect::<Option<_>>()?;
    Some(b.construct(ty, &parts))
}
