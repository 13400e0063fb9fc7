//! Makes every use of a handle name one resource.
//!
//! A handle that depends on the path taken becomes a pair of numbers: which resource, and the index in it. An access
//! through it is made once for each resource that it may be, under a `switch`. With one candidate there is no switch.
//!
//! ```text
//! %h = select %c, (handle A), (handle B)         %which = select %c, A, B
//! %x = read %h                             =>    %x = switch %which { A: read (handle A); default: read (handle B) }
//! ```

use std::collections::{BTreeMap, BTreeSet};

use hilsa_core::Code;
use hilsa_core::{Diagnostic, Diagnostics, Number, Reported, ResourceId};
use hilsa_ir::{Effect, Flags, Function, Hint, Op, Pool, Rewrite, Rewriter, Type, TypeId, Value, Values, rewrite};
use rustc_hash::FxHashMap;

use crate::outline::Outline;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Candidate {
    resource: ResourceId,
    takes_index: bool,
    coherence: Flags,
}

/// `None` if every handle is plain already.
pub(crate) fn resolve(
    pool: &mut Pool,
    function: &Function,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Function>, Reported> {
    let mut has_choice = false;
    function.visit_insts(function.body, &mut |value| {
        for &arg in function.args(value) {
            has_choice |= function[arg].ty == TypeId::HANDLE && !matches!(function[arg].op, Op::Handle(_));
        }
    });
    if !has_choice {
        return Ok(None);
    }
    let mut resolver =
        Resolver { function, outline: Outline::new(function), candidates: FxHashMap::default(), errors: Vec::new() };
    let resolved = rewrite(pool, function, false, &mut resolver);
    // Inlining and unrolling repeat a use.
    resolver.errors.sort_by_key(|error| error.span);
    resolver.errors.dedup_by_key(|error| error.span);
    let mut outcome = Ok(Some(resolved));
    for error in resolver.errors {
        outcome = Err(diagnostics.fail(error));
    }
    outcome
}

struct Resolver<'f> {
    function: &'f Function,
    outline: Outline,
    candidates: FxHashMap<Value, Vec<Candidate>>,
    errors: Vec<Diagnostic>,
}

impl<'f> Rewrite<'f> for Resolver<'f> {
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        let (inst, args) = (cx.old[value], cx.old.args(value));
        if inst.ty == TypeId::HANDLE {
            let pair = self.as_pair(cx, value);
            return cx.define(value, &pair);
        }
        let handles: Values = args.iter().filter_map(|&arg| self.handle_behind(arg)).collect();
        if handles.is_empty() {
            cx.copy(value);
        } else if matches!(cx.b.pool.ty(inst.ty), Type::Pointer(..)) {
            // Built again at each use, once the resource is known.
            cx.define(value, &[]);
        } else {
            let result = self.dispatch(cx, value, &handles, &mut Vec::new());
            cx.define(value, &[result]);
        }
    }
}

impl Resolver<'_> {
    fn as_pair(&mut self, cx: &mut Rewriter, handle: Value) -> [Value; 2] {
        match (cx.old[handle].op, &cx.args(handle)[..]) {
            (Op::Handle(resource), index) => {
                let index = index.first().map(|&index| cx.b.convert(index, TypeId::U32.component()));
                [cx.b.u32(resource.0), index.unwrap_or_else(|| cx.b.undef(TypeId::U32))]
            }
            (Op::Select, &[test, a, a_index, b, b_index]) => {
                [cx.b.select(test, a, b), cx.b.select(test, a_index, b_index)]
            }
            _ => [cx.b.undef(TypeId::U32); 2],
        }
    }

    /// The value itself if it is a handle, or the handle that a pointer was made from.
    fn handle_behind(&self, value: Value) -> Option<Value> {
        let root = self.function.pointer_root(value);
        match self.function[root].op {
            Op::BufferPointer | Op::BytePointer | Op::TexelPointer => Some(self.function.args(root)[0]),
            _ => (self.function[value].ty == TypeId::HANDLE).then_some(value),
        }
    }

    fn candidates(&mut self, handle: Value) -> Vec<Candidate> {
        let function = self.function;
        let (mut found, mut seen, mut pending) = (BTreeMap::new(), BTreeSet::new(), vec![handle]);
        let mut add = |new: Candidate| found.entry(new.resource).or_insert(new).coherence |= new.coherence;
        while let Some(value) = pending.pop() {
            // A chain of choices with a use after each is then walked once.
            if let Some(known) = self.candidates.get(&value) {
                known.iter().copied().for_each(&mut add);
                continue;
            }
            match function[value].op {
                _ if !seen.insert(value) => {}
                Op::Handle(resource) => add(Candidate {
                    resource,
                    takes_index: !function.args(value).is_empty(),
                    coherence: function[value].flags & (Flags::COHERENT | Flags::REORDER_COHERENT),
                }),
                Op::Select => pending.extend(&function.args(value)[1..]),
                Op::Merged(_) => pending.extend(self.outline.inputs(function, value)),
                _ => {}
            }
        }
        self.candidates.entry(handle).or_insert_with(|| found.into_values().collect()).clone()
    }

    /// Builds `user` for every choice of resources for `handles`, given those `chosen` so far.
    fn dispatch(
        &mut self,
        cx: &mut Rewriter,
        user: Value,
        handles: &[Value],
        chosen: &mut Vec<(Value, Value)>,
    ) -> Value {
        let inst = cx.old[user];
        let &[handle, ref others @ ..] = handles else { return self.rebuild(cx, user, chosen) };
        let candidates = self.candidates(handle);
        let is_convergent = inst.op.effect() == Effect::Convergent;
        let Some((&last, rest)) = candidates.split_last().filter(|(_, rest)| rest.is_empty() || !is_convergent) else {
            self.errors.push(unresolvable(cx.b.pool, self.function, handle, user, &candidates));
            return cx.b.undef(inst.ty);
        };
        let mut access = |cx: &mut Rewriter, candidate| {
            chosen.push((handle, make_handle(cx, handle, candidate)));
            let result = self.dispatch(cx, user, others, chosen);
            chosen.pop();
            result
        };
        if rest.is_empty() {
            return access(cx, last);
        }
        let choice = cx.b.begin_switch(cx.values(handle)[0], Hint::None);
        for &candidate in &candidates {
            if candidate == last {
                cx.b.begin_otherwise()
            } else {
                cx.b.begin_case(&[Number::u32(candidate.resource.0)])
            }
            let result = access(cx, candidate);
            cx.b.break_(choice, (inst.ty != TypeId::VOID).then_some(result).as_slice());
        }
        cx.b.end().pop().unwrap_or_else(|| cx.b.undef(inst.ty))
    }

    fn rebuild(&self, cx: &mut Rewriter, value: Value, chosen: &[(Value, Value)]) -> Value {
        let rebuild_arg = |&arg: &Value| match chosen.iter().find(|choice| choice.0 == arg) {
            Some(&(_, handle)) => handle,
            None if self.handle_behind(arg).is_some() => self.rebuild(cx, arg, chosen),
            None => cx.value(arg),
        };
        let args: Values = self.function.args(value).iter().map(rebuild_arg).collect();
        cx.copy_with(value, &args)
    }
}

fn make_handle(cx: &mut Rewriter, old: Value, candidate: Candidate) -> Value {
    let Candidate { resource, takes_index, coherence } = candidate;
    let index = takes_index.then(|| cx.values(old)[1]);
    // Lanes may have taken different paths, and nothing in the source could have said so.
    let is_chosen =
        !matches!(cx.old[old].op, Op::Handle(_)) && index.is_some_and(|index| cx.b.as_number(index).is_none());
    let flags = coherence | if is_chosen { Flags::NON_UNIFORM } else { cx.old[old].flags };
    let outer = std::mem::replace(&mut cx.b.flags, flags);
    let handle = cx.b.emit(Op::Handle(resource), TypeId::HANDLE, index.as_slice());
    cx.b.flags = outer;
    handle
}

fn unresolvable(pool: &Pool, function: &Function, handle: Value, user: Value, candidates: &[Candidate]) -> Diagnostic {
    let location = function[user].location;
    match function[handle].op {
        _ if !candidates.is_empty() => pool
            .error_at(
                Code::InvalidResourceUse,
                location,
                "this needs derivatives, so it cannot use a resource that differs between paths",
            )
            .help("put the resources in one array, or give the level of detail or the gradients explicitly"),
        Op::Const(_) | Op::Merged(_) | Op::Select => {
            pool.error_at(Code::UnassignedResource, location, "this uses a resource variable that was never assigned")
        }
        _ => pool.error_at(
            Code::Unsupported,
            location,
            "a resource that comes from another library or from memory is not supported",
        ),
    }
}
