//! Subscripts, the methods of structured buffers, and the builtins that make handles.

use hilsa_core::{Access, Code, ResourceKind};
use hilsa_interface::BindingRequest;
use hilsa_ir::{self as ir, Op, Space, Value};
use hilsa_sema::TypeId;
use hilsa_sema::builtins::{BufferMethod, BuiltinCall, HandleSource};

use super::loaded_type;
use crate::call::Argument;
use crate::context::Lowerer;
use crate::place::Place;

impl Lowerer<'_, '_> {
    pub(super) fn subscript(&mut self, arguments: &[Argument], result: TypeId) -> Place {
        let (object, index) = (&arguments[0], arguments[1].value());
        match self.resource_of(object).kind {
            kind if kind.is_structured() => Place::memory(self.element_pointer(object, index), result),
            ResourceKind::ByteBuffer => Place::memory(self.byte_pointer(object, index, ir::TypeId::U32), result),
            _ => self.texel_at(object, index, result),
        }
    }

    pub(super) fn buffer_method(
        &mut self,
        call: BuiltinCall,
        method: BufferMethod,
        arguments: &[Argument],
        result: TypeId,
    ) -> Option<Value> {
        let (buffer, rest) = (&arguments[0], &arguments[1..]);
        match method {
            BufferMethod::Load => {
                let element = self.cx.description.element_layout(self.program, result);
                let view = self.cx.description.interface.layouts.view(element);
                hilsa_describe::check_load(self.cx.dialect.target, view, self.b.location.span, self.cx.diagnostics);
                return Some(self.load_element(buffer, rest));
            }
            BufferMethod::LoadBytes => return Some(self.load_bytes(buffer, rest, loaded_type(call, result))),
            BufferMethod::Increment => return Some(self.update_counter(buffer, true)),
            BufferMethod::Decrement => return Some(self.update_counter(buffer, false)),
            BufferMethod::Step => {
                let step = self.b.as_number(rest[0].value())?;
                return Some(self.update_counter(buffer, step.to_i64() > 0));
            }
            BufferMethod::Consume => {
                let index = self.update_counter(buffer, false);
                let pointer = self.element_pointer(buffer, index);
                return Some(self.b.load(pointer));
            }
            BufferMethod::Append => {
                let index = self.update_counter(buffer, true);
                let pointer = self.element_pointer(buffer, index);
                self.b.store(pointer, rest[0].value());
            }
            BufferMethod::Dimensions => self.buffer_dimensions(buffer, rest),
            BufferMethod::StoreBytes => self.store_bytes(buffer, rest, self.stored_type(call, &rest[1])),
            BufferMethod::Atomic(op) => {
                let pointer = self.byte_pointer(buffer, rest[0].value(), self.b.type_of(rest[1].value()));
                self.atomic(op, pointer, &rest[1..]);
            }
        }
        None
    }

    pub(super) fn space_of(&self, buffer: &Argument) -> Space {
        if self.resource_of(buffer).access == Access::Read { Space::Constant } else { Space::Device }
    }

    fn element_of(&self, buffer: &Argument) -> TypeId {
        self.resource_of(buffer).element.expect("a structured buffer has an element type")
    }

    fn element_pointer(&mut self, buffer: &Argument, index: Value) -> Value {
        let element = self.ty(self.element_of(buffer));
        let (space, array) = (self.space_of(buffer), self.b.pool.intern(ir::Type::RuntimeArray(element)));
        let ty = self.b.pool.pointer(space, array);
        let elements = self.b.emit(Op::BufferPointer, ty, &[buffer.value()]);
        self.b.access(elements, self.index(index))
    }

    /// An aggregate is read in pieces, and its first piece speaks for its status.
    fn load_element(&mut self, buffer: &Argument, arguments: &[Argument]) -> Value {
        let whole = self.element_pointer(buffer, arguments[0].value());
        let Some(status) = arguments.get(1) else { return self.b.load(whole) };
        let mut piece = whole;
        while let (_, ty) = self.b.pool.pointee(self.b.type_of(piece))
            && ty.numeric().is_none()
            && self.b.pool.part_count(ty) > Some(0)
        {
            piece = self.b.access_at(piece, 0);
        }
        let value = self.load_with_status(piece, Some(status));
        if piece == whole { value } else { self.b.load(whole) }
    }

    pub(super) fn load_with_status(&mut self, pointer: Value, status: Option<&Argument>) -> Value {
        let Some(status) = status else { return self.b.load(pointer) };
        if !self.cx.dialect.target.info().has_buffer_residency {
            // Vulkan reports no residency for these buffers, and a constant status counts as resident.
            let resident = self.b.u32(0);
            self.store(&status.place, resident);
            return self.b.load(pointer);
        }
        let ty = self.b.pool.pointee(self.b.type_of(pointer)).1;
        let both = self.b.pool.tuple(&[ty, ir::TypeId::U32]);
        let both = self.b.emit(Op::LoadWithStatus, both, &[pointer]);
        self.split_status(both, status)
    }

    /// Stores the status of a result that has one, and gives the rest.
    pub(super) fn split_status(&mut self, both: Value, output: &Argument) -> Value {
        let status = self.b.extract(both, 1);
        self.store(&output.place, status);
        self.b.extract(both, 0)
    }

    fn update_counter(&mut self, buffer: &Argument, increment: bool) -> Value {
        self.b.emit(Op::UpdateCounter { increment }, ir::TypeId::U32, &[buffer.value()])
    }

    fn buffer_dimensions(&mut self, buffer: &Argument, outputs: &[Argument]) {
        let length = self.b.emit(Op::BufferLength, ir::TypeId::U32, &[buffer.value()]);
        self.store(&outputs[0].place, length);
        if let Some(output) = outputs.get(1) {
            let element = self.element_of(buffer);
            let stride = self.b.u32(self.cx.description.element_stride(self.program, element));
            self.store(&output.place, stride);
        }
    }

    /// The arguments of a binding are a handle, a slot or an order, a space, a range, an index and a name.
    pub(super) fn make_handle(&mut self, source: HandleSource, arguments: &[Argument], ty: TypeId) -> Option<Value> {
        if source == HandleSource::Unbound {
            return None;
        }
        let known = [1, 2, 3].map(|position| self.b.as_number(arguments[position].value()));
        let [Some(slot), Some(space), Some(range)] = known.map(|number| number.map(|it| it.to_i64())) else {
            return Some(self.refuse(Code::NotConstant, ty, "the slot, space and range of a binding must be constant"));
        };
        let slot = (source == HandleSource::ExplicitBinding).then_some(slot as u32);
        let request = BindingRequest { slot, space: Some(space as u32), ..BindingRequest::default() };
        let extent = (range != 1).then_some(range.max(0) as u32);
        let name = self.text(&arguments[5])?;
        let resource =
            self.cx.description.bound_in_code(self.program, ty, name, request, extent, self.b.location.span)?;
        let index = extent.map(|_| arguments[4].value());
        Some(self.b.emit(Op::Handle(resource), ir::TypeId::HANDLE, index.as_slice()))
    }
}
