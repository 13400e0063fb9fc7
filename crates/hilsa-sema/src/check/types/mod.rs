//! From types as they are written to [`TypeId`]s.

mod elements;
mod handle;
mod objects;
mod size;

use hilsa_core::{Code, Id, Majorness, Span};
use hilsa_syntax::ast::{self, Modifiers, TypeKind};

pub use self::objects::{ObjectTemplate, ObjectTypes};
pub use self::size::Footprints;
use super::names::{Entity, HIT_OBJECT, ScopeId, Wanted};
use super::{Checked, Checker, Failed, fail};
use crate::{Category, ExprKind, Qualifiers, Resource, Type, TypeId};

const MAJORNESS: Qualifiers = Qualifiers::ROW_MAJOR.union(Qualifiers::COLUMN_MAJOR);
const NORMALIZATION: Qualifiers = Qualifiers::UNORM.union(Qualifiers::SNORM);

const QUALIFIERS: [(Modifiers, Qualifiers); 8] = [
    (Modifiers::GLOBALLYCOHERENT, Qualifiers::COHERENT),
    (Modifiers::REORDERCOHERENT, Qualifiers::REORDER_COHERENT),
    (Modifiers::CONST, Qualifiers::CONST),
    (Modifiers::VOLATILE, Qualifiers::VOLATILE),
    (Modifiers::ROW_MAJOR, Qualifiers::ROW_MAJOR),
    (Modifiers::COLUMN_MAJOR, Qualifiers::COLUMN_MAJOR),
    (Modifiers::UNORM, Qualifiers::UNORM),
    (Modifiers::SNORM, Qualifiers::SNORM),
];

impl Checker<'_> {
    pub(super) fn ty(&mut self, id: Id<ast::Type>) -> Checked<TypeId> {
        self.type_without_lookup(id).map_or_else(|| self.any_type(id), Ok)
    }

    /// Most types are a name that takes no search, and nothing more.
    #[inline(always)]
    pub(super) fn type_without_lookup(&self, id: Id<ast::Type>) -> Option<TypeId> {
        if let ast::Type { kind: TypeKind::Named(name), modifiers, attributes, pack_matrix: None, .. } = self.ast[id]
            && modifiers.is_empty()
            && attributes.is_empty()
            && let Some(&Entity::Type(ty)) = self.lookup_fast(name)
        {
            return Some(ty);
        }
        None
    }

    #[inline(never)]
    fn any_type(&mut self, id: Id<ast::Type>) -> Checked<TypeId> {
        let (written, ty) = (self.ast[id], self.bare_type(id)?);
        if let TypeKind::Named(name) = written.kind
            && written.modifiers.contains(Modifiers::STRUCT)
            && !self.is_in_template(self.context.scope)
            && self
                .program
                .types
                .as_struct(ty)
                .map_or(ty.numeric().is_some(), |it| name.args.is_none() && *it.name.base != *self.text(name.symbol))
        {
            fail!(
                self,
                Code::WrongKindOfName,
                written.span,
                "`{}` is not the name of a struct",
                self.text(name.symbol)
            );
        }
        let ty = if written.attributes.is_empty() { ty } else { self.attributed_type(ty, written.attributes)? };
        let ty = self.modified_type(ty, written.modifiers, written.span)?;
        Ok(self.packed_type(ty, id))
    }

    /// Without the keywords and attributes around it.
    #[inline]
    fn bare_type(&mut self, id: Id<ast::Type>) -> Checked<TypeId> {
        let written = self.ast[id];
        if let TypeKind::Named(name) = written.kind
            && let Some(&Entity::Type(ty)) = self.lookup_fast(name)
        {
            return Ok(ty);
        }
        Ok(match written.kind {
            TypeKind::Named(name) => match self.resolve(name, Wanted::Type, written.span)? {
                Entity::Type(ty) => ty,
                _ => fail!(self, Code::WrongKindOfName, written.span, "`{}` is not a type", self.text(name.symbol)),
            },
            TypeKind::Array { element, length } => {
                let element = self.ty(element)?;
                let length = length.map(|length| self.array_length(length)).transpose()?;
                self.array_of(element, length, written.span)?
            }
            TypeKind::Record(record) => *self.decls.inline_records.get(&record).ok_or(Failed)?,
            TypeKind::Enum(definition) => *self.decls.inline_enums.get(&definition).ok_or(Failed)?,
            TypeKind::Decltype(value) => self.declared_type(value)?,
            TypeKind::Auto => {
                fail!(self, Code::CannotDeduce, written.span, "`auto` needs an initializer to take its type from")
            }
            TypeKind::Error => return Err(Failed),
        })
    }

    /// The type of a variable, field, parameter or result.
    pub(super) fn declaration_type(&mut self, id: Id<ast::Type>) -> Checked<TypeId> {
        Ok(concrete(self.ty(id)?).without(Qualifiers::REFERENCE))
    }

    /// Applies `#pragma pack_matrix` to a matrix that was named under it. As in DXC, it does not reach a type that
    /// depends on a template's parameters.
    pub(super) fn packed_type(&mut self, ty: TypeId, written: Id<ast::Type>) -> TypeId {
        let is_undecided = ty.majorness().is_none() && ty.numeric().is_some_and(|numeric| numeric.shape.is_matrix());
        let Some(majorness) = self.ast[written].pack_matrix.filter(|_| is_undecided) else { return ty };
        if self.is_in_template(self.context.scope) {
            let namespace = self.names.enclosing_namespace(self.context.scope);
            let outside = self.attempt(|this| this.in_scope(namespace, |this| this.bare_type(written)));
            if outside.map(TypeId::unqualified) != Some(ty.unqualified()) {
                return ty;
            }
        }
        let order = if majorness == Majorness::Row { Qualifiers::ROW_MAJOR } else { Qualifiers::COLUMN_MAJOR };
        ty.qualified(order | Qualifiers::IMPLIED_ORDER)
    }

    #[inline]
    pub(super) fn modified_type(&mut self, mut ty: TypeId, modifiers: Modifiers, span: Span) -> Checked<TypeId> {
        if modifiers.is_empty() || ty.qualifiers().contains(Qualifiers::REFERENCE) {
            return Ok(ty);
        }
        if modifiers.intersects(Modifiers::UNSIGNED | Modifiers::SIGNED) {
            ty = self.signed_type(ty, modifiers, span)?;
        }
        let added: Qualifiers = QUALIFIERS.iter().filter(|row| modifiers.contains(row.0)).map(|row| row.1).collect();
        if (added | ty.qualifiers()).contains(MAJORNESS) {
            fail!(self, Code::InvalidModifier, span, "a matrix cannot be both `row_major` and `column_major`");
        } else if added.contains(NORMALIZATION) {
            fail!(self, Code::InvalidModifier, span, "a type cannot be both `unorm` and `snorm`");
        }
        if added.intersects(MAJORNESS) {
            if !ty.numeric().is_some_and(|numeric| numeric.shape.is_matrix()) {
                fail!(
                    self,
                    Code::InvalidModifier,
                    span,
                    "`row_major` and `column_major` apply to matrices, not to {}",
                    self.show(ty)
                );
            }
            ty = ty.without(Qualifiers::IMPLIED_ORDER);
        }
        if added.intersects(NORMALIZATION) {
            if !self.program.types.innermost(ty).numeric().is_some_and(|numeric| numeric.scalar.is_float()) {
                fail!(
                    self,
                    Code::InvalidModifier,
                    span,
                    "`unorm` and `snorm` apply to floating-point types, not to {}",
                    self.show(ty)
                );
            }
            ty = ty.without(NORMALIZATION);
        }
        Ok(ty.qualified(added))
    }

    fn signed_type(&mut self, ty: TypeId, modifiers: Modifiers, span: Span) -> Checked<TypeId> {
        let Some(unsigned) = ty.numeric().and_then(|numeric| numeric.scalar.to_unsigned()) else {
            fail!(self, Code::InvalidModifier, span, "{} cannot be signed or unsigned", self.show(ty))
        };
        Ok(if modifiers.contains(Modifiers::UNSIGNED) { ty.with_scalar(unsigned) } else { ty })
    }

    fn array_length(&mut self, written: Id<ast::Expr>) -> Checked<u32> {
        let length = self.integer_constant(written, "an array's length")?;
        let span = self.ast[written].span;
        match u32::try_from(length) {
            Ok(length) => Ok(length),
            Err(_) if length < 0 => {
                fail!(self, Code::InvalidArray, span, "an array cannot have the negative length {length}")
            }
            Err(_) => fail!(self, Code::TypeTooLarge, span, "an array of {length} elements is too large"),
        }
    }

    pub(super) fn array_of(&mut self, element: TypeId, length: Option<u32>, span: Span) -> Checked<TypeId> {
        match self.program.types.get(element) {
            _ if element.qualifiers().contains(Qualifiers::REFERENCE) => {
                fail!(self, Code::InvalidArray, span, "an array cannot hold references")
            }
            Type::Void | Type::String => {
                fail!(self, Code::InvalidArray, span, "an array cannot hold {}", self.show(element))
            }
            Type::Array(_, None) => {
                fail!(self, Code::InvalidArray, span, "only the first dimension of an array can lack a length")
            }
            _ => {}
        }
        let array = self.program.types.intern(Type::Array(element, length));
        self.check_footprint(self.footprints.of(&self.program.types, array), span)?;
        Ok(array)
    }

    /// `decltype(value)`: a variable's or field's type as declared, or else that of the expression.
    pub(super) fn declared_type(&mut self, value: Id<ast::Expr>) -> Checked<TypeId> {
        let ast::Expr { kind, span } = self.ast[value];
        if let ast::ExprKind::Name(name) = kind {
            match self.resolve(name, Wanted::Anything, span)? {
                Entity::Local(id) => return Ok(self.program[id].ty),
                Entity::Global(id) => return Ok(self.program[id].ty),
                Entity::Field(owner, index) => return Ok(self.program.types.structs[owner].fields[index as usize].ty),
                _ => {}
            }
        }
        let value = self.unevaluated(|this| this.expr(value))?;
        let is_swizzle = matches!(self.program[value].kind, ExprKind::Swizzle { .. });
        let qualifiers = match self.program[value].category {
            _ if matches!(kind, ast::ExprKind::Member { .. } | ast::ExprKind::Name(_)) && !is_swizzle => {
                Qualifiers::empty()
            }
            Category::Value => Qualifiers::empty(),
            Category::ReadOnly => Qualifiers::REFERENCE | Qualifiers::CONST,
            Category::Writable => Qualifiers::REFERENCE,
        };
        Ok(self.program[value].ty.qualified(qualifiers))
    }

    /// The scope of a struct's members or an enum's values.
    pub(super) fn member_scope(&mut self, ty: TypeId, span: Span) -> Checked<Option<ScopeId>> {
        match self.program.types.get(ty) {
            Type::Enum(id) => Ok(Some(self.decls.enum_scopes[id.index()])),
            Type::HitObject => Ok(Some(HIT_OBJECT)),
            Type::Struct(id) => match self.record_scope(id, span)? {
                Some(scope) => Ok(Some(scope)),
                None => fail!(self, Code::IncompleteType, span, "{} is declared but not defined", self.show(ty)),
            },
            _ => Ok(None),
        }
    }

    /// Makes sure that there can be a value of the type, instantiating it if need be.
    #[inline]
    pub(super) fn require_complete(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        if ty.numeric().is_some() { Ok(()) } else { self.require_complete_object(ty, span) }
    }

    #[inline(never)]
    fn require_complete_object(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        let element = self.program.types.innermost(ty);
        if !self.complete(element, span)? || element.unqualified() == TypeId::VOID {
            fail!(self, Code::IncompleteType, span, "the type {} is incomplete", self.show(element));
        }
        if let Type::Resource(Resource { kind, element: Some(held), .. }) = self.program.types.get(element)
            && kind.is_structured()
        {
            self.require_complete(held, span)?;
            self.check_element(kind, held, span)?;
        }
        Ok(())
    }

    /// Instantiates a struct if need be, and tells whether it is defined.
    #[inline]
    pub(super) fn complete(&mut self, ty: TypeId, span: Span) -> Checked<bool> {
        if ty.numeric().is_some() { Ok(true) } else { self.complete_object(ty, span) }
    }

    #[inline(never)]
    fn complete_object(&mut self, ty: TypeId, span: Span) -> Checked<bool> {
        match self.program.types.get(self.program.types.innermost(ty)) {
            Type::Error => Err(Failed),
            Type::Struct(id) if !self.program.types.structs[id].is_complete => {
                self.record_scope(id, span)?;
                Ok(self.program.types.structs[id].is_complete)
            }
            _ => Ok(true),
        }
    }
}

/// The type that a literal type becomes when no context has a say.
pub fn concrete(ty: TypeId) -> TypeId {
    match ty.numeric() {
        Some(numeric) if numeric.scalar.is_literal() => ty.with_scalar(numeric.scalar.concrete()),
        _ => ty,
    }
}
