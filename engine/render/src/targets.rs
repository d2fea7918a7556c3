//! The images that a frame is drawn into. Frames in flight share them, and take turns through barriers.

mod scratch;

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};
use storm_effects::Effects;
use storm_visibility::LAYERS;

pub(crate) use self::scratch::Scratch;
use crate::device::{Gpu, Owned};
use crate::error::{RenderError, Result};
use crate::memory::{Image, ImageShape};

/// Not sRGB: the game's colour arithmetic is done on stored values. A renderer takes the one that its window has, to
/// draw straight into that, or else the first.
pub(crate) const COLOUR_FORMATS: [vk::Format; 2] = [vk::Format::R8G8B8A8_UNORM, vk::Format::B8G8R8A8_UNORM];
pub(crate) const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT_S8_UINT;
pub(crate) const ENTRY_FORMAT: vk::Format = vk::Format::R32_UINT;
pub(crate) const PROBE_FORMAT: vk::Format = vk::Format::R32G32B32A32_UINT;
const ENTRY_USAGE: Usage = Usage::from_raw(Usage::COLOR_ATTACHMENT.as_raw() | Usage::SAMPLED.as_raw());

/// What all of a frame's images allow. The device's limits hold for every format, so they can be lower than this.
pub(crate) fn sample_counts(instance: &ash::Instance, physical: vk::PhysicalDevice) -> vk::SampleCountFlags {
    let images = [
        (COLOUR_FORMATS[0], Usage::COLOR_ATTACHMENT),
        (COLOUR_FORMATS[1], Usage::COLOR_ATTACHMENT),
        (DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED),
        (ENTRY_FORMAT, ENTRY_USAGE),
    ];
    let (kind, tiling, flags) = (vk::ImageType::TYPE_2D, vk::ImageTiling::OPTIMAL, vk::ImageCreateFlags::empty());
    let counts = images.map(|(format, usage)| {
        // SAFETY: a plain query of a device of this instance.
        let found = unsafe {
            instance.get_physical_device_image_format_properties(physical, format, kind, tiling, usage, flags)
        };
        found.unwrap_or_default().sample_counts
    });
    counts.into_iter().fold(counts[0], |all, one| all & one)
}

/// What a renderer's images and pipelines must agree on.
#[derive(Clone, Copy)]
pub(crate) struct TargetRecipe {
    pub(crate) format: vk::Format,
    pub(crate) samples: vk::SampleCountFlags,
    pub(crate) is_probed: bool,
    /// Those that frames may use.
    pub(crate) effects: Effects,
}

/// How many stencil layers there is memory for. Their entry images may take a quarter of it.
#[derive(Clone, Copy, Debug)]
pub struct MostLayers {
    pub(crate) samples: u32,
    pub(crate) memory_bytes: u64,
}

impl MostLayers {
    /// In a picture of that size.
    pub fn of(self, [width, height]: [u32; 2]) -> usize {
        // From a room, across the street, through a house and out again.
        const FEWEST: usize = 4;
        let each = (4 * u64::from(width) * u64::from(height) * u64::from(self.samples)).max(1);
        (1 + (self.memory_bytes / 4 / each) as usize).clamp(FEWEST, LAYERS)
    }
}

pub(crate) struct Targets {
    pub(crate) extent: vk::Extent2D,
    /// The finished picture, which the passes leave as a colour attachment.
    pub(crate) picture: Image,
    /// What is drawn into instead, when multisampling.
    pub(crate) unresolved: Option<Image>,
    /// The depths and the layers by themselves, if occlusion reads them.
    pub(crate) aspects: Vec<Owned<vk::ImageView>>,
    pub(crate) depth: Image,
    /// By [`Scratch::index`].
    pub(crate) scratch: Vec<Option<Image>>,
    pub(crate) probe: Option<Image>,
    /// Image `n` is written by layer `n` and read by layer `n + 1`. Made when a frame first goes that deep.
    pub(crate) entries: Vec<Image>,
    pub(crate) recipe: TargetRecipe,
}

impl Targets {
    pub(crate) fn new(gpu: &Arc<Gpu>, [width, height]: [u32; 2], recipe: TargetRecipe) -> Result<Self> {
        let TargetRecipe { format, samples, is_probed, effects } = recipe;
        let limits = &gpu.about.limits;
        let largest =
            limits.max_image_dimension2_d.min(limits.max_framebuffer_width).min(limits.max_framebuffer_height);
        if width.max(height) > largest {
            return Err(RenderError::TooLarge(width, height, largest));
        }
        let extent = vk::Extent2D { width, height };
        let image = |name: &CStr, format: vk::Format, usage: Usage, samples: vk::SampleCountFlags| {
            Image::new(gpu, name, ImageShape { extent, format, usage, samples, array: None })
        };
        let (single, readable) = (vk::SampleCountFlags::TYPE_1, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC);
        let read = if effects.occlusion { Usage::SAMPLED } else { Usage::empty() };
        let depth = image(c"depth and layers", DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT | read, samples)?;
        let aspects =
            [vk::ImageAspectFlags::DEPTH, vk::ImageAspectFlags::STENCIL].into_iter().filter(|_| effects.occlusion);
        Ok(Self {
            extent,
            picture: image(c"picture", format, readable | Usage::SAMPLED, single)?,
            unresolved: (samples != single)
                .then(|| image(c"samples", format, Usage::COLOR_ATTACHMENT, samples))
                .transpose()?,
            aspects: aspects.map(|aspect| depth.view_of(depth.whole.aspect_mask(aspect))).collect::<Result<_>>()?,
            depth,
            scratch: Scratch::make_all(gpu, extent, recipe)?,
            probe: is_probed.then(|| image(c"probe", PROBE_FORMAT, readable, single)).transpose()?,
            entries: Vec::new(),
            recipe,
        })
    }

    pub(crate) fn scratch(&self, which: Scratch) -> &Image {
        self.scratch[which.index()].as_ref().expect("a frame uses only the effects of the recipe")
    }

    /// Makes entry images for all but the last of `layers` layers, and says whether any were missing.
    pub(crate) fn deepen(&mut self, gpu: &Arc<Gpu>, layers: usize) -> Result<bool> {
        let shape = ImageShape {
            extent: self.extent,
            format: ENTRY_FORMAT,
            usage: ENTRY_USAGE,
            samples: self.recipe.samples,
            array: None,
        };
        let before = self.entries.len();
        while self.entries.len() + 1 < layers {
            self.entries.push(Image::new(gpu, c"entries", shape)?);
        }
        Ok(before < self.entries.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_pictures_on_small_cards_get_fewer_layers() {
        let layers = |size, samples, gigabytes: u64| MostLayers { samples, memory_bytes: gigabytes << 30 }.of(size);
        assert_eq!([layers([2560, 1440], 1, 2), layers([2560, 1440], 4, 2), layers([3840, 2160], 8, 2)], [16, 10, 4]);
        assert_eq!(layers([3840, 2160], 4, 8), 16);
    }
}
