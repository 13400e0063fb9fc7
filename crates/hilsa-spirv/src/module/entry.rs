//! Entry points and exported functions.

use hilsa_core::{
    Code,
    op::{InterpolateOp, StageOp},
};
use hilsa_core::{Stage, Stages, VaryingId};
use hilsa_interface::EntryPoint;
use hilsa_ir::{Entry, Export, Function, Op, Type, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Decoration, ExecutionModel, LinkageType, Op as Opcode, StorageClass, Word};

use super::builtins::BuiltInVariable;
use super::{Extension, ModuleEmitter, Variable};
use crate::writer::{Words, string};
use crate::{TargetEnv, body};

/// What is gathered while one entry point is translated. An exported function has no `point`.
#[derive(Default)]
pub(crate) struct EntryState<'a> {
    pub point: Option<&'a EntryPoint>,
    /// The inputs that `GetAttributeAtVertex` reads, which are arrays of three.
    pub read_at_vertices: FxHashSet<VaryingId>,
    /// Whether `discard` keeps the lane as a helper.
    pub demotes: bool,
    /// The variables through which values are handed to other shaders, by class and type.
    pub(super) outgoing: FxHashMap<(StorageClass, TypeId), Variable>,
    pub(super) varyings: FxHashMap<VaryingId, Variable>,
    pub(super) builtins: FxHashMap<(Word, StorageClass), BuiltInVariable>,
    pub(super) modes: Vec<(Opcode, Words)>,
    /// The global variables that it uses.
    mentioned: FxHashMap<Word, StorageClass>,
}

impl EntryState<'_> {
    pub fn stage(&self) -> Option<Stage> {
        self.point.map(|point| point.stage)
    }

    pub fn is_ray_tracing(&self) -> bool {
        self.stage().is_some_and(|stage| Stages::RAY_TRACING.contains(stage))
    }

    /// Whether loads from a variable must say that its value may change.
    pub fn is_volatile(&self, variable: Word) -> bool {
        self.builtins.values().any(|builtin| builtin.id == variable && builtin.is_volatile)
    }

    /// Whether the stage is known and not among `stages`.
    pub fn is_outside(&self, stages: Stages) -> bool {
        self.stage().is_some_and(|stage| !stages.contains(stage))
    }

    pub(super) fn mention(&mut self, variable: Variable) -> Variable {
        self.mention_id(variable.id, variable.class);
        variable
    }

    pub(super) fn mention_id(&mut self, id: Word, class: StorageClass) {
        self.mentioned.insert(id, class);
    }
}

impl<'a> ModuleEmitter<'a> {
    pub fn emit_entry(&mut self, entry: Entry) {
        let (point, function) = (&self.interface[entry.id], &self.functions[entry.function]);
        self.span = point.span;
        self.entry = EntryState { point: Some(point), demotes: self.options.demotes(), ..EntryState::default() };
        if point.stage == Stage::Pixel {
            self.entry.read_at_vertices = read_at_vertices(function);
            // A shader that asks for helper lanes expects the discarded ones among them.
            self.entry.demotes |= self.options.allows(Extension::DEMOTE)
                && uses(function, StageOp::IsHelperLane)
                && uses(function, StageOp::Discard);
        }
        let (model, capability) = self.execution_model(point.stage);
        self.require(capability);
        self.require_spelled(&point.vulkan.capabilities, &point.vulkan.extensions);
        self.declare_modes(point);
        self.declare_fixed_varyings(&point.varyings);
        if self.options.preserve_bindings {
            self.preserve_bindings();
        }

        let id = body::emit(self, function);
        self.span = point.span;
        self.out.name(id, &point.name);
        self.write_entry_point(id, model, self.options.entry_point_name.as_deref().unwrap_or(&point.name));
    }

    fn write_entry_point(&mut self, function: Word, model: ExecutionModel, name: &'a str) {
        if !self.entry_names.insert((model, name)) {
            self.error(Code::InvalidEntryPoint, format!("two entry points of one stage would both be named `{name}`"));
        }
        let is_listed = |class| self.has_version(4) || matches!(class, StorageClass::Input | StorageClass::Output);
        let mut listed: Words =
            self.entry.mentioned.iter().filter(|entry| is_listed(*entry.1)).map(|entry| *entry.0).collect();
        listed.sort_unstable();
        listed.insert_from_slice(0, &string(name));
        self.out.entry_points.push(Opcode::EntryPoint, &[model as Word, function], &listed);
        for (opcode, operands) in &self.entry.modes {
            self.out.execution_modes.push(*opcode, &[function], operands);
        }
    }

    fn execution_model(&self, stage: Stage) -> (ExecutionModel, Capability) {
        use ExecutionModel as Model;
        let rays =
            if self.options.uses_nv_ray_tracing() { Capability::RayTracingNV } else { Capability::RayTracingKHR };
        match stage {
            Stage::Pixel => (Model::Fragment, Capability::Shader),
            Stage::Vertex => (Model::Vertex, Capability::Shader),
            Stage::Compute => (Model::GLCompute, Capability::Shader),
            Stage::Geometry => (Model::Geometry, Capability::Geometry),
            Stage::Hull => (Model::TessellationControl, Capability::Tessellation),
            Stage::Domain => (Model::TessellationEvaluation, Capability::Tessellation),
            Stage::Mesh if self.options.uses_nv_mesh() => (Model::MeshNV, Capability::MeshShadingNV),
            Stage::Amplification if self.options.uses_nv_mesh() => (Model::TaskNV, Capability::MeshShadingNV),
            Stage::Mesh => (Model::MeshEXT, Capability::MeshShadingEXT),
            Stage::Amplification => (Model::TaskEXT, Capability::MeshShadingEXT),
            Stage::RayGeneration => (Model::RayGenerationKHR, rays),
            Stage::Intersection => (Model::IntersectionKHR, rays),
            Stage::AnyHit => (Model::AnyHitKHR, rays),
            Stage::ClosestHit => (Model::ClosestHitKHR, rays),
            Stage::Miss => (Model::MissKHR, rays),
            Stage::Callable => (Model::CallableKHR, rays),
            _ => unreachable!("the checker refuses {stage} shaders for SPIR-V"),
        }
    }

    /// A module without entry points is valid only as something to be linked.
    pub fn emit_empty_library(&mut self) {
        if self.options.target_env == TargetEnv::Universal1_5 {
            self.require(Capability::Linkage);
        } else {
            self.error(
                Code::InvalidEntryPoint,
                "a library for Vulkan needs an entry point; mark one with `[shader(\"...\")]`",
            );
        }
    }

    pub fn emit_export(&mut self, export: &Export) {
        let function = &self.functions[export.function];
        self.span = function.span;
        // One that only comes in is refused where it is used.
        let written = function.params.iter().filter_map(|&ty| match self.pool.ty(ty) {
            Type::Pointer(_, pointee) => Some(pointee),
            _ => None,
        });
        if written.chain([function.result]).any(|ty| self.pool.holds_opaque(ty)) {
            return self.error(Code::InvalidExport, "a resource or a ray query cannot be passed between libraries");
        }
        self.entry = EntryState { demotes: self.options.demotes(), ..EntryState::default() };
        self.require(Capability::Linkage);
        let id = body::emit(self, function);
        let mut operands = string(&function.name);
        operands.push(LinkageType::Export as Word);
        self.out.name(id, &function.name);
        self.out.decorate(id, Decoration::LinkageAttributes, &operands);
    }

    pub fn function_type(&mut self, result: TypeId, params: &[TypeId]) -> Word {
        let types: Words = [&result].into_iter().chain(params).map(|&ty| self.ty(ty)).collect();
        self.out.ty(Opcode::TypeFunction, &types)
    }
}

fn uses(function: &Function, op: StageOp) -> bool {
    let mut is_used = false;
    if function.may_have(|other| other == Op::Stage(op)) {
        function.visit_insts(function.body, &mut |value| is_used |= function[value].op == Op::Stage(op));
    }
    is_used
}

fn read_at_vertices(function: &Function) -> FxHashSet<VaryingId> {
    let mut varyings = FxHashSet::default();
    function.visit_insts(function.body, &mut |value| {
        if function[value].op == Op::Interpolate(InterpolateOp::Vertex)
            && let Op::Varying(id) = function[function.pointer_root(function.args(value)[0])].op
        {
            varyings.insert(id);
        }
    });
    varyings
}
