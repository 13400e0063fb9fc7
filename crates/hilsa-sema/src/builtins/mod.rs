//! Intrinsics, and the methods and subscripts of built-in objects.
//!
//! Each overload is a row of a static table under `rows`. Matching, availability, folding, lowering and the reference
//! page all read the same row. These functions work on types alone: the checker applies the conversions that a
//! [`Signature`] asks for.

mod availability;
mod barrier;
mod checks;
mod clang;
mod fold;
mod index;
mod lowering;
mod owners;
mod pattern;
mod reference;
mod resolve;
mod row;
mod rows;

pub use self::barrier::BarrierFlags;
pub(crate) use self::checks::ray_flag_fault;
pub(crate) use availability::states_availability;
pub use availability::{ErrorIf, UnavailableCall, can_import, check_program, unavailable_calls};
pub use fold::fold;
use hilsa_core::op::{HitOp, StageOp, TextureOperands};
use hilsa_core::{Dialect, Number, Span};
use index::RowId;
pub use lowering::{BufferMethod, Combine, Formula, HandleSource, Lowering, Tessellation};
use owners::Owners;
pub use reference::reference_page;
pub use resolve::{resolve, subscript};
use smallvec::SmallVec;

use crate::{Category, Passing, Qualifiers, TemplateArgument, TypeId, Types};

/// The rows themselves, for what is generated from them.
pub mod tables {
    pub use super::owners::Owners;
    pub use super::pattern::{Element, Extent, Form, Letter, Object, Pattern, Scalars};
    pub use super::row::{Parameter, Row, SUBSCRIPT, Table};
    pub use super::rows::TABLES;
}

/// All overloads of an intrinsic or method name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callee(RowId);

/// One overload, as lowering needs to know it. It does not depend on the element types of the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinCall {
    row: RowId,
    /// One bit for each of the row's parameters that has an argument.
    present: u8,
    template_qualifiers: Option<Qualifiers>,
}

impl BuiltinCall {
    pub fn row(self) -> &'static row::Row {
        self.row.get()
    }

    pub fn name(self) -> &'static str {
        self.row.get().name
    }

    /// One line of documentation.
    pub fn doc(self) -> &'static str {
        self.row.get().doc
    }

    pub fn lowering(self) -> Lowering {
        self.row.get().lowering
    }

    /// Whether it is a method or a subscript.
    pub fn has_object(self) -> bool {
        !self.row.get().owners.intersects(Owners::NAMESPACES)
    }

    /// Whether its operation gives a changed object, which is stored in place of the old one.
    pub fn replaces_object(self) -> bool {
        self.lowering() == Lowering::Stage(StageOp::Hit(HitOp::SetShaderTableIndex))
    }

    /// Those of the template argument, if one is written. They decide how a matrix lies in memory.
    pub fn template_qualifiers(self) -> Option<Qualifiers> {
        self.template_qualifiers
    }

    /// What each argument of a texture's method is to the operation.
    pub fn roles(self) -> impl Iterator<Item = TextureOperands> {
        self.parameters().map(|parameter| parameter.role)
    }

    fn parameters(self) -> impl Iterator<Item = &'static row::Parameter> {
        let numbered = self.row.get().parameters.iter().enumerate();
        numbered.filter(move |(position, _)| self.present >> position & 1 != 0).map(|(_, parameter)| parameter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Global,
    Vk,
    Dx,
    /// The static methods of `dx::HitObject`.
    HitObject,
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
    /// Whether the types of the call alone decided it, and no argument's value or category.
    pub is_general: bool,
}

pub fn find_intrinsic(dialect: &Dialect, namespace: Namespace, name: &str) -> Option<Callee> {
    let owner = match namespace {
        Namespace::Global => Owners::GLOBAL,
        Namespace::Vk if dialect.target.info().has_vulkan_extensions => Owners::VK,
        Namespace::Vk => return None,
        Namespace::Dx => Owners::DX,
        Namespace::HitObject => Owners::HIT_OBJECT_TYPE,
    };
    index::overloads(owner, clang::resolve_alias(name)).next().map(Callee)
}

pub fn find_method(types: &Types, object: TypeId, name: &str) -> Option<Callee> {
    index::overloads(Owners::of(types, object)?, name).next().map(Callee)
}

/// The names that a misspelt intrinsic, or a misspelt method of `object`, may have meant.
pub fn names(types: &Types, object: Option<TypeId>) -> Vec<&'static str> {
    let Some(owner) = object.map_or(Some(Owners::GLOBAL), |object| Owners::of(types, object)) else {
        return Vec::new();
    };
    let rows = rows::TABLES.iter().flat_map(|table| table.rows);
    rows.filter(|row| row.owners.contains(owner) && row.name != row::SUBSCRIPT).map(|row| row.name).collect()
}
