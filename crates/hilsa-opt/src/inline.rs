//! Copies every callee into its caller, from the root down, and makes the statics that it meets local.
//!
//! Needs a call graph without cycles. A callee that returns from inside a region becomes a scope.

use hilsa_core::{Arena, Code, Diagnostic, Diagnostics, Reported, SideTable};
use hilsa_ir::{ExitKind, Function, FunctionId, GlobalId, Module, Op, Rewrite, Rewriter, Space, Value, rewrite};
use rustc_hash::FxHashMap;

/// The most instructions that an entry point may have once all its calls are inlined.
pub const MAX_INLINED_INSTRUCTIONS: usize = 4_000_000;

pub(crate) struct CallGraph(SideTable<Function, Option<Summary>>);

#[derive(Clone, Copy)]
struct Summary {
    /// With all calls inlined.
    size: usize,
    returns_early: bool,
}

impl CallGraph {
    pub(crate) fn new(module: &Module, diagnostics: &mut Diagnostics) -> Result<Self, Reported> {
        let mut graph = Self(SideTable::new(&module.functions, None));
        for root in module.roots() {
            if graph.summarize(&module.functions, root).size > MAX_INLINED_INSTRUCTIONS {
                let function = &module.functions[root];
                let message = format!(
                    "inlining the calls in `{}` passes the limit of {MAX_INLINED_INSTRUCTIONS} instructions",
                    function.name
                );
                let help = "every call is inlined, so repeat work with a loop instead of with nested calls";
                return Err(diagnostics.fail(Diagnostic::error(Code::CodeTooLarge, function.span, message).help(help)));
            }
        }
        Ok(graph)
    }

    fn summarize(&mut self, functions: &Arena<Function>, id: FunctionId) -> Summary {
        if let Some(known) = self.0[id] {
            return known;
        }
        let function = &functions[id];
        let mut summary = Summary { size: 0, returns_early: false };
        function.visit_blocks(function.body, &mut |id| {
            let block = &function.blocks[id];
            summary.size = summary.size.saturating_add(block.insts.len());
            summary.returns_early |= id != function.body && block.exit.kind == ExitKind::Return;
            for &value in &block.insts {
                if let Op::Call(callee) = function[value].op {
                    summary.size = summary.size.saturating_add(self.summarize(functions, callee).size);
                }
            }
        });
        *self.0[id].insert(summary)
    }
}

pub(crate) fn inline_calls(module: &mut Module, calls: &CallGraph, root: FunctionId) -> Function {
    let shares_statics = !module.exports.is_empty();
    let size = calls.0[root].map_or(0, |summary| summary.size);
    let mut inliner =
        Inliner { functions: &module.functions, calls, size, shares_statics, statics: FxHashMap::default() };
    rewrite(&mut module.pool, &module.functions[root], false, &mut inliner)
}

struct Inliner<'f> {
    functions: &'f Arena<Function>,
    calls: &'f CallGraph,
    /// That of the root with all calls inlined, if nothing folds.
    size: usize,
    /// Whether a static must outlive the root, because another library may call it again.
    shares_statics: bool,
    statics: FxHashMap<GlobalId, Value>,
}

impl<'f> Rewrite<'f> for Inliner<'f> {
    fn expected_size(&self, old: &Function) -> usize {
        /// Past this, most of the code tends to fold away.
        const MAX_EXPECTED: usize = 1 << 15;
        self.size.min(MAX_EXPECTED).max(old.insts.len())
    }

    #[inline(always)]
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        match cx.old[value].op {
            Op::Call(callee) if !self.functions[callee].is_import => {
                let returns_early = self.calls.0[callee].is_some_and(|summary| summary.returns_early);
                cx.inline(self, value, &self.functions[callee], returns_early);
            }
            Op::Global(id) if self.becomes_local(cx, id) => {
                let local = *self.statics.entry(id).or_insert_with(|| declare_local(cx, id));
                cx.define(value, &[local]);
            }
            _ => _ = cx.copy(value),
        }
    }
}

impl Inliner<'_> {
    fn becomes_local(&self, cx: &Rewriter, id: GlobalId) -> bool {
        let global = &cx.b.pool.globals[id];
        global.space == Space::Private && (!self.shares_statics || cx.b.pool.holds_opaque(global.ty))
    }
}

#[inline(never)]
fn declare_local(cx: &mut Rewriter, id: GlobalId) -> Value {
    cx.b.at_entry(|b| {
        let global = b.pool.globals[id].clone();
        let (name, pointer) = (b.pool.strings.push(global.name), b.pool.pointer(Space::Local, global.ty));
        let local = b.emit(Op::Local(Some(name)), pointer, &[]);
        if let Some(initializer) = global.initializer {
            let initializer = b.constant(initializer);
            b.store(local, initializer);
        }
        local
    })
}
