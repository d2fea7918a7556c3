//! The Vulkan instance and its validation messages.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use ash::{ext, khr, vk};

use crate::error::{RenderError, Result};
use crate::loader::offers;
use crate::surface::{self, Window};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

pub(crate) struct Instance {
    pub(crate) raw: ash::Instance,
    pub(crate) has_debug_utils: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Boxed, because the layer keeps its address.
    messages: Box<AtomicU32>,
    pub(crate) entry: ash::Entry,
}

impl Instance {
    pub(crate) fn new(entry: ash::Entry, window: Option<&dyn Window>, validate: bool) -> Result<Arc<Self>> {
        // SAFETY: plain queries.
        let (offered, layers) = unsafe {
            (entry.enumerate_instance_extension_properties(None)?, entry.enumerate_instance_layer_properties()?)
        };
        if validate && !layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER)) {
            return Err(RenderError::NoValidationLayer);
        }
        let has_debug_utils = validate || offers(&offered, ext::debug_utils::NAME);
        // The loader hides drivers such as MoltenVK unless it is asked for them. MoltenVK by itself cannot be asked.
        let lists_portable = offers(&offered, khr::portability_enumeration::NAME);
        let mut extensions: Vec<*const c_char> = Vec::new();
        if let Some(window) = &window {
            extensions.extend(surface::required_extensions(window.display_handle()?.as_raw())?);
        }
        extensions.extend(lists_portable.then_some(khr::portability_enumeration::NAME.as_ptr()));
        extensions.extend(has_debug_utils.then_some(ext::debug_utils::NAME.as_ptr()));
        extensions.extend(validate.then_some(ext::validation_features::NAME.as_ptr()));

        let application =
            vk::ApplicationInfo::default().application_name(c"Portalstorm").api_version(vk::API_VERSION_1_3);
        let mut checks = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let mut info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
        if lists_portable {
            info.flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }
        if validate {
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        // SAFETY: all that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
            vk::Result::ERROR_EXTENSION_NOT_PRESENT => RenderError::NoDriver("none can draw to this display".into()),
            _ => result.into(),
        })?;
        let mut instance = Self { raw, has_debug_utils, messenger: None, messages: Box::default(), entry };
        if validate {
            instance.listen()?;
        }
        Ok(Arc::new(instance))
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
        // SAFETY: the device and the surface, which each held an `Arc` of this, have been destroyed.
        unsafe {
            if let Some((loader, messenger)) = &self.messenger {
                loader.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
