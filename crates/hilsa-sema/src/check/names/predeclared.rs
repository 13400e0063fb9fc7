//! The names that need no declaration. They are recognised by their text when first used, so there is no prelude.

use hilsa_core::{Dialect, LanguageVersion, Number};

use super::{DX, Entity, PREDECLARED, STD, ScopeId, VK, intrinsic_namespace};
use crate::check::types::ObjectTemplate;
use crate::{BuiltinStruct, ScalarType, Shape, TypeId, builtins};

/// When a name of an element type exists, and what it means.
#[derive(Clone, Copy)]
enum Meaning {
    Always(ScalarType),
    Since2018(ScalarType),
    /// Only with 16-bit types.
    Native(ScalarType),
    /// The second with 16-bit types.
    Either(ScalarType, ScalarType),
    /// Like `Either`, with a warning that the name promises less.
    Promoted(ScalarType, ScalarType),
}

const SCALARS: [(&str, Meaning); 23] = {
    use Meaning::*;
    use ScalarType::*;
    [
        ("float", Always(Float)),
        ("uint", Always(Uint)),
        ("int", Always(Int)),
        ("bool", Always(Bool)),
        ("half", Either(Half, Float16)),
        ("double", Always(Double)),
        ("dword", Always(Uint)),
        ("min16float", Either(Min16Float, NativeMin16Float)),
        ("min16int", Either(Min16Int, NativeMin16Int)),
        ("min16uint", Either(Min16Uint, NativeMin16Uint)),
        ("min10float", Promoted(Min10Float, NativeMin10Float)),
        ("min12int", Promoted(Min12Int, NativeMin12Int)),
        ("float16_t", Native(Float16)),
        ("int16_t", Native(Int16)),
        ("uint16_t", Native(Uint16)),
        ("float32_t", Since2018(Float)),
        ("int32_t", Since2018(Int)),
        ("uint32_t", Since2018(Uint)),
        ("float64_t", Since2018(Double)),
        ("int64_t", Always(Int64)),
        ("uint64_t", Always(Uint64)),
        ("int8_t4_packed", Always(PackedInt8)),
        ("uint8_t4_packed", Always(PackedUint8)),
    ]
};

const CONSTANTS: &[(&str, u32)] = &[
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAY_FLAG_FORCE_OMM_2_STATE", 0x400),
    ("RAYQUERY_FLAG_NONE", 0),
    ("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xFF),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    // The misspelling is DXC's.
    ("STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1),
    ("STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2),
    ("STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1),
    ("STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2),
    ("STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 0x4),
    ("RAYTRACING_PIPELINE_FLAG_NONE", 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400),
    ("SAMPLER_FEEDBACK_MIN_MIP", 0),
    ("SAMPLER_FEEDBACK_MIP_REGION_USED", 1),
    ("UAV_MEMORY", 0x1),
    ("GROUP_SHARED_MEMORY", 0x2),
    ("NODE_INPUT_MEMORY", 0x4),
    ("NODE_OUTPUT_MEMORY", 0x8),
    ("ALL_MEMORY", 0xF),
    ("GROUP_SYNC", 0x1),
    ("GROUP_SCOPE", 0x2),
    ("DEVICE_SCOPE", 0x4),
    ("REORDER_SCOPE", 0x8),
];

const VK_CONSTANTS: &[(&str, u32)] = &[
    ("CrossDeviceScope", 0),
    ("DeviceScope", 1),
    ("WorkgroupScope", 2),
    ("SubgroupScope", 3),
    ("InvocationScope", 4),
    ("QueueFamilyScope", 5),
];

const PREVIEWS: [&str; 6] = [
    "BuiltInTrianglePositions",
    "TriangleObjectPositions",
    "ClusterID",
    "GetGroupWaveIndex",
    "GetGroupWaveCount",
    "linalg",
];

/// What `name` means in one of the built-in scopes.
pub fn find(dialect: &Dialect, scope: ScopeId, name: &str) -> Option<Entity> {
    let has_vk = dialect.target.info().has_vulkan_extensions;
    let known = match scope {
        _ if scope == PREDECLARED => numeric_type(dialect, name).or_else(|| global(name, has_vk)),
        _ if scope == VK && has_vk => {
            ObjectTemplate::in_vk(name).map(Entity::Object).or_else(|| constant(VK_CONSTANTS, name))
        }
        _ if scope == DX => (name == "HitObject").then_some(Entity::Object(ObjectTemplate::HitObject)),
        _ if scope == STD => (name == "is_same").then_some(Entity::Object(ObjectTemplate::IsSame)),
        _ => None,
    };
    known.or_else(|| builtins::find_intrinsic(dialect, intrinsic_namespace(scope)?, name).map(Entity::Intrinsic))
}

/// Why a name that DXC may know is not declared.
pub fn explain_absence(dialect: &Dialect, name: &str) -> Option<String> {
    let permissive = Dialect { native_16bit: true, version: LanguageVersion::V2021, ..*dialect };
    if PREVIEWS.contains(&name) {
        Some(format!("`{name}` belongs to shader model 6.10, a preview that hilsa does not support"))
    } else if matches!(name, "HitObject" | "MaybeReorderThread") {
        Some(format!("`{name}` is in the namespace `dx`"))
    } else if numeric_type(&permissive, name).is_some() {
        let needed = if name.contains("16_t") { "`-enable-16bit-types`" } else { "HLSL 2018" };
        Some(format!("the type `{name}` needs {needed}"))
    } else {
        (name == "vk").then(|| "the namespace `vk` exists only with `-spirv`".into())
    }
}

pub fn constant_names() -> impl Iterator<Item = &'static str> {
    CONSTANTS.iter().map(|row| row.0)
}

fn global(name: &str, has_vk: bool) -> Option<Entity> {
    Some(match name {
        "void" => Entity::Type(TypeId::VOID),
        "string" => Entity::Type(TypeId::STRING),
        "RAY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" | "RAYQUERY_FLAG" => Entity::Type(TypeId::UINT),
        "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG" => Entity::Type(TypeId::UINT),
        "RayDesc" => Entity::BuiltinStruct(BuiltinStruct::RayDesc),
        "BuiltInTriangleIntersectionAttributes" => Entity::BuiltinStruct(BuiltinStruct::TriangleIntersectionAttributes),
        "ResourceDescriptorHeap" => Entity::Heap { samplers: false },
        "SamplerDescriptorHeap" => Entity::Heap { samplers: true },
        "hlsl" => Entity::Namespace(PREDECLARED),
        "vk" if has_vk => Entity::Namespace(VK),
        "dx" => Entity::Namespace(DX),
        "std" => Entity::Namespace(STD),
        _ => return ObjectTemplate::global(name, has_vk).map(Entity::Object).or_else(|| constant(CONSTANTS, name)),
    })
}

fn constant(table: &[(&str, u32)], name: &str) -> Option<Entity> {
    table.iter().find(|row| row.0 == name).map(|row| Entity::Constant(Number::u32(row.1), TypeId::UINT))
}

/// `float`, `float3`, `float3x4` and their kin.
fn numeric_type(dialect: &Dialect, name: &str) -> Option<Entity> {
    let extent = |digit: u8| u16::from(digit - b'0');
    let (stem, shape) = match *name.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (&name[..name.len() - 3], Shape::Matrix { rows: extent(rows), columns: extent(columns) })
        }
        [.., length @ b'1'..=b'4'] => (&name[..name.len() - 1], Shape::Vector(extent(length))),
        _ => (name, Shape::Scalar),
    };
    let pick = |plain, native| if dialect.native_16bit { native } else { plain };
    let scalar = match SCALARS.iter().find(|row| row.0 == stem)?.1 {
        Meaning::Always(scalar) => scalar,
        Meaning::Since2018(scalar) => (dialect.version >= LanguageVersion::V2018).then_some(scalar)?,
        Meaning::Native(scalar) => dialect.native_16bit.then_some(scalar)?,
        Meaning::Either(plain, native) => pick(plain, native),
        Meaning::Promoted(plain, native) => return Some(Entity::Promoted(pick(plain, native), shape)),
    };
    Some(Entity::Type(TypeId::new(scalar, shape)))
}
