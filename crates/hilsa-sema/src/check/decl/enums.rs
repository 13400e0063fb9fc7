//! Enums.

use hilsa_core::{Code, Id, Legacy, Number};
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
            self.define_enumerators(ty, definition, enumerators, written.scoped || written.underlying.is_some());
        }
        Ok(())
    }

    fn new_enum(&mut self, written: &ast::Enum) -> Checked<(TypeId, EnumId)> {
        let underlying = written.underlying.map(|ty| self.underlying_type(ty));
        let underlying = underlying.and_then(|result| self.recover(result)).unwrap_or(ScalarType::Int);
        let name = self.qualified_name(written.name);
        self.decls.enum_scopes.push(self.names.open_named(ScopeKind::Enum, self.context.scope, &name.base));
        let id = self.program.types.enums.push(Enum {
            enumerators: Vec::new(),
            name,
            span: written.span,
            underlying,
            promoted: underlying,
            is_natural: false,
            is_scoped: written.scoped,
        });
        let ty = self.program.types.intern(Type::Enum(id));
        self.declare(written.name, Entity::Type(ty), written.span)?;
        Ok((ty, id))
    }

    fn underlying_type(&mut self, written: Id<ast::Type>) -> Checked<ScalarType> {
        let ty = self.ty(written)?;
        match self.program.types.integral_scalar(ty) {
            Some(scalar) if ty.numeric().is_some() => Ok(scalar),
            _ => fail!(
                self,
                Code::InvalidBase,
                self.ast[written].span,
                "an enum is based on an integer type, not on {}",
                self.show(ty)
            ),
        }
    }

    /// A value may use all bits of the underlying type, whatever its sign.
    fn enumerator_value(&mut self, written: Id<ast::Expr>, underlying: ScalarType) -> Checked<i64> {
        let value = self.integer_constant(written, "an enum's value")?;
        if !matches!(i128::from(value) >> underlying.machine().bits(), 0 | -1) {
            fail!(
                self,
                Code::TypeMismatch,
                self.ast[written].span,
                "{value} does not fit this enum, which is based on `{}`",
                underlying.name()
            );
        }
        Ok(value)
    }

    /// As in C++, an enum whose type is not fixed takes one that suits its values.
    fn choose_underlying_type(&mut self, id: EnumId, least: i64, greatest: i64) {
        let definition = &mut self.program.types.enums[id];
        definition.is_natural = least >= 0;
        if definition.is_natural {
            let needed = if i32::try_from(greatest).is_ok() { ScalarType::Int } else { ScalarType::Uint };
            definition.underlying = if self.dialect.has(Legacy::SignedEnums) { needed } else { ScalarType::Uint };
            definition.promoted = if self.dialect.has(Legacy::EnumPromotion) { ScalarType::Int } else { needed };
        }
    }

    fn define_enumerators(&mut self, ty: TypeId, id: EnumId, enumerators: List<ast::Enumerator>, is_fixed: bool) {
        let Enum { underlying, is_scoped, .. } = self.program.types.enums[id];
        let scope = self.decls.enum_scopes[id.index()];
        let (mut next, mut least, mut greatest) = (0, 0, 0);
        for enumerator in enumerators {
            let ast::Enumerator { name, value } = self.ast[enumerator];
            let given = value.map(|value| self.in_scope(scope, |this| this.enumerator_value(value, underlying)));
            let value = given.and_then(|given| self.recover(given)).unwrap_or(next);
            let scalar = if is_fixed || value <= i32::MAX.into() { underlying } else { ScalarType::Uint };
            let number = Number::int(scalar.machine(), value);
            (next, least, greatest) = (number.to_i64().wrapping_add(1), least.min(value), greatest.max(value));
            // Until the enum is complete its values are plain integers, so that later ones can compute with them.
            let early = Entity::Constant(number, TypeId::scalar(scalar));
            let declared = self
                .in_scope(scope, |this| this.declare(name.symbol, early, name.span))
                .and_then(|()| if is_scoped { Ok(()) } else { self.declare(name.symbol, early, name.span) });
            self.recover(declared);
        }
        if !is_fixed {
            self.choose_underlying_type(id, least, greatest);
        }
        let machine = self.program.types.enums[id].underlying.machine();
        let scopes = [Some(scope), (!is_scoped).then(|| self.owner())];
        for (enumerator, scope) in
            enumerators.into_iter().flat_map(|it| scopes.into_iter().flatten().map(move |scope| (it, scope)))
        {
            let name = self.ast[enumerator].name;
            if let Some(Entity::Constant(number, _)) = self.names.binding(scope, name.symbol).map(|found| found.entity)
            {
                self.names.bind(scope, name.symbol, Entity::Constant(number.convert(machine), ty), name.span);
                if scopes[0] == Some(scope) {
                    self.list_enumerator(id, name.symbol, number.convert(machine));
                    let listed = (self.text(name.symbol).into(), number.convert(machine));
                    self.program.types.enums[id].enumerators.push(listed);
                }
            }
        }
    }
}
