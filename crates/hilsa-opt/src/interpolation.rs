//! Traces the operand of each `Interpolate` back to the input that it was loaded from.
//!
//! ```text
//! %v = load %input                         %w = interpolate.centroid %input
//! %s = shuffle.1.0 %v               =>     %r = shuffle.1.0 %w
//! %r = interpolate.centroid %s
//! ```

use hilsa_core::{Code, Diagnostics, Reported, stack};
use hilsa_ir::{Builder, Function, Location, Op, Pool, Rewrite, Rewriter, Space, Value, Values, rewrite};

/// `None` if the function interpolates nothing.
pub(crate) fn find_inputs(
    pool: &mut Pool,
    function: &Function,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Function>, Reported> {
    if !function.may_have(|op| interpolates(pool, op)) {
        return Ok(None);
    }
    let mut tracer = Tracer { untraced: None };
    let function = rewrite(pool, function, false, &mut tracer);
    let Some(location) = tracer.untraced else { return Ok(Some(function)) };
    let error = pool.error_at(
        Code::InvalidArgument,
        location,
        "only an input of the pixel shader can be evaluated at another place",
    );
    Err(diagnostics.fail(error.help("pass the input itself, and compute with the result")))
}

pub(crate) fn interpolates(pool: &Pool, op: Op) -> bool {
    matches!(op, Op::Interpolate(_)) || matches!(op, Op::Foreign(id) if pool.foreign[id].interpolates)
}

struct Tracer {
    untraced: Option<Location>,
}

impl<'f> Rewrite<'f> for Tracer {
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        let (op, args) = (cx.old[value].op, cx.args(value));
        if !interpolates(cx.b.pool, op) || args.is_empty() {
            cx.copy(value);
            return;
        }
        let result = interpolate(&mut cx.b, op, args[0], args.get(1).copied());
        if result.is_none() {
            self.untraced.get_or_insert(cx.old[value].location);
        }
        cx.define(value, &[result.unwrap_or(args[0])]);
    }
}

/// Builds `input` again, with each load of a varying under it replaced by `op`.
fn interpolate(b: &mut Builder, op: Op, input: Value, place: Option<Value>) -> Option<Value> {
    let (inst, mut args) = (b.function[input], Values::from_slice(b.function.args(input)));
    let traced = match inst.op {
        Op::Load if b.pool.pointee(b.type_of(args[0])).0 == Space::Input => return Some(read(b, op, args[0], place)),
        Op::Const(_) if b.function.is_undef(b.pool, input) => return Some(input),
        Op::Construct | Op::Shuffle(_) | Op::Insert(_) | Op::Extract(_) | Op::Convert | Op::Bitcast => 0..args.len(),
        Op::ExtractDynamic | Op::Compare(_) => 0..1,
        Op::Select => 1..3,
        _ => return None,
    };
    for arg in &mut args[traced] {
        *arg = stack::with_room(stack::STEP_BYTES, || interpolate(b, op, *arg, place))?;
    }
    Some(b.emit(inst.op, inst.ty, &args))
}

fn read(b: &mut Builder, op: Op, pointer: Value, place: Option<Value>) -> Value {
    let ty = b.pool.pointee(b.type_of(pointer)).1;
    if ty.numeric().is_some() {
        return b.emit(op, ty, &[Some(pointer), place].into_iter().flatten().collect::<Values>());
    }
    let parts: Values = (0..b.pool.part_count(ty).unwrap_or(0))
        .map(|index| {
            let part = b.access_at(pointer, index);
            read(b, op, part, place)
        })
        .collect();
    b.construct(ty, &parts)
}
