//! The attributes that say how Vulkan identifies a varying: `vk::location`, `vk::index` and `vk::builtin`.

use hilsa_core::{Code, Scalar, Span};
use hilsa_interface::{Decoration, Direction, InlineOperands, SignaturePoint, VulkanSlot};
use hilsa_sema::{Attribute, attributes};

use super::Entry;
use super::semantics::Part;

/// SPIR-V's decorations that say the same.
const BUILT_IN: u32 = 11;
const LOCATION: u32 = 30;

/// An argument of `vk::builtin`.
struct BuiltIn {
    name: &'static str,
    enumerant: u32,
    scalars: &'static [Scalar],
    stands_at: fn(SignaturePoint) -> bool,
}

#[rustfmt::skip]
const BUILT_INS: [BuiltIn; 7] = {
    use SignaturePoint::*;
    const INTEGERS: &[Scalar] = &[Scalar::I32, Scalar::U32];
    [
        BuiltIn { name: "PointSize", enumerant: 1, scalars: &[Scalar::F32], stands_at: SignaturePoint::carries_vertices },
        BuiltIn { name: "HelperInvocation", enumerant: 23, scalars: &[Scalar::Bool], stands_at: |at| at == PixelIn },
        BuiltIn { name: "BaseVertex", enumerant: 4424, scalars: INTEGERS, stands_at: |at| at == VertexIn },
        BuiltIn { name: "BaseInstance", enumerant: 4425, scalars: INTEGERS, stands_at: |at| at == VertexIn },
        BuiltIn { name: "DrawIndex", enumerant: 4426, scalars: INTEGERS, stands_at: |at| matches!(at, VertexIn | MeshIn | ComputeIn) },
        BuiltIn { name: "DeviceIndex", enumerant: 4438, scalars: INTEGERS, stands_at: |at| at.direction() == Direction::Input },
        BuiltIn { name: "ViewportMaskNV", enumerant: 5253, scalars: &[Scalar::I32], stands_at: |at| at == MeshPrimitiveOut },
    ]
};

/// The slot that a `vk::ext_decorate` spells out.
fn spelled(decoration: &Decoration) -> Option<VulkanSlot> {
    let InlineOperands::Literals(operands) = &decoration.operands else { return None };
    match (decoration.enumerant, operands.as_slice()) {
        (BUILT_IN, &[built_in]) => Some(VulkanSlot::BuiltIn(built_in)),
        (LOCATION, &[location]) => Some(VulkanSlot::Location { location, component: None, index: None }),
        _ => None,
    }
}

impl Entry<'_, '_> {
    /// The slot that the source asks for. If one of the `decorations` gives it, that one is taken from them.
    pub(super) fn vulkan_slot(
        &mut self,
        part: &Part,
        point: SignaturePoint,
        decorations: &mut Vec<Decoration>,
    ) -> VulkanSlot {
        if let Some(slot) = decorations.iter().find_map(spelled) {
            decorations.retain(|decoration| spelled(decoration).is_none());
            return slot;
        }
        let location =
            attributes!(part.attributes, Attribute::VkLocation(it) => *it).last().map(|(location, _)| location);
        let index = self.blend_index(part, point, location);
        match (attributes!(part.attributes, Attribute::VkBuiltin(it) => &**it).last(), location) {
            (Some((name, span)), _) => {
                if location.is_some() {
                    self.error(Code::InvalidLocation, span, "`vk::builtin` and `vk::location` exclude each other");
                }
                VulkanSlot::BuiltIn(self.built_in(name, span, part, point))
            }
            (None, Some(location)) => VulkanSlot::Location { location, component: None, index },
            (None, None) => VulkanSlot::Implied,
        }
    }

    /// Which of the two sources of dual-source blending an output is.
    fn blend_index(&mut self, part: &Part, point: SignaturePoint, location: Option<u32>) -> Option<u32> {
        let (index, span) = attributes!(part.attributes, Attribute::VkIndex(it) => *it).last()?;
        if point != SignaturePoint::PixelOut || index > 1 || location != Some(0) {
            self.error(
                Code::InvalidLocation,
                span,
                "`vk::index` is 0 or 1, on a pixel shader's output with `vk::location(0)`",
            );
        }
        Some(index)
    }

    fn built_in(&mut self, name: &str, span: Span, part: &Part, point: SignaturePoint) -> u32 {
        let Some(built_in) = BUILT_INS.iter().find(|built_in| built_in.name == name) else {
            self.error(Code::InvalidLocation, span, format!("`vk::builtin` does not know `{name}`"));
            return 0;
        };
        if !built_in.scalars.contains(&part.ty.scalar) || part.ty.columns > 1 {
            self.error(Code::InvalidLocation, span, format!("`{}` has the wrong type for `{name}`", part.name));
        } else if !(built_in.stands_at)(point) {
            self.error(
                Code::InvalidLocation,
                span,
                format!("a {} shader has no `{name}` for `{}`", self.stage, part.name),
            );
        }
        built_in.enumerant
    }
}
