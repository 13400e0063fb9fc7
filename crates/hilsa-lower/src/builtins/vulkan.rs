//! The intrinsics that only SPIR-V has: printing, clocks, execution modes and device addresses.

use hilsa_core::{Code, Scalar};
use hilsa_ir::{self as ir, Foreign, ForeignOperand, Op, Space, Value};
use hilsa_sema::{Type, TypeId};

use super::values;
use crate::call::Argument;
use crate::context::Lowerer;
use crate::place::Place;

const OP_EXECUTION_MODE: u32 = 16;
const OP_EXECUTION_MODE_ID: u32 = 331;
const OP_READ_CLOCK: u32 = 5056;
const CAPABILITY_SHADER_CLOCK: u32 = 5055;
/// That of `vk::RawBufferLoad` and `vk::RawBufferStore`, in bytes.
const DEFAULT_ALIGNMENT: u32 = 4;

impl Lowerer<'_, '_> {
    pub(super) fn printf(&mut self, arguments: &[Argument]) {
        if !self.cx.dialect.target.info().has_vulkan_extensions {
            return self.error(Code::NotInDxil, "`printf` exists only for SPIR-V");
        }
        if let Some(format) = self.text(&arguments[0]) {
            let format = self.b.pool.strings.push(format);
            self.b.emit(Op::Printf(format), ir::TypeId::VOID, &values(&arguments[1..]));
        }
    }

    pub(super) fn read_clock(&mut self, scope: Value) -> Value {
        let instruction = Foreign {
            opcode: OP_READ_CLOCK,
            operands: vec![ForeignOperand::Argument],
            capabilities: vec![CAPABILITY_SHADER_CLOCK],
            extensions: vec!["SPV_KHR_shader_clock".into()],
            ..Foreign::default()
        };
        self.foreign(instruction, ir::TypeId::scalar(Scalar::U64), &[scope])
    }

    pub(super) fn execution_mode(&mut self, takes_ids: bool, arguments: &[Argument]) {
        let (opcode, operand) = match takes_ids {
            true => (OP_EXECUTION_MODE_ID, ForeignOperand::Argument),
            false => (OP_EXECUTION_MODE, ForeignOperand::LiteralArgument),
        };
        let mut operands = vec![operand; arguments.len()];
        operands[0] = ForeignOperand::LiteralArgument;
        self.foreign(Foreign { opcode, operands, ..Foreign::default() }, ir::TypeId::VOID, &values(arguments));
    }

    pub(super) fn load_address(&mut self, arguments: &[Argument], ty: TypeId) -> Value {
        let pointer = self.raw_pointer(&arguments[0], arguments.get(1), ty);
        self.b.load(pointer)
    }

    pub(super) fn store_address(&mut self, arguments: &[Argument], ty: TypeId) {
        let pointer = self.raw_pointer(&arguments[0], arguments.get(2), ty);
        self.b.store(pointer, arguments[1].value());
    }

    fn raw_pointer(&mut self, address: &Argument, alignment: Option<&Argument>, ty: TypeId) -> Value {
        let alignment = alignment.map_or_else(|| self.b.u32(DEFAULT_ALIGNMENT), Argument::value);
        self.address_pointer(address.value(), Some(alignment), ty)
    }

    /// `Get` of a buffer pointer.
    pub(super) fn pointee(&mut self, pointer: &Argument) -> Place {
        let Type::BufferPointer { pointee, alignment } = self.program.types.get(pointer.place.ty) else {
            unreachable!("the row belongs to buffer pointers")
        };
        let alignment = (alignment != 0).then(|| self.b.u32(alignment));
        Place::memory(self.address_pointer(pointer.value(), alignment, pointee), pointee)
    }

    /// Without an alignment, the pointee has its own.
    fn address_pointer(&mut self, address: Value, alignment: Option<Value>, pointee: TypeId) -> Value {
        let memory = self.cx.description.device_address(self.program, pointee, self.b.location.span);
        let interface = &self.cx.description.interface;
        let own = interface[memory].layout().map_or(DEFAULT_ALIGNMENT, |layout| interface.layouts[layout].align);
        let (alignment, pointee) = (alignment.unwrap_or_else(|| self.b.u32(own)), self.ty(pointee));
        let ty = self.b.pool.pointer(Space::Device, pointee);
        self.b.emit(Op::AddressPointer(memory), ty, &[address, alignment])
    }
}
