//! One shader as the front end saw it, and the way from its spans to places in files.

use std::cell::OnceCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;

use hilsa::SourceFile;
use hilsa::inspect::{self, Build, Inspection};
use hilsa_core::{Code, Diagnostic, Severity, Span};
use hilsa_sema::observer::Purpose;
use hilsa_sema::{LocalId, Passing};
use hilsa_syntax::Symbol;
use rustc_hash::FxHashMap;

use crate::commands::Command;
use crate::files::View;
use crate::project::is_at;
use crate::{Error, Place, Result};

pub struct Unit {
    pub command: Arc<Command>,
    pub front: Inspection,
    /// Comes later, and only if the front end found no error.
    pub build: OnceCell<Build>,
    parameters: OnceCell<FxHashMap<LocalId, Passing>>,
    trials: Vec<Arc<SourceFile>>,
    with_all_names: OnceCell<Box<Unit>>,
}

/// Turns a panic of the compiler into a diagnostic.
pub fn catch_bugs<T>(work: impl FnOnce() -> T) -> std::result::Result<T, Vec<Diagnostic>> {
    let message = "internal compiler error; please report it with the output of `hilsa -P`";
    panic::catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| vec![Diagnostic::error(Code::Internal, Span::NONE, message)])
}

impl Unit {
    /// Checks a shader with `trials` in place of the files of their paths.
    pub fn check(
        command: &Arc<Command>,
        trials: Vec<Arc<SourceFile>>,
        purpose: Purpose,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Self> {
        let view = View { trials, ..command.view.clone() };
        let front = catch_bugs(|| inspect::check(&command.options, &view, purpose, is_cancelled).unwrap_or_default())
            .unwrap_or_else(|diagnostics| Inspection { diagnostics, ..Inspection::default() });
        if is_cancelled() {
            return Err(Error::Cancelled);
        }
        let (build, parameters, with_all_names) = Default::default();
        Ok(Self { command: command.clone(), front, build, parameters, trials: view.trials, with_all_names })
    }

    /// The same shader with the names in its unused templates too. That takes a check of its own, when first asked for.
    pub fn with_all_names(&self, is_cancelled: &dyn Fn() -> bool) -> Result<&Self> {
        if self.front.observations.has_templates && self.with_all_names.get().is_none() {
            let unit = Self::check(&self.command, self.trials.clone(), Purpose::AllNames, is_cancelled)?;
            self.with_all_names.get_or_init(|| Box::new(unit));
        }
        // Made-up arguments may have run into a limit.
        Ok(self.with_all_names.get().filter(|unit| unit.front.observations.has_trials).map_or(self, Box::as_ref))
    }

    /// This one, unless only the other knows the word.
    pub fn that_knows(&self, word: &Place, is_cancelled: &dyn Fn() -> bool) -> Result<&Self> {
        let may_be_in_template =
            self.meanings_at(word).is_empty() && word.file.text()[..word.range.start as usize].contains("template");
        let other = if may_be_in_template { self.with_all_names(is_cancelled)? } else { self };
        Ok(if may_be_in_template && !other.meanings_at(word).is_empty() { other } else { self })
    }

    /// This one, unless the file has templates.
    pub fn that_knows_file(&self, file: &SourceFile, is_cancelled: &dyn Fn() -> bool) -> Result<&Self> {
        if file.text().contains("template") { self.with_all_names(is_cancelled) } else { Ok(self) }
    }

    /// Where the first inclusion of a file starts in the source map.
    pub fn start_of(&self, path: &Path) -> Option<u32> {
        self.front.sources.inclusions().find(|(file, _)| is_at(file, path)).map(|(_, start)| start)
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.command.input == path || self.start_of(path).is_some()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.front.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn text(&self, name: Symbol) -> &str {
        &self.front.observations.symbols[name]
    }

    /// How a local is passed, if it is a parameter.
    pub fn passing(&self, local: LocalId) -> Option<Passing> {
        let all = || self.front.program.functions.values().iter().flat_map(|function| &function.parameters);
        self.parameters.get_or_init(|| all().map(|it| (it.local, it.passing)).collect()).get(&local).copied()
    }

    /// Where a span lies, or the outermost call of the macro that it comes from.
    pub fn place(&self, span: Span) -> Option<Place> {
        let span = self.front.sources.in_file(span);
        let (file, base) = self.front.sources.file_at(span.start)?;
        let start = span.start - base;
        let end = Some(span.end - base).filter(|&end| file.text().is_char_boundary(end as usize)).unwrap_or(start);
        file.text().is_char_boundary(start as usize).then(|| Place::new(file, start..end))
    }

    /// Where the name at the end of a node is written. One that `##` made is written nowhere, and stands with no length
    /// at the call of its macro.
    pub fn place_of_name(&self, name: Symbol, node: Span) -> Option<Place> {
        let Inspection { sources, trace, .. } = &self.front;
        let (text, end) = (self.text(name), trace.name_end(name, node));
        if trace.is_pasted(end) {
            let call = self.place(Span { start: end - 1, end })?;
            return Some(Place::new(&call.file, call.range.start..call.range.start));
        }
        let start = (sources.spelling(end.checked_sub(1)?) + 1).checked_sub(text.len() as u32)?;
        let (file, base) = sources.file_at(start)?;
        let is_there = file.text().get((start - base) as usize..)?.starts_with(text);
        is_there.then(|| Place::new(file, start - base..start - base + text.len() as u32))
    }
}
