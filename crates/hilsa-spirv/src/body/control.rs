//! Blocks, branches and phis for scopes, `if`s and `switch`es.
//!
//! Exits have been flattened, so each leaves a construct that SPIR-V lets it leave. The aim beyond that is to spend
//! few branches: an arm that only exits is an edge and no block, and where one arm of an `if` never comes back, the
//! other simply goes on after it.

use hilsa_core::{Code, SideTable, Span};
use hilsa_ir::{BlockId, Case, Exit, ExitKind, Function, Hint, Region, RegionId, RegionKind, TypeId, Value};
use spirv::{Op as Opcode, SelectionControl, Word};

use super::loops::Header;
use super::{Body, Marks};
use crate::module::literal;
use crate::writer::Words;

/// How deeply SPIR-V lets constructs nest.
const MAX_NESTING: usize = 1023;
/// How many labels SPIR-V lets one `OpSwitch` have.
const MAX_LABELS: usize = 16383;

/// A block that exits lead to, and that has not been started yet.
pub(super) struct Join {
    pub exit: ExitKind,
    pub label: Word,
    /// The label of each block that branches here, with the values that it brings.
    pub edges: Vec<(Word, Words)>,
}

/// The SPIR-V block being filled.
#[derive(Clone, Copy)]
pub(super) struct Current {
    pub label: Word,
    /// Whether it ends a construct, and so cannot be a loop's continue target too.
    pub is_merge: bool,
}

/// A conditional exit without a merge. If nothing but another exit follows, one branch serves for both.
#[derive(Clone, Copy)]
struct Guard {
    from: Current,
    exit_label: Word,
    /// The position of the branch's other target, and the end of the code just after that block's label.
    other_target: usize,
    end: usize,
}

pub(super) struct Flow {
    /// `None` after a terminator.
    pub current: Option<Current>,
    pub joins: Vec<Join>,
    pub loops: Vec<Header>,
    /// How many constructs are open.
    pub depth: usize,
    guard: Option<Guard>,
    pub breaks: SideTable<Region, u32>,
    pub continues: SideTable<Region, u32>,
}

impl Flow {
    pub fn new(function: &Function, label: Word) -> Self {
        let (mut breaks, mut continues) = (SideTable::new(&function.regions, 0), SideTable::new(&function.regions, 0));
        function.visit_blocks(function.body, &mut |block| match function.blocks[block].exit.kind {
            ExitKind::Break(region) => breaks[region] += 1,
            ExitKind::Continue(region) => continues[region] += 1,
            ExitKind::Return | ExitKind::Unreachable => {}
        });
        let current = Some(Current { label, is_merge: false });
        Self { current, joins: Vec::new(), loops: Vec::new(), depth: 0, guard: None, breaks, continues }
    }
}

fn selection_control(hint: Hint) -> SelectionControl {
    match hint {
        Hint::Flatten => SelectionControl::FLATTEN,
        Hint::Branch => SelectionControl::DONT_FLATTEN,
        _ => SelectionControl::NONE,
    }
}

impl Body<'_, '_> {
    pub(super) fn region(&mut self, id: RegionId, args: &[Value]) {
        match &self.function.regions[id].kind {
            &RegionKind::Scope(body) if self.is_straight(id) => self.inline(id, body),
            &RegionKind::Scope(body) => {
                let selector = self.module.u32(0);
                self.switch(id, selector, &[], body);
            }
            &RegionKind::If { then, otherwise } => self.if_(id, args[0], [then, otherwise]),
            RegionKind::Switch { cases, default } => {
                let selector = self.id(args[0]);
                self.switch(id, selector, cases, *default);
            }
            &RegionKind::Loop { body, .. } => self.loop_(id, body, args),
        }
    }

    /// Whether nothing leaves a scope before its end.
    pub(super) fn is_straight(&self, scope: RegionId) -> bool {
        let body = self.function.regions[scope].blocks()[0];
        self.flow.breaks[scope] == u32::from(self.function.blocks[body].exit.kind == ExitKind::Break(scope))
    }

    pub(super) fn run(&mut self, insts: &[Value]) {
        for &value in insts {
            if self.flow.current.is_none() {
                return;
            }
            self.instruction(value);
        }
        self.release_stores();
    }

    /// Calls `fill` with `block` as the IR block being translated.
    pub(super) fn within(&mut self, block: BlockId, fill: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.block, block);
        self.is_open[block] = true;
        fill(self);
        self.is_open[block] = false;
        self.block = outer;
    }

    pub(super) fn whole_block(&mut self, id: BlockId) {
        let block = &self.function.blocks[id];
        self.within(id, |body| {
            body.run(&block.insts);
            body.exit(&block.exit);
        });
    }

    /// Translates the only block that breaks from `region` as part of the code around it.
    fn inline(&mut self, region: RegionId, id: BlockId) {
        let block = &self.function.blocks[id];
        if block.exit.kind != ExitKind::Break(region) {
            return self.whole_block(id);
        }
        self.within(id, |body| body.run(&block.insts));
        if self.flow.current.is_some() {
            for (&result, &value) in self.function.regions[region].results.iter().zip(&block.exit.values) {
                self.ids[result] = self.id(value);
            }
        }
    }

    /// The exit of a block that does nothing else, if it is a branch.
    fn bare_exit(&self, id: BlockId) -> Option<ExitKind> {
        let block = &self.function.blocks[id];
        Some(block.exit.kind).filter(|kind| block.insts.is_empty() && kind.target().is_some())
    }

    fn if_(&mut self, region: RegionId, condition: Value, mut arms: [BlockId; 2]) {
        let (condition, is_negated) = self.without_negation(condition);
        if is_negated {
            arms.reverse();
        }
        let (condition, own) = (self.id(condition), ExitKind::Break(region));
        let leaving = arms.map(|arm| self.bare_exit(arm).filter(|&exit| exit != own));
        // A break makes the better guard, since a continue that follows it can be the loop's back edge.
        let breaking = leaving.iter().position(|exit| matches!(exit, Some(ExitKind::Break(_))));
        if let Some(side) = breaking.or(leaving.iter().position(Option::is_some)) {
            self.guard(condition, side, &self.function.blocks[arms[side]].exit);
            return self.inline(region, arms[1 - side]);
        }

        let merge = self.begin_construct(own);
        let gone = arms.iter().position(|&arm| self.function.blocks[arm].exit.kind != own);
        let empty = arms.iter().position(|&arm| self.bare_exit(arm).is_some());
        let direct = gone.map(|side| 1 - side).or(empty);
        let labels = [0, 1].map(|side| if direct == Some(side) { merge } else { self.module.out.new_id() });
        if let (None, Some(side)) = (gone, empty) {
            self.add_edge(&self.function.blocks[arms[side]].exit);
        }
        self.statement(Opcode::SelectionMerge, &[merge, selection_control(self.function.regions[region].hint).bits()]);
        self.terminate_merged(Opcode::BranchConditional, &[condition, labels[0], labels[1]]);
        for side in (0..2).filter(|&side| direct != Some(side)) {
            self.start_block(labels[side], false);
            self.whole_block(arms[side]);
        }
        let join = self.end_construct();
        if let Some(side) = gone {
            self.start_block(merge, true);
            self.inline(region, arms[1 - side]);
        } else {
            self.begin_join(join, &self.function.regions[region].results);
        }
    }

    /// Takes `exit` if the condition is true (`side` 0) or false (1), and otherwise goes on.
    fn guard(&mut self, condition: Word, side: usize, exit: &Exit) {
        let from = self.flow.current.expect("the guard can be reached");
        let (exit_label, next) = (self.add_edge(exit), self.module.out.new_id());
        let targets = if side == 0 { [exit_label, next] } else { [next, exit_label] };
        self.terminate(Opcode::BranchConditional, &[condition, targets[0], targets[1]]);
        let other_target = self.code.position() - 1 - side;
        self.start_block(next, false);
        self.flow.guard = Some(Guard { from, exit_label, other_target, end: self.code.position() });
    }

    fn switch(&mut self, region: RegionId, selector: Word, cases: &[Case], default: BlockId) {
        let Region { results, hint, .. } = &self.function.regions[region];
        let (own, mut has_direct_edge) = (ExitKind::Break(region), false);
        let merge = self.begin_construct(own);
        let bodies = || cases.iter().map(|case| case.body).chain([default]);
        // A phi cannot tell two edges from one block apart.
        let label_of = |body| {
            if self.bare_exit(body) != Some(own) || has_direct_edge && !results.is_empty() {
                return self.module.out.new_id();
            }
            has_direct_edge = true;
            self.add_edge(&self.function.blocks[body].exit)
        };
        let labels: Vec<Word> = bodies().map(label_of).collect();

        let mut operands = vec![selector, labels[cases.len()]];
        for (case, &label) in cases.iter().zip(&labels) {
            operands.extend(case.labels.iter().flat_map(|&number| literal(number).into_iter().chain([label])));
        }
        if cases.iter().map(|case| case.labels.len()).sum::<usize>() > MAX_LABELS {
            self.module
                .error(Code::CodeTooLarge, format!("this `switch` exceeds SPIR-V's limit of {MAX_LABELS} cases"));
        }
        self.statement(Opcode::SelectionMerge, &[merge, selection_control(*hint).bits()]);
        self.terminate_merged(Opcode::Switch, &operands);
        for (body, &label) in bodies().zip(&labels).filter(|(_, label)| **label != merge) {
            self.start_block(label, false);
            self.whole_block(body);
        }
        let join = self.end_construct();
        self.begin_join(join, results);
    }

    /// Opens a construct that `exit` leaves, and gives the label of its merge block.
    pub(super) fn begin_construct(&mut self, exit: ExitKind) -> Word {
        self.leave_loop_header();
        self.flow.depth += 1;
        if self.flow.depth == MAX_NESTING + 1 {
            self.module
                .error(Code::NestingLimit, format!("control flow nests deeper than SPIR-V's limit of {MAX_NESTING}"));
        }
        let label = self.module.out.new_id();
        self.flow.joins.push(Join { exit, label, edges: Vec::new() });
        label
    }

    pub(super) fn end_construct(&mut self) -> Join {
        self.flow.depth -= 1;
        self.flow.joins.pop().expect("an open construct")
    }

    /// Starts the block that a join's edges lead to, and defines the values that they bring.
    pub(super) fn begin_join(&mut self, join: Join, results: &[Value]) {
        self.start_block(join.label, true);
        if join.edges.is_empty() {
            return self.terminate(Opcode::Unreachable, &[]);
        }
        for (index, &result) in results.iter().enumerate() {
            self.ids[result] = self.merged(self.type_of(result), &join, index);
        }
    }

    /// The value that a join's edges bring at `index`. It needs no phi if all bring the same.
    pub(super) fn merged(&mut self, ty: TypeId, join: &Join, index: usize) -> Word {
        let Some((_, first)) = join.edges.first() else { return self.module.undef(ty) };
        if join.edges.iter().all(|(_, values)| values[index] == first[index]) {
            return first[index];
        }
        let operands: Words = join.edges.iter().flat_map(|(from, values)| [values[index], *from]).collect();
        self.phi(ty, &operands)
    }

    pub(super) fn phi(&mut self, ty: TypeId, operands: &[Word]) -> Word {
        let span = std::mem::replace(&mut self.module.span, Span::NONE);
        let id = self.effect(Opcode::Phi, ty, operands);
        self.module.span = span;
        id
    }

    pub(super) fn exit(&mut self, exit: &Exit) {
        if self.flow.current.is_none() {
            return;
        }
        match (exit.kind, exit.values.first()) {
            (ExitKind::Unreachable, _) => self.terminate(Opcode::Unreachable, &[]),
            (ExitKind::Return, Some(&value)) => {
                let value = self.id(value);
                self.terminate(Opcode::ReturnValue, &[value]);
            }
            (ExitKind::Return, None) => {
                if self.is_in_interlock {
                    self.statement(Opcode::EndInvocationInterlockEXT, &[]);
                }
                self.terminate(Opcode::Return, &[]);
            }
            _ => self.branch(exit),
        }
    }

    fn branch(&mut self, exit: &Exit) {
        let target = self.join(exit.kind).label;
        let guard = self.flow.guard.filter(|guard| guard.end == self.code.position() && guard.exit_label != target);
        let is_back_edge = |body: &Self, guard: Option<Guard>| match guard {
            Some(guard) => body.can_be_back_edge(exit.kind, guard.from, Some(guard.exit_label)),
            None => body.flow.current.is_some_and(|current| body.can_be_back_edge(exit.kind, current, None)),
        };
        match guard {
            Some(joined) => {
                self.code.pop();
                (self.flow.current, self.flow.guard) = (Some(joined.from), None);
                let label = if is_back_edge(self, guard) { self.add_back_edge(exit) } else { self.add_edge(exit) };
                self.code.patch(joined.other_target, label);
                self.flow.current = None;
            }
            None => {
                // The header's merge instruction must exist before the back edge can name its continue target.
                self.declare_loop();
                let label = if is_back_edge(self, None) { self.add_back_edge(exit) } else { self.add_edge(exit) };
                self.terminate_merged(Opcode::Branch, &[label]);
            }
        }
    }

    fn join(&mut self, exit: ExitKind) -> &mut Join {
        self.flow.joins.iter_mut().rfind(|join| join.exit == exit).expect("an exit is inside its region")
    }

    /// Records that the current block takes `exit`, and gives the label to branch to.
    fn add_edge(&mut self, exit: &Exit) -> Word {
        let edge = (self.label(), self.ids(&exit.values));
        let join = self.join(exit.kind);
        join.edges.push(edge);
        join.label
    }

    pub(super) fn label(&self) -> Word {
        self.flow.current.expect("the code can be reached").label
    }

    pub(super) fn start_block(&mut self, label: Word, is_merge: bool) {
        self.code.push(Opcode::Label.into(), &[label], &[], Marks::empty(), Span::NONE);
        self.flow.current = Some(Current { label, is_merge });
    }

    /// Ends the current block. What the IR has after this in the same block is never reached, and is left out.
    pub(super) fn terminate(&mut self, opcode: Opcode, operands: &[Word]) {
        if !matches!(opcode, Opcode::Branch | Opcode::BranchConditional) {
            self.leave_loop_header();
        }
        if self.declare_loop() {
            return self.terminate_merged(opcode, operands);
        }
        self.statement(opcode, operands);
        self.flow.current = None;
    }

    /// Ends the block without a line, which may not come between a merge instruction and its branch.
    fn terminate_merged(&mut self, opcode: Opcode, operands: &[Word]) {
        self.code.push(opcode.into(), operands, &[], Marks::empty(), Span::NONE);
        self.flow.current = None;
    }
}
