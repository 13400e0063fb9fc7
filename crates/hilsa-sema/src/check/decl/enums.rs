//! Enums.

use hilsa_core::{Id, Number};
use hilsa_syntax::ast::{self, List};

use crate::check::names::{Entity, ScopeKind};
use crate::check::{Checked, Checker, fail};
use crate::{Enum, EnumId, ScalarType, Type, TypeId};

impl Checker<'_> {
    pub(super) fn enum_decl(&mut self, id: Id<ast::Enum>) -> Checked<()> {
        let written = self.ast[id];
        let earlier = self.names.binding(self.owner(), written.name).and_then(|binding| match binding.entity {
            Entity::Type(ty) => Some((ty, self.program.types.get(ty))),
            _ => None,
        });
        let (ty, definition) = match earlier {
            Some((ty, Type::Enum(definition))) => (ty, definition),
            _ => self.new_enum(&written)?,
        };
        self.decls.inline_enums.insert(id, ty);
        if let Some(enumerators) = written.enumerators {
            self.define_enumerators(ty, definition, enumerators);
        }
        Ok(())
    }

    fn new_enum(&mut self, written: &ast::Enum) -> Checked<(TypeId, EnumId)> {
        let underlying = written.underlying.map(|ty| self.underlying_type(ty));
        let underlying = underlying.and_then(|result| self.recover(result)).unwrap_or(ScalarType::Int);
        let name = self.qualified_name(written.name);
        self.decls.enum_scopes.push(self.names.open_named(ScopeKind::Enum, self.context.scope, &name.base));
        let id =
            self.program.types.enums.push(Enum { name, span: written.span, underlying, is_scoped: written.scoped });
        let ty = self.program.types.intern(Type::Enum(id));
        self.declare(written.name, Entity::Type(ty), written.span)?;
        Ok((ty, id))
    }

    fn underlying_type(&mut self, written: Id<ast::Type>) -> Checked<ScalarType> {
        let ty = self.ty(written)?;
        match self.integral_scalar(ty) {
            Some(scalar) if ty.numeric().is_some() => Ok(scalar),
            _ => fail!(self, self.ast[written].span, "an enum is based on an integer type, not on {}", self.show(ty)),
        }
    }

    /// A value may use all bits of the underlying type, whatever its sign.
    fn enumerator_value(&mut self, written: Id<ast::Expr>, underlying: ScalarType) -> Checked<i64> {
        let value = self.integer_constant(written, "an enum's value")?;
        if !matches!(i128::from(value) >> underlying.machine().bits(), 0 | -1) {
            fail!(
                self,
                self.ast[written].span,
                "{value} does not fit this enum, which is based on `{}`",
                underlying.name()
            );
        }
        Ok(value)
    }

    fn define_enumerators(&mut self, ty: TypeId, id: EnumId, enumerators: List<ast::Enumerator>) {
        let Enum { underlying, is_scoped, .. } = self.program.types.enums[id];
        let scope = self.decls.enum_scopes[id.index()];
        let mut next = 0;
        for enumerator in enumerators {
            let ast::Enumerator { name, value } = self.ast[enumerator];
            let given = value.map(|value| self.in_scope(scope, |this| this.enumerator_value(value, underlying)));
            let number = Number::int(underlying.machine(), given.and_then(|given| self.recover(given)).unwrap_or(next));
            next = number.to_i64().wrapping_add(1);
            // Until the enum is complete its values are plain integers, so that later ones can compute with them.
            let early = Entity::Constant(number, TypeId::scalar(underlying));
            let declared = self.in_scope(scope, |this| this.declare(name.symbol, early, name.span)).and_then(|()| {
                if is_scoped { Ok(()) } else { self.declare(name.symbol, Entity::Constant(number, ty), name.span) }
            });
            self.recover(declared);
        }
        for enumerator in enumerators {
            let name = self.ast[enumerator].name;
            if let Some(Entity::Constant(number, _)) = self.names.binding(scope, name.symbol).map(|found| found.entity)
            {
                self.names.bind(scope, name.symbol, Entity::Constant(number, ty), name.span);
            }
        }
    }
}
