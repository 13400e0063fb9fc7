//! For an editor, checks the templates that the shader does not use, with made-up arguments.
//!
//! What depends on those fails, but every other name is looked up as in a real instance. The diagnostics and the program
//! are then of no use.

use hilsa_core::{Number, Span};
use hilsa_syntax::ast::{TemplateParam, TemplateParamKind};
use rustc_hash::FxHashSet;

use crate::check::Checker;
use crate::check::names::{Entity, GLOBAL, ScopeKind};
use crate::check::template::{Arguments, TemplateId, TemplateKind};
use crate::{Name, TemplateArgument, Type, TypeId};

impl Checker<'_> {
    pub fn has_templates(&self) -> bool {
        !self.templates.all.is_empty()
    }

    pub fn try_unused_templates(&mut self) {
        let (opaque, mut done) = (self.opaque_struct(), 0);
        // The first round declares the member templates that the second tries.
        for _ in 0..2 {
            let used: FxHashSet<_> =
                self.decls.functions.iter().filter(|it| it.is_scheduled).filter_map(|it| it.template).collect();
            for id in self.templates.all.ids().skip(std::mem::replace(&mut done, self.templates.all.len())) {
                if !used.contains(&id) && self.templates[id].completed.is_empty() {
                    // Such types as `vector<T, 3>` need a number.
                    self.try_template(id, opaque).or_else(|| self.try_template(id, TypeId::FLOAT));
                }
            }
            for function in self.program.functions.ids() {
                // It puts the body in line, if that has not been checked.
                _ = self.attempt(|this| this.note_call(function, Span::NONE));
            }
            self.instantiate_called_functions();
        }
    }

    /// A type of which nothing is known.
    fn opaque_struct(&mut self) -> TypeId {
        let id = self.new_record(Name::default(), Span::NONE);
        self.program.types.structs[id].is_complete = true;
        self.decls.record_mut(id).scope = Some(self.names.open(ScopeKind::Record(id), GLOBAL));
        self.program.types.intern(Type::Struct(id))
    }

    /// Succeeds if the instance with `ty` for each type could be declared without a mistake.
    fn try_template(&mut self, id: TemplateId, ty: TypeId) -> Option<()> {
        let argument = |parameter: &TemplateParam| match parameter.kind {
            TemplateParamKind::Type { .. } => Some(TemplateArgument::Type(ty)),
            TemplateParamKind::Value { .. } => Some(TemplateArgument::Value(Number::u32(2))),
            TemplateParamKind::Template { .. } => None,
        };
        let (template, errors) = (&self.templates[id], self.diagnostics.error_count());
        let arguments =
            self.ast.slice(template.primary.parameters).iter().map(argument).collect::<Option<Arguments>>()?;
        if template.kind == TemplateKind::Function {
            return self.deduce_function(id, &arguments, &[], Span::NONE).map(drop);
        }
        if let Entity::Type(instance) = self.attempt(|this| this.instantiate(id, arguments, Span::NONE))? {
            self.attempt(|this| this.complete(instance, Span::NONE))?;
        }
        (errors == self.diagnostics.error_count()).then_some(())
    }
}
