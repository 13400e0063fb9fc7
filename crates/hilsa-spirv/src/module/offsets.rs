//! Checks that offsets which the shader states itself are ones that Vulkan allows.
//!
//! `packoffset`, `register(c...)` and `vk::offset` can put a member anywhere. Offsets that the compiler chose always pass.

use hilsa_core::{Warning, WarningClass};
use hilsa_interface::{Member, ROW_BYTES, View, VulkanLayout};

use super::ModuleEmitter;

pub const BLOCK_LAYOUT: Warning = Warning {
    name: "vk-block-layout",
    class: WarningClass::ErrorByDefault,
    doc: "A stated offset makes members of a buffer overlap, or is not aligned as Vulkan's layout rule demands.",
};

impl ModuleEmitter<'_> {
    /// `members` come with the size of their widest scalar.
    pub(super) fn check_offsets(&mut self, mut members: Vec<(&Member, u32)>) {
        members.sort_by_key(|(member, _)| member.offset);
        let mut previous: Option<&Member> = None;
        for (member, widest) in members {
            let (name, offset) = (&member.name, member.offset);
            let fault = match previous.filter(|previous| self.end_of(previous) > offset) {
                Some(previous) => Some(format!("overlaps `{}` or its padding", previous.name)),
                None => self.misalignment(member, widest),
            };
            if let Some(fault) = fault {
                let message = format!("in Vulkan, `{name}` cannot lie at offset {offset}, which {fault}");
                self.diagnostics.warn(&BLOCK_LAYOUT, member.span, message);
            }
            previous = Some(member);
        }
    }

    fn end_of(&self, member: &Member) -> u32 {
        member.offset.saturating_add(self.interface.layouts[member.layout].size)
    }

    fn misalignment(&self, member: &Member, widest: u32) -> Option<String> {
        let layouts = &self.interface.layouts;
        let (layout, offset) = (&layouts[member.layout], member.offset);
        let is_packed_vector =
            matches!(layouts.view(member.layout), View::Vector { scalar, stride, .. } if stride == scalar.bytes());
        let demanded = match self.interface.vulkan_layout {
            VulkanLayout::Dx | VulkanLayout::Scalar => widest,
            VulkanLayout::Relaxed if layout.crosses_row_at(offset) => {
                return Some(format!("makes it cross a multiple of {ROW_BYTES}"));
            }
            VulkanLayout::Relaxed if is_packed_vector => widest,
            VulkanLayout::Relaxed | VulkanLayout::Gl => layout.align,
        };
        (offset % demanded.max(1) != 0).then(|| format!("is no multiple of {demanded}"))
    }
}
