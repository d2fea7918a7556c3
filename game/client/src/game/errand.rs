//! Walking and turning that a server orders for the player, as when it uses something from afar.

use storm_geometry::heading_of;
use storm_life::{Event, Journey, Life};
use storm_sim::{Intent, Player};

/// A journey to an object is measured between the two bodies' edges. Their radii together are never less than this,
/// so the player ends near enough for the server, which then calls the walk off.
const LEAST_RADII: f32 = 0.48;
/// More than a walking tick, so that the player does not turn back and forth at its goal.
const NEAR_ENOUGH: f32 = 0.2;
/// The last of any journey is walked, since a tick of running could carry it past its goal.
const WALKED_METRES: f32 = 1.0;
/// Degrees a second: a human's 1.5 radians, hurried by half. ACE waits that long for a turn.
const TURN_RATE: f32 = 128.9;
/// It walks only while it faces its goal to within so many degrees.
const WALKS_WITHIN: f32 = 20.0;
/// A journey that comes no nearer by [`NEAR_ENOUGH`] in so many seconds is blocked, and ends.
const PATIENCE: f32 = 2.0;

/// From one heading to another the short way, in degrees clockwise.
pub(crate) fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

pub(crate) struct Errand {
    /// `None` for a turn on the spot, and once it has arrived.
    journey: Option<Journey>,
    /// What to face at the end: this object if it is known, or else this heading.
    ends_facing: (Option<u32>, Option<f32>),
    /// The least distance so far, and the seconds since.
    nearest: (f32, f32),
}

impl Errand {
    /// What the player is left with after `event`. Any other motion calls an errand off.
    pub(crate) fn update(errand: &mut Option<Self>, event: &Event) {
        let new = |journey, ends_facing| Some(Self { journey, ends_facing, nearest: (f32::INFINITY, 0.0) });
        match *event {
            Event::GoTo(journey) => *errand = new(Some(journey), (None, journey.heading)),
            Event::Face { object, heading, .. } => *errand = new(None, (object, Some(heading))),
            Event::Motion(_) => *errand = None,
            _ => {}
        }
    }

    /// Whether it is still on its way, rather than turning on the spot.
    pub(crate) fn is_travelling(&self) -> bool {
        self.journey.is_some()
    }

    /// Turns the player, and gives what it is to do for `seconds`; `None` once the errand is done.
    pub(crate) fn steer(&mut self, player: &mut Player, life: &Life, seconds: f32) -> Option<Intent> {
        let here = player.place()?.position();
        let towards =
            |object: Option<u32>| Some(life.label(object?)?.position.seen_from(here.cell.landblock()) - here.point);
        // Gives the degrees that are left.
        let mut turn_to = |heading: f32| {
            let (off, most) = (turn_between(player.heading(), heading), TURN_RATE * seconds);
            player.set_heading(player.heading() + off.abs().min(most).copysign(off));
            off.abs() - most
        };
        if let Some(journey) = self.journey {
            let way = towards(journey.object).unwrap_or(journey.point.seen_from(here.cell.landblock()) - here.point);
            let distance = if journey.object.is_some() { way.mag() - LEAST_RADII } else { way.xy().mag() };
            let (left, (least, since)) = (distance - journey.stop_within.max(NEAR_ENOUGH), self.nearest);
            self.nearest = if left < least - NEAR_ENOUGH { (left, 0.0) } else { (least, since + seconds) };
            if left > 0.0 && self.nearest.1 < PATIENCE {
                let forward = f32::from(turn_to(heading_of(way)) < WALKS_WITHIN);
                return Some(Intent {
                    forward,
                    walk: left < journey.run_beyond.max(WALKED_METRES),
                    ..Default::default()
                });
            }
            self.journey = None;
        }
        let heading = towards(self.ends_facing.0).map(heading_of).or(self.ends_facing.1)?;
        (turn_to(heading) > 0.0).then(Intent::default)
    }
}
