//! What can be done only once the whole file is known.

mod uniforms;
mod unsupported;

use hilsa_syntax::ast;

use super::Checker;
use super::names::ScopeKind;

impl Checker<'_> {
    pub(super) fn finish(&mut self) {
        self.instantiate_called_functions();
        if self.halted {
            return;
        }
        uniforms::drop_unwritten_copies(&mut self.program, &self.decls.writable_copies);
        uniforms::check_inout_resources(&self.program, &self.decls.inout_resources, self.diagnostics);
        if self.target().has_vulkan_extensions {
            unsupported::warn_of_lost_decorations(&self.program, self.diagnostics);
        }
        if self.diagnostics.error_count() == 0 {
            unsupported::refuse_union_values(&self.program, self.diagnostics);
            self.mark_inline_functions();
            self.check_unused_templates();
        }
    }

    fn mark_inline_functions(&mut self) {
        for (function, info) in self.program.functions.values_mut().iter_mut().zip(&self.decls.functions) {
            function.is_inline = info.copy_of.is_some()
                || info.definition.is_some_and(|source| {
                    self.ast[source.written].modifiers.contains(ast::Modifiers::INLINE)
                        || self.names.scopes[source.scope].kind != ScopeKind::Namespace
                });
        }
    }
}
