//! The IR type of each type of the language.

use hilsa_core::{Majorness, Scalar};
use hilsa_ir::{self as ir, Foreign, ForeignOperand, Pool};
use hilsa_sema::{Numeric, Shape, SpirvOperand, SpirvType, Struct, Type, TypeId};

use crate::context::{Context, Lowerer};
use crate::markers::Markers;

#[derive(Clone, Copy)]
pub struct TypeFacts {
    pub ir: ir::TypeId,
    /// Those of its fields, at any depth.
    pub field_markers: Markers,
    /// Whether it is or holds an object that its declaration makes: a `RayQuery` or a `HitObject`.
    pub has_query: bool,
}

impl TypeFacts {
    fn plain(ir: ir::TypeId) -> Self {
        Self { ir, field_markers: Markers::empty(), has_query: false }
    }
}

impl Context<'_> {
    pub fn facts(&mut self, pool: &mut Pool, ty: TypeId) -> TypeFacts {
        if let Some(numeric) = ty.numeric() {
            return TypeFacts::plain(numeric_type(pool, numeric));
        }
        let ty = ty.unqualified();
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let facts = self.translate(pool, ty);
        self.types.insert(ty, facts);
        facts
    }

    fn translate(&mut self, pool: &mut Pool, ty: TypeId) -> TypeFacts {
        let types = &self.program.types;
        TypeFacts::plain(match types.get(ty) {
            Type::Array(element, length) => return self.array(pool, element, length.unwrap_or(0)),
            Type::Patch { element, count, .. } => return self.array(pool, element, count),
            Type::Struct(id) => return self.structure(pool, ty, &types.structs[id]),
            Type::SpirvResult(ty) | Type::SpirvConstant { ty, .. } => return self.facts(pool, ty),
            Type::RayQuery { .. } => return TypeFacts { has_query: true, ..TypeFacts::plain(ir::TypeId::RAY_QUERY) },
            Type::HitObject => return TypeFacts { has_query: true, ..TypeFacts::plain(ir::TypeId::HIT) },
            Type::Node(kind, _) if kind.is_output() => ir::TypeId::NODE_OUTPUT,
            Type::Node(..) => ir::TypeId::NODE_RECORDS,
            Type::Numeric(numeric) => numeric_type(pool, numeric),
            Type::Enum(id) => ir::TypeId::scalar(types.enums[id].underlying.machine()),
            Type::Resource(_) | Type::Handle(_) | Type::Slices { chosen: false, .. } => ir::TypeId::HANDLE,
            Type::Slices { chosen: true, .. } => pool.tuple(&[ir::TypeId::HANDLE, ir::TypeId::U32]),
            Type::HeapEntry { .. } => ir::TypeId::U32,
            Type::BufferPointer { .. } => ir::TypeId::scalar(Scalar::U64),
            Type::Spirv(id) => self.foreign(pool, &types.spirv[id]),
            Type::Stream(..) | Type::String | Type::Heap { .. } | Type::Subobject(_) => pool.tuple(&[]),
            Type::Void | Type::Error => ir::TypeId::VOID,
        })
    }

    fn array(&mut self, pool: &mut Pool, element: TypeId, length: u32) -> TypeFacts {
        let element = self.facts(pool, element);
        TypeFacts { ir: pool.array(element.ir, length), ..element }
    }

    fn structure(&mut self, pool: &mut Pool, ty: TypeId, definition: &Struct) -> TypeFacts {
        let mut field_markers = Markers::empty();
        let mut has_query = false;
        let mut fields = Vec::with_capacity(definition.slots.len());
        for (slot, &ty) in (0..).zip(&definition.slots) {
            let facts = self.facts(pool, ty);
            field_markers |= facts.field_markers | Markers::of_slot(definition, slot);
            has_query |= facts.has_query;
            let first = definition.fields_in(slot).first();
            let name = first.map(|field| field.name.clone()).unwrap_or_default();
            let is_column_major = first.is_some_and(|field| self.is_column_major(field.ty));
            fields.push(ir::Field { name, ty: facts.ir, is_column_major });
        }
        let of_fields = definition.fields.iter().map(|field| &field.attributes);
        of_fields.chain([&definition.attributes]).for_each(|attributes| self.description.require(attributes));
        let name = self.program.types.display(ty).to_string().into();
        TypeFacts { ir: pool.new_struct(ir::Struct { name, fields }), field_markers, has_query }
    }

    /// Whether a type is or holds matrices whose order in memory is not that of their rows.
    pub fn is_column_major(&self, ty: TypeId) -> bool {
        let element = self.program.types.innermost(ty);
        element.numeric().is_some_and(|numeric| matches!(numeric.shape, Shape::Matrix { rows: 2.., columns: 2.. }))
            && element.majorness().unwrap_or(self.dialect.majorness) == Majorness::Column
    }

    fn foreign(&mut self, pool: &mut Pool, spirv: &SpirvType) -> ir::TypeId {
        let operands = spirv.operands.iter().map(|operand| match *operand {
            SpirvOperand::Type(ty) => ForeignOperand::Type(self.facts(pool, ty).ir),
            SpirvOperand::Constant(number) => ForeignOperand::Constant(pool.number(number)),
            SpirvOperand::Literal(number) => ForeignOperand::Literal(pool.number(number)),
        });
        let mut foreign = Foreign {
            opcode: spirv.opcode,
            operands: operands.collect(),
            capabilities: spirv.capabilities.clone(),
            extensions: spirv.extensions.clone(),
            ..Foreign::default()
        };
        for operand in &spirv.operands {
            if let SpirvOperand::Type(ty) = *operand {
                self.add_member_decorations(pool, ty, &mut foreign.member_decorations);
            }
        }
        let id = pool.foreign.push(foreign);
        pool.intern(ir::Type::Foreign(id))
    }
}

fn numeric_type(pool: &mut Pool, numeric: Numeric) -> ir::TypeId {
    let (rows, columns) = numeric.shape.extents();
    pool.matrix(numeric.scalar.machine(), rows, columns)
}

impl Lowerer<'_, '_> {
    pub fn ty(&mut self, ty: TypeId) -> ir::TypeId {
        self.facts(ty).ir
    }

    pub fn facts(&mut self, ty: TypeId) -> TypeFacts {
        self.cx.facts(self.b.pool, ty)
    }

    /// The components' type and the shape of what is known to be numeric or an enum.
    #[track_caller]
    pub fn arithmetic(&self, ty: TypeId) -> (Scalar, Shape) {
        let numeric = self.program.types.arithmetic(ty).expect("a numeric type or an enum");
        (numeric.scalar.machine(), numeric.shape)
    }

    /// The type of what a subscript picks from an array, patch, matrix or vector.
    #[track_caller]
    pub fn element_type(&self, ty: TypeId) -> TypeId {
        match self.program.types.get(ty) {
            Type::Array(element, _) | Type::Patch { element, .. } => element.unqualified(),
            Type::Numeric(Numeric { scalar, shape: Shape::Matrix { columns, .. } }) => TypeId::vector(scalar, columns),
            Type::Numeric(Numeric { scalar, .. }) => TypeId::scalar(scalar),
            other => panic!("{other:?} has no elements"),
        }
    }
}
