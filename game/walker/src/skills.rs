//! How fast a character moves and how high it jumps.

use storm_physics::GRAVITY;
use ultraviolet::Vec3;

use crate::Intent;

/// Metres a second at a speed factor of 1.
pub(crate) const WALK_SPEED: f32 = 3.12;
const RUN_SPEED: f32 = 4.0;
const SIDESTEP_SPEED: f32 = 1.25;
/// Radians a second at a speed factor of 1.
const TURN_SPEED: f32 = 1.5;

const BACKWARD_FACTOR: f32 = 0.65;
const SIDESTEP_FACTOR: f32 = 1.248;
const GREATEST_SIDESTEP_FACTOR: f32 = 3.0;
const RUNNING_TURN_FACTOR: f32 = 1.5;
/// A burden at which nothing is left of either skill, and there is no jumping.
const OVERLOADED: f32 = 2.0;
const LOWEST_JUMP: f32 = 0.35;

/// What decides a character's speed and jumps. A server supplies it; the default suits play without one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skills {
    /// The run skill.
    pub run: u32,
    /// The jump skill.
    pub jump: u32,
    /// The load over what the character can carry. It slows from 1 on.
    pub burden: f32,
    /// At 0, both skills count as 0.
    pub stamina: u32,
}

impl Default for Skills {
    fn default() -> Self {
        Self { run: 200, jump: 200, burden: 0.0, stamina: 100 }
    }
}

impl Skills {
    /// The speed factor of a run: 1 with no skill, 2.375 at 200.
    fn run_rate(&self) -> f32 {
        match self.effective(self.run) {
            // A quirk of the original.
            800.0 => 4.5,
            skill => 1.0 + 2.75 * self.load_factor() * skill / (skill + 200.0),
        }
    }

    /// The nominal speed of a run, in metres a second.
    pub fn top_speed(&self) -> f32 {
        RUN_SPEED * self.run_rate()
    }

    /// The upward speed of a jump with `power` from 0 to 1, unless the burden forbids one.
    pub(crate) fn take_off_speed(&self, power: f32) -> Option<f32> {
        let skill = self.effective(self.jump);
        let height = self.load_factor() * power * (22.2 * skill / (skill + 1300.0) + 0.05);
        (self.burden < OVERLOADED).then(|| (2.0 * GRAVITY * height.max(LOWEST_JUMP)).sqrt())
    }

    /// The velocity, in the body's frame, with which it leaves the ground.
    pub(crate) fn leaving_velocity(&self, gait: Gait) -> Vec3 {
        let velocity = gait.velocity();
        velocity * (self.top_speed() / velocity.mag()).min(1.0)
    }

    fn effective(&self, skill: u32) -> f32 {
        if self.stamina == 0 { 0.0 } else { skill as f32 }
    }

    fn load_factor(&self) -> f32 {
        if self.burden < OVERLOADED { (OVERLOADED - self.burden).min(1.0) } else { 0.0 }
    }
}

/// The motions that a character plays, each as the signed speed factor of the original's command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gait {
    /// Of RunForward if `running`, else of WalkForward.
    pub forward: f32,
    /// Only when going forwards: a hurried retreat is a fast walk.
    pub running: bool,
    /// Of SideStepRight.
    pub sideways: f32,
    /// Of TurnRight.
    pub turn: f32,
    /// Off the ground, the character plays Falling instead.
    pub on_ground: bool,
}

impl Gait {
    /// `on_ground` is left for each tick to set.
    pub(crate) fn new(intent: Intent, skills: &Skills) -> Self {
        let axis = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) };
        let (forward, rate) = (axis(intent.forward), if intent.walk { 1.0 } else { skills.run_rate() });
        Self {
            forward: forward * rate * if forward < 0.0 { BACKWARD_FACTOR } else { 1.0 },
            running: forward > 0.0 && !intent.walk,
            sideways: axis(intent.sideways) * (SIDESTEP_FACTOR * rate).min(GREATEST_SIDESTEP_FACTOR),
            turn: axis(intent.turn) * if intent.walk { 1.0 } else { RUNNING_TURN_FACTOR },
            on_ground: false,
        }
    }

    /// The nominal velocity, in the body's frame.
    pub(crate) fn velocity(self) -> Vec3 {
        Vec3::new(self.sideways * SIDESTEP_SPEED, self.forward * if self.running { RUN_SPEED } else { WALK_SPEED }, 0.0)
    }

    /// Degrees a second, clockwise.
    pub(crate) fn turning(self) -> f32 {
        (self.turn * TURN_SPEED).to_degrees()
    }
}
