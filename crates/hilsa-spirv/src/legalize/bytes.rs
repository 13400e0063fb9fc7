//! Accesses to byte-address buffers, which SPIR-V sees as arrays of 32-bit words.

use hilsa_core::Scalar;
use hilsa_core::op::{AtomicOp, BinaryOp, UnaryOp};
use hilsa_ir::{Builder, Op, Space, TypeId, Value, Values};

use super::Native;

#[derive(Clone, Copy)]
pub(super) struct Bytes {
    pub words: Words,
    pub offset: Value,
}

#[derive(Clone, Copy)]
pub(super) enum Words {
    Buffer {
        handle: Value,
        space: Space,
    },
    /// A pointer to an array of `uint4`.
    Rows(Value),
}

/// Rewrites a load, store or atomic, and gives its result if it has one.
pub(super) fn access(b: &mut Builder, op: Op, ty: TypeId, args: &[Value]) -> Option<Value> {
    let bytes = Bytes::at(b, args[0]);
    match op {
        Op::Atomic(op) => Some(bytes.atomic(b, op, ty, &args[1..])),
        Op::Load => Some(bytes.load(b, ty)),
        _ => {
            bytes.store(b, args[1]);
            None
        }
    }
}

/// How many operations deep an offset is searched for a factor of four.
const OFFSET_DEPTH: u8 = 4;

fn is_multiple_of_four(b: &Builder, value: Value, depth: u8) -> bool {
    if let Some(number) = b.as_number(value) {
        return number.bits() % 4 == 0;
    }
    let is_so = |&operand: &Value| depth > 0 && is_multiple_of_four(b, operand, depth - 1);
    match (b.function[value].op, b.function.args(value)) {
        (Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or), operands) => operands.iter().all(is_so),
        (Op::Binary(BinaryOp::Mul | BinaryOp::And), operands) => operands.iter().any(is_so),
        (Op::Binary(BinaryOp::Shl), &[_, amount]) => b.as_number(amount).is_some_and(|amount| amount.bits() >= 2),
        (Op::Convert, [source]) => b.type_of(*source).component().is_integer() && is_so(source),
        _ => false,
    }
}

impl Bytes {
    fn at(b: &mut Builder, pointer: Value) -> Self {
        let (root, lanes) = b.function.pointer_path(pointer);
        let (handle, mut offset) = (b.function.args(root)[0], b.function.args(root)[1]);
        let (space, pointee) = b.pool.pointee(b.type_of(pointer));
        for lane in lanes {
            let lane = b.convert(lane, Scalar::U32);
            let distance = b.binary_int(BinaryOp::Mul, lane, pointee.component().bytes().into());
            offset = b.binary(BinaryOp::Add, offset, distance);
        }
        Self { words: Words::Buffer { handle, space }, offset }
    }

    pub fn after(self, b: &mut Builder, distance: u32) -> Self {
        Self { offset: b.binary_int(BinaryOp::Add, self.offset, distance.into()), ..self }
    }

    /// A pointer to the `position`th word of this type from the offset on.
    fn word(self, b: &mut Builder, word: Scalar, position: usize) -> Value {
        let first = b.binary_int(BinaryOp::Shr, self.offset, word.bytes().ilog2().into());
        let index = b.binary_int(BinaryOp::Add, first, position as i64);
        match self.words {
            Words::Buffer { handle, space } => {
                let ty = b.pool.pointer(space, TypeId::scalar(word));
                b.emit(Native::WordPointer.op(), ty, &[handle, index])
            }
            Words::Rows(rows) => {
                let (row, lane) = (b.binary_int(BinaryOp::Shr, index, 2), b.binary_int(BinaryOp::And, index, 3));
                let row = b.access(rows, row);
                b.access(row, lane)
            }
        }
    }

    /// A pointer to the word that holds a 16-bit lane, and how many bits up in it the lane lies.
    fn half_word(self, b: &mut Builder, lane: u8) -> (Value, Value) {
        if is_multiple_of_four(b, self.offset, OFFSET_DEPTH) {
            return (self.word(b, Scalar::U32, usize::from(lane / 2)), b.u32(16 * u32::from(lane % 2)));
        }
        let half = self.after(b, 2 * u32::from(lane));
        let byte = b.binary_int(BinaryOp::And, half.offset, 2);
        (half.word(b, Scalar::U32, 0), b.binary_int(BinaryOp::Shl, byte, 3))
    }

    /// How many of a value's lanes fill whole words. 16-bit lanes do so in pairs, if they are known to start a word.
    fn lanes_in_words(self, b: &Builder, ty: TypeId) -> u8 {
        match ty.component().bits() {
            16 if is_multiple_of_four(b, self.offset, OFFSET_DEPTH) => ty.lanes() & !1,
            16 => 0,
            _ => ty.lanes(),
        }
    }

    pub fn load(self, b: &mut Builder, ty: TypeId) -> Value {
        let (scalar, whole) = (ty.component(), self.lanes_in_words(b, ty));
        let load_word = |position| {
            let pointer = self.word(b, Scalar::U32, position);
            b.load(pointer)
        };
        let words: Values = (0..usize::from(whole) * scalar.bytes() as usize / 4).map(load_word).collect();
        let join = |words: &[Value]| {
            let bits = b.vector(words);
            b.bitcast(bits, TypeId::vector(scalar, (words.len() as u32 * 4 / scalar.bytes()) as u8))
        };
        let mut pieces: Values = words.chunks(4).map(join).collect();
        if whole < ty.lanes() {
            let halves: Values = (whole..ty.lanes()).map(|lane| self.load_half(b, lane)).collect();
            let halves = b.vector(&halves);
            let bits = b.convert(halves, Scalar::U16);
            pieces.push(b.bitcast(bits, TypeId::vector(scalar, ty.lanes() - whole)));
        }
        b.vector(&pieces)
    }

    fn load_half(self, b: &mut Builder, lane: u8) -> Value {
        let (pointer, shift) = self.half_word(b, lane);
        let word = b.load(pointer);
        b.binary(BinaryOp::Shr, word, shift)
    }

    fn store(self, b: &mut Builder, value: Value) {
        let ty = b.type_of(value);
        let (bytes, whole) = (ty.component().bytes() as u8, self.lanes_in_words(b, ty));
        let mut words = Values::new();
        for lanes in [0, 1, 2, 3][..whole.into()].chunks(usize::from(16 / bytes)) {
            let piece = b.swizzle(value, lanes);
            let bits = b.bitcast(piece, TypeId::vector(Scalar::U32, lanes.len() as u8 * bytes / 4));
            words.extend(b.parts(bits));
        }
        for (position, word) in words.into_iter().enumerate() {
            let pointer = self.word(b, Scalar::U32, position);
            b.store(pointer, word);
        }
        for lane in whole..ty.lanes() {
            let half = b.extract(value, lane.into());
            let bits = b.bitcast(half, TypeId::scalar(Scalar::U16));
            let half = b.convert(bits, Scalar::U32);
            self.store_half(b, lane, half);
        }
    }

    /// Another thread may be writing the other half of the word, so this half is cleared and set atomically.
    fn store_half(self, b: &mut Builder, lane: u8, half: Value) {
        let ((pointer, shift), ones) = (self.half_word(b, lane), b.u32(0xFFFF));
        let (own, placed) = (b.binary(BinaryOp::Shl, ones, shift), b.binary(BinaryOp::Shl, half, shift));
        let others = b.unary(UnaryOp::Not, own);
        b.emit(Op::Atomic(AtomicOp::And), TypeId::U32, &[pointer, others]);
        b.emit(Op::Atomic(AtomicOp::Or), TypeId::U32, &[pointer, placed]);
    }

    fn atomic(self, b: &mut Builder, op: AtomicOp, ty: TypeId, operands: &[Value]) -> Value {
        let word = if ty.component().bits() == 64 { Scalar::U64 } else { Scalar::U32 };
        let mut args = Values::from_slice(&[self.word(b, word, 0)]);
        let computed = if ty.component().is_float() { TypeId::scalar(word) } else { b.type_of(operands[0]) };
        args.extend(operands.iter().map(|&operand| b.bitcast(operand, computed)));
        let before = b.emit(Op::Atomic(op), computed, &args);
        b.bitcast(before, ty)
    }
}
