//! Builds the regions that the graph has planned. The values of a block's phis travel with each jump to it.
//!
//! ```text
//! a: br %c, b, m                         %x = if %c { ...; break 2 } else { break 1 }
//! b: ...; br m                    =>
//! m: %x = phi [1, a], [2, b]
//! ```

use std::collections::BTreeMap;

use hilsa_bitcode::{self as ll, Opcode};
use hilsa_core::op::UnaryOp;
use hilsa_core::{Number, stack};
use hilsa_ir::{Hint, RegionId, TypeId, Values};

use super::Raiser;
use super::graph::NodeId;
use super::scalars::assemble;
use crate::link::fault::{Fault, Result, require};
use crate::reflection::node::Node;

/// A block that is to be raised where the builder is, with the values of its phis.
type Arrival = (NodeId, Values);

impl Raiser<'_, '_, '_> {
    /// Raises a block and all that stand within it or follow it.
    pub(super) fn tree(&mut self, mut next: Option<Arrival>) -> Result<()> {
        stack::with_room(stack::STEP_BYTES, || {
            while let Some((id, phis)) = next.take().filter(|_| self.b.is_reachable()) {
                next = if self.graph.nodes[id].latches.is_empty() {
                    self.block(id, &phis)?
                } else {
                    self.loop_(id, &phis)?
                };
            }
            Ok(())
        })
    }

    /// Nests a region that `fill` opens in scopes, so that each of `successors` follows one. The last is left to raise.
    fn followed_by(
        &mut self,
        successors: &[NodeId],
        fill: impl FnOnce(&mut Self, &dyn Fn(&mut Self, RegionId)) -> Result<()>,
    ) -> Result<Option<Arrival>> {
        for &successor in successors.iter().skip(1).rev() {
            self.breaks[successor] = Some(self.b.begin_scope());
        }
        fill(self, &|this, region| successors.iter().take(1).for_each(|&first| this.breaks[first] = Some(region)))?;
        let mut next = successors.first().copied().zip(Some(self.b.end()));
        for &successor in successors.iter().skip(1) {
            self.tree(next)?;
            next = Some((successor, self.b.end()));
        }
        Ok(next)
    }

    fn loop_(&mut self, header: NodeId, initial: &[hilsa_ir::Value]) -> Result<Option<Arrival>> {
        let node = &self.graph.nodes[header];
        let hint = node.latches.iter().map(|&latch| self.hint(latch)).find(|&hint| hint == Hint::DontUnroll);
        self.followed_by(&node.followers, |this, opened| {
            let (region, current) = this.b.begin_loop(hint.unwrap_or_default(), initial);
            opened(this, region);
            this.continues[header] = Some(region);
            let next = this.block(header, &current)?;
            this.tree(next)
        })
    }

    fn block(&mut self, id: NodeId, mut phis: &[hilsa_ir::Value]) -> Result<Option<Arrival>> {
        for (result, inst) in self.graph.instructions(id).filter(|(_, inst)| !inst.opcode.is_terminator()) {
            if inst.opcode == Opcode::Phi {
                let count = self.carried_types(result)?.len();
                self.define_carried(result, phis.split_off(..count).ok_or(Fault::Damaged)?)?;
            } else {
                self.instruction(result, inst)?;
            }
        }
        if let Some(target) = self.graph.only_successor(id) {
            return self.jump(id, target);
        }
        let terminator = self.graph.terminator(id);
        match (terminator.opcode, self.body.operands(terminator)) {
            (Opcode::Branch, &[condition, yes, no]) => return self.branch(id, condition, [yes, no]),
            (Opcode::Switch, &[selector, default, ref cases @ ..]) => return self.switch(id, selector, default, cases),
            (Opcode::Return, &[result]) => {
                let (scalars, ty) = (self.scalars(result)?, self.b.function.result);
                let result = assemble(&mut self.b, ty, &scalars)?;
                self.b.return_(Some(result));
            }
            _ => {
                let result = Some(self.b.function.result).filter(|&ty| ty != TypeId::VOID).map(|ty| self.b.undef(ty));
                self.b.return_(result);
            }
        }
        Ok(None)
    }

    /// Leaves for a region's start or end, or else gives the block that only this edge leads to.
    fn jump(&mut self, from: NodeId, to: NodeId) -> Result<Option<Arrival>> {
        if !self.b.is_reachable() {
            return Ok(None);
        }
        let (mut values, mut position) = (Values::new(), 0);
        for (phi, inst) in self.graph.instructions(to).take_while(|(_, inst)| inst.opcode == Opcode::Phi) {
            // The phis of a block mostly list its edges in one order.
            let edges = self.body.operands(inst);
            let is_taken =
                |&at: &usize| edges.get(at + 1).is_some_and(|&label| self.graph.node_of(label) == Some(from));
            position =
                [position].into_iter().chain((0..edges.len()).step_by(2)).find(is_taken).ok_or(Fault::Damaged)?;
            values.extend_from_slice(&self.carried(phi, edges[position])?);
        }
        match (self.continues[to].filter(|_| to <= from), self.breaks[to]) {
            (Some(the_loop), _) => self.b.continue_(the_loop, &values),
            (None, Some(region)) => self.b.break_(region, &values),
            (None, None) => return Ok(Some((to, values))),
        }
        Ok(None)
    }

    fn arm(&mut self, from: NodeId, to: NodeId) -> Result<()> {
        let next = self.jump(from, to)?;
        self.tree(next)
    }

    fn target(&self, label: ll::Value) -> Result<NodeId> {
        self.graph.node_of(label).ok_or(Fault::Damaged)
    }

    fn branch(&mut self, id: NodeId, condition: ll::Value, [yes, no]: [ll::Value; 2]) -> Result<Option<Arrival>> {
        let (condition, hint) = (self.scalar(condition, TypeId::BOOL)?, self.branch_hint(id));
        let (yes, no, merges) = (self.target(yes)?, self.target(no)?, &self.graph.nodes[id].merges);
        if !merges.is_empty() {
            return self.followed_by(merges, |this, opened| {
                let region = this.b.begin_if(condition, hint);
                opened(this, region);
                this.arm(id, yes)?;
                this.b.begin_otherwise();
                this.arm(id, no)
            });
        }
        // Nothing follows, so the smaller arm becomes a guard. That keeps nesting shallow, and ends a loop in its test.
        let size = |to: NodeId| match self.breaks[to] {
            _ if to <= id => 1,
            Some(_) => 0,
            None => 1 + self.graph.nodes[to].size,
        };
        let (condition, guarded, rest) =
            if size(yes) <= size(no) { (condition, yes, no) } else { (self.b.unary(UnaryOp::Not, condition), no, yes) };
        self.b.begin_if(condition, hint);
        self.arm(id, guarded)?;
        self.b.end();
        self.jump(id, rest)
    }

    fn switch(
        &mut self,
        id: NodeId,
        selector: ll::Value,
        default: ll::Value,
        cases: &[ll::Value],
    ) -> Result<Option<Arrival>> {
        let (selector, default) = (self.integer(selector)?, self.target(default)?);
        let (mut arms, mut seen) = (BTreeMap::<NodeId, Vec<Number>>::new(), rustc_hash::FxHashSet::default());
        for case in cases.chunks(2) {
            let bits = self.module.bits_of(case[0]).ok_or(Fault::Damaged)?;
            let label = Number::from_bits(self.b.type_of(selector).component(), bits);
            require(seen.insert(label))?;
            arms.entry(self.target(case[1])?).or_default().push(label);
        }
        arms.remove(&default);
        let hint = self.branch_hint(id);
        self.followed_by(&self.graph.nodes[id].merges, |this, opened| {
            let region = this.b.begin_switch(selector, hint);
            opened(this, region);
            // Reverse postorder has the last case first.
            for (&target, labels) in arms.iter().rev() {
                this.b.begin_case(labels);
                this.arm(id, target)?;
            }
            this.b.begin_otherwise();
            this.arm(id, default)
        })
    }

    fn branch_hint(&self, id: NodeId) -> Hint {
        Some(self.hint(id)).filter(|&hint| hint != Hint::DontUnroll).unwrap_or_default()
    }

    /// What the source asked of the branch that ends a block.
    fn hint(&self, id: NodeId) -> Hint {
        let Some((_, hints)) = self.graph.terminator(id).attachment else { return Hint::None };
        let known = |hint: Node| match (hint.number(), hint.at(0).str()) {
            (Some(1), _) => Some(Hint::Branch),
            (Some(2), _) => Some(Hint::Flatten),
            (_, Some("llvm.loop.unroll.disable")) => Some(Hint::DontUnroll),
            _ => None,
        };
        Node::new(self.module, hints).hints().find_map(known).unwrap_or_default()
    }
}
