//! Attributes that are part of a type: those of `__hlsl_resource_t`, and what a SPIR-V type needs.

use hilsa_core::{Code, Id, ResourceClass, Span};
use hilsa_syntax::ast::{self, List};
use hilsa_syntax::sym;

use crate::check::attribute::Sites;
use crate::check::{Checked, Checker, fail};
use crate::{Attribute, Attributes, HandleAttributes, SpirvType, Type, TypeId, warnings};

const CLASSES: [(&str, ResourceClass); 4] = [
    ("SRV", ResourceClass::Srv),
    ("UAV", ResourceClass::Uav),
    ("CBuffer", ResourceClass::CBuffer),
    ("Sampler", ResourceClass::Sampler),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Property {
    Class,
    Contained,
    Ordered,
    Raw,
    Rows,
}

/// Each attribute's name and number of arguments.
const PROPERTIES: [(&str, Property, usize); 5] = [
    ("resource_class", Property::Class, 1),
    ("contained_type", Property::Contained, 1),
    ("is_rov", Property::Ordered, 0),
    ("raw_buffer", Property::Raw, 0),
    ("row_access", Property::Rows, 0),
];

impl Checker<'_> {
    pub fn is_handle_attribute(&self, attribute: &ast::Attribute) -> bool {
        self.handle_property(attribute).is_some()
    }

    fn handle_property(&self, attribute: &ast::Attribute) -> Option<(Property, usize)> {
        let row = PROPERTIES.iter().find(|row| row.0 == self.text(attribute.name))?;
        (attribute.namespace == Some(sym::HLSL)).then_some((row.1, row.2))
    }

    pub fn attributed_type(&mut self, ty: TypeId, written: List<ast::Attribute>) -> Checked<TypeId> {
        let first = self.ast.slice(written).iter().find(|attribute| self.is_handle_attribute(attribute)).copied();
        match (first, self.program.types.get(ty)) {
            (Some(first), Type::Handle(None)) => {
                let attributes = self.handle_attributes(written, first.span)?;
                Ok(self.program.types.intern(Type::Handle(attributes)))
            }
            (Some(first), _) => {
                let (name, shown) = (self.text(first.name), self.show(ty));
                fail!(
                    self,
                    Code::InvalidHandle,
                    first.span,
                    "`{name}` applies to a bare `__hlsl_resource_t`, not to {shown}"
                )
            }
            (None, kind) => {
                let attributes = self.attributes(written, Sites::TYPE);
                if let Type::Spirv(id) = kind {
                    self.add_requirements(id, &attributes);
                }
                Ok(ty)
            }
        }
    }

    /// Notes the capabilities and extensions that a SPIR-V type needs.
    pub fn add_requirements(&mut self, id: Id<SpirvType>, attributes: &Attributes) {
        let ty = &mut self.program.types.spirv[id];
        for (attribute, _) in &attributes.list {
            match attribute {
                Attribute::VkExtCapability(number) if !ty.capabilities.contains(number) => {
                    ty.capabilities.push(*number)
                }
                Attribute::VkExtExtension(name) if !ty.extensions.contains(name) => ty.extensions.push(name.clone()),
                _ => {}
            }
        }
    }

    /// `None` if a warning leaves the handle bare.
    fn handle_attributes(&mut self, written: List<ast::Attribute>, span: Span) -> Checked<Option<HandleAttributes>> {
        let (mut class, mut contained, mut seen) = (None, None, Vec::new());
        for id in written {
            let attribute = self.ast[id];
            let Some((property, arity)) = self.handle_property(&attribute) else { continue };
            let name = PROPERTIES[property as usize].0;
            if attribute.args.len() != arity {
                fail!(
                    self,
                    Code::InvalidHandle,
                    attribute.span,
                    "`{name}` takes {}",
                    ["no arguments", "one argument"][arity]
                );
            }
            if property != Property::Rows && seen.contains(&property) {
                self.warn(warnings::IGNORED_ATTRIBUTE, attribute.span, format!("`{name}` is given twice"));
                return Ok(None);
            }
            seen.push(property);
            match (property, attribute.args.first()) {
                (Property::Class, Some(argument)) => class = self.resource_class(self.ast[argument])?,
                (Property::Contained, Some(argument)) => contained = Some(self.contained_type(self.ast[argument])?),
                _ => {}
            }
        }
        let has = |property| seen.contains(&property);
        if has(Property::Raw) && has(Property::Rows) {
            fail!(self, Code::InvalidHandle, span, "a handle cannot have both `row_access` and `raw_buffer`");
        } else if class.is_none() && seen != [Property::Class] {
            fail!(self, Code::InvalidHandle, span, "a handle with attributes needs a `resource_class`");
        }
        let (is_rov, raw_buffer, row_access) = (has(Property::Ordered), has(Property::Raw), has(Property::Rows));
        Ok(class.map(|class| HandleAttributes { class, contained, is_rov, raw_buffer, row_access }))
    }

    fn resource_class(&mut self, argument: ast::Expr) -> Checked<Option<ResourceClass>> {
        let ast::ExprKind::Name(name) = argument.kind else {
            fail!(
                self,
                Code::InvalidHandle,
                argument.span,
                "`resource_class` takes one of `SRV`, `UAV`, `CBuffer` and `Sampler`"
            )
        };
        let class = CLASSES.iter().find(|row| row.0 == self.text(name.symbol)).map(|row| row.1);
        if class.is_none() {
            let message = format!("unknown resource class `{}`", self.text(name.symbol));
            self.warn(warnings::IGNORED_ATTRIBUTE, argument.span, message);
        }
        Ok(class)
    }

    fn contained_type(&mut self, argument: ast::Expr) -> Checked<TypeId> {
        let ast::ExprKind::Type(written) = argument.kind else {
            fail!(self, Code::InvalidHandle, argument.span, "`contained_type` takes a type")
        };
        let ty = self.declaration_type(written)?;
        self.require_complete(ty, argument.span)?;
        if self.program.types.element_count(ty).is_none() {
            fail!(self, Code::IncompleteType, argument.span, "the type {} is incomplete", self.show(ty));
        }
        Ok(ty)
    }
}
