//! Each frame's shot: from behind the player or one who is watched, or in flight.

use storm_frame::Shot;
use storm_geometry::{CellId, Position};
use storm_physics::PlacementError;
use storm_visibility::Camera;
use storm_walker::View;
use storm_world::World;
use ultraviolet::Vec3;

use super::{Play, Vantage};
use crate::Controls;
use crate::controls::DEGREES_PER_SECOND;
use crate::flyer::Flyer;

/// The original's step for one notch of the wheel.
const ZOOM_STEP: f32 = 1.2;
/// Of a key that zooms.
const NOTCHES_PER_SECOND: f32 = 6.0;
/// Above the feet, as in the original.
const VIEWER_LIGHT_HEIGHT: f32 = 2.0;
/// How far it hangs back towards the camera. Straight overhead, as in the original, it gives the player's back no
/// light, and whatever the room's lamps miss there is black beside what they saturate.
const VIEWER_LIGHT_BEHIND: f32 = 1.25;
/// Nearer than this, the camera would be looking through the player's own head.
const CONCEALING_METRES: f32 = 0.7;

impl Play {
    fn seen_from(&self, eye: Position, direction: Vec3) -> Camera {
        Camera::new(eye, direction, self.fov.to_radians(), self.size)
    }

    /// Gives the degrees by which the body is to turn with the camera.
    pub(super) fn aim_camera(&mut self) -> f32 {
        let Controls { look, tilt, swing, zoom, approach, orbits, resets_camera, .. } = self.controls;
        let (turns_body, degrees) =
            (!orbits && self.mirror.state.source.is_steered(), DEGREES_PER_SECOND * self.seconds);
        let (of_body, of_camera) = if turns_body { (look[0], 0.0) } else { (0.0, look[0]) };
        self.chase.turn(of_camera + swing * degrees, look[1] + tilt * degrees);
        self.chase.zoom(ZOOM_STEP.powf(-zoom - approach * NOTCHES_PER_SECOND * self.seconds));
        if resets_camera {
            self.chase.reset();
        }
        let has_let_go = std::mem::replace(&mut self.was_orbiting, orbits) && turns_body;
        of_body + if has_let_go { self.chase.take_yaw() } else { 0.0 }
    }

    fn watch(&mut self, world: &World) -> Option<View> {
        self.aim_camera();
        let old = std::mem::replace(&mut self.destination, self.mirror.whereabouts()?).cell;
        let cell = self.destination.cell;
        let has_land = || world.block(cell.landblock()).is_some_and(|block| block.ground.is_some());
        let is_missing =
            world.has_arrived(cell) && !if cell.is_indoor() { world.cell(cell).is_some() } else { has_land() };
        if is_missing != self.refusal.is_some() || (is_missing && cell != old) {
            self.refusal = is_missing
                .then(|| format!("the recording is at {cell}, which these files lack; it needs the game's own"));
        }
        Some(self.chase.follow(self.seconds, &self.destination, self.mirror.surroundings.space()))
    }

    pub(super) fn follow(&mut self, world: &World) -> Option<Shot> {
        let view = if self.mirror.state.source.is_steered() { self.walk(world) } else { self.watch(world) }?;
        let (feet, guid) = (self.place()?.position(), self.guid());
        self.mirror.actors.conceal(guid, view.distance < CONCEALING_METRES);
        let behind = view.direction.xy() * -view.distance.min(VIEWER_LIGHT_BEHIND);
        let light = Position { point: feet.point + Vec3::new(behind.x, behind.y, VIEWER_LIGHT_HEIGHT), ..feet };
        Some(Shot { camera: self.seen_from(view.eye, view.direction), light, portal_space: 0.0 })
    }

    pub(super) fn through_portal_space(&mut self, shot: Shot, has_arrived: bool) -> Shot {
        let is_stranded = self.refusal.is_some() || self.mirror.state.player.is_none();
        let passing = self.portal_space.pass(shot, has_arrived || is_stranded, self.seconds);
        if self.has_portal_space { passing } else { shot }
    }

    pub(super) fn fly(&mut self, world: &World) -> Option<Shot> {
        if let Vantage::TakingOff(place) = self.vantage
            && world.has_arrived(place.cell)
        {
            self.vantage = Vantage::Flying(Flyer::above(&place, world));
            if place.cell.is_indoor() && world.cell(place.cell).is_none() {
                self.refusal = Some(PlacementError::NoSuchRoom(place.cell).to_string());
                let back = |camera: Camera| Vantage::Flying(Flyer::new(camera.eye, camera.forward));
                self.vantage = self.camera().map_or(Vantage::Following, back);
            }
        }
        self.mirror.actors.conceal(self.guid(), self.mirror.state.source.is_steered());
        let Vantage::Flying(flyer) = &mut self.vantage else { return None };
        flyer.fly(&self.controls, self.seconds, world);
        let (eye, direction) = (flyer.eye, flyer.direction());
        Some(self.seen_from(eye, direction).into())
    }

    /// While there is nothing to see. The world streams round the camera, so that waits at the destination.
    pub(super) fn wait_in(&mut self, cell: CellId, world: &World) -> Shot {
        let waiting = Flyer::above(&self.destination, world);
        let eye = Position { cell, point: waiting.eye.seen_from(cell.landblock()) };
        self.through_portal_space(self.seen_from(eye, waiting.direction()).into(), false)
    }
}
