//! Takes the remaining array and struct values apart, or gives them memory.
//!
//! - A load whose memory stays unchanged while the value is in use is put off: each part is loaded where it is needed.
//!   Any other is split on the spot, with large arrays copied to a new variable.
//! - A store is split down to its leaves, with a loop for a large array. Small values go into variables whole.
//! - An array that is indexed at run time is read from where it or its elements were loaded, from a constant table, or
//!   from a copy.

mod formula;
mod lifetimes;

use hilsa_core::op::{BinaryOp, CompareOp};
use hilsa_core::{Scalar, Span};
use hilsa_ir::{
    Builder, ConstId, Function, Global, GlobalId, Hint, Memory, Op, Pool, Rewrite, Rewriter, Space, Value, Values,
    rewrite,
};
use rustc_hash::FxHashMap;

use formula::Formula;
use lifetimes::Lifetimes;

/// The constant arrays that have become globals, shared by a module's functions.
#[derive(Default)]
pub(crate) struct Tables(FxHashMap<ConstId, GlobalId>);

/// `None` if there is nothing to do.
pub(crate) fn dissolve(pool: &mut Pool, function: &Function, tables: &mut Tables) -> Option<Function> {
    let lifetimes = Lifetimes::new(pool, function);
    let mut dissolver =
        Dissolver { lifetimes: &lifetimes, tables, copies: FxHashMap::default(), formulas: FxHashMap::default() };
    lifetimes.has_work.then(|| rewrite(pool, function, false, &mut dissolver))
}

struct Dissolver<'a> {
    lifetimes: &'a Lifetimes,
    tables: &'a mut Tables,
    /// For new values that were put in memory, a load of that memory.
    copies: FxHashMap<Value, Value>,
    /// For new arrays whose elements can be loaded one at a time instead.
    formulas: FxHashMap<Value, Formula>,
}

impl<'f> Rewrite<'f> for Dissolver<'_> {
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        let is_simple = |value: Value| cx.old[value].ty.numeric().is_some();
        if is_simple(value) && cx.old.args(value).iter().all(|&arg| is_simple(arg)) {
            cx.copy(value);
            return;
        }
        let (inst, args) = (cx.old[value], cx.args(value));
        let b = &mut cx.b;
        let new = match inst.op {
            Op::Load if b.pool.is_aggregate(inst.ty) => {
                let is_read_only = b.pool.pointee(b.type_of(args[0])).0.is_read_only();
                if is_read_only || self.lifetimes.is_unclobbered(Memory::touched_by(b.pool, cx.old, value), value) {
                    b.lasting_load(args[0])
                } else {
                    self.load_now(b, args[0])
                }
            }
            Op::Store => return self.store(b, args[0], args[1]),
            Op::ExtractDynamic if !b.type_of(args[0]).is_vector() => {
                if let Some(formula) = self.formulas.get(&args[0]) {
                    let index = b.convert(args[1], Scalar::U32);
                    formula.element(b, index)
                } else {
                    let array = self.in_memory(b, args[0]);
                    b.extract_dynamic(array, args[1])
                }
            }
            Op::Construct | Op::Extract(_) => cx.copy_with(value, &args),
            _ => {
                let args: Values = args.iter().map(|&arg| whole(b, arg)).collect();
                cx.copy_with(value, &args)
            }
        };
        // The copy is made here, where it runs once for the value, and not at each use.
        if self.lifetimes.is_indexed[value] {
            match Formula::of_array(&mut cx.b, new) {
                Some(formula) => _ = self.formulas.insert(new, formula),
                None => _ = self.in_memory(&mut cx.b, new),
            }
        }
        cx.define(value, &[new]);
    }
}

impl Dissolver<'_> {
    fn load_now(&mut self, b: &mut Builder, pointer: Value) -> Value {
        let ty = b.pool.pointee(b.type_of(pointer)).1;
        if b.pool.is_large_array(ty) {
            let (copy, source) = (b.local(ty), b.lasting_load(pointer));
            self.store(b, copy, source);
            return b.lasting_load(copy);
        }
        if !b.pool.is_aggregate(ty) {
            return b.load(pointer);
        }
        let parts: Values = (0..b.pool.part_count(ty).unwrap_or(0))
            .map(|index| {
                let part = b.access_at(pointer, index);
                self.load_now(b, part)
            })
            .collect();
        b.construct(ty, &parts)
    }

    fn store(&mut self, b: &mut Builder, pointer: Value, value: Value) {
        let (space, ty) = b.pool.pointee(b.type_of(pointer));
        let is_variable = matches!(space, Space::Local | Space::Private | Space::Shared);
        if b.function.is_undef(b.pool, value) && (is_variable || b.pool.is_aggregate(ty)) {
            return;
        }
        if !b.pool.is_aggregate(ty) || is_variable && b.pool.is_small(ty) {
            let value = whole(b, value);
            return b.store(pointer, value);
        }
        let count = b.pool.part_count(ty).unwrap_or(0);
        // A varying is not a real array in every target.
        if b.pool.is_large_array(ty)
            && space != Space::Output
            && matches!(b.function[value].op, Op::Load | Op::Const(_))
        {
            return self.copy_by_loop(b, pointer, value, count);
        }
        for index in 0..count {
            let (place, part) = (b.access_at(pointer, index), b.extract(value, index));
            self.store(b, place, part);
        }
    }

    fn copy_by_loop(&mut self, b: &mut Builder, pointer: Value, array: Value, count: u32) {
        let source = self.in_memory(b, array);
        let (zero, count) = (b.u32(0), b.u32(count));
        let (the_loop, index) = b.begin_loop(Hint::None, &[zero]);
        let (place, element) = (b.access(pointer, index[0]), b.extract_dynamic(source, index[0]));
        self.store(b, place, element);
        let next = b.binary_int(BinaryOp::Add, index[0], 1);
        let is_done = b.compare(CompareOp::Eq, next, count);
        b.begin_if(is_done, Hint::None);
        b.break_(the_loop, &[]);
        b.end();
        b.continue_(the_loop, &[next]);
        b.end();
    }

    /// The same value, in a form from which the builder can take an element at any index.
    fn in_memory(&mut self, b: &mut Builder, array: Value) -> Value {
        let ty = b.type_of(array);
        match b.function[array].op {
            Op::Load => array,
            Op::Const(constant) if b.pool.is_zero(constant) => array,
            Op::Const(constant) => {
                let table = *self.tables.0.entry(constant).or_insert_with(|| {
                    let (space, initializer) = (Space::Constant, Some(constant));
                    b.pool.globals.push(Global { name: "table".into(), space, ty, initializer, span: Span::NONE })
                });
                let pointer = b.global(table);
                b.load(pointer)
            }
            _ => match self.copies.get(&array) {
                Some(&copy) if b.can_see(copy) => copy,
                _ => {
                    let variable = b.local(ty);
                    self.store(b, variable, array);
                    let copy = b.lasting_load(variable);
                    self.copies.insert(array, copy);
                    copy
                }
            },
        }
    }
}

/// The value with every load that was put off made now, for a user that needs all of it.
fn whole(b: &mut Builder, value: Value) -> Value {
    let ty = b.type_of(value);
    if !b.pool.is_aggregate(ty) || !matches!(b.function[value].op, Op::Load | Op::Construct) {
        return value;
    }
    let parts: Values = b.parts(value).into_iter().map(|part| whole(b, part)).collect();
    b.construct(ty, &parts)
}
