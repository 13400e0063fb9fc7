//! HLSL types, put back together from LLVM's types and DXIL's annotations of their fields.

use std::ffi::CString;
use std::sync::Arc;

use hilsa_bitcode::{Module, Type as Llvm, TypeId};
use rustc_hash::FxHashMap;

use super::descriptions::TypeDesc;
use super::node::{Declarations, Node};
use crate::container::cursor::Budget;
use crate::metadata::tags::{STRUCT_ANNOTATIONS, field};

pub const ROW: u32 = 16;

/// `D3D_SHADER_VARIABLE_CLASS`.
mod class {
    pub const SCALAR: u32 = 0;
    pub const VECTOR: u32 = 1;
    pub const ROW_MAJOR: u32 = 2;
    pub const COLUMN_MAJOR: u32 = 3;
    pub const STRUCT: u32 = 5;
    pub const BIT_FIELD: u32 = 8;
}

/// A `D3D_SHADER_VARIABLE_TYPE`, its name and its size.
type Scalar = (u32, &'static str, u32);

/// DXIL's component types for each scalar, which has another form under `-enable-16bit-types`.
const SCALARS: [(&[u32], Scalar, Option<Scalar>); 10] = [
    (&[1], (1, "bool", 4), None),
    (&[2], (56, "min16int", 4), Some((58, "int16_t", 2))),
    (&[3], (57, "min16uint", 4), Some((59, "uint16_t", 2))),
    (&[4], (2, "int", 4), None),
    (&[5], (19, "uint", 4), None),
    (&[6], (61, "int64_t", 8), None),
    (&[7], (62, "uint64_t", 8), None),
    (&[8, 11, 12], (54, "min16float", 4), Some((60, "float16_t", 2))),
    (&[9, 13, 14], (3, "float", 4), None),
    (&[10, 15, 16], (39, "double", 8), None),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    /// A constant buffer's, whose offsets are in the annotations.
    Rows,
    /// A structured buffer's, which is LLVM's own.
    Tight,
}

/// Shared by all uses of one struct.
pub type Members = Arc<[(CString, Type)]>;

#[derive(Clone, Default)]
pub struct Type {
    pub name: Option<CString>,
    pub desc: TypeDesc,
    pub(super) size_in_rows: u32,
    pub members: Members,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u32,
    alignment: u32,
}

/// Each struct is worked on once, however many paths lead to it.
pub struct Types<'m> {
    module: &'m Module,
    budget: &'m Budget,
    is_native_16bit: bool,
    annotations: FxHashMap<TypeId, Node<'m>>,
    extents: FxHashMap<TypeId, Extent>,
    members: FxHashMap<(TypeId, Packing), Members>,
}

impl<'m> Types<'m> {
    pub fn new(declarations: &'m Declarations, is_native_16bit: bool) -> Self {
        // After the tag come pairs of a struct and its annotation.
        let structs =
            declarations.named("dx.typeAnnotations").filter(|list| list.at(0).number() == Some(STRUCT_ANNOTATIONS));
        let pairs = structs.flat_map(|list| list.items().skip(1).step_by(2).zip(list.items().skip(2).step_by(2)));
        let annotations = pairs.filter_map(|(value, annotation)| Some((value.ty()?, annotation))).collect();
        let (Declarations { module, budget }, (extents, members)) = (declarations, Default::default());
        Self { module, budget, is_native_16bit, annotations, extents, members }
    }

    /// The type of one resource of a variable, and how many dimensions its array has.
    pub fn variable(&self, pointer: TypeId) -> Option<(TypeId, usize)> {
        let &Llvm::Pointer(content, _) = self.module.definition(pointer) else { return None };
        self.levels(content).enumerate().last().map(|(dimensions, (ty, _))| (ty, dimensions))
    }

    /// `ty` and then the element of each array in turn, with the length of that array.
    fn levels(&self, ty: TypeId) -> impl Iterator<Item = (TypeId, u32)> + use<'m> {
        let module = self.module;
        let inner = move |&(ty, _): &_| {
            if let &Llvm::Array(element, length) = module.definition(ty) { Some((element, length)) } else { None }
        };
        std::iter::successors(Some((ty, 1)), inner)
    }

    /// How many components the element of a texture or typed buffer has.
    pub fn texel_components(&self, resource: TypeId) -> u32 {
        let Llvm::Struct(_, fields) = self.module.definition(resource) else { return 1 };
        if let Some(&Llvm::Vector(_, lanes)) = fields.first().map(|&ty| self.module.definition(ty)) {
            lanes.into()
        } else {
            1
        }
    }

    /// A struct's fields with their annotations. None if it has no annotation.
    pub fn fields(&self, ty: TypeId) -> Vec<(TypeId, Node<'m>)> {
        let (Llvm::Struct(_, fields), Some(annotation)) = (self.module.definition(ty), self.annotations.get(&ty))
        else {
            return Vec::new();
        };
        // A template's arguments may follow the fields.
        let is_field =
            |it: &Node| it.tagged(field::NAME).text().is_some() || it.tagged(field::OFFSET).number().is_some();
        fields.iter().copied().zip(annotation.items().skip(1)).filter(|(_, it)| is_field(it)).collect()
    }

    pub fn packed(&mut self, ty: TypeId) -> Extent {
        if let Some(&extent) = self.extents.get(&ty) {
            return extent;
        }
        let scalar = |size| Extent { size, alignment: size };
        let repeated = |element: Extent, count: u32| Extent { size: element.size.wrapping_mul(count), ..element };
        let extent = match self.module.definition(ty) {
            Llvm::Half | Llvm::Int(16) if self.is_native_16bit => scalar(2),
            Llvm::Double | Llvm::Int(64) => scalar(8),
            &Llvm::Array(element, length) => repeated(self.packed(element), length),
            &Llvm::Vector(element, lanes) => repeated(self.packed(element), lanes.into()),
            Llvm::Struct(_, fields) => {
                let mut whole = Extent { size: 0, alignment: 1 };
                fields.iter().for_each(|&field| _ = whole.append(self.packed(field)));
                Extent { size: whole.append(Extent { size: 0, ..whole }), ..whole }
            }
            _ => scalar(4),
        };
        self.extents.insert(ty, extent);
        extent
    }

    pub fn describe(&mut self, ty: TypeId, annotation: Node, packing: Packing) -> Type {
        let (matrix, vector_size) = (annotation.tagged(field::MATRIX), annotation.tagged(field::VECTOR_SIZE).number());
        let (mut class, rows, mut columns) = match (matrix.at(0).number(), vector_size) {
            (Some(rows), _) => (
                if matrix.at(2).or_zero() == 1 { class::ROW_MAJOR } else { class::COLUMN_MAJOR },
                rows,
                matrix.at(1).or_zero(),
            ),
            (None, Some(size)) => (class::VECTOR, 1, size),
            (None, None) => (class::SCALAR, 1, 1),
        };
        let (element, elements) = self.strip_arrays(ty, class, rows, columns);
        match self.module.definition(element) {
            Llvm::Struct(name, _) if class == class::SCALAR => {
                return self.describe_struct(element, name, elements, packing);
            }
            &Llvm::Vector(_, lanes) if class == class::SCALAR => (class, columns) = (class::VECTOR, lanes.into()),
            _ => {}
        }
        let row = SCALARS.iter().find(|row| row.0.contains(&annotation.tagged(field::COMPONENT_TYPE).or_zero()));
        let (scalar, name, size) =
            row.map_or((0, "", 4), |row| row.2.filter(|_| self.is_native_16bit).unwrap_or(row.1));
        let name = match class {
            // FXC's name for it, which DXC keeps.
            class::SCALAR if name == "uint" => "dword".into(),
            class::SCALAR => name.into(),
            class::VECTOR => format!("{name}{columns}"),
            _ => format!("{name}{rows}x{columns}"),
        };
        let (vectors, lanes) = if class == class::COLUMN_MAJOR { (columns, rows) } else { (rows, columns) };
        let vector = size * lanes.min(ROW);
        Type {
            name: CString::new(name).ok(),
            desc: TypeDesc { class, scalar, rows, columns, elements, ..TypeDesc::default() },
            size_in_rows: repeat_in_rows(vector, vectors.wrapping_mul(elements.max(1))),
            ..Type::default()
        }
    }

    /// The element of an array and their number, or 0 for no array. A matrix or vector may itself be held as arrays.
    fn strip_arrays(&self, ty: TypeId, class: u32, rows: u32, columns: u32) -> (TypeId, u32) {
        let mut levels: Vec<_> = self.levels(ty).collect();
        let innermost = self.module.definition(levels[levels.len() - 1].0);
        if class != class::SCALAR && !matches!(innermost, Llvm::Struct(..)) {
            let vectors = if class == class::COLUMN_MAJOR { columns } else { rows };
            let (mut scalars, mut depth) =
                if let &Llvm::Vector(_, lanes) = innermost { (u32::from(lanes), 1) } else { (1, 0) };
            while let [_, .., (_, length)] = levels[..]
                && depth < if vectors == 1 { 1 } else { 2 }
                && u64::from(scalars) * u64::from(length) <= u64::from(rows) * u64::from(columns)
            {
                (scalars, depth) = (scalars.wrapping_mul(length), depth + 1);
                levels.pop();
            }
        }
        let count = levels.iter().fold(1_u32, |count, level| count.wrapping_mul(level.1));
        (levels[levels.len() - 1].0, if levels.len() == 1 { 0 } else { count })
    }

    fn describe_struct(&mut self, ty: TypeId, name: &str, elements: u32, packing: Packing) -> Type {
        let members = self.members(ty, packing);
        let scalars = |desc: &TypeDesc| desc.columns.wrapping_mul(desc.rows).wrapping_mul(desc.elements.max(1));
        let columns = members.iter().fold(0_u32, |sum, (_, member)| sum.wrapping_add(scalars(&member.desc)));
        let end = members.last().map_or(0, |(_, last)| last.desc.offset.wrapping_add(last.size_in_rows));
        let name = ["hostlayout.", "struct.", "class."]
            .iter()
            .fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
        Type {
            name: self.budget.spend(name.len() + members.len()).ok().and_then(|()| CString::new(name).ok()),
            desc: TypeDesc {
                class: class::STRUCT,
                rows: 1,
                columns,
                elements,
                members: members.len() as u32,
                ..TypeDesc::default()
            },
            size_in_rows: repeat_in_rows(end, elements.max(1)),
            members,
        }
    }

    fn members(&mut self, ty: TypeId, packing: Packing) -> Members {
        if let Some(members) = self.members.get(&(ty, packing)) {
            return Arc::clone(members);
        }
        let (mut members, mut whole) = (Vec::new(), Extent { size: 0, alignment: 1 });
        for (ty, annotation) in self.fields(ty) {
            let tight_offset = whole.append(self.packed(ty));
            if annotation.tagged(field::RESOURCE).ty().is_none() {
                let mut member = self.describe(ty, annotation, packing);
                member.desc.offset =
                    if packing == Packing::Tight { tight_offset } else { annotation.tagged(field::OFFSET).or_zero() };
                member.add_bit_fields(annotation.tagged(field::BIT_FIELDS));
                members.push((annotation.tagged(field::NAME).text().unwrap_or_default(), member));
            }
        }
        Arc::clone(self.members.entry((ty, packing)).or_insert(members.into()))
    }
}

impl Extent {
    /// Adds a field, and returns its offset.
    fn append(&mut self, field: Self) -> u32 {
        let offset = self.size.div_ceil(field.alignment).wrapping_mul(field.alignment);
        *self = Self { size: offset.wrapping_add(field.size), alignment: self.alignment.max(field.alignment) };
        offset
    }
}

impl Type {
    /// Bit-fields show as members of their unit, with offsets and widths in bits.
    fn add_bit_fields(&mut self, bit_fields: Node) {
        let mut offset = 0;
        let member = |annotation: Node| {
            let columns = annotation.tagged(field::BIT_WIDTH).or_zero();
            let desc = TypeDesc { class: class::BIT_FIELD, columns, offset, ..self.desc };
            offset = offset.wrapping_add(columns);
            (annotation.tagged(field::NAME).text().unwrap_or_default(), Self { desc, ..self.clone() })
        };
        let members: Arc<[_]> = bit_fields.items().filter(|_| self.desc.class != class::STRUCT).map(member).collect();
        if !members.is_empty() {
            (self.desc.members, self.members) = (members.len() as u32, members);
        }
    }
}

/// The size of `count` things that each start a row. The last does not fill its own.
fn repeat_in_rows(size: u32, count: u32) -> u32 {
    size.div_ceil(ROW).wrapping_mul(ROW).wrapping_mul(count.wrapping_sub(1)).wrapping_add(size)
}
