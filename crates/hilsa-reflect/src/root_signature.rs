//! An entry point's root signature, taken apart so that a host can find each parameter's index.

use hilsa_core::{Diagnostics, ResourceClass};
use hilsa_interface::RootSignatureText;
use hilsa_rootsig::{self as parsed, ParameterKind, Scope, Version, Visibility};
use serde::Serialize;

use crate::{Binding, names};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RootSignature {
    /// As written, with macros expanded.
    pub text: String,
    /// The names within `RootFlags(...)`.
    pub flags: Vec<&'static str>,
    /// By root parameter index.
    pub parameters: Vec<RootParameter>,
    pub static_samplers: Vec<StaticSampler>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RootParameter {
    #[serde(flatten)]
    pub kind: RootParameterKind,
    #[serde(serialize_with = "names::word")]
    pub visibility: Visibility,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RootParameterKind {
    Constants {
        binding: Binding,
        values: u32,
    },
    Descriptor {
        #[serde(serialize_with = "names::word")]
        class: ResourceClass,
        binding: Binding,
    },
    Table {
        ranges: Vec<DescriptorRange>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DescriptorRange {
    #[serde(serialize_with = "names::word")]
    pub class: ResourceClass,
    /// The first register.
    pub binding: Binding,
    /// `None` if unbounded.
    pub count: Option<u32>,
    /// In descriptors, from the start of the table.
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StaticSampler {
    pub binding: Binding,
    #[serde(serialize_with = "names::word")]
    pub visibility: Visibility,
}

fn binding(range: parsed::Range) -> Binding {
    Binding { slot: range.register, space: range.space }
}

impl RootSignature {
    /// `None` if the text is faulty, which SPIR-V tolerates. The faults have been reported before.
    pub(crate) fn new(RootSignatureText { text, span }: &RootSignatureText) -> Option<Self> {
        let parsed =
            parsed::RootSignature::parse(text, *span, Version::V1_1, Scope::Global, &mut Diagnostics::default())
                .ok()?;
        let sampler =
            |it: &parsed::StaticSampler| StaticSampler { binding: binding(it.range), visibility: it.visibility };
        Some(Self {
            text: text.to_string(),
            flags: parsed.flags.iter_names().map(|(name, _)| name).collect(),
            parameters: parsed.parameters.iter().map(parameter).collect(),
            static_samplers: parsed.samplers.iter().map(sampler).collect(),
        })
    }
}

fn parameter(parameter: &parsed::Parameter) -> RootParameter {
    let mut end = 0;
    let place = |&range: &parsed::Range| {
        let offset = if range.offset == parsed::Range::APPEND { end } else { range.offset };
        end = offset.saturating_add(range.count);
        let count = (range.count != parsed::Range::UNBOUNDED).then_some(range.count);
        DescriptorRange { class: range.class, binding: binding(range), count, offset }
    };
    let kind = match &parameter.kind {
        &ParameterKind::Constants { values, range } => RootParameterKind::Constants { binding: binding(range), values },
        &ParameterKind::Descriptor(range) => {
            RootParameterKind::Descriptor { class: range.class, binding: binding(range) }
        }
        ParameterKind::Table(ranges) => RootParameterKind::Table { ranges: ranges.iter().map(place).collect() },
    };
    RootParameter { kind, visibility: parameter.visibility }
}
