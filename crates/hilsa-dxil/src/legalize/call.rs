//! Builds calls of `dx.op` functions.

use hilsa_core::Scalar;
use hilsa_ir::{Builder, Op, TypeId, Value, Values};
use smallvec::SmallVec;

use crate::ops::DxOp;

/// The operands of a call, without its opcode.
pub(super) type Args = SmallVec<[Value; 20]>;

pub(super) fn call(b: &mut Builder, op: DxOp, ty: TypeId, args: &[Value]) -> Value {
    b.emit(Op::Native(op as u16, op.row().behaviour.effect(false)), ty, args)
}

/// Calls an operation that has no result.
pub(super) fn perform(b: &mut Builder, op: DxOp, args: &[Value]) -> Values {
    call(b, op, TypeId::VOID, args);
    Values::new()
}

/// Calls an operation that gives a struct of `count` values of `scalar`, and gives those.
pub(super) fn call_for_fields(b: &mut Builder, op: DxOp, (scalar, count): (Scalar, usize), args: &[Value]) -> Values {
    let ty = b.pool.tuple(&[TypeId::scalar(scalar); 4][..count]);
    let fields = call(b, op, ty, args);
    b.parts(fields)
}

/// What stands for an operand that does not apply. Unlike a shader's own undefined value, it is written as `undef`.
pub(super) fn unused(b: &mut Builder) -> Value {
    b.undef(TypeId::VOID)
}

/// `values`, filled up to `count` with [`unused`] operands.
pub(super) fn padded(b: &mut Builder, values: &[Value], count: usize) -> Args {
    let mut all = Args::from_slice(values);
    all.resize(count, unused(b));
    all
}
