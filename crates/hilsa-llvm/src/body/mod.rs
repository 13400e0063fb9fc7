//! The body of a function: its values, and the calls that everything else is built from.

mod arithmetic;
mod control;
mod handle;
mod memory;
mod varying;

use hilsa_core::op::StageOp;
use hilsa_ir::text::Named;
use hilsa_ir::{Effect, Function, FunctionId, Op, RegionId, Value};
use rustc_hash::FxHashMap;

use crate::intrinsics::{self, Overload};
use crate::text::{Operand, commas, identifier};
use crate::{Printer, Ty};
use memory::Place;

pub struct Body<'p, 'a> {
    printer: &'p mut Printer<'a>,
    allocas: Vec<String>,
    lines: Vec<String>,
    /// How many values and labels have been named.
    names: u32,
    /// Of the block being written.
    label: String,
    /// Every value but the pointers, which are places.
    values: FxHashMap<Value, Operand>,
    places: FxHashMap<Value, Place>,
    targets: FxHashMap<RegionId, control::Targets>,
}

impl<'p, 'a> Body<'p, 'a> {
    pub fn new(printer: &'p mut Printer<'a>) -> Self {
        let (allocas, lines, values, places, targets) = Default::default();
        Self { printer, allocas, lines, names: 0, label: "entry".into(), values, places, targets }
    }

    pub fn function(&mut self, function: &Function) {
        self.block(function, function.body);
    }

    pub fn finish(self) -> String {
        let indent = |line: String| if line.ends_with(':') { format!("{line}\n") } else { format!("  {line}\n") };
        std::iter::once("entry:".to_owned()).chain(self.allocas).chain(self.lines).map(indent).collect()
    }

    pub fn line(&mut self, line: String) {
        self.lines.push(line);
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Writes an instruction, and returns its result.
    fn emit(&mut self, ty: Ty, instruction: String) -> Operand {
        if ty == Ty::Void {
            self.line(instruction);
            return Operand::poison(ty);
        }
        let name = self.fresh("%v");
        self.line(format!("{name} = {instruction}"));
        Operand::new(ty, name)
    }

    /// Calls a function, and declares it.
    fn call(&mut self, name: &str, result: Ty, args: &[Operand], attributes: &str) -> Operand {
        let declare = || format!("declare {result} {name}({}){attributes}", commas(args.iter().map(|arg| &arg.ty)));
        self.printer.declarations.entry(name.to_owned()).or_insert_with(declare);
        self.emit(result.clone(), format!("call {result} {name}({})", commas(args)))
    }

    fn intrinsic(&mut self, name: &str, overloads: &[&Ty], result: Ty, args: &[Operand]) -> Operand {
        let suffix: String = overloads.iter().map(|ty| format!(".{}", ty.mangled())).collect();
        self.call(&identifier('@', &format!("llvm.{name}{suffix}")), result, args, "")
    }

    /// Calls the function that stands for an operation which LLVM lacks. Its name holds all its types.
    fn declared(&mut self, name: &str, result: Ty, args: &[Operand], effect: Effect) -> Operand {
        let types = std::iter::once(&result).filter(|ty| **ty != Ty::Void).chain(args.iter().map(|arg| &arg.ty));
        let suffix: String = types.map(|ty| format!(".{}", ty.mangled())).collect();
        let attributes = match effect {
            Effect::Pure => " nounwind willreturn memory(none)",
            Effect::ReadsConstant | Effect::ReadsMemory => " nounwind willreturn memory(read)",
            Effect::Convergent | Effect::Writes => " convergent nounwind",
        };
        self.call(&identifier('@', &format!("hlsl.{name}{suffix}")), result, args, attributes)
    }

    fn operand(&mut self, function: &Function, value: Value) -> Operand {
        match function[value].op {
            Op::Const(constant) => self.printer.constant(constant),
            Op::Param(index) => Operand::new(self.printer.ty(function[value].ty), format!("%p{index}")),
            _ => self.values[&value].clone(),
        }
    }

    fn operands(&mut self, function: &Function, values: &[Value]) -> Vec<Operand> {
        values.iter().map(|&value| self.operand(function, value)).collect()
    }

    fn inst(&mut self, function: &Function, value: Value) {
        if let Op::Region(region) = function[value].op {
            return self.region(function, region, function.args(value));
        }
        if let Some(place) = self.new_place(function, value) {
            self.places.insert(value, place);
            return;
        }
        let result = self.memory_op(function, value).or_else(|| self.resource_op(function, value));
        let result = result.or_else(|| self.arithmetic(function, value));
        let result = result.unwrap_or_else(|| self.call_for(function, value));
        self.values.insert(value, result);
    }

    /// An operation that is a call: to an import, an intrinsic or a declared function.
    fn call_for(&mut self, function: &Function, value: Value) -> Operand {
        let op = function[value].op;
        let result = self.printer.ty(function[value].ty);
        let args: Vec<_> = function.args(value).iter().flat_map(|&arg| self.argument(function, arg)).collect();
        match (op, intrinsics::find(function, value)) {
            (Op::Call(callee), _) => self.import(callee, result, &args),
            (Op::Stage(StageOp::Discard), _) => {
                self.intrinsic("dx.discard", &[], result, &[Operand::new(Ty::I1, true)])
            }
            (_, Some((name, Overload::None))) => self.intrinsic(name, &[], result, &args),
            (_, Some((name, Overload::Operand))) => self.intrinsic(name, &[&args[0].ty], result, &args),
            (Op::Math(_), None) => self.declared(&format!("math.{}", op.name()), result, &args, op.effect()),
            (_, None) => self.declared(&op.name(), result, &args, op.effect()),
        }
    }

    fn import(&mut self, callee: FunctionId, result: Ty, args: &[Operand]) -> Operand {
        let name = self.printer.function_name(callee, &self.printer.module.functions[callee].name);
        self.call(&name, result, args, " convergent")
    }

    /// What stands for a value of any type in a call that is not to a resource intrinsic.
    fn argument(&mut self, function: &Function, value: Value) -> Vec<Operand> {
        match function[value].op {
            Op::Handle(resource) => vec![self.wrapped_handle(resource, self.values[&value].clone())],
            _ if matches!(self.printer.ty(function[value].ty), Ty::Pointer(_)) => {
                let place = self.place(function, value);
                self.address(place)
            }
            _ => vec![self.operand(function, value)],
        }
    }
}
