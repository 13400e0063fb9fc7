//! The names by which Clang's own headers call the intrinsics.

/// Each prefix, with the intrinsics whose names follow it unchanged.
const SAME: [(&str, &str); 3] = [
    (
        "__builtin_elementwise_",
        "abs acos asin atan atan2 ceil cos cosh exp exp2 floor fma fmod log log10 log2 max min pow sin sinh sqrt tan tanh trunc",
    ),
    (
        "__builtin_hlsl_",
        "all and any asdouble dot dot2add dot4add_i8packed dot4add_u8packed lerp mad normalize or select step",
    ),
    (
        "__builtin_hlsl_elementwise_",
        "clamp clip degrees f16tof32 f32tof16 firstbithigh firstbitlow frac isinf isnan radians rcp rsqrt saturate sign",
    ),
];

#[rustfmt::skip]
const RENAMED: [(&str, &str); 18] = [
    ("__builtin_elementwise_bitreverse", "reversebits"),
    ("__builtin_elementwise_popcount", "countbits"),
    ("__builtin_elementwise_roundeven", "round"),
    ("__builtin_hlsl_adduint64", "AddUint64"),
    ("__builtin_hlsl_crossf16", "cross"),
    ("__builtin_hlsl_crossf32", "cross"),
    ("__builtin_hlsl_elementwise_splitdouble", "asuint"),
    ("__builtin_hlsl_group_memory_barrier_with_group_sync", "GroupMemoryBarrierWithGroupSync"),
    ("__builtin_hlsl_wave_active_all_true", "WaveActiveAllTrue"),
    ("__builtin_hlsl_wave_active_any_true", "WaveActiveAnyTrue"),
    ("__builtin_hlsl_wave_active_count_bits", "WaveActiveCountBits"),
    ("__builtin_hlsl_wave_active_max", "WaveActiveMax"),
    ("__builtin_hlsl_wave_active_min", "WaveActiveMin"),
    ("__builtin_hlsl_wave_active_sum", "WaveActiveSum"),
    ("__builtin_hlsl_wave_get_lane_count", "WaveGetLaneCount"),
    ("__builtin_hlsl_wave_get_lane_index", "WaveGetLaneIndex"),
    ("__builtin_hlsl_wave_is_first_lane", "WaveIsFirstLane"),
    ("__builtin_hlsl_wave_read_lane_at", "WaveReadLaneAt"),
];

/// Each of Clang's names, with the intrinsic's.
fn aliases() -> impl Iterator<Item = (String, &'static str)> {
    let same = SAME
        .into_iter()
        .flat_map(|(prefix, names)| names.split(' ').map(move |name| (format!("{prefix}{name}"), name)));
    same.chain(RENAMED.map(|(alias, name)| (alias.into(), name)))
}

/// The name of the intrinsic that `name` stands for, which is mostly itself.
pub(super) fn resolve_alias(name: &str) -> &str {
    let alias = name.starts_with("__builtin_").then(|| aliases().find(|alias| alias.0 == name)).flatten();
    alias.map_or(name, |alias| alias.1)
}

#[cfg(test)]
mod tests {
    use crate::builtins::{Owners, index};

    #[test]
    fn every_alias_names_an_intrinsic() {
        for (alias, _) in super::aliases() {
            assert!(index::overloads(Owners::GLOBAL, super::resolve_alias(&alias)).next().is_some(), "{alias}");
        }
    }
}
