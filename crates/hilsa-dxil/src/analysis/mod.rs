//! What can be learnt from a legalised function.

mod barrier;
mod check;
mod dependencies;
mod facts;
mod flags;
mod statistics;

use hilsa_core::ResourceId;
use hilsa_ir::{Function, Op, Pool, Type, TypeId, Value};

pub(crate) use check::check;
pub(crate) use dependencies::Dependencies;
pub(crate) use facts::Facts;
pub(crate) use flags::ShaderFlags;
pub(crate) use statistics::statistics;

/// The resource that `value` is a handle of.
pub(crate) fn resource_of(function: &Function, value: Value) -> Option<ResourceId> {
    match function[value].op {
        Op::Handle(resource) => Some(resource),
        _ => None,
    }
}

/// An operand that is known to be a constant integer.
pub(crate) fn immediate(pool: &Pool, function: &Function, value: Value) -> u32 {
    function.number(pool, value).expect("a constant operand").bits() as u32
}

/// The size of a variable under DXIL's data layout, which is C's with vectors aligned as their components.
pub(crate) fn record_size(pool: &Pool, ty: TypeId) -> u32 {
    size_and_alignment(pool, ty).0
}

pub(crate) fn size_and_alignment(pool: &Pool, ty: TypeId) -> (u32, u32) {
    let count = pool.part_count(ty).unwrap_or(1);
    match pool.ty(ty) {
        Type::Scalar(scalar) => (scalar.bytes(), scalar.bytes()),
        Type::Vector(..) | Type::Matrix { .. } | Type::Array(..) => {
            let (size, alignment) = size_and_alignment(pool, pool.part(ty, 0));
            (size.saturating_mul(count), alignment)
        }
        Type::Struct(_) => {
            let round = |end: u32, alignment| end.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
            let fields = (0..count).map(|field| size_and_alignment(pool, pool.part(ty, field)));
            let (end, widest) = fields.fold((0, 1), |(end, widest), (size, alignment)| {
                (round(end, alignment).saturating_add(size), alignment.max(widest))
            });
            (round(end, widest), widest)
        }
        _ => (0, 1),
    }
}
