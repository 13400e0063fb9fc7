//! Pointers: into a variable by indices, and into a buffer or an image by bytes.

use anyhow::{Context, Result, bail};
use spirv::{Decoration, Op};

use super::{Machine, Value, text};
use crate::interpret::arithmetic::{self, Number};
use crate::interpret::buffers::{Memory, OUTPUT};
use crate::scene::Slot;

const COUNTER_PREFIX: &str = "counter.var.";
const ATOMICS: [(Op, &str); 10] = [
    (Op::AtomicIAdd, "add"),
    (Op::AtomicISub, "sub"),
    (Op::AtomicAnd, "and"),
    (Op::AtomicOr, "or"),
    (Op::AtomicXor, "xor"),
    (Op::AtomicSMin, "min"),
    (Op::AtomicSMax, "max"),
    (Op::AtomicUMin, "umin"),
    (Op::AtomicUMax, "umax"),
    (Op::AtomicExchange, "xchg"),
];

#[derive(Clone, Debug)]
pub enum Pointer {
    Variable { id: u32, path: Vec<u32> },
    Bytes(Bytes),
}

#[derive(Clone, Copy, Debug)]
pub struct Bytes {
    slot: Slot,
    is_counter: bool,
    offset: usize,
    ty: u32,
    /// In a matrix, the steps from one column and from one of its lanes to the next, unless they are packed.
    column_step: Option<usize>,
    lane_step: Option<usize>,
}

impl Machine<'_> {
    /// The operands of a decoration of an id, or of one of its members.
    fn decoration(&self, target: &[u32], wanted: Decoration) -> Option<&[u32]> {
        let op = if target.len() == 1 { Op::Decorate } else { Op::MemberDecorate };
        let declarations = self.code.iter().take_while(|it| !it.0.is_type());
        declarations.filter(|it| it.0 == op).find_map(|it| it.1.strip_prefix(target)?.strip_prefix(&[wanted as u32]))
    }

    fn literal(&self, target: &[u32], wanted: Decoration) -> Option<u32> {
        self.decoration(target, wanted)?.first().copied()
    }

    /// A counter has a binding of its own, and is known by its buffer's name.
    fn slot(&self, variable: u32) -> Option<(Slot, bool)> {
        let name = self.code.iter().find(|it| it.0 == Op::Name && it.1[0] == variable).map(|it| text(&it.1[1..]));
        if let Some(buffer) = name.unwrap_or_default().strip_prefix(COUNTER_PREFIX) {
            return Some((self.buffers.named(buffer)?, true));
        }
        let [set, binding] = [Decoration::DescriptorSet, Decoration::Binding].map(|it| self.literal(&[variable], it));
        Some((Slot { set: set?, binding: binding? }, false))
    }

    pub(super) fn allocate(
        &mut self,
        pointer_type: u32,
        id: u32,
        initializer: Option<u32>,
        filler: u64,
    ) -> Result<Value> {
        let ty = self.definition(pointer_type).1[2];
        if let Some((slot, is_counter)) = self.slot(id) {
            return Ok(Value::Pointer(Pointer::Bytes(Bytes {
                slot,
                is_counter,
                offset: 0,
                ty,
                column_step: None,
                lane_step: None,
            })));
        }
        let contents = initializer.map_or_else(|| self.filled(ty, filler), |id| self.value(id).cloned())?;
        self.variables.insert(id, contents);
        Ok(Value::Pointer(Pointer::Variable { id, path: Vec::new() }))
    }

    pub(super) fn pointer(&self, id: u32) -> Result<Pointer> {
        if let Value::Pointer(pointer) = self.value(id)? { Ok(pointer.clone()) } else { bail!("%{id} is no pointer") }
    }

    pub(super) fn is_output(&self, pointer: u32) -> Result<bool> {
        Ok(matches!(self.pointer(pointer)?, Pointer::Bytes(Bytes { slot: OUTPUT, .. })))
    }

    fn memory(&mut self, bytes: Bytes) -> Result<&mut Memory> {
        self.buffers.memory(bytes.slot, bytes.is_counter)
    }

    fn part(&self, mut whole: Bytes, index: u32) -> Result<Bytes> {
        let (op, operands) = self.definition(whole.ty);
        let size = || self.scalar(whole.ty).map(|scalar| scalar.width as usize / 8);
        let (ty, step) = match op {
            Op::TypeStruct => {
                let member = [whole.ty, index];
                let stride = self.literal(&member, Decoration::MatrixStride).map(|stride| stride as usize);
                let is_row_major = self.decoration(&member, Decoration::RowMajor).is_some();
                (whole.column_step, whole.lane_step) = if is_row_major { (None, stride) } else { (stride, None) };
                let offset = self.literal(&member, Decoration::Offset).context("the member has no offset")?;
                return Ok(Bytes { ty: operands[1 + index as usize], offset: whole.offset + offset as usize, ..whole });
            }
            Op::TypeMatrix => (operands[1], whole.column_step.unwrap_or(size()?)),
            Op::TypeVector => (operands[1], whole.lane_step.unwrap_or(size()?)),
            _ => (
                operands[1],
                self.literal(&[whole.ty], Decoration::ArrayStride).context("the array has no stride")? as usize,
            ),
        };
        Ok(Bytes { ty, offset: whole.offset + index as usize * step, ..whole })
    }

    fn load(&mut self, pointer: &Pointer) -> Result<Value> {
        let bytes = match pointer {
            Pointer::Variable { id, path } => return self.cell(*id, path).cloned(),
            Pointer::Bytes(bytes) if self.definition(bytes.ty).0 == Op::TypeImage => {
                return Ok(Value::Pointer(pointer.clone()));
            }
            &Pointer::Bytes(bytes) => bytes,
        };
        if let Ok(parts) = self.part_types(bytes.ty) {
            let parts = (0..parts.len() as u32).map(|index| self.load(&Pointer::Bytes(self.part(bytes, index)?)));
            return parts.collect::<Result<_>>().map(Value::List);
        }
        let scalar = self.scalar(bytes.ty)?;
        Ok(Value::Number(self.memory(bytes)?.load(scalar, bytes.offset)))
    }

    fn cell(&mut self, id: u32, path: &[u32]) -> Result<&mut Value> {
        self.variables.get_mut(&id).and_then(|whole| whole.at(path)).context("the access is out of bounds")
    }

    pub(super) fn store(&mut self, pointer: &Pointer, value: &Value) -> Result<()> {
        match (pointer, value) {
            (Pointer::Variable { id, path }, _) => self.cell(*id, path).map(|cell| *cell = value.clone()),
            (&Pointer::Bytes(bytes), Value::List(parts)) => (0..)
                .zip(parts)
                .try_for_each(|(index, part)| self.store(&Pointer::Bytes(self.part(bytes, index)?), part)),
            (&Pointer::Bytes(bytes), _) => self.memory(bytes)?.store(value.number()?, bytes.offset),
        }
    }

    /// Each component of a texel.
    fn texel(&self, image: u32, at: u32) -> Result<Vec<Pointer>> {
        let Pointer::Bytes(image) = self.pointer(image)? else { bail!("it is no image") };
        let coordinates: Vec<u64> = self.value(at)?.numbers()?.iter().map(|number| number.bits).collect();
        let (ty, bytes) = (self.definition(image.ty).1[1], self.buffers.texel(image.slot, &coordinates)?);
        let size = self.scalar(ty)?.width as usize / 8;
        Ok(bytes.step_by(size).map(|offset| Pointer::Bytes(Bytes { ty, offset, ..image })).collect())
    }

    pub(super) fn write_texel(&mut self, image: u32, at: u32, texel: u32) -> Result<()> {
        let texel = self.value(texel)?.clone();
        self.texel(image, at)?.iter().zip(texel.parts()).try_for_each(|(pointer, part)| self.store(pointer, part))
    }

    /// Carries out an instruction if it is one about memory.
    pub(super) fn access(&mut self, op: Op, ty: u32, operands: &[u32]) -> Result<Option<Value>> {
        let atomic = ATOMICS.iter().find(|row| row.0 == op).map(|row| row.1);
        Ok(Some(match (op, operands) {
            (Op::Load, &[pointer, ..]) => self.load(&self.pointer(pointer)?)?,
            (Op::AccessChain, &[base, ref indices @ ..]) => {
                let step = |pointer, &index| match pointer {
                    Pointer::Variable { id, path } => {
                        Ok(Pointer::Variable { id, path: [path, vec![self.word(index)?]].concat() })
                    }
                    Pointer::Bytes(whole) => self.part(whole, self.word(index)?).map(Pointer::Bytes),
                };
                Value::Pointer(indices.iter().try_fold(self.pointer(base)?, step)?)
            }
            (Op::ImageTexelPointer, &[image, at, _]) => Value::Pointer(self.texel(image, at)?.swap_remove(0)),
            (Op::ImageFetch | Op::ImageRead, &[image, at, ..]) => {
                let mut lanes = self.filled(ty, 0)?.numbers()?;
                for (lane, pointer) in lanes.iter_mut().zip(self.texel(image, at)?) {
                    *lane = self.load(&pointer)?.number()?;
                }
                Value::of_numbers(lanes)
            }
            (Op::AtomicCompareExchange, &[pointer, _, _, _, new, expected]) => {
                let (new, expected) = (self.value(new)?.number()?, self.value(expected)?.number()?);
                self.update(pointer, |old| Ok(if old.bits == expected.bits { new } else { old }))?
            }
            (_, &[pointer, _, _, operand]) if atomic.is_some() => {
                let operand = self.value(operand)?.number()?;
                self.update(pointer, |old| arithmetic::binary(atomic.unwrap_or_default(), old, operand))?
            }
            _ => return Ok(None),
        }))
    }

    /// Gives the old value.
    fn update(&mut self, pointer: u32, change: impl Fn(Number) -> Result<Number>) -> Result<Value> {
        let pointer = self.pointer(pointer)?;
        let old = self.load(&pointer)?;
        self.store(&pointer, &Value::Number(change(old.number()?)?))?;
        Ok(old)
    }
}
