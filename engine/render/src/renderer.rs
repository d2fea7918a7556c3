//! The renderer's frame: begin, upload, record, deliver.

mod delivery;
mod quality;
mod recording;

use std::sync::Arc;
use std::time::Duration;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use storm_assets::{Limits, Upload};
use storm_effects::Effects;
use storm_jobs::Pool;
use storm_visibility::DrawLists;

pub use self::delivery::Delivery;
pub use self::quality::Options;
use self::quality::Quality;
use crate::candidate::DeviceReport;
use crate::census::{Census, Question};
use crate::device::Gpu;
use crate::error::Result;
use crate::frame::{FRAMES_IN_FLIGHT, Frame};
use crate::heaps::{self, Heaps};
use crate::instance::Instance;
use crate::loader;
use crate::painter::Painter;
use crate::recorder::Recorded;
use crate::stopwatch::{DeviceClock, GpuTimes};
use crate::surface::{Surface, Window};
use crate::swapchain::{Plan, PresentMode, Swapchain};
use crate::targets::{COLOUR_FORMATS, MostLayers, Targets};

/// A device with all that it takes to draw lists.
pub struct Renderer {
    /// A debug view: washes each stencil layer behind a doorway with a colour of its own.
    pub tints_layers: bool,
    /// A promise that every frame will be discarded. Each is then recorded as if those before it had been drawn.
    pub is_dry_run: bool,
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
    quality: Quality,
    clock: DeviceClock,
    pub(crate) gpu: Arc<Gpu>,
}

impl Renderer {
    /// One with no window.
    pub fn offscreen(options: &Options, pool: &Pool) -> Result<Self> {
        Self::new(loader::load()?, None, options, pool)
    }

    /// One that can also deliver to `window`.
    pub fn for_window(
        window: Arc<impl HasDisplayHandle + HasWindowHandle + Send + Sync + 'static>,
        options: &Options,
        pool: &Pool,
    ) -> Result<Self> {
        Self::new(loader::load()?, Some(window), options, pool)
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
        let (quality, recipe) = Quality::new(&gpu, format, options, pool)?;
        let swapchain = window.zip(surface).map(|(window, surface)| Swapchain::new(&gpu, window, surface));
        Ok(Self {
            tints_layers: false,
            is_dry_run: false,
            question: None,
            census: Census::default(),
            near: 0.0,
            clock: DeviceClock::default(),
            frames: (0..FRAMES_IN_FLIGHT).map(|_| Frame::new(&gpu, &quality.layouts)).collect::<Result<_>>()?,
            current: 0,
            swapchain,
            painter: None,
            targets: Targets::new(&gpu, [1, 1], recipe)?,
            targets_generation: 0,
            heaps: Heaps::new(&gpu)?,
            quality,
            gpu,
        })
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
        self.quality.pipelines.shows_overdraw
    }

    /// Those that lists may ask for.
    pub fn effects(&self) -> Effects {
        self.targets.recipe.effects
    }

    /// The most anisotropy in texture filtering.
    pub fn anisotropy(&self) -> u32 {
        self.quality.layouts.anisotropy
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
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // A lost device has no work left either, and the parts of a stuck one are not destroyed.
        let _ = (self.abandon_window_image(), self.gpu.wait_until_idle());
    }
}
