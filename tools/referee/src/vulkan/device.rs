//! Chooses a Vulkan device, learns what it offers, and opens it with all of that enabled.

use std::ffi::CStr;
use std::{env, fmt};

use anyhow::{Context, Result, ensure};
use ash::{ext, nv, vk};

pub struct Gpu {
    pub(super) instance: ash::Instance,
    pub(super) physical: vk::PhysicalDevice,
    pub(super) device: ash::Device,
    pub(super) queue_family: u32,
    pub(super) can_draw: bool,
    pub(super) features: Features,
    pub(super) properties: Properties,
}

/// The `p_next` of each is stale, and never followed.
#[derive(Default)]
pub struct Features {
    pub of_1_0: vk::PhysicalDeviceFeatures,
    pub of_1_1: vk::PhysicalDeviceVulkan11Features<'static>,
    pub of_1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    pub of_1_3: vk::PhysicalDeviceVulkan13Features<'static>,
    pub image_int64: vk::PhysicalDeviceShaderImageAtomicInt64FeaturesEXT<'static>,
    pub derivatives: vk::PhysicalDeviceComputeShaderDerivativesFeaturesNV<'static>,
}

/// The same holds for these.
#[derive(Default)]
pub struct Properties {
    pub of_1_0: vk::PhysicalDeviceProperties,
    pub of_1_1: vk::PhysicalDeviceVulkan11Properties<'static>,
    pub of_1_2: vk::PhysicalDeviceVulkan12Properties<'static>,
    pub of_1_3: vk::PhysicalDeviceVulkan13Properties<'static>,
}

/// Khronos's later name for NVIDIA's extension, with the same features.
const KHR_DERIVATIVES: &CStr = c"VK_KHR_compute_shader_derivatives";

impl Gpu {
    pub fn open() -> Result<Self> {
        // SAFETY: loading Vulkan's loader runs only its own initialisers.
        let entry =
            unsafe { env::var_os("VULKAN_LOADER").map_or_else(|| ash::Entry::load(), |it| ash::Entry::load_from(it)) };
        let entry = Box::leak(Box::new(entry.context("cannot load Vulkan")?));
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            unsafe { entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None) }?;
        let physical = choose(&instance, &env::var("HILSA_DEVICE").unwrap_or_default())?;
        let properties = Properties::of(&instance, physical)?;

        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let family_with = |flags| families.iter().position(|family| family.queue_flags.contains(flags));
        let for_both = family_with(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE);
        let queue_family = for_both.or(family_with(vk::QueueFlags::COMPUTE)).context("no queue can compute")? as u32;
        let (device, features) = create_device(&instance, physical, queue_family)?;
        Ok(Self { instance, physical, device, queue_family, can_draw: for_both.is_some(), features, properties })
    }

    /// The wave sizes that a compute shader can be given, in ascending order. There is none if the driver chooses.
    pub(super) fn selectable_wave_sizes(&self) -> Vec<u32> {
        let limits = &self.properties.of_1_3;
        let has_control = self.features.of_1_3.subgroup_size_control == vk::TRUE
            && limits.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
        let sizes = (0..8).map(|power| 1 << power);
        sizes
            .filter(|size| has_control && (limits.min_subgroup_size..=limits.max_subgroup_size).contains(size))
            .collect()
    }

    /// The first of the allowed memory types that has the needed properties, on the device itself if possible.
    pub(super) fn memory_type(&self, allowed: u32, needed: vk::MemoryPropertyFlags) -> Result<u32> {
        let memory = unsafe { self.instance.get_physical_device_memory_properties(self.physical) };
        let find = |flags| {
            let suits = |&index: &u32| memory.memory_types[index as usize].property_flags.contains(flags);
            (0..memory.memory_type_count).filter(|index| allowed >> index & 1 == 1).find(suits)
        };
        find(needed | vk::MemoryPropertyFlags::DEVICE_LOCAL).or(find(needed)).context("no type of memory suits")
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Properties { of_1_0, of_1_2, of_1_3, .. } = &self.properties;
        let driver = of_1_2.driver_info_as_c_str().unwrap_or_default().to_string_lossy();
        write!(f, "{}, driver {driver}, waves of {}", name(of_1_0), of_1_3.min_subgroup_size)?;
        if of_1_3.max_subgroup_size > of_1_3.min_subgroup_size {
            write!(f, " to {}", of_1_3.max_subgroup_size)?;
        }
        write!(f, " lanes")
    }
}

impl Properties {
    fn of(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Result<Self> {
        let mut this = Self { of_1_0: unsafe { instance.get_physical_device_properties(physical) }, ..Self::default() };
        ensure!(this.of_1_0.api_version >= vk::API_VERSION_1_3, "{} lacks Vulkan 1.3", name(&this.of_1_0));
        let all = vk::PhysicalDeviceProperties2::default().push_next(&mut this.of_1_1);
        let mut all = all.push_next(&mut this.of_1_2).push_next(&mut this.of_1_3);
        unsafe { instance.get_physical_device_properties2(physical, &mut all) };
        Ok(this)
    }
}

fn name(properties: &vk::PhysicalDeviceProperties) -> String {
    properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
}

/// `wanted` is a part of a device's name, `gpu` for the first that is no software, or empty for the first that is.
fn choose(instance: &ash::Instance, wanted: &str) -> Result<vk::PhysicalDevice> {
    let devices = unsafe { instance.enumerate_physical_devices() }?;
    let all: Vec<_> = devices.iter().map(|&it| unsafe { instance.get_physical_device_properties(it) }).collect();
    let position = all.iter().position(|properties| match wanted {
        "" => properties.device_type == vk::PhysicalDeviceType::CPU,
        "gpu" => properties.device_type != vk::PhysicalDeviceType::CPU,
        part => name(properties).to_lowercase().contains(&part.to_lowercase()),
    });
    position.map(|position| devices[position]).with_context(|| {
        let missing = if wanted.is_empty() { "lavapipe" } else { wanted };
        format!("no Vulkan device matches `{missing}`; there are {:?}", all.iter().map(name).collect::<Vec<_>>())
    })
}

fn create_device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    queue_family: u32,
) -> Result<(ash::Device, Features)> {
    let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
    let has = |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
    let (image_int64, derivatives) = (ext::shader_image_atomic_int64::NAME, nv::compute_shader_derivatives::NAME);
    let extensions = [image_int64, derivatives, KHR_DERIVATIVES].into_iter().filter(|name| has(name));
    let extensions: Vec<_> = extensions.map(CStr::as_ptr).collect();

    let mut features = Features::default();
    let all = vk::PhysicalDeviceFeatures2::default().push_next(&mut features.of_1_1);
    let mut all = all.push_next(&mut features.of_1_2).push_next(&mut features.of_1_3);
    if has(image_int64) {
        all = all.push_next(&mut features.image_int64);
    }
    if has(derivatives) || has(KHR_DERIVATIVES) {
        all = all.push_next(&mut features.derivatives);
    }
    unsafe { instance.get_physical_device_features2(physical, &mut all) };
    features.of_1_0 = all.features;
    let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
    let device = unsafe { instance.create_device(physical, &info.push_next(&mut all), None) }?;
    Ok((device, features))
}
