//! The enumerators of the language. Letter case never matters.

use hilsa_core::ResourceClass;

use crate::Visibility;

/// Words that share a prefix, and their values.
pub struct Words<T: 'static> {
    pub prefix: &'static str,
    pub rows: &'static [(&'static str, T)],
}

impl<T: Copy> Words<T> {
    /// `word` is in upper case.
    pub fn find(&self, word: &str) -> Option<T> {
        let rest = word.strip_prefix(self.prefix)?;
        self.rows.iter().find(|row| row.0 == rest).map(|row| row.1)
    }
}

pub const CLASSES: Words<ResourceClass> = Words {
    prefix: "",
    rows: &[
        ("SRV", ResourceClass::Srv),
        ("UAV", ResourceClass::Uav),
        ("CBV", ResourceClass::CBuffer),
        ("SAMPLER", ResourceClass::Sampler),
    ],
};

pub const VISIBILITIES: Words<Visibility> = Words {
    prefix: "SHADER_VISIBILITY_",
    rows: &[
        ("ALL", Visibility::All),
        ("VERTEX", Visibility::Vertex),
        ("HULL", Visibility::Hull),
        ("DOMAIN", Visibility::Domain),
        ("GEOMETRY", Visibility::Geometry),
        ("PIXEL", Visibility::Pixel),
        ("AMPLIFICATION", Visibility::Amplification),
        ("MESH", Visibility::Mesh),
    ],
};

pub const WRAP: u32 = 1;
pub const ADDRESS_MODES: Words<u32> = Words {
    prefix: "TEXTURE_ADDRESS_",
    rows: &[("WRAP", WRAP), ("MIRROR", 2), ("CLAMP", 3), ("BORDER", 4), ("MIRROR_ONCE", 5)],
};

pub const NO_COMPARISON: u32 = 0;
pub const LESS_EQUAL: u32 = 4;
pub const COMPARISONS: Words<u32> = Words {
    prefix: "COMPARISON_",
    rows: &[
        ("NONE", NO_COMPARISON),
        ("NEVER", 1),
        ("LESS", 2),
        ("EQUAL", 3),
        ("LESS_EQUAL", LESS_EQUAL),
        ("GREATER", 5),
        ("NOT_EQUAL", 6),
        ("GREATER_EQUAL", 7),
        ("ALWAYS", 8),
    ],
};

pub const OPAQUE_WHITE: u32 = 2;
pub const BORDER_COLORS: Words<u32> = Words {
    prefix: "STATIC_BORDER_COLOR_",
    rows: &[
        ("TRANSPARENT_BLACK", 0),
        ("OPAQUE_BLACK", 1),
        ("OPAQUE_WHITE", OPAQUE_WHITE),
        ("OPAQUE_BLACK_UINT", 3),
        ("OPAQUE_WHITE_UINT", 4),
    ],
};

pub const ANISOTROPIC: u32 = 0x55;
const FILTERS: Words<u32> = Words {
    prefix: "",
    rows: &[
        ("MIN_MAG_MIP_POINT", 0x00),
        ("MIN_MAG_POINT_MIP_LINEAR", 0x01),
        ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x04),
        ("MIN_POINT_MAG_MIP_LINEAR", 0x05),
        ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
        ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
        ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
        ("MIN_MAG_MIP_LINEAR", 0x15),
        ("ANISOTROPIC", ANISOTROPIC),
    ],
};

/// A filter is one of these and one of [`FILTERS`]. The position here is the value of its two reduction bits.
const REDUCTIONS: [&str; 4] = ["FILTER_", "FILTER_COMPARISON_", "FILTER_MINIMUM_", "FILTER_MAXIMUM_"];
const REDUCTION_SHIFT: u32 = 7;

pub fn filter(word: &str) -> Option<u32> {
    let with = |(reduction, prefix): (u32, &str)| {
        Some(reduction << REDUCTION_SHIFT | FILTERS.find(word.strip_prefix(prefix)?)?)
    };
    (0..).zip(REDUCTIONS).find_map(with)
}

pub fn is_filter(filter: u32) -> bool {
    FILTERS.rows.iter().any(|row| row.1 == filter & !(0b11 << REDUCTION_SHIFT))
}

pub fn is_comparison_filter(filter: u32) -> bool {
    filter >> REDUCTION_SHIFT == 1
}
