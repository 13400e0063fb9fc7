//! Checks that a root signature binds everything that a shader uses.

use hilsa_core::{Code, Diagnostic, Diagnostics, ResourceClass, ResourceKind, Span, Stage};

use crate::model::Binding;
use crate::{Range, RootFlags, RootSignature, Visibility};

/// A resource that a shader uses, with its registers.
#[derive(Clone, Copy, Debug)]
pub struct UsedResource<'a> {
    pub name: &'a str,
    pub span: Span,
    pub kind: ResourceKind,
    pub class: ResourceClass,
    pub space: u32,
    pub register: u32,
    /// `None` for an unbounded array, of which only the first element has to be bound.
    pub count: Option<u32>,
    pub has_counter: bool,
}

/// The stages that have a visibility of their own, and the flag that denies them all access.
const STAGES: [(Stage, Visibility, RootFlags); 7] = [
    (Stage::Vertex, Visibility::Vertex, RootFlags::DENY_VERTEX_SHADER_ROOT_ACCESS),
    (Stage::Hull, Visibility::Hull, RootFlags::DENY_HULL_SHADER_ROOT_ACCESS),
    (Stage::Domain, Visibility::Domain, RootFlags::DENY_DOMAIN_SHADER_ROOT_ACCESS),
    (Stage::Geometry, Visibility::Geometry, RootFlags::DENY_GEOMETRY_SHADER_ROOT_ACCESS),
    (Stage::Pixel, Visibility::Pixel, RootFlags::DENY_PIXEL_SHADER_ROOT_ACCESS),
    (Stage::Amplification, Visibility::Amplification, RootFlags::DENY_AMPLIFICATION_SHADER_ROOT_ACCESS),
    (Stage::Mesh, Visibility::Mesh, RootFlags::DENY_MESH_SHADER_ROOT_ACCESS),
];

impl RootSignature {
    /// Reports each resource that a shader of `stage` could not reach through this signature.
    pub fn check_coverage<'a>(
        &self,
        stage: Stage,
        used: impl IntoIterator<Item = UsedResource<'a>>,
        diagnostics: &mut Diagnostics,
    ) {
        let row = STAGES.iter().find(|row| row.0 == stage);
        let (own, denial) = row.map_or((Visibility::All, RootFlags::empty()), |row| (row.1, row.2));
        let is_seen = |binding: &Binding| binding.visibility == Visibility::All || binding.visibility == own;
        let key = |range: Range| (range.class, range.space, range.register);
        // The ranges that one stage sees do not overlap, so only the last one to start can hold a resource.
        let mut bindings: Vec<_> = self.bindings().filter(is_seen).collect();
        bindings.sort_by_key(|binding| key(binding.range));
        for resource in used {
            let UsedResource { name, class, space, register, .. } = resource;
            let wanted = Range { space, register, count: resource.count.unwrap_or(1), ..Range::single(class) };
            let holder = bindings[..bindings.partition_point(|binding| key(binding.range) <= key(wanted))]
                .last()
                .filter(|Binding { range, .. }| {
                    (range.class, range.space) == (class, space) && range.last() >= wanted.last()
                });
            let message = match holder {
                _ if self.flags.intersects(denial) => {
                    format!("the root signature denies the {stage} stage all access, but the shader uses `{name}`")
                }
                None => format!("the root signature does not bind all of `{name}` ({wanted}) for the {stage} stage"),
                Some(binding) if binding.is_root_descriptor && resource.needs_table() => {
                    format!("`{name}` ({wanted}) needs a descriptor table: a root descriptor has no format or counter")
                }
                Some(_) => continue,
            };
            diagnostics.fail(
                Diagnostic::error(Code::RootSignatureMismatch, self.span, message)
                    .related(resource.span, "declared here"),
            );
        }
    }
}

impl UsedResource<'_> {
    fn needs_table(&self) -> bool {
        let is_typed = matches!(self.kind, ResourceKind::TypedBuffer | ResourceKind::TextureBuffer);
        is_typed || self.kind.shape().is_some() || self.has_counter
    }
}
