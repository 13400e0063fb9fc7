//! Folds the building and taking apart of matrices, arrays and structs, and choices between values.

use hilsa_core::op::{BinaryOp, CompareOp, UnaryOp};
use hilsa_core::{ResourceId, Scalar};
use smallvec::SmallVec;

use super::Builder;
use crate::{ConstId, Hint, Op, Type, TypeId, Value, Values};

/// Up to this length, comparing an index with each position is cheaper than putting an array in memory.
const MAX_SELECT_CHAIN: u32 = 4;

impl Builder<'_> {
    #[inline(never)]
    pub(super) fn simplify_construct(&mut self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        let constants: Option<SmallVec<[ConstId; 4]>> =
            parts.iter().map(|&part| self.function.constant(part)).collect();
        if let Some(constants) = constants {
            let whole = self.pool.composite(ty, &constants);
            return Some(self.constant(whole));
        }
        let (_, [whole]) = self.view(parts[0])?;
        let is_in_place = |(index, &part)| self.view(part) == Some((Op::Extract(index), [whole]));
        (self.type_of(whole) == ty && (0..).zip(parts).all(is_in_place)).then_some(whole)
    }

    #[inline(never)]
    pub(super) fn simplify_extract(&mut self, composite: Value, index: u32) -> Option<Value> {
        let ty = self.type_of(composite);
        if index >= self.pool.part_count(ty)? {
            return Some(self.undef(self.pool.part(ty, 0)));
        }
        if ty.is_short_vector() {
            return Some(self.component(composite, index as u8));
        }
        match self.function[composite].op {
            Op::Insert(_) => Some(self.extract_past_inserts(composite, index)),
            Op::Const(constant) => {
                let part = self.pool.constant_part(constant, index);
                Some(self.constant(part))
            }
            Op::Construct => Some(self.function.args(composite)[index as usize]),
            Op::Load if self.pool.is_aggregate(ty) => {
                let index = self.u32(index);
                self.narrow_load(composite, index)
            }
            _ => None,
        }
    }

    fn extract_past_inserts(&mut self, mut vector: Value, index: u32) -> Value {
        while let Some((Op::Insert(position), [earlier, component])) = self.view(vector) {
            if position == index {
                return component;
            }
            vector = earlier;
        }
        self.extract(vector, index)
    }

    #[inline(never)]
    pub(super) fn rebuild_with(&mut self, composite: Value, index: u32, part: Value) -> Value {
        let ty = self.type_of(composite);
        let mut parts = self.parts(composite);
        if let Some(place) = parts.get_mut(index as usize) {
            *place = part;
        }
        self.construct(ty, &parts)
    }

    #[inline(never)]
    pub(super) fn simplify_extract_dynamic(&mut self, ty: TypeId, composite: Value, index: Value) -> Option<Value> {
        if let Some(number) = self.as_number(index) {
            return Some(self.extract(composite, number.bits() as u32));
        }
        let whole = self.type_of(composite);
        if whole.is_vector() {
            return None;
        }
        if self.function.is_undef(self.pool, composite) {
            return Some(self.undef(ty));
        }
        if self.function.constant(composite).is_some_and(|constant| self.pool.is_zero(constant)) {
            return Some(self.zero(ty));
        }
        if let Some(load) = self.narrow_load(composite, index) {
            return Some(load);
        }
        let is_short = self.pool.part_count(whole)? <= MAX_SELECT_CHAIN && !self.pool.is_aggregate(ty);
        let is_table = self.pool.is_aggregate(whole) && self.function[composite].op != Op::Construct;
        (self.pool.holds_opaque(ty) || is_short && !is_table).then(|| {
            let candidates = self.parts(composite);
            self.pick(ty, &candidates, index)
        })
    }

    pub(super) fn simplify_insert_dynamic(&mut self, vector: Value, index: Value, component: Value) -> Option<Value> {
        let (lane, lanes) = (self.as_number(index)?.bits(), self.type_of(vector).lanes());
        Some(if lane < lanes.into() { self.insert(vector, lane as u32, component) } else { vector })
    }

    /// `candidates[index]`, without memory.
    fn pick(&mut self, ty: TypeId, candidates: &[Value], index: Value) -> Value {
        if self.pool.is_aggregate(ty) {
            let parts: Values = (0..self.pool.part_count(ty).unwrap_or(0))
                .map(|part| {
                    let column: Values = candidates.iter().map(|&candidate| self.extract(candidate, part)).collect();
                    self.pick(self.pool.part(ty, part), &column, index)
                })
                .collect();
            return self.construct(ty, &parts);
        }
        if let Some(handle) = self.pick_within_range(candidates, index) {
            return handle;
        }
        let Some((&first, rest)) = candidates.split_first() else { return self.undef(ty) };
        (1..).zip(rest).fold(first, |others, (position, &candidate)| {
            let position = self.int(self.type_of(index), position);
            let is_here = self.compare(CompareOp::Eq, index, position);
            self.select(is_here, candidate, others)
        })
    }

    /// Evenly spaced elements of one resource array are picked by computing the index.
    fn pick_within_range(&mut self, handles: &[Value], index: Value) -> Option<Value> {
        let (resource, base, start) = self.element_of_range(*handles.first()?)?;
        let stride = self.element_of_range(*handles.get(1)?)?.2 - start;
        let is_in_step =
            |(step, &handle)| self.element_of_range(handle) == Some((resource, base, start + step * stride));
        (0i64..).zip(handles).all(is_in_step).then(|| {
            let first = self.function.args(handles[0])[0];
            let index = self.convert(index, self.type_of(first).component());
            let offset = self.binary_int(BinaryOp::Mul, index, stride);
            let element = self.binary(BinaryOp::Add, first, offset);
            self.emit(Op::Handle(resource), TypeId::HANDLE, &[element])
        })
    }

    /// The resource array of a handle, and its index as a variable part plus a constant.
    fn element_of_range(&self, handle: Value) -> Option<(ResourceId, Option<Value>, i64)> {
        let (Op::Handle(resource), [index]) = self.view(handle)? else { return None };
        let (base, offset) = match self.view(index) {
            Some((Op::Binary(BinaryOp::Add), [base, offset])) if self.as_number(offset).is_some() => {
                (Some(base), offset)
            }
            _ => (self.as_number(index).is_none().then_some(index), index),
        };
        Some((resource, base, self.as_number(offset).map_or(0, |offset| offset.to_i64())))
    }

    #[inline(never)]
    pub(super) fn simplify_select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        let ty = self.type_of(if_true);
        if let Some(is_true) = self.truth(condition) {
            return Some(if is_true { if_true } else { if_false });
        }
        if if_true == if_false || self.function.is_undef(self.pool, if_false) {
            return Some(if_true);
        }
        if self.function.is_undef(self.pool, if_true) {
            return Some(if_false);
        }
        if let Some((Op::Unary(UnaryOp::Not), [opposite])) = self.view(condition) {
            return Some(self.select(opposite, if_false, if_true));
        }
        if self.pool.is_large_array(ty) {
            let choice = self.begin_if(condition, Hint::None);
            self.break_(choice, &[if_true]);
            self.begin_otherwise();
            self.break_(choice, &[if_false]);
            return Some(self.end().pop().unwrap_or(if_true));
        }
        if matches!(self.pool.ty(ty), Type::Matrix { .. } | Type::Array(..) | Type::Struct(_)) {
            let pairs = self.parts(if_true).into_iter().zip(self.parts(if_false));
            let parts: Values = pairs.map(|(if_true, if_false)| self.select(condition, if_true, if_false)).collect();
            return Some(self.construct(ty, &parts));
        }
        for (is_true, arm) in [(true, if_true), (false, if_false)] {
            if let Some((Op::Select, [inner, first, second])) = self.view(arm).filter(|view| view.1[0] == condition) {
                return Some(if is_true {
                    self.select(inner, first, if_false)
                } else {
                    self.select(inner, if_true, second)
                });
            }
        }
        if ty == self.type_of(condition) { self.select_as_logic(condition, if_true, if_false) } else { None }
    }

    fn select_as_logic(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        let known = |value, if_same| if value == condition { Some(if_same) } else { self.truth(value) };
        match (known(if_true, true), known(if_false, false)) {
            (Some(true), _) => Some(self.binary(BinaryOp::Or, condition, if_false)),
            (_, Some(false)) => Some(self.binary(BinaryOp::And, condition, if_true)),
            (Some(false), _) => {
                let opposite = self.unary(UnaryOp::Not, condition);
                Some(self.binary(BinaryOp::And, opposite, if_false))
            }
            (_, Some(true)) => {
                let opposite = self.unary(UnaryOp::Not, condition);
                Some(self.binary(BinaryOp::Or, opposite, if_true))
            }
            _ => None,
        }
    }

    /// The value of a condition, if it is known here and the same in every lane.
    pub(super) fn truth(&self, condition: Value) -> Option<bool> {
        debug_assert_eq!(self.type_of(condition).component(), Scalar::Bool);
        if let Some(number) = self.uniform_number(condition) {
            return Some(number.is_true());
        }
        if let Some((Op::Unary(UnaryOp::Not), [opposite])) = self.view(condition) {
            return self.truth(opposite).map(|is_true| !is_true);
        }
        self.assumed_truth(condition)
    }
}
