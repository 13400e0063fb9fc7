//! What can be done only once the whole file is known.

mod calls;
mod entries;
mod exports;
mod uniforms;
mod unsupported;

use super::Checker;
use crate::builtins;

impl Checker<'_> {
    pub(super) fn finish(&mut self) {
        self.instantiate_called_functions();
        if self.halted {
            return;
        }
        self.drop_unwritten_copies();
        self.check_lent_resources();
        if self.targets_spirv() {
            self.warn_of_lost_decorations();
        }
        // After an error, a missing entry point is most likely that error's doing.
        if self.diagnostics.error_count() == 0 {
            let found = self.find_entries();
            self.recover(found);
            self.check_calls();
            self.refuse_union_values();
        }
        if self.diagnostics.error_count() == 0 {
            builtins::check_program(&self.program, &self.dialect, self.options, self.diagnostics);
        }
        // Last, because the checker's own tables know nothing of the copies.
        if self.diagnostics.error_count() == 0 && !self.options.exports.is_empty() {
            let renamed = self.rename_exports();
            self.recover(renamed);
        }
    }
}
