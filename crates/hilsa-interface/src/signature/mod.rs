//! Stage inputs and outputs.

mod grid;
mod locations;
mod packing;
mod system_value;

use hilsa_core::{Majorness, Scalar, Span};

use crate::{Decoration, LayoutId};

pub use locations::LocationOrder;
pub use packing::Packing;
pub use system_value::{Interpretation, SignaturePoint, SystemValue};

/// One leaf of an entry point's flattened parameters and result.
///
/// The IR's `Op::Varying` is a pointer in the space of [`direction`](Self::direction). It points at the type
/// described at [`VaryingType`], or, if [`count`](Self::count) is set, at an array of that many of them. The type is
/// the one that the source declares (`bool`, `uint2` for a thread id), and the back end adapts it to its target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Varying {
    /// The path in the source, such as `input.uv`.
    pub name: Box<str>,
    pub direction: Direction,
    pub role: Role,
    pub ty: VaryingType,
    /// The length of the outer array, if there is one value for each vertex, control point or primitive. That holds
    /// for a hull shader's outputs too: its first phase stores at its own control point, its second may load any.
    pub count: Option<u32>,
    pub interpolation: Interpolation,
    /// A geometry shader's output stream.
    pub stream: u8,
    pub precise: bool,
    /// Where a packed element starts in its DXIL signature. `None` for all others, and when compiling to SPIR-V.
    pub packed: Option<PackedAt>,
    pub vulkan: VulkanSlot,
    pub decorations: Vec<Decoration>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Input,
    Output,
    /// The IR's `Payload` space: a ray's payload or a callable shader's parameter.
    InOut,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Has a semantic.
    Element(Element),
    /// A mesh shader's `out indices`.
    PrimitiveIndices,
    /// A mesh shader's `in payload`.
    MeshPayload,
    RayPayload,
    HitAttributes,
    CallableData,
    /// A global with `vk::ext_builtin_input`, `vk::ext_builtin_output` or `vk::ext_storage_class`. No entry point lists it.
    Global,
}

/// A varying with a semantic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// As written, without its trailing number.
    pub semantic: Box<str>,
    /// Whether the source writes a number after it.
    pub is_numbered: bool,
    /// The semantic index of each [row](NumericType::signature_size). Never empty.
    pub indices: Vec<u32>,
    pub point: SignaturePoint,
    /// `None` for a user's semantic, and for a system value's name where it has no special meaning.
    pub system_value: Option<SystemValue>,
    pub interpretation: Interpretation,
}

impl Element {
    /// The semantic with its first index, which is left out if it is 0 and the source leaves it out.
    pub fn spelling(&self) -> String {
        match self.indices[0] {
            0 if !self.is_numbered => self.semantic.to_string(),
            index => format!("{}{index}", self.semantic),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VaryingType {
    Numeric(NumericType),
    /// A payload, attributes or callable data, kept whole: the IR's type of the parameter. The layout is C's.
    Record(LayoutId),
}

/// In the IR, `Pool::matrix(scalar, rows, columns)` inside one array for each extent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NumericType {
    pub scalar: Scalar,
    /// One for a scalar or vector.
    pub rows: u8,
    pub columns: u8,
    /// Set exactly if the source declares a matrix.
    pub majorness: Option<Majorness>,
    /// Outermost first. An array of structs is split by field, so its extents come before the field's own.
    pub extents: Vec<u32>,
}

impl NumericType {
    /// The number of array elements, all dimensions together.
    pub fn elements(&self) -> u32 {
        self.extents.iter().fold(1, |count, &extent| count.saturating_mul(extent))
    }

    /// The rows and columns that it takes in a DXIL signature, where a column-major matrix lies transposed.
    pub fn signature_size(&self) -> (u32, u8) {
        let (rows, columns) = match self.majorness {
            Some(Majorness::Column) => (self.columns, self.rows),
            _ => (self.rows, self.columns),
        };
        (self.elements().saturating_mul(rows.into()), columns)
    }
}

/// For DXIL, the mode of the signature, with defaults applied. For SPIR-V, what the variable is decorated with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Interpolation {
    #[default]
    Undefined,
    Flat,
    Linear,
    LinearCentroid,
    NoPerspective,
    NoPerspectiveCentroid,
    LinearSample,
    NoPerspectiveSample,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PackedAt {
    pub row: u32,
    pub column: u8,
}

/// How Vulkan identifies a varying.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VulkanSlot {
    /// By its system value or its role. Also everything when compiling to DXIL.
    #[default]
    Implied,
    Location {
        location: u32,
        component: Option<u32>,
        index: Option<u32>,
    },
    /// By SPIR-V's `BuiltIn` enumerant, from `vk::builtin` or `vk::ext_builtin_input`.
    BuiltIn(u32),
    /// Only by its decorations, in this storage class: a variable with `vk::ext_storage_class`.
    StorageClass(u32),
    /// From this index on, in the `ClipDistance` or `CullDistance` array of `total` floats.
    Distances {
        first: u32,
        total: u32,
    },
}

impl Varying {
    /// A varying that is neither interpolated nor placed yet.
    pub fn new(name: impl Into<Box<str>>, direction: Direction, role: Role, ty: VaryingType, span: Span) -> Self {
        Self {
            name: name.into(),
            direction,
            role,
            ty,
            count: None,
            interpolation: Interpolation::Undefined,
            stream: 0,
            precise: false,
            packed: None,
            vulkan: VulkanSlot::Implied,
            decorations: Vec::new(),
            span,
        }
    }

    pub fn element(&self) -> Option<&Element> {
        match &self.role {
            Role::Element(element) => Some(element),
            _ => None,
        }
    }

    pub fn numeric(&self) -> Option<&NumericType> {
        match &self.ty {
            VaryingType::Numeric(numeric) => Some(numeric),
            VaryingType::Record(_) => None,
        }
    }

    pub fn system_value(&self) -> Option<SystemValue> {
        self.element()?.system_value
    }

    /// An array with a semantic as one varying for each element, with that element's index in each dimension.
    pub fn elements(&self) -> Vec<(Self, Vec<u32>)> {
        let (Some(element), Some(ty)) = (self.element(), self.numeric()) else { return Vec::new() };
        let one = NumericType { extents: Vec::new(), ..ty.clone() };
        let split = |(mut position, rows): (u32, &[u32])| {
            let mut indices = ty.extents.clone();
            for index in indices.iter_mut().rev() {
                (position, *index) = (position / *index, position % *index);
            }
            let role = Role::Element(Element { indices: rows.to_vec(), ..element.clone() });
            (Self { role, ty: VaryingType::Numeric(one.clone()), ..self.clone() }, indices)
        };
        (0..).zip(element.indices.chunks(one.signature_size().0 as usize)).map(split).collect()
    }

    /// Whether there is one value for a whole tessellation patch.
    pub fn is_patch_constant(&self) -> bool {
        let point = self.element().map(|element| element.point);
        matches!(point, Some(SignaturePoint::PatchConstantOut | SignaturePoint::DomainIn))
    }

    /// Whether this is a mesh shader's output for each primitive.
    pub fn is_per_primitive(&self) -> bool {
        self.element().is_some_and(|element| element.point == SignaturePoint::MeshPrimitiveOut)
    }
}
