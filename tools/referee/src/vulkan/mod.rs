//! Runs a scene on a Vulkan device.
//!
//! The process ends after a few dozen runs, so no Vulkan object is ever destroyed. Every handle therefore stays valid,
//! which with a single thread and one submission at a time is what the `unsafe` calls in these modules rely on.

mod descriptors;
mod device;
mod memory;
mod pipeline;
mod support;
mod timing;

use anyhow::{Context, Result};
use ash::vk;

pub use self::device::Gpu;
use self::memory::Readback;
pub use self::support::Unsupported;
use crate::module::Module;
use crate::scene::Scene;

/// One run of a scene while it is being recorded.
struct Run<'a> {
    gpu: &'a Gpu,
    device: &'a ash::Device,
    commands: vk::CommandBuffer,
    /// Whether some sampler does. Which textures it is used on is not known.
    filters_linearly: bool,
    storage_features: vk::FormatFeatureFlags2,
    readbacks: Vec<Readback>,
}

impl Gpu {
    /// Runs the shaders once, on fresh resources, and describes the values that came out wrong.
    ///
    /// `on_ready` is called before the driver first sees the shaders.
    pub fn run(&self, scene: &Scene, modules: &[Module], on_ready: impl FnOnce()) -> Result<Vec<String>> {
        self.check_shaders(scene, modules)?;
        let mut run = Run::begin(self, scene, modules)?;
        let layout = run.bind(scene, modules)?;
        on_ready();
        match &scene.render_target {
            Some(target) => run.draw(scene, modules, layout, target)?,
            None => run.dispatch(scene, modules, layout)?,
        }
        run.finish()
    }
}

impl<'a> Run<'a> {
    fn begin(gpu: &'a Gpu, scene: &Scene, modules: &[Module]) -> Result<Self> {
        let device = &gpu.device;
        let filters_linearly = scene.resources.iter().any(|it| it.annotation.get("filter:") == Some("linear"));
        unsafe {
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
            let pool = device.create_command_pool(&pool, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            Ok(Self {
                gpu,
                device,
                commands,
                filters_linearly,
                storage_features: gpu.storage_features(modules),
                readbacks: Vec::new(),
            })
        }
    }

    /// Makes everything recorded so far visible to everything after it, and to the host.
    fn barrier(&self) {
        let stages = vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST;
        let access = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        let barrier = vk::MemoryBarrier2::default().src_stage_mask(stages).src_access_mask(access);
        let barriers = [barrier.dst_stage_mask(stages).dst_access_mask(access)];
        unsafe {
            self.device.cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().memory_barriers(&barriers))
        }
    }

    /// Runs what has been recorded, and describes the values that came out wrong.
    fn finish(&self) -> Result<Vec<String>> {
        self.barrier();
        self.readbacks.iter().for_each(|readback| self.download(readback));
        self.barrier();
        self.submit()?;
        Ok(self.readbacks.iter().flat_map(Readback::mistakes).collect())
    }

    fn submit(&self) -> Result<()> {
        let (device, commands) = (self.device, [self.commands]);
        unsafe {
            device.end_command_buffer(self.commands)?;
            let fence = device.create_fence(&Default::default(), None)?;
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(device.get_device_queue(self.gpu.queue_family, 0), &[submit], fence)?;
            device.wait_for_fences(&[fence], true, u64::MAX).context("the shader did not finish")
        }
    }
}
