//! What the host provides: resources, constants in buffers, and structs and arrays of both.

use hilsa_core::{Code, op::BinaryOp};
use hilsa_core::{ResourceId, Scalar};
use hilsa_describe::{Constants, Description};
use hilsa_ir::{self as ir, Op, Value};
use hilsa_sema::{ExprId, Struct, Type, TypeId};

use super::{Location, Place};
use crate::context::Lowerer;

/// A struct or array that holds resources. Each of those is a global of its own.
#[derive(Clone, Copy)]
pub struct Bound {
    /// A pointer to its numeric part in a buffer.
    pub constants: Option<Value>,
    /// Its first resource. Behind a run-time index into an array of structs there is no telling.
    pub first: Option<ResourceId>,
    /// Inside an array of resources, the subscripts so far, counted together.
    pub index: Option<Value>,
}

impl Lowerer<'_, '_> {
    pub fn uniform(&mut self, constants: Option<Constants>, first: ResourceId, ty: TypeId) -> Place {
        let constants = constants.map(|constants| match constants {
            Constants::Member { buffer, slot } => {
                let (handle, block) = (self.handle(buffer, None), self.block_type(buffer));
                let pointer = self.buffer_pointer(handle, block);
                self.b.access_at(pointer, slot)
            }
            Constants::Whole(buffer) => {
                let (handle, contents) = (self.handle(buffer, None), self.ty(ty));
                self.buffer_pointer(handle, contents)
            }
        });
        self.bound_place(Bound { constants, first: Some(first), index: None }, ty)
    }

    pub fn heap_resource(&mut self, ty: TypeId, index: ExprId) -> Value {
        let index = self.value(index);
        match self.cx.description.heap(self.program, ty, self.b.location.span) {
            Some(heap) => self.handle(heap, Some(index)),
            None => self.refuse(Code::InvalidResourceUse, ty, "a descriptor heap holds only resources and samplers"),
        }
    }

    fn handle(&mut self, resource: ResourceId, index: Option<Value>) -> Value {
        self.b.emit(Op::Handle(resource), ir::TypeId::HANDLE, index.as_slice())
    }

    fn block_type(&mut self, buffer: ResourceId) -> ir::TypeId {
        if let Some(&known) = self.cx.blocks.get(&buffer) {
            return known;
        }
        let program = self.program;
        let members = self.cx.description.block_members[&buffer].clone();
        let field = |member| ir::Field {
            name: program.globals[member].name.base.clone(),
            ty: self.ty(program[member].ty),
            is_column_major: false,
        };
        let fields = members.into_iter().map(field).collect();
        let name = self.cx.description.interface[buffer].name.as_ref().into();
        let ty = self.b.pool.new_struct(ir::Struct { name, fields });
        self.cx.blocks.insert(buffer, ty);
        ty
    }

    /// The simplest place for a part of a uniform.
    fn bound_place(&mut self, bound: Bound, ty: TypeId) -> Place {
        let types = &self.program.types;
        let value = match (types.get(ty), bound.constants, bound.first) {
            (Type::Struct(_) | Type::Array(..), ..) if types.is_intangible(ty) => {
                return Place::new(Location::Bound(bound), ty);
            }
            (_, _, Some(resource)) if types.resource(ty).is_some() => self.handle(resource, bound.index),
            _ if types.resource(ty).is_some() => self.refuse(
                Code::NotConstant,
                ty,
                "an array of structs needs a constant index on the way to a resource",
            ),
            (_, Some(pointer), _) if !types.is_intangible(ty) && types.leaf_count(ty) > 0 => {
                return Place::memory(pointer, ty);
            }
            _ if types.is_intangible(ty) => {
                self.refuse(Code::InvalidResourceUse, ty, format!("the host cannot provide a `{}`", types.display(ty)))
            }
            _ => self.undefined(ty),
        };
        Place::value(value, ty)
    }

    pub(super) fn bound_field(&mut self, mut bound: Bound, whole: TypeId, definition: &Struct, slot: u32) -> Place {
        let types = &self.program.types;
        let ty = definition.slots[slot as usize];
        bound.constants = bound.constants.map(|pointer| self.b.access_at(pointer, slot));
        if types.is_intangible(ty) && types.user_resource(whole).is_none() {
            let before = definition.slots[..slot as usize].iter().map(|&ty| Description::resource_count(types, ty));
            bound.first = bound.first.map(|first| ResourceId(first.0 + before.sum::<u32>()));
        }
        self.bound_place(bound, ty)
    }

    pub(super) fn bound_element(&mut self, mut bound: Bound, array: TypeId, index: Value) -> Place {
        let types = &self.program.types;
        let Type::Array(element, length) = types.get(array) else {
            panic!("a subscript of a uniform that is no array")
        };
        bound.constants = bound.constants.map(|pointer| self.b.access(pointer, index));
        let innermost = types.innermost(element);
        if types.resource(innermost).or(types.user_resource(innermost)).is_some() {
            bound.index = Some(bound.index.map_or(index, |outer| {
                let (outer, index) = (self.b.convert(outer, Scalar::U32), self.b.convert(index, Scalar::U32));
                let start = self.b.binary_int(BinaryOp::Mul, outer, length.unwrap_or(0).into());
                self.b.binary(BinaryOp::Add, start, index)
            }));
        } else {
            let position = self.b.as_number(index).map(|number| number.bits() as u32).filter(|&at| Some(at) < length);
            let count = Description::resource_count(types, element);
            bound.first = bound.first.zip(position).map(|(first, position)| ResourceId(first.0 + position * count));
        }
        self.bound_place(bound, element)
    }
}
