//! The binary form, which is the `RTS0` part of a container: a header, the parameters, their payloads, the samplers.

use hilsa_core::ResourceClass;

use crate::{ParameterKind, Range, RootSignature, StaticSampler, Version};

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

impl RootSignature {
    pub fn to_bytes(&self) -> Vec<u8> {
        let offset = |words: usize| (words * size_of::<u32>()) as u32;
        let mut words = vec![0; HEADER_WORDS + PARAMETER_WORDS * self.parameters.len()];
        for (index, parameter) in self.parameters.iter().enumerate() {
            let record = [parameter_type(&parameter.kind), parameter.visibility as u32, offset(words.len())];
            words[HEADER_WORDS + PARAMETER_WORDS * index..][..PARAMETER_WORDS].copy_from_slice(&record);
            match &parameter.kind {
                ParameterKind::Constants { values, range } => words.extend([range.register, range.space, *values]),
                ParameterKind::Descriptor(range) => {
                    words.extend([range.register, range.space].into_iter().chain(self.flags_of(range)));
                }
                ParameterKind::Table(ranges) => {
                    words.extend([ranges.len() as u32, offset(words.len() + 2)]);
                    for range in ranges {
                        words.extend([range.class as u32, range.count, range.register, range.space]);
                        words.extend(self.flags_of(range).into_iter().chain([range.offset]));
                    }
                }
            }
        }
        let (parameters, samplers) = (self.parameters.len() as u32, self.samplers.len() as u32);
        let header =
            [self.version as u32, parameters, offset(HEADER_WORDS), samplers, offset(words.len()), self.flags.bits()];
        words[..HEADER_WORDS].copy_from_slice(&header);
        words.extend(self.samplers.iter().flat_map(sampler_words));
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    fn flags_of(&self, range: &Range) -> Option<u32> {
        (self.version != Version::V1_0).then_some(range.flags.bits())
    }
}

/// A `D3D12_ROOT_PARAMETER_TYPE`.
fn parameter_type(kind: &ParameterKind) -> u32 {
    match kind {
        ParameterKind::Table(_) => 0,
        ParameterKind::Constants { .. } => 1,
        ParameterKind::Descriptor(Range { class: ResourceClass::CBuffer, .. }) => 2,
        ParameterKind::Descriptor(Range { class: ResourceClass::Srv, .. }) => 3,
        ParameterKind::Descriptor(_) => 4,
    }
}

fn sampler_words(sampler: &StaticSampler) -> [u32; 13] {
    let [u, v, w] = sampler.address;
    [
        sampler.filter,
        u,
        v,
        w,
        sampler.mip_lod_bias.to_bits(),
        sampler.max_anisotropy,
        sampler.comparison,
        sampler.border_color,
        sampler.min_lod.to_bits(),
        sampler.max_lod.to_bits(),
        sampler.range.register,
        sampler.range.space,
        sampler.visibility as u32,
    ]
}
