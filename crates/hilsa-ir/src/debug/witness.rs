//! Gives each scalar of a variable an instruction of its own at the point where the variable gets it.

use rustc_hash::FxHashMap;

use super::{Binding, Change, Context, Origin, ScopeId, VariableId};
use crate::{Builder, Op, TypeId, Value};

/// For each component, its latest witness.
#[derive(Default)]
pub(crate) struct Witnesses(FxHashMap<VariableId, FxHashMap<u32, Value>>);

impl Witnesses {
    /// Records a binding in terms of witnesses, as far as it is to scalars.
    pub(super) fn record(&mut self, b: &mut Builder, context: Option<Context>, binding: Binding) {
        let latest = self.0.entry(binding.variable).or_default();
        for step in 0..binding.count {
            let one = Binding { first: binding.first + step, count: 1, skip: binding.skip + step, ..binding };
            let scalar = match binding.origin {
                Origin::Constant(constant) => {
                    let mut number = None;
                    b.pool.visit_components(constant, one.skip..one.skip + 1, &mut |it| number = it);
                    number.map(|it| b.number(it))
                }
                Origin::Value(value) if b.type_of(value).is_scalar() => Some(value),
                _ => return b.record_binding(context, binding),
            };
            let Some(scalar) =
                scalar.filter(|&it| b.is_reachable() && b.can_see(it) && !b.function.is_undef(b.pool, it))
            else {
                b.record(context, Change::Bind(one.with(Origin::Unavailable)));
                continue;
            };
            let known = latest.get(&one.first).copied().filter(|&it| b.function.args(it) == [scalar] && b.can_see(it));
            let ty = if b.type_of(scalar) == TypeId::BOOL { TypeId::U32 } else { b.type_of(scalar) };
            let witness = known.unwrap_or_else(|| b.out_of_order(|b| b.emit(Op::Witness, ty, &[scalar])));
            latest.insert(one.first, witness);
            b.record(context, Change::Bind(Binding { origin: Origin::Value(witness), skip: 0, ..one }));
        }
    }

    pub(super) fn leave(&mut self, b: &Builder, scope: ScopeId) {
        b.pool.debug.scopes[scope].variables.iter().for_each(|variable| _ = self.0.remove(variable));
    }
}
