//! Runs DXIL from DXC's disassembly, for control flow that dxil-spirv gets wrong or cannot give structure to.
//!
//! It knows what generated programs need: one group of a compute shader for model 6.6, as one wave, with buffers and
//! the texels of textures. Anything else is an error. What is undefined is [`POISON`], so that it does not pass for a
//! right value.

mod arithmetic;
mod blocks;
mod buffers;
mod debugger;
mod line;
mod spirv;
mod watches;
mod waves;

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use self::arithmetic::{Number, Scalar};
use self::blocks::{Blocks, Place};
use self::buffers::{Buffers, Handle, OUTPUT};
use self::debugger::Debugger;
use self::line::Line;
pub use self::spirv::run as debug_spirv;
pub use self::watches::Watches;
use crate::scene::Scene;

const MAX_BLOCKS: usize = 100_000;
const POISON: u64 = u64::from_le_bytes([crate::values::POISON; 8]);

#[derive(Clone, Debug)]
enum Value {
    Number(Number),
    List(Vec<Value>),
    /// An element of a variable. DXIL's arrays are flat.
    Pointer {
        variable: usize,
        index: usize,
    },
    Handle(Handle),
}

impl Value {
    fn number(&self) -> Result<Number> {
        if let Self::Number(number) = self { Ok(*number) } else { bail!("{self:?} is no number") }
    }

    fn bits(&self) -> Result<u64> {
        self.number().map(|number| number.bits)
    }

    fn part(&self, index: usize) -> Result<&Self> {
        let part = if let Self::List(parts) = self { parts.get(index) } else { None };
        part.with_context(|| format!("{self:?} has no part {index}"))
    }
}

struct Machine<'a> {
    /// For each thread.
    values: Vec<HashMap<&'a str, Value>>,
    /// The threads that run the current block, and the one whose turn it is.
    active: Vec<usize>,
    thread: usize,
    variables: Vec<Vec<u64>>,
    buffers: Buffers,
    debugger: Option<Debugger<'a>>,
    /// Whether the current instruction has written to `u0`.
    has_output: bool,
}

/// A thread that has not returned.
struct Position<'a> {
    place: Place,
    previous: &'a str,
    block: &'a str,
}

/// Runs the shader once, and describes the values that came out wrong.
pub fn run(scene: &Scene, disassembly: &str) -> Result<Vec<String>> {
    Ok(run_dxil(scene, disassembly, None, &mut Watches::new("", false))?.buffers.mistakes())
}

/// The same under a debugger, for a shader of one thread. The watches say afterwards what it showed.
pub fn debug_dxil(scene: &Scene, disassembly: &str, watches: &mut Watches) -> Result<Vec<String>> {
    let disassembly = debugger::without_attachments(disassembly);
    // Only with an instruction for each assignment can PIX be exact.
    if watches.is_complete {
        let (moved, mut again) = (debugger::as_instrumented(&disassembly), watches.clone());
        run_dxil(scene, &moved, Some(Debugger::new(&moved)), &mut again)?;
        if let mistakes @ [_, ..] = &again.mistakes()[..] {
            bail!("as PIX instruments it:\n{}", mistakes.join("\n"));
        }
    }
    Ok(run_dxil(scene, &disassembly, Some(Debugger::new(&disassembly)), watches)?.buffers.mistakes())
}

fn run_dxil<'a>(
    scene: &Scene,
    disassembly: &'a str,
    debugger: Option<Debugger<'a>>,
    watches: &mut Watches,
) -> Result<Machine<'a>> {
    let threads = disassembly.split_once("NumThreads=(").and_then(|(_, rest)| rest.split_once(",1,1)")?.0.parse().ok());
    let threads = threads.filter(|&count| count <= 32 && scene.groups == [1; 3]);
    let threads: usize = threads.context("only one row of up to 32 threads can be interpreted")?;
    let (values, buffers) = (vec![HashMap::new(); threads], Buffers::new(scene)?);
    let mut machine =
        Machine { values, active: Vec::new(), thread: 0, variables: Vec::new(), buffers, debugger, has_output: false };
    for global in disassembly.lines().filter(|line| line.starts_with('@')) {
        machine.define_global(global).with_context(|| global.to_owned())?;
    }
    let blocks = Blocks::new(disassembly);
    let start = |_| Some(Position { place: Place::new(), previous: "", block: blocks::ENTRY });
    let mut positions: Vec<_> = (0..threads).map(start).collect();
    for _ in 0..MAX_BLOCKS {
        let Some(first) = positions.iter().flatten().min_by_key(|position| &position.place) else {
            return Ok(machine);
        };
        let is_first = |&thread: &usize| positions[thread].as_ref().is_some_and(|it| it.place == first.place);
        machine.active = (0..threads).filter(is_first).collect();
        machine.run_block(&blocks, first.block, &mut positions, watches)?;
    }
    bail!("the shader did not finish")
}

impl<'a> Machine<'a> {
    /// The active threads take each instruction together.
    fn run_block(
        &mut self,
        blocks: &Blocks<'a>,
        label: &'a str,
        positions: &mut [Option<Position<'a>>],
        watches: &mut Watches,
    ) -> Result<()> {
        let (block, active) = (blocks.instructions(label)?, self.active.clone());
        let (phis, rest) = block.split_at(block.partition_point(|line| line.contains(" = phi ")));
        for &thread in &active {
            self.thread = thread;
            let previous = positions[thread].take().map_or("", |position| position.previous);
            let chosen = phis.iter().map(|phi| self.phi(Line::new(phi), previous)).collect::<Result<Vec<_>>>()?;
            self.values[thread].extend(chosen);
        }
        for text in rest {
            if text.contains("@llvm.dbg.") {
                self.debug_call(text).with_context(|| (*text).to_owned())?;
                continue;
            }
            let line = Line::new(text);
            for &thread in &active {
                self.thread = thread;
                if let Some(block) = self.step(line.clone()).with_context(|| (*text).to_owned())? {
                    positions[thread] = Some(Position { place: blocks.place(label, block), previous: label, block });
                }
            }
            if let (true, Some(debugger)) = (std::mem::take(&mut self.has_output), &self.debugger) {
                debugger.stop(text, &self.variables, watches)?;
            }
        }
        Ok(())
    }

    fn define_global(&mut self, text: &'a str) -> Result<()> {
        let mut line = Line::new(text);
        let name = line.word()?;
        while !matches!(line.word()?, "global" | "constant") {}
        let (scalar, length) = line.ty()?;
        let cells = match line.peek() {
            "align" => vec![POISON; length],
            "zeroinitializer" => vec![0; length],
            _ => match self.value(&mut line, scalar)? {
                Value::List(elements) => elements.iter().map(Value::bits).collect::<Result<_>>()?,
                single => vec![single.bits()?; length],
            },
        };
        let shared = text.contains(" addrspace(3) ").then(|| self.allocate(cells.clone()));
        for thread in 0..self.values.len() {
            let pointer = shared.clone().unwrap_or_else(|| self.allocate(cells.clone()));
            self.values[thread].insert(name, pointer);
        }
        Ok(())
    }

    fn allocate(&mut self, cells: Vec<u64>) -> Value {
        self.variables.push(cells);
        Value::Pointer { variable: self.variables.len() - 1, index: 0 }
    }

    fn cell(&mut self, pointer: &Value) -> Option<&mut u64> {
        let Value::Pointer { variable, index } = *pointer else { return None };
        self.variables[variable].get_mut(index)
    }

    fn phi(&self, mut line: Line<'a>, previous: &str) -> Result<(&'a str, Value)> {
        let [name, _, _] = [line.word()?, line.word()?, line.word()?];
        let (scalar, _) = line.ty()?;
        loop {
            let [_, value, block, _] = [line.word()?, line.word()?, line.word()?, line.word()?];
            if block[1..] == *previous {
                return Ok((name, self.value(&mut Line::new(value), scalar)?));
            }
        }
    }

    /// Gives the block that the instruction jumps to, if it does.
    fn step(&mut self, mut line: Line<'a>) -> Result<Option<&'a str>> {
        let name = line.result();
        let value = match line.word()? {
            "ret" => return Ok(None),
            "br" if line.peek() == "label" => return line.label().map(Some),
            "br" => {
                let (condition, then, otherwise) = (self.typed(&mut line)?, line.label()?, line.label()?);
                return Ok(Some(if condition.bits()? == 1 { then } else { otherwise }));
            }
            "switch" => return self.switch(line).map(Some),
            "store" => {
                let (value, pointer) = (self.typed(&mut line)?, self.typed(&mut line)?);
                *self.cell(&pointer).context("the store is out of bounds")? = value.bits()?;
                return Ok(None);
            }
            opcode => self.compute(opcode, &mut line)?,
        };
        self.values[self.thread].extend(name.map(|name| (name, value)));
        Ok(None)
    }

    fn switch(&self, mut line: Line<'a>) -> Result<&'a str> {
        let (selector, default, _) = (self.typed(&mut line)?.bits()?, line.label()?, line.word()?);
        while !line.peek().is_empty() {
            let (case, label) = (self.typed(&mut line)?.bits()?, line.label()?);
            if case == selector {
                return Ok(label);
            }
        }
        Ok(default)
    }

    fn compute(&mut self, opcode: &str, line: &mut Line<'a>) -> Result<Value> {
        let number = match opcode {
            "alloca" => return Ok(self.allocate(vec![POISON; line.ty()?.1])),
            "getelementptr" => return self.element(line),
            "extractvalue" => return self.typed(line)?.part(line.word()?.parse()?).cloned(),
            "select" => {
                let (condition, then, otherwise) = (self.typed(line)?, self.typed(line)?, self.typed(line)?);
                return Ok(if condition.bits()? == 1 { then } else { otherwise });
            }
            "bitcast" if line.mentions_pointer() => return self.typed(line),
            "call" => return self.call(line),
            "load" => {
                let ((scalar, _), pointer) = (line.ty()?, self.typed(line)?);
                Number::new(scalar, self.cell(&pointer).map_or(POISON, |cell| *cell))
            }
            "atomicrmw" => {
                let (operation, pointer, operand) = (line.word()?, self.typed(line)?, self.typed(line)?.number()?);
                let cell = self.cell(&pointer).context("the atomic operation is out of bounds")?;
                let old = Number::new(operand.scalar, *cell);
                *cell = arithmetic::binary(operation, old, operand)?.bits;
                old
            }
            "cmpxchg" => {
                let (pointer, expected, new) =
                    (self.typed(line)?, self.typed(line)?.number()?, self.typed(line)?.bits()?);
                let cell = self.cell(&pointer).context("the atomic operation is out of bounds")?;
                let old = Number::new(expected.scalar, *cell);
                let is_equal = arithmetic::compare("eq", old, expected)?;
                *cell = if is_equal.bits == 1 { new } else { old.bits };
                return Ok(Value::List(vec![Value::Number(old), Value::Number(is_equal)]));
            }
            _ => {
                let operation = if opcode.ends_with("cmp") { line.word()? } else { opcode };
                let first = self.typed(line)?.number()?;
                if line.eat("to") {
                    arithmetic::convert(operation, first, line.ty()?.0)?
                } else if opcode.ends_with("cmp") {
                    arithmetic::compare(operation, first, self.value(line, first.scalar)?.number()?)?
                } else {
                    arithmetic::binary(operation, first, self.value(line, first.scalar)?.number()?)?
                }
            }
        };
        Ok(Value::Number(number))
    }

    fn call(&mut self, line: &mut Line<'a>) -> Result<Value> {
        let (_, callee, _) = (line.ty()?, line.word()?, line.word()?);
        if callee.starts_with("@llvm.lifetime") {
            return Ok(Value::List(Vec::new()));
        }
        let arguments = self.typed_until(")", &mut line.clone())?;
        let (opcode, arguments) = arguments.split_first().context("only `dx.op` functions can be called")?;
        let mut name = callee.split('.').skip(2);
        let (class, overload) = (name.next().unwrap_or_default(), Scalar::named(name.next().unwrap_or_default()));
        self.has_output =
            class.ends_with("Store") && matches!(arguments, [Value::Handle(Handle { slot: OUTPUT, .. }), ..]);
        if let Some(result) = self.buffers.call(class, overload, arguments) {
            return result;
        }
        let numbers = |values: &[Value]| values.iter().map(Value::number).collect::<Result<Vec<_>>>();
        match class {
            "flattenedThreadIdInGroup" => Ok(Value::Number(Number::new(Scalar::I32, self.thread as u64))),
            "barrier" => {
                ensure!(
                    self.active.len() == self.values.len(),
                    "only the threads {:?} are at the barrier",
                    self.active
                );
                Ok(Value::List(Vec::new()))
            }
            _ if class.starts_with("wave") => {
                let (own, mut lanes) = (self.thread, Vec::new());
                for lane in self.active.clone() {
                    self.thread = lane;
                    lanes.push((lane, numbers(&self.typed_until(")", &mut line.clone())?[1..])?));
                }
                self.thread = own;
                waves::call(opcode.bits()?, own, &lanes)
            }
            _ => arithmetic::intrinsic(opcode.bits()?, &numbers(arguments)?).map(Value::Number),
        }
    }

    /// The operands of a `getelementptr`, as an instruction or as a constant.
    fn element(&self, line: &mut Line<'a>) -> Result<Value> {
        let is_constant = line.eat("(");
        let is_array = line.peek() == "[";
        let (_, base, first) = (line.ty()?, self.typed(line)?, self.typed(line)?);
        let step = if is_array { self.typed(line)? } else { first };
        ensure!(!is_constant || line.eat(")"), "the array is not flat");
        let Value::Pointer { variable, index } = base else { bail!("{base:?} is no pointer") };
        Ok(Value::Pointer { variable, index: index + step.bits()? as usize })
    }

    fn typed(&self, line: &mut Line<'a>) -> Result<Value> {
        let (scalar, _) = line.ty()?;
        self.value(line, scalar)
    }

    fn typed_until(&self, close: &str, line: &mut Line<'a>) -> Result<Vec<Value>> {
        std::iter::from_fn(|| (!line.eat(close)).then(|| self.typed(line))).collect()
    }

    fn value(&self, line: &mut Line<'a>, scalar: Scalar) -> Result<Value> {
        match line.word()? {
            "getelementptr" => self.element(line),
            "{" => self.typed_until("}", line).map(Value::List),
            "[" => self.typed_until("]", line).map(Value::List),
            "zeroinitializer" => Ok(Value::List(vec![Value::Number(Number::new(Scalar::I32, 0)); 4])),
            name if name.starts_with(['%', '@']) => {
                self.values[self.thread].get(name).cloned().context("a value is not defined")
            }
            literal => Number::parse(scalar, literal).map(Value::Number),
        }
    }
}
