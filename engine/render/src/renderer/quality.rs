//! A renderer's options, and all that is built anew when they change.

use std::path::PathBuf;
use std::sync::Arc;

use ash::vk;
use storm_effects::Effects;
use storm_jobs::Pool;

use super::Renderer;
use crate::descriptors::{Layouts, Sets};
use crate::device::Gpu;
use crate::error::Result;
use crate::pipeline_cache::PipelineCache;
use crate::pipelines::{Pipelines, Recipe};
use crate::shadow_maps::ShadowMaps;
use crate::targets::{TargetRecipe, Targets};

/// How a renderer is set up.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Part of the name of the device to use; otherwise a discrete one is preferred.
    pub device: Option<String>,
    /// Runs under the validation layer, with its synchronisation checks.
    pub validate: bool,
    /// Lets [`Renderer::read_back`] say what each pixel shows. Rules out multisampling.
    pub probe: bool,
    /// Samples for each pixel, lowered to what the device has.
    pub samples: u32,
    /// The most anisotropy in texture filtering, lowered to what the device has.
    pub anisotropy: u32,
    /// Without this, a software device gets no anisotropy: a frame can take it minutes.
    pub insists_on_anisotropy: bool,
    /// Those that it has pipelines and images for. Lists may ask for fewer.
    pub effects: Effects,
    /// The folder in which compiled pipelines are kept between runs.
    pub cache: Option<PathBuf>,
    /// A debug view: each fragment that is written darkens its pixel.
    pub shows_overdraw: bool,
    /// Leaves a doorway's depth in place, which breaks the picture: it shows that `check` can fail.
    pub skip_depth_punch: bool,
}

pub(super) struct Quality {
    pub(super) shadow_maps: Option<ShadowMaps>,
    pub(super) pipelines: Pipelines,
    pub(super) layouts: Layouts,
}

impl Quality {
    pub(super) fn new(
        gpu: &Arc<Gpu>,
        format: vk::Format,
        options: &Options,
        pool: &Pool,
    ) -> Result<(Self, TargetRecipe)> {
        let offered =
            |&count: &u32| count <= options.samples && !options.probe && gpu.about.sample_counts.as_raw() & count != 0;
        let count = [8, 4, 2].into_iter().find(offered).unwrap_or(1);

        let is_slow = gpu.about.report.is_software && options.anisotropy > 1;
        if is_slow && options.insists_on_anisotropy {
            tracing::warn!("with anisotropy, a frame can take this software device minutes");
        }
        let anisotropy = if is_slow && !options.insists_on_anisotropy { 1 } else { options.anisotropy };
        let effects = if options.shows_overdraw { Effects::NONE } else { options.effects };
        let (samples, layouts) =
            (vk::SampleCountFlags::from_raw(count), Layouts::new(gpu, anisotropy, effects != Effects::NONE)?);
        let targets = TargetRecipe { format, samples, is_probed: options.probe, effects };
        let (cache, punches) = (PipelineCache::open(gpu, options.cache.as_deref())?, !options.skip_depth_punch);
        let recipe = Recipe {
            gpu,
            layout: *layouts.pipeline,
            cache: *cache.handle,
            targets,
            punches,
            shows_overdraw: options.shows_overdraw,
        };
        let pipelines = Pipelines::new(&recipe, pool)?;
        cache.save();
        let shadow_maps = effects.shadows.then(|| ShadowMaps::new(gpu)).transpose()?;
        Ok((Self { shadow_maps, pipelines, layouts }, targets))
    }
}

impl Renderer {
    /// Takes on the samples, anisotropy, effects and debug view of `options`, before a frame is recorded.
    pub fn change_quality(&mut self, options: &Options, pool: &Pool) -> Result<()> {
        self.gpu.wait_until_idle()?;
        let (quality, recipe) = Quality::new(&self.gpu, self.targets.recipe.format, options, pool)?;
        self.targets = Targets::new(&self.gpu, [1, 1], recipe)?;
        for frame in &mut self.frames {
            (frame.sets, frame.sets_generation) = (Sets::new(&self.gpu, &quality.layouts)?, None);
        }
        self.quality = quality;
        Ok(())
    }
}
