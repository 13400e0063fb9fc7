//! Types and modifiers, and telling a type from an expression.

use hilsa_core::{Code, Diagnostic, Id, Span};
use smallvec::SmallVec;

use super::name::Place;
use super::{Grammar, NameKind, Parsed};
use crate::ast::{Attribute, Decl, Expr, List, Modifiers, Name, Qualifier, TemplateHead, Type, TypeKind};
use crate::token::Kind;
use crate::{Symbol, sym, warnings};

/// All that stands before the first declared name.
#[derive(Clone, Copy)]
pub(super) struct Specifiers {
    pub ty: Type,
    pub modifiers: Modifiers,
    pub attributes: List<Attribute>,
    /// The struct or enum that the type declares.
    pub tag: Option<Decl>,
}

#[inline]
fn modifier(word: Symbol) -> Option<Modifiers> {
    Some(match word {
        sym::CONST => Modifiers::CONST,
        sym::VOLATILE => Modifiers::VOLATILE,
        sym::ROW_MAJOR => Modifiers::ROW_MAJOR,
        sym::COLUMN_MAJOR => Modifiers::COLUMN_MAJOR,
        sym::SNORM => Modifiers::SNORM,
        sym::UNORM => Modifiers::UNORM,
        sym::UNSIGNED => Modifiers::UNSIGNED,
        sym::GLOBALLYCOHERENT => Modifiers::GLOBALLYCOHERENT,
        sym::REORDERCOHERENT => Modifiers::REORDERCOHERENT,
        sym::STATIC => Modifiers::STATIC,
        sym::EXTERN => Modifiers::EXTERN,
        sym::UNIFORM => Modifiers::UNIFORM,
        sym::SHARED => Modifiers::SHARED,
        sym::GROUPSHARED => Modifiers::GROUPSHARED,
        sym::PRECISE => Modifiers::PRECISE,
        sym::INLINE => Modifiers::INLINE,
        sym::EXPORT => Modifiers::EXPORT,
        sym::CONSTEXPR => Modifiers::CONSTEXPR,
        sym::IN => Modifiers::IN,
        sym::OUT => Modifiers::OUT,
        sym::INOUT => Modifiers::IN | Modifiers::OUT,
        sym::LINEAR => Modifiers::LINEAR,
        sym::CENTROID => Modifiers::CENTROID,
        sym::NOINTERPOLATION => Modifiers::NOINTERPOLATION,
        sym::NOPERSPECTIVE => Modifiers::NOPERSPECTIVE,
        sym::SAMPLE => Modifiers::SAMPLE,
        sym::CENTER => Modifiers::CENTER,
        sym::POINT => Modifiers::POINT,
        sym::LINE => Modifiers::LINE,
        sym::LINEADJ => Modifiers::LINEADJ,
        sym::TRIANGLE => Modifiers::TRIANGLE,
        sym::TRIANGLEADJ => Modifiers::TRIANGLEADJ,
        sym::INDICES => Modifiers::INDICES,
        sym::VERTICES => Modifiers::VERTICES,
        sym::PRIMITIVES => Modifiers::PRIMITIVES,
        sym::PAYLOAD => Modifiers::PAYLOAD,
        _ => return None,
    })
}

/// The modifiers that C has, which may also follow the type.
const TRAILING: Modifiers = Modifiers::CONST
    .union(Modifiers::VOLATILE)
    .union(Modifiers::UNSIGNED)
    .union(Modifiers::STATIC)
    .union(Modifiers::EXTERN)
    .union(Modifiers::INLINE);

impl Grammar<'_, '_> {
    /// The modifier here. Words such as `sample` are names too, and count only if a type and a name follow.
    #[inline]
    fn modifier_here(&self) -> Option<Modifiers> {
        let word = self.token().symbol;
        let precedes_type = || match (self.peek(1), self.peek(2).kind) {
            (next, _) if next.symbol.is_keyword() => true,
            (next, Kind::Word | Kind::Less | Kind::ColonColon) => next.kind == Kind::Word,
            (next, Kind::CloseParen | Kind::Greater) => next.kind == Kind::Word && word != sym::PAYLOAD,
            _ => false,
        };
        modifier(word).filter(|_| word.is_keyword() || precedes_type())
    }

    /// Whether the current word starts a type and could not start an expression.
    fn at_type_keyword(&self) -> bool {
        matches!(self.token().symbol, sym::STRUCT | sym::CLASS | sym::INTERFACE | sym::UNION | sym::ENUM | sym::AUTO)
            || self.modifier_here().is_some()
    }

    #[inline]
    pub(super) fn at_decltype(&self) -> bool {
        matches!(self.token().symbol, sym::DECLTYPE | sym::GNU_DECLTYPE) && self.peek(1).kind == Kind::OpenParen
    }

    /// Whether a type starts here, unless that depends on the name that does.
    #[inline]
    pub(super) fn at_type_without_name(&mut self) -> Option<bool> {
        if self.at_type_keyword() {
            Some(!(self.at_word(sym::UNSIGNED) && self.peek(1).kind == Kind::OpenParen))
        } else if self.at_word(sym::TYPENAME) || self.at_decltype() {
            Some(!self.is_constructed_or_qualified())
        } else {
            (!self.at_name()).then_some(false)
        }
    }

    /// Whether a type starts here, in parentheses or as a template argument. An unknown name is not taken for one.
    pub(super) fn at_type_operand(&mut self) -> Parsed<bool> {
        if let Some(is_type) = self.at_type_without_name() {
            return Ok(is_type);
        }
        let parsed = self.peek_name()?;
        let next = self.token_at(parsed.end);
        Ok(match next.kind {
            Kind::Word => !self.at_unknown_name_ending_line(),
            Kind::OpenBracket if self.token_at(parsed.end + 1).kind == Kind::OpenBracket => true,
            Kind::CloseParen | Kind::Comma | Kind::Greater | Kind::Shr | Kind::OpenBracket => {
                self.meaning(parsed.name).is_type()
            }
            _ => false,
        })
    }

    /// Whether the `typename ..` or `decltype(..)` here goes on to be an expression, with `(args)` or `::value`.
    fn is_constructed_or_qualified(&mut self) -> bool {
        let is_decltype = !self.at_word(sym::TYPENAME);
        let (mut position, mut parens, mut angles) = (self.cursor.at + 1, 0usize, 0usize);
        loop {
            let token = self.token_at(position);
            let follows_decltype = matches!(self.token_at(position - 1).symbol, sym::DECLTYPE | sym::GNU_DECLTYPE);
            match token.kind {
                Kind::End | Kind::Semicolon => return false,
                Kind::OpenParen if parens + angles == 0 && !follows_decltype => return true,
                Kind::OpenParen => parens += 1,
                Kind::CloseParen if parens > 0 => parens -= 1,
                _ if parens > 0 => {}
                Kind::Less => angles += 1,
                Kind::Greater if angles > 0 => angles -= 1,
                Kind::Shr if angles > 1 => angles -= 2,
                _ if angles > 0 => {}
                Kind::ColonColon if is_decltype => return self.token_at(position + 2).kind != Kind::Word,
                Kind::ColonColon => {}
                Kind::Word if self.continues_name(position) => {}
                _ => return false,
            }
            position += 1;
        }
    }

    fn continues_name(&mut self, position: usize) -> bool {
        let previous = self.token_at(position - 1);
        previous.kind == Kind::ColonColon || matches!(previous.symbol, sym::TYPENAME | sym::TEMPLATE)
    }

    /// A type without a declared name, such as `const float[4]`.
    pub(super) fn type_name(&mut self) -> Parsed<Id<Type>> {
        let Specifiers { ty, modifiers, tag, .. } = self.specifiers(List::EMPTY, List::EMPTY)?;
        self.refuse_tag(tag)?;
        self.skip_pointer();
        let ty = self.ast.push(Type { modifiers, ..ty });
        self.array_suffix(ty)
    }

    pub(super) fn refuse_tag(&mut self, tag: Option<Decl>) -> Parsed<()> {
        tag.map_or(Ok(()), |tag| {
            Err(self.diagnostics.error(Code::MisplacedDeclaration, tag.span, "a type cannot be defined here"))
        })
    }

    /// Reports a `*` or `&` after a type, and goes on as if it were not there.
    #[inline]
    pub(super) fn skip_pointer(&mut self) {
        if matches!(self.kind(), Kind::Star | Kind::Amp | Kind::AmpAmp) {
            self.refuse_pointer();
        }
    }

    #[cold]
    fn refuse_pointer(&mut self) {
        if self.at(Kind::Star) {
            self.unsupported("pointers");
        } else {
            let error = Diagnostic::error(Code::NotInHlsl, self.token().span, "HLSL has no references");
            self.syntax_error(error.help("an `inout` parameter passes a change back to the caller"));
        }
        while matches!(self.kind(), Kind::Star | Kind::Amp | Kind::AmpAmp) {
            self.bump();
        }
    }

    /// Wraps `element` in an array for each `[length]` that follows.
    #[inline]
    pub(super) fn array_suffix(&mut self, element: Id<Type>) -> Parsed<Id<Type>> {
        if self.at(Kind::OpenBracket) { self.dimensions(element) } else { Ok(element) }
    }

    #[inline(never)]
    fn dimensions(&mut self, element: Id<Type>) -> Parsed<Id<Type>> {
        let mut lengths = SmallVec::<[(Option<Id<Expr>>, Span); 4]>::new();
        self.nested(|this| {
            while this.at(Kind::OpenBracket) && this.peek(1).kind != Kind::OpenBracket {
                let open = this.bump().span;
                let length = (!this.at(Kind::CloseBracket)).then(|| this.enclosed_expr()).transpose()?;
                lengths.push((length, open.to(this.expect(Kind::CloseBracket)?)));
                this.enter_nesting()?;
            }
            Ok(())
        })?;
        let bare = Type { modifiers: Modifiers::empty(), attributes: List::EMPTY, ..self.ast[element] };
        Ok(lengths.into_iter().rfold(element, |element, (length, span)| {
            self.ast.push(Type { kind: TypeKind::Array { element, length }, span, ..bare })
        }))
    }

    /// Modifiers and attributes, and the type among them. `templates` belong to a struct that the type defines.
    #[inline(always)]
    pub(super) fn specifiers(
        &mut self,
        attributes: List<Attribute>,
        templates: List<TemplateHead>,
    ) -> Parsed<Specifiers> {
        if !self.at_plain_type() {
            return self.any_specifiers(attributes, templates);
        }
        let (token, modifiers) = (self.bump(), Modifiers::empty());
        let kind = TypeKind::Named(Name::plain(token.symbol));
        let ty = Type { kind, span: token.span, modifiers, attributes: List::EMPTY, pack_matrix: token.pack_matrix() };
        Ok(Specifiers { ty, modifiers, attributes, tag: None })
    }

    /// Whether two names follow each other, as in `float3 normal`. Most declarations start so.
    #[inline(always)]
    pub(super) fn at_plain_type(&self) -> bool {
        self.at(Kind::Word) && self.token().symbol.is_plain() && self.peek(1).is_name()
    }

    #[inline(never)]
    fn any_specifiers(&mut self, mut attributes: List<Attribute>, templates: List<TemplateHead>) -> Parsed<Specifiers> {
        let mut modifiers = Modifiers::empty();
        loop {
            match self.modifier_here() {
                Some(modifier) => self.add_modifier(&mut modifiers, modifier),
                None if self.at(Kind::OpenBracket) => attributes = self.more_attributes(attributes)?,
                None => break,
            }
        }
        let first = self.token();
        let (kind, tag) = match first.symbol {
            sym::STRUCT | sym::CLASS | sym::INTERFACE | sym::UNION => self.record(attributes, templates)?,
            sym::ENUM => self.enumeration()?,
            _ if modifiers.contains(Modifiers::UNSIGNED) && !self.at_type_after_unsigned()? => {
                (TypeKind::Named(Name::plain(sym::INT)), None)
            }
            _ => (self.simple_type()?, None),
        };
        let span = self.span_from(first.span);
        let mut type_attributes = List::EMPTY;
        loop {
            match modifier(self.token().symbol).filter(|_| self.token().symbol.is_keyword()) {
                Some(modifier) if TRAILING.contains(modifier) => self.add_modifier(&mut modifiers, modifier),
                Some(modifier) if self.peek(1).is_name() => {
                    self.diagnostics.error(Code::Syntax, self.token().span, "this modifier must come before the type");
                    self.add_modifier(&mut modifiers, modifier);
                }
                _ if self.at_double_bracket() => type_attributes = self.more_attributes(type_attributes)?,
                _ => break,
            }
        }
        let pack_matrix = first.pack_matrix();
        let mut of_type = modifiers & Modifiers::TYPE;
        of_type.set(Modifiers::STRUCT, matches!(first.symbol, sym::STRUCT | sym::CLASS) && tag.is_none());
        let ty = Type { kind, span, modifiers: of_type, attributes: type_attributes, pack_matrix };
        Ok(Specifiers { ty, modifiers, attributes, tag })
    }

    fn at_type_after_unsigned(&mut self) -> Parsed<bool> {
        if !self.at_name() {
            return Ok(self.token().symbol.is_reserved());
        }
        let parsed = self.peek_name()?;
        Ok(self.token_at(parsed.end).kind == Kind::Word || self.meaning(parsed.name).is_type())
    }

    fn add_modifier(&mut self, modifiers: &mut Modifiers, modifier: Modifiers) {
        let span = self.bump().span;
        let repeated = *modifiers & modifier;
        if repeated.intersects(Modifiers::IN | Modifiers::OUT) {
            let word = &self.ast[self.cursor.tokens[self.cursor.at - 1].symbol];
            self.diagnostics.error(
                Code::Syntax,
                span,
                format!("`{word}` repeats a direction that this parameter already has"),
            );
        } else if !repeated.is_empty() {
            self.diagnostics.warn(warnings::DUPLICATE_MODIFIER, span, format!("duplicate `{}`", repeated.spelling()));
        }
        *modifiers |= modifier;
    }

    /// A name, `typename name`, `decltype(..)` or `auto`.
    #[inline(always)]
    pub(super) fn simple_type(&mut self) -> Parsed<TypeKind> {
        if self.eat_word(sym::AUTO) {
            return Ok(TypeKind::Auto);
        }
        self.eat_word(sym::TYPENAME);
        if self.at_decltype() {
            self.bump();
            self.bump();
            let operand = self.enclosed_expr()?;
            self.expect(Kind::CloseParen)?;
            if !self.eat(Kind::ColonColon) {
                return Ok(TypeKind::Decltype(operand));
            }
            let qualifier = self.ast.push(Qualifier::Decltype(operand));
            return self.name_after(Some(qualifier), Place::Type).map(TypeKind::Named);
        }
        if !self.at_name() {
            return Err(self.expected("a type"));
        }
        Ok(TypeKind::Named(self.name(Place::Type)?.name))
    }
}

/// What the name that a declaration introduces means from then on.
pub(super) fn declared_kind(is_type: bool, templates: List<TemplateHead>) -> NameKind {
    match (is_type, templates.is_empty()) {
        (true, true) => NameKind::Type,
        (true, false) => NameKind::TypeTemplate,
        (false, true) => NameKind::Value,
        (false, false) => NameKind::ValueTemplate,
    }
}
