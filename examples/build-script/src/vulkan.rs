//! The least Vulkan that runs a compute shader once. Nothing is destroyed, since the program ends right after.

use std::error::Error;
use std::io::Cursor;
use std::slice;

use ash::vk;

/// Runs one thread group for each item, with the items in a storage buffer at `binding` of set 0.
///
/// # Safety
///
/// `spirv` must be a valid compute shader that uses no other resource, and any bytes must be a valid `T`.
pub unsafe fn run<T: Copy>(spirv: &[u8], binding: u32, items: &mut [T]) -> Result<(), Box<dyn Error>> {
    let (code, kind) = (ash::util::read_spv(&mut Cursor::new(spirv))?, vk::DescriptorType::STORAGE_BUFFER);
    unsafe {
        let entry = Box::leak(Box::new(ash::Entry::load()?));
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let physical = *instance.enumerate_physical_devices()?.first().ok_or("no Vulkan device")?;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let device =
            instance.create_device(physical, &vk::DeviceCreateInfo::default().queue_create_infos(&queues), None)?;

        let info = vk::BufferCreateInfo::default().size(size_of_val(items) as u64);
        let buffer = device.create_buffer(&info.usage(vk::BufferUsageFlags::STORAGE_BUFFER), None)?;
        let needs = device.get_buffer_memory_requirements(buffer);
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let types = instance.get_physical_device_memory_properties(physical).memory_types;
        let suits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1 && types[index as usize].property_flags.contains(shared)
        };
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
        let memory =
            device.allocate_memory(&info.memory_type_index((0..32).find(suits).ok_or("no shared memory")?), None)?;
        device.bind_buffer_memory(buffer, memory, 0)?;
        let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<T>();
        mapped.copy_from_nonoverlapping(items.as_ptr(), items.len());

        let slot = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_type(kind).descriptor_count(1);
        let slots = [slot.stage_flags(vk::ShaderStageFlags::COMPUTE)];
        let layouts = [device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots), None)?];
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
        let pool = device
            .create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
        let sets = device.allocate_descriptor_sets(
            &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
        )?;
        let buffers = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let write = vk::WriteDescriptorSet::default().dst_set(sets[0]).dst_binding(binding).descriptor_type(kind);
        device.update_descriptor_sets(&[write.buffer_info(&buffers)], &[]);

        let layout =
            device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts), None)?;
        let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE).module(module);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage.name(c"main")).layout(layout);
        let pipeline = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|it| it.1)?[0];

        let info = vk::CommandBufferAllocateInfo::default().command_buffer_count(1);
        let commands = device
            .allocate_command_buffers(&info.command_pool(device.create_command_pool(&Default::default(), None)?))?[0];
        device.begin_command_buffer(commands, &Default::default())?;
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
        device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &sets, &[]);
        device.cmd_dispatch(commands, items.len() as u32, 1, 1);
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        device.cmd_pipeline_barrier(commands, from, to, vk::DependencyFlags::empty(), &[barrier], &[], &[]);
        device.end_command_buffer(commands)?;
        let submit = vk::SubmitInfo::default().command_buffers(slice::from_ref(&commands));
        device.queue_submit(device.get_device_queue(0, 0), &[submit], vk::Fence::null())?;
        device.device_wait_idle()?;
        items.copy_from_slice(slice::from_raw_parts(mapped, items.len()));
    }
    Ok(())
}
