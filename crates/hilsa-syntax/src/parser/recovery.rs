//! Going on after a syntax error. Code that is being typed lacks its ends: an operand, a member's name, a `)`, a `}`.

use hilsa_core::{Code, Diagnostic, Id, Reported, Span};

use super::{Grammar, NameKind, Parsed};
use crate::ast::{Expr, ExprKind, Name};
use crate::sym;
use crate::token::{Flags, Kind};

impl Grammar<'_, '_> {
    /// Whether a line starts here with two names, which no expression does.
    #[inline]
    pub(super) fn at_declaration_on_new_line(&self) -> bool {
        let (first, second) = (self.token(), self.peek(1));
        first.flags.contains(Flags::STARTS_LINE)
            && second.is_name()
            && first.is_name()
            && !second.flags.contains(Flags::STARTS_LINE)
    }

    /// Whether an undeclared name ends its line here, and so is more likely half typed than the type of what follows.
    pub(super) fn at_unknown_name_ending_line(&mut self) -> bool {
        self.peek(1).flags.contains(Flags::STARTS_LINE)
            && self.token().is_name()
            && self.peek(1).kind == Kind::Word
            && self.meaning(Name::plain(self.token().symbol)) == NameKind::Unknown
    }

    /// Reports that `what` is missing. It succeeds if the current token may well follow that.
    #[cold]
    pub(super) fn missing(&mut self, what: &str) -> Parsed<()> {
        let (token, reported) = (self.token(), self.expected(what));
        let can_go_on = match token.kind {
            Kind::Semicolon | Kind::Comma | Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::End => {
                true
            }
            Kind::Word | Kind::OpenBracket | Kind::OpenBrace => token.flags.contains(Flags::STARTS_LINE),
            _ => false,
        };
        if can_go_on { Ok(()) } else { Err(reported) }
    }

    /// Takes a `)` or `]`, and tells whether it is there. One that never comes is reported, and parsing goes on.
    #[inline(always)]
    pub(super) fn close(&mut self, close: Kind) -> Parsed<bool> {
        if self.eat(close) { Ok(true) } else { self.missing_close(close).map(|()| false) }
    }

    #[cold]
    fn missing_close(&mut self, close: Kind) -> Parsed<()> {
        let reported = self.expected_punctuation(close);
        let (mut position, mut depth) = (self.cursor.at, 0usize);
        loop {
            match self.token_at(position).kind {
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End => break,
                Kind::OpenParen | Kind::OpenBracket => depth += 1,
                Kind::CloseParen | Kind::CloseBracket => depth = depth.checked_sub(1).ok_or(reported)?,
                _ => {}
            }
            position += 1;
        }
        if position == self.cursor.at || self.token().flags.contains(Flags::STARTS_LINE) {
            Ok(())
        } else {
            Err(reported)
        }
    }

    #[cold]
    pub(super) fn incomplete(&mut self, parts: &[Id<Expr>], start: Span) -> Id<Expr> {
        let kind = ExprKind::Incomplete(self.ast.gather(parts));
        self.node(kind, start)
    }

    /// For an editor, the names that were read of a statement before its error.
    #[cold]
    pub(super) fn salvage(&mut self, start: Span) -> Option<Id<Expr>> {
        self.preprocessor.trace.as_ref()?;
        let is_name = |&id: &Id<Expr>| matches!(self.ast[id].kind, ExprKind::Name(_) | ExprKind::Member { .. });
        let names: Vec<_> = (self.settled_exprs..self.ast.expr_count()).map(Id::new).filter(is_name).collect();
        let whole = self.incomplete(&names, start);
        self.settled_exprs = self.ast.expr_count();
        Some(whole)
    }

    /// At a declaration that cannot be local, ends the function if the rest of the input has too few `}`.
    #[cold]
    pub(super) fn end_unclosed_body(&mut self, declaration: Span) -> Result<(), Reported> {
        let (mut position, mut depth) = (self.item_start, self.state.open.len() as isize);
        loop {
            match self.token_at(position).kind {
                Kind::OpenBrace => depth += 1,
                Kind::CloseBrace => depth -= 1,
                Kind::End => break,
                _ => {}
            }
            if depth <= 0 && position > self.cursor.at {
                return Ok(());
            }
            position += 1;
        }
        self.is_body_cut_off = true;
        let error = Diagnostic::error(Code::Syntax, declaration, "expected `}` before this declaration");
        Err(self.syntax_error(error.help("the function before it is not closed")))
    }

    /// After an error in the statement or declaration that began at `start`, moves past its end.
    pub(super) fn recover(&mut self, start: usize) {
        let failed_at = self.cursor.at;
        self.seek(start);
        let (mut parens, mut braces) = (0usize, 0usize);
        let is_loop = self.at_word(sym::FOR);
        loop {
            let has_passed_fault = self.cursor.at >= failed_at;
            match self.kind() {
                Kind::End => return,
                Kind::CloseBrace if braces == 0 && has_passed_fault && self.cursor.at > start => return,
                Kind::Semicolon if has_passed_fault && braces == 0 && !(is_loop && parens > 0) => break,
                Kind::CloseBrace if braces <= 1 && has_passed_fault && !self.continues_after_braces() => break,
                Kind::CloseBrace => braces = braces.saturating_sub(1),
                Kind::OpenBrace => (braces, parens) = (braces + 1, 0),
                Kind::OpenParen => parens += 1,
                Kind::CloseParen => parens = parens.saturating_sub(1),
                _ => {}
            }
            self.bump();
        }
        self.bump();
        if self.at_word(sym::ELSE) {
            self.bump();
        }
    }

    fn continues_after_braces(&self) -> bool {
        matches!(self.peek(1).kind, Kind::Semicolon | Kind::Comma | Kind::CloseParen)
    }
}
