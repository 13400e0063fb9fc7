//! The rules about an entry point as a whole.

use hilsa_core::{Code, Diagnostic, Stage};
use hilsa_interface::{Interpolation, StageSettings, SystemValue};
use hilsa_ir::{BlockId, ExitKind, Op, RegionId, Value};

use super::{Checker, MAX_SHARED_BYTES};
use crate::ops::DxOp;
use crate::program::Entry;
use crate::signature::Side;

const MAX_MESH_SHARED_BYTES: u32 = 28 << 10;
const MAX_MESH_PAYLOAD_BYTES: u32 = 16 << 10;
const MAX_MESH_OUTPUT_BYTES: u32 = 32 << 10;
const MAX_MESH_PAYLOAD_AND_OUTPUT_BYTES: u32 = 47 << 10;

impl Checker<'_> {
    fn limit(&mut self, what: &str, bytes: u32, limit: u32) {
        if bytes > limit {
            self.errors.push(Diagnostic::error(
                Code::ResourceLimit,
                self.function.span,
                format!("{what} takes {bytes} bytes, but the limit is {limit}"),
            ));
        }
    }

    pub(super) fn entry(&mut self, entry: &Entry) {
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
        if stage == Stage::Node {
            self.completed_records(self.function.body, &mut Vec::new());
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
                self.errors.push(Diagnostic::error(Code::UnwrittenOutput, element.varying.span, message));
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
                Code::InvalidInterpolation,
                position.varying.span,
                "with a conservative depth output, `SV_Position` cannot be at the pixel's centre",
            );
            self.errors.push(error.help("declare it `centroid` or `sample`"));
        }
    }

    /// Reports the uses of records that an `OutputComplete` on every path has sent away.
    fn completed_records(&mut self, block: BlockId, completed: &mut Vec<Value>) {
        let (function, earlier) = (self.function, completed.len());
        for &value in &function.blocks[block].insts {
            let args = function.args(value);
            let records = match function[value].op {
                Op::Load | Op::Store | Op::Atomic(_) => function.args(function.pointer_root(args[0])).first(),
                _ => args.first(),
            };
            if records.is_some_and(|records| completed.contains(records)) {
                self.error(Code::InvalidResourceUse, value, "these records are gone after `OutputComplete`");
            } else if DxOp::of(function, value) == Some(DxOp::OutputComplete) {
                completed.extend(records);
            } else if let Op::Region(id) = function[value].op {
                function.regions[id].blocks().into_iter().for_each(|inner| self.completed_records(inner, completed));
            }
        }
        completed.truncate(earlier);
    }

    fn at_most_once(&mut self, op: DxOp, name: &str) -> Option<Value> {
        let mut calls = Vec::new();
        let function = self.function;
        function.visit_insts(function.body, &mut |value| {
            calls.extend((DxOp::of(function, value) == Some(op)).then_some(value))
        });
        if let Some(&second) = calls.get(1) {
            self.error(Code::MeshCall, second, format!("`{name}` may be called in one place only"));
        }
        calls.first().copied()
    }

    fn dispatch(&mut self) {
        let Some(call) = self.at_most_once(DxOp::DispatchMesh, "DispatchMesh") else {
            self.errors.push(Diagnostic::error(
                Code::MeshCall,
                self.function.span,
                "an amplification shader must call `DispatchMesh`",
            ));
            return;
        };
        let mut missed = false;
        self.passes(DxOp::DispatchMesh, self.function.body, false, &mut Vec::new(), &mut |value, passed| {
            missed |= value.is_none() && !passed;
        });
        if missed {
            self.error(Code::MeshCall, call, "every path through an amplification shader must call `DispatchMesh`");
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
            self.error(Code::MeshCall, store, "`SetMeshOutputCounts` must be called on every path to this output");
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
