//! Declarations, with their attributes and annotations.

use hilsa_core::{Id, Span};

use super::{Expr, Ident, List, Modifiers, Name, Stmt, Type};
use crate::Symbol;

/// Declares one thing: `struct S { .. } a, b;` is three declarations, whose variables share their type node.
#[derive(Clone, Copy, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    /// Of the declared name, or of the keyword if there is none.
    pub span: Span,
    /// Outermost first. Only a member template defined outside its class template has more than one.
    pub templates: List<TemplateHead>,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// A global, local, field or subobject.
    Variable(Id<Variable>),
    Function(Id<Function>),
    Record(Id<Record>),
    Enum(Id<Enum>),
    /// `typedef T name;` or `using name = T;`. `modifiers` has all that were written.
    Alias {
        name: Symbol,
        ty: Id<Type>,
        modifiers: Modifiers,
        attributes: List<Attribute>,
    },
    /// `using a::name;`
    Using(Name),
    UsingNamespace(Name),
    /// `namespace name = target;`
    NamespaceAlias {
        name: Symbol,
        target: Name,
    },
    StaticAssert {
        condition: Id<Expr>,
        message: Option<Symbol>,
    },
}

/// `template<params>`; an explicit specialisation has none.
#[derive(Clone, Copy, Debug)]
pub struct TemplateHead {
    pub params: List<TemplateParam>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParam {
    pub kind: TemplateParamKind,
    /// `sym::EMPTY` if it has none.
    pub name: Symbol,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParamKind {
    Type {
        default: Option<Id<Type>>,
    },
    Value {
        ty: Id<Type>,
        default: Option<Id<Expr>>,
    },
    /// `template<params> class name`.
    Template {
        params: List<TemplateParam>,
        default: Option<Name>,
    },
}

/// A variable, field or parameter.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// `sym::EMPTY` if it has none. Qualified when it defines a static member, with arguments in a specialisation.
    pub name: Name,
    /// Of the name.
    pub span: Span,
    pub ty: Id<Type>,
    /// All that were written.
    pub modifiers: Modifiers,
    pub attributes: List<Attribute>,
    pub annotations: List<Annotation>,
    pub bit_width: Option<Id<Expr>>,
    /// The initialiser or default argument. The state blocks of legacy effects are dropped.
    pub init: Option<Id<Expr>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Qualified when defined outside its class or namespace, with arguments in a specialisation.
    pub name: Name,
    /// Of the name.
    pub span: Span,
    pub result: Id<Type>,
    /// All that were written before the name.
    pub modifiers: Modifiers,
    pub attributes: List<Attribute>,
    /// Empty for `(void)`.
    pub params: List<Variable>,
    /// Whether `const` follows the parameters.
    pub is_const: bool,
    pub annotations: List<Annotation>,
    /// A block.
    pub body: Option<Id<Stmt>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Struct,
    Class,
    Interface,
    Union,
}

#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub kind: RecordKind,
    /// `sym::EMPTY` if it has none. With arguments in a specialisation.
    pub name: Name,
    pub span: Span,
    pub attributes: List<Attribute>,
    pub bases: List<Type>,
    /// `None` for `struct S;`.
    pub members: Option<List<Decl>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum {
    /// `sym::EMPTY` if it has none.
    pub name: Symbol,
    pub span: Span,
    /// `enum class` or `enum struct`.
    pub scoped: bool,
    pub underlying: Option<Id<Type>>,
    /// `None` for `enum E : int;`.
    pub enumerators: Option<List<Enumerator>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Ident,
    pub value: Option<Id<Expr>>,
}

/// The part of a `cbuffer` or `tbuffer` before its `{`.
#[derive(Clone, Copy, Debug)]
pub struct BufferHead {
    pub is_tbuffer: bool,
    pub name: Ident,
    pub attributes: List<Attribute>,
    pub annotations: List<Annotation>,
}

/// `[name(args)]` or `[[namespace::name(args)]]`. The name keeps its case; identifiers as arguments are names.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Option<Symbol>,
    pub name: Symbol,
    pub args: List<Expr>,
    pub span: Span,
    pub double_brackets: bool,
}

/// What follows a `:` after a declarator.
#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    pub kind: AnnotationKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AnnotationKind {
    /// As written, index included.
    Semantic(Symbol),
    Register(Register),
    /// `packoffset(cROW.COMPONENT)`, with the component from 0 to 3 if one was written.
    PackOffset {
        row: u32,
        component: Option<u8>,
    },
    /// `read(stages)` or `write(stages)` on a field of a ray payload.
    PayloadAccess {
        write: bool,
        stages: List<Ident>,
    },
}

/// `register(profile, t3[subscript], space1)`. The parser has reported and dropped any that is malformed.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub profile: Option<Symbol>,
    /// One of `t u b s c i`, in lower case, and the number.
    pub slot: Option<(char, u32)>,
    pub subscript: Option<Id<Expr>>,
    pub space: Option<u32>,
}
