//! Qualified names, and whether a `<` after a name opens template arguments.

use hilsa_core::{Code, Diagnostic, Id, Span};

use super::{Grammar, NameKind, Parsed};
use crate::ast::{BinaryOp, Name, Qualifier};
use crate::token::{Kind, Token};
use crate::{Symbol, sym};

/// How far the parser looks for the `>` that would make an unknown name a template.
const ANGLE_SEARCH: usize = 512;

/// Where a name stands, which decides how a `<` after it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Where only a type or a specialisation can stand: `<` always opens arguments.
    Type,
    /// `<` may compare.
    Expr,
    /// After a `.`.
    Member,
    /// The name being declared: `<` may open an effect annotation.
    Declarator,
}

#[derive(Clone, Copy)]
pub(super) struct ParsedName {
    pub name: Name,
    pub span: Span,
    start: usize,
    /// The position of the token after it.
    pub end: usize,
}

impl Grammar<'_, '_> {
    pub(super) fn at_name(&self) -> bool {
        self.token().is_name() || self.at(Kind::ColonColon)
    }

    /// Reads the name that starts here, to tell a type from an expression by it, and stays where it is.
    pub(super) fn peek_name(&mut self) -> Parsed<ParsedName> {
        let parsed = self.name(Place::Expr)?;
        self.seek(parsed.start);
        self.name_ahead = Some(parsed);
        Ok(parsed)
    }

    #[inline(always)]
    pub(super) fn name(&mut self, place: Place) -> Parsed<ParsedName> {
        let start = self.cursor.at;
        if self.token().is_name() && !matches!(self.peek(1).kind, Kind::Less | Kind::ColonColon) {
            let Token { symbol, span, .. } = self.bump();
            return Ok(ParsedName { name: Name::plain(symbol), span, start, end: start + 1 });
        }
        self.long_name(place)
    }

    fn long_name(&mut self, place: Place) -> Parsed<ParsedName> {
        let start = self.cursor.at;
        if let Some(parsed) = self.name_ahead.filter(|parsed| parsed.start == start) {
            self.seek(parsed.end);
            return Ok(parsed);
        }
        let first = self.token().span;
        let qualifier = self.eat(Kind::ColonColon).then(|| self.ast.push(Qualifier::Global));
        let name = self.name_after(qualifier, place)?;
        Ok(ParsedName { name, span: self.span_from(first), start, end: self.cursor.at })
    }

    /// The rest of a name, after the `::` of `qualifier` if there is one.
    pub(super) fn name_after(&mut self, mut qualifier: Option<Id<Qualifier>>, place: Place) -> Parsed<Name> {
        let first = self.cursor.at;
        self.nested(|this| {
            loop {
                let is_marked = (qualifier.is_some() || place == Place::Member) && this.eat_word(sym::TEMPLATE);
                let start = this.token().span;
                let symbol =
                    if this.at_word(sym::OPERATOR) { this.operator_name()? } else { this.ident("a name")?.symbol };
                let mut name = Name { qualifier, symbol, args: None };
                if this.at(Kind::Less) && (is_marked || this.opens_template_args(name, place, first)) {
                    if !is_marked && qualifier.is_some() {
                        this.check_template_keyword(name, start, first);
                    }
                    name.args = Some(this.template_args()?);
                    let end = this.span_from(start).end;
                    if let Some(trace) = &mut this.preprocessor.trace {
                        trace.template_names.insert((symbol, end), start);
                    }
                }
                if !this.at(Kind::ColonColon) || this.ends_before_global_name(name) {
                    return Ok(name);
                }
                qualifier = Some(this.ast.push(Qualifier::Name(name, this.span_from(start))));
                this.bump();
                this.enter_nesting()?;
            }
        })
    }

    /// Tells `float ::f()` from a qualifier: these types are keywords to DXC.
    fn ends_before_global_name(&self, name: Name) -> bool {
        matches!(name.as_plain(), Some(sym::VOID | sym::BOOL | sym::INT | sym::HALF | sym::FLOAT | sym::DOUBLE))
    }

    fn opens_template_args(&mut self, name: Name, place: Place, start: usize) -> bool {
        let meaning = match place {
            Place::Type => return true,
            Place::Member => NameKind::Unknown,
            Place::Declarator => return self.angles_are_followed_by(|next| next.kind == Kind::ColonColon),
            Place::Expr => self.meaning(name),
        };
        match meaning {
            NameKind::TypeTemplate | NameKind::ValueTemplate | NameKind::Type => true,
            // A member or a later overload may be a template, though the name that was found is not.
            NameKind::Value => {
                self.state.scopes.may_be_member_template(name.symbol)
                    && (name.qualifier.is_some() || self.first_arg_is_type())
                    && self.angles_are_followed_by(|next| next.kind == Kind::OpenParen)
            }
            NameKind::Unknown => {
                let is_member = place == Place::Member || self.has_dependent_qualifier(start);
                (!is_member || self.state.scopes.may_be_member_template(name.symbol) || self.first_arg_is_type())
                    && self.angles_are_followed_by(|next| match next.kind {
                        Kind::OpenParen | Kind::ColonColon => true,
                        Kind::Word => place != Place::Member,
                        Kind::Semicolon | Kind::Comma | Kind::CloseParen | Kind::Greater | Kind::Dot => true,
                        _ => false,
                    })
            }
        }
    }

    /// Whether a plain type follows the current `<`, in a way that no comparison could have it.
    fn first_arg_is_type(&mut self) -> bool {
        let first = self.peek(1);
        first.is_name()
            && matches!(self.peek(2).kind, Kind::Greater | Kind::Comma)
            && self.meaning(Name::plain(first.symbol)).is_type()
    }

    /// Looks for the `>` of the current `<`, and tests the token after it.
    fn angles_are_followed_by(&mut self, test: impl Fn(Token) -> bool) -> bool {
        let (mut angles, mut parens) = (0i32, 0i32);
        for position in self.cursor.at..self.cursor.at + ANGLE_SEARCH {
            match self.token_at(position).kind {
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End => return false,
                Kind::OpenParen | Kind::OpenBracket => parens += 1,
                Kind::CloseParen | Kind::CloseBracket => parens -= 1,
                _ if parens > 0 => {}
                Kind::AmpAmp | Kind::PipePipe | Kind::Question | Kind::Eq => return false,
                Kind::Less => angles += 1,
                Kind::Greater => angles -= 1,
                Kind::Shr if angles > 1 => angles -= 2,
                _ => {}
            }
            if angles == 0 || parens < 0 {
                return parens == 0 && test(self.token_at(position + 1));
            }
        }
        false
    }

    /// `typename T::inner<..>` needs `template` before `inner`, unless `T` is the class being defined.
    fn check_template_keyword(&mut self, name: Name, span: Span, start: usize) {
        let (tokens, scopes) = (&self.cursor.tokens, &self.state.scopes);
        let is_own = scopes.is_local(tokens[start].symbol) && !scopes.is_template_param(tokens[start].symbol);
        if start > 0 && tokens[start - 1].symbol == sym::TYPENAME && !is_own && self.has_dependent_qualifier(start) {
            let text = &self.ast[name.symbol];
            let message = format!("`{text}` depends on a template parameter, so it is not known to be a template");
            self.diagnostics
                .fail(Diagnostic::error(Code::Syntax, span, message).help(format!("write `template {text}`")));
        }
    }

    /// Whether the name that has been read since `start` mentions a template parameter before its last part.
    fn has_dependent_qualifier(&self, start: usize) -> bool {
        self.cursor.tokens[start..self.cursor.at - 1]
            .iter()
            .any(|token| self.state.scopes.is_template_param(token.symbol))
    }

    /// `operator+` and its kin.
    fn operator_name(&mut self) -> Parsed<Symbol> {
        let keyword = self.bump().span;
        self.require_2021(keyword, "overloaded operators");
        let (symbol, length) = match (self.kind(), self.peek(1).kind) {
            (Kind::OpenParen, Kind::CloseParen) => (sym::OPERATOR_CALL, 2),
            (Kind::OpenBracket, Kind::CloseBracket) => (sym::OPERATOR_INDEX, 2),
            (Kind::Bang, _) => (sym::OPERATOR_NOT, 1),
            (Kind::Tilde, _) => (sym::OPERATOR_BIT_NOT, 1),
            (Kind::Comma, _) => (BinaryOp::Comma.function_name(), 1),
            (kind, _) => match kind.binary_op() {
                Some(op) => (op.function_name(), 1),
                None => {
                    let message =
                        format!("`operator {}` cannot be overloaded", self.token().spelling(&self.ast.symbols));
                    return Err(self.syntax_error(Diagnostic::error(Code::NotInHlsl, keyword, message)));
                }
            },
        };
        for _ in 0..length {
            self.bump();
        }
        Ok(symbol)
    }
}
