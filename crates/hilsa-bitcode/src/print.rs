//! Prints a module in LLVM 3.7's assembly language. Debug information is left out.

use std::cell::Cell;
use std::fmt::{self, Display, Formatter, Write};

use hilsa_core::SideTable;

use crate::module::sign_extend;
use crate::{
    Attribute, BinaryOp, Body, Constant, FunctionId, Instruction, Metadata, MetadataId, Module, Opcode, Predicate,
    Type, TypeId, Value,
};

impl Display for Module {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.print(out, &Cell::new(usize::MAX))
    }
}

impl Module {
    /// The text, unless it would take more than about `max_bytes`. That of a small damaged module can be endless, since
    /// a type or a constant is spelled out wherever it is used.
    pub fn to_text(&self, max_bytes: usize) -> Option<String> {
        let (mut text, room) = (String::new(), Cell::new(max_bytes));
        self.print(&mut text, &room).ok()?;
        (room.get() > 0).then_some(text)
    }

    fn print(&self, out: &mut dyn Write, room: &Cell<usize>) -> fmt::Result {
        let printer = Printer { module: self, nodes: number_nodes(self), local: None, room };
        writeln!(out, "target datalayout = \"{}\"\ntarget triple = \"{}\"\n", self.data_layout, self.triple)?;
        printer.structs_and_globals(out)?;
        let printer = self.functions.ids().try_fold(printer, |printer, function| printer.function(out, function))?;
        printer.attributes_and_metadata(out)
    }
}

struct Printer<'m> {
    module: &'m Module,
    /// The number of each node that is printed.
    nodes: SideTable<Metadata, Option<u32>>,
    /// The function being printed, with the number of each of its results.
    local: Option<(FunctionId, &'m Body, SideTable<Instruction, u32>)>,
    /// The bytes that may still be made.
    room: &'m Cell<usize>,
}

fn number_nodes(module: &Module) -> SideTable<Metadata, Option<u32>> {
    let mut numbers = SideTable::new(&module.metadata.items, None);
    let nodes = module.metadata.items.iter().filter(|(_, it)| matches!(it, Metadata::Node(_) | Metadata::Unique(..)));
    for (number, (id, _)) in (0..).zip(nodes) {
        numbers[id] = Some(number);
    }
    numbers
}

fn join<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

/// The name of an enumerator whose spelling in LLVM is its own in lower case.
fn keyword(enumerator: impl fmt::Debug) -> String {
    format!("{enumerator:?}").to_lowercase()
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for byte in text.bytes() {
        if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
            out.push(byte.into());
        } else {
            write!(out, "\\{byte:02X}").expect("a string grows");
        }
    }
    out + "\""
}

fn identifier(sigil: char, name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
        && name.starts_with(|first: char| !first.is_ascii_digit());
    if is_plain { format!("{sigil}{name}") } else { format!("{sigil}{}", quoted(name)) }
}

/// In decimal if six digits give the number exactly, as LLVM does.
fn real(value: f64) -> String {
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) if decimal.parse() == Ok(value) => format!("{digits}e{exponent:+03}"),
        _ => format!("0x{:016X}", value.to_bits()),
    }
}

impl<'m> Printer<'m> {
    /// The text that `make` gives, or none once there is no room.
    fn within_room(&self, make: impl FnOnce() -> String) -> String {
        let text = if self.room.get() == 0 { String::new() } else { make() };
        self.room.update(|room| room.saturating_sub(text.len()));
        text
    }

    fn ty(&self, ty: TypeId) -> String {
        self.within_room(|| match &self.module.types[ty] {
            Type::Int(bits) => format!("i{bits}"),
            Type::Pointer(pointee, 0) => format!("{}*", self.ty(*pointee)),
            Type::Pointer(pointee, space) => format!("{} addrspace({space})*", self.ty(*pointee)),
            Type::Array(element, length) => format!("[{length} x {}]", self.ty(*element)),
            Type::Vector(element, lanes) => format!("<{lanes} x {}>", self.ty(*element)),
            Type::Struct(name, fields) if name.is_empty() => format!("{{ {} }}", self.types(fields)),
            Type::Struct(name, _) => identifier('%', name),
            Type::Function(result, params) => format!("{} ({})", self.ty(*result), self.types(params)),
            simple @ (Type::Void | Type::Metadata | Type::Half | Type::Float | Type::Double) => keyword(simple),
        })
    }

    /// A stored module may have any type where a pointer belongs.
    fn pointee(&self, pointer: TypeId) -> String {
        if let Type::Pointer(pointee, _) = self.module.types[pointer] {
            self.ty(pointee)
        } else {
            "<no pointer>".into()
        }
    }

    fn types(&self, types: &[TypeId]) -> String {
        join(types, |&ty| self.ty(ty))
    }

    fn type_of(&self, value: Value) -> TypeId {
        match &self.local {
            Some((function, body, _)) => self.module.operand_type(*function, body, value),
            None => self.module.type_of(value),
        }
    }

    fn value(&self, value: Value) -> String {
        let local = || self.local.as_ref().expect("a function");
        self.within_room(|| match value {
            Value::Global(global) => identifier('@', &self.module.globals[global.index()].0.name),
            Value::Function(function) => identifier('@', &self.module.functions[function].name),
            Value::Constant(id) => self.constant(self.module.constants[id].0, &self.module.constants[id].1),
            Value::Param(position) => format!("%arg{position}"),
            Value::Inst(inst) => format!("%{}", local().2[inst]),
            Value::Label(label) => format!("%block{}", local().1.block_of(label)),
        })
    }

    fn typed(&self, value: Value) -> String {
        let ty = if let Value::Label(_) = value { "label".into() } else { self.ty(self.type_of(value)) };
        format!("{ty} {}", self.value(value))
    }

    fn operands(&self, values: &[Value]) -> String {
        join(values, |&value| self.typed(value))
    }

    fn constant(&self, ty: TypeId, constant: &Constant) -> String {
        match (constant, &self.module.types[ty]) {
            (Constant::Undef, _) => "undef".into(),
            (Constant::Zero, Type::Int(_) | Type::Half | Type::Float | Type::Double) => {
                self.constant(ty, &Constant::Bits(0))
            }
            (Constant::Zero, Type::Pointer(..)) => "null".into(),
            (Constant::Zero, _) => "zeroinitializer".into(),
            (&Constant::Bits(bits), Type::Int(1)) => (bits != 0).to_string(),
            (&Constant::Bits(bits), &Type::Int(width)) => sign_extend(bits, width).to_string(),
            (&Constant::Bits(bits), Type::Half) => format!("0xH{bits:04X}"),
            (&Constant::Bits(bits), Type::Float) => real(f32::from_bits(bits as u32).into()),
            (&Constant::Bits(bits), _) => real(f64::from_bits(bits)),
            (Constant::Aggregate(parts), Type::Array(..)) => format!("[{}]", self.operands(parts)),
            (Constant::Aggregate(parts), Type::Vector(..)) => format!("<{}>", self.operands(parts)),
            (Constant::Aggregate(parts), _) => format!("{{ {} }}", self.operands(parts)),
            (Constant::Data(elements), &Type::Array(element, _)) => format!("[{}]", self.data(element, elements)),
            (Constant::Data(elements), &Type::Vector(element, _)) => format!("<{}>", self.data(element, elements)),
            (Constant::Data(_), other) => unreachable!("data of type {other:?}"),
            (Constant::Address(operands), _) => format!("getelementptr inbounds ({})", self.address(operands)),
            (&Constant::Cast(pointer), _) => format!("bitcast ({} to {})", self.typed(pointer), self.ty(ty)),
        }
    }

    fn data(&self, element: TypeId, elements: &[u64]) -> String {
        join(elements, |&bits| format!("{} {}", self.ty(element), self.constant(element, &Constant::Bits(bits))))
    }

    fn address(&self, operands: &[Value]) -> String {
        format!("{}, {}", self.pointee(self.type_of(operands[0])), self.operands(operands))
    }

    fn structs_and_globals(&self, out: &mut dyn Write) -> fmt::Result {
        for (id, ty) in self.module.types.items.iter() {
            if let Type::Struct(name, fields) = ty
                && !name.is_empty()
            {
                writeln!(out, "{} = type {{ {} }}", self.ty(id), self.types(fields))?;
            }
        }
        for (global, _) in &self.module.globals {
            write!(out, "{} = ", identifier('@', &global.name))?;
            match (global.is_internal, global.initializer) {
                (true, _) => out.write_str("internal ")?,
                (false, None) => out.write_str("external ")?,
                (false, Some(_)) => {}
            }
            if global.address_space != 0 {
                write!(out, "addrspace({}) ", global.address_space)?;
            }
            let kind = if global.is_constant { "constant" } else { "global" };
            let content = global.initializer.map_or_else(|| self.ty(global.content), |value| self.typed(value));
            writeln!(out, "{kind} {content}, align {}", global.alignment)?;
        }
        Ok(())
    }

    fn function(mut self, out: &mut dyn Write, id: FunctionId) -> Result<Self, fmt::Error> {
        let (function, (result, params)) = (&self.module.functions[id], self.module.signature(id));
        let head = format!("{} {}", self.ty(result), identifier('@', &function.name));
        let attributes = function.attributes.map_or_else(String::new, |list| format!(" #{}", list.index()));
        let Some(body) = &function.body else {
            writeln!(out, "\ndeclare {head}({}){attributes}", self.types(params))?;
            return Ok(self);
        };
        let has_result = |inst: &Instruction| self.module.types[inst.ty] != Type::Void;
        let mut numbers = SideTable::new(&body.insts, 0);
        for (number, (inst, _)) in (0..).zip(body.insts.iter().filter(|(_, inst)| has_result(inst))) {
            numbers[inst] = number;
        }
        self.local = Some((id, body, numbers));
        let params = join(0..params.len() as u32, |position| self.typed(Value::Param(position)));
        writeln!(out, "\ndefine {head}({params}){attributes} {{\nblock0:")?;
        let mut block = 0;
        for (id, inst) in body.insts.iter() {
            let result = if has_result(inst) { self.value(Value::Inst(id)) + " = " } else { String::new() };
            write!(out, "  {result}{}", self.instruction(inst, body.operands(inst)))?;
            if let Some((kind, node)) = inst.attachment {
                let kind = self.within_room(|| self.module.metadata_kinds[kind].to_string());
                write!(out, ", !{kind} {}", self.reference(Some(node)))?;
            }
            writeln!(out)?;
            block += u32::from(inst.opcode.is_terminator());
            if inst.opcode.is_terminator() && block < body.block_count() {
                writeln!(out, "\nblock{block}:")?;
            }
        }
        writeln!(out, "}}")?;
        Ok(self)
    }

    fn instruction(&self, inst: &Instruction, operands: &[Value]) -> String {
        let (ty, all) = (self.ty(inst.ty), || self.operands(operands));
        let pair = || format!("{}, {}", self.typed(operands[0]), self.value(operands[1]));
        let flags = |fast| if fast { " fast" } else { "" };
        match inst.opcode {
            Opcode::Binary { op, fast } => {
                let name = match (&self.module.types[inst.ty], op) {
                    (Type::Int(_), _) => keyword(op),
                    (_, BinaryOp::SDiv) => "fdiv".into(),
                    (_, BinaryOp::SRem) => "frem".into(),
                    _ => format!("f{}", keyword(op)),
                };
                format!("{name}{} {}", flags(fast), pair())
            }
            Opcode::Compare { predicate, fast } => {
                let name = if (predicate as u8) < Predicate::Eq as u8 { "fcmp" } else { "icmp" };
                format!("{name}{} {} {}", flags(fast), keyword(predicate).trim_start_matches("float"), pair())
            }
            Opcode::Cast(op) => format!("{} {} to {ty}", keyword(op), all()),
            Opcode::ExtractValue(field) => format!("extractvalue {}, {field}", all()),
            Opcode::InsertValue(field) => format!("insertvalue {}, {field}", all()),
            Opcode::Alloca { alignment } => {
                format!("alloca {}, align {alignment}", self.pointee(inst.ty))
            }
            Opcode::Address { in_bounds } => {
                format!("getelementptr {}{}", if in_bounds { "inbounds " } else { "" }, self.address(operands))
            }
            Opcode::Load { alignment } => format!("load {ty}, {}, align {alignment}", all()),
            Opcode::Store { alignment } => {
                format!("store {}, {}, align {alignment}", self.typed(operands[1]), self.typed(operands[0]))
            }
            Opcode::Atomic(op) => format!("atomicrmw {} {} seq_cst", keyword(op), all()),
            Opcode::CompareExchange => format!("cmpxchg {} seq_cst seq_cst", all()),
            Opcode::Call => format!("call {ty} {}({})", self.value(operands[0]), self.operands(&operands[1..])),
            Opcode::Phi => {
                let edge = |edge: &[Value]| format!("[ {}, {} ]", self.value(edge[0]), self.value(edge[1]));
                format!("phi {ty} {}", join(operands.chunks(2), edge))
            }
            Opcode::Branch => format!("br {}", all()),
            Opcode::Switch => {
                let cases: String = operands[2..].chunks(2).map(|case| self.operands(case) + " ").collect();
                format!("switch {} [ {cases}]", self.operands(&operands[..2]))
            }
            Opcode::Return if operands.is_empty() => "ret void".into(),
            Opcode::Return => format!("ret {}", all()),
            Opcode::Unreachable => "unreachable".into(),
            Opcode::Select | Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector => {
                format!("{} {}", keyword(inst.opcode), all())
            }
        }
    }

    fn reference(&self, id: Option<MetadataId>) -> String {
        match id.map(|id| (&self.module.metadata[id], self.nodes[id])) {
            Some((Metadata::String(text), _)) => self.within_room(|| format!("!{}", quoted(text))),
            Some((&Metadata::Value(value), _)) => self.typed(value),
            Some((_, Some(number))) => format!("!{number}"),
            _ => "null".into(),
        }
    }

    fn attributes_and_metadata(&self, out: &mut dyn Write) -> fmt::Result {
        writeln!(out)?;
        for (id, list) in self.module.attributes.items.iter() {
            let spell = |attribute: &Attribute| match attribute {
                Attribute::Text(key, value) => format!("{}={} ", quoted(key), quoted(value)),
                _ => keyword(attribute) + " ",
            };
            writeln!(out, "attributes #{} = {{ {}}}", id.index(), list.iter().map(spell).collect::<String>())?;
        }
        for (name, nodes) in &self.module.named_metadata {
            if nodes.iter().all(|&node| self.nodes[node].is_some()) {
                writeln!(out, "!{name} = !{{{}}}", join(nodes, |&node| self.reference(Some(node))))?;
            }
        }
        for (id, node) in self.module.metadata.items.iter() {
            let (prefix, operands) = match node {
                Metadata::Node(operands) => ("", join(operands, |&operand| self.reference(operand))),
                Metadata::Unique(_, rest) => {
                    ("distinct ", join([&id].into_iter().chain(rest), |&it| self.reference(Some(it))))
                }
                _ => continue,
            };
            writeln!(out, "{} = {prefix}!{{{operands}}}", self.reference(Some(id)))?;
        }
        Ok(())
    }
}
