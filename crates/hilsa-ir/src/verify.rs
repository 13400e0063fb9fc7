//! Checks that a function is well formed. Debug builds do so after every pass.
//!
//! - Every operand is visible where it is used, and no instruction is listed twice.
//! - Every exit names a region around it, and gives values of the types that the region or function expects.
//! - The operands of arithmetic, composite and memory operations have the types that [`Op`] describes.

use std::fmt;

use hilsa_core::op::BinaryOp;
use hilsa_core::{Scalar, SideTable, Span};

use crate::{BlockId, Exit, ExitKind, Function, Inst, Op, Pool, RegionId, RegionKind, Type, TypeId, Value};

/// A fault of the compiler, never of the shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed {
    pub span: Span,
    pub reason: String,
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

pub fn verify(pool: &Pool, function: &Function) -> Result<(), Malformed> {
    Verifier { pool, function, states: SideTable::new(&function.insts, State::Unseen), open: Vec::new() }
        .block(function.body)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    Visible,
    Gone,
}

struct Verifier<'a> {
    pool: &'a Pool,
    function: &'a Function,
    states: SideTable<Inst, State>,
    open: Vec<RegionId>,
}

impl Verifier<'_> {
    fn require(&self, holds: bool, value: Value, fault: &str) -> Result<(), Malformed> {
        if holds {
            return Ok(());
        }
        let inst = &self.function[value];
        let operands: Vec<_> = self.types(self.function.args(value)).map(|ty| self.pool.type_name(ty)).collect();
        let (name, result) = (&self.function.name, self.pool.type_name(inst.ty));
        let reason = format!("in `{name}`, {:?}({}) -> {result} {fault}", inst.op, operands.join(", "));
        Err(Malformed { span: inst.span, reason })
    }

    fn types(&self, values: &[Value]) -> impl Iterator<Item = TypeId> {
        values.iter().map(|&value| self.function[value].ty)
    }

    fn check_visible(&self, values: &[Value]) -> Result<(), Malformed> {
        values.iter().try_for_each(|&value| {
            let is_visible = self.function[value].op.is_floating() || self.states[value] == State::Visible;
            self.require(is_visible, value, "is used where it is not visible")
        })
    }

    fn set(&mut self, values: &[Value], state: State) {
        values.iter().for_each(|&value| self.states[value] = state);
    }

    fn block(&mut self, block: BlockId) -> Result<(), Malformed> {
        let block = &self.function.blocks[block];
        let mut defined = Vec::with_capacity(block.insts.len());
        for &value in &block.insts {
            self.require(self.states[value] == State::Unseen, value, "is listed twice")?;
            self.check_visible(self.function.args(value))?;
            self.require(self.is_well_typed(value), value, "has operands of the wrong types")?;
            let start = defined.len();
            defined.push(value);
            if let Op::Region(region) = self.function[value].op {
                self.region(region)?;
                defined.extend(&self.function.regions[region].results);
            }
            self.set(&defined[start..], State::Visible);
        }
        self.exit(&block.exit)?;
        self.set(&defined, State::Gone);
        Ok(())
    }

    fn region(&mut self, id: RegionId) -> Result<(), Malformed> {
        let region = &self.function.regions[id];
        for &merged in region.params().iter().chain(&region.results) {
            self.require(self.function[merged].op == Op::Merged(id), merged, "is listed in another region")?;
        }
        self.open.push(id);
        self.set(region.params(), State::Visible);
        region.blocks().into_iter().try_for_each(|block| self.block(block))?;
        self.set(region.params(), State::Gone);
        self.open.pop();
        Ok(())
    }

    fn exit(&self, exit: &Exit) -> Result<(), Malformed> {
        self.check_visible(&exit.values)?;
        let given = self.types(&exit.values);
        let fits = match exit.kind {
            ExitKind::Break(id) => given.eq(self.types(&self.function.regions[id].results)),
            ExitKind::Continue(id) => match &self.function.regions[id].kind {
                RegionKind::Loop { params, .. } => given.eq(self.types(params)),
                _ => false,
            },
            ExitKind::Return => given.eq(Some(self.function.result).filter(|&ty| ty != TypeId::VOID)),
            ExitKind::Unreachable => true,
        };
        if fits && exit.kind.target().is_none_or(|target| self.open.contains(&target)) {
            return Ok(());
        }
        let reason = format!("in `{}`, {:?} does not fit its target", self.function.name, exit.kind);
        Err(Malformed { span: self.function.span, reason })
    }

    fn is_well_typed(&self, value: Value) -> bool {
        let Inst { op, ty, .. } = self.function[value];
        let args: Vec<_> = self.types(self.function.args(value)).collect();
        let lanes = |ty: TypeId| ty.numeric().map(|(_, lanes)| lanes);
        let bits = |ty: TypeId| ty.numeric().map(|(scalar, lanes)| scalar.bits() * u32::from(lanes));
        let is_index = |ty: TypeId| ty.is_scalar() && ty.component().is_integer();
        let pointee = |ty| if let Type::Pointer(_, pointee) = self.pool.ty(ty) { Some(pointee) } else { None };
        let part =
            |ty, index| self.pool.part_count(ty).filter(|&count| index < count).map(|_| self.pool.part(ty, index));
        match (op, &args[..]) {
            (Op::Unary(_), &[operand]) => operand == ty && lanes(ty).is_some(),
            (Op::Binary(op), &[left, right]) => {
                let is_bitwise = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
                let suits =
                    |(scalar, _): (Scalar, u8)| if is_bitwise { !scalar.is_float() } else { scalar != Scalar::Bool };
                left == ty && right == ty && ty.numeric().is_some_and(suits)
            }
            (Op::Compare(_), &[left, right]) => {
                left == right && lanes(left).map(|n| TypeId::vector(Scalar::Bool, n)) == Some(ty)
            }
            (Op::Convert, &[operand]) => lanes(ty).is_some() && lanes(operand) == lanes(ty),
            (Op::Bitcast, &[operand]) => bits(ty).is_some() && bits(operand) == bits(ty),
            (Op::Select, &[condition, if_true, if_false]) => {
                let per_lane = lanes(ty).map(|lanes| TypeId::vector(Scalar::Bool, lanes));
                if_true == ty && if_false == ty && (condition == TypeId::BOOL || Some(condition) == per_lane)
            }
            (Op::Construct, parts) if ty.is_vector() => {
                let width =
                    |part: &TypeId| part.numeric().filter(|found| found.0 == ty.component()).map(|found| found.1);
                parts.iter().map(width).sum::<Option<u8>>() == lanes(ty)
            }
            (Op::Construct, parts) => {
                self.pool.part_count(ty) == Some(parts.len() as u32)
                    && (0..).zip(parts).all(|(i, &p)| part(ty, i) == Some(p))
            }
            (Op::Extract(index), &[whole]) => part(whole, index) == Some(ty),
            (Op::Insert(index), &[whole, new]) => whole == ty && part(ty, index) == Some(new),
            (Op::ExtractDynamic, &[whole, index]) => part(whole, 0) == Some(ty) && is_index(index),
            (Op::InsertDynamic, &[whole, new, index]) => whole == ty && part(ty, 0) == Some(new) && is_index(index),
            (Op::Shuffle(_), sources) => {
                sources.iter().all(|source| source.is_vector() && source.component() == ty.component())
            }
            (Op::Access, &[base, index]) => pointee(base).and(pointee(ty)).is_some() && is_index(index),
            (Op::Load, &[pointer]) => pointee(pointer) == Some(ty),
            (Op::Store, &[pointer, stored]) => pointee(pointer) == Some(stored),
            (Op::Region(id), args) => match &self.function.regions[id].kind {
                RegionKind::Scope(_) => args.is_empty(),
                RegionKind::If { .. } => args == [TypeId::BOOL],
                RegionKind::Switch { cases, .. } => {
                    cases.iter().flat_map(|case| &case.labels).all(|label| args == [TypeId::scalar(label.scalar())])
                }
                RegionKind::Loop { params, .. } => self.types(params).eq(args.iter().copied()),
            },
            (Op::Merged(_), _) => false,
            (op, _) => !op.is_floating(),
        }
    }
}
