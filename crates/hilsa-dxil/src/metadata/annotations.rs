//! The types of a buffer's content, and the annotations that give reflection their names and offsets.

use hilsa_bitcode::{self as ll, MetadataId};
use hilsa_core::{Majorness, Scalar};
use hilsa_interface::{Layout, LayoutId, Member, MemberKind, Shape};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::names::cpp_spelling;
use super::tags::field::*;
use super::tags::{COLUMN_MAJOR, ROW_MAJOR, STRUCT_ANNOTATIONS};
use super::{Audience, tagged};
use crate::emit::Emitter;
use crate::signature::component_type;

pub(crate) fn scalar_name(scalar: Scalar) -> &'static str {
    const NAMES: [&str; Scalar::ALL.len()] = [
        "bool",
        "min16int",
        "short",
        "int",
        "long long",
        "min16uint",
        "unsigned short",
        "unsigned int",
        "unsigned long long",
        "min16float",
        "half",
        "float",
        "double",
    ];
    NAMES[scalar as usize]
}

/// A field of an annotated struct.
pub(super) struct Field<'a> {
    pub name: &'a str,
    pub layout: LayoutId,
    pub offset: u32,
    pub kind: &'a MemberKind,
    pub is_used: bool,
}

impl<'a> Field<'a> {
    /// The only field of a struct that wraps a resource's content.
    pub fn sole(name: &'a str, layout: LayoutId, is_used: bool) -> Self {
        Self { name, layout, offset: 0, kind: &MemberKind::Field, is_used }
    }

    pub fn of(member: &'a Member, is_used: bool) -> Self {
        let name = match member.kind {
            MemberKind::Base => hilsa_interface::declared_name(&member.name),
            _ => &member.name,
        };
        Self { name, layout: member.layout, offset: member.offset, kind: &member.kind, is_used }
    }
}

pub(crate) struct Annotations {
    pub(super) audience: Audience,
    types: FxHashMap<LayoutId, ll::TypeId>,
    annotated: FxHashSet<ll::TypeId>,
    /// An undefined value of each struct type, and its annotation.
    operands: Vec<MetadataId>,
}

impl Annotations {
    pub(super) fn new(audience: Audience) -> Self {
        Self { audience, types: FxHashMap::default(), annotated: FxHashSet::default(), operands: Vec::new() }
    }

    pub(super) fn into_node(mut self, module: &mut ll::Module) -> Option<MetadataId> {
        (!self.operands.is_empty()).then(|| {
            self.operands.insert(0, module.md_i32(STRUCT_ANNOTATIONS));
            module.md_node(self.operands)
        })
    }

    /// The type as the host sees it: Booleans and minimum precision have 32 bits, and a matrix is an array.
    fn host_type(&mut self, out: &mut Emitter, id: LayoutId) -> ll::TypeId {
        if let Some(&known) = self.types.get(&id) {
            return known;
        }
        let layout = &out.program.interface.layouts[id];
        let stored = |scalar: Scalar| if scalar == Scalar::Bool { Scalar::U32 } else { scalar.full_precision() };
        let ty = match layout.shape {
            Shape::Scalar(scalar) => out.scalar_type(stored(scalar)),
            Shape::Vector(scalar, lanes) => out.vector_type(stored(scalar), lanes),
            Shape::Matrix(matrix) => {
                let (count, lanes) = matrix.vectors();
                let vector = out.vector_type(stored(matrix.scalar), lanes);
                if count == 1 { vector } else { out.module.ty(ll::Type::Array(vector, count.into())) }
            }
            Shape::Array { element, length, .. } => {
                let element = self.host_type(out, element);
                out.module.ty(ll::Type::Array(element, length.unwrap_or(0)))
            }
            Shape::Struct(_) => {
                let fields: Vec<_> = layout.members().map(|(_, member)| Field::of(member, false)).collect();
                let name = if layout.name.is_empty() { "anon".into() } else { cpp_spelling(&layout.name) };
                // Without the first prefix, reflection takes a struct whose name starts like a resource's for one.
                self.structure(out, &format!("hostlayout.struct.{name}"), layout.size, &fields)
            }
        };
        self.types.insert(id, ty);
        ty
    }

    /// A struct that is both in a constant buffer and in a structured one is annotated once, where it comes first.
    /// Reflection works out a structured buffer's offsets by itself.
    pub(super) fn structure(&mut self, out: &mut Emitter, name: &str, size: u32, fields: &[Field]) -> ll::TypeId {
        let types: Vec<_> = fields.iter().map(|field| self.host_type(out, field.layout)).collect();
        if self.audience == Audience::Driver {
            return out.named_struct(name, &types, "");
        }
        let mut identity = String::with_capacity(32 * fields.len());
        for field in fields {
            let layout = leaf(out, field.layout);
            let is_row_major = matches!(layout.shape, Shape::Matrix(matrix) if matrix.majorness == Majorness::Row);
            identity.extend([field.name, if is_row_major { " row_major " } else { " " }, &layout.name, ";"]);
        }
        let ty = out.named_struct(name, &types, &identity);
        if self.annotated.insert(ty) {
            let mut operands = vec![out.module.md_i32(size)];
            operands.extend(fields.iter().map(|field| annotate(out, field)));
            let example = out.module.undef(ty);
            self.operands.extend([out.module.md_value(example), out.module.md_node(operands)]);
        }
        ty
    }
}

/// The layout inside any arrays.
fn leaf<'p>(out: &Emitter<'p>, id: LayoutId) -> &'p Layout {
    match &out.program.interface.layouts[id] {
        &Layout { shape: Shape::Array { element, .. }, .. } => leaf(out, element),
        layout => layout,
    }
}

fn annotate(out: &mut Emitter, field: &Field) -> MetadataId {
    let mut pairs = SmallVec::<[_; 5]>::new();
    let shape = &leaf(out, field.layout).shape;
    if !matches!(field.kind, MemberKind::BitFields(_)) {
        pairs.push((NAME, out.module.md_string(field.name)));
    }
    if let Shape::Matrix(matrix) = shape {
        let order = if matrix.majorness == Majorness::Row { ROW_MAJOR } else { COLUMN_MAJOR };
        pairs.push((MATRIX, out.module.md_i32s(&[matrix.rows.into(), matrix.columns.into(), order])));
    }
    pairs.push((OFFSET, out.module.md_i32(field.offset)));
    if let &(Shape::Scalar(scalar)
    | Shape::Vector(scalar, _)
    | Shape::Matrix(hilsa_interface::MatrixLayout { scalar, .. })) = shape
    {
        pairs.push((COMPONENT_TYPE, out.module.md_i32(component_type(scalar).into())));
    }
    if field.is_used {
        pairs.push((USED, out.module.md_int(1, 1)));
    }
    if let MemberKind::BitFields(members) = field.kind {
        let describe = |member: &hilsa_interface::BitField| {
            let numbers = [
                (OFFSET, member.first_bit),
                (COMPONENT_TYPE, component_type(member.scalar)),
                (BIT_WIDTH, member.width),
            ];
            let numbers = numbers.map(|(tag, number)| (tag, out.module.md_i32(number.into())));
            let name = (NAME, out.module.md_string(&member.name));
            tagged(out, [name].into_iter().chain(numbers))
        };
        let members: Vec<_> = members.iter().map(describe).collect();
        pairs.push((BIT_FIELDS, out.module.md_node(members)));
    }
    tagged(out, pairs).expect("a field has an offset")
}
