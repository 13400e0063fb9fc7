//! Joins a hull shader's two phases into the one function that Vulkan runs for every control point.
//!
//! ```text
//! first phase
//! barrier
//! if control point == 0 { patch-constant phase }
//! ```

use hilsa_core::op::{Barrier, CompareOp};
use hilsa_core::{Arena, VaryingId};
use hilsa_ir::{Builder, Function, FunctionId, Hint, Module, Op, Rewrite, Rewriter, Space, TypeId, Value};

pub(super) fn join_phases(module: &mut Module, [points, patch]: [FunctionId; 2], point_id: VaryingId) -> FunctionId {
    let mut b = Builder::new(&mut module.pool, module.functions[points].blank(0));
    b.emit(Op::Call(points), TypeId::VOID, &[]);
    b.emit(Op::Barrier(Barrier::SYNC), TypeId::VOID, &[]);
    let pointer = b.pool.pointer(Space::Input, TypeId::U32);
    let pointer = b.emit(Op::Varying(point_id), pointer, &[]);
    let (own, first) = (b.load(pointer), b.u32(0));
    let is_first = b.compare(CompareOp::Eq, own, first);
    b.begin_if(is_first, Hint::None);
    b.emit(Op::Call(patch), TypeId::VOID, &[]);
    b.end();
    let caller = b.finish();
    let mut joined = hilsa_ir::rewrite(&mut module.pool, &caller, false, &mut Phases(&module.functions));
    hilsa_opt::tidy(&mut module.pool, &mut joined);
    module.functions.push(joined)
}

struct Phases<'f>(&'f Arena<Function>);

impl<'f> Rewrite<'f> for Phases<'f> {
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        match cx.old[value].op {
            Op::Call(phase) => cx.inline(self, value, &self.0[phase], true),
            _ => _ = cx.copy(value),
        }
    }
}
