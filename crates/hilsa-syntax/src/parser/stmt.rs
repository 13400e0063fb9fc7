//! Statements.

use hilsa_core::{Code, Diagnostic, Id};
use smallvec::SmallVec;

use super::declaration::{Decls, Site};
use super::{Grammar, Parsed};
use crate::ast::{Attribute, Branch, Condition, Expr, List, Stmt, StmtKind};
use crate::token::{Flags, Kind};
use crate::{Symbol, sym};

/// A name before one of these is no type: its statement lacks a `;`.
const STATEMENT_KEYWORDS: [Symbol; 12] = {
    use sym::*;
    [IF, ELSE, FOR, WHILE, DO, SWITCH, CASE, DEFAULT, BREAK, CONTINUE, DISCARD, RETURN]
};

impl Grammar<'_, '_> {
    pub(super) fn function_body(&mut self) -> Parsed<Id<Stmt>> {
        let (start, position) = (self.token().span, self.cursor.forgotten + self.cursor.at);
        let kind = match self.transcript.as_ref().and_then(|transcript| transcript.skip(position)) {
            Some(end) => {
                self.seek(end - self.cursor.forgotten);
                StmtKind::Empty
            }
            None => StmtKind::Block(self.block()?),
        };
        self.is_body_cut_off = false;
        let body = self.ast.push(Stmt { kind, span: self.span_from(start), attributes: List::EMPTY });
        if let Some(transcript) = &mut self.transcript {
            transcript.note_parsed(position, body);
        }
        Ok(body)
    }

    fn block(&mut self) -> Parsed<List<Stmt>> {
        let open = self.expect(Kind::OpenBrace)?;
        let mut stmts = SmallVec::<[Stmt; 8]>::new();
        self.scoped(|this| {
            while !matches!(this.kind(), Kind::CloseBrace | Kind::End) && !this.is_body_cut_off {
                stmts.push(this.stmt());
            }
        });
        if !self.is_body_cut_off {
            self.close_brace(open);
        }
        Ok(self.ast.push_list(&stmts))
    }

    /// A statement, or an `Error` in place of one that could not be parsed.
    fn stmt(&mut self) -> Stmt {
        let (start, mut first, mut attributes) = (self.cursor.at, self.token().span, List::EMPTY);
        self.settled_exprs = self.ast.expr_count();
        let kind = self.nested(|this| {
            attributes = this.attributes()?;
            first = this.token().span;
            this.stmt_kind(&mut attributes)
        });
        let kind = kind.unwrap_or_else(|_| {
            if self.is_body_cut_off {
                self.seek(start)
            } else {
                self.recover(start)
            }
            self.salvage(first).map_or(StmtKind::Error, StmtKind::Expr)
        });
        Stmt { kind, span: self.span_from(first), attributes }
    }

    /// The body of a control statement, which has its own scope.
    fn body(&mut self) -> Parsed<Id<Stmt>> {
        if self.at(Kind::CloseBrace) {
            return Err(self.expected("a statement"));
        }
        let stmt = self.scoped(Self::stmt);
        Ok(self.ast.push(stmt))
    }

    fn stmt_kind(&mut self, attributes: &mut List<Attribute>) -> Parsed<StmtKind> {
        let kind = match self.token().symbol {
            sym::IF => return self.scoped(|this| this.if_chain(*attributes)),
            sym::FOR => return self.scoped(Self::for_loop),
            sym::WHILE => return self.scoped(Self::while_loop),
            sym::SWITCH => return self.scoped(Self::switch),
            sym::CASE | sym::DEFAULT => return self.label(),
            sym::CBUFFER | sym::TBUFFER | sym::TEMPLATE | sym::NAMESPACE if self.peek(2).kind != Kind::Eq => {
                self.end_unclosed_body(self.token().span)?;
                return self.simple_stmt(attributes);
            }
            sym::DO => self.do_loop()?,
            sym::BREAK => self.keyword_stmt(StmtKind::Break),
            sym::CONTINUE => self.keyword_stmt(StmtKind::Continue),
            sym::DISCARD => self.keyword_stmt(StmtKind::Discard),
            sym::RETURN => {
                self.bump();
                StmtKind::Return((!self.at(Kind::Semicolon)).then(|| self.expr()).transpose()?)
            }
            _ if self.at(Kind::OpenBrace) => return self.block().map(StmtKind::Block),
            _ => return self.simple_stmt(attributes),
        };
        self.expect_semicolon().map(|()| kind)
    }

    fn keyword_stmt(&mut self, kind: StmtKind) -> StmtKind {
        self.bump();
        kind
    }

    /// A declaration, which takes the attributes, an expression or nothing.
    fn simple_stmt(&mut self, attributes: &mut List<Attribute>) -> Parsed<StmtKind> {
        if self.eat(Kind::Semicolon) {
            return Ok(StmtKind::Empty);
        }
        let start = self.cursor.at;
        if self.at_declaration()? {
            let mut decls = Decls::new();
            match self.declaration(Site::Block, std::mem::take(attributes), &mut decls) {
                Err(reported) if decls.is_empty() || self.is_body_cut_off => return Err(reported),
                Err(_) => self.recover(start),
                Ok(()) => {}
            }
            return Ok(StmtKind::Decls(self.ast.push_list(&decls)));
        }
        if self.token().is_name() && self.peek(1).kind == Kind::Colon {
            return Err(self.unsupported("labels, and no `goto`"));
        }
        let expr = self.expr()?;
        if self.cursor.at == start {
            return Err(self.expected("a statement"));
        }
        self.expect_semicolon().map(|()| StmtKind::Expr(expr))
    }

    fn at_declaration(&mut self) -> Parsed<bool> {
        if self.token().is_name() && matches!(self.peek(1).kind, Kind::Eq | Kind::Dot) {
            return Ok(false);
        }
        if self.at_plain_type() {
            return Ok(true);
        }
        if matches!(self.token().symbol, sym::TYPEDEF | sym::USING | sym::NAMESPACE | sym::TEMPLATE)
            || self.at_static_assert()
        {
            return Ok(true);
        }
        if let Some(is_type) = self.at_type_without_name() {
            return Ok(is_type);
        }
        let parsed = self.peek_name()?;
        let next = self.token_at(parsed.end);
        Ok(match next.kind {
            Kind::Word => !STATEMENT_KEYWORDS.contains(&next.symbol),
            Kind::OpenBracket => self.token_at(parsed.end + 1).kind == Kind::OpenBracket,
            Kind::OpenParen => {
                let [name, close, after] = [1, 2, 3].map(|distance| self.token_at(parsed.end + distance));
                name.is_name()
                    && close.kind == Kind::CloseParen
                    && matches!(after.kind, Kind::Eq | Kind::Semicolon)
                    && self.meaning(parsed.name).is_type()
            }
            Kind::Star | Kind::Amp | Kind::Semicolon => self.meaning(parsed.name).is_type(),
            _ => false,
        })
    }

    fn condition(&mut self) -> Parsed<Condition> {
        if self.at_declaration()? && !self.at_unknown_name_ending_line() {
            return self.condition_variable().map(Condition::Variable);
        }
        self.expr().map(Condition::Expr)
    }

    /// The keyword of a statement and the `(condition)` after it.
    fn head(&mut self) -> Parsed<Condition> {
        self.bump();
        self.expect(Kind::OpenParen)?;
        let condition = self.condition()?;
        self.close(Kind::CloseParen).map(|_| condition)
    }

    #[inline(never)]
    fn if_chain(&mut self, mut attributes: List<Attribute>) -> Parsed<StmtKind> {
        let mut branches = SmallVec::<[Branch; 2]>::new();
        let otherwise = loop {
            branches.push(Branch { attributes, condition: self.head()?, body: self.body()? });
            if !self.eat_word(sym::ELSE) {
                break None;
            }
            let after_attributes = self.skip_attributes(self.cursor.at);
            if self.token_at(after_attributes).symbol != sym::IF {
                break Some(self.body()?);
            }
            attributes = self.attributes()?;
        };
        Ok(StmtKind::If { branches: self.ast.push_list(&branches), otherwise })
    }

    fn while_loop(&mut self) -> Parsed<StmtKind> {
        Ok(StmtKind::While { condition: self.head()?, body: self.body()? })
    }

    #[inline(never)]
    fn do_loop(&mut self) -> Parsed<StmtKind> {
        self.bump();
        let body = self.body()?;
        if !self.eat_word(sym::WHILE) {
            return Err(self.expected("`while`"));
        }
        self.expect(Kind::OpenParen)?;
        let condition = self.expr()?;
        self.expect(Kind::CloseParen)?;
        Ok(StmtKind::DoWhile { body, condition })
    }

    #[inline(never)]
    fn for_loop(&mut self) -> Parsed<StmtKind> {
        self.bump();
        self.expect(Kind::OpenParen)?;
        let start = self.token().span;
        let mut attributes = self.attributes()?;
        let init = match self.simple_stmt(&mut attributes)? {
            StmtKind::Empty => None,
            kind => Some(self.ast.push(Stmt { kind, span: self.span_from(start), attributes })),
        };
        let (condition, step) = match self.condition_and_step() {
            Ok(clauses) => clauses,
            // The head ends with its line, and the body still has the loop's variable.
            Err(_) if self.token().flags.contains(Flags::STARTS_LINE) || self.at(Kind::OpenBrace) => {
                (self.salvage(start).map(Condition::Expr), None)
            }
            Err(reported) => return Err(reported),
        };
        Ok(StmtKind::For { init, condition, step, body: self.body()? })
    }

    fn condition_and_step(&mut self) -> Parsed<(Option<Condition>, Option<Id<Expr>>)> {
        let condition = (!self.at(Kind::Semicolon)).then(|| self.condition()).transpose()?;
        self.expect(Kind::Semicolon)?;
        let step = (!self.at(Kind::CloseParen)).then(|| self.expr()).transpose()?;
        self.close(Kind::CloseParen).map(|_| (condition, step))
    }

    #[inline(never)]
    fn switch(&mut self) -> Parsed<StmtKind> {
        let selector = self.head()?;
        if self.at(Kind::OpenBrace) {
            return Ok(StmtKind::Switch { selector, body: self.block()? });
        }
        let mut stmts = vec![self.stmt()];
        while stmts.last().is_some_and(|last| matches!(last.kind, StmtKind::Case(_) | StmtKind::Default)) {
            stmts.push(self.stmt());
        }
        Ok(StmtKind::Switch { selector, body: self.ast.push_list(&stmts) })
    }

    fn label(&mut self) -> Parsed<StmtKind> {
        let kind =
            if self.bump().symbol == sym::CASE { StmtKind::Case(self.conditional()?) } else { StmtKind::Default };
        let colon = self.expect(Kind::Colon)?;
        if self.at(Kind::CloseBrace) {
            let error = Diagnostic::error(Code::Syntax, colon, "a label must be followed by a statement");
            self.diagnostics.fail(error.help("add `break;`"));
        }
        Ok(kind)
    }
}
