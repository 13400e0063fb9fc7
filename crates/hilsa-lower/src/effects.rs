//! Finds the statics whose initializers must run even if nothing reads them.

use std::rc::Rc;

use hilsa_core::stack;
use hilsa_ir::{self as ir, Effect, Op, Pool, Space, Type};
use hilsa_sema::{ExprId, ExprKind, GlobalId, Program, Storage};
use rustc_hash::FxHashMap;

use crate::context::Context;

impl Context<'_> {
    /// Every entry point runs these, so a library would grow with the square of its size if idle ones counted.
    pub fn statics_with_effects(&mut self, pool: &mut Pool) -> Rc<[GlobalId]> {
        if let Some(known) = &self.statics_with_effects {
            return known.clone();
        }
        let program = self.program;
        let candidates = program.globals.iter().filter(|(_, global)| {
            global.storage == Storage::Static && global.initializer.is_some_and(|it| may_have_effects(program, it))
        });
        let initializers: Vec<_> = candidates.filter_map(|(id, _)| Some((id, self.initializer(pool, id)?))).collect();
        self.define_pending(pool);
        let mut known = FxHashMap::default();
        let kept = initializers.into_iter().filter(|&(_, function)| self.has_effects(pool, function, &mut known));
        let kept = kept.map(|(id, _)| id).collect();
        self.statics_with_effects.insert(kept).clone()
    }

    /// Whether a call does more than compute its result and change local variables.
    fn has_effects(&self, pool: &Pool, id: ir::FunctionId, known: &mut FxHashMap<ir::FunctionId, bool>) -> bool {
        if let Some(&answer) = known.get(&id) {
            return answer;
        }
        // A parameter that says it points to a local may be given any pointer, so the caller answers for it.
        let function = &self.functions[id];
        let is_outside = |value: &ir::Value| matches!(pool.ty(function[*value].ty), Type::Pointer(space, _) if space != Space::Local);
        let mut answer = function.is_import;
        function.visit_insts(function.body, &mut |value| {
            answer = answer
                || match function[value].op {
                    Op::Call(callee) => {
                        function.args(value).iter().any(is_outside)
                            || stack::with_room(stack::STEP_BYTES, || self.has_effects(pool, callee, known))
                    }
                    Op::Store => is_outside(&function.args(value)[0]),
                    Op::Region(region) => function.is_endless(region),
                    Op::Statement => false,
                    op => op.effect() == Effect::Writes,
                };
        });
        *known.entry(id).or_insert(answer)
    }
}

/// Spares most initializers from being lowered.
fn may_have_effects(program: &Program, initializer: ExprId) -> bool {
    program.expressions_under([initializer]).any(|id| match program[id].kind {
        ExprKind::Call(..) | ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Output { .. } => true,
        ExprKind::Builtin(_, operands) => {
            program[operands].iter().any(|&it| program.types.is_intangible(program[it].ty))
        }
        _ => false,
    })
}
