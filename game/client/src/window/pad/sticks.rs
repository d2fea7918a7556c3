//! What the tilt of a stick comes to.

use ultraviolet::Vec2;

/// Worn sticks rest up to this far from the middle.
const DEAD_ZONE: f32 = 0.18;
/// Not every stick reaches its rim in every direction.
const FULL_TILT: f32 = 0.92;

// Each start, stop and change of gait is told to the server. So each has a threshold for ending and a higher one for
// beginning, and a thumb that trembles between them changes nothing.
const MOVING: [f32; 2] = [0.0, 0.05];
const RUNNING: [f32; 2] = [0.55, 0.65];
/// The lesser axis as a share of the greater.
const SLANTING: [f32; 2] = [0.25, 0.35];

/// Of the walking speed, at the least tilt.
const SLOWEST_WALK: f32 = 0.35;
/// Of the running speed. For a character with no skill that is a full walk.
const SLOWEST_RUN: f32 = 0.8;

/// With a length that grows evenly from 0 at the dead zone to 1.
pub(super) fn beyond_dead_zone(stick: Vec2) -> Vec2 {
    let tilt = stick.mag();
    if tilt > DEAD_ZONE { stick / tilt * ((tilt - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE)).min(1.0) } else { Vec2::zero() }
}

/// For looking and pointing: half the tilt gives a quarter of the speed.
pub(super) fn eased(stick: Vec2) -> Vec2 {
    let stick = beyond_dead_zone(stick);
    stick * stick.mag()
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stride {
    pub(super) forward: f32,
    pub(super) sideways: f32,
    pub(super) runs: bool,
}

impl Stride {
    pub(super) fn is_moving(self) -> bool {
        [self.forward, self.sideways] != [0.0; 2]
    }

    /// Once the stick has come to there.
    pub(super) fn after(self, stick: Vec2) -> Self {
        let passes = |value: f32, was: bool, [end, begin]: [f32; 2]| value > if was { end } else { begin };
        let tilt = beyond_dead_zone(stick).mag();
        if !passes(tilt, self.is_moving(), MOVING) {
            return Self::default();
        }
        let runs = passes(tilt, self.runs, RUNNING);
        let (slowest, share) = if runs {
            (SLOWEST_RUN, (tilt - RUNNING[0]) / (0.9 - RUNNING[0]))
        } else {
            (SLOWEST_WALK, tilt / RUNNING[0])
        };
        let (speed, way) = ((slowest + (1.0 - slowest) * share).min(1.0), stick / stick.abs().component_max());
        let axis = |now: f32, old: f32| if passes(now.abs(), old != 0.0, SLANTING) { now * speed } else { 0.0 };
        Self { forward: axis(way.y, self.forward), sideways: axis(way.x, self.sideways), runs }
    }
}
