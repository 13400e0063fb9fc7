//! Works out where each basic block goes in a tree of regions.
//!
//! This follows Ramsey, "Beyond Relooper" (2022): a block stands within its dominator, and one that several edges
//! lead to follows a region that those edges break from. But the code after a loop is kept outside the loop, since
//! there its wave operations run with the lanes of all iterations.

use std::ops::Range;

use hilsa_bitcode::{self as ll, Opcode};
use hilsa_core::SideTable;
use smallvec::SmallVec;

use crate::link::fault::{Fault, Result};

/// A block's position in reverse postorder, in which only the edges that repeat a loop go backward.
pub(super) type NodeId = usize;
type Nodes = SmallVec<[NodeId; 2]>;

#[derive(Default)]
pub(super) struct Node {
    /// The positions of its instructions, of which the last is the terminator.
    pub insts: Range<usize>,
    /// The blocks that go back to it. It is a loop's header if there are any.
    pub latches: Nodes,
    /// The blocks that follow the region which its terminator opens, in order.
    pub merges: Nodes,
    /// For a header, the blocks that follow its loop, in order.
    pub followers: Nodes,
    /// How many blocks stand within it.
    pub size: usize,
    /// Each once.
    successors: Nodes,
    forward_predecessors: Nodes,
    dominator: NodeId,
    /// The header of the innermost loop around it, which may be itself.
    innermost_loop: Option<NodeId>,
    /// For a header, that of the next loop out.
    outer_loop: Option<NodeId>,
}

pub(super) struct Graph<'l> {
    body: &'l ll::Body,
    pub nodes: Vec<Node>,
    /// For each of the body's blocks that can be reached.
    ids: Vec<Option<NodeId>>,
}

impl<'l> Graph<'l> {
    pub fn new(body: &'l ll::Body) -> Result<Self> {
        let ends = body.instructions().iter().filter(|(_, inst)| inst.opcode.is_terminator());
        let blocks: Vec<_> =
            ends.scan(0, |start, (id, _)| Some(std::mem::replace(start, id.index() + 1)..id.index() + 1)).collect();
        let order = reverse_postorder(body, &blocks);
        let mut ids = vec![None; blocks.len()];
        order.iter().enumerate().for_each(|(id, &block)| ids[block] = Some(id));
        let node = |&block: &usize| {
            let mut successors: Nodes = targets(body, &blocks[block]).filter_map(|target| ids[target]).collect();
            successors.sort_unstable();
            successors.dedup();
            Node { insts: blocks[block].clone(), successors, size: 1, ..Node::default() }
        };
        let mut graph = Self { body, nodes: order.iter().map(node).collect(), ids };
        graph.find_dominators()?;
        graph.find_loops();
        graph.place_nodes();
        Ok(graph)
    }

    /// The block of a label, unless that cannot be reached.
    pub fn node_of(&self, label: ll::Value) -> Option<NodeId> {
        if let ll::Value::Label(label) = label { self.ids[self.body.block_of(label) as usize] } else { None }
    }

    /// The block that every edge from this one leads to, if there is just one.
    pub fn only_successor(&self, id: NodeId) -> Option<NodeId> {
        if let [only] = self.nodes[id].successors[..] { Some(only) } else { None }
    }

    pub fn instructions(&self, id: NodeId) -> impl Iterator<Item = (ll::InstId, &'l ll::Instruction)> + use<'l> {
        let body = self.body;
        self.nodes[id].insts.clone().map(ll::InstId::new).map(|inst| (inst, &body.instructions()[inst]))
    }

    pub fn terminator(&self, id: NodeId) -> &'l ll::Instruction {
        &self.body.instructions()[ll::InstId::new(self.nodes[id].insts.end - 1)]
    }

    /// One pass settles them, if the graph is reducible.
    fn find_dominators(&mut self) -> Result<()> {
        for id in 0..self.nodes.len() {
            let predecessors = self.nodes[id].forward_predecessors.iter().copied();
            self.nodes[id].dominator = predecessors.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(0);
            for target in self.nodes[id].successors.clone() {
                if target > id {
                    self.nodes[target].forward_predecessors.push(id);
                } else if self.common_dominator(id, target) == target {
                    self.nodes[target].latches.push(id);
                } else {
                    return Err(Fault::unsupported("a loop with several entrances"));
                }
            }
        }
        Ok(())
    }

    fn common_dominator(&self, mut a: NodeId, mut b: NodeId) -> NodeId {
        while a != b {
            (a, b) = (a.min(b), self.nodes[a.max(b)].dominator);
        }
        a
    }

    /// Walks back from the latches of each loop, inner loops first.
    fn find_loops(&mut self) {
        for header in (0..self.nodes.len()).rev() {
            let mut pending = self.nodes[header].latches.to_vec();
            if !pending.is_empty() {
                self.nodes[header].innermost_loop = Some(header);
            }
            while let Some(id) = pending.pop() {
                let outermost = self.loops_around(id).last();
                match outermost {
                    Some(known) if known == header => continue,
                    Some(inner) => self.nodes[inner].outer_loop = Some(header),
                    None => self.nodes[id].innermost_loop = Some(header),
                }
                pending.extend(&self.nodes[outermost.unwrap_or(id)].forward_predecessors);
            }
        }
    }

    fn loops_around(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.nodes[id].innermost_loop, |&header| self.nodes[header].outer_loop)
    }

    /// The outermost loop that is around `from` but not around `to`.
    fn loop_left(&self, from: NodeId, to: NodeId) -> Option<NodeId> {
        let contains = |header| self.loops_around(to).find(|&around| around <= header) == Some(header);
        self.loops_around(from).take_while(|&header| !contains(header)).last()
    }

    /// The loop that a block would follow.
    fn loop_before(&self, id: NodeId) -> Option<NodeId> {
        self.loop_left(self.nodes[id].dominator, id)
    }

    /// Whether a block only leads on from one exit of a loop to where the exits meet, and does not mind which lanes
    /// run it. Within the loop it leaves that meeting place as the loop's own end.
    fn is_part_of_exit(&self, id: NodeId, the_loop: NodeId) -> bool {
        self.nodes[id].forward_predecessors.len() == 1
            && self.only_successor(id).is_some_and(|next| next > id && self.loop_before(next) == Some(the_loop))
            && self.instructions(id).all(|(_, inst)| inst.opcode != Opcode::Call)
    }

    fn place_nodes(&mut self) {
        for id in 1..self.nodes.len() {
            let Node { dominator, ref forward_predecessors, .. } = self.nodes[id];
            match self.loop_before(id).filter(|&the_loop| !self.is_part_of_exit(id, the_loop)) {
                Some(the_loop) => self.nodes[the_loop].followers.push(id),
                None if forward_predecessors.len() > 1 => self.nodes[dominator].merges.push(id),
                None => {}
            }
        }
        for id in (1..self.nodes.len()).rev() {
            let Node { dominator, size, .. } = self.nodes[id];
            self.nodes[dominator].size += size;
        }
    }

    /// The results that are used after their loop, where the IR no longer sees them.
    pub fn escaping_values(&self) -> SideTable<ll::Instruction, bool> {
        let insts = self.body.instructions();
        let mut homes = SideTable::new(insts, None);
        for (id, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.innermost_loop.is_some()) {
            node.insts.clone().for_each(|inst| homes[ll::InstId::new(inst)] = Some(id));
        }
        let mut pending = Vec::new();
        for (id, (_, inst)) in (0..self.nodes.len()).flat_map(|id| self.instructions(id).map(move |inst| (id, inst))) {
            let operands = self.body.operands(inst);
            for (position, &operand) in operands.iter().enumerate() {
                let ll::Value::Inst(used) = operand else { continue };
                let Some(home) = homes[used] else { continue };
                let user = if inst.opcode == Opcode::Phi { self.node_of(operands[position + 1]) } else { Some(id) };
                let escapes = user.is_some_and(|user| self.loop_left(home, user).is_some());
                pending.extend(escapes.then_some(operand));
            }
        }
        let mut escapes = SideTable::new(insts, false);
        while let Some(value) = pending.pop() {
            // No variable holds a pointer, so an address is worked out again from its operands.
            if let ll::Value::Inst(inst) = value
                && !std::mem::replace(&mut escapes[inst], true)
                && matches!(insts[inst].opcode, Opcode::Address { .. } | Opcode::Cast(ll::CastOp::Bitcast))
            {
                pending.extend(self.body.operands(&insts[inst]));
            }
        }
        escapes
    }
}

/// The positions of the blocks that a block's terminator names.
fn targets<'l>(body: &'l ll::Body, block: &Range<usize>) -> impl Iterator<Item = usize> + use<'l> {
    let operands = body.operands(&body.instructions()[ll::InstId::new(block.end - 1)]).iter();
    operands.filter_map(|&it| if let ll::Value::Label(label) = it { Some(body.block_of(label) as usize) } else { None })
}

fn reverse_postorder(body: &ll::Body, blocks: &[Range<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; blocks.len()]);
    let mut path = vec![(0, targets(body, &blocks[0]))];
    is_seen[0] = true;
    while let Some((block, unvisited)) = path.last_mut() {
        match unvisited.find(|&target| !std::mem::replace(&mut is_seen[target], true)) {
            Some(target) => path.push((target, targets(body, &blocks[target]))),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
