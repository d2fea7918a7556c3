//! The human's animations and motion table, with the game's command numbers and speeds.

use storm_dat::{AnimData, AnimFrame, Animation, HookKind, MotionData, MotionTable};
use ultraviolet::Vec3;

use super::human::HUMAN;
use super::posture::{Gait, Posture};
use super::skeleton::PARTS;
use super::{AT_PEACE, FRAME_RATE, HAS_HOOKS, hook, motion_key, shifted, sounds};
use crate::noise::ramp;
use crate::records::{Records, frame};
use crate::shape::at;

const READY: u32 = 0x4100_0003;
const WALK: u32 = 0x4500_0005;
const RUN: u32 = 0x4400_0007;
const TURN_RIGHT: u32 = 0x6500_000D;
const SIDESTEP_RIGHT: u32 = 0x6500_000F;
const FALLING: u32 = 0x4000_0015;
const WAVE: u32 = 0x1300_0087;

const SIDESTEP_VELOCITY: Vec3 = at(1.25, 0.0, 0.0);
const TURN_SPIN: Vec3 = at(0.0, 0.0, -1.5);
/// Marks a cycle that may be entered only from Ready. At other times its command acts as a modifier.
const ONLY_FROM_READY: u8 = 2;
const FIRST_ANIMATION: u32 = 0x0300_0100;
const LINK_FRAMES: usize = 4;
const WAVE_FRAMES: usize = 54;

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
    fn posture(&self, phase: f32) -> Posture {
        let stride = self.velocity * self.frames as f32 / FRAME_RATE;
        match self.steps {
            Some([duty, lift, vigour]) => Posture::stepping(&Gait { stride, duty, lift, vigour }, phase),
            None if self.command == FALLING => Posture::falling(phase),
            None => Posture::standing(phase),
        }
    }

    fn is_modifier(&self) -> bool {
        matches!(self.command, SIDESTEP_RIGHT | TURN_RIGHT)
    }

    /// The frames on which a foot lands. Turning on the spot makes no sound.
    fn footfalls(&self) -> Vec<usize> {
        let landings =
            |[duty, ..]: [f32; 3]| [0.5, 1.0].map(|phase| ((phase - duty / 2.0) * self.frames as f32) as usize);
        self.steps.filter(|_| self.command != TURN_RIGHT).into_iter().flat_map(landings).collect()
    }

    fn spin(&self) -> Option<Vec3> {
        (self.command == TURN_RIGHT).then_some(TURN_SPIN)
    }
}

struct Animator<'a> {
    records: &'a mut Records,
    next_id: u32,
}

impl Animator<'_> {
    /// `moment` gives the posture and velocity at each phase. As in the game, all travel is in the root frames.
    fn clip(&mut self, frames: usize, footfalls: &[usize], moment: impl Fn(f32) -> (Posture, Vec3)) -> MotionData {
        let moments: Vec<_> = (0..frames).map(|index| moment(index as f32 / frames as f32)).collect();
        let pose = |(index, (posture, _)): (usize, &(Posture, Vec3))| {
            let step = footfalls.contains(&index).then(|| hook(HookKind::SoundTable { sound_type: sounds::FOOTSTEP }));
            AnimFrame { frames: posture.frames(), hooks: step.into_iter().collect() }
        };
        let travels = moments.iter().any(|moment| moment.1 != Vec3::zero());
        self.next_id += 1;
        self.records.add(&Animation {
            id: self.next_id,
            flags: if footfalls.is_empty() { 0 } else { HAS_HOOKS },
            num_parts: PARTS as u32,
            pos_frames: travels.then(|| moments.iter().map(|moment| frame(shifted(moment.1 / FRAME_RATE))).collect()),
            part_frames: moments.iter().enumerate().map(pose).collect(),
        });
        let whole = AnimData { anim_id: self.next_id, low_frame: 0, high_frame: -1, framerate: FRAME_RATE };
        MotionData { anims: vec![whole], ..MotionData::default() }
    }

    fn cycle(&mut self, cycle: &Cycle) -> MotionData {
        let clip = self.clip(cycle.frames, &cycle.footfalls(), |phase| (cycle.posture(phase), cycle.velocity));
        MotionData { bitfield: if cycle.is_modifier() { ONLY_FROM_READY } else { 0 }, omega: cycle.spin(), ..clip }
    }

    fn link(&mut self, from: &Cycle, to: &Cycle) -> MotionData {
        let landing: &[usize] = if from.command == FALLING { &[0] } else { &[] };
        self.clip(LINK_FRAMES, landing, |phase| {
            let share = ramp(0.0, 1.0, phase + 0.5 / LINK_FRAMES as f32);
            (from.posture(0.0).towards(&to.posture(0.0), share), from.velocity + (to.velocity - from.velocity) * share)
        })
    }
}

pub(super) fn add(records: &mut Records) {
    let mut animator = Animator { records, next_id: FIRST_ANIMATION };
    let cycles = CYCLES.iter().map(|cycle| (motion_key(cycle.command), animator.cycle(cycle))).collect();
    let mut links = Vec::new();
    for from in &CYCLES {
        let is_linked = |to: &&Cycle| {
            let by_way_of_ready = from.is_modifier() || to.is_modifier();
            to.command != from.command && (!by_way_of_ready || [from.command, to.command].contains(&READY))
        };
        let mut onward: Vec<_> =
            CYCLES.iter().filter(is_linked).map(|to| (to.command, animator.link(from, to))).collect();
        if from.command == READY {
            onward.push((WAVE, animator.clip(WAVE_FRAMES, &[], |phase| (Posture::waving(phase), Vec3::zero()))));
        }
        links.push((motion_key(from.command), onward));
    }
    let modifiers = vec![
        (motion_key(TURN_RIGHT), MotionData { omega: Some(TURN_SPIN), ..MotionData::default() }),
        (motion_key(SIDESTEP_RIGHT), MotionData { velocity: Some(SIDESTEP_VELOCITY), ..MotionData::default() }),
    ];
    let style_defaults = vec![(AT_PEACE, READY)];
    records.add(&MotionTable {
        id: HUMAN.motion_table,
        default_style: AT_PEACE,
        style_defaults,
        cycles,
        modifiers,
        links,
    });
}
