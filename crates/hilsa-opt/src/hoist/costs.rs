//! Estimates of what values take in registers, and instructions in time, on a GPU that computes lane by lane.

use hilsa_core::op::{BinaryOp, MathOp, UnaryOp};
use hilsa_core::{Scalar, SideTable};
use hilsa_ir::{Effect, Function, Inst, Op, Pool, Space, TypeId, Value};

use crate::liveness::Liveness;

/// What a register with a value for each thread weighs, where one that the whole wave shares weighs one.
pub(super) const VECTOR_REGISTER: i32 = 4;

/// The registers that each value takes.
pub(super) fn weigh(pool: &Pool, function: &Function) -> SideTable<Inst, i32> {
    let (mut weights, mut is_scalar) = (SideTable::new(&function.insts, 0), SideTable::new(&function.insts, false));
    function.visit_insts(function.body, &mut |value| {
        let (Inst { op, ty, .. }, args) = (function[value], function.args(value));
        if let Op::Region(id) = op {
            let region = &function.regions[id];
            for &merged in region.params().iter().chain(&region.results) {
                weights[merged] = pool.scalar_count(function[merged].ty) as i32 * VECTOR_REGISTER;
            }
            return;
        }
        let is_shared = |&arg: &Value| {
            is_scalar[arg] || matches!(function[arg].op, Op::Const(_) | Op::SpecConstant(_) | Op::Global(_))
        };
        let is_repeatable = match op {
            // One that reads no resource reads an input of the thread.
            Op::Native(_, Effect::ReadsConstant) => args.iter().any(|&arg| function[arg].ty == TypeId::HANDLE),
            _ => function.effect(pool, value) <= Effect::ReadsConstant,
        };
        let is_uniform = is_repeatable && args.iter().all(is_shared);
        let Some((scalar, lanes)) = ty.numeric() else { return is_scalar[value] = is_uniform };
        // Many GPUs have no floating-point unit for the whole wave.
        is_scalar[value] = is_uniform && (!scalar.is_float() || op == Op::Load || cost(pool, function, value) == 0);
        let each = if is_scalar[value] || scalar == Scalar::Bool { 1 } else { VECTOR_REGISTER };
        weights[value] = each * i32::from(lanes);
    });
    weights
}

/// The weight of all that is live at each position.
pub(super) fn pressure(function: &Function, liveness: &Liveness, weights: &SideTable<Inst, i32>) -> Vec<i32> {
    let mut pressure = vec![0; liveness.end as usize + 1];
    for value in function.insts.ids().filter(|&value| weights[value] != 0) {
        pressure[liveness.ranges[value].start as usize] += weights[value];
        pressure[liveness.ranges[value].end as usize] -= weights[value];
    }
    (1..pressure.len()).for_each(|position| pressure[position] += pressure[position - 1]);
    pressure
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
