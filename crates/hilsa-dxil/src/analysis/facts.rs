//! One walk over a function that finds what it uses.

use std::collections::BTreeSet;

use hilsa_core::{Feature, ResourceClass, ResourceId, Stage, feature};
use hilsa_interface::{Placement, Resource};
use hilsa_ir::{Function, FunctionId, GlobalId, Op, Space, Value};

use super::barrier::BarrierNeeds;
use super::{ShaderFlags, immediate, record_size, resource_of};
use crate::ops::{DxOp, StageMask};
use crate::program::{Entry, Program, Unit, UnitKind};
use crate::signature::{Side, Signatures};
use crate::validator::Validator;

#[derive(Clone, Debug)]
pub(crate) struct Facts {
    /// Those that depend on the types of instructions are added once the instructions exist.
    pub flags: ShaderFlags,
    /// The first shader model that has all its operations.
    pub model: u8,
    /// The stages that have all its operations.
    pub stages: StageMask,
    pub resources: BTreeSet<ResourceId>,
    pub counted: BTreeSet<ResourceId>,
    pub wide_atomics: BTreeSet<ResourceId>,
    pub imports: BTreeSet<FunctionId>,
    pub shared: BTreeSet<GlobalId>,
    /// The size of the payload that an amplification shader hands on.
    pub dispatched_bytes: u32,
}

impl Default for Facts {
    fn default() -> Self {
        let (resources, counted, wide_atomics, imports, shared) = Default::default();
        let (flags, stages) = (ShaderFlags::empty(), StageMask::all());
        Self { flags, model: 0, stages, resources, counted, wide_atomics, imports, shared, dispatched_bytes: 0 }
    }
}

impl Facts {
    /// Also marks the columns that the function touches in the signatures of its `entry`.
    pub fn gather(program: &Program, unit: &Unit, mut entry: Option<&mut Entry>) -> Self {
        let (function, options) = (&unit.function, program.options);
        let signatures = entry.as_mut().map(|entry| &mut entry.signatures);
        let mut walk = Walk { program, function, signatures, facts: Self::default() };
        function.visit_insts(function.body, &mut |value| walk.instruction(value));
        let mut facts = walk.facts;

        let writes = facts.resources.iter().any(|&id| program.interface[id].class() == ResourceClass::Uav);
        let main_of = entry.filter(|_| matches!(unit.kind, UnitKind::Main(_)));
        let in_mesh =
            main_of.as_ref().is_some_and(|entry| matches!(entry.point.stage, Stage::Mesh | Stage::Amplification));
        facts.flags |= main_of.map_or(ShaderFlags::empty(), |entry| ShaderFlags::of_entry(entry));
        facts.flags |= ShaderFlags::DISABLE_OPTIMIZATIONS.when(options.disable_optimizations)
            | ShaderFlags::ALL_RESOURCES_BOUND.when(options.all_resources_bound)
            | ShaderFlags::NATIVE_LOW_PRECISION.when(program.dialect.native_16bit)
            | ShaderFlags::RESOURCES_DO_NOT_ALIAS
                .when(writes && program.dialect.model.0 >= 7 && !options.resources_may_alias)
            | ShaderFlags::DERIVATIVES_IN_MESH.when(in_mesh && facts.flags.contains(ShaderFlags::USES_DERIVATIVES))
            | ShaderFlags::NEEDS_GROUP.when(!facts.shared.is_empty());
        facts
    }

    pub fn shared_bytes(&self, program: &Program) -> u32 {
        let size = |&id: &GlobalId| record_size(&program.pool, program.pool.globals[id].ty);
        self.shared.iter().map(size).fold(0, u32::saturating_add)
    }
}

struct Walk<'w, 'a> {
    program: &'w Program<'w>,
    function: &'w Function,
    signatures: Option<&'w mut Signatures<'a>>,
    facts: Facts,
}

impl Walk<'_, '_> {
    fn instruction(&mut self, value: Value) {
        let (function, pool) = (self.function, &self.program.pool);
        let args = function.args(value);
        for &arg in args {
            if let Op::Global(global) = function[arg].op
                && pool.globals[global].space == Space::Shared
            {
                self.facts.shared.insert(global);
            }
        }
        match function[value].op {
            Op::Handle(resource) => self.handle(resource),
            Op::Call(import) => _ = self.facts.imports.insert(import),
            _ => {}
        }
        if let Some(op) = DxOp::of(function, value) {
            self.need(op.row().feature);
            self.operation(op, value, args);
            self.sampling(op, args);
            self.signature_access(op, args);
        }
    }

    fn need(&mut self, feature: Feature) {
        if feature != feature::ANYWHERE {
            self.facts.model = self.facts.model.max(feature.model.0);
            self.facts.stages &= StageMask::having(feature);
        }
    }

    fn handle(&mut self, id: ResourceId) {
        let resource = &self.program.interface[id];
        self.facts.resources.insert(id);
        let is_multisampled = resource.kind.shape().is_some_and(|shape| shape.is_multisampled());
        self.facts.flags |=
            ShaderFlags::WRITABLE_MULTISAMPLED.when(is_multisampled && resource.class() == ResourceClass::Uav);
        if resource.placement == Placement::Heap {
            let is_sampler = resource.class() == ResourceClass::Sampler;
            self.facts.flags |= if is_sampler { ShaderFlags::SAMPLER_HEAP } else { ShaderFlags::RESOURCE_HEAP };
        }
    }

    fn resource(&self, handle: Value) -> (ResourceId, &Resource) {
        let id = resource_of(self.function, handle).expect("a handle");
        (id, &self.program.interface[id])
    }

    /// Whether the validator finds no entry in the table for a handle of this resource, and knows only its annotation.
    fn is_untraceable(&self, resource: &Resource) -> bool {
        resource.placement == Placement::Heap || self.program.is_library() && !resource.extents.is_empty()
    }

    fn operation(&mut self, op: DxOp, value: Value, args: &[Value]) {
        use DxOp::*;
        let (function, pool) = (self.function, &self.program.pool);
        let needed = match op {
            Msad => ShaderFlags::MSAD,
            // The validator does not look at what a vector holds.
            Fma => ShaderFlags::DOUBLE_EXTENSIONS.when(function[value].ty.is_scalar()),
            CheckAccessFullyMapped => ShaderFlags::TILED_RESOURCES,
            InnerCoverage => ShaderFlags::INNER_COVERAGE,
            ViewId => ShaderFlags::VIEW_ID,
            AttributeAtVertex => ShaderFlags::BARYCENTRICS,
            AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => ShaderFlags::RAY_TRACING_1_1,
            StartVertexLocation | StartInstanceLocation => ShaderFlags::EXTENDED_COMMAND_INFO,
            SampleCmpLevel | TextureGatherRaw | TextureStoreSample => ShaderFlags::ADVANCED_TEXTURE_OPS,
            TextureLoad | BufferLoad => {
                let resource = self.resource(args[0]).1;
                let is_wide = resource.texel().is_some_and(|texel| texel.lanes > 1);
                let is_known = self.program.dialect.model.0 >= 6 || !self.is_untraceable(resource);
                ShaderFlags::TYPED_UAV_LOAD_FORMATS.when(is_wide && is_known && resource.class() == ResourceClass::Uav)
            }
            AtomicBinOp | AtomicCompareExchange if function[value].ty.component().bits() == 64 => {
                let (id, resource) = self.resource(args[0]);
                let flags = ShaderFlags::ATOMIC64_ON_TYPED.when(resource.texel().is_some())
                    | ShaderFlags::ATOMIC64_ON_HEAP.when(self.is_untraceable(resource));
                self.facts.wide_atomics.extend((!self.is_untraceable(resource)).then_some(id));
                self.need(feature::ATOMIC64);
                flags
            }
            _ => ShaderFlags::WAVE_OPS.when(op.is_wave()) | ShaderFlags::USES_DERIVATIVES.when(op.uses_derivatives()),
        };
        self.facts.flags |= needed;
        if let Some(barrier) = BarrierNeeds::of(pool, function, op, args) {
            self.need(barrier.feature);
            self.need(if barrier.is_plain { feature::ANYWHERE } else { feature::BARRIER_FLAGS });
            self.facts.flags |= ShaderFlags::NEEDS_GROUP.when(barrier.group);
        }
        match op {
            BufferUpdateCounter => _ = self.facts.counted.insert(self.resource(args[0]).0),
            // The validator wants at least the size of a pointer.
            DispatchMesh => {
                self.facts.dispatched_bytes = record_size(pool, pool.pointee(function[args[3]].ty).1).max(4)
            }
            _ => {}
        }
    }

    fn sampling(&mut self, op: DxOp, args: &[Value]) {
        use DxOp::*;
        let (function, pool) = (self.function, &self.program.pool);
        let Some(offsets) = op.offsets() else { return };
        let flags = &mut self.facts.flags;
        *flags |=
            ShaderFlags::ADVANCED_TEXTURE_OPS.when(args[offsets].iter().any(|&it| function.constant(it).is_none()));
        if matches!(op, Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad) {
            let clamp = args[args.len() - 1];
            let is_zero = function.number(pool, clamp).is_some_and(|level| level.to_f64() == 0.0);
            let is_noticed = self.program.validator() >= Validator::V1_8;
            *flags |= ShaderFlags::TILED_RESOURCES.when(is_noticed && !is_zero && !function.is_undef(pool, clamp));
            // The validator lets the last of these operations decide.
            flags.set(ShaderFlags::SAMPLE_CMP_GRADIENT_OR_BIAS, matches!(op, SampleCmpBias | SampleCmpGrad));
        }
    }

    fn signature_access(&mut self, op: DxOp, args: &[Value]) {
        let (Some(side), Some(signatures)) = (Side::of(op), &mut self.signatures) else { return };
        let [id, column] = [args[0], args[2]].map(|arg| immediate(&self.program.pool, self.function, arg));
        let element = signatures.element_mut(side, id);
        element.used |= u8::from(op != DxOp::LoadOutputControlPoint) << column;
        element.indexed |= u8::from(self.function.constant(args[1]).is_none()) << column;
    }
}
