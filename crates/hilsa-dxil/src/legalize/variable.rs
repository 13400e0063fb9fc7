//! Cuts local, static, constant and group-shared variables into pieces, each a scalar or a flat array of scalars.
//!
//! There is a piece for each field. Vectors and matrices are cut into lanes too, which saves all index arithmetic,
//! unless a lane is picked at run time or the memory is shared, where drivers merge the accesses of adjacent lanes.
//!
//! ```text
//! struct { float2 uv; int id; } a[8]     ->     float a.0[8], a.1[8]; int a.2[8]
//! ```

use hilsa_core::Scalar;
use hilsa_ir::{Builder, ConstId, Function, Global, GlobalId, Op, Pool, Space, Type, TypeId, Value, Values};
use rustc_hash::FxHashMap;

use super::Legalizer;
use super::memory::{Offset, Path, Root};

/// How far a variable is cut. Each way asks less than the one after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    #[default]
    ByLane,
    ByField,
    /// Its address is passed on, so it keeps its type.
    Whole,
}

#[derive(Default)]
pub(crate) struct Variables {
    globals: FxHashMap<GlobalId, Cut>,
    /// Those of the function that is being legalised.
    locals: FxHashMap<Value, Cut>,
    global_pieces: FxHashMap<GlobalId, Vec<GlobalId>>,
}

/// Visits the root of each pointer that cannot be cut by lane, with how it can be cut.
fn visit_needs(pool: &Pool, function: &Function, mut visit: impl FnMut(Value, Cut)) {
    let is_pointer = |&&arg: &&Value| matches!(pool.ty(function[arg].ty), Type::Pointer(..));
    let is_array = |pointer: Value| matches!(pool.ty(pool.pointee(function[pointer].ty).1), Type::Array(..));
    function.visit_insts(function.body, &mut |value| match (function[value].op, function.args(value)) {
        (Op::Access, &[whole, index]) if function.constant(index).is_none() && !is_array(whole) => {
            visit(function.pointer_root(whole), Cut::ByField);
        }
        (Op::Call(_) | Op::Stage(_), args) => {
            args.iter().filter(is_pointer).for_each(|&pointer| visit(function.pointer_root(pointer), Cut::Whole));
        }
        _ => {}
    });
}

impl Variables {
    /// Functions share the globals, so all have a say before any is legalised.
    pub fn plan_globals(&mut self, pool: &Pool, function: &Function) {
        visit_needs(pool, function, |root, need| {
            if let Op::Global(id) = function[root].op {
                let cut = self.globals.entry(id).or_default();
                *cut = need.max(*cut);
            }
        });
    }

    pub(super) fn plan_locals(&mut self, pool: &Pool, function: &Function) {
        self.locals.clear();
        visit_needs(pool, function, |root, need| {
            let cut = self.locals.entry(root).or_default();
            *cut = need.max(*cut);
        });
    }

    fn cut(&self, function: &Function, variable: Value) -> Cut {
        let planned =
            if let Op::Global(id) = function[variable].op { self.globals.get(&id) } else { self.locals.get(&variable) };
        planned.copied().unwrap_or_default()
    }

    /// `pointers` are what the old `variable`, which holds a `ty`, has become.
    pub(super) fn root(&self, function: &Function, variable: Value, ty: TypeId, pointers: Values) -> Root {
        match self.cut(function, variable) {
            Cut::Whole => Root::Record(pointers[0]),
            cut => Root::Variable(Pieces { cut, ty, pointers }),
        }
    }

    fn cut_global(&mut self, pool: &mut Pool, id: GlobalId) -> &[GlobalId] {
        let cut = self.globals.entry(id).or_default();
        if pool.globals[id].space == Space::Shared {
            *cut = Cut::ByField.max(*cut);
        }
        self.global_pieces.entry(id).or_insert_with(|| {
            let whole = pool.globals[id].clone();
            let types = cut.piece_types(pool, whole.ty);
            let mut contents = vec![Vec::new(); types.len()];
            if let Some(initializer) = whole.initializer.filter(|&it| !pool.is_zero(it)) {
                cut.deal(pool, initializer, &mut contents);
            }
            let piece = |(position, (ty, parts)): (usize, (TypeId, Vec<ConstId>))| {
                let initializer = whole.initializer.map(|_| match parts[..] {
                    [] => pool.zero(ty),
                    [only] if ty.is_scalar() => only,
                    _ => pool.composite(ty, &parts),
                });
                let name = if position == 0 { whole.name.clone() } else { format!("{}.{position}", whole.name).into() };
                pool.globals.push(Global { name, ty, initializer, ..whole })
            };
            types.into_iter().zip(contents).enumerate().map(piece).collect()
        })
    }
}

impl Cut {
    /// Whether each part of `ty` has pieces of its own, as against being an element of the same ones.
    fn separates(self, pool: &Pool, ty: TypeId) -> bool {
        match pool.ty(ty) {
            Type::Array(..) => false,
            Type::Vector(..) | Type::Matrix { .. } => self == Self::ByLane,
            _ => true,
        }
    }

    fn piece_count(self, pool: &Pool, ty: TypeId) -> usize {
        match pool.part_count(ty) {
            None => 1,
            Some(count) if self.separates(pool, ty) => self.pieces_before(pool, ty, count),
            Some(_) => self.piece_count(pool, pool.part(ty, 0)),
        }
    }

    fn pieces_before(self, pool: &Pool, ty: TypeId, part: u32) -> usize {
        (0..part).map(|earlier| self.piece_count(pool, pool.part(ty, earlier))).sum()
    }

    fn piece_types(self, pool: &mut Pool, ty: TypeId) -> Vec<TypeId> {
        let mut types = Vec::new();
        self.add_piece_types(pool, ty, None, &mut types);
        types
    }

    fn add_piece_types(self, pool: &mut Pool, ty: TypeId, length: Option<u32>, types: &mut Vec<TypeId>) {
        match pool.part_count(ty) {
            None => {
                // A resource in a struct has been traced, and leaves a hole.
                let scalar = if ty.is_scalar() { ty } else { TypeId::scalar(Scalar::U32) };
                types.push(length.map_or(scalar, |length| pool.array(scalar, length.max(1))));
            }
            Some(count) if self.separates(pool, ty) => {
                (0..count).for_each(|part| self.add_piece_types(pool, pool.part(ty, part), length, types));
            }
            Some(count) => {
                self.add_piece_types(pool, pool.part(ty, 0), Some(length.unwrap_or(1).saturating_mul(count)), types);
            }
        }
    }

    /// Appends each scalar of a constant to the content of its piece.
    fn deal(self, pool: &mut Pool, constant: ConstId, mut contents: &mut [Vec<ConstId>]) {
        let ty = pool.constant_type(constant);
        let Some(count) = pool.part_count(ty) else { return contents[0].extend(ty.is_scalar().then_some(constant)) };
        for index in 0..count {
            let part = pool.constant_part(constant, index);
            self.deal(pool, part, contents);
            if self.separates(pool, ty) {
                contents = &mut contents[self.piece_count(pool, pool.part(ty, index))..];
            }
        }
    }
}

/// A variable that has been cut.
pub(super) struct Pieces {
    cut: Cut,
    ty: TypeId,
    pointers: Values,
}

impl Pieces {
    /// A pointer to the scalar at the end of `path`.
    pub fn pointer(&self, b: &mut Builder, path: &Path) -> Value {
        let (mut ty, mut piece, mut element) = (self.ty, 0, Offset::default());
        for &index in path {
            let count = b.pool.part_count(ty).expect("a composite");
            if self.cut.separates(b.pool, ty) {
                piece += self.cut.pieces_before(b.pool, ty, index.field().min(count - 1));
            } else {
                element.scale(count);
                element.add(index, 1);
            }
            ty = b.pool.part(ty, index.field());
        }
        let element = element.build(b, 1);
        b.access(self.pointers[piece], element)
    }
}

impl Legalizer<'_, '_> {
    /// The pointers to the pieces of a local or global variable.
    pub(super) fn variable(&mut self, b: &mut Builder, old: &Function, value: Value) -> Values {
        let (variables, (op, ty)) = (&mut self.context.variables, (old[value].op, old[value].ty));
        match (op, variables.cut(old, value)) {
            (_, Cut::Whole) => [b.emit(op, ty, &[])][..].into(),
            (Op::Global(id), _) => variables.cut_global(b.pool, id).iter().map(|&piece| b.global(piece)).collect(),
            (_, cut) => cut.piece_types(b.pool, b.pool.pointee(ty).1).into_iter().map(|piece| b.local(piece)).collect(),
        }
    }
}
