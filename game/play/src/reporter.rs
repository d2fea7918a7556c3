//! Decides when the server hears of the player's movement.

use std::time::Duration;

use storm_actors::Lead;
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

/// What has moved the player in a frame.
pub(crate) struct Moment {
    pub(crate) now: Duration,
    /// Those that the user holds, even while a server leads.
    pub(crate) keys: Intent,
    pub(crate) lead: Option<Lead>,
    pub(crate) jump: Option<Jump>,
    /// Its low 16 bits.
    pub(crate) stance: u16,
}

/// What the server was last told.
#[derive(Default)]
pub(crate) struct Reporter {
    motion: RawMotion,
    /// Whether those keys only aimed a jump.
    was_aiming: bool,
    /// Whether it was told of a turn or a sidestep. ACE keeps a player killer's going through its own motions, and
    /// holds a spell back until it hears that the turn has ended.
    is_veering: bool,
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

fn veers(keys: Intent) -> bool {
    [keys.sideways, keys.turn] != [0.0; 2]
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

    /// Whether the position is to be reported, with the player moved by these `keys`.
    fn is_due(&self, now: Duration, location: Location, keys: Intent) -> bool {
        let Some(last) = self.location else { return true };
        let swerve = turn_between(last.pose().heading(), location.pose().heading()).abs();
        let is_steered = keys.turn == 0.0 && [keys.forward, keys.sideways] != [0.0; 2];
        // Nor can a key tell of a stick that is half tilted.
        let is_between = [keys.forward, keys.sideways].iter().any(|axis| axis.fract() != 0.0);
        let period = if is_between || is_steered && swerve > SWERVE_DEGREES { SWERVE_PERIOD } else { PERIOD };
        let has_changed_cell = last.position.cell != location.position.cell;
        self.is_urgent || has_changed_cell || (last != location && now >= self.time + period)
    }

    /// What to send for a frame. No keys are told of while a server leads the player: ACE gives up a use at any report
    /// of them, so the walk that it has ordered for one must show as positions alone.
    pub(crate) fn actions(&mut self, player: &Player, moment: Moment) -> impl Iterator<Item = Action> + use<> {
        let Moment { now, keys: held, lead, jump, stance } = moment;
        if lead.is_some() {
            // The server's own motion has replaced what it was told. Only a walk also ends a turn or a sidestep.
            (self.motion, self.was_aiming) = (raw_motion(Intent::default()), false);
            self.is_veering &= lead != Some(Lead::Walk);
        }
        let has_let_go = self.is_veering && !veers(held) && matches!(lead, None | Some(Lead::Pose));
        let keys = if lead.is_some() { Intent::default() } else { held };
        let (body, long_jump) = (player.body(), player.is_long_jumping());
        let is_aiming = long_jump && [keys.forward, keys.sideways] != [0.0; 2];
        let (location, on_ground, motion) = (Location::new(body.cell, &body.pose), body.on_ground(), raw_motion(keys));
        self.is_urgent |= !on_ground || jump.is_some();
        let tells_keys = motion != self.motion || is_aiming != self.was_aiming || has_let_go || self.emote.is_some();
        let tells_position = on_ground && self.is_due(now, location, keys);
        let actions = [
            jump.map(|Jump { power, velocity }| Action::Jump { power, velocity, location }),
            tells_keys.then(|| Action::Move {
                motion: self.dressed(motion.clone(), stance),
                location,
                on_ground,
                long_jump,
            }),
            tells_position.then_some(Action::Position { location, on_ground }),
        ];
        if tells_keys {
            (self.motion, self.was_aiming, self.is_veering) = (motion, is_aiming, veers(keys));
        }
        if tells_position {
            (self.location, self.is_urgent) = (Some(location), false);
        }
        if actions.iter().any(Option::is_some) {
            self.time = now;
        }
        actions.into_iter().flatten()
    }
}
