//! Runs a scene on lavapipe.
//!
//! The process ends after one test, so no Vulkan object is ever destroyed. Every handle therefore stays valid, which
//! with a single thread and one submission at a time is what the `unsafe` calls in these modules rely on.

mod descriptors;
mod memory;
mod pipeline;

use std::env;

use anyhow::{Context, Result};
use ash::vk;

use self::memory::Readback;
use crate::module::Module;
use crate::scene::Scene;

const TIMEOUT_NANOSECONDS: u64 = 120_000_000_000;

pub struct Gpu {
    device: ash::Device,
}

/// One run of a scene while it is being recorded.
struct Run<'a> {
    device: &'a ash::Device,
    commands: vk::CommandBuffer,
    readbacks: Vec<Readback>,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        // SAFETY: loading Vulkan's loader runs only its own initialisers.
        let entry =
            unsafe { env::var_os("VULKAN_LOADER").map_or_else(|| ash::Entry::load(), |it| ash::Entry::load_from(it)) };
        let entry = Box::leak(Box::new(entry.context("cannot load Vulkan")?));
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        unsafe {
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_software = |&device: &vk::PhysicalDevice| {
                instance.get_physical_device_properties(device).device_type == vk::PhysicalDeviceType::CPU
            };
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_software);
            let physical = physical.context("the lavapipe driver is not installed")?;

            let mut of_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut of_1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut of_1_3 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut of_1_1)
                .push_next(&mut of_1_2)
                .push_next(&mut of_1_3);
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            Ok(Self { device: instance.create_device(physical, &info, None)? })
        }
    }

    /// Runs the shaders once, on fresh resources, and describes the values that came out wrong.
    pub fn run(&self, scene: &Scene, modules: &[Module]) -> Result<Vec<String>> {
        let mut run = Run::begin(&self.device)?;
        let layout = run.bind(scene, modules)?;
        match &scene.render_target {
            Some(target) => run.draw(scene, modules, layout, target)?,
            None => run.dispatch(scene, modules, layout)?,
        }
        run.barrier();
        run.readbacks.iter().for_each(|readback| run.download(readback));
        run.barrier();
        run.submit()?;
        Ok(run.readbacks.iter().flat_map(Readback::mistakes).collect())
    }
}

impl<'a> Run<'a> {
    fn begin(device: &'a ash::Device) -> Result<Self> {
        unsafe {
            let pool = device.create_command_pool(&Default::default(), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            Ok(Self { device, commands, readbacks: Vec::new() })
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

    fn submit(&self) -> Result<()> {
        let (device, commands) = (self.device, [self.commands]);
        unsafe {
            device.end_command_buffer(self.commands)?;
            let fence = device.create_fence(&Default::default(), None)?;
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(device.get_device_queue(0, 0), &[submit], fence)?;
            device.wait_for_fences(&[fence], true, TIMEOUT_NANOSECONDS).context("the shader did not finish")
        }
    }
}
