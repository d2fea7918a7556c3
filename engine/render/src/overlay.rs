//! Takes the picture to the window, with the interface on top.

use std::sync::Arc;

use ash::vk;
use egui_ash_renderer::allocator::DefaultAllocator;
use egui_ash_renderer::{DynamicRendering, RenderMode};

use crate::commands::{Recording, Use, transition};
use crate::device::Gpu;
use crate::error::Result;
use crate::memory::{FIRST_LAYER, ONE_COLOUR_IMAGE};
use crate::renderer::FRAMES_IN_FLIGHT;
use crate::swapchain::{Swapchain, WindowImage};
use crate::targets::Targets;

/// What egui wants drawn over the picture.
#[derive(Default)]
pub struct Overlay {
    /// Tessellated.
    pub primitives: Vec<egui::ClippedPrimitive>,
    /// Emptied by the frame that applies it.
    pub textures: egui::TexturesDelta,
    /// The interface's scale.
    pub pixels_per_point: f32,
}

impl Drop for Overlay {
    /// egui asserts that no change is dropped unseen, which a window that closes on an error must be free to do.
    fn drop(&mut self) {
        self.textures.clear();
    }
}

pub(crate) struct Presenter {
    painter: egui_ash_renderer::Renderer<DefaultAllocator>,
    pub(crate) swapchain: Swapchain,
    gpu: Arc<Gpu>,
}

impl Presenter {
    pub(crate) fn new(gpu: &Arc<Gpu>, swapchain: Swapchain) -> Result<Self> {
        let formats = DynamicRendering {
            color_attachment_format: swapchain.format.format,
            depth_attachment_format: None,
            stencil_attachment_format: None,
        };
        let painter = egui_ash_renderer::Renderer::with_default_allocator(
            &gpu.instance.raw,
            gpu.about.physical,
            gpu.raw.clone(),
            RenderMode::DynamicRendering(formats),
            egui_ash_renderer::Options { in_flight_frames: FRAMES_IN_FLIGHT, ..Default::default() },
        )?;
        Ok(Self { painter, swapchain, gpu: gpu.clone() })
    }

    /// Rare: only when a glyph is first used. Frames in flight may read the old textures, so it waits for them.
    pub(crate) fn update_textures(&mut self, overlay: &mut Overlay, pool: vk::CommandPool) -> Result<()> {
        if !overlay.textures.is_empty() {
            self.gpu.wait_until_idle()?;
            let mut changes = std::mem::take(&mut overlay.textures);
            let (set, free) = (std::mem::take(&mut changes.set), std::mem::take(&mut changes.free));
            for (id, deltas) in set {
                deltas.iter().try_for_each(|delta| self.painter.set_texture(self.gpu.queue, pool, id, delta))?;
            }
            free.into_iter().try_for_each(|id| self.painter.free_texture(id))?;
        }
        Ok(())
    }

    pub(crate) fn record(&mut self, to: Recording<'_>, index: u32, targets: &Targets, overlay: &Overlay) -> Result<()> {
        let (WindowImage { image, view, .. }, extent) = (&self.swapchain.images[index as usize], self.swapchain.extent);
        let whole = |extent: vk::Extent2D| {
            [vk::Offset3D::default(), vk::Offset3D { x: extent.width as i32, y: extent.height as i32, z: 1 }]
        };
        let blit = vk::ImageBlit {
            src_subresource: FIRST_LAYER,
            src_offsets: whole(targets.extent),
            dst_subresource: FIRST_LAYER,
            dst_offsets: whole(extent),
        };
        let filter = if extent == targets.extent { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let colour = [vk::RenderingAttachmentInfo::default().image_view(**view).image_layout(Use::COLOUR.layout())];
        let rendering =
            vk::RenderingInfo::default().render_area(extent.into()).layer_count(1).color_attachments(&colour);

        to.barrier(None, &[transition(*image, ONE_COLOUR_IMAGE, Use::COPIED_TO.discarded(), Use::COPIED_TO)]);
        let (from, into) = (Use::COPIED_FROM.layout(), Use::COPIED_TO.layout());
        // SAFETY: see `Recording`; the last pass left the picture ready to be copied from.
        unsafe { to.device.cmd_blit_image(to.buffer, *targets.picture.handle, from, *image, into, &[blit], filter) };
        to.barrier(None, &[transition(*image, ONE_COLOUR_IMAGE, Use::COPIED_TO, Use::COLOUR)]);
        // SAFETY: see `Recording`.
        unsafe { to.device.cmd_begin_rendering(to.buffer, &rendering) };
        self.painter.cmd_draw(to.buffer, extent, overlay.pixels_per_point, &overlay.primitives)?;
        // SAFETY: begun above.
        unsafe { to.device.cmd_end_rendering(to.buffer) };
        to.barrier(None, &[transition(*image, ONE_COLOUR_IMAGE, Use::COLOUR, Use::PRESENTED)]);
        Ok(())
    }
}
