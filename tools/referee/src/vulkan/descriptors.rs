//! Makes a scene's resources and binds them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{self, DescriptorType};

use super::Run;
use super::support::require;
use crate::module::Module;
use crate::scene::{Annotation, Contents, Kind, Resource, Scene, Slot};

const FILTERS: &[(&str, (vk::Filter, vk::SamplerMipmapMode))] = &[
    ("point", (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST)),
    ("linear", (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR)),
];
const ADDRESS_MODES: &[(&str, vk::SamplerAddressMode)] =
    &[("clamp", vk::SamplerAddressMode::CLAMP_TO_EDGE), ("wrap", vk::SamplerAddressMode::REPEAT)];
const COMPARISONS: &[(&str, vk::CompareOp)] = &[("less", vk::CompareOp::LESS), ("greater", vk::CompareOp::GREATER)];

/// Direct3D reads constant buffers a whole row at a time.
const CONSTANT_ROW: usize = 16;

/// The descriptors of one binding.
enum Descriptors {
    Buffers(Vec<vk::DescriptorBufferInfo>),
    TexelBuffers(Vec<vk::BufferView>),
    Images(Vec<vk::DescriptorImageInfo>),
}

struct Binding {
    kind: DescriptorType,
    descriptors: Descriptors,
}

impl Binding {
    fn write(&self, set: vk::DescriptorSet, binding: u32) -> vk::WriteDescriptorSet<'_> {
        let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(self.kind);
        match &self.descriptors {
            Descriptors::Buffers(buffers) => write.buffer_info(buffers),
            Descriptors::TexelBuffers(views) => write.texel_buffer_view(views),
            Descriptors::Images(images) => write.image_info(images),
        }
    }

    fn count(&self) -> u32 {
        self.write(vk::DescriptorSet::null(), 0).descriptor_count
    }
}

impl Run<'_> {
    pub fn bind(&mut self, scene: &Scene, modules: &[Module]) -> Result<vk::PipelineLayout> {
        let bindings = self.bindings(scene, modules)?;
        let set_count = bindings.keys().map(|slot| slot.set + 1).max().unwrap_or(1);
        let limits = &self.gpu.properties.of_1_0.limits;
        require(set_count <= limits.max_bound_descriptor_sets, format!("{set_count} descriptor sets"))?;
        let sets = (0..set_count).map(|set| self.descriptor_set(&bindings, set));
        let (layouts, sets): (Vec<_>, Vec<_>) = sets.collect::<Result<_>>()?;
        let all = vk::ShaderStageFlags::ALL;
        let ranges = [vk::PushConstantRange::default().stage_flags(all).size(128)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&ranges);
        let is_draw = scene.render_target.is_some();
        let point = if is_draw { vk::PipelineBindPoint::GRAPHICS } else { vk::PipelineBindPoint::COMPUTE };
        unsafe {
            let layout = self.device.create_pipeline_layout(&info, None)?;
            self.device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &sets, &[]);
            if !scene.push_constants.is_empty() {
                self.device.cmd_push_constants(self.commands, layout, all, 0, &scene.push_constants);
            }
            Ok(layout)
        }
    }

    /// The bindings that the shaders have beyond the scene's registers are the counters, in the same order.
    fn bindings(&mut self, scene: &Scene, modules: &[Module]) -> Result<BTreeMap<Slot, Binding>> {
        let mut unclaimed: BTreeSet<Slot> = modules.iter().flat_map(|module| &module.slots).copied().collect();
        unclaimed.retain(|&slot| scene.resources.iter().all(|resource| resource.slot != slot));
        let mut bindings = BTreeMap::new();
        for resource in &scene.resources {
            let line = resource.annotation.line;
            let binding = self.binding(resource).with_context(|| format!("line {line}"))?;
            ensure!(bindings.insert(resource.slot, binding).is_none(), "line {line}: the register has data already");
            let counters = Contents::of(&resource.annotation, "counter-in:", "counter-out:")?;
            if !counters.is_empty() {
                let slot = unclaimed.pop_first().with_context(|| format!("line {line}: the shader has no counter"))?;
                bindings.insert(slot, self.buffers(DescriptorType::STORAGE_BUFFER, counters)?);
            }
        }
        if let Some(Slot { set, binding }) = unclaimed.first() {
            bail!("the test gives no data for set {set}, binding {binding} (b0 is 100, t0 200, u0 300, s0 400)");
        }
        Ok(bindings)
    }

    fn binding(&mut self, resource: &Resource) -> Result<Binding> {
        let annotation = &resource.annotation;
        let elements = Contents::of(annotation, "in:", "out:")?;
        let (kind, descriptors) = match resource.kind {
            Kind::Plain(kind @ DescriptorType::SAMPLER) => {
                let sampler = vk::DescriptorImageInfo::default().sampler(self.sampler(annotation)?);
                (kind, Descriptors::Images(vec![sampler; annotation.counts::<1>("size:")?[0] as usize]))
            }
            Kind::Plain(kind @ (DescriptorType::UNIFORM_TEXEL_BUFFER | DescriptorType::STORAGE_TEXEL_BUFFER)) => {
                let views = elements.into_iter().map(|contents| self.texel_buffer(kind, annotation, contents));
                (kind, Descriptors::TexelBuffers(views.collect::<Result<_>>()?))
            }
            Kind::Plain(kind) => return self.buffers(kind, elements),
            Kind::Texture(kind, shape) => {
                let is_storage = kind == DescriptorType::STORAGE_IMAGE;
                let usage = if is_storage { vk::ImageUsageFlags::STORAGE } else { vk::ImageUsageFlags::SAMPLED };
                let info = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
                let image = |contents| Ok(info.image_view(self.image(annotation, contents, shape, usage)?));
                (kind, Descriptors::Images(elements.into_iter().map(image).collect::<Result<_>>()?))
            }
        };
        let binding = Binding { kind, descriptors };
        ensure!(binding.count() > 0, "the resource needs `in:` or `out:` values");
        Ok(binding)
    }

    fn buffers(&mut self, kind: DescriptorType, elements: Vec<Contents>) -> Result<Binding> {
        let granule = if kind == DescriptorType::UNIFORM_BUFFER { CONSTANT_ROW } else { 1 };
        let info = vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE);
        let buffers = elements.into_iter().map(|contents| Ok(info.buffer(self.buffer(contents, granule)?)));
        Ok(Binding { kind, descriptors: Descriptors::Buffers(buffers.collect::<Result<_>>()?) })
    }

    fn texel_buffer(
        &mut self,
        kind: DescriptorType,
        annotation: &Annotation,
        contents: Contents,
    ) -> Result<vk::BufferView> {
        let (format, texel_size) = annotation.format()?;
        let needed = match kind {
            DescriptorType::STORAGE_TEXEL_BUFFER => {
                vk::FormatFeatureFlags2::STORAGE_TEXEL_BUFFER | self.storage_features
            }
            _ => vk::FormatFeatureFlags2::UNIFORM_TEXEL_BUFFER,
        };
        self.gpu.check_buffer_format(format, needed)?;
        let info = vk::BufferViewCreateInfo::default().buffer(self.buffer(contents, texel_size)?);
        Ok(unsafe { self.device.create_buffer_view(&info.format(format).range(vk::WHOLE_SIZE), None) }?)
    }

    fn sampler(&self, annotation: &Annotation) -> Result<vk::Sampler> {
        let (filter, mipmap_mode) = choose(annotation, "filter:", FILTERS)?;
        let address = choose(annotation, "address:", ADDRESS_MODES)?;
        let info = vk::SamplerCreateInfo::default()
            .min_filter(filter)
            .mag_filter(filter)
            .mipmap_mode(mipmap_mode)
            .address_mode_u(address)
            .address_mode_v(address)
            .address_mode_w(address)
            .compare_enable(annotation.get("compare:").is_some())
            .compare_op(choose(annotation, "compare:", COMPARISONS)?)
            .max_lod(vk::LOD_CLAMP_NONE);
        Ok(unsafe { self.device.create_sampler(&info, None) }?)
    }

    fn descriptor_set(
        &self,
        bindings: &BTreeMap<Slot, Binding>,
        set: u32,
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let members = || bindings.iter().filter(|(slot, _)| slot.set == set).map(|(slot, it)| (slot.binding, it));
        let entry = vk::DescriptorSetLayoutBinding::default().stage_flags(vk::ShaderStageFlags::ALL);
        let entries: Vec<_> = members()
            .map(|(number, it)| entry.binding(number).descriptor_type(it.kind).descriptor_count(it.count()))
            .collect();
        let sizes: Vec<_> =
            members().map(|(_, it)| vk::DescriptorPoolSize { ty: it.kind, descriptor_count: it.count() }).collect();
        let device = self.device;
        unsafe {
            let layout = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
            let layouts = [device.create_descriptor_set_layout(&layout, None)?];
            let pool = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&pool, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            device
                .update_descriptor_sets(&members().map(|(number, it)| it.write(set, number)).collect::<Vec<_>>(), &[]);
            Ok((layouts[0], set))
        }
    }
}

/// The row that a key names, or the first if the key is absent.
fn choose<T: Copy>(annotation: &Annotation, key: &str, rows: &[(&str, T)]) -> Result<T> {
    let name = annotation.get(key).unwrap_or(rows[0].0);
    rows.iter().find(|row| row.0 == name).map(|row| row.1).with_context(|| format!("unknown `{key} {name}`"))
}
