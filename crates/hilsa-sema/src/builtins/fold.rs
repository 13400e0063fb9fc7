//! Evaluates the intrinsics that may stand in a constant expression. The optimiser folds the rest.

use hilsa_core::op::MathOp;
use hilsa_core::{Number, eval};
use smallvec::{SmallVec, smallvec};

use super::{BuiltinCall, Lowering};
use crate::TypeId;

/// The components of a call's result, given those of each converted argument.
pub fn fold(call: BuiltinCall, arguments: &[&[Number]], result: TypeId) -> Option<SmallVec<[Number; 4]>> {
    let result = result.numeric()?;
    let scalar = result.scalar.machine();
    let component = |index: usize| {
        // A scalar among vectors stands for every component.
        let operands: SmallVec<[Number; 3]> =
            arguments.iter().map(|argument| argument[index % argument.len()]).collect();
        match (call.lowering(), &operands[..]) {
            (Lowering::Math(op), _) => eval::math(op, &operands).map(|number| number.convert(scalar)),
            (Lowering::Binary(op), &[left, right]) => eval::binary(op, left, right),
            (Lowering::Bitcast, &[value]) => Some(Number::from_bits(scalar, value.bits())),
            (Lowering::Select, &[condition, then, otherwise]) => {
                Some(if condition.is_true() { then } else { otherwise })
            }
            _ => None,
        }
    };
    match call.lowering() {
        Lowering::Math(MathOp::Any) => Some(smallvec![Number::bool(arguments[0].iter().any(|it| it.is_true()))]),
        Lowering::Math(MathOp::All) => Some(smallvec![Number::bool(arguments[0].iter().all(|it| it.is_true()))]),
        _ => (0..result.shape.count().into()).map(component).collect(),
    }
}
