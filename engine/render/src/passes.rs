//! Records a frame's passes: one for each layer, then one that unwinds them with the blended surfaces.

use ash::vk;
use storm_assets::{Batch, Heap, TextureClass};
use storm_visibility::{DoorwayCorner, Draw, DrawLists, Rect, View};

use crate::commands::{Recording, Transition, Use};
use crate::descriptors::Sets;
use crate::heaps::Heaps;
use crate::memory::{Image, Stream};
use crate::pipelines::{Kind, LAYER_BITS, MARK_BIT, Pipelines};
use crate::readback::SHOWS_NOTHING;
use crate::targets::Targets;

/// However the last frame used the picture.
const LAST_FRAME: Use = Use::COLOUR.or(Use::COPIED_FROM).or(Use::SAMPLED).discarded();

/// What every pass of a frame reads.
pub(crate) struct Scene<'a> {
    pub(crate) lists: &'a DrawLists,
    /// Whether each draw is a command of its own.
    pub(crate) is_direct: bool,
    pub(crate) heaps: &'a Heaps,
    pub(crate) targets: &'a Targets,
    pub(crate) pipelines: &'a Pipelines,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) sets: &'a Sets,
    /// The device's `maxDrawIndirectCount`.
    pub(crate) most_draws: usize,
    pub(crate) tints_layers: bool,
}

impl Scene<'_> {
    /// The bytes of draws and doorways that a pass writes. The pass after the last layer is the unwinding.
    pub(crate) fn stream_bytes(&self, pass: usize) -> usize {
        if pass == self.lists.layer_count() {
            return self
                .lists
                .views()
                .iter()
                .map(|view| size_of_val(&view.blended[..]) + size_of_val(&view.doorways[..]))
                .sum();
        }
        let of_view = |view: &View| {
            let draws = view.batches.iter().flatten().map(Vec::len).sum::<usize>() + self.lists.sky.len();
            draws * size_of::<Draw>() + (view.doorways.len() + view.dead_ends.len()) * size_of::<DoorwayCorner>()
        };
        self.lists.layer(pass).iter().map(of_view).sum()
    }
}

fn to_scissor(rect: Rect) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x: rect.left, y: rect.top },
        extent: vk::Extent2D { width: (rect.right - rect.left) as u32, height: (rect.bottom - rect.top) as u32 },
    }
}

fn attachment(image: &Image, usage: Use, clear: Option<vk::ClearValue>) -> vk::RenderingAttachmentInfo<'static> {
    vk::RenderingAttachmentInfo::default()
        .image_view(*image.view)
        .image_layout(usage.layout())
        .load_op(if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD })
        .clear_value(clear.unwrap_or_default())
}

/// Writes passes into one command buffer, leaving out state that is already set.
pub(crate) struct Encoder<'a> {
    scene: &'a Scene<'a>,
    to: Recording<'a>,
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

    pub(crate) fn pass(&mut self, pass: usize) {
        let to = self.to;
        if pass < self.scene.lists.layer_count() {
            to.labelled(if pass == 0 { c"viewer's layer" } else { c"layer behind doorways" }, || self.layer(pass));
        } else {
            to.labelled(c"seal and blend", || self.unwind());
        }
    }

    fn layer(&mut self, layer: usize) {
        let Scene { lists, sets, .. } = *self.scene;
        self.begin_layer(layer);
        if layer > 0 {
            self.bind_set(2, sets.entries_from(layer - 1));
        }
        self.set_stencil(layer as u32, 0);
        for view in lists.layer(layer) {
            self.enter(view);
            self.solids(view);
        }
        for view in lists.layer(layer).iter().filter(|view| !view.dead_ends.is_empty()) {
            self.doorways(Kind::Doorway, view, &view.dead_ends);
        }
        if layer + 1 < lists.layer_count() {
            self.set_stencil(MARK_BIT | layer as u32, MARK_BIT);
            for view in lists.layer(layer).iter().filter(|view| !view.doorways.is_empty()) {
                self.doorways(Kind::Doorway, view, &view.doorways);
            }
            self.set_stencil(MARK_BIT | layer as u32, MARK_BIT | (layer ^ (layer + 1)) as u32);
            self.cover(Kind::Punch, lists.layer_rect(layer + 1));
        }
        self.end_rendering();
    }

    fn begin_layer(&mut self, layer: usize) {
        let Scene { lists, targets, .. } = *self.scene;
        let entries = &targets.entries[layer];
        let mut images = [Transition::default(); 4];
        images[0] = entries.goes(Use::SAMPLED.or(Use::COLOUR).discarded(), Use::COLOUR);
        if layer == 0 {
            images[1] = targets.colour().goes(LAST_FRAME, Use::COLOUR);
            images[2] = targets.depth.goes(Use::DEPTH.discarded(), Use::DEPTH);
            images[3] = targets.probe.as_ref().map(|probe| probe.goes(LAST_FRAME, Use::COLOUR)).unwrap_or_default();
            self.to.barrier(None, &images[..3 + usize::from(targets.probe.is_some())]);
        } else {
            images[1] = targets.entries[layer - 1].goes(Use::COLOUR, Use::SAMPLED);
            self.to.barrier(Some((Use::COLOUR.or(Use::DEPTH), Use::COLOUR.or(Use::DEPTH))), &images[..2]);
        }

        let clear = |color: vk::ClearColorValue| (layer == 0).then_some(vk::ClearValue { color });
        let background =
            if lists.camera.eye.cell.is_indoor() { Default::default() } else { lists.atmosphere.fog_colour };
        let nothing = clear(vk::ClearColorValue { uint32: [SHOWS_NOTHING, 0, 0, 0] });
        let colours = [
            attachment(
                targets.colour(),
                Use::COLOUR,
                clear(vk::ClearColorValue { float32: background.into_homogeneous_point().into() }),
            ),
            // Read only where a doorway has written it.
            attachment(entries, Use::COLOUR, None).load_op(vk::AttachmentLoadOp::DONT_CARE),
            targets.probe.as_ref().map(|probe| attachment(probe, Use::COLOUR, nothing)).unwrap_or_default(),
        ];
        self.begin_rendering(lists.layer_rect(layer), &colours[..2 + usize::from(targets.probe.is_some())], layer == 0);
    }

    /// Near things first, and the sky last, so that the depth test saves most.
    fn solids(&mut self, view: &View) {
        let Scene { lists, .. } = *self.scene;
        for (batches, tests_entry) in view.batches.iter().zip([view.layer > 0, false]) {
            for (batch, draws) in Batch::ALL.into_iter().zip(batches).filter(|(_, draws)| !draws.is_empty()) {
                let (kind, class) = match batch {
                    Batch::Opaque(class) => (Kind::Opaque, class),
                    Batch::CutOut(class) => (Kind::CutOut, class),
                    Batch::Ground => (Kind::Ground, lists.ground_class),
                };
                self.bind_pipeline(kind, tests_entry);
                self.bind_class(class);
                self.draw(draws);
            }
        }
        for (class, draw) in lists.sky.iter().filter(|_| view.is_outdoors()) {
            self.bind_pipeline(Kind::Sky, view.layer > 0);
            self.bind_class(*class);
            self.draw(&[*draw]);
        }
    }

    fn doorways(&mut self, kind: Kind, view: &View, corners: &[DoorwayCorner]) {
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

    /// From the farthest layer back: each takes over the pixels of those behind it, at their doorways' depth.
    fn unwind(&mut self) {
        let Scene { lists, targets, sets, .. } = *self.scene;
        let blends = |layer: &usize| lists.layer(*layer).iter().any(|view| !view.blended.is_empty());
        let mut layers = (0..lists.layer_count()).rev().filter(blends).peekable();
        if layers.peek().is_some() || targets.unresolved.is_some() || self.scene.tints_layers {
            let mut colour = attachment(targets.colour(), Use::COLOUR, None);
            let resolved = targets.unresolved.as_ref().map(|_| {
                colour = colour
                    .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                    .resolve_image_view(*targets.picture.view)
                    .resolve_image_layout(Use::COLOUR.layout());
                targets.picture.goes(LAST_FRAME, Use::COLOUR)
            });
            self.to.barrier(Some((Use::COLOUR.or(Use::DEPTH), Use::COLOUR.or(Use::DEPTH))), resolved.as_slice());
            let probe = targets.probe.as_ref().map(|probe| attachment(probe, Use::COLOUR, None));
            let colours = [colour, probe.unwrap_or_default()];
            self.begin_rendering(lists.layer_rect(0), &colours[..1 + usize::from(probe.is_some())], false);
            for layer in (1..lists.layer_count()).filter(|_| self.scene.tints_layers) {
                self.set_stencil(layer as u32, 0);
                self.set_zone(layer as u32 - 1);
                self.cover(Kind::Tint, lists.layer_rect(layer));
            }
            for layer in layers {
                self.set_stencil(layer as u32, LAYER_BITS);
                if layer + 1 < lists.layer_count() {
                    self.bind_set(2, sets.entries_from(layer));
                    for view in lists.layer(layer).iter().filter(|view| view.has_glazed_doorways) {
                        self.doorways(Kind::SealGlazed, view, &view.doorways);
                    }
                    self.cover(Kind::Seal, lists.layer_rect(layer + 1));
                }
                if layer > 0 {
                    self.bind_set(2, sets.entries_from(layer - 1));
                }
                for view in lists.layer(layer).iter().filter(|view| !view.blended.is_empty()) {
                    self.enter(view);
                    let (clip_maps, rest) = view.blended.split_at(view.blended_clip_maps);
                    let parts = [(Kind::BlendedCutOut, clip_maps), (Kind::Blended, rest)];
                    for (kind, draws) in parts.into_iter().filter(|(_, draws)| !draws.is_empty()) {
                        self.bind_pipeline(kind, layer > 0);
                        self.draw(draws);
                    }
                }
            }
            self.end_rendering();
        }
    }

    fn begin_rendering(&self, area: Rect, colours: &[vk::RenderingAttachmentInfo<'_>], clears_depth: bool) {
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

    fn end_rendering(&mut self) {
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

    fn enter(&mut self, view: &View) {
        self.set_scissor(view.rect);
        self.set_zone(view.zone.0.into());
    }

    fn set_zone(&mut self, zone: u32) {
        let (layout, stage) = (self.scene.layout, vk::ShaderStageFlags::FRAGMENT);
        if self.zone.replace(zone) != Some(zone) {
            // SAFETY: see `Recording`; the layout has these four bytes.
            unsafe { self.to.device.cmd_push_constants(self.to.buffer, layout, stage, 0, &zone.to_ne_bytes()) }
        }
    }

    /// Runs a pipeline over every pixel of `rect`.
    fn cover(&mut self, kind: Kind, rect: Rect) {
        self.bind_pipeline(kind, true);
        self.set_scissor(rect);
        self.draw_commands += 1;
        // SAFETY: see `Recording`; these pipelines read no vertices.
        unsafe {
            self.to.device.cmd_draw(self.to.buffer, 3, 1, 0, 0);
        }
    }

    fn draw_directly(&mut self, draws: &[Draw]) {
        self.draw_commands += draws.len() as u32;
        for &Draw { index_count, instance_count, first_index, first_vertex, first_instance } in draws {
            let (to, offset) = (self.to, first_vertex as i32);
            // SAFETY: as in `draw`.
            unsafe {
                to.device.cmd_draw_indexed(to.buffer, index_count, instance_count, first_index, offset, first_instance)
            }
        }
    }

    fn draw(&mut self, draws: &[Draw]) {
        if self.scene.is_direct {
            return self.draw_directly(draws);
        }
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

    fn set_stencil(&self, reference: u32, write_mask: u32) {
        let both = vk::StencilFaceFlags::FRONT_AND_BACK;
        // SAFETY: see `Recording`.
        unsafe {
            self.to.device.cmd_set_stencil_reference(self.to.buffer, both, reference);
            self.to.device.cmd_set_stencil_write_mask(self.to.buffer, both, write_mask);
        }
    }

    fn bind_pipeline(&mut self, kind: Kind, tests_entry: bool) {
        if self.pipeline.replace((kind, tests_entry)) != Some((kind, tests_entry)) {
            let pipeline = self.scene.pipelines.get(kind, tests_entry);
            // SAFETY: see `Recording`.
            unsafe { self.to.device.cmd_bind_pipeline(self.to.buffer, vk::PipelineBindPoint::GRAPHICS, pipeline) }
        }
    }

    fn bind_class(&mut self, class: TextureClass) {
        if self.class.replace(class) != Some(class) {
            self.bind_set(1, self.scene.sets.class(class));
        }
    }

    fn bind_set(&self, index: u32, set: vk::DescriptorSet) {
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: see `Recording`; all pipelines share the one layout.
        unsafe {
            self.to.device.cmd_bind_descriptor_sets(self.to.buffer, graphics, self.scene.layout, index, &[set], &[])
        }
    }
}
