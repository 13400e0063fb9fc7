//! Flattens a function's regions into a graph of basic blocks with arguments.
//!
//! Each region gets a node where its results arrive, and each loop a header and one latch. Edges are then led past the
//! nodes that do nothing, but for those that LLVM keeps around a loop: a preheader, and a block for each exit.
//! The emitter joins a node to its only predecessor, and makes phis only where values differ.

use std::ops::Range;

use hilsa_core::{Arena, Id, SideTable};
use hilsa_ir::{BlockId, ExitKind, Function, Hint, Inst, Op, Region, RegionId, RegionKind, Value, Values};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::ops::{Behaviour, DxOp};

pub(super) type NodeId = Id<Node>;

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub target: NodeId,
    /// None at all on an edge that is never taken.
    pub args: Values,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum End {
    Jump,
    Branch(Value, Hint),
    /// The edges are those of the region's blocks.
    Switch(Value, RegionId),
    /// Always takes its first edge, out of a loop. The second leads back into the loop, which keeps the wave operations
    /// before it inside: without it they would run after the loop, with the lanes of all iterations.
    Hold,
    Return(Option<Value>),
    /// After an operation that ends the shader.
    #[default]
    Unreachable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Plain,
    Header(Hint),
    /// The only way back to a header. With several, a driver could take one loop for two.
    Latch,
    /// Where an edge out of a loop arrives. No edge from elsewhere does.
    Exit,
}

#[derive(Debug, Default)]
pub(super) struct Node {
    pub role: Role,
    /// Values of the function; a latch has its header's.
    pub params: Values,
    /// A range of the graph's.
    insts: Range<usize>,
    pub end: End,
    pub edges: SmallVec<[Edge; 2]>,
    /// How many edges lead here from nodes that can be reached.
    pub entrances: u32,
    /// The node after the innermost region around this one.
    merge: Option<NodeId>,
}

pub(super) struct Graph {
    pub nodes: Arena<Node>,
    /// Every node comes after those that dominate it.
    pub order: Vec<NodeId>,
    insts: Vec<Value>,
}

impl Graph {
    /// `is_silent` picks the instructions that need no code where they stand.
    pub fn new(function: &Function, uses: &SideTable<Inst, u32>, is_silent: impl Fn(Value) -> bool) -> Self {
        let unset = (Id::new(0), Id::new(0));
        let expected = function.blocks.len() + function.regions.len();
        let graph = Self {
            nodes: Arena::with_capacity(expected),
            order: Vec::with_capacity(expected),
            insts: Vec::with_capacity(function.insts.len()),
        };
        let targets = SideTable::new(&function.regions, unset);
        let mut flattener = Flattener { function, is_silent, graph, targets, merge: None, after_loop: None };
        let entry = flattener.node(Role::Plain, &[]);
        flattener.block(function.body, entry);
        let mut graph = flattener.graph;
        graph.skip_empty_nodes(uses);
        graph.count_entrances();
        graph.skip_lone_latches();
        graph
    }

    pub fn insts(&self, node: NodeId) -> &[Value] {
        &self.insts[self.nodes[node].insts.clone()]
    }

    /// A node gets all its instructions in a row.
    fn append(&mut self, node: NodeId, value: Value) {
        let range = &mut self.nodes[node].insts;
        self.insts.push(value);
        *range = self.insts.len() - 1 - range.len()..self.insts.len();
    }

    /// Goes backward, so that an empty node's own edge has already been shortened. The node before a loop stays:
    /// dxil-spirv, which runs Direct3D games on Vulkan, mistranslates a loop that is entered by several edges.
    fn skip_empty_nodes(&mut self, uses: &SideTable<Inst, u32>) {
        let mut is_empty = SideTable::new(&self.nodes, false);
        for (id, node) in self.nodes.iter() {
            let passed_on = |param: &Value| node.edges[0].args.iter().filter(|&arg| arg == param).count() as u32;
            is_empty[id] = (node.role, node.end) == (Role::Plain, End::Jump)
                && node.insts.is_empty()
                && !matches!(self.nodes[node.edges[0].target].role, Role::Header(_))
                && node.params.iter().all(|param| uses[*param] == passed_on(param));
        }
        for position in (0..self.order.len()).rev() {
            self.lead_past(self.order[position], |target| is_empty[target]);
        }
    }

    fn skip_lone_latches(&mut self) {
        let mut is_lone = SideTable::new(&self.nodes, false);
        for (id, node) in self.nodes.iter() {
            is_lone[id] = node.role == Role::Latch && node.entrances == 1;
        }
        for position in 0..self.order.len() {
            let from = self.order[position];
            if !matches!(self.nodes[from].end, End::Switch(..)) {
                self.lead_past(from, |target| is_lone[target]);
            }
        }
        self.count_entrances();
    }

    /// Leads the edges of `from` past the nodes that are `skipped`, unless that would give a phi two values for one
    /// predecessor.
    fn lead_past(&mut self, from: NodeId, skipped: impl Fn(NodeId) -> bool) {
        if !self.nodes[from].edges.iter().any(|edge| skipped(edge.target)) {
            return;
        }
        let mut edges = self.nodes[from].edges.clone();
        let mut taken: FxHashMap<NodeId, Values> = edges.iter().map(|edge| (edge.target, edge.args.clone())).collect();
        for edge in edges.iter_mut().filter(|edge| skipped(edge.target)) {
            let node = &self.nodes[edge.target];
            let substitute =
                |arg: &Value| node.params.iter().position(|param| param == arg).map_or(*arg, |at| edge.args[at]);
            let passed = node.edges[0].args.iter().filter(|_| edge.args.len() == node.params.len());
            let onward = Edge { target: node.edges[0].target, args: passed.map(substitute).collect() };
            if *taken.entry(onward.target).or_insert_with(|| onward.args.clone()) == onward.args {
                *edge = onward;
            }
        }
        self.nodes[from].edges = edges;
    }

    fn count_entrances(&mut self) {
        self.nodes.values_mut().iter_mut().for_each(|node| node.entrances = 0);
        self.nodes[self.order[0]].entrances = 1;
        for &id in &self.order {
            for edge in 0..if self.nodes[id].entrances > 0 { self.nodes[id].edges.len() } else { 0 } {
                let target = self.nodes[id].edges[edge].target;
                self.nodes[target].entrances += 1;
            }
        }
    }
}

struct Flattener<'f, F> {
    function: &'f Function,
    is_silent: F,
    graph: Graph,
    /// Where a break from each region goes, and where a continue does.
    targets: SideTable<Region, (NodeId, NodeId)>,
    /// The nodes after the innermost open region, and after the innermost open loop.
    merge: Option<NodeId>,
    after_loop: Option<NodeId>,
}

impl<F: Fn(Value) -> bool> Flattener<'_, F> {
    fn node(&mut self, role: Role, params: &[Value]) -> NodeId {
        self.graph.nodes.push(Node { role, params: Values::from_slice(params), merge: self.merge, ..Node::default() })
    }

    fn jump(&mut self, from: NodeId, target: NodeId, args: &[Value]) {
        let node = &mut self.graph.nodes[from];
        (node.end, node.edges) = (End::Jump, smallvec![Edge { target, args: Values::from_slice(args) }]);
    }

    fn block(&mut self, id: BlockId, mut node: NodeId) {
        let (function, block) = (self.function, &self.function.blocks[id]);
        self.graph.order.push(node);
        for &value in &block.insts {
            if let Op::Region(region) = function[value].op {
                node = self.region(region, function.args(value), node);
                self.graph.order.push(node);
            } else if !(self.is_silent)(value) {
                self.graph.append(node, value);
                if self.behaviour(value) == Some(Behaviour::Ends) {
                    return;
                }
            }
        }
        match block.exit.kind {
            ExitKind::Break(region) => {
                let target = self.targets[region].0;
                if self.after_loop.is_some_and(|after| target < after) && self.graph.nodes[node].role == Role::Plain {
                    self.graph.nodes[node].role = Role::Exit;
                }
                self.jump(node, target, &block.exit.values);
            }
            ExitKind::Continue(region) => self.jump(node, self.targets[region].1, &block.exit.values),
            ExitKind::Return | ExitKind::Unreachable => {
                self.graph.nodes[node].end = End::Return(block.exit.values.first().copied());
            }
        }
    }

    fn behaviour(&self, value: Value) -> Option<Behaviour> {
        DxOp::of(self.function, value).map(|op| op.row().behaviour)
    }

    /// Ends `from` by entering the region, and gives the node that follows it.
    fn region(&mut self, id: RegionId, args: &[Value], from: NodeId) -> NodeId {
        let region = &self.function.regions[id];
        let is_loop = matches!(region.kind, RegionKind::Loop { .. });
        let after = self.node(if is_loop { Role::Exit } else { Role::Plain }, &region.results);
        self.targets[id].0 = after;
        let outer = self.merge.replace(after);
        match region.kind {
            RegionKind::Scope(_) => self.branch(from, End::Jump, region),
            RegionKind::If { .. } => self.branch(from, End::Branch(args[0], region.hint), region),
            RegionKind::Switch { .. } => self.branch(from, End::Switch(args[0], id), region),
            RegionKind::Loop { ref params, body } => {
                let (header, latch) = (self.node(Role::Header(region.hint), params), self.node(Role::Latch, params));
                self.targets[id].1 = latch;
                self.jump(from, header, args);
                self.jump(latch, header, params);
                let (start, outer_loop) = (self.graph.order.len(), self.after_loop.replace(after));
                self.block(body, header);
                self.hold_wave_operations(start, latch);
                self.graph.order.push(latch);
                self.after_loop = outer_loop;
            }
        }
        self.merge = outer;
        after
    }

    fn branch(&mut self, from: NodeId, end: End, region: &Region) {
        self.graph.nodes[from].end = end;
        for block in region.blocks() {
            let target = self.node(Role::Plain, &[]);
            self.graph.nodes[from].edges.push(Edge { target, args: Values::new() });
            self.block(block, target);
        }
    }

    /// Finds the wave operations, in the nodes from `start` on, after which the loop cannot go round again.
    fn hold_wave_operations(&mut self, start: usize, latch: NodeId) {
        let body = self.graph.order[start..].to_vec();
        let nodes = &self.graph.nodes;
        let is_wave = |&value: &Value| self.behaviour(value) == Some(Behaviour::Wave);
        let mut pending: Vec<NodeId> =
            body.iter().copied().filter(|&id| self.graph.insts(id).iter().any(is_wave)).collect();
        if pending.is_empty() {
            return;
        }
        // The body's nodes were made after the latch, and all that they can leave for before it.
        let place = |id: NodeId| id.index().checked_sub(latch.index() - 1);
        let mut settled = vec![false; nodes.len() - latch.index() + 1];
        settled[1] = true;
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for &id in body.iter().rev() {
                let repeats = nodes[id].edges.iter().any(|edge| place(edge.target).is_some_and(|at| settled[at]));
                let at = place(id).expect("a node of the loop");
                grew |= repeats && !settled[at];
                settled[at] |= repeats;
            }
        }
        let repeats = settled.clone();
        let mut exits = Vec::new();
        while let Some(id) = pending.pop() {
            if place(id).is_some_and(|at| !std::mem::replace(&mut settled[at], true)) {
                let node = &nodes[id];
                if node.end == End::Jump && place(node.edges[0].target).is_none() {
                    let mut merges = std::iter::successors(node.merge, |&inner| nodes[inner].merge);
                    exits.push((id, merges.find(|&merge| place(merge).is_some_and(|at| repeats[at])).unwrap_or(latch)));
                }
                pending.extend(node.edges.iter().map(|edge| edge.target));
            }
        }
        exits.into_iter().for_each(|(exit, resume)| self.hold(exit, resume));
    }

    /// Gives `exit` an edge to the place where the loop would go on without it.
    fn hold(&mut self, exit: NodeId, resume: NodeId) {
        let Edge { target, args } = self.graph.nodes[exit].edges[0].clone();
        if Some(target) != self.after_loop {
            let outside = self.node(Role::Exit, &[]);
            self.graph.order.push(outside);
            self.jump(outside, target, &args);
            self.jump(exit, outside, &[]);
        }
        self.graph.nodes[exit].end = End::Hold;
        self.graph.nodes[exit].edges.push(Edge { target: resume, args: Values::new() });
    }
}
