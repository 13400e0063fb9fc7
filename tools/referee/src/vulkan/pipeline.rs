//! Builds the pipeline, and records the dispatch or the draw.

use anyhow::{Context, Result};
use ash::vk;

use super::Run;
use crate::module::Module;
use crate::scene::{Annotation, Contents, Scene};
use crate::values::Values;

/// The values of a scene's specialisation constants, as Vulkan takes them.
#[derive(Default)]
struct Specialization {
    entries: Vec<vk::SpecializationMapEntry>,
    data: Vec<u8>,
}

impl Specialization {
    fn of(scene: &Scene) -> Self {
        let mut this = Self::default();
        for (id, bytes) in &scene.specializations {
            let offset = this.data.len() as u32;
            this.entries.push(vk::SpecializationMapEntry { constant_id: *id, offset, size: bytes.len() });
            this.data.extend(bytes);
        }
        this
    }

    fn info(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.entries).data(&self.data)
    }
}

type VertexInputs = (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>);

impl Run<'_> {
    pub fn dispatch(&self, scene: &Scene, modules: &[Module], layout: vk::PipelineLayout) -> Result<()> {
        let module = modules.iter().find(|module| module.stage == vk::ShaderStageFlags::COMPUTE);
        let module = module.context("a draw needs `out:` on its `SV_Target` line")?;
        let specialization = Specialization::of(scene);
        let specialization = specialization.info();
        let mut stage = self.stage(module, &specialization)?;
        let mut request = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        if let Some(size) = self.gpu.wave_size(scene, module)? {
            request.required_subgroup_size = size;
            stage = stage.push_next(&mut request);
        }
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        let [x, y, z] = scene.groups;
        self.barrier();
        unsafe {
            let pipelines = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let pipeline = pipelines.map_err(|(_, error)| error).context("the driver refused the shader")?[0];
            self.device.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            self.device.cmd_dispatch(self.commands, x, y, z);
        }
        Ok(())
    }

    /// Draws triangles into a target that starts as zeros.
    pub fn draw(
        &mut self,
        scene: &Scene,
        modules: &[Module],
        layout: vk::PipelineLayout,
        target: &Annotation,
    ) -> Result<()> {
        let contents = Contents::of(target, "in:", "out:")?.pop().context("`SV_Target` needs `out:` values")?;
        let view = self.image(target, contents, vk::ImageViewType::TYPE_2D, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
        let [width, height] = target.counts("size:")?;
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let pipeline = self.graphics_pipeline(scene, modules, layout, target.format()?.0, area)?;
        let attachment = vk::RenderingAttachmentInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL);
        let attachments = [attachment.load_op(vk::AttachmentLoadOp::CLEAR).store_op(vk::AttachmentStoreOp::STORE)];
        let rendering = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&attachments);
        self.barrier();
        unsafe {
            self.device.cmd_begin_rendering(self.commands, &rendering);
            self.device.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            self.device.cmd_draw(self.commands, scene.vertex_count, 1, 0, 0);
            self.device.cmd_end_rendering(self.commands);
        }
        Ok(())
    }

    fn stage<'a>(
        &self,
        module: &'a Module,
        specialization: &'a vk::SpecializationInfo,
    ) -> Result<vk::PipelineShaderStageCreateInfo<'a>> {
        let handle = unsafe {
            self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&module.words), None)
        }?;
        let info = vk::PipelineShaderStageCreateInfo::default().stage(module.stage).module(handle);
        Ok(info.name(&module.entry).specialization_info(specialization))
    }

    /// Binds one buffer for each vertex input, at the location of its place in the source.
    fn bind_vertex_inputs(&self, scene: &Scene) -> Result<VertexInputs> {
        let bind = |(binding, input): (u32, &Annotation)| {
            let (format, stride) = input.format()?;
            self.gpu.check_buffer_format(format, vk::FormatFeatureFlags2::VERTEX_BUFFER)?;
            let bytes: Vec<u8> = input.lists("vertices:")?.iter().flat_map(Values::to_bytes).collect();
            let buffer = self.raw_buffer(&bytes, bytes.len())?;
            unsafe { self.device.cmd_bind_vertex_buffers(self.commands, binding, &[buffer.handle], &[0]) };
            let description = vk::VertexInputBindingDescription::default().binding(binding).stride(stride as u32);
            Ok((description, vk::VertexInputAttributeDescription { location: binding, binding, format, offset: 0 }))
        };
        (0..).zip(&scene.vertex_inputs).map(bind).collect()
    }

    fn graphics_pipeline(
        &self,
        scene: &Scene,
        modules: &[Module],
        layout: vk::PipelineLayout,
        format: vk::Format,
        area: vk::Rect2D,
    ) -> Result<vk::Pipeline> {
        let specialization = Specialization::of(scene);
        let specialization = specialization.info();
        let stages: Vec<_> = modules.iter().map(|module| self.stage(module, &specialization)).collect::<Result<_>>()?;
        let (bindings, attributes) = self.bind_vertex_inputs(scene)?;
        let inputs = vk::PipelineVertexInputStateCreateInfo::default().vertex_binding_descriptions(&bindings);
        let inputs = inputs.vertex_attribute_descriptions(&attributes);
        let has_patches = modules.iter().any(|module| module.stage == vk::ShaderStageFlags::TESSELLATION_CONTROL);
        let topology =
            if has_patches { vk::PrimitiveTopology::PATCH_LIST } else { vk::PrimitiveTopology::TRIANGLE_LIST };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
        // Upside down, so that y points up as it does in Direct3D.
        let (width, height) = (area.extent.width as f32, area.extent.height as f32);
        let viewports = [vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }];
        let scissors = [area];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let raster =
            vk::PipelineRasterizationStateCreateInfo::default().front_face(vk::FrontFace::CLOCKWISE).line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let blends = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let formats = [format];
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&inputs)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut rendering);
        let pipelines = unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(pipelines.map_err(|(_, error)| error).context("the driver refused the shaders")?[0])
    }
}
