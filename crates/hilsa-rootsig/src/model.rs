//! A root signature as data. Numbers are those of Direct3D 12.

use std::fmt;

use bitflags::bitflags;
use hilsa_core::{ResourceClass, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    V1_0 = 1,
    #[default]
    V1_1 = 2,
}

/// A local root signature is that of a ray-tracing shader record. Every other one is global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Global,
    Local,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RootSignature {
    pub version: Version,
    pub flags: RootFlags,
    pub parameters: Vec<Parameter>,
    pub samplers: Vec<StaticSampler>,
    /// Of its string.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub kind: ParameterKind,
    pub visibility: Visibility,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ParameterKind {
    /// So many 32-bit values, seen as one constant buffer.
    Constants {
        values: u32,
        range: Range,
    },
    Descriptor(Range),
    Table(Vec<Range>),
}

/// Consecutive registers. Outside a table there is one, and the offset means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub class: ResourceClass,
    pub register: u32,
    pub space: u32,
    /// Or [`Range::UNBOUNDED`].
    pub count: u32,
    /// From the start of the table, or [`Range::APPEND`].
    pub offset: u32,
    /// Empty for the defaults of the version.
    pub flags: RangeFlags,
}

impl Range {
    pub const UNBOUNDED: u32 = u32::MAX;
    pub const APPEND: u32 = u32::MAX;

    /// Register 0 of space 0.
    pub(crate) fn single(class: ResourceClass) -> Self {
        Self { class, register: 0, space: 0, count: 1, offset: Self::APPEND, flags: RangeFlags::empty() }
    }

    /// The flags, with the version's default in place of none.
    pub fn effective_flags(self, version: Version, in_table: bool) -> RangeFlags {
        let data = match (self.class, version) {
            (ResourceClass::Sampler, _) => RangeFlags::empty(),
            (ResourceClass::Uav, _) | (_, Version::V1_0) => RangeFlags::DATA_VOLATILE,
            _ => RangeFlags::DATA_STATIC_WHILE_SET_AT_EXECUTE,
        };
        match version {
            Version::V1_0 if in_table => data | RangeFlags::DESCRIPTORS_VOLATILE,
            Version::V1_1 if !self.flags.is_empty() => self.flags,
            _ => data,
        }
    }

    /// The last register, which may be past the last that exists.
    pub(crate) fn last(self) -> u64 {
        match self.count {
            Self::UNBOUNDED => u32::MAX.into(),
            count => u64::from(self.register) + u64::from(count.saturating_sub(1)),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letter = self.class.letter();
        write!(f, "`{letter}{}`", self.register)?;
        match self.count {
            0 | 1 => {}
            Self::UNBOUNDED => write!(f, " and up")?,
            _ => write!(f, " to `{letter}{}`", self.last())?,
        }
        if self.space == 0 { Ok(()) } else { write!(f, " in space {}", self.space) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StaticSampler {
    pub range: Range,
    pub visibility: Visibility,
    /// A `D3D12_FILTER`.
    pub filter: u32,
    /// A `D3D12_TEXTURE_ADDRESS_MODE` for each of u, v and w.
    pub address: [u32; 3],
    pub mip_lod_bias: f32,
    pub max_anisotropy: u32,
    /// A `D3D12_COMPARISON_FUNC`.
    pub comparison: u32,
    /// A `D3D12_STATIC_BORDER_COLOR`.
    pub border_color: u32,
    pub min_lod: f32,
    pub max_lod: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    All,
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Amplification,
    Mesh,
}

impl Visibility {
    /// Whether some stage sees both.
    pub(crate) fn meets(self, other: Self) -> bool {
        self == other || self == Self::All || other == Self::All
    }
}

bitflags! {
    /// The names are those of the language.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RootFlags: u32 {
        const ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT = 0x1;
        const DENY_VERTEX_SHADER_ROOT_ACCESS = 0x2;
        const DENY_HULL_SHADER_ROOT_ACCESS = 0x4;
        const DENY_DOMAIN_SHADER_ROOT_ACCESS = 0x8;
        const DENY_GEOMETRY_SHADER_ROOT_ACCESS = 0x10;
        const DENY_PIXEL_SHADER_ROOT_ACCESS = 0x20;
        const ALLOW_STREAM_OUTPUT = 0x40;
        const LOCAL_ROOT_SIGNATURE = 0x80;
        const DENY_AMPLIFICATION_SHADER_ROOT_ACCESS = 0x100;
        const DENY_MESH_SHADER_ROOT_ACCESS = 0x200;
        const CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED = 0x400;
        const SAMPLER_HEAP_DIRECTLY_INDEXED = 0x800;
    }

    /// The names are those of the language.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RangeFlags: u32 {
        const DESCRIPTORS_VOLATILE = 0x1;
        const DATA_VOLATILE = 0x2;
        const DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4;
        const DATA_STATIC = 0x8;
        const DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS = 0x10000;
    }
}

/// A range of registers, wherever in the signature it stands.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub range: Range,
    pub visibility: Visibility,
    pub is_root_descriptor: bool,
}

impl RootSignature {
    pub(crate) fn bindings(&self) -> impl Iterator<Item = Binding> {
        let parameters = self.parameters.iter().flat_map(|Parameter { kind, visibility }| {
            let ranges = match kind {
                ParameterKind::Constants { range, .. } | ParameterKind::Descriptor(range) => {
                    std::slice::from_ref(range)
                }
                ParameterKind::Table(ranges) => ranges,
            };
            let is_root_descriptor = matches!(kind, ParameterKind::Descriptor(_));
            ranges.iter().map(move |&range| Binding { range, visibility: *visibility, is_root_descriptor })
        });
        let sampler =
            |&StaticSampler { range, visibility, .. }| Binding { range, visibility, is_root_descriptor: false };
        parameters.chain(self.samplers.iter().map(sampler))
    }
}
