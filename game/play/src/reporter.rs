//! Decides when the server hears of the player's movement.

use std::time::Duration;

use storm_geometry::turn_between;
use storm_net::{Action, Drive, Location, RawMotion};

use storm_walker::{Intent, Jump, Player};

/// As often as the original reports a moving player. Like it, we also report each landing and each new cell.
const PERIOD: Duration = Duration::from_secs(1);
/// No key tells of a turn by the mouse, so others would see a runner go straight on. One of so many degrees is reported,
const SWERVE_DEGREES: f32 = 15.0;
/// but no more often than this.
const SWERVE_PERIOD: Duration = Duration::from_millis(200);

// Whole motion commands. Each is followed by its opposite: back, left and left.
const WALK_FORWARD: u32 = 0x4500_0005;
const STEP_RIGHT: u32 = 0x6500_000F;
const TURN_RIGHT: u32 = 0x6500_000D;

/// What the server was last told.
#[derive(Default)]
pub(crate) struct Reporter {
    motion: RawMotion,
    /// Whether those keys only aimed a jump.
    was_aiming: bool,
    /// By a report of the position alone, which is the only kind that ACE is sure to pass on.
    location: Option<Location>,
    /// Of the last report of any kind.
    time: Duration,
    /// Whether the next position on the ground is reported without waiting.
    pub(crate) is_urgent: bool,
}

fn raw_motion(keys: Intent) -> RawMotion {
    let drive = |axis: f32, command: u32| Drive {
        command: (axis != 0.0).then_some(command + u32::from(axis < 0.0)),
        ..Default::default()
    };
    RawMotion {
        hold_key: (!keys.walk).then_some(RawMotion::RUN),
        forward: drive(keys.forward, WALK_FORWARD),
        sidestep: drive(keys.sideways, STEP_RIGHT),
        turn: drive(keys.turn, TURN_RIGHT),
        ..Default::default()
    }
}

impl Reporter {
    /// What to send for a frame. `keys` are the user's own: ACE gives up a use at any change of keys, so the walk
    /// that it has ordered for one must show as positions alone.
    pub(crate) fn actions(
        &mut self,
        now: Duration,
        player: &Player,
        keys: Intent,
        jump: Option<Jump>,
    ) -> impl Iterator<Item = Action> + use<> {
        let (body, long_jump) = (player.body(), player.is_long_jumping());
        let is_aiming = long_jump && [keys.forward, keys.sideways] != [0.0; 2];
        let (location, on_ground, motion) = (Location::new(body.cell, &body.pose), body.on_ground(), raw_motion(keys));
        self.is_urgent |= !on_ground || jump.is_some();
        let is_due = self.location.is_none_or(|last| {
            let swerve = turn_between(last.pose().heading(), body.pose.heading()).abs();
            let is_steered = keys.turn == 0.0 && [keys.forward, keys.sideways] != [0.0; 2];
            let period = if is_steered && swerve > SWERVE_DEGREES { SWERVE_PERIOD } else { PERIOD };
            self.is_urgent || last.position.cell != body.cell || (last != location && now >= self.time + period)
        });
        let actions = [
            jump.map(|Jump { power, velocity, .. }| Action::Jump { power, velocity, location }),
            (motion != self.motion || is_aiming != self.was_aiming).then(|| Action::Move {
                motion: motion.clone(),
                location,
                on_ground,
                long_jump,
            }),
            (is_due && on_ground).then_some(Action::Position { location, on_ground }),
        ];
        if is_due && on_ground {
            (self.location, self.is_urgent) = (Some(location), false);
        }
        if actions.iter().any(Option::is_some) {
            (self.motion, self.was_aiming, self.time) = (motion, is_aiming, now);
        }
        actions.into_iter().flatten()
    }
}
