//! Follows a pointer to its root, and hands the access to whatever knows that kind of memory.

use hilsa_core::op::{AtomicOp, StageOp};
use hilsa_core::{ResourceKind, Scalar, VaryingId};
use hilsa_interface::LayoutId;
use hilsa_ir::{Builder, Hint, Op, Pool, Rewriter, Space, TypeId, Value, Values};
use smallvec::{SmallVec, smallvec};

use super::buffer::{self, Buffer};
use super::call::unused;
use super::offset::Offset;
use super::scalars::{choose, equals, part_count};
use super::variable::Pieces;
use super::{Legalizer, bits, record};

#[derive(Clone, Copy, Debug)]
pub(super) enum Index {
    Fixed(u32),
    /// A `u32`.
    Dynamic(Value),
}

impl Index {
    pub fn value(self, b: &mut Builder) -> Value {
        match self {
            Self::Fixed(index) => b.u32(index),
            Self::Dynamic(index) => index,
        }
    }

    /// The index of a field; for any other part, one that is as good as any.
    pub fn field(self) -> u32 {
        if let Self::Fixed(index) = self { index } else { 0 }
    }
}

pub(super) type Path = SmallVec<[Index; 6]>;

#[derive(Clone)]
pub(super) enum Root {
    Variable(Pieces),
    /// A pointer to memory that keeps its type.
    Record(Value),
    /// A pointer to a node's record, with its layout.
    Node(Value, LayoutId),
    Varying(VaryingId),
    /// A constant or texture buffer, which is read by rows.
    Rows(Buffer),
    Raw(Buffer),
    /// The handle and the coordinates.
    Texel(Values),
    /// Something that has been refused.
    Invalid,
}

fn scalar_paths(pool: &Pool, ty: TypeId, path: &mut Path, paths: &mut SmallVec<[Path; 4]>) {
    let Some(count) = part_count(pool, ty) else { return paths.push(Path::from_slice(path)) };
    for index in 0..count {
        path.push(Index::Fixed(index));
        scalar_paths(pool, pool.part(ty, index), path, paths);
        path.pop();
    }
}

/// The path to each scalar of a `ty` that is at `path`.
pub(super) fn paths_in(pool: &Pool, ty: TypeId, path: &[Index]) -> SmallVec<[Path; 4]> {
    let mut paths = SmallVec::new();
    scalar_paths(pool, ty, &mut Path::from_slice(path), &mut paths);
    paths
}

impl<'f> Legalizer<'f, '_> {
    pub(super) fn place(&self, cx: &mut Rewriter<'f, '_>, pointer: Value) -> (Root, Path) {
        let (root, indices) = cx.old.pointer_path(pointer);
        let mut translate = |&index: &Value| {
            let index = cx.b.convert(cx.value(index), Scalar::U32);
            cx.b.as_number(index).map_or(Index::Dynamic(index), |known| Index::Fixed(known.bits() as u32))
        };
        let mut path: Path = indices.iter().map(&mut translate).collect();
        let (values, pointee) = (Values::from_slice(cx.values(root)), cx.b.pool.pointee(cx.old[root].ty).1);
        let root = match cx.old[root].op {
            Op::Local(_) | Op::Global(_) => self.variables[&root].clone(),
            Op::Varying(id) if self.context.interface[id].numeric().is_some() => Root::Varying(id),
            Op::Varying(_) | Op::Param(_) => Root::Record(values[0]),
            Op::BytePointer => Root::Raw(Buffer::bytes(&mut cx.b, values[0], values[1], pointee)),
            Op::BufferPointer => {
                let resource = self.resource(&cx.b, values[0]).1;
                let buffer = Buffer::laid_out(self.context.interface, resource, values[0], &mut path);
                let has_rows = matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
                if has_rows { Root::Rows(buffer) } else { Root::Raw(buffer) }
            }
            Op::TexelPointer => Root::Texel(values),
            Op::Stage(StageOp::Node(_)) => match self.port(cx.old, root).and_then(|port| port.record) {
                Some(record) => Root::Node(values[0], record.layout),
                None => Root::Invalid,
            },
            _ => Root::Invalid,
        };
        (root, path)
    }

    /// Any operation whose first operand is a pointer.
    pub(super) fn access(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) -> Values {
        let (op, args) = (cx.old[value].op, cx.old.args(value));
        let (root, path) = self.place(cx, args[0]);
        let (space, ty) = cx.b.pool.pointee(cx.old[args[0]].ty);
        let operands: Values = args[1..].iter().flat_map(|&arg| cx.values(arg)).copied().collect();
        let b = &mut cx.b;
        match (op, &root) {
            (Op::LoadWithStatus, Root::Raw(buffer)) => self.load_raw(b, buffer, &paths_in(b.pool, ty, &path), true),
            (Op::Interpolate(how), &Root::Varying(id)) => self.selecting(b, &root, &path, &mut |pass, b, path| {
                paths_in(b.pool, ty, path).iter().map(|path| pass.interpolate(b, id, path, how, &operands)).collect()
            }),
            (Op::Load, _) => self.selecting(b, &root, &path, &mut |pass, b, path| pass.load(b, &root, path, ty)),
            (Op::Store, _) => {
                self.store(b, &root, &path, ty, &operands);
                Values::new()
            }
            (Op::Atomic(op), _) => self.atomic(b, op, (&root, &path, space), &operands),
            _ => self.refuse(b, cx.old[value].ty, "DXIL cannot read this kind of memory in this way"),
        }
    }

    /// The first index that is not constant but has to be, with the number of values that it can take.
    fn rigid_index(&self, root: &Root, path: &Path) -> Option<(usize, Value, u32)> {
        let (position, count) = match root {
            Root::Rows(buffer) => buffer.index_within_row(self.context.interface, path),
            &Root::Varying(id) => self.column_index(id, path),
            _ => None,
        }?;
        let Index::Dynamic(index) = path[position] else { return None };
        Some((position, index, count))
    }

    /// Reads with every value of an index that has to be constant, and selects among the results.
    fn selecting(
        &mut self,
        b: &mut Builder,
        root: &Root,
        path: &Path,
        read: &mut dyn FnMut(&mut Self, &mut Builder, &Path) -> Values,
    ) -> Values {
        let Some((position, index, count)) = self.rigid_index(root, path) else { return read(self, b, path) };
        let mut path = path.clone();
        choose(b, index, count, |b, fixed| {
            path[position] = Index::Fixed(fixed);
            self.selecting(b, root, &path, read)
        })
    }

    fn load(&mut self, b: &mut Builder, root: &Root, path: &Path, ty: TypeId) -> Values {
        let paths = paths_in(b.pool, ty, path);
        match root {
            Root::Variable(pieces) => {
                let load = |path| {
                    let pointer = pieces.pointer(b, path);
                    b.load(pointer)
                };
                paths.iter().map(load).collect()
            }
            &Root::Record(pointer) => self.load_record(b, pointer, path),
            &Root::Varying(id) => paths.iter().map(|path| self.load_varying(b, id, path)).collect(),
            &Root::Node(record, layout) => paths
                .iter()
                .map(|path| match self.within_record(b, (record, layout), path) {
                    Some(pointer) => b.load(pointer),
                    None => unused(b),
                })
                .collect(),
            Root::Rows(buffer) => paths.iter().map(|path| self.load_constant(b, buffer, path)).collect(),
            Root::Raw(buffer) => self.load_raw(b, buffer, &paths, false),
            Root::Texel(_) | Root::Invalid => self.refuse(b, ty, "DXIL cannot read this kind of memory"),
        }
    }

    fn store(&mut self, b: &mut Builder, root: &Root, path: &Path, ty: TypeId, values: &[Value]) {
        if let Some((position, index, count)) = self.rigid_index(root, path) {
            let mut path = path.clone();
            for fixed in 0..count {
                path[position] = Index::Fixed(fixed);
                let is_picked = equals(b, index, fixed);
                b.begin_if(is_picked, Hint::None);
                self.store(b, root, &path, ty, values);
                b.end();
            }
            return;
        }
        let paths = paths_in(b.pool, ty, path);
        match root {
            Root::Variable(pieces) => {
                for (path, &value) in paths.iter().zip(values) {
                    if !b.function.is_undef(b.pool, value) {
                        let pointer = pieces.pointer(b, path);
                        b.store(pointer, value);
                    }
                }
            }
            &Root::Record(pointer) => self.store_record(b, pointer, path, values),
            &Root::Node(record, layout) => {
                for (path, &value) in paths.iter().zip(values) {
                    if let Some(pointer) = self.within_record(b, (record, layout), path) {
                        b.store(pointer, value);
                    }
                }
            }
            &Root::Varying(id) => self.store_varying(b, id, &paths, values),
            Root::Raw(buffer) => self.store_raw(b, buffer, &paths, values),
            Root::Rows(_) | Root::Texel(_) | Root::Invalid => {
                self.refuse(b, TypeId::VOID, "DXIL cannot write this kind of memory");
            }
        }
    }

    /// DXIL exchanges floating-point values as their bits.
    fn atomic(
        &mut self,
        b: &mut Builder,
        op: AtomicOp,
        (root, path, space): (&Root, &Path, Space),
        operands: &[Value],
    ) -> Values {
        let scalar = b.type_of(operands[0]).component();
        let integer = if scalar.is_float() { scalar.to_unsigned() } else { scalar };
        let (ty, mut operands) = (TypeId::scalar(integer), bits::reinterpret(b, operands, integer));
        let mut in_memory = |b: &mut Builder, pointer| {
            operands.insert(0, pointer);
            b.emit(Op::Atomic(op), ty, &operands)
        };
        let before = match root {
            Root::Variable(pieces) if space == Space::Shared => {
                let pointer = pieces.pointer(b, path);
                in_memory(b, pointer)
            }
            &Root::Record(pointer) if space == Space::Shared => {
                let pointer = record::follow_to_scalar(b, pointer, path);
                in_memory(b, pointer)
            }
            &Root::Node(record, layout) => {
                let pointer = self.within_record(b, (record, layout), path).expect("a scalar");
                in_memory(b, pointer)
            }
            Root::Raw(buffer) => {
                let offset = buffer.locate(self.context.interface, path).map_or_else(Offset::default, |found| found.1);
                let place = buffer.coordinates(b, &offset);
                buffer::atomic(b, op, &place, &operands)
            }
            Root::Texel(texel) if !self.resource(b, texel[0]).1.kind.shape().is_some_and(|it| it.is_multisampled()) => {
                buffer::atomic(b, op, texel, &operands)
            }
            _ => {
                let message = "an atomic operation needs `groupshared` memory, a buffer or a texture with one sample";
                return self.refuse(b, TypeId::scalar(scalar), message);
            }
        };
        smallvec![bits::bitcast(b, before, scalar)]
    }
}
