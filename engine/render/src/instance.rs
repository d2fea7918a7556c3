//! The Vulkan instance, its validation messages and the window's surface.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use ash::{ext, khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::error::{RenderError, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Anything that a surface can be made for.
pub(crate) trait Window: HasDisplayHandle + HasWindowHandle + Send + Sync {}
impl<T: HasDisplayHandle + HasWindowHandle + Send + Sync> Window for T {}

pub(crate) struct Surface {
    pub(crate) loader: khr::surface::Instance,
    pub(crate) handle: vk::SurfaceKHR,
    _window: Arc<dyn Window>,
}

pub(crate) struct Instance {
    pub(crate) raw: ash::Instance,
    pub(crate) surface: Option<Surface>,
    pub(crate) has_debug_utils: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Boxed, because the layer keeps its address.
    messages: Box<AtomicU32>,
    entry: ash::Entry,
}

fn other(error: impl ToString) -> RenderError {
    RenderError::Other(error.to_string())
}

impl Instance {
    pub(crate) fn new(window: Option<Arc<dyn Window>>, validate: bool) -> Result<Self> {
        // SAFETY: this loads the system's Vulkan loader, and `entry` is dropped after all that is made from it.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| RenderError::NoDriver(error.to_string()))?;
        // SAFETY: plain queries.
        let (offered, layers) = unsafe {
            (entry.enumerate_instance_extension_properties(None)?, entry.enumerate_instance_layer_properties()?)
        };
        if validate && !layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER)) {
            return Err(RenderError::NoValidationLayer);
        }
        let has_debug_utils = validate
            || offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(ext::debug_utils::NAME));
        let mut extensions: Vec<*const c_char> = Vec::new();
        if let Some(window) = &window {
            extensions
                .extend(ash_window::enumerate_required_extensions(window.display_handle().map_err(other)?.as_raw())?);
        }
        extensions.extend(has_debug_utils.then_some(ext::debug_utils::NAME.as_ptr()));
        extensions.extend(validate.then_some(ext::validation_features::NAME.as_ptr()));

        let application =
            vk::ApplicationInfo::default().application_name(c"Portalstorm").api_version(vk::API_VERSION_1_3);
        let mut checks = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let mut info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
        if validate {
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        // SAFETY: all that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
            vk::Result::ERROR_EXTENSION_NOT_PRESENT => RenderError::NoDriver("none can draw to this display".into()),
            _ => result.into(),
        })?;
        let mut instance =
            Self { raw, surface: None, has_debug_utils, messenger: None, messages: Box::default(), entry };
        if validate {
            instance.listen()?;
        }
        if let Some(window) = window {
            instance.attach(window)?;
        }
        Ok(instance)
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        let loader = ext::debug_utils::Instance::new(&self.entry, &self.raw);
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(count_message))
            .user_data(std::ptr::from_ref::<AtomicU32>(&self.messages).cast_mut().cast());
        // SAFETY: the counter outlives the messenger, which `drop` destroys first.
        let messenger = unsafe { loader.create_debug_utils_messenger(&info, None) }?;
        self.messenger = Some((loader, messenger));
        Ok(())
    }

    fn attach(&mut self, window: Arc<dyn Window>) -> Result<()> {
        let display = window.display_handle().map_err(other)?.as_raw();
        let handle = window.window_handle().map_err(other)?.as_raw();
        // SAFETY: the surface keeps the window, and with it both handles, alive.
        let handle = unsafe { ash_window::create_surface(&self.entry, &self.raw, display, handle, None) }?;
        self.surface =
            Some(Surface { loader: khr::surface::Instance::new(&self.entry, &self.raw), handle, _window: window });
        Ok(())
    }

    pub(crate) fn validation_messages(&self) -> u32 {
        self.messages.load(Ordering::Relaxed)
    }
}

unsafe extern "system" fn count_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    counter: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `listen` gave it.
    let (message, counter) = unsafe { ((*data).message_as_c_str(), &*counter.cast::<AtomicU32>()) };
    counter.fetch_add(1, Ordering::Relaxed);
    tracing::error!("Vulkan validation: {}", message.unwrap_or_default().to_string_lossy());
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device, which owns this instance, has been destroyed with all its objects.
        unsafe {
            if let Some(surface) = &self.surface {
                surface.loader.destroy_surface(surface.handle, None);
            }
            if let Some((loader, messenger)) = &self.messenger {
                loader.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
