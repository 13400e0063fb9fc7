//! Interned types and the questions that can be asked of them.

use bitflags::bitflags;
use hilsa_core::{Arena, Id, MAX_LANES, Majorness, NodeKind};
use rustc_hash::FxHashMap;

use super::{
    BuiltinStruct, Enum, EnumId, HandleAttributes, Numeric, Resource, ScalarType, Shape, SpirvType, StreamTopology,
    Struct, StructId, SubobjectKind,
};

bitflags! {
    /// What travels with a type through typedefs and template arguments. Those of an array are its elements' too.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u16 {
        const CONST = 1;
        const ROW_MAJOR = 1 << 1;
        const COLUMN_MAJOR = 1 << 2;
        const UNORM = 1 << 3;
        const SNORM = 1 << 4;
        const VOLATILE = 1 << 5;
        /// Carries `precise` from a `typedef` to a declaration, where it becomes a modifier.
        const PRECISE = 1 << 6;
        /// The same for `globallycoherent`.
        const COHERENT = 1 << 7;
        /// What `decltype` gives for an element. It matters only to the specialisations of templates.
        const REFERENCE = 1 << 8;
        /// The majorness was not written here: it comes from `#pragma pack_matrix`, or with a value.
        const IMPLIED_ORDER = 1 << 9;
        /// Like `COHERENT`, for `reordercoherent`.
        const REORDER_COHERENT = 1 << 10;
    }
}

/// A [`Type`] with its [`Qualifiers`]. Two types are the same if their [`unqualified`](Self::unqualified) ids are.
///
/// Declarations and the elements of resources keep their qualifiers; expressions have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Stands in after a mistake, so that it is reported once.
    Error,
    Void,
    String,
    Numeric(Numeric),
    /// Without a length if unbounded. `T a[2][3]` is an array of two arrays of three.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Resource(Resource),
    /// `__hlsl_resource_t`.
    Handle(Option<HandleAttributes>),
    /// `InputPatch` or `OutputPatch`.
    Patch {
        output: bool,
        element: TypeId,
        count: u32,
    },
    Stream(StreamTopology, TypeId),
    RayQuery {
        ray_flags: u32,
        query_flags: u32,
    },
    /// `dx::HitObject`.
    HitObject,
    /// An input, an output or records of a node, with the struct of a record unless it is empty.
    Node(NodeKind, Option<TypeId>),
    /// `texture.mips` or, if the texture is multisampled, `texture.sample`; `chosen` after the first subscript.
    Slices {
        texture: TypeId,
        chosen: bool,
    },
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`.
    Heap {
        samplers: bool,
    },
    /// An element of a heap that has not been converted to a resource type yet.
    HeapEntry {
        samplers: bool,
    },
    /// `vk::BufferPointer`. An alignment of zero is the pointee's own.
    BufferPointer {
        pointee: TypeId,
        alignment: u32,
    },
    /// `vk::SpirvType`, `vk::SpirvOpaqueType` or `vk::ext_type`.
    Spirv(Id<SpirvType>),
    /// `vk::integral_constant`, inside `vk::Literal` if `literal`.
    SpirvConstant {
        ty: TypeId,
        bits: u64,
        literal: bool,
    },
    /// `vk::ext_result_id`, which holds a value of the given type.
    SpirvResult(TypeId),
    Subobject(SubobjectKind),
}

const QUALIFIER_SHIFT: u32 = 21;
/// Each element type has this many ids: its scalar, its matrices and then its vectors. A power of two, so that taking
/// an id apart is cheap.
const SHAPE_IDS: u32 = (FIRST_VECTOR + MAX_LANES).next_power_of_two() as u32;
const FIRST_MATRIX: u16 = 1;
const FIRST_VECTOR: u16 = FIRST_MATRIX + 16;
const NUMERIC_IDS: u32 = ScalarType::COUNT as u32 * SHAPE_IDS;
const FIXED_TYPES: [Type; 3] = [Type::Error, Type::Void, Type::String];

/// Numeric types have fixed ids, so that the commonest questions need no table.
impl TypeId {
    pub const ERROR: Self = Self(NUMERIC_IDS);
    pub const VOID: Self = Self(NUMERIC_IDS + 1);
    pub const STRING: Self = Self(NUMERIC_IDS + 2);
    pub const BOOL: Self = Self::scalar(ScalarType::Bool);
    pub const INT: Self = Self::scalar(ScalarType::Int);
    pub const UINT: Self = Self::scalar(ScalarType::Uint);
    pub const FLOAT4: Self = Self::vector(ScalarType::Float, 4);
    pub const FLOAT: Self = Self::scalar(ScalarType::Float);

    #[inline]
    pub const fn new(scalar: ScalarType, shape: Shape) -> Self {
        let shape = match shape {
            Shape::Scalar => 0,
            Shape::Vector(length) => FIRST_VECTOR + length - 1,
            Shape::Matrix { rows, columns } => FIRST_MATRIX + (rows - 1) * 4 + columns - 1,
        };
        Self(scalar as u32 * SHAPE_IDS + shape as u32)
    }

    pub const fn scalar(scalar: ScalarType) -> Self {
        Self::new(scalar, Shape::Scalar)
    }

    /// A vector, also if `length` is one.
    pub const fn vector(scalar: ScalarType, length: u16) -> Self {
        Self::new(scalar, Shape::Vector(length))
    }

    pub const fn matrix(scalar: ScalarType, rows: u16, columns: u16) -> Self {
        Self::new(scalar, Shape::Matrix { rows, columns })
    }

    #[inline]
    pub const fn numeric(self) -> Option<Numeric> {
        let id = self.unqualified().0;
        if id >= NUMERIC_IDS {
            return None;
        }
        let shape = match (id % SHAPE_IDS) as u16 {
            ..FIRST_MATRIX => Shape::Scalar,
            vector @ FIRST_VECTOR.. => Shape::Vector(vector - FIRST_VECTOR + 1),
            matrix => Shape::Matrix { rows: (matrix - FIRST_MATRIX) / 4 + 1, columns: (matrix - FIRST_MATRIX) % 4 + 1 },
        };
        Some(Numeric { scalar: ScalarType::from_index((id / SHAPE_IDS) as usize), shape })
    }

    /// A numeric type of the same shape with other elements; any other type itself.
    pub const fn with_scalar(self, scalar: ScalarType) -> Self {
        match self.numeric() {
            Some(numeric) => Self::new(scalar, numeric.shape),
            None => self,
        }
    }

    #[inline]
    pub const fn unqualified(self) -> Self {
        Self(self.0 & ((1 << QUALIFIER_SHIFT) - 1))
    }

    pub const fn qualifiers(self) -> Qualifiers {
        Qualifiers::from_bits_retain((self.0 >> QUALIFIER_SHIFT) as u16)
    }

    /// With these qualifiers as well.
    pub const fn qualified(self, qualifiers: Qualifiers) -> Self {
        Self(self.0 | (qualifiers.bits() as u32) << QUALIFIER_SHIFT)
    }

    pub const fn without(self, qualifiers: Qualifiers) -> Self {
        Self(self.0 & !((qualifiers.bits() as u32) << QUALIFIER_SHIFT))
    }

    pub const fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    pub const fn is_error(self) -> bool {
        self.unqualified().0 == Self::ERROR.0
    }

    /// What a keyword or `#pragma pack_matrix` says. If neither does, the dialect decides.
    pub const fn majorness(self) -> Option<Majorness> {
        if self.qualifiers().contains(Qualifiers::ROW_MAJOR) {
            Some(Majorness::Row)
        } else if self.qualifiers().contains(Qualifiers::COLUMN_MAJOR) {
            Some(Majorness::Column)
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    pub structs: Arena<Struct>,
    pub enums: Arena<Enum>,
    pub spirv: Arena<SpirvType>,
    interned: Vec<Type>,
    ids: FxHashMap<Type, TypeId>,
    pub(super) builtin_structs: [Option<TypeId>; BuiltinStruct::COUNT],
}

impl Types {
    /// A number that grows with every new type.
    pub(crate) fn count(&self) -> usize {
        self.interned.len() + self.structs.len() + self.enums.len() + self.spirv.len()
    }

    /// What `id` stands for. The element type of an array comes with the array's qualifiers.
    #[inline]
    pub fn get(&self, id: TypeId) -> Type {
        if let Some(numeric) = id.numeric() {
            return Type::Numeric(numeric);
        }
        let index = (id.unqualified().0 - NUMERIC_IDS) as usize;
        match FIXED_TYPES.get(index).copied().unwrap_or_else(|| self.interned[index - FIXED_TYPES.len()]) {
            Type::Array(element, length) => Type::Array(element.qualified(id.qualifiers()), length),
            other => other,
        }
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        let (ty, qualifiers) = match ty {
            Type::Error => return TypeId::ERROR,
            Type::Void => return TypeId::VOID,
            Type::String => return TypeId::STRING,
            Type::Numeric(Numeric { scalar, shape }) => return TypeId::new(scalar, shape),
            Type::Array(element, length) => (Type::Array(element.unqualified(), length), element.qualifiers()),
            other => (other, Qualifiers::empty()),
        };
        let id = self.ids.entry(ty).or_insert_with(|| {
            self.interned.push(ty);
            TypeId(NUMERIC_IDS + (FIXED_TYPES.len() + self.interned.len() - 1) as u32)
        });
        id.qualified(qualifiers)
    }

    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Array(element, Some(length)))
    }

    pub fn as_struct(&self, id: TypeId) -> Option<&Struct> {
        match self.get(id) {
            Type::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    /// A numeric type, or the underlying type of an enum.
    #[inline]
    pub fn arithmetic(&self, id: TypeId) -> Option<Numeric> {
        id.numeric().or_else(|| Some(Numeric { scalar: self.as_enum(id)?.underlying, shape: Shape::Scalar }))
    }

    /// A numeric type, or what an enum counts as in an operation.
    #[inline]
    pub fn promoted(&self, id: TypeId) -> Option<Numeric> {
        id.numeric().or_else(|| Some(Numeric { scalar: self.as_enum(id)?.promoted, shape: Shape::Scalar }))
    }

    pub fn as_enum(&self, id: TypeId) -> Option<&Enum> {
        match self.get(id) {
            Type::Enum(id) => Some(&self.enums[id]),
            _ => None,
        }
    }

    /// A numeric array without a length. One of resources is a range of bindings and needs none.
    pub fn lacks_length(&self, ty: TypeId) -> bool {
        ty.numeric().is_none() && self.element_count(ty).is_none() && !self.is_intangible(ty)
    }

    /// What is left when all array dimensions are taken off.
    pub fn innermost(&self, mut id: TypeId) -> TypeId {
        while let Type::Array(element, _) = self.get(id) {
            id = element;
        }
        id
    }

    /// The product of all array dimensions: one for what is no array, `None` if one is unbounded.
    pub fn element_count(&self, id: TypeId) -> Option<u64> {
        match self.get(id) {
            Type::Array(element, length) => Some(self.element_count(element)?.saturating_mul(length?.into())),
            _ => Some(1),
        }
    }

    /// What a built-in resource type or an attributed handle is.
    pub fn resource(&self, id: TypeId) -> Option<Resource> {
        match self.get(id) {
            Type::Resource(resource) => Some(resource),
            Type::Handle(attributes) => attributes.map(HandleAttributes::resource),
            _ => None,
        }
    }

    /// What a struct is whose first field is an attributed handle: a resource written in HLSL.
    pub fn user_resource(&self, id: TypeId) -> Option<Resource> {
        match self.get(self.as_struct(id)?.fields.first()?.ty) {
            Type::Handle(attributes) => attributes.map(HandleAttributes::resource),
            _ => None,
        }
    }

    /// Whether the type is or contains a resource, a handle or another object without a size.
    pub fn is_intangible(&self, id: TypeId) -> bool {
        match self.get(self.innermost(id)) {
            Type::Struct(id) => self.structs[id].is_intangible,
            Type::Spirv(id) => self.spirv[id].layout.is_none(),
            Type::Error | Type::Void | Type::Numeric(_) | Type::Enum(_) | Type::BufferPointer { .. } => false,
            Type::SpirvConstant { .. } => false,
            _ => true,
        }
    }

    pub fn holds_union(&self, id: TypeId) -> bool {
        self.as_struct(self.innermost(id)).is_some_and(|record| record.holds_union)
    }

    /// How many scalars and objects the type is made of. An unbounded array has none.
    pub fn leaf_count(&self, id: TypeId) -> u64 {
        match self.get(id) {
            Type::Numeric(numeric) => numeric.shape.count().into(),
            Type::Array(element, length) => self.leaf_count(element).saturating_mul(length.unwrap_or(0).into()),
            Type::Struct(id) => self.structs[id].leaf_count,
            Type::Void => 0,
            _ => 1,
        }
    }

    /// The unqualified types of those scalars and objects, in order: matrices by rows, a base before the fields.
    pub fn leaves(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        let mut pending = smallvec::SmallVec::<[(TypeId, u32); 8]>::from_slice(&[(id, 1)]);
        std::iter::from_fn(move || {
            loop {
                let (id, repeats) = pending.pop()?;
                if repeats == 0 || self.leaf_count(id) == 0 {
                    continue;
                }
                pending.push((id, repeats - 1));
                match self.get(id) {
                    Type::Numeric(Numeric { scalar, shape }) if shape != Shape::Scalar => {
                        pending.push((TypeId::scalar(scalar), shape.count().into()));
                    }
                    Type::Array(element, length) => pending.push((element, length.unwrap_or(0))),
                    Type::Struct(id) if !self.structs[id].is_union => {
                        pending.extend(self.structs[id].parts().rev().map(|part| (part, 1)));
                    }
                    _ => return Some(id.unqualified()),
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_numeric_type_is_found_again_by_its_id() {
        let matrices = (1..=4).flat_map(|rows| (1..=4).map(move |columns| Shape::Matrix { rows, columns }));
        for shape in (1..=4).map(Shape::Vector).chain(matrices).chain([Shape::Scalar]) {
            for scalar in (0..ScalarType::COUNT).map(ScalarType::from_index) {
                let qualified = TypeId::new(scalar, shape).qualified(Qualifiers::all());
                assert_eq!(qualified.numeric(), Some(Numeric { scalar, shape }));
            }
        }
    }

    #[test]
    fn an_array_has_the_qualifiers_of_its_elements() {
        let mut types = Types::default();
        let matrix = TypeId::matrix(ScalarType::Float, 2, 3);
        let (plain, by_rows) = (types.array(matrix, 2), types.array(matrix.qualified(Qualifiers::ROW_MAJOR), 2));
        assert_eq!(by_rows.unqualified(), plain);
        assert_eq!(types.innermost(by_rows).majorness(), Some(Majorness::Row));
        assert_eq!(types.display(by_rows).to_string(), "row_major float2x3[2]");
    }

    #[test]
    fn leaves_come_in_order_and_are_counted() {
        let mut types = Types::default();
        let ray = types.builtin_struct(BuiltinStruct::RayDesc);
        let (rays, none) = (types.array(ray, 3), types.array(TypeId::INT, 0));
        assert_eq!(types.leaves(rays).collect::<Vec<_>>(), [TypeId::FLOAT; 24]);
        assert_eq!((types.leaf_count(rays), types.leaves(none).count()), (24, 0));
    }
}
