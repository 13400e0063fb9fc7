//! The source's own types, scopes and variables, which no pass changes.

use std::ops::Range;

use hilsa_core::{Arena, Id, Number, Scalar, Span};
use smol_str::SmolStr;

use crate::{ConstId, Constant, GlobalId, Pool, Type, TypeId};

/// A variable with more components is not described.
pub const MAX_COMPONENTS: u32 = 4096;

pub type SourceTypeId = Id<SourceType>;
pub type ScopeId = Id<LexicalScope>;
pub type VariableId = Id<Variable>;
pub type CallId = Id<InlinedCall>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    None,
    /// Variables have the values that the code happens to keep.
    Passive,
    /// Each statement has an instruction, and values are kept for the sake of their variables.
    Complete,
}

#[derive(Debug, Default)]
pub struct DebugInfo {
    pub detail: Detail,
    pub types: Arena<SourceType>,
    pub scopes: Arena<LexicalScope>,
    pub variables: Arena<Variable>,
    pub calls: Arena<InlinedCall>,
    /// Those that each entry point has a copy of. They are in scope everywhere.
    pub statics: Vec<VariableId>,
    pub globals: Vec<SourceGlobal>,
}

#[derive(Clone, Debug)]
pub struct SourceType {
    pub name: SmolStr,
    pub span: Span,
    pub kind: TypeKind,
    /// As [`Pool::component_count`] counts them.
    pub components: u32,
    /// Size and alignment in bits, with each member at its natural alignment.
    pub size: u64,
    pub alignment: u32,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Scalar(Scalar),
    Vector(SourceTypeId, u32),
    Matrix {
        scalar: SourceTypeId,
        rows: u32,
        columns: u32,
    },
    Array(SourceTypeId, u32),
    Struct(Vec<Member>),
    Enum {
        underlying: SourceTypeId,
        enumerators: Vec<(SmolStr, i64)>,
    },
    /// A resource or another object, whose value is never shown.
    Opaque,
}

/// A unit of a struct's storage: its base, a field, or a run of bit-fields.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: SmolStr,
    pub span: Span,
    pub ty: SourceTypeId,
    /// In bits.
    pub offset: u64,
    pub first_component: u32,
    /// The name, type, lowest bit and width of each.
    pub bit_fields: Vec<(SmolStr, SourceTypeId, u8, u8)>,
}

/// A function or a block in one.
#[derive(Clone, Debug)]
pub struct LexicalScope {
    pub span: Span,
    pub parent: Option<ScopeId>,
    /// A function has this instead of a parent.
    pub signature: Option<Signature>,
    pub variables: Vec<VariableId>,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: SmolStr,
    pub result: Option<SourceTypeId>,
    pub parameters: Vec<SourceTypeId>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub components: u32,
    /// `None` for a cell, which stands for memory that a pass has dissolved, and which several variables may name.
    pub declaration: Option<Declaration>,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: SmolStr,
    pub span: Span,
    pub ty: SourceTypeId,
    /// `None` for a static.
    pub scope: Option<ScopeId>,
    /// A parameter's position, counted from 1.
    pub argument: Option<u32>,
}

/// A resource, a uniform, or a variable that outlives an invocation.
#[derive(Clone, Debug)]
pub struct SourceGlobal {
    pub name: SmolStr,
    pub span: Span,
    pub ty: SourceTypeId,
    pub memory: Option<GlobalId>,
}

/// A scope in one inlined copy of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    pub scope: ScopeId,
    /// `None` in a root.
    pub call: Option<CallId>,
}

#[derive(Clone, Copy, Debug)]
pub struct InlinedCall {
    pub span: Span,
    pub caller: Context,
}

impl DebugInfo {
    /// A context and those around it, through the callers out to the root's own.
    pub fn enclosing(&self, context: Context) -> impl Iterator<Item = Context> {
        std::iter::successors(Some(context), |inner| match self.scopes[inner.scope].parent {
            Some(scope) => Some(Context { scope, ..*inner }),
            None => inner.call.map(|call| self.calls[call].caller),
        })
    }

    #[track_caller]
    pub fn declaration(&self, variable: VariableId) -> &Declaration {
        self.variables[variable].declaration.as_ref().expect("a cell is never shown")
    }

    /// The offset in bits of one of a type's components, and its scalar unless it is opaque.
    pub fn component(&self, ty: SourceTypeId, index: u32) -> (u64, Option<Scalar>) {
        let (part, start, rest) = match &self.types[ty].kind {
            &TypeKind::Scalar(scalar) => return (0, Some(scalar)),
            TypeKind::Opaque => return (0, None),
            &TypeKind::Enum { underlying, .. } => (underlying, 0, index),
            &(TypeKind::Vector(element, _)
            | TypeKind::Array(element, _)
            | TypeKind::Matrix { scalar: element, .. }) => {
                let each = &self.types[element];
                (element, u64::from(index / each.components) * each.stride(), index % each.components)
            }
            TypeKind::Struct(members) => {
                let member = &members[members.partition_point(|member| member.first_component <= index) - 1];
                (member.ty, member.offset, index - member.first_component)
            }
        };
        let (offset, scalar) = self.component(part, rest);
        (start + offset, scalar)
    }
}

impl SourceType {
    /// The bits from one to the next in an array.
    pub fn stride(&self) -> u64 {
        self.size.checked_next_multiple_of(self.alignment.into()).unwrap_or(u64::MAX)
    }
}

impl Pool {
    /// Whether a type is a scalar, a vector or a matrix.
    pub fn is_numeric(&self, ty: TypeId) -> bool {
        matches!(self.ty(ty), Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. })
    }

    /// Visits the `wanted` components of a constant in order. One that is undefined or no number is `None`.
    pub(super) fn visit_components(&self, id: ConstId, wanted: Range<u32>, visit: &mut impl FnMut(Option<Number>)) {
        self.visit_parts(self.constant_type(id), self.constant(id), wanted, visit);
    }

    /// A constant that is zero or undefined stands for each of its parts as well.
    fn visit_parts(&self, ty: TypeId, constant: &Constant, wanted: Range<u32>, visit: &mut impl FnMut(Option<Number>)) {
        let Some(count) = self.part_count(ty) else {
            return visit(match *constant {
                Constant::Scalar(number) => Some(number),
                Constant::Zero => ty.numeric().map(|(scalar, _)| Number::from_bits(scalar, 0)),
                Constant::Composite(_) | Constant::Undef => None,
            });
        };
        let mut start = 0;
        for index in 0..count {
            let (part, first) = (self.part(ty, index), start);
            start += self.component_count(part).unwrap_or(0);
            if wanted.start.max(first) < wanted.end.min(start) {
                let value = if let Constant::Composite(parts) = constant {
                    self.constant(parts[index as usize])
                } else {
                    constant
                };
                self.visit_parts(part, value, wanted.start.saturating_sub(first)..wanted.end - first, visit);
            }
        }
    }

    /// How many components the parts before `index` have, in a composite that is within [`MAX_COMPONENTS`].
    pub fn components_before(&self, ty: TypeId, index: u32) -> u32 {
        let of_part = |index| self.component_count(self.part(ty, index)).unwrap_or(0);
        match self.ty(ty) {
            Type::Struct(_) => (0..index).map(of_part).sum(),
            _ => index * of_part(0),
        }
    }
}
