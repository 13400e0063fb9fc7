//! Stage inputs and outputs: elements of a signature, and the system values that have operations of their own.

use hilsa_core::op::InterpolateOp;
use hilsa_core::{Majorness, Scalar, Stage, VaryingId};
use hilsa_interface::{Direction, Interpretation, Role, SystemValue, Varying};
use hilsa_ir::{Builder, TypeId, Value, Values};
use smallvec::{SmallVec, smallvec};

use super::Legalizer;
use super::call::{Args, call, perform, unused};
use super::memory::{Index, Path};
use super::offset::Offset;
use super::scalars::choose;
use crate::ops::DxOp;
use crate::signature::listed_scalar;

/// What one index of a path into a varying steps through.
#[derive(Clone, Copy)]
enum Axis {
    /// Vertices, control points or primitives.
    Vertex,
    /// So many rows at a time.
    Rows(u32),
    Column,
}

/// The axes of a varying in the order of the IR's indices, each with its length.
fn axes(varying: &Varying) -> SmallVec<[(Axis, u32); 4]> {
    let ty = varying.numeric().expect("a varying that is no record");
    let mut axes: SmallVec<_> = varying.count.map(|count| (Axis::Vertex, count)).into_iter().collect();
    let mut rows = ty.signature_size().0;
    for &extent in &ty.extents {
        rows /= extent.max(1);
        axes.push((Axis::Rows(rows), extent));
    }
    let inner = if ty.majorness == Some(Majorness::Column) {
        [Axis::Column, Axis::Rows(1)]
    } else {
        [Axis::Rows(1), Axis::Column]
    };
    axes.extend(inner.into_iter().zip([ty.rows.into(), ty.columns.into()]).filter(|&(_, length)| length > 1));
    axes
}

/// Where a scalar lies in its element.
struct Cell {
    vertex: Value,
    row: Value,
    column: Value,
}

impl Cell {
    /// The validator refuses a constant index past the end, which can be left in code that never runs.
    fn at(b: &mut Builder, varying: &Varying, path: &Path) -> Self {
        let (mut vertex, mut row, mut column) = (unused(b), Offset::default(), 0);
        for (&index, (axis, length)) in path.iter().zip(axes(varying)) {
            let index =
                if let Index::Fixed(index) = index { Index::Fixed(index.min(length.saturating_sub(1))) } else { index };
            match axis {
                Axis::Vertex => vertex = index.value(b),
                Axis::Rows(step) => row.add(index, step),
                Axis::Column => column = index.field(),
            }
        }
        Self { vertex, row: row.build(b, 1), column: b.u32(column) }
    }
}

/// The declared type, and the one in which the value travels. A Boolean goes as a 32-bit integer.
fn carrier(varying: &Varying) -> (Scalar, Scalar) {
    let (declared, listed) = (varying.numeric().expect("a varying that is no record").scalar, listed_scalar(varying));
    (declared, if listed == Scalar::Bool { Scalar::U32 } else { listed })
}

/// The operation that reads a system value, if it has one of its own.
fn reader(varying: &Varying) -> Option<DxOp> {
    let element = varying.element()?;
    let is_apart = matches!(element.interpretation, Interpretation::NotInSignature | Interpretation::Shadow);
    Some(match element.system_value.filter(|_| is_apart)? {
        SystemValue::OutputControlPointId => DxOp::OutputControlPointId,
        SystemValue::DomainLocation => DxOp::DomainLocation,
        SystemValue::PrimitiveId => DxOp::PrimitiveId,
        SystemValue::GsInstanceId => DxOp::GsInstanceId,
        SystemValue::SampleIndex => DxOp::SampleIndex,
        SystemValue::Coverage => DxOp::Coverage,
        SystemValue::InnerCoverage => DxOp::InnerCoverage,
        SystemValue::DispatchThreadId => DxOp::ThreadId,
        SystemValue::GroupId => DxOp::GroupId,
        SystemValue::GroupIndex => DxOp::FlattenedThreadIdInGroup,
        SystemValue::GroupThreadId => DxOp::ThreadIdInGroup,
        SystemValue::ViewId => DxOp::ViewId,
        SystemValue::StartVertexLocation => DxOp::StartVertexLocation,
        SystemValue::StartInstanceLocation => DxOp::StartInstanceLocation,
        _ => return None,
    })
}

fn is_in_signature(varying: &Varying) -> bool {
    varying.element().is_some_and(|element| element.interpretation.is_in_signature())
}

impl Legalizer<'_, '_> {
    /// The position of a run-time index of a column, and how far it can go.
    pub(super) fn column_index(&self, id: VaryingId, path: &Path) -> Option<(usize, u32)> {
        let varying = &self.context.interface[id];
        let is_rigid =
            |axis| matches!(axis, Axis::Column) || matches!(axis, Axis::Rows(_)) && reader(varying).is_some();
        let mut steps = path.iter().zip(axes(varying)).enumerate();
        steps.find_map(|(position, (index, (axis, length)))| {
            (matches!(index, Index::Dynamic(_)) && is_rigid(axis)).then_some((position, length))
        })
    }

    /// The operands that name a scalar of a signature.
    fn address(&self, b: &mut Builder, id: VaryingId, cell: &Cell) -> Args {
        let entry = self.position.entry.expect("only an entry point has varyings");
        smallvec![b.u32(entry.signatures.id(id)), cell.row, cell.column]
    }

    pub(super) fn load_varying(&mut self, b: &mut Builder, id: VaryingId, path: &Path) -> Value {
        let varying = &self.context.interface[id];
        let ((scalar, carrier), cell) = (carrier(varying), Cell::at(b, varying, path));
        let loaded = if let Some(op) = reader(varying) {
            let ty = if op == DxOp::DomainLocation { TypeId::F32 } else { TypeId::U32 };
            let component =
                if varying.numeric().is_some_and(|ty| ty.signature_size().1 > 1) { cell.column } else { cell.row };
            call(b, op, ty, &[component][..op.row().params.len()])
        } else if varying.direction != Direction::Input
            && (varying.count.is_none() || !self.position.is_patch_constants)
        {
            self.refuse(b, TypeId::scalar(scalar), format!("the output `{}` cannot be read", varying.name))[0]
        } else if !is_in_signature(varying) {
            // A pixel shader runs only for primitives that were not culled.
            b.u32(0)
        } else {
            let op = match varying.direction {
                Direction::Input if varying.is_patch_constant() => DxOp::LoadPatchConstant,
                Direction::Input => DxOp::LoadInput,
                _ => DxOp::LoadOutputControlPoint,
            };
            let mut args = self.address(b, id, &cell);
            args.extend((op != DxOp::LoadPatchConstant).then_some(cell.vertex));
            call(b, op, TypeId::scalar(carrier), &args)
        };
        b.convert(loaded, scalar)
    }

    pub(super) fn store_varying(&mut self, b: &mut Builder, id: VaryingId, paths: &[Path], scalars: &[Value]) {
        let varying = &self.context.interface[id];
        if varying.role == Role::PrimitiveIndices {
            return self.store_indices(b, varying, paths, scalars);
        }
        let op = match self.position.stage() {
            _ if varying.is_patch_constant() => DxOp::StorePatchConstant,
            _ if varying.is_per_primitive() => DxOp::StorePrimitiveOutput,
            Some(Stage::Mesh) => DxOp::StoreVertexOutput,
            _ => DxOp::StoreOutput,
        };
        for (path, &scalar) in paths.iter().zip(scalars) {
            if !b.function.is_undef(b.pool, scalar) {
                let cell = Cell::at(b, varying, path);
                let mut args = self.address(b, id, &cell);
                args.extend([b.convert(scalar, carrier(varying).1), cell.vertex]);
                perform(b, op, &args[..op.row().params.len()]);
            }
        }
    }

    fn store_indices(&mut self, b: &mut Builder, varying: &Varying, paths: &[Path], scalars: &[Value]) {
        let corners = varying.numeric().map_or(1, |ty| ty.columns.into());
        if scalars.len() < corners {
            self.refuse(b, TypeId::VOID, "all indices of a primitive must be written at once");
            return;
        }
        for (path, indices) in paths.iter().step_by(corners).zip(scalars.chunks(corners)) {
            let mut args: Args = smallvec![Cell::at(b, varying, path).vertex];
            args.extend(indices.iter().map(|&index| b.convert(index, Scalar::U32)));
            args.resize(4, b.u32(0));
            perform(b, DxOp::EmitIndices, &args);
        }
    }

    pub(super) fn interpolate(
        &mut self,
        b: &mut Builder,
        id: VaryingId,
        path: &Path,
        how: InterpolateOp,
        operands: &[Value],
    ) -> Value {
        let varying = &self.context.interface[id];
        let ((scalar, carrier), cell) = (carrier(varying), Cell::at(b, varying, path));
        if !is_in_signature(varying) || reader(varying).is_some() {
            return self.refuse(b, TypeId::scalar(scalar), format!("`{}` is not interpolated", varying.name))[0];
        }
        let address = self.address(b, id, &cell);
        let evaluate = |b: &mut Builder, op, rest: &[Value]| -> Values {
            smallvec![call(b, op, TypeId::scalar(carrier), &[&address[..], rest].concat())]
        };
        let evaluated = match how {
            InterpolateOp::Centroid => evaluate(b, DxOp::EvalCentroid, operands),
            InterpolateOp::Sample => evaluate(b, DxOp::EvalSampleIndex, operands),
            InterpolateOp::Snapped => evaluate(b, DxOp::EvalSnapped, operands),
            InterpolateOp::Vertex => choose(b, operands[0], 3, |b, vertex| {
                let vertex = b.u32(vertex);
                evaluate(b, DxOp::AttributeAtVertex, &[vertex])
            }),
        };
        b.convert(evaluated[0], scalar)
    }
}
