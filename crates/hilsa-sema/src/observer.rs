//! What the checker can tell an editor, beyond the program: what each name stands for. A compile records none of it.

use hilsa_core::{Number, Span};
use hilsa_syntax::{Symbol, Symbols};

use crate::builtins::BuiltinCall;
use crate::{FunctionId, GlobalId, LocalId, StructId, TypeId};

/// What an editor wants of a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// The diagnostics and the program of a compile, and the names in them.
    #[default]
    Diagnostics,
    /// The names alone, and also those in templates that are not used.
    AllNames,
    /// What could stand at the cursor that it has put into the source.
    Completion,
}

#[derive(Debug, Default)]
pub struct Observations {
    /// Set beforehand.
    pub purpose: Purpose,
    /// Whether [`Purpose::AllNames`] could find more.
    pub has_templates: bool,
    /// Whether templates were tried with made-up arguments, so that types and values may be made up too.
    pub has_trials: bool,
    pub symbols: Symbols,
    /// In the order checked. A name in a macro or a template has one for each time that it is checked.
    pub occurrences: Vec<Occurrence>,
    /// What could stand in the place of [`sym::CURSOR`](hilsa_syntax::sym::CURSOR). Checking ends soon after that.
    pub completion: Option<Completion>,
}

#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub name: Symbol,
    /// Of a node that ends with the name or its template arguments, such as `a.name`.
    pub span: Span,
    pub role: Role,
    pub referent: Referent,
    /// Likewise of one declaration, the same for all that name it. A built-in name has [`Span::NONE`].
    pub declared_at: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Declaration,
    Use,
    /// One of the overloads that the name offers. If a call chose among them, the same span has a `Use` too.
    Candidate,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    Local(LocalId),
    Global(GlobalId),
    Field(StructId, u32),
    Function(FunctionId),
    FunctionTemplate,
    /// A struct, an enum, an alias or a template's parameter.
    Type(TypeId),
    /// A struct, alias or variable template.
    Template,
    /// A value of an enum, a template's parameter or a built-in constant.
    Constant(Number, TypeId),
    Namespace,
    /// An intrinsic, or a method of a built-in object.
    Intrinsic {
        object: Option<TypeId>,
        chosen: Option<BuiltinCall>,
    },
    /// A type that needs no declaration, or such a template.
    BuiltinType,
    /// A string, a subobject, a descriptor heap, or what could not be declared.
    Other,
}

#[derive(Debug, Default)]
pub struct Completion {
    /// The type before the `.`, if there is one.
    pub object: Option<TypeId>,
    /// Whether a `::` stands before the cursor.
    pub is_qualified: bool,
    /// If not, the cursor is no name, or lies in code that is never checked, and the names are the global ones.
    pub was_looked_up: bool,
    /// The namespace and name of every attribute.
    pub attributes: Vec<(Option<&'static str>, &'static str)>,
    /// Each visible name, once. The span of each is that of the cursor.
    pub names: Vec<Occurrence>,
}
