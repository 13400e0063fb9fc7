//! Intrinsics, and the methods and subscripts of built-in objects.
//!
//! These functions work on types alone. The checker applies the conversions that a [`Signature`] asks for.

use hilsa_core::{Diagnostic, Diagnostics, Dialect, Number, Span};
use smallvec::SmallVec;

use crate::{Category, Options, Passing, Program, TemplateArgument, TypeId, Types};

/// All overloads of an intrinsic or method name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Callee(u16);

/// One overload, as lowering needs to know it. It does not depend on the element types of the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinCall(u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Global,
    Vk,
    Dx,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// Unqualified and complete; may be a literal type.
    pub ty: TypeId,
    pub category: Category,
    /// The value of a scalar that is known by now.
    pub constant: Option<Number>,
    pub span: Span,
}

/// A call as it is written.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub callee: Callee,
    /// The object of a method.
    pub object: Option<TypeId>,
    pub template_arguments: &'a [TemplateArgument],
    pub arguments: &'a [Argument],
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub call: BuiltinCall,
    /// One for each argument, without the object.
    pub parameters: SmallVec<[(TypeId, Passing); 6]>,
    /// May be a literal type if parameters are. Unless the call is folded, the checker then gives the result and
    /// those parameters the element type that the context asks for.
    pub result: TypeId,
    pub category: Category,
}

pub fn find_intrinsic(_dialect: &Dialect, _namespace: Namespace, _name: &str) -> Option<Callee> {
    None
}

pub fn find_method(_types: &Types, _object: TypeId, _name: &str) -> Option<Callee> {
    None
}

/// The names that a misspelt intrinsic, or a misspelt method of `object`, may have meant.
pub fn names(_types: &Types, _object: Option<TypeId>) -> Vec<&'static str> {
    Vec::new()
}

/// Chooses the overload for a call.
pub fn resolve(_types: &mut Types, _dialect: &Dialect, call: &Call) -> Result<Signature, Box<Diagnostic>> {
    Err(Diagnostic::error(call.span, "no intrinsic matches this call").into())
}

/// `object[index]` of a resource or of [`Slices`](crate::Type::Slices), with the index as the one parameter.
pub fn subscript(_types: &mut Types, _object: TypeId) -> Option<Signature> {
    None
}

/// The components of a call's result, given those of each converted argument.
pub fn fold(_call: BuiltinCall, _arguments: &[&[Number]], _result: TypeId) -> Option<SmallVec<[Number; 4]>> {
    None
}

/// Checks what needs the whole program, such as availability. It is called only if there are no errors so far.
pub fn check_program(_program: &Program, _dialect: &Dialect, _options: &Options, _diagnostics: &mut Diagnostics) {}
