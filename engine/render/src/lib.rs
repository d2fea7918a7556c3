//! Draws lists with Vulkan, to a window or offscreen. The only crate that sees `ash`.

mod commands;
mod descriptors;
mod device;
mod error;
mod frame;
mod heaps;
mod instance;
mod memory;
mod overlay;
mod passes;
mod pipelines;
mod readback;
mod renderer;
mod swapchain;
mod targets;
mod uniforms;

pub use device::DeviceReport;
pub use error::RenderError;
pub use frame::GpuTimes;
pub use overlay::Overlay;
pub use readback::{Picture, Probe, Shows};
pub use renderer::{Delivery, Options, Renderer};
pub use swapchain::PresentMode;
