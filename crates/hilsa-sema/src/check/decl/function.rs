//! Declaring functions and methods.

use std::mem::discriminant;

use hilsa_core::{Code, Diagnostic, Id, LanguageVersion, Span};
use hilsa_syntax::ast::{self, Modifiers as Keywords, TypeKind};
use hilsa_syntax::sym;
use smallvec::SmallVec;

use super::modifiers::Place;
use crate::check::attribute::Sites;
use crate::check::names::{DeclOrder, Entity, Overload, ScopeId, ScopeKind};
use crate::check::template::TemplateId;
use crate::check::{Checked, Checker, Context, Failed, fail};
use crate::{Attribute, Function, FunctionId, Modifiers, Parameter, Passing, Type, TypeId, warnings};

/// A declaration, and the scope that gives its names their meaning.
#[derive(Clone, Copy)]
pub struct Source {
    pub written: Id<ast::Function>,
    pub scope: ScopeId,
    pub order: DeclOrder,
}

#[derive(Clone, Copy)]
pub struct FunctionInfo {
    /// The declaration that gives the default arguments.
    pub declaration: Source,
    pub definition: Option<Source>,
    pub template: Option<TemplateId>,
    /// The function whose arrays this one gives a length.
    pub copy_of: Option<FunctionId>,
    /// How many arguments a call must give.
    pub required: usize,
    pub is_const: bool,
    /// Whether the body has been checked, or is in line for that.
    pub is_scheduled: bool,
}

impl Checker<'_> {
    pub(super) fn function_decl(&mut self, id: Id<ast::Function>) -> Checked<()> {
        let ast::Function { name, span, .. } = self.ast[id];
        if name.args.is_some() {
            fail!(self, Code::InvalidSpecialization, span, "a specialisation needs `template<>` before it");
        }
        let scope = self.declaring_scope(name, span)?;
        self.within(Context { block: None, ..Context::at(scope) }, |this| {
            let function = this.check_operator(id).and_then(|()| this.signature(id)).inspect_err(|_| {
                this.names.bind(this.owner(), name.symbol, Entity::Broken, span);
            })?;
            let function = match this.earlier_declaration(&function, id)? {
                Some(earlier) => this.redeclare(earlier, function, id)?,
                None if name.qualifier.is_some() => {
                    fail!(
                        this,
                        Code::UndeclaredName,
                        span,
                        "no function `{}` with these parameters was declared there",
                        function.name
                    )
                }
                None => {
                    let function = this.new_function(function, id, None);
                    this.declare_overload(name.symbol, Overload::Function(function), span)?;
                    function
                }
            };
            this.define(function, id);
            Ok(())
        })
    }

    pub fn check_operator(&mut self, id: Id<ast::Function>) -> Checked<()> {
        let ast::Function { name, span, params, .. } = self.ast[id];
        if !(sym::OPERATOR_ADD..=sym::OPERATOR_CONVERSION).contains(&name.symbol) {
            return Ok(());
        }
        let is_member = matches!(self.names.scopes[self.owner()].kind, ScopeKind::Record(_));
        let operands = params.len() + usize::from(is_member);
        let takes_operands = match name.symbol {
            sym::OPERATOR_CONVERSION => fail!(self, Code::NotInHlsl, span, "HLSL has no conversion operators"),
            sym::OPERATOR_CALL => true,
            sym::OPERATOR_ADD | sym::OPERATOR_SUB | sym::OPERATOR_MUL => matches!(operands, 1 | 2),
            sym::OPERATOR_NOT | sym::OPERATOR_BIT_NOT => operands == 1,
            _ => operands == 2,
        };
        if !is_member && !self.since(LanguageVersion::V202x) {
            fail!(self, Code::MisplacedDeclaration, span, "`{}` must be a member of a struct", self.text(name.symbol));
        } else if !takes_operands {
            fail!(self, Code::InvalidFunction, span, "`{}` cannot have {operands} operand(s)", self.text(name.symbol));
        }
        Ok(())
    }

    /// All of a function but its body.
    fn signature(&mut self, id: Id<ast::Function>) -> Checked<Function> {
        let written = self.ast[id];
        self.check_modifiers(written.modifiers, Place::Function, written.span)?;
        let result = match self.ast[written.result].kind {
            // The first `return` replaces it.
            TypeKind::Auto => Ok(TypeId::ERROR),
            TypeKind::Record(_) | TypeKind::Enum(_) => {
                Err(self.error(Code::MisplacedDeclaration, written.span, "a result type cannot be defined here"))
            }
            _ => self.declaration_type(written.result),
        };
        // All are checked even if one fails, since their errors are independent.
        let parameters: SmallVec<_> = written.params.iter().filter_map(|id| self.parameter(id).ok()).collect();
        if parameters.len() < written.params.len() {
            return Err(Failed);
        }
        let (modifiers, result) = self.recorded_modifiers(written.modifiers, result?, written.span)?;
        if result.unqualified() == TypeId::STRING {
            fail!(self, Code::InvalidFunction, written.span, "a function cannot return a string");
        }
        let mut attributes = self.attributes(written.attributes, Sites::FUNCTION);
        attributes.modifiers |= modifiers;
        self.annotate(&mut attributes, written.annotations, Sites::FUNCTION);
        let takes_shared =
            self.ast.slice(written.params).iter().any(|parameter| parameter.modifiers.contains(Keywords::GROUPSHARED));
        if takes_shared && attributes.has(Modifiers::EXPORT | Modifiers::NO_INLINE) {
            fail!(
                self,
                Code::InvalidFunction,
                written.span,
                "a function with a `groupshared` parameter must be inlined"
            );
        }
        if attributes.has(Modifiers::EXPORT)
            && parameters
                .iter()
                .any(|parameter: &Parameter| self.program.types.lacks_length(self.program[parameter.local].ty))
        {
            fail!(
                self,
                Code::MissingArrayLength,
                written.span,
                "the array parameters of an exported function need a length"
            );
        }
        let this = match self.names.scopes[self.owner()].kind {
            ScopeKind::Record(record) if !written.modifiers.contains(Keywords::STATIC) => {
                Some(self.program.types.intern(Type::Struct(record)))
            }
            _ if written.is_const => {
                fail!(self, Code::InvalidModifier, written.span, "only a method that is not static can be `const`")
            }
            _ => None,
        };
        Ok(Function {
            is_inline: false,
            name: self.qualified_name(written.name.symbol),
            span: written.span,
            template_arguments: Box::default(),
            this,
            parameters,
            result,
            attributes,
            body: None,
            calls: SmallVec::new(),
            builtin_calls: SmallVec::new(),
        })
    }

    fn parameter(&mut self, id: Id<ast::Variable>) -> Checked<Parameter> {
        let mut variable = self.declarator(id, Place::Parameter)?;
        let ast::Variable { modifiers: keywords, span, .. } = variable.written;
        let passing = match (keywords.contains(Keywords::IN), keywords.contains(Keywords::OUT)) {
            _ if keywords.contains(Keywords::GROUPSHARED) => Passing::Reference,
            _ if variable.attributes.has(Modifiers::VK_EXT_REFERENCE) => Passing::Reference,
            (true, true) => Passing::InOut,
            (false, true) => Passing::Out,
            _ => Passing::In,
        };
        match self.program.types.get(variable.ty) {
            Type::Void => fail!(self, Code::InvalidFunction, span, "a parameter cannot have the type `void`"),
            Type::Array(..)
                if self.program.types.lacks_length(variable.ty)
                    && !matches!(self.ast[variable.written.ty].kind, TypeKind::Array { .. }) =>
            {
                fail!(self, Code::MissingArrayLength, span, "an array parameter whose type is an alias needs a length")
            }
            Type::Stream(..) if passing != Passing::InOut => {
                fail!(self, Code::InvalidFunction, span, "a stream parameter must be `inout`")
            }
            Type::Patch { .. } if passing != Passing::In => {
                fail!(self, Code::InvalidFunction, span, "a patch cannot be an output")
            }
            _ => {}
        }
        if let Some(default) = variable.written.init.map(|init| self.ast[init])
            && matches!(default.kind, ast::ExprKind::InitList(_))
            && !self.since(LanguageVersion::V202x)
        {
            fail!(
                self,
                Code::LanguageVersion,
                default.span,
                "a default argument in braces needs HLSL 202x; use a constructor"
            );
        }
        let role = keywords & Keywords::MESH;
        let (needed, keyword) = if role == Keywords::PAYLOAD { (Keywords::IN, "in") } else { (Keywords::OUT, "out") };
        if !role.is_empty() && !keywords.contains(needed) {
            fail!(self, Code::InvalidFunction, span, "a `{}` parameter must be marked `{keyword}`", role.spelling());
        }
        Ok(Parameter { local: self.new_local(&mut variable), passing })
    }

    fn new_function(
        &mut self,
        function: Function,
        written: Id<ast::Function>,
        template: Option<TemplateId>,
    ) -> FunctionId {
        let required = self.required_arguments(written);
        self.decls.functions.push(FunctionInfo {
            declaration: self.source(written),
            definition: None,
            template,
            copy_of: None,
            required,
            is_const: self.ast[written].is_const,
            is_scheduled: false,
        });
        self.program.functions.push(function)
    }

    pub(super) fn source(&self, written: Id<ast::Function>) -> Source {
        Source { written, scope: self.context.scope, order: self.names.current_order }
    }

    fn required_arguments(&mut self, written: Id<ast::Function>) -> usize {
        let parameters = self.ast.slice(self.ast[written].params);
        let required = parameters.iter().rposition(|parameter| parameter.init.is_none()).map_or(0, |last| last + 1);
        if parameters[..required].iter().any(|parameter| parameter.init.is_some()) {
            let span = parameters[required - 1].span;
            self.error(Code::InvalidFunction, span, "a parameter after one with a default argument needs one too");
        }
        required
    }

    /// An instance of a function template, in the scope of its arguments. Its body waits for a call.
    pub fn function_instance(&mut self, written: Id<ast::Function>, template: TemplateId) -> Checked<FunctionId> {
        let function = self.signature(written)?;
        Ok(self.new_function(function, written, Some(template)))
    }

    /// Gives an instance the body of an explicit specialisation.
    pub fn define_specialization(&mut self, instance: FunctionId, written: Id<ast::Function>) -> Checked<()> {
        let function = self.signature(written)?;
        self.redeclare(instance, function, written)?;
        self.define(instance, written);
        Ok(())
    }

    /// The function of the current scope that has the same name and parameters.
    fn earlier_declaration(&mut self, function: &Function, id: Id<ast::Function>) -> Checked<Option<FunctionId>> {
        let written = self.ast[id];
        for overload in self.own_overloads(written.name.symbol) {
            let Overload::Function(other) = overload else { continue };
            let (info, earlier) = (&self.decls.functions[other.index()], &self.program[other]);
            let ty = |parameter: &Parameter| self.program[parameter.local].ty.unqualified();
            if info.is_const != written.is_const
                || self.names.owner(info.declaration.scope) != self.owner()
                || !earlier.parameters.iter().map(ty).eq(function.parameters.iter().map(ty))
            {
                continue;
            }
            let mut passings = earlier.parameters.iter().zip(&function.parameters).map(|(a, b)| (a.passing, b.passing));
            if passings.clone().all(|(a, b)| a == b) {
                return Ok(Some(other));
            }
            if passings.all(|pair| {
                matches!(pair, (Passing::Out, Passing::InOut) | (Passing::InOut, Passing::Out)) || pair.0 == pair.1
            }) {
                let message = format!("this `{}` differs from another only in `out` and `inout`", function.name);
                let warning = Diagnostic::warning(warnings::OUTPUT_OVERLOAD, written.span, message);
                self.report(warning.related(earlier.span, "the other one"));
            }
        }
        Ok(None)
    }

    fn redeclare(&mut self, id: FunctionId, mut new: Function, written: Id<ast::Function>) -> Checked<FunctionId> {
        let ast::Function { name, span, body, .. } = self.ast[written];
        let (info, earlier): (_, Span) = (self.decls.functions[id.index()], self.program[id].span);
        if self.program[id].result.unqualified() != new.result.unqualified() && !new.result.is_error() {
            let error = Diagnostic::error(
                Code::Redefinition,
                span,
                format!("`{}` differs from another only in its result", new.name),
            );
            return Err(self.report(error.related(earlier, "the other one")));
        }
        if let Some(definition) = info.definition.filter(|_| body.is_some()) {
            // A member of a template may be defined anew for one instance, and that definition stays.
            match (self.is_in_template(definition.scope), self.is_in_template(self.context.scope)) {
                (true, false) => self.decls.functions[id.index()].is_scheduled = false,
                (false, true) => return Ok(id),
                _ => return Err(self.redefinition(name.symbol, span, earlier)),
            }
        }
        let required = self.required_arguments(written);
        if required < info.required {
            let declaration = self.source(written);
            let info = &mut self.decls.functions[id.index()];
            (info.declaration, info.required) = (declaration, required);
        }
        if body.is_some() {
            for (old, new) in self.program.functions[id].parameters.iter().zip(&new.parameters) {
                if self.program.locals[new.local].attributes.list.is_empty() {
                    self.program.locals[new.local].attributes.list =
                        self.program.locals[old.local].attributes.list.clone();
                }
            }
            (self.program.functions[id].parameters, self.program.functions[id].span) = (new.parameters, span);
        }
        let attributes = &mut self.program.functions[id].attributes;
        if info.definition.is_some() && body.is_none() {
            // It is too late to add anything, but not to contradict.
            let is_known =
                |later: &Attribute| attributes.list.iter().any(|it| discriminant(&it.0) == discriminant(later));
            new.attributes.list.retain(|it| is_known(&it.0) && !matches!(it.0, Attribute::Semantic(_)));
        }
        attributes.modifiers |= new.attributes.modifiers;
        attributes.list.append(&mut new.attributes.list);
        Ok(id)
    }

    pub fn is_in_template(&self, scope: ScopeId) -> bool {
        self.names.scopes[scope].last_visible.is_some()
    }
}
