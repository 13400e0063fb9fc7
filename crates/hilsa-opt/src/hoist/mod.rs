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
use hilsa_ir::{BlockId, Function, Inst, Op, Pool, Value};

use crate::liveness::{Liveness, Loop};
use costs::{VECTOR_REGISTER, cost, weigh};

/// No GPU runs more waves for a shader that needs fewer than this.
const FREE_REGISTERS: i32 = 20 * VECTOR_REGISTER;
/// What is live is only an estimate of what the driver will need.
const MAX_REGISTERS_PER_LOOP: i32 = 16 * VECTOR_REGISTER;
/// The instructions that a register must save in each iteration: the best bargains get theirs first.
const LEAST_SAVINGS: [i32; 2] = [4, 1];
/// The most instructions that move for the sake of one value.
const MAX_TREE_SIZE: usize = 96;

pub fn hoist_invariants(pool: &Pool, function: &mut Function) {
    if !function.may_have_loop() {
        return;
    }
    let mut liveness = Liveness::new(pool, function);
    let loops = std::mem::take(&mut liveness.loops);
    if !loops.iter().flat_map(|it| &it.invariants).any(|&(value, _)| is_worth_holding(pool, function, value)) {
        return;
    }
    let (weights, pressure) = weigh(pool, function, &liveness);
    let limit = pressure.iter().copied().fold(FREE_REGISTERS, i32::max);
    let states = SideTable::new(&function.insts, State::Fixed);
    let mut hoister = Hoister { pool, function, liveness, weights, pressure, limit, states };
    // What has left inner loops, and may leave the one around them too.
    let mut risen: Vec<(Value, BlockId)> = Vec::new();
    for mut the_loop in loops {
        let start = |&(value, _): &(Value, BlockId)| hoister.liveness.values[value].start;
        let inner = risen.partition_point(|invariant| start(invariant) < the_loop.positions.start);
        if inner < risen.len() {
            the_loop.invariants.extend(risen.drain(inner..));
            the_loop.invariants.sort_by_key(start);
        }
        let moved = hoister.run(&the_loop).into_iter();
        let may_rise = |&value: &Value| hoister.liveness.values[value].depth + 1 < the_loop.depth;
        risen.extend(moved.filter(may_rise).map(|value| (value, the_loop.parent)));
    }
    crate::check(pool, function, "hoisting");
}

/// False for what costs nothing to make again, and for a comparison, which a branch or a select wants fresh.
fn is_worth_holding(pool: &Pool, function: &Function, value: Value) -> bool {
    match function[value].op {
        Op::Compare(_) => false,
        Op::Extract(_) => matches!(function[function.args(value)[0]].op, Op::Native(..)),
        _ => cost(pool, function, value) > 0,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// No candidate for the current loop.
    Fixed,
    /// With how many of its uses are by what may move.
    Invariant(u32),
    InTree,
    Moved,
}

struct Hoister<'a> {
    pool: &'a Pool,
    function: &'a mut Function,
    liveness: Liveness,
    weights: SideTable<Inst, i32>,
    /// The weight of all that is live at each position.
    pressure: Vec<i32>,
    limit: i32,
    states: SideTable<Inst, State>,
}

impl Hoister<'_> {
    /// Gives what has moved.
    fn run(&mut self, the_loop: &Loop) -> Vec<Value> {
        the_loop.invariants.iter().for_each(|&(value, _)| self.states[value] = State::Invariant(0));
        let wanted = self.wanted(the_loop);
        if !wanted.is_empty() {
            let positions = the_loop.positions.start as usize..the_loop.positions.end as usize;
            let room = self.limit - self.pressure[positions.clone()].iter().copied().fold(0, i32::max);
            let taken = self.choose(the_loop, wanted, room.min(MAX_REGISTERS_PER_LOOP));
            self.pressure[positions].iter_mut().for_each(|pressure| *pressure += taken);
        }
        let has_moved = |value: Value| self.states[value] == State::Moved;
        let (moved, mut blocks): (Vec<_>, Vec<_>) =
            the_loop.invariants.iter().copied().filter(|it| has_moved(it.0)).unzip();
        blocks.sort_unstable();
        blocks.dedup();
        blocks.into_iter().for_each(|block| self.function.blocks[block].insts.retain(|&value| !has_moved(value)));
        the_loop.invariants.iter().for_each(|&(value, _)| self.states[value] = State::Fixed);
        if !moved.is_empty() {
            let outside = &mut self.function.blocks[the_loop.parent].insts;
            let at = outside.partition_point(|&value| self.liveness.values[value].start < the_loop.positions.start);
            outside.splice(at..at, moved.iter().copied());
        }
        for &value in &moved {
            self.liveness.values[value].end = the_loop.positions.end;
            // Arrays in memory are not yet as its line would have them.
            self.function.insts[value].location.state = None;
            self.function.args(value).iter().for_each(|&arg| self.liveness.values[arg].uses += 1);
        }
        moved
    }

    /// The invariants that the rest of the loop needs, in order.
    fn wanted(&mut self, the_loop: &Loop) -> Vec<Value> {
        let mut wanted = Vec::new();
        for &(value, _) in the_loop.invariants.iter().rev() {
            let is_needed = self.states[value] != State::Invariant(self.liveness.values[value].uses);
            if is_needed && !is_worth_holding(self.pool, self.function, value) {
                continue;
            }
            wanted.extend(is_needed.then_some(value));
            for &arg in self.function.args(value) {
                if let State::Invariant(uses) = &mut self.states[arg] {
                    *uses += 1;
                }
            }
        }
        wanted.reverse();
        wanted
    }

    /// Marks the invariants that are to move, and gives the weight that this adds to what is live in the loop.
    fn choose(&mut self, the_loop: &Loop, mut wanted: Vec<Value>, room: i32) -> i32 {
        let (mut taken, mut tree) = (0, Vec::new());
        for least_saving in LEAST_SAVINGS {
            wanted.retain(|&value| {
                tree.clear();
                let is_small = self.gather(value, &mut tree);
                let saving: i32 = tree.iter().map(|&value| cost(self.pool, self.function, value)).sum();
                let added = self.release(the_loop, &tree);
                let is_bargain =
                    added <= 0 || taken + added <= room && saving * VECTOR_REGISTER >= least_saving * added;
                let moves = is_small && is_bargain;
                if moves {
                    taken += added;
                } else {
                    let args = tree.iter().flat_map(|&value| self.function.args(value));
                    args.for_each(|&arg| self.liveness.values[arg].uses += 1);
                }
                tree.iter()
                    .for_each(|&value| self.states[value] = if moves { State::Moved } else { State::Invariant(0) });
                is_small && !moves && taken + added <= room
            });
        }
        taken
    }

    /// Lists what has to move for `value` to. False if that is too much.
    fn gather(&mut self, value: Value, tree: &mut Vec<Value>) -> bool {
        if !matches!(self.states[value], State::Invariant(_)) {
            return true;
        }
        self.states[value] = State::InTree;
        tree.push(value);
        tree.len() <= MAX_TREE_SIZE
            && (0..self.function.args(value).len()).all(|arg| self.gather(self.function.args(value)[arg], tree))
    }

    /// Takes the tree's uses away, and gives the weight that moving it adds to what is live in the loop.
    fn release(&mut self, the_loop: &Loop, tree: &[Value]) -> i32 {
        let mut added: i32 = tree.iter().map(|&value| self.weights[value]).sum();
        for &arg in tree.iter().flat_map(|&value| self.function.args(value)) {
            let life = &mut self.liveness.values[arg];
            life.uses -= 1;
            if life.uses == 0 && life.end <= the_loop.positions.end {
                added -= self.weights[arg];
            }
        }
        added
    }
}
