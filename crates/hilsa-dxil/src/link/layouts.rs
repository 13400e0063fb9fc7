//! Layouts from LLVM's types, and from the annotations of their fields where a library has kept those.

use hilsa_bitcode as ll;
use hilsa_core::{Majorness, Scalar, Span};
use hilsa_interface::{BitField, Cursor, LayoutId, LayoutRule, Layouts, Member, MemberKind};
use rustc_hash::FxHashMap;

use super::types::{matrix_size, source_name, stored_scalar};
use crate::metadata::tags::{self, COLUMN_MAJOR, STRUCT_ANNOTATIONS, field};
use crate::reflection::node::Node;
use crate::signature::scalar_of_component;

pub(super) struct LayoutReader<'l> {
    pub module: &'l ll::Module,
    pub is_native_16bit: bool,
    annotations: FxHashMap<ll::TypeId, Node<'l>>,
    structs: FxHashMap<(ll::TypeId, LayoutRule), LayoutId>,
}

impl<'l> LayoutReader<'l> {
    pub fn new(module: &'l ll::Module, is_native_16bit: bool) -> Self {
        let structs = tags::annotations(module, "dx.typeAnnotations", STRUCT_ANNOTATIONS);
        let annotations = structs.filter_map(|(example, annotation)| Some((example.ty()?, annotation))).collect();
        Self { module, is_native_16bit, annotations, structs: FxHashMap::default() }
    }

    /// The content of a constant or texture buffer. Without annotations nothing says where its members are.
    pub fn block(&mut self, layouts: &mut Layouts, name: &str, ty: ll::TypeId, size: u32) -> LayoutId {
        let members = self.annotations.contains_key(&ty).then(|| self.members(layouts, ty, LayoutRule::Rows));
        layouts.structure(LayoutRule::Rows, name, members.flatten().unwrap_or_default(), size)
    }

    /// The element of a structured buffer, which is the first field of the buffer's own type.
    pub fn element(&mut self, layouts: &mut Layouts, buffer: ll::TypeId) -> Option<LayoutId> {
        Some(self.members(layouts, buffer, LayoutRule::Natural)?.into_iter().next()??.layout)
    }

    /// A struct that is passed to another shader.
    pub fn record(&mut self, layouts: &mut Layouts, ty: ll::TypeId) -> Option<LayoutId> {
        self.layout(layouts, ty, Node::absent(self.module), LayoutRule::Natural)
    }

    fn members(&mut self, layouts: &mut Layouts, ty: ll::TypeId, rule: LayoutRule) -> Option<Vec<Option<Member>>> {
        let ll::Type::Struct(_, fields) = self.module.definition(ty) else { return None };
        let annotations = self.annotations.get(&ty).copied().unwrap_or(Node::absent(self.module));
        let mut cursor = Cursor::new(rule);
        let mut members = Vec::new();
        for (position, &ty) in fields.iter().enumerate() {
            // The struct's size comes first.
            let annotation = annotations.at(position + 1);
            let is_resource = annotation.tagged(field::RESOURCE).ty().is_some();
            let layout = if is_resource { None } else { Some(self.layout(layouts, ty, annotation, rule)?) };
            members.push(layout.filter(|&layout| layouts[layout].size > 0).map(|layout| {
                let stated = annotation.tagged(field::OFFSET).number().filter(|_| rule == LayoutRule::Rows);
                let offset = stated.unwrap_or_else(|| cursor.place(layouts, layout));
                let name = annotation.tagged(field::NAME).str().unwrap_or_default().into();
                Member { name, layout, offset, kind: self.member_kind(annotation), span: Span::NONE }
            }));
        }
        Some(members)
    }

    fn member_kind(&self, annotation: Node) -> MemberKind {
        let bit_field = |annotation: Node| {
            Some(BitField {
                name: annotation.tagged(field::NAME).str()?.into(),
                scalar: self.stated_scalar(annotation)?,
                first_bit: annotation.tagged(field::OFFSET).or_zero() as u8,
                width: annotation.tagged(field::BIT_WIDTH).or_zero() as u8,
            })
        };
        let bit_fields: Vec<_> = annotation.tagged(field::BIT_FIELDS).items().filter_map(bit_field).collect();
        if bit_fields.is_empty() { MemberKind::Field } else { MemberKind::BitFields(bit_fields) }
    }

    fn stated_scalar(&self, annotation: Node) -> Option<Scalar> {
        scalar_of_component(annotation.tagged(field::COMPONENT_TYPE).number()?, self.is_native_16bit)
    }

    fn layout(
        &mut self,
        layouts: &mut Layouts,
        ty: ll::TypeId,
        annotation: Node,
        rule: LayoutRule,
    ) -> Option<LayoutId> {
        if let Some((size, majorness)) = self.as_matrix(ty, annotation) {
            let (scalar, name) = self.scalar(ty, annotation)?;
            return Some(layouts.matrix(rule, format!("{name}{}x{}", size.0, size.1), scalar, size, majorness));
        }
        Some(match *self.module.definition(ty) {
            ll::Type::Array(element, length) => {
                let element = self.layout(layouts, element, annotation, rule)?;
                layouts.array(rule, element, Some(length))
            }
            ll::Type::Struct(ref name, _) => {
                if !self.structs.contains_key(&(ty, rule)) {
                    let members = self.members(layouts, ty, rule)?;
                    self.structs.insert((ty, rule), layouts.structure(rule, source_name(name), members, 0));
                }
                self.structs[&(ty, rule)]
            }
            ll::Type::Vector(_, lanes @ 1..=4) => {
                let (scalar, name) = self.scalar(ty, annotation)?;
                layouts.vector(rule, format!("{name}{lanes}"), scalar, lanes)
            }
            ll::Type::Vector(..) => return None,
            _ => self.scalar(ty, annotation).map(|(scalar, name)| layouts.scalar(name, scalar))?,
        })
    }

    /// A matrix lies in a buffer as its vectors, so only the annotation tells it from an array.
    fn as_matrix(&self, ty: ll::TypeId, annotation: Node) -> Option<((u16, u16), Majorness)> {
        let [rows, columns, order] = [0, 1, 2].map(|index| annotation.tagged(field::MATRIX).at(index).or_zero());
        let (majorness, vectors) =
            if order == COLUMN_MAJOR { (Majorness::Column, columns) } else { (Majorness::Row, rows) };
        let size = match *self.module.definition(ty) {
            ll::Type::Struct(..) => matrix_size(self.module, ty).map(|(_, rows, columns)| (rows, columns))?,
            ll::Type::Array(vector, _)
                if vectors > 1 && matches!(self.module.definition(vector), ll::Type::Vector(..)) =>
            {
                (rows, columns)
            }
            ll::Type::Array(..) => return None,
            _ => (rows, columns),
        };
        [size.0, size.1]
            .iter()
            .all(|extent| (1..=4).contains(extent))
            .then_some(((size.0 as u16, size.1 as u16), majorness))
    }

    /// The components of a scalar, vector or matrix, and their name.
    fn scalar(&self, ty: ll::TypeId, annotation: Node) -> Option<(Scalar, &'static str)> {
        let scalar = match *self.module.definition(ty) {
            ll::Type::Array(part, _) | ll::Type::Vector(part, _) => return self.scalar(part, annotation),
            ll::Type::Struct(..) => return self.scalar(matrix_size(self.module, ty)?.0, annotation),
            ref plain => self.stated_scalar(annotation).or(stored_scalar(plain, self.is_native_16bit))?,
        };
        Some((scalar, scalar.hlsl_name()))
    }
}

/// Stands in for a structured buffer's element of which only the size and alignment are known.
pub(super) fn blank_element(layouts: &mut Layouts, size: u32, alignment: u32) -> LayoutId {
    let fits = |scalar: &Scalar| scalar.bytes() <= alignment && size.is_multiple_of(scalar.bytes());
    let scalar = [Scalar::U64, Scalar::U32].into_iter().find(fits).unwrap_or(Scalar::U16);
    let unit = layouts.scalar(scalar.hlsl_name(), scalar);
    layouts.array(LayoutRule::Natural, unit, Some(size / scalar.bytes()))
}
