//! What entry points do with a payload that has access qualifiers. As in DXC, their callees are not looked into.

use hilsa_core::op::{HitOp, StageOp};
use hilsa_core::{Code, Stage};
use hilsa_sema::builtins::Lowering;
use hilsa_sema::{ExprId, ExprKind, FunctionId};
use rustc_hash::FxHashSet;

use crate::library::access;
use crate::{Describer, warnings};

impl Describer<'_> {
    pub(crate) fn check_payload_use(&mut self) {
        self.check_traced_payloads();
        for entry in
            self.program.entries.iter().filter(|it| matches!(it.stage, Stage::AnyHit | Stage::ClosestHit | Stage::Miss))
        {
            self.check_field_use(entry.function, entry.stage);
        }
    }

    fn check_traced_payloads(&mut self) {
        let program = self.program;
        for &call in program.entries.iter().flat_map(|entry| &program[entry.function].builtin_calls) {
            if let ExprKind::Builtin(call, arguments) = program[call].kind
                && let Lowering::Stage(StageOp::TraceRay | StageOp::Hit(HitOp::Trace | HitOp::Invoke)) = call.lowering()
                && let Some(&ExprKind::Output { place, .. }) =
                    program[arguments].last().map(|&last| &program[last].kind)
                && !self.is_ray_payload(program[place].ty)
            {
                let span =
                    if let ExprKind::Local(id) = program[place].kind { program[id].span } else { program[place].span };
                self.diagnostics.error(
                    Code::PayloadAccess,
                    span,
                    "a payload must be a struct marked `[raypayload]`, since payload access qualifiers are in force",
                );
            }
        }
    }

    /// Warns of a field that is only written, or only read, where its qualifiers make that pointless.
    fn check_field_use(&mut self, function: FunctionId, stage: Stage) {
        let program = self.program;
        let Some(payload) = program[function].parameters.first().map(|it| it.local) else { return };
        let Some(record) =
            program.types.as_struct(program[payload].ty).filter(|_| self.is_ray_payload(program[payload].ty))
        else {
            return;
        };
        let is_payload = |id: ExprId| matches!(program[id].kind, ExprKind::Local(local) if local == payload);
        let (mut mentions, mut fields, mut targets, mut updated) =
            (0, Vec::new(), FxHashSet::default(), FxHashSet::default());
        for id in program.expressions_of(function) {
            let whole = |place| std::iter::successors(Some(place), |&part| program.operands(part).first().copied());
            match program[id].kind {
                ExprKind::Field { base, slot } if is_payload(base) => fields.push((slot, id)),
                ExprKind::Assign { target, .. } => targets.extend(whole(target)),
                ExprKind::Update { target, .. } | ExprKind::Output { place: target, .. } => {
                    updated.extend(whole(target))
                }
                _ => mentions += usize::from(is_payload(id)),
            }
        }
        // Passed on or copied whole, it may be used in any way.
        if mentions > fields.len() {
            return;
        }
        fields.sort_unstable();
        for uses in fields.chunk_by(|a, b| a.0 == b.0).filter(|uses| uses.iter().all(|it| !updated.contains(&it.1))) {
            let Some(field) = record.fields_in(uses[0].0).first().filter(|it| !self.is_ray_payload(it.ty)) else {
                continue;
            };
            let (allowed, writes) = (access(field), uses.iter().filter(|it| targets.contains(&it.1)).count());
            let message = if writes == uses.len() && !allowed.write.contains(stage) {
                format!("this write is lost, since `{}` lacks `write({stage})`", field.name)
            } else if writes == 0 && !allowed.read.contains(stage) {
                format!("this reads an undefined value, since `{}` lacks `read({stage})`", field.name)
            } else {
                continue;
            };
            self.diagnostics.warn(warnings::PAYLOAD_USE, program[uses[0].1].span, message);
        }
    }
}
