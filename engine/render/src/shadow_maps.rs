//! The shadow maps, which are kept from one frame to the next.

use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};
use storm_visibility::{Rect, SHADOW_METRES, SHADOW_SIDE, Shadows};

use crate::device::{Gpu, Owned};
use crate::error::Result;
use crate::memory::{Image, ImageShape};

/// Every device can draw into it and compare with it.
pub(crate) const SHADOW_FORMAT: vk::Format = vk::Format::D16_UNORM;
const MAPS: usize = SHADOW_METRES.len();

/// What the maps hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Held {
    pub(crate) editions: [u64; MAPS],
    /// Round the figures in the first.
    pub(crate) figures: Option<Rect>,
}

impl Held {
    pub(crate) fn of(shadows: &Shadows) -> Self {
        Self { editions: shadows.cascades.each_ref().map(|map| map.edition), figures: shadows.figures_rect }
    }
}

pub(crate) struct ShadowMaps {
    /// One for each layer of `all`.
    pub(crate) layers: Vec<Owned<vk::ImageView>>,
    /// Between frames, ready to be sampled.
    pub(crate) all: Image,
    /// The first without its figures; between frames, ready to be copied.
    pub(crate) statics: Image,
    /// What they hold once all that has been submitted is done.
    pub(crate) held: Held,
    /// What they will hold after the frame that has been recorded, unless that is discarded.
    pub(crate) recorded: Option<Held>,
}

impl ShadowMaps {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let shape = |usage: Usage, array: Option<(u32, u32)>| ImageShape {
            extent: vk::Extent2D { width: SHADOW_SIDE, height: SHADOW_SIDE },
            format: SHADOW_FORMAT,
            usage: usage | Usage::DEPTH_STENCIL_ATTACHMENT,
            samples: vk::SampleCountFlags::TYPE_1,
            array,
        };
        let all = Image::new(gpu, c"shadow maps", shape(Usage::SAMPLED | Usage::TRANSFER_DST, Some((1, MAPS as u32))))?;
        Ok(Self {
            layers: (0..MAPS).map(|layer| all.view_of(all.layer(layer))).collect::<Result<_>>()?,
            all,
            statics: Image::new(gpu, c"near static shadows", shape(Usage::TRANSFER_SRC, None))?,
            held: Held::default(),
            recorded: None,
        })
    }
}
