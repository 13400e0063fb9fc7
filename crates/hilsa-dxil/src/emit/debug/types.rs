//! Source types. Debuggers know a vector or a matrix by the class that DXC makes of it.

use hilsa_bitcode::{self as ll, DebugNode, DebugType, Encoding, MetadataId, TypeTag};
use hilsa_core::{Scalar, Span};
use hilsa_ir::debug::{Member, SourceType, SourceTypeId, TypeKind};

use super::{DebugInfo, node};

impl DebugInfo<'_> {
    pub(super) fn ty(&mut self, module: &mut ll::Module, id: SourceTypeId) -> MetadataId {
        if let Some(&known) = self.types.get(&id) {
            return known;
        }
        let described = self.describe_type(module, &self.source.types[id]);
        self.types.insert(id, described);
        described
    }

    /// A name at a place, with the measures of `ty`.
    fn named(&mut self, module: &mut ll::Module, name: &str, span: Span, ty: &SourceType) -> DebugType {
        let (at, name) = (self.place(span), Some(module.md_string(name)));
        DebugType {
            name,
            file: self.file(module, at.file),
            line: at.line,
            base: None,
            size: ty.size,
            alignment: ty.alignment,
        }
    }

    fn describe_type(&mut self, module: &mut ll::Module, ty: &SourceType) -> MetadataId {
        let common = self.named(module, &ty.name, ty.span, ty);
        match ty.kind {
            TypeKind::Scalar(scalar) => basic_type(module, &ty.name, scalar, ty),
            TypeKind::Vector(scalar, lanes) => {
                let name = |lane: u32| {
                    "xyzw"
                        .get(lane as usize..=lane as usize)
                        .filter(|_| lanes <= 4)
                        .map_or_else(|| format!("c{lane}"), String::from)
                };
                self.numeric_class(module, ty, ("vector", scalar), &[("element_count", lanes)], name)
            }
            TypeKind::Matrix { scalar, rows, columns } => {
                let name = |index: u32| format!("_{}{}", index / columns + 1, index % columns + 1);
                self.numeric_class(module, ty, ("matrix", scalar), &[("row_count", rows), ("col_count", columns)], name)
            }
            TypeKind::Array(..) => {
                let (mut element, mut ranges) = (None, Vec::new());
                while let TypeKind::Array(inner, count) = element.map_or(ty, |id| &self.source.types[id]).kind {
                    ranges.push(node(module, DebugNode::Subrange { count }));
                    element = Some(inner);
                }
                let base = element.map(|element| self.ty(module, element));
                composite(module, TypeTag::Array, DebugType { name: None, base, ..common }, ranges, None)
            }
            TypeKind::Struct(ref members) => {
                let members = members.iter().flat_map(|member| self.members(module, member)).collect();
                composite(module, TypeTag::Structure, common, members, None)
            }
            TypeKind::Enum { underlying, ref enumerators } => {
                let enumerator = |&(ref name, value): &(_, i64)| {
                    let name = module.md_string(AsRef::<str>::as_ref(name));
                    node(module, DebugNode::Enumerator { name, value })
                };
                let (enumerators, base) =
                    (enumerators.iter().map(enumerator).collect(), Some(self.ty(module, underlying)));
                let described =
                    composite(module, TypeTag::Enumeration, DebugType { base, ..common }, enumerators, None);
                self.enums.push(described);
                described
            }
            TypeKind::Opaque => composite(module, TypeTag::Class, common, Vec::new(), None),
        }
    }

    /// A base is a member too, since RenderDoc reads nothing else in a struct.
    fn members(&mut self, module: &mut ll::Module, member: &Member) -> Vec<MetadataId> {
        let unit = &self.source.types[member.ty];
        let mut describe = |name: &str, ty, start: u8, size: u64| {
            let common =
                DebugType { base: Some(self.ty(module, ty)), size, ..self.named(module, name, member.span, unit) };
            node(module, DebugNode::Member(common, member.offset + u64::from(start)))
        };
        if member.bit_fields.is_empty() {
            return vec![describe(&member.name, member.ty, 0, unit.size)];
        }
        member.bit_fields.iter().map(|&(ref name, ty, start, width)| describe(name, ty, start, width.into())).collect()
    }

    /// `float3` is another name for `vector<float, 3>`, which has a member for each component.
    fn numeric_class(
        &mut self,
        module: &mut ll::Module,
        ty: &SourceType,
        (template, scalar): (&str, SourceTypeId),
        extents: &[(&str, u32)],
        member_name: impl Fn(u32) -> String,
    ) -> MetadataId {
        let (each, element) = (&self.source.types[scalar], self.ty(module, scalar));
        let member = |index: u32| {
            let common = DebugType { base: Some(element), ..self.named(module, &member_name(index), ty.span, each) };
            node(module, DebugNode::Member(common, u64::from(index) * each.stride()))
        };
        let members = (0..ty.components).map(member).collect();
        let int =
            DebugNode::BasicType { name: module.md_string("int"), size: 32, alignment: 32, encoding: Encoding::Signed };
        let (int, name) = (node(module, int), module.md_string("element"));
        let mut parameters = vec![node(module, DebugNode::TemplateParameter { name, ty: element, value: None })];
        for &(name, extent) in extents {
            let (name, value) = (module.md_string(name), Some(module.md_i32(extent)));
            parameters.push(node(module, DebugNode::TemplateParameter { name, ty: int, value }));
        }
        let arguments: String = extents.iter().map(|(_, extent)| format!(", {extent}")).collect();
        let class = self.named(module, &format!("{template}<{}{arguments}>", each.name), ty.span, ty);
        let parameters = Some(module.md_node(parameters));
        let base = Some(composite(module, TypeTag::Class, class, members, parameters));
        let alias = DebugType { base, size: 0, alignment: 0, ..self.named(module, &ty.name, ty.span, ty) };
        node(module, DebugNode::Typedef(alias))
    }
}

fn basic_type(module: &mut ll::Module, name: &str, scalar: Scalar, ty: &SourceType) -> MetadataId {
    let encoding = match scalar {
        Scalar::Bool => Encoding::Boolean,
        _ if scalar.is_float() => Encoding::Float,
        _ if scalar.is_signed() => Encoding::Signed,
        _ => Encoding::Unsigned,
    };
    let name = module.md_string(name);
    node(module, DebugNode::BasicType { name, size: ty.size as u32, alignment: ty.alignment, encoding })
}

fn composite(
    module: &mut ll::Module,
    tag: TypeTag,
    common: DebugType,
    elements: Vec<MetadataId>,
    template_parameters: Option<MetadataId>,
) -> MetadataId {
    let elements = module.md_node(elements);
    node(module, DebugNode::CompositeType { tag, common, elements, template_parameters })
}
