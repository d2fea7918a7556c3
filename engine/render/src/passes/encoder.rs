//! The commands that passes are made of.

mod aside;

use ash::vk;
use storm_assets::{Cover, Heap};
use storm_visibility::{Command, DoorwayCorner, Draw, Rect, View};

pub(super) use self::aside::{overwritten, whole};
use super::Scene;
use crate::census::Tally;
use crate::commands::{Recording, Use};
use crate::descriptors::{BOTH_STAGES, Group};
use crate::memory::Stream;
use crate::pipelines::{Dress, Kind, Variant};

type Attachment = vk::RenderingAttachmentInfo<'static>;

fn to_scissor(rect: Rect) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x: rect.left, y: rect.top },
        extent: vk::Extent2D { width: (rect.right - rect.left) as u32, height: (rect.bottom - rect.top) as u32 },
    }
}

pub(super) fn attachment(view: vk::ImageView, usage: Use, clear: Option<vk::ClearValue>) -> Attachment {
    Attachment::default()
        .image_view(view)
        .image_layout(usage.layout())
        .load_op(if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD })
        .clear_value(clear.unwrap_or_default())
}

#[derive(Clone, Copy, Default)]
struct Rendering {
    area: Rect,
    /// The picture, the entry image and the probe. Those that are not wanted have no view.
    colours: [Attachment; 3],
    depth: Attachment,
}

/// Writes passes into one command buffer, leaving out state that is already set.
pub(crate) struct Encoder<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(crate) to: Recording<'a>,
    stream: &'a mut Stream,
    pipeline: Option<Variant>,
    /// That of the view that was last entered.
    dress: Dress,
    /// Its size, and the depth that the near plane gets.
    viewport: Option<(vk::Extent2D, f32)>,
    tally: Option<&'a mut Tally>,
    rendering: Rendering,
    /// By [`Group`].
    sets: [vk::DescriptorSet; 4],
    scissor: Option<Rect>,
    zone: Option<u32>,
    pub(crate) draw_commands: u32,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(
        scene: &'a Scene<'a>,
        to: Recording<'a>,
        stream: &'a mut Stream,
        tally: Option<&'a mut Tally>,
    ) -> Self {
        // SAFETY: see `Recording`.
        unsafe {
            to.device.cmd_bind_index_buffer(to.buffer, scene.heaps.buffer(Heap::Indices), 0, vk::IndexType::UINT32);
            to.device.cmd_bind_vertex_buffers(to.buffer, 0, &[scene.heaps.buffer(Heap::Vertices)], &[0]);
        }
        let mut encoder = Self {
            scene,
            to,
            stream,
            tally,
            pipeline: None,
            dress: Dress::Original,
            viewport: None,
            rendering: Rendering::default(),
            sets: Default::default(),
            scissor: None,
            zone: None,
            draw_commands: 0,
        };
        encoder.bind_set(Group::Frame, scene.sets.frame());
        encoder
    }

    /// Sets the depth that the near plane gets.
    pub(super) fn set_nearest_depth(&mut self, depth: f32) {
        self.set_viewport(self.scene.targets.extent, depth);
    }

    fn set_viewport(&mut self, extent: vk::Extent2D, depth: f32) {
        if self.viewport.replace((extent, depth)) != Some((extent, depth)) {
            let viewport =
                vk::Viewport::default().width(extent.width as f32).height(extent.height as f32).max_depth(depth);
            // SAFETY: see `Recording`.
            unsafe { self.to.device.cmd_set_viewport(self.to.buffer, 0, &[viewport]) }
        }
    }

    /// Draws `commands` again, or in another way than their covers say.
    pub(super) fn commands_as<'c>(&mut self, kind: Kind, view: &View, commands: impl IntoIterator<Item = &'c Command>) {
        for command in commands {
            self.enter(view, view.rect);
            self.bind_pages(command.page, None);
            self.bind_pipeline(kind, command.tests_entry);
            self.draw(self.scene.lists.draws_of(command));
        }
    }

    pub(super) fn commands(&mut self, view: &View, commands: &[Command]) {
        let lists = self.scene.lists;
        for command @ &Command { cover, page, tests_entry, .. } in commands {
            self.enter(view, view.rect);
            self.bind_pages(page, (cover == Cover::Detailed).then(|| lists.details[0].page.max(lists.details[1].page)));
            let has_ghost = cover.cuts_out() && self.tally.as_ref().is_some_and(|tally| tally.counts_fragments());
            for draws in lists.draws_of(command).chunks(if has_ghost { 1 } else { usize::MAX }) {
                if has_ghost {
                    self.bind_pipeline(Kind::Ghost, false);
                    self.draw(draws);
                }
                self.bind_pipeline(cover.into(), tests_entry);
                self.draw(draws);
            }
        }
    }

    pub(super) fn doorways(&mut self, kind: Kind, view: &View, corners: &[DoorwayCorner]) {
        if corners.is_empty() {
            return;
        }
        self.enter(view, view.rect);
        let tests_entry = match kind {
            Kind::Doorway | Kind::DeadEnd => view.layer > 0,
            Kind::Punch => false,
            // A seal takes its depth from the entry image.
            _ => true,
        };
        self.bind_pipeline(kind, tests_entry);
        let offset = self.stream.push(corners);
        self.draw_commands += 1;
        // SAFETY: see `Recording`; the corners were just written at that offset.
        unsafe {
            self.to.device.cmd_bind_vertex_buffers(self.to.buffer, 1, &[*self.stream.buffer.handle], &[offset]);
            self.to.device.cmd_draw(self.to.buffer, corners.len() as u32, 1, 0, 0);
        }
    }

    pub(super) fn begin_rendering(
        &mut self,
        area: Rect,
        colour: Attachment,
        [entries, probe]: [Option<Attachment>; 2],
        depth: Attachment,
    ) {
        self.rendering =
            Rendering { area, colours: [colour, entries.unwrap_or_default(), probe.unwrap_or_default()], depth };
        // A census may break the rendering off, and go on with what it holds.
        if self.tally.is_some() {
            self.rendering.depth.store_op = vk::AttachmentStoreOp::STORE;
            self.rendering.colours[0].store_op = vk::AttachmentStoreOp::STORE;
        }
        self.set_nearest_depth(1.0);
        self.resume();
    }

    fn resume(&mut self) {
        let Rendering { area, colours, depth } = &mut self.rendering;
        let info = vk::RenderingInfo::default()
            .render_area(to_scissor(*area))
            .layer_count(1)
            .color_attachments(&colours[..2 + usize::from(self.scene.targets.probe.is_some())])
            .depth_attachment(depth)
            .stencil_attachment(depth);
        // SAFETY: see `Recording`; the caller's barriers have put the attachments in these layouts.
        unsafe { self.to.device.cmd_begin_rendering(self.to.buffer, &info) };
        colours.iter_mut().chain([depth]).for_each(|attachment| attachment.load_op = vk::AttachmentLoadOp::LOAD);
    }

    pub(super) fn end_rendering(&mut self) {
        self.pipeline = None;
        let is_timed = self.tally.as_ref().is_some_and(|tally| tally.must_pause_before(None));
        if !is_timed {
            self.switch_tally(None);
        }
        // SAFETY: it follows one beginning.
        unsafe { self.to.device.cmd_end_rendering(self.to.buffer) };
        if is_timed {
            self.switch_tally(None);
        }
    }

    fn switch_tally(&mut self, kind: Option<Kind>) {
        if let Some(tally) = &mut self.tally {
            tally.switch(self.to, kind);
        }
    }

    pub(super) fn set_scissor(&mut self, rect: Rect) {
        if self.scissor.replace(rect) != Some(rect) {
            // SAFETY: see `Recording`; a view's rectangle lies within its layer's.
            unsafe { self.to.device.cmd_set_scissor(self.to.buffer, 0, &[to_scissor(rect)]) }
        }
    }

    pub(super) fn enter(&mut self, view: &View, pixels: Rect) {
        self.set_scissor(pixels);
        self.set_zone(view.zone.0.into());
        self.dress = self.scene.dress(view);
    }

    pub(super) fn set_zone(&mut self, zone: u32) {
        let (layout, stage) = (self.scene.layout, BOTH_STAGES);
        if self.zone.replace(zone) != Some(zone) {
            // SAFETY: see `Recording`; the layout has these four bytes.
            unsafe { self.to.device.cmd_push_constants(self.to.buffer, layout, stage, 0, &zone.to_ne_bytes()) }
        }
    }

    /// Runs a pipeline over every pixel of `rect`.
    pub(super) fn cover(&mut self, kind: Kind, rect: Rect) {
        self.bind_pipeline(kind, true);
        self.set_scissor(rect);
        self.draw_bare(3);
    }

    /// For a pipeline that reads no vertices.
    pub(super) fn draw_bare(&mut self, vertices: u32) {
        self.draw_commands += 1;
        // SAFETY: see `Recording`.
        unsafe { self.to.device.cmd_draw(self.to.buffer, vertices, 1, 0, 0) }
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
        if self.tally.as_ref().is_some_and(|tally| tally.must_pause_before(Some(kind))) {
            self.end_rendering();
            self.resume();
        }
        let writes_entries = self.rendering.colours[1].image_view != vk::ImageView::null();
        let variant = Variant::new(kind, self.dress, tests_entry, writes_entries);
        if self.pipeline.replace(variant) != Some(variant) {
            let pipeline = self.scene.pipelines.get(variant);
            // SAFETY: see `Recording`.
            unsafe { self.to.device.cmd_bind_pipeline(self.to.buffer, vk::PipelineBindPoint::GRAPHICS, pipeline) };
            self.switch_tally(Some(kind));
        }
    }

    pub(super) fn bind_pages(&mut self, first: u8, second: Option<u8>) {
        self.bind_set(Group::Image, self.scene.sets.page(first));
        if let Some(second) = second {
            self.bind_set(Group::SecondImage, self.scene.sets.page(second));
        }
    }

    /// Those of the doorways into `layer`. The first has none.
    pub(super) fn bind_entries_of(&mut self, layer: usize) {
        if layer > 0 {
            self.bind_set(Group::Entries, self.scene.sets.entries_from(layer - 1));
        }
    }

    pub(super) fn bind_set(&mut self, group: Group, set: vk::DescriptorSet) {
        let (graphics, layout) = (vk::PipelineBindPoint::GRAPHICS, self.scene.layout);
        if std::mem::replace(&mut self.sets[group as usize], set) != set {
            // SAFETY: see `Recording`; all pipelines share the one layout.
            unsafe {
                self.to.device.cmd_bind_descriptor_sets(self.to.buffer, graphics, layout, group as u32, &[set], &[])
            }
        }
    }
}
