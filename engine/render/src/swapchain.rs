//! The window's images.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::{khr, vk};

use crate::device::{Gpu, Owned, create};
use crate::error::{RenderError, Result};
use crate::instance::Surface;
use crate::memory::ONE_COLOUR_IMAGE;

/// When a finished frame reaches the screen. One that the driver lacks falls back to the next below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PresentMode {
    /// At once, which can tear.
    Immediate,
    /// The newest frame at each refresh, with no limit on the frame rate.
    #[default]
    Mailbox,
    /// One frame for each refresh.
    Vsync,
}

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
    pub(crate) format: vk::SurfaceFormatKHR,
    pub(crate) extent: vk::Extent2D,
    pub(crate) images: Vec<WindowImage>,
    /// The window size and mode that it was built for; `None` once the driver has asked for a new one.
    pub(crate) built_for: Option<([u32; 2], PresentMode)>,
    /// The mode that the driver had for that.
    pub(crate) mode: PresentMode,
    /// How long the last call to present took. Some drivers wait there for the device or the screen.
    pub(crate) present_time: Duration,
}

impl Swapchain {
    pub(crate) fn new(gpu: &Arc<Gpu>, surface: &Surface) -> Result<Self> {
        use vk::Format as F;
        // SAFETY: a plain query of a device that can present to this surface.
        let formats =
            unsafe { surface.loader.get_physical_device_surface_formats(gpu.about.physical, surface.handle) }?;
        let find = |wanted: F| {
            formats
                .iter()
                .find(|found| found.format == wanted && found.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR)
        };
        let format = [F::B8G8R8A8_UNORM, F::R8G8B8A8_UNORM, F::A2B10G10R10_UNORM_PACK32].into_iter().find_map(find);
        Ok(Self {
            gpu: gpu.clone(),
            loader: khr::swapchain::Device::new(&gpu.instance.raw, &gpu.raw),
            handle: vk::SwapchainKHR::null(),
            format: *format
                .ok_or_else(|| RenderError::Unsuitable("the window offers no plain colour format".into()))?,
            extent: vk::Extent2D::default(),
            images: Vec::new(),
            built_for: None,
            mode: PresentMode::Vsync,
            present_time: Duration::ZERO,
        })
    }

    /// The next image's index, once `acquired` is signalled; `None` while the window has no area or is changing.
    pub(crate) fn acquire(
        &mut self,
        size: [u32; 2],
        mode: PresentMode,
        acquired: vk::Semaphore,
    ) -> Result<Option<u32>> {
        if self.built_for != Some((size, mode)) {
            self.rebuild(size, mode)?;
        }
        if self.built_for.is_none() {
            return Ok(None);
        }
        // SAFETY: the semaphore's last wait belongs to a frame that has finished.
        match unsafe { self.loader.acquire_next_image(self.handle, u64::MAX, acquired, vk::Fence::null()) } {
            Ok((index, _)) => Ok(Some(index)),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(self.built_for.take().and(None)),
            Err(error) => Err(error.into()),
        }
    }

    /// Gives up an image that was acquired and will not be shown. Only a new swapchain takes it back.
    pub(crate) fn abandon(&mut self, acquired: vk::Semaphore) -> Result<()> {
        self.built_for = None;
        let waits =
            [vk::SemaphoreSubmitInfo::default().semaphore(acquired).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
        let batch = vk::SubmitInfo2::default().wait_semaphore_infos(&waits);
        // SAFETY: nothing else waits for that signal, and the renderer has the queue.
        unsafe { self.gpu.raw.queue_submit2(self.gpu.queue, &[batch], vk::Fence::null()) }?;
        self.gpu.wait_until_idle()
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
            Ok(false) => {}
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.built_for = None,
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    fn rebuild(&mut self, size: [u32; 2], mode: PresentMode) -> Result<()> {
        use vk::{CompositeAlphaFlagsKHR as Alpha, PresentModeKHR as Mode};
        let gpu = self.gpu.clone();
        self.built_for = None;
        let Some(Surface { loader, handle: surface, .. }) = &gpu.instance.surface else { return Ok(()) };
        // SAFETY: plain queries of a device that can present to this surface.
        let (can, modes) = unsafe {
            (
                loader.get_physical_device_surface_capabilities(gpu.about.physical, *surface)?,
                loader.get_physical_device_surface_present_modes(gpu.about.physical, *surface)?,
            )
        };
        let extent = if can.current_extent.width == u32::MAX {
            vk::Extent2D {
                width: size[0].clamp(can.min_image_extent.width, can.max_image_extent.width),
                height: size[1].clamp(can.min_image_extent.height, can.max_image_extent.height),
            }
        } else {
            can.current_extent
        };
        if extent.width == 0 || extent.height == 0 {
            return Ok(());
        }
        let ladder = [(PresentMode::Immediate, Mode::IMMEDIATE), (PresentMode::Mailbox, Mode::MAILBOX)];
        let offered = ladder.into_iter().skip_while(|step| step.0 != mode).find(|step| modes.contains(&step.1));
        let driver_mode;
        (self.mode, driver_mode) = offered.unwrap_or((PresentMode::Vsync, Mode::FIFO));
        let alphas = [Alpha::OPAQUE, Alpha::INHERIT, Alpha::PRE_MULTIPLIED];
        let most_images = if can.max_image_count == 0 { u32::MAX } else { can.max_image_count };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(*surface)
            .min_image_count((can.min_image_count + 1).min(most_images))
            .image_format(self.format.format)
            .image_color_space(self.format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_DST)
            .pre_transform(can.current_transform)
            .composite_alpha(
                alphas
                    .into_iter()
                    .find(|&alpha| can.supported_composite_alpha.contains(alpha))
                    .unwrap_or(Alpha::POST_MULTIPLIED),
            )
            .present_mode(driver_mode)
            .clipped(true)
            .old_swapchain(self.handle);
        gpu.wait_until_idle()?;
        self.images.clear();
        // SAFETY: the device is idle, so the old swapchain can go once the new one has taken over from it.
        let images = unsafe {
            let new = self.loader.create_swapchain(&info, None)?;
            self.loader.destroy_swapchain(std::mem::replace(&mut self.handle, new), None);
            self.loader.get_swapchain_images(new)?
        };
        for image in images {
            let view = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(self.format.format)
                .subresource_range(ONE_COLOUR_IMAGE);
            let view = create!(&gpu, create_image_view, destroy_image_view, &view);
            let drawn = create!(&gpu, create_semaphore, destroy_semaphore, &vk::SemaphoreCreateInfo::default());
            self.images.push(WindowImage { image, view, drawn });
        }
        (self.extent, self.built_for) = (extent, Some((size, mode)));
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.images.clear();
        // SAFETY: the renderer waits for the device before it drops its parts.
        unsafe { self.loader.destroy_swapchain(self.handle, None) }
    }
}
