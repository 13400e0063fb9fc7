//! Following pointers, and loading and storing through them.
//!
//! A pointer of the IR becomes a [`Place`], which costs nothing. Only an access computes an address, with one
//! `OpAccessChain` from the variable.

use hilsa_core::{Code, Id, ResourceId};
use hilsa_interface::LayoutId;
use hilsa_ir::{Op, Type, TypeId, Value};
use spirv::{Capability, Decoration, MemoryAccess, Op as Opcode, Scope, StorageClass, Word};

use super::{Body, Marks};
use crate::module::{Composite, Form, Index, Variable, class_of_space};
use crate::writer::Words;

#[derive(Clone)]
pub(super) struct Place {
    pub base: Word,
    pub class: StorageClass,
    pub indices: Words,
    pub form: Form,
    /// What the IR sees there; in a byte-address buffer, the unsigned integers that have its bits.
    pub ty: TypeId,
    pub is_non_uniform: bool,
    pub is_coherent: bool,
    pub is_volatile: bool,
    /// What the shader has promised about a device address; 0 if nothing.
    pub alignment: u32,
}

impl Place {
    pub fn new(variable: Variable, ty: TypeId) -> Self {
        let Variable { id: base, class, form } = variable;
        let (is_non_uniform, is_coherent, is_volatile) = (false, false, false);
        Self { base, class, indices: Words::new(), form, ty, is_non_uniform, is_coherent, is_volatile, alignment: 0 }
    }

    pub fn marks(&self) -> Marks {
        if self.is_non_uniform { Marks::NON_UNIFORM } else { Marks::empty() }
    }
}

impl Body<'_, '_> {
    pub(super) fn local(&mut self, pointer: Value, name: Option<Id<Box<str>>>) -> Word {
        let ty = self.pointee(pointer);
        let id = self.promoted.get(&pointer).map(|variable| variable.id).unwrap_or_else(|| self.new_local(ty));
        if let Some(name) = name {
            self.module.out.name(id, &self.module.pool.strings[name]);
        }
        if self.module.is_relaxed(ty) {
            self.module.out.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        id
    }

    /// The layout of what a device address points at. An inline type has none to state, and so needs no block.
    fn addressed_layout(&self, resource: ResourceId, pointer: Value) -> Option<LayoutId> {
        let is_inline = matches!(self.module.pool.ty(self.pointee(pointer)), Type::Foreign(_));
        self.module.interface[resource].layout().filter(|_| !is_inline)
    }

    pub(super) fn address_pointer(&mut self, resource: ResourceId, pointer: Value) -> Word {
        self.module.require(Capability::PhysicalStorageBufferAddresses);
        let pointee = match self.addressed_layout(resource, pointer) {
            Some(layout) => self.module.plain_block(layout, StorageClass::PhysicalStorageBuffer).laid.ty,
            None => self.module.ty(self.pointee(pointer)),
        };
        let (ty, address) = (
            self.module.pointer_type(StorageClass::PhysicalStorageBuffer, pointee),
            self.id(self.function.args(pointer)[0]),
        );
        self.marked(Opcode::ConvertUToPtr, ty, &[address], Marks::REMOVABLE)
    }

    pub(super) fn pointee(&self, pointer: Value) -> TypeId {
        self.module.pool.pointee(self.type_of(pointer)).1
    }

    pub(super) fn place(&mut self, pointer: Value) -> Place {
        let (root, indices) = self.function.pointer_path(pointer);
        let mut place = self.root_place(root);
        for index in indices {
            let index = self.index(index);
            self.step(&mut place, index);
        }
        place
    }

    pub(super) fn index(&mut self, index: Value) -> Index {
        self.known(index).map_or_else(|| Index::Computed(self.bits(index)), Index::Constant)
    }

    fn root_place(&mut self, root: Value) -> Place {
        let ((space, ty), args) = (self.module.pool.pointee(self.type_of(root)), self.function.args(root));
        if let Some(&variable) = self.promoted.get(&root) {
            return Place::new(variable, ty);
        }
        let plain = |id, class| Place::new(Variable { id, class, form: Form::Plain }, ty);
        match self.function[root].op {
            Op::Local(_) | Op::Param(_) => plain(self.id(root), class_of_space(space)),
            Op::Global(id) => Place::new(self.module.global(id, None), ty),
            Op::Varying(id) => {
                let mut place = Place::new(self.module.varying(id, ty), ty);
                place.is_volatile = self.module.entry.is_volatile(place.base);
                if self.module.entry.read_at_vertices.contains(&id) {
                    self.enter_first_vertex(&mut place);
                }
                place
            }
            Op::BufferPointer => self.buffer_content(args[0], ty),
            Op::BytePointer => self.buffer_words(args[0], args[1], ty),
            Op::TexelPointer => self.texel_place(root),
            Op::AddressPointer(resource) => {
                let mut place = plain(self.id(root), StorageClass::PhysicalStorageBuffer);
                if let Some(layout) = self.addressed_layout(resource, root) {
                    let block = self.module.plain_block(layout, place.class);
                    place.indices.extend(block.is_wrapped.then(|| self.module.u32(0)));
                    place.form = block.laid.form;
                }
                Place { alignment: self.known(args[1]).unwrap_or(0), ..place }
            }
            other => unreachable!("{other:?} gives no pointer"),
        }
    }

    /// An input that is also read at its vertices is an array of them. Read plainly, it is the first one's value.
    fn enter_first_vertex(&mut self, place: &mut Place) {
        place.indices.push(self.module.u32(0));
        if let Form::Composite(id) = place.form
            && let Composite::Array { element, .. } = self.module.composites[id]
        {
            place.form = element;
        }
    }

    pub(super) fn index_id(&mut self, index: Index) -> Word {
        match index {
            Index::Constant(number) => self.module.u32(number),
            Index::Computed(id) => id,
        }
    }

    /// Narrows a place to one of its parts.
    fn step(&mut self, place: &mut Place, index: Index) {
        let index = index.within(self.module.pool.part_count(place.ty));
        let field = if let Index::Constant(field) = index { field } else { 0 };
        let part = self.module.pool.part(place.ty, field);
        let (index, form) = match place.form {
            Form::Plain => (Some(index), Form::Plain),
            Form::Converted(stored) => (Some(index), Form::stored_as(TypeId::scalar(stored.component()), part)),
            Form::Scattered { scalar, first, lane } => {
                (None, Form::Scattered { scalar, first: self.advance(first, index, self.scalar_count(part)), lane })
            }
            Form::Composite(id) => match self.module.composites[id] {
                Composite::Array { element, .. } => (Some(index), element),
                Composite::Struct { ref fields, .. } => {
                    let (member, form) = fields[field as usize].expect("only a field that takes room is accessed");
                    (Some(Index::Constant(member)), form)
                }
                Composite::Columns { scalar, .. } => {
                    (None, Form::Scattered { scalar, first: Index::Constant(0), lane: Some(self.index_id(index)) })
                }
            },
        };
        place.indices.extend(index.map(|index| self.index_id(index)));
        (place.form, place.ty, place.alignment) = (form, part, 0);
    }

    fn scalar_count(&self, ty: TypeId) -> u32 {
        let pool = self.module.pool;
        pool.part_count(ty).map_or(1, |count| count * self.scalar_count(pool.part(ty, 0)))
    }

    /// The size of the widest scalar in a type, which is what any layout aligns it to at least.
    fn widest_scalar(&self, ty: TypeId) -> u32 {
        let pool = self.module.pool;
        match pool.ty(ty) {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => scalar.bytes(),
            Type::Array(element, _) => self.widest_scalar(element),
            Type::Struct(id) => {
                pool.structs[id].fields.iter().map(|field| self.widest_scalar(field.ty)).max().unwrap_or(1)
            }
            _ => 1,
        }
    }

    /// `first + index * stride`.
    fn advance(&mut self, first: Index, index: Index, stride: u32) -> Index {
        let mut combine = |opcode, left, right| {
            let operands = [self.index_id(left), self.index_id(right)];
            let ty = self.module.ty(TypeId::U32);
            Index::Computed(self.once(opcode, ty, &operands, Marks::empty()))
        };
        let offset = match index {
            Index::Constant(index) => Index::Constant(index.wrapping_mul(stride)),
            _ if stride == 1 => index,
            _ => combine(Opcode::IMul, index, Index::Constant(stride)),
        };
        match (first, offset) {
            (Index::Constant(first), Index::Constant(offset)) => Index::Constant(first.wrapping_add(offset)),
            (Index::Constant(0), only) | (only, Index::Constant(0)) => only,
            _ => combine(Opcode::IAdd, first, offset),
        }
    }

    /// The IR type that one instruction can load or store at a place, or `None` if it takes one for each part.
    pub(super) fn single_access_type(&mut self, place: &mut Place) -> Option<TypeId> {
        match place.form {
            Form::Plain => Some(place.ty),
            Form::Converted(stored) => Some(stored),
            Form::Scattered { scalar, first, lane } if place.ty.is_scalar() => {
                place.indices.push(self.index_id(first));
                place.indices.extend(lane);
                place.form = Form::Converted(TypeId::scalar(scalar));
                Some(TypeId::scalar(scalar))
            }
            Form::Scattered { .. } | Form::Composite(_) => None,
        }
    }

    /// A pointer to a place, where the type `stored` lies.
    pub(super) fn address(&mut self, place: &Place, stored: Word) -> Word {
        if place.indices.is_empty() {
            return place.base;
        }
        let mut operands = Words::from_slice(&[place.base]);
        operands.extend_from_slice(&place.indices);
        let ty = self.module.pointer_type(place.class, stored);
        self.once(Opcode::AccessChain, ty, &operands, place.marks())
    }

    /// A pointer that the shader hands to inline SPIR-V.
    pub(super) fn pointer_as_operand(&mut self, pointer: Value) -> Word {
        let mut place = self.place(pointer);
        let stored = match (self.single_access_type(&mut place), place.form) {
            (Some(stored), _) => self.module.ty(stored),
            (None, Form::Composite(id)) => self.module.composites[id].ty(),
            (None, _) => return self.refuse(TypeId::U32, "this has no address of its own in SPIR-V"),
        };
        self.address(&place, stored)
    }

    fn parts(&mut self, place: &Place) -> Vec<Place> {
        let Some(count) = self.module.pool.part_count(place.ty) else {
            self.module.error(
                Code::NotInSpirv,
                "a `vk::SpirvType` in a buffer cannot be read or written; store it as integers",
            );
            return Vec::new();
        };
        let part = |index| {
            let mut part = place.clone();
            self.step(&mut part, Index::Constant(index));
            part
        };
        (0..count).map(part).collect()
    }

    pub(super) fn load_from(&mut self, pointer: Value) -> Word {
        let (place, seen) = (self.place(pointer), self.pointee(pointer));
        let (loaded, id) = (place.ty, self.load(place));
        if self.module.ty(loaded) == self.module.ty(seen) {
            self.as_read(pointer, id)
        } else {
            self.op(Opcode::Bitcast, seen, &[id])
        }
    }

    pub(super) fn load(&mut self, mut place: Place) -> Word {
        let Some(stored) = self.single_access_type(&mut place) else {
            let parts: Words = self.parts(&place).into_iter().map(|part| self.load(part)).collect();
            return self.assemble(place.ty, parts);
        };
        let stored_type = self.module.ty(stored);
        let mut operands = Words::from_slice(&[self.address(&place, stored_type)]);
        self.memory_access(&place, MemoryAccess::MAKE_POINTER_VISIBLE, &mut operands);
        let id = self.op(Opcode::Load, stored, &operands);
        if stored == place.ty { id } else { self.adapt(id, stored, place.ty) }
    }

    pub(super) fn store(&mut self, mut place: Place, value: Word) {
        let Some(stored) = self.single_access_type(&mut place) else {
            for (index, part) in (0..).zip(self.parts(&place)) {
                let value = self.part(part.ty, value, index);
                self.store(part, value);
            }
            return;
        };
        let (ty, value) = (self.module.ty(stored), self.as_stored(value, place.ty, stored));
        self.write_store(&place, ty, value);
    }

    pub(super) fn as_stored(&mut self, value: Word, seen: TypeId, stored: TypeId) -> Word {
        if stored == seen { value } else { self.adapt(value, seen, stored) }
    }

    /// `ty` is the type that lies at the place, which `value` has.
    pub(super) fn write_store(&mut self, place: &Place, ty: Word, value: Word) {
        let mut operands = Words::from_slice(&[self.address(place, ty), value]);
        self.memory_access(place, MemoryAccess::MAKE_POINTER_AVAILABLE, &mut operands);
        self.statement(Opcode::Store, &operands);
    }

    /// Appends the memory operands of a load or store. `publish` is what makes that one coherent.
    fn memory_access(&mut self, place: &Place, publish: MemoryAccess, operands: &mut Words) {
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Uniform, Workgroup};
        let (mut access, mut arguments) = (MemoryAccess::NONE, Words::new());
        access.set(MemoryAccess::VOLATILE, place.is_volatile);
        if place.class == PhysicalStorageBuffer {
            access |= MemoryAccess::ALIGNED;
            arguments.push(self.widest_scalar(place.ty).max(1 << place.alignment.max(1).trailing_zeros()));
        }
        if matches!(place.class, Workgroup | Uniform | StorageBuffer | PhysicalStorageBuffer)
            && self.module.has_vulkan_memory_model()
        {
            access |= MemoryAccess::NON_PRIVATE_POINTER;
            if place.is_coherent {
                access |= publish;
                arguments.push(self.module.u32(Scope::QueueFamily as u32));
            }
        }
        if !access.is_empty() {
            operands.push(access.bits());
            operands.extend(arguments);
        }
    }
}
