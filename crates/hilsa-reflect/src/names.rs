//! The words by which JSON and tables name the values of enums. They are part of the format.

use std::borrow::Cow;

use hilsa_core::{
    Access, Majorness, NodeLaunch, Number, ResourceClass, ResourceKind, Scalar, Stage, Target, TextureShape,
};
use hilsa_interface::{Interpolation, Placement, SystemValue};
use hilsa_rootsig::Visibility;
use serde::{Serialize, Serializer};

pub(crate) trait Word: Copy {
    fn word(self) -> Cow<'static, str>;
}

macro_rules! words {
    ($($ty:ident { $($variant:ident: $word:literal),* $(,)? })*) => {$(
        impl Word for $ty {
            fn word(self) -> Cow<'static, str> {
                Cow::Borrowed(match self { $(Self::$variant => $word),* })
            }
        }
    )*};
}

words! {
    Target { Dxil: "dxil", Spirv: "spirv" }
    Access { Read: "read", ReadWrite: "read_write", Ordered: "rasterizer_ordered" }
    ResourceClass { Srv: "srv", Uav: "uav", CBuffer: "cbv", Sampler: "sampler" }
    Majorness { Row: "row", Column: "column" }
    NodeLaunch { Broadcasting: "broadcasting", Coalescing: "coalescing", Thread: "thread" }
    Visibility {
        All: "all", Vertex: "vertex", Hull: "hull", Domain: "domain", Geometry: "geometry", Pixel: "pixel",
        Amplification: "amplification", Mesh: "mesh",
    }
    Placement {
        Descriptor: "descriptor", PushConstant: "push_constant", ShaderRecord: "shader_record",
        Heap: "descriptor_heap", DeviceAddress: "device_address",
    }
    Scalar {
        Bool: "bool", MinI16: "min16int", I16: "int16_t", I32: "int", I64: "int64_t", MinU16: "min16uint",
        U16: "uint16_t", U32: "uint", U64: "uint64_t", MinF16: "min16float", F16: "float16_t", F32: "float",
        F64: "double",
    }
    Interpolation {
        Undefined: "undefined", Flat: "nointerpolation", Linear: "linear", LinearCentroid: "centroid",
        LinearSample: "sample", NoPerspective: "noperspective", NoPerspectiveCentroid: "noperspective_centroid",
        NoPerspectiveSample: "noperspective_sample",
    }
    TextureShape {
        D1: "1d", D1Array: "1d_array", D2: "2d", D2Array: "2d_array", D2Ms: "2d_ms", D2MsArray: "2d_ms_array",
        D3: "3d", Cube: "cube", CubeArray: "cube_array",
    }
}

impl Word for Stage {
    fn word(self) -> Cow<'static, str> {
        self.name().into()
    }
}

impl Word for SystemValue {
    fn word(self) -> Cow<'static, str> {
        self.name().into()
    }
}

impl Word for ResourceKind {
    fn word(self) -> Cow<'static, str> {
        match self {
            Self::Texture(shape) => format!("texture_{}", shape.word()).into(),
            Self::SampledTexture(shape) => format!("sampled_texture_{}", shape.word()).into(),
            Self::FeedbackTexture(shape) => format!("feedback_texture_{}", shape.word()).into(),
            Self::SubpassInput { multisampled: false } => "subpass_input".into(),
            Self::SubpassInput { multisampled: true } => "subpass_input_ms".into(),
            Self::TypedBuffer => "typed_buffer".into(),
            Self::StructuredBuffer => "structured_buffer".into(),
            Self::AppendBuffer => "append_buffer".into(),
            Self::ConsumeBuffer => "consume_buffer".into(),
            Self::ByteBuffer => "byte_address_buffer".into(),
            Self::ConstantBuffer => "constant_buffer".into(),
            Self::TextureBuffer => "texture_buffer".into(),
            Self::Sampler => "sampler".into(),
            Self::ComparisonSampler => "comparison_sampler".into(),
            Self::AccelerationStructure => "acceleration_structure".into(),
        }
    }
}

pub(crate) fn word<S: Serializer>(value: &impl Word, serializer: S) -> Result<S::Ok, S::Error> {
    value.word().serialize(serializer)
}

pub(crate) fn optional_word<S: Serializer>(value: &Option<impl Word>, serializer: S) -> Result<S::Ok, S::Error> {
    value.map(Word::word).serialize(serializer)
}

/// JSON has no infinity and no NaN, so those become `null`.
pub(crate) fn number<S: Serializer>(value: &Number, serializer: S) -> Result<S::Ok, S::Error> {
    match value.scalar() {
        Scalar::Bool => value.is_true().serialize(serializer),
        Scalar::F64 => value.to_f64().serialize(serializer),
        scalar if scalar.is_float() => (value.to_f64() as f32).serialize(serializer),
        scalar if scalar.is_signed() => value.to_i64().serialize(serializer),
        _ => value.bits().serialize(serializer),
    }
}
