//! The images that a frame is drawn into. Frames in flight share them, and take turns through barriers.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};

use crate::device::Gpu;
use crate::error::{RenderError, Result};
use crate::memory::{Image, ImageShape};

/// Not sRGB: the game's colour arithmetic is done on stored values.
pub(crate) const COLOUR_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub(crate) const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT_S8_UINT;
pub(crate) const ENTRY_FORMAT: vk::Format = vk::Format::R32_UINT;
pub(crate) const PROBE_FORMAT: vk::Format = vk::Format::R32G32B32A32_UINT;
const ENTRY_USAGE: Usage = Usage::from_raw(Usage::COLOR_ATTACHMENT.as_raw() | Usage::SAMPLED.as_raw());

/// What all of a frame's images allow. The device's limits hold for every format, so they can be lower than this.
pub(crate) fn sample_counts(instance: &ash::Instance, physical: vk::PhysicalDevice) -> vk::SampleCountFlags {
    let images = [
        (COLOUR_FORMAT, Usage::COLOR_ATTACHMENT),
        (DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT),
        (ENTRY_FORMAT, ENTRY_USAGE),
    ];
    let (kind, tiling, flags) = (vk::ImageType::TYPE_2D, vk::ImageTiling::OPTIMAL, vk::ImageCreateFlags::empty());
    let [colour, depth, entry] = images.map(|(format, usage)| {
        // SAFETY: a plain query of a device of this instance.
        let found = unsafe {
            instance.get_physical_device_image_format_properties(physical, format, kind, tiling, usage, flags)
        };
        found.unwrap_or_default().sample_counts
    });
    colour & depth & entry
}

pub(crate) struct Targets {
    pub(crate) extent: vk::Extent2D,
    /// The finished picture, which the passes leave as a colour attachment.
    pub(crate) picture: Image,
    /// What is drawn into instead, when multisampling.
    pub(crate) unresolved: Option<Image>,
    pub(crate) depth: Image,
    pub(crate) probe: Option<Image>,
    /// Image `n` is written by layer `n` and read by layer `n + 1`. Made when a frame first goes that deep.
    pub(crate) entries: Vec<Image>,
    samples: vk::SampleCountFlags,
}

impl Targets {
    pub(crate) fn new(
        gpu: &Arc<Gpu>,
        [width, height]: [u32; 2],
        samples: vk::SampleCountFlags,
        probed: bool,
    ) -> Result<Self> {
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
        Ok(Self {
            extent,
            picture: image(c"picture", COLOUR_FORMAT, readable | Usage::SAMPLED, single)?,
            unresolved: (samples != single)
                .then(|| image(c"samples", COLOUR_FORMAT, Usage::COLOR_ATTACHMENT, samples))
                .transpose()?,
            depth: image(c"depth and layers", DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT, samples)?,
            probe: probed.then(|| image(c"probe", PROBE_FORMAT, readable, single)).transpose()?,
            entries: Vec::new(),
            samples,
        })
    }

    /// Makes entry images for `layers` layers, and says whether any were missing.
    pub(crate) fn deepen(&mut self, gpu: &Arc<Gpu>, layers: usize) -> Result<bool> {
        let shape = ImageShape {
            extent: self.extent,
            format: ENTRY_FORMAT,
            usage: ENTRY_USAGE,
            samples: self.samples,
            array: None,
        };
        let before = self.entries.len();
        while self.entries.len() < layers {
            self.entries.push(Image::new(gpu, c"entries", shape)?);
        }
        Ok(before < layers)
    }

    pub(crate) fn colour(&self) -> &Image {
        self.unresolved.as_ref().unwrap_or(&self.picture)
    }
}
