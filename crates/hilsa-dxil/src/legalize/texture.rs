//! Textures and typed buffers.

use hilsa_core::op::{BinaryOp, TextureOp, TextureOperands as With};
use hilsa_core::{Access, ResourceKind, Scalar, TextureShape};
use hilsa_ir::{Builder, TypeId, Value, Values};
use smallvec::smallvec;

use super::call::{Args, call, call_for_fields, padded, perform, unused};
use super::{Legalizer, bits};
use crate::ops::DxOp;
use crate::resources::texel_scalar;

/// The position of the status in what a read gives.
const STATUS: u32 = 4;
/// The position of the count of levels or samples among a resource's dimensions.
const LEVELS: usize = 3;

/// The scalars of each operand of a texture operation.
struct Operands<'o> {
    handle: Value,
    /// `None` for a buffer.
    shape: Option<TextureShape>,
    present: With,
    rest: &'o [&'o [Value]],
}

impl Operands<'_> {
    /// Empty if the operand is absent.
    fn get(&self, operand: With) -> &[Value] {
        let position = (self.present.bits() & (operand.bits() - 1)).count_ones() as usize;
        if self.present.contains(operand) { self.rest[position] } else { &[] }
    }

    /// The operands in order, each filled up to its count.
    fn arrange(&self, b: &mut Builder, order: &[(With, usize)]) -> Args {
        order.iter().flat_map(|&(operand, count)| padded(b, self.get(operand), count)).collect()
    }

    /// The handle, the sampler, four coordinates and `count` offsets. A missing offset is zero where there can be one.
    fn sampling(&self, b: &mut Builder, offset: &[Value], count: usize) -> Args {
        let dimensions = self.shape.filter(|shape| !shape.is_cube()).map_or(0, TextureShape::dimensions);
        let zeros = [b.int(TypeId::I32, 0); 3];
        let mut args: Args = smallvec![self.handle];
        args.extend(self.arrange(b, &[(With::SAMPLER, 1), (With::COORDINATE, 4)]));
        args.extend(padded(b, if offset.is_empty() { &zeros[..dimensions.into()] } else { offset }, count));
        args
    }
}

const COMPARE: (With, usize) = (With::COMPARE, 1);
const BIAS: (With, usize) = (With::BIAS, 1);
const LEVEL: (With, usize) = (With::LEVEL, 1);
const ACROSS: (With, usize) = (With::GRADIENT_X, 3);
const DOWN: (With, usize) = (With::GRADIENT_Y, 3);
const CLAMP: (With, usize) = (With::MIN_LEVEL, 1);

/// An operation and its last operands. Of several, the first applies whose operands, the clamp aside, are present.
type Variant = (DxOp, &'static [(With, usize)]);

const SAMPLES: [Variant; 8] = [
    (DxOp::SampleCmpGrad, &[COMPARE, ACROSS, DOWN, CLAMP]),
    (DxOp::SampleCmpBias, &[COMPARE, BIAS, CLAMP]),
    (DxOp::SampleCmpLevel, &[COMPARE, LEVEL]),
    (DxOp::SampleCmp, &[COMPARE, CLAMP]),
    (DxOp::SampleGrad, &[ACROSS, DOWN, CLAMP]),
    (DxOp::SampleBias, &[BIAS, CLAMP]),
    (DxOp::SampleLevel, &[LEVEL]),
    (DxOp::Sample, &[CLAMP]),
];

const FEEDBACK: [Variant; 4] = [
    (DxOp::WriteSamplerFeedbackGrad, &[ACROSS, DOWN, CLAMP]),
    (DxOp::WriteSamplerFeedbackBias, &[BIAS, CLAMP]),
    (DxOp::WriteSamplerFeedbackLevel, &[LEVEL]),
    (DxOp::WriteSamplerFeedback, &[CLAMP]),
];

fn pick(variants: &[Variant], present: With) -> Variant {
    let applies = |variant: &&Variant| variant.1.iter().all(|operand| (present | With::MIN_LEVEL).contains(operand.0));
    *variants.iter().find(applies).expect("the last variant needs nothing")
}

/// Whether all that these reads touched is resident, as a number. The validator wants the raw status used for no more.
pub(super) fn status(b: &mut Builder, reads: &[Value]) -> Value {
    let all = reads.iter().fold(b.bool(true), |all, &read| {
        let status = b.extract(read, if b.pool.part(b.type_of(read), 0).is_long_vector() { 1 } else { STATUS });
        let is_resident = call(b, DxOp::CheckAccessFullyMapped, TypeId::BOOL, &[status]);
        b.binary(BinaryOp::And, all, is_resident)
    });
    b.convert(all, Scalar::U32)
}

/// Brings a constant bias into the hardware's range, outside which the validator refuses it.
pub(super) fn clamp_bias(b: &mut Builder, op: DxOp, args: &mut [Value]) {
    if let (DxOp::SampleBias | DxOp::SampleCmpBias, [.., bias, _]) = (op, args)
        && let Some(known) = b.as_number(*bias)
    {
        *bias = b.float(TypeId::F32, known.to_f64().clamp(-16.0, 15.99));
    }
}

pub(super) fn dimensions(b: &mut Builder, handle: Value, level: Value) -> Values {
    call_for_fields(b, DxOp::GetDimensions, (Scalar::U32, 4), &[handle, level])
}

impl Legalizer<'_, '_> {
    pub(super) fn texture(
        &mut self,
        b: &mut Builder,
        op: TextureOp,
        ty: TypeId,
        present: With,
        operands: &[&[Value]],
    ) -> Values {
        let (handle, resource) = (operands[0][0], self.resource(b, operands[0][0]).1);
        if matches!(resource.kind, ResourceKind::SampledTexture(_) | ResourceKind::SubpassInput { .. }) {
            return self.refuse(b, ty, format!("`{}` is of a kind that only Vulkan has", resource.name));
        }
        let with = Operands { handle, shape: resource.kind.shape(), present, rest: &operands[1..] };
        match op {
            TextureOp::Sample | TextureOp::Gather(_) | TextureOp::GatherRaw | TextureOp::Fetch | TextureOp::Read => {
                let wanted = if present.contains(With::STATUS) { b.pool.part(ty, 0) } else { ty };
                self.read_texels(b, op, wanted, &with)
            }
            TextureOp::Write => write(b, &with),
            TextureOp::Size | TextureOp::Levels | TextureOp::Samples => {
                let level = match with.get(With::LEVEL) {
                    &[level] => level,
                    _ if with.shape.is_none_or(TextureShape::is_multisampled) => unused(b),
                    _ => b.u32(0),
                };
                let first = if op == TextureOp::Size { 0 } else { LEVELS };
                dimensions(b, handle, level)[first..][..ty.lanes().into()].into()
            }
            TextureOp::SamplePosition => call_for_fields(
                b,
                DxOp::Texture2DMsGetSamplePosition,
                (Scalar::F32, 2),
                &[handle, with.get(With::SAMPLE)[0]],
            ),
            TextureOp::Lod { clamped } => {
                let mut args = with.arrange(b, &[(With::SAMPLER, 1), (With::COORDINATE, 3)]);
                args.insert(0, handle);
                args.push(b.bool(clamped));
                smallvec![call(b, DxOp::CalculateLod, TypeId::F32, &args)]
            }
            TextureOp::WriteFeedback => {
                let (op, last) = pick(&FEEDBACK, present);
                let mut args =
                    with.arrange(b, &[&[(With::VALUE, 1), (With::SAMPLER, 1), (With::COORDINATE, 4)], last].concat());
                args.insert(0, handle);
                perform(b, op, &args)
            }
        }
    }

    fn read_texels(&self, b: &mut Builder, op: TextureOp, wanted: TypeId, with: &Operands) -> Values {
        let scalar = wanted.component();
        let carrier = if op == TextureOp::GatherRaw { scalar } else { texel_scalar(scalar) };
        let calls = match with.get(With::OFFSETS) {
            [] => vec![self.reading(b, op, with, with.get(With::OFFSET))],
            offsets => offsets.chunks(2).map(|offset| self.reading(b, op, with, offset)).collect(),
        };
        let reads: Values = calls.iter().map(|(op, args)| self.read(b, *op, (carrier, 4), args)).collect();
        // With an offset for each texel, each comes from a gather of its own.
        let mut lanes: Values = (0..4).map(|lane| b.extract(reads[lane as usize % reads.len()], lane)).collect();
        if scalar.bits() > carrier.bits() {
            lanes = bits::reinterpret(b, &lanes, scalar);
        }
        lanes.resize(wanted.lanes().into(), b.zero(TypeId::scalar(scalar)));
        let mut scalars: Values = lanes.into_iter().map(|lane| b.convert(lane, scalar)).collect();
        scalars.extend(with.present.contains(With::STATUS).then(|| status(b, &reads)));
        scalars
    }

    fn reading(&self, b: &mut Builder, op: TextureOp, with: &Operands, offset: &[Value]) -> (DxOp, Args) {
        match op {
            TextureOp::Sample => {
                let is_zero = |&level: &Value| b.as_number(level).is_some_and(|level| level.to_f64() == 0.0);
                let (op, last) = match pick(&SAMPLES, with.present) {
                    (DxOp::SampleCmpLevel, _) if with.get(With::LEVEL).iter().all(is_zero) => {
                        (DxOp::SampleCmpLevelZero, &[COMPARE][..])
                    }
                    variant => variant,
                };
                let mut args = with.sampling(b, offset, 3);
                args.extend(with.arrange(b, last));
                clamp_bias(b, op, &mut args);
                (op, args)
            }
            TextureOp::Gather(channel) => {
                let mut args = with.sampling(b, offset, 2);
                args.push(b.u32(channel.into()));
                args.extend_from_slice(with.get(With::COMPARE));
                (if with.present.contains(With::COMPARE) { DxOp::TextureGatherCmp } else { DxOp::TextureGather }, args)
            }
            TextureOp::GatherRaw => (DxOp::TextureGatherRaw, with.sampling(b, offset, 2)),
            _ if with.shape.is_none() => {
                (DxOp::BufferLoad, smallvec![with.handle, with.get(With::COORDINATE)[0], unused(b)])
            }
            _ => {
                let has_levels = self.resource(b, with.handle).1.access == Access::Read;
                let level = match with.get(With::LEVEL).iter().chain(with.get(With::SAMPLE)).next() {
                    Some(&given) => given,
                    None if has_levels || with.shape.is_some_and(TextureShape::is_multisampled) => b.u32(0),
                    None => unused(b),
                };
                let mut args: Args = smallvec![with.handle, level];
                args.extend(with.arrange(b, &[(With::COORDINATE, 3), (With::OFFSET, 3)]));
                (DxOp::TextureLoad, args)
            }
        }
    }
}

/// A typed store must give all four components, whatever the format has.
fn write(b: &mut Builder, with: &Operands) -> Values {
    let value = with.get(With::VALUE);
    let scalar = b.type_of(value[0]).component();
    let mut lanes = match scalar.bits() {
        64 => bits::reinterpret(b, value, Scalar::U32),
        _ => value.iter().map(|&lane| b.convert(lane, texel_scalar(scalar))).collect(),
    };
    lanes.resize(4, lanes[0]);
    let (op, coordinates) = match with.shape {
        None => (DxOp::BufferStore, 2),
        Some(shape) if shape.is_multisampled() => (DxOp::TextureStoreSample, 3),
        Some(_) => (DxOp::TextureStore, 3),
    };
    let mut args = with.arrange(b, &[(With::COORDINATE, coordinates)]);
    args.insert(0, with.handle);
    args.extend(lanes.into_iter().chain([b.u32(0b1111)]));
    if op == DxOp::TextureStoreSample {
        args.push(with.get(With::SAMPLE).first().copied().unwrap_or_else(|| b.u32(0)));
    }
    perform(b, op, &args)
}
