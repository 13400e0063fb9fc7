//! The validator's rules that a well-typed shader can still break, as errors at their place in the source.
//!
//! They are checked on the final code, since a rule does not apply to what optimisation has removed.

use hilsa_core::{Access, Diagnostic, ResourceId, ResourceKind, ShaderModel, Span, Stage, Stages};
use hilsa_interface::{Interpolation, Placement, Resource, StageSettings, SystemValue};
use hilsa_ir::{BlockId, ExitKind, Function, Op, RegionId, RegionKind, Space, Value};
use rustc_hash::FxHashMap;

use super::facts::DEVICE_BARRIER;
use super::{immediate, resource_of};
use crate::ops::{DxOp, StageMask};
use crate::program::{Entry, Program, Unit};
use crate::resources::texel_scalar;
use crate::signature::Side;

const MAX_SHARED_BYTES: u32 = 32 << 10;
const MAX_MESH_SHARED_BYTES: u32 = 28 << 10;
const MAX_MESH_PAYLOAD_BYTES: u32 = 16 << 10;
const MAX_MESH_OUTPUT_BYTES: u32 = 32 << 10;
const MAX_MESH_PAYLOAD_AND_OUTPUT_BYTES: u32 = 47 << 10;

pub(crate) fn check(program: &Program, errors: &mut Vec<Diagnostic>) {
    let mut counter_steps = FxHashMap::default();
    for unit in &program.units {
        let entry = unit.entry.map(|entry| &program.entries[entry]);
        let function = &unit.function;
        let mut checker = Checker { program, unit, function, entry, errors, counter_steps: &mut counter_steps };
        function.visit_insts(function.body, &mut |value| checker.instruction(value));
        if let Some(entry) = program.entry_of(unit) {
            checker.entry(entry);
        }
    }
    for (_, id) in program.resources.all() {
        if let Some(fault) = resource_fault(program, id) {
            let resource = &program.interface[id];
            errors.push(Diagnostic::error(resource.span, format!("`{}` {fault}", resource.name)));
        }
    }
}

fn resource_fault(program: &Program, id: ResourceId) -> Option<&'static str> {
    let resource = &program.interface[id];
    if resource.access == Access::Ordered && program.dialect.stage.is_some_and(|stage| stage != Stage::Pixel) {
        Some("is rasteriser-ordered, which only a pixel shader allows")
    } else if resource.globally_coherent && program.resources.has_counter(id) {
        Some("cannot both have a counter and be `globallycoherent`")
    } else {
        None
    }
}

struct Checker<'c> {
    program: &'c Program<'c>,
    unit: &'c Unit,
    function: &'c Function,
    entry: Option<&'c Entry<'c>>,
    errors: &'c mut Vec<Diagnostic>,
    /// The first step of each counter, and where it is taken.
    counter_steps: &'c mut FxHashMap<ResourceId, (u32, Span)>,
}

impl Checker<'_> {
    fn error(&mut self, value: Value, message: impl Into<String>) {
        let span = Some(self.function[value].span).filter(|&span| span != Span::NONE).unwrap_or(self.function.span);
        self.errors.push(Diagnostic::error(span, message));
    }

    fn stage(&self) -> Option<Stage> {
        self.entry.map(|entry| entry.point.stage)
    }

    fn needs_model(&mut self, value: Value, model: u8, what: &str) {
        if self.program.dialect.model.0 < model {
            self.error(value, format!("{what} needs shader model {} or later", ShaderModel(model)));
        }
    }

    fn needs_group(&mut self, value: Value, what: &str) {
        if let Some(stage) = self.stage().filter(|&stage| !Stages::GROUPED.contains(stage)) {
            self.error(value, format!("{what} is not available in {stage} shaders, which have no thread group"));
        }
    }

    fn instruction(&mut self, value: Value) {
        let (function, pool) = (self.function, &self.program.pool);
        let args = function.args(value);
        match function[value].op {
            Op::Region(id) if self.is_endless(id) => self.error(value, "this loop never ends"),
            Op::Load | Op::Store if pool.pointee(function[args[0]].ty).0 == Space::Shared => {
                self.needs_group(value, "`groupshared` memory");
            }
            Op::Atomic(_) => {
                self.needs_group(value, "`groupshared` memory");
                self.atomic(value);
            }
            _ => {}
        }
        if let Some(op) = DxOp::of(function, value) {
            self.availability(op, value);
            self.operands(op, value, args);
        }
    }

    /// Regions inside a loop were opened after it, so theirs are the higher ids.
    fn is_endless(&self, id: RegionId) -> bool {
        let RegionKind::Loop { body, .. } = self.function.regions[id].kind else { return false };
        let mut ends = false;
        self.function.visit_blocks(body, &mut |block| {
            ends |= match self.function.blocks[block].exit.kind {
                ExitKind::Break(region) => region <= id,
                ExitKind::Continue(region) => region < id,
                ExitKind::Return => true,
                ExitKind::Unreachable => false,
            };
        });
        !ends
    }

    fn atomic(&mut self, value: Value) {
        if self.function[value].ty.component().bits() == 64 {
            self.needs_model(value, 6, "a 64-bit atomic operation");
        }
    }

    fn availability(&mut self, op: DxOp, value: Value) {
        let row = op.row();
        let what = if op.uses_derivatives() {
            "an operation that takes derivatives".into()
        } else {
            format!("`{}`", row.name)
        };
        self.needs_model(value, row.model, &what);
        let Some(point) = self.entry.map(|entry| entry.point) else { return };
        if !row.stages.intersects(StageMask::of(Some(point.stage))) {
            self.error(value, format!("{what} is not available in {} shaders", point.stage));
        } else if let Some([x, y, z]) = point.threads.filter(|_| op.uses_derivatives()) {
            self.needs_model(value, 6, &format!("taking derivatives in {} shaders", point.stage));
            if !(if (y, z) == (1, 1) { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 }) {
                self.error(
                    value,
                    format!("derivatives need a group made of quads, which {x} x {y} x {z} threads is not"),
                );
            }
        }
    }

    fn operands(&mut self, op: DxOp, value: Value, args: &[Value]) {
        use DxOp::*;
        let (function, pool) = (self.function, &self.program.pool);
        match op {
            AtomicBinOp | AtomicCompareExchange => self.atomic(value),
            Barrier if immediate(pool, function, args[0]) != DEVICE_BARRIER => self.needs_group(value, "this barrier"),
            LoadOutputControlPoint if self.program.is_library() => {
                self.error(value, "in a library, a patch-constant function cannot read the output patch");
            }
            BufferUpdateCounter => self.counter(value, args),
            EvalCentroid | EvalSampleIndex | EvalSnapped | AttributeAtVertex => self.interpolation(op, value, args[0]),
            CalculateLod if self.resource(args[1]).kind == ResourceKind::ComparisonSampler => {
                self.needs_model(value, 8, "a level of detail from a comparison sampler");
            }
            Sample | SampleBias | SampleLevel | SampleGrad if self.holds_integers(args[0]) => {
                self.needs_model(value, 7, "sampling a texture of integers");
            }
            SampleCmp | SampleCmpBias | SampleCmpGrad | SampleCmpLevel | SampleCmpLevelZero
                if self.holds_integers(args[0]) =>
            {
                self.error(value, "a texture of integers cannot be sampled with a comparison");
            }
            _ => {}
        }
        let fits = |&offset: &Value| match function.number(pool, offset) {
            Some(number) => (-8..8).contains(&(number.bits() as i32)),
            None => function.is_undef(pool, offset),
        };
        if op.offsets().is_some_and(|offsets| !args[offsets].iter().all(fits)) {
            self.needs_model(value, 7, "a texel offset that is not a constant from -8 to 7");
        }
    }

    fn resource(&self, handle: Value) -> &Resource {
        &self.program.interface[resource_of(self.function, handle).expect("a handle")]
    }

    fn holds_integers(&self, texture: Value) -> bool {
        self.resource(texture).texel().is_some_and(|texel| texel_scalar(texel.scalar).is_integer())
    }

    fn counter(&mut self, value: Value, args: &[Value]) {
        let id = resource_of(self.function, args[0]).expect("a handle");
        // All descriptors of one type in a heap are one resource here.
        if self.program.interface[id].placement == Placement::Heap {
            return;
        }
        let (step, span) = (immediate(&self.program.pool, self.function, args[1]), self.function[value].span);
        let (first_step, first) = *self.counter_steps.entry(id).or_insert((step, span));
        if step != first_step {
            let message =
                format!("the counter of `{}` is both incremented and decremented", self.program.interface[id].name);
            self.errors.push(Diagnostic::error(span, message).related(first, "it goes the other way here"));
        }
    }

    fn interpolation(&mut self, op: DxOp, value: Value, id: Value) {
        let Some(entry) = self.entry else { return };
        let element = &entry.signatures.list(Side::Input)[immediate(&self.program.pool, self.function, id) as usize];
        let (name, is_flat) = (&element.varying.name, element.varying.interpolation == Interpolation::Flat);
        if op == DxOp::AttributeAtVertex && !is_flat {
            self.error(value, format!("`{name}` must be `nointerpolation` to be read at a vertex"));
        } else if op != DxOp::AttributeAtVertex && (is_flat || element.system_value == Some(SystemValue::Position)) {
            self.error(value, format!("`{name}` cannot be evaluated at another place in the pixel"));
        }
    }

    fn limit(&mut self, what: &str, bytes: u32, limit: u32) {
        if bytes > limit {
            self.errors.push(Diagnostic::error(
                self.function.span,
                format!("{what} takes {bytes} bytes, but the limit is {limit}"),
            ));
        }
    }

    fn entry(&mut self, entry: &Entry) {
        let stage = entry.point.stage;
        let shared_limit = if stage == Stage::Mesh { MAX_MESH_SHARED_BYTES } else { MAX_SHARED_BYTES };
        self.limit("`groupshared` memory", self.unit.facts.shared_bytes(self.program), shared_limit);
        self.unwritten_outputs(entry);
        self.conservative_depth(entry);
        let payload = self.program.record_bytes(self.unit).0;
        if matches!(stage, Stage::Mesh | Stage::Amplification) {
            self.limit("the payload", payload, MAX_MESH_PAYLOAD_BYTES);
        }
        if stage == Stage::Amplification {
            self.dispatch();
        }
        if let StageSettings::Mesh(mesh) = entry.point.settings {
            let bytes = |side, count: u32| {
                let elements = entry.signatures.list(side).iter();
                let each: u32 = elements.map(|it| it.rows() * u32::from(it.columns) * it.scalar.bytes()).sum();
                each * count.next_multiple_of(32)
            };
            let outputs = bytes(Side::Output, mesh.max_vertices) + bytes(Side::Shared, mesh.max_primitives);
            self.limit("the mesh", outputs, MAX_MESH_OUTPUT_BYTES);
            self.limit("the mesh with its payload", outputs.saturating_add(payload), MAX_MESH_PAYLOAD_AND_OUTPUT_BYTES);
            self.at_most_once(DxOp::SetMeshOutputCounts, "SetMeshOutputCounts");
            self.mesh_outputs();
        }
    }

    /// Only a render target and a user's own semantic may be left undefined.
    fn unwritten_outputs(&mut self, entry: &Entry) {
        let side = if entry.point.stage == Stage::Hull { Side::Shared } else { Side::Output };
        for element in entry.signatures.list(side) {
            if element.system_value.is_some_and(|it| it != SystemValue::Target) && element.used != element.all_columns()
            {
                let message = format!("not every component of the output `{}` is written", element.name);
                self.errors.push(Diagnostic::error(element.varying.span, message));
            }
        }
    }

    /// The bound on such a depth is the depth at a covered place in the pixel.
    fn conservative_depth(&mut self, entry: &Entry) {
        let signatures = &entry.signatures;
        if let Some(position) = signatures.find(Side::Input, SystemValue::Position)
            && signatures.has(Side::Output, &[SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual])
            && position.varying.interpolation != Interpolation::NoPerspectiveCentroid
            && !signatures.runs_per_sample()
        {
            let error = Diagnostic::error(
                position.varying.span,
                "with a conservative depth output, `SV_Position` cannot be at the pixel's centre",
            );
            self.errors.push(error.help("declare it `centroid` or `sample`"));
        }
    }

    fn at_most_once(&mut self, op: DxOp, name: &str) -> Option<Value> {
        let mut calls = Vec::new();
        let function = self.function;
        function.visit_insts(function.body, &mut |value| {
            calls.extend((DxOp::of(function, value) == Some(op)).then_some(value))
        });
        if let Some(&second) = calls.get(1) {
            self.error(second, format!("`{name}` may be called in one place only"));
        }
        calls.first().copied()
    }

    fn dispatch(&mut self) {
        let Some(call) = self.at_most_once(DxOp::DispatchMesh, "DispatchMesh") else {
            self.errors.push(Diagnostic::error(self.function.span, "an amplification shader must call `DispatchMesh`"));
            return;
        };
        let mut missed = false;
        self.passes(DxOp::DispatchMesh, self.function.body, false, &mut Vec::new(), &mut |value, passed| {
            missed |= value.is_none() && !passed;
        });
        if missed {
            self.error(call, "every path through an amplification shader must call `DispatchMesh`");
        }
    }

    fn mesh_outputs(&mut self) {
        use DxOp::{EmitIndices, StorePrimitiveOutput, StoreVertexOutput};
        let mut early = None;
        self.passes(DxOp::SetMeshOutputCounts, self.function.body, false, &mut Vec::new(), &mut |value, passed| {
            let op = value.and_then(|value| DxOp::of(self.function, value));
            if !passed && matches!(op, Some(StoreVertexOutput | StorePrimitiveOutput | EmitIndices)) {
                early = early.or(value);
            }
        });
        if let Some(store) = early {
            self.error(store, "`SetMeshOutputCounts` must be called on every path to this output");
        }
    }

    /// Visits each instruction, and each return as `None`, saying whether every path to it calls `op`. `avoided`
    /// gathers the regions that some path leaves without having done so.
    fn passes(
        &self,
        op: DxOp,
        block: BlockId,
        mut passed: bool,
        avoided: &mut Vec<RegionId>,
        visit: &mut impl FnMut(Option<Value>, bool),
    ) {
        let function = self.function;
        for run in function.blocks[block].insts.split_inclusive(|&value| matches!(function[value].op, Op::Region(_))) {
            // The validator looks at whole basic blocks.
            passed |= run.iter().any(|&value| DxOp::of(function, value) == Some(op));
            run.iter().for_each(|&value| visit(Some(value), passed));
            if let Op::Region(id) = function[run[run.len() - 1]].op {
                function.regions[id]
                    .blocks()
                    .into_iter()
                    .for_each(|inner| self.passes(op, inner, passed, avoided, visit));
                passed = !avoided.contains(&id);
                avoided.retain(|&outer| outer != id);
            }
        }
        match function.blocks[block].exit.kind {
            ExitKind::Break(region) if !passed => avoided.push(region),
            ExitKind::Return => visit(None, passed),
            _ => {}
        }
    }
}
