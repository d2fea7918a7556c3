//! The window's images, made anew whenever the window or the driver needs it.

mod plan;

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::{khr, vk};

pub(crate) use self::plan::Plan;
pub use self::plan::PresentMode;
use crate::device::{Gpu, Owned, create};
use crate::error::{RenderError, Result};
use crate::memory::ONE_COLOUR_IMAGE;
use crate::surface::{Surface, Window};

/// Two refreshes of the slowest monitor. A window that has no image by then is taken to be hidden.
const ACQUIRE_PATIENCE: Duration = Duration::from_millis(100);
/// A surface that is lost this often, with no frame shown between, is not coming back.
const MOST_LOSSES: u32 = 100;
/// After a rebuild for "suboptimal", so many frames in a row must suit the driver before it is believed again.
const FRAMES_TO_TRUST: u32 = 120;

pub(crate) struct WindowImage {
    pub(crate) image: vk::Image,
    pub(crate) view: Owned<vk::ImageView>,
    /// One for each image, not each frame: only acquiring an image again shows that its presentation is over.
    pub(crate) drawn: Owned<vk::Semaphore>,
}

pub(crate) struct Swapchain {
    gpu: Arc<Gpu>,
    loader: khr::swapchain::Device,
    handle: vk::SwapchainKHR,
    window: Arc<dyn Window>,
    surface: Option<Surface>,
    /// How often the surface has been lost since a frame was last shown.
    losses: u32,
    is_surface_lost: bool,
    /// What is left of [`FRAMES_TO_TRUST`].
    distrust: u32,
    /// The window size and mode that it was built for; `None` once the driver has asked for a new one.
    pub(crate) built_for: Option<([u32; 2], PresentMode)>,
    /// What it was last built as.
    pub(crate) plan: Option<Plan>,
    pub(crate) images: Vec<WindowImage>,
    /// How long the last call to present took. Some drivers wait there for the device or the screen.
    pub(crate) present_time: Duration,
}

impl Swapchain {
    pub(crate) fn new(gpu: &Arc<Gpu>, window: Arc<dyn Window>, surface: Surface) -> Self {
        Self {
            gpu: gpu.clone(),
            loader: khr::swapchain::Device::new(&gpu.instance.raw, &gpu.raw),
            handle: vk::SwapchainKHR::null(),
            window,
            surface: Some(surface),
            losses: 0,
            is_surface_lost: false,
            distrust: 0,
            built_for: None,
            plan: None,
            images: Vec::new(),
            present_time: Duration::ZERO,
        }
    }

    /// The next image's index, once `acquired` is signalled; `None` if the window has none to give for now.
    pub(crate) fn acquire(
        &mut self,
        size: [u32; 2],
        mode: PresentMode,
        acquired: vk::Semaphore,
    ) -> Result<Option<u32>> {
        // A swapchain that proves stale need not cost the frame.
        for _ in 0..2 {
            if self.built_for != Some((size, mode)) {
                match self.rebuild(size, mode) {
                    Err(RenderError::WindowLost) => self.lose_surface()?,
                    outcome => outcome?,
                }
            }
            if self.built_for.is_none() {
                break;
            }
            let patience = ACQUIRE_PATIENCE.as_nanos() as u64;
            // SAFETY: the semaphore's last wait belongs to a frame that has finished.
            match unsafe { self.loader.acquire_next_image(self.handle, patience, acquired, vk::Fence::null()) } {
                Ok((index, _)) => return Ok(Some(index)),
                Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => break,
                Err(error) => self.recover_from(error)?,
            }
        }
        Ok(None)
    }

    /// Gives up an image that was acquired and will not be shown. Only a new swapchain takes it back.
    pub(crate) fn abandon(&mut self, acquired: vk::Semaphore) -> Result<()> {
        self.built_for = None;
        self.gpu.wait_until_idle_after(Some(acquired))
    }

    pub(crate) fn present(&mut self, index: u32) -> Result<()> {
        let (drawn, swapchains, indices) = ([*self.images[index as usize].drawn], [self.handle], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&swapchains).image_indices(&indices);
        let start = Instant::now();
        // SAFETY: the image was acquired, and the submission that signals `drawn` has been made.
        let outcome = unsafe { self.loader.queue_present(self.gpu.queue, &info) };
        self.present_time = start.elapsed();
        match outcome {
            Ok(false) => self.distrust = self.distrust.saturating_sub(1),
            // Some drivers say "suboptimal" of every swapchain, which must not cost a new one in every frame.
            Ok(true) if self.distrust > 0 => self.distrust = FRAMES_TO_TRUST,
            Ok(true) => (self.distrust, self.built_for) = (FRAMES_TO_TRUST, None),
            Err(error) => return self.recover_from(error),
        }
        self.losses = 0;
        Ok(())
    }

    fn recover_from(&mut self, error: vk::Result) -> Result<()> {
        self.built_for = None;
        match error {
            vk::Result::ERROR_OUT_OF_DATE_KHR => Ok(()),
            vk::Result::ERROR_SURFACE_LOST_KHR => self.lose_surface(),
            _ => Err(error.into()),
        }
    }

    fn lose_surface(&mut self) -> Result<()> {
        (self.is_surface_lost, self.losses) = (true, self.losses.saturating_add(1));
        if self.losses < MOST_LOSSES { Ok(()) } else { Err(RenderError::WindowLost) }
    }

    fn rebuild(&mut self, size: [u32; 2], mode: PresentMode) -> Result<()> {
        let gpu = self.gpu.clone();
        self.built_for = None;
        if self.is_surface_lost {
            gpu.wait_until_idle()?;
            // A window has one surface at a time.
            self.replace(vk::SwapchainKHR::null());
            (self.surface, self.is_surface_lost) = (None, false);
        }
        let surface = self.surface.take().map_or_else(|| Surface::new(&gpu.instance, &self.window), Ok)?;
        let surface = self.surface.insert(surface);
        let offer = surface.offer(gpu.about.physical, gpu.about.queue_family)?;
        let Some(plan) = Plan::new(&offer, size, mode)? else { return Ok(()) };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.handle)
            .min_image_count(plan.images)
            .image_format(plan.format.format)
            .image_color_space(plan.format.color_space)
            .image_extent(plan.extent)
            .image_array_layers(1)
            // The one use that every surface must allow.
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(plan.transform)
            .composite_alpha(plan.alpha)
            .present_mode(plan.mode)
            .clipped(true)
            .old_swapchain(self.handle);
        gpu.wait_until_idle()?;
        // SAFETY: the plan keeps to what the surface offers.
        let made = unsafe { self.loader.create_swapchain(&info, None) };
        // The old one is retired even if the call failed.
        self.replace(made.unwrap_or_default());
        // SAFETY: a plain query.
        let images = match made.and_then(|new| unsafe { self.loader.get_swapchain_images(new) }) {
            Ok(images) => images,
            Err(error) => return self.recover_from(error),
        };
        for image in images {
            let view = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(plan.format.format)
                .subresource_range(ONE_COLOUR_IMAGE);
            let view = create!(&gpu, create_image_view, destroy_image_view, &view);
            let drawn = create!(&gpu, create_semaphore, destroy_semaphore, &vk::SemaphoreCreateInfo::default());
            self.images.push(WindowImage { image, view, drawn });
        }
        (self.plan, self.built_for) = (Some(plan), Some((size, mode)));
        Ok(())
    }

    /// The device must be idle.
    fn replace(&mut self, new: vk::SwapchainKHR) {
        self.images.clear();
        // SAFETY: the caller has waited for the device. The handle may be null.
        unsafe { self.loader.destroy_swapchain(std::mem::replace(&mut self.handle, new), None) }
    }
}

impl Drop for Swapchain {
    /// The renderer waits for the device before it drops its parts.
    fn drop(&mut self) {
        if self.gpu.is_stuck() {
            std::mem::forget(self.surface.take());
        } else {
            self.replace(vk::SwapchainKHR::null());
        }
    }
}
