//! Regions as basic blocks, and the values that they yield as phis.

use hilsa_ir::{BlockId, ExitKind, Function, RegionId, RegionKind, Value};

use super::Body;
use crate::constant;
use crate::text::{Operand, commas};

/// Where a region's exits go.
#[derive(Default)]
pub(super) struct Targets {
    end: Join,
    /// The start of a loop.
    head: Join,
}

/// A block that several others may jump to, each with a value for each of its phis.
#[derive(Default)]
struct Join {
    label: String,
    incoming: Vec<(String, Vec<Operand>)>,
}

impl Join {
    fn phi(&self, index: usize, result: &Operand) -> String {
        let incoming = self.incoming.iter().map(|(from, values)| format!("[ {}, %{from} ]", values[index].text));
        format!("{} = phi {} {}", result.text, result.ty, commas(incoming))
    }
}

impl Body<'_, '_> {
    pub(super) fn block(&mut self, function: &Function, block: BlockId) {
        let block = &function.blocks[block];
        for &value in &block.insts {
            self.inst(function, value);
        }
        let values = self.operands(function, &block.exit.values);
        match block.exit.kind {
            ExitKind::Break(region) => self.jump(region, |targets| &mut targets.end, values),
            ExitKind::Continue(region) => self.jump(region, |targets| &mut targets.head, values),
            ExitKind::Return => self.line(values.first().map_or("ret void".into(), |value| format!("ret {value}"))),
            ExitKind::Unreachable => self.line("unreachable".into()),
        }
    }

    fn jump(&mut self, region: RegionId, join: fn(&mut Targets) -> &mut Join, values: Vec<Operand>) {
        let join = join(self.targets.entry(region).or_default());
        join.incoming.push((self.label.clone(), values));
        self.lines.push(format!("br label %{}", join.label));
    }

    fn start(&mut self, label: &str) {
        self.line(format!("{label}:"));
        label.clone_into(&mut self.label);
    }

    pub(super) fn region(&mut self, function: &Function, id: RegionId, args: &[Value]) {
        let (region, args) = (&function.regions[id], self.operands(function, args));
        let mut join = |stem| Join { label: self.fresh(stem), incoming: Vec::new() };
        let targets = Targets { head: join("loop"), end: join("end") };
        self.targets.insert(id, targets);
        match &region.kind {
            RegionKind::Scope(body) => self.block(function, *body),
            RegionKind::If { then, otherwise } => {
                let arms = [(self.fresh("then"), *then), (self.fresh("else"), *otherwise)];
                self.line(format!("br {}, label %{}, label %{}", args[0], arms[0].0, arms[1].0));
                self.arms(function, &arms);
            }
            RegionKind::Switch { cases, default } => {
                let mut arms: Vec<_> = cases.iter().map(|case| (self.fresh("case"), case.body)).collect();
                let rows = cases.iter().zip(&arms).flat_map(|(case, (label, _))| {
                    case.labels.iter().map(move |&number| format!("    {}, label %{label}\n", constant::number(number)))
                });
                let (rows, label) = (rows.collect::<String>(), self.fresh("default"));
                self.line(format!("switch {}, label %{label} [\n{rows}  ]", args[0]));
                arms.push((label, *default));
                self.arms(function, &arms);
            }
            RegionKind::Loop { params, body } => self.looping(function, id, params, args, *body),
        }
        let end = self.targets.remove(&id).unwrap_or_default().end;
        self.start(&end.label);
        for (index, &result) in region.results.iter().enumerate() {
            let ty = self.printer.ty(function[result].ty);
            let mut operand = Operand::poison(ty);
            if !end.incoming.is_empty() {
                operand.text = self.fresh("%v");
                self.line(end.phi(index, &operand));
            }
            self.values.insert(result, operand);
        }
    }

    fn arms(&mut self, function: &Function, arms: &[(String, BlockId)]) {
        for (label, block) in arms {
            self.start(label);
            self.block(function, *block);
        }
    }

    fn looping(&mut self, function: &Function, id: RegionId, params: &[Value], first: Vec<Operand>, body: BlockId) {
        for (&param, first) in params.iter().zip(&first) {
            let operand = Operand::new(first.ty.clone(), self.fresh("%v"));
            self.values.insert(param, operand);
        }
        self.jump(id, |targets| &mut targets.head, first);
        self.start(&self.targets[&id].head.label.clone());
        // The phis are written once the body has shown what comes back to them.
        let phis = self.lines.len();
        self.lines.resize(phis + params.len(), String::new());
        self.block(function, body);
        for (index, param) in params.iter().enumerate() {
            self.lines[phis + index] = self.targets[&id].head.phi(index, &self.values[param]);
        }
    }
}
