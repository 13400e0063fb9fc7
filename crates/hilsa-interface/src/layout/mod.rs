//! Types as they lie in a buffer.

mod rules;
#[cfg(test)]
mod tests;
mod view;

use std::ops::Index;

use hilsa_core::{Arena, Id, Majorness, Scalar, Span};
use smol_str::SmolStr;

pub use rules::{Cursor, LayoutRule, LayoutRules, VulkanLayout};
pub use view::View;

/// The size of a constant buffer's row.
pub const ROW_BYTES: u32 = 16;

pub type LayoutId = Id<Layout>;

/// All laid-out types of a shader. A type has one node for each rule and majorness that it is used with.
#[derive(Clone, Debug, Default)]
pub struct Layouts(Arena<Layout>);

impl Layouts {
    pub fn iter(&self) -> impl Iterator<Item = (LayoutId, &Layout)> {
        self.0.iter()
    }

    /// The size of a type; of a structured buffer's array, that of each element.
    pub fn footprint(&self, id: LayoutId) -> u32 {
        match self[id].shape {
            Shape::Array { length: None, stride, .. } => stride,
            _ => self[id].size,
        }
    }

    /// Whether the byte at `offset` belongs to a value, and is no padding.
    pub fn holds_value(&self, id: LayoutId, offset: u32) -> bool {
        let layout = &self[id];
        offset < layout.size
            && match layout.shape {
                Shape::Scalar(_) | Shape::Vector(..) => true,
                Shape::Matrix(matrix) => offset % matrix.stride < u32::from(matrix.vectors().1) * matrix.scalar.bytes(),
                Shape::Array { element, stride, .. } => self.holds_value(element, offset % stride),
                Shape::Struct(_) => layout.members().any(|(_, member)| {
                    offset.checked_sub(member.offset).is_some_and(|within| self.holds_value(member.layout, within))
                }),
            }
    }
}

impl Index<LayoutId> for Layouts {
    type Output = Layout;
    fn index(&self, id: LayoutId) -> &Layout {
        &self.0[id]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The type as HLSL spells it, without array extents: `half3`, `float4x4`, `Scene::Light`. For a buffer block,
    /// the block's name; empty for an unnamed struct.
    pub name: SmolStr,
    pub shape: Shape,
    /// The bytes that it takes. Under Direct3D's constant-buffer rule, that ends at its last value.
    pub size: u32,
    pub align: u32,
    /// A bit for each position within a row: whether, starting there, a vector in it would cross into the next.
    crossings: u16,
}

impl Layout {
    /// Whether it or a vector within it would cross the end of a row, without starting that row, at this offset.
    pub fn crosses_row_at(&self, offset: u32) -> bool {
        self.crossings >> (offset % ROW_BYTES) & 1 != 0
    }
}

/// The type as the source has it: `float1` is a vector and `int1x3` a matrix, whatever the IR makes of them.
/// [`View`] gives the IR's way of seeing it. A `Bool` is stored as a 32-bit integer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar(Scalar),
    Vector(Scalar, u16),
    Matrix(MatrixLayout),
    /// One dimension. Without a length, the elements of a structured buffer.
    Array {
        element: LayoutId,
        length: Option<u32>,
        stride: u32,
    },
    /// One entry for each storage slot, so indices are those of the IR's struct. A slot that takes no room, such as
    /// a resource, is `None`. Offsets need not rise with the index.
    Struct(Vec<Option<Member>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    pub scalar: Scalar,
    pub rows: u16,
    pub columns: u16,
    pub majorness: Majorness,
    /// The distance between rows if row-major, else between columns.
    pub stride: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// For a base, its type's name; for a unit of bit-fields, the first one's.
    pub name: SmolStr,
    pub layout: LayoutId,
    /// From the start of the struct that holds it directly.
    pub offset: u32,
    pub kind: MemberKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Field,
    Base,
    /// An integer that these share.
    BitFields(Vec<BitField>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitField {
    pub name: SmolStr,
    pub scalar: Scalar,
    pub first_bit: u8,
    pub width: u8,
}

impl Layout {
    /// A struct's members that take room, each with its slot; nothing for any other type.
    pub fn members(&self) -> impl Iterator<Item = (u32, &Member)> {
        let slots = match &self.shape {
            Shape::Struct(slots) => slots.as_slice(),
            _ => &[],
        };
        (0..).zip(slots).filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }
}

impl MatrixLayout {
    /// How many runs of adjacent elements there are, and how long each is.
    pub fn vectors(self) -> (u16, u16) {
        match self.majorness {
            Majorness::Row => (self.rows, self.columns),
            Majorness::Column => (self.columns, self.rows),
        }
    }

    /// The distances from an element to the one in the next row, and to the one in the next column.
    pub fn steps(self) -> (u32, u32) {
        match self.majorness {
            Majorness::Row => (self.stride, self.scalar.bytes()),
            Majorness::Column => (self.scalar.bytes(), self.stride),
        }
    }
}
