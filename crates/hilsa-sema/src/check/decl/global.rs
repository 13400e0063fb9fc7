//! Variables that outlive a call: globals, static members and static locals.

use hilsa_core::{Code, Diagnostic, Id, Span, feature};
use hilsa_syntax::ast::{self, Modifiers as Keywords};

use super::modifiers::Place;
use super::variable::Declarator;
use crate::check::names::{Entity, GLOBAL, PREDECLARED, ScopeKind};
use crate::check::{Checked, Checker, fail};
use crate::{
    Attribute, Attributes, Category, ExprId, ExprKind, Global, GlobalId, Modifiers, Shape, StmtKind, Storage, Type,
    TypeId, attributes, warnings,
};

impl Checker<'_> {
    pub(super) fn global_decl(&mut self, id: Id<ast::Variable>) -> Checked<()> {
        let ast::Variable { name, span, .. } = self.ast[id];
        if name.qualifier.is_some() {
            let scope = self.declaring_scope(name, span)?;
            return self.in_scope(scope, |this| this.define_declared(id));
        }
        self.or_broken(id, |this| {
            let in_struct = matches!(this.names.scopes[this.owner()].kind, ScopeKind::Record(_));
            let mut variable = this.declarator(id, if in_struct { Place::StaticMember } else { Place::Global })?;
            match this.program.types.get(variable.ty) {
                Type::String => return this.string_decl(&variable.written),
                Type::Subobject(kind) => return this.subobject_decl(&variable.written, kind),
                // A static member may have the type of the struct that is still being defined.
                _ if in_struct && variable.written.init.is_none() => _ = this.complete(variable.ty, span)?,
                _ => this.require_complete(variable.ty, span)?,
            }
            if this.dialect.model >= feature::DYNAMIC_RESOURCES.model
                && this.owner() == GLOBAL
                && let Some(Entity::Heap { .. }) = this.names.builtin(&this.ast.symbols, PREDECLARED, name.symbol)
            {
                fail!(
                    this,
                    Code::Redefinition,
                    span,
                    "`{}` is built in from shader model 6.6 on",
                    this.text(name.symbol)
                );
            }
            if this.repeats_extern(&variable) {
                return Ok(());
            }
            let global = this.new_global(&mut variable);
            if let Some(block) = this.context.block.filter(|_| !in_struct) {
                this.program.blocks[block].members.push(global);
                this.program.globals[global].block = Some(block);
            }
            this.declare(name.symbol, Entity::Global(global), span)?;
            this.define_global(global, variable)
        })
    }

    fn repeats_extern(&self, variable: &Declarator) -> bool {
        let earlier = self.names.binding(self.owner(), variable.written.name.symbol).map(|binding| binding.entity);
        variable.written.modifiers.contains(Keywords::EXTERN)
            && matches!(earlier, Some(Entity::Global(id)) if self.program[id].ty == variable.ty)
    }

    fn new_global(&mut self, variable: &mut Declarator) -> GlobalId {
        let storage = match variable.written.modifiers {
            keywords if keywords.contains(Keywords::GROUPSHARED) => Storage::GroupShared,
            keywords if keywords.intersects(Keywords::STATIC | Keywords::CONSTEXPR) => Storage::Static,
            _ if variable.attributes.storage_class().is_some() => Storage::Static,
            _ => Storage::Uniform,
        };
        // As in DXC, a patch that the host provides is an array among the constants.
        if let (Type::Patch { element, count, .. }, Storage::Uniform) = (self.program.types.get(variable.ty), storage) {
            variable.ty = self.program.types.array(element, count);
        }
        self.program.globals.push(Global {
            name: self.qualified_name(variable.written.name.symbol),
            span: variable.written.span,
            ty: variable.ty,
            storage,
            block: None,
            attributes: std::mem::take(&mut variable.attributes),
            initializer: None,
            is_written: false,
        })
    }

    /// `const float S::x = 1;`
    fn define_declared(&mut self, id: Id<ast::Variable>) -> Checked<()> {
        let variable = self.declarator(id, Place::Global)?;
        let ast::Variable { name, span, init, .. } = variable.written;
        let Some(Entity::Global(global)) = self.names.binding(self.owner(), name.symbol).map(|binding| binding.entity)
        else {
            fail!(
                self,
                Code::UndeclaredName,
                span,
                "no static member or variable `{}` was declared there",
                self.text(name.symbol)
            )
        };
        let Global { ty, span: earlier, initializer, .. } = self.program[global];
        if self.program.types.innermost(ty).unqualified() != self.program.types.innermost(variable.ty).unqualified() {
            fail!(
                self,
                Code::Redefinition,
                span,
                "`{}` was declared with the type {}",
                self.text(name.symbol),
                self.show(ty)
            );
        } else if initializer.is_some() && init.is_some() {
            return Err(self.redefinition(name.symbol, span, earlier));
        }
        self.require_complete(variable.ty, span)?;
        if init.is_some() { self.define_global(global, variable) } else { Ok(()) }
    }

    /// An instance of a variable template.
    pub fn variable_instance(&mut self, id: Id<ast::Variable>) -> Checked<GlobalId> {
        let mut variable = self.declarator(id, Place::Global)?;
        self.require_complete(variable.ty, variable.written.span)?;
        variable.written.modifiers |= Keywords::STATIC;
        let global = self.new_global(&mut variable);
        self.define_global(global, variable).map(|()| global)
    }

    pub(super) fn static_local(&mut self, mut variable: Declarator) -> Checked<Option<StmtKind>> {
        let global = self.new_global(&mut variable);
        self.declare(variable.written.name.symbol, Entity::Global(global), variable.written.span)?;
        self.define_global(global, variable)?;
        let is_lazy = self.program[global]
            .initializer
            .is_some_and(|value| self.constants.evaluate(&self.program, value).is_none());
        if is_lazy {
            self.program.globals[global].storage = Storage::LazyStatic;
        }
        Ok(is_lazy.then_some(StmtKind::InitializeOnce(global)))
    }

    fn define_global(&mut self, id: GlobalId, mut variable: Declarator) -> Checked<()> {
        let value = self.initialize(&mut variable)?;
        let span = variable.written.span;
        self.program.globals[id].ty = variable.ty;
        if self.specialization_constant(id, value)? {
            return Ok(());
        }
        match self.program[id].storage {
            _ if value.is_some() && self.program[id].attributes.storage_class().is_some() => {
                fail!(
                    self,
                    Code::InvalidAttribute,
                    span,
                    "a variable with `vk::ext_storage_class` cannot have an initializer"
                )
            }
            Storage::Uniform => return self.define_uniform(id, &variable),
            Storage::GroupShared
                if self.program.types.is_intangible(variable.ty) && !self.is_spirv_object(variable.ty) =>
            {
                fail!(self, Code::InvalidModifier, span, "{} cannot be `groupshared`", self.show(variable.ty))
            }
            Storage::Static if self.holds_hit_object(variable.ty) => {
                fail!(self, Code::InvalidResourceUse, span, "a `dx::HitObject` cannot be kept in a `static` variable")
            }
            Storage::GroupShared if value.is_some() => {
                self.warn(
                    warnings::IGNORED_INITIALIZER,
                    span,
                    "the initializer of a `groupshared` variable is ignored",
                );
            }
            _ => {
                self.program.globals[id].initializer = value;
                if let Some(value) = value.filter(|&value| self.may_be_constant(variable.ty, value)) {
                    self.constants.globals.insert(id, value);
                    self.list_constant(id);
                }
            }
        }
        let is_member = matches!(self.names.scopes[self.owner()].kind, ScopeKind::Record(_));
        if is_member && value.is_none() { Ok(()) } else { self.check_storable(&variable) }
    }

    fn holds_hit_object(&self, ty: TypeId) -> bool {
        let types = &self.program.types;
        types.is_intangible(ty) && types.find_within(ty, |kind| kind == Type::HitObject).is_some()
    }

    fn is_spirv_object(&self, ty: TypeId) -> bool {
        matches!(self.program.types.get(self.program.types.innermost(ty)), Type::Spirv(_))
    }

    fn define_uniform(&mut self, id: GlobalId, variable: &Declarator) -> Checked<()> {
        let ast::Variable { name, span, init, .. } = variable.written;
        let is_intangible = self.program.types.is_intangible(variable.ty);
        if init.is_some() {
            let message = format!("the host provides `{}`, so its initializer is ignored", self.text(name.symbol));
            let warning = Diagnostic::warning(warnings::IGNORED_INITIALIZER, span, message);
            self.report(warning.help("declare it `static const` to make it a constant"));
        }
        self.refuse_thread_objects(variable.ty, span)?;
        if !is_intangible {
            self.refuse_long_vectors(variable.ty, "a constant buffer", span)?;
        }
        let (types, element) = (&self.program.types, self.program.types.innermost(variable.ty));
        // Each element of an array of structs has resources of its own, so only other objects form an open range.
        let is_range = is_intangible && (types.as_struct(element).is_none() || types.user_resource(element).is_some());
        if !is_range && types.element_count(variable.ty).is_none() {
            fail!(self, Code::MissingArrayLength, span, "the array `{}` needs a length", self.text(name.symbol));
        }
        if self.options.writable_uniforms && !is_intangible && !variable.ty.is_const() {
            let value = self.program.push(ExprKind::Global(id), variable.ty, Category::ReadOnly, span);
            let copy = Global {
                storage: Storage::Static,
                block: None,
                attributes: Attributes { modifiers: Modifiers::STATIC, list: Vec::new() },
                initializer: Some(value),
                ..self.program[id].clone()
            };
            let copy = self.program.globals.push(copy);
            self.decls.writable_copies.push((id, copy));
            self.names.bind(self.owner(), name.symbol, Entity::Global(copy), span);
        }
        Ok(())
    }

    /// Makes a global with `vk::constant_id` a specialisation constant, if it can be one.
    fn specialization_constant(&mut self, global: GlobalId, value: Option<ExprId>) -> Checked<bool> {
        let Global { ty, span, storage, ref attributes, .. } = self.program[global];
        let ids: Vec<(u32, Span)> = attributes!(attributes, Attribute::VkConstantId(id) => *id).collect();
        let Some(&(id, place)) = ids.last() else { return Ok(false) };
        if storage != Storage::Uniform {
            self.warn(warnings::IGNORED_ATTRIBUTE, place, "`constant_id` is ignored on a static variable");
            self.program.globals[global].attributes.list.retain(|entry| !matches!(entry.0, Attribute::VkConstantId(_)));
            return Ok(false);
        }
        if self.program.types.arithmetic(ty).is_none_or(|numeric| numeric.shape != Shape::Scalar) {
            fail!(
                self,
                Code::TypeMismatch,
                span,
                "a specialisation constant is a scalar or an enum, not {}",
                self.show(ty)
            );
        }
        let Some(default) = value.and_then(|value| self.constant(value)) else {
            fail!(self, Code::NotConstant, span, "a specialisation constant needs a constant initializer")
        };
        if !ty.is_const() {
            self.warn(warnings::SPEC_CONSTANT, span, "a variable with `constant_id` should be `const`");
        }
        if ids.iter().any(|other| other.0 != id) {
            self.warn(warnings::SPEC_CONSTANT, place, "this `constant_id` overrides an earlier one");
        }
        self.program.globals[global].storage = Storage::SpecConstant { id, default };
        self.program.globals[global].initializer = value;
        Ok(true)
    }
}
