//! What can go wrong with a device, in words that say what to do.

use ash::vk;

const WHERE_DRIVERS_ARE: &str = if cfg!(target_os = "macos") {
    "Install MoltenVK 1.3 or later, with `brew install molten-vk` or from the Vulkan SDK"
} else {
    "Install the newest driver for your graphics card; on Debian and Ubuntu, the packages libvulkan1 and \
     mesa-vulkan-drivers"
};

/// Why drawing failed.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    /// There is no loader, or it found no driver.
    #[error("no Vulkan driver was found ({0}). {WHERE_DRIVERS_ARE}")]
    NoDriver(String),
    /// No device has all that is needed.
    #[error("no graphics device can run Portalstorm, which needs Vulkan 1.3: {0}. Try a newer driver")]
    Unsuitable(String),
    /// No device has the name asked for.
    #[error("no graphics device has {wanted:?} in its name; there are: {found}")]
    NoSuchDevice {
        /// What was asked for.
        wanted: String,
        /// The names of all devices.
        found: String,
    },
    /// Validation was asked for, and its layer is missing.
    #[error("the Vulkan validation layer is not installed (the Vulkan SDK, or the package vulkan-validationlayers)")]
    NoValidationLayer,
    /// The picture is larger than the device's images can be.
    #[error("a picture of {0} x {1} is beyond this device, whose limit is {2} pixels a side")]
    TooLarge(u32, u32, u32),
    /// The driver reset, crashed or stopped answering. The renderer is of no more use, and dropping it is safe and
    /// does not wait on the device. All that was uploaded is gone.
    #[error("the graphics device was lost. Start again; if it recurs, update the driver and lower the view distance")]
    DeviceLost,
    /// The window's surface was lost, and so was every new one.
    #[error("the graphics device can no longer reach the window. Start again")]
    WindowLost,
    /// The device or the host has no more memory.
    #[error("out of graphics memory. Lower the view distance, resolution or multisampling, or close other programs")]
    OutOfMemory,
    /// Any other failure.
    #[error(
        "Vulkan failed ({0}). Start again; if it recurs, update the driver or report what `portalstorm doctor` prints"
    )]
    Other(String),
}

pub(crate) type Result<T> = std::result::Result<T, RenderError>;

impl From<vk::Result> for RenderError {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            vk::Result::ERROR_SURFACE_LOST_KHR => Self::WindowLost,
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => Self::OutOfMemory,
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Self::NoDriver(result.to_string()),
            _ => Self::Other(format!("{result:?}: {result}")),
        }
    }
}

impl From<gpu_allocator::AllocationError> for RenderError {
    fn from(error: gpu_allocator::AllocationError) -> Self {
        match error {
            gpu_allocator::AllocationError::OutOfMemory => Self::OutOfMemory,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<raw_window_handle::HandleError> for RenderError {
    fn from(error: raw_window_handle::HandleError) -> Self {
        Self::Other(error.to_string())
    }
}
