//! Loops: the header, the continue target and the one back edge.
//!
//! The header holds the loop's first instructions, up to its first branch. The block that starts the next iteration
//! is itself the continue target where that is allowed, so a plain counted loop has two blocks.

use hilsa_ir::{BlockId, Exit, ExitKind, Hint, Op, RegionId, Value};
use spirv::{LoopControl, Op as Opcode, Word};

use super::Body;
use super::control::{Current, Join};

pub(super) struct Header {
    region: RegionId,
    label: Word,
    merge: Word,
    continue_target: Word,
    /// The number of open constructs in the loop's own body.
    depth: usize,
    /// Where each phi's second value goes. The label of the back edge's block follows it.
    phis: Vec<usize>,
    /// Where `OpLoopMerge` names the continue target, once it has been written.
    declared_at: Option<usize>,
    is_in_continue_target: bool,
    has_back_edge: bool,
}

fn loop_control(hint: Hint) -> LoopControl {
    match hint {
        Hint::Unroll(_) => LoopControl::UNROLL,
        Hint::DontUnroll => LoopControl::DONT_UNROLL,
        _ => LoopControl::NONE,
    }
}

impl Body<'_, '_> {
    pub(super) fn loop_(&mut self, region: RegionId, body: BlockId, initial: &[Value]) {
        let (params, initial) = (self.function.regions[region].params(), self.ids(initial));
        let (entry, label, continue_target) = (self.label(), self.module.out.new_id(), self.module.out.new_id());
        self.terminate(Opcode::Branch, &[label]);
        self.start_block(label, false);
        let merge = self.begin_construct(ExitKind::Break(region));
        let mut phis = Vec::with_capacity(params.len());
        for (&param, first) in params.iter().zip(initial) {
            self.ids[param] = self.phi(self.type_of(param), &[first, entry, 0, 0]);
            phis.push(self.code.position() - 2);
        }
        self.flow.joins.push(Join { exit: ExitKind::Continue(region), label: continue_target, edges: Vec::new() });
        self.flow.loops.push(Header {
            region,
            label,
            merge,
            continue_target,
            depth: self.flow.depth,
            phis,
            declared_at: None,
            is_in_continue_target: false,
            has_back_edge: false,
        });

        match crate::legalize::continue_scope(self.function, region).filter(|&scope| !self.is_straight(scope)) {
            Some(scope) => self.within(body, |this| this.body_with_step(body, scope)),
            None => self.whole_block(body),
        }

        let continues = self.flow.joins.pop().expect("the loop's continue target");
        if !self.header().has_back_edge {
            self.start_block(continue_target, true);
            let next: Vec<_> =
                (0..params.len()).map(|at| self.merged(self.type_of(params[at]), &continues, at)).collect();
            self.close_loop(&next);
            self.terminate(Opcode::Branch, &[label]);
        }
        self.flow.loops.pop();
        let breaks = self.end_construct();
        self.begin_join(breaks, &self.function.regions[region].results);
    }

    /// The end of `scope` is the continue target, and what follows it the continue construct.
    fn body_with_step(&mut self, body: BlockId, scope: RegionId) {
        let (block, region) = (&self.function.blocks[body], &self.function.regions[scope]);
        let position = block.insts.iter().rposition(|&value| self.function[value].op == Op::Region(scope));
        let (before, after) = block.insts.split_at(position.expect("the scope is in the body"));
        self.run(before);
        if self.flow.current.is_none() {
            return;
        }
        let label = self.header().continue_target;
        self.flow.joins.push(Join { exit: ExitKind::Break(scope), label, edges: Vec::new() });
        self.whole_block(region.blocks()[0]);
        let join = self.flow.joins.pop().expect("the scope's end");
        if !join.edges.is_empty() {
            self.begin_join(join, &region.results);
            self.header().is_in_continue_target = true;
            self.run(&after[1..]);
            self.exit(&block.exit);
        }
    }

    fn header(&mut self) -> &mut Header {
        self.flow.loops.last_mut().expect("an open loop")
    }

    /// If the current block is a loop's header, writes the merge instruction that must come just before its branch.
    pub(super) fn declare_loop(&mut self) -> bool {
        let Some(header) = self.flow.loops.last().filter(|header| header.declared_at.is_none()) else { return false };
        let control = loop_control(self.function.regions[header.region].hint);
        self.statement(Opcode::LoopMerge, &[header.merge, header.continue_target, control.bits()]);
        self.header().declared_at = Some(self.code.position() - 2);
        true
    }

    /// Goes on in a new block if this one is a loop's header, which can only end in a plain branch.
    pub(super) fn leave_loop_header(&mut self) {
        if self.flow.loops.last().is_some_and(|header| header.declared_at.is_none()) {
            let next = self.module.out.new_id();
            self.terminate(Opcode::Branch, &[next]);
            self.start_block(next, false);
        }
    }

    /// Whether `block` may take `exit` by branching straight to the header. `other` is the branch's other target.
    pub(super) fn can_be_back_edge(&self, exit: ExitKind, block: Current, other: Option<Word>) -> bool {
        let Some(header) = self.flow.loops.last().filter(|header| exit == ExitKind::Continue(header.region)) else {
            return false;
        };
        let is_only_way = self.flow.continues[header.region] == 1 && self.flow.depth == header.depth;
        header.is_in_continue_target
            || is_only_way && !block.is_merge && other.is_none_or(|other| other == header.merge)
    }

    /// Makes the current block the one that starts the loop again, and gives the label to branch to.
    pub(super) fn add_back_edge(&mut self, exit: &Exit) -> Word {
        let (next, label) = (self.ids(&exit.values), self.label());
        if let Header { is_in_continue_target: false, declared_at: Some(position), .. } = *self.header() {
            self.code.patch(position, label);
        }
        self.close_loop(&next);
        self.header().label
    }

    fn close_loop(&mut self, next: &[Word]) {
        let label = self.label();
        self.header().has_back_edge = true;
        for (position, &value) in std::mem::take(&mut self.header().phis).into_iter().zip(next) {
            self.code.patch(position, value);
            self.code.patch(position + 1, label);
        }
    }
}
