//! Expressions: which kind each is, and literals and names.

mod access;
mod argument;
mod assign;
mod builtin;
mod call;
mod convert;
mod cost;
mod init;
mod lint;
mod operator;
mod overload;
mod route;

use hilsa_core::{Code, Diagnostic, Id, LanguageVersion, Number, Span};
use hilsa_syntax::Symbol;
use hilsa_syntax::ast::{self, FloatSuffix, IntSuffix, List};
use smallvec::SmallVec;

pub use self::builtin::Choices;
use super::names::{Entity, Wanted};
use super::types::concrete;
use super::{Checked, Checker, Failed, fail};
use crate::{
    Category, Expr, ExprId, ExprKind, ExprList, Global, GlobalId, Local, LocalId, Modifiers, ScalarType, Storage, Type,
    TypeId,
};

type Operands = SmallVec<[ExprId; 8]>;

impl Checker<'_> {
    /// Each arm is one call, so that this needs no stack frame of its own.
    pub(super) fn expr(&mut self, id: Id<ast::Expr>) -> Checked<ExprId> {
        use ast::ExprKind as Written;
        let ast::Expr { ref kind, span } = self.ast[id];
        match *kind {
            Written::Int { value, suffix, decimal } => Ok(self.integer_literal(value, suffix, decimal, span)),
            Written::Float { value, suffix } => Ok(self.float_literal(value, suffix, span)),
            Written::Name(name) => match self.lookup_fast(name) {
                Some(&Entity::Local(local)) => self.local_value(local, name.symbol, span),
                Some(&Entity::Global(global)) => Ok(self.global_value(global, span)),
                _ => self.rare_expr(id),
            },
            Written::Paren(inner) => self.expr(inner),
            Written::Unary(op, operand) => self.unary(op, operand, span),
            Written::Chain { first, rest } => self.chain(first, rest),
            Written::Assign { op, target, value } => self.assignment(op, target, value, span),
            Written::Call { callee, args } => self.call(callee, args, span),
            Written::Index { base, index } => self.subscript(base, index, span),
            Written::Member { base, .. } => self.member(base, id),
            _ => self.rare_expr(id),
        }
    }

    #[inline(never)]
    fn rare_expr(&mut self, id: Id<ast::Expr>) -> Checked<ExprId> {
        use ast::ExprKind as Written;
        let ast::Expr { kind, span } = self.ast[id];
        match kind {
            Written::Bool(value) => Ok(self.program.number(Number::bool(value), TypeId::BOOL, span)),
            Written::Char(code) => Ok(self.program.number(Number::u32(code.into()), TypeId::UINT, span)),
            Written::String(text) => {
                let text = self.program.strings.push(self.ast[text].into());
                Ok(self.program.value(ExprKind::String(text), TypeId::STRING, span))
            }
            Written::This => self.this(span),
            Written::Name(name) => {
                let entity = self.resolve(name, Wanted::Anything, span)?;
                self.entity_value(entity, name, span)
            }
            Written::Conditional { condition, then, otherwise } => self.conditional([condition, then, otherwise], span),
            Written::Construct { ty, args } => {
                let ty = self.ty(ty)?;
                self.construct(ty, args, span)
            }
            Written::Cast { ty, value } => {
                let (ty, value) = (self.ty(ty), self.expr(value));
                self.cast(value?, ty?, span)
            }
            Written::SizeOfType(ty) => {
                let ty = self.ty(ty)?;
                self.size_expr(ty, span)
            }
            Written::SizeOfValue(operand) => {
                let ty = self.unevaluated(|this| this.type_or_type_of(operand))?;
                self.size_expr(ty, span)
            }
            Written::Trait(which, types) => {
                let holds = self.type_trait(which, types)?;
                Ok(self.program.number(Number::bool(holds), TypeId::BOOL, span))
            }
            Written::InitList(_) => {
                fail!(self, Code::Syntax, span, "an initializer list can only initialise a variable")
            }
            Written::Type(_) => fail!(self, Code::Syntax, span, "expected a value, not a type"),
            Written::Incomplete(parts) => {
                self.unevaluated(|this| this.attempt(|this| this.operands(parts)));
                Err(Failed)
            }
            Written::Error => Err(Failed),
            _ => unreachable!("the common kinds have their own methods"),
        }
    }

    /// Checks them all even if one fails, since their errors are independent.
    #[inline(always)]
    fn operands(&mut self, written: List<ast::Expr>) -> Checked<Operands> {
        let mut checked = Operands::new();
        for id in written {
            if let Ok(operand) = self.expr(id) {
                checked.push(operand);
            }
        }
        if checked.len() == written.len() { Ok(checked) } else { Err(Failed) }
    }

    /// The `bool` that a statement branches on.
    pub(super) fn condition(&mut self, written: Id<ast::Expr>) -> Checked<ExprId> {
        self.lint_condition(written);
        let value = self.expr(written)?;
        self.truth(value)
    }

    pub(super) fn truth(&mut self, value: ExprId) -> Checked<ExprId> {
        let Expr { ty, span, .. } = self.program[value];
        if ty.numeric().is_some_and(|numeric| numeric.shape.count() > 1) {
            let error = Diagnostic::error(
                Code::TypeMismatch,
                span,
                format!("a condition must be a scalar, not {}", self.show(ty)),
            );
            return Err(self.report(error.help("reduce it with `any` or `all`")));
        }
        self.convert(value, TypeId::BOOL)
    }

    #[inline(never)]
    fn integer_literal(&mut self, value: u64, suffix: IntSuffix, decimal: bool, span: Span) -> ExprId {
        use ScalarType::{Int, Int64, LiteralInt, Uint, Uint64};
        let is_legacy = !self.since(LanguageVersion::V202x);
        let choices: &[ScalarType] = match (suffix, decimal) {
            (IntSuffix::None, _) if is_legacy => {
                return self.program.number(
                    Number::from_bits(LiteralInt.machine(), value),
                    TypeId::scalar(LiteralInt),
                    span,
                );
            }
            (IntSuffix::Long, true) if is_legacy => &[Int, Int64],
            (IntSuffix::Long | IntSuffix::UnsignedLong, _) if is_legacy => &[Uint, Uint64],
            (IntSuffix::None, true) => &[Int, Int64, Uint64],
            (IntSuffix::None, false) => &[Int, Uint, Int64, Uint64],
            (IntSuffix::Unsigned, _) => &[Uint, Uint64],
            (IntSuffix::LongLong, _) if is_legacy => &[Int64],
            (IntSuffix::Long | IntSuffix::LongLong, _) => &[Int64, Uint64],
            (IntSuffix::UnsignedLong | IntSuffix::UnsignedLongLong, _) => &[Uint64],
        };
        let fits = |scalar: &&ScalarType| {
            value.leading_zeros() + scalar.machine().bits() >= 64 + u32::from(!scalar.is_unsigned())
        };
        let scalar = *choices.iter().find(fits).unwrap_or(&choices[choices.len() - 1]);
        self.program.number(Number::from_bits(scalar.machine(), value), TypeId::scalar(scalar), span)
    }

    #[inline(never)]
    fn float_literal(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> ExprId {
        let scalar = match suffix {
            FloatSuffix::None if !self.since(LanguageVersion::V202x) => ScalarType::LiteralFloat,
            FloatSuffix::Half if self.dialect.native_16bit => ScalarType::Float16,
            FloatSuffix::Half if self.since(LanguageVersion::V202x) => ScalarType::Half,
            FloatSuffix::None | FloatSuffix::Half | FloatSuffix::Float => ScalarType::Float,
            FloatSuffix::Double => ScalarType::Double,
        };
        self.program.number(Number::float(scalar.machine(), value), TypeId::scalar(scalar), span)
    }

    /// A string as the array of its bytes and a final zero, where it is indexed or passed on. Anything else stays as it is.
    fn as_characters(&mut self, id: ExprId) -> ExprId {
        let Expr { kind: ExprKind::String(text), span, .. } = self.program[id] else { return id };
        if self.program[text].contains(char::REPLACEMENT_CHARACTER) {
            self.error(Code::InvalidLiteral, span, "a string that is used as an array must be valid UTF-8");
        }
        let bytes: Vec<_> = self.program[text].bytes().chain([0]).collect();
        let characters: Vec<_> =
            bytes.iter().map(|&byte| self.program.number(Number::u32(byte.into()), TypeId::UINT, span)).collect();
        let (list, ty) =
            (ExprList::new(&mut self.program, &characters), self.program.types.array(TypeId::UINT, bytes.len() as u32));
        self.program.value(ExprKind::Flatten(list), ty, span)
    }

    fn this(&mut self, span: Span) -> Checked<ExprId> {
        let Some(ty) = self.context.this else {
            fail!(self, Code::WrongKindOfName, span, "`this` exists only in a method that is not static")
        };
        Ok(self.program.push(ExprKind::This, ty, place(!ty.is_const()), span))
    }

    /// The value that a name stands for.
    pub(super) fn entity_value(&mut self, entity: Entity, name: ast::Name, span: Span) -> Checked<ExprId> {
        match entity {
            Entity::Local(id) => self.local_value(id, name.symbol, span),
            Entity::Global(id) => Ok(self.global_value(id, span)),
            Entity::Constant(number, ty) => Ok(self.program.number(number, ty, span)),
            Entity::Field(owner, index) if self.context.unevaluated && self.context.this.is_none() => {
                let ty = self.program.types.intern(Type::Struct(owner));
                let object = self.program.push(ExprKind::This, ty, Category::Writable, span);
                self.field_of(object, owner, index, span)
            }
            Entity::Field(owner, index) => {
                let object = self.implicit_object(name.symbol, span)?;
                self.field_of(object, owner, index, span)
            }
            Entity::Text(text) => Ok(self.program.value(ExprKind::String(text), TypeId::STRING, span)),
            Entity::Heap { samplers } => {
                let ty = self.program.types.intern(Type::Heap { samplers });
                Ok(self.program.value(ExprKind::Heap, ty, span))
            }
            Entity::Functions(_) | Entity::Intrinsic(_) => {
                fail!(self, Code::WrongKindOfName, span, "the function `{}` can only be called", self.text(name.symbol))
            }
            _ => fail!(self, Code::WrongKindOfName, span, "`{}` is not a value", self.text(name.symbol)),
        }
    }

    #[inline(never)]
    fn local_value(&mut self, id: LocalId, name: Symbol, span: Span) -> Checked<ExprId> {
        let Local { ty, ref attributes, .. } = self.program[id];
        let is_writable = !ty.is_const() && !attributes.has(Modifiers::PAYLOAD);
        if ty.is_const()
            && let Some(number) = self.constants.locals.get(&id).and_then(|&value| self.program.folded(value))
        {
            return Ok(self.program.number(number, ty, span));
        }
        // A method of a local struct cannot use the variables of the function around it.
        if id.index() < self.context.first_local && !self.is_parameter(id) && !self.context.unevaluated {
            return Err(self.foreign_local(name, span));
        }
        self.newest_local_read = self.newest_local_read.max(Some(id));
        Ok(self.program.push(ExprKind::Local(id), ty, place(is_writable), span))
    }

    #[cold]
    fn foreign_local(&mut self, name: Symbol, span: Span) -> Failed {
        self.error(Code::WrongKindOfName, span, format!("`{}` belongs to another function", self.text(name)))
    }

    #[inline(never)]
    fn global_value(&mut self, id: GlobalId, span: Span) -> ExprId {
        let Global { ty, storage, .. } = self.program[id];
        let is_provided = matches!(storage, Storage::Uniform | Storage::SpecConstant { .. });
        let initializer = ty.is_const().then(|| self.constants.globals.get(&id)).flatten();
        match initializer.and_then(|&value| self.program.folded(value)) {
            Some(number) => self.program.number(number, ty, span),
            None => self.program.push(ExprKind::Global(id), ty, place(!ty.is_const() && !is_provided), span),
        }
    }

    fn is_parameter(&self, local: LocalId) -> bool {
        let parameters = self.context.function.map_or(&[][..], |function| &self.program[function].parameters);
        parameters
            .first()
            .zip(parameters.last())
            .is_some_and(|(first, last)| (first.local..=last.local).contains(&local))
    }

    /// The object of a member that is named without one.
    fn implicit_object(&mut self, name: Symbol, span: Span) -> Checked<ExprId> {
        if self.context.this.is_none() {
            fail!(self, Code::WrongKindOfName, span, "the member `{}` needs an object", self.text(name));
        }
        self.this(span)
    }

    /// The operand of `sizeof`, which the parser may have taken for a value.
    fn type_or_type_of(&mut self, written: Id<ast::Expr>) -> Checked<TypeId> {
        let value = match self.ast[written] {
            ast::Expr { kind: ast::ExprKind::Paren(inner), .. } => return self.type_or_type_of(inner),
            ast::Expr { kind: ast::ExprKind::Name(name), span } => match self.resolve(name, Wanted::Anything, span)? {
                Entity::Type(ty) => return Ok(ty),
                entity => self.entity_value(entity, name, span)?,
            },
            _ => self.expr(written)?,
        };
        Ok(self.program[value].ty)
    }

    fn size_expr(&mut self, ty: TypeId, span: Span) -> Checked<ExprId> {
        if concrete(ty) != ty {
            fail!(self, Code::IncompleteType, span, "{} has no size; give the literal a suffix", self.show(ty));
        }
        let size = self.size_of(ty, span)?;
        Ok(self.program.number(Number::u32(size), TypeId::UINT, span))
    }
}

fn place(is_writable: bool) -> Category {
    if is_writable { Category::Writable } else { Category::ReadOnly }
}
