//! Refuses a constant index past the end of a vector in a read-only buffer, which would read its neighbour.
//!
//! This looks before loops are unrolled, since unrolling leaves such indices in code that never runs.

use hilsa_core::{Code, Diagnostics, Reported};
use hilsa_ir::{Function, Op, Pool, Space};

pub(crate) fn check(pool: &Pool, function: &Function, diagnostics: &mut Diagnostics) -> Result<(), Reported> {
    let mut outcome = Ok(());
    function.visit_insts(function.body, &mut |value| {
        if let (Op::Access, &[whole, index], Ok(())) = (function[value].op, function.args(value), &outcome)
            && let (Space::Constant, ty) = pool.pointee(function[whole].ty)
            && let Some(index) = function.number(pool, index).map(|index| index.bits())
            && ty.is_vector()
            && index >= ty.lanes().into()
        {
            let message = format!("the index {index} is out of bounds for a vector of {}", ty.lanes());
            outcome = Err(diagnostics.fail(pool.error_at(Code::InvalidIndex, function[value].location, message)));
        }
    });
    outcome
}
