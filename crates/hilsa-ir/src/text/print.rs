//! Prints modules and functions.

use std::fmt::{self, Display, Formatter};

use hilsa_core::SideTable;

use super::Named;
use super::symbols::{Symbols, list, string, word_or_string};
use crate::{
    BlockId, Exit, ExitKind, Flags, Function, Hint, Inst, Module, Op, Pool, Region, RegionId, RegionKind, TypeId, Value,
};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (mut symbols, mut lines) = (Symbols::new(&self.pool), Vec::new());
        for (id, global) in self.pool.globals.iter() {
            let (name, space, ty) = (symbols.global(id), global.space.name(), symbols.ty(global.ty));
            let initializer = global.initializer.map(|value| format!(" = {}", symbols.constant(value)));
            lines.push(format!("global {name}: {space} {ty}{}\n", initializer.unwrap_or_default()));
        }
        for entry in &self.entries {
            let phases = [Some(entry.function), entry.patch_constants].into_iter().flatten();
            let phases = list(phases.map(|id| format!("fn#{}", symbols.function(id).name())));
            lines.push(format!("entry {} {phases}\n", entry.id.name()));
        }
        for export in &self.exports {
            lines.push(format!("export {} fn#{}\n", string(&export.symbol), symbols.function(export.function).name()));
        }
        // Printing a call adds its callee to the list.
        let mut next = 0;
        while let Some(&id) = symbols.functions.get(next) {
            lines.push(format!("fn#{next} {}", function_text(&mut symbols, &self.functions[id])));
            next += 1;
        }
        write!(f, "{}{}", symbols.declarations, lines.concat())
    }
}

impl Function {
    /// Its signature and body, without the declarations that they refer to.
    pub fn text(&self, pool: &Pool) -> String {
        function_text(&mut Symbols::new(pool), self)
    }
}

fn function_text(symbols: &mut Symbols, function: &Function) -> String {
    let params = list(function.params.iter().map(|&ty| symbols.ty(ty)));
    let signature = format!("{}({params}) -> {}", word_or_string(&function.name), symbols.ty(function.result));
    if function.is_import {
        return signature + "\n";
    }
    let mut printer = Printer {
        symbols,
        function,
        out: signature + " {\n",
        values: (SideTable::new(&function.insts, None), 0),
        regions: (SideTable::new(&function.regions, 0), 0),
    };
    printer.block(function.body, 1);
    printer.out + "}\n"
}

struct Printer<'a, 'p> {
    symbols: &'a mut Symbols<'p>,
    function: &'a Function,
    out: String,
    /// The numbers given so far, and how many.
    values: (SideTable<Inst, Option<u32>>, u32),
    regions: (SideTable<Region, u32>, u32),
}

impl Printer<'_, '_> {
    fn line(&mut self, depth: usize, pieces: &[&str]) {
        let pieces: Vec<_> = pieces.iter().copied().filter(|piece| !piece.is_empty()).collect();
        self.out += &format!("{}{}\n", "  ".repeat(depth), pieces.join(" "));
    }

    fn declare(&mut self, value: Value) -> String {
        self.values.0[value] = Some(self.values.1);
        self.values.1 += 1;
        format!("{}: {}", self.operand(value), self.symbols.ty(self.function[value].ty))
    }

    fn operand(&mut self, value: Value) -> String {
        let inst = self.function[value];
        match inst.op {
            Op::Const(constant) => self.symbols.constant(constant),
            Op::Global(id) => self.symbols.global(id),
            Op::Param(_) => inst.op.name(),
            op if op.is_floating() => format!("{}: {}", op.name(), self.symbols.ty(inst.ty)),
            _ => self.values.0[value].map_or("%unseen".into(), |number| format!("%{number}")),
        }
    }

    fn operands(&mut self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.operand(value)))
    }

    fn block(&mut self, block: BlockId, depth: usize) {
        let block = &self.function.blocks[block];
        for &value in &block.insts {
            match self.function[value].op {
                Op::Region(region) => self.region(value, region, depth),
                _ => self.inst(value, depth),
            }
        }
        self.exit(&block.exit, depth);
    }

    fn inst(&mut self, value: Value, depth: usize) {
        let inst = self.function[value];
        let (name, strings) = (inst.op.name(), &self.symbols.pool.strings);
        let name = match inst.op {
            Op::Shuffle(_) => {
                let lanes = inst.ty.numeric().map_or(4, |(_, lanes)| lanes.into());
                name.split('.').take(1 + lanes).collect::<Vec<_>>().join(".")
            }
            Op::Local(Some(variable)) => format!("{name} {}", word_or_string(&strings[variable])),
            Op::Printf(format) => format!("{name} {}", string(&strings[format])),
            Op::Call(callee) => Op::Call(self.symbols.function(callee)).name(),
            Op::Foreign(id) => self.symbols.foreign(id),
            _ => name,
        };
        let result = if inst.ty == TypeId::VOID { String::new() } else { self.declare(value) + " =" };
        let flags = if inst.flags == Flags::empty() { String::new() } else { format!("[{}]", inst.flags.name()) };
        let operands = self.operands(self.function.args(value));
        self.line(depth, &[&result, &name, &operands, &flags]);
    }

    fn region(&mut self, value: Value, id: RegionId, depth: usize) {
        let (region, args) = (&self.function.regions[id], self.function.args(value));
        self.regions.0[id] = self.regions.1;
        self.regions.1 += 1;
        let results = list(region.results.iter().map(|&result| self.declare(result)));
        let (name, header) = match &region.kind {
            RegionKind::Scope(_) => ("scope", String::new()),
            RegionKind::If { .. } => ("if", self.operands(args)),
            RegionKind::Switch { .. } => ("switch", self.operands(args)),
            RegionKind::Loop { params, .. } => {
                let param = |(&param, &first)| format!("{} = {}", self.declare(param), self.operand(first));
                ("loop", format!("({})", list(params.iter().zip(args).map(param))))
            }
        };
        let hint = if region.hint == Hint::None { String::new() } else { format!("[{}]", region.hint.name()) };
        let assigned = if results.is_empty() { results } else { results + " =" };
        self.line(depth, &[&assigned, name, &format!("@{}", self.regions.0[id]), &hint, &header, "{"]);
        for (position, block) in region.blocks().into_iter().enumerate() {
            match &region.kind {
                RegionKind::If { .. } if position == 1 => self.line(depth, &["} else {"]),
                RegionKind::Switch { cases, .. } => {
                    let labels = cases.get(position).map(|case| list(case.labels.iter().map(ToString::to_string)));
                    self.line(depth, &[&labels.map_or("default:".into(), |labels| format!("case {labels}:"))]);
                }
                _ => {}
            }
            self.block(block, depth + 1);
        }
        self.line(depth, &["}"]);
    }

    fn exit(&mut self, exit: &Exit, depth: usize) {
        let name = match exit.kind {
            ExitKind::Break(region) => format!("break @{}", self.regions.0[region]),
            ExitKind::Continue(region) => format!("continue @{}", self.regions.0[region]),
            ExitKind::Return => "return".into(),
            ExitKind::Unreachable => "unreachable".into(),
        };
        let values = self.operands(&exit.values);
        self.line(depth, &[&name, &values]);
    }
}
