//! Estimates of what values take in registers, and instructions in time, on a GPU that computes lane by lane.

use hilsa_core::op::{BinaryOp, MathOp, UnaryOp};
use hilsa_core::{Scalar, SideTable};
use hilsa_ir::{Effect, Function, Inst, Op, Pool, Space, TypeId, Value};

use crate::liveness::Liveness;

/// What a register with a value for each thread weighs, where one that the whole wave shares weighs one.
pub(super) const VECTOR_REGISTER: i32 = 4;

/// The registers that each value takes, and the sum of those that are live at each position.
pub(super) fn weigh(pool: &Pool, function: &Function, liveness: &Liveness) -> (SideTable<Inst, i32>, Vec<i32>) {
    let (mut weights, mut is_shared) = (SideTable::new(&function.insts, 0), SideTable::new(&function.insts, false));
    let mut pressure = vec![0; liveness.end as usize + 1];
    // The builder numbers operands before their users. What an edit has made since counts as a thread's own.
    for (value, inst) in function.insts.iter() {
        let life = &liveness.values[value];
        if life.start == 0 {
            is_shared[value] = matches!(inst.op, Op::Const(_) | Op::SpecConstant(_) | Op::Global(_));
            continue;
        }
        is_shared[value] =
            function.args(value).iter().all(|&arg| is_shared[arg]) && stays_shared(pool, function, value);
        if let Some((scalar, lanes)) = inst.ty.numeric() {
            let each = if is_shared[value] || scalar == Scalar::Bool { 1 } else { VECTOR_REGISTER };
            weights[value] = each * i32::from(lanes);
            pressure[life.start as usize] += weights[value];
            pressure[life.end as usize] -= weights[value];
        }
    }
    let mut sum = 0;
    for change in &mut pressure {
        sum += *change;
        *change = sum;
    }
    (weights, pressure)
}

/// Whether the whole wave shares the result, if it shares the operands.
fn stays_shared(pool: &Pool, function: &Function, value: Value) -> bool {
    let Inst { op, ty, .. } = function[value];
    match op {
        // One that reads no resource reads an input of the thread.
        Op::Native(_, Effect::ReadsConstant) => {
            function.args(value).iter().any(|&arg| function[arg].ty == TypeId::HANDLE)
        }
        _ if function.effect(pool, value) > Effect::ReadsConstant => false,
        Op::Load | Op::Extract(_) => true,
        // Many GPUs have no floating-point unit for the whole wave.
        _ => ty.numeric().is_none_or(|(scalar, _)| !scalar.is_float()) || cost(pool, function, value) == 0,
    }
}

/// Roughly how many machine instructions something takes. Operand modifiers and rearrangements take none.
pub(super) fn cost(pool: &Pool, function: &Function, value: Value) -> i32 {
    let (inst, args) = (&function[value], function.args(value));
    let lanes = i32::from(inst.ty.numeric().map_or(1, |(_, lanes)| lanes));
    let is_integer = |value: Value| function[value].ty.component().is_integer();
    match inst.op {
        Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) | Op::Bitcast => 0,
        Op::Unary(UnaryOp::Neg | UnaryOp::Not) | Op::Math(MathOp::Abs | MathOp::Transpose) => 0,
        Op::Convert if is_integer(value) && is_integer(args[0]) => 0,
        Op::Access | Op::BufferPointer | Op::BytePointer | Op::Handle(_) => 0,
        Op::Load if pool.pointee(function[args[0]].ty).0 != Space::Input => 2,
        Op::Texture(..) => 8,
        Op::Binary(BinaryOp::Div | BinaryOp::Rem) | Op::Native(..) => 2 * lanes,
        Op::Math(MathOp::Min | MathOp::Max | MathOp::Saturate | MathOp::Mad) => lanes,
        Op::Math(_) => 2 * lanes,
        _ => lanes,
    }
}
