//! Turning a frame's lists into commands.

use storm_effects::Effects;
use storm_jobs::Pool;
use storm_visibility::DrawLists;

use super::Renderer;
use crate::error::Result;
use crate::looks::write_looks;
use crate::memory::BYTES_WORTH_SHARING;
use crate::passes::{Drawing, Scene};
use crate::recorder::record_all;
use crate::shadow_maps::Held;
use crate::targets::Targets;
use crate::uniforms::Uniforms;

impl Renderer {
    /// Records the picture, at the size of the lists' camera, and gives the number of draw commands. After
    /// [`Self::wait_for_window`] it may be drawn straight into the window, and must then go there or be discarded.
    pub fn record(&mut self, lists: &DrawLists, pool: &Pool) -> Result<u32> {
        self.record_with(lists, |encoder, draws| encoder.draw_indirectly(draws), pool)
    }

    pub(crate) fn record_with(&mut self, lists: &DrawLists, drawing: Drawing, pool: &Pool) -> Result<u32> {
        self.gpu.ensure_not_stuck()?;
        let effects = lists.effects.and(self.effects());
        let (frame, size) = (&mut self.frames[self.current], lists.camera.size);
        if size != [self.targets.extent.width, self.targets.extent.height] {
            // Waiting frees the old images at once; a window being dragged would otherwise pile them up.
            self.gpu.wait_until_idle()?;
            self.targets = Targets::new(&self.gpu, size, self.targets.recipe)?;
            self.targets_generation += 1;
        }
        self.targets_generation += u64::from(self.targets.deepen(&self.gpu, lists.layer_count())?);

        frame.uniforms.restart(0)?;
        frame.uniforms.push(&[Uniforms::new(lists, self.gpu.about.report.subpixel_bits)]);
        if effects != Effects::NONE {
            frame.looks.restart(0)?;
            write_looks(lists, effects.bloom, &mut frame.looks);
        }
        // By the lists' capacity, which grows when entities arrive and not as they come into view.
        let outgrown = frame.live.restart(lists.live.capacity() * size_of::<storm_assets::Instance>())?
            | frame.listed.restart(lists.listed.capacity() * size_of::<u32>())?;
        frame.listed.push(&lists.listed);
        (frame.tally.question, self.near) = (self.question.take(), lists.near);
        let generation = Some(self.heaps.generation + self.targets_generation);
        if outgrown || frame.sets_generation != generation {
            frame.sets.refresh(
                &self.quality.layouts,
                &self.heaps,
                &self.targets,
                self.quality.shadow_maps.as_ref(),
                [&frame.uniforms, &frame.live, &frame.listed, &frame.looks].map(|stream| *stream.buffer.handle),
            );
            frame.sets_generation = generation;
        }

        let window = self.swapchain.as_ref().zip(frame.window_image).and_then(|(swapchain, index)| {
            let (plan, own) = (swapchain.plan?, self.targets.extent);
            let is_larger = plan.extent.width >= own.width && plan.extent.height >= own.height;
            let fits = (plan.extent == own || effects.sharpening && is_larger)
                && plan.format.format == self.targets.recipe.format;
            fits.then(|| (&swapchain.images[index as usize], plan.extent))
        });
        let casts_shadows = effects.shadows && lists.shadows.are_cast;
        let scene = Scene {
            lists,
            drawing,
            window,
            effects,
            shadow_maps: self.quality.shadow_maps.as_ref().filter(|_| casts_shadows),
            heaps: &self.heaps,
            targets: &self.targets,
            pipelines: &self.quality.pipelines,
            layout: *self.quality.layouts.pipeline,
            sets: &frame.sets,
            most_draws: self.gpu.about.limits.max_draw_indirect_count as usize,
            tints_layers: self.tints_layers,
        };
        let mut outcome = Ok(Default::default());
        pool.join(
            "record and copy",
            size_of_val(&lists.live[..]) >= BYTES_WORTH_SHARING,
            || outcome = record_all(&mut frame.recorders, &scene, frame.stopwatch.as_ref(), &mut frame.tally, pool),
            || frame.live.push_shared(&lists.live, pool),
        );
        let draw_commands;
        (frame.recorded, draw_commands) = outcome?;
        if let Some(maps) = &mut self.quality.shadow_maps {
            maps.recorded = casts_shadows.then(|| Held::of(&lists.shadows));
        }
        Ok(draw_commands)
    }
}
