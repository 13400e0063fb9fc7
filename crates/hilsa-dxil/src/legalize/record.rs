//! Memory that keeps its type because another shader or library sees it: payloads, and the parameters of exported and
//! imported functions. Also how those functions pass their values.

use hilsa_core::op::BinaryOp;
use hilsa_core::{Scalar, VaryingId};
use hilsa_interface::{EntryPoint, Interface, Layout, LayoutId, Shape, VaryingType};
use hilsa_ir::{Builder, Field, Function, FunctionId, Op, Pool, Rewriter, Space, Struct, Type, TypeId, Value, Values};
use smallvec::smallvec;

use super::Legalizer;
use super::memory::{Index, Path, Root, paths_in};
use super::offset::Offset;
use super::scalars::{part_count, scalar_count};
use crate::ops::ASSEMBLE;

/// Changes a signature to pass arrays and structs by pointer, as DXC does. Says whether the result is one, so that
/// a pointer to it now comes first.
pub(crate) fn pass_aggregates_by_pointer(pool: &mut Pool, function: &mut Function) -> bool {
    let result = Some(function.result).filter(|&ty| pool.is_aggregate(ty));
    if let Some(result) = result {
        function.params.insert(0, result);
        function.result = TypeId::VOID;
    }
    for param in &mut function.params {
        if pool.is_aggregate(*param) {
            *param = pool.pointer(Space::Local, *param);
        }
    }
    result.is_some()
}

/// The varyings of an entry point that are kept whole, with their types.
pub(crate) fn record_types(
    pool: &mut Pool,
    interface: &Interface,
    entry: &EntryPoint,
    function: &Function,
) -> Vec<(VaryingId, TypeId)> {
    let mut with_type = |(id, layout)| {
        let pointer = function.insts.values().iter().find(|inst| inst.op == Op::Varying(id));
        (id, pointer.map(|it| pool.pointee(it.ty).1).unwrap_or_else(|| type_of_layout(pool, interface, layout)))
    };
    let records = entry.varyings.iter().filter_map(|&id| match interface[id].ty {
        VaryingType::Record(layout) => Some((id, layout)),
        VaryingType::Numeric(_) => None,
    });
    records.map(&mut with_type).collect()
}

/// For a parameter that the code never mentions.
fn type_of_layout(pool: &mut Pool, interface: &Interface, id: LayoutId) -> TypeId {
    type_from_parts(pool, &interface.layouts[id], |pool, part| type_of_layout(pool, interface, part))
}

/// The type of a layout, whose elements or members have the types that `part_type` gives.
pub(super) fn type_from_parts(
    pool: &mut Pool,
    layout: &Layout,
    mut part_type: impl FnMut(&mut Pool, LayoutId) -> TypeId,
) -> TypeId {
    match layout.shape {
        Shape::Scalar(scalar) => TypeId::scalar(scalar),
        Shape::Vector(scalar, lanes) => TypeId::vector(scalar, lanes),
        Shape::Matrix(matrix) => pool.matrix(matrix.scalar, matrix.rows, matrix.columns),
        Shape::Array { element, length, .. } => {
            let element = part_type(pool, element);
            pool.array(element, length.unwrap_or(0))
        }
        Shape::Struct(_) => {
            let members = layout.members().map(|(_, member)| member);
            let fields = members
                .map(|it| Field { name: it.name.clone(), ty: part_type(pool, it.layout), is_column_major: false })
                .collect();
            pool.new_struct(Struct { name: layout.name.clone(), fields })
        }
    }
}

fn follow(b: &mut Builder, pointer: Value, path: &[Index]) -> Value {
    path.iter().fold(pointer, |pointer, index| {
        let index = index.value(b);
        b.access(pointer, index)
    })
}

/// Whether a column-major matrix lies on `path` into `ty`, or within what that leads to.
fn meets_columns(pool: &Pool, ty: TypeId, path: &[Index]) -> bool {
    let within = |field: &Field, rest| field.is_column_major || meets_columns(pool, field.ty, rest);
    match (pool.ty(ty), path.split_first()) {
        (Type::Struct(id), Some((first, rest))) => within(&pool.structs[id].fields[first.field() as usize], rest),
        (Type::Struct(id), None) => pool.structs[id].fields.iter().any(|field| within(field, path)),
        (Type::Array(element, _), _) => meets_columns(pool, element, path.get(1..).unwrap_or_default()),
        _ => false,
    }
}

/// A pointer to the scalar at `path`. A column-major matrix has the type of any other, but is filled by columns.
pub(super) fn follow_to_scalar(b: &mut Builder, root: Value, path: &Path) -> Value {
    let ty = b.pool.pointee(b.type_of(root)).1;
    let ([outer @ .., row, column], true) = (&path[..], meets_columns(b.pool, ty, path)) else {
        return follow(b, root, path);
    };
    let matrix = follow(b, root, outer);
    let ty = b.pool.pointee(b.type_of(matrix)).1;
    let mut position = Offset::default();
    position.add(*column, b.pool.part_count(ty).expect("a matrix has rows"));
    position.add(*row, 1);
    let (position, columns) = (position.build(b, 1), b.pool.part(ty, 0).lanes());
    [BinaryOp::Div, BinaryOp::Rem].into_iter().fold(matrix, |pointer, op| {
        let index = b.binary_int(op, position, columns.into());
        b.access(pointer, index)
    })
}

/// A pointer to each scalar of what lies at `path`, if that must be moved by scalars.
fn scalar_pointers(b: &mut Builder, root: Value, path: &[Index]) -> Option<Values> {
    let whole = b.pool.pointee(b.type_of(root)).1;
    meets_columns(b.pool, whole, path).then(|| {
        let ty = path.iter().fold(whole, |ty, index| b.pool.part(ty, index.field()));
        paths_in(b.pool, ty, path).iter().map(|path| follow_to_scalar(b, root, path)).collect()
    })
}

/// A scalar, vector or matrix from its scalars.
fn assemble(b: &mut Builder, ty: TypeId, scalars: &[Value]) -> Value {
    if let [whole] = *scalars {
        return whole;
    }
    let parts: Values = match b.pool.ty(ty) {
        Type::Matrix { columns, .. } => {
            scalars.chunks(columns.into()).map(|row| assemble(b, b.pool.part(ty, 0), row)).collect()
        }
        _ => scalars.into(),
    };
    let whole = b.function.args(parts[0]).first().copied().filter(|&whole| b.type_of(whole) == ty);
    let is_in_place = |(index, &part): (u32, &Value)| {
        b.function[part].op == Op::Extract(index) && b.function.args(part) == whole.as_slice()
    };
    match whole {
        _ if parts.iter().all(|&part| b.function.constant(part).is_some()) => b.construct(ty, &parts),
        Some(whole) if (0..).zip(&parts).all(is_in_place) => whole,
        _ => b.emit(ASSEMBLE, ty, &parts),
    }
}

/// The scalars of a scalar, vector or matrix.
fn take_apart(b: &mut Builder, value: Value) -> Values {
    match part_count(b.pool, b.type_of(value)) {
        None => smallvec![value],
        Some(_) if b.function[value].op == ASSEMBLE => b.function.args(value).into(),
        Some(_) => b.parts(value).into_iter().flat_map(|part| take_apart(b, part)).collect(),
    }
}

impl<'f> Legalizer<'f, '_> {
    /// How many parts a value in memory is moved in, or `None` if it is moved at once.
    fn parts_moved(&self, pool: &Pool, ty: TypeId) -> Option<u32> {
        let is_whole_vector = self.is_library() && ty.is_vector() && ty.component() != Scalar::Bool;
        part_count(pool, ty).filter(|_| !is_whole_vector)
    }

    pub(super) fn load_record(&self, b: &mut Builder, root: Value, path: &[Index]) -> Values {
        if let Some(pointers) = scalar_pointers(b, root, path) {
            return pointers.into_iter().map(|pointer| b.load(pointer)).collect();
        }
        let pointer = follow(b, root, path);
        let Some(count) = self.parts_moved(b.pool, b.pool.pointee(b.type_of(pointer)).1) else {
            let loaded = b.load(pointer);
            return take_apart(b, loaded);
        };
        (0..count).flat_map(|index| self.load_record(b, pointer, &[Index::Fixed(index)])).collect()
    }

    pub(super) fn store_record(&self, b: &mut Builder, root: Value, path: &[Index], mut scalars: &[Value]) {
        if scalars.iter().all(|&scalar| b.function.is_undef(b.pool, scalar)) {
            return;
        }
        if let Some(pointers) = scalar_pointers(b, root, path) {
            return pointers.into_iter().zip(scalars).for_each(|(pointer, &scalar)| b.store(pointer, scalar));
        }
        let pointer = follow(b, root, path);
        let ty = b.pool.pointee(b.type_of(pointer)).1;
        let Some(count) = self.parts_moved(b.pool, ty) else {
            let value = assemble(b, ty, scalars);
            return b.store(pointer, value);
        };
        for index in 0..count {
            let own;
            (own, scalars) = scalars.split_at(scalar_count(b.pool, b.pool.part(ty, index)));
            self.store_record(b, pointer, &[Index::Fixed(index)], own);
        }
    }

    /// The pointer to pass on for an old one.
    pub(super) fn record_pointer(&mut self, cx: &mut Rewriter<'f, '_>, pointer: Value) -> Value {
        match self.place(cx, pointer) {
            (Root::Record(root), path) => follow(&mut cx.b, root, &path),
            _ => self.refuse(&mut cx.b, cx.old[pointer].ty, "only a variable can be passed on by its address")[0],
        }
    }

    pub(super) fn parameter(&mut self, b: &mut Builder, position: u32, ty: TypeId) -> Values {
        let param = b.param(position + u32::from(self.returns_by_pointer));
        b.at_entry(|b| if b.pool.is_aggregate(ty) { self.load_record(b, param, &[]) } else { take_apart(b, param) })
    }

    pub(super) fn function_result(&mut self, b: &mut Builder, scalars: &[Value]) -> Option<Value> {
        if self.returns_by_pointer {
            let pointer = b.param(0);
            self.store_record(b, pointer, &[], scalars);
        }
        Some(b.function.result).filter(|&ty| ty != TypeId::VOID).map(|ty| assemble(b, ty, scalars))
    }

    pub(super) fn call_import(&mut self, cx: &mut Rewriter<'f, '_>, import: FunctionId, value: Value) -> Values {
        let (old, result) = (cx.old, cx.old[value].ty);
        let returned = cx.b.pool.is_aggregate(result).then(|| cx.b.local(result));
        let mut args: Values = returned.into_iter().collect();
        for &arg in old.args(value) {
            let (ty, scalars) = (old[arg].ty, Values::from_slice(cx.values(arg)));
            args.push(match cx.b.pool.ty(ty) {
                Type::Pointer(..) => self.record_pointer(cx, arg),
                Type::Array(..) | Type::Struct(_) => {
                    let copy = cx.b.local(ty);
                    self.store_record(&mut cx.b, copy, &[], &scalars);
                    copy
                }
                _ => assemble(&mut cx.b, ty, &scalars),
            });
        }
        let call = cx.b.emit(Op::Call(import), if returned.is_some() { TypeId::VOID } else { result }, &args);
        match returned {
            Some(variable) => self.load_record(&mut cx.b, variable, &[]),
            None => take_apart(&mut cx.b, call),
        }
    }
}
