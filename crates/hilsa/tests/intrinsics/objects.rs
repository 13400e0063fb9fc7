//! An object for each owner that a row can have, spelt in HLSL.

use hilsa_core::TextureShape::{self, *};
use hilsa_sema::builtins::tables::Owners;

#[derive(Clone)]
pub struct Object {
    pub owner: Owners,
    pub shape: Option<TextureShape>,
    /// The object's type, in which `<T` stands before the content. A namespace has none.
    pub declaration: String,
    /// What follows the object's name, before the method or subscript.
    pub member: &'static str,
}

/// The first is the one that is tried with every type of texel.
const SHAPES: [(TextureShape, &str); 9] = [
    (D2, "2D"),
    (D2Array, "2DArray"),
    (D1, "1D"),
    (D1Array, "1DArray"),
    (D2Ms, "2DMS"),
    (D2MsArray, "2DMSArray"),
    (D3, "3D"),
    (Cube, "Cube"),
    (CubeArray, "CubeArray"),
];

const OTHERS: [(Owners, &str); 33] = [
    (Owners::GLOBAL, ""),
    (Owners::VK, ""),
    (Owners::SUBPASS, "[[vk::input_attachment_index(0)]] SubpassInput<T>"),
    (Owners::SUBPASS_MS, "[[vk::input_attachment_index(1)]] SubpassInputMS<T>"),
    (Owners::TYPED_BUFFER, "Buffer<T>"),
    (Owners::TYPED_BUFFER, "RWBuffer<T>"),
    (Owners::STRUCTURED, "StructuredBuffer<T>"),
    (Owners::RW_STRUCTURED, "RWStructuredBuffer<T>"),
    (Owners::APPEND, "AppendStructuredBuffer<T>"),
    (Owners::CONSUME, "ConsumeStructuredBuffer<T>"),
    (Owners::BYTES, "ByteAddressBuffer"),
    (Owners::RW_BYTES, "RWByteAddressBuffer"),
    (Owners::STREAM, "PointStream<T>"),
    (Owners::STREAM, "LineStream<T>"),
    (Owners::STREAM, "TriangleStream<T>"),
    (Owners::RAY_QUERY, "RayQuery<RAY_FLAG_NONE>"),
    (Owners::BUFFER_POINTER, "vk::BufferPointer<T>"),
    (Owners::DX, ""),
    (Owners::HIT_OBJECT_TYPE, ""),
    (Owners::HIT_OBJECT, "dx::HitObject"),
    (Owners::INPUT_RECORD, "DispatchNodeInputRecord<T>"),
    (Owners::INPUT_RECORD, "ThreadNodeInputRecord<T>"),
    (Owners::INPUT_RECORD, "RWThreadNodeInputRecord<T>"),
    (Owners::SHARED_INPUT_RECORD, "RWDispatchNodeInputRecord<Shared>"),
    (Owners::INPUT_RECORDS, "[MaxRecords(4)] GroupNodeInputRecords<T>"),
    (Owners::INPUT_RECORDS, "[MaxRecords(4)] RWGroupNodeInputRecords<T>"),
    (Owners::EMPTY_INPUT, "[MaxRecords(4)] EmptyNodeInput"),
    (Owners::NODE_OUTPUT, "[MaxRecords(4)] NodeOutput<T>"),
    (Owners::EMPTY_OUTPUT, "[MaxRecords(4)] EmptyNodeOutput"),
    (Owners::OUTPUT_ARRAY, "[MaxRecords(4)] [NodeArraySize(2)] NodeOutputArray<T>"),
    (Owners::OUTPUT_ARRAY, "[MaxRecords(4)] [NodeArraySize(2)] EmptyNodeOutputArray"),
    (Owners::OUTPUT_RECORDS, "ThreadNodeOutputRecords<T>"),
    (Owners::OUTPUT_RECORDS, "GroupNodeOutputRecords<T>"),
];

pub fn objects() -> Vec<Object> {
    let plain = |(owner, ty): (_, &str)| Object { owner, shape: None, declaration: ty.into(), member: "" };
    let mut objects = OTHERS.map(plain).to_vec();
    for (shape, suffix) in SHAPES {
        let own = Owners::from_bits_retain(1 << shape as u32);
        let slice = if shape.is_multisampled() { ".sample[index]" } else { ".mips[index]" };
        let is_flat = matches!(shape, D2 | D2Array);
        let textures = [
            (true, Owners::TEXTURE | own, format!("Texture{suffix}<T>"), ""),
            (true, Owners::COMBINED_TEXTURE | own, format!("vk::SampledTexture{suffix}<T>"), ""),
            (!shape.is_cube(), Owners::RW_TEXTURE | own, format!("RWTexture{suffix}<T>"), ""),
            (!shape.is_cube(), Owners::SLICE, format!("Texture{suffix}<T>"), slice),
            (shape.is_multisampled(), Owners::SLICE, format!("RWTexture{suffix}<T>"), slice),
            (is_flat, Owners::FEEDBACK_TEXTURE | own, format!("FeedbackTexture{suffix}<SAMPLER_FEEDBACK_MIN_MIP>"), ""),
        ];
        for (_, owner, declaration, member) in textures.into_iter().filter(|texture| texture.0) {
            objects.push(Object { owner, shape: Some(shape), declaration, member });
        }
    }
    objects
}

impl Object {
    /// Equal for objects that differ only in their shape.
    pub fn kind(&self) -> (Owners, bool) {
        (self.owner.difference(Owners::SHAPES), self.is_writable())
    }

    pub fn is_writable(&self) -> bool {
        self.declaration.starts_with("RW") || self.owner == Owners::BUFFER_POINTER
    }

    pub fn is_node(&self) -> bool {
        self.declaration.contains("Node")
    }

    /// The attributes of a node that has this object as a parameter.
    pub fn node_attributes(&self) -> &'static str {
        match &self.declaration {
            it if it.contains("ThreadNodeInput") => "[NodeLaunch(\"thread\")]",
            it if it.contains("GroupNodeInput") || it.contains("EmptyNodeInput") => {
                "[NodeLaunch(\"coalescing\")] [numthreads(2, 2, 1)]"
            }
            _ => "[NodeDispatchGrid(1, 1, 1)] [numthreads(2, 2, 1)]",
        }
    }

    pub fn has_texels(&self) -> bool {
        self.shape.is_some() || self.owner.intersects(Owners::TYPED_BUFFER | Owners::SUBPASS | Owners::SUBPASS_MS)
    }

    /// The read-only texture of the same shape.
    pub fn paired_texture(&self) -> String {
        SHAPES.iter().filter(|row| Some(row.0) == self.shape).map(|row| format!("Texture{}<float4>", row.1)).collect()
    }
}
