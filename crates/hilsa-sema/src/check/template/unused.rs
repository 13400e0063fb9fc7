//! Function templates that nothing calls, in which mistakes that no arguments could mend are still reported.
//!
//! The body is checked with its template parameters bound as broken names. Whatever uses one fails in silence, as after
//! an earlier error, and so only the rest is judged.

use hilsa_syntax::ast::{DeclKind, TemplateParam};
use rustc_hash::FxHashSet;

use super::{Generic, TemplateKind};
use crate::check::names::{Entity, ScopeKind};
use crate::check::{Checker, Context};

impl Checker<'_> {
    pub fn check_unused_templates(&mut self) {
        let used: FxHashSet<_> =
            self.decls.functions.iter().filter(|info| info.is_scheduled).filter_map(|info| info.template).collect();
        let unused = self
            .templates
            .all
            .iter()
            .filter(|(id, template)| template.kind == TemplateKind::Function && !used.contains(id));
        let unused: Vec<_> = unused.map(|(_, template)| template.primary).collect();
        for generic in unused {
            if self.names.scopes[generic.scope].kind == ScopeKind::Namespace {
                self.check_without_arguments(generic);
            }
        }
    }

    fn check_without_arguments(&mut self, generic: Generic) {
        let DeclKind::Function(function) = self.ast[generic.decl].kind else { return };
        let (parameters, Some(body)) = (self.ast[function].params, self.ast[function].body) else { return };
        let outer = self.parameter_scope(generic);
        for parameter in generic.parameters {
            let TemplateParam { name, span, .. } = self.ast[parameter];
            self.names.bind(outer, name, Entity::Broken, span);
        }
        let scope = self.names.open(ScopeKind::Body, outer);
        let context = Context { lacks_arguments: true, unevaluated: true, ..Context::at(scope) };
        self.within(context, |this| {
            this.in_new_block(|this| {
                // Their types are left unknown, since a signature that fails is no error in a template.
                for parameter in parameters {
                    let (name, span) = (this.ast[parameter].name.symbol, this.ast[parameter].span);
                    this.names.bind(scope, name, Entity::Broken, span);
                }
                this.block_contents(body)
            })
        });
    }
}
