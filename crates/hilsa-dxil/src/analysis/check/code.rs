//! The rules about single instructions.

use std::fmt::Display;

use hilsa_core::{Code, Diagnostic, Feature, NodeLaunch, ResourceKind, ShaderModel, Stage, feature};
use hilsa_interface::{Domain, Interpolation, Placement, Resource, StageSettings, SystemValue};
use hilsa_ir::{Op, Pool, Space, Type, TypeId, Value};

use super::Checker;
use crate::analysis::barrier::BarrierNeeds;
use crate::analysis::{immediate, resource_of};
use crate::ops::DxOp;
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

    /// Only a broadcasting node has quads, and a node that is launched by thread has no group.
    fn launch_has(&self, feature: Feature) -> bool {
        match self.entry.map(|entry| &entry.point.settings) {
            Some(StageSettings::Node(node)) if node.launch == NodeLaunch::Thread => {
                feature != feature::THREAD_GROUP && feature.stages != feature::QUADS.stages
            }
            Some(StageSettings::Node(node)) if node.launch == NodeLaunch::Coalescing => {
                feature.grouped_model == ShaderModel(0)
            }
            _ => true,
        }
    }

    /// Reports what the checker could not see: a feature that a statement, a system value or an operand brings in, and
    /// one that an exported function uses. Gives whether it is available.
    fn needs(&mut self, value: Value, feature: Feature, what: impl Display) -> bool {
        let (stage, model) = (self.stage(), feature.model_in(self.stage()));
        let (code, fault) = match stage {
            _ if self.program.dialect.model < model => {
                (Code::ShaderModel, format!("needs shader model {model} or later"))
            }
            Some(stage) if !feature.stages.contains(stage) => {
                (Code::WrongStage, format!("is not available in {stage} shaders"))
            }
            Some(_) if !self.launch_has(feature) => {
                (Code::WrongStage, "is not available with this `NodeLaunch`".into())
            }
            None if !feature.in_exports => (Code::WrongStage, "is not available in exported functions".into()),
            _ => return true,
        };
        self.error(code, value, format!("{what} {fault}"));
        false
    }

    pub(super) fn instruction(&mut self, value: Value) {
        let (function, pool) = (self.function, &self.program.pool);
        let args = function.args(value);
        match function[value].op {
            Op::Region(id) if function.is_endless(id) => self.error(Code::EndlessLoop, value, "this loop never ends"),
            Op::Load | Op::Store if pool.pointee(function[args[0]].ty).0 == Space::Shared => {
                self.needs(value, feature::THREAD_GROUP, "`groupshared` memory");
            }
            Op::Handle(id) if self.program.interface[id].placement == Placement::Heap => {
                self.needs(value, feature::DYNAMIC_RESOURCES, "a descriptor heap");
            }
            // All other variables have been flattened.
            Op::Local(_) if is_nested_array(pool, pool.pointee(function[value].ty).1) => {
                self.error(
                    Code::InvalidExport,
                    value,
                    "an array of arrays can be handed to an imported function only within a struct",
                );
            }
            Op::Atomic(_) => {
                if pool.pointee(function[args[0]].ty).0 == Space::Shared {
                    self.needs(value, feature::THREAD_GROUP, "`groupshared` memory");
                }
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
            self.needs(value, feature::ATOMIC64, "a 64-bit atomic operation");
        }
    }

    fn availability(&mut self, op: DxOp, value: Value) {
        let row = op.row();
        if !op.uses_derivatives() {
            self.needs(value, row.feature, format_args!("`{}`", row.name));
        } else if self.needs(value, row.feature, "taking derivatives")
            && let Some(threads) = self.entry.and_then(|entry| entry.point.threads)
        {
            self.needs_quads(value, threads);
        }
    }

    fn needs_quads(&mut self, value: Value, [x, y, z]: [u32; 3]) {
        let has_quads = if (y, z) == (1, 1) { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
        if !has_quads {
            let message = format!("derivatives need a group made of quads, which {x} x {y} x {z} threads is not");
            self.error(Code::ThreadGroupSize, value, message);
        }
    }

    fn operands(&mut self, op: DxOp, value: Value, args: &[Value]) {
        use DxOp::*;
        let (function, pool) = (self.function, &self.program.pool);
        match op {
            AtomicBinOp | AtomicCompareExchange => self.atomic(value),
            LoadOutputControlPoint if self.program.is_library() => {
                self.error(
                    Code::WrongStage,
                    value,
                    "in a library, a patch-constant function cannot read the output patch",
                );
            }
            ViewId
                if self.stage() == Some(Stage::Pixel)
                    && self.entry.is_some_and(|it| it.signatures.rows(Side::Input, 0) >= INPUT_ROWS) =>
            {
                self.error(Code::SignatureOverflow, value, "the inputs leave no row of the signature for `SV_ViewID`");
            }
            DomainLocation if immediate(pool, function, args[0]) == 2 && !self.has_triangle_domain() => {
                self.error(
                    Code::InvalidSemantic,
                    value,
                    "`SV_DomainLocation` has a third component only in a triangle",
                );
            }
            BufferUpdateCounter => self.counter(value, args),
            EvalCentroid | EvalSampleIndex | EvalSnapped | AttributeAtVertex => self.interpolation(op, value, args[0]),
            CalculateLod if self.resource(args[1]).kind == ResourceKind::ComparisonSampler => {
                self.needs(value, feature::COMPARISON_DERIVATIVES, "a level of detail from a comparison sampler");
            }
            Sample | SampleBias | SampleLevel | SampleGrad if self.holds_integers(args[0]) => {
                self.needs(value, feature::ADVANCED_TEXTURE_OPS, "sampling a texture of integers");
            }
            SampleCmp | SampleCmpBias | SampleCmpGrad | SampleCmpLevel | SampleCmpLevelZero
                if self.holds_integers(args[0]) =>
            {
                self.error(
                    Code::InvalidResourceUse,
                    value,
                    "a texture of integers cannot be sampled with a comparison",
                );
            }
            _ => {}
        }
        if let Some(barrier) = BarrierNeeds::of(pool, function, op, args) {
            _ = self.needs(value, barrier.feature, "this barrier")
                && (!barrier.group || self.needs(value, feature::THREAD_GROUP, "this barrier"));
        }
        let fits = |&offset: &Value| match function.number(pool, offset) {
            Some(number) => (-8..8).contains(&(number.bits() as i32)),
            None => function.is_undef(pool, offset),
        };
        if op.offsets().is_some_and(|offsets| !args[offsets].iter().all(fits)) {
            self.needs(value, feature::ADVANCED_TEXTURE_OPS, "a texel offset that is not a constant from -8 to 7");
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
        let (step, span) = (immediate(&self.program.pool, self.function, args[1]), self.function[value].location.span);
        let (first_step, first) = *self.counter_steps.entry(id).or_insert((step, span));
        if step != first_step {
            let message =
                format!("the counter of `{}` is both incremented and decremented", self.program.interface[id].name);
            self.errors.push(
                Diagnostic::error(Code::InvalidResourceUse, span, message).related(first, "it goes the other way here"),
            );
        }
    }

    fn interpolation(&mut self, op: DxOp, value: Value, id: Value) {
        let Some(entry) = self.entry else { return };
        let element = &entry.signatures.list(Side::Input)[immediate(&self.program.pool, self.function, id) as usize];
        let (name, is_flat) = (&element.varying.name, element.varying.interpolation == Interpolation::Flat);
        if op == DxOp::AttributeAtVertex && !is_flat {
            self.error(
                Code::InvalidInterpolation,
                value,
                format!("`{name}` must be `nointerpolation` to be read at a vertex"),
            );
        } else if op != DxOp::AttributeAtVertex && (is_flat || element.system_value == Some(SystemValue::Position)) {
            self.error(
                Code::InvalidInterpolation,
                value,
                format!("`{name}` cannot be evaluated at another place in the pixel"),
            );
        }
    }
}
