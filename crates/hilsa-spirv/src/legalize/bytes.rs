//! Loads and stores of values of any width in memory that SPIR-V sees as 32-bit words.

use hilsa_core::Scalar;
use hilsa_core::op::{AtomicOp, BinaryOp, UnaryOp};
use hilsa_ir::{Builder, Op, Space, TypeId, Value, Values};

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

/// Rewrites a load or store in a byte-address buffer, and gives its result if it has one.
pub(super) fn access(b: &mut Builder, ty: TypeId, args: &[Value]) -> Option<Value> {
    let bytes = Bytes::at(b, args[0]);
    let Some(&value) = args.get(1) else { return Some(bytes.load(b, ty)) };
    bytes.store(b, value);
    None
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

/// The first `lanes` lanes in runs of at most four words: the offset of each, its lanes, and its number of words.
fn runs(scalar: Scalar, lanes: u16) -> impl Iterator<Item = (u32, &'static [u8], u16)> {
    const RUN_BYTES: u32 = 16;
    let runs = [0, 1, 2, 3][..lanes.into()].chunks((RUN_BYTES / scalar.bytes()) as usize);
    (0..).zip(runs).map(move |(run, lanes)| (run * RUN_BYTES, lanes, (lanes.len() as u32 * scalar.bytes() / 4) as u16))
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

    /// A pointer to the words at the offset, which is a multiple of four. Only a buffer gives more than one at once.
    fn words(self, b: &mut Builder, count: u16) -> Value {
        match self.words {
            Words::Buffer { handle, space } => {
                let ty = b.pool.pointer(space, TypeId::vector(Scalar::U32, count));
                b.emit(Op::BytePointer, ty, &[handle, self.offset])
            }
            Words::Rows(rows) => {
                let index = b.binary_int(BinaryOp::Shr, self.offset, 2);
                let (row, lane) = (b.binary_int(BinaryOp::Shr, index, 2), b.binary_int(BinaryOp::And, index, 3));
                let row = b.access(rows, row);
                b.access(row, lane)
            }
        }
    }

    fn load_words(self, b: &mut Builder, count: u16) -> Value {
        let step = if matches!(self.words, Words::Rows(_)) { 1 } else { count };
        let load = |first: u16| {
            let pointer = self.after(b, 4 * u32::from(first)).words(b, step);
            b.load(pointer)
        };
        let pieces: Values = (0..count).step_by(step.into()).map(load).collect();
        b.vector(&pieces)
    }

    /// A pointer to the word that holds a 16-bit lane, and how many bits up in it the lane lies.
    fn half_word(self, b: &mut Builder, lane: u16) -> (Value, Value) {
        if is_multiple_of_four(b, self.offset, OFFSET_DEPTH) {
            return (self.after(b, 4 * u32::from(lane / 2)).words(b, 1), b.u32(16 * u32::from(lane % 2)));
        }
        let offset = self.after(b, 2 * u32::from(lane)).offset;
        let (word, byte) = (b.binary_int(BinaryOp::And, offset, !3), b.binary_int(BinaryOp::And, offset, 2));
        (Self { offset: word, ..self }.words(b, 1), b.binary_int(BinaryOp::Shl, byte, 3))
    }

    /// How many of a value's lanes fill whole words. 16-bit lanes do so in pairs, if they are known to start a word.
    fn lanes_in_words(self, b: &Builder, ty: TypeId) -> u16 {
        match ty.component().bits() {
            16 if is_multiple_of_four(b, self.offset, OFFSET_DEPTH) => ty.lanes() & !1,
            16 => 0,
            _ => ty.lanes(),
        }
    }

    pub fn load(self, b: &mut Builder, ty: TypeId) -> Value {
        let (scalar, whole) = (ty.component(), self.lanes_in_words(b, ty));
        let mut pieces = Values::new();
        for (distance, lanes, count) in runs(scalar, whole) {
            let bits = self.after(b, distance).load_words(b, count);
            pieces.push(b.bitcast(bits, TypeId::vector(scalar, lanes.len() as u16)));
        }
        if whole < ty.lanes() {
            let halves: Values = (whole..ty.lanes()).map(|lane| self.load_half(b, lane)).collect();
            let halves = b.vector(&halves);
            let bits = b.convert(halves, Scalar::U16);
            pieces.push(b.bitcast(bits, TypeId::vector(scalar, ty.lanes() - whole)));
        }
        b.vector(&pieces)
    }

    fn load_half(self, b: &mut Builder, lane: u16) -> Value {
        let (pointer, shift) = self.half_word(b, lane);
        let word = b.load(pointer);
        b.binary(BinaryOp::Shr, word, shift)
    }

    fn store(self, b: &mut Builder, value: Value) {
        let ty = b.type_of(value);
        let whole = self.lanes_in_words(b, ty);
        for (distance, lanes, count) in runs(ty.component(), whole) {
            let piece = b.swizzle(value, lanes);
            let bits = b.bitcast(piece, TypeId::vector(Scalar::U32, count));
            let pointer = self.after(b, distance).words(b, count);
            b.store(pointer, bits);
        }
        for lane in whole..ty.lanes() {
            let half = b.extract(value, lane.into());
            let bits = b.bitcast(half, TypeId::scalar(Scalar::U16));
            let half = b.convert(bits, Scalar::U32);
            self.store_half(b, lane, half);
        }
    }

    /// Another thread may be writing the other half of the word, so this half is cleared and set atomically.
    fn store_half(self, b: &mut Builder, lane: u16, half: Value) {
        let ((pointer, shift), ones) = (self.half_word(b, lane), b.u32(0xFFFF));
        let (own, placed) = (b.binary(BinaryOp::Shl, ones, shift), b.binary(BinaryOp::Shl, half, shift));
        let others = b.unary(UnaryOp::Not, own);
        b.emit(Op::Atomic(AtomicOp::And), TypeId::U32, &[pointer, others]);
        b.emit(Op::Atomic(AtomicOp::Or), TypeId::U32, &[pointer, placed]);
    }
}
