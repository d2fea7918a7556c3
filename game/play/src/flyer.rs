//! The flying camera, which passes through walls and tracks its cell through portals.

use storm_geometry::{Place, Pose, Position};
use storm_world::World;
use ultraviolet::Vec3;

use crate::controls::{Controls, DEGREES_PER_SECOND};

/// Of a camera that stands in for someone, above the feet.
pub const EYE_HEIGHT: f32 = 1.6;

const METRES_PER_SECOND: f32 = 8.0;
const FAST_FACTOR: f32 = 12.0;
const STEEPEST_PITCH: f32 = 89.0;
/// A longer frame is a stall, after which the camera should not leap.
const LONGEST_FRAME: f32 = 0.5;

#[derive(Clone, Copy)]
pub(crate) struct Flyer {
    pub(crate) eye: Position,
    heading: f32,
    pitch: f32,
}

impl Flyer {
    pub(crate) fn new(eye: Position, direction: Vec3) -> Self {
        Self {
            eye,
            heading: storm_geometry::heading_of(direction),
            pitch: direction.z.clamp(-1.0, 1.0).asin().to_degrees(),
        }
    }

    /// At the eye height of someone who stands at `place`, once its landblock is there.
    pub(crate) fn above(place: &Place, world: &World) -> Self {
        let mut eye = world.position_of(place);
        eye.point.z += EYE_HEIGHT;
        Self::new(world.locate(eye), place.pose.rotation * Vec3::unit_y())
    }

    /// Where its feet would be.
    pub(crate) fn place(&self) -> Place {
        Place {
            cell: self.eye.cell,
            pose: Pose::from_heading(self.eye.point - Vec3::unit_z() * EYE_HEIGHT, self.heading),
            on_ground: false,
        }
    }

    pub(crate) fn direction(&self) -> Vec3 {
        let ((east, north), (up, level)) = (self.heading.to_radians().sin_cos(), self.pitch.to_radians().sin_cos());
        Vec3::new(east * level, north * level, up)
    }

    fn turn(&mut self, controls: &Controls, seconds: f32) {
        self.heading =
            (self.heading + controls.look[0] + controls.turn * DEGREES_PER_SECOND * seconds).rem_euclid(360.0);
        self.pitch = (self.pitch + controls.look[1] + controls.tilt * DEGREES_PER_SECOND * seconds)
            .clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    pub(crate) fn fly(&mut self, controls: &Controls, seconds: f32, world: &World) {
        let seconds = seconds.min(LONGEST_FRAME);
        self.turn(controls, seconds);
        let right = Pose::from_heading(Vec3::zero(), self.heading).rotation * Vec3::unit_x();
        let rise = f32::from(controls.jump) - f32::from(controls.sink);
        let wish = self.direction() * controls.forward + right * controls.sideways + Vec3::unit_z() * rise;
        if wish.mag_sq() > 0.01 {
            let speed = METRES_PER_SECOND * if controls.walk { FAST_FACTOR } else { 1.0 };
            self.eye = world.travel(self.eye, wish.normalized() * speed * seconds);
        }
    }
}
