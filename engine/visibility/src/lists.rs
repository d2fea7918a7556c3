//! What a frame draws, as plain lists. They are refilled each frame and keep their capacity.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use storm_assets::{Batch, Detail, Instance, Mesh, PointLight, Run, TextureClass};
use storm_world::{Atmosphere, Zone};
use ultraviolet::Vec3;

use crate::flood::Window;
use crate::partition::Outdoors;
use crate::sorting::Unsorted;
use crate::{Camera, Frustum, Rect};

/// The viewer's light and the seven nearest others.
pub const MOST_MOVING_LIGHTS: usize = 8;
/// Instance numbers from here on are places in [`DrawLists::live`].
pub const FIRST_LIVE_INSTANCE: u32 = 1 << 24;
/// More than any doorway is biased by.
const CLEAR_OF_ENTRY_METRES: f32 = 1.0;
/// A town seldom has more.
const VIEWS_AT_A_TIME: usize = 16;

/// A `VkDrawIndexedIndirectCommand`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[expect(missing_docs, reason = "the fields are Vulkan's")]
pub struct Draw {
    pub index_count: u32,
    pub instance_count: u32,
    pub first_index: u32,
    pub first_vertex: u32,
    pub first_instance: u32,
}

impl Draw {
    /// Draws `run` once for each of `instances`.
    #[inline]
    pub fn new(run: &Run, instances: Range<u32>) -> Self {
        Self {
            index_count: run.index_count,
            instance_count: instances.end - instances.start,
            first_index: run.first_index,
            first_vertex: run.first_vertex,
            first_instance: instances.start,
        }
    }
}

/// A corner of a doorway's triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct DoorwayCorner {
    /// In the space of the mesh that the doorway is cut from.
    pub position: Vec3,
    /// That mesh's instance.
    pub instance: u32,
    /// The zone behind it, with the flags of `shaders/doorway.wgsl`.
    pub leads: u32,
}

/// All that one zone shows in one layer.
#[derive(Default)]
pub struct View {
    /// How many doorways its pixels' rays have crossed.
    pub layer: usize,
    /// Where they then are.
    pub zone: Zone,
    /// Round those pixels.
    pub rect: Rect,
    /// By [`Batch`]: first the draws that must be tested against the entry image, then those that need not be.
    pub batches: [[Vec<Draw>; Batch::COUNT]; 2],
    /// First the clip maps and then the rest, each far to near.
    pub blended: Vec<Draw>,
    /// How many of those are clip maps, which write depth.
    pub blended_clip_maps: usize,
    /// Doorways to the next layer.
    pub doorways: Vec<DoorwayCorner>,
    /// Whether any of those is also drawn, as glass or a lattice.
    pub has_glazed_doorways: bool,
    /// Doorways that are painted with fog: those to missing cells, and those out of the last layer.
    pub dead_ends: Vec<DoorwayCorner>,
    /// The depths between which the doorways into it lie.
    pub(crate) entry_depths: (f32, f32),
    /// For the outdoors, those doorways; in layer 0, the screen.
    pub(crate) windows: Vec<Window>,
    /// Which of the flood's cells are this layer's.
    pub(crate) cells: Range<usize>,
    pub(crate) is_alone_in_layer: bool,
    pub(crate) unsorted: Unsorted,
    /// Scratch for the partition.
    pub(crate) parts: Vec<(u32, u32)>,
}

impl View {
    /// With room for so many draws in each list, so that they seldom grow in play.
    fn roomy(room: usize) -> Self {
        let mut view = Self::default();
        view.batches.iter_mut().flatten().chain([&mut view.blended]).for_each(|draws| draws.reserve(room));
        [&mut view.doorways, &mut view.dead_ends].into_iter().for_each(|corners| corners.reserve(room));
        view.unsorted.reserve(room);
        view.parts.reserve(room);
        view.windows.reserve(room / 8);
        view
    }

    /// Whether it shows the outdoors, and so the sky.
    pub fn is_outdoors(&self) -> bool {
        self.zone == Zone::OUTDOORS
    }

    /// Every draw but the sky's and the doorways'.
    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.batches.iter().flatten().flatten().chain(&self.blended)
    }

    /// Round all that it may show.
    pub fn frustum(&self, camera: &Camera) -> Frustum {
        Frustum::new(camera, self.rect, if self.is_outdoors() { self.entry_depths.0 } else { 0.0 })
    }

    /// What an outdoor view shows through each way into it. Two windows far apart leave much of [`Self::frustum`] unseen.
    pub fn window_frusta(&self, camera: &Camera) -> impl Iterator<Item = Frustum> {
        let axes = camera.pixel_axes();
        self.windows.iter().map(move |window| window.frustum(axes))
    }

    /// Whether a box of the outdoors lies beyond every doorway into this view, and need not be tested against them.
    #[inline]
    pub fn is_clear_of_entries(&self, camera: &Camera, centre_from_eye: Vec3, half_size: Vec3) -> bool {
        let nearest_depth = || camera.forward.dot(centre_from_eye) - camera.forward.abs().dot(half_size);
        self.layer > 0 && self.is_alone_in_layer && nearest_depth() > self.entry_depths.1 + CLEAR_OF_ENTRY_METRES
    }

    #[inline]
    pub(crate) fn add_solid(&mut self, mesh: &Mesh, instances: Range<u32>) {
        let batches = &mut self.batches[0];
        mesh.solid.iter().for_each(|run| batches[usize::from(run.batch)].push(Draw::new(run, instances.clone())));
    }
}

/// A whole frame, ready to be recorded.
#[derive(Default)]
pub struct DrawLists {
    /// Where it is seen from.
    pub camera: Camera,
    /// Its light and fog.
    pub atmosphere: Atmosphere,
    /// In the coordinates of the eye's landblock.
    pub moving_lights: Vec<PointLight>,
    /// The instances of whatever moves.
    pub live: Vec<Instance>,
    /// Drawn in order behind every outdoor view.
    pub sky: Vec<(TextureClass, Draw)>,
    /// The array with the terrain's textures.
    pub ground_class: TextureClass,
    /// The detail texture of shells, and that of rooms.
    pub details: [Detail; 2],
    /// By layer. Those past `view_count` are kept for their capacity.
    views: Vec<View>,
    view_count: usize,
    pub(crate) outdoors: Outdoors,
}

impl DrawLists {
    /// By rising layer.
    pub fn views(&self) -> &[View] {
        &self.views[..self.view_count]
    }

    /// How many layers there are: at least 1, after a flood.
    pub fn layer_count(&self) -> usize {
        self.views().last().map_or(0, |view| view.layer + 1)
    }

    /// The views of one layer.
    pub fn layer(&self, layer: usize) -> &[View] {
        let views = self.views();
        &views[views.partition_point(|view| view.layer < layer)..views.partition_point(|view| view.layer <= layer)]
    }

    /// Round the pixels of one layer.
    pub fn layer_rect(&self, layer: usize) -> Rect {
        self.layer(layer).iter().map(|view| view.rect).reduce(Rect::union).unwrap_or_default()
    }

    /// How many instances are drawn, counting one for each of its batches, and how many triangles.
    pub fn totals(&self) -> (u64, u64) {
        let skies =
            self.views().iter().filter(|view| view.is_outdoors()).flat_map(|_| self.sky.iter().map(|(_, draw)| draw));
        self.views().iter().flat_map(View::draws).chain(skies).fold((0, 0), |(instances, triangles), draw| {
            let count = u64::from(draw.instance_count);
            (instances + count, triangles + count * u64::from(draw.index_count / 3))
        })
    }

    /// A debug view: shows what was kept for one camera as another sees it.
    pub fn see_from(&mut self, camera: &Camera) {
        let shift = self.camera.eye.cell.landblock().offset_from(camera.eye.cell.landblock());
        self.moving_lights.iter_mut().for_each(|light| light.position += shift);
        self.camera = *camera;
        self.views_mut().iter_mut().for_each(|view| view.rect = camera.screen());
    }

    /// For filling them some other way.
    pub fn views_mut(&mut self) -> &mut [View] {
        &mut self.views[..self.view_count]
    }

    pub(crate) fn restart(&mut self, camera: &Camera) {
        (self.camera, self.view_count) = (*camera, 0);
    }

    /// The view of `zone` in `layer`, which is the last layer so far, grown to hold `rect`.
    pub(crate) fn view(&mut self, layer: usize, zone: Zone, rect: Rect) -> &mut View {
        let in_layer = self.views().iter().rev().take_while(|view| view.layer == layer);
        if let Some(from_end) = in_layer.map(|view| view.zone).position(|found| found == zone) {
            let view = &mut self.views[self.view_count - 1 - from_end];
            view.rect = view.rect.union(rect);
            return view;
        }
        if self.view_count == self.views.len() {
            // The viewer's own is the busiest.
            let room = |index: usize| if index == 0 { 4096 } else { 512 };
            self.views.extend((self.view_count..self.view_count + VIEWS_AT_A_TIME).map(room).map(View::roomy));
        }
        self.view_count += 1;
        let view = &mut self.views[self.view_count - 1];
        (view.layer, view.zone, view.rect, view.has_glazed_doorways) = (layer, zone, rect, false);
        view.batches.iter_mut().flatten().for_each(Vec::clear);
        view.doorways.clear();
        view.dead_ends.clear();
        view.windows.clear();
        view.unsorted.clear();
        view
    }
}
