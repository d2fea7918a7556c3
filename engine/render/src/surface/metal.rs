//! The surface on macOS. ash-window's layer would keep its first scale when the window goes to another monitor, and
//! MoltenVK takes the size of its images from that. This one follows the window.

use std::ffi::c_char;

use ash::prelude::VkResult;
use ash::{ext, khr, vk};
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use raw_window_metal::Layer;

pub(crate) fn required_extensions(_: RawDisplayHandle) -> VkResult<[*const c_char; 2]> {
    Ok([khr::surface::NAME, ext::metal_surface::NAME].map(|name| name.as_ptr()))
}

/// It panics on any thread but the main one, which is the frame's.
///
/// # Safety
/// `window` outlives the surface, and `instance` has the [`required_extensions`].
pub(super) unsafe fn create_surface(
    entry: &ash::Entry,
    instance: &ash::Instance,
    _: RawDisplayHandle,
    window: RawWindowHandle,
    host: Option<&vk::AllocationCallbacks<'_>>,
) -> VkResult<vk::SurfaceKHR> {
    let RawWindowHandle::AppKit(window) = window else { return Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) };
    // SAFETY: the caller's promises. The view and the surface each retain the layer.
    unsafe {
        let layer = Layer::from_ns_view(window.ns_view);
        let info = vk::MetalSurfaceCreateInfoEXT::default().layer(layer.as_ptr().as_ptr());
        ext::metal_surface::Instance::new(entry, instance).create_metal_surface(&info, host)
    }
}
