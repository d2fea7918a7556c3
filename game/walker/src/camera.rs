//! The camera that follows the player, or looks from its eyes.

use storm_geometry::{Place, Position};
use storm_physics::Space;
use ultraviolet::Vec3;

use crate::Player;
use crate::player::EYE_HEIGHT;

/// The original's eye: 2.75 m behind the pivot and 0.825 m above it.
const DEFAULT_DISTANCE: f32 = 2.871_084;
const DEFAULT_PITCH: f32 = -16.699_244;
/// The distance and pitch of a view with more horizon and less ground.
const WIDE: (f32, f32) = (4.5, -8.0);
const DISTANCES: (f32, f32) = (0.75, 30.0);
/// Short of the vertical, where a view with z up has no right and left.
const STEEPEST_PITCH: f32 = 89.0;
/// The rate, per second, at which the boom grows back. It shortens at once for a wall.
const BOOM_EASING: f32 = 4.5;
/// The rate at which the pivot's height follows the player's, which jumps at each stair.
const HEIGHT_EASING: f32 = 15.0;
/// The pivot is never farther than this above or below where it belongs.
const GREATEST_LAG: f32 = 0.6;
/// A player who moves farther than this in a frame was teleported, and nothing is eased.
const LEAP: f32 = 10.0;
/// Easing ends when this close, so that a camera at rest is exactly still.
const SETTLED: f32 = 0.0004;

/// Where to draw from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Its cell is the one that the sweep ended in.
    pub eye: Position,
    /// Of unit length; z is up.
    pub direction: Vec3,
    /// From the player's head to the eye. Hide the player when it is small.
    pub distance: f32,
}

/// What one frame hands to the next.
#[derive(Clone, Copy, Debug)]
struct Eased {
    pivot: Position,
    lag: f32,
    boom: f32,
}

/// Turning it takes effect in the same frame. Only the length of its boom and the height of its pivot are eased.
#[derive(Clone, Debug)]
pub struct ChaseCamera {
    /// Look from the player's eyes.
    pub first_person: bool,
    is_wide: bool,
    yaw: f32,
    pitch: f32,
    distance: f32,
    eased: Option<Eased>,
}

impl Default for ChaseCamera {
    fn default() -> Self {
        Self {
            first_person: false,
            is_wide: false,
            yaw: 0.0,
            pitch: DEFAULT_PITCH,
            distance: DEFAULT_DISTANCE,
            eased: None,
        }
    }
}

impl ChaseCamera {
    /// Turns by so many degrees to the right and up. The yaw counts from the player's heading.
    pub fn turn(&mut self, right: f32, up: f32) {
        if right.is_finite() && up.is_finite() {
            self.yaw = (self.yaw + right).rem_euclid(360.0);
            self.pitch = (self.pitch + up).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        }
    }

    /// Swings back behind the player, and returns the yaw that it had: add that to the heading to keep the view.
    pub fn take_yaw(&mut self) -> f32 {
        std::mem::take(&mut self.yaw)
    }

    /// Multiplies the boom's length, which stays between 0.75 and 30 m.
    pub fn zoom(&mut self, factor: f32) {
        if factor > 0.0 {
            self.distance = (self.distance * factor).clamp(DISTANCES.0, DISTANCES.1);
        }
    }

    /// This frame's view, swept afresh from the player's head; `None` until the player has been placed.
    pub fn update(&mut self, dt: f32, player: &Player, space: &Space) -> Option<View> {
        Some(self.follow_head(dt, player.pivot()?, player.heading(), space))
    }

    /// As [`Self::update`], behind anyone who stands at `place`.
    pub fn follow(&mut self, dt: f32, place: &Place, space: &Space) -> View {
        self.follow_head(dt, space.follow(place.position(), Vec3::unit_z() * EYE_HEIGHT), place.pose.heading(), space)
    }

    /// Goes back to where it began, behind the player.
    pub fn reset(&mut self) {
        (self.distance, self.pitch) = if self.is_wide { WIDE } else { (DEFAULT_DISTANCE, DEFAULT_PITCH) };
        self.yaw = 0.0;
    }

    /// Chooses where it rests: as in the original, or farther back and more level.
    pub fn set_wide(&mut self, is_wide: bool) {
        if std::mem::replace(&mut self.is_wide, is_wide) != is_wide {
            self.reset();
        }
    }

    fn follow_head(&mut self, dt: f32, head: Position, heading: f32, space: &Space) -> View {
        let (east, north) = (heading + self.yaw).to_radians().sin_cos();
        let (up, level) = self.pitch.to_radians().sin_cos();
        let direction = Vec3::new(east * level, north * level, up);
        let wanted = if self.first_person { 0.0 } else { self.distance };

        let between = |from: Position, to: Position| to.seen_from(from.cell.landblock()) - from.point;
        let (lag, boom) = match self.eased.filter(|last| between(last.pivot, head).mag() < LEAP) {
            Some(last) => (
                trail(last.lag, head.point.z - last.pivot.point.z, dt),
                wanted + settle((last.boom - wanted) * (-BOOM_EASING * dt.max(0.0)).exp()),
            ),
            None => (0.0, wanted),
        };
        let pivot = space.sweep_eye(head, Vec3::unit_z() * lag);

        // The whole boom is swept even while it is growing, so that a wall gives the same answer in every frame.
        let boom = if self.first_person { 0.0 } else { boom };
        let farthest = space.sweep_eye(pivot, direction * -boom.max(wanted));
        let free = between(pivot, farthest).mag();
        let eye = if boom + SETTLED < free { space.follow(pivot, direction * -boom) } else { farthest };
        self.eased = Some(Eased { pivot: head, lag, boom: boom.min(free) });
        View { eye, direction, distance: boom.min(free) }
    }
}

/// The pivot's lag after the head rose steadily by `rise` over `dt`. It is exact, so the same at any frame rate.
fn trail(lag: f32, rise: f32, dt: f32) -> f32 {
    let span = (HEIGHT_EASING * dt).max(f32::EPSILON);
    let lost = -(-span).exp_m1();
    let lag = (lag * (1.0 - lost) - rise * lost / span).clamp(-GREATEST_LAG, GREATEST_LAG);
    if rise == 0.0 { settle(lag) } else { lag }
}

fn settle(gap: f32) -> f32 {
    if gap.abs() < SETTLED { 0.0 } else { gap }
}
