//! Statements.

mod flow;
mod hint;
mod lint;
mod switch;

use hilsa_core::{Code, Id, LanguageVersion, Span};
use hilsa_syntax::ast::{self, Condition, DeclKind, List};
use smallvec::SmallVec;

use super::names::Wanted;
use super::{Checked, Checker, Context, Failed, fail};
use crate::{ExprId, LoopHint, Stmt, StmtId, StmtKind, StmtList, TypeId};

/// The statements of a block that is being checked.
type Sequence = SmallVec<[StmtId; 16]>;

impl Checker<'_> {
    #[inline]
    fn push_stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.program.stmts.push(Stmt { kind, span })
    }

    pub(super) fn block_of(&mut self, sequence: &[StmtId], span: Span) -> StmtId {
        if let [only] = *sequence {
            return only;
        }
        let list = StmtList::new(&mut self.program, sequence);
        self.push_stmt(StmtKind::Block(list), span)
    }

    pub(super) fn in_new_block<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let block = self.names.open_block(self.context.scope);
        let result = action(self);
        self.names.close_block(block);
        result
    }

    /// Checks a statement without opening a block for it, as a function's body shares one with its parameters.
    pub(super) fn block_contents(&mut self, id: Id<ast::Stmt>) -> StmtId {
        let mut sequence = Sequence::new();
        match self.ast[id].kind {
            ast::StmtKind::Block(list) => list.iter().for_each(|id| self.stmt(id, &mut sequence)),
            _ => self.stmt(id, &mut sequence),
        }
        self.block_of(&sequence, self.ast[id].span)
    }

    /// A statement with a scope of its own.
    fn substatement(&mut self, id: Id<ast::Stmt>) -> StmtId {
        self.in_new_block(|this| this.block_contents(id))
    }

    /// Adds what a statement becomes to `sequence`.
    fn stmt(&mut self, id: Id<ast::Stmt>, sequence: &mut Sequence) {
        let written = self.ast[id];
        let checked = self.stmt_kind(id, written, sequence);
        if let Some(kind) = self.recover(checked).flatten() {
            sequence.push(self.push_stmt(kind, written.span));
        }
    }

    fn stmt_kind(
        &mut self,
        id: Id<ast::Stmt>,
        written: ast::Stmt,
        sequence: &mut Sequence,
    ) -> Checked<Option<StmtKind>> {
        use ast::StmtKind as Written;
        let ast::Stmt { kind, span, attributes } = written;
        if !matches!(
            kind,
            Written::If { .. }
                | Written::Switch { .. }
                | Written::While { .. }
                | Written::DoWhile { .. }
                | Written::For { .. }
        ) {
            self.ignore_hints(attributes);
        }
        match kind {
            Written::Empty => {}
            Written::Expr(value) => {
                let value = self.expr(value)?;
                self.lint_statement(value);
                return Ok(Some(StmtKind::Expr(self.program.discarded(value))));
            }
            Written::Decls(decls) => decls.iter().for_each(|decl| self.decl_stmt(decl, sequence)),
            Written::Block(_) => sequence.push(self.substatement(id)),
            Written::If { branches, otherwise } => sequence.push(self.if_chain(branches, otherwise, span)?),
            Written::While { condition, body } => {
                let hint = self.loop_hint(attributes);
                return self.in_new_block(|this| this.loop_stmt(Some(condition), None, body, hint)).map(Some);
            }
            Written::DoWhile { body, condition } => {
                let (hint, body) = (self.loop_hint(attributes), self.in_new_block(|this| this.loop_body(body)));
                let condition = Some(self.condition(condition)?);
                return Ok(Some(StmtKind::Loop { condition, tests_last: true, step: None, body, hint }));
            }
            Written::For { init, condition, step, body } => {
                let hint = self.loop_hint(attributes);
                let mut check = |this: &mut Self| {
                    init.into_iter().for_each(|init| this.for_init(init, sequence));
                    this.loop_stmt(condition, step, body, hint).map(Some)
                };
                return if self.since(LanguageVersion::V2021) { self.in_new_block(check) } else { check(self) };
            }
            Written::Switch { selector, body } => {
                let hint = self.branch_hint(attributes);
                return self.in_new_block(|this| this.switch(selector, body, hint, sequence)).map(Some);
            }
            Written::Case(_) | Written::Default => {
                fail!(self, Code::InvalidJump, span, "a label must stand in a `switch`, outside any `if` or loop in it")
            }
            Written::Break if !self.context.can_break => {
                fail!(self, Code::InvalidJump, span, "`break` is outside any loop or `switch`")
            }
            Written::Continue if !self.context.can_continue => {
                fail!(self, Code::InvalidJump, span, "`continue` is outside any loop")
            }
            Written::Break => return Ok(Some(StmtKind::Break)),
            Written::Continue => return Ok(Some(StmtKind::Continue)),
            Written::Discard => return Ok(Some(StmtKind::Discard)),
            // A faulty one stays, or the function would seem to run off its end.
            Written::Return(value) => {
                let value = self.returned(value, span);
                return Ok(Some(StmtKind::Return(self.recover(value).flatten())));
            }
            Written::Error => return Err(Failed),
        }
        Ok(None)
    }

    fn decl_stmt(&mut self, id: Id<ast::Decl>, sequence: &mut Sequence) {
        match self.ast[id] {
            ast::Decl { kind: DeclKind::Variable(variable), span, templates } if templates.is_empty() => {
                let declared = self.local_decl(variable);
                sequence.extend(self.recover(declared).flatten().map(|kind| self.push_stmt(kind, span)));
            }
            // A local type would need the arguments for its methods, so the rest of its block is passed over.
            ast::Decl { kind: DeclKind::Record(_) | DeclKind::Enum(_) | DeclKind::Function(_), .. }
                if self.context.lacks_arguments =>
            {
                self.context.tentative = true
            }
            ast::Decl { kind: DeclKind::Function(_), .. } => {
                self.in_scope(self.names.enclosing_namespace(self.context.scope), |this| this.decl(id));
            }
            _ => self.decl(id),
        }
    }

    /// Before HLSL 2021, the variables of a `for` loop belong to the block around it.
    fn for_init(&mut self, init: Id<ast::Stmt>, sequence: &mut Sequence) {
        let first = self.program.locals.len();
        let leaks = !self.since(LanguageVersion::V2021);
        self.within(Context { leaks_locals: leaks, ..self.context }, |this| this.stmt(init, sequence));
        if leaks {
            self.decls.leaked_locals.extend((first..self.program.locals.len()).map(Id::new));
        }
    }

    /// The value of a condition. If it declares a variable, that statement goes to `sequence`.
    fn condition_value(&mut self, condition: Condition, sequence: &mut Sequence) -> Checked<ExprId> {
        let id = match condition {
            Condition::Expr(value) => {
                self.lint_condition(value);
                return self.expr(value);
            }
            Condition::Variable(id) => id,
        };
        let ast::Variable { name, span, .. } = self.ast[id];
        let declaration = self.local_decl(id)?;
        sequence.extend(declaration.map(|kind| self.push_stmt(kind, span)));
        let entity = self.look_up(name, Wanted::Anything, span)?;
        self.entity_value(entity, name, span)
    }

    #[inline(never)]
    fn if_chain(
        &mut self,
        branches: List<ast::Branch>,
        otherwise: Option<Id<ast::Stmt>>,
        span: Span,
    ) -> Checked<StmtId> {
        let mut blocks = Vec::new();
        let mut arms = SmallVec::<[_; 2]>::new();
        for id in branches {
            let ast::Branch { attributes, condition, body } = self.ast[id];
            if let Condition::Variable(_) = condition {
                blocks.push(self.names.open_block(self.context.scope));
            }
            let (hint, mut before) = (self.branch_hint(attributes), Sequence::new());
            let condition = self.condition_value(condition, &mut before).and_then(|value| self.truth(value));
            arms.push((before.pop(), condition, self.substatement(body), hint));
        }
        if let Some(last) = branches.iter().last().filter(|_| otherwise.is_none()) {
            self.lint_lone_branch(last);
        }
        let mut rest = otherwise.map(|body| self.substatement(body));
        blocks.into_iter().rev().for_each(|block| self.names.close_block(block));
        for (index, (before, condition, then, hint)) in arms.into_iter().enumerate().rev() {
            let condition = condition?;
            let span = if index == 0 { span } else { self.program[condition].span };
            let test = self.push_stmt(StmtKind::If { condition, then, otherwise: rest, hint }, span);
            rest = Some(before.map_or(test, |before| self.block_of(&[before, test], span)));
        }
        rest.ok_or(Failed)
    }

    fn loop_body(&mut self, body: Id<ast::Stmt>) -> StmtId {
        self.within(Context { can_break: true, can_continue: true, ..self.context }, |this| this.block_contents(body))
    }

    fn loop_stmt(
        &mut self,
        condition: Option<Condition>,
        step: Option<Id<ast::Expr>>,
        body: Id<ast::Stmt>,
        hint: Option<LoopHint>,
    ) -> Checked<StmtKind> {
        let mut before = Sequence::new();
        let condition =
            condition.map(|written| self.condition_value(written, &mut before).and_then(|value| self.truth(value)));
        let step = step.map(|step| self.expr(step).map(|step| self.program.discarded(step)));
        // From HLSL 2021 on, the body cannot declare the loop's own variables again.
        let shares_block = self.since(LanguageVersion::V2021);
        let mut body = if shares_block { self.loop_body(body) } else { self.in_new_block(|this| this.loop_body(body)) };
        let (mut condition, step) = (condition.transpose()?, step.transpose()?);
        // A variable in the condition is declared anew on each turn.
        if let Some(condition) = condition.take_if(|_| !before.is_empty()) {
            let span = self.program[condition].span;
            let otherwise = Some(self.push_stmt(StmtKind::Break, span));
            before.push(self.push_stmt(StmtKind::If { condition, then: body, otherwise, hint: None }, span));
            body = self.block_of(&before, span);
        }
        Ok(StmtKind::Loop { condition, tests_last: false, step, body, hint })
    }

    fn returned(&mut self, written: Option<Id<ast::Expr>>, span: Span) -> Checked<Option<ExprId>> {
        let Some(function) = self.context.function else { return written.map(|value| self.expr(value)).transpose() };
        let result = self.program[function].result.unqualified();
        match written {
            None if result == TypeId::VOID || result.is_error() => Ok(None),
            None => fail!(
                self,
                Code::InvalidReturn,
                span,
                "`{}` must return a {}",
                self.program[function].name,
                self.show(result)
            ),
            Some(written) if result.is_error() => {
                let value = self.deduced_value(written)?;
                self.program.functions[function].result = self.program[value].ty;
                Ok(Some(value))
            }
            Some(written) => {
                let value = self.expr(written)?;
                if result == TypeId::VOID && self.program[value].ty != result {
                    fail!(
                        self,
                        Code::InvalidReturn,
                        span,
                        "`{}` returns `void`, so it cannot return a value",
                        self.program[function].name
                    );
                }
                self.convert(value, result).map(Some)
            }
        }
    }
}
