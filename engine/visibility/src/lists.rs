//! What a frame draws, as plain lists. They are refilled each frame and keep their capacity.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use storm_assets::{Cover, Detail, Instance, PointLight, Run};
use storm_effects::Effects;
use storm_world::{Atmosphere, Zone};
use ultraviolet::Vec3;

use crate::joining::Joiner;
use crate::live::{Contact, Lamps};
use crate::partition::Outdoors;
use crate::shadows::Shadows;
use crate::{Camera, Culling, NEAR, Rect, View};

/// The viewer's light and the seven nearest others.
pub const MOST_MOVING_LIGHTS: usize = 8;
/// Instance numbers from here on are places in [`DrawLists::live`].
pub const FIRST_LIVE_INSTANCE: u32 = 1 << 24;
/// Those from here on are places in [`DrawLists::listed`], which hold the true numbers.
#[doc(hidden)]
pub const FIRST_LISTED_INSTANCE: u32 = 1 << 25;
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

/// Draws that share a pipeline and a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// Chooses the pipeline.
    pub cover: Cover,
    /// The number of the page.
    pub page: u8,
    /// Whether they must be tested against the entry image.
    pub tests_entry: bool,
    /// Which of [`DrawLists::draws`].
    pub draws: Range<u32>,
}

/// One layer of the sky, or two.
#[derive(Clone, Copy, Debug)]
pub struct SkyDraw {
    /// The number of its page.
    pub page: u8,
    /// For a [`Veiled`](storm_assets::Veiled) mesh, that of the upper layer, whose instance follows the lower's.
    pub upper_page: Option<u8>,
    /// It is kept to these pixels.
    pub rect: Rect,
    /// Its triangles.
    pub draw: Draw,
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

/// A whole frame, ready to be recorded.
#[derive(Default)]
pub struct DrawLists {
    /// Where it is seen from.
    pub camera: Camera,
    /// What the flood was told to leave out.
    pub(crate) culling: Culling,
    /// The distance of its near plane.
    pub near: f32,
    /// Its light and fog.
    pub atmosphere: Atmosphere,
    /// In the coordinates of the eye's landblock.
    pub moving_lights: Vec<PointLight>,
    /// The instances of whatever moves.
    pub live: Vec<Instance>,
    /// Drawn in order behind every outdoor view.
    pub sky: Vec<SkyDraw>,
    /// Those of all the views' commands.
    pub draws: Vec<Draw>,
    /// The numbers of instances that are drawn together but do not lie together.
    pub listed: Vec<u32>,
    /// The detail texture of shells, and that of rooms.
    pub details: [Detail; 2],
    /// Those that it is listed for. Set them before the flood.
    pub effects: Effects,
    /// What the sun sees.
    pub shadows: Shadows,
    /// Those of the rooms, and those outdoors.
    pub lamps: [Lamps; 2],
    /// The shade under figures in rooms.
    pub contacts: Vec<Contact>,
    /// All of the sky, one layer at a time, if any water reflects it.
    pub mirrored_sky: Vec<SkyDraw>,
    /// A running clock, for what moves by itself.
    pub seconds: f64,
    /// How far portal space has closed round the viewer, from 0 to 1.
    pub portal_space: f32,
    /// By layer. Those past `view_count` are kept for their capacity.
    views: Vec<View>,
    view_count: usize,
    pub(crate) outdoors: Outdoors,
    joiner: Joiner,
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

    /// The draws of the sky in `view`, each with its pixels there.
    pub fn sky_of(&self, view: &View) -> impl Iterator<Item = (&SkyDraw, Rect)> + Clone {
        let sky = if view.is_outdoors() { &self.sky[..] } else { &[] };
        sky.iter().filter_map(|sky| Some((sky, sky.rect.intersection(view.rect)?)))
    }

    /// The draws of `command`.
    pub fn draws_of(&self, command: &Command) -> &[Draw] {
        &self.draws[command.draws.start as usize..command.draws.end as usize]
    }

    /// How many instances are drawn, counting one for each of its runs, and how many triangles.
    pub fn totals(&self) -> (u64, u64) {
        let skies = self.views().iter().flat_map(|view| self.sky_of(view)).map(|(sky, _)| &sky.draw);
        let triangles = |draw: &Draw| u64::from(draw.instance_count) * u64::from(draw.index_count / 3);
        let instances: usize = self.views().iter().flat_map(View::contents).map(|(_, instances)| instances.len()).sum();
        ((instances + skies.clone().count()) as u64, self.draws.iter().chain(skies).map(triangles).sum())
    }

    /// How many indirect records the device is given.
    pub fn draw_count(&self) -> u64 {
        (self.draws.len() + self.views().iter().flat_map(|view| self.sky_of(view)).count()) as u64
    }

    /// Of draws, instances and their numbers, which are written for the device in every frame.
    pub fn written_bytes(&self) -> u64 {
        self.draw_count() * size_of::<Draw>() as u64
            + (size_of_val(&self.live[..]) + size_of_val(&self.listed[..])) as u64
    }

    /// A debug view: shows what was kept for one camera as another sees it.
    pub fn see_from(&mut self, camera: &Camera) {
        let before = self.camera.screen();
        let shift = self.camera.eye.cell.landblock().offset_from(camera.eye.cell.landblock());
        self.moving_lights.iter_mut().for_each(|light| light.position += shift);
        let moved = self.camera.eye.seen_from(camera.eye.cell.landblock()) - camera.eye.point;
        self.lamps.iter_mut().flat_map(|lamps| &mut lamps.all).for_each(|lamp| lamp.position += moved);
        self.contacts.clear();
        (self.camera, self.near) = (*camera, NEAR);
        self.sky.iter_mut().filter(|sky| sky.rect == before).for_each(|sky| sky.rect = camera.screen());
        self.views_mut().iter_mut().for_each(|view| view.rect = camera.screen());
    }

    /// For filling them some other way.
    pub fn views_mut(&mut self) -> &mut [View] {
        &mut self.views[..self.view_count]
    }

    pub(crate) fn for_joining(
        &mut self,
    ) -> (impl Iterator<Item = &mut View>, &mut Vec<Draw>, &mut Vec<u32>, &mut Joiner) {
        let views = self.views[..self.view_count].iter_mut().chain([&mut self.shadows.figures]);
        (views, &mut self.draws, &mut self.listed, &mut self.joiner)
    }

    pub(crate) fn restart(&mut self, camera: &Camera) {
        (self.camera, self.near, self.view_count) = (*camera, NEAR, 0);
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
        view.restart(layer, zone, rect);
        view
    }
}
