//! A scene's buffers and textures, and the `dx.op` functions that reach them.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, bail};

use super::Value;
use super::arithmetic::{self, Number, Scalar};
use crate::scene::{Annotation, Contents, Scene, Slot};
use crate::values::POISON;

const REGISTER_CLASSES: [char; 3] = ['t', 'u', 'b'];
const ATOMICS: [&str; 9] = ["add", "and", "or", "xor", "min", "max", "umin", "umax", "xchg"];
/// DXIL's kinds of resource that hold texels, with the number of coordinates of each.
const TYPED: [(u64, usize); 6] = [(1, 1), (2, 2), (4, 3), (6, 2), (7, 3), (10, 1)];
const STRUCTURED_BUFFER: u64 = 12;
const ROW: usize = 16;
/// That of `u0`. A debugger stops at each store to it.
pub const OUTPUT: Slot = Slot { set: 0, binding: 300 };

#[derive(Clone, Copy, Debug)]
pub struct Handle {
    pub slot: Slot,
    kind: u64,
    /// The bytes from one index to the next.
    stride: usize,
}

pub struct Memory {
    contents: Contents,
    bytes: Vec<u8>,
}

impl Memory {
    fn new(contents: Contents) -> Self {
        let mut bytes = contents.initial.to_bytes();
        bytes.resize(contents.size(), POISON);
        Self { contents, bytes }
    }

    /// Outside the buffer it gives zero.
    pub fn load(&self, scalar: Scalar, at: usize) -> Number {
        let bytes = self.bytes.get(at..at + scalar.width as usize / 8).unwrap_or_default();
        Number::new(scalar, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    pub fn store(&mut self, number: Number, at: usize) -> Result<()> {
        let size = number.scalar.width as usize / 8;
        let place = self.bytes.get_mut(at..at + size).context("the store is out of bounds")?;
        place.copy_from_slice(&number.bits.to_le_bytes()[..size]);
        Ok(())
    }
}

struct Buffer {
    declaration: Annotation,
    memory: Memory,
    counter: Option<Memory>,
    texel_size: usize,
    extents: [u32; 3],
}

pub struct Buffers(BTreeMap<Slot, Buffer>);

impl Buffers {
    pub fn new(scene: &Scene) -> Result<Self> {
        let buffers = scene.resources.iter().map(|resource| {
            let memory = |initial, expected| {
                Contents::of(&resource.annotation, initial, expected).map(|mut all| all.pop().map(Memory::new))
            };
            let buffer = Buffer {
                declaration: resource.annotation.clone(),
                memory: memory("in:", "out:")?.context("the resource needs `in:` or `out:` values")?,
                counter: memory("counter-in:", "counter-out:")?,
                texel_size: resource.annotation.format()?.1,
                extents: resource.annotation.counts("size:")?,
            };
            Ok((resource.slot, buffer))
        });
        buffers.collect::<Result<_>>().map(Self)
    }

    pub fn mistakes(&self) -> Vec<String> {
        let memories = self.0.values().flat_map(|buffer| [&buffer.memory].into_iter().chain(&buffer.counter));
        memories.flat_map(|memory| memory.contents.mistakes(&memory.bytes)).collect()
    }

    pub fn named(&self, name: &str) -> Option<Slot> {
        self.0.iter().find(|(_, buffer)| buffer.declaration.words().any(|word| word == name)).map(|(&slot, _)| slot)
    }

    pub fn memory(&mut self, slot: Slot, is_counter: bool) -> Result<&mut Memory> {
        let buffer = self.0.get_mut(&slot).context("the test gives no data for this register")?;
        if is_counter {
            buffer.counter.as_mut().context("the test gives the buffer no counter")
        } else {
            Ok(&mut buffer.memory)
        }
    }

    /// Where the bytes of a texel are.
    pub fn texel(&self, slot: Slot, coordinates: &[u64]) -> Result<Range<usize>> {
        let Buffer { texel_size, extents, .. } =
            self.0.get(&slot).context("the test gives no data for this register")?;
        let index = coordinates.iter().zip(extents).rfold(0, |outer, (&at, &extent)| outer * u64::from(extent) + at);
        Ok(index as usize * texel_size..(index as usize + 1) * texel_size)
    }

    /// Carries out a `dx.op` function, if it is one about resources.
    pub fn call(&mut self, class: &str, overload: Scalar, arguments: &[Value]) -> Option<Result<Value>> {
        match arguments {
            [binding, register, _] if class == "createHandleFromBinding" => Some(create_handle(binding, register)),
            &[Value::Handle(handle), ref rest @ ..] => Some(self.access(class, overload, handle, rest)),
            _ => None,
        }
    }

    fn access(&mut self, class: &str, scalar: Scalar, handle: Handle, arguments: &[Value]) -> Result<Value> {
        let buffer = self.0.get_mut(&handle.slot).context("the test gives no data for this register")?;
        let size = scalar.width as usize / 8;
        let axes = |kind| TYPED.iter().find(|row| row.0 == kind).map(|row| row.1);
        let [width, height, _] = buffer.extents.map(|extent| extent as usize);
        let steps = match axes(handle.kind) {
            Some(count) => [1, width, width * height][..count].iter().map(|step| step * handle.stride).collect(),
            None if handle.kind == STRUCTURED_BUFFER => vec![handle.stride, 1],
            None => vec![1],
        };
        let address = |coordinates: &[Value]| -> Result<usize> {
            coordinates.iter().zip(&steps).map(|(coordinate, step)| Ok(coordinate.bits()? as usize * step)).sum()
        };
        // Of a load, only the components in its mask are defined.
        let load = |start: usize, count: usize, mask: u64| {
            let component = |lane: usize| match mask >> lane & 1 {
                1 => buffer.memory.load(scalar, start + lane * size),
                _ => Number::new(scalar, super::POISON),
            };
            Value::List((0..count).map(component).map(Value::Number).collect())
        };
        let in_texel = if axes(handle.kind).is_some() { (1 << (handle.stride / size)) - 1 } else { u64::MAX };
        Ok(match (class, arguments) {
            ("annotateHandle", [properties]) => {
                let kind = properties.part(0)?.bits()? & 0xFF;
                let stride =
                    if axes(kind).is_some() { buffer.texel_size } else { properties.part(1)?.bits()? as usize };
                Value::Handle(Handle { kind, stride, ..handle })
            }
            ("cbufferLoadLegacy", [row]) => load(row.bits()? as usize * ROW, ROW / size, u64::MAX),
            ("bufferLoad", at) | ("textureLoad", [_, at @ .., _, _, _]) => load(address(at)?, 4, in_texel),
            ("rawBufferLoad", [at @ .., mask, _]) => load(address(at)?, 4, mask.bits()?),
            ("bufferStore" | "textureStore", [at @ .., x, y, z, w, mask])
            | ("rawBufferStore", [at @ .., x, y, z, w, mask, _]) => {
                for (lane, component) in [x, y, z, w].into_iter().enumerate() {
                    if (mask.bits()? & in_texel) >> lane & 1 == 1 {
                        buffer.memory.store(component.number()?, address(at)? + lane * size)?;
                    }
                }
                Value::List(Vec::new())
            }
            ("atomicBinOp", [operation, at @ .., operand]) => {
                let (at, operation) = (address(at)?, ATOMICS[operation.bits()? as usize]);
                let old = buffer.memory.load(scalar, at);
                buffer.memory.store(arithmetic::binary(operation, old, operand.number()?)?, at)?;
                Value::Number(old)
            }
            ("atomicCompareExchange", [at @ .., expected, new]) => {
                let old = buffer.memory.load(scalar, address(at)?);
                buffer.memory.store(if old.bits == expected.bits()? { new.number()? } else { old }, address(at)?)?;
                Value::Number(old)
            }
            ("bufferUpdateCounter", [direction]) => {
                let counter = buffer.counter.as_mut().context("the test gives the buffer no counter")?;
                let (old, step) = (counter.load(Scalar::I32, 0), direction.number()?.signed());
                let new = Number::new(Scalar::I32, old.bits.wrapping_add_signed(step));
                counter.store(new, 0)?;
                Value::Number(if step > 0 { old } else { new })
            }
            _ => bail!("cannot interpret `{class}`"),
        })
    }
}

fn create_handle(binding: &Value, register: &Value) -> Result<Value> {
    let (space, class) = (binding.part(2)?.bits()?, binding.part(3)?.bits()?);
    let class = REGISTER_CLASSES.get(class as usize).context("samplers cannot be interpreted")?;
    let slot = Slot::of_register(*class, register.bits()? as u32, space as u32).context("unknown register class")?;
    Ok(Value::Handle(Handle { slot, kind: 0, stride: 1 }))
}
