//! Intrinsics, and the methods and subscripts of built-in objects.
//!
//! The row of a call names its [`Lowering`]. Arguments arrive evaluated and converted, a method's object first.

mod availability;
mod buffer;
mod bytes;
mod formula;
mod math;
mod memory;
mod stage;
mod tessellation;
mod texture;
mod vulkan;

pub use availability::AvailabilityCheck;
use hilsa_core::{Code, op::StageOp};
use hilsa_ir::{self as ir, Op, Value, Values};
use hilsa_sema::builtins::{BuiltinCall, Lowering};
use hilsa_sema::{ExprKind, Qualifiers, Resource, Type, TypeId};

use crate::call::Argument;
use crate::context::Lowerer;
use crate::place::Place;

/// Whether the argument at a position, counting a method's object, is wanted as a place and must not be read.
pub fn takes_place(call: BuiltinCall, position: usize) -> bool {
    matches!((call.lowering(), position), (Lowering::Atomic(_), 0) | (Lowering::Stage(StageOp::DispatchMesh), 3))
        || call.replaces_object() && position == 0
}

impl Lowerer<'_, '_> {
    pub fn builtin(&mut self, call: BuiltinCall, arguments: &[Argument], result: TypeId) -> Place {
        let value = match call.lowering() {
            Lowering::Element => return self.subscript(arguments, result),
            Lowering::Pointee => return self.pointee(&arguments[0]),
            Lowering::Record => return self.node_record(arguments, result),
            _ => self.operation(call, arguments, result),
        };
        Place::value(value.unwrap_or_else(|| self.undefined(result)), result)
    }

    /// Gives nothing if there is no result, or after an error.
    fn operation(&mut self, call: BuiltinCall, arguments: &[Argument], result: TypeId) -> Option<Value> {
        match call.lowering() {
            Lowering::Math(op) => return Some(self.math(op, arguments, result)),
            Lowering::Binary(op) => return Some(self.scaled_binary(op, arguments, result)),
            Lowering::Bitcast => return Some(self.bitcast(arguments[0].value(), result)),
            Lowering::Select => return Some(self.choose(arguments)),
            Lowering::Formula(formula) => return self.formula(formula, arguments, result),
            Lowering::Derivative(op) => return Some(self.each_row(Op::Derivative(op), arguments, result)),
            Lowering::Interpolate(op) => return Some(self.each_row(Op::Interpolate(op), arguments, result)),
            Lowering::NonUniform => return Some(self.each_row(Op::NonUniform, arguments, result)),
            Lowering::IsResident => return Some(self.each_row(Op::IsResident, arguments, result)),
            Lowering::Wave(op) => return Some(self.wave(op, arguments, result)),
            Lowering::Stage(op) if call.replaces_object() => self.replace_object(op, arguments),
            Lowering::Stage(op) => return Some(self.stage_operation(Op::Stage(op), arguments, result)),
            Lowering::RayQuery(op) => return Some(self.stage_operation(Op::RayQuery(op), arguments, result)),
            Lowering::Buffer(method) => return self.buffer_method(call, method, arguments, result),
            Lowering::Texture(_) | Lowering::SampleLevelZero => {
                return Some(self.texture_method(call, arguments, result));
            }
            Lowering::ChooseSlice => return Some(self.choose_slice(arguments, result)),
            Lowering::Handle(source) => return self.make_handle(source, arguments, result),
            Lowering::ReadClock => return Some(self.read_clock(arguments[0].value())),
            Lowering::AddressLoad => return Some(self.load_address(arguments, loaded_type(call, result))),
            Lowering::Identity => return Some(arguments[0].value()),
            Lowering::StreamAppend => self.write_stream(&arguments[0].place, Some(arguments[1].value())),
            Lowering::StreamRestart => self.write_stream(&arguments[0].place, None),
            Lowering::Clip => self.clip(arguments[0].value()),
            Lowering::Tessellation(helper) => self.tessellation_factors(helper, arguments),
            Lowering::Barrier(barrier) => self.barrier(barrier),
            Lowering::BarrierByFlags => self.barrier_by_flags(arguments),
            Lowering::Atomic(op) => self.atomic_on_place(call, op, arguments),
            Lowering::Dimensions => self.texture_dimensions(call, arguments),
            Lowering::Printf => self.printf(arguments),
            Lowering::ExecutionMode { takes_ids } => self.execution_mode(takes_ids, arguments),
            Lowering::AddressStore => self.store_address(arguments, self.stored_type(call, &arguments[1])),
            Lowering::Removed => self.removed(call),
            Lowering::Nothing | Lowering::Element | Lowering::Pointee | Lowering::Record => {}
        }
        None
    }

    /// Emits `op` on the arguments. If the first is a matrix, that is done for each of its rows.
    fn each_row(&mut self, op: Op, arguments: &[Argument], result: TypeId) -> Value {
        let (mut operands, whole) = (values(arguments), self.ty(result));
        if whole.numeric().is_some() {
            return self.b.emit(op, whole, &operands);
        }
        let ty = self.b.pool.part(whole, 0);
        self.map_rows(&[operands[0]], |b, row| {
            operands[0] = row[0];
            b.emit(op, ty, &operands)
        })
    }

    fn removed(&mut self, call: BuiltinCall) {
        let message = format!("`{}` does not exist in shader model 6", call.name());
        self.cx
            .diagnostics
            .report(hilsa_core::Diagnostic::error(Code::Unsupported, self.b.location.span, message).help(call.doc()));
    }

    /// The resource that a method's object, a slice of a texture or a handle is.
    fn resource_of(&self, object: &Argument) -> Resource {
        let types = &self.program.types;
        let ty = match types.get(object.place.ty) {
            Type::Slices { texture, .. } => texture,
            _ => object.place.ty,
        };
        types.resource(ty).expect("the row belongs to a resource")
    }

    /// The IR takes indices and coordinates of either signedness, so a conversion between the two is left out.
    fn index(&self, value: Value) -> Value {
        let is_word = |ty: ir::TypeId| matches!(ty.component(), hilsa_core::Scalar::I32 | hilsa_core::Scalar::U32);
        match (self.b.function[value].op, self.b.function.args(value)) {
            (Op::Convert, &[source]) if is_word(self.b.type_of(source)) => source,
            _ => value,
        }
    }

    /// The type in which a value is written to raw memory. As in DXC, a matrix keeps the majorness that it is declared
    /// with, unless a template argument is written.
    fn stored_type(&self, call: BuiltinCall, value: &Argument) -> TypeId {
        let program = self.program;
        let mut expr = value.expr;
        while let ExprKind::Index { base, .. } = program[expr].kind {
            expr = base;
        }
        let declared = match program[expr].kind {
            ExprKind::Local(local) => program[local].ty,
            ExprKind::Global(global) => program[global].ty,
            ExprKind::Field { base, slot } => {
                program.types.as_struct(program[base].ty).map_or(TypeId::VOID, |whole| whole.slots[slot as usize])
            }
            _ => value.place.ty,
        };
        value
            .place
            .ty
            .qualified(call.template_qualifiers().unwrap_or(declared.qualifiers() | Qualifiers::IMPLIED_ORDER))
    }

    /// The text of a string literal, or of a variable that one initialises.
    fn text(&mut self, argument: &Argument) -> Option<Box<str>> {
        let program = self.program;
        let initializer = |&expr: &_| match program.exprs[expr].kind {
            ExprKind::Global(global) => program[global].initializer,
            _ => None,
        };
        let origin = std::iter::successors(Some(argument.expr), initializer).take(program.globals.len() + 1).last()?;
        let ExprKind::String(text) = program[origin].kind else {
            self.error(Code::NotConstant, "this string must be a literal");
            return None;
        };
        Some(program[text].clone())
    }
}

/// The type in which a value is read from raw memory.
fn loaded_type(call: BuiltinCall, result: TypeId) -> TypeId {
    result.qualified(call.template_qualifiers().unwrap_or_default())
}

fn values(arguments: &[Argument]) -> Values {
    arguments.iter().map(Argument::value).collect()
}
