//! Descriptor sets, and where they are bound.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind};
use storm_assets::{Heap, Page};
use storm_visibility::LAYERS;

use crate::commands::Use;
use crate::device::{Gpu, Owned, create};
use crate::error::Result;
use crate::heaps::Heaps;
use crate::shadow_maps::ShadowMaps;
use crate::targets::{Scratch, Targets};

/// The bindings of set 0, in order, and how many of each.
const FRAME_BINDINGS: [(Kind, usize); 3] = [(Kind::UNIFORM_BUFFER, 1), (Kind::STORAGE_BUFFER, 5), (Kind::SAMPLER, 1)];
const SAMPLER_BINDING: u32 = 6;
/// What follows those if there are any effects; see `shaders/looks.wgsl`.
const EFFECT_BINDINGS: [(Kind, usize); 3] = [(Kind::UNIFORM_BUFFER, 1), (Kind::SAMPLED_IMAGE, 2), (Kind::SAMPLER, 2)];
const LOOKS_BINDING: u32 = 7;
const SHADOWS_BINDING: u32 = 8;
const LAMP_GRID_BINDING: u32 = 9;
const FIRST_SCRATCH_SET: usize = 1 + Page::COUNT + LAYERS;
/// The last two are the depths and the layers.
const IMAGE_SETS: usize = Page::COUNT + LAYERS + Scratch::COUNT + 2;
/// Those that are told the zone.
pub(crate) const BOTH_STAGES: vk::ShaderStageFlags =
    vk::ShaderStageFlags::from_raw(vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw());

/// Where a set is bound: the shaders' `@group`.
#[derive(Clone, Copy)]
pub(crate) enum Group {
    Frame,
    /// A page, or the image that an effect reads.
    Image,
    /// The entry image of the layer before, or the depths for occlusion.
    Entries,
    /// The page of the detail textures or of the upper sky, or an effect's other image.
    SecondImage,
}

pub(crate) struct Layouts {
    pub(crate) pipeline: Owned<vk::PipelineLayout>,
    frame: Owned<vk::DescriptorSetLayout>,
    image: Owned<vk::DescriptorSetLayout>,
    sampler: Owned<vk::Sampler>,
    /// The comparing one and the clamped one, which are part of the layout. Metal may not let the first be written to a set.
    effect_samplers: Vec<Owned<vk::Sampler>>,
    /// The sampler's, as far as the device has it.
    pub(crate) anisotropy: u32,
}

/// The last bindings hold the `fixed` samplers.
pub(crate) fn set_layout(
    gpu: &Arc<Gpu>,
    kinds: &[(Kind, usize)],
    fixed: &[Owned<vk::Sampler>],
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(BOTH_STAGES);
    let each = kinds.iter().flat_map(|&(kind, count)| std::iter::repeat_n(kind, count));
    let mut bindings: Vec<_> =
        (0..).zip(each).map(|(index, kind)| binding.binding(index).descriptor_type(kind)).collect();
    for (binding, sampler) in bindings.iter_mut().rev().zip(fixed.iter().rev()) {
        *binding = binding.immutable_samplers(std::slice::from_ref(&**sampler));
    }
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    Ok(create!(gpu, create_descriptor_set_layout, destroy_descriptor_set_layout, &info))
}

impl Layouts {
    pub(crate) fn new(gpu: &Arc<Gpu>, anisotropy: u32, has_effects: bool) -> Result<Self> {
        let clamped = |compares: bool| {
            let info = vk::SamplerCreateInfo::default()
                .mag_filter(vk::Filter::LINEAR)
                .min_filter(vk::Filter::LINEAR)
                .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
                .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
                .compare_enable(compares)
                .compare_op(vk::CompareOp::LESS_OR_EQUAL);
            Ok(create!(gpu, create_sampler, destroy_sampler, &info))
        };
        let effect_samplers: Vec<_> =
            [true, false].into_iter().filter(|_| has_effects).map(clamped).collect::<Result<_>>()?;
        let kinds = [&FRAME_BINDINGS[..], if has_effects { &EFFECT_BINDINGS } else { &[] }].concat();
        let (frame, image) =
            (set_layout(gpu, &kinds, &effect_samplers)?, set_layout(gpu, &[(Kind::SAMPLED_IMAGE, 1)], &[])?);
        let sets = [*frame, *image, *image, *image];
        let zone = [vk::PushConstantRange::default().stage_flags(BOTH_STAGES).size(4)];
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
            effect_samplers,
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
        let counts = FRAME_BINDINGS.into_iter().chain(EFFECT_BINDINGS).chain([(Kind::SAMPLED_IMAGE, IMAGE_SETS)]);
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

    pub(crate) fn scratch(&self, which: Scratch) -> vk::DescriptorSet {
        self.sets[FIRST_SCRATCH_SET + which.index()]
    }

    /// The depths, and the layers.
    pub(crate) fn aspects(&self) -> [vk::DescriptorSet; 2] {
        [0, 1].map(|aspect| self.sets[FIRST_SCRATCH_SET + Scratch::COUNT + aspect])
    }

    /// Points every set at what now exists. The frame that last used them must have finished.
    pub(crate) fn refresh(
        &mut self,
        layouts: &Layouts,
        heaps: &Heaps,
        targets: &Targets,
        shadow_maps: Option<&ShadowMaps>,
        [uniforms, live, listed, looks]: [vk::Buffer; 4],
    ) {
        let write = |set: vk::DescriptorSet, binding: u32, kind: Kind, write: vk::WriteDescriptorSet<'_>| {
            let write = write.dst_set(set).dst_binding(binding).descriptor_type(kind);
            // SAFETY: no pending command buffer uses the set, and the binding is of this kind.
            unsafe { self.pool.gpu.raw.update_descriptor_sets(&[write], &[]) }
        };
        let image_at = |set: vk::DescriptorSet, binding: u32, view: vk::ImageView| {
            let info = [vk::DescriptorImageInfo::default().image_view(view).image_layout(Use::SAMPLED.layout())];
            write(set, binding, Kind::SAMPLED_IMAGE, vk::WriteDescriptorSet::default().image_info(&info));
        };
        let image = |set: vk::DescriptorSet, view: vk::ImageView| image_at(set, 0, view);
        let buffers = [
            uniforms,
            heaps.buffer(Heap::Instances),
            live,
            heaps.buffer(Heap::Materials),
            heaps.buffer(Heap::Words),
            listed,
        ];
        let looks = (!layouts.effect_samplers.is_empty()).then_some((LOOKS_BINDING, looks));
        for (binding, buffer) in (0..).zip(buffers).chain(looks) {
            let kind = if matches!(binding, 0 | LOOKS_BINDING) { Kind::UNIFORM_BUFFER } else { Kind::STORAGE_BUFFER };
            let info = [vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE)];
            write(self.frame(), binding, kind, vk::WriteDescriptorSet::default().buffer_info(&info));
        }
        let sampler = [vk::DescriptorImageInfo::default().sampler(*layouts.sampler)];
        write(self.frame(), SAMPLER_BINDING, Kind::SAMPLER, vk::WriteDescriptorSet::default().image_info(&sampler));
        for (number, view) in (0..).zip(heaps.pages.views()) {
            image(self.page(number), view);
        }
        for (layer, entries) in targets.entries.iter().enumerate() {
            image(self.entries_from(layer), *entries.view);
        }
        for (&set, scratch) in self.sets[FIRST_SCRATCH_SET..].iter().zip(&targets.scratch) {
            scratch.iter().for_each(|scratch| image(set, *scratch.view));
        }
        for (set, view) in self.aspects().into_iter().zip(&targets.aspects) {
            image(set, **view);
        }
        if let Some(maps) = shadow_maps {
            image_at(self.frame(), SHADOWS_BINDING, *maps.all.view);
        }
        if let Some(grid) = &targets.scratch[Scratch::LampGrid.index()] {
            image_at(self.frame(), LAMP_GRID_BINDING, *grid.view);
        }
    }
}
