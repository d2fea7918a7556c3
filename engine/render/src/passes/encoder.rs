//! The commands that passes are made of.

use ash::vk;
use storm_assets::{Heap, TextureClass};
use storm_visibility::{DoorwayCorner, Draw, Rect, View};

use super::Scene;
use crate::commands::{Recording, Use};
use crate::memory::{Image, Stream};
use crate::pipelines::Kind;

/// However the last frame used the picture.
pub(super) const LAST_FRAME: Use = Use::COLOUR.or(Use::COPIED_FROM).or(Use::SAMPLED).discarded();

fn to_scissor(rect: Rect) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x: rect.left, y: rect.top },
        extent: vk::Extent2D { width: (rect.right - rect.left) as u32, height: (rect.bottom - rect.top) as u32 },
    }
}

pub(super) fn attachment(
    image: &Image,
    usage: Use,
    clear: Option<vk::ClearValue>,
) -> vk::RenderingAttachmentInfo<'static> {
    vk::RenderingAttachmentInfo::default()
        .image_view(*image.view)
        .image_layout(usage.layout())
        .load_op(if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD })
        .clear_value(clear.unwrap_or_default())
}

/// Writes passes into one command buffer, leaving out state that is already set.
pub(crate) struct Encoder<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(crate) to: Recording<'a>,
    stream: &'a mut Stream,
    pipeline: Option<(Kind, bool)>,
    class: Option<TextureClass>,
    scissor: Option<Rect>,
    zone: Option<u32>,
    pub(crate) draw_commands: u32,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(scene: &'a Scene<'a>, to: Recording<'a>, stream: &'a mut Stream) -> Self {
        let vk::Extent2D { width, height } = scene.targets.extent;
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        // SAFETY: see `Recording`.
        unsafe {
            to.device.cmd_set_viewport(to.buffer, 0, &[viewport]);
            to.device.cmd_bind_index_buffer(to.buffer, scene.heaps.buffer(Heap::Indices), 0, vk::IndexType::UINT32);
            to.device.cmd_bind_vertex_buffers(to.buffer, 0, &[scene.heaps.buffer(Heap::Vertices)], &[0]);
        }
        let (pipeline, class, scissor, zone, draw_commands) = Default::default();
        let mut encoder = Self { scene, to, stream, pipeline, class, scissor, zone, draw_commands };
        encoder.bind_set(0, scene.sets.frame());
        encoder.bind_class(TextureClass::default());
        encoder
    }

    pub(super) fn doorways(&mut self, kind: Kind, view: &View, corners: &[DoorwayCorner]) {
        self.enter(view);
        self.bind_pipeline(kind, view.layer > 0 || kind == Kind::SealGlazed);
        let offset = self.stream.push(corners);
        self.draw_commands += 1;
        // SAFETY: see `Recording`; the corners were just written at that offset.
        unsafe {
            self.to.device.cmd_bind_vertex_buffers(self.to.buffer, 1, &[*self.stream.buffer.handle], &[offset]);
            self.to.device.cmd_draw(self.to.buffer, corners.len() as u32, 1, 0, 0);
        }
    }

    pub(super) fn begin_rendering(&self, area: Rect, colours: &[vk::RenderingAttachmentInfo<'_>], clears_depth: bool) {
        let depth = attachment(&self.scene.targets.depth, Use::DEPTH, clears_depth.then(vk::ClearValue::default));
        let info = vk::RenderingInfo::default()
            .render_area(to_scissor(area))
            .layer_count(1)
            .color_attachments(colours)
            .depth_attachment(&depth)
            .stencil_attachment(&depth);
        // SAFETY: see `Recording`; the caller's barriers have put the attachments in these layouts.
        unsafe { self.to.device.cmd_begin_rendering(self.to.buffer, &info) }
    }

    pub(super) fn end_rendering(&mut self) {
        self.pipeline = None;
        // SAFETY: each pass begins rendering once.
        unsafe { self.to.device.cmd_end_rendering(self.to.buffer) }
    }

    fn set_scissor(&mut self, rect: Rect) {
        if self.scissor.replace(rect) != Some(rect) {
            // SAFETY: see `Recording`; a view's rectangle lies within its layer's.
            unsafe { self.to.device.cmd_set_scissor(self.to.buffer, 0, &[to_scissor(rect)]) }
        }
    }

    pub(super) fn enter(&mut self, view: &View) {
        self.set_scissor(view.rect);
        self.set_zone(view.zone.0.into());
    }

    pub(super) fn set_zone(&mut self, zone: u32) {
        let (layout, stage) = (self.scene.layout, vk::ShaderStageFlags::FRAGMENT);
        if self.zone.replace(zone) != Some(zone) {
            // SAFETY: see `Recording`; the layout has these four bytes.
            unsafe { self.to.device.cmd_push_constants(self.to.buffer, layout, stage, 0, &zone.to_ne_bytes()) }
        }
    }

    /// Runs a pipeline over every pixel of `rect`.
    pub(super) fn cover(&mut self, kind: Kind, rect: Rect) {
        self.bind_pipeline(kind, true);
        self.set_scissor(rect);
        self.draw_commands += 1;
        // SAFETY: see `Recording`; these pipelines read no vertices.
        unsafe {
            self.to.device.cmd_draw(self.to.buffer, 3, 1, 0, 0);
        }
    }

    pub(super) fn draw(&mut self, draws: &[Draw]) {
        (self.scene.drawing)(self, draws);
    }

    /// The [`Drawing`](super::Drawing) of every frame that is played.
    pub(crate) fn draw_indirectly(&mut self, draws: &[Draw]) {
        for draws in draws.chunks(self.scene.most_draws) {
            let (offset, stride) = (self.stream.push(draws), size_of::<Draw>() as u32);
            self.draw_commands += 1;
            // SAFETY: see `Recording`; the draws name spans that have been uploaded and are still taken.
            unsafe {
                self.to.device.cmd_draw_indexed_indirect(
                    self.to.buffer,
                    *self.stream.buffer.handle,
                    offset,
                    draws.len() as u32,
                    stride,
                );
            }
        }
    }

    pub(super) fn set_stencil(&self, reference: u32, write_mask: u32) {
        let both = vk::StencilFaceFlags::FRONT_AND_BACK;
        // SAFETY: see `Recording`.
        unsafe {
            self.to.device.cmd_set_stencil_reference(self.to.buffer, both, reference);
            self.to.device.cmd_set_stencil_write_mask(self.to.buffer, both, write_mask);
        }
    }

    pub(super) fn bind_pipeline(&mut self, kind: Kind, tests_entry: bool) {
        if self.pipeline.replace((kind, tests_entry)) != Some((kind, tests_entry)) {
            let pipeline = self.scene.pipelines.get(kind, tests_entry);
            // SAFETY: see `Recording`.
            unsafe { self.to.device.cmd_bind_pipeline(self.to.buffer, vk::PipelineBindPoint::GRAPHICS, pipeline) }
        }
    }

    pub(super) fn bind_class(&mut self, class: TextureClass) {
        if self.class.replace(class) != Some(class) {
            self.bind_set(1, self.scene.sets.class(class));
        }
    }

    pub(super) fn bind_set(&self, index: u32, set: vk::DescriptorSet) {
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: see `Recording`; all pipelines share the one layout.
        unsafe {
            self.to.device.cmd_bind_descriptor_sets(self.to.buffer, graphics, self.scene.layout, index, &[set], &[])
        }
    }
}
