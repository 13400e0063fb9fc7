//! Operations particular to a stage, and barriers.

use hilsa_core::op::{Barrier, BinaryOp, StageOp, UnaryOp};
use hilsa_core::{Scalar, Stage};
use hilsa_ir::{Block, Builder, ExitKind, Function, Op, RegionKind, Rewriter, Type, TypeId, Value, Values};
use smallvec::smallvec;

use super::call::{Args, call, call_for_fields, perform};
use super::scalars::equals;
use super::{Legalizer, ray};
use crate::ops::DxOp;
use crate::resources::bits;

pub(super) fn asks_for_helper(function: &Function) -> bool {
    function.may_have(|op| matches!(op, Op::Stage(StageOp::IsHelperLane)))
}

/// The validator wants some memory named, and resources named once.
pub(super) fn barrier(b: &mut Builder, barrier: Barrier) -> Values {
    if barrier.is_empty() {
        return Values::new();
    }
    let for_device = barrier.contains(Barrier::DEVICE_RESOURCES);
    let mode = b.u32(bits([
        barrier.contains(Barrier::SYNC),
        for_device,
        barrier.contains(Barrier::GROUP_RESOURCES) && !for_device,
        barrier.contains(Barrier::SHARED_MEMORY) || barrier == Barrier::SYNC,
    ]));
    perform(b, DxOp::Barrier, &[mode])
}

/// Returns as well, so that nothing counts as used by the code that follows.
fn end_shader(b: &mut Builder, op: DxOp) -> Values {
    let nothing = perform(b, op, &[]);
    let result = Some(b.function.result).filter(|&ty| ty != TypeId::VOID).map(|ty| b.undef(ty));
    b.return_(result);
    nothing
}

impl<'f> Legalizer<'f, '_> {
    pub(super) fn stage(&mut self, cx: &mut Rewriter<'f, '_>, op: StageOp, value: Value) -> Values {
        let (old, mut args) = (cx.old, Args::new());
        for &arg in old.args(value) {
            match cx.b.pool.ty(old[arg].ty) {
                Type::Pointer(_, pointee) if !matches!(cx.b.pool.ty(pointee), Type::Struct(_)) => {
                    return self.refuse(&mut cx.b, old[value].ty, "what is passed to another shader must be a struct");
                }
                Type::Pointer(..) => args.push(self.record_pointer(cx, arg)),
                _ => args.extend_from_slice(cx.values(arg)),
            }
        }
        let b = &mut cx.b;
        let op = match op {
            StageOp::Discard => {
                let always = b.bool(true);
                return self.discard(b, always);
            }
            StageOp::IsHelperLane => return smallvec![self.is_helper(b)],
            StageOp::RenderTargetSampleCount => {
                return smallvec![call(b, DxOp::RenderTargetGetSampleCount, TypeId::U32, &[])];
            }
            StageOp::RenderTargetSamplePosition => {
                return call_for_fields(b, DxOp::RenderTargetGetSamplePosition, (Scalar::F32, 2), &args);
            }
            StageOp::ReportHit => return smallvec![call(b, DxOp::ReportHit, TypeId::BOOL, &args)],
            StageOp::Ray(property) => return ray::stage_property(b, property, old[value].ty),
            StageOp::Hit(op) => return ray::hit(b, op, old[value].ty, args),
            StageOp::Node(op) => return self.node(b, op, (old, value), args),
            StageOp::ScopedBarrier => match b.type_of(args[0]) {
                TypeId::HANDLE => DxOp::BarrierByHandle,
                TypeId::NODE_RECORDS if self.port(old, old.args(value)[0]).is_none() => {
                    return self.refuse_choice(b, old, value);
                }
                TypeId::NODE_RECORDS => DxOp::BarrierByRecords,
                _ => DxOp::BarrierByMemoryType,
            },
            StageOp::EmitVertex(stream) | StageOp::EndPrimitive(stream) => {
                args.push(b.u32(stream.into()));
                if let StageOp::EmitVertex(_) = op { DxOp::EmitStream } else { DxOp::CutStream }
            }
            StageOp::SetMeshOutputCounts => DxOp::SetMeshOutputCounts,
            StageOp::DispatchMesh => DxOp::DispatchMesh,
            StageOp::TraceRay => DxOp::TraceRay,
            StageOp::CallShader => DxOp::CallShader,
            StageOp::IgnoreHit => return end_shader(b, DxOp::IgnoreHit),
            StageOp::AcceptHitAndEndSearch => return end_shader(b, DxOp::AcceptHitAndEndSearch),
        };
        perform(b, op, &args)
    }

    /// Turns `if (c) discard;` into one call with the condition. Says whether the region was that.
    pub(super) fn conditional_discard(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) -> bool {
        let old = cx.old;
        let Op::Region(id) = old[value].op else { return false };
        let RegionKind::If { then, otherwise } = old.regions[id].kind else { return false };
        let arms = [&old.blocks[then], &old.blocks[otherwise]];
        let goes_on = |arm: &&Block| arm.exit.kind == ExitKind::Break(id) && arm.exit.values.is_empty();
        let (only, is_negated) = match arms.map(|arm| &arm.insts[..]) {
            [&[only], []] => (only, false),
            [[], &[only]] => (only, true),
            _ => return false,
        };
        if old[only].op != Op::Stage(StageOp::Discard) || !arms.iter().all(goes_on) {
            return false;
        }
        let condition = cx.value(old.args(value)[0]);
        let condition = if is_negated { cx.b.unary(UnaryOp::Not, condition) } else { condition };
        cx.b.location = cx.location_of(only);
        self.discard(&mut cx.b, condition);
        true
    }

    fn discard(&mut self, b: &mut Builder, condition: Value) -> Values {
        if let Some(flag) = self.discarded_flag(b) {
            let before = b.load(flag);
            let after = b.binary(BinaryOp::Or, before, condition);
            b.store(flag, after);
        }
        perform(b, DxOp::Discard, &[condition])
    }

    fn emulates_helper(&self) -> bool {
        self.model() < DxOp::IsHelperLane.row().feature.model.0 && self.position.stage().is_some()
    }

    fn discarded_flag(&mut self, b: &mut Builder) -> Option<Value> {
        let make = |b: &mut Builder| {
            let (flag, no) = (b.local(TypeId::BOOL), b.bool(false));
            b.store(flag, no);
            flag
        };
        let is_needed = self.asks_for_helper && self.emulates_helper() && self.position.stage() == Some(Stage::Pixel);
        is_needed.then(|| *self.discarded.get_or_insert_with(|| b.at_entry(make)))
    }

    /// Before it had an operation, a helper was a pixel that covers nothing or has been discarded.
    fn is_helper(&mut self, b: &mut Builder) -> Value {
        if self.position.stage().is_some_and(|stage| stage != Stage::Pixel) {
            return b.bool(false);
        }
        if !self.emulates_helper() {
            return call(b, DxOp::IsHelperLane, TypeId::BOOL, &[]);
        }
        let Some(flag) = self.discarded_flag(b) else { return b.bool(false) };
        let coverage = call(b, DxOp::Coverage, TypeId::U32, &[]);
        let (is_outside, is_discarded) = (equals(b, coverage, 0), b.load(flag));
        b.binary(BinaryOp::Or, is_outside, is_discarded)
    }
}
