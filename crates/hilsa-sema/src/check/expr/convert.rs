//! Which types convert to which, and the expressions that do it.

use hilsa_core::{Code, LanguageVersion, ResourceClass, Span};

use crate::check::types::concrete;
use crate::check::{Checked, Checker, fail};
use crate::{
    Conversion, Expr, ExprId, ExprKind, ExprList, Numeric, Resource, ScalarType, Shape, StructId, Swizzle, Type,
    TypeId, warnings,
};

const ADDRESS: TypeId = TypeId::scalar(ScalarType::Uint64);

/// How a value of one type becomes one of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Same,
    Numeric(Conversion),
    /// To a base, that many generations up.
    Base(StructId, u32),
    /// By way of the contents of a constant buffer.
    Contents,
    FromHeap,
    Reinterpret,
    /// Between a buffer pointer and a number, by way of `uint64_t`.
    Address,
    Flatten,
    Fill,
}

/// How components are chosen when one shape converts to another.
pub fn reshape(from: Shape, to: Shape) -> Option<Conversion> {
    let is_line = |shape: Shape| shape.extents().0 == 1 || shape.extents().1 == 1;
    if from == to || to.count() == 1 {
        Some(Conversion::Leading)
    } else if from.count() == 1 {
        Some(Conversion::Splat)
    } else if from.is_matrix() && to.is_matrix() {
        (to.extents().0 <= from.extents().0 && to.extents().1 <= from.extents().1).then_some(Conversion::Corner)
    } else {
        (from.count() == to.count() || (from.count() > to.count() && is_line(from) && is_line(to)))
            .then_some(Conversion::Leading)
    }
}

impl Checker<'_> {
    /// Both types are unqualified, and complete if they can be.
    #[inline]
    pub(super) fn implicit_route(&self, from: TypeId, to: TypeId) -> Option<Route> {
        match (from.numeric(), to.numeric()) {
            _ if from == to => Some(Route::Same),
            (Some(from), Some(to)) => reshape(from.shape, to.shape).map(Route::Numeric),
            _ => self.implicit_object_route(from, to),
        }
    }

    fn implicit_object_route(&self, from: TypeId, to: TypeId) -> Option<Route> {
        let types = &self.program.types;
        if let Some(contents) = self.buffer_contents(from).filter(|_| types.as_struct(to).is_some()) {
            return self.base_route(contents.unqualified(), to).map(|_| Route::Contents);
        }
        match (types.get(from), types.get(to)) {
            (Type::Enum(id), Type::Numeric(to)) if !types.enums[id].is_scoped => {
                reshape(Shape::Scalar, to.shape).map(Route::Numeric)
            }
            (Type::HeapEntry { samplers }, Type::Resource(resource)) => {
                (samplers == (resource.class() == ResourceClass::Sampler) || !self.target().separates_heaps)
                    .then_some(Route::FromHeap)
            }
            (Type::Resource(_), Type::Resource(_)) => self.is_same_leaf(from, to).then_some(Route::Reinterpret),
            (Type::BufferPointer { .. }, _) => (to == ADDRESS).then_some(Route::Reinterpret),
            (Type::Array(element, _), Type::Array(wanted, None))
            | (Type::Array(element, None), Type::Array(wanted, _)) => {
                self.is_same_leaf(element, wanted).then_some(Route::Same)
            }
            (Type::Array(..), Type::Array(..)) => self.have_same_leaves(from, to).then_some(Route::Flatten),
            (Type::Struct(_) | Type::Array(..), Type::Struct(_) | Type::Array(..)) => {
                self.base_route(from, to).or_else(|| {
                    let is_unnamed = types.as_struct(to).is_some_and(|record| record.name.base.is_empty());
                    let is_loose = is_unnamed || !self.since(LanguageVersion::V2021);
                    (is_loose && self.have_same_leaves(from, to)).then_some(Route::Flatten)
                })
            }
            _ => None,
        }
    }

    pub(super) fn base_route(&self, from: TypeId, to: TypeId) -> Option<Route> {
        let types = &self.program.types;
        let Type::Struct(base) = types.get(to) else { return None };
        let generations = std::iter::successors(Some(from), |&ty| types.as_struct(ty)?.base).position(|ty| ty == to)?;
        Some(Route::Base(base, generations as u32))
    }

    /// Resources are the same whatever the qualifiers of their elements.
    pub(super) fn is_same_leaf(&self, a: TypeId, b: TypeId) -> bool {
        let plain = |resource: Resource| Resource { element: resource.element.map(TypeId::unqualified), ..resource };
        match (self.program.types.get(a), self.program.types.get(b)) {
            (Type::Resource(a), Type::Resource(b)) => plain(a) == plain(b),
            _ => a.unqualified() == b.unqualified(),
        }
    }

    fn have_same_leaves(&self, a: TypeId, b: TypeId) -> bool {
        let types = &self.program.types;
        types.leaf_count(a) == types.leaf_count(b)
            && types.element_count(a).is_some()
            && types.leaves(a).zip(types.leaves(b)).all(|(a, b)| self.is_same_leaf(a, b))
    }

    pub(super) fn leaf_converts(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.program.types;
        (types.arithmetic(from).is_some() && types.arithmetic(to).is_some()) || self.is_same_leaf(from, to)
    }

    fn explicit_route(&self, from: TypeId, to: TypeId) -> Option<Route> {
        let types = &self.program.types;
        let (source, target) = (types.arithmetic(from), types.arithmetic(to));
        let is_pointer = |ty| matches!(types.get(ty), Type::BufferPointer { .. });
        let is_aggregate = |ty| matches!(types.get(ty), Type::Struct(_) | Type::Array(_, Some(_)));
        if let Some(conversion) = source.zip(target).and_then(|(from, to)| reshape(from.shape, to.shape)) {
            Some(Route::Numeric(conversion))
        } else if self.buffer_contents(from).is_some() {
            Some(Route::Contents)
        } else if types.holds_union(from) || types.holds_union(to) {
            None
        } else if is_pointer(from) || is_pointer(to) {
            self.integral_scalar(if is_pointer(from) { to } else { from }).map(|_| Route::Address)
        } else if source.is_some_and(|numeric| numeric.shape.count() == 1) {
            (is_aggregate(to) && !types.is_intangible(to)).then_some(Route::Fill)
        } else {
            let has_leaves = |ty| is_aggregate(ty) || types.arithmetic(ty).is_some();
            let all_convert =
                || types.leaves(from).zip(types.leaves(to)).all(|(from, to)| self.leaf_converts(from, to));
            (has_leaves(from) && has_leaves(to) && types.leaf_count(from) >= types.leaf_count(to) && all_convert())
                .then_some(Route::Flatten)
        }
    }

    /// Converts implicitly.
    #[inline]
    pub fn convert(&mut self, id: ExprId, to: TypeId) -> Checked<ExprId> {
        if self.program[id].ty == to.unqualified() { Ok(id) } else { self.convert_other(id, to.unqualified()) }
    }

    fn convert_other(&mut self, id: ExprId, to: TypeId) -> Checked<ExprId> {
        if let (Some(source), Some(target)) = (self.program[id].ty.numeric(), to.numeric())
            && source.shape.count() <= target.shape.count()
            && let Some(conversion) = reshape(source.shape, target.shape)
        {
            return Ok(self.convert_numeric(conversion, id, to));
        }
        self.convert_by_route(id, to)
    }

    #[inline(never)]
    fn convert_by_route(&mut self, id: ExprId, to: TypeId) -> Checked<ExprId> {
        let Expr { ty: from, span, .. } = self.program[id];
        self.complete_for_conversion(from, to, span)?;
        let Some(route) = self.implicit_route(from, to) else {
            let how = if self.explicit_route(from, to).is_some() { " without a cast" } else { "" };
            fail!(self, Code::TypeMismatch, span, "cannot convert {} to {}{how}", self.show(from), self.show(to))
        };
        if let (Some(source), Some(target)) = (from.numeric(), to.numeric())
            && source.shape.count() > target.shape.count()
        {
            self.warn(warnings::TRUNCATION, span, format!("implicit truncation of `{source}` to `{target}`"));
        }
        self.follow(route, id, to, span)
    }

    pub fn cast(&mut self, id: ExprId, to: TypeId, span: Span) -> Checked<ExprId> {
        let (Expr { ty: from, category, .. }, to) = (self.program[id], concrete(to).unqualified());
        if to == TypeId::VOID {
            let operand = self.discarded(id);
            return Ok(self.value(ExprKind::Ignore(operand), to, span));
        }
        self.require_complete(to, span)?;
        self.complete_for_conversion(from, to, span)?;
        // Cutting a vector short leaves a place.
        if let (Some(Numeric { scalar, shape: Shape::Vector(_) }), true) = (from.numeric(), category.is_place())
            && let Some(target @ Numeric { shape: Shape::Scalar | Shape::Vector(2..), .. }) = to.numeric()
            && target.scalar == scalar
            && self.program.types.leaf_count(from) > target.shape.count().into()
        {
            return Ok(self.swizzle(id, scalar, Swizzle::new(&[0, 1, 2, 3][..target.shape.count().into()]), span));
        }
        match self.implicit_route(from, to).or_else(|| self.explicit_route(from, to)) {
            Some(route) => self.follow(route, id, to, span),
            None => fail!(self, Code::TypeMismatch, span, "cannot convert {} to {}", self.show(from), self.show(to)),
        }
    }

    #[inline]
    fn complete_for_conversion(&mut self, from: TypeId, to: TypeId, span: Span) -> Checked<()> {
        for ty in [from, to].into_iter().filter(|ty| ty.numeric().is_none()) {
            self.complete(ty, span)?;
            self.require_intact(ty)?;
        }
        Ok(())
    }

    fn gives_length(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.program.types;
        matches!((types.get(from), types.get(to)), (Type::Array(_, None), Type::Array(_, Some(_))))
    }

    fn follow(&mut self, route: Route, id: ExprId, to: TypeId, span: Span) -> Checked<ExprId> {
        let kind = match route {
            Route::Same if self.gives_length(self.program[id].ty, to) => ExprKind::Reinterpret(id),
            Route::Same => return Ok(id),
            Route::Numeric(conversion) => return Ok(self.convert_numeric(conversion, id, to)),
            Route::Base(base, _) => return self.as_base(id, base, span),
            Route::Contents => {
                let contents = self.look_through_buffer(id);
                return self.cast(contents, to, span);
            }
            Route::FromHeap => {
                self.retype_heap_entry(id, to);
                return Ok(id);
            }
            Route::Reinterpret => ExprKind::Reinterpret(id),
            Route::Address if self.program[id].ty == ADDRESS => ExprKind::Reinterpret(id),
            Route::Address => {
                let address = self.cast(id, ADDRESS, span)?;
                return self.cast(address, to, span);
            }
            Route::Flatten => {
                let operand = self.settle_alone(id);
                ExprKind::Flatten(ExprList::new(&mut self.program, &[operand]))
            }
            Route::Fill => {
                self.check_variable_size(to, span)?;
                let from =
                    self.program[id].ty.numeric().map_or(self.program[id].ty, |numeric| TypeId::scalar(numeric.scalar));
                let scalar = self.convert_numeric(Conversion::Leading, id, from);
                ExprKind::Fill(self.settle_for_leaves(scalar, to))
            }
        };
        Ok(self.value(kind, to, span))
    }

    /// Between numeric and enum types.
    pub(super) fn convert_numeric(&mut self, conversion: Conversion, mut id: ExprId, to: TypeId) -> ExprId {
        let Some(target) = self.program.types.arithmetic(to).filter(|_| self.program[id].ty != to) else { return id };
        if !target.scalar.is_literal() {
            id = self.settle(id, target.scalar);
        }
        let Expr { kind, ty, span, .. } = self.program[id];
        match kind {
            _ if ty == to => id,
            ExprKind::Constant(number) if target.shape == Shape::Scalar => {
                self.number(number.convert(target.scalar.machine()), to, span)
            }
            _ => self.value(ExprKind::Convert(conversion, id), to, span),
        }
    }

    /// Gives an element of a descriptor heap the resource type that it is used as.
    fn retype_heap_entry(&mut self, id: ExprId, ty: TypeId) {
        self.program.exprs[id].ty = ty;
        match self.program[id].kind {
            ExprKind::Conditional { then, otherwise, .. } | ExprKind::Select { then, otherwise, .. } => {
                self.retype_heap_entry(then, ty);
                self.retype_heap_entry(otherwise, ty);
            }
            ExprKind::Comma(_, value) => self.retype_heap_entry(value, ty),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_can_shrink_or_be_splatted_but_not_grow() {
        let matrix = |rows, columns| Shape::Matrix { rows, columns };
        assert_eq!(reshape(Shape::Vector(1), matrix(3, 3)), Some(Conversion::Splat));
        assert_eq!(reshape(matrix(4, 4), matrix(3, 2)), Some(Conversion::Corner));
        assert_eq!(reshape(matrix(2, 2), Shape::Vector(4)), Some(Conversion::Leading));
        assert_eq!(reshape(matrix(4, 1), Shape::Vector(3)), Some(Conversion::Leading));
        assert_eq!(reshape(matrix(2, 2), Shape::Vector(3)), None);
        assert_eq!(reshape(matrix(2, 3), matrix(3, 2)), None);
        assert_eq!(reshape(Shape::Vector(2), Shape::Vector(3)), None);
    }
}
