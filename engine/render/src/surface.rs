//! The window as Vulkan sees it.

#[cfg(target_os = "macos")]
mod metal;

use std::sync::Arc;

use ash::prelude::VkResult;
use ash::{khr, vk};
#[cfg(not(target_os = "macos"))]
use ash_window::create_surface;
#[cfg(not(target_os = "macos"))]
pub(crate) use ash_window::enumerate_required_extensions as required_extensions;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle};

#[cfg(target_os = "macos")]
use self::metal::create_surface;
#[cfg(target_os = "macos")]
pub(crate) use self::metal::required_extensions;
use crate::error::{RenderError, Result};
use crate::instance::Instance;

/// Anything that a surface can be made for.
pub(crate) trait Window: HasDisplayHandle + HasWindowHandle + Send + Sync {}
impl<T: HasDisplayHandle + HasWindowHandle + Send + Sync> Window for T {}

/// What a driver says that a window can do.
#[derive(Default)]
pub(crate) struct Offer {
    pub(crate) can: vk::SurfaceCapabilitiesKHR,
    pub(crate) modes: Vec<vk::PresentModeKHR>,
    pub(crate) formats: Vec<vk::SurfaceFormatKHR>,
    pub(crate) is_wayland: bool,
}

pub(crate) struct Surface {
    pub(crate) handle: vk::SurfaceKHR,
    loader: khr::surface::Instance,
    is_wayland: bool,
    _instance: Arc<Instance>,
    _window: Arc<dyn Window>,
}

impl Surface {
    pub(crate) fn new(instance: &Arc<Instance>, window: &Arc<dyn Window>) -> Result<Self> {
        let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        Ok(Self {
            // SAFETY: the surface keeps the window, and with it both handles, alive.
            handle: unsafe { create_surface(&instance.entry, &instance.raw, display, handle, None) }?,
            loader: khr::surface::Instance::new(&instance.entry, &instance.raw),
            is_wayland: matches!(display, RawDisplayHandle::Wayland(_)),
            _instance: instance.clone(),
            _window: window.clone(),
        })
    }

    /// Whether one of a device's queue families can present to it.
    pub(crate) fn is_reached_by(&self, physical: vk::PhysicalDevice, family: u32) -> VkResult<bool> {
        // SAFETY: a plain query.
        unsafe { self.loader.get_physical_device_surface_support(physical, family, self.handle) }
    }

    pub(crate) fn offer(&self, physical: vk::PhysicalDevice, family: u32) -> Result<Offer> {
        if !self.is_reached_by(physical, family)? {
            return Err(RenderError::WindowLost);
        }
        // SAFETY: plain queries of a device that can present to this surface.
        unsafe {
            Ok(Offer {
                can: self.loader.get_physical_device_surface_capabilities(physical, self.handle)?,
                modes: self.loader.get_physical_device_surface_present_modes(physical, self.handle)?,
                formats: self.loader.get_physical_device_surface_formats(physical, self.handle)?,
                is_wayland: self.is_wayland,
            })
        }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its owner has destroyed the swapchain, if it had one.
        unsafe { self.loader.destroy_surface(self.handle, None) }
    }
}
