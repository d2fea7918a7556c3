//! What the human does in each stance besides getting about, and the table of its blows.

use storm_dat::{CombatTable, Manoeuvre, MotionData};

use super::animator::{Animator, Cue, blow_cues, sounding};
use super::posture::{Guard, Posture};
use super::skeleton::RIGHT_HAND;
use crate::command::*;
use crate::noise::ramp;

/// The game's own for players.
pub const COMBAT_TABLE: u32 = 0x3000_0000;
const GESTURE_SECONDS: f32 = 1.8;
/// The game's second and third sets of them, which a retail server orders too. Here they look like the first.
const OTHER_UNARMED_BLOWS: std::ops::Range<u32> = 0x1000_0065..0x1000_006B;
// Attack types.
const PUNCH: u32 = 0x1;
const THRUST: u32 = 0x2;
const SLASH: u32 = 0x4;
const KICK: u32 = 0x8;

/// Stances that have the same guard share their animations.
pub(super) const GUARDS: [(Guard, &[u32]); 5] = [
    (Guard::None, &[AT_PEACE]),
    (Guard::Fists, &[FISTS]),
    (Guard::Blade, &[SWORD, SWORD_AND_SHIELD, TWO_HANDED_SWORD, TWO_HANDED_STAFF, TWO_WEAPONS]),
    (Guard::Bow, &[BOW, EMPTY_BOW]),
    (Guard::Magic, &[MAGIC]),
];

/// Motions by their whole commands.
pub(super) type Motions = Vec<(u32, MotionData)>;

/// The share of a motion table that one guard has.
#[derive(Default)]
pub(super) struct Repertoire {
    pub(super) cycles: Motions,
    pub(super) from_ready: Motions,
    /// Those from every other cycle.
    pub(super) links: Vec<(u32, Motions)>,
}

pub(super) fn easing(animator: &mut Animator, seconds: f32, from: Posture, to: Posture) -> MotionData {
    animator.in_place(seconds, &[], |phase| from.towards(&to, ramp(0.0, 0.9, phase)).frames())
}

impl Repertoire {
    fn action(
        &mut self,
        animator: &mut Animator,
        command: u32,
        seconds: f32,
        cues: &[Cue],
        at: impl Fn(f32) -> Posture,
    ) {
        self.from_ready.push((command, animator.in_place(seconds, cues, |phase| at(phase).frames())));
    }

    /// A motion that stays as it ends.
    fn state(
        &mut self,
        animator: &mut Animator,
        command: u32,
        seconds: f32,
        cues: &[Cue],
        at: impl Fn(f32) -> Posture,
    ) {
        self.cycles.push((command, animator.held(&at(1.0).frames())));
        self.links.push((command, vec![(READY, easing(animator, seconds::CHANGE, at(1.0), at(0.0)))]));
        self.action(animator, command, seconds, cues, at);
    }

    pub(super) fn add_deeds(&mut self, animator: &mut Animator, guard: Guard) {
        let rest = Posture::on_guard(guard, 0.0);
        let taking = |end: Posture| move |phase| rest.towards(&end, ramp(0.0, 0.9, phase));
        self.action(animator, FLINCH, 0.4, &[], |phase| Posture::flinching(guard, phase));
        self.state(animator, DEAD, seconds::DEATH, &[sounding(1, sound::DEATH)], |phase| Posture::dying(guard, phase));
        self.state(animator, PICK_UP, 0.4, &[], taking(Posture::stooping(guard)));
        [EAT, DRINK].into_iter().for_each(|it| self.state(animator, it, 0.5, &[], taking(Posture::supping(guard))));
        let mut blows = |commands: [u32; 3], at: &dyn Fn(f32, f32) -> Posture| {
            for (command, low) in commands.into_iter().zip([0.0, 1.0, 2.0]) {
                let cues = blow_cues(RIGHT_HAND.into(), 1.5 - 0.5 * low);
                self.action(animator, command, seconds::BLOW, &cues, |phase| at(low, phase));
            }
        };
        match guard {
            Guard::None => self.add_gestures(animator),
            Guard::Fists => {
                blows(UNARMED_BLOWS, &|low, phase| Posture::thrusting(guard, low, phase));
                let punches = self.from_ready[self.from_ready.len() - UNARMED_BLOWS.len()..].to_vec();
                self.from_ready.extend(OTHER_UNARMED_BLOWS.zip(punches.into_iter().map(|(_, clip)| clip).cycle()));
            }
            Guard::Blade => {
                blows(THRUSTS, &|low, phase| Posture::thrusting(guard, low, phase));
                blows(SLASHES, &Posture::slashing);
            }
            Guard::Bow => {
                self.state(animator, RELOAD, seconds::RELOAD, &[], taking(Posture::reloading()));
                for (command, steps) in (AIM_LEVEL..).zip((0..=6).chain((-6..0).rev())) {
                    let aiming = Posture::aiming((15.0 * steps as f32).to_radians());
                    self.state(animator, command, seconds::AIM, &[], taking(aiming));
                }
            }
            Guard::Magic => {
                self.action(animator, WIND_UP, seconds::WIND_UP, &[], Posture::winding_up);
                for command in [CAST_BOLT, CAST_ON_SELF, CAST_ON_OTHER] {
                    let casting = |phase| Posture::casting(command == CAST_ON_SELF, phase);
                    self.state(animator, command, seconds::CAST, &[], casting);
                }
            }
        }
    }

    fn add_gestures(&mut self, animator: &mut Animator) {
        type Gesture = fn(f32) -> Posture;
        let gestures: [(u32, Gesture); 9] = [
            (WAVE, Posture::waving),
            (CHEER, Posture::cheering),
            (BOW_DEEP, Posture::bowing),
            (CLAP, Posture::clapping),
            (NOD, Posture::nodding),
            (POINT, Posture::pointing),
            (SHAKE_HEAD, Posture::shaking_head),
            (SHRUG, Posture::shrugging),
            (BIND, Posture::praying),
        ];
        gestures.into_iter().for_each(|(command, at)| self.action(animator, command, GESTURE_SECONDS, &[], at));
        self.action(animator, RECALL, seconds::RECALL, &[], Posture::praying);
    }
}

/// It serves the monsters too.
pub(super) fn combat_table() -> CombatTable {
    let mut manoeuvres = Vec::new();
    for (guard, stances) in GUARDS {
        let blows: &[_] = match guard {
            Guard::Fists => &[(PUNCH, UNARMED_BLOWS), (KICK, UNARMED_BLOWS)],
            Guard::Blade => &[(THRUST, THRUSTS), (SLASH, SLASHES)],
            _ => &[],
        };
        for (&stance, &(attack_type, motions)) in stances.iter().flat_map(|it| blows.iter().map(move |blow| (it, blow)))
        {
            let blow = |(height, motion)| Manoeuvre { stance, height, attack_type, least_skill: 0, motion };
            manoeuvres.extend((1..).zip(motions).map(blow));
        }
    }
    CombatTable { id: COMBAT_TABLE, manoeuvres }
}
