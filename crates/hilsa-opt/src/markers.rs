//! Turns markers, such as `Precise` and `NonUniform`, into flags on the instructions that they concern.
//!
//! Needs SSA form. The markers themselves stay, for the next rewrite to drop.

use hilsa_core::SideTable;
use hilsa_core::op::{NodeOp, StageOp};
use hilsa_ir::{BlockId, Flags, Function, Op, Value, Values};
use rustc_hash::FxHashMap;

use crate::outline::Outline;

pub(crate) fn turn_into_flags(function: &mut Function, all_precise: bool) {
    if !all_precise && !function.may_have(Op::is_marker) {
        return;
    }
    let mut order = Vec::new();
    function.visit_insts(function.body, &mut |value| order.push(value));
    let all: Vec<_> = order.iter().copied().filter(|&value| function[value].op.is_marker()).collect();
    let marked = |marker| all.iter().copied().filter(|&value| function[value].op == marker).collect::<Vec<_>>();
    let markers = [Op::Precise, Op::NonUniform, Op::Coherent, Op::ReorderCoherent].map(marked);
    if all_precise {
        order.iter().for_each(|&value| function.insts[value].flags |= Flags::PRECISE);
    }
    if all.is_empty() {
        return;
    }
    let [precise, non_uniform, coherent, reorder_coherent] = markers;
    let flow = Flow::new(function, &order);
    let computed_from =
        |value| flow.sources(function, value).into_iter().chain(flow.controls(function, value)).collect();
    for value in transitive_closure(function, precise, computed_from) {
        function.insts[value].flags |= Flags::PRECISE;
    }
    let held = |value| if is_handle(function, value) { Values::new() } else { flow.sources(function, value) };
    let holders = |value| held(value).into_iter().filter(|&it| function[it].ty.numeric().is_none()).collect();
    let flagged = [
        (Flags::NON_UNIFORM, flow.spread(function, &order, non_uniform)),
        (Flags::COHERENT, transitive_closure(function, coherent, holders)),
        (Flags::REORDER_COHERENT, transitive_closure(function, reorder_coherent, holders)),
    ];
    for (flag, values) in flagged {
        for value in values {
            if is_handle(function, value) {
                function.insts[value].flags |= flag;
            }
        }
    }
}

fn is_handle(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Handle(_) | Op::Stage(StageOp::Node(NodeOp::Input)))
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
            // Its operands are the first values of its parameters, which have sources of their own.
            Op::Region(id) if !function.regions[id].params().is_empty() => Values::new(),
            Op::Local(_) | Op::Global(_) => self.stored.get(&value).cloned().unwrap_or_default(),
            _ => function.args(value).iter().copied().collect(),
        }
    }

    /// The regions that decide whether `value` is computed, or which value it is. A region's operand is its condition.
    fn controls(&self, function: &Function, value: Value) -> Values {
        let around = |block: BlockId| self.outline.regions[self.outline.owners[block]?].inst;
        let mut regions: Values = self.outline.defining_blocks[value].and_then(around).into_iter().collect();
        match function[value].op {
            Op::Merged(id) => regions.extend(self.outline.regions[id].inst),
            Op::Region(id) => {
                let exits = self.outline.regions[id].breaks.iter().chain(&self.outline.regions[id].continues);
                regions.extend(exits.copied().filter_map(around));
            }
            _ => {}
        }
        regions
    }

    /// Everything that is computed from `seeds`, short of what is read through a handle or made uniform by the wave.
    fn spread(&self, function: &Function, order: &[Value], seeds: Vec<Value>) -> Vec<Value> {
        if seeds.is_empty() {
            return seeds;
        }
        let handles = order.iter().copied().filter(|&value| is_handle(function, value)).collect();
        let mut users = FxHashMap::<_, Values>::default();
        for value in transitive_closure(function, handles, |value| self.sources(function, value)) {
            for source in self.sources(function, value) {
                if !is_handle(function, source) && !matches!(function[value].op, Op::Wave(_)) {
                    users.entry(source).or_default().push(value);
                }
            }
        }
        transitive_closure(function, seeds, |value| users.get(&value).cloned().unwrap_or_default())
    }
}

fn transitive_closure(function: &Function, mut found: Vec<Value>, neighbours: impl Fn(Value) -> Values) -> Vec<Value> {
    let mut is_found = SideTable::new(&function.insts, false);
    found.iter().for_each(|&value| is_found[value] = true);
    let mut next = 0;
    while let Some(&value) = found.get(next) {
        found.extend(neighbours(value).into_iter().filter(|&other| !std::mem::replace(&mut is_found[other], true)));
        next += 1;
    }
    found
}
