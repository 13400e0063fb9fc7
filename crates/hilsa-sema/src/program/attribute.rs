//! Everything written around a declaration, evaluated: modifiers, annotations after a colon, and attributes.
//!
//! The checker sees to the form of each and to the kind of declaration that it stands on. Whether it suits the
//! stage, the type or its neighbours is for whoever builds the shader's interface.

use bitflags::bitflags;
use hilsa_core::{NodeLaunch, Number, Span, Stage, Stages};

use super::FunctionId;

bitflags! {
    /// The keywords, and the attributes without arguments.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u64 {
        const PRECISE = 1;
        const UNIFORM = 1 << 1;
        const GLOBALLY_COHERENT = 1 << 2;
        const EXPORT = 1 << 3;
        const STATIC = 1 << 4;

        const LINEAR = 1 << 5;
        const CENTROID = 1 << 6;
        const NO_INTERPOLATION = 1 << 7;
        const NO_PERSPECTIVE = 1 << 8;
        const SAMPLE = 1 << 9;
        const CENTER = 1 << 10;

        const POINT = 1 << 11;
        const LINE = 1 << 12;
        const TRIANGLE = 1 << 13;
        const LINE_ADJACENCY = 1 << 14;
        const TRIANGLE_ADJACENCY = 1 << 15;

        const VERTICES = 1 << 16;
        const INDICES = 1 << 17;
        const PRIMITIVES = 1 << 18;
        const PAYLOAD = 1 << 19;

        const EARLY_DEPTH_STENCIL = 1 << 20;
        const WAVE_OPS_INCLUDE_HELPER_LANES = 1 << 21;
        const NO_INLINE = 1 << 22;
        /// `[raypayload]`, on a struct.
        const RAY_PAYLOAD = 1 << 23;

        const VK_COMBINED_IMAGE_SAMPLER = 1 << 24;
        const VK_ALIASED_POINTER = 1 << 25;
        const VK_EXT_REFERENCE = 1 << 26;
        const VK_EXT_LITERAL = 1 << 27;
        const VK_POST_DEPTH_COVERAGE = 1 << 28;
        const VK_EARLY_AND_LATE_TESTS = 1 << 29;
        const VK_DEPTH_UNCHANGED = 1 << 30;
        const VK_STENCIL_UNCHANGED_FRONT = 1 << 31;
        const VK_STENCIL_GREATER_EQUAL_FRONT = 1 << 32;
        const VK_STENCIL_LESS_EQUAL_FRONT = 1 << 33;
        const VK_STENCIL_UNCHANGED_BACK = 1 << 34;
        const VK_STENCIL_GREATER_EQUAL_BACK = 1 << 35;
        const VK_STENCIL_LESS_EQUAL_BACK = 1 << 36;
        const REORDER_COHERENT = 1 << 37;
        /// `[NodeTrackRWInputSharing]`, on a struct.
        const TRACKS_SHARING = 1 << 38;
        const MAYBE_UNUSED = 1 << 39;
    }
}

/// For DXIL, the `vk::` attributes have been dropped with a warning.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub modifiers: Modifiers,
    /// In source order, repeats included. A function has those of all its declarations.
    pub list: Vec<(Attribute, Span)>,
}

impl Attributes {
    pub fn has(&self, modifier: Modifiers) -> bool {
        self.modifiers.intersects(modifier)
    }

    /// The SPIR-V storage class that `vk::ext_storage_class` gives a variable, unless it is that of any local.
    pub fn storage_class(&self) -> Option<u32> {
        const FUNCTION: u32 = 7;
        let written = crate::attributes!(self, Attribute::VkExtStorageClass(class) => *class).next_back();
        written.map(|(class, _)| class).filter(|&class| class != FUNCTION)
    }

    /// The last semantic.
    pub fn semantic(&self) -> Option<(&str, Span)> {
        crate::attributes!(self, Attribute::Semantic(name) => &**name).next_back()
    }
}

/// Iterates over the [`Attributes`] that match a pattern, giving the expression's value and the span of each.
///
/// ```
/// # use hilsa_sema::{Attribute, Attributes, attributes};
/// # let of_field = Attributes::default();
/// let location = attributes!(of_field, Attribute::VkLocation(n) => *n).next_back();
/// # assert!(location.is_none());
/// ```
#[macro_export]
macro_rules! attributes {
    ($attributes:expr, $pattern:pat => $value:expr) => {
        $attributes.list.iter().filter_map(|(attribute, span)| match attribute {
            $pattern => Some(($value, *span)),
            _ => None,
        })
    };
}

#[derive(Clone, Debug, PartialEq)]
pub enum Attribute {
    /// As written, with its index.
    Semantic(Box<str>),
    /// Recorded on every kind of variable and field. One for another profile has been dropped.
    Register(Register),
    /// Recorded only on a variable in a buffer block.
    PackOffset {
        row: u32,
        component: u8,
    },
    /// `read(...)` or `write(...)` on a field of a ray payload.
    PayloadAccess {
        write: bool,
        caller: bool,
        stages: Stages,
    },

    Shader(Stage),
    NumThreads([i64; 3]),
    WaveSize {
        min: i64,
        max: Option<i64>,
        preferred: Option<i64>,
    },
    /// The span is that of the string.
    RootSignature(Box<str>),
    MaxVertexCount(u32),
    Instance(u32),
    Domain(Box<str>),
    Partitioning(Box<str>),
    OutputTopology(Box<str>),
    OutputControlPoints(u32),
    MaxTessFactor(Number),
    /// The name as written; see [`EntryPoint::patch_constants`](super::EntryPoint::patch_constants).
    PatchConstantFunction(Box<str>),
    ClipPlanes(super::ExprList),
    Node(NodeAttribute),
    /// `availability(shadermodel, introduced = MAJOR.MINOR, environment = STAGE)`.
    Availability {
        major: u8,
        minor: u8,
        stage: Option<Stage>,
    },

    VkBinding {
        binding: u32,
        set: Option<u32>,
    },
    VkCounterBinding(u32),
    VkPushConstant,
    /// `vk::shader_record_ext` or `vk::shader_record_nv`.
    VkShaderRecord,
    VkLocation(u32),
    VkIndex(u32),
    VkOffset(u32),
    VkBuiltin(Box<str>),
    VkImageFormat(Box<str>),
    VkInputAttachmentIndex(u32),
    /// Only on a global whose storage is [`SpecConstant`](super::Storage::SpecConstant).
    VkConstantId(u32),
    VkExtBuiltinInput(u32),
    VkExtBuiltinOutput(u32),
    VkExtInstruction {
        opcode: u32,
        set: Option<Box<str>>,
    },
    VkExtCapability(u32),
    VkExtExtension(Box<str>),
    VkExtStorageClass(u32),
    VkExtDecorate {
        decoration: u32,
        operands: DecorationOperands,
    },
    VkExtTypeDef {
        id: u32,
        opcode: u32,
    },
    VkExecutionMode(u32),
}

/// An attribute of a node, or of one of its inputs and outputs.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeAttribute {
    Launch(NodeLaunch),
    IsProgramEntry,
    Id(Box<str>, u32),
    LocalRootArguments(u32),
    ShareInputOf(Box<str>, u32),
    DispatchGrid([u32; 3]),
    MaxDispatchGrid([u32; 3]),
    MaxRecursionDepth(u32),
    MaxRecords(u32),
    /// The name of another parameter.
    MaxRecordsSharedWith(Box<str>),
    ArraySize(u32),
    AllowSparse,
    UnboundedSparse,
}

/// What follows the decoration in `vk::ext_decorate`, `vk::ext_decorate_id` and `vk::ext_decorate_string`.
#[derive(Clone, Debug, PartialEq)]
pub enum DecorationOperands {
    Literals(Vec<Number>),
    Ids(Vec<super::ExprId>),
    Strings(Vec<Box<str>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    /// The letter, one of `t u b s c i` in lower case, and the number. `register(space1)` has none.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct EntryPoint {
    pub function: FunctionId,
    pub stage: Stage,
    /// The function that a hull shader's `[patchconstantfunc]` names.
    pub patch_constants: Option<FunctionId>,
}
