//! The types of IR values.

use hilsa_core::{Id, MAX_LANES, Scalar};
use smol_str::SmolStr;

use crate::debug::MAX_COMPONENTS;
use crate::{Foreign, Pool};

/// An interned [`Type`]: equal ids are equal types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub(crate) u32);

pub type StructId = Id<Struct>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// Of two to [`MAX_LANES`] components; HLSL's vector of one is a scalar.
    Vector(Scalar, u16),
    /// Floating-point, two to four each way, and made of its rows. Any other HLSL matrix is a scalar, a vector or an
    /// array of rows; see [`Pool::matrix`].
    Matrix {
        scalar: Scalar,
        rows: u16,
        columns: u16,
    },
    Array(TypeId, u32),
    /// The elements of a structured buffer. Only ever a pointee.
    RuntimeArray(TypeId),
    Struct(StructId),
    /// Names a resource. What kind it is shows once optimisation has traced it to its [`Op::Handle`](crate::Op).
    Handle,
    Object(Object),
    Pointer(Space, TypeId),
    /// A type that the shader spells in the target's own terms, or that a back end brings in.
    Foreign(Id<Foreign>),
}

/// A type whose values have an identity and state that only their own operations see. A copy names the same object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    RayQuery,
    /// Unlike the others, it never changes.
    Hit,
    NodeOutput,
    NodeRecords,
}

impl Object {
    pub const ALL: [Self; 4] = [Self::RayQuery, Self::Hit, Self::NodeOutput, Self::NodeRecords];

    /// What messages call it.
    pub fn description(self) -> &'static str {
        ["ray query", "hit object", "output of the node", "records"][self as usize]
    }
}

/// Where a pointer points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// A local variable.
    Local,
    /// A `static` variable.
    Private,
    /// A `groupshared` variable.
    Shared,
    /// A constant table, a constant buffer or any other read-only buffer.
    Constant,
    /// A writable resource, or memory at a device address.
    Device,
    Input,
    Output,
    /// A varying that is both read and written, such as a ray's payload.
    Payload,
    /// A node's record, once a back end has given it the target's own type. Until then it lies in a buffer's space.
    Record,
}

impl Space {
    /// Whether a load gives the same value wherever it is placed.
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Constant | Self::Input)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    pub name: SmolStr,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: SmolStr,
    pub ty: TypeId,
    /// Whether it is a column-major matrix, or an array of them. This matters only where another shader or library
    /// sees a variable's own memory, as with a payload.
    pub is_column_major: bool,
}

/// A summary of what is inside a type.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contents {
    /// How many values it holds that are neither arrays nor structs.
    leaves: u32,
    /// The same, with each lane of a vector counted.
    scalars: u32,
    /// The same, but with each of a matrix's counted.
    components: u32,
    is_opaque: bool,
}

impl Contents {
    pub(crate) fn of_leaf(ty: Type) -> Self {
        let components = if let Type::Matrix { rows, columns, .. } = ty { u32::from(rows * columns) } else { 1 };
        Self { leaves: 1, scalars: 1, components, is_opaque: matches!(ty, Type::Handle | Type::Object(_)) }
    }
}

const MAX_LEAVES_OF_SMALL_TYPE: u32 = 32;
const NUMERIC_TYPES: u32 = Scalar::ALL.len() as u32 * MAX_LANES as u32;
/// After the numeric types and before the objects.
const FIXED_TYPES: [Type; 2] = [Type::Void, Type::Handle];
const FIRST_OBJECT: u32 = NUMERIC_TYPES + FIXED_TYPES.len() as u32;

/// Scalars and vectors have fixed ids, so that the commonest questions need no [`Pool`].
impl TypeId {
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const I32: Self = Self::scalar(Scalar::I32);
    pub const U32: Self = Self::scalar(Scalar::U32);
    pub const F32: Self = Self::scalar(Scalar::F32);
    pub const VOID: Self = Self(NUMERIC_TYPES);
    pub const HANDLE: Self = Self(NUMERIC_TYPES + 1);
    pub const RAY_QUERY: Self = Self::object(Object::RayQuery);
    pub const HIT: Self = Self::object(Object::Hit);
    pub const NODE_OUTPUT: Self = Self::object(Object::NodeOutput);
    pub const NODE_RECORDS: Self = Self::object(Object::NodeRecords);

    pub const fn object(object: Object) -> Self {
        Self(FIRST_OBJECT + object as u32)
    }

    pub fn as_object(self) -> Option<Object> {
        Object::ALL.get(self.0.checked_sub(FIRST_OBJECT)? as usize).copied()
    }

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    /// A vector, or a scalar if `lanes` is one.
    pub const fn vector(scalar: Scalar, lanes: u16) -> Self {
        debug_assert!(lanes >= 1 && lanes <= MAX_LANES);
        Self(scalar as u32 * MAX_LANES as u32 + lanes as u32 - 1)
    }

    /// The component type and count of a scalar or vector.
    #[inline]
    pub const fn numeric(self) -> Option<(Scalar, u16)> {
        const LANES: u32 = MAX_LANES as u32;
        if self.0 < NUMERIC_TYPES {
            Some((Scalar::ALL[(self.0 / LANES) as usize], (self.0 % LANES) as u16 + 1))
        } else {
            None
        }
    }

    /// The component type of what is known to be a scalar or vector.
    #[inline]
    #[track_caller]
    pub const fn component(self) -> Scalar {
        self.numeric().expect("a scalar or vector").0
    }

    /// The component count of what is known to be a scalar or vector.
    #[inline]
    #[track_caller]
    pub const fn lanes(self) -> u16 {
        self.numeric().expect("a scalar or vector").1
    }

    /// A scalar or vector of the same length, with other components.
    #[track_caller]
    pub const fn with_component(self, scalar: Scalar) -> Self {
        Self::vector(scalar, self.lanes())
    }

    pub const fn is_scalar(self) -> bool {
        matches!(self.numeric(), Some((_, 1)))
    }

    pub const fn is_vector(self) -> bool {
        matches!(self.numeric(), Some((_, 2..)))
    }

    /// A vector of up to four components, which alone can be shuffled. Longer ones are taken apart like arrays.
    pub const fn is_short_vector(self) -> bool {
        matches!(self.numeric(), Some((_, 2..=4)))
    }

    pub const fn is_long_vector(self) -> bool {
        matches!(self.numeric(), Some((_, 5..)))
    }

    /// The position in the pool's tables of what is no scalar or vector.
    const fn index(self) -> usize {
        (self.0 - NUMERIC_TYPES) as usize
    }
}

/// The types in the pool's tables that have fixed ids, in the order of those ids.
pub(crate) fn predefined() -> impl Iterator<Item = (Type, TypeId)> {
    FIXED_TYPES.into_iter().chain(Object::ALL.map(Type::Object)).zip((NUMERIC_TYPES..).map(TypeId))
}

impl Pool {
    #[inline]
    pub fn ty(&self, id: TypeId) -> Type {
        match id.numeric() {
            Some((scalar, 1)) => Type::Scalar(scalar),
            Some((scalar, lanes)) => Type::Vector(scalar, lanes),
            None => self.types[id.index()],
        }
    }

    fn contents(&self, id: TypeId) -> Contents {
        match id.numeric() {
            Some((_, lanes)) => {
                Contents { leaves: 1, scalars: lanes.into(), components: lanes.into(), is_opaque: false }
            }
            None => self.contents[id.index()],
        }
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Scalar(scalar) => return TypeId::scalar(scalar),
            Type::Vector(scalar, lanes) => return TypeId::vector(scalar, lanes),
            _ => {}
        }
        if let Some(&known) = self.type_ids.get(&ty) {
            return known;
        }
        let id = TypeId(NUMERIC_TYPES + self.types.len() as u32);
        self.contents.push(self.contents_of(ty));
        self.types.push(ty);
        self.type_ids.insert(ty, id);
        id
    }

    fn contents_of(&self, ty: Type) -> Contents {
        match ty {
            Type::Array(element, length) => {
                let each = self.contents(element);
                Contents {
                    leaves: each.leaves.max(1).saturating_mul(length),
                    scalars: each.scalars.saturating_mul(length),
                    components: each.components.saturating_mul(length),
                    ..each
                }
            }
            Type::Struct(id) => {
                let fields = self.structs[id].fields.iter().map(|field| self.contents(field.ty));
                fields.fold(Contents::default(), |all, field| Contents {
                    leaves: all.leaves.saturating_add(field.leaves),
                    scalars: all.scalars.saturating_add(field.scalars),
                    components: all.components.saturating_add(field.components),
                    is_opaque: all.is_opaque || field.is_opaque,
                })
            }
            leaf => Contents::of_leaf(leaf),
        }
    }

    /// Whether a handle or an object is somewhere in the type, so that it cannot be kept in memory.
    pub fn holds_opaque(&self, ty: TypeId) -> bool {
        self.contents(ty).is_opaque
    }

    /// Whether the type is an array that is copied by a loop instead of element by element.
    pub fn is_large_array(&self, ty: TypeId) -> bool {
        matches!(self.ty(ty), Type::Array(..)) && !self.is_small(ty) && !self.holds_opaque(ty)
    }

    /// How many scalars and objects the type holds, up to `u32::MAX`.
    pub fn scalar_count(&self, ty: TypeId) -> u32 {
        self.contents(ty).scalars
    }

    /// How many scalars and objects a type holds, with a matrix's counted one by one. `None` past [`MAX_COMPONENTS`].
    pub fn component_count(&self, ty: TypeId) -> Option<u32> {
        Some(self.contents(ty).components).filter(|&count| count <= MAX_COMPONENTS)
    }

    /// Whether the type has so few leaves that handling each costs no more than a loop would.
    pub fn is_small(&self, ty: TypeId) -> bool {
        self.contents(ty).leaves <= MAX_LEAVES_OF_SMALL_TYPE
    }

    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Array(element, length))
    }

    pub fn pointer(&mut self, space: Space, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(space, pointee))
    }

    /// The type that holds an HLSL matrix. One with a single row or column is a vector.
    pub fn matrix(&mut self, scalar: Scalar, rows: u16, columns: u16) -> TypeId {
        if rows == 1 || columns == 1 {
            TypeId::vector(scalar, rows * columns)
        } else if scalar.is_float() {
            self.intern(Type::Matrix { scalar, rows, columns })
        } else {
            self.array(TypeId::vector(scalar, columns), rows.into())
        }
    }

    /// A new struct type, distinct from every other.
    pub fn new_struct(&mut self, definition: Struct) -> TypeId {
        let id = self.structs.push(definition);
        self.intern(Type::Struct(id))
    }

    /// A nameless struct, the same for the same fields: the result of an operation that gives several values.
    pub fn tuple(&mut self, fields: &[TypeId]) -> TypeId {
        if let Some(&known) = self.tuples.get(fields) {
            return known;
        }
        let nameless = fields.iter().map(|&ty| Field { name: "".into(), ty, is_column_major: false }).collect();
        let ty = self.new_struct(Struct { name: "".into(), fields: nameless });
        self.tuples.insert(fields.into(), ty);
        ty
    }

    /// How many parts a vector, matrix, array or struct has.
    #[inline]
    pub fn part_count(&self, ty: TypeId) -> Option<u32> {
        match self.ty(ty) {
            Type::Vector(_, count) | Type::Matrix { rows: count, .. } => Some(count.into()),
            Type::Array(_, length) => Some(length),
            Type::Struct(id) => Some(self.structs[id].fields.len() as u32),
            _ => None,
        }
    }

    /// The type of a component, row, element or field. Only for a struct does `index` matter.
    #[track_caller]
    #[inline]
    pub fn part(&self, ty: TypeId, index: u32) -> TypeId {
        match self.ty(ty) {
            Type::Vector(scalar, _) => TypeId::scalar(scalar),
            Type::Matrix { scalar, columns, .. } => TypeId::vector(scalar, columns),
            Type::Array(element, _) | Type::RuntimeArray(element) => element,
            Type::Struct(id) => self.structs[id].fields[index as usize].ty,
            other => panic!("{other:?} has no parts"),
        }
    }

    /// The space and pointee of what is known to be a pointer.
    #[track_caller]
    #[inline]
    pub fn pointee(&self, pointer: TypeId) -> (Space, TypeId) {
        match self.ty(pointer) {
            Type::Pointer(space, pointee) => (space, pointee),
            other => panic!("{other:?} is no pointer"),
        }
    }

    /// Whether the type is an array or a struct.
    #[inline]
    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.ty(ty), Type::Array(..) | Type::Struct(_))
    }
}
