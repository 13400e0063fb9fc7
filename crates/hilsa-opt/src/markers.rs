//! Turns `Precise` and `NonUniform` into flags on the instructions that they concern.
//!
//! Needs SSA form. The markers themselves stay, for the next rewrite to drop.

use hilsa_core::SideTable;
use hilsa_ir::{Flags, Function, Op, Value, Values};
use rustc_hash::FxHashMap;

use crate::outline::Outline;

pub(crate) fn turn_into_flags(function: &mut Function, all_precise: bool) {
    if !all_precise && !function.may_have(|op| matches!(op, Op::Precise | Op::NonUniform)) {
        return;
    }
    let mut order = Vec::new();
    function.visit_insts(function.body, &mut |value| order.push(value));
    let marked = |marker| order.iter().copied().filter(|&value| function[value].op == marker).collect::<Vec<_>>();
    let (precise, non_uniform) = (marked(Op::Precise), marked(Op::NonUniform));
    if all_precise {
        order.iter().for_each(|&value| function.insts[value].flags |= Flags::PRECISE);
    }
    if precise.is_empty() && non_uniform.is_empty() {
        return;
    }
    let flow = Flow::new(function, &order);
    for value in reach(function, precise, |value| flow.sources(function, value)) {
        function.insts[value].flags |= Flags::PRECISE;
    }
    for value in flow.spread(function, &order, non_uniform) {
        if matches!(function[value].op, Op::Handle(_)) {
            function.insts[value].flags |= Flags::NON_UNIFORM;
        }
    }
}

/// How values flow, through regions and through the variables that are still in memory.
struct Flow {
    outline: Outline,
    stored: FxHashMap<Value, Values>,
}

impl Flow {
    fn new(function: &Function, order: &[Value]) -> Self {
        let mut stored = FxHashMap::<_, Values>::default();
        for &value in order {
            if let (Op::Store, &[pointer, content]) = (function[value].op, function.args(value)) {
                stored.entry(function.pointer_root(pointer)).or_default().push(content);
            }
        }
        Self { outline: Outline::new(function), stored }
    }

    /// The values that `value` is computed from. A variable counts as computed from all that is stored in it.
    fn sources(&self, function: &Function, value: Value) -> Values {
        match function[value].op {
            Op::Merged(region) => {
                let tested = self.outline.regions[region].inst.map_or(&[][..], |inst| function.args(inst));
                let tested = tested.iter().copied().filter(|_| function.regions[region].params().is_empty());
                self.outline.inputs(function, value).chain(tested).collect()
            }
            Op::Local(_) | Op::Global(_) => self.stored.get(&value).cloned().unwrap_or_default(),
            _ => function.args(value).iter().copied().collect(),
        }
    }

    /// Everything that is computed from `seeds`, short of what is read through a handle or made uniform by the wave.
    fn spread(&self, function: &Function, order: &[Value], seeds: Vec<Value>) -> Vec<Value> {
        if seeds.is_empty() {
            return seeds;
        }
        let handles = order.iter().copied().filter(|&value| matches!(function[value].op, Op::Handle(_))).collect();
        let mut users = FxHashMap::<_, Values>::default();
        for value in reach(function, handles, |value| self.sources(function, value)) {
            for source in self.sources(function, value) {
                if !matches!(function[source].op, Op::Handle(_)) && !matches!(function[value].op, Op::Wave(_)) {
                    users.entry(source).or_default().push(value);
                }
            }
        }
        reach(function, seeds, |value| users.get(&value).cloned().unwrap_or_default())
    }
}

fn reach(function: &Function, mut found: Vec<Value>, neighbours: impl Fn(Value) -> Values) -> Vec<Value> {
    let mut is_found = SideTable::new(&function.insts, false);
    found.iter().for_each(|&value| is_found[value] = true);
    let mut next = 0;
    while let Some(&value) = found.get(next) {
        found.extend(neighbours(value).into_iter().filter(|&other| !std::mem::replace(&mut is_found[other], true)));
        next += 1;
    }
    found
}
