//! The operations of single stages and of nodes, and those of ray queries and hit objects.

use hilsa_core::NodeKind;
use hilsa_core::op::{CompareOp, HitOp, MathOp, NodeOp, StageOp};
use hilsa_ir::{self as ir, Hint, Op, Space, Value, Values};
use hilsa_sema::{BuiltinStruct, ScalarType, Shape, Type, TypeId};

use crate::call::Argument;
use crate::context::Lowerer;
use crate::place::Place;

impl Lowerer<'_, '_> {
    pub(super) fn stage_operation(&mut self, op: Op, arguments: &[Argument], result: TypeId) -> Value {
        let takes_ray =
            matches!(op, Op::Stage(StageOp::TraceRay | StageOp::Hit(HitOp::Trace | HitOp::Miss)) | Op::RayQuery(_));
        let takes_payload = matches!(op, Op::Stage(op) if op != StageOp::Hit(HitOp::Miss));
        let mut operands = Values::new();
        for (position, argument) in arguments.iter().enumerate() {
            let is_payload = position + 1 == arguments.len() && takes_payload;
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

    pub(super) fn replace_object(&mut self, op: StageOp, arguments: &[Argument]) {
        let old = self.load(&arguments[0].place);
        let new = self.b.emit(Op::Stage(op), self.b.type_of(old), &[old, arguments[1].value()]);
        self.store(&arguments[0].place, new);
    }

    pub(super) fn node_record(&mut self, arguments: &[Argument], ty: TypeId) -> Place {
        let is_writable = matches!(self.program.types.get(arguments[0].place.ty), Type::Node(kind, _) if kind.contains(NodeKind::WRITABLE));
        let (record, index) = (self.ty(ty), arguments.get(1).map_or_else(|| self.b.u32(0), Argument::value));
        let pointer = self.b.pool.pointer(if is_writable { Space::Device } else { Space::Constant }, record);
        Place::memory(
            self.b.emit(Op::Stage(StageOp::Node(NodeOp::Record)), pointer, &[arguments[0].value(), index]),
            ty,
        )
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
