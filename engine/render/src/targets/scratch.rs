//! The images that effects make on their way. None outlasts its frame.

use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};

use super::TargetRecipe;
use crate::device::Gpu;
use crate::error::Result;
use crate::memory::{Image, ImageShape};

/// As in `shaders/looks.wgsl`.
const GRID_SIDE: u32 = 64;
const MOST_GLOWS: usize = 6;
/// Glow is shrunk until it has fewer rows than this, so it spreads over the same share of any picture.
const FEWEST_GLOW_ROWS: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scratch {
    LampGrid,
    /// Depths and layers at half the size.
    Ranges,
    /// The same, with the shade.
    Shade,
    MirroredSky,
    /// The picture before a filter; two take turns.
    Stage(usize),
    /// From a quarter of the size down.
    Glow(usize),
}

impl Scratch {
    pub(crate) const COUNT: usize = 6 + MOST_GLOWS;

    pub(crate) fn index(self) -> usize {
        match self {
            Self::LampGrid => 0,
            Self::Ranges => 1,
            Self::Shade => 2,
            Self::MirroredSky => 3,
            Self::Stage(turn) => 4 + turn % 2,
            Self::Glow(level) => 6 + level,
        }
    }

    pub(crate) fn format(self, picture: vk::Format) -> vk::Format {
        match self {
            Self::LampGrid => vk::Format::R32G32B32A32_UINT,
            Self::Ranges | Self::Shade => vk::Format::R32_UINT,
            Self::MirroredSky | Self::Stage(_) | Self::Glow(_) => picture,
        }
    }

    /// For a picture of this height.
    pub(crate) fn glow_count(height: u32) -> usize {
        (1..MOST_GLOWS).find(|&level| height >> (2 + level) < FEWEST_GLOW_ROWS).unwrap_or(MOST_GLOWS)
    }

    /// Those that the recipe's effects need, by index.
    pub(super) fn make_all(gpu: &Arc<Gpu>, extent: vk::Extent2D, recipe: TargetRecipe) -> Result<Vec<Option<Image>>> {
        let (effects, usage) = (recipe.effects, Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
        let part =
            |parts: u32| vk::Extent2D { width: extent.width.div_ceil(parts), height: extent.height.div_ceil(parts) };
        let filters = [effects.bloom, effects.smoothing, effects.portal_space, effects.sharpening];
        let filters = filters.into_iter().filter(|&is_on| is_on).count();
        let wanted = [
            (Self::LampGrid, c"lamp grid", effects.lamps, vk::Extent2D { width: GRID_SIDE, height: GRID_SIDE }),
            (Self::Ranges, c"ranges", effects.occlusion, part(2)),
            (Self::Shade, c"shade", effects.occlusion, part(2)),
            (Self::MirroredSky, c"mirrored sky", effects.water, part(4)),
            (Self::Stage(0), c"first stage", filters > 0, extent),
            (Self::Stage(1), c"second stage", filters > 1, extent),
        ];
        let glow = |level: usize| (Self::Glow(level), c"glow", effects.bloom, part(4 << level));
        let mut all = Vec::from_iter((0..Self::COUNT).map(|_| None));
        let wanted = wanted.into_iter().chain((0..Self::glow_count(extent.height)).map(glow));
        for (scratch, name, _, extent) in wanted.filter(|it| it.2) {
            let (format, samples) = (scratch.format(recipe.format), vk::SampleCountFlags::TYPE_1);
            all[scratch.index()] =
                Some(Image::new(gpu, name, ImageShape { extent, format, usage, samples, array: None })?);
        }
        Ok(all)
    }
}
