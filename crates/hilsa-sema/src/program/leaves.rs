//! What values of a type are made of, as conversions see it.

use hilsa_core::{Dialect, ResourceKind, feature};

use super::{Numeric, Resource, ScalarType, Shape, Type, TypeId, Types};
use rustc_hash::FxHashSet;

impl Types {
    pub(crate) fn buffer_contents(&self, ty: TypeId) -> Option<TypeId> {
        match self.get(ty) {
            Type::Resource(Resource {
                kind: ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer,
                element,
                ..
            }) => element,
            _ => None,
        }
    }

    /// The element type of an integer, `bool` or enum.
    pub(crate) fn integral_scalar(&self, ty: TypeId) -> Option<ScalarType> {
        let numeric = self.arithmetic(ty)?;
        (numeric.shape == Shape::Scalar && !numeric.scalar.is_float()).then_some(numeric.scalar)
    }

    /// Resources are the same whatever the qualifiers of their elements.
    pub(crate) fn is_same_leaf(&self, a: TypeId, b: TypeId) -> bool {
        let plain = |resource: Resource| Resource { element: resource.element.map(TypeId::unqualified), ..resource };
        match (self.get(a), self.get(b)) {
            (Type::Resource(a), Type::Resource(b)) => plain(a) == plain(b),
            _ => a.unqualified() == b.unqualified(),
        }
    }

    pub(crate) fn leaf_converts(&self, from: TypeId, to: TypeId) -> bool {
        (self.arithmetic(from).is_some() && self.arithmetic(to).is_some()) || self.is_same_leaf(from, to)
    }

    /// The first type that passes `test` among `ty`, its parts, and what the objects among those hold.
    pub(crate) fn find_within(&self, ty: TypeId, test: impl Fn(Type) -> bool) -> Option<TypeId> {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            match self.get(ty) {
                _ if !seen.insert(ty) => {}
                kind if test(kind) => return Some(ty),
                Type::Struct(id) => pending.extend(self.structs[id].parts()),
                Type::Array(inner, _) | Type::Stream(_, inner) | Type::Node(_, Some(inner)) => pending.push(inner),
                Type::Patch { element: inner, .. } | Type::BufferPointer { pointee: inner, .. } => pending.push(inner),
                _ => pending.extend(self.resource(ty).and_then(|resource| resource.element)),
            }
        }
        None
    }

    /// A long vector within `ty`. The host and other shaders can see one only in a structured or byte-address buffer.
    pub fn long_vector_within(&self, dialect: &Dialect, ty: TypeId) -> Option<TypeId> {
        let is_long = |kind| matches!(kind, Type::Numeric(Numeric { shape: Shape::Vector(5..), .. }));
        let may_have_one = dialect.model >= feature::LONG_VECTORS.model && self.resource(self.innermost(ty)).is_none();
        may_have_one.then(|| self.find_within(ty, is_long))?
    }

    pub(crate) fn have_same_leaves(&self, a: TypeId, b: TypeId) -> bool {
        self.leaf_count(a) == self.leaf_count(b)
            && self.element_count(a).is_some()
            && self.leaves(a).zip(self.leaves(b)).all(|(a, b)| self.is_same_leaf(a, b))
    }
}
