//! What all variables share, and local variables.

use hilsa_core::{Code, Id, Span};
use hilsa_syntax::Symbol;
use hilsa_syntax::ast::{self, Modifiers as Keywords, TypeKind};

use super::modifiers::Place;
use crate::check::attribute::Sites;
use crate::check::names::{Entity, GLOBAL, Wanted};
use crate::check::types::concrete;
use crate::check::{Checked, Checker, fail};
use crate::{Attributes, ExprId, ExprKind, Local, LocalId, Qualifiers, Shape, StmtKind, Type, TypeId};

/// A variable whose type and attributes are known.
pub struct Declarator {
    pub written: ast::Variable,
    pub ty: TypeId,
    pub attributes: Attributes,
    /// The initializer, if the type had to be taken from it.
    value: Option<ExprId>,
}

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn declarator(&mut self, id: Id<ast::Variable>, place: Place) -> Checked<Declarator> {
        let written = self.ast[id];
        // Most variables have a numeric type and nothing more.
        if written.modifiers.is_empty()
            && written.attributes.is_empty()
            && written.annotations.is_empty()
            && written.bit_width.is_none()
            && let Some(ty) = self.type_without_lookup(written.ty)
            && ty.numeric().is_some_and(|numeric| !numeric.scalar.is_literal())
            && ty.qualifiers().is_empty()
        {
            return Ok(Declarator { written, ty, attributes: Attributes::default(), value: None });
        }
        self.any_declarator(id, place)
    }

    #[inline(never)]
    fn any_declarator(&mut self, id: Id<ast::Variable>, place: Place) -> Checked<Declarator> {
        let written = self.ast[id];
        self.check_modifiers(written.modifiers, place, written.span)?;
        let (mut ty, value) = match (self.ast[written.ty].kind, written.init) {
            (TypeKind::Auto, Some(init)) if place != Place::Parameter => {
                let value = self.deduced_value(init)?;
                (self.modified_type(self.program[value].ty, self.ast[written.ty].modifiers, written.span)?, Some(value))
            }
            _ => (self.declaration_type(written.ty)?, None),
        };
        if written.modifiers.contains(Keywords::CONSTEXPR) {
            ty = ty.qualified(Qualifiers::CONST);
        }
        let site = match place {
            Place::Local => Sites::LOCAL,
            Place::Parameter => Sites::PARAMETER,
            Place::Field => Sites::FIELD,
            _ => Sites::GLOBAL,
        };
        if written.bit_width.is_some() && place != Place::Field {
            fail!(self, Code::InvalidBitField, written.span, "only a field can be a bit-field");
        }
        if (place != Place::Global || self.owner() != GLOBAL)
            && matches!(self.program.types.get(ty), Type::String | Type::Subobject(_))
        {
            fail!(
                self,
                Code::MisplacedDeclaration,
                written.span,
                "a variable of type {} must be in the global namespace",
                self.show(ty)
            );
        }
        let (modifiers, ty) = self.recorded_modifiers(written.modifiers, ty, written.span)?;
        let mut attributes = self.attributes(written.attributes, site);
        attributes.modifiers |= modifiers;
        self.annotate(&mut attributes, written.annotations, site);
        Ok(Declarator { written, ty, attributes, value })
    }

    /// The value that `auto` takes its type from.
    pub fn deduced_value(&mut self, written: Id<ast::Expr>) -> Checked<ExprId> {
        let value = self.expr(written)?;
        let (ty, span) = (self.program[value].ty, self.program[value].span);
        if let Type::String | Type::Slices { .. } | Type::Heap { .. } | Type::HeapEntry { .. } =
            self.program.types.get(ty)
        {
            fail!(self, Code::CannotDeduce, span, "`auto` cannot stand for {}", self.show(ty));
        }
        self.convert(value, concrete(ty))
    }

    /// Checks the initializer, if any, which also gives an array without a length its length.
    pub(super) fn initialize(&mut self, variable: &mut Declarator) -> Checked<Option<ExprId>> {
        let value = match (variable.value, variable.written.init) {
            (Some(value), _) => value,
            (None, Some(init)) if self.is_new_query(variable.ty, init) => return Ok(None),
            (None, Some(init)) => self.initial_value(init, variable.ty)?,
            (None, None) => return Ok(None),
        };
        variable.ty = self.program[value].ty.qualified(variable.ty.qualifiers());
        if variable.ty.is_const()
            && !matches!(self.program[value].kind, ExprKind::Constant(_))
            && let Some(number) = self.constant(value)
        {
            return Ok(Some(self.program.number(number, variable.ty.unqualified(), self.program[value].span)));
        }
        Ok(Some(value))
    }

    /// Whether constant expressions may look into a variable. A table is evaluated only if one does.
    pub(super) fn may_be_constant(&self, ty: TypeId, initializer: ExprId) -> bool {
        ty.is_const()
            && match self.program.types.arithmetic(ty) {
                Some(numeric) if numeric.shape == Shape::Scalar => self.program.folded(initializer).is_some(),
                Some(_) => self.constants.evaluate(&self.program, initializer).is_some(),
                None => true,
            }
    }

    /// `RayQuery<0>()`, which says no more than having no initializer does.
    fn is_new_query(&mut self, ty: TypeId, init: Id<ast::Expr>) -> bool {
        let ast::ExprKind::Call { callee, args } = self.ast[init].kind else { return false };
        let ast::Expr { kind: ast::ExprKind::Name(name), span } = self.ast[callee] else { return false };
        args.is_empty()
            && matches!(self.program.types.get(ty), Type::RayQuery { .. })
            && self.attempt(|this| this.resolve(name, Wanted::Anything, span)) == Some(Entity::Type(ty.unqualified()))
    }

    /// For a variable that the shader itself must find room for.
    pub(super) fn check_storable(&mut self, variable: &Declarator) -> Checked<()> {
        if let Type::Array(_, None) = self.program.types.get(variable.ty) {
            let name = self.text(variable.written.name.symbol);
            fail!(
                self,
                Code::MissingArrayLength,
                variable.written.span,
                "the array `{name}` needs a length or an initializer"
            );
        }
        self.check_variable_size(variable.ty, variable.written.span)
    }

    /// Leaves the name of a variable that could not be declared with no meaning, so that its uses are not reported.
    pub(super) fn or_broken<T>(
        &mut self,
        id: Id<ast::Variable>,
        declare: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let result = declare(self);
        let ast::Variable { name, span, .. } = self.ast[id];
        if result.is_err() && name.qualifier.is_none() && !self.outlives_error(name.symbol, span) {
            self.observe_declaration(name.symbol, Entity::Broken, span);
            self.names.bind(self.owner(), name.symbol, Entity::Broken, span);
        }
        result
    }

    /// Whether the local that is declared at `span` can be used although its initializer is faulty. A constant or an
    /// array may have needed that for its value or length.
    #[cold]
    fn outlives_error(&self, name: Symbol, span: Span) -> bool {
        let Some(Entity::Local(local)) = self.names.binding(self.owner(), name).map(|it| it.entity) else {
            return false;
        };
        let Local { ty, span: declared_at, .. } = self.program[local];
        declared_at == span && !ty.is_const() && !matches!(self.program.types.get(ty), Type::Array(..))
    }

    /// Declares a variable in a function, and gives the statement that initialises it, if one is needed.
    pub fn local_decl(&mut self, id: Id<ast::Variable>) -> Checked<Option<StmtKind>> {
        self.or_broken(id, |this| {
            let mut variable = this.declarator(id, Place::Local)?;
            let ast::Variable { name, span, modifiers, .. } = variable.written;
            this.require_complete(variable.ty, span)?;
            let is_static = modifiers.contains(Keywords::STATIC) || variable.attributes.storage_class().is_some();
            if is_static && !this.context.lacks_arguments {
                return this.static_local(variable);
            }
            let local = this.new_local(&mut variable);
            this.declare(name.symbol, Entity::Local(local), span)?;
            let value = this.initialize(&mut variable)?;
            if let Some(value) = value.filter(|_| this.newest_local_read == Some(local)) {
                this.lint_self_reference(local, value);
            }
            this.check_storable(&variable)?;
            this.program.locals[local].ty = variable.ty;
            if let Some(value) = value.filter(|&value| this.may_be_constant(variable.ty, value)) {
                this.constants.locals.insert(local, value);
            }
            Ok(Some(StmtKind::Declare(local, value)))
        })
    }

    pub(super) fn new_local(&mut self, variable: &mut Declarator) -> LocalId {
        self.program.locals.push(Local {
            name: self.text(variable.written.name.symbol).into(),
            span: variable.written.span,
            ty: variable.ty,
            attributes: std::mem::take(&mut variable.attributes),
            is_written: false,
        })
    }
}
