//! What can be done only once the whole file is known: entry points, exports, and checks of the call graph.

use hilsa_core::{Diagnostic, SideTable, Span, Stage, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::report::suggest;
use super::{Checked, Checker, fail};
use crate::{
    Attribute, Attributes, EntryPoint, ExprId, ExprKind, Function, FunctionId, Modifiers, attributes, builtins,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    UnderWay,
    Done,
}

impl Checker<'_> {
    pub(super) fn finish(&mut self) {
        self.instantiate_called_functions();
        if self.halted {
            return;
        }
        self.drop_unwritten_copies();
        self.check_lent_resources();
        // After an error, a missing entry point is most likely that error's doing.
        if self.diagnostics.error_count() == 0 {
            let found = self.find_entries();
            self.recover(found);
            self.check_calls();
        }
        if self.diagnostics.error_count() == 0 {
            builtins::check_program(&self.program, &self.dialect, self.options, self.diagnostics);
        }
    }

    /// Sends the readers of a uniform that `-Gec` made writable, but that nothing writes, back to the uniform.
    fn drop_unwritten_copies(&mut self) {
        let unwritten = self.decls.writable_copies.iter().filter(|(_, copy)| !self.program[*copy].is_written);
        let originals: FxHashMap<_, _> = unwritten.map(|&(uniform, copy)| (copy, uniform)).collect();
        if originals.is_empty() {
            return;
        }
        for expr in self.program.exprs.values_mut() {
            if let ExprKind::Global(id) = &mut expr.kind {
                *id = originals.get(id).copied().unwrap_or(*id);
            }
        }
    }

    fn check_lent_resources(&mut self) {
        let mut seen = FxHashSet::default();
        for (function, index, span) in std::mem::take(&mut self.decls.lent_resources) {
            if let Some(assignment) = self.assignment_to(function, index, &mut seen) {
                let error = Diagnostic::error(span, "cannot write to a resource that the host provides");
                self.report(error.related(assignment, "it would be assigned to here"));
            }
        }
    }

    /// Where a parameter is assigned to, in its function or in one that it is handed on to. `seen` are passed over.
    fn assignment_to(
        &self,
        function: FunctionId,
        index: usize,
        seen: &mut FxHashSet<(FunctionId, usize)>,
    ) -> Option<Span> {
        let mut pending = vec![(function, index)];
        while let Some((function, index)) = pending.pop() {
            let local = self.program[function].parameters[index].local;
            if !self.program[local].is_written || !seen.insert((function, index)) {
                continue;
            }
            let is_part =
                |place| matches!(self.program[self.root_of(place)].kind, ExprKind::Local(root) if root == local);
            let hands_on = |argument: ExprId| matches!(self.program[argument].kind, ExprKind::Output { place, .. } if is_part(place));
            for id in self.program.expressions_of(function) {
                match self.program[id].kind {
                    ExprKind::Assign { target, .. } if is_part(target) => return Some(self.program[id].span),
                    ExprKind::Call(callee, list) => {
                        let arguments = &self.program[list][usize::from(self.program[callee].this.is_some())..];
                        pending.extend(
                            (0..arguments.len())
                                .filter(|&index| hands_on(arguments[index]))
                                .map(|index| (callee, index)),
                        );
                    }
                    _ => {}
                }
            }
        }
        None
    }

    fn defined_functions(&self) -> impl DoubleEndedIterator<Item = (FunctionId, &Function)> {
        self.program.functions.iter().filter(|(_, function)| function.body.is_some())
    }

    fn functions_named(&self, name: &str) -> Vec<FunctionId> {
        let (scope, base) = name.rsplit_once("::").map_or((None, name), |(scope, base)| (Some(scope), base));
        let is_named = |function: &Function| *function.name.base == *base && function.name.scope.as_deref() == scope;
        self.defined_functions().filter(|(_, function)| is_named(function)).map(|(id, _)| id).collect()
    }

    fn find_entries(&mut self) -> Checked<()> {
        match (self.dialect.stage, &self.options.entry) {
            (Some(_), name) if self.options.entry_is_optional && self.functions_named(name).is_empty() => Ok(()),
            (Some(stage), name) => {
                let function = self.entry_named(name)?;
                self.add_entry(function, stage)
            }
            (None, _) => {
                for id in self.defined_functions().map(|(id, _)| id).collect::<Vec<_>>() {
                    match attributes!(self.program[id].attributes, Attribute::Shader(stage) => *stage).next() {
                        Some((stage, _)) => self.add_entry(id, stage)?,
                        None if self.is_exported(id) => self.program.exports.push(id),
                        None => {}
                    }
                }
                Ok(())
            }
        }
    }

    fn is_exported(&self, id: FunctionId) -> bool {
        let (function, info) = (&self.program[id], &self.decls.functions[id.index()]);
        let is_inline = info.copy_of.is_some()
            || info.definition.is_some_and(|source| {
                self.ast[source.written].modifiers.contains(hilsa_syntax::ast::Modifiers::INLINE)
                    || self.names.scopes[source.scope].kind != super::names::ScopeKind::Namespace
            });
        let is_generic =
            function.parameters.iter().any(|parameter| self.lacks_length(self.program[parameter.local].ty));
        function.attributes.has(Modifiers::EXPORT)
            || (self.options.export_by_default
                && !is_inline
                && !is_generic
                && !function.attributes.has(Modifiers::STATIC))
    }

    fn entry_named(&mut self, name: &str) -> Checked<FunctionId> {
        let error = match *self.functions_named(name) {
            [only] => return Ok(only),
            [] => {
                let error = Diagnostic::error(Span::NONE, format!("the entry point `{name}` is not defined"));
                suggest(error, name, self.defined_functions().map(|(_, function)| &*function.name.base))
            }
            [first, second, ..] => {
                Diagnostic::error(self.program[second].span, format!("the entry point `{name}` is overloaded"))
                    .related(self.program[first].span, "also defined here")
            }
        };
        Err(self.report(error))
    }

    fn add_entry(&mut self, function: FunctionId, stage: Stage) -> Checked<()> {
        let mut named = attributes!(self.program[function].attributes, Attribute::PatchConstantFunction(name) => name);
        let patch_constants = match named.next_back().filter(|_| stage == Stage::Hull) {
            Some((name, span)) => match self.patch_constant_function(name) {
                Some(found) => Some(found),
                None => fail!(self, span, "the patch constant function `{name}` is not defined"),
            },
            None => None,
        };
        if let Some(other) =
            patch_constants.filter(|&other| self.reaches(function, other) || self.reaches(other, function))
        {
            let (entry, other) = (&self.program[function], &self.program[other].name);
            fail!(
                self,
                entry.span,
                "the hull shader `{}` and its patch constant function `{other}` cannot call each other",
                entry.name
            );
        }
        self.program.entries.push(EntryPoint { function, stage, patch_constants });
        Ok(())
    }

    fn reaches(&self, from: FunctionId, to: FunctionId) -> bool {
        let (mut seen, mut pending) = (SideTable::new(&self.program.functions, false), vec![from]);
        while let Some(caller) = pending.pop() {
            let callees = self.program[caller].calls.iter().map(|call| call.0);
            pending.extend(callees.filter(|&callee| !std::mem::replace(&mut seen[callee], true)));
        }
        seen[to]
    }

    /// Of several overloads, DXC takes the last that gives tessellation factors.
    fn patch_constant_function(&self, name: &str) -> Option<FunctionId> {
        let is_factor = |attributes: &Attributes| {
            attributes.semantic().is_some_and(|(semantic, _)| semantic.to_ascii_lowercase().contains("tessfactor"))
        };
        let has_factors = |ty| {
            self.program
                .types
                .as_struct(ty)
                .is_some_and(|record| record.fields.iter().any(|field| is_factor(&field.attributes)))
        };
        let gives_factors = |id: &FunctionId| {
            let mut parameters = self.program[*id].parameters.iter().map(|parameter| &self.program[parameter.local]);
            has_factors(self.program[*id].result)
                || parameters.any(|local| is_factor(&local.attributes) || has_factors(local.ty))
        };
        let candidates = self.functions_named(name);
        candidates.iter().copied().rfind(gives_factors).or(candidates.last().copied())
    }

    /// Whatever can run must be defined, and must not call itself.
    fn check_calls(&mut self) {
        let of_entries = self.program.entries.iter().flat_map(|entry| [Some(entry.function), entry.patch_constants]);
        // Other libraries can also call the methods of one that exports by default.
        let is_open = self.options.export_by_default && self.dialect.stage.is_none();
        let methods =
            self.defined_functions().filter(|(_, function)| is_open && function.this.is_some()).map(|(id, _)| id);
        let roots =
            of_entries.flatten().chain(self.program.exports.iter().copied()).chain(methods).map(|id| (id, Span::NONE));
        let roots: Vec<_> = roots.chain(self.decls.initializer_calls.iter().copied()).collect();
        let mut visits = SideTable::new(&self.program.functions, Visit::NotYet);
        // Each function on the path from a root, with the number of its calls that have been followed.
        let mut path: Vec<(FunctionId, usize)> = Vec::new();
        let mut roots = roots.into_iter();
        loop {
            let (callee, span) = match path.last_mut() {
                Some((caller, followed)) if *followed == self.program[*caller].calls.len() => {
                    visits[*caller] = Visit::Done;
                    path.pop();
                    continue;
                }
                Some((caller, followed)) => self.program[*caller].calls[std::mem::replace(followed, *followed + 1)],
                None => match roots.next() {
                    Some(root) => root,
                    None => return,
                },
            };
            match visits[callee] {
                Visit::Done => {}
                Visit::UnderWay => return self.report_recursion(callee, span),
                Visit::NotYet => {
                    visits[callee] = Visit::UnderWay;
                    self.require_definition(callee, span);
                    path.push((callee, 0));
                }
            }
        }
    }

    fn report_recursion(&mut self, id: FunctionId, call: Span) {
        let Function { name, span, .. } = &self.program[id];
        let error = Diagnostic::error(*span, format!("`{name}` is recursive, which a shader cannot be"));
        self.report(error.related(call, "called again here"));
    }

    fn require_definition(&mut self, id: FunctionId, call: Span) {
        let function = &self.program[id];
        let can_import = self.dialect.stage.is_none() && self.dialect.target == Target::Dxil;
        if function.body.is_none() && function.instruction().is_none() && !can_import {
            let error = Diagnostic::error(call, format!("`{}` is called but never defined", function.name));
            self.report(error.related(function.span, "declared here"));
        }
    }
}
