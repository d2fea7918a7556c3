//! How the human stands on guard, fights, casts, falls and gestures.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::{ANKLE_HEIGHT, Posture};
use crate::noise::ramp;
use crate::shape::at;

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// What the arms are ready for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::life) enum Guard {
    None,
    Fists,
    Blade,
    Bow,
    Magic,
}

/// Eases from `rest` through each posture at its phase, and back.
fn through(rest: Posture, keys: &[(f32, Posture)], phase: f32) -> Posture {
    let keys = [&[(0.0, rest)], keys, &[(1.0, rest)]].concat();
    let pair = keys.windows(2).find(|pair| phase <= pair[1].0).unwrap_or(&keys[keys.len() - 2..]);
    pair[0].1.towards(&pair[1].1, ramp(pair[0].0, pair[1].0, phase))
}

impl Posture {
    /// The arm's turn towards the breastbone, its swing forward, the elbow's bend, and how far above level the hand's
    /// front points. A blade rises 0.6 more.
    fn with_arm(mut self, side: usize, [across, swing, elbow, aim]: [f32; 4]) -> Self {
        (self.arms[side], self.grips[side]) = (at(swing, 0.14, elbow), at(across, aim - swing - elbow, 0.0));
        self
    }

    fn with_arms(self, arm: [f32; 4]) -> Self {
        self.with_arm(LEFT, arm).with_arm(RIGHT, arm)
    }

    /// Turned to the left, leaning forward and sunk by so many metres. The head keeps looking ahead.
    fn with_body(self, turn: f32, lean: f32, sunk: f32) -> Self {
        let hips = at(0.0, 0.25 * lean, super::HIP_HEIGHT - sunk);
        Self { turn, hips, trunk: at(lean, 0.0, -0.85 * turn), ..self }
    }

    fn with_head(self, turn: f32, nod: f32) -> Self {
        Self { trunk: at(self.trunk.x, self.trunk.y, turn), nod, ..self }
    }

    /// With the arms of `guard`, whatever the legs do.
    pub(in crate::life) fn holding(self, guard: Guard) -> Self {
        match guard {
            Guard::None => self,
            Guard::Fists => self.with_arm(LEFT, [0.1, 0.7, 1.8, 2.5]).with_arm(RIGHT, [0.5, 0.4, 2.1, 2.5]),
            Guard::Blade => self.with_arm(LEFT, [0.7, 0.4, 1.3, 1.7]).with_arm(RIGHT, [0.1, 0.25, 1.1, 0.5]),
            Guard::Bow => self.with_arm(LEFT, [0.0, 0.5, 0.6, 1.0]).with_arm(RIGHT, [0.6, 0.1, 1.3, -0.3]),
            Guard::Magic => self.with_arm(LEFT, [0.2, 0.3, 1.3, 2.2]).with_arm(RIGHT, [0.1, 0.3, 1.1, 0.6]),
        }
    }

    /// `phase` runs over a breath.
    pub(in crate::life) fn on_guard(guard: Guard, phase: f32) -> Self {
        let (turn, lean, sunk) = match guard {
            Guard::None => return Self::standing(phase),
            Guard::Fists | Guard::Blade => (-0.3, 0.14, 0.07),
            Guard::Bow => (-0.5, 0.04, 0.04),
            Guard::Magic => (-0.1, 0.0, 0.035),
        };
        let ankles = [at(-0.16, 0.2, ANKLE_HEIGHT), at(0.19, -0.19, ANKLE_HEIGHT)];
        let bob = 0.012 * (2.0 * TAU * phase).sin();
        Self { ankles, ..Self::standing(0.0) }.with_body(turn, lean + bob, sunk + bob).holding(guard)
    }

    /// `low` is 0 for a high blow, 1 for a middle one and 2 for a low one. It lands at phase 0.5.
    pub(in crate::life) fn slashing(low: f32, phase: f32) -> Self {
        let (rest, sunk) = (Self::on_guard(Guard::Blade, 0.0), 0.08 + 0.08 * low);
        let raised = rest.with_body(-0.8, -0.05, 0.05).with_arm(RIGHT, [-0.5, 2.2 - 0.5 * low, 1.1, 2.0 - 0.3 * low]);
        let struck = rest
            .with_body(0.35, 0.2 + 0.12 * low, sunk)
            .with_arm(RIGHT, [-0.2, 1.8 - 0.35 * low, 0.2, 0.2 - 0.3 * low]);
        let spent = rest.with_body(0.7, 0.3 + 0.1 * low, sunk).with_arm(RIGHT, [0.6, 1.1 - 0.2 * low, 0.3, -0.7]);
        through(rest, &[(0.32, raised), (0.5, struck), (0.64, spent)], phase)
    }

    /// With the point of a blade, or with a fist.
    pub(in crate::life) fn thrusting(guard: Guard, low: f32, phase: f32) -> Self {
        let (rest, rise) = (Self::on_guard(guard, 0.0), 0.3 - 0.3 * low);
        let aim = if guard == Guard::Fists { FRAC_PI_2 } else { -0.5 };
        let drawn = rest.with_body(-0.8, 0.0, 0.07).with_arm(RIGHT, [0.6, -0.6, 2.0, aim]);
        let struck = rest.with_body(0.6, 0.3 + 0.1 * low, 0.1 + 0.08 * low);
        let struck = struck.with_arm(RIGHT, [-0.45, 1.8 + rise, 0.08, aim + 0.3 + rise]);
        through(rest, &[(0.33, drawn), (0.5, struck), (0.6, struck)], phase)
    }

    /// With the string drawn, so far above level.
    pub(in crate::life) fn aiming(rise: f32) -> Self {
        let side_on = Self::on_guard(Guard::Bow, 0.0).with_body(-1.15, 0.0, 0.04);
        let bow_arm = FRAC_PI_2 + rise;
        side_on.with_arm(LEFT, [-1.05, bow_arm, 0.0, bow_arm]).with_arm(RIGHT, [1.25, 0.9 + rise, 1.9, rise])
    }

    /// Reaching for the quiver.
    pub(in crate::life) fn reloading() -> Self {
        Self::on_guard(Guard::Bow, 0.0).with_arm(RIGHT, [0.1, 2.3, 2.1, 3.0])
    }

    /// The hands circle each other and rise.
    pub(in crate::life) fn winding_up(phase: f32) -> Self {
        let (rest, whirl) = (Self::on_guard(Guard::Magic, 0.0), 0.35 * (2.0 * TAU * phase).sin());
        let whirling = rest.with_body(0.0, -0.05, 0.05).with_arm(LEFT, [0.5, 0.9 + whirl, 1.2, 2.0]);
        rest.towards(
            &whirling.with_arm(RIGHT, [0.5, 0.9 - whirl, 1.2, 0.8]),
            ramp(0.0, 0.2, phase) * ramp(1.0, 0.8, phase),
        )
    }

    /// From the guard to where the spell leaves the hands: at the caster, or ahead.
    pub(in crate::life) fn casting(is_on_self: bool, phase: f32) -> Self {
        let rest = Self::on_guard(Guard::Magic, 0.0);
        let (gathered, released) = if is_on_self {
            (
                rest.with_body(0.0, -0.15, 0.02).with_arms([-0.9, 2.2, 0.4, 1.2]),
                rest.with_arms([1.0, 0.6, 1.7, 1.0]).with_head(0.0, 0.4),
            )
        } else {
            let gathered = rest.with_body(-0.6, -0.12, 0.04).with_arms([0.0, 2.0, 1.4, 1.6]);
            (
                gathered,
                rest.with_body(0.1, 0.25, 0.11)
                    .with_arm(LEFT, [0.3, 1.6, 0.15, 2.8])
                    .with_arm(RIGHT, [0.1, 1.7, 0.1, 0.0]),
            )
        };
        through(rest, &[(0.6, gathered), (0.92, released), (1.0, released)], phase)
    }

    pub(in crate::life) fn flinching(guard: Guard, phase: f32) -> Self {
        let rest = Self::on_guard(guard, 0.0);
        through(rest, &[(0.3, rest.with_body(rest.turn - 0.25, -0.25, 0.08).with_head(0.5, -0.3))], phase)
    }

    /// The knees give way, and it falls on its back.
    pub(in crate::life) fn dying(guard: Guard, phase: f32) -> Self {
        let rest = Self::on_guard(guard, 0.0);
        let reeling = rest.with_body(0.2, -0.3, 0.05).with_arms([-0.6, 1.2, 0.8, 1.5]).with_head(0.0, -0.4);
        let sinking = Self { fall: 0.3, ..rest.with_body(0.1, 0.3, 0.38).with_arms([0.0, 0.7, 0.5, 0.8]) };
        let lying = Self {
            fall: 1.0,
            ankles: [at(-0.25, 0.0, 0.12), at(0.16, -0.02, 0.2)],
            arms: [at(-0.05, 0.9, 0.1), at(-0.05, 0.45, 0.15)],
            grips: [at(0.0, -1.4, 0.0), at(0.0, -2.2, 0.0)],
            ..Self::standing(0.0).with_head(0.8, 0.0)
        };
        through(rest, &[(0.2, reeling), (0.55, sinking), (0.88, lying), (1.0, lying)], phase)
    }

    pub(in crate::life) fn stooping(guard: Guard) -> Self {
        Self::on_guard(guard, 0.0).with_body(0.2, 1.0, 0.38).with_arm(RIGHT, [0.1, 1.3, 0.2, 0.6])
    }

    /// With a hand at the mouth.
    pub(in crate::life) fn supping(guard: Guard) -> Self {
        Self::on_guard(guard, 0.0).with_arm(LEFT, [0.75, 1.0, 2.0, 3.0]).with_head(0.0, -0.25)
    }

    /// Takes up `held` for most of the time.
    fn gesturing(held: Self, phase: f32) -> Self {
        Self::standing(0.0).towards(&held, ramp(0.0, 0.22, phase) * ramp(1.0, 0.78, phase))
    }

    /// Arms spread to the sky.
    pub(in crate::life) fn praying(phase: f32) -> Self {
        Self::gesturing(
            Self::standing(0.0).with_body(0.0, -0.15, 0.0).with_arms([-0.9, 2.2, 0.3, 1.2]).with_head(0.0, -0.4),
            phase,
        )
    }

    pub(in crate::life) fn cheering(phase: f32) -> Self {
        let pump = (3.0 * TAU * phase).sin();
        let held = Self::standing(0.0).with_body(0.0, -0.1, 0.03 + 0.03 * pump);
        Self::gesturing(held.with_arms([-0.5, 2.6 - 0.25 * pump, 0.4 + 0.4 * pump, 1.5]), phase)
    }

    pub(in crate::life) fn bowing(phase: f32) -> Self {
        let bent = Self { hips: at(0.0, -0.12, 0.93), ..Self::standing(0.0).with_body(0.0, 1.0, 0.0) };
        Self::gesturing(bent.with_arm(RIGHT, [1.2, 0.3, 1.5, 1.8]).with_head(0.0, 0.8), phase)
    }

    pub(in crate::life) fn clapping(phase: f32) -> Self {
        Self::gesturing(Self::standing(0.0).with_arms([0.5 + 0.22 * (6.0 * TAU * phase).sin(), 0.5, 1.4, 1.9]), phase)
    }

    pub(in crate::life) fn nodding(phase: f32) -> Self {
        Self::gesturing(Self::standing(0.0).with_head(0.0, 0.2 + 0.3 * (3.0 * TAU * phase).sin()), phase)
    }

    pub(in crate::life) fn shaking_head(phase: f32) -> Self {
        Self::gesturing(Self::standing(0.0).with_head(0.6 * (3.0 * TAU * phase).sin(), 0.1), phase)
    }

    pub(in crate::life) fn pointing(phase: f32) -> Self {
        Self::gesturing(Self::standing(0.0).with_body(0.3, 0.0, 0.0).with_arm(RIGHT, [-0.2, 1.6, 0.05, 1.6]), phase)
    }

    pub(in crate::life) fn shrugging(phase: f32) -> Self {
        Self::gesturing(Self::standing(0.0).with_arms([-0.8, 0.0, 1.7, 2.0]).with_head(0.25, -0.15), phase)
    }
}
