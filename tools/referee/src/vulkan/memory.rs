//! Buffers and images: making them, filling them and reading them back.

use anyhow::{Result, ensure};
use ash::vk::{self, FormatFeatureFlags2 as Features};

use super::Run;
use crate::scene::{Annotation, Contents};
use crate::values::POISON;

/// A buffer whose memory stays mapped.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    bytes: *const [u8],
}

pub struct Readback {
    contents: Contents,
    buffer: Buffer,
    /// The image that `buffer` is a copy of, with the place of each mip level.
    image: Option<(vk::Image, Vec<vk::BufferImageCopy>)>,
}

impl Readback {
    /// Must not be called before the run has finished.
    pub fn mistakes(&self) -> impl Iterator<Item = String> {
        self.contents.mistakes(unsafe { &*self.buffer.bytes })
    }
}

impl Run<'_> {
    fn allocate(
        &self,
        requirements: vk::MemoryRequirements,
        needed: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let index = self.gpu.memory_type(requirements.memory_type_bits, needed)?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(requirements.size).memory_type_index(index);
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    /// A buffer for any use, of `size` bytes that begin with `initial`.
    pub fn raw_buffer(&self, initial: &[u8], size: usize) -> Result<Buffer> {
        use vk::BufferUsageFlags as Usage;
        ensure!(size > 0, "a buffer needs `in:` or `out:` values");
        let usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::VERTEX_BUFFER;
        let usage = usage | Usage::UNIFORM_BUFFER | Usage::UNIFORM_TEXEL_BUFFER;
        let usage = usage | Usage::STORAGE_BUFFER | Usage::STORAGE_TEXEL_BUFFER;
        unsafe {
            let handle =
                self.device.create_buffer(&vk::BufferCreateInfo::default().size(size as u64).usage(usage), None)?;
            let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = self.allocate(self.device.get_buffer_memory_requirements(handle), mappable)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let start = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            let bytes = std::slice::from_raw_parts_mut(start.cast::<u8>(), size);
            bytes.fill(POISON);
            bytes[..initial.len()].copy_from_slice(initial);
            Ok(Buffer { handle, bytes })
        }
    }

    /// A buffer that is checked after the run. Its size is a multiple of `granule`.
    pub fn buffer(&mut self, contents: Contents, granule: usize) -> Result<vk::Buffer> {
        let buffer = self.raw_buffer(&contents.initial.to_bytes(), contents.size().next_multiple_of(granule))?;
        self.readbacks.push(Readback { contents, buffer, image: None });
        Ok(buffer.handle)
    }

    /// An image that is checked after the run. Its values go by mip level, then layer, slice, row and column.
    pub fn image(
        &mut self,
        annotation: &Annotation,
        contents: Contents,
        shape: vk::ImageViewType,
        usage: vk::ImageUsageFlags,
    ) -> Result<vk::ImageView> {
        let (info, texel_size) = describe_image(annotation, shape, usage)?;
        let is_depth = info.format == vk::Format::D32_SFLOAT;
        // A comparison may always be filtered.
        let is_filtered = self.filters_linearly && annotation.is_float()? && !is_depth;
        let needed = match usage {
            vk::ImageUsageFlags::STORAGE => Features::STORAGE_IMAGE | self.storage_features,
            vk::ImageUsageFlags::SAMPLED if is_filtered => Features::SAMPLED_IMAGE_FILTER_LINEAR,
            vk::ImageUsageFlags::SAMPLED => Features::SAMPLED_IMAGE,
            _ => Features::COLOR_ATTACHMENT,
        };
        self.gpu.check_image_format(info.format, needed)?;
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let (levels, size) = mip_levels(&info, aspect, texel_size);
        ensure!(contents.size() <= size, "the texture holds {size} bytes, but {} are given", contents.size());
        let buffer = self.raw_buffer(&contents.initial.to_bytes(), size)?;
        let whole = vk::ImageSubresourceRange::default().aspect_mask(aspect);
        let whole = whole.level_count(info.mip_levels).layer_count(info.array_layers);
        let (device, general) = (self.device, vk::ImageLayout::GENERAL);
        unsafe {
            let image = device.create_image(&info, None)?;
            let memory =
                self.allocate(device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::empty())?;
            device.bind_image_memory(image, memory, 0)?;
            let transition =
                vk::ImageMemoryBarrier2::default().image(image).subresource_range(whole).new_layout(general);
            let transition = transition.dst_stage_mask(vk::PipelineStageFlags2::TRANSFER);
            let transitions = [transition.dst_access_mask(vk::AccessFlags2::TRANSFER_WRITE)];
            device.cmd_pipeline_barrier2(
                self.commands,
                &vk::DependencyInfo::default().image_memory_barriers(&transitions),
            );
            device.cmd_copy_buffer_to_image(self.commands, buffer.handle, image, general, &levels);
            self.readbacks.push(Readback { contents, buffer, image: Some((image, levels)) });
            let view = vk::ImageViewCreateInfo::default().image(image).view_type(shape).format(info.format);
            Ok(device.create_image_view(&view.subresource_range(whole), None)?)
        }
    }

    pub fn download(&self, readback: &Readback) {
        if let Some((image, levels)) = &readback.image {
            let (general, buffer) = (vk::ImageLayout::GENERAL, readback.buffer.handle);
            unsafe { self.device.cmd_copy_image_to_buffer(self.commands, *image, general, buffer, levels) }
        }
    }
}

fn describe_image(
    annotation: &Annotation,
    shape: vk::ImageViewType,
    usage: vk::ImageUsageFlags,
) -> Result<(vk::ImageCreateInfo<'static>, usize)> {
    use vk::ImageViewType as Shape;
    let (format, texel_size) = annotation.format()?;
    let ([width, height, depth], [layers]) = (annotation.counts("size:")?, annotation.counts("layers:")?);
    let is_cube = matches!(shape, Shape::CUBE | Shape::CUBE_ARRAY);
    let info = vk::ImageCreateInfo::default()
        .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
        .image_type(match shape {
            Shape::TYPE_1D | Shape::TYPE_1D_ARRAY => vk::ImageType::TYPE_1D,
            Shape::TYPE_3D => vk::ImageType::TYPE_3D,
            _ => vk::ImageType::TYPE_2D,
        })
        .format(format)
        .extent(vk::Extent3D { width, height, depth })
        .mip_levels(annotation.counts::<1>("mips:")?[0])
        .array_layers(if is_cube { 6 * layers } else { layers })
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
    Ok((info, texel_size))
}

/// Where each mip level lies in a tightly packed buffer, and the size of that buffer.
fn mip_levels(
    info: &vk::ImageCreateInfo,
    aspect_mask: vk::ImageAspectFlags,
    texel_size: usize,
) -> (Vec<vk::BufferImageCopy>, usize) {
    let mut size = 0;
    let level = |mip_level: u32| {
        let [width, height, depth] =
            [info.extent.width, info.extent.height, info.extent.depth].map(|side| (side >> mip_level).max(1));
        let layers =
            vk::ImageSubresourceLayers { aspect_mask, mip_level, base_array_layer: 0, layer_count: info.array_layers };
        let copy = vk::BufferImageCopy::default().buffer_offset(size as u64).image_subresource(layers);
        size += (width * height * depth * info.array_layers) as usize * texel_size;
        copy.image_extent(vk::Extent3D { width, height, depth })
    };
    ((0..info.mip_levels).map(level).collect(), size)
}
