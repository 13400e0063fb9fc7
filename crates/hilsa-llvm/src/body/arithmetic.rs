//! The operations on values that are LLVM instructions.

use hilsa_core::Scalar;
use hilsa_core::op::{MathOp, UnaryOp};
use hilsa_ir::{Function, Op, Type, Value};

use super::Body;
use crate::Ty;
use crate::intrinsics::column;
use crate::text::{Operand, commas};

/// For floating-point, signed and unsigned operands, in the order of the operations' enums.
const BINARY: [[&str; 3]; 10] = [
    ["fadd", "add", "add"],
    ["fsub", "sub", "sub"],
    ["fmul", "mul", "mul"],
    ["fdiv", "sdiv", "udiv"],
    ["frem", "srem", "urem"],
    ["and"; 3],
    ["or"; 3],
    ["xor"; 3],
    ["shl"; 3],
    ["", "ashr", "lshr"],
];
const COMPARE: [[&str; 3]; 6] = [
    ["fcmp oeq", "icmp eq", "icmp eq"],
    ["fcmp une", "icmp ne", "icmp ne"],
    ["fcmp olt", "icmp slt", "icmp ult"],
    ["fcmp ole", "icmp sle", "icmp ule"],
    ["fcmp ogt", "icmp sgt", "icmp ugt"],
    ["fcmp oge", "icmp sge", "icmp uge"],
];

impl Body<'_, '_> {
    /// `None` for an operation that is a call.
    pub(super) fn arithmetic(&mut self, function: &Function, value: Value) -> Option<Operand> {
        let (inst, values) = (function[value], function.args(value));
        if values.iter().any(|arg| matches!(self.printer.module.pool.ty(function[*arg].ty), Type::Pointer(..))) {
            return None;
        }
        let (ty, args) = (self.printer.ty(inst.ty), self.operands(function, values));
        let scalar = || function[values[0]].ty.component();
        let instruction = match (inst.op, &args[..]) {
            (Op::Unary(UnaryOp::Neg), [a]) if scalar().is_float() => format!("fneg {a}"),
            (Op::Unary(UnaryOp::Neg), [a]) => format!("sub {ty} zeroinitializer, {}", a.text),
            (Op::Unary(UnaryOp::Not), [a]) if inst.ty.is_scalar() => format!("xor {a}, -1"),
            (Op::Unary(UnaryOp::Not), [a]) => format!("xor {a}, splat ({} -1)", Ty::scalar(scalar())),
            (Op::Binary(op), [a, b]) => format!("{} {a}, {}", BINARY[op as usize][column(scalar())], b.text),
            (Op::Compare(op), [a, b]) => format!("{} {a}, {}", COMPARE[op as usize][column(scalar())], b.text),
            (Op::Convert, [a]) => return Some(self.convert(a.clone(), scalar(), inst.ty.component())),
            (Op::Bitcast, [a]) => format!("bitcast {a} to {ty}"),
            (Op::Select, [condition, a, b]) => format!("select {condition}, {a}, {b}"),
            (Op::Construct, parts) => return Some(self.construct(ty, parts)),
            (Op::Extract(index), [whole]) => return Some(self.extract(whole, index, ty)),
            (Op::Insert(index), [whole, part]) => return Some(self.insert(whole, index, part)),
            (Op::ExtractDynamic, [vector, index]) => format!("extractelement {vector}, {index}"),
            (Op::InsertDynamic, [vector, lane, index]) => format!("insertelement {vector}, {lane}, {index}"),
            (Op::Shuffle(lanes), vectors) => return Some(self.shuffle(ty, vectors, &lanes[..inst.ty.lanes().into()])),
            (Op::Math(MathOp::Abs), [a]) if scalar().is_integer() => {
                let args = [a.clone(), Operand::new(Ty::I1, false)];
                return Some(if scalar().is_signed() { self.intrinsic("abs", &[&a.ty], ty, &args) } else { a.clone() });
            }
            (Op::Math(MathOp::CountBits), [a]) => {
                let count = self.intrinsic("ctpop", &[&a.ty], a.ty.clone(), &args);
                return Some(self.convert(count, scalar().to_unsigned(), Scalar::U32));
            }
            _ => return None,
        };
        Some(self.emit(ty, instruction))
    }

    pub(super) fn convert(&mut self, value: Operand, from: Scalar, to: Scalar) -> Operand {
        let ty = Ty::scalar(to).lanes(if let Ty::Vector(_, lanes) = value.ty { lanes } else { 1 });
        let is_narrower = to.bits() < from.bits();
        let cast = match (from.is_float(), to.is_float()) {
            _ if ty == value.ty => return value,
            _ if to == Scalar::Bool => {
                return self.emit(ty, format!("{} {value}, zeroinitializer", COMPARE[1][column(from)]));
            }
            (true, true) if is_narrower => "fptrunc",
            (true, true) => "fpext",
            (true, false) if to.is_signed() => "fptosi",
            (true, false) => "fptoui",
            (false, true) if from.is_signed() => "sitofp",
            (false, true) => "uitofp",
            (false, false) if is_narrower => "trunc",
            (false, false) if from.is_signed() => "sext",
            (false, false) => "zext",
        };
        self.emit(ty.clone(), format!("{cast} {value} to {ty}"))
    }

    /// A whole from its parts. A vector's may be shorter vectors, and those left out are poison.
    pub(super) fn construct(&mut self, ty: Ty, parts: &[Operand]) -> Operand {
        let parts = if matches!(ty, Ty::Vector(..)) { self.lanes_of(parts) } else { parts.to_vec() };
        match &parts[..] {
            [only] if only.ty == ty => only.clone(),
            _ => (0..).zip(&parts).fold(Operand::poison(ty), |whole, (index, part)| self.insert(&whole, index, part)),
        }
    }

    /// The scalars of scalars and vectors, end to end.
    pub(super) fn lanes_of(&mut self, values: &[Operand]) -> Vec<Operand> {
        let mut all = Vec::new();
        for value in values {
            match &value.ty {
                Ty::Vector(lane, count) => {
                    all.extend((0..*count).map(|at| self.extract(value, at.into(), (**lane).clone())))
                }
                _ => all.push(value.clone()),
            }
        }
        all
    }

    pub(super) fn extract(&mut self, whole: &Operand, index: u32, part: Ty) -> Operand {
        match whole.ty {
            Ty::Vector(..) => self.emit(part, format!("extractelement {whole}, i32 {index}")),
            _ => self.emit(part, format!("extractvalue {whole}, {index}")),
        }
    }

    pub(super) fn insert(&mut self, whole: &Operand, index: u32, part: &Operand) -> Operand {
        match whole.ty {
            Ty::Vector(..) => self.emit(whole.ty.clone(), format!("insertelement {whole}, {part}, i32 {index}")),
            _ => self.emit(whole.ty.clone(), format!("insertvalue {whole}, {part}, {index}")),
        }
    }

    /// `shufflevector`, whose operands must be of one type.
    fn shuffle(&mut self, ty: Ty, vectors: &[Operand], lanes: &[u8]) -> Operand {
        let [first, rest @ ..] = vectors else { return Operand::poison(ty) };
        if rest.iter().any(|other| other.ty != first.ty) || !matches!(first.ty, Ty::Vector(..)) {
            let all = self.lanes_of(vectors);
            return self.construct(ty, &lanes.iter().map(|&lane| all[usize::from(lane)].clone()).collect::<Vec<_>>());
        }
        let second = rest.first().cloned().unwrap_or(Operand::poison(first.ty.clone()));
        let mask = commas(lanes.iter().map(|&lane| Operand::i32(lane.into())));
        self.emit(ty, format!("shufflevector {first}, {second}, <{} x i32> <{mask}>", lanes.len()))
    }

    /// `index * scale + base`, folded where they are constant.
    pub(super) fn scaled(&mut self, index: &Operand, scale: u32, base: &Operand) -> Operand {
        let product = match index.as_u32() {
            Some(index) => Operand::i32(index.wrapping_mul(scale)),
            None if scale == 1 => index.clone(),
            None => self.emit(Ty::I32, format!("mul {index}, {scale}")),
        };
        match (product.as_u32(), base.as_u32()) {
            (Some(a), Some(b)) => Operand::i32(a.wrapping_add(b)),
            (Some(0), _) => base.clone(),
            (_, Some(0)) => product,
            _ => self.emit(Ty::I32, format!("add {product}, {}", base.text)),
        }
    }
}
