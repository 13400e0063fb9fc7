//! The operations of single stages, and ray queries.

use hilsa_core::op::{CompareOp, MathOp, StageOp};
use hilsa_ir::{self as ir, Hint, Op, Space, Value, Values};
use hilsa_sema::{BuiltinStruct, ScalarType, Shape, TypeId};

use crate::call::Argument;
use crate::context::Lowerer;

impl Lowerer<'_, '_> {
    pub(super) fn stage_operation(&mut self, op: Op, arguments: &[Argument], result: TypeId) -> Value {
        let takes_ray = matches!(op, Op::Stage(StageOp::TraceRay) | Op::RayQuery(_));
        let mut operands = Values::new();
        for (position, argument) in arguments.iter().enumerate() {
            let is_payload = position + 1 == arguments.len() && matches!(op, Op::Stage(_));
            match self.program.types.as_struct(argument.place.ty) {
                Some(_) if is_payload => {
                    if op == Op::Stage(StageOp::DispatchMesh) {
                        self.cx.description.task_payload(self.program, argument.place.ty.unqualified());
                    }
                    operands.push(self.payload_pointer(argument));
                }
                Some(ray) if takes_ray && ray.builtin == Some(BuiltinStruct::RayDesc) => {
                    operands.extend(self.b.parts(argument.value()));
                }
                _ => operands.push(argument.value()),
            }
        }
        if result == TypeId::matrix(ScalarType::Float, 3, 4) {
            let shape = Shape::Matrix { rows: 4, columns: 3 };
            let ty = self.ty(TypeId::new(ScalarType::Float, shape));
            let transform = self.b.emit(op, ty, &operands);
            return self.transpose(transform, shape);
        }
        let ty = self.ty(result);
        self.b.emit(op, ty, &operands)
    }

    /// Points to the struct itself if a stage may hand that on, and otherwise to a copy.
    fn payload_pointer(&mut self, argument: &Argument) -> Value {
        let own = argument.place.pointer();
        own.filter(|&own| matches!(self.space(own), Space::Local | Space::Shared | Space::Payload)).unwrap_or_else(
            || {
                let value = self.load(&argument.place);
                let copy = self.b.local(self.b.type_of(value));
                self.b.store(copy, value);
                copy
            },
        )
    }

    pub(super) fn clip(&mut self, value: Value) {
        let zero = self.b.zero(self.b.type_of(value));
        let negatives = self.map_rows(&[value, zero], |b, rows| b.compare(CompareOp::Lt, rows[0], rows[1]));
        let is_clipped = self.quantify(MathOp::Any, negatives);
        self.b.begin_if(is_clipped, Hint::None);
        self.b.emit(Op::Stage(StageOp::Discard), ir::TypeId::VOID, &[]);
        self.b.end();
    }
}
