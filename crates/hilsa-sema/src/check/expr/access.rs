//! Parts of values: fields, swizzles and subscripts.

use hilsa_core::{Access, Code, Diagnostic, Id, LanguageVersion, Number, ResourceKind, Span};
use hilsa_syntax::{ast, sym};

use crate::check::names::{Entity, Wanted};
use crate::check::{Checked, Checker, Failed, fail};
use crate::suggest::suggest;
use crate::{
    Category, Expr, ExprId, ExprKind, Field, Numeric, Resource, ScalarType, Shape, StructId, Swizzle, Type, TypeId,
    builtins, warnings,
};

/// The components that a swizzle names, or `None` if it is malformed or out of range.
fn parse_swizzle(name: &str, shape: Shape) -> Option<Swizzle> {
    let (rows @ ..=4, columns @ ..=4) = shape.extents() else { return None };
    let (rows, columns) = (rows as u8, columns as u8);
    if shape.is_matrix() {
        let (separator, origin) = if name.starts_with("_m") { ("_m", b'0') } else { ("_", b'1') };
        let position = |part: &str| {
            let [row, column] = <[u8; 2]>::try_from(part.as_bytes()).ok()?.map(|digit| digit.wrapping_sub(origin));
            (row < rows && column < columns).then(|| row * columns + column)
        };
        return Swizzle::collect(name.strip_prefix(separator)?.split(separator).map(position));
    }
    let letters = if *name.as_bytes().first()? >= b'w' { b"xyzw" } else { b"rgba" };
    Swizzle::collect(name.bytes().map(|letter| (0..columns).zip(letters).find(|it| *it.1 == letter).map(|it| it.0)))
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn member(&mut self, base: Id<ast::Expr>, whole: Id<ast::Expr>) -> Checked<ExprId> {
        let base = self.expr(base)?;
        let ast::Expr { kind: ast::ExprKind::Member { name, .. }, span } = self.ast[whole] else { unreachable!() };
        let base = self.look_through_buffer(base);
        let ty = self.program[base].ty;
        self.observe_member(ty, name, span);
        match (self.program.types.get(ty), self.text(name.symbol)) {
            (Type::Numeric(numeric), text) => match parse_swizzle(text, numeric.shape) {
                Some(components) => Ok(self.swizzle(base, numeric.scalar, components, span)),
                None => fail!(self, Code::NoSuchMember, span, "`{text}` is not a swizzle of {}", self.show(ty)),
            },
            (Type::Struct(_), _) => {
                let entity = self.struct_member(ty, name, span)?;
                self.member_value(base, entity, name, span)
            }
            (Type::Patch { count, .. }, "Length") => Ok(self.program.number(Number::u32(count), TypeId::UINT, span)),
            (Type::Array(_, Some(length)), "Length") if !self.since(LanguageVersion::V2017) => {
                self.warn(warnings::ARRAY_LENGTH, span, "the `Length` of an array is deprecated");
                Ok(self.program.number(Number::u32(length), TypeId::UINT, span))
            }
            (Type::Resource(resource), text) if slices_name(resource) == Some(text) => {
                let slices = self.program.types.intern(Type::Slices { texture: ty, chosen: false });
                Ok(self.program.value(ExprKind::Slices(base), slices, span))
            }
            _ => Err(self.no_member(ty, name, span)),
        }
    }

    /// A `ConstantBuffer<T>` stands for its contents.
    #[inline]
    pub(super) fn look_through_buffer(&mut self, id: ExprId) -> ExprId {
        match self.program.types.buffer_contents(self.program[id].ty) {
            Some(contents) => {
                self.program.push(ExprKind::Contents(id), contents, Category::ReadOnly, self.program[id].span)
            }
            None => id,
        }
    }

    pub(super) fn swizzle(&mut self, base: ExprId, scalar: ScalarType, components: Swizzle, span: Span) -> ExprId {
        let category = match self.program[base].category {
            Category::Writable if components.repeats() => Category::ReadOnly,
            category => category,
        };
        let length = components.positions().len() as u16;
        let shape = if length == 1 { Shape::Scalar } else { Shape::Vector(length) };
        let kind = ExprKind::Swizzle { base, components };
        self.program.push(kind, TypeId::new(scalar, shape), category, span)
    }

    /// What `name` means after an object of a struct type.
    pub fn struct_member(&mut self, ty: TypeId, name: ast::Name, span: Span) -> Checked<Entity> {
        let mut scope = self.member_scope(ty, span)?.ok_or(Failed)?;
        if let Some(qualifier) = name.qualifier {
            let inside = self.attempt(|this| this.in_scope(scope, |this| this.qualifier(qualifier, span)));
            scope = inside.map_or_else(|| self.qualifier(qualifier, span), Ok)?;
        }
        match self.find_in(scope, name.symbol, Wanted::Anything) {
            Some(Entity::Broken) => Err(Failed),
            Some(entity) => self.apply_arguments(entity, name, span),
            None => {
                self.require_no_field_errors(ty)?;
                Err(self.no_member(ty, name, span))
            }
        }
    }

    pub(super) fn member_value(
        &mut self,
        object: ExprId,
        entity: Entity,
        name: ast::Name,
        span: Span,
    ) -> Checked<ExprId> {
        match entity {
            Entity::Field(owner, index) => self.field_of(object, owner, index, span),
            _ => {
                let value = self.entity_value(entity, name, span)?;
                Ok(self.after_object(object, value))
            }
        }
    }

    /// A static member that is reached through an object does not need it, but the object's effects happen.
    pub(super) fn after_object(&mut self, object: ExprId, value: ExprId) -> ExprId {
        let Expr { ty, span, .. } = self.program[value];
        if self.is_plain_place(object) { value } else { self.program.value(ExprKind::Comma(object, value), ty, span) }
    }

    pub(super) fn field_of(&mut self, object: ExprId, owner: StructId, index: u32, span: Span) -> Checked<ExprId> {
        let base = match self.decls.record(owner).and_then(|record| record.embedded_in) {
            None if self.program.types.get(self.program[object].ty) == Type::Struct(owner) => object,
            Some((outer, index)) => self.field_of(object, outer, index, span)?,
            None => self.as_base(object, owner, span)?,
        };
        let Field { ty, slot, bits, .. } = self.program.types.structs[owner].fields[index as usize];
        let kind = match bits {
            Some(bits) => ExprKind::BitField { base, slot, bits },
            None => ExprKind::Field { base, slot },
        };
        let category = match self.program[base].category {
            Category::Writable if ty.is_const() => Category::ReadOnly,
            category => category,
        };
        Ok(self.program.push(kind, ty, category, span))
    }

    /// The part of an object that is of the struct `base`.
    pub(super) fn as_base(&mut self, mut object: ExprId, base: StructId, span: Span) -> Checked<ExprId> {
        let whole = self.program[object];
        while self.program.types.get(self.program[object].ty) != Type::Struct(base) {
            let Some(next) = self.program.types.as_struct(self.program[object].ty).and_then(|record| record.base)
            else {
                fail!(
                    self,
                    Code::NoSuchMember,
                    span,
                    "{} does not derive from `{}`",
                    self.show(whole.ty),
                    self.program.types.structs[base].name
                )
            };
            object = self.program.push(ExprKind::Field { base: object, slot: 0 }, next, whole.category, whole.span);
        }
        Ok(object)
    }

    #[cold]
    pub(super) fn no_member(&mut self, ty: TypeId, name: ast::Name, span: Span) -> Failed {
        if self.is_silent() {
            return Failed;
        }
        let own = self.attempt(|this| this.member_scope(ty, span)).flatten();
        let scopes: Vec<_> = std::iter::successors(own, |&scope| self.names.scopes[scope].base).collect();
        let text = self.text(name.symbol);
        let mut error =
            Diagnostic::error(Code::NoSuchMember, span, format!("{} has no member named `{text}`", self.show(ty)));
        if self.wants_suggestions() {
            let declared = self.names.symbols_in(&scopes).map(|symbol| self.text(symbol));
            error = suggest(error, text, declared.chain(builtins::names(&self.program.types, Some(ty))));
        }
        self.report(error)
    }

    #[inline(never)]
    pub(super) fn subscript(&mut self, base: Id<ast::Expr>, index: Id<ast::Expr>, span: Span) -> Checked<ExprId> {
        let (base, index) = (self.expr(base), self.expr(index));
        let (base, index) = (self.look_through_buffer(base?), index?);
        let base = self.as_characters(base);
        let Expr { ty, mut category, .. } = self.program[base];
        let (element, length) = match self.program.types.get(ty) {
            Type::Array(element, length) => {
                // DXC holds only the last of several indices against its bounds.
                if let ExprKind::Index { index: outer, .. } = self.program[base].kind {
                    self.decls.out_of_bounds_indices.remove(&outer);
                }
                (element, length)
            }
            Type::Numeric(Numeric { scalar, shape: Shape::Vector(length) }) => {
                self.check_row(base);
                (TypeId::scalar(scalar), Some(length.into()))
            }
            Type::Numeric(Numeric { scalar, shape: Shape::Matrix { columns, .. } }) => {
                (TypeId::vector(scalar, columns), None)
            }
            Type::Patch { element, count, .. } => {
                category = Category::ReadOnly;
                (element, Some(count))
            }
            Type::Heap { samplers } => {
                let (index, ty) =
                    (self.convert(index, TypeId::UINT)?, self.program.types.intern(Type::HeapEntry { samplers }));
                return Ok(self.program.value(ExprKind::HeapResource { samplers, index }, ty, span));
            }
            Type::Struct(_) => return self.operator_call(sym::OPERATOR_INDEX, &[base, index], span),
            _ => match builtins::subscript(&mut self.program.types, ty) {
                Some(signature) if self.is_too_long(index, signature.parameters[0].0) => {
                    fail!(
                        self,
                        Code::InvalidIndex,
                        span,
                        "{} cannot be indexed by {}",
                        self.show(ty),
                        self.show(self.program[index].ty)
                    )
                }
                Some(signature) => return self.apply_signature(&signature, Some(base), &[index], span),
                None => fail!(self, Code::InvalidIndex, span, "{} cannot be indexed", self.show(ty)),
            },
        };
        let index = self.index(index, length)?;
        Ok(self.program.push(ExprKind::Index { base, index }, element, category, span))
    }

    /// DXC does not truncate a texel's position.
    fn is_too_long(&self, position: ExprId, expected: TypeId) -> bool {
        let count = |ty: TypeId| ty.numeric().map_or(1, |numeric| numeric.shape.count());
        !self.since(LanguageVersion::V202x) && (2..count(self.program[position].ty)).contains(&count(expected))
    }

    fn index(&mut self, index: ExprId, length: Option<u32>) -> Checked<ExprId> {
        let Expr { ty, span, .. } = self.program[index];
        let Some(numeric) = self.program.types.arithmetic(ty).filter(|numeric| numeric.shape.count() == 1) else {
            fail!(self, Code::InvalidIndex, span, "an index must be a scalar, not {}", self.show(ty))
        };
        let is_signed = numeric.scalar.machine().is_signed();
        let index = self.cast(index, if is_signed { TypeId::INT } else { TypeId::UINT }, span)?;
        self.check_bounds(index, length);
        Ok(index)
    }

    fn check_bounds(&mut self, index: ExprId, length: Option<u32>) {
        let is_stray = |position: Number| !(0..length.map_or(i64::MAX, i64::from)).contains(&position.to_i64());
        if self.program.folded(index).is_some_and(is_stray)
            && !self.context.unevaluated
            && self.since(LanguageVersion::V2017)
        {
            self.note_out_of_bounds(index);
        }
    }

    /// DXC holds a row's index against its matrix only when the row is indexed in turn.
    fn check_row(&mut self, row: ExprId) {
        if let ExprKind::Index { base, index } = self.program[row].kind
            && let Some(Numeric { shape: Shape::Matrix { rows, .. }, .. }) = self.program[base].ty.numeric()
        {
            self.check_bounds(index, Some(rows.into()));
        }
    }
}

/// The member through which a texture's levels or samples are indexed.
fn slices_name(resource: Resource) -> Option<&'static str> {
    match resource.kind {
        ResourceKind::Texture(shape) | ResourceKind::SampledTexture(shape) if shape.is_multisampled() => Some("sample"),
        ResourceKind::Texture(shape) | ResourceKind::SampledTexture(shape) if !shape.is_cube() => {
            (resource.access == Access::Read).then_some("mips")
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swizzles_name_components_of_their_shape() {
        let positions = |name, shape| parse_swizzle(name, shape).map(|found| found.positions().to_vec());
        let matrix = Shape::Matrix { rows: 2, columns: 3 };
        assert_eq!(positions("zxx", Shape::Vector(3)), Some(vec![2, 0, 0]));
        assert_eq!(positions("rr", Shape::Scalar), Some(vec![0, 0]));
        assert_eq!(positions("_m12_m00", matrix), Some(vec![5, 0]));
        assert_eq!(positions("_23", matrix), Some(vec![5]));
        for name in ["w", "xg", "xxxxx", "_11", ""] {
            assert_eq!(positions(name, Shape::Vector(3)), None, "{name}");
        }
        for name in ["x", "_m20", "_00", "_11_m00", "_", "_111"] {
            assert_eq!(positions(name, matrix), None, "{name}");
        }
    }
}
