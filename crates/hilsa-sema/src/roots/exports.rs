//! `-exports`: which functions a library offers, and under which names.

use hilsa_core::{Code, Reported, Span};
use rustc_hash::FxHashSet;

use super::Selector;
use crate::{EntryPoint, Function, FunctionId};

impl Selector<'_> {
    /// Whether the command line names a function. All overloads in all namespaces go by one name.
    pub(super) fn is_listed_for_export(&self, id: FunctionId) -> bool {
        self.options.exports.iter().any(|(_, source)| *source == *self.program[id].name.base)
    }

    /// Replaces the entry points and exports by one copy for each name under which the command line lists them.
    pub(super) fn rename_exports(&mut self) -> Result<(), Reported> {
        let (entries, exports) = (std::mem::take(&mut self.program.entries), std::mem::take(&mut self.program.exports));
        let mut names = FxHashSet::default();
        for (name, source) in &self.options.exports {
            if !names.insert(name) {
                return Err(self.diagnostics.error(
                    Code::InvalidExport,
                    Span::NONE,
                    format!("`-exports` gives the name `{name}` twice"),
                ));
            }
            let before = self.program.functions.len();
            for &entry in &entries {
                let copy = self.renamed(entry.function, source, name);
                self.program.entries.extend(copy.map(|function| EntryPoint { function, ..entry }));
            }
            for &export in &exports {
                let copy = self.renamed(export, source, name);
                self.program.exports.extend(copy);
            }
            if self.program.functions.len() == before {
                return Err(self.diagnostics.error(
                    Code::InvalidExport,
                    Span::NONE,
                    format!("`-exports` names `{source}`, which is not defined"),
                ));
            }
        }
        Ok(())
    }

    /// A function that shares the body of `id`, if that is called `source`.
    fn renamed(&mut self, id: FunctionId, source: &str, name: &str) -> Option<FunctionId> {
        let mut copy: Function = Some(&self.program[id]).filter(|function| *function.name.base == *source)?.clone();
        copy.name.base = name.into();
        Some(self.program.functions.push(copy))
    }
}
