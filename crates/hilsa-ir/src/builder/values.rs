//! Typed shorthands for [`Builder::emit`], which work out the type of the result.

use hilsa_core::op::{BinaryOp, CompareOp, MathOp, TextureOp, UnaryOp};
use hilsa_core::{Number, Scalar};

use super::Builder;
use crate::{GlobalId, Op, Space, TextureArgs, Type, TypeId, Value, Values};

impl Builder<'_> {
    pub fn number(&mut self, number: Number) -> Value {
        let constant = self.pool.number(number);
        self.constant(constant)
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.number(Number::bool(value))
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.number(Number::u32(value))
    }

    /// An integer in every lane of a scalar or vector type, integer or not.
    pub fn int(&mut self, ty: TypeId, value: i64) -> Value {
        let constant = self.pool.splat(Number::int(ty.component(), value), ty.lanes());
        self.constant(constant)
    }

    /// A real number in every lane of a scalar or vector type.
    pub fn float(&mut self, ty: TypeId, value: f64) -> Value {
        let constant = self.pool.splat(Number::float(ty.component(), value), ty.lanes());
        self.constant(constant)
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        let constant = self.pool.zero(ty);
        self.constant(constant)
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        let constant = self.pool.undef(ty);
        self.constant(constant)
    }

    /// The value of a scalar constant.
    pub fn as_number(&self, value: Value) -> Option<Number> {
        self.function.number(self.pool, value)
    }

    pub fn param(&mut self, index: u32) -> Value {
        self.floating(Op::Param(index), self.function.params[index as usize])
    }

    pub fn global(&mut self, id: GlobalId) -> Value {
        let global = &self.pool.globals[id];
        let ty = self.pool.pointer(global.space, global.ty);
        self.floating(Op::Global(id), ty)
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value) -> Value {
        self.emit(Op::Unary(op), self.type_of(value), &[value])
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), self.type_of(left), &[left, right])
    }

    /// Applies `op` to a value and an integer constant of the value's type.
    pub fn binary_int(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.int(self.type_of(left), right);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, op: CompareOp, left: Value, right: Value) -> Value {
        self.emit(Op::Compare(op), self.type_of(left).with_component(Scalar::Bool), &[left, right])
    }

    /// Any function but [`MathOp::UnpackBytes`], whose result type is a choice.
    pub fn math(&mut self, op: MathOp, args: &[Value]) -> Value {
        use MathOp::*;
        let (first, last) = (self.type_of(args[0]), self.type_of(args[args.len() - 1]));
        let ty = match (op, self.pool.ty(first), self.pool.ty(last)) {
            (IsNan | IsInf | IsFinite | IsNormal, ..) => first.with_component(Scalar::Bool),
            (CountBits | FirstBitHigh | FirstBitLow | F32ToF16, ..) => first.with_component(Scalar::U32),
            (F16ToF32, ..) => first.with_component(Scalar::F32),
            (Any | All | Dot | Length | Distance, ..) => TypeId::scalar(first.component()),
            (Dot4AddPacked | Dot2Add, ..) => last,
            (PackBytes | PackBytesClampUnsigned | PackBytesClampSigned, ..) => TypeId::U32,
            (Determinant, Type::Matrix { scalar, .. }, _) => TypeId::scalar(scalar),
            (Transpose, Type::Matrix { scalar, rows, columns }, _) => self.pool.matrix(scalar, columns, rows),
            (MatrixProduct, Type::Matrix { scalar, rows, .. }, Type::Matrix { columns, .. }) => {
                self.pool.matrix(scalar, rows, columns)
            }
            (MatrixProduct, Type::Matrix { scalar, rows, .. }, _) => TypeId::vector(scalar, rows),
            (MatrixProduct, _, Type::Matrix { scalar, columns, .. }) => TypeId::vector(scalar, columns),
            _ => first,
        };
        self.emit(Op::Math(op), ty, args)
    }

    /// Casts each component of a scalar or vector.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        let from = self.type_of(value);
        if from.component() == to { value } else { self.emit(Op::Convert, from.with_component(to), &[value]) }
    }

    pub fn bitcast(&mut self, value: Value, to: TypeId) -> Value {
        let from = self.type_of(value);
        if from == to || from.lanes() == to.lanes() && from.component().is_integer() && to.component().is_integer() {
            return self.convert(value, to.component());
        }
        self.emit(Op::Bitcast, to, &[value])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    /// Builds a composite; a scalar is built from itself.
    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        match parts {
            &[only] if self.type_of(only) == ty => only,
            _ => self.emit(Op::Construct, ty, parts),
        }
    }

    /// Joins scalars and vectors.
    pub fn vector(&mut self, parts: &[Value]) -> Value {
        let lanes = parts.iter().map(|&part| self.type_of(part).lanes()).sum();
        let ty = TypeId::vector(self.type_of(parts[0]).component(), lanes);
        if lanes <= 4 {
            return self.construct(ty, parts);
        }
        let components: Values = parts.iter().flat_map(|&part| self.parts(part)).collect();
        self.construct(ty, &components)
    }

    pub fn splat(&mut self, scalar: Value, lanes: u16) -> Value {
        self.vector(&Values::from_elem(scalar, lanes.into()))
    }

    /// A part of a composite; the only part of a scalar is itself.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.type_of(composite);
        if ty.is_scalar() { composite } else { self.emit(Op::Extract(index), self.pool.part(ty, index), &[composite]) }
    }

    /// Every part of a composite, or a scalar alone.
    pub fn parts(&mut self, composite: Value) -> Values {
        let count = self.pool.part_count(self.type_of(composite)).unwrap_or(1);
        (0..count).map(|index| self.extract(composite, index)).collect()
    }

    pub fn insert(&mut self, composite: Value, index: u32, part: Value) -> Value {
        let ty = self.type_of(composite);
        if ty.is_scalar() { part } else { self.emit(Op::Insert(index), ty, &[composite, part]) }
    }

    /// As [`Self::insert`] for a struct, but without taking it apart. The next copy of the function does that.
    pub fn patch(&mut self, whole: Value, index: u32, field: Value) -> Value {
        self.emit_as_is(Op::Insert(index), self.type_of(whole), &[whole, field])
    }

    pub fn extract_dynamic(&mut self, composite: Value, index: Value) -> Value {
        let ty = self.type_of(composite);
        if ty.is_scalar() {
            composite
        } else {
            self.emit(Op::ExtractDynamic, self.pool.part(ty, 0), &[composite, index])
        }
    }

    pub fn insert_dynamic(&mut self, vector: Value, index: Value, component: Value) -> Value {
        let ty = self.type_of(vector);
        if ty.is_scalar() { component } else { self.emit(Op::InsertDynamic, ty, &[vector, component, index]) }
    }

    /// Picks one to four lanes of a scalar or vector.
    pub fn swizzle(&mut self, value: Value, lanes: &[u8]) -> Value {
        let ty = self.type_of(value);
        match lanes {
            &[lane] => self.extract(value, lane.into()),
            _ if ty.is_scalar() => self.splat(value, lanes.len() as u16),
            _ if !ty.is_short_vector() => {
                let components: Values = lanes.iter().map(|&lane| self.extract(value, lane.into())).collect();
                self.vector(&components)
            }
            _ => {
                let picks = std::array::from_fn(|lane| lanes.get(lane).copied().unwrap_or(0));
                self.emit(Op::Shuffle(picks), TypeId::vector(ty.component(), lanes.len() as u16), &[value])
            }
        }
    }

    /// `count` adjacent lanes of a scalar or vector.
    pub fn lane_range(&mut self, vector: Value, first: u16, count: u16) -> Value {
        if let Some(picks) = [0, 1, 2, 3].get(first.into()..(first + count).into()) {
            return self.swizzle(vector, picks);
        }
        if count == self.type_of(vector).lanes() {
            return vector;
        }
        let components: Values = (first..first + count).map(|lane| self.extract(vector, lane.into())).collect();
        self.vector(&components)
    }

    /// The first `lanes` lanes of a vector.
    pub fn truncate(&mut self, vector: Value, lanes: u16) -> Value {
        self.lane_range(vector, 0, lanes)
    }

    /// A pointer to a new, nameless variable.
    pub fn local(&mut self, ty: TypeId) -> Value {
        let pointer = self.pool.pointer(Space::Local, ty);
        self.emit(Op::Local(None), pointer, &[])
    }

    /// A pointer to a part of what `pointer` points to; the only part of a scalar is itself.
    pub fn access(&mut self, pointer: Value, index: Value) -> Value {
        let (space, whole) = self.pool.pointee(self.type_of(pointer));
        if whole.is_scalar() {
            return pointer;
        }
        let part = self.pool.part(whole, self.as_number(index).map_or(0, |field| field.bits() as u32));
        let ty = self.pool.pointer(space, part);
        self.emit(Op::Access, ty, &[pointer, index])
    }

    pub fn access_at(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.u32(index);
        self.access(pointer, index)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.pool.pointee(self.type_of(pointer)).1, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.emit(Op::Store, TypeId::VOID, &[pointer, value]);
    }

    /// `ty` is the usual result; asking for the status makes it the first field of a struct.
    pub fn texture(&mut self, op: TextureOp, ty: TypeId, args: &TextureArgs) -> Value {
        let ty = if args.wants_status { self.pool.tuple(&[ty, TypeId::U32]) } else { ty };
        let (operands, values) = args.encode();
        self.emit(Op::Texture(op, operands), ty, &values)
    }
}
