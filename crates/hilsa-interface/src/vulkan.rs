//! What only Vulkan has: specialisation constants, image formats and inline SPIR-V.

use hilsa_core::{Number, Scalar, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecConstant {
    pub name: Box<str>,
    /// The argument of `vk::constant_id`.
    pub id: u32,
    /// The default, which also gives the type.
    pub default: Number,
    pub span: Span,
}

/// The format of a storage image or texel buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageFormat(u8);

/// The arguments of `vk::image_format`, in the order of SPIR-V's enumerants.
#[rustfmt::skip]
const IMAGE_FORMATS: [&str; 42] = [
    "unknown", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8snorm", "rg32f", "rg16f", "r11g11b10f", "r16f", "rgba16",
    "rgb10a2", "rg16", "rg8", "r16", "r8", "rgba16snorm", "rg16snorm", "rg8snorm", "r16snorm", "r8snorm", "rgba32i",
    "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i", "r8i", "rgba32ui", "rgba16ui", "rgba8ui", "r32ui",
    "rgb10a2ui", "rg32ui", "rg16ui", "rg8ui", "r16ui", "r8ui", "r64ui", "r64i",
];

impl ImageFormat {
    pub fn from_name(name: &str) -> Option<Self> {
        IMAGE_FORMATS.iter().position(|&known| known == name).map(|index| Self(index as u8))
    }

    pub fn name(self) -> &'static str {
        IMAGE_FORMATS[usize::from(self.0)]
    }

    /// The type of the components that a shader reads, unless the format is unknown.
    pub fn component(self) -> Option<Scalar> {
        const SUFFIXES: [(&str, Scalar); 5] =
            [("64ui", Scalar::U64), ("64i", Scalar::I64), ("ui", Scalar::U32), ("i", Scalar::I32), ("", Scalar::F32)];
        SUFFIXES.into_iter().find(|(suffix, _)| self.0 != 0 && self.name().ends_with(suffix)).map(|(_, scalar)| scalar)
    }

    /// The value of SPIR-V's `Image Format` operand.
    pub fn enumerant(self) -> u32 {
        self.0.into()
    }
}

/// A decoration that the shader spells in SPIR-V's own terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decoration {
    pub enumerant: u32,
    pub operands: InlineOperands,
}

/// An execution mode that the shader spells in SPIR-V's own terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ExecutionMode {
    pub enumerant: u32,
    pub operands: InlineOperands,
}

/// The operands' form also picks the instruction: plain, `...Id` or `...String`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum InlineOperands {
    Literals(Vec<u32>),
    Constants(Vec<Number>),
    Strings(Vec<Box<str>>),
}

/// What `vk::` attributes on an entry point and its parameters ask for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VulkanEntry {
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Box<str>>,
    pub execution_modes: Vec<ExecutionMode>,
}
