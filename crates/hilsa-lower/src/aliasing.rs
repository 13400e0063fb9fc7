//! When an argument need not be copied.
//!
//! The language passes everything by copy. A copy is left out only where no thread could tell, which for an output
//! means that the callee has no other way to reach the caller's variable.

use hilsa_ir::Space;
use hilsa_sema::{ExprId, ExprKind, FunctionId, GlobalId, Passing, Program, Storage, Type, TypeId};
use rustc_hash::FxHashSet;

use crate::context::{Context, Lowerer};
use crate::place::{Location, Place};

/// A global of fewer leaves is better copied: the callee then works on it in registers.
const FEWEST_LENT_LEAVES: u64 = 17;

impl Lowerer<'_, '_> {
    /// Whether this is a large thing that never changes, so that a copy can simply be another name for it.
    pub fn is_shared_not_copied(&self, place: &Place) -> bool {
        match (&place.location, self.program.types.get(place.ty)) {
            (Location::Bound(_), _) => true,
            (Location::Varyings(_), Type::Array(..) | Type::Patch { .. } | Type::Stream(..)) => true,
            (&Location::Memory(pointer), Type::Patch { .. }) => {
                matches!(self.space(pointer), Space::Input | Space::Output)
            }
            (&Location::Memory(pointer), Type::Array(..) | Type::Struct(_)) => self.space(pointer) == Space::Input,
            _ => false,
        }
    }

    pub fn cannot_be_copied(&self, ty: TypeId) -> bool {
        matches!(self.program.types.get(ty), Type::Array(_, None) | Type::Stream(..))
    }

    /// Whether a callee may write to the place of `expr` itself, given that no other argument reaches into it.
    /// A `callee` of `None` is an intrinsic.
    pub fn is_lent_not_copied(&mut self, expr: ExprId, place: &Place, callee: Option<FunctionId>) -> bool {
        let is_list = matches!(self.program.types.get(place.ty), Type::Array(..) | Type::Stream(..));
        let pointer = match place.location {
            Location::Memory(pointer) => pointer,
            Location::Varyings(_) | Location::Bound(_) => return is_list && !self.is_import(callee),
            _ => return false,
        };
        match self.space(pointer) {
            Space::Local => !place.precise,
            _ if self.is_import(callee) => false,
            Space::Payload => true,
            Space::Output => is_list,
            Space::Private | Space::Shared
                if !place.precise && self.program.types.leaf_count(place.ty) >= FEWEST_LENT_LEAVES =>
            {
                callee.is_some_and(|callee| self.is_hidden_from(callee, expr))
            }
            _ => false,
        }
    }

    /// Whether another library defines the callee, which then takes only pointers to local variables.
    pub fn is_import(&self, callee: Option<FunctionId>) -> bool {
        callee.is_some_and(|callee| self.program[callee].body.is_none() && !self.is_foreign(callee))
    }

    /// Whether a call can reach the static or group-shared place of `expr` only by being given it.
    fn is_hidden_from(&mut self, callee: FunctionId, mut expr: ExprId) -> bool {
        let program = self.program;
        if program[callee].this.is_some()
            || program[callee].parameters.iter().any(|it| it.passing == Passing::Reference)
        {
            return false;
        }
        while let ExprKind::Field { base, .. } | ExprKind::Index { base, .. } = program[expr].kind {
            expr = base;
        }
        match (program[expr].kind, self.source) {
            (ExprKind::Global(global), _) => !self.cx.can_name(callee, global),
            // It was lent to this function, and so is hidden from all that this function calls.
            (ExprKind::Local(local), Some(source)) => {
                program[source].parameters.iter().any(|it| it.local == local && it.passing != Passing::Reference)
            }
            _ => false,
        }
    }
}

/// What a function's own body names.
#[derive(Default)]
pub struct Names {
    globals: FxHashSet<GlobalId>,
    callees: Vec<FunctionId>,
    /// The initializer of a static local runs inside the function, and may name anything.
    has_lazy_static: bool,
}

impl Names {
    fn of(program: &Program, function: FunctionId) -> Self {
        let mut names = Self::default();
        for id in program.expressions_of(function) {
            match program[id].kind {
                ExprKind::Global(global) => {
                    names.globals.insert(global);
                    names.has_lazy_static |= program[global].storage == Storage::LazyStatic;
                }
                ExprKind::Call(callee, _) => names.callees.push(callee),
                _ => {}
            }
        }
        names
    }
}

impl Context<'_> {
    /// Whether a function, or any that it calls, may name a global.
    fn can_name(&mut self, function: FunctionId, global: GlobalId) -> bool {
        let (mut pending, mut seen) = (vec![function], FxHashSet::default());
        while let Some(function) = pending.pop() {
            let names = self.names.entry(function).or_insert_with(|| Names::of(self.program, function));
            if names.has_lazy_static || names.globals.contains(&global) {
                return true;
            }
            pending.extend(names.callees.iter().filter(|&&callee| seen.insert(callee)));
        }
        false
    }
}
