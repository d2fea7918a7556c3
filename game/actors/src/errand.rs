//! Going to a place and turning to a heading, on the client's own.

use storm_animation::command::{RUN, TURN_RIGHT, WALK};
use storm_animation::{Command, Motion};
use storm_geometry::{Position, heading_of, turn_between};
use ultraviolet::Vec3;

use crate::Journey;
use crate::stick::Stick;

/// Degrees a second: a human's 1.5 radians, hurried by half.
const TURN_RATE: f32 = 128.9;
/// It sets off when it faces its goal to within so many degrees.
const SETS_OFF_WITHIN: f32 = 20.0;
/// It stops to turn when it is off by more, so that it never circles its goal.
const STOPS_BEYOND: f32 = 60.0;
/// No journey ends nearer.
const NEAR_ENOUGH: f32 = 0.05;

/// How an errand is run.
pub(crate) struct Manner {
    /// Two bodies' radii together count for no more than this, unless they keep it from getting any nearer.
    radii: f32,
    /// A journey ends at least this far from its goal.
    margin: f32,
    /// So much of its end is walked.
    walked: f32,
    /// It is given up after so many seconds that bring it no nearer.
    patience: f32,
    /// Whether an object above or below is farther for that.
    counts_height: bool,
}

/// For those whom a server only tells about.
pub(crate) const EXACTLY: Manner =
    Manner { radii: f32::INFINITY, margin: 0.0, walked: 0.0, patience: f32::INFINITY, counts_height: false };
/// The player must end near enough for the server, whatever size that takes the bodies to be, and moves in ticks that
/// could carry it past its goal.
pub(crate) const AS_PLAYER: Manner =
    Manner { radii: 0.43, margin: 0.15, walked: 1.0, patience: 2.0, counts_height: true };
/// Less than this is no progress.
const PROGRESS: f32 = 0.2;
/// One who is within a journey's reach, and for so many seconds gets no nearer, has come up against its object.
const BUMPING_SECONDS: f32 = 0.3;
/// The animation of a turn is played so much faster than the table has it.
const TURN_HASTE: f32 = 1.5;

pub(crate) struct Errand {
    pub(crate) journey: Journey,
    /// Where the journey's object is, and the two bodies' radii together.
    sighted: Option<(Position, f32)>,
    /// False until that object has been looked for.
    is_briefed: bool,
    /// False for a turn on the spot, and once it has arrived.
    pub(crate) is_travelling: bool,
    /// Set by the frame in which it makes its last turn.
    pub(crate) is_done: bool,
    /// The least distance so far.
    nearest: f32,
    /// Seconds of walking since then.
    stuck_for: f32,
    /// Whether the turn is towards the object.
    faces_object: bool,
    start: Option<Position>,
    has_arrived: bool,
    gait: Option<u16>,
}

/// What an errand wants of this frame.
pub(crate) struct Steering {
    /// `None` goes on with whatever is playing.
    pub(crate) motion: Option<Motion>,
    /// Degrees clockwise.
    pub(crate) turn: Option<f32>,
    /// Root motion must take it no farther.
    pub(crate) distance: f32,
}

impl Errand {
    pub(crate) fn go(journey: Journey) -> Self {
        Self {
            journey,
            sighted: None,
            is_briefed: journey.object.is_none(),
            is_travelling: true,
            faces_object: false,
            gait: None,
            start: None,
            has_arrived: false,
            is_done: false,
            nearest: f32::INFINITY,
            stuck_for: 0.0,
        }
    }

    pub(crate) fn face(object: Option<u32>, heading: f32, speed: f32) -> Self {
        let journey = Journey { object, heading: Some(heading), speed, ..Journey::walk(Position::default()) };
        Self { is_travelling: false, faces_object: true, ..Self::go(journey) }
    }

    pub(crate) fn sight(&mut self, sighted: Option<(Position, f32)>) {
        (self.sighted, self.is_briefed) = (sighted, true);
    }

    /// The body must finish something else first, which is not being blocked.
    pub(crate) fn wait(&mut self) {
        self.stuck_for = 0.0;
    }

    /// What follows when it is over.
    pub(crate) fn sequel(&self) -> Option<Stick> {
        self.journey.object.filter(|_| self.journey.sticks && self.has_arrived).map(Stick::to)
    }

    /// Gives the metres that are left of `way`, and ends the travelling on arriving or giving up.
    fn measure(&mut self, here: Position, way: Vec3, dt: f32, manner: &Manner) -> f32 {
        let length = if manner.counts_height && self.sighted.is_some() { way.mag() } else { way.xy().mag() };
        let beyond_stop = length - self.journey.stop_within.max(manner.margin);
        let radii = self.sighted.map_or(0.0, |(_, radii)| radii);
        let distance = beyond_stop - radii.min(manner.radii);
        if distance < self.nearest - PROGRESS {
            (self.nearest, self.stuck_for) = (distance, 0.0);
        } else if self.gait.is_some() {
            self.stuck_for += dt;
        }
        let has_bumped = beyond_stop <= radii && self.stuck_for > BUMPING_SECONDS;
        self.has_arrived |= self.is_travelling && (distance <= NEAR_ENOUGH || has_bumped);
        let gone = (self.start.get_or_insert(here).seen_from(here.cell.landblock()) - here.point).mag();
        let may_go_on = distance.is_finite() && self.stuck_for < manner.patience && gone <= self.journey.longest;
        self.is_travelling &= may_go_on && !self.has_arrived;
        distance
    }

    /// For one who is `here` and faces `facing`; `None` if there is nothing left to do.
    pub(crate) fn steer(&mut self, here: Position, facing: f32, dt: f32, manner: &Manner) -> Option<Steering> {
        if !self.is_briefed {
            return Some(Steering { motion: None, turn: None, distance: f32::INFINITY });
        }
        let goal = self.sighted.map_or(self.journey.point, |(there, _)| there);
        let way = goal.seen_from(here.cell.landblock()) - here.point;
        let distance = self.measure(here, way, dt, manner);
        // There is no way to what is in the same spot, such as oneself.
        let bearing = if way.xy().mag() < NEAR_ENOUGH { facing } else { heading_of(way) };
        let journey = &self.journey;
        let last_heading = journey.heading.filter(|heading| heading.is_finite());
        let heading = match self.sighted {
            _ if self.is_travelling => heading_of(way),
            Some(_) if self.faces_object => bearing,
            Some(_) => bearing + last_heading?,
            None => last_heading?,
        };

        let speed = if journey.speed > 0.0 { journey.speed } else { 1.0 };
        let (off, most) = (turn_between(facing, heading), TURN_RATE * speed * dt);

        let tolerance = if self.gait.is_some() { STOPS_BEYOND } else { SETS_OFF_WITHIN };
        let gait = match distance {
            _ if distance < manner.walked => WALK,
            _ if distance > journey.run_beyond => RUN,
            _ => self.gait.unwrap_or(WALK),
        };
        self.gait = (self.is_travelling && off.abs() <= tolerance).then_some(gait);
        let forward =
            self.gait.map(|id| Command { id, speed: if id == RUN { speed * journey.run_rate } else { speed } });
        let turn = forward.is_none().then_some(Command { id: TURN_RIGHT, speed: TURN_HASTE * speed.copysign(off) });
        let distance = if self.is_travelling { distance } else { 0.0 };
        self.is_done = !self.is_travelling && off.abs() <= most;
        let motion = Some(Motion { forward, turn, ..Motion::default() });
        Some(Steering { motion, turn: Some(off.abs().min(most).copysign(off)), distance })
    }
}
