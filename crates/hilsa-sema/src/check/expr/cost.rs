//! What a conversion costs a candidate in overload resolution.
//!
//! DXC does not compare candidates argument by argument as C++ does. It adds up a cost for each conversion, in which
//! any number of milder ones weighs less than a single worse one, and takes the cheapest.

use super::route::Route;
use crate::{ScalarType, TypeId, Types};

/// From the mildest to the worst. An element is converted in two steps, by way of the common type of both.
#[derive(Clone, Copy)]
enum Penalty {
    Splat,
    PromotionFromCommon,
    PromotionToCommon,
    SignFromCommon,
    SignToCommon,
    CastFromCommon,
    CastToCommon,
    Truncation,
}

impl Penalty {
    fn weight(self) -> u128 {
        1 << (self as u32 * 16)
    }
}

/// The cost of one step, given the penalties for a promotion, a change of sign and anything else.
fn step_cost(from: ScalarType, to: ScalarType, [promotion, sign, cast]: [Penalty; 3]) -> u128 {
    let is_plain = |scalar: ScalarType| {
        !scalar.machine().is_min_precision()
            && !matches!(scalar, ScalarType::Bool | ScalarType::PackedInt8 | ScalarType::PackedUint8)
    };
    let same_class = from.is_float() == to.is_float() && is_plain(to);
    let (from_bits, to_bits) = (from.machine().bits(), to.machine().bits());
    if from == to || (same_class && is_plain(from) && (from.is_literal() || to.is_literal())) {
        0
    } else if !same_class || from.is_literal() {
        cast.weight()
    } else if from.is_float() {
        if from < to { promotion.weight() } else { cast.weight() }
    } else if from.machine().is_min_precision() {
        if from.is_unsigned() == to.is_unsigned() { promotion.weight() } else { cast.weight() }
    } else if is_plain(from) && from_bits <= to_bits {
        if from_bits < to_bits { promotion.weight() } else { sign.weight() }
    } else {
        cast.weight()
    }
}

pub(super) fn conversion_cost(types: &Types, route: Route, from: TypeId, to: TypeId) -> u128 {
    use Penalty::*;
    let (source, target) = match (route, types.promoted(from), types.arithmetic(to)) {
        (Route::Same, ..) => return 0,
        (Route::Base(_, generations), ..) => return Truncation.weight() * u128::from(generations),
        (Route::Numeric(_), Some(source), Some(target)) => (source, target),
        _ => return Splat.weight(),
    };
    let common = source.scalar.legacy_common(target.scalar);
    let shape = match source.shape.count().cmp(&target.shape.count()) {
        std::cmp::Ordering::Less => Splat.weight(),
        std::cmp::Ordering::Equal => 0,
        std::cmp::Ordering::Greater => Truncation.weight(),
    };
    let from_enum = if from.numeric().is_none() { CastToCommon.weight() } else { 0 };
    let widening = step_cost(source.scalar, common, [PromotionToCommon, SignToCommon, CastToCommon]);
    shape
        + from_enum.max(widening)
        + step_cost(common, target.scalar, [PromotionFromCommon, SignFromCommon, CastFromCommon])
}
