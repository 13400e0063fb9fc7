//! Where the leaves of a value lie in a buffer, and the text that tells the test harness so.

use crate::number::{ONE, Scalar};
use crate::types::{Shape, Struct, Type};

/// The rules for each kind of buffer that one compile uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convention {
    /// What selects it. Without `-spirv`, the harness builds for both targets.
    pub arguments: &'static str,
    pub constants: Rule,
    /// dxil-spirv cannot read a `tbuffer`, so where DXIL is built a `cbuffer` stands in.
    pub texture_constants: Option<Rule>,
    pub storage: Rule,
}

impl Convention {
    pub const DIRECT3D: Self =
        Self { arguments: "", constants: Rule::Rows, texture_constants: None, storage: Rule::Natural };
    pub const VULKAN_ONLY: [Self; 3] = [
        Self {
            arguments: "-spirv -fspv-target-env=vulkan1.3 -fvk-use-gl-layout",
            constants: Rule::Std140,
            texture_constants: Some(Rule::Std430),
            storage: Rule::Std430,
        },
        Self {
            arguments: "-spirv -fspv-target-env=vulkan1.3 -fvk-use-scalar-layout",
            constants: Rule::Natural,
            texture_constants: Some(Rule::Natural),
            storage: Rule::Natural,
        },
        Self {
            arguments: "-spirv -fspv-target-env=vulkan1.3",
            constants: Rule::Relaxed140,
            texture_constants: Some(Rule::Relaxed430),
            storage: Rule::Relaxed430,
        },
    ];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// Direct3D's constant buffers.
    Rows,
    /// As in C.
    Natural,
    Std140,
    Std430,
    /// Vulkan's default, in which a vector need only stay within a row.
    Relaxed140,
    Relaxed430,
}

const ROW: usize = 16;

#[derive(Default)]
pub struct Layout {
    pub size: usize,
    align: usize,
    /// The position of each leaf, in bits.
    offsets: Vec<usize>,
    /// The start and the size of each vector outside a matrix.
    vectors: Vec<(usize, usize)>,
}

impl Layout {
    fn add(&mut self, part: &Self, start: usize) {
        self.offsets.extend(part.offsets.iter().map(|at| start * 8 + at));
        self.vectors.extend(part.vectors.iter().map(|&(at, size)| (start + at, size)));
    }

    fn straddles(&self, start: usize) -> bool {
        self.vectors.iter().map(|&(at, size)| ((start + at) % ROW, size)).any(|(at, size)| at > 0 && at + size > ROW)
    }
}

impl Rule {
    pub fn layout(self, ty: &Type) -> Layout {
        match *ty {
            Type::Array(ref element, length) => self.array(&self.member(element, false), length),
            _ => self.member(ty, false),
        }
    }

    fn is_relaxed(self) -> bool {
        matches!(self, Self::Relaxed140 | Self::Relaxed430)
    }

    fn member(self, ty: &Type, row_major: bool) -> Layout {
        match *ty {
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => self.matrix(scalar, rows, columns, row_major),
            Type::Numeric(scalar, shape) => self.vector(scalar, shape.count()),
            Type::Array(ref element, length) => {
                let mut element = self.member(element, row_major);
                if self.is_relaxed() && self.array(&element, length).straddles(0) {
                    element.size = element.size.next_multiple_of(ROW);
                }
                self.array(&element, length)
            }
            Type::Enum(definition) => self.vector(definition.integer(), 1),
            Type::Struct(ref definition) => self.structure(definition),
        }
    }

    fn vector(self, scalar: Scalar, length: usize) -> Layout {
        let bytes = scalar.bits as usize / 8;
        let align = if matches!(self, Self::Rows | Self::Natural) { bytes } else { bytes * length.next_power_of_two() };
        let (size, offsets) = (bytes * length, (0..length).map(|lane| lane * bytes * 8).collect());
        Layout { size, align, offsets, vectors: vec![(0, size)] }
    }

    fn matrix(self, scalar: Scalar, rows: usize, columns: usize, row_major: bool) -> Layout {
        let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
        let vector = Layout { vectors: vec![], ..self.vector(scalar, length) };
        let mut layout = if count == 1 { vector } else { self.array(&vector, count) };
        if !row_major {
            layout.offsets = (0..rows * columns).map(|at| layout.offsets[at % columns * rows + at / columns]).collect();
        }
        layout
    }

    fn aggregate_align(self, of_parts: usize) -> usize {
        if matches!(self, Self::Rows | Self::Std140 | Self::Relaxed140) { of_parts.max(ROW) } else { of_parts }
    }

    fn array(self, element: &Layout, length: usize) -> Layout {
        let align = self.aggregate_align(element.align);
        let stride = element.size.next_multiple_of(align);
        let size = if self == Self::Rows { (length - 1) * stride + element.size } else { length * stride };
        let mut whole = Layout { size, align, ..Layout::default() };
        (0..length).for_each(|index| whole.add(element, index * stride));
        whole
    }

    fn structure(self, definition: &Struct) -> Layout {
        let mut whole =
            definition.base.as_ref().map_or(Layout { align: 1, ..Layout::default() }, |base| self.structure(base));
        let mut used_bits = 0;
        for field in &definition.fields {
            if used_bits == 0 {
                let part = self.member(&field.ty, field.row_major);
                let align = match field.ty {
                    Type::Numeric(scalar, _) if self.is_relaxed() && scalar.bits <= 32 && !part.vectors.is_empty() => {
                        scalar.bits as usize / 8
                    }
                    _ => part.align,
                };
                let mut start = whole.size.next_multiple_of(align);
                if self == Self::Rows && start % ROW + part.size > ROW || self.is_relaxed() && part.straddles(start) {
                    start = start.next_multiple_of(ROW);
                }
                whole.add(&part, start);
                (whole.size, whole.align) = (start + part.size, whole.align.max(part.align));
            } else {
                whole.offsets.push(whole.size * 8 - 32 + used_bits);
            }
            used_bits = field.width.map_or(0, |width| (used_bits + width as usize) % 32);
        }
        whole.align = self.aggregate_align(whole.align);
        if self != Self::Rows {
            whole.size = whole.size.next_multiple_of(whole.align);
        }
        whole
    }

    /// As [`Self::contents`], with nothing left open.
    pub fn inputs(self, ty: &Type, value: &[i128]) -> String {
        self.contents(ty, value).replace('~', "")
    }

    /// The contents of a buffer that holds `value`, padded to whole rows.
    pub fn contents(self, ty: &Type, value: &[i128]) -> String {
        let layout = self.layout(ty);
        let mut leaves: Vec<_> = layout.offsets.iter().copied().zip(ty.leaves()).zip(value).collect();
        leaves.sort_by_key(|&((offset, _), _)| offset);
        let mut words = Words::default();
        let mut unit = 0;
        for ((offset, scalar), &number) in leaves {
            if scalar.is_float() {
                // Zero may have either sign.
                let text = if number == 0 { "~0.0".into() } else { format!("{:?}", number as f64 / ONE as f64) };
                words.push(offset, scalar.bits as usize, &text);
                continue;
            }
            let width = if matches!(scalar.name, "int" | "uint") { 32 } else { scalar.bits as usize };
            unit |= (number & ((1 << scalar.bits) - 1)) << (offset % width);
            if (offset + scalar.bits as usize).is_multiple_of(width) {
                words.push(offset - offset % width, width, &format!("{:#x}", std::mem::take(&mut unit)));
            }
        }
        words.pad_to(layout.size.next_multiple_of(ROW) * 8);
        words.text
    }
}

#[derive(Default)]
struct Words {
    text: String,
    width: usize,
    end: usize,
}

impl Words {
    fn push(&mut self, offset: usize, width: usize, word: &str) {
        self.pad_to(offset);
        if std::mem::replace(&mut self.width, width) != width {
            self.text += &format!(" b{width}");
        }
        self.text += &format!(" {word}");
        self.end += width;
    }

    fn pad_to(&mut self, offset: usize) {
        if offset > self.end {
            self.text += &format!(" b16 _*{}", (offset - self.end) / 16);
            (self.width, self.end) = (16, offset);
        }
    }
}
