//! Decides when the server hears of the player's movement.

use std::time::Duration;

use storm_geometry::turn_between;
use storm_net::{Action, Drive, Gesture, Location, RawMotion};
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
const PEACE: u32 = 0x8000_003D;
/// A bit of a whole command that goes on until another replaces it.
const LASTING: u32 = 0x4000_0000;
/// A bit of a gesture's counter.
const BY_A_CLIENT: u16 = 0x8000;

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
    /// The whole command of an emote that is yet to be reported.
    pub(crate) emote: Option<u32>,
    gestures: u16,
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
    /// With a stance, of which only the low 16 bits are given, and any emote.
    fn dressed(&mut self, mut motion: RawMotion, stance: u16) -> RawMotion {
        motion.stance = Some(PEACE & !0xFFFF | u32::from(stance)).filter(|&stance| stance != PEACE);
        match self.emote.take() {
            Some(command) if command & LASTING != 0 => motion.forward.command = Some(command),
            Some(command) => {
                self.gestures = self.gestures.wrapping_add(1);
                motion.gestures.push(Gesture {
                    command: command as u16,
                    counter: self.gestures | BY_A_CLIENT,
                    speed: 1.0,
                });
            }
            None => {}
        }
        motion
    }

    /// What to send for a frame. There are no `keys` while a server leads the player: ACE gives up a use at any report
    /// of them, so the walk that it has ordered for one must show as positions alone.
    pub(crate) fn actions(
        &mut self,
        now: Duration,
        player: &Player,
        keys: Option<Intent>,
        stance: u16,
        jump: Option<Jump>,
    ) -> impl Iterator<Item = Action> + use<> {
        if keys.is_none() {
            // The server's own motion has replaced what it was told.
            (self.motion, self.was_aiming) = (raw_motion(Intent::default()), false);
        }
        let keys = keys.unwrap_or_default();
        let (body, long_jump) = (player.body(), player.is_long_jumping());
        let is_aiming = long_jump && [keys.forward, keys.sideways] != [0.0; 2];
        let (location, on_ground, motion) = (Location::new(body.cell, &body.pose), body.on_ground(), raw_motion(keys));
        self.is_urgent |= !on_ground || jump.is_some();
        let is_due = self.location.is_none_or(|last| {
            let swerve = turn_between(last.pose().heading(), body.pose.heading()).abs();
            let is_steered = keys.turn == 0.0 && [keys.forward, keys.sideways] != [0.0; 2];
            // Nor can a key tell of a stick that is half tilted.
            let is_between = [keys.forward, keys.sideways].iter().any(|axis| axis.fract() != 0.0);
            let period = if is_between || is_steered && swerve > SWERVE_DEGREES { SWERVE_PERIOD } else { PERIOD };
            self.is_urgent || last.position.cell != body.cell || (last != location && now >= self.time + period)
        });
        let actions = [
            jump.map(|Jump { power, velocity, .. }| Action::Jump { power, velocity, location }),
            (motion != self.motion || is_aiming != self.was_aiming || self.emote.is_some()).then(|| Action::Move {
                motion: self.dressed(motion.clone(), stance),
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
