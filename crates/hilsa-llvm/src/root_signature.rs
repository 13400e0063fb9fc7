//! `!dx.rootsignatures`.

use hilsa_core::Number;
use hilsa_core::Scalar::F32;
use hilsa_rootsig::{Parameter, ParameterKind, Range, RootSignature, StaticSampler};

use crate::text::Operand;
use crate::{Printer, constant};

/// In the order of the classes' enum.
const CLASSES: [&str; 4] = ["SRV", "UAV", "CBV", "Sampler"];

fn record(name: &str, numbers: &[u32]) -> Vec<String> {
    std::iter::once(format!("!\"{name}\""))
        .chain(numbers.iter().map(|&number| Operand::i32(number).to_string()))
        .collect()
}

fn sampler(sampler: &StaticSampler) -> Vec<String> {
    let float = |value: f32| constant::number(Number::float(F32, value.into()));
    let Range { register, space, .. } = sampler.range;
    let modes = [sampler.max_anisotropy, sampler.comparison, sampler.border_color].map(Operand::i32);
    let place = [register, space, sampler.visibility as u32, 0].map(Operand::i32);
    let rest =
        [float(sampler.mip_lod_bias)].into_iter().chain(modes).chain([sampler.min_lod, sampler.max_lod].map(float));
    let [u, v, w] = sampler.address;
    let mut items = record("StaticSampler", &[sampler.filter, u, v, w]);
    items.extend(rest.chain(place).map(|item| item.to_string()));
    items
}

impl Printer<'_> {
    pub(crate) fn describe_root_signatures(&mut self, signatures: &[Option<RootSignature>]) {
        for entry in &self.module.entries {
            let Some(Some(signature)) = signatures.get(entry.id.0 as usize) else { continue };
            let flags = (!signature.flags.is_empty()).then(|| record("RootFlags", &[signature.flags.bits()]));
            let parameters: Vec<_> = signature.parameters.iter().map(|it| self.parameter(signature, it)).collect();
            let elements = flags.into_iter().chain(parameters).chain(signature.samplers.iter().map(sampler));
            let elements: Vec<_> = elements.map(|items| self.node(items)).collect();
            let function = format!("ptr {}", self.functions[&entry.function]);
            let items = [function, self.node(elements), format!("i32 {}", signature.version as u32)];
            self.add_to_named_node("dx.rootsignatures", items);
        }
    }

    fn parameter(&mut self, signature: &RootSignature, parameter: &Parameter) -> Vec<String> {
        let visibility = parameter.visibility as u32;
        let flags = |range: &Range, in_table| range.effective_flags(signature.version, in_table).bits();
        match &parameter.kind {
            ParameterKind::Constants { values, range } => {
                record("RootConstants", &[visibility, range.register, range.space, *values])
            }
            ParameterKind::Descriptor(range) => {
                let name = format!("Root{}", CLASSES[range.class as usize]);
                record(&name, &[visibility, range.register, range.space, flags(range, false)])
            }
            ParameterKind::Table(ranges) => {
                let mut items = record("DescriptorTable", &[visibility]);
                for range in ranges {
                    let numbers = [range.count, range.register, range.space, range.offset, flags(range, true)];
                    items.push(self.node(record(CLASSES[range.class as usize], &numbers)));
                }
                items
            }
        }
    }
}
