//! What the rows do not say: which calls are refused, which arguments are constants, and which rows are tested by hand.

use hilsa_core::op::{AtomicOp, InterpolateOp};
use hilsa_core::{ShaderModel, Stage, Stages, Target};
use hilsa_sema::ScalarType::*;
use hilsa_sema::builtins::Lowering;
use hilsa_sema::builtins::tables::{Extent, Letter, Owners, Parameter, Row};

use crate::instance::Instance;

/// The rows that no call is generated for, each with a shader test that calls it.
pub const HAND_WRITTEN: &[(&str, &str)] = &[
    ("__builtin_hlsl_resource_getpointer", "execute/intrinsics/user-resource.hlsl"),
    ("__builtin_hlsl_buffer_update_counter", "execute/intrinsics/user-resource.hlsl"),
    ("__builtin_hlsl_resource_handlefrombinding", "execute/intrinsics/user-resource.hlsl"),
    ("__builtin_hlsl_resource_handlefromimplicitbinding", "compile/intrinsics/implicit-handle.hlsl"),
    ("__builtin_hlsl_resource_uninitializedhandle", "compile/intrinsics/implicit-handle.hlsl"),
    ("static_pointer_cast", "compile/intrinsics/vulkan.hlsl"),
    ("reinterpret_pointer_cast", "compile/intrinsics/vulkan.hlsl"),
    ("ext_execution_mode", "compile/intrinsics/execution-modes.hlsl"),
    ("ext_execution_mode_id", "compile/intrinsics/execution-modes.hlsl"),
];

/// A row's name, a parameter's name, and the argument.
const CONSTANTS: &[(&str, &str, &str)] = &[
    ("Barrier", "memory", "UAV_MEMORY | GROUP_SHARED_MEMORY"),
    ("Barrier", "semantics", "GROUP_SYNC | DEVICE_SCOPE"),
    ("ReadClock", "scope", "vk::SubgroupScope"),
    ("RawBufferLoad", "alignment", "16"),
    ("RawBufferStore", "alignment", "16"),
];

pub fn constant(row: &Row, parameter: &Parameter) -> Option<&'static str> {
    if row.name == "Barrier" && row.feature.stages == Stages::of(&[Stage::Node]) {
        return Some("GROUP_SYNC | GROUP_SCOPE");
    }
    CONSTANTS.iter().find(|it| (it.0, it.1) == (row.name, parameter.name)).map(|it| it.2)
}

/// Whether a row is called only as a part of the calls of others.
pub fn is_part_of_others(row: &Row) -> bool {
    matches!(row.lowering, Lowering::ChooseSlice | Lowering::IsResident)
}

/// Derivatives in mesh and amplification shaders came to SPIR-V after the oldest validator that the tests run with.
pub fn is_too_new(row: &Row, target: Target, stage: Stage) -> bool {
    let takes_derivatives = row.feature.grouped_model > ShaderModel(0);
    target == Target::Spirv && takes_derivatives && matches!(stage, Stage::Mesh | Stage::Amplification)
}

/// The error that a call must give, if any.
pub fn error(instance: &Instance, target: Target, stage: Stage) -> Option<&'static str> {
    let (row, is_spirv) = (instance.row, target == Target::Spirv);
    let length = instance.extent(Extent::Least(Letter::N));
    let is_interpolation = matches!(row.lowering, Lowering::Interpolate(_));
    let is_evaluation = is_interpolation && row.lowering != Lowering::Interpolate(InterpolateOp::Vertex);
    let is_float_comparison = row.lowering == Lowering::Atomic(AtomicOp::CompareExchange) && instance.scalar == Float;
    let is_subpass = row.owners.intersects(Owners::SUBPASS | Owners::SUBPASS_MS);
    let is_in_vk = row.owners == Owners::VK || instance.object.declaration.starts_with("vk::");
    let errors = [
        (is_spirv && stage == Stage::Node, "Vulkan has no work graphs"),
        (!is_spirv && is_subpass, "unknown type name `SubpassInput"),
        (row.lowering == Lowering::Removed, "does not exist in shader model 6"),
        (is_spirv && !row.feature.in_spirv, "has no counterpart in SPIR-V"),
        (!is_spirv && is_in_vk, "the namespace `vk` exists only with `-spirv`"),
        (!is_spirv && row.lowering == Lowering::Printf, "`printf` exists only for SPIR-V"),
        (!is_spirv && is_interpolation && instance.has_scalar(&[Double, Int64, Uint64]), "is 64 bits wide"),
        (!is_spirv && is_evaluation && instance.scalar.is_integer(), "cannot be evaluated at another place"),
        (is_spirv && is_evaluation && instance.has_scalar(&[Double, Float16]), "can only evaluate a 32-bit input"),
        (is_spirv && is_float_comparison, "only a byte-address buffer allows this atomic operation on a `float`"),
        (is_spirv && row.name == "HitKind" && stage == Stage::Intersection, "an intersection shader has no `HitKind`"),
        (row.name == "AddUint64" && length % 2 == 1, "takes `uint2` or `uint4` values"),
        (row.name == "dot" && instance.scalar == Double && length > 1, "cannot take vectors of `double`"),
    ];
    errors.into_iter().find(|error| error.0).map(|error| error.1)
}
