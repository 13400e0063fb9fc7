//! Intrinsics, and the methods and subscripts of built-in objects.

use hilsa_sema::TypeId;
use hilsa_sema::builtins::BuiltinCall;

use crate::call::Argument;
use crate::context::Lowerer;
use crate::place::Place;

/// Whether the argument at a position, counting a method's object, is wanted as a place and must not be read.
pub fn takes_place(_call: BuiltinCall, _position: usize) -> bool {
    false
}

impl Lowerer<'_, '_> {
    pub fn builtin(&mut self, _call: BuiltinCall, _arguments: &[Argument], result: TypeId) -> Place {
        Place::value(self.refuse(result, "this intrinsic cannot be compiled"), result)
    }
}
