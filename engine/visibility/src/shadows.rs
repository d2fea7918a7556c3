//! What the sun sees: three square maps round the eye, each four times as wide as the last.
//!
//! They do not turn with the camera, and move only by whole texels, so their edges stand still. What is static in them is
//! listed and drawn again only when the eye has gone a way, the sun has turned or the land there has changed.

mod casters;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use storm_geometry::{BLOCK_SIDE, Landblock, Position};
use storm_world::World;
use ultraviolet::{DVec3, Vec3};

pub use self::casters::Casters;
use self::casters::{Surroundings, casting_slots};
use crate::{Camera, DrawLists, Frustum, Rect, View};

/// The texels along a side of each map.
pub const SHADOW_SIDE: u32 = 2048;
/// How far from the eye each map is used. Figures are only in the first. `shaders/shadows.wgsl` has these figures too.
pub const SHADOW_METRES: [f32; 3] = [32.0, 128.0, 512.0];
/// Of those distances: from here on, one map gives way to the next, and the last to none.
pub const SHADOW_HANDOVER: f32 = 0.88;
/// Of those distances: how far the eye may go before a map is moved.
const LEEWAY: f32 = 0.25;
/// The sun's direction is rounded to so many steps in a radian, so that it turns for each map in another frame.
const SUN_STEPS: [f32; 3] = [1024.0, 512.0, 256.0];
/// The sine of 7 degrees. The game's moonlight comes from the very horizon, where every hillock would shade all.
const LOWEST_SUN: f32 = 0.12;
/// Depth runs this far beyond a map's sphere. What lies nearer the sun is flattened onto that end, which bends the
/// triangles that cross it, so this is more than any is long.
const SPARE_DEPTH: f32 = 100.0;

fn widen(vector: Vec3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

fn corner_of(landblock: Landblock) -> DVec3 {
    widen(Vec3::new(landblock.x.into(), landblock.y.into(), 0.0) * BLOCK_SIDE)
}

/// One map.
#[derive(Default)]
pub struct Cascade {
    /// Changes whenever its static picture does; never 0 once it is listed.
    pub edition: u64,
    /// The static things in it.
    pub casters: Casters,
    /// Across it, down it, and towards the sun.
    pub axes: [Vec3; 3],
    /// Statics cast with the level that they have at this distance, wherever the eye is.
    pub detail_metres: f32,
    /// Of the sphere that it covers.
    radius: f32,
    /// From the corner of the whole land.
    centre: DVec3,
    /// Where the eye was then.
    anchor: DVec3,
    surroundings: Surroundings,
}

impl Cascade {
    /// A texel's side, in metres.
    pub fn texel(&self) -> f32 {
        2.0 * self.radius / SHADOW_SIDE as f32
    }

    fn half_depth(&self) -> f32 {
        self.radius + SPARE_DEPTH
    }

    /// In the coordinates of `landblock`.
    fn centre_in(&self, landblock: Landblock) -> Vec3 {
        let DVec3 { x, y, z } = self.centre - corner_of(landblock);
        Vec3::new(x as f32, y as f32, z as f32)
    }

    /// A point's dot products with these, measured from `eye` and with 1 as its fourth number, are its place in the map
    /// and its depth there, each from 0 to 1.
    pub fn rows(&self, eye: Position) -> [[f32; 4]; 3] {
        let from_centre = corner_of(eye.cell.landblock()) + widen(eye.point) - self.centre;
        let scales = [0.5 / self.radius, 0.5 / self.radius, -0.5 / self.half_depth()];
        [0, 1, 2].map(|row| {
            let axis = self.axes[row] * scales[row];
            [axis.x, axis.y, axis.z, (0.5 + widen(self.axes[row]).dot(from_centre) * f64::from(scales[row])) as f32]
        })
    }

    /// Whether a sphere may be in it, or between it and the sun.
    fn meets(&self, from_centre: Vec3, radius: f32) -> bool {
        let [across, down, sunward] = self.axes.map(|axis| axis.dot(from_centre));
        across.hypot(down).max(-sunward) < self.radius + radius
    }

    /// A hash of its place and of the landblocks that cast into it, which is never 0.
    fn edition_in(&self, world: &World) -> u64 {
        // A landblock that is loaded again lies elsewhere on the device, so its addresses count too.
        let landblocks = casting_slots(world, self).fold(0_u64, |sum, (slot, block)| {
            let ground = block.ground.as_ref().map(|ground| ground.words.start());
            let addresses = (std::ptr::from_ref(block), block.first_instance, ground);
            let has_objects = slot < self.surroundings.slots_with_objects;
            sum.wrapping_add(FxBuildHasher.hash_one((block.landblock, addresses, has_objects)))
        });
        let place = (self.centre.as_array().map(f64::to_bits), self.axes[2].as_array().map(f32::to_bits));
        FxBuildHasher.hash_one((landblocks, place)) | 1
    }

    /// Moves and turns map `index` if the eye or the sun has gone too far, and says whether it did.
    fn follow(&mut self, index: usize, eye: DVec3, sun: Vec3) -> bool {
        let sun = sun.map(|part| (part * SUN_STEPS[index]).round()).normalized();
        // A few texels short, for the rounding of the centre and the filter.
        let leeway = SHADOW_METRES[index] * LEEWAY - 8.0 * self.texel();
        if sun == self.axes[2] && (eye - self.anchor).mag() <= leeway.into() {
            return false;
        }
        let across = if sun.y.abs() < 0.9 { Vec3::unit_y() } else { Vec3::unit_z() }.cross(sun).normalized();
        (self.axes, self.anchor) = ([across, sun.cross(across), sun], eye);
        self.radius = SHADOW_METRES[index] * (1.0 + LEEWAY);
        self.detail_metres = index.checked_sub(1).map_or(0.0, |nearer| SHADOW_METRES[nearer]);
        // By two texels, since a cut-out is filtered alike only within the same squares of four.
        let steps =
            [2.0 * self.texel(), 2.0 * self.texel(), 2.0 * self.half_depth() / f32::from(u16::MAX)].map(f64::from);
        // As a small move from the eye: the axes are not square enough to rebuild a point 40 km from the origin.
        let to_grid = |(axis, step): (DVec3, f64)| axis * ((axis.dot(eye) / step).round() * step - axis.dot(eye));
        self.centre = eye + self.axes.map(widen).into_iter().zip(steps).map(to_grid).sum::<DVec3>();
        true
    }
}

/// The maps, and the figures in the first.
#[derive(Default)]
pub struct Shadows {
    /// Whether this frame has any. The rest is kept meanwhile.
    pub are_cast: bool,
    /// Nearest first.
    pub cascades: [Cascade; 3],
    /// The live entities that cast shadows. It is a view only to be joined as the others are.
    pub figures: View,
    /// Round the figures' texels, if there are any.
    pub figures_rect: Option<Rect>,
}

impl Shadows {
    /// Whether a figure within this sphere may shade anything that `frustum` shows of the first map.
    pub(crate) fn may_shade(&self, frustum: &Frustum, centre_from_eye: Vec3, radius: f32) -> bool {
        let [across, down, sun] = self.cascades[0].axes;
        let [height, metres] = [sun.dot(centre_from_eye), SHADOW_METRES[0] + radius];
        let end = centre_from_eye - sun * (height + metres);
        across.dot(centre_from_eye).hypot(down.dot(centre_from_eye)) < metres
            && height > -metres
            && frustum.planes.iter().all(|plane| plane.distance(centre_from_eye).max(plane.distance(end)) >= -radius)
    }

    /// Makes [`Self::figures_rect`] hold a sphere.
    pub(crate) fn make_room_for(&mut self, camera: &Camera, centre_from_eye: Vec3, radius: f32) {
        let (map, side) = (&self.cascades[0], SHADOW_SIDE as i32);
        let [x, y, _] = map.rows(camera.eye).map(|[x, y, z, w]| Vec3::new(x, y, z).dot(centre_from_eye) + w);
        let ([x, y], reach) =
            ([x, y].map(|share| (share * side as f32) as i32), (radius / map.texel()).min(1e4) as i32 + 2);
        let rect = Rect { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach };
        let rect = rect.intersection(Rect { left: 0, top: 0, right: side, bottom: side });
        self.figures_rect = self.figures_rect.into_iter().chain(rect).reduce(Rect::union);
    }
}

/// Brings the maps' statics up to date.
pub(crate) fn list_statics(world: &World, slots_with_objects: usize, lists: &mut DrawLists) {
    let (sun, eye) = (lists.atmosphere.sun, lists.camera.eye);
    let are_cast = lists.effects.shadows && sun.mag_sq().is_normal() && lists.views().iter().any(View::is_outdoors);
    let shadows = &mut lists.shadows;
    (shadows.are_cast, shadows.figures_rect) = (are_cast, None);
    shadows.figures.solid.clear();
    if !are_cast {
        return;
    }
    let (sun, eye) = (sun.normalized(), corner_of(eye.cell.landblock()) + widen(eye.point));
    let sun = Vec3 { z: sun.z.max(LOWEST_SUN), ..sun }.normalized();
    let surroundings = Surroundings { revision: world.slots_revision(), slots_with_objects };
    for (index, cascade) in shadows.cascades.iter_mut().enumerate() {
        let has_moved = cascade.follow(index, eye, sun);
        if std::mem::replace(&mut cascade.surroundings, surroundings) == surroundings && !has_moved {
            continue;
        }
        let edition = cascade.edition_in(world);
        if std::mem::replace(&mut cascade.edition, edition) != edition {
            let mut casters = std::mem::take(&mut cascade.casters);
            casters.list(world, cascade);
            cascade.casters = casters;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_moves_by_whole_texels_and_always_covers_its_distance() {
        let (sun, mut map, mut moves) = (Vec3::new(0.6, 0.3, 0.5).normalized(), Cascade::default(), 0);
        let (landblock, post) = (Landblock { x: 250, y: 240 }, Vec3::new(20.0, 30.0, 70.0));
        let mut first = None;
        for step in 0..400 {
            let eye =
                Position::outdoors(landblock, Vec3::new(1.0, 2.0, 70.0) + Vec3::new(0.1, 0.13, 0.0) * step as f32);
            let eye = eye.unwrap();
            moves += u32::from(map.follow(0, corner_of(landblock) + widen(eye.point), sun));
            let place = |from_eye: Vec3| map.rows(eye).map(|[x, y, z, w]| Vec3::new(x, y, z).dot(from_eye) + w);
            let texels = place(post - eye.point).map(|share| share * SHADOW_SIDE as f32);
            for (now, then) in texels.iter().zip(first.get_or_insert(texels).iter()).take(2) {
                assert!((now - then - (now - then).round()).abs() < 0.01, "{now} {then}");
            }
            for edge in map.axes.into_iter().flat_map(|axis| [axis, -axis]) {
                assert!(place(edge * SHADOW_METRES[0]).iter().all(|share| (0.001..0.999).contains(share)));
            }
        }
        assert_eq!(moves, 9);
    }
}
