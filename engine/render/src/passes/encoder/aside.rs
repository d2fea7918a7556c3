//! The commands of the effects that draw beside the layers.

use ash::vk;
use storm_visibility::Rect;

use super::{Attachment, Encoder, attachment, to_scissor};
use crate::commands::Use;
use crate::descriptors::Group;
use crate::passes::LAST_FRAME;
use crate::pipelines::Aside;
use crate::targets::Scratch;

pub(in crate::passes) fn whole(extent: vk::Extent2D) -> Rect {
    Rect { left: 0, top: 0, right: extent.width as i32, bottom: extent.height as i32 }
}

impl Encoder<'_> {
    /// Has `draw` draw into `area` of one image, of colours or of depths.
    pub(in crate::passes) fn aside(
        &mut self,
        image: Attachment,
        extent: vk::Extent2D,
        area: Rect,
        draw: impl FnOnce(&mut Self),
    ) {
        let (info, colours) = (vk::RenderingInfo::default().render_area(to_scissor(area)).layer_count(1), [image]);
        let has_depths = image.image_layout == Use::DEPTH.layout();
        let info = if has_depths { info.depth_attachment(&image) } else { info.color_attachments(&colours) };
        self.set_viewport(extent, 1.0);
        self.set_scissor(area);
        // SAFETY: see `Recording`; the caller's barrier has put the image in this layout.
        unsafe { self.to.device.cmd_begin_rendering(self.to.buffer, &info) };
        draw(self);
        // SAFETY: begun above.
        unsafe { self.to.device.cmd_end_rendering(self.to.buffer) };
        if let Some(tally) = &mut self.tally {
            tally.leave_out(self.to);
        }
    }

    pub(in crate::passes) fn bind_aside(&mut self, aside: Aside) {
        let pipeline = self.scene.pipelines.aside(aside);
        // SAFETY: see `Recording`.
        unsafe { self.to.device.cmd_bind_pipeline(self.to.buffer, vk::PipelineBindPoint::GRAPHICS, pipeline) };
    }

    pub(in crate::passes) fn read(&mut self, group: Group, image: Scratch) {
        self.bind_set(group, self.scene.sets.scratch(image));
    }

    /// Runs `aside` over the whole of an image.
    pub(in crate::passes) fn filter(&mut self, aside: Aside, image: Attachment, extent: vk::Extent2D) {
        self.aside(image, extent, whole(extent), |encoder| {
            encoder.bind_aside(aside);
            encoder.draw_bare(3);
        });
    }

    /// Fills a scratch image with `aside`, and readies it to be read.
    pub(in crate::passes) fn fill(&mut self, which: Scratch, aside: Aside) {
        let image = self.scene.targets.scratch(which);
        self.to.barrier(None, &[image.goes(LAST_FRAME, Use::COLOUR)]);
        self.filter(aside, overwritten(*image.view), image.extent);
        self.to.barrier(None, &[image.goes(Use::COLOUR, Use::SAMPLED)]);
    }
}

/// For colours of which every pixel is about to be replaced.
pub(in crate::passes) fn overwritten(view: vk::ImageView) -> Attachment {
    attachment(view, Use::COLOUR, None).load_op(vk::AttachmentLoadOp::DONT_CARE)
}
