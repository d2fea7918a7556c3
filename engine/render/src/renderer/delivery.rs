//! Where a recorded frame goes.

use super::Renderer;
use crate::commands::Use;
use crate::error::{RenderError, Result};
use crate::painter::{Canvas, Overlay, Painter};
use crate::passes::PASSES;
use crate::readback::{Picture, Readback};
use crate::recorder::Recorded;
use crate::swapchain::{PresentMode, WindowImage};
use crate::targets::Targets;

/// Where a recorded frame goes.
pub enum Delivery<'a> {
    /// Nowhere: only its uploads are submitted.
    Discard,
    /// It is drawn and not shown.
    Offscreen,
    /// The same, with this drawn on top.
    Overlaid(&'a mut Overlay),
    /// To the window, scaled to its size.
    Window {
        /// The window's size in pixels.
        size: [u32; 2],
        /// When it reaches the screen.
        mode: PresentMode,
        /// Drawn on top.
        overlay: &'a mut Overlay,
    },
}

impl Renderer {
    /// Ends the frame. If none was recorded, the overlay must cover the window.
    pub fn deliver(&mut self, delivery: Delivery<'_>) -> Result<()> {
        self.gpu.ensure_not_stuck()?;
        self.note_shadows(self.is_dry_run || !matches!(delivery, Delivery::Discard));
        let has_picture = self.frames[self.current].recorded.is_direct;
        if let (&Delivery::Window { size, mode, .. }, false) = (&delivery, has_picture) {
            self.wait_for_window(size, mode)?;
        }
        let (frame, Targets { picture, extent, recipe, .. }) = (&mut self.frames[self.current], &self.targets);
        let (canvas, overlay, shown) = match (delivery, &self.swapchain) {
            (Delivery::Discard, _) => {
                frame.recorded = Recorded::default();
                return frame.submit(&self.targets, false, None);
            }
            (Delivery::Offscreen, _) => {
                return frame.ensure_offscreen().and_then(|()| frame.submit(&self.targets, false, None));
            }
            (Delivery::Overlaid(overlay), _) => {
                frame.ensure_offscreen()?;
                let (image, view, format) = (*picture.handle, *picture.view, recipe.format);
                (Canvas { image, view, extent: *extent, format, has_picture: true, next: Use::COLOUR }, overlay, None)
            }
            (Delivery::Window { .. }, None) => return Err(RenderError::Other("this renderer has no window".into())),
            (Delivery::Window { overlay, .. }, Some(swapchain)) => {
                let Some((index, plan)) = frame.window_image.take().zip(swapchain.plan) else {
                    return frame.submit(&self.targets, false, None);
                };
                let WindowImage { image, view, drawn } = &swapchain.images[index as usize];
                let (extent, format, next) = (plan.extent, plan.format.format, Use::PRESENTED);
                (
                    Canvas { image: *image, view: **view, extent, format, has_picture, next },
                    overlay,
                    Some((index, **drawn)),
                )
            }
        };
        let painter = match &mut self.painter {
            Some(painter) => painter,
            none => none.insert(Painter::new(&self.gpu)?),
        };
        let is_blank = frame.recorded.command_buffers == 0;
        frame.delivering.record(|to| {
            if is_blank {
                to.barrier(None, &[picture.goes(Use::SAMPLED.discarded(), Use::COLOUR)]);
            }
            painter.record(to, self.current, canvas, &self.targets, overlay)?;
            if let (Some(watch), false) = (&frame.stopwatch, is_blank) {
                watch.end_pass(to, PASSES.len());
            }
            Ok(())
        })?;
        frame.recorded.is_painted = true;
        frame.submit(&self.targets, true, shown.map(|(_, drawn)| drawn))?;
        shown.zip(self.swapchain.as_mut()).map_or(Ok(()), |((index, _), swapchain)| swapchain.present(index))
    }

    /// Ends the frame by drawing it, waiting for it and copying it to the host.
    pub fn read_back(&mut self) -> Result<Picture> {
        self.gpu.ensure_not_stuck()?;
        self.note_shadows(true);
        let frame = &mut self.frames[self.current];
        frame.ensure_offscreen()?;
        let readback = frame.delivering.record(|to| Readback::record(&self.gpu, to, &self.targets))?;
        frame.submit(&self.targets, true, None)?;
        frame.retire(&mut self.clock, &mut self.census)?;
        Ok(readback.finish(self.near))
    }

    /// The shadow maps hold what a frame drew into them only if it reaches the device.
    fn note_shadows(&mut self, is_drawn: bool) {
        if let Some(maps) = &mut self.quality.shadow_maps {
            maps.held = maps.recorded.take().filter(|_| is_drawn).unwrap_or(maps.held);
        }
    }
}
