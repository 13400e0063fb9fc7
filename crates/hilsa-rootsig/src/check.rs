//! The rules that a well-formed root signature must also keep.

use hilsa_core::{Code, Diagnostic, ResourceClass};

use crate::model::Binding;
use crate::{
    LAST_REGISTER, ParameterKind, Range, RangeFlags, RootFlags, RootSignature, Scope, StaticSampler, Version, words,
};

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;

const DATA: RangeFlags =
    RangeFlags::DATA_VOLATILE.union(RangeFlags::DATA_STATIC).union(RangeFlags::DATA_STATIC_WHILE_SET_AT_EXECUTE);

pub fn check(signature: &RootSignature, scope: Scope) -> Vec<Diagnostic> {
    let span = signature.span;
    let error = |range: Range, fault: &str| {
        Diagnostic::error(Code::InvalidRootSignature, span, format!("in the root signature, {range} {fault}"))
    };
    let mut faults = Vec::new();
    if scope == Scope::Global && signature.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE) {
        faults.push(Diagnostic::error(
            Code::InvalidRootSignature,
            span,
            "a global root signature cannot have the flag `LOCAL_ROOT_SIGNATURE`",
        ));
    }
    for binding @ Binding { range, .. } in signature.bindings() {
        faults.extend(range_fault(range).or(flag_fault(binding, signature.version)).map(|fault| error(range, fault)));
        if range.register == u32::MAX {
            faults.push(Diagnostic::warning(
                LAST_REGISTER,
                span,
                format!("in the root signature, {range} is reserved"),
            ));
        }
    }
    for parameter in &signature.parameters {
        if let ParameterKind::Table(ranges) = &parameter.kind {
            faults.extend(table_fault(ranges).map(|(range, fault)| error(range, fault)));
        }
    }
    for sampler in &signature.samplers {
        faults.extend(sampler_fault(sampler).map(|fault| error(sampler.range, fault)));
    }
    for (range, other) in overlaps(signature) {
        let fault = error(range, "overlaps another range that the same stage sees");
        faults.push(fault.related(span, format!("the other range is {other}")));
    }
    faults
}

fn range_fault(range: Range) -> Option<&'static str> {
    if range.space >= FIRST_RESERVED_SPACE {
        Some("is in a space that is reserved for the system, as are all from 4294967280 on")
    } else if range.count == 0 {
        Some("has `numDescriptors = 0`, but a range needs at least one")
    } else if range.last() > u32::MAX.into() {
        Some("runs past the last register")
    } else {
        None
    }
}

fn flag_fault(Binding { range, is_root_descriptor, .. }: Binding, version: Version) -> Option<&'static str> {
    let (data, descriptors) = (range.flags & DATA, range.flags - DATA);
    let volatile = RangeFlags::DATA_VOLATILE | RangeFlags::DESCRIPTORS_VOLATILE;
    let rules = [
        (version == Version::V1_0 && !volatile.contains(range.flags), "has a flag that needs version 1.1"),
        (is_root_descriptor && !descriptors.is_empty(), "is a root descriptor, which takes only `DATA_*` flags"),
        (range.class == ResourceClass::Sampler && !data.is_empty(), "holds samplers, which take no `DATA_*` flag"),
        (data.bits().count_ones() > 1, "has more than one `DATA_*` flag"),
        (descriptors.bits().count_ones() > 1, "has more than one `DESCRIPTORS_*` flag"),
        (
            range.flags.contains(RangeFlags::DESCRIPTORS_VOLATILE | RangeFlags::DATA_STATIC),
            "cannot be both `DESCRIPTORS_VOLATILE` and `DATA_STATIC`",
        ),
    ];
    rules.into_iter().find(|rule| rule.0).map(|rule| rule.1)
}

fn table_fault(ranges: &[Range]) -> Option<(Range, &'static str)> {
    let holds_samplers = |range: &Range| range.class == ResourceClass::Sampler;
    // Where an appended range would start, unless the one before it is unbounded.
    let mut end = Some(0);
    for range in ranges {
        if holds_samplers(range) != holds_samplers(&ranges[0]) {
            return Some((*range, "puts samplers and other resources in one table"));
        }
        let Some(start) = (if range.offset == Range::APPEND { end } else { Some(u64::from(range.offset)) }) else {
            return Some((*range, "follows an unbounded range, so it needs an `offset`"));
        };
        end = (range.count != Range::UNBOUNDED).then(|| start + u64::from(range.count));
        if end.unwrap_or(start + 1) > 1 << 32 {
            return Some((*range, "runs past the last offset of its table"));
        }
    }
    None
}

fn sampler_fault(sampler: &StaticSampler) -> Option<&'static str> {
    if sampler.max_anisotropy > 16 {
        Some("has a `maxAnisotropy` above 16")
    } else if !(-16.0..=15.99).contains(&sampler.mip_lod_bias) {
        Some("has a `mipLODBias` outside -16 to 15.99")
    } else if words::is_comparison_filter(sampler.filter) && sampler.comparison == words::NO_COMPARISON {
        Some("has a comparison filter, so its `comparisonFunc` cannot be `COMPARISON_NONE`")
    } else {
        None
    }
}

/// Each range that starts inside another, with that other.
fn overlaps(signature: &RootSignature) -> Vec<(Range, Range)> {
    let file = |binding: &Binding| (binding.range.class, binding.range.space);
    let mut bindings: Vec<_> = signature.bindings().collect();
    bindings.sort_by_key(|binding| (file(binding), binding.range.register));
    let mut found = Vec::new();
    for bindings in bindings.chunk_by(|a, b| file(a) == file(b)) {
        // For each visibility, the range so far that reaches furthest.
        let mut furthest = [None::<Binding>; words::VISIBILITIES.rows.len()];
        for &binding in bindings {
            let Binding { range, visibility, .. } = binding;
            let clashes =
                |other: &&Binding| other.visibility.meets(visibility) && other.range.last() >= range.register.into();
            found.extend(furthest.iter().flatten().find(clashes).map(|other| (range, other.range)));
            let own = &mut furthest[visibility as usize];
            if own.is_none_or(|earlier| earlier.range.last() < range.last()) {
                *own = Some(binding);
            }
        }
    }
    found
}
