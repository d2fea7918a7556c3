//! The character that the user steers.

use storm_geometry::{CellId, Place, Pose, Position};
use storm_physics::{Body, PlacementError, Space, TICK};
use ultraviolet::Vec3;

use crate::{Gait, Intent, Skills};

/// Seconds of holding the key that give a jump its full power.
const FULL_CHARGE: f32 = 1.0;
/// Of a longer frame, only so many seconds are simulated.
const LONGEST_FRAME: f32 = 0.5;
/// The height above the feet that the camera turns about.
pub(crate) const EYE_HEIGHT: f32 = 1.5;

/// A jump that was made, as a server needs to hear of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jump {
    /// From 0 to 1.
    pub power: f32,
    /// In the body's frame.
    pub velocity: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Charge {
    Idle,
    /// A jump from standing holds the body still, and the keys only aim it.
    Held {
        seconds: f32,
        is_from_standing: bool,
    },
    /// The next tick makes the jump, in the direction that was held at the time.
    Released {
        power: f32,
        gait: Gait,
        is_from_standing: bool,
    },
}

/// A body simulated in ticks of 1/30 s, and shown between its last two.
#[derive(Clone, Debug)]
pub struct Player {
    /// May be changed at any time.
    pub skills: Skills,
    /// While this is set it stays as it is, whatever the user asks.
    pub is_frozen: bool,
    /// A factor on going forwards, as in a charge.
    pub haste: f32,
    body: Body,
    /// Where a teleport is waiting to go.
    destination: Option<Place>,
    /// Whether that is a server's word, which must be followed whatever is in the way.
    is_settled: bool,
    heading: f32,
    /// How far the last tick moved the body.
    last_move: Vec3,
    /// Seconds since the last tick.
    since_tick: f64,
    charge: Charge,
    /// The feet and the camera's pivot, as of this frame; `None` until the first teleport arrives.
    shown: Option<(Position, Position)>,
}

impl Player {
    /// A player on the way to `place`, as after [`Self::teleport`]. Most callers want [`Body::human`].
    pub fn new(body: Body, place: Place) -> Self {
        Self {
            skills: Skills::default(),
            is_frozen: false,
            haste: 1.0,
            body,
            destination: Some(place),
            is_settled: false,
            heading: place.pose.heading(),
            last_move: Vec3::zero(),
            since_tick: 0.0,
            charge: Charge::Idle,
            shown: None,
        }
    }

    /// Goes to `place` in the first [`Self::advance`] that finds its landblock loaded, and stands still until then.
    pub fn teleport(&mut self, place: Place) {
        (self.destination, self.is_settled) = (Some(place), false);
    }

    /// As [`Self::teleport`], to a place that a server has settled: it arrives even where there is no room to stand.
    pub fn teleport_as_told(&mut self, place: Place) {
        (self.destination, self.is_settled) = (Some(place), true);
    }

    /// Takes the size and the rules of `model`, and makes room for itself if its size has changed.
    pub fn become_like(&mut self, model: &Body, space: &Space) {
        let body = &mut self.body;
        (body.role, body.has_gravity, body.keeps_from_edges) = (model.role, model.has_gravity, model.keeps_from_edges);
        (body.is_ethereal, body.heeds_barriers, body.surface) =
            (model.is_ethereal, model.heeds_barriers, model.surface);
        if body.take_shape(model) && self.shown.is_some() && body.on_ground() {
            _ = space.place_as_told(body, Place { cell: body.cell, pose: body.pose, on_ground: false });
        }
    }

    /// Whether a teleport is waiting for its landblock.
    pub fn is_teleporting(&self) -> bool {
        self.destination.is_some()
    }

    /// The cell to load the world round: a teleport's destination, or else the body's.
    pub fn focus(&self) -> CellId {
        self.destination.map_or(self.body.cell, |place| place.cell)
    }

    /// Where to show the player in this frame; `None` until it has first been placed.
    pub fn place(&self) -> Option<Place> {
        let (feet, _) = self.shown?;
        Some(Place { cell: feet.cell, pose: Pose::from_heading(feet.point, self.heading), on_ground: false })
    }

    /// As of the last tick: what a server is told.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Degrees clockwise from north.
    pub fn heading(&self) -> f32 {
        self.heading
    }

    /// Turns at once, as for the mouse.
    pub fn set_heading(&mut self, degrees: f32) {
        if degrees.is_finite() {
            self.heading = degrees.rem_euclid(360.0);
        }
    }

    /// The power of the jump that is being charged, from 0 to 1.
    pub fn jump_power(&self) -> Option<f32> {
        let Charge::Held { seconds, .. } = self.charge else { return None };
        Some((seconds / FULL_CHARGE).min(1.0))
    }

    /// Whether a jump that began from standing is yet to be made, which keeps the body where it is.
    pub fn is_long_jumping(&self) -> bool {
        matches!(
            self.charge,
            Charge::Held { is_from_standing: true, .. } | Charge::Released { is_from_standing: true, .. }
        )
    }

    /// Forgets a jump that is being charged, so that losing the keyboard does not make it.
    pub fn cancel_jump(&mut self) {
        self.charge = Charge::Idle;
    }

    pub(crate) fn pivot(&self) -> Option<Position> {
        self.shown.map(|(_, pivot)| pivot)
    }

    /// Runs the ticks that fall due in a frame of `dt` seconds, at the original's nominal speeds. Returns the jump
    /// made, if any.
    ///
    /// # Errors
    /// If a teleport has nowhere to arrive. It is dropped, and the player stays where it was.
    pub fn advance(&mut self, dt: f32, intent: Intent, space: &Space) -> Result<Option<Jump>, PlacementError> {
        self.advance_with(dt, intent, space, |_| None)
    }

    /// As [`Self::advance`], calling `root_motion` once a tick. What it returns, in the body's frame, replaces the
    /// nominal displacement of that tick.
    pub fn advance_with(
        &mut self,
        dt: f32,
        intent: Intent,
        space: &Space,
        mut root_motion: impl FnMut(Gait) -> Option<Vec3>,
    ) -> Result<Option<Jump>, PlacementError> {
        if !self.arrive(space)? {
            return Ok(None);
        }
        let dt = if dt > 0.0 { dt.min(LONGEST_FRAME) } else { 0.0 };
        let gait = Gait::new(if self.is_frozen { Intent::default() } else { intent }, &self.skills);
        let gait = Gait { forward: gait.forward * self.haste, ..gait };
        let is_standing = self.body.on_ground() && [gait.forward, gait.sideways, gait.turn] == [0.0; 3];
        self.charge = match (self.charge, intent.jump_held) {
            _ if self.is_frozen => Charge::Idle,
            (Charge::Idle, true) => Charge::Held { seconds: dt, is_from_standing: is_standing },
            (Charge::Held { seconds, is_from_standing }, true) => {
                Charge::Held { seconds: seconds + dt, is_from_standing: is_from_standing && self.body.on_ground() }
            }
            (Charge::Held { seconds, is_from_standing }, false) => {
                Charge::Released { power: (seconds / FULL_CHARGE).min(1.0), gait, is_from_standing }
            }
            (charge, _) => charge,
        };
        self.set_heading(self.heading + gait.turning() * dt);
        self.since_tick += f64::from(dt);
        let mut jump = None;
        while self.since_tick >= f64::from(TICK) {
            self.since_tick -= f64::from(TICK);
            // Each tick faces as the player did when it fell due, so that a turn has the same arc at any frame rate.
            let heading = self.heading - gait.turning() * self.since_tick as f32;
            self.body.pose = Pose::from_heading(self.body.pose.origin, heading);
            let gait = if self.is_long_jumping() {
                Gait { forward: 0.0, sideways: 0.0, running: false, ..gait }
            } else {
                gait
            };
            self.set_stride(gait);
            jump = self.take_off().or(jump);
            let local = root_motion(Gait { on_ground: self.body.on_ground(), ..gait });
            self.tick(local.unwrap_or(gait.velocity() * TICK), space);
        }
        self.show(space);
        Ok(jump)
    }

    /// Ends a teleport if it can, and says whether the player is in the world.
    fn arrive(&mut self, space: &Space) -> Result<bool, PlacementError> {
        let Some(place) = self.destination else { return Ok(self.shown.is_some()) };
        if !space.contains(place.cell.landblock()) {
            return Ok(false);
        }
        self.destination = None;
        if self.is_settled {
            space.place_as_told(&mut self.body, place)?
        } else {
            space.place(&mut self.body, place)?
        }
        (self.heading, self.last_move, self.charge) = (place.pose.heading(), Vec3::zero(), Charge::Idle);
        Ok(true)
    }

    fn set_stride(&mut self, gait: Gait) {
        self.body.stride = self.body.pose.rotation * self.skills.leaving_velocity(gait);
    }

    fn take_off(&mut self) -> Option<Jump> {
        let Charge::Released { power, gait, .. } = self.charge else { return None };
        self.set_stride(gait);
        self.charge = Charge::Idle;
        self.body
            .jump(self.skills.take_off_speed(power)?)
            .then(|| Jump { power, velocity: self.body.pose.rotation.reversed() * self.body.velocity })
    }

    fn tick(&mut self, local_displacement: Vec3, space: &Space) {
        let (before, displacement) = (self.body.position(), self.body.pose.rotation * local_displacement);
        if !self.is_frozen {
            space.step(&mut self.body, displacement, TICK);
        }
        self.last_move = self.body.pose.origin - before.seen_from(self.body.cell.landblock());
    }

    fn show(&mut self, space: &Space) {
        let back = self.last_move * (self.since_tick as f32 / TICK - 1.0);
        let waist = self.body.centre().point - self.body.pose.origin;
        let centre = space.follow(self.body.centre(), back);
        let pivot = space.follow(centre, Vec3::unit_z() * EYE_HEIGHT - waist);
        let point = self.body.position().seen_from(centre.cell.landblock()) + back;
        self.shown = Some((Position { cell: centre.cell, point }, pivot));
    }
}
