//! Descriptor sets: 0 for the frame, 1 for a page, 2 for a layer's entry image, 3 for a second page.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind};
use storm_assets::{Heap, Page};
use storm_visibility::LAYERS;

use crate::commands::Use;
use crate::device::{Gpu, Owned, create};
use crate::error::Result;
use crate::heaps::Heaps;
use crate::targets::Targets;

/// The bindings of set 0, in order, and how many of each.
const FRAME_BINDINGS: [(Kind, usize); 3] = [(Kind::UNIFORM_BUFFER, 1), (Kind::STORAGE_BUFFER, 5), (Kind::SAMPLER, 1)];
const SAMPLER_BINDING: u32 = 6;
const IMAGE_SETS: usize = Page::COUNT + LAYERS;

pub(crate) struct Layouts {
    pub(crate) pipeline: Owned<vk::PipelineLayout>,
    frame: Owned<vk::DescriptorSetLayout>,
    image: Owned<vk::DescriptorSetLayout>,
    sampler: Owned<vk::Sampler>,
    /// The sampler's, as far as the device has it.
    pub(crate) anisotropy: u32,
}

pub(crate) fn set_layout(gpu: &Arc<Gpu>, kinds: &[(Kind, usize)]) -> Result<Owned<vk::DescriptorSetLayout>> {
    let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
    let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stages);
    let each = kinds.iter().flat_map(|&(kind, count)| std::iter::repeat_n(kind, count));
    let bindings: Vec<_> = (0..).zip(each).map(|(index, kind)| binding.binding(index).descriptor_type(kind)).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    Ok(create!(gpu, create_descriptor_set_layout, destroy_descriptor_set_layout, &info))
}

impl Layouts {
    pub(crate) fn new(gpu: &Arc<Gpu>, anisotropy: u32) -> Result<Self> {
        let (frame, image) = (set_layout(gpu, &FRAME_BINDINGS)?, set_layout(gpu, &[(Kind::SAMPLED_IMAGE, 1)])?);
        let sets = [*frame, *image, *image, *image];
        let zone = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::FRAGMENT).size(4)];
        let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&zone);
        let is_offered = gpu.about.features.sampler_anisotropy == vk::TRUE;
        let anisotropy =
            if is_offered { anisotropy.min(gpu.about.limits.max_sampler_anisotropy as u32).max(1) } else { 1 };
        let sampler = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .max_lod(vk::LOD_CLAMP_NONE)
            .anisotropy_enable(anisotropy > 1)
            .max_anisotropy(anisotropy as f32);
        Ok(Self {
            pipeline: create!(gpu, create_pipeline_layout, destroy_pipeline_layout, &layout),
            sampler: create!(gpu, create_sampler, destroy_sampler, &sampler),
            frame,
            image,
            anisotropy,
        })
    }
}

/// The sets of one frame in flight.
pub(crate) struct Sets {
    sets: Vec<vk::DescriptorSet>,
    pool: Owned<vk::DescriptorPool>,
}

impl Sets {
    pub(crate) fn new(gpu: &Arc<Gpu>, layouts: &Layouts) -> Result<Self> {
        let counts = FRAME_BINDINGS.into_iter().chain([(Kind::SAMPLED_IMAGE, IMAGE_SETS)]);
        let sizes =
            Vec::from_iter(counts.map(|(ty, count)| vk::DescriptorPoolSize { ty, descriptor_count: count as u32 }));
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1 + IMAGE_SETS as u32).pool_sizes(&sizes);
        let pool = create!(gpu, create_descriptor_pool, destroy_descriptor_pool, &info);
        let mut each = [*layouts.image; 1 + IMAGE_SETS];
        each[0] = *layouts.frame;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(&each);
        // SAFETY: the pool is new and sized for exactly these.
        Ok(Self { sets: unsafe { gpu.raw.allocate_descriptor_sets(&info) }?, pool })
    }

    pub(crate) fn frame(&self) -> vk::DescriptorSet {
        self.sets[0]
    }

    pub(crate) fn page(&self, number: u8) -> vk::DescriptorSet {
        self.sets[1 + usize::from(number)]
    }

    /// The entry image that `layer` wrote.
    pub(crate) fn entries_from(&self, layer: usize) -> vk::DescriptorSet {
        self.sets[1 + Page::COUNT + layer]
    }

    /// Points every set at what now exists. The frame that last used them must have finished.
    pub(crate) fn refresh(
        &mut self,
        layouts: &Layouts,
        heaps: &Heaps,
        targets: &Targets,
        [uniforms, live, listed]: [vk::Buffer; 3],
    ) {
        let write = |set: vk::DescriptorSet, binding: u32, kind: Kind, write: vk::WriteDescriptorSet<'_>| {
            let write = write.dst_set(set).dst_binding(binding).descriptor_type(kind);
            // SAFETY: no pending command buffer uses the set, and the binding is of this kind.
            unsafe { self.pool.gpu.raw.update_descriptor_sets(&[write], &[]) }
        };
        let image = |set: vk::DescriptorSet, view: vk::ImageView| {
            let info = [vk::DescriptorImageInfo::default().image_view(view).image_layout(Use::SAMPLED.layout())];
            write(set, 0, Kind::SAMPLED_IMAGE, vk::WriteDescriptorSet::default().image_info(&info));
        };
        let buffers = [
            uniforms,
            heaps.buffer(Heap::Instances),
            live,
            heaps.buffer(Heap::Materials),
            heaps.buffer(Heap::Words),
            listed,
        ];
        for (binding, buffer) in (0..).zip(buffers) {
            let kind = if binding == 0 { Kind::UNIFORM_BUFFER } else { Kind::STORAGE_BUFFER };
            let info = [vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE)];
            write(self.frame(), binding, kind, vk::WriteDescriptorSet::default().buffer_info(&info));
        }
        let sampler = [vk::DescriptorImageInfo::default().sampler(*layouts.sampler)];
        write(self.frame(), SAMPLER_BINDING, Kind::SAMPLER, vk::WriteDescriptorSet::default().image_info(&sampler));
        (0..).zip(heaps.pages.views()).for_each(|(number, view)| image(self.page(number), view));
        for (layer, entries) in targets.entries.iter().enumerate() {
            image(self.entries_from(layer), *entries.view);
        }
    }
}
