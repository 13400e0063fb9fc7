//! The checker's part in skipping bodies: telling which are inert, and which are reached. See [`hilsa_syntax::reuse`].

use hilsa_core::{Diagnostics, Dialect, Id, SideTable};
use hilsa_syntax::reuse::{InertBody, Start, Transcript};
use hilsa_syntax::{Parser, Preprocessor, Symbols, ast};
use rustc_hash::FxHashSet;

use super::{Checker, Checkpoint};
use crate::{Attribute, Attributes, FunctionId, Options, Program, StmtId, attributes};

/// What the checker notes about bodies, if the compile may skip some.
#[derive(Clone, Default)]
pub struct BodyLog {
    /// The inert bodies of the last item.
    latest: Vec<(Id<ast::Stmt>, StmtId)>,
    /// Those of the earlier items, each with its number in the transcript.
    inert: Vec<(StmtId, usize)>,
    /// How often a declaration has been changed after it was made.
    changes: usize,
}

/// The bodies of a program that [`check_reusing`] has made.
pub struct Bodies {
    /// Each inert body, with its number in the transcript.
    inert: Vec<(StmtId, usize)>,
    /// The functions into which a check of the whole program has looked.
    inspected: Vec<FunctionId>,
}

/// As [`check`](super::check), but a body that is known to be inert and is unlikely to be reached is left empty. With a
/// `start`, it goes on from that preamble's checkpoint, or may leave one.
///
/// `None` after an error, which only a compile that skips nothing reports in full.
pub fn check_reusing(
    preprocessor: &mut Preprocessor,
    transcript: &mut Transcript,
    start: Option<&Start<Checkpoint>>,
    symbols: Symbols,
    dialect: Dialect,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<(Program, Bodies)> {
    let mut checker = Checker::new(dialect, options, diagnostics);
    checker.ast.symbols = symbols;
    checker.body_log = Some(BodyLog::default());
    let mut claimed = start.and_then(|start| Some((start, start.claim()?)));
    transcript.read_all_before(claimed.map_or(0, |(_, end)| end));
    let mut parser = Parser::replaying(preprocessor, transcript);
    if let Some(checkpoint) = start.and_then(Start::checkpoint) {
        checker.resume(checkpoint, &mut parser);
    }
    while checker.diagnostics.error_count() == 0 && checker.check_next_item(&mut parser) {
        let BodyLog { latest, inert, .. } = checker.body_log.as_mut()?;
        for (written, checked) in latest.drain(..) {
            inert.extend(parser.transcript()?.note_inert(written).map(|number| (checked, number)));
        }
        if let Some(position) = parser.position()
            && let Some((start, _)) = claimed.take_if(|(_, end)| position >= *end)
            && start.is_boundary(position)
            && checker.diagnostics.shown().is_empty()
            && let Some(checkpoint) = checker.checkpoint(&mut parser)
        {
            start.keep(checker.ast.symbols.clone(), checkpoint);
        }
    }
    checker.diagnostics.check().ok()?;
    checker.finish();
    checker.diagnostics.check().ok()?;
    let inspected = checker.decls.inout_resources.iter().map(|&(callee, ..)| callee).collect();
    Some((checker.program, Bodies { inert: checker.body_log?.inert, inspected }))
}

impl Bodies {
    /// The inert ones, once the roots are chosen. `None` if the rest of the compile needs a body that was skipped.
    pub fn settle(self, transcript: &Transcript, program: &Program, needs_all: bool) -> Option<Vec<InertBody>> {
        // The warning about these asks whether any function at all calls their owner.
        let is_decorated = |it: &Attributes| attributes!(it, Attribute::VkExtDecorate { .. } => ()).next().is_some();
        let needs_all = needs_all
            || program.functions.values().iter().any(|function| {
                is_decorated(&function.attributes)
                    || function.parameters.iter().any(|parameter| is_decorated(&program[parameter.local].attributes))
            });
        let entries = program.entries.iter().flat_map(|entry| [Some(entry.function), entry.patch_constants]).flatten();
        let mut pending = self.inspected;
        pending.extend(entries.chain(program.exports.iter().copied()));
        pending.extend(program.initializer_calls.iter().map(|call| call.0));
        let (mut seen, mut reached) = (SideTable::new(&program.functions, false), FxHashSet::default());
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut seen[id], true) {
                reached.extend(program[id].body);
                pending.extend(program[id].calls.iter().map(|call| call.0));
            }
        }
        let unreached = self.inert.iter().filter(|(body, _)| !needs_all && !reached.contains(body));
        let unreached: FxHashSet<usize> = unreached.map(|&(_, number)| number).collect();
        transcript.inert_bodies(|number| !unreached.contains(&number))
    }
}

impl Checker<'_> {
    /// Runs `check` on the body `written` of the function `id`, unless it was skipped, and notes whether it is inert.
    pub(super) fn log_body(&mut self, id: FunctionId, written: Id<ast::Stmt>, check: impl FnOnce(&mut Self)) {
        if self.body_log.is_none() {
            return check(self);
        }
        if let ast::StmtKind::Empty = self.ast[written].kind {
            self.program.functions[id].body = Some(self.block_of(&[], self.ast[written].span));
        } else {
            let (changes, first_local) = (self.changes(), self.program.locals.len());
            // The body gives the function its result type, or is checked again for each length of an array.
            let is_open = self.program[id].result.is_error()
                || self.program[id]
                    .parameters
                    .iter()
                    .any(|it| self.program.types.lacks_length(self.program[it.local].ty));
            check(self);
            // Later phases read the attributes of every local.
            let has_attributes =
                self.program.locals.values()[first_local..].iter().any(|it| !it.attributes.list.is_empty());
            if is_open || has_attributes || self.changes() != changes {
                return self.note_change();
            }
        }
        if let (Some(log), Some(checked)) = (&mut self.body_log, self.program[id].body) {
            log.latest.push((written, checked));
        }
    }

    /// Must be called for any change to an earlier declaration that a body can make.
    pub(super) fn note_change(&mut self) {
        if let Some(log) = &mut self.body_log {
            log.changes += 1;
        }
    }

    /// A number that grows with everything that outlasts a body and is no part of it.
    fn changes(&self) -> usize {
        // Spelled out, so that a new field cannot be forgotten.
        let Program {
            types,
            globals,
            blocks,
            functions,
            strings,
            subobjects,
            constants,
            initializer_calls,
            initializer_builtin_calls,
            locals: _,
            exprs: _,
            stmts: _,
            expr_lists: _,
            stmt_lists: _,
            entries: _,
            exports: _,
        } = &self.program;
        let counts = [
            types.count(),
            globals.len(),
            blocks.len(),
            functions.len(),
            strings.len(),
            subobjects.len(),
            constants.len(),
            initializer_calls.len(),
            initializer_builtin_calls.len(),
            self.decls.count(),
            self.templates.count(),
            self.objects.count(),
            self.diagnostics.count(),
            self.body_log.as_ref().map_or(0, |log| log.changes),
        ];
        counts.into_iter().sum()
    }
}
