//! The renderer's frame: begin, upload, record, deliver.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use storm_assets::{Limits, Upload};
use storm_jobs::Pool;
use storm_visibility::DrawLists;

use crate::candidate::DeviceReport;
use crate::census::{Census, Question};
use crate::commands::Use;
use crate::descriptors::{Layouts, Sets};
use crate::device::Gpu;
use crate::error::{RenderError, Result};
use crate::frame::{Frame, Recorded, record_all};
use crate::heaps::{self, Heaps};
use crate::instance::{self, Instance};
use crate::memory::BYTES_WORTH_SHARING;
use crate::painter::{Canvas, Overlay, Painter};
use crate::passes::{Drawing, PASSES, Scene};
use crate::pipeline_cache::PipelineCache;
use crate::pipelines::{Pipelines, Recipe};
use crate::readback::{Picture, Readback};
use crate::stopwatch::{DeviceClock, GpuTimes};
use crate::surface::{Surface, Window};
use crate::swapchain::{Plan, PresentMode, Swapchain, WindowImage};
use crate::targets::{COLOUR_FORMATS, MostLayers, TargetRecipe, Targets};
use crate::uniforms::Uniforms;

/// The host records one frame while the device draws another. A third would only add latency.
pub(crate) const FRAMES_IN_FLIGHT: usize = 2;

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
    /// The folder in which compiled pipelines are kept between runs.
    pub cache: Option<PathBuf>,
    /// A debug view: each fragment that is written darkens its pixel.
    pub shows_overdraw: bool,
    /// Leaves a doorway's depth in place, which breaks the picture: it shows that `check` can fail.
    pub skip_depth_punch: bool,
}

/// Where a recorded frame goes.
pub enum Delivery<'a> {
    /// Nowhere: only its uploads are submitted.
    Discard,
    /// It is drawn and not shown.
    Offscreen,
    /// The same, with this drawn on top.
    Overlaid(&'a mut Overlay),
    /// To the window, scaled to its size.
    Window {
        /// The window's size in pixels.
        size: [u32; 2],
        /// When it reaches the screen.
        mode: PresentMode,
        /// Drawn on top.
        overlay: &'a mut Overlay,
    },
}

/// A device with all that it takes to draw lists.
pub struct Renderer {
    /// A debug view: washes each stencil layer behind a doorway with a colour of its own.
    pub tints_layers: bool,
    /// What the next frame is to find out.
    pub question: Option<Question>,
    census: Census,
    /// The last frame's near plane.
    near: f32,
    frames: Vec<Frame>,
    current: usize,
    swapchain: Option<Swapchain>,
    /// Made when it is first needed.
    painter: Option<Painter>,
    targets: Targets,
    targets_generation: u64,
    heaps: Heaps,
    pipelines: Pipelines,
    layouts: Layouts,
    clock: DeviceClock,
    pub(crate) gpu: Arc<Gpu>,
}

impl Renderer {
    /// One with no window.
    pub fn offscreen(options: &Options, pool: &Pool) -> Result<Self> {
        Self::new(instance::load()?, None, options, pool)
    }

    /// One that can also deliver to `window`.
    pub fn for_window(
        window: Arc<impl HasDisplayHandle + HasWindowHandle + Send + Sync + 'static>,
        options: &Options,
        pool: &Pool,
    ) -> Result<Self> {
        Self::new(instance::load()?, Some(window), options, pool)
    }

    pub(crate) fn new(
        entry: ash::Entry,
        window: Option<Arc<dyn Window>>,
        options: &Options,
        pool: &Pool,
    ) -> Result<Self> {
        let instance = Instance::new(entry, window.as_deref(), options.validate)?;
        let surface = window.as_ref().map(|window| Surface::new(&instance, window)).transpose()?;
        let gpu = Gpu::new(instance, surface.as_ref(), options.device.as_deref())?;
        let offered = surface
            .as_ref()
            .and_then(|surface| Plan::format(&surface.offer(gpu.about.physical, gpu.about.queue_family).ok()?).ok());
        let format = offered.map(|it| it.format).filter(|it| COLOUR_FORMATS.contains(it)).unwrap_or(COLOUR_FORMATS[0]);
        let (layouts, pipelines, recipe) = Self::quality(&gpu, format, options, pool)?;
        let swapchain = window.zip(surface).map(|(window, surface)| Swapchain::new(&gpu, window, surface));
        Ok(Self {
            tints_layers: false,
            question: None,
            census: Census::default(),
            near: 0.0,
            clock: DeviceClock::default(),
            frames: (0..FRAMES_IN_FLIGHT).map(|_| Frame::new(&gpu, &layouts)).collect::<Result<_>>()?,
            current: 0,
            swapchain,
            painter: None,
            targets: Targets::new(&gpu, [1, 1], recipe)?,
            targets_generation: 0,
            heaps: Heaps::new(&gpu)?,
            pipelines,
            layouts,
            gpu,
        })
    }

    fn quality(
        gpu: &Arc<Gpu>,
        format: vk::Format,
        options: &Options,
        pool: &Pool,
    ) -> Result<(Layouts, Pipelines, TargetRecipe)> {
        let offered =
            |&count: &u32| count <= options.samples && !options.probe && gpu.about.sample_counts.as_raw() & count != 0;
        let count = [8, 4, 2].into_iter().find(offered).unwrap_or(1);

        let is_slow = gpu.about.report.is_software && options.anisotropy > 1;
        if is_slow && options.insists_on_anisotropy {
            tracing::warn!("with anisotropy, a frame can take this software device minutes");
        }
        let anisotropy = if is_slow && !options.insists_on_anisotropy { 1 } else { options.anisotropy };
        let (samples, layouts) = (vk::SampleCountFlags::from_raw(count), Layouts::new(gpu, anisotropy)?);
        let targets = TargetRecipe { format, samples, is_probed: options.probe };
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
        Ok((layouts, pipelines, targets))
    }

    /// Takes on the samples, anisotropy and debug view of `options`, before a frame is recorded.
    pub fn change_quality(&mut self, options: &Options, pool: &Pool) -> Result<()> {
        self.gpu.wait_until_idle()?;
        let (layouts, pipelines, recipe) = Self::quality(&self.gpu, self.targets.recipe.format, options, pool)?;
        self.targets = Targets::new(&self.gpu, [1, 1], recipe)?;
        for frame in &mut self.frames {
            (frame.sets, frame.sets_generation) = (Sets::new(&self.gpu, &layouts)?, None);
        }
        (self.pipelines, self.layouts) = (pipelines, layouts);
        Ok(())
    }

    /// The graphics memory that is held, in bytes.
    pub fn memory(&self) -> u64 {
        self.gpu.allocator.lock().capacity()
    }

    /// The device in use.
    pub fn device(&self) -> &DeviceReport {
        &self.gpu.about.report
    }

    /// Samples for each pixel.
    pub fn samples(&self) -> u32 {
        self.targets.recipe.samples.as_raw()
    }

    /// As its [`Options`] have it.
    pub fn shows_overdraw(&self) -> bool {
        self.pipelines.shows_overdraw
    }

    /// The most anisotropy in texture filtering.
    pub fn anisotropy(&self) -> u32 {
        self.layouts.anisotropy
    }

    /// The mode in which the window's last frame was presented, and how long the driver took to accept it.
    pub fn last_present(&self) -> Option<(PresentMode, Duration)> {
        let swapchain = self.swapchain.as_ref()?;
        Some((swapchain.plan?.present_mode(), swapchain.present_time))
    }

    /// Whether the caller must itself keep to the monitor's rate, because vsync was asked for and the window does not
    /// wait. That is so on Wayland, where a window that waited would wait for as long as it was hidden.
    pub fn needs_pacing(&self) -> bool {
        self.swapchain.as_ref().and_then(|swapchain| swapchain.plan).is_some_and(|plan| plan.needs_pacing)
    }

    /// What the loaders must know of the device.
    pub fn limits(&self) -> Limits {
        heaps::limits(&self.gpu, self.targets.recipe.is_probed)
    }

    /// What its memory allows.
    pub fn most_layers(&self) -> MostLayers {
        MostLayers { samples: self.samples(), memory_bytes: self.gpu.about.memory_bytes() }
    }

    /// The latest answers to [`Self::question`]. They come two frames after it was asked.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// Between frames: draws `lists` once for each question, and waits for the answers.
    pub fn take_census(&mut self, lists: &DrawLists, pool: &Pool) -> Result<Census> {
        for question in [Question::Fragments, Question::Work] {
            self.begin()?;
            self.question = Some(question);
            self.record(lists, pool)?;
            self.deliver(Delivery::Offscreen)?;
        }
        (0..FRAMES_IN_FLIGHT).try_for_each(|_| self.begin().map(drop))?;
        Ok(self.census)
    }

    /// How many warnings and errors the validation layer has given.
    pub fn validation_messages(&self) -> u32 {
        self.gpu.instance.validation_messages()
    }

    /// Waits until a frame can be recorded, and gives the times of the earlier one whose place it takes.
    pub fn begin(&mut self) -> Result<Option<GpuTimes>> {
        self.gpu.ensure_not_stuck()?;
        self.abandon_window_image()?;
        self.current = (self.current + 1) % FRAMES_IN_FLIGHT;
        let frame = &mut self.frames[self.current];
        (frame.has_uploads, frame.recorded, frame.has_waited_for_window) = (false, Recorded::default(), false);
        frame.retire(&mut self.clock, &mut self.census)
    }

    /// After [`Self::begin`], also waits for the window's next image, so that input can be read after every wait.
    ///
    /// Says whether there is one. A hidden or vanished window has none: the answer then comes within a tenth of a
    /// second, or at once, and the frame is best discarded.
    pub fn wait_for_window(&mut self, size: [u32; 2], mode: PresentMode) -> Result<bool> {
        self.gpu.ensure_not_stuck()?;
        // Wayland ends a program that shows an image of the size from before a change of scale.
        if self.swapchain.as_ref().is_some_and(|swapchain| swapchain.built_for != Some((size, mode))) {
            self.abandon_window_image()?;
            self.frames[self.current].has_waited_for_window = false;
        }
        let frame = &mut self.frames[self.current];
        if let (Some(swapchain), false) = (&mut self.swapchain, frame.has_waited_for_window) {
            frame.window_image = swapchain.acquire(size, mode, *frame.acquired)?;
            frame.has_waited_for_window = true;
        }
        Ok(frame.window_image.is_some())
    }

    fn abandon_window_image(&mut self) -> Result<()> {
        let frame = &mut self.frames[self.current];
        let held = frame.window_image.take().and(self.swapchain.as_mut());
        held.map_or(Ok(()), |swapchain| swapchain.abandon(*frame.acquired))
    }

    /// Whether [`Self::upload`] has anything to do. A new renderer's has, even with nothing to copy.
    pub fn must_upload(&self, uploads: &[Upload]) -> bool {
        !uploads.is_empty() || !self.heaps.pages.is_ready()
    }

    /// Records this frame's copies. Call it once, before [`Self::record`].
    pub fn upload(&mut self, uploads: &[Upload]) -> Result<()> {
        self.gpu.ensure_not_stuck()?;
        if !self.must_upload(uploads) {
            return Ok(());
        }
        let frame = &mut self.frames[self.current];
        frame.has_uploads = true;
        frame.uploading.record(|to| self.heaps.fill(to, uploads, &mut frame.staging, &mut frame.retired))
    }

    /// Records the picture, at the size of the lists' camera, and gives the number of draw commands. After
    /// [`Self::wait_for_window`] it may be drawn straight into the window, and must then go there or be discarded.
    pub fn record(&mut self, lists: &DrawLists, pool: &Pool) -> Result<u32> {
        self.record_with(lists, |encoder, draws| encoder.draw_indirectly(draws), pool)
    }

    pub(crate) fn record_with(&mut self, lists: &DrawLists, drawing: Drawing, pool: &Pool) -> Result<u32> {
        self.gpu.ensure_not_stuck()?;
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
        // By the lists' capacity, which grows when entities arrive and not as they come into view.
        let outgrown = frame.live.restart(lists.live.capacity() * size_of::<storm_assets::Instance>())?
            | frame.listed.restart(lists.listed.capacity() * size_of::<u32>())?;
        frame.listed.push(&lists.listed);
        (frame.tally.question, self.near) = (self.question.take(), lists.near);
        let generation = Some(self.heaps.generation + self.targets_generation);
        if outgrown || frame.sets_generation != generation {
            frame.sets.refresh(
                &self.layouts,
                &self.heaps,
                &self.targets,
                [&frame.uniforms, &frame.live, &frame.listed].map(|stream| *stream.buffer.handle),
            );
            frame.sets_generation = generation;
        }

        let window = self.swapchain.as_ref().zip(frame.window_image).and_then(|(swapchain, index)| {
            let fits =
                |plan: Plan| plan.extent == self.targets.extent && plan.format.format == self.targets.recipe.format;
            swapchain.plan.is_some_and(fits).then(|| &swapchain.images[index as usize])
        });
        let scene = Scene {
            lists,
            drawing,
            window,
            heaps: &self.heaps,
            targets: &self.targets,
            pipelines: &self.pipelines,
            layout: *self.layouts.pipeline,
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
        Ok(draw_commands)
    }

    /// Ends the frame. If none was recorded, the overlay must cover the window.
    pub fn deliver(&mut self, delivery: Delivery<'_>) -> Result<()> {
        self.gpu.ensure_not_stuck()?;
        let has_picture = self.frames[self.current].recorded.is_direct;
        if let (&Delivery::Window { size, mode, .. }, false) = (&delivery, has_picture) {
            self.wait_for_window(size, mode)?;
        }
        let (frame, Targets { picture, extent, recipe, .. }) = (&mut self.frames[self.current], &self.targets);
        let (canvas, overlay, shown) = match (delivery, &self.swapchain) {
            (Delivery::Discard, _) => {
                frame.recorded = Recorded::default();
                return frame.submit(&self.targets, false, None);
            }
            (Delivery::Offscreen, _) => {
                return frame.ensure_offscreen().and_then(|()| frame.submit(&self.targets, false, None));
            }
            (Delivery::Overlaid(overlay), _) => {
                frame.ensure_offscreen()?;
                let (image, view, format) = (*picture.handle, *picture.view, recipe.format);
                (Canvas { image, view, extent: *extent, format, has_picture: true, next: Use::COLOUR }, overlay, None)
            }
            (Delivery::Window { .. }, None) => return Err(RenderError::Other("this renderer has no window".into())),
            (Delivery::Window { overlay, .. }, Some(swapchain)) => {
                let Some((index, plan)) = frame.window_image.take().zip(swapchain.plan) else {
                    return frame.submit(&self.targets, false, None);
                };
                let WindowImage { image, view, drawn } = &swapchain.images[index as usize];
                let (extent, format, next) = (plan.extent, plan.format.format, Use::PRESENTED);
                (
                    Canvas { image: *image, view: **view, extent, format, has_picture, next },
                    overlay,
                    Some((index, **drawn)),
                )
            }
        };
        let painter = match &mut self.painter {
            Some(painter) => painter,
            none => none.insert(Painter::new(&self.gpu)?),
        };
        let is_blank = frame.recorded.command_buffers == 0;
        frame.delivering.record(|to| {
            if is_blank {
                to.barrier(None, &[picture.goes(Use::SAMPLED.discarded(), Use::COLOUR)]);
            }
            painter.record(to, self.current, canvas, &self.targets, overlay)?;
            frame.stopwatch.iter().filter(|_| !is_blank).for_each(|watch| watch.end_pass(to, PASSES.len()));
            Ok(())
        })?;
        frame.recorded.is_painted = true;
        frame.submit(&self.targets, true, shown.map(|(_, drawn)| drawn))?;
        shown.zip(self.swapchain.as_mut()).map_or(Ok(()), |((index, _), swapchain)| swapchain.present(index))
    }

    /// Ends the frame by drawing it, waiting for it and copying it to the host.
    pub fn read_back(&mut self) -> Result<Picture> {
        self.gpu.ensure_not_stuck()?;
        let frame = &mut self.frames[self.current];
        frame.ensure_offscreen()?;
        let readback = frame.delivering.record(|to| Readback::record(&self.gpu, to, &self.targets))?;
        frame.submit(&self.targets, true, None)?;
        frame.retire(&mut self.clock, &mut self.census)?;
        Ok(readback.finish(self.near))
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // A lost device has no work left either, and the parts of a stuck one are not destroyed.
        let _ = (self.abandon_window_image(), self.gpu.wait_until_idle());
    }
}
