//! Finds the resources in a global: itself, or the members of a struct instance at any depth.

use std::fmt::Write;

use hilsa_core::{Code, Reported};
use hilsa_interface::Content;
use hilsa_sema::{Attributes, Global, Modifiers, Struct, Type, TypeId};

use crate::Describer;
use crate::resource::{as_resource, extents};

/// The most resources that a shader may declare, each member of a struct instance counted.
const MAX_RESOURCES: usize = 1 << 17;

impl Describer<'_> {
    /// Adds a global's resources to the interface, depth first.
    pub(crate) fn add_resources(&mut self, global: &Global) -> Result<(), Reported> {
        Walk { cx: self, global, path: global.name.base.to_string() }.value(global.ty, &global.attributes)
    }
}

struct Walk<'w, 'a> {
    cx: &'w mut Describer<'a>,
    global: &'w Global,
    /// The name of the part being visited.
    path: String,
}

impl Walk<'_, '_> {
    /// `attributes` are those of the innermost declaration.
    fn value(&mut self, ty: TypeId, attributes: &Attributes) -> Result<(), Reported> {
        let types = &self.cx.program.types;
        match (as_resource(types, types.innermost(ty)), types.get(ty)) {
            _ if !types.is_intangible(ty) || types.element_count(ty) == Some(0) => Ok(()),
            (Some(declared), _) => self.resource(declared, ty, attributes),
            (None, Type::Array(element, Some(length))) => self.elements(element, length, attributes),
            (None, Type::Struct(id)) => self.within(format_args!("."), |walk| walk.members(&types.structs[id])),
            _ => Ok(()),
        }
    }

    fn within(
        &mut self,
        step: std::fmt::Arguments,
        visit: impl FnOnce(&mut Self) -> Result<(), Reported>,
    ) -> Result<(), Reported> {
        let length = self.path.len();
        _ = self.path.write_fmt(step);
        visit(self)?;
        self.path.truncate(length);
        Ok(())
    }

    fn elements(&mut self, element: TypeId, length: u32, attributes: &Attributes) -> Result<(), Reported> {
        let before = self.cx.out.interface.resources.len();
        for index in 0..length {
            self.within(format_args!(".{index}"), |walk| walk.value(element, attributes))?;
            // An object that is no resource adds none, however long its array.
            if self.cx.out.interface.resources.len() == before {
                break;
            }
        }
        Ok(())
    }

    fn members(&mut self, record: &Struct) -> Result<(), Reported> {
        if let Some(base) = record.base.and_then(|base| self.cx.program.types.as_struct(base)) {
            self.within(format_args!("{}::", base.name.base), |walk| walk.members(base))?;
        }
        for field in &record.fields {
            self.within(format_args!("{}", field.name), |walk| walk.value(field.ty, &field.attributes))?;
        }
        Ok(())
    }

    fn resource(
        &mut self,
        declared: hilsa_sema::Resource,
        ty: TypeId,
        attributes: &Attributes,
    ) -> Result<(), Reported> {
        let Self { cx, global, path } = self;
        let types = &cx.program.types;
        if cx.out.interface.resources.len() == MAX_RESOURCES {
            return Err(cx.diagnostics.error(
                Code::ResourceLimit,
                global.span,
                format!("a shader may have at most {MAX_RESOURCES} resources"),
            ));
        }
        let mut resource = cx.out.new_resource(types, path.as_str(), declared, global.span);
        resource.extents = extents(types, ty);
        if types.element_count(ty).is_some_and(|count| count > u32::MAX.into()) {
            cx.diagnostics.error(
                Code::OutOfBindings,
                global.span,
                format!("`{path}` has more elements than there are registers"),
            );
        }
        let has = |modifier| attributes.has(modifier) || global.attributes.has(modifier);
        resource.globally_coherent = has(Modifiers::GLOBALLY_COHERENT);
        resource.reorder_coherent = has(Modifiers::REORDER_COHERENT) && !resource.globally_coherent;
        cx.apply_image_format(&mut resource, attributes);
        let is_descriptor = ty != global.ty || !cx.apply_placement(&mut resource, attributes);
        match declared.element {
            Some(element) if declared.kind.is_structured() => cx.out.layouter.note_element(element, global.span),
            Some(contents) if !is_descriptor => {
                resource.content = Content::Data(cx.out.contents(types, contents, cx.out.layouter.rules.storage));
            }
            _ => {}
        }
        cx.out.interface.add_resource(resource);
        Ok(())
    }
}
