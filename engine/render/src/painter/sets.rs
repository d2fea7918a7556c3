//! A descriptor set for each of the painter's images, of which there may be thousands.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind};
use egui::{TextureFilter, TextureOptions, TextureWrapMode};

use crate::commands::Use;
use crate::descriptors::set_layout;
use crate::device::{Gpu, Owned, create};
use crate::error::Result;
use crate::memory::Image;

const BINDINGS: [(Kind, usize); 2] = [(Kind::SAMPLED_IMAGE, 1), (Kind::SAMPLER, 1)];
const SETS_PER_POOL: usize = 256;
const FILTERS: [vk::Filter; 2] = [vk::Filter::NEAREST, vk::Filter::LINEAR];
const WRAPS: [vk::SamplerAddressMode; 3] =
    [vk::SamplerAddressMode::CLAMP_TO_EDGE, vk::SamplerAddressMode::REPEAT, vk::SamplerAddressMode::MIRRORED_REPEAT];

pub(super) struct Sets {
    pub(super) layout: Owned<vk::DescriptorSetLayout>,
    spare: Vec<vk::DescriptorSet>,
    pools: Vec<Owned<vk::DescriptorPool>>,
    /// By wrapping, then magnifying, then minifying.
    samplers: Vec<Owned<vk::Sampler>>,
}

impl Sets {
    pub(super) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let sampler = |index: usize| {
            let info = vk::SamplerCreateInfo::default()
                .address_mode_u(WRAPS[index / 4])
                .address_mode_v(WRAPS[index / 4])
                .mag_filter(FILTERS[index / 2 % 2])
                .min_filter(FILTERS[index % 2])
                .max_lod(vk::LOD_CLAMP_NONE);
            Ok(create!(gpu, create_sampler, destroy_sampler, &info))
        };
        let samplers = (0..4 * WRAPS.len()).map(sampler).collect::<Result<_>>()?;
        Ok(Self { layout: set_layout(gpu, &BINDINGS, &[])?, spare: Vec::new(), pools: Vec::new(), samplers })
    }

    pub(super) fn take(&mut self) -> Result<vk::DescriptorSet> {
        loop {
            if let Some(set) = self.spare.pop() {
                return Ok(set);
            }
            let (gpu, layouts) = (&self.layout.gpu, [*self.layout; SETS_PER_POOL]);
            let sizes = BINDINGS.map(|(ty, _)| vk::DescriptorPoolSize { ty, descriptor_count: SETS_PER_POOL as u32 });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL as u32).pool_sizes(&sizes);
            let pool = create!(gpu, create_descriptor_pool, destroy_descriptor_pool, &info);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(&layouts);
            // SAFETY: the pool is new and sized for exactly these.
            self.spare = unsafe { gpu.raw.allocate_descriptor_sets(&info) }?;
            self.pools.push(pool);
        }
    }

    /// No frame in flight may use it.
    pub(super) fn give_back(&mut self, set: vk::DescriptorSet) {
        self.spare.push(set);
    }

    /// No frame in flight may use it.
    pub(super) fn point(&self, set: vk::DescriptorSet, image: &Image, options: TextureOptions) {
        let wrap = match options.wrap_mode {
            TextureWrapMode::ClampToEdge => 0,
            TextureWrapMode::Repeat => 1,
            TextureWrapMode::MirroredRepeat => 2,
        };
        let linear = |filter: TextureFilter| usize::from(filter == TextureFilter::Linear);
        let sampler = *self.samplers[4 * wrap + 2 * linear(options.magnification) + linear(options.minification)];
        let info = [vk::DescriptorImageInfo { sampler, image_view: *image.view, image_layout: Use::SAMPLED.layout() }];
        let writes = [0, 1].map(|binding: u32| {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding);
            write.descriptor_type(BINDINGS[binding as usize].0).image_info(&info)
        });
        // SAFETY: no pending command buffer uses the set, and the bindings are of these kinds.
        unsafe { self.layout.gpu.raw.update_descriptor_sets(&writes, &[]) }
    }
}
