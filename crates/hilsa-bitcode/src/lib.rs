//! An LLVM 3.7 module, which can be written as bitcode, read back or printed as text. Nothing here knows of shaders.
//!
//! Types, constants and metadata are interned, and each can refer only to those made before it. So the order in which
//! they were made is an order in which they can be written, and the writer has nothing to sort.
//!
//! ```
//! use hilsa_bitcode::{Body, Module, Opcode, Type};
//!
//! let mut module = Module::new("dxil-ms-dx", "e");
//! let void = module.ty(Type::Void);
//! let main = module.declare("main", void, &[], &[]);
//! let mut body = Body::default();
//! body.push(Opcode::Return, void, &[]);
//! module.define(main, body);
//! assert!(module.to_string().contains("define void @main()"));
//! assert!(module.to_bitcode().starts_with(b"BC\xC0\xDE"));
//! ```

mod body;
mod codes;
mod debug;
mod interner;
mod metadata;
mod module;
mod print;
mod read;
mod stream;
mod write;

pub use body::{AtomicOp, BinaryOp, Body, CastOp, DebugCall, InstId, Instruction, Label, Location, Opcode, Predicate};
pub use debug::{DebugNode, DebugType, Encoding, TypeTag};
pub use metadata::{Metadata, MetadataId, MetadataKind};
pub use module::{
    Attribute, Constant, ConstantId, Function, FunctionId, Global, GlobalId, Module, Type, TypeId, Value,
};
