//! The rules that give a type its size and each member its offset.
//!
//! Types are laid out from the inside out. Sizes saturate, so whoever finds `u32::MAX` has a type too large.

use hilsa_core::{Majorness, Scalar};
use smol_str::SmolStr;

use super::{Layout, LayoutId, Layouts, MatrixLayout, Member, ROW_BYTES, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LayoutRule {
    /// Direct3D's constant buffers: aggregates start a row, and what follows may share their last one.
    Rows,
    /// As in C: Direct3D's structured buffers and Vulkan's scalar block layout.
    Natural,
    Std140,
    Std430,
    /// Like `Std140`, but a vector may stand wherever it does not cross a row.
    RelaxedStd140,
    RelaxedStd430,
}

/// The choice of `-fvk-use-*-layout`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VulkanLayout {
    #[default]
    Relaxed,
    Gl,
    Dx,
    Scalar,
}

/// The rule for each use of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutRules {
    pub constant: LayoutRule,
    pub texture: LayoutRule,
    /// Structured buffers, push constants, shader records and device addresses.
    pub storage: LayoutRule,
}

impl LayoutRules {
    pub const DIRECT3D: Self =
        Self { constant: LayoutRule::Rows, texture: LayoutRule::Rows, storage: LayoutRule::Natural };

    pub fn vulkan(choice: VulkanLayout) -> Self {
        let (constant, storage) = match choice {
            VulkanLayout::Relaxed => (LayoutRule::RelaxedStd140, LayoutRule::RelaxedStd430),
            VulkanLayout::Gl => (LayoutRule::Std140, LayoutRule::Std430),
            VulkanLayout::Scalar => (LayoutRule::Natural, LayoutRule::Natural),
            VulkanLayout::Dx => return Self::DIRECT3D,
        };
        Self { constant, texture: storage, storage }
    }
}

impl LayoutRule {
    /// Whether arrays, structs and matrices start a row.
    pub fn has_rows(self) -> bool {
        matches!(self, Self::Rows | Self::Std140 | Self::RelaxedStd140)
    }

    fn is_relaxed(self) -> bool {
        matches!(self, Self::RelaxedStd140 | Self::RelaxedStd430)
    }

    fn vector_align(self, scalar: Scalar, lanes: u16) -> u32 {
        match self {
            Self::Rows | Self::Natural => scalar.bytes(),
            _ => scalar.bytes() * u32::from(lanes).next_power_of_two(),
        }
    }

    fn aggregate_align(self, of_parts: u32) -> u32 {
        if self.has_rows() { of_parts.max(ROW_BYTES) } else { of_parts }
    }

    /// The size, alignment and stride of `count` things in a row.
    fn repeat(self, size: u32, align: u32, count: u32) -> (u32, u32, u32) {
        let align = self.aggregate_align(align);
        let stride = round_up(size, align);
        let last = if self == Self::Rows { size } else { stride };
        let total = count.checked_sub(1).map_or(0, |others| stride.saturating_mul(others).saturating_add(last));
        (total, align, stride)
    }

    /// The first offset from `end` on at which a member may stand.
    pub fn offset_after(self, end: u32, member: &Layout) -> u32 {
        let lane_bytes = match member.shape {
            Shape::Vector(scalar, _) => Some(scalar.bytes()),
            Shape::Matrix(matrix) if self.packs_as_vector(matrix) => Some(matrix.scalar.bytes()),
            _ => None,
        };
        let keeps_vectors_in_rows = self.is_relaxed() || self == Self::Rows && lane_bytes.is_some();
        if !keeps_vectors_in_rows {
            return round_up(end, member.align);
        }
        let offset = round_up(end, lane_bytes.filter(|&bytes| bytes <= 4).unwrap_or(member.align));
        if member.crosses_row_at(offset) { round_up(offset, ROW_BYTES) } else { offset }
    }

    /// SPIR-V has no matrix of one row or column. Direct3D has, and gives each of its vectors a row.
    fn packs_as_vector(self, matrix: MatrixLayout) -> bool {
        if self == Self::Rows { matrix.vectors().0 == 1 } else { matrix.rows == 1 || matrix.columns == 1 }
    }
}

fn round_up(offset: u32, align: u32) -> u32 {
    offset.checked_next_multiple_of(align.max(1)).unwrap_or(u32::MAX)
}

impl Layouts {
    fn add(&mut self, name: impl Into<SmolStr>, shape: Shape, size: u32, align: u32) -> LayoutId {
        let crossings = self.crossings(&shape, size);
        self.0.push(Layout { name: name.into(), shape, size, align, crossings })
    }

    fn crossings(&self, shape: &Shape, size: u32) -> u16 {
        let of_part = |all, (part, offset): (LayoutId, u32)| all | self[part].crossings.rotate_right(offset);
        match *shape {
            Shape::Vector(..) | Shape::Matrix(MatrixLayout { rows: 1, .. } | MatrixLayout { columns: 1, .. }) => {
                u16::MAX << (ROW_BYTES + 1 - size.clamp(2, ROW_BYTES))
            }
            // Of an array without a length, DXC and the validator look only at the first element.
            Shape::Array { element, length, stride } => {
                let indices = 0..length.unwrap_or(1).min(ROW_BYTES);
                indices.map(|index| (element, stride.wrapping_mul(index))).fold(0, of_part)
            }
            Shape::Struct(ref slots) => slots.iter().flatten().map(|it| (it.layout, it.offset)).fold(0, of_part),
            Shape::Scalar(_) | Shape::Matrix(_) => 0,
        }
    }

    pub fn scalar(&mut self, name: impl Into<SmolStr>, scalar: Scalar) -> LayoutId {
        self.add(name, Shape::Scalar(scalar), scalar.bytes(), scalar.bytes())
    }

    pub fn vector(&mut self, rule: LayoutRule, name: impl Into<SmolStr>, scalar: Scalar, lanes: u16) -> LayoutId {
        let size = scalar.bytes() * u32::from(lanes);
        self.add(name, Shape::Vector(scalar, lanes), size, rule.vector_align(scalar, lanes))
    }

    pub fn matrix(
        &mut self,
        rule: LayoutRule,
        name: impl Into<SmolStr>,
        scalar: Scalar,
        (rows, columns): (u16, u16),
        majorness: Majorness,
    ) -> LayoutId {
        let mut matrix = MatrixLayout { scalar, rows, columns, majorness, stride: 0 };
        let (count, lanes) = matrix.vectors();
        let vector_size = scalar.bytes() * u32::from(lanes);
        let (size, align, stride) = if rule.packs_as_vector(matrix) {
            (vector_size * u32::from(count), rule.vector_align(scalar, rows * columns), vector_size)
        } else {
            rule.repeat(vector_size, rule.vector_align(scalar, lanes), count.into())
        };
        matrix.stride = stride;
        self.add(name, Shape::Matrix(matrix), size, align)
    }

    /// Makes a matrix as long as DXC has it in a DXIL constant buffer: its last vector's 16-bit lanes count double.
    pub fn widen_last_vector(&mut self, id: LayoutId) {
        if let Shape::Matrix(matrix) = self[id].shape {
            self.0[id].size += u32::from(matrix.vectors().1) * 4u32.saturating_sub(matrix.scalar.bytes());
            self.0[id].crossings = self.crossings(&self[id].shape, self[id].size);
        }
    }

    /// Without a length, the array has no size.
    pub fn array(&mut self, rule: LayoutRule, element: LayoutId, length: Option<u32>) -> LayoutId {
        let (name, align) = (self[element].name.clone(), self[element].align);
        let repeat = |element_size| {
            let (size, align, stride) = rule.repeat(element_size, align, length.unwrap_or(0));
            (Shape::Array { element, length, stride }, size, align)
        };
        let (mut shape, mut size, mut align) = repeat(self[element].size);
        if rule.is_relaxed() && self.crossings(&shape, size) & 1 != 0 {
            (shape, size, align) = repeat(round_up(self[element].size, ROW_BYTES));
        }
        self.add(name, shape, size, align)
    }

    /// A value of which only the size and alignment are known, seen as words.
    pub fn opaque(&mut self, name: impl Into<SmolStr>, size: u32, align: u32) -> LayoutId {
        let element = self.scalar("uint", Scalar::U32);
        self.add(name, Shape::Array { element, length: Some(size.div_ceil(4)), stride: 4 }, size, align)
    }

    /// A struct of members that are placed already, and that reaches at least to `end`.
    pub fn structure(
        &mut self,
        rule: LayoutRule,
        name: impl Into<SmolStr>,
        slots: Vec<Option<Member>>,
        end: u32,
    ) -> LayoutId {
        let members = || slots.iter().flatten();
        let align = rule.aggregate_align(members().map(|member| self[member.layout].align).fold(1, u32::max));
        let end = members().map(|member| self.end_of(member)).fold(end, u32::max);
        let size = if rule == LayoutRule::Rows { end } else { round_up(end, align) };
        self.add(name, Shape::Struct(slots), size, align)
    }

    /// Whether a struct's members each stand where the rule allows one to, and none overlaps another.
    pub fn is_regular(&self, rule: LayoutRule, id: LayoutId) -> bool {
        let mut members: Vec<_> = self[id].members().map(|(_, member)| member).collect();
        members.sort_by_key(|member| member.offset);
        members.iter().all(|member| rule.offset_after(member.offset, &self[member.layout]) == member.offset)
            && members.windows(2).all(|pair| self.end_of(pair[0]) <= pair[1].offset)
    }

    /// An array of `uint4` that covers a type.
    pub fn rows(&mut self, id: LayoutId) -> LayoutId {
        let row = self.vector(LayoutRule::Std140, "uint4", Scalar::U32, 4);
        self.array(LayoutRule::Std140, row, Some(self[id].size.div_ceil(ROW_BYTES)))
    }

    /// The offset just past a member.
    pub fn end_of(&self, member: &Member) -> u32 {
        member.offset.saturating_add(self[member.layout].size)
    }

    /// The type of the last value within a type.
    fn last_scalar(&self, id: LayoutId) -> Option<Scalar> {
        match self[id].shape {
            Shape::Scalar(scalar) | Shape::Vector(scalar, _) | Shape::Matrix(MatrixLayout { scalar, .. }) => {
                Some(scalar)
            }
            Shape::Array { element, .. } => self.last_scalar(element),
            Shape::Struct(_) => self.last_scalar(self[id].members().last()?.1.layout),
        }
    }
}

/// Hands out the offsets of one member after another.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    rule: LayoutRule,
    end: u32,
    /// Whether the current row holds minimum-precision values, if they are kept apart from others.
    row_is_min_precision: Option<bool>,
}

impl Cursor {
    pub fn new(rule: LayoutRule) -> Self {
        Self { rule, end: 0, row_is_min_precision: None }
    }

    /// Gives minimum-precision values rows of their own, as DXC does among the direct members of a block in DXIL.
    #[must_use]
    pub fn separating_precisions(self) -> Self {
        Self { row_is_min_precision: Some(false), ..self }
    }

    pub fn end(self) -> u32 {
        self.end
    }

    pub fn move_to(&mut self, end: u32) {
        self.end = end;
    }

    pub fn start_row(&mut self) {
        self.end = round_up(self.end, ROW_BYTES);
    }

    /// The offset of the next member.
    pub fn place(&mut self, layouts: &Layouts, member: LayoutId) -> u32 {
        // DXC does not note the precision of an array, which starts a row anyway.
        if let Some(before) = self.row_is_min_precision
            && !matches!(layouts[member].shape, Shape::Array { .. })
        {
            let now = match layouts[member].shape {
                // DXC takes a matrix's one-bit Booleans for minimum precision.
                Shape::Matrix(MatrixLayout { scalar: Scalar::Bool, .. }) => true,
                _ => layouts.last_scalar(member).is_some_and(Scalar::is_min_precision),
            };
            self.row_is_min_precision = Some(now);
            if now != before {
                self.start_row();
            }
        }
        let offset = self.rule.offset_after(self.end, &layouts[member]);
        self.end = offset.saturating_add(layouts[member].size);
        offset
    }
}
