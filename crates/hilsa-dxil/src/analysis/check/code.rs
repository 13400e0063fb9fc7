//! The rules about single instructions.

use hilsa_core::{Diagnostic, ResourceKind, ShaderModel, Stage, Stages};
use hilsa_interface::{Domain, Interpolation, Placement, Resource, StageSettings, SystemValue};
use hilsa_ir::{Op, Pool, Space, Type, TypeId, Value};

use super::Checker;
use crate::analysis::facts::DEVICE_BARRIER;
use crate::analysis::{immediate, resource_of};
use crate::ops::{DxOp, StageMask};
use crate::resources::texel_scalar;
use crate::signature::Side;

/// The rows of a pixel shader's input signature, of which the view takes one.
const INPUT_ROWS: u32 = 32;

fn is_nested_array(pool: &Pool, ty: TypeId) -> bool {
    matches!(pool.ty(ty), Type::Array(element, _) if matches!(pool.ty(element), Type::Array(..)))
}

impl Checker<'_> {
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

    pub(super) fn instruction(&mut self, value: Value) {
        let (function, pool) = (self.function, &self.program.pool);
        let args = function.args(value);
        match function[value].op {
            Op::Region(id) if function.is_endless(id) => self.error(value, "this loop never ends"),
            Op::Load | Op::Store if pool.pointee(function[args[0]].ty).0 == Space::Shared => {
                self.needs_group(value, "`groupshared` memory");
            }
            Op::Handle(id) if self.program.interface[id].placement == Placement::Heap => {
                self.needs_model(value, DxOp::CreateHandleFromHeap.row().model, "a descriptor heap");
            }
            // All other variables have been flattened.
            Op::Local(_) if is_nested_array(pool, pool.pointee(function[value].ty).1) => {
                self.error(value, "an array of arrays can be handed to an imported function only within a struct");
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

    fn atomic(&mut self, value: Value) {
        if self.function[value].ty.component().bits() == 64 {
            self.needs_model(value, 6, "a 64-bit atomic operation");
        }
    }

    fn availability(&mut self, op: DxOp, value: Value) {
        let (row, stage) = (op.row(), self.stage());
        let what = || if op.uses_derivatives() { "taking derivatives".into() } else { format!("`{}`", row.name) };
        if self.program.dialect.model.0 < row.model {
            self.needs_model(value, row.model, &what());
        } else if !row.stages.intersects(StageMask::of(stage)) {
            let place = stage.map_or("exported functions".into(), |stage| format!("{stage} shaders"));
            self.error(value, format!("{} is not available in {place}", what()));
        } else if let Some(threads) = self.entry.and_then(|entry| entry.point.threads).filter(|_| op.uses_derivatives())
        {
            self.needs_quads(value, threads);
        }
    }

    fn needs_quads(&mut self, value: Value, [x, y, z]: [u32; 3]) {
        self.needs_model(value, 6, "taking derivatives in a thread group");
        let has_quads = if (y, z) == (1, 1) { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
        if !has_quads {
            let message = format!("derivatives need a group made of quads, which {x} x {y} x {z} threads is not");
            self.error(value, message);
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
            ViewId
                if self.stage() == Some(Stage::Pixel)
                    && self.entry.is_some_and(|it| it.signatures.rows(Side::Input, 0) >= INPUT_ROWS) =>
            {
                self.error(value, "the inputs leave no row of the signature for `SV_ViewID`");
            }
            DomainLocation if immediate(pool, function, args[0]) == 2 && !self.has_triangle_domain() => {
                self.error(value, "`SV_DomainLocation` has a third component only in a triangle");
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

    fn has_triangle_domain(&self) -> bool {
        matches!(self.entry.map(|entry| &entry.point.settings), Some(StageSettings::Domain(it)) if it.domain == Domain::Triangle)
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
}
