//! The human's animations and motion table, with the game's command numbers and speeds.

use storm_dat::{MotionData, MotionTable};
use ultraviolet::Vec3;

use super::animator::{Animator, Cue, sounding};
use super::human::HUMAN;
use super::posture::{Gait, Guard, Posture};
use super::repertoire::{GUARDS, Repertoire, combat_table, easing};
use super::{FRAME_RATE, motion_key, sounds};
use crate::command::{AT_PEACE, FALLING, READY, RUN, SIDESTEP_RIGHT, TURN_RIGHT, WALK, seconds};
use crate::noise::ramp;
use crate::records::Records;
use crate::shape::at;

const SIDESTEP_VELOCITY: Vec3 = at(1.25, 0.0, 0.0);
pub(super) const TURN_SPIN: Vec3 = at(0.0, 0.0, -1.5);
/// Marks a cycle that may be entered only from Ready. At other times its command acts as a modifier.
const ONLY_FROM_READY: u8 = 2;
const FIRST_ANIMATION: u32 = 0x0300_0100;
const LINK_FRAMES: usize = 4;

struct Cycle {
    command: u32,
    frames: usize,
    velocity: Vec3,
    /// The duty, lift and vigour of its gait, if it has steps.
    steps: Option<[f32; 3]>,
}

const CYCLES: [Cycle; 6] = [
    Cycle { command: READY, frames: 90, velocity: at(0.0, 0.0, 0.0), steps: None },
    Cycle { command: WALK, frames: 22, velocity: at(0.0, 2.54, 0.0), steps: Some([0.5, 0.08, 1.0]) },
    Cycle { command: RUN, frames: 20, velocity: at(0.0, 4.0, 0.0), steps: Some([0.33, 0.27, 2.0]) },
    Cycle { command: FALLING, frames: 24, velocity: at(0.0, 0.0, 0.0), steps: None },
    Cycle { command: SIDESTEP_RIGHT, frames: 16, velocity: SIDESTEP_VELOCITY, steps: Some([0.5, 0.07, 0.0]) },
    Cycle { command: TURN_RIGHT, frames: 24, velocity: at(0.0, 0.0, 0.0), steps: Some([0.55, 0.06, 0.0]) },
];

impl Cycle {
    fn posture(&self, guard: Guard, phase: f32) -> Posture {
        let stride = self.velocity * self.frames as f32 / FRAME_RATE;
        match self.steps {
            Some([duty, lift, vigour]) => Posture::stepping(&Gait { stride, duty, lift, vigour }, phase).holding(guard),
            None if self.command == FALLING => Posture::falling(phase),
            None => Posture::on_guard(guard, phase),
        }
    }

    fn is_modifier(&self) -> bool {
        matches!(self.command, SIDESTEP_RIGHT | TURN_RIGHT)
    }

    /// The frames on which a foot lands. Turning on the spot makes no sound.
    fn footfalls(&self) -> Vec<Cue> {
        let landings =
            |[duty, ..]: [f32; 3]| [0.5, 1.0].map(|phase| ((phase - duty / 2.0) * self.frames as f32) as usize);
        self.steps
            .filter(|_| self.command != TURN_RIGHT)
            .into_iter()
            .flat_map(landings)
            .map(|frame| sounding(frame, sounds::FOOTSTEP))
            .collect()
    }

    fn spin(&self) -> Option<Vec3> {
        (self.command == TURN_RIGHT).then_some(TURN_SPIN)
    }

    fn clip(&self, animator: &mut Animator, guard: Guard) -> MotionData {
        let clip =
            animator.clip(self.frames, &self.footfalls(), |phase| (self.posture(guard, phase).frames(), self.velocity));
        MotionData { bitfield: if self.is_modifier() { ONLY_FROM_READY } else { 0 }, omega: self.spin(), ..clip }
    }

    fn link(&self, to: &Self, animator: &mut Animator, guard: Guard) -> MotionData {
        let landing = (self.command == FALLING).then(|| sounding(0, sounds::FOOTSTEP));
        animator.clip(LINK_FRAMES, landing.as_slice(), |phase| {
            let share = ramp(0.0, 1.0, phase + 0.5 / LINK_FRAMES as f32);
            let posture = self.posture(guard, 0.0).towards(&to.posture(guard, 0.0), share);
            (posture.frames(), self.velocity + (to.velocity - self.velocity) * share)
        })
    }
}

fn repertoire(animator: &mut Animator, guard: Guard) -> Repertoire {
    let cycles = CYCLES.iter().map(|cycle| (cycle.command, cycle.clip(animator, guard))).collect();
    let mut repertoire = Repertoire { cycles, ..Repertoire::default() };
    for from in &CYCLES {
        let is_linked = |to: &&Cycle| {
            let by_way_of_ready = from.is_modifier() || to.is_modifier();
            to.command != from.command && (!by_way_of_ready || [from.command, to.command].contains(&READY))
        };
        let onward = CYCLES.iter().filter(is_linked).map(|to| (to.command, from.link(to, animator, guard))).collect();
        if from.command == READY {
            repertoire.from_ready = onward
        } else {
            repertoire.links.push((from.command, onward))
        }
    }
    repertoire.add_deeds(animator, guard);
    // Between two guards, it goes by way of peace.
    for (other, stances) in GUARDS.into_iter().filter(|other| (other.0 == Guard::None) != (guard == Guard::None)) {
        let change = easing(animator, seconds::CHANGE, Posture::on_guard(guard, 0.0), Posture::on_guard(other, 0.0));
        repertoire.from_ready.extend(stances.iter().map(|&stance| (stance, change.clone())));
    }
    repertoire
}

pub(super) fn add(records: &mut Records) {
    let mut animator = Animator { records, last_id: FIRST_ANIMATION };
    let mut table = MotionTable { id: HUMAN.motion_table, default_style: AT_PEACE, ..MotionTable::default() };
    for (guard, stances) in GUARDS {
        let Repertoire { cycles, from_ready, mut links } = repertoire(&mut animator, guard);
        links.push((READY, from_ready));
        for &stance in stances {
            let key = |command| motion_key(stance, command);
            table.style_defaults.push((stance, READY));
            table.cycles.extend(cycles.iter().map(|(command, cycle)| (key(*command), cycle.clone())));
            table.links.extend(links.iter().map(|(command, onward)| (key(*command), onward.clone())));
            table.modifiers.extend([
                (key(TURN_RIGHT), MotionData { omega: Some(TURN_SPIN), ..MotionData::default() }),
                (key(SIDESTEP_RIGHT), MotionData { velocity: Some(SIDESTEP_VELOCITY), ..MotionData::default() }),
            ]);
        }
    }
    records.add(&table);
    records.add(&combat_table());
}
