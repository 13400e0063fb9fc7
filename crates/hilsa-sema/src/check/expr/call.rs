//! Calls: finding what is called, and passing arguments.

use hilsa_core::{Code, Id, LanguageVersion, Number, Span};
use hilsa_syntax::ast::{self, List};
use hilsa_syntax::{Symbol, sym};
use smallvec::SmallVec;

use super::Operands;
use super::overload::Call;
use crate::check::names::{DeclOrder, Entity, GLOBAL, Overload, OverloadsId, PREDECLARED, ScopeId, ScopeKind, Wanted};
use crate::check::{Checked, Checker, Failed, fail};
use crate::{
    Attribute, Expr, ExprId, ExprKind, ExprList, FunctionId, Modifiers, Parameter, SpirvOperand, TemplateArgument,
    Type, TypeId, attributes, builtins,
};

type Candidates = SmallVec<[Overload; 8]>;

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, callee: Id<ast::Expr>, written: List<ast::Expr>, span: Span) -> Checked<ExprId> {
        let value = self.any_call(callee, written, span)?;
        self.observe_call(callee, value);
        Ok(value)
    }

    #[inline(always)]
    fn any_call(&mut self, callee: Id<ast::Expr>, written: List<ast::Expr>, span: Span) -> Checked<ExprId> {
        let object = match self.ast[callee] {
            ast::Expr { kind: ast::ExprKind::Paren(inner), .. } => return self.call(inner, written, span),
            ast::Expr { kind: ast::ExprKind::Member { base, name }, span: name_span } => {
                return self.method_call(base, (name, name_span), written, span);
            }
            ast::Expr { kind: ast::ExprKind::Name(name), span: name_span } => {
                match self.lookup_fast(name) {
                    Some(&Entity::Type(ty)) => return self.construct(ty, written, span),
                    Some(&found @ (Entity::Functions(_) | Entity::Intrinsic(_))) => {
                        return self.named_call(Some(found), name, written, span);
                    }
                    _ => {}
                }
                let found = self.find(name, Wanted::Anything, name_span)?;
                match found.map(|entity| self.apply_arguments(entity, name, name_span)).transpose()? {
                    Some(Entity::Type(ty)) => return self.construct(ty, written, span),
                    found @ (None | Some(Entity::Functions(_) | Entity::Intrinsic(_))) => {
                        return self.named_call(found, name, written, span);
                    }
                    Some(entity) => self.entity_value(entity, name, name_span)?,
                }
            }
            _ => self.expr(callee)?,
        };
        self.call_object(object, written, span)
    }

    /// `object(arguments)`.
    fn call_object(&mut self, object: ExprId, written: List<ast::Expr>, span: Span) -> Checked<ExprId> {
        let mut operands = self.operands(written)?;
        if self.program.types.as_struct(self.program[object].ty).is_none() {
            fail!(
                self,
                Code::NoMatchingFunction,
                span,
                "a value of type {} cannot be called",
                self.show(self.program[object].ty)
            );
        }
        operands.insert(0, object);
        self.operator_call(sym::OPERATOR_CALL, &operands, span)
    }

    #[inline(never)]
    fn named_call(
        &mut self,
        found: Option<Entity>,
        name: ast::Name,
        written: List<ast::Expr>,
        span: Span,
    ) -> Checked<ExprId> {
        let explicit = name.args.map(|written| self.written_arguments(written)).transpose();
        let arguments = self.operands(written);
        // The arguments that a template is given may bring their own functions.
        let may_be_associated = self.context.lacks_arguments && name.qualifier.is_none();
        if found.is_none() && !may_be_associated && (name.qualifier.is_some() || arguments.is_err()) {
            return Err(self.undeclared(name, Wanted::Anything, span));
        }
        let (explicit, arguments) = (explicit?, arguments?);
        let call = Call { name: name.symbol, object: None, explicit: explicit.as_deref(), arguments: &arguments, span };
        let (declared, intrinsic) = match found {
            Some(Entity::Intrinsic(callee)) => (None, Some(callee)),
            Some(Entity::Functions(id)) if self.are_members(id) => {
                return self.call_overloads(&self.visible(id), &call);
            }
            Some(Entity::Functions(id)) => (Some(id), self.hidden_intrinsic(name)),
            _ => (None, None),
        };
        // As in DXC, an intrinsic that takes the arguments wins over any function of its name.
        let refusal = match intrinsic.map(|callee| self.match_builtin(callee, &call)).transpose()? {
            Some(Ok(signature)) => return self.apply_signature(&signature, None, &arguments, span),
            Some(Err(refusal)) => Some(refusal),
            None => None,
        };
        let mut candidates = declared.map(|id| self.visible(id)).unwrap_or_default();
        if name.qualifier.is_none() {
            self.add_associated(&mut candidates, &call);
        }
        match refusal {
            _ if !candidates.is_empty() => self.call_overloads(&candidates, &call),
            Some(refusal) => Err(self.report(*refusal)),
            None => Err(self.undeclared(name, Wanted::Anything, span)),
        }
    }

    fn hidden_intrinsic(&mut self, name: ast::Name) -> Option<builtins::Callee> {
        if name.qualifier.is_some_and(|qualifier| !matches!(self.ast[qualifier], ast::Qualifier::Global)) {
            return None;
        }
        match self.names.builtin(&self.ast.symbols, PREDECLARED, name.symbol)? {
            Entity::Intrinsic(callee) => Some(callee),
            _ => None,
        }
    }

    fn are_members(&self, id: OverloadsId) -> bool {
        let scope = match self.names.overloads[id][0].0 {
            Overload::Function(function) => self.decls.functions[function.index()].declaration.scope,
            Overload::Template(template) => self.templates[template].scope(),
        };
        matches!(self.names.scopes[self.names.owner(scope)].kind, ScopeKind::Record(_))
    }

    fn visible(&self, id: OverloadsId) -> Candidates {
        let last_visible = self.names.last_visible(self.context.scope);
        self.names.overloads[id].iter().filter(|entry| entry.1 <= last_visible).map(|entry| entry.0).collect()
    }

    /// Adds the functions of the namespaces that the arguments' types come from, whenever those were declared.
    fn add_associated(&mut self, candidates: &mut Candidates, call: &Call) {
        let mut namespaces = Vec::new();
        for ty in call.arguments.iter().map(|&id| self.program[id].ty).filter(|ty| ty.numeric().is_none()) {
            self.associated_namespaces(ty, true, &mut namespaces);
        }
        // The built-in templates count as global, which matters only where nothing else is found.
        if candidates.is_empty() {
            namespaces.push(GLOBAL);
        }
        for namespace in namespaces {
            if let Some(Entity::Functions(id)) = self.names.binding(namespace, call.name).map(|binding| binding.entity)
            {
                // Most often this is the list that the candidates came from.
                let (known, found) = (candidates.len(), &self.names.overloads[id]);
                let same = candidates.iter().zip(found).take_while(|(candidate, entry)| **candidate == entry.0).count();
                for &(overload, _) in &found[same..] {
                    if !candidates[same..known].contains(&overload) {
                        candidates.push(overload);
                    }
                }
            }
        }
    }

    fn associated_namespaces(&self, ty: TypeId, with_arguments: bool, namespaces: &mut Vec<ScopeId>) {
        let types = &self.program.types;
        let scope = match types.get(types.innermost(ty)) {
            Type::Enum(id) => Some(self.decls.enum_scopes[id.index()]),
            Type::Struct(id) => {
                let record = &types.structs[id];
                let arguments = record.template_arguments.iter().filter_map(|argument| match argument {
                    TemplateArgument::Type(ty) if with_arguments => Some(*ty),
                    _ => None,
                });
                arguments.chain(record.base).for_each(|ty| self.associated_namespaces(ty, false, namespaces));
                self.decls.record(id).and_then(|record| record.scope)
            }
            _ => None,
        };
        let namespace = scope.map(|scope| self.names.enclosing_namespace(scope));
        namespaces.extend(namespace.filter(|namespace| !namespaces.contains(namespace)));
    }

    #[inline(never)]
    fn method_call(
        &mut self,
        base: Id<ast::Expr>,
        (name, name_span): (ast::Name, Span),
        written: List<ast::Expr>,
        span: Span,
    ) -> Checked<ExprId> {
        let object = self.expr(base).inspect_err(|_| _ = self.operands(written))?;
        let object = self.look_through_buffer(object);
        let ty = self.program[object].ty;
        self.observe_member(ty, name, name_span);
        let entity = match self.program.types.get(ty) {
            Type::Struct(_) => self.struct_member(ty, name, span)?,
            _ => match builtins::find_method(&self.program.types, ty, self.text(name.symbol)) {
                Some(callee) => Entity::Intrinsic(callee),
                None => return Err(self.no_member(ty, name, span)),
            },
        };
        if !matches!(entity, Entity::Functions(_) | Entity::Intrinsic(_)) {
            let member = self.member_value(object, entity, name, span)?;
            return self.call_object(member, written, span);
        }
        let explicit = name.args.map(|written| self.written_arguments(written)).transpose()?;
        let arguments = self.operands(written)?;
        let call = Call {
            name: name.symbol,
            object: Some(object),
            explicit: explicit.as_deref(),
            arguments: &arguments,
            span,
        };
        match entity {
            Entity::Intrinsic(callee) => {
                let signature = self.match_builtin(callee, &call)?.map_err(|refusal| self.report(*refusal))?;
                self.apply_signature(&signature, Some(object), &arguments, span)
            }
            Entity::Functions(id) => self.call_overloads(&self.visible(id), &call),
            _ => unreachable!("other members were handled above"),
        }
    }

    fn member_operator(&mut self, object: ExprId, name: Symbol) -> Option<Entity> {
        let Expr { ty, span, .. } = self.program[object];
        let scope = self.attempt(|this| this.member_scope(ty, span))??;
        self.names.find_in(&self.ast.symbols, scope, name, Wanted::Anything, DeclOrder::MAX)
    }

    pub(super) fn has_operator(&mut self, object: ExprId, name: Symbol) -> bool {
        self.member_operator(object, name).is_some()
    }

    /// An overloaded operator, of the first operand or else of a namespace.
    pub(super) fn operator_call(&mut self, name: Symbol, operands: &[ExprId], span: Span) -> Checked<ExprId> {
        let object = self.look_through_buffer(operands[0]);
        let as_method = Call { name, object: Some(object), explicit: None, arguments: &operands[1..], span };
        let as_function = Call { object: None, arguments: operands, ..as_method };
        let mut free = Candidates::new();
        if self.since(LanguageVersion::V202x) {
            let namespace = self.names.enclosing_namespace(self.context.scope);
            if let Some(Entity::Functions(id)) = self.names.find(&self.ast.symbols, namespace, name, Wanted::Anything) {
                free = self.visible(id);
            }
            self.add_associated(&mut free, &as_function);
        }
        match self.member_operator(object, name) {
            Some(Entity::Broken) => return Err(Failed),
            Some(Entity::Functions(id)) => {
                let members = self.visible(id);
                if free.is_empty() || self.attempt(|this| this.choose_overload(&members, &as_method)).is_some() {
                    return self.call_overloads(&members, &as_method);
                }
            }
            _ if free.is_empty() => {
                fail!(
                    self,
                    Code::NoSuchMember,
                    span,
                    "{} has no `{}`",
                    self.show(self.program[object].ty),
                    self.text(name)
                )
            }
            _ => {}
        }
        self.call_overloads(&free, &as_function)
    }

    fn call_overloads(&mut self, candidates: &[Overload], call: &Call) -> Checked<ExprId> {
        if call.arguments.iter().any(|&id| matches!(self.program[id].kind, ExprKind::String(_))) {
            let arguments: Operands = call.arguments.iter().map(|&id| self.as_characters(id)).collect();
            return self.call_overloads(candidates, &Call { arguments: &arguments, ..*call });
        }
        let function = self.choose_overload(candidates, call)?;
        let function = self.with_array_lengths(function, call.arguments);
        let span = call.span;
        let mut operands = Operands::new();
        if let Some(Type::Struct(owner)) = self.program[function].this.map(|ty| self.program.types.get(ty)) {
            let object = call.object.map_or_else(|| self.implicit_object(call.name, span), Ok)?;
            if !self.decls.functions[function.index()].is_const {
                self.mark_written(object);
            }
            operands.push(self.as_base(object, owner, span)?);
        }
        for index in 0..self.program[function].parameters.len() {
            operands.push(match call.arguments.get(index) {
                Some(&argument) => self.user_argument(function, index, argument)?,
                None => self.default_argument_of(function, index, span)?,
            });
        }
        if let Some((definition, _)) =
            attributes!(self.program[function].attributes, Attribute::VkExtTypeDef { id, opcode } => (*id, *opcode))
                .next()
        {
            return self.define_spirv_type(function, definition, &operands, span);
        }
        self.note_call(function, span)?;
        let result = self.program[function].result;
        if !self.context.unevaluated && result.unqualified() != TypeId::VOID {
            self.require_complete(result, span)?;
        }
        let list = ExprList::new(&mut self.program, &operands);
        let value = self.program.value(ExprKind::Call(function, list), result, span);
        Ok(match call.object {
            Some(object) if self.program[function].this.is_none() => self.after_object(object, value),
            _ => value,
        })
    }

    /// Calling a `vk::ext_type_def` function does nothing but say what a `vk::ext_type` is.
    fn define_spirv_type(
        &mut self,
        function: FunctionId,
        (number, opcode): (u32, u32),
        arguments: &[ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let operand = |(parameter, &argument): (&Parameter, &ExprId)| match self.constant(argument) {
            Some(value) if self.program[parameter.local].attributes.has(Modifiers::VK_EXT_LITERAL) => {
                SpirvOperand::Literal(value)
            }
            Some(value) => SpirvOperand::Constant(value),
            None => SpirvOperand::Type(self.program[argument].ty),
        };
        let operands = self.program[function].parameters.iter().zip(arguments).map(operand).collect();
        let id = self.defined_spirv_type(number.into());
        (self.program.types.spirv[id].opcode, self.program.types.spirv[id].operands) = (opcode, operands);
        self.add_requirements(id, &self.program[function].attributes.clone());
        let nothing = self.program.number(Number::bool(false), TypeId::BOOL, span);
        self.cast(nothing, TypeId::VOID, span)
    }
}
