//! Draws lists with Vulkan, to a window or offscreen. The only crate that sees `ash`.

mod baseline;
mod candidate;
mod census;
mod commands;
mod descriptors;
mod device;
mod error;
mod frame;
mod heaps;
mod instance;
mod loader;
mod looks;
mod memory;
mod pages;
mod painter;
mod passes;
mod pipeline_cache;
mod pipelines;
mod readback;
mod recorder;
mod renderer;
mod shadow_maps;
mod stopwatch;
mod surface;
mod swapchain;
mod targets;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod uniforms;

pub use candidate::{DeviceReport, devices};
pub use census::{Census, KINDS_OF_DRAW, Question};
pub use error::RenderError;
pub use painter::Overlay;
pub use readback::{Picture, Probe, Shows};
pub use renderer::{Delivery, Options, Renderer};
pub use stopwatch::GpuTimes;
pub use swapchain::PresentMode;
pub use targets::MostLayers;
