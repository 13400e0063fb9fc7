//! Which types convert to which.

use hilsa_core::{Dialect, LanguageVersion, ResourceClass};

use crate::{Conversion, ScalarType, Shape, StructId, Type, TypeId, Types};

pub(super) const ADDRESS: TypeId = TypeId::scalar(ScalarType::Uint64);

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

pub struct Routes<'a> {
    pub types: &'a Types,
    pub dialect: Dialect,
}

impl Routes<'_> {
    /// Both types are unqualified, and complete if they can be.
    #[inline]
    pub(super) fn implicit(&self, from: TypeId, to: TypeId) -> Option<Route> {
        match (from.numeric(), to.numeric()) {
            _ if from == to => Some(Route::Same),
            (Some(from), Some(to)) => reshape(from.shape, to.shape).map(Route::Numeric),
            _ => self.implicit_for_objects(from, to),
        }
    }

    fn implicit_for_objects(&self, from: TypeId, to: TypeId) -> Option<Route> {
        let types = self.types;
        if let Some(contents) = self.types.buffer_contents(from).filter(|_| types.as_struct(to).is_some()) {
            return self.to_base(contents.unqualified(), to).map(|_| Route::Contents);
        }
        match (types.get(from), types.get(to)) {
            (Type::Enum(id), Type::Numeric(to)) if !types.enums[id].is_scoped => {
                reshape(Shape::Scalar, to.shape).map(Route::Numeric)
            }
            (Type::HeapEntry { samplers }, Type::Resource(resource)) => (samplers
                == (resource.class() == ResourceClass::Sampler)
                || !self.dialect.target.info().separates_heaps)
                .then_some(Route::FromHeap),
            (Type::Resource(_), Type::Resource(_)) => self.types.is_same_leaf(from, to).then_some(Route::Reinterpret),
            (Type::BufferPointer { .. }, _) => (to == ADDRESS).then_some(Route::Reinterpret),
            (Type::Array(element, _), Type::Array(wanted, None))
            | (Type::Array(element, None), Type::Array(wanted, _)) => {
                self.types.is_same_leaf(element, wanted).then_some(Route::Same)
            }
            (Type::Array(..), Type::Array(..)) => self.types.have_same_leaves(from, to).then_some(Route::Flatten),
            (Type::Struct(_) | Type::Array(..), Type::Struct(_) | Type::Array(..)) => {
                self.to_base(from, to).or_else(|| {
                    let is_unnamed = types.as_struct(to).is_some_and(|record| record.name.base.is_empty());
                    let is_loose = is_unnamed || self.dialect.version < LanguageVersion::V2021;
                    (is_loose && self.types.have_same_leaves(from, to)).then_some(Route::Flatten)
                })
            }
            _ => None,
        }
    }

    pub(super) fn to_base(&self, from: TypeId, to: TypeId) -> Option<Route> {
        let types = self.types;
        let Type::Struct(base) = types.get(to) else { return None };
        let generations = std::iter::successors(Some(from), |&ty| types.as_struct(ty)?.base).position(|ty| ty == to)?;
        Some(Route::Base(base, generations as u32))
    }

    pub(super) fn explicit(&self, from: TypeId, to: TypeId) -> Option<Route> {
        let types = self.types;
        let (source, target) = (types.arithmetic(from), types.arithmetic(to));
        let is_pointer = |ty| matches!(types.get(ty), Type::BufferPointer { .. });
        let is_aggregate = |ty| matches!(types.get(ty), Type::Struct(_) | Type::Array(_, Some(_)));
        if let Some(conversion) = source.zip(target).and_then(|(from, to)| reshape(from.shape, to.shape)) {
            Some(Route::Numeric(conversion))
        } else if self.types.buffer_contents(from).is_some() {
            Some(Route::Contents)
        } else if types.holds_union(from) || types.holds_union(to) {
            None
        } else if is_pointer(from) || is_pointer(to) {
            self.types.integral_scalar(if is_pointer(from) { to } else { from }).map(|_| Route::Address)
        } else if source.is_some_and(|numeric| numeric.shape.count() == 1) {
            (is_aggregate(to) && !types.is_intangible(to)).then_some(Route::Fill)
        } else {
            let has_leaves = |ty| is_aggregate(ty) || types.arithmetic(ty).is_some();
            let all_convert =
                || types.leaves(from).zip(types.leaves(to)).all(|(from, to)| self.types.leaf_converts(from, to));
            (has_leaves(from) && has_leaves(to) && types.leaf_count(from) >= types.leaf_count(to) && all_convert())
                .then_some(Route::Flatten)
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
