//! What values of a type are made of, as conversions see it.

use hilsa_core::ResourceKind;

use super::{Resource, ScalarType, Shape, Type, TypeId, Types};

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

    pub(crate) fn have_same_leaves(&self, a: TypeId, b: TypeId) -> bool {
        self.leaf_count(a) == self.leaf_count(b)
            && self.element_count(a).is_some()
            && self.leaves(a).zip(self.leaves(b)).all(|(a, b)| self.is_same_leaf(a, b))
    }
}
