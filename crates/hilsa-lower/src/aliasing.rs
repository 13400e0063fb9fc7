//! When an argument need not be copied.
//!
//! The language passes everything by copy. A copy is left out only where no thread could tell, which for an output
//! means that the callee has no other way to reach the caller's variable. DXC's SPIR-V goes further; see
//! [`Legacy::SharedOutputsByReference`].

use hilsa_core::Legacy;
use hilsa_ir::Space;
use hilsa_sema::{ExprId, ExprKind, FunctionId, Passing, Type, TypeId};

use crate::accesses::Variable;
use crate::context::Lowerer;
use crate::place::{Location, Place};

/// A global of fewer leaves is better copied: the callee then works on it in registers.
const MIN_LEAVES_BY_REFERENCE: u64 = 17;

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
    pub fn passes_by_reference(&mut self, expr: ExprId, place: &Place, callee: Option<FunctionId>) -> bool {
        let is_list = matches!(self.program.types.get(place.ty), Type::Array(..) | Type::Stream(..));
        let pointer = match place.location {
            Location::Memory(pointer) => pointer,
            Location::Varyings(_) | Location::Bound(_) => return is_list && !self.is_import(callee),
            _ => return false,
        };
        match self.space(pointer) {
            // In a struct, the matrix may lie in another order than the callee expects.
            _ if self.is_import(callee)
                && self.program.types.innermost(place.ty).numeric().is_some_and(|it| it.shape.is_matrix()) =>
            {
                false
            }
            Space::Local => place.markers.is_empty(),
            _ if self.is_import(callee) => false,
            Space::Shared | Space::Device if self.cx.dialect.has(Legacy::SharedOutputsByReference) => true,
            Space::Payload => true,
            Space::Output => is_list,
            Space::Private | Space::Shared
                if place.markers.is_empty() && self.program.types.leaf_count(place.ty) >= MIN_LEAVES_BY_REFERENCE =>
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
            (ExprKind::Global(global), _) => !self.cx.accesses_of(callee).touches(Variable::Global(global)),
            // It was lent to this function, and so is hidden from all that this function calls.
            (ExprKind::Local(local), Some(source)) => {
                program[source].parameters.iter().any(|it| it.local == local && it.passing != Passing::Reference)
            }
            _ => false,
        }
    }
}
