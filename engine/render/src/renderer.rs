//! The renderer's frame: begin, upload, record, deliver.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use storm_assets::Upload;
use storm_jobs::Pool;
use storm_visibility::DrawLists;

use crate::candidate::DeviceReport;
use crate::descriptors::{Layouts, Sets};
use crate::device::Gpu;
use crate::error::{RenderError, Result};
use crate::frame::{Frame, Recorded, record_all};
use crate::heaps::{self, Heaps};
use crate::instance::{self, Instance};
use crate::memory::BYTES_WORTH_SHARING;
use crate::painter::{Canvas, Overlay, Painter};
use crate::passes::{Drawing, Scene};
use crate::pipeline_cache::PipelineCache;
use crate::pipelines::{Mode, Pipelines, Recipe};
use crate::readback::{Picture, Readback};
use crate::stopwatch::{DeviceClock, GpuTimes};
use crate::surface::{Surface, Window};
use crate::swapchain::{PresentMode, Swapchain};
use crate::targets::Targets;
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
    /// The folder in which compiled pipelines are kept between runs.
    pub cache: Option<PathBuf>,
    /// Leaves a doorway's depth in place, which breaks the picture: it shows that `check` can fail.
    pub skip_depth_punch: bool,
}

/// Where a recorded frame goes.
pub enum Delivery<'a> {
    /// Nowhere: only its uploads are submitted.
    Discard,
    /// It is drawn and not shown.
    Offscreen,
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
    frames: Vec<Frame>,
    current: usize,
    window: Option<(Swapchain, Painter)>,
    targets: Targets,
    targets_generation: u64,
    heaps: Heaps,
    pipelines: Pipelines,
    layouts: Layouts,
    samples: vk::SampleCountFlags,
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
        let (layouts, pipelines, samples) = Self::quality(&gpu, options, pool)?;
        let swapchain = window.zip(surface).map(|(window, surface)| Swapchain::new(&gpu, window, surface));
        Ok(Self {
            tints_layers: false,
            clock: DeviceClock::default(),
            frames: (0..FRAMES_IN_FLIGHT).map(|_| Frame::new(&gpu, &layouts)).collect::<Result<_>>()?,
            current: 0,
            window: swapchain.map(|swapchain| Painter::new(&gpu).map(|painter| (swapchain, painter))).transpose()?,
            targets: Targets::new(&gpu, [1, 1], samples, options.probe)?,
            targets_generation: 0,
            heaps: Heaps::new(&gpu)?,
            pipelines,
            layouts,
            samples,
            gpu,
        })
    }

    fn quality(gpu: &Arc<Gpu>, options: &Options, pool: &Pool) -> Result<(Layouts, Pipelines, vk::SampleCountFlags)> {
        let offered =
            |&count: &u32| count <= options.samples && !options.probe && gpu.about.sample_counts.as_raw() & count != 0;
        let count = [8, 4, 2].into_iter().find(offered).unwrap_or(1);
        let mode = match count {
            1 if options.probe => Mode::Probed,
            1 => Mode::Plain,
            _ => Mode::Multisampled,
        };
        let (samples, layouts) = (vk::SampleCountFlags::from_raw(count), Layouts::new(gpu, options.anisotropy)?);
        let (cache, punches) = (PipelineCache::open(gpu, options.cache.as_deref())?, !options.skip_depth_punch);
        let recipe = Recipe { gpu, layout: *layouts.pipeline, cache: *cache.handle, mode, samples, punches };
        let pipelines = Pipelines::new(&recipe, pool)?;
        cache.save();
        Ok((layouts, pipelines, samples))
    }

    /// Takes on the samples and anisotropy of `options`, before a frame is recorded.
    pub fn change_quality(&mut self, options: &Options, pool: &Pool) -> Result<()> {
        self.gpu.wait_until_idle()?;
        let (layouts, pipelines, samples) = Self::quality(&self.gpu, options, pool)?;
        self.targets = Targets::new(&self.gpu, [1, 1], samples, options.probe)?;
        for frame in &mut self.frames {
            (frame.sets, frame.sets_generation) = (Sets::new(&self.gpu, &layouts)?, None);
        }
        (self.pipelines, self.layouts, self.samples) = (pipelines, layouts, samples);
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
        self.samples.as_raw()
    }

    /// The most anisotropy in texture filtering.
    pub fn anisotropy(&self) -> u32 {
        self.layouts.anisotropy
    }

    /// The mode in which the window's last frame was presented, and how long the driver took to accept it.
    pub fn last_present(&self) -> Option<(PresentMode, Duration)> {
        let (swapchain, _) = self.window.as_ref()?;
        Some((swapchain.plan?.present_mode(), swapchain.present_time))
    }

    /// Whether the caller must itself keep to the monitor's rate, because vsync was asked for and the window does not
    /// wait. That is so on Wayland, where a window that waited would wait for as long as it was hidden.
    pub fn needs_pacing(&self) -> bool {
        self.window.as_ref().and_then(|(swapchain, _)| swapchain.plan).is_some_and(|plan| plan.needs_pacing)
    }

    /// How many layers each texture array can hold.
    pub fn texture_layers(&self) -> u32 {
        heaps::texture_layers(&self.gpu)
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
        frame.retire(&mut self.clock)
    }

    /// After [`Self::begin`], also waits for the window's next image, so that input can be read after every wait.
    ///
    /// Says whether there is one. A hidden or vanished window has none: the answer then comes within a tenth of a
    /// second, or at once, and the frame is best discarded.
    pub fn wait_for_window(&mut self, size: [u32; 2], mode: PresentMode) -> Result<bool> {
        self.gpu.ensure_not_stuck()?;
        // Wayland ends a program that shows an image of the size from before a change of scale.
        if self.window.as_ref().is_some_and(|(swapchain, _)| swapchain.built_for != Some((size, mode))) {
            self.abandon_window_image()?;
            self.frames[self.current].has_waited_for_window = false;
        }
        let frame = &mut self.frames[self.current];
        if let (Some((swapchain, _)), false) = (&mut self.window, frame.has_waited_for_window) {
            frame.window_image = swapchain.acquire(size, mode, *frame.acquired)?;
            frame.has_waited_for_window = true;
        }
        Ok(frame.window_image.is_some())
    }

    fn abandon_window_image(&mut self) -> Result<()> {
        let frame = &mut self.frames[self.current];
        let held = frame.window_image.take().and(self.window.as_mut());
        held.map_or(Ok(()), |(swapchain, _)| swapchain.abandon(*frame.acquired))
    }

    /// Whether [`Self::upload`] has anything to do. A new renderer's has, even with nothing to copy.
    pub fn must_upload(&self, uploads: &[Upload]) -> bool {
        !uploads.is_empty() || !self.heaps.is_ready()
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

    /// Records the picture, at the size of the lists' camera, and gives the number of draw commands.
    pub fn record(&mut self, lists: &DrawLists, pool: &Pool) -> Result<u32> {
        self.record_with(lists, |encoder, draws| encoder.draw_indirectly(draws), pool)
    }

    pub(crate) fn record_with(&mut self, lists: &DrawLists, drawing: Drawing, pool: &Pool) -> Result<u32> {
        self.gpu.ensure_not_stuck()?;
        let (frame, size) = (&mut self.frames[self.current], lists.camera.size);
        if size != [self.targets.extent.width, self.targets.extent.height] {
            // Waiting frees the old images at once; a window being dragged would otherwise pile them up.
            self.gpu.wait_until_idle()?;
            self.targets = Targets::new(&self.gpu, size, self.samples, self.targets.probe.is_some())?;
        }
        self.targets_generation += u64::from(self.targets.deepen(&self.gpu, lists.layer_count())?);

        frame.uniforms.restart(0)?;
        frame.uniforms.push(&[Uniforms::new(lists, self.gpu.about.report.subpixel_bits)]);
        let outgrown = frame.live.restart(size_of_val(&lists.live[..]))?;
        let generation = Some(self.heaps.generation + self.targets_generation);
        if outgrown || frame.sets_generation != generation {
            frame.sets.refresh(
                &self.layouts,
                &self.heaps,
                &self.targets,
                *frame.uniforms.buffer.handle,
                *frame.live.buffer.handle,
            );
            frame.sets_generation = generation;
        }

        let scene = Scene {
            lists,
            drawing,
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
            || outcome = record_all(&mut frame.recorders, &scene, frame.stopwatch.as_ref(), pool),
            || frame.live.push_shared(&lists.live, pool),
        );
        let draw_commands;
        (frame.recorded, draw_commands) = outcome?;
        Ok(draw_commands)
    }

    /// Ends the frame.
    pub fn deliver(&mut self, delivery: Delivery<'_>) -> Result<()> {
        self.gpu.ensure_not_stuck()?;
        if let Delivery::Window { size, mode, .. } = delivery {
            self.wait_for_window(size, mode)?;
        }
        let frame = &mut self.frames[self.current];
        match (delivery, &mut self.window) {
            (Delivery::Discard, _) => frame.recorded = Recorded::default(),
            (Delivery::Offscreen, _) => {}
            (Delivery::Window { .. }, None) => return Err(RenderError::Other("this renderer has no window".into())),
            (Delivery::Window { overlay, .. }, Some((swapchain, painter))) => {
                if let Some((index, plan)) = frame.window_image.take().zip(swapchain.plan) {
                    let image = &swapchain.images[index as usize];
                    let canvas = Canvas { image, extent: plan.extent, format: plan.format.format };
                    frame.delivering.record(|to| painter.record(to, self.current, canvas, &self.targets, overlay))?;
                    frame.submit(self.targets.extent, true, Some(*image.drawn))?;
                    return swapchain.present(index);
                }
            }
        }
        frame.submit(self.targets.extent, false, None)
    }

    /// Ends the frame by drawing it, waiting for it and copying it to the host.
    pub fn read_back(&mut self) -> Result<Picture> {
        self.gpu.ensure_not_stuck()?;
        let frame = &mut self.frames[self.current];
        let readback = frame.delivering.record(|to| Readback::record(&self.gpu, to, &self.targets))?;
        frame.submit(self.targets.extent, true, None)?;
        frame.retire(&mut self.clock)?;
        Ok(readback.finish())
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // A lost device has no work left either, and the parts of a stuck one are not destroyed.
        let _ = (self.abandon_window_image(), self.gpu.wait_until_idle());
    }
}
