//! The types of data in buffers: packed, with every gap spelled out as `dx.Padding`.

use hilsa_interface::{LayoutId, Layouts, Shape};

use crate::{Printer, Ty};

/// What a buffer's structs are named after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    /// The struct is a `cbuffer` or `tbuffer` block.
    Block,
    ConstantBuffer,
    StructuredBuffer,
}

fn padding(bytes: u32) -> Option<Ty> {
    (bytes > 0).then(|| Ty::Target("dx.Padding", None, [bytes].into()))
}

/// All elements but the last are padded to the stride, since what follows may share the last one's row.
fn strided(element: Ty, size: u32, stride: u32, length: u32) -> Ty {
    match padding(stride.saturating_sub(size)).filter(|_| length > 1) {
        None => element.array(length),
        Some(padding) => {
            let padded = Ty::Struct { packed: true, fields: [element.clone(), padding].into() };
            Ty::Struct { packed: true, fields: [padded.array(length - 1), element].into() }
        }
    }
}

/// Whether the layout leaves out a field of the type, at any depth.
fn is_filtered(layouts: &Layouts, id: LayoutId) -> bool {
    match &layouts[id].shape {
        Shape::Array { element, .. } => is_filtered(layouts, *element),
        Shape::Struct(slots) => slots.iter().any(|slot| slot.as_ref().is_none_or(|it| is_filtered(layouts, it.layout))),
        _ => false,
    }
}

impl Printer<'_> {
    pub(crate) fn layout_type(&mut self, id: LayoutId, holder: Holder) -> Ty {
        let layouts = &self.interface.layouts;
        match layouts[id].shape {
            Shape::Scalar(scalar) => Ty::stored(scalar),
            Shape::Vector(scalar, lanes) => Ty::Vector(Ty::stored(scalar).into(), lanes),
            Shape::Matrix(matrix) => {
                let (count, lanes) = matrix.vectors();
                let vector = Ty::Vector(Ty::stored(matrix.scalar).into(), lanes);
                strided(vector, u32::from(lanes) * matrix.scalar.bytes(), matrix.stride, count.into())
            }
            Shape::Array { element, length, stride } => {
                strided(self.layout_type(element, holder), layouts[element].size, stride, length.unwrap_or(0))
            }
            Shape::Struct(_) if self.layouts.contains_key(&id) => self.layouts[&id].clone(),
            Shape::Struct(_) => {
                let ty = self.struct_layout(id, holder);
                self.layouts.entry(id).or_insert(ty).clone()
            }
        }
    }

    fn struct_layout(&mut self, id: LayoutId, holder: Holder) -> Ty {
        let layouts = &self.interface.layouts;
        let mut members: Vec<_> = layouts[id].members().map(|(_, member)| member).collect();
        members.sort_by_key(|member| member.offset);
        let (mut fields, mut end) = (Vec::new(), 0);
        for member in members {
            // A type cannot show members that overlap. The later one is still reached through its own global.
            let Some(gap) = member.offset.checked_sub(end) else { continue };
            fields.extend(padding(gap));
            fields.push(
                self.layout_type(member.layout, if holder == Holder::Block { Holder::ConstantBuffer } else { holder }),
            );
            end = member.offset + layouts[member.layout].size;
        }
        fields.extend(padding(layouts[id].size.saturating_sub(end)));
        let name = Some(&*layouts[id].name).filter(|name| !name.is_empty());
        let name = match (holder, name) {
            (Holder::StructuredBuffer, name) => format!("struct.{}", name.unwrap_or("anon")),
            (Holder::ConstantBuffer, Some(name)) if !is_filtered(layouts, id) => name.to_owned(),
            (_, name) => format!("__cblayout_{}", name.unwrap_or("anon")),
        };
        self.name_type(&name, &Ty::Struct { packed: true, fields: fields.into() })
    }
}
