//! The intrinsics that exist only for SPIR-V.

use super::vocabulary::*;

const ADDRESS: Parameter = input("address", scalar(Uint64));
const ALIGNMENT: Parameter = input("alignment", UINT).optional();
const POINTER: &[Parameter] = &[object("pointer", Object::BufferPointer)];
const MODE: &[Parameter] = &[input("mode", UINT)];

const fn vk(name: &'static str, parameters: &'static [Parameter], result: Pattern, lowering: Lowering) -> Row {
    Row::new(name, parameters, result, lowering).on(Owners::VK)
}

pub(super) const VULKAN: &[Row] = &[
    Row::new("printf", &[object("format", Object::String)], VOID, Lowering::Printf)
        .variadic()
        .doc("Prints through the validation layer. SPIR-V only."),
    vk("ReadClock", &[input("scope", UINT)], scalar(Uint64), Lowering::ReadClock)
        .doc("The clock of `vk::SubgroupScope` or `vk::DeviceScope`."),
    vk("RawBufferLoad", &[ADDRESS, ALIGNMENT], Pattern::Template, Lowering::AddressLoad)
        .check(checks::plain_data)
        .doc("Reads a `uint`, or the template argument, at a device address. The alignment defaults to 4."),
    vk("RawBufferStore", &[ADDRESS, input("value", Pattern::Template), ALIGNMENT], VOID, Lowering::AddressStore)
        .check(checks::plain_data)
        .doc("Writes at a device address."),
    Row::new("Get", &[], Pattern::Content, Lowering::Pointee).on(Owners::BUFFER_POINTER).doc("What is pointed to."),
    vk("static_pointer_cast", POINTER, Pattern::Computed, Lowering::Identity)
        .check(checks::static_pointer_cast)
        .doc("A pointer to the base `<Type>` or `<Type, Alignment>`."),
    vk("reinterpret_pointer_cast", POINTER, Pattern::Computed, Lowering::Identity)
        .check(checks::any_pointer_cast)
        .doc("The same address as a pointer to any type."),
    vk("ext_execution_mode", MODE, VOID, Lowering::ExecutionMode { takes_ids: false })
        .variadic()
        .doc("Gives the entry point a SPIR-V execution mode with literal operands."),
    vk("ext_execution_mode_id", MODE, VOID, Lowering::ExecutionMode { takes_ids: true })
        .variadic()
        .doc("The same with constants as operands."),
];
