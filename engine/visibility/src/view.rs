//! What one zone shows in one layer.

use std::ops::Range;

use storm_assets::{Mesh, Run};
use storm_world::Zone;
use ultraviolet::Vec3;

use crate::flood::Window;
use crate::gathering::Gathering;
use crate::skyline::Skyline;
use crate::sorting::Blended;
use crate::{Camera, Command, DoorwayCorner, Draw, Frustum, Rect};

/// More than any doorway is biased by.
const CLEAR_OF_ENTRY_METRES: f32 = 1.0;

/// All that one zone shows in one layer.
#[derive(Default)]
pub struct View {
    /// How many doorways its pixels' rays have crossed.
    pub layer: usize,
    /// Where they then are.
    pub zone: Zone,
    /// Round those pixels.
    pub rect: Rect,
    /// The solid ones, and then the blended.
    pub commands: Vec<Command>,
    /// Doorways to the next layer.
    pub doorways: Vec<DoorwayCorner>,
    /// Whether any of those is also drawn, as glass or a lattice.
    pub has_glazed_doorways: bool,
    /// Doorways that are painted with fog: those to missing cells, and those out of the last layer.
    pub dead_ends: Vec<DoorwayCorner>,
    /// The ground of the landblocks that have water, if that is to move.
    pub water: Vec<Draw>,
    /// The second levels of parts that are near a change of detail.
    pub fades: Vec<Command>,
    pub(crate) fading: Gathering,
    /// The slots and indices of static parts that may be that near.
    pub(crate) near_change: Vec<(u32, u32)>,
    /// The depths between which the doorways into it lie.
    pub(crate) entry_depths: (f32, f32),
    /// For the outdoors, those doorways; in layer 0, the screen.
    pub(crate) windows: Vec<Window>,
    /// Which of the flood's cells are this layer's.
    pub(crate) cells: Range<usize>,
    pub(crate) is_alone_in_layer: bool,
    pub(crate) solid: Gathering,
    pub(crate) blended: Blended,
    /// For the outdoors, what hills and houses hide.
    pub(crate) skyline: Skyline,
    /// Scratch for the partition.
    pub(crate) parts: Vec<(u32, u32)>,
}

impl View {
    /// With room for so many draws in each list, so that they seldom grow in play.
    pub(crate) fn roomy(room: usize) -> Self {
        let mut view = Self::default();
        view.commands.reserve(room);
        view.solid.reserve(4 * room);
        view.skyline.reserve();
        [&mut view.doorways, &mut view.dead_ends].into_iter().for_each(|corners| corners.reserve(room));
        view.blended.reserve(room);
        view.parts.reserve(room);
        view.windows.reserve(room / 8);
        view.water.reserve(room);
        view.fades.reserve(room / 8);
        view.fading.reserve(room);
        view.near_change.reserve(room);
        view
    }

    /// Empties it for another frame.
    pub(crate) fn restart(&mut self, layer: usize, zone: Zone, rect: Rect) {
        (self.layer, self.zone, self.rect, self.has_glazed_doorways) = (layer, zone, rect, false);
        self.solid.clear();
        self.skyline.clear();
        self.doorways.clear();
        self.dead_ends.clear();
        self.windows.clear();
        self.blended.clear();
        self.water.clear();
        self.fading.clear();
        self.near_change.clear();
    }

    /// Whether it shows the outdoors, and so the sky.
    pub fn is_outdoors(&self) -> bool {
        self.zone == Zone::OUTDOORS
    }

    /// Every run that it shows but the sky's, with the instances, before they are joined. The blended come last.
    pub fn contents(&self) -> impl Iterator<Item = (Run, Range<u32>)> {
        self.solid.contents().chain(self.blended.gathering.contents())
    }

    /// Its solid commands, and its blended ones.
    pub fn solid_and_blended(&self) -> (&[Command], &[Command]) {
        self.commands.split_at(self.commands.partition_point(|command| !command.cover.is_blended()))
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
        mesh.solid.iter().for_each(|run| self.solid.add(run, instances.clone(), false));
    }
}
