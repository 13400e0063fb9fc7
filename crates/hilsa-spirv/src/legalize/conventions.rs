//! The flags that make Vulkan's system values behave like Direct3D's.

use hilsa_core::op::BinaryOp;
use hilsa_interface::{SignaturePoint, SystemValue, Varying, VulkanSlot};
use hilsa_ir::{Builder, Op, TypeId, Value, Values};

use super::Native;
use crate::Options;

#[derive(Clone, Copy)]
pub(super) enum Convention {
    NegateY,
    ReciprocalW,
    /// Counts from the first vertex or instance of the draw.
    Subtract(Native),
}

impl Convention {
    /// The convention that changes a load or store of `varying`.
    pub fn of(varying: &Varying, options: &Options, access: Op) -> Option<Self> {
        use SignaturePoint::{DomainOut, GeometryOut, MeshVertexOut, PixelIn, VertexIn, VertexOut};
        let element = varying.element().filter(|_| varying.vulkan == VulkanSlot::Implied)?;
        match (element.system_value?, element.point, access) {
            (SystemValue::Position, VertexOut | DomainOut | GeometryOut | MeshVertexOut, Op::Store) => {
                options.invert_y.then_some(Self::NegateY)
            }
            (SystemValue::Position, PixelIn, Op::Load) => options.dx_position_w.then_some(Self::ReciprocalW),
            (SystemValue::VertexId, VertexIn, Op::Load) => {
                options.nonzero_base_vertex.then_some(Self::Subtract(Native::BaseVertex))
            }
            (SystemValue::InstanceId, VertexIn, Op::Load) => {
                options.nonzero_base_instance.then_some(Self::Subtract(Native::BaseInstance))
            }
            _ => None,
        }
    }

    /// Makes the access with these operands, and gives its result if it is a load.
    pub fn apply(self, b: &mut Builder, args: &[Value]) -> Option<Value> {
        let (vector, lane) = split_lane(b, args[0]);
        let ty = b.pool.pointee(b.type_of(vector)).1;
        let of_lane = |b: &mut Builder, whole| lane.map_or(whole, |lane| b.extract_dynamic(whole, lane));
        let scalar = TypeId::scalar(ty.component());
        match self {
            Self::NegateY => {
                let signs: Values = (0..ty.lanes()).map(|lane| b.int(scalar, if lane == 1 { -1 } else { 1 })).collect();
                let signs = b.vector(&signs);
                let sign = of_lane(b, signs);
                let flipped = b.binary(BinaryOp::Mul, args[1], sign);
                b.store(args[0], flipped);
                None
            }
            Self::ReciprocalW => {
                let mut position = b.load(vector);
                if ty.lanes() == 4 {
                    let (one, w) = (b.int(scalar, 1), b.extract(position, 3));
                    let reciprocal = b.binary(BinaryOp::Div, one, w);
                    position = b.insert(position, 3, reciprocal);
                }
                Some(of_lane(b, position))
            }
            Self::Subtract(base) => {
                let (index, base) = (b.load(vector), b.emit(base.op(), TypeId::U32, &[]));
                let base = b.convert(base, ty.component());
                Some(b.binary(BinaryOp::Sub, index, base))
            }
        }
    }
}

/// A pointer to a whole scalar or vector, and the lane of it that `pointer` picks, if any.
fn split_lane(b: &Builder, pointer: Value) -> (Value, Option<Value>) {
    match (b.function[pointer].op, b.function.args(pointer)) {
        (Op::Access, &[whole, lane]) if b.pool.pointee(b.type_of(whole)).1.is_vector() => (whole, Some(lane)),
        _ => (pointer, None),
    }
}
