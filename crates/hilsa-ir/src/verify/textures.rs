//! The signatures of texture operations. A texture's shape is not in the IR, so coordinates may have any length.

use hilsa_core::Scalar;
use hilsa_core::op::{TextureOp, TextureOperands as With};

use super::arithmetic::is_number;
use super::operands::{Signature, is_index, is_of, lanes};
use crate::{Type, TypeId};

/// The operands that an operation must have, and those that it may have besides.
fn operands_of(op: TextureOp) -> (With, With) {
    let level = With::BIAS | With::LEVEL | With::GRADIENT_X | With::GRADIENT_Y | With::MIN_LEVEL;
    let sampling = With::SAMPLER | With::OFFSET | With::STATUS;
    match op {
        TextureOp::Sample => (With::COORDINATE, sampling | With::COMPARE | level),
        TextureOp::Gather(_) => (With::COORDINATE, sampling | With::COMPARE | With::OFFSETS),
        TextureOp::GatherRaw => (With::COORDINATE, sampling),
        // A subpass input has no coordinate.
        TextureOp::Fetch => {
            (With::empty(), With::COORDINATE | With::LEVEL | With::OFFSET | With::SAMPLE | With::STATUS)
        }
        TextureOp::Read => (With::COORDINATE, With::SAMPLE | With::STATUS),
        TextureOp::Write => (With::COORDINATE | With::VALUE, With::SAMPLE),
        TextureOp::Size => (With::empty(), With::LEVEL),
        TextureOp::Levels | TextureOp::Samples => (With::empty(), With::empty()),
        TextureOp::SamplePosition => (With::SAMPLE, With::empty()),
        TextureOp::Lod { .. } => (With::COORDINATE, With::SAMPLER),
        TextureOp::WriteFeedback => (With::SAMPLER | With::COORDINATE | With::VALUE, level),
    }
}

impl Signature<'_> {
    pub(super) fn texture(&self, op: TextureOp, present: With) -> bool {
        let [TypeId::HANDLE, ref args @ ..] = *self.args else { return false };
        let ((required, optional), listed) = (operands_of(op), present - With::STATUS);
        let result = if present.contains(With::STATUS) { self.without_status() } else { Some(self.result) };
        present.contains(required)
            && (required | optional).contains(present)
            && present.contains(With::GRADIENT_X) == present.contains(With::GRADIENT_Y)
            && listed.iter().count() == args.len()
            && listed.iter().zip(args).all(|(role, &ty)| self.is_texture_operand(op, role, ty))
            && result.is_some_and(|result| is_texture_result(op, present, result))
    }

    fn is_texture_operand(&self, op: TextureOp, role: With, ty: TypeId) -> bool {
        let samples = operands_of(op).0.union(operands_of(op).1).contains(With::SAMPLER);
        let is_place =
            |scalar| if samples { scalar == Scalar::F32 } else { matches!(scalar, Scalar::I32 | Scalar::U32) };
        match role {
            With::SAMPLER => ty == TypeId::HANDLE,
            With::COORDINATE | With::GRADIENT_X | With::GRADIENT_Y => is_of(ty, is_place),
            With::COMPARE | With::BIAS | With::LEVEL | With::MIN_LEVEL => ty.is_scalar() && is_of(ty, is_place),
            With::OFFSET => is_of(ty, |scalar| scalar == Scalar::I32),
            With::OFFSETS => self.pool.ty(ty) == Type::Array(TypeId::vector(Scalar::I32, 2), 4),
            With::SAMPLE => is_index(ty),
            With::VALUE if op == TextureOp::WriteFeedback => ty == TypeId::HANDLE,
            With::VALUE => is_of(ty, is_number),
            _ => false,
        }
    }
}

fn is_texture_result(op: TextureOp, present: With, result: TypeId) -> bool {
    let is_texel = lanes(result) == Some(4) && is_of(result, is_number);
    match op {
        TextureOp::Sample if present.contains(With::COMPARE) => result == TypeId::F32,
        TextureOp::Sample | TextureOp::Fetch | TextureOp::Read => is_texel,
        TextureOp::Gather(component) => is_texel && component < 4,
        TextureOp::GatherRaw => is_texel && is_of(result, Scalar::is_unsigned),
        TextureOp::Write | TextureOp::WriteFeedback => result == TypeId::VOID,
        TextureOp::Size => is_of(result, |scalar| scalar == Scalar::U32),
        TextureOp::Levels | TextureOp::Samples => result == TypeId::U32,
        TextureOp::SamplePosition => result == TypeId::vector(Scalar::F32, 2),
        TextureOp::Lod { .. } => result == TypeId::F32,
    }
}
