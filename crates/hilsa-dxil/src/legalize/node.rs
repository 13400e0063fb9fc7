//! The inputs, outputs and records of a node.
//!
//! Every handle says what it is, so each must come from one parameter of the node. A record is memory with a type of
//! its own, in which vectors and matrices are flat arrays.

use hilsa_core::op::NodeOp;
use hilsa_core::op::StageOp::Node;
use hilsa_core::{Code, NodeKind, Scalar};
use hilsa_interface::{LayoutId, NodePort, Shape, StageSettings};
use hilsa_ir::{Builder, Flags, Function, Op, Pool, Space, TypeId, Value, Values};
use smallvec::smallvec;

use super::Legalizer;
use super::call::{Args, call, perform};
use super::memory::Path;
use super::offset::Offset;
use super::record::type_from_parts;
use super::scalars::constant_scalars;
use crate::ops::DxOp;
use crate::stage::port_flags;

impl<'f> Legalizer<'f, '_> {
    /// The input or output that an old output or old records come from, if that is always the same.
    pub(super) fn port(&self, old: &Function, object: Value) -> Option<&'f NodePort> {
        let StageSettings::Node(node) = &self.position.entry?.point.settings else { return None };
        match old[object].op {
            Op::Stage(Node(NodeOp::Input)) => node.input.as_ref(),
            Op::Stage(Node(NodeOp::Output(position))) => node.outputs.get(usize::from(position)),
            Op::Stage(Node(NodeOp::Element | NodeOp::Allocate { .. } | NodeOp::Record)) => {
                self.port(old, old.args(object)[0])
            }
            _ => None,
        }
    }

    pub(super) fn refuse_choice(&mut self, b: &mut Builder, old: &Function, user: Value) -> Values {
        let message = "this must always come from the same parameter of the node, and from one allocation";
        self.context.errors.push(b.pool.error_at(Code::InvalidResourceUse, b.location, message));
        let undefined = b.pool.undef(old[user].ty);
        constant_scalars(b, undefined)
    }

    pub(super) fn node(
        &mut self,
        b: &mut Builder,
        op: NodeOp,
        (old, value): (&Function, Value),
        mut args: Args,
    ) -> Values {
        let ty = old[value].ty;
        if op == NodeOp::RemainingRecursion {
            return smallvec![call(b, DxOp::GetRemainingRecursionLevels, ty, &[])];
        }
        let Some(port) = self.port(old, old.args(value).first().copied().unwrap_or(value)) else {
            return self.refuse_choice(b, old, value);
        };
        match op {
            NodeOp::Input => args.push(b.u32(0)),
            NodeOp::Output(position) => args.push(b.u32(position.into())),
            NodeOp::Allocate { per_thread } | NodeOp::Increment { per_thread } => args.push(b.bool(per_thread)),
            _ => {}
        }
        let is_coherent = port.globally_coherent || old[value].flags.contains(Flags::COHERENT);
        let (op, flags) = match op {
            NodeOp::Input => (DxOp::CreateNodeInput, port_flags(port, is_coherent)),
            NodeOp::Output(_) => (DxOp::CreateNodeOutput, port_flags(port, false)),
            NodeOp::Element => (DxOp::IndexNodeOutput, (port.kind - NodeKind::ARRAY).bits().into()),
            NodeOp::Allocate { per_thread: true } => {
                (DxOp::AllocateNodeRecords, NodeKind::THREAD_OUTPUT_RECORDS.bits().into())
            }
            NodeOp::Allocate { per_thread: false } => {
                (DxOp::AllocateNodeRecords, NodeKind::GROUP_OUTPUT_RECORDS.bits().into())
            }
            NodeOp::Increment { .. } => return perform(b, DxOp::IncrementOutputCount, &args),
            NodeOp::Complete => return perform(b, DxOp::OutputComplete, &args),
            NodeOp::IsValid => return smallvec![call(b, DxOp::NodeOutputIsValid, ty, &args)],
            NodeOp::Count => return smallvec![call(b, DxOp::GetInputRecordCount, ty, &args)],
            NodeOp::FinishedSharing => return smallvec![call(b, DxOp::FinishedCrossGroupSharing, ty, &args)],
            NodeOp::Record | NodeOp::RemainingRecursion => {
                let record = self.record_type(b.pool, port.record.expect("records that are not empty").layout);
                let pointer = b.pool.pointer(Space::Record, record);
                return smallvec![call(b, DxOp::GetNodeRecord, pointer, &args)];
            }
        };
        let size = port.record.map_or(0, |record| self.context.interface.layouts[record.layout].size);
        let info = [flags, size].map(|word| b.u32(word));
        let args = [call(b, op, ty, &args), b.vector(&info)];
        smallvec![call(
            b,
            if ty == TypeId::NODE_OUTPUT { DxOp::AnnotateNodeOutput } else { DxOp::AnnotateNodeRecords },
            ty,
            &args
        )]
    }

    fn record_type(&mut self, pool: &mut Pool, id: LayoutId) -> TypeId {
        if let Some(&known) = self.context.record_types.get(&id) {
            return known;
        }
        let layout = &self.context.interface.layouts[id];
        let flat = |pool: &mut Pool, scalar: Scalar, count: u16| pool.array(TypeId::scalar(scalar), count.into());
        let ty = match layout.shape {
            Shape::Vector(scalar, lanes) => flat(pool, scalar, lanes),
            Shape::Matrix(matrix) => flat(pool, matrix.scalar, matrix.rows * matrix.columns),
            _ => type_from_parts(pool, layout, |pool, part| self.record_type(pool, part)),
        };
        *self.context.record_types.entry(id).or_insert(ty)
    }

    /// A pointer to the scalar at the end of `path` in a record, or `None` if that takes no room.
    pub(super) fn within_record(
        &self,
        b: &mut Builder,
        (mut pointer, mut id): (Value, LayoutId),
        path: &Path,
    ) -> Option<Value> {
        let (layouts, mut path) = (&self.context.interface.layouts, path.iter().copied());
        let scalar = loop {
            let index;
            (index, id) = match layouts[id].shape {
                Shape::Scalar(_) => return Some(pointer),
                Shape::Vector(scalar, _) => break scalar,
                Shape::Matrix(matrix) => break matrix.scalar,
                Shape::Array { element, .. } => (path.next()?.value(b), element),
                Shape::Struct(_) => {
                    let wanted = path.next()?.field();
                    let (position, (_, member)) =
                        (0..).zip(layouts[id].members()).find(|(_, (slot, _))| *slot == wanted)?;
                    (b.u32(position), member.layout)
                }
            };
            pointer = b.access(pointer, index);
        };
        let (mut view, mut offset) = (layouts.view(id), Offset::default());
        for index in path {
            offset.add(index, view.stride()?);
            view = layouts.part(view, index.field())?.0;
        }
        let position = offset.build(b, scalar.bytes());
        Some(b.access(pointer, position))
    }
}
