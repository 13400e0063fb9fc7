//! The IR as text, for tests and for people who work on the compiler.
//!
//! Values and regions are numbered in the order in which they appear, so leftovers in the arenas do not show.

use std::fmt::{self, Display, Formatter, Write};

use hilsa_core::SideTable;

use crate::{
    BlockId, ConstId, Constant, Exit, ExitKind, Flags, Function, FunctionId, Hint, Inst, Module, Op, Pool, Region,
    RegionId, RegionKind, Type, TypeId, Value,
};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (id, global) in self.pool.globals.iter() {
            let initializer = global.initializer.map(|value| format!(" = {}", self.pool.constant_text(value)));
            let (space, ty) = (words(global.space), self.pool.type_name(global.ty));
            writeln!(f, "global ${}.{}: {space} {ty}{}", global.name, id.index(), initializer.unwrap_or_default())?;
        }
        let mut pending: Vec<FunctionId> = self.roots();
        let mut next = 0;
        while let Some(&id) = pending.get(next) {
            let function = &self.functions[id];
            write!(f, "fn#{} {}", id.index(), function.text(&self.pool))?;
            function.visit_insts(function.body, &mut |value| match function[value].op {
                Op::Call(callee) if !pending.contains(&callee) => pending.push(callee),
                _ => {}
            });
            next += 1;
        }
        Ok(())
    }
}

impl Pool {
    pub fn type_name(&self, ty: TypeId) -> String {
        match self.ty(ty) {
            Type::Scalar(scalar) => scalar.name().into(),
            Type::Vector(scalar, lanes) => format!("{}x{lanes}", scalar.name()),
            Type::Matrix { scalar, rows, columns } => format!("{}x{rows}x{columns}", scalar.name()),
            Type::Array(element, length) => format!("[{}; {length}]", self.type_name(element)),
            Type::RuntimeArray(element) => format!("[{}]", self.type_name(element)),
            Type::Struct(id) if self.structs[id].name.is_empty() => {
                format!("({})", list(self.structs[id].fields.iter().map(|field| self.type_name(field.ty))))
            }
            Type::Struct(id) => self.structs[id].name.to_string(),
            Type::Pointer(space, pointee) => format!("&{} {}", words(space), self.type_name(pointee)),
            Type::Void | Type::Handle | Type::RayQuery | Type::Foreign(_) => words(self.ty(ty)),
        }
    }

    fn constant_text(&self, id: ConstId) -> String {
        match self.constant(id) {
            Constant::Scalar(number) => format!("{number:?}"),
            Constant::Composite(parts) => format!("{{{}}}", list(parts.iter().map(|&part| self.constant_text(part)))),
            other => words(other),
        }
    }
}

impl Function {
    pub fn text(&self, pool: &Pool) -> String {
        let params = list(self.params.iter().map(|&ty| pool.type_name(ty)));
        let mut printer = Printer {
            pool,
            function: self,
            out: format!("{}({params}) -> {} {{\n", self.name, pool.type_name(self.result)),
            values: (SideTable::new(&self.insts, None), 0),
            regions: (SideTable::new(&self.regions, 0), 0),
        };
        printer.block(self.body, 1);
        printer.out + "}\n"
    }
}

/// The `Debug` form of an enum as plain lower-case words: `Wave(Active(Sum))` is `wave.active.sum`.
fn words(value: impl fmt::Debug) -> String {
    let text = format!("{value:?}").to_lowercase();
    let pieces = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let is_telling =
        |piece: &&str| !piece.is_empty() && !["resourceid", "varyingid", "textureoperands"].contains(piece);
    pieces.filter(is_telling).collect::<Vec<_>>().join(".")
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

struct Printer<'a> {
    pool: &'a Pool,
    function: &'a Function,
    out: String,
    /// The numbers given so far, and how many.
    values: (SideTable<Inst, Option<u32>>, u32),
    regions: (SideTable<Region, u32>, u32),
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        writeln!(self.out, "{:1$}{2}", "", depth * 2, text.trim_end()).expect("a string takes any text");
    }

    fn declare(&mut self, value: Value) -> String {
        self.values.0[value] = Some(self.values.1);
        self.values.1 += 1;
        format!("{}: {}", self.operand(value), self.pool.type_name(self.function[value].ty))
    }

    fn operand(&self, value: Value) -> String {
        match self.function[value].op {
            Op::Const(constant) => self.pool.constant_text(constant),
            Op::Global(id) => format!("${}.{}", self.pool.globals[id].name, id.index()),
            op if op.is_floating() => words(op),
            _ => self.values.0[value].map_or("%unseen".into(), |number| format!("%{number}")),
        }
    }

    fn operands(&self, values: &[Value]) -> String {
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
        let name = match inst.op {
            Op::Unary(op) => words(op),
            Op::Binary(op) => words(op),
            Op::Compare(op) => words(op),
            Op::Math(op) => words(op),
            Op::Shuffle(picks) => format!("shuffle.{}", words(&picks[..inst.ty.lanes().into()])),
            Op::Local(name) => format!("local {}", name.map_or("", |name| &self.pool.strings[name])),
            op => words(op),
        };
        let result = if inst.ty == TypeId::VOID { String::new() } else { self.declare(value) + " = " };
        let flags = if inst.flags == Flags::empty() { String::new() } else { format!(" [{}]", words(inst.flags)) };
        self.line(depth, &format!("{result}{name} {}{flags}", self.operands(self.function.args(value))));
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
        let hint = if region.hint == Hint::None { String::new() } else { format!("[{}]", words(region.hint)) };
        let assigned = if results.is_empty() { results } else { results + " =" };
        let pieces = [&assigned, name, &format!("@{}", self.regions.0[id]), &hint, &header, "{"];
        self.line(depth, &pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" "));
        for (position, block) in region.blocks().into_iter().enumerate() {
            match &region.kind {
                RegionKind::If { .. } if position == 1 => self.line(depth, "} else {"),
                RegionKind::Switch { cases, .. } => {
                    let labels = cases.get(position).map(|case| list(case.labels.iter().map(ToString::to_string)));
                    self.line(depth, &labels.map_or("default:".into(), |labels| format!("case {labels}:")));
                }
                _ => {}
            }
            self.block(block, depth + 1);
        }
        self.line(depth, "}");
    }

    fn exit(&mut self, exit: &Exit, depth: usize) {
        let name = match exit.kind {
            ExitKind::Break(region) => format!("break @{}", self.regions.0[region]),
            ExitKind::Continue(region) => format!("continue @{}", self.regions.0[region]),
            other => words(other),
        };
        self.line(depth, &format!("{name} {}", self.operands(&exit.values)));
    }
}
