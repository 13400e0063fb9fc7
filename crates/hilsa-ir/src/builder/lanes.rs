//! Gives every rearrangement of a short vector's components its shortest form.
//!
//! `Construct`, `Insert` and `Shuffle` are all taken apart into where each lane comes from, and put together again:
//!
//! ```text
//! %a = extract 2 %v
//! %b = extract 0 %v          =>    %c = shuffle 2 0 %v
//! %c = construct %a, %b
//! ```

use smallvec::SmallVec;

use super::Builder;
use crate::{ConstId, Op, TypeId, Value, Values};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Constant(ConstId),
    Scalar(Value),
    /// A component of a vector that was not itself put together from others.
    Of(Value, u8),
}

type Lanes = SmallVec<[Lane; 4]>;

impl Builder<'_> {
    #[inline(never)]
    pub(super) fn regroup(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let lanes = &mut [Lane::Scalar(args[0]); 4][..ty.lanes().into()];
        for (position, lane) in (0..).zip(&mut *lanes) {
            let (part, position) = self.source_of_lane(op, args, position);
            *lane = self.lane_of(part, position);
        }
        self.as_constant(ty, lanes)
            .or_else(|| self.as_shuffle(ty, lanes))
            .or_else(|| self.as_insert(ty, lanes))
            .unwrap_or_else(|| self.as_construct(ty, lanes))
    }

    pub(super) fn component(&mut self, vector: Value, lane: u8) -> Value {
        let lane = self.lane_of(vector, lane);
        self.lane_value(lane)
    }

    fn lane_of(&mut self, value: Value, lane: u8) -> Lane {
        let inst = self.function[value];
        match inst.op {
            Op::Const(constant) if inst.ty.is_scalar() => Lane::Constant(constant),
            Op::Const(constant) => Lane::Constant(self.pool.constant_part(constant, lane.into())),
            Op::Extract(index) if self.type_of(self.function.args(value)[0]).is_short_vector() => {
                Lane::Of(self.function.args(value)[0], index as u8)
            }
            _ if inst.ty.is_scalar() => Lane::Scalar(value),
            Op::Construct | Op::Insert(_) | Op::Shuffle(_) => {
                let (part, lane) = self.source_of_lane(inst.op, self.function.args(value), lane);
                self.lane_of(part, lane)
            }
            _ => Lane::Of(value, lane),
        }
    }

    /// The operand that a lane of the result comes from, and its lane there.
    #[inline(always)]
    fn source_of_lane(&self, op: Op, args: &[Value], lane: u8) -> (Value, u8) {
        let mut position = match op {
            Op::Insert(index) if index == lane.into() => return (args[1], 0),
            Op::Shuffle(picks) => picks[usize::from(lane)],
            _ => lane,
        };
        for &arg in args {
            let width = self.width(arg);
            if position < width {
                return (arg, position);
            }
            position -= width;
        }
        panic!("{op:?} has no lane {lane}")
    }

    fn width(&self, short: Value) -> u8 {
        self.type_of(short).lanes() as u8
    }

    fn lane_value(&mut self, lane: Lane) -> Value {
        match lane {
            Lane::Constant(constant) => self.constant(constant),
            Lane::Scalar(value) => value,
            Lane::Of(vector, index) => {
                self.emit_as_is(Op::Extract(index.into()), TypeId::scalar(self.type_of(vector).component()), &[vector])
            }
        }
    }

    fn as_constant(&mut self, ty: TypeId, lanes: &[Lane]) -> Option<Value> {
        let constant = |lane: &Lane| if let Lane::Constant(constant) = *lane { Some(constant) } else { None };
        let parts = &mut [constant(&lanes[0])?; 4][..lanes.len()];
        for (part, lane) in parts.iter_mut().zip(lanes) {
            *part = constant(lane)?;
        }
        let whole = self.pool.composite(ty, parts);
        Some(self.constant(whole))
    }

    /// One or two vectors can supply all lanes; the constant lanes together count as a vector.
    fn as_shuffle(&mut self, ty: TypeId, lanes: &[Lane]) -> Option<Value> {
        let (mut sources, mut picks) = (Values::new(), [0; 4]);
        for (position, &lane) in lanes.iter().enumerate() {
            let (vector, index) = match lane {
                Lane::Scalar(_) => return None,
                Lane::Of(vector, index) => (vector, index),
                Lane::Constant(filler) => {
                    let filled = |&lane| if matches!(lane, Lane::Constant(_)) { lane } else { Lane::Constant(filler) };
                    (self.as_constant(ty, &lanes.iter().map(filled).collect::<Lanes>())?, position as u8)
                }
            };
            let is_constant = |value| self.function.constant(value).is_some();
            let is_same = |&source: &Value| source == vector || is_constant(source) && is_constant(vector);
            let source = sources.iter().position(is_same).unwrap_or(sources.len());
            if source == sources.len() {
                sources.push(vector);
            }
            picks[position] = index + if source == 0 { 0 } else { self.width(sources[0]) };
        }
        match sources[..] {
            [only] if self.type_of(only) == ty && picks[..lanes.len()] == [0, 1, 2, 3][..lanes.len()] => Some(only),
            [_] | [_, _] => Some(self.emit_as_is(Op::Shuffle(picks), ty, &sources)),
            _ => None,
        }
    }

    /// All lanes but one are those of a vector, in place.
    fn as_insert(&mut self, ty: TypeId, lanes: &[Lane]) -> Option<Value> {
        let base = lanes.iter().find_map(|lane| match *lane {
            Lane::Of(vector, _) if self.type_of(vector) == ty => Some(vector),
            _ => None,
        })?;
        let mut changed = (0..).zip(lanes).filter(|&(position, &lane)| lane != Lane::Of(base, position));
        let (Some((position, &lane)), None) = (changed.next(), changed.next()) else { return None };
        let part = self.lane_value(lane);
        Some(self.emit_as_is(Op::Insert(position.into()), ty, &[base, part]))
    }

    fn as_construct(&mut self, ty: TypeId, lanes: &[Lane]) -> Value {
        let runs = lanes.chunk_by(|a, b| matches!((a, b), (Lane::Of(left, _), Lane::Of(right, _)) if left == right));
        let parts: Values = runs
            .map(|run| match *run {
                [lane] => self.lane_value(lane),
                _ => self.as_shuffle(TypeId::vector(ty.component(), run.len() as u16), run).expect("one source"),
            })
            .collect();
        self.emit_as_is(Op::Construct, ty, &parts)
    }
}
