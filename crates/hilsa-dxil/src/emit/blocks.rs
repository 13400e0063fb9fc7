//! Emits the nodes of a graph as basic blocks, with phis for the parameters that need them.

use hilsa_bitcode::{self as ll, Opcode};
use hilsa_core::SideTable;
use hilsa_ir::{Hint, RegionKind, TypeId, Value};
use smallvec::SmallVec;

use super::function::{FunctionEmitter, Operands};
use super::graph::{Edge, End, Graph, Node, NodeId, Role};

/// What is known of a node while its predecessors are emitted.
#[derive(Clone, Default)]
struct Arrivals {
    label: Option<ll::Label>,
    edges: SmallVec<[(ll::Label, SmallVec<[ll::Value; 4]>); 2]>,
    /// The phis, each with the position of its parameter.
    phis: Vec<(usize, ll::InstId)>,
    is_emitted: bool,
}

impl FunctionEmitter<'_, '_> {
    pub fn blocks(&mut self, graph: &Graph) {
        let mut arrivals = SideTable::new(&graph.nodes, Arrivals::default());
        for &first in &graph.order {
            if graph.nodes[first].entrances == 0 || arrivals[first].is_emitted {
                continue;
            }
            let label = self.label(&mut arrivals[first]);
            self.body.place(label);
            let mut next = Some(first);
            while let Some(id) = next {
                let node = &graph.nodes[id];
                let borrowed = if node.role == Role::Latch { &node.params[..] } else { &[] };
                let of_header: SmallVec<[_; 8]> = borrowed.iter().map(|&param| self.values[param]).collect();
                self.enter(node, &mut arrivals[id]);
                graph.insts(id).iter().for_each(|&value| self.instruction(value));
                next = self.leave(graph, id, label, &mut arrivals);
                borrowed.iter().zip(of_header).for_each(|(&param, value)| self.values[param] = value);
            }
        }
        for id in graph.nodes.ids() {
            for &(position, phi) in &arrivals[id].phis {
                let edges = arrivals[id].edges.iter();
                let operands: Operands =
                    edges.flat_map(|(from, args)| [args[position], ll::Value::Label(*from)]).collect();
                self.body.set_operands(phi, &operands);
            }
        }
    }

    fn label(&mut self, arrivals: &mut Arrivals) -> ll::Label {
        *arrivals.label.get_or_insert_with(|| self.body.new_label())
    }

    /// A latch's parameters are its header's, and stand for the new values only until its own edge has been taken.
    fn enter(&mut self, node: &Node, arrivals: &mut Arrivals) {
        arrivals.is_emitted = true;
        let awaits_more = matches!(node.role, Role::Header(_)) && node.entrances > 1;
        for (position, &param) in node.params.iter().enumerate() {
            let ty = self.out.value_type(self.function[param].ty);
            let first = arrivals.edges[0].1[position];
            self.values[param] = Some(if awaits_more || arrivals.edges.iter().any(|edge| edge.1[position] != first) {
                arrivals.phis.push((position, self.body.next_id()));
                self.push(Opcode::Phi, ty, &[])
            } else if first == self.out.module.undef(ty) {
                self.out.module.constant(ty, ll::Constant::Zero)
            } else {
                first
            });
        }
    }

    /// Records that an edge is taken from the block `from`, and gives the label of its target.
    fn take(
        &mut self,
        graph: &Graph,
        edge: &Edge,
        from: ll::Label,
        arrivals: &mut SideTable<Node, Arrivals>,
    ) -> ll::Value {
        let argument = |(position, &param): (usize, &Value)| match edge.args.get(position) {
            Some(&arg) if !self.function.is_undef(&self.out.program.pool, arg) => self.value(arg),
            _ => {
                let ty = self.out.value_type(self.function[param].ty);
                self.out.module.undef(ty)
            }
        };
        let args = graph.nodes[edge.target].params.iter().enumerate().map(argument).collect();
        arrivals[edge.target].edges.push((from, args));
        ll::Value::Label(self.label(&mut arrivals[edge.target]))
    }

    /// Ends a node. Gives the node that goes on in the same block, if there is one.
    fn leave(
        &mut self,
        graph: &Graph,
        id: NodeId,
        from: ll::Label,
        arrivals: &mut SideTable<Node, Arrivals>,
    ) -> Option<NodeId> {
        let node = &graph.nodes[id];
        let (mut opcode, first) = match node.end {
            End::Jump => (Opcode::Branch, None),
            End::Branch(condition, _) => (Opcode::Branch, Some(self.value(condition))),
            End::Hold => (Opcode::Branch, self.always),
            End::Switch(selector, _) => (Opcode::Switch, Some(self.value(selector))),
            End::Return(Some(result)) => (Opcode::Return, Some(self.value(result))),
            End::Return(None) if self.function.result != TypeId::VOID => {
                let ty = self.out.value_type(self.function.result);
                (Opcode::Return, Some(self.out.module.constant(ty, ll::Constant::Zero)))
            }
            End::Return(None) => (Opcode::Return, None),
            End::Unreachable => (Opcode::Unreachable, None),
        };
        let mut operands: Operands = first.into_iter().collect();
        let mut hint = if let End::Branch(_, hint) = node.end { hint } else { Hint::None };
        if let End::Switch(_, region) = node.end
            && let RegionKind::Switch { cases, .. } = &self.function.regions[region].kind
        {
            hint = self.function.regions[region].hint;
            operands.push(self.take(graph, &node.edges[cases.len()], from, arrivals));
            for (case, edge) in cases.iter().zip(&node.edges) {
                for &label in &case.labels {
                    operands.extend([self.out.number(label), self.take(graph, edge, from, arrivals)]);
                }
            }
            // DXC makes a branch of a switch with one label.
            if let [selector, default, label, target] = operands[..] {
                let equals = Opcode::Compare { predicate: ll::Predicate::Eq, fast: false };
                let condition = self.push_as(equals, TypeId::BOOL, &[selector, label]);
                (opcode, operands) = (Opcode::Branch, Operands::from_slice(&[condition, target, default]));
            }
        } else {
            operands.extend(node.edges.iter().map(|edge| self.take(graph, edge, from, arrivals)));
        }
        if node.end == End::Jump && graph.nodes[node.edges[0].target].entrances == 1 {
            return Some(node.edges[0].target);
        }
        self.push(opcode, self.void, &operands);
        let repeats = |edge: &Edge| {
            arrivals[edge.target].is_emitted && graph.nodes[edge.target].role == Role::Header(Hint::DontUnroll)
        };
        self.attach_hint(if node.edges.iter().any(repeats) { Hint::DontUnroll } else { hint });
        None
    }

    fn attach_hint(&mut self, hint: Hint) {
        const HINTS: &str = "dx.controlflow.hints";
        let module = &mut self.out.module;
        let (kind, operands) = match hint {
            Hint::Branch => (HINTS, vec![module.md_string(HINTS), module.md_i32(1)]),
            Hint::Flatten => (HINTS, vec![module.md_string(HINTS), module.md_i32(2)]),
            Hint::DontUnroll => {
                let name = module.md_string("llvm.loop.unroll.disable");
                ("llvm.loop", vec![module.md_node([name])])
            }
            Hint::None | Hint::Unroll(_) => return,
        };
        self.body.attach(module.md_kind(kind), module.md_unique(&operands));
    }
}
