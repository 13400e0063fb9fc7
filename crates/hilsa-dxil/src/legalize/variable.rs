//! Cuts local, static, constant and group-shared variables into pieces, each a scalar or long vector, or a flat array of them.
//!
//! There is a piece for each field. Vectors and matrices are cut into lanes too, which saves all index arithmetic,
//! unless a lane is picked at run time or the memory is shared or constant, where drivers merge the accesses of adjacent lanes.
//!
//! ```text
//! struct { float2 uv; int id; } a[8]     ->     float a.0[8], a.1[8]; int a.2[8]
//! ```

use std::rc::Rc;

use hilsa_ir::debug::{Assignment, Origin};
use hilsa_ir::{Builder, ConstId, Function, Global, GlobalId, Op, Pool, Space, Type, TypeId, Value};
use rustc_hash::FxHashMap;

use super::memory::{Index, Path, Root, paths_in};
use super::offset::Offset;
use super::scalars::part_count;

/// How far a variable is cut. Each way asks less than the one after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    plans: FxHashMap<(Cut, TypeId), Rc<Plan>>,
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
        (Op::Call(_) | Op::Stage(_) | Op::Native(..), args) => {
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

    /// Makes what the local or global `variable` of the old function becomes.
    pub(super) fn cut(&mut self, b: &mut Builder, old: &Function, variable: Value) -> Root {
        let (op, (space, ty)) = (old[variable].op, b.pool.pointee(old[variable].ty));
        let planned = if let Op::Global(id) = op { self.globals.get(&id) } else { self.locals.get(&variable) };
        let cut = planned.copied().unwrap_or_default().max(if matches!(space, Space::Shared | Space::Constant) {
            Cut::ByField
        } else {
            Cut::ByLane
        });
        if cut == Cut::Whole {
            return Root::Record(b.emit(op, old[variable].ty, &[]));
        }
        let plan = self.plans.entry((cut, ty)).or_insert_with(|| Rc::new(Plan::new(b.pool, cut, ty))).clone();
        let pointers = if let Op::Global(id) = op {
            let pieces = self.global_pieces.entry(id).or_insert_with(|| plan.cut_global(b.pool, id));
            pieces.iter().map(|&piece| b.global(piece)).collect()
        } else {
            plan.types.iter().map(|&piece| b.local(piece)).collect()
        };
        Root::Variable(Pieces { plan, pointers })
    }
}

/// Says where each component of the old `local`, which holds a `ty`, has gone.
pub(super) fn assignments(pool: &Pool, root: &Root, local: Value, ty: TypeId) -> Vec<Assignment> {
    let assignment =
        |first, count, pointer, skip| Assignment { local, first, count, origin: Origin::Memory(pointer), skip };
    match (root, pool.component_count(ty)) {
        (&Root::Record(pointer), Some(count)) => vec![assignment(0, count, pointer, 0)],
        (Root::Variable(pieces), Some(_)) => {
            let of_leaf = |first: &mut u32, path: Path| {
                let leaf = path.iter().fold(ty, |whole, index| pool.part(whole, index.field()));
                let ((piece, element, _), count) = (pieces.locate(pool, &path), pool.component_count(leaf)?);
                Some(assignment(std::mem::replace(first, *first + count), count, piece, element.constant * count))
            };
            paths_in(pool, ty, &[]).into_iter().scan(0, of_leaf).collect()
        }
        _ => Vec::new(),
    }
}

/// The pieces of one type.
struct Plan {
    whole: TypeId,
    types: Vec<TypeId>,
    /// For each type whose parts have pieces of their own, the first of each part, counted from the type's first.
    starts: FxHashMap<TypeId, Vec<usize>>,
}

impl Plan {
    fn new(pool: &mut Pool, cut: Cut, whole: TypeId) -> Self {
        let mut plan = Self { whole, types: Vec::new(), starts: FxHashMap::default() };
        plan.add(pool, cut, whole, None);
        plan
    }

    /// `length` is that of all arrays around `ty` together.
    fn add(&mut self, pool: &mut Pool, cut: Cut, ty: TypeId, length: Option<u32>) {
        let Some(count) = part_count(pool, ty) else {
            // A resource in a struct has been traced, and leaves a hole.
            let scalar = if ty.numeric().is_some() { ty } else { TypeId::U32 };
            return self.types.push(length.map_or(scalar, |length| pool.array(scalar, length.max(1))));
        };
        if matches!((pool.ty(ty), cut), (Type::Array(..), _) | (Type::Vector(..) | Type::Matrix { .. }, Cut::ByField)) {
            return self.add(pool, cut, pool.part(ty, 0), Some(length.unwrap_or(1).saturating_mul(count)));
        }
        let (first, mut starts) = (self.types.len(), Vec::new());
        for part in 0..count {
            starts.push(self.types.len() - first);
            self.add(pool, cut, pool.part(ty, part), length);
        }
        self.starts.insert(ty, starts);
    }

    fn cut_global(&self, pool: &mut Pool, id: GlobalId) -> Vec<GlobalId> {
        let whole = pool.globals[id].clone();
        let mut contents = vec![Vec::new(); self.types.len()];
        if let Some(initializer) = whole.initializer.filter(|&it| !pool.is_zero(it)) {
            self.distribute(pool, initializer, &mut contents);
        }
        let piece = |(position, (&ty, parts)): (usize, (&TypeId, Vec<ConstId>))| {
            let initializer = whole.initializer.map(|_| match parts[..] {
                [] => pool.zero(ty),
                [only] if ty.numeric().is_some() => only,
                _ => pool.composite(ty, &parts),
            });
            let name = if position == 0 { whole.name.clone() } else { format!("{}.{position}", whole.name).into() };
            pool.globals.push(Global { name, ty, initializer, ..whole })
        };
        self.types.iter().zip(contents).enumerate().map(piece).collect()
    }

    /// Appends each scalar of a constant to the content of its piece.
    fn distribute(&self, pool: &mut Pool, constant: ConstId, contents: &mut [Vec<ConstId>]) {
        let ty = pool.constant_type(constant);
        let Some(count) = part_count(pool, ty) else { return contents[0].extend(ty.numeric().map(|_| constant)) };
        let starts = self.starts.get(&ty);
        for index in 0..count {
            let part = pool.constant_part(constant, index);
            self.distribute(pool, part, &mut contents[starts.map_or(0, |starts| starts[index as usize])..]);
        }
    }
}

/// A variable that has been cut.
#[derive(Clone)]
pub(super) struct Pieces {
    plan: Rc<Plan>,
    pointers: Rc<[Value]>,
}

impl Pieces {
    /// A pointer to the scalar or long vector at the end of `path`.
    pub fn pointer(&self, b: &mut Builder, path: &Path) -> Value {
        let (pointer, element, lane) = self.locate(b.pool, path);
        let (lane, element) = (lane.map(|lane| lane.value(b)), element.build(b, 1));
        let is_array = b.pool.is_aggregate(b.pool.pointee(b.type_of(pointer)).1);
        let pointer = if is_array { b.access(pointer, element) } else { pointer };
        lane.map_or(pointer, |lane| b.access(pointer, lane))
    }

    /// The piece that has what is at the end of `path`, its index there, and its lane in a long vector.
    fn locate(&self, pool: &Pool, path: &Path) -> (Value, Offset, Option<Index>) {
        let (mut ty, mut piece, mut element, mut lane) = (self.plan.whole, 0, Offset::default(), None);
        for &index in path {
            if ty.is_long_vector() {
                lane = Some(index);
            } else if let Some(starts) = self.plan.starts.get(&ty) {
                piece += starts[(index.field() as usize).min(starts.len() - 1)];
            } else {
                element.scale(pool.part_count(ty).expect("a composite"));
                element.add(index, 1);
            }
            ty = pool.part(ty, index.field());
        }
        (self.pointers[piece], element, lane)
    }
}
