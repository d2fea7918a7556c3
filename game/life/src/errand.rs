//! Going to a place and turning to a heading, on the client's own.

use storm_animation::command::{RUN, TURN_RIGHT, WALK};
use storm_animation::{Command, Motion};
use storm_geometry::{Position, heading_of};

use crate::Journey;
use crate::course::{Course, turn_between};

/// Degrees a second: a human's 1.5 radians, hurried by half.
const TURN_RATE: f32 = 128.9;
/// It sets off when it faces its goal to within so many degrees.
const SETS_OFF_WITHIN: f32 = 20.0;
/// It stops to turn when it is off by more, so that it never circles its goal.
const STOPS_BEYOND: f32 = 60.0;
/// No journey ends nearer.
const NEAR_ENOUGH: f32 = 0.05;

pub(crate) struct Errand {
    pub(crate) journey: Journey,
    /// Where the journey's object is, and the two bodies' radii together.
    sighted: Option<(Position, f32)>,
    /// False until that object has been looked for.
    is_briefed: bool,
    /// False for a turn on the spot, and once it has arrived.
    is_travelling: bool,
    /// Whether the turn is towards the object.
    faces_object: bool,
    gait: Option<u16>,
}

/// What an errand wants of this frame.
pub(crate) struct Steering {
    /// `None` goes on with whatever is playing.
    pub(crate) motion: Option<Motion>,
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
        }
    }

    pub(crate) fn face(object: Option<u32>, heading: f32, speed: f32) -> Self {
        let journey = Journey { object, heading: Some(heading), speed, ..Journey::walk(Position::default()) };
        Self { is_travelling: false, faces_object: true, ..Self::go(journey) }
    }

    pub(crate) fn sight(&mut self, sighted: Option<(Position, f32)>) {
        (self.sighted, self.is_briefed) = (sighted, true);
    }

    /// Turns `course`, and says what to play; `None` when it is done.
    pub(crate) fn steer(&mut self, course: &mut Course, dt: f32) -> Option<Steering> {
        if !self.is_briefed {
            return Some(Steering { motion: None, distance: f32::INFINITY });
        }
        let (here, journey) = (course.heading_for(), &self.journey);
        let (goal, radii) = self.sighted.unwrap_or((journey.point, 0.0));
        let way = goal.seen_from(here.cell.landblock()) - here.point;
        let distance = way.xy().mag() - radii - journey.stop_within.max(0.0);
        self.is_travelling &= distance > NEAR_ENOUGH && distance.is_finite();
        let is_aimed = self.is_travelling || (self.faces_object && self.sighted.is_some());
        let heading = if is_aimed { heading_of(way) } else { journey.heading.filter(|heading| heading.is_finite())? };

        let speed = if journey.speed > 0.0 { journey.speed } else { 1.0 };
        let (off, most) = (turn_between(course.body().pose.heading(), heading), TURN_RATE * speed * dt);
        course.turn(off.abs().min(most).copysign(off));
        let tolerance = if self.gait.is_some() { STOPS_BEYOND } else { SETS_OFF_WITHIN };
        let gait = if distance > journey.run_beyond { RUN } else { self.gait.unwrap_or(WALK) };
        self.gait = (self.is_travelling && off.abs() <= tolerance).then_some(gait);
        let forward =
            self.gait.map(|id| Command { id, speed: if id == RUN { speed * journey.run_rate } else { speed } });
        let turn = forward.is_none().then_some(Command { id: TURN_RIGHT, speed: 1.5 * speed.copysign(off) });
        let distance = if self.is_travelling { distance } else { 0.0 };
        (self.is_travelling || off.abs() > most)
            .then_some(Steering { motion: Some(Motion { forward, turn, ..Motion::default() }), distance })
    }
}
