//! When the body of a function is checked: at once, when its struct is complete, or when a template's is called.

use hilsa_core::{Code, Id, Span};
use hilsa_syntax::ast;
use smallvec::SmallVec;

use super::function::{FunctionInfo, Source};
use crate::check::names::{Entity, Overload, ScopeKind};
use crate::check::{Checked, Checker, Context, fail};
use crate::{
    ExprId, Function, FunctionId, Local, Modifiers, Parameter, Passing, Qualifiers, Shape, StmtId, TypeId, warnings,
};

impl Checker<'_> {
    /// Takes note of the body of a declaration, if it has one.
    pub(super) fn define(&mut self, id: FunctionId, written: Id<ast::Function>) {
        self.observe_overload(self.ast[written].name.symbol, Overload::Function(id), self.ast[written].span);
        let source = self.source(written);
        // The names of a function last only while it is being checked, so the methods of its structs cannot wait.
        let is_local = || self.names.chain(source.scope).any(|scope| self.names.scopes[scope].kind == ScopeKind::Body);
        let is_lazy = self.is_in_template(source.scope) && !is_local();
        let in_open_struct = match self.names.scopes[self.owner()].kind {
            ScopeKind::Record(record) => !self.program.types.structs[record].is_complete,
            _ => false,
        };
        let info = &mut self.decls.functions[id.index()];
        if self.ast[written].body.is_none() || (is_lazy && info.definition.is_some()) {
            return;
        }
        info.definition = Some(source);
        if !is_lazy {
            info.is_scheduled = true;
            if in_open_struct { self.decls.waiting_methods.push(id) } else { self.check_body(id) }
        }
    }

    /// Checks those that have begun to wait since there were `earlier` of them.
    pub(super) fn check_waiting_methods(&mut self, earlier: usize) {
        for id in self.decls.waiting_methods.split_off(earlier.min(self.decls.waiting_methods.len())) {
            self.check_body(id);
        }
    }

    /// Notes a call, so that the callee gets its body if it lies in a template.
    pub fn note_call(&mut self, id: FunctionId, span: Span) -> Checked<()> {
        if self.program[id].result.is_error() {
            self.deduce_result(id, span)?;
        }
        if self.context.unevaluated {
            return Ok(());
        }
        match self.context.function {
            Some(caller) => self.program.functions[caller].calls.push((id, span)),
            None => self.program.initializer_calls.push((id, span)),
        }
        let info = self.decls.functions[id.index()];
        if !info.is_scheduled && (info.copy_of.is_some() || self.is_in_template(info.declaration.scope)) {
            self.decls.functions[id.index()].is_scheduled = true;
            self.decls.waiting_instances.push_back((id, [&self.templates.active[..], &[span]].concat()));
        }
        Ok(())
    }

    /// The function to call for these arguments: a copy of its own for each length of a parameter such as `float a[]`.
    pub fn with_array_lengths(&mut self, id: FunctionId, arguments: &[ExprId]) -> FunctionId {
        let declared = || self.program[id].parameters.iter().map(|parameter| self.program[parameter.local].ty);
        if !declared().any(|ty| self.program.types.lacks_length(ty)) {
            return id;
        }
        let sized = |(ty, &argument): (TypeId, &ExprId)| {
            if self.program.types.lacks_length(ty) { self.program[argument].ty.qualified(ty.qualifiers()) } else { ty }
        };
        let key = (id, declared().zip(arguments).map(sized).collect::<Vec<_>>());
        if key.1.iter().any(|&ty| self.program.types.lacks_length(ty)) {
            return id;
        } else if let Some(&known) = self.decls.sized_copies.get(&key) {
            return known;
        }
        let mut copy =
            Function { body: None, calls: SmallVec::new(), builtin_calls: SmallVec::new(), ..self.program[id].clone() };
        for (index, parameter) in copy.parameters.iter_mut().enumerate() {
            let local = self.program[parameter.local].clone();
            parameter.local =
                self.program.locals.push(Local { ty: key.1.get(index).copied().unwrap_or(local.ty), ..local });
        }
        let info = FunctionInfo { copy_of: Some(id), is_scheduled: false, ..self.decls.functions[id.index()] };
        self.decls.functions.push(info);
        *self.decls.sized_copies.entry(key).or_insert(self.program.functions.push(copy))
    }

    /// A function with an `auto` result cannot wait.
    fn deduce_result(&mut self, id: FunctionId, span: Span) -> Checked<()> {
        let info = &mut self.decls.functions[id.index()];
        let was_waiting = self.decls.waiting_methods.extract_if(.., |waiting| *waiting == id).count() > 0;
        if was_waiting || !std::mem::replace(&mut info.is_scheduled, true) {
            self.nested(span, |this| this.instantiate_body(id))?;
        }
        if self.program[id].result.is_error() {
            fail!(
                self,
                Code::CannotDeduce,
                span,
                "`{}` is called before its result type is deduced",
                self.program[id].name
            );
        }
        Ok(())
    }

    /// Checks the bodies that templates owe, now that all definitions and specialisations are known.
    pub fn instantiate_called_functions(&mut self) {
        while let Some((id, mut chain)) = self.decls.waiting_instances.pop_front().filter(|_| !self.halted) {
            let span = chain.pop().unwrap_or_default();
            self.templates.active = chain;
            let result = self.nested(span, |this| this.instantiate_body(id));
            self.recover(result);
        }
        self.templates.active.clear();
    }

    fn instantiate_body(&mut self, id: FunctionId) -> Checked<()> {
        let original = self.decls.functions[id.index()].copy_of.unwrap_or(id);
        let info = self.decls.functions[original.index()];
        self.decls.functions[id.index()].definition = info.definition;
        if let (None, Some(template)) = (info.definition, info.template) {
            let definition = self.instance_definition(template, id);
            self.decls.functions[id.index()].definition =
                definition.map(|(written, scope)| Source { scope, ..self.source(written) });
        }
        if self.program[id].body.is_none() {
            self.check_body(id);
        }
        Ok(())
    }

    fn check_body(&mut self, id: FunctionId) {
        let definition = self.decls.functions[id.index()].definition;
        if let Some(body) = definition.and_then(|source| self.ast[source.written].body) {
            self.log_body(id, body, |this| this.check_definition(id));
        }
    }

    fn check_definition(&mut self, id: FunctionId) {
        let info = self.decls.functions[id.index()];
        let Some(Source { written, scope, order }) = info.definition else { return };
        let scope = self.names.open(ScopeKind::Body, scope);
        if info.copy_of.is_some() {
            self.names.scopes[scope].last_visible.get_or_insert(order);
        }
        let written = self.ast[written];
        self.observe_overload(written.name.symbol, Overload::Function(id), written.span);
        let Some(body) = written.body else { return };
        let constness = if info.is_const { Qualifiers::CONST } else { Qualifiers::empty() };
        let this = self.program[id].this.map(|ty| ty.qualified(constness));
        let first_local = self.program.locals.len();
        let context = Context { function: Some(id), this, first_local, ..Context::at(scope) };
        let errors = self.diagnostics.error_count();
        let checked = self.within(context, |this| {
            this.in_new_block(|this| {
                let declared = this.declare_parameters(id, &written);
                this.recover(declared).map(|()| this.block_contents(body))
            })
        });
        let Some(checked) = checked else { return };
        self.program.functions[id].body = Some(checked);
        if errors == self.diagnostics.error_count() {
            self.check_outputs(id, checked, self.ast[body].span.end);
        }
        self.report_reachable_out_of_bounds(checked);
    }

    /// Whether a function gives all that it promises.
    fn check_outputs(&mut self, id: FunctionId, body: StmtId, end: u32) {
        if self.program[id].result.is_error() {
            self.program.functions[id].result = TypeId::VOID;
        }
        if self.program[id].result.unqualified() != TypeId::VOID && self.reaches_end(body) {
            let message = format!("`{}` can reach its end without returning a value", self.program[id].name);
            self.warn(warnings::MISSING_RETURN, Span { start: end.saturating_sub(1), end }, message);
        }
        for index in 0..self.program[id].parameters.len() {
            let Parameter { local, passing } = self.program[id].parameters[index];
            let Local { ref name, span, ty, is_written, .. } = self.program[local];
            let is_checked = passing == Passing::Out
                && !name.is_empty()
                && !self.program[local].attributes.has(Modifiers::MAYBE_UNUSED);
            match ty.numeric().filter(|_| is_checked).map(|numeric| numeric.shape == Shape::Scalar) {
                Some(is_scalar) if !is_written => {
                    let warning = if is_scalar { warnings::UNWRITTEN_SCALAR } else { warnings::UNWRITTEN_OUTPUT };
                    self.warn(warning, span, format!("the `out` parameter `{name}` is never written to"));
                }
                Some(true) => self.lint_output(local, body),
                _ => {}
            }
        }
    }

    fn declare_parameters(&mut self, id: FunctionId, written: &ast::Function) -> Checked<()> {
        let result = self.program[id].result;
        if result.unqualified() != TypeId::VOID && !result.is_error() {
            self.require_complete(result, written.span)?;
        }
        for (index, parameter) in written.params.iter().enumerate() {
            let ast::Variable { name, span, init, .. } = self.ast[parameter];
            let local = self.program[id].parameters[index].local;
            self.require_complete(self.program[local].ty, span)?;
            self.check_variable_size(self.program[local].ty, span)?;
            if let Some(default) = init.filter(|_| !self.is_in_template(self.context.scope)) {
                self.unevaluated(|this| this.initial_value(default, this.program[local].ty))?;
            }
            self.declare(name.symbol, Entity::Local(local), span)?;
        }
        Ok(())
    }
}
