//! The description of each type of the language. Its components are those of the IR's type, in the same order.

use hilsa_core::{Scalar, Span, stack};
use hilsa_ir::debug::{MAX_COMPONENTS, Member, SourceType, SourceTypeId, TypeKind};
use hilsa_sema::{Numeric, Shape, Struct, Type, TypeId};

use crate::context::Lowerer;

/// The size and alignment that DXC gives to a resource, and the alignment of minimum precision.
const WORD_BITS: u32 = 32;

impl Lowerer<'_, '_> {
    pub(super) fn source_type(&mut self, ty: TypeId) -> SourceTypeId {
        let ty = ty.unqualified();
        if let Some(&known) = self.cx.described.types.get(&ty) {
            return known;
        }
        let described = stack::with_room(stack::STEP_BYTES, || self.describe_type(ty));
        let id = self.b.pool.debug.types.push(described);
        self.cx.described.types.insert(ty, id);
        id
    }

    fn describe_type(&mut self, ty: TypeId) -> SourceType {
        let program = self.program;
        let name = program.types.display(ty).to_string().into();
        let opaque = SourceType {
            name,
            span: Span::NONE,
            kind: TypeKind::Opaque,
            components: 1,
            size: WORD_BITS.into(),
            alignment: WORD_BITS,
        };
        match program.types.get(ty) {
            Type::Numeric(Numeric { scalar, shape: Shape::Scalar }) => {
                let (size, alignment) = layout(scalar.machine());
                SourceType { kind: TypeKind::Scalar(scalar.machine()), size: size.into(), alignment, ..opaque }
            }
            Type::Numeric(Numeric { scalar, shape }) => {
                let (scalar, count) = (self.source_type(TypeId::scalar(scalar)), shape.count().into());
                let kind = match shape {
                    Shape::Matrix { rows, columns } => {
                        TypeKind::Matrix { scalar, rows: rows.into(), columns: columns.into() }
                    }
                    _ => TypeKind::Vector(scalar, count),
                };
                self.repeated(scalar, count, SourceType { kind, ..opaque })
            }
            Type::Array(element, length) => self.array(element, length.unwrap_or(0), opaque),
            Type::Patch { element, count, .. } => self.array(element, count, opaque),
            Type::Struct(id) => self.structure(&program.types.structs[id], opaque),
            Type::Enum(id) => {
                let definition = &program.types.enums[id];
                let underlying = self.source_type(TypeId::scalar(definition.underlying));
                let listed = program.constants.iter().filter(|constant| constant.enumeration == Some(id));
                let enumerators =
                    listed.map(|constant| (constant.name.base.clone(), constant.value.to_i64())).collect();
                self.repeated(
                    underlying,
                    1,
                    SourceType { span: definition.span, kind: TypeKind::Enum { underlying, enumerators }, ..opaque },
                )
            }
            _ => {
                let lowered = self.ty(ty);
                SourceType { components: self.b.pool.component_count(lowered).unwrap_or(MAX_COMPONENTS + 1), ..opaque }
            }
        }
    }

    fn array(&mut self, element: TypeId, length: u32, named: SourceType) -> SourceType {
        let element = self.source_type(element);
        self.repeated(element, length, SourceType { kind: TypeKind::Array(element, length), ..named })
    }

    /// Gives a type the measures of `count` elements.
    fn repeated(&self, element: SourceTypeId, count: u32, whole: SourceType) -> SourceType {
        let each = &self.b.pool.debug.types[element];
        let (components, size) = (each.components.saturating_mul(count), each.stride().saturating_mul(count.into()));
        SourceType { components, size, alignment: each.alignment, ..whole }
    }

    fn structure(&mut self, definition: &Struct, named: SourceType) -> SourceType {
        let mut whole = SourceType { span: definition.span, components: 0, size: 0, alignment: 8, ..named };
        let mut members = Vec::with_capacity(definition.slots.len());
        for (slot, &ty) in (0..).zip(&definition.slots) {
            let (ty, fields) = (self.source_type(ty), definition.fields_in(slot));
            let bit_field = |field: &hilsa_sema::Field| {
                field.bits.map(|bits| (field.name.clone(), self.source_type(field.ty), bits.offset, bits.width))
            };
            let bit_fields = fields.iter().filter_map(bit_field).collect();
            let own = &self.b.pool.debug.types[ty];
            // A base goes by the name of its type.
            let (name, span) =
                fields.first().map_or((own.name.clone(), definition.span), |it| (it.name.clone(), it.span));
            let offset = whole.size.checked_next_multiple_of(own.alignment.into()).unwrap_or(u64::MAX);
            members.push(Member { name, span, ty, offset, first_component: whole.components, bit_fields });
            whole.components = whole.components.saturating_add(own.components);
            (whole.size, whole.alignment) = (offset.saturating_add(own.stride()), whole.alignment.max(own.alignment));
        }
        SourceType { kind: TypeKind::Struct(members), size: whole.stride(), ..whole }
    }
}

/// A scalar's size and alignment in bits.
fn layout(scalar: Scalar) -> (u32, u32) {
    match scalar {
        Scalar::Bool => (WORD_BITS, WORD_BITS),
        _ if scalar.is_min_precision() => (16, WORD_BITS),
        _ => (scalar.bits(), scalar.bits()),
    }
}
