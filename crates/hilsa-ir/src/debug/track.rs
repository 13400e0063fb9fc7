//! Finds what a debugger must be told before each instruction of the finished code.
//!
//! In LLVM's terms a variable has the value of the last update that ran, but RenderDoc takes the last that stands above the
//! instruction. Both are right if a block repeats every update that lies between its start and the end of a block that
//! leads to it.

use std::ops::Range;

use hilsa_core::{Number, SideTable};
use smallvec::SmallVec;

use super::history::Bindings;
use super::{Binding, Change, Context, LexicalScope, Origin, StateId, Variable, VariableId};
use crate::{BlockId, Function, Inst, Op, Pool, Value};

/// A basic block as a back end has written it.
#[derive(Clone, Debug, Default)]
pub struct CodeBlock {
    /// The instructions that its code comes from.
    pub insts: Vec<Value>,
    /// By their positions among the blocks.
    pub successors: Vec<usize>,
}

/// What comes before one instruction.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// `None` if the instruction must not be given a line.
    pub context: Option<Context>,
    pub updates: Vec<Update>,
}

/// Says what holds `count` components of a variable, from `first` on.
#[derive(Clone, Copy, Debug)]
pub struct Update {
    pub variable: VariableId,
    /// The variable's own scope. A static's is the root.
    pub context: Context,
    pub first: u32,
    pub count: u32,
    pub holder: Holder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Nothing,
    /// One component.
    Number(Number),
    /// A scalar, vector or matrix, from this component on.
    Value(Value, u32),
    /// A local variable, from this component on. All of a source variable that is in memory is updated together.
    Memory(Value, u32),
}

impl Holder {
    fn is_followed_by(self, next: Self) -> bool {
        match (self, next) {
            (Self::Value(one, at), Self::Value(other, then)) | (Self::Memory(one, at), Self::Memory(other, then)) => {
                one == other && at + 1 == then
            }
            (this, next) => this == Self::Nothing && next == Self::Nothing,
        }
    }
}

/// Gives a step for each instruction of the blocks, which are in the order of the code.
pub fn track(pool: &Pool, function: &Function, blocks: &[CodeBlock]) -> Vec<Step> {
    let mut reach = SideTable::new(&function.insts, 0..0);
    find_reach(function, function.body, &mut 1, &mut reach);
    let mut predecessors = vec![SmallVec::<[usize; 2]>::new(); blocks.len()];
    for (position, block) in blocks.iter().enumerate() {
        block.successors.iter().for_each(|&next| predecessors[next].push(position));
    }
    let run = |rehearsal: Option<&Tracker<'_>>| {
        let mut tracker = Tracker::new(pool, function, &reach);
        for (block, predecessors) in blocks.iter().zip(&predecessors) {
            tracker.begin_block(predecessors, rehearsal);
            block.insts.iter().for_each(|&value| tracker.step(value));
        }
        tracker.block_starts.push(tracker.told.len());
        tracker
    };
    // What a loop updates is known only once it has been gone through.
    let has_loop = predecessors.iter().enumerate().any(|(position, all)| all.last() >= Some(&position));
    let first = run(None);
    if has_loop { run(Some(&first)).steps } else { first.steps }
}

/// For each listed value, its own position in program order and the end of the code that can see it.
fn find_reach(function: &Function, block: BlockId, next: &mut u32, reach: &mut SideTable<Inst, Range<u32>>) {
    let mut defined = Vec::new();
    for &value in &function.blocks[block].insts {
        reach[value].start = *next;
        defined.push(value);
        *next += 1;
        if let Op::Region(id) = function[value].op {
            let (region, start) = (&function.regions[id], *next);
            region.blocks().into_iter().for_each(|inner| find_reach(function, inner, next, reach));
            region.params().iter().for_each(|&param| reach[param] = start - 1..*next);
            region.results.iter().for_each(|&result| reach[result].start = *next - 1);
            defined.extend(&region.results);
        }
    }
    defined.into_iter().for_each(|value| reach[value].end = *next);
}

/// One component of an origin.
#[derive(Clone, Copy)]
enum Component {
    /// Wherever its value can be seen.
    Held(Holder),
    InCell(VariableId, u32),
}

#[derive(Clone, Default)]
struct Tracked {
    /// In the current state. Empty until something is bound.
    contents: Vec<Component>,
    /// What the debugger believes, and in which copy of the function. `None` where that depends on the path.
    shown: Vec<Option<Holder>>,
    shown_in: Option<Context>,
    is_dirty: bool,
    /// For a cell, the variables that have named it.
    readers: SmallVec<[VariableId; 2]>,
}

struct Tracker<'a> {
    pool: &'a Pool,
    function: &'a Function,
    reach: &'a SideTable<Inst, Range<u32>>,
    variables: SideTable<Variable, Tracked>,
    /// The states that lead to the current one, each with the length of `undo` before it.
    path: Vec<(StateId, usize)>,
    undo: Vec<(VariableId, u32, Component)>,
    /// The variables that have changed since the last step.
    changed: Vec<VariableId>,
    /// The current context and those around it, and the same by scope.
    open: Vec<Context>,
    open_scopes: SideTable<LexicalScope, Option<Context>>,
    /// Each component that an update has named, and the positions in that list of those that may still be believed.
    told: Vec<(VariableId, u32)>,
    believed: Vec<usize>,
    /// The length of `told` at the start of each block.
    block_starts: Vec<usize>,
    steps: Vec<Step>,
    /// Kept between steps for their room.
    candidates: Vec<VariableId>,
    wanted: Vec<Holder>,
}

impl<'a> Tracker<'a> {
    fn new(pool: &'a Pool, function: &'a Function, reach: &'a SideTable<Inst, Range<u32>>) -> Self {
        let variables = SideTable::new(&pool.debug.variables, Tracked::default());
        let open_scopes = SideTable::new(&pool.debug.scopes, None);
        let (path, undo, changed, open, told, believed, block_starts, steps) = Default::default();
        Self {
            pool,
            function,
            reach,
            variables,
            path,
            undo,
            changed,
            open,
            open_scopes,
            told,
            believed,
            block_starts,
            steps,
            candidates: Vec::new(),
            wanted: Vec::new(),
        }
    }

    fn begin_block(&mut self, predecessors: &[usize], rehearsal: Option<&Tracker>) {
        let here = self.block_starts.len();
        self.block_starts.push(self.told.len());
        if let Some(&first) = predecessors.first().filter(|&&first| first < here) {
            let since = self.block_starts[first + 1];
            while let Some(position) = self.believed.pop_if(|position| *position >= since) {
                self.doubt(self.told[position]);
            }
        }
        if let (Some(earlier), Some(&last)) = (rehearsal, predecessors.last().filter(|&&last| last >= here)) {
            earlier.told[earlier.block_starts[here]..earlier.block_starts[last + 1]]
                .iter()
                .for_each(|&it| self.doubt(it));
        }
    }

    fn doubt(&mut self, (variable, index): (VariableId, u32)) {
        let shown = &mut self.variables[variable].shown;
        shown.resize(self.pool.debug.variables[variable].components as usize, Some(Holder::Nothing));
        shown[index as usize] = None;
        self.touch(variable);
    }

    fn touch(&mut self, variable: VariableId) {
        let tracked = &mut self.variables[variable];
        if !std::mem::replace(&mut tracked.is_dirty, true) {
            self.changed.push(variable);
            for reader in 0..tracked.readers.len() {
                self.touch(self.variables[variable].readers[reader]);
            }
        }
    }

    fn step(&mut self, inst: Value) {
        let (debug, state) = (&self.pool.debug, self.function[inst].location.state);
        let Some((state, context)) = state.and_then(|id| Some((id, self.function.history.states[id].context?))) else {
            return self.steps.push(Step::default());
        };
        self.go_to(state);
        let mut candidates = std::mem::replace(&mut self.changed, std::mem::take(&mut self.candidates));
        candidates.retain(|&variable| {
            let is_cell = debug.variables[variable].declaration.is_none();
            self.variables[variable].is_dirty &= !is_cell;
            !is_cell
        });
        if self.open.first() != Some(&context) {
            self.open.drain(..).for_each(|old| self.open_scopes[old.scope] = None);
            self.open.extend(debug.enclosing(context));
            self.open.iter().for_each(|&new| self.open_scopes[new.scope] = Some(new));
            candidates.clone_from(&debug.statics);
            candidates.extend(self.open.iter().rev().flat_map(|open| &debug.scopes[open.scope].variables));
        }
        let mut updates = Vec::new();
        for variable in candidates.drain(..) {
            let home = debug.declaration(variable).scope.map_or(self.open.last().copied(), |it| self.open_scopes[it]);
            let tracked = &self.variables[variable];
            if let Some(home) = home.filter(|_| tracked.is_dirty || tracked.shown_in != home) {
                self.show(variable, home, self.reach[inst].start, &mut updates);
            }
        }
        self.candidates = candidates;
        self.steps.push(Step { context: Some(context), updates });
    }

    fn go_to(&mut self, target: StateId) {
        let (states, mut ahead, mut next) =
            (&self.function.history.states, SmallVec::<[StateId; 16]>::new(), Some(target));
        loop {
            while let Some((_, length)) = self.path.pop_if(|last| Some(last.0) > next) {
                while self.undo.len() > length
                    && let Some((variable, index, component)) = self.undo.pop()
                {
                    self.variables[variable].contents[index as usize] = component;
                    self.touch(variable);
                }
            }
            let Some(id) = next.filter(|_| next != self.path.last().map(|last| last.0)) else { break };
            ahead.push(id);
            next = states[id].previous;
        }
        for &id in ahead.iter().rev() {
            self.path.push((id, self.undo.len()));
            match states[id].change {
                Change::None => {}
                Change::Bind(binding) => self.bind(binding),
                Change::Leave(scope) => {
                    for &variable in &self.pool.debug.scopes[scope].variables {
                        let count = self.variables[variable].contents.len() as u32;
                        self.set(Binding { variable, first: 0, count, origin: Origin::Unavailable, skip: 0 });
                    }
                }
            }
        }
    }

    fn bind(&mut self, binding: Binding) {
        let (pool, function) = (self.pool, self.function);
        let (mut first, mut pending) = (Some(binding), Bindings::new());
        while let Some(binding) = first.take().or_else(|| pending.pop()) {
            match binding.origin {
                Origin::Value(value) if !self.is_number(value) => {
                    pending.extend(binding.without(pool, function, value))
                }
                _ => self.set(binding),
            }
        }
    }

    /// Whether the code has the value, and a debugger can read it.
    fn is_number(&self, value: Value) -> bool {
        let Inst { op, ty, .. } = self.function[value];
        (self.reach[value].start > 0 || matches!(op, Op::Param(_) | Op::SpecConstant(_))) && self.pool.is_numeric(ty)
    }

    fn set(&mut self, Binding { variable, first, count, origin, skip }: Binding) {
        let contents = &mut self.variables[variable].contents;
        if contents.is_empty() && origin == Origin::Unavailable {
            return;
        }
        contents.resize(self.pool.debug.variables[variable].components as usize, Component::Held(Holder::Nothing));
        let (pool, wanted, mut slots) = (self.pool, skip..skip + count, (first..).zip(&mut contents[first as usize..]));
        let mut put = |new: Component| {
            if let Some((index, slot)) = slots.next() {
                self.undo.push((variable, index, std::mem::replace(slot, new)));
            }
        };
        match origin {
            Origin::Unavailable => wanted.for_each(|_| put(Component::Held(Holder::Nothing))),
            Origin::Constant(id) => pool.visit_components(id, wanted, &mut |number| {
                put(Component::Held(number.map_or(Holder::Nothing, Holder::Number)))
            }),
            Origin::Value(value) => wanted.for_each(|index| put(Component::Held(Holder::Value(value, index)))),
            Origin::Memory(local) => wanted.for_each(|index| put(Component::Held(Holder::Memory(local, index)))),
            Origin::Cell(cell) => wanted.for_each(|index| put(Component::InCell(cell, index))),
        }
        if let Origin::Cell(cell) = origin
            && !self.variables[cell].readers.contains(&variable)
        {
            self.variables[cell].readers.push(variable);
        }
        self.touch(variable);
    }

    /// What holds a component for the instruction at `position`.
    fn holder(&self, variable: VariableId, index: u32, position: u32) -> Holder {
        let reaches = |value: Value| self.reach[value].start < position && position < self.reach[value].end;
        match self.variables[variable].contents.get(index as usize) {
            Some(&Component::InCell(cell, index)) => self.holder(cell, index, position),
            Some(&Component::Held(Holder::Value(value, _)))
                if !reaches(value) && !self.function[value].op.is_floating() =>
            {
                Holder::Nothing
            }
            Some(&Component::Held(Holder::Memory(local, _))) if !reaches(local) => Holder::Nothing,
            Some(&Component::Held(holder)) => holder,
            None => Holder::Nothing,
        }
    }

    fn show(&mut self, variable: VariableId, context: Context, position: u32, updates: &mut Vec<Update>) {
        let tracked = &mut self.variables[variable];
        let is_new_copy = tracked.shown_in.replace(context) != Some(context);
        tracked.is_dirty = false;
        if tracked.contents.is_empty() && tracked.shown.is_empty() {
            return;
        }
        let count = self.pool.debug.variables[variable].components;
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.extend((0..count).map(|index| self.holder(variable, index, position)));
        let shown = &mut self.variables[variable].shown;
        shown.resize(count as usize, Some(Holder::Nothing));
        let differs =
            |wanted: Holder, shown: Option<Holder>| shown != Some(wanted) || is_new_copy && wanted != Holder::Nothing;
        let is_memory = |holder: Holder| matches!(holder, Holder::Memory(..));
        let has_moved = wanted.iter().zip(&*shown).any(|(&wanted, &shown)| is_memory(wanted) && differs(wanted, shown));
        let mut first = 0;
        for run in wanted.chunk_by(|one, next| one.is_followed_by(*next)) {
            let (count, believed) = (run.len() as u32, &mut shown[first as usize..][..run.len()]);
            if has_moved && is_memory(run[0])
                || run.iter().zip(&*believed).any(|(&wanted, &shown)| differs(wanted, shown))
            {
                believed.iter_mut().zip(run).for_each(|(shown, &wanted)| *shown = Some(wanted));
                self.believed.extend(self.told.len()..self.told.len() + run.len());
                self.told.extend((first..first + count).map(|index| (variable, index)));
                updates.push(Update { variable, context, first, count, holder: run[0] });
            }
            first += count;
        }
        wanted.clear();
        self.wanted = wanted;
    }
}
