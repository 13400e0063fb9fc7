//! Splits operations on vectors of more than four components, which SPIR-V holds as arrays and cannot compute with.
//!
//! Each operation takes its operands apart and joins its results. The builder cancels a join against the next split, so
//! a long vector is left only where it is loaded, stored or carried out of a region.

use hilsa_core::op::{BinaryOp, MathOp, WaveOp};
use hilsa_ir::{Builder, Function, Op, Pool, Rewrite, Rewriter, TypeId, Value, Values, expand_math};

const CHUNK_LANES: u16 = 4;

pub(super) fn split(pool: &mut Pool, function: &mut Function) {
    // The expansion of a function such as `length` has operations to split in turn.
    while any_needs_splitting(function) {
        *function = hilsa_ir::rewrite(pool, function, false, &mut Splitter);
        hilsa_opt::tidy(pool, function);
    }
}

fn any_needs_splitting(function: &Function) -> bool {
    let mut found = false;
    function.visit_insts(function.body, &mut |value| found |= needs_splitting(function, value));
    found
}

fn needs_splitting(function: &Function, value: Value) -> bool {
    let args = function.args(value);
    let has_long_vector = || args.iter().chain([&value]).any(|&it| function[it].ty.is_long_vector());
    match function[value].op {
        Op::Load | Op::Store => function[args[0]].op == Op::BytePointer && has_long_vector(),
        Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Math(_) | Op::Convert | Op::Bitcast | Op::Select => {
            has_long_vector()
        }
        Op::Derivative(_) | Op::Wave(_) | Op::ExtractDynamic | Op::InsertDynamic => has_long_vector(),
        _ => false,
    }
}

struct Splitter;

impl<'f> Rewrite<'f> for Splitter {
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        if needs_splitting(cx.old, value) {
            let args = cx.args(value);
            let result = split_operation(&mut cx.b, cx.old[value].op, cx.old[value].ty, &args);
            cx.define(value, result.as_slice());
        } else {
            cx.copy(value);
        }
    }
}

fn split_operation(b: &mut Builder, op: Op, ty: TypeId, args: &[Value]) -> Option<Value> {
    use MathOp::*;
    let reduce = |b: &mut Builder, combine| {
        let results = by_chunk(b, args, |b, _, args| b.emit(op, ty, args));
        results.into_iter().reduce(|total, next| b.binary(combine, total, next))
    };
    let chunks: Values = match op {
        Op::Math(Any) => return reduce(b, BinaryOp::Or),
        Op::Math(All) | Op::Wave(WaveOp::Match) => return reduce(b, BinaryOp::And),
        Op::Math(Dot) => return reduce(b, BinaryOp::Add),
        Op::Math(op @ (Length | Distance | Normalize | Reflect | Refract | FaceForward)) => {
            return expand_math(b, op, ty, args);
        }
        Op::ExtractDynamic | Op::InsertDynamic => return Some(index_in_memory(b, args)),
        Op::Store => {
            by_chunk(b, &args[1..], |b, first, chunk| {
                let pointer = chunk_pointer(b, args[0], first, b.type_of(chunk[0]).lanes());
                b.emit(op, ty, &[pointer, chunk[0]])
            });
            return None;
        }
        Op::Load => chunks(ty.lanes(), CHUNK_LANES)
            .map(|(first, count)| {
                let pointer = chunk_pointer(b, args[0], first, count);
                b.load(pointer)
            })
            .collect(),
        Op::Bitcast => {
            let (from, to) = (b.type_of(args[0]).component().bits() as u16, ty.component().bits() as u16);
            let cast = |(first, count)| {
                let chunk = b.lane_range(args[0], first, count);
                b.bitcast(chunk, TypeId::vector(ty.component(), count * from / to))
            };
            chunks(ty.lanes() * to / from, CHUNK_LANES * to / from.max(to)).map(cast).collect()
        }
        _ => by_chunk(b, args, |b, first, args| {
            b.emit(op, TypeId::vector(ty.component(), CHUNK_LANES.min(ty.lanes() - first)), args)
        }),
    };
    Some(b.vector(&chunks))
}

/// The first lane and the length of each chunk.
fn chunks(lanes: u16, length: u16) -> impl Iterator<Item = (u16, u16)> {
    (0..lanes).step_by(length.into()).map(move |first| (first, length.min(lanes - first)))
}

/// Builds from each chunk of the long operands, given its first lane. Other operands serve all chunks.
fn by_chunk(b: &mut Builder, args: &[Value], mut build: impl FnMut(&mut Builder, u16, &[Value]) -> Value) -> Values {
    let lanes = args.iter().map(|&arg| b.type_of(arg).lanes()).max().unwrap_or(0);
    let of_chunk = |(first, count)| {
        let chunk = |&arg: &Value| if b.type_of(arg).is_long_vector() { b.lane_range(arg, first, count) } else { arg };
        let args: Values = args.iter().map(chunk).collect();
        build(b, first, &args)
    };
    chunks(lanes, CHUNK_LANES).map(of_chunk).collect()
}

/// A pointer to some lanes of a long vector in a byte-address buffer.
fn chunk_pointer(b: &mut Builder, whole: Value, first: u16, count: u16) -> Value {
    let ((space, ty), &[handle, offset]) = (b.pool.pointee(b.type_of(whole)), b.function.args(whole)) else {
        unreachable!("a byte pointer has a handle and an offset")
    };
    let offset = b.binary_int(BinaryOp::Add, offset, (u32::from(first) * ty.component().bytes()).into());
    let pointer = b.pool.pointer(space, TypeId::vector(ty.component(), count));
    b.emit(Op::BytePointer, pointer, &[handle, offset])
}

/// Reads or replaces one component. Only an array in memory can be indexed at run time.
fn index_in_memory(b: &mut Builder, args: &[Value]) -> Value {
    let variable = b.local(b.type_of(args[0]));
    b.store(variable, args[0]);
    let lane = b.access(variable, args[args.len() - 1]);
    let &[_, component, _] = args else { return b.load(lane) };
    b.store(lane, component);
    b.load(variable)
}
