//! Runs one thread of a SPIR-V compute shader, so that its debug information can be read on the way.

mod debugger;
mod memory;
mod operations;

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use spirv::{Op, StorageClass};

use self::memory::Pointer;
use super::arithmetic::{Number, Scalar};
use super::buffers::Buffers;
use super::watches::Watches;
use super::{MAX_BLOCKS, POISON};
use crate::module::instructions;
use crate::scene::Scene;

#[derive(Clone, Debug)]
enum Value {
    Number(Number),
    List(Vec<Value>),
    /// An image is the pointer to its variable.
    Pointer(Pointer),
}

impl Value {
    fn number(&self) -> Result<Number> {
        if let Self::Number(number) = self { Ok(*number) } else { bail!("{self:?} is no number") }
    }

    /// A scalar is its own only part.
    fn parts(&self) -> &[Self] {
        if let Self::List(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    fn numbers(&self) -> Result<Vec<Number>> {
        self.parts().iter().map(Self::number).collect()
    }

    fn of_numbers(numbers: Vec<Number>) -> Self {
        if let [only] = numbers[..] {
            Self::Number(only)
        } else {
            Self::List(numbers.into_iter().map(Self::Number).collect())
        }
    }

    fn at(&mut self, path: &[u32]) -> Option<&mut Self> {
        path.iter().try_fold(
            self,
            |whole, &index| if let Self::List(parts) = whole { parts.get_mut(index as usize) } else { None },
        )
    }
}

/// An opcode and its operands.
type Instruction<'a> = (Op, &'a [u32]);

struct Machine<'a> {
    code: Vec<Instruction<'a>>,
    /// The position of each type, label, string and extended instruction.
    definitions: HashMap<u32, usize>,
    values: HashMap<u32, Value>,
    /// The contents of each variable that is no resource.
    variables: HashMap<u32, Value>,
    buffers: Buffers,
}

/// Runs the shader once, and describes the values that came out wrong.
pub fn run(scene: &Scene, words: &[u32], watches: &mut Watches) -> Result<Vec<String>> {
    let decode = |words: &[u32]| Op::from_u32(words[0] & 0xFFFF).context("unknown opcode");
    let code: Vec<Instruction> =
        instructions(words).map(|words| Ok((decode(words)?, &words[1..]))).collect::<Result<_>>()?;
    let defined = |(position, &(op, operands)): (usize, &Instruction)| match op {
        Op::ExtInst => Some((operands[1], position)),
        _ => {
            (matches!(op, Op::Label | Op::String | Op::ExtInstImport) || op.is_type()).then(|| (operands[0], position))
        }
    };
    let definitions = code.iter().enumerate().filter_map(defined).collect();
    let mut machine =
        Machine { code, definitions, values: HashMap::new(), variables: HashMap::new(), buffers: Buffers::new(scene)? };
    let (mut position, mut label) = (0, 0);
    for _ in 0..MAX_BLOCKS {
        let target = loop {
            let (op, operands) = machine.code[position];
            match (op, operands) {
                (Op::Label, &[own]) => machine.enter(position, std::mem::replace(&mut label, own))?,
                (Op::Return, _) => return Ok(machine.buffers.mistakes()),
                (Op::Branch | Op::BranchConditional | Op::Switch, _) => break machine.target(op, operands)?,
                (Op::Store, &[pointer, _, ..]) if machine.is_output(pointer)? => machine.stop(position, watches)?,
                _ => {}
            }
            machine.step(op, operands).with_context(|| format!("{op:?} {operands:?}"))?;
            position += 1;
        };
        position = machine.definitions[&target];
    }
    bail!("the shader did not finish")
}

impl<'a> Machine<'a> {
    fn definition(&self, id: u32) -> Instruction<'a> {
        self.definitions.get(&id).map_or((Op::Nop, &[]), |&position| self.code[position])
    }

    fn value(&self, id: u32) -> Result<&Value> {
        self.values.get(&id).with_context(|| format!("%{id} has no value"))
    }

    fn word(&self, id: u32) -> Result<u32> {
        Ok(self.value(id)?.number()?.bits as u32)
    }

    /// The types of the parts of a composite.
    fn part_types(&self, ty: u32) -> Result<Vec<u32>> {
        Ok(match self.definition(ty) {
            (Op::TypeVector | Op::TypeMatrix, &[_, part, count]) => vec![part; count as usize],
            (Op::TypeArray, &[_, element, length]) => vec![element; self.word(length)? as usize],
            (Op::TypeStruct, [_, members @ ..]) => members.to_vec(),
            other => bail!("{other:?} has no parts"),
        })
    }

    /// A scalar type, or the one that a vector or matrix is made of.
    fn scalar(&self, ty: u32) -> Result<Scalar> {
        Ok(match self.definition(ty) {
            (Op::TypeBool, _) => Scalar::BOOL,
            (op @ (Op::TypeInt | Op::TypeFloat), &[_, width, ..]) => Scalar { width, is_float: op == Op::TypeFloat },
            _ => self.scalar(self.part_types(ty)?[0])?,
        })
    }

    fn filled(&self, ty: u32, bits: u64) -> Result<Value> {
        Ok(match self.part_types(ty) {
            Ok(parts) => Value::List(parts.into_iter().map(|part| self.filled(part, bits)).collect::<Result<_>>()?),
            Err(_) => Value::Number(Number::new(self.scalar(ty)?, bits)),
        })
    }

    /// Gives all phis of the block at `position` their values at once.
    fn enter(&mut self, position: usize, from: u32) -> Result<()> {
        let phis = self.code[position + 1..].iter().take_while(|(op, _)| *op == Op::Phi);
        let choose = |&(_, operands): &Instruction| {
            let edge = operands[2..].chunks(2).find(|edge| edge[1] == from).context("the phi lacks an edge")?;
            Ok((operands[1], self.value(edge[0])?.clone()))
        };
        let chosen = phis.map(choose).collect::<Result<Vec<_>>>()?;
        self.values.extend(chosen);
        Ok(())
    }

    fn target(&self, op: Op, operands: &[u32]) -> Result<u32> {
        if op == Op::Branch {
            return Ok(operands[0]);
        }
        let tested = self.value(operands[0])?.number()?;
        if op == Op::BranchConditional {
            return Ok(operands[if tested.bits == 1 { 1 } else { 2 }]);
        }
        let size = tested.scalar.width.div_ceil(32) as usize;
        let case = operands[2..]
            .chunks(size + 1)
            .find(|case| Number::new(tested.scalar, literal(&case[..size])).bits == tested.bits);
        Ok(case.map_or(operands[1], |case| case[size]))
    }

    fn step(&mut self, op: Op, operands: &[u32]) -> Result<()> {
        let (ty, id, rest) = match (op, operands) {
            (Op::Store, &[pointer, value, ..]) => {
                return self.store(&self.pointer(pointer)?, &self.value(value)?.clone());
            }
            (Op::ImageWrite, &[image, at, texel, ..]) => return self.write_texel(image, at, texel),
            (Op::ExtInst, _) if self.debug_instruction((op, operands)).is_some() => return Ok(()),
            _ if op.is_type() || op.is_annotation() || op.is_debug() || INERT.contains(&op) => return Ok(()),
            (_, &[ty, id, ref rest @ ..]) => (ty, id, rest),
            _ => bail!("cannot interpret it"),
        };
        let value = match (op, rest) {
            (Op::Constant, words) => self.filled(ty, literal(words))?,
            (Op::ConstantTrue | Op::ConstantFalse | Op::ConstantNull, _) => {
                self.filled(ty, (op == Op::ConstantTrue).into())?
            }
            (Op::Undef, _) => self.filled(ty, POISON)?,
            (Op::Variable, &[class, ref initializer @ ..]) => {
                let is_input = class == StorageClass::Input as u32;
                self.allocate(ty, id, initializer.first().copied(), if is_input { 0 } else { POISON })?
            }
            _ => match self.access(op, ty, rest)? {
                Some(value) => value,
                None => self.compute(op, ty, rest)?,
            },
        };
        self.values.insert(id, value);
        Ok(())
    }
}

/// What changes no value of a lone thread.
const INERT: [Op; 13] = [
    Op::Capability,
    Op::Extension,
    Op::ExtInstImport,
    Op::MemoryModel,
    Op::EntryPoint,
    Op::ExecutionMode,
    Op::Function,
    Op::Label,
    Op::Phi,
    Op::SelectionMerge,
    Op::LoopMerge,
    Op::ControlBarrier,
    Op::MemoryBarrier,
];

fn literal(words: &[u32]) -> u64 {
    words.iter().rfold(0, |bits, &word| bits << 32 | u64::from(word))
}

fn text(words: &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}
