//! Where an object is, and where it is shown.
//!
//! Its body is swept a few times a second and shown between its last two steps. A correction moves the body at once
//! and leaves an error in the picture, which fades.

use storm_animation::turn_by;
use storm_geometry::{Place, Pose, Position, finite, heading_of, turn_between};
use storm_physics::{Body, PlacementError, Role, Space};
use ultraviolet::{Rotor3, Vec3};

/// Seconds between sweeps. The delay that this adds is less than a network's.
const STEP: f32 = 1.0 / 15.0;
/// The rate, per second, at which an error fades.
const FADING: f32 = 6.0;
/// A larger correction is shown at once.
const LARGEST_ERROR: f32 = 10.0;
/// A smaller error is none.
const LEAST_ERROR: f32 = 0.001;
/// Shown nearer than this to its body, an object reaches into whatever cell it is shown in.
const SAME_CELL: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
enum Footing {
    /// It has been put somewhere, and is yet to find the floor.
    Untried,
    Found,
    /// There is no room for it, so it stays just where it was put.
    Stuck,
}

/// How far an object moves by itself. A server can put any of them elsewhere.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Freedom {
    Free,
    /// It can turn.
    Pinned,
    Frozen,
}

/// What an advance changed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Changes {
    pub(crate) shown: bool,
    pub(crate) body: bool,
}

pub(crate) struct Trajectory {
    body: Body,
    /// The same body, having touched nothing.
    blank: Body,
    footing: Footing,
    pub(crate) spin: Vec3,
    pub(crate) aligns_with_path: bool,
    pub(crate) freedom: Freedom,
    /// Root motion that is yet to be swept.
    walked: Vec3,
    since_step: f32,
    last_move: Vec3,
    error: Vec3,
    /// Of the heading, in degrees.
    turn_error: f32,
    shown: Place,
    changes: Changes,
}

pub(crate) fn is_sound(place: &Place) -> bool {
    let is_on_the_map = place.cell.number() != 0 && place.cell.landblock().step(0, 0).is_some();
    is_on_the_map && place.pose.origin.mag_sq().is_finite() && place.pose.rotation.mag_sq().is_normal()
}

pub(crate) fn place_of(body: &Body) -> Place {
    Place { cell: body.cell, pose: body.pose, on_ground: false }
}

fn clockwise(degrees: f32) -> Rotor3 {
    turn_by(Vec3::unit_z() * -degrees.to_radians())
}

impl Trajectory {
    /// `phase`, from 0 to 1, spreads a crowd's sweeps over the frames.
    pub(crate) fn new(blank: Body, phase: f32) -> Self {
        Self {
            body: blank,
            blank,
            footing: Footing::Untried,
            spin: Vec3::zero(),
            aligns_with_path: false,
            freedom: Freedom::Free,
            walked: Vec3::zero(),
            since_step: phase * STEP,
            last_move: Vec3::zero(),
            error: Vec3::zero(),
            turn_error: 0.0,
            shown: place_of(&blank),
            changes: Changes::default(),
        }
    }

    pub(crate) fn shown(&self) -> &Place {
        &self.shown
    }

    /// As of the last step.
    pub(crate) fn body(&self) -> &Body {
        &self.body
    }

    /// Where it will be once its walking so far has been swept.
    pub(crate) fn heading_for(&self) -> Position {
        Position { cell: self.body.cell, point: self.body.pose.origin + self.walked }
    }

    pub(crate) fn is_airborne(&self) -> bool {
        self.freedom == Freedom::Free
            && self.footing == Footing::Found
            && self.body.has_gravity
            && !self.body.on_ground()
    }

    /// Takes another shape or other rules, in the same place.
    pub(crate) fn set_body(&mut self, blank: Body) {
        if std::mem::replace(&mut self.blank, blank) != blank {
            self.put(place_of(&self.body), self.body.velocity);
        }
    }

    fn put(&mut self, place: Place, velocity: Vec3) {
        (self.body, self.footing) = (self.blank, Footing::Untried);
        (self.body.cell, self.body.pose, self.body.velocity) = (place.cell, place.pose, finite(velocity));
        self.changes = Changes { shown: true, body: true };
    }

    /// For a body that something else moves.
    pub(crate) fn carry(&mut self, place: Place) {
        if place != self.shown {
            self.teleport(place);
        }
    }

    /// There at once, and at rest.
    pub(crate) fn teleport(&mut self, place: Place) {
        self.put(place, Vec3::zero());
        (self.walked, self.last_move, self.error, self.turn_error) = Default::default();
        self.shown = place;
    }

    pub(crate) fn correct(&mut self, place: Place, velocity: Vec3) {
        self.error += self.body.position().seen_from(place.cell.landblock()) - place.pose.origin;
        self.turn_error = turn_between(place.pose.heading(), self.shown.pose.heading());
        if self.error.mag() > LARGEST_ERROR {
            self.teleport(place);
        }
        self.put(place, velocity);
    }

    pub(crate) fn throw(&mut self, linear: Vec3, angular: Vec3) {
        // It forgets the ground, so that gravity acts from the first step.
        self.put(place_of(&self.body), linear);
        self.spin = finite(angular);
    }

    pub(crate) fn turn(&mut self, degrees: f32) {
        self.body.pose.rotation = (clockwise(degrees) * self.body.pose.rotation).normalized();
        self.changes.shown = true;
    }

    /// Whether an advance with no root motion would change nothing.
    pub(crate) fn is_at_rest(&self) -> bool {
        let is_supported = !self.body.has_gravity || self.body.on_ground();
        let is_held = self.footing == Footing::Stuck || self.freedom != Freedom::Free || !self.body.has_shape();
        let is_settled = is_held || (is_supported && self.body.velocity == Vec3::zero());
        let vectors = [self.walked, self.last_move, self.error, self.turning()];
        is_settled && vectors == [Vec3::zero(); 4] && self.turn_error == 0.0 && !self.changes.shown
    }

    fn turning(&self) -> Vec3 {
        if self.freedom == Freedom::Frozen { Vec3::zero() } else { self.spin }
    }

    /// Whether it has run into something since the last call.
    pub(crate) fn take_strike(&mut self) -> bool {
        std::mem::take(&mut self.body.has_struck)
    }

    /// The body that it is, wherever it is.
    pub(crate) fn blank(&self) -> &Body {
        &self.blank
    }

    pub(crate) fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// `root` is this frame's root motion, already scaled.
    pub(crate) fn advance(&mut self, dt: f32, root: &Pose, space: &Space) {
        if *root == Pose::default() && self.is_at_rest() {
            return;
        }
        let walked = finite(self.body.pose.rotation * root.origin);
        if root.rotation != Rotor3::identity() || self.turning() != Vec3::zero() {
            self.body.pose.rotation =
                (turn_by(self.turning() * dt) * self.body.pose.rotation * root.rotation).normalized();
        }
        (self.walked, self.since_step) = (self.walked + walked, self.since_step + dt);
        let steps = (self.since_step / STEP).floor();
        if steps >= 1.0 && dt > 0.0 {
            self.since_step -= steps * STEP;
            // What was walked after the step fell due belongs to the next.
            let later = walked * (self.since_step / dt).min(1.0);
            let due = std::mem::replace(&mut self.walked, later) - later;
            self.last_move = self.step(due, steps * STEP, space) / steps;
        }
        self.fade(dt);
        self.show(space);
    }

    /// Returns how far the body went.
    fn step(&mut self, walked: Vec3, seconds: f32, space: &Space) -> Vec3 {
        self.changes.body = true;
        if self.freedom != Freedom::Free || !self.body.has_shape() {
            return Vec3::zero();
        }
        if self.footing == Footing::Untried {
            self.find_footing(walked, space);
        }
        if self.footing != Footing::Found {
            return Vec3::zero();
        }
        let before = self.body.position();
        self.body.stride = walked / seconds;
        space.step(&mut self.body, walked, seconds);
        if self.body.on_ground() {
            self.spin = Vec3::zero();
        }
        let velocity = self.body.velocity;
        if self.aligns_with_path && velocity != Vec3::zero() {
            let pitch = turn_by(Vec3::unit_x() * velocity.z.atan2(velocity.xy().mag()));
            self.body.pose.rotation = clockwise(heading_of(velocity)) * pitch;
        }
        self.body.pose.origin - before.seen_from(self.body.cell.landblock())
    }

    /// A creature that stands is stepped down to the floor. Anything else falls from just where it was put, because
    /// placing it could push it aside.
    fn find_footing(&mut self, walked: Vec3, space: &Space) {
        let (before, is_creature) = (self.body, matches!(self.body.role, Role::Creature | Role::Player(_)));
        if !space.contains(before.cell.landblock()) {
            return;
        }
        self.footing = Footing::Found;
        if is_creature && before.velocity == Vec3::zero() && (before.has_gravity || walked != Vec3::zero()) {
            match space.place(&mut self.body, place_of(&before)) {
                Ok(()) => self.error += before.position().seen_from(self.body.cell.landblock()) - self.body.pose.origin,
                Err(PlacementError::NotLoaded(_)) => self.footing = Footing::Untried,
                Err(_) => self.footing = Footing::Stuck,
            }
        }
    }

    fn fade(&mut self, dt: f32) {
        if self.error != Vec3::zero() || self.turn_error != 0.0 {
            let left = (-FADING * dt).exp();
            self.error *= if self.error.mag() < LEAST_ERROR { 0.0 } else { left };
            self.turn_error *= if self.turn_error.abs().to_radians() < LEAST_ERROR { 0.0 } else { left };
        }
    }

    fn show(&mut self, space: &Space) {
        let offset = self.last_move * (self.since_step / STEP - 1.0) + self.error;
        let is_near =
            self.error.mag_sq() < SAME_CELL * SAME_CELL && self.last_move.mag_sq() < 4.0 * SAME_CELL * SAME_CELL;
        let cell = if is_near { self.body.cell } else { space.follow(self.body.centre(), offset).cell };
        let origin = self.body.position().seen_from(cell.landblock()) + offset;
        let rotation = clockwise(self.turn_error) * self.body.pose.rotation;
        (self.shown, self.changes.shown) = (Place { cell, pose: Pose { origin, rotation }, on_ground: false }, true);
    }
}
