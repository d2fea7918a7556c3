//! The outdoors' side of the flood: the openings of shells, and the exits through which they are seen.

use std::ops::Range;

use storm_assets::Opening;
use storm_geometry::{Bounds, Plane};
use storm_world::{Atmosphere, Block, Building, World};
use ultraviolet::Vec3;

use super::{ROOM, SLACK, block_and_eye};
use crate::projection::{Patch, Projector};
use crate::skyline::Skyline;
use crate::{Camera, Frustum, is_lost_in_fog};

/// An exit in view. Each is kept apart: one rectangle round them all would let a building's own doors back in, and
/// the flood would run through all its layers in any town.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(super) patch: Patch,
    /// For points measured from the eye; the outdoors is behind it.
    pub(super) plane: Plane,
    /// Measured from the eye.
    pub(crate) bounds: Bounds,
    pub(crate) is_above_ground: bool,
}

impl Window {
    /// What lies beyond it.
    pub(crate) fn frustum(&self, pixel_axes: [Vec3; 3]) -> Frustum {
        let mut frustum = Frustum::from_axes(pixel_axes, self.patch.rect, 0.0);
        frustum.planes[4] = Plane { normal: -self.plane.normal, d: SLACK - self.plane.d };
        frustum
    }
}

/// An opening that is on the screen and faces the eye.
pub(super) struct Entrance {
    pub(super) slot: usize,
    building: usize,
    level: usize,
    opening: usize,
    patch: Patch,
    corners: Range<usize>,
}

impl Entrance {
    pub(super) fn resolve<'a>(&self, world: &'a World) -> Option<(&'a Block, &'a Building, &'a Opening)> {
        let block = world.slots()[self.slot].as_deref()?;
        let building = &block.buildings[self.building];
        let mesh = block.parts.shapes[building.part as usize].levels[self.level].mesh.as_deref()?;
        Some((block, building, &mesh.facade.openings[self.opening]))
    }
}

/// Found once in a frame, when the flood first gets outdoors.
#[derive(Default)]
pub(super) struct Entrances {
    found: Vec<Entrance>,
    /// Measured from the eye.
    corners: Vec<Vec3>,
    is_current: bool,
}

impl Entrances {
    pub(super) fn forget(&mut self) {
        self.found.clear();
        self.found.reserve(ROOM);
        self.corners.clear();
        self.corners.reserve(4 * ROOM);
        self.is_current = false;
    }

    pub(super) fn all(&self) -> &[Entrance] {
        &self.found
    }

    pub(super) fn find(&mut self, world: &World, camera: &Camera, fog: Option<&Atmosphere>, projector: &mut Projector) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        let frustum = Frustum::new(camera, camera.screen(), 0.0);
        let in_view = |(centre, radius): (Vec3, f32), eye: Vec3| frustum.meets(centre - eye, radius);
        let from_centre = camera.eye.seen_from(world.centre());
        for &slot in world.roomy_slots().iter().filter(|&&slot| in_view(world.slot_spheres().get(slot), from_centre)) {
            let Some((block, eye)) = block_and_eye(world, camera, slot) else { continue };
            if fog.is_some_and(|air| is_lost_in_fog(&block.bounds, eye, air)) {
                continue;
            }
            for (index, building) in block.buildings.iter().enumerate() {
                if in_view(block.parts.bounds.get(building.part as usize), eye) {
                    self.add_building(slot, block, index, eye, camera, projector);
                }
            }
        }
    }

    /// A shell opens only through the portals of the level that is drawn.
    fn add_building(
        &mut self,
        slot: usize,
        block: &Block,
        index: usize,
        eye: Vec3,
        camera: &Camera,
        projector: &mut Projector,
    ) {
        let Building { part, portals, .. } = &block.buildings[index];
        let (shape, transform) = (&block.parts.shapes[*part as usize], &block.parts.transforms[*part as usize]);
        let level = shape.level_at(block.parts.range_from(*part as usize, eye));
        let local_eye = transform.undo(eye);
        for (opening, Opening { portal, polygon, .. }) in
            shape.levels[level].mesh.iter().flat_map(|mesh| &mesh.facade.openings).enumerate()
        {
            if portals
                .get(usize::from(*portal))
                .is_none_or(|&(_, outdoors_in_front)| outdoors_in_front != (polygon.distance(local_eye) > 0.0))
            {
                continue;
            }
            let first = self.corners.len();
            self.corners.extend(polygon.corners.iter().map(|&corner| transform.apply(corner) - eye));
            if let Some(patch) = projector.project(&self.corners[first..], Vec3::zero(), camera.screen()) {
                self.found.push(Entrance {
                    slot,
                    building: index,
                    level,
                    opening,
                    patch,
                    corners: first..self.corners.len(),
                });
            }
        }
    }

    pub(super) fn is_hidden(&self, entrance: &Entrance, skyline: &Skyline) -> bool {
        let bounds = Bounds::around(self.corners[entrance.corners.clone()].iter().copied());
        skyline.hides_box(bounds.centre(), bounds.half_size())
    }

    /// What of `entrance` lies behind any of `windows`.
    pub(super) fn seen_through(&self, entrance: &Entrance, windows: &[Window]) -> Option<Patch> {
        let (patch, corners) = (entrance.patch, &self.corners[entrance.corners.clone()]);
        let behind = |window: &Window| {
            let rect = patch.rect.intersection(window.patch.rect)?;
            let is_beyond = patch.far >= window.patch.near - SLACK
                && corners.iter().any(|&corner| window.plane.distance(corner) < SLACK);
            is_beyond.then_some(Patch { rect, near: patch.near.max(window.patch.near), far: patch.far })
        };
        windows.iter().filter_map(behind).reduce(Patch::union)
    }
}
