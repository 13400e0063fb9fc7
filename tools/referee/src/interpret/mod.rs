//! Runs DXIL from DXC's disassembly, for control flow that dxil-spirv gets wrong or cannot give structure to.
//!
//! It knows what generated programs need: one thread of a compute shader for model 6.6, with buffers. Anything else
//! is an error. What is undefined is [`POISON`], so that it does not pass for a right value.

mod arithmetic;
mod buffers;
mod line;

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use self::arithmetic::{Number, Scalar};
use self::buffers::{Buffers, Handle};
use self::line::Line;
use crate::scene::Scene;

const MOST_STEPS: usize = 10_000_000;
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
    values: HashMap<&'a str, Value>,
    variables: Vec<Vec<u64>>,
    buffers: Buffers,
}

enum Step<'a> {
    Next,
    Jump(&'a str),
    Return,
}

/// Runs the shader once, and describes the values that came out wrong.
pub fn run(scene: &Scene, disassembly: &str) -> Result<Vec<String>> {
    ensure!(scene.groups == [1; 3] && disassembly.contains("NumThreads=(1,1,1)"), "only one thread can be interpreted");
    let mut machine = Machine { values: HashMap::new(), variables: Vec::new(), buffers: Buffers::new(scene)? };
    for global in disassembly.lines().filter(|line| line.starts_with('@')) {
        machine.define_global(Line::new(global)).with_context(|| global.to_owned())?;
    }
    let blocks = blocks(disassembly);
    let (mut previous, mut current, mut steps) = ("", "0", 0);
    loop {
        let block = blocks.get(current).with_context(|| format!("there is no block {current}"))?;
        let (phis, rest) = block.split_at(block.partition_point(|line| line.contains(" = phi ")));
        let chosen = phis.iter().map(|phi| machine.phi(Line::new(phi), previous)).collect::<Result<Vec<_>>>()?;
        machine.values.extend(chosen);
        for text in rest {
            match machine.step(Line::new(text)).with_context(|| (*text).to_owned())? {
                Step::Next => {}
                Step::Jump(label) => previous = std::mem::replace(&mut current, label),
                Step::Return => return Ok(machine.buffers.mistakes()),
            }
        }
        steps += block.len();
        ensure!(steps < MOST_STEPS, "the shader did not finish");
    }
}

/// The instructions of the entry point, by the number of their block.
fn blocks(disassembly: &str) -> HashMap<&str, Vec<&str>> {
    let body = disassembly.split_once("define void @main()").and_then(|(_, rest)| rest.split_once('\n'));
    let (mut blocks, mut label) = (HashMap::<_, Vec<_>>::new(), "0");
    let mut rest = body.map_or("", |(_, body)| body);
    while let Some((line, after)) = rest.split_once('\n').filter(|(line, _)| *line != "}") {
        // The cases of a `switch` have lines of their own.
        let (line, after) = rest.split_once("]\n").filter(|_| line.ends_with('[')).unwrap_or((line, after));
        match line.strip_prefix("; <label>:") {
            Some(number) => label = number.split(' ').next().unwrap_or(number),
            None if line.is_empty() => {}
            None => blocks.entry(label).or_default().push(line),
        }
        rest = after;
    }
    blocks
}

impl<'a> Machine<'a> {
    fn define_global(&mut self, mut line: Line<'a>) -> Result<()> {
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
        let pointer = self.allocate(cells);
        self.values.insert(name, pointer);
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

    fn step(&mut self, mut line: Line<'a>) -> Result<Step<'a>> {
        let name = line.result();
        let value = match line.word()? {
            "ret" => return Ok(Step::Return),
            "br" if line.peek() == "label" => return line.label().map(Step::Jump),
            "br" => {
                let (condition, then, otherwise) = (self.typed(&mut line)?, line.label()?, line.label()?);
                return Ok(Step::Jump(if condition.bits()? == 1 { then } else { otherwise }));
            }
            "switch" => return self.switch(line).map(Step::Jump),
            "store" => {
                let (value, pointer) = (self.typed(&mut line)?, self.typed(&mut line)?);
                *self.cell(&pointer).context("the store is out of bounds")? = value.bits()?;
                return Ok(Step::Next);
            }
            opcode => self.compute(opcode, &mut line)?,
        };
        self.values.extend(name.map(|name| (name, value)));
        Ok(Step::Next)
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
        let arguments = self.typed_until(")", line)?;
        let (opcode, arguments) = arguments.split_first().context("only `dx.op` functions can be called")?;
        let mut name = callee.split('.').skip(2);
        let (class, overload) = (name.next().unwrap_or_default(), Scalar::named(name.next().unwrap_or_default()));
        if let Some(result) = self.buffers.call(class, overload, arguments) {
            return result;
        }
        let numbers = arguments.iter().map(Value::number).collect::<Result<Vec<_>>>()?;
        arithmetic::intrinsic(opcode.bits()?, &numbers).map(Value::Number)
    }

    /// The operands of a `getelementptr`, as an instruction or as a constant.
    fn element(&self, line: &mut Line<'a>) -> Result<Value> {
        let is_constant = line.eat("(");
        let (_, array, _, index) = (line.ty()?, self.typed(line)?, self.typed(line)?, self.typed(line)?);
        ensure!(!is_constant || line.eat(")"), "the array is not flat");
        let Value::Pointer { variable, index: 0 } = array else { bail!("{array:?} is no array") };
        Ok(Value::Pointer { variable, index: index.bits()? as usize })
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
            name if name.starts_with(['%', '@']) => self.values.get(name).cloned().context("a value is not defined"),
            literal => Number::parse(scalar, literal).map(Value::Number),
        }
    }
}
