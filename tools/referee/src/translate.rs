//! DXIL to SPIR-V, through dxil-spirv, with each register at the binding that the scene gives it.

use anyhow::Result;
use dxil_spirv::binding::{
    Bindless, CbvVulkanBinding, D3dBinding, ResourceKind, SrvVulkanBinding, UavVulkanBinding, VulkanBinding,
    VulkanDescriptorType,
};
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob};

use crate::scene::Slot;

/// The counter of a `u` register is this far above it, clear of every register class.
const COUNTER_SHIFT: u32 = 1000;

pub fn to_spirv(container: &[u8]) -> Result<Vec<u32>> {
    let blob = ParsedBlob::parse(container)?;
    let mut converter = Converter::new(&blob)?;
    for option in [
        // At this alignment the offset buffers, which every binding must name, are never read.
        ConverterOption::SsboAlignment { alignment: 1 },
        ConverterOption::ScalarBlockLayout { supported: true, supports_per_component_robustness: true },
        ConverterOption::ShaderDemoteToHelper { supported: true },
        ConverterOption::TypedUavReadWithoutFormat { supported: true },
    ] {
        converter.add_option(&option)?;
    }
    converter.set_cbv_remapper(|resource| place('b', resource).map(CbvVulkanBinding::Uniform));
    converter.set_sampler_remapper(|resource| place('s', resource));
    converter.set_srv_remapper(|resource| {
        place('t', resource).map(|binding| SrvVulkanBinding { buffer_binding: binding, offset_binding: binding })
    });
    converter.set_uav_remapper(|resource| {
        let binding = place('u', &resource.binding)?;
        let counter_binding = VulkanBinding { binding: binding.binding + COUNTER_SHIFT, ..binding };
        Some(UavVulkanBinding { buffer_binding: binding, counter_binding, offset_binding: binding })
    });
    converter.run()?;
    Ok(converter.compiled_spirv()?)
}

fn place(class: char, resource: &D3dBinding) -> Option<VulkanBinding> {
    let Slot { set, binding } = Slot::of_register(class, resource.register_index, resource.register_space)?;
    let descriptor_type = match resource.kind {
        ResourceKind::StructuredBuffer | ResourceKind::RawBuffer => VulkanDescriptorType::Ssbo,
        ResourceKind::TypedBuffer => VulkanDescriptorType::TexelBuffer,
        _ => VulkanDescriptorType::Identity,
    };
    let bindless = Bindless { heap_root_offset: 0, use_heap: false };
    Some(VulkanBinding { set, binding, root_constant_index: 0, bindless, descriptor_type })
}
