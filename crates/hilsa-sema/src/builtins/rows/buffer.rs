//! The methods of buffers, and the intrinsics on resources and their handles.

use hilsa_core::op::AtomicOp::{self, *};
use hilsa_core::op::{TextureOp, TextureOperands};

use super::vocabulary::*;
use crate::builtins::{BufferMethod, HandleSource};

const INDEXED: Owners = Owners::STRUCTURED.union(Owners::RW_STRUCTURED);
const POSITION: Parameter = input("index", vector(Int, 1)).role(TextureOperands::COORDINATE);

const fn method(name: &'static str, parameters: &'static [Parameter], result: Pattern, method: BufferMethod) -> Row {
    Row::new(name, parameters, result, Lowering::Buffer(method))
}

pub(super) const ELEMENTS: &[Row] = &[
    Row::new(SUBSCRIPT, &[input("index", UINT)], Pattern::Content, Lowering::Element)
        .on(INDEXED.union(Owners::TYPED_BUFFER))
        .doc("An element, which can be assigned to if the buffer is writable."),
    Row::new("Load", &[POSITION, STATUS], Pattern::Content, Lowering::Texture(TextureOp::Fetch))
        .on(Owners::TYPED_BUFFER)
        .doc("Reads an element."),
    method("Load", &[input("index", INT), STATUS], Pattern::Content, BufferMethod::Load)
        .on(INDEXED)
        .doc("Reads an element."),
    Row::new("GetDimensions", &[output("count", UINT)], VOID, Lowering::Dimensions)
        .on(Owners::TYPED_BUFFER)
        .doc("The number of elements."),
    method("GetDimensions", &[output("count", UINT), output("stride", UINT)], VOID, BufferMethod::Dimensions)
        .on(INDEXED.union(Owners::APPEND).union(Owners::CONSUME))
        .doc("The number of elements and the bytes from one to the next."),
    method("IncrementCounter", &[], UINT, BufferMethod::Increment)
        .on(Owners::RW_STRUCTURED)
        .doc("Adds 1 to the counter and gives the old count."),
    method("DecrementCounter", &[], UINT, BufferMethod::Decrement)
        .on(Owners::RW_STRUCTURED)
        .doc("Takes 1 from the counter and gives the new count."),
    method("Append", &[input("value", Pattern::Content)], VOID, BufferMethod::Append)
        .on(Owners::APPEND)
        .doc("Adds an element at the end."),
    method("Consume", &[], Pattern::Content, BufferMethod::Consume).on(Owners::CONSUME).doc("Takes the last element."),
];

const ANY_BYTES: Owners = Owners::BYTES.union(Owners::RW_BYTES);
const OFFSET: Parameter = input("offset", UINT);
const WORD: Scalars = Scalars::of(&[Int, Uint], "`int` or `uint`");
const DOUBLE_WORD: Scalars = Scalars::of(&[Int64, Uint64], "`int64_t` or `uint64_t`");

const fn update(value: Pattern, original: Pattern) -> [Parameter; 3] {
    [OFFSET, input("value", value), output("original", original).optional()]
}

const fn exchange(ty: Pattern) -> [Parameter; 3] {
    [OFFSET, input("value", ty), output("original", ty)]
}

const fn compare_store(ty: Pattern) -> [Parameter; 3] {
    [OFFSET, input("expected", ty), input("value", ty)]
}

const fn compare_exchange(ty: Pattern) -> [Parameter; 4] {
    [OFFSET, input("expected", ty), input("value", ty), output("original", ty)]
}

const fn load(name: &'static str, result: Pattern) -> Row {
    method(name, &[OFFSET, STATUS], result, BufferMethod::LoadBytes).on(ANY_BYTES).doc("Reads consecutive words.")
}

const fn store(name: &'static str, parameters: &'static [Parameter]) -> Row {
    method(name, parameters, VOID, BufferMethod::StoreBytes).on(Owners::RW_BYTES).doc("Writes consecutive words.")
}

const fn atomic(name: &'static str, parameters: &'static [Parameter], op: AtomicOp) -> Row {
    let row = method(name, parameters, VOID, BufferMethod::Atomic(op));
    row.on(Owners::RW_BYTES).over(WORD).doc("The atomic operation of this name, at a byte offset.")
}

const fn wide_atomic(name: &'static str, parameters: &'static [Parameter], op: AtomicOp) -> Row {
    atomic(name, parameters, op).over(DOUBLE_WORD).needs(feature::ATOMIC64)
}

const UINT64: Pattern = scalar(Uint64);

pub(super) const BYTES: &[Row] = &[
    method("GetDimensions", &[output("bytes", UINT)], VOID, BufferMethod::Dimensions).on(ANY_BYTES).doc("The size."),
    load("Load", Pattern::Template)
        .check(checks::plain_data)
        .doc("Reads a `uint`, or as `Load<Type>` any type made of numbers, each aligned to its own size."),
    load("Load2", vector(Uint, 2)),
    load("Load3", vector(Uint, 3)),
    load("Load4", vector(Uint, 4)),
    store("Store", &[OFFSET, input("value", Pattern::Template)])
        .check(checks::plain_data)
        .doc("Writes a value in the layout that `Load` reads."),
    store("Store2", &[OFFSET, input("value", vector(Uint, 2))]),
    store("Store3", &[OFFSET, input("value", vector(Uint, 3))]),
    store("Store4", &[OFFSET, input("value", vector(Uint, 4))]),
    atomic("InterlockedAdd", &update(UINT, UINT), Add),
    atomic("InterlockedAnd", &update(UINT, UINT), And),
    atomic("InterlockedOr", &update(UINT, UINT), Or),
    atomic("InterlockedXor", &update(UINT, UINT), Xor),
    atomic("InterlockedMin", &update(T_SCALAR, UINT), Min),
    atomic("InterlockedMax", &update(T_SCALAR, UINT), Max),
    atomic("InterlockedExchange", &exchange(UINT), Exchange),
    atomic("InterlockedCompareStore", &compare_store(UINT), CompareExchange),
    atomic("InterlockedCompareExchange", &compare_exchange(UINT), CompareExchange),
    atomic("InterlockedExchangeFloat", &exchange(FLOAT), Exchange),
    atomic("InterlockedCompareStoreFloatBitwise", &compare_store(FLOAT), CompareExchange),
    atomic("InterlockedCompareExchangeFloatBitwise", &compare_exchange(FLOAT), CompareExchange),
    wide_atomic("InterlockedAdd64", &update(UINT64, UINT64), Add),
    wide_atomic("InterlockedAnd64", &update(UINT64, UINT64), And),
    wide_atomic("InterlockedOr64", &update(UINT64, UINT64), Or),
    wide_atomic("InterlockedXor64", &update(UINT64, UINT64), Xor),
    wide_atomic("InterlockedMin64", &update(T_SCALAR, UINT64), Min),
    wide_atomic("InterlockedMax64", &update(T_SCALAR, UINT64), Max),
    wide_atomic("InterlockedExchange64", &exchange(UINT64), Exchange),
    wide_atomic("InterlockedCompareStore64", &compare_store(UINT64), CompareExchange),
    wide_atomic("InterlockedCompareExchange64", &compare_exchange(UINT64), CompareExchange),
];

const HANDLE: Parameter = object("handle", Object::Handle);

const fn binding(first: &'static str) -> [Parameter; 6] {
    let name = object("name", Object::String);
    [HANDLE, input(first, UINT), input("space", UINT), input("range", INT), input("index", UINT), name]
}

const fn handle(name: &'static str, parameters: &'static [Parameter], source: HandleSource) -> Row {
    Row::new(name, parameters, Pattern::Same, Lowering::Handle(source)).check(checks::exact_arguments)
}

pub(super) const HANDLES: &[Row] = &[
    Row::new("NonUniformResourceIndex", X, T, Lowering::NonUniform)
        .over(Scalars::ANY)
        .doc("Marks an index into an array of resources as differing between lanes."),
    Row::new("CheckAccessFullyMapped", &[input("status", UINT)], BOOL, Lowering::IsResident)
        .doc("Whether the access that gave this status touched only resident memory."),
    Row::new(
        "__builtin_hlsl_resource_getpointer",
        &[HANDLE, input("index", UINT)],
        Pattern::Content,
        Lowering::Element,
    )
    .check(checks::indexed_handle)
    .doc("An element of the handle's buffer, which can be assigned to if the buffer is writable."),
    method("__builtin_hlsl_buffer_update_counter", &[HANDLE, input("step", INT)], UINT, BufferMethod::Step)
        .check(checks::counter_step)
        .doc("`IncrementCounter` for the constant 1, `DecrementCounter` for -1."),
    handle("__builtin_hlsl_resource_uninitializedhandle", &[HANDLE], HandleSource::Unbound)
        .doc("A handle of the same type that names no resource."),
    handle("__builtin_hlsl_resource_handlefrombinding", &binding("slot"), HandleSource::ExplicitBinding)
        .doc("A handle of the same type for a resource in the range at a constant slot."),
    handle("__builtin_hlsl_resource_handlefromimplicitbinding", &binding("order"), HandleSource::ImplicitBinding)
        .doc("The same for a range whose slot the compiler chooses."),
];
