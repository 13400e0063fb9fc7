//! Which operations LLVM has an intrinsic for. Composite functions without one are expanded into simpler ones.

use hilsa_core::Scalar;
use hilsa_core::op::{Barrier, DerivativeOp, MathOp, Reduction, WaveOp};
use hilsa_ir::{Function, Op, Pool, Rewrite, Rewriter, Value, expand_math, rewrite};

/// Which types are part of an intrinsic's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overload {
    None,
    /// That of the first operand.
    Operand,
}

/// An operation, and its intrinsic for floating-point, signed and unsigned operands. An empty name is none.
type Row = (Op, [&'static str; 3], Overload);

const fn math(op: MathOp, names: [&'static str; 3]) -> Row {
    (Op::Math(op), names, Overload::Operand)
}

const fn float(op: MathOp, name: &'static str) -> Row {
    math(op, [name, "", ""])
}

const fn any(op: Op, name: &'static str, overload: Overload) -> Row {
    (op, [name; 3], overload)
}

const fn reduce(reduction: Reduction, signed: &'static str, unsigned: &'static str) -> Row {
    (Op::Wave(WaveOp::Active(reduction)), [signed, signed, unsigned], Overload::Operand)
}

const ROWS: &[Row] = &[
    float(MathOp::Abs, "fabs"),
    math(MathOp::Min, ["minnum", "smin", "umin"]),
    math(MathOp::Max, ["maxnum", "smax", "umax"]),
    math(MathOp::Clamp, ["dx.nclamp", "dx.sclamp", "dx.uclamp"]),
    math(MathOp::Mad, ["fmuladd", "dx.imad", "dx.umad"]),
    math(MathOp::Dot, ["dx.fdot", "dx.sdot", "dx.udot"]),
    math(MathOp::ReverseBits, ["", "bitreverse", "bitreverse"]),
    math(MathOp::FirstBitHigh, ["", "dx.firstbitshigh", "dx.firstbituhigh"]),
    math(MathOp::FirstBitLow, ["", "dx.firstbitlow", "dx.firstbitlow"]),
    math(MathOp::F16ToF32, ["", "", "dx.legacyf16tof32"]),
    math(MathOp::Any, ["dx.any"; 3]),
    math(MathOp::All, ["dx.all"; 3]),
    float(MathOp::Saturate, "dx.saturate"),
    float(MathOp::Floor, "floor"),
    float(MathOp::Ceil, "ceil"),
    float(MathOp::Round, "roundeven"),
    float(MathOp::Trunc, "trunc"),
    float(MathOp::Frac, "dx.frac"),
    float(MathOp::Sqrt, "sqrt"),
    float(MathOp::Rsqrt, "dx.rsqrt"),
    float(MathOp::Exp, "exp"),
    float(MathOp::Exp2, "exp2"),
    float(MathOp::Log, "log"),
    float(MathOp::Log2, "log2"),
    float(MathOp::Pow, "pow"),
    float(MathOp::Sin, "sin"),
    float(MathOp::Cos, "cos"),
    float(MathOp::Tan, "tan"),
    float(MathOp::Asin, "asin"),
    float(MathOp::Acos, "acos"),
    float(MathOp::Atan, "atan"),
    float(MathOp::Atan2, "atan2"),
    float(MathOp::Sinh, "sinh"),
    float(MathOp::Cosh, "cosh"),
    float(MathOp::Tanh, "tanh"),
    float(MathOp::IsNan, "dx.isnan"),
    float(MathOp::IsInf, "dx.isinf"),
    float(MathOp::Fma, "fma"),
    float(MathOp::Lerp, "dx.lerp"),
    float(MathOp::Step, "dx.step"),
    float(MathOp::Degrees, "dx.degrees"),
    float(MathOp::Radians, "dx.radians"),
    float(MathOp::Normalize, "dx.normalize"),
    float(MathOp::Cross, "dx.cross"),
    any(Op::Derivative(DerivativeOp::X), "dx.ddx.coarse", Overload::Operand),
    any(Op::Derivative(DerivativeOp::Y), "dx.ddy.coarse", Overload::Operand),
    any(Op::Derivative(DerivativeOp::CoarseX), "dx.ddx.coarse", Overload::Operand),
    any(Op::Derivative(DerivativeOp::CoarseY), "dx.ddy.coarse", Overload::Operand),
    any(Op::Derivative(DerivativeOp::FineX), "dx.ddx.fine", Overload::Operand),
    any(Op::Derivative(DerivativeOp::FineY), "dx.ddy.fine", Overload::Operand),
    any(Op::Wave(WaveOp::IsFirstLane), "dx.wave.is.first.lane", Overload::None),
    any(Op::Wave(WaveOp::LaneIndex), "dx.wave.getlaneindex", Overload::None),
    any(Op::Wave(WaveOp::LaneCount), "dx.wave.get.lane.count", Overload::None),
    any(Op::Wave(WaveOp::AnyTrue), "dx.wave.any", Overload::None),
    any(Op::Wave(WaveOp::AllTrue), "dx.wave.all", Overload::None),
    any(Op::Wave(WaveOp::Ballot), "dx.wave.ballot", Overload::None),
    any(Op::Wave(WaveOp::ReadLaneAt), "dx.wave.readlane", Overload::Operand),
    any(Op::Wave(WaveOp::Active(Reduction::CountBits)), "dx.wave.active.countbits", Overload::None),
    reduce(Reduction::Sum, "dx.wave.reduce.sum", "dx.wave.reduce.usum"),
    reduce(Reduction::Min, "dx.wave.reduce.min", "dx.wave.reduce.umin"),
    reduce(Reduction::Max, "dx.wave.reduce.max", "dx.wave.reduce.umax"),
    any(
        Op::Barrier(Barrier::SYNC.union(Barrier::SHARED_MEMORY)),
        "dx.group.memory.barrier.with.group.sync",
        Overload::None,
    ),
];

/// Picks among names for floating-point, signed and unsigned operands.
pub fn column(scalar: Scalar) -> usize {
    if scalar.is_float() { 0 } else { 2 - usize::from(scalar.is_signed()) }
}

/// The intrinsic, without `llvm.`, whose operands and result are exactly those of an instruction.
pub fn find(function: &Function, value: Value) -> Option<(&'static str, Overload)> {
    let &(_, names, overload) = ROWS.iter().find(|row| row.0 == function[value].op)?;
    let scalar = match function.args(value).first() {
        Some(&first) => function[first].ty.numeric()?.0,
        None => Scalar::U32,
    };
    let name = names[column(scalar)];
    (!name.is_empty()).then_some((name, overload))
}

pub fn expand_missing(pool: &mut Pool, function: &mut Function) {
    // An expansion may use other composite functions.
    let mut pass = Expand { has_expanded: true };
    while std::mem::take(&mut pass.has_expanded) {
        *function = rewrite(pool, function, false, &mut pass);
    }
}

struct Expand {
    has_expanded: bool,
}

impl<'f> Rewrite<'f> for Expand {
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        let (inst, args) = (cx.old[value], cx.args(value));
        if let (Op::Math(op), None) = (inst.op, find(cx.old, value))
            && let Some(expanded) = expand_math(&mut cx.b, op, inst.ty, &args)
        {
            self.has_expanded = true;
            return cx.define(value, &[expanded]);
        }
        cx.copy(value);
    }
}
