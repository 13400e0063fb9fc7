//! The binary form, which is the `RTS0` part of a container: a header, the parameters, their payloads, the samplers.

use hilsa_core::{Code, Diagnostics, Reported, ResourceClass, Span};

use crate::{
    Parameter, ParameterKind, Range, RangeFlags, RootFlags, RootSignature, Scope, StaticSampler, Version, Visibility,
    check, words,
};

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;
const SAMPLER_WORDS: usize = 13;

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

    /// Reads and checks a stored root signature, which may be damaged.
    pub fn from_bytes(bytes: &[u8], diagnostics: &mut Diagnostics) -> Result<Self, Reported> {
        let Some(signature) = Reader::signature(bytes) else {
            let message = "the root signature is damaged, or not of version 1.0 or 1.1";
            return Err(diagnostics.error(Code::InvalidRootSignature, Span::NONE, message));
        };
        let scope =
            if signature.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE) { Scope::Local } else { Scope::Global };
        check::check(&signature, scope).into_iter().for_each(|fault| diagnostics.report(fault));
        diagnostics.check().map(|()| signature)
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

fn sampler_words(sampler: &StaticSampler) -> [u32; SAMPLER_WORDS] {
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

struct Reader<'a> {
    bytes: &'a [u8],
    version: Version,
    /// The bytes that no table has claimed. Tables that shared their ranges could claim any amount of memory.
    unclaimed: usize,
}

fn words_at<const COUNT: usize>(bytes: &[u8], offset: usize) -> Option<[u32; COUNT]> {
    Some(bytes.get(offset..)?.as_chunks().0.first_chunk()?.map(u32::from_le_bytes))
}

fn visibility(number: u32) -> Option<Visibility> {
    words::VISIBILITIES.rows.iter().map(|row| row.1).find(|&known| known as u32 == number)
}

impl<'a> Reader<'a> {
    fn signature(bytes: &'a [u8]) -> Option<RootSignature> {
        let [version, parameters, parameters_at, samplers, samplers_at, flags] = words_at(bytes, 0)?;
        let version = [Version::V1_0, Version::V1_1].into_iter().find(|&known| known as u32 == version)?;
        let mut reader = Self { bytes, version, unclaimed: bytes.len() };
        let parameters = reader.records(parameters_at, parameters, PARAMETER_WORDS)?;
        Some(RootSignature {
            version,
            flags: RootFlags::from_bits(flags)?,
            parameters: parameters.map(|record| reader.parameter(record)).collect::<Option<_>>()?,
            samplers: reader.records(samplers_at, samplers, SAMPLER_WORDS)?.map(sampler).collect::<Option<_>>()?,
            span: Span::NONE,
        })
    }

    fn records(&mut self, offset: u32, count: u32, words: usize) -> Option<std::slice::Chunks<'a, u8>> {
        let size = (count as usize).checked_mul(4 * words)?;
        self.unclaimed = self.unclaimed.checked_sub(size)?;
        let table = if count == 0 { &[] } else { self.bytes.get(offset as usize..)?.get(..size)? };
        Some(table.chunks(4 * words))
    }

    fn parameter(&mut self, record: &[u8]) -> Option<Parameter> {
        let [kind, seen_by, offset] = words_at(record, 0)?;
        let payload = self.bytes.get(offset as usize..)?;
        let [register, space] = words_at(payload, 0)?;
        let range = |class| Range { register, space, ..Range::single(class) };
        let kind = match kind {
            0 => {
                let [count, offset] = words_at(payload, 0)?;
                let records = self.records(offset, count, if self.version == Version::V1_0 { 5 } else { 6 })?;
                ParameterKind::Table(records.map(|record| self.range(record)).collect::<Option<_>>()?)
            }
            1 => {
                ParameterKind::Constants { values: words_at::<3>(payload, 0)?[2], range: range(ResourceClass::CBuffer) }
            }
            _ => {
                let class = *[ResourceClass::CBuffer, ResourceClass::Srv, ResourceClass::Uav].get(kind as usize - 2)?;
                ParameterKind::Descriptor(Range { flags: self.flags(payload, 8)?, ..range(class) })
            }
        };
        Some(Parameter { kind, visibility: visibility(seen_by)? })
    }

    fn range(&self, record: &[u8]) -> Option<Range> {
        let ([class, count, register, space], [offset]) = (words_at(record, 0)?, words_at(record, record.len() - 4)?);
        let class = *ResourceClass::ALL.get(class as usize)?;
        Some(Range { class, register, space, count, offset, flags: self.flags(record, 16)? })
    }

    fn flags(&self, record: &[u8], offset: usize) -> Option<RangeFlags> {
        match self.version {
            Version::V1_0 => Some(RangeFlags::empty()),
            Version::V1_1 => RangeFlags::from_bits(words_at::<1>(record, offset)?[0]),
        }
    }
}

fn sampler(record: &[u8]) -> Option<StaticSampler> {
    let [filter, u, v, w, bias, max_anisotropy, comparison, border_color, min_lod, max_lod, register, space, seen_by] =
        words_at(record, 0)?;
    let known = |words: words::Words<u32>, number| words.rows.iter().any(|row| row.1 == number).then_some(number);
    let [u, v, w] = [u, v, w].map(|mode| known(words::ADDRESS_MODES, mode));
    let [mip_lod_bias, min_lod, max_lod] = [bias, min_lod, max_lod].map(f32::from_bits);
    (words::is_filter(filter) && !min_lod.is_nan() && !max_lod.is_nan()).then_some(StaticSampler {
        range: Range { register, space, ..Range::single(ResourceClass::Sampler) },
        visibility: visibility(seen_by)?,
        filter,
        address: [u?, v?, w?],
        mip_lod_bias,
        max_anisotropy,
        comparison: known(words::COMPARISONS, comparison)?,
        border_color: known(words::BORDER_COLORS, border_color)?,
        min_lod,
        max_lod,
    })
}

#[test]
fn the_bytes_of_either_version_read_back_as_the_same_signature() {
    let text = "RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), RootConstants(num32BitConstants = 3, b2), CBV(b0, space = 4), \
        UAV(u1, flags = DATA_VOLATILE), SRV(t9, visibility = SHADER_VISIBILITY_MESH), \
        DescriptorTable(SRV(t0, numDescriptors = 4), UAV(u2, numDescriptors = unbounded, offset = 7)), \
        StaticSampler(s3, filter = FILTER_MINIMUM_MIN_MAG_MIP_LINEAR, addressV = TEXTURE_ADDRESS_CLAMP, minLOD = 2)";
    for version in [Version::V1_0, Version::V1_1] {
        let diagnostics = &mut Diagnostics::default();
        let bytes = RootSignature::parse(text, Span::NONE, version, Scope::Global, diagnostics).unwrap().to_bytes();
        assert_eq!(RootSignature::from_bytes(&bytes, diagnostics).unwrap().to_bytes(), bytes);
        assert!((0..bytes.len()).all(|end| Reader::signature(&bytes[..end]).is_none()));
    }
}
