//! Constant, texture and structured buffers as lists of variables.

use std::ffi::CString;

use hilsa_core::ResourceClass;

use super::descriptions::{BufferDesc, VariableDesc};
use super::resources::{Resource, kind};
use super::types::{Packing, ROW, Type, Types};
use crate::metadata::tags::field;

/// `D3D_CBUFFER_TYPE`.
const CONSTANT: u32 = 0;
const TEXTURE: u32 = 1;
const BIND_INFO: u32 = 3;
const USED: u32 = 2;

pub struct Buffer {
    pub name: CString,
    pub desc: BufferDesc,
    pub variables: Vec<Variable>,
}

pub struct Variable {
    pub name: CString,
    pub desc: VariableDesc,
    pub ty: Type,
}

/// Constant buffers come first, then those that are written, then the rest.
pub fn read(resources: &[Resource], types: &mut Types) -> Option<Vec<Buffer>> {
    let of_class = |class| resources.iter().filter(move |resource| resource.class == class);
    let buffers = [ResourceClass::CBuffer, ResourceClass::Uav, ResourceClass::Srv].into_iter().flat_map(of_class);
    buffers
        .filter(|resource| matches!(resource.kind, kind::CBUFFER | kind::TBUFFER | kind::STRUCTURED_BUFFER))
        .map(|resource| {
            if resource.kind == kind::STRUCTURED_BUFFER { structured(resource, types) } else { block(resource, types) }
        })
        .collect()
}

fn block(resource: &Resource, types: &mut Types) -> Option<Buffer> {
    let (content, dimensions) = types.variable(resource.pointer)?;
    let fields = types.fields(content);
    let no_slot = if resource.kind == kind::TBUFFER { u32::MAX } else { 0 };
    let mut variables = Vec::new();
    for &(ty, annotation) in &fields {
        let mut ty = types.describe(ty, annotation, Packing::Rows);
        // An array of constant buffers shows as one variable with one element.
        if dimensions > 0 {
            ty.desc.elements = 1;
        }
        let is_used = fields.len() == 1 || annotation.tagged(field::USED).or_zero() != 0;
        let desc = VariableDesc {
            offset: annotation.tagged(field::OFFSET).or_zero(),
            size: ty.size_in_rows,
            flags: if is_used { USED } else { 0 },
            start_texture: no_slot,
            start_sampler: no_slot,
            ..VariableDesc::default()
        };
        variables.push(Variable { name: annotation.tagged(field::NAME).text().unwrap_or_default(), desc, ty });
    }
    let (kind, size) = match resource.kind {
        kind::CBUFFER => (CONSTANT, resource.node.at(6).number()?),
        _ => (TEXTURE, variables.iter().map(|it| it.desc.offset.saturating_add(it.desc.size)).max().unwrap_or(0)),
    };
    Some(Buffer::new(resource.name.clone(), kind, size.checked_next_multiple_of(ROW)?, variables))
}

fn structured(resource: &Resource, types: &mut Types) -> Option<Buffer> {
    let (wrapper, dimensions) = types.variable(resource.pointer)?;
    let size = types.packed(wrapper).size;
    // Without reflection data the element has no description.
    let element = types.fields(wrapper).first().map(|&(ty, annotation)| types.describe(ty, annotation, Packing::Tight));
    let desc =
        VariableDesc { size, flags: USED, start_texture: u32::MAX, start_sampler: u32::MAX, ..VariableDesc::default() };
    let name = CString::new([resource.name.as_bytes(), &b"[0]".repeat(dimensions)].concat()).ok()?;
    Some(Buffer::new(
        name,
        BIND_INFO,
        size,
        vec![Variable { name: c"$Element".into(), desc, ty: element.unwrap_or_default() }],
    ))
}

impl Buffer {
    fn new(name: CString, kind: u32, size: u32, variables: Vec<Variable>) -> Self {
        let desc = BufferDesc { kind, size, variables: variables.len() as u32, ..BufferDesc::default() };
        Self { name, desc, variables }
    }
}

impl BufferDesc {
    pub fn is_structured(&self) -> bool {
        self.kind == BIND_INFO
    }
}
