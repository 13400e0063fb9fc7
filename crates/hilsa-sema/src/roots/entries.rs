//! Which functions are entry points, and which a library exports.

use hilsa_core::{Code, Diagnostic, Reported, Span, Stage};

use super::Selector;
use crate::suggest::suggest;
use crate::{Attribute, Attributes, EntryPoint, Function, FunctionId, Modifiers, attributes, builtins};

impl Selector<'_> {
    pub(super) fn defined_functions(&self) -> impl DoubleEndedIterator<Item = (FunctionId, &Function)> {
        self.program.functions.iter().filter(|(_, function)| function.body.is_some())
    }

    fn functions_named(&self, name: &str) -> Vec<FunctionId> {
        self.declared_as(name).filter(|&id| self.program[id].body.is_some()).collect()
    }

    fn declared_as(&self, name: &str) -> impl Iterator<Item = FunctionId> {
        let (scope, base) = name.rsplit_once("::").map_or((None, name), |(scope, base)| (Some(scope), base));
        let is_named =
            move |function: &Function| *function.name.base == *base && function.name.scope.as_deref() == scope;
        self.program.functions.iter().filter(move |(_, function)| is_named(function)).map(|(id, _)| id)
    }

    pub(super) fn find_entries(&mut self) -> Result<(), Reported> {
        match (self.dialect.stage, &self.options.entry) {
            (Some(_), name) if self.options.entry_is_optional && self.functions_named(name).is_empty() => Ok(()),
            (Some(stage), name) => {
                let function = self.entry_named(name)?;
                self.add_entry(function, stage)
            }
            (None, _) => {
                for id in self.defined_functions().map(|(id, _)| id).collect::<Vec<_>>() {
                    match attributes!(self.program[id].attributes, Attribute::Shader(stage) => *stage).next() {
                        _ if !self.options.exports.is_empty() && !self.is_listed_for_export(id) => {}
                        Some((stage, _)) => self.add_entry(id, stage)?,
                        None if !self.options.export_shaders_only && self.is_exported(id) => {
                            self.program.exports.push(id)
                        }
                        None => {}
                    }
                }
                Ok(())
            }
        }
    }

    /// As in DXC, `-default-linkage` means nothing to SPIR-V.
    pub(super) fn exports_by_default(&self) -> bool {
        self.options.export_by_default && builtins::can_import(&self.dialect)
    }

    fn is_exported(&self, id: FunctionId) -> bool {
        let function = &self.program[id];
        let is_generic = function
            .parameters
            .iter()
            .any(|parameter| self.program.types.lacks_length(self.program[parameter.local].ty));
        let is_wanted = self.exports_by_default() || self.is_listed_for_export(id);
        function.attributes.has(Modifiers::EXPORT)
            || (is_wanted && !function.is_inline && !is_generic && !function.attributes.has(Modifiers::STATIC))
    }

    fn entry_named(&mut self, name: &str) -> Result<FunctionId, Reported> {
        let error = match *self.functions_named(name) {
            [only] => return Ok(only),
            [] => {
                let error = Diagnostic::error(
                    Code::InvalidEntryPoint,
                    Span::NONE,
                    format!("the entry point `{name}` is not defined"),
                );
                suggest(error, name, self.defined_functions().map(|(_, function)| &*function.name.base))
            }
            [first, second, ..] => Diagnostic::error(
                Code::InvalidEntryPoint,
                self.program[second].span,
                format!("the entry point `{name}` is overloaded"),
            )
            .related(self.program[first].span, "also defined here"),
        };
        Err(self.diagnostics.fail(error))
    }

    fn add_entry(&mut self, function: FunctionId, stage: Stage) -> Result<(), Reported> {
        let mut named = attributes!(self.program[function].attributes, Attribute::PatchConstantFunction(name) => name);
        let patch_constants = match named.next_back().filter(|_| stage == Stage::Hull) {
            Some((name, span)) => match self.patch_constant_function(name) {
                Some(found) => Some(found),
                None => {
                    return Err(self.diagnostics.error(
                        Code::InvalidEntryPoint,
                        span,
                        format!("the patch constant function `{name}` is not defined"),
                    ));
                }
            },
            None => None,
        };
        if let Some(other) =
            patch_constants.filter(|&other| self.reaches(function, other) || self.reaches(other, function))
        {
            let (entry, other) = (&self.program[function], &self.program[other].name);
            return Err(self.diagnostics.error(
                Code::Recursion,
                entry.span,
                format!(
                    "the hull shader `{}` and its patch constant function `{other}` cannot call each other",
                    entry.name
                ),
            ));
        }
        self.program.entries.push(EntryPoint { function, stage, patch_constants });
        Ok(())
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
        let chosen = self.declared_as(name).filter(gives_factors).last().or_else(|| self.functions_named(name).pop());
        chosen.filter(|&id| self.program[id].body.is_some())
    }
}
