//! Arithmetic, comparisons, casts, and the instructions that move scalars in and out of vectors.

use hilsa_bitcode::{self as ll, CastOp, Opcode, Predicate};
use hilsa_core::op::{BinaryOp, CompareOp, UnaryOp};
use hilsa_core::{Number, Scalar};
use hilsa_ir::{Builder, TypeId, Value, Values};
use smallvec::{SmallVec, smallvec};

use super::Raiser;
use super::scalars::have_types;
use crate::emit::{OPERATORS, PREDICATES};
use crate::legalize::{equals, scalar_count, scalars_before};
use crate::link::fault::{Fault, Result, require};

/// In the order of the rows of [`OPERATORS`] and of [`PREDICATES`].
const BINARY_OPS: [BinaryOp; 10] = {
    use BinaryOp::*;
    [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr]
};
const COMPARE_OPS: [CompareOp; 6] = {
    use CompareOp::*;
    [Eq, Ne, Lt, Le, Gt, Ge]
};

/// The comparisons of floating-point numbers that the IR has only as the negations of others.
const NEGATIONS: [(Predicate, Predicate); 6] = {
    use Predicate::*;
    [(FloatUlt, Oge), (FloatUle, Ogt), (FloatUgt, Ole), (FloatUge, Olt), (Ueq, One), (Uno, Ord)]
};

impl Raiser<'_, '_, '_> {
    /// An instruction that does the same to each lane. A scalar condition serves all.
    pub(super) fn each_lane(&mut self, inst: &ll::Instruction) -> Result<Values> {
        let (mut operands, mut results) = (SmallVec::<[Values; 3]>::new(), Values::new());
        for &operand in self.body.operands(inst) {
            operands.push(self.scalars(operand)?);
        }
        for (lane, &ty) in self.scalar_types(inst.ty)?.iter().enumerate() {
            let mut args = Values::new();
            for scalars in &operands {
                args.push(*scalars.get(if scalars.len() == 1 { 0 } else { lane }).ok_or(Fault::Damaged)?);
            }
            let result = calculate(&mut self.b, inst.opcode, &args, ty).filter(|&result| self.b.type_of(result) == ty);
            results.push(result.ok_or(Fault::Damaged)?);
        }
        Ok(results)
    }

    pub(super) fn bitcast(&mut self, value: ll::Value, to: ll::TypeId) -> Result<Values> {
        let (scalars, types) = (self.scalars(value)?, self.scalar_types(to)?);
        let width = |ty: TypeId| ty.numeric().map(|(scalar, _)| scalar.bits());
        if !scalars
            .iter()
            .map(|&scalar| width(self.b.type_of(scalar)))
            .eq(types.iter().map(|&ty| width(ty).or(Some(0))))
        {
            return Err(Fault::unsupported("a `bitcast` between scalars of different widths"));
        }
        Ok(scalars.into_iter().zip(types).map(|(scalar, ty)| self.b.bitcast(scalar, ty)).collect())
    }

    pub(super) fn rearrange(&mut self, opcode: Opcode, operands: &[ll::Value]) -> Result<Values> {
        let (&whole, rest) = operands.split_first().ok_or(Fault::Damaged)?;
        let mut scalars = self.scalars(whole)?;
        let first = *scalars.first().ok_or(Fault::Damaged)?;
        match (opcode, rest) {
            (Opcode::ExtractValue(field), []) => {
                return Ok(scalars.get(self.field_range(whole, field)?).ok_or(Fault::Damaged)?.into());
            }
            (Opcode::InsertValue(field), &[part]) => {
                let (range, part) = (self.field_range(whole, field)?, self.scalars(part)?);
                let place = scalars.get_mut(range).filter(|place| place.len() == part.len()).ok_or(Fault::Damaged)?;
                place.copy_from_slice(&part);
            }
            (Opcode::ExtractElement, &[index]) => {
                let (index, b) = (self.lane_index(whole, index)?, &mut self.b);
                let choose = |chosen, (lane, scalar)| select_lane(b, index, lane, scalar, chosen);
                return Ok(smallvec![(0..).zip(scalars).skip(1).fold(first, choose)]);
            }
            (Opcode::InsertElement, &[part, index]) => {
                let (index, part) = (self.lane_index(whole, index)?, self.scalar(part, self.b.type_of(first))?);
                (0..)
                    .zip(&mut scalars)
                    .for_each(|(lane, old)| *old = select_lane(&mut self.b, index, lane, part, *old));
            }
            (Opcode::ShuffleVector, &[other, picks]) => {
                scalars.extend(self.scalars(other)?);
                let (picks, undefined) = (self.scalars(picks)?, self.b.undef(self.b.type_of(first)));
                let pick = |pick| self.b.as_number(pick).and_then(|lane| scalars.get(lane.bits() as usize).copied());
                return Ok(picks.into_iter().map(|lane| pick(lane).unwrap_or(undefined)).collect());
            }
            _ => return Err(Fault::Damaged),
        }
        Ok(scalars)
    }

    fn lane_index(&mut self, vector: ll::Value, index: ll::Value) -> Result<Value> {
        require(matches!(self.module.definition(self.type_of(vector)), ll::Type::Vector(..)))?;
        self.index(index)
    }

    /// Where a field lies among the scalars of an array or struct.
    fn field_range(&mut self, whole: ll::Value, field: u32) -> Result<std::ops::Range<usize>> {
        let ty = self.ty(self.type_of(whole))?;
        let pool = &*self.b.pool;
        if crate::link::types::matrix_size(self.module, self.type_of(whole)).is_some() {
            return Ok(0..scalar_count(pool, ty));
        }
        require(pool.part_count(ty).is_some_and(|count| field < count))?;
        Ok(scalars_before(pool, ty, field)..scalars_before(pool, ty, field + 1))
    }
}

fn select_lane(b: &mut Builder, index: Value, lane: u32, if_picked: Value, otherwise: Value) -> Value {
    if let Some(known) = b.as_number(index) {
        return if known.bits() == lane.into() { if_picked } else { otherwise };
    }
    let is_picked = equals(b, index, lane);
    b.select(is_picked, if_picked, otherwise)
}

/// `None` if the operands do not suit the operation.
fn calculate(b: &mut Builder, opcode: Opcode, args: &[Value], result: TypeId) -> Option<Value> {
    let (scalar, _) = b.type_of(args[0]).numeric()?;
    let is_pair = have_types(b, args, &[TypeId::scalar(scalar); 2]);
    match (opcode, args) {
        (Opcode::Binary { op, .. }, &[left, right]) if is_pair => binary(b, op, left, right),
        (Opcode::Compare { predicate, .. }, &[left, right]) if is_pair => compare(b, predicate, left, right),
        (Opcode::Cast(op), &[value]) => Some(cast(b, op, value, result.numeric()?.0)),
        (Opcode::Select, &[condition, yes, no]) => {
            have_types(b, args, &[TypeId::BOOL, result, result]).then(|| b.select(condition, yes, no))
        }
        _ => None,
    }
}

/// An integer as a signed one. A Boolean is 0 or -1.
pub(super) fn signed(b: &mut Builder, value: Value) -> Value {
    match b.type_of(value).component() {
        Scalar::Bool => {
            let [yes, no] = [-1, 0].map(|number| b.int(TypeId::I32, number));
            b.select(value, yes, no)
        }
        scalar if scalar.is_float() => value,
        scalar => b.convert(value, scalar.to_signed()),
    }
}

fn binary(b: &mut Builder, op: ll::BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::*;
    let scalar = b.type_of(left).component();
    let (raised, [_, unsigned]) = BINARY_OPS.into_iter().zip(OPERATORS).find(|(_, forms)| forms.contains(&op))?;
    Some(match raised {
        And | Or | Xor | Shl | Shr if scalar.is_float() => return None,
        Add | Sub if scalar == Scalar::Bool => b.binary(Xor, left, right),
        Mul if scalar == Scalar::Bool => b.binary(And, left, right),
        Div | Rem | Shl | Shr if scalar == Scalar::Bool => return None,
        Sub if scalar.is_float() && b.as_number(left) == Some(Number::float(scalar, -0.0)) => {
            b.unary(UnaryOp::Neg, right)
        }
        _ if op == unsigned => b.binary(raised, left, right),
        _ => {
            let (left, right) = (signed(b, left), signed(b, right));
            let result = b.binary(raised, left, right);
            b.convert(result, scalar)
        }
    })
}

fn compare(b: &mut Builder, predicate: Predicate, left: Value, right: Value) -> Option<Value> {
    let scalar = b.type_of(left).component();
    if let Some(&(_, opposite)) = NEGATIONS.iter().find(|row| row.0 == predicate) {
        return compare(b, opposite, left, right).map(|holds| b.unary(UnaryOp::Not, holds));
    }
    if let Predicate::One | Predicate::Ord = predicate {
        let other = if predicate == Predicate::One { Predicate::Ogt } else { Predicate::Oge };
        let (below, above) = (compare(b, Predicate::Olt, left, right)?, compare(b, other, left, right)?);
        return Some(b.binary(BinaryOp::Or, below, above));
    }
    let (op, [float, _, unsigned]) = COMPARE_OPS.into_iter().zip(PREDICATES).find(|row| row.1.contains(&predicate))?;
    let [left, right] = [left, right].map(|operand| match op {
        _ if predicate != unsigned => signed(b, operand),
        CompareOp::Eq | CompareOp::Ne => operand,
        _ => b.convert(operand, scalar.to_unsigned()),
    });
    (scalar.is_float() == (predicate == float)).then(|| b.compare(op, left, right))
}

fn cast(b: &mut Builder, op: CastOp, value: Value, to: Scalar) -> Value {
    let between = match op {
        CastOp::SExt | CastOp::SiToFp => signed(b, value),
        CastOp::FpToSi => b.convert(value, to.to_signed()),
        CastOp::FpToUi => b.convert(value, to.to_unsigned()),
        _ => value,
    };
    let keeps_lowest_bit = to == Scalar::Bool && b.type_of(between).component().is_integer();
    let between = if keeps_lowest_bit { b.binary_int(BinaryOp::And, between, 1) } else { between };
    b.convert(between, to)
}
