//! Moves what a loop computes alike in every iteration out in front of it, as far as there are registers to hold it.
//!
//! ```text
//! loop {                                   %r = div 1.0, %radius
//!   %r = div 1.0, %radius           =>     loop {
//!   ...                                      ...
//! ```
//!
//! Drivers leave this undone, and how many waves fit on a core depends on the most registers that a shader ever needs.
//! So a loop gets only the registers that the function needs elsewhere anyway. A load moves only if the first
//! iteration is sure to make it.

mod costs;

use hilsa_core::SideTable;
use hilsa_core::op::BinaryOp;
use hilsa_ir::{BlockId, Effect, Function, Inst, Op, Pool, RegionKind, Value};

use crate::liveness::{Liveness, Loop};
use costs::{VECTOR_REGISTER, cost, pressure, weigh};

/// No GPU runs more waves for a shader that needs fewer than this.
const FREE_REGISTERS: i32 = 20 * VECTOR_REGISTER;
/// What is live is only an estimate of what the driver will need.
const MAX_REGISTERS_PER_LOOP: i32 = 16 * VECTOR_REGISTER;
/// The instructions that a register must save in each iteration: the best bargains get theirs first.
const LEAST_SAVINGS: [i32; 2] = [4, 1];
/// The most instructions that move for the sake of one value.
const MAX_TREE_SIZE: usize = 96;
/// Each level looks at the code of all loops in it again, so only the innermost few are looked at.
const MAX_LEVELS: u32 = 6;

pub fn hoist_invariants(pool: &Pool, function: &mut Function) {
    if !function.regions.values().iter().any(|region| matches!(region.kind, RegionKind::Loop { .. })) {
        return;
    }
    let mut liveness = Liveness::new(function);
    let loops = std::mem::take(&mut liveness.loops);
    let weights = weigh(pool, function);
    let pressure = pressure(function, &liveness, &weights);
    let limit = pressure.iter().copied().fold(FREE_REGISTERS, i32::max);
    let states = SideTable::new(&function.insts, State::default());
    let mut hoister = Hoister { pool, function, liveness, weights, pressure, limit, states, round: 0 };
    // For each loop that no finished loop holds, its start and how many levels of loops it holds.
    let mut finished: Vec<(u32, u32)> = Vec::new();
    for the_loop in &loops {
        let inner = finished.partition_point(|&(start, _)| start < the_loop.positions.start);
        let level = finished.drain(inner..).map(|(_, level)| level + 1).max().unwrap_or(0);
        finished.push((the_loop.positions.start, level));
        if level < MAX_LEVELS {
            hoister.run(the_loop);
        }
    }
    crate::check(pool, function, "hoisting");
}

#[derive(Clone, Copy, Default)]
struct State {
    /// The last round in which it was found to be invariant, and to be worth moving.
    invariant_in: u32,
    moved_in: u32,
    /// The round of the two counts: its uses in the loop by what may move, and by all that has not moved.
    counted_in: u32,
    invariant_uses: u32,
    staying_uses: u32,
    is_in_tree: bool,
}

struct Hoister<'a> {
    pool: &'a Pool,
    function: &'a mut Function,
    liveness: Liveness,
    weights: SideTable<Inst, i32>,
    pressure: Vec<i32>,
    limit: i32,
    states: SideTable<Inst, State>,
    /// Counts the loops that have been looked at.
    round: u32,
}

impl Hoister<'_> {
    fn run(&mut self, the_loop: &Loop) {
        self.round += 1;
        let (mut invariants, mut blocks) = (Vec::new(), Vec::new());
        self.survey(the_loop, the_loop.body, true, &mut invariants, &mut blocks);
        if invariants.is_empty() {
            return;
        }
        let positions = the_loop.positions.start as usize..the_loop.positions.end as usize;
        let room = self.limit - self.pressure[positions.clone()].iter().copied().max().unwrap_or(0);
        let taken = self.choose(the_loop, &invariants, room.min(MAX_REGISTERS_PER_LOOP));
        self.pressure[positions].iter_mut().for_each(|pressure| *pressure += taken);

        let has_moved = |value: &Value| self.states[*value].moved_in == self.round;
        invariants.retain(has_moved);
        if invariants.is_empty() {
            return;
        }
        blocks.into_iter().for_each(|block| self.function.blocks[block].insts.retain(|value| !has_moved(value)));
        for &value in &invariants {
            self.liveness.ranges[value] = the_loop.positions.start - 1..the_loop.positions.end;
        }
        let outside = &mut self.function.blocks[the_loop.parent].insts;
        let at = outside.iter().rposition(|&value| value == the_loop.inst).expect("a loop is in its parent");
        outside.splice(at..at, invariants);
    }

    /// Lists the invariant instructions in order with the blocks that hold them, and counts the uses in the loop.
    /// `is_certain` is whether the first iteration always gets here. Gives whether the invocation may end in here.
    fn survey(
        &mut self,
        the_loop: &Loop,
        block: BlockId,
        mut is_certain: bool,
        invariants: &mut Vec<Value>,
        blocks: &mut Vec<BlockId>,
    ) -> bool {
        let (before, mut may_end) = (invariants.len(), false);
        for position in 0..self.function.blocks[block].insts.len() {
            let value = self.function.blocks[block].insts[position];
            let (op, effect) = (self.function[value].op, self.function.effect(self.pool, value));
            let is_fixed = |&arg: &Value| {
                self.liveness.ranges[arg].start < the_loop.positions.start
                    || self.states[arg].invariant_in == self.round
            };
            let may_move = match effect {
                Effect::Pure => !is_integer_division(self.pool, self.function, value) || is_certain,
                Effect::ReadsConstant => is_certain,
                _ => false,
            };
            let is_invariant = may_move && self.function.args(value).iter().all(is_fixed);
            for &arg in self.function.args(value) {
                self.states[arg].count(self.round, is_invariant);
            }
            if is_invariant {
                self.states[value].invariant_in = self.round;
                invariants.push(value);
            } else if let Op::Region(id) = op {
                for inner in self.function.regions[id].blocks() {
                    may_end |= self.survey(the_loop, inner, false, invariants, blocks);
                }
                is_certain = is_certain && !may_end && !self.function.has_side_exit(id);
            } else if effect == Effect::Writes && op.may_change_lanes() {
                (is_certain, may_end) = (false, true);
            }
        }
        for &value in &self.function.blocks[block].exit.values {
            self.states[value].count(self.round, false);
        }
        blocks.extend((invariants.len() > before).then_some(block));
        may_end
    }

    /// Marks the invariants that are to move, and gives the weight that this adds to what is live in the loop.
    fn choose(&mut self, the_loop: &Loop, invariants: &[Value], room: i32) -> i32 {
        // What the rest of the loop needs, short of what costs nothing to make again.
        let mut wanted = Vec::new();
        for &value in invariants.iter().rev() {
            let state = self.states[value];
            if state.staying_uses == state.invariant_uses {
                continue;
            }
            let is_cheap = cost(self.pool, self.function, value) == 0 && !self.is_field_of_native(value)
                || matches!(self.function[value].op, Op::Compare(_));
            if is_cheap {
                self.function.args(value).iter().for_each(|&arg| self.states[arg].invariant_uses -= 1);
            } else {
                wanted.push(value);
            }
        }
        let (mut taken, mut tree) = (0, Vec::new());
        for least_saving in LEAST_SAVINGS {
            for &value in wanted.iter().rev() {
                tree.clear();
                if self.gather(value, &mut tree) {
                    let saving: i32 = tree.iter().map(|&value| cost(self.pool, self.function, value)).sum();
                    let added = self.release(the_loop, &tree);
                    if added <= 0 || taken + added <= room && saving * VECTOR_REGISTER >= least_saving * added {
                        tree.iter().for_each(|&value| self.states[value].moved_in = self.round);
                        taken += added;
                    } else {
                        let args = tree.iter().flat_map(|&value| self.function.args(value));
                        args.for_each(|&arg| self.states[arg].staying_uses += 1);
                    }
                }
                tree.iter().for_each(|&value| self.states[value].is_in_tree = false);
            }
        }
        taken
    }

    fn is_field_of_native(&self, value: Value) -> bool {
        matches!(self.function[value].op, Op::Extract(_))
            && matches!(self.function[self.function.args(value)[0]].op, Op::Native(..))
    }

    /// Lists what has to move for `value` to. False if that is too much.
    fn gather(&mut self, value: Value, tree: &mut Vec<Value>) -> bool {
        let state = &mut self.states[value];
        if state.invariant_in != self.round || state.moved_in == self.round || state.is_in_tree {
            return true;
        }
        state.is_in_tree = true;
        tree.push(value);
        tree.len() <= MAX_TREE_SIZE
            && (0..self.function.args(value).len()).all(|arg| self.gather(self.function.args(value)[arg], tree))
    }

    /// Takes the tree's uses out of the loop, and gives the weight that this adds to what is live there.
    fn release(&mut self, the_loop: &Loop, tree: &[Value]) -> i32 {
        let mut added: i32 = tree.iter().map(|&value| self.weights[value]).sum();
        for &arg in tree.iter().flat_map(|&value| self.function.args(value)) {
            self.states[arg].staying_uses -= 1;
            if self.states[arg].staying_uses == 0 && self.liveness.ranges[arg].end <= the_loop.positions.end {
                added -= self.weights[arg];
            }
        }
        added
    }
}

impl State {
    fn count(&mut self, round: u32, is_invariant: bool) {
        if std::mem::replace(&mut self.counted_in, round) != round {
            (self.invariant_uses, self.staying_uses) = (0, 0);
        }
        self.invariant_uses += u32::from(is_invariant);
        self.staying_uses += 1;
    }
}

/// Whether this may divide by zero, which the code around it may be there to prevent.
fn is_integer_division(pool: &Pool, function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Binary(BinaryOp::Div | BinaryOp::Rem))
        && function[value].ty.component().is_integer()
        && function.number(pool, function.args(value)[1]).is_none_or(|divisor| divisor.to_i64() <= 0)
}
