//! How the human stands and moves. A posture places the feet, and the legs bend to reach them, so they do not slide.

mod deeds;

use std::f32::consts::{PI, TAU};

use storm_dat::Frame;
use storm_geometry::Pose;
use ultraviolet::Vec3;

use super::skeleton::{HAT, HEAD, PARTS};
use super::turned;
use crate::noise::ramp;
use crate::records::frame;
use crate::shape::at;

pub(super) use deeds::Guard;

/// The length of a thigh, and of a shin.
const BONE: f32 = 0.44;
const ANKLE_HEIGHT: f32 = 0.08;
const HIP_HEIGHT: f32 = 0.955;
/// From the ankle to where the toes bend.
const BALL: Vec3 = at(0.0, 0.12, -0.06);
/// Left, then right.
const SIDES: [f32; 2] = [-1.0, 1.0];

/// Angles are in radians.
#[derive(Clone, Copy)]
pub(super) struct Posture {
    hips: Vec3,
    /// The forward lean of the chest, its twist to the left, and the head's turn to the left.
    trunk: Vec3,
    ankles: [Vec3; 2],
    /// How far each foot points down.
    tiptoe: [f32; 2],
    /// Each arm's swing forward, its spread outward, and the bend of its elbow.
    arms: [Vec3; 2],
    /// How far the right arm is turned about its own length.
    right_arm_twist: f32,
    /// How far each arm is turned towards the breastbone, and its wrist bent forward.
    grips: [Vec3; 2],
    /// The turn of hips and chest together, to the left.
    turn: f32,
    nod: f32,
    /// From 0, upright, to 1, flat on its back.
    fall: f32,
}

/// The figures of a way of moving on two feet.
pub(super) struct Gait {
    /// Metres covered in one cycle of two steps.
    pub(super) stride: Vec3,
    /// The part of the cycle that a foot spends on the ground.
    pub(super) duty: f32,
    pub(super) lift: f32,
    /// From 0, for a shuffle, through 1 for a walk to 2 for a run.
    pub(super) vigour: f32,
}

impl Posture {
    /// `phase` runs from 0 to 1 over a breath.
    pub(super) fn standing(phase: f32) -> Self {
        let (sway, breath) = ((TAU * phase).sin(), 0.5 - 0.5 * (TAU * phase).cos());
        Self {
            hips: at(0.008 * sway, 0.0, HIP_HEIGHT - 0.004 * breath),
            trunk: at(0.02 - 0.03 * breath, 0.02 * sway, 0.1 * sway),
            ankles: SIDES.map(|side| at(0.125 * side, -0.02 * side, ANKLE_HEIGHT)),
            tiptoe: [0.0; 2],
            arms: [at(-0.06, 0.12 + 0.02 * breath, 0.28); 2],
            right_arm_twist: 0.0,
            grips: [Vec3::zero(); 2],
            turn: 0.0,
            nod: 0.0,
            fall: 0.0,
        }
    }

    /// At phase 0 the left foot is in the middle of its stand, and the right one is passing it.
    pub(super) fn stepping(gait: &Gait, phase: f32) -> Self {
        let (running, walking) = ((gait.vigour - 1.0).max(0.0), gait.vigour.min(1.0));
        let (swing, spread) = ((TAU * phase).sin(), 0.5 - 0.5 * (2.0 * TAU * phase).cos());
        let feet = [0, 1].map(|foot| gait.foot(SIDES[foot], (phase + gait.duty / 2.0 + 0.5 * foot as f32).fract()));
        let arm = |side: f32| {
            let forward = -side * swing * (0.06 + 0.4 * walking + 0.25 * running);
            at(forward - 0.08 - 0.15 * running, 0.13, 0.3 + 0.15 * walking + running + 0.45 * forward)
        };
        // A walker is highest over the standing foot, and a runner in the air.
        let drop = 0.012 + 0.03 * gait.stride.x + walking * 0.065 * spread + running * (0.075 - 0.135 * spread);
        Self {
            hips: at(-0.012 * (TAU * phase).cos(), 0.0, HIP_HEIGHT - drop),
            trunk: at(0.02 + 0.05 * walking + 0.14 * running, -0.09 * gait.vigour * swing, 0.08 * gait.vigour * swing),
            ankles: feet.map(|foot| foot.0),
            tiptoe: feet.map(|foot| foot.1),
            arms: SIDES.map(arm),
            ..Self::standing(0.0)
        }
    }

    pub(super) fn falling(phase: f32) -> Self {
        let flail = (TAU * phase).sin();
        Self {
            trunk: at(0.12, 0.0, 0.0),
            ankles: [at(-0.14, 0.14 + 0.04 * flail, 0.3), at(0.14, -0.2 - 0.04 * flail, 0.24)],
            tiptoe: [0.4, 0.7],
            arms: SIDES.map(|side| at(0.2 + 0.15 * side * flail, 0.95 + 0.08 * flail, 0.6)),
            ..Self::standing(0.0)
        }
    }

    /// Raises the right hand, waves it three times and lowers it.
    pub(super) fn waving(phase: f32) -> Self {
        let rest = Self::standing(0.0);
        let arms = [rest.arms[0], at(0.25, 1.75, 1.15 + 0.4 * (4.0 * TAU * phase).sin())];
        let raised = Self { arms, right_arm_twist: PI / 2.0, trunk: at(-0.03, 0.08, -0.12), ..rest };
        rest.towards(&raised, ramp(0.0, 0.2, phase) * ramp(1.0, 0.8, phase))
    }

    pub(super) fn towards(&self, other: &Self, share: f32) -> Self {
        let blend = |from: Vec3, to: Vec3| from + (to - from) * share;
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            hips: blend(self.hips, other.hips),
            trunk: blend(self.trunk, other.trunk),
            ankles: [0, 1].map(|side| blend(self.ankles[side], other.ankles[side])),
            tiptoe: [0, 1].map(|side| mix(self.tiptoe[side], other.tiptoe[side])),
            arms: [0, 1].map(|side| blend(self.arms[side], other.arms[side])),
            right_arm_twist: mix(self.right_arm_twist, other.right_arm_twist),
            grips: [0, 1].map(|side| blend(self.grips[side], other.grips[side])),
            turn: mix(self.turn, other.turn),
            nod: mix(self.nod, other.nod),
            fall: mix(self.fall, other.fall),
        }
    }

    /// One for each of the Setup's parts.
    pub(super) fn frames(&self) -> Vec<Frame> {
        let hips = yaw(self.hips, self.turn - 0.6 * self.trunk.y);
        let chest =
            yaw(self.hips + at(0.0, 0.0, 0.11), self.turn + self.trunk.y).compose(&pitch(Vec3::zero(), -self.trunk.x));
        let head = chest
            .compose(&pitch(at(0.0, 0.0, 0.485), 0.7 * self.trunk.x))
            .compose(&yaw(Vec3::zero(), self.trunk.z))
            .compose(&pitch(Vec3::zero(), -self.nod));
        let (legs, arms) = ([0, 1].map(|side| self.leg(side, &hips)), [0, 1].map(|side| self.arm(side, &chest)));
        let mut poses = [&[hips][..], legs.as_flattened(), &[chest], arms.as_flattened(), &[head]].concat();
        poses.resize(PARTS, chest);
        poses[usize::from(HAT)] = poses[usize::from(HEAD)];
        let whole = pitch(at(0.0, 0.8, 0.13) * self.fall, PI / 2.0 * self.fall);
        poses.iter().map(|pose| frame(whole.compose(pose))).collect()
    }

    fn leg(&self, side: usize, hips: &Pose) -> [Pose; 4] {
        let hip = hips.apply(at(0.092 * SIDES[side], 0.0, 0.0));
        let reach = self.ankles[side] - hip;
        let bend = (reach.mag() / (2.0 * BONE)).min(1.0).acos();
        let forward = reach.y.atan2(reach.x.hypot(reach.z));
        let thigh = roll(hip, reach.x.atan2(-reach.z)).compose(&pitch(Vec3::zero(), forward + bend));
        let shin = thigh.compose(&pitch(at(0.0, 0.0, -BONE), -2.0 * bend));
        let foot = pitch(shin.apply(at(0.0, 0.0, -BONE)), -self.tiptoe[side]);
        // Toes that are on the ground stay flat.
        let flatness = ramp(0.08, 0.03, foot.apply(BALL).z);
        [thigh, shin, foot, foot.compose(&pitch(BALL, self.tiptoe[side].max(0.0) * flatness))]
    }

    fn arm(&self, side: usize, chest: &Pose) -> [Pose; 3] {
        let Vec3 { x: swing, y: spread, z: elbow } = self.arms[side];
        let Vec3 { x: across, y: wrist, .. } = self.grips[side];
        let socket = chest.compose(&yaw(at(0.215 * SIDES[side], -0.005, 0.395), across * SIDES[side]));
        let shoulder = socket.compose(&roll(Vec3::zero(), spread * SIDES[side]));
        let upper = shoulder
            .compose(&pitch(Vec3::zero(), swing))
            .compose(&yaw(Vec3::zero(), -self.right_arm_twist * side as f32));
        let forearm = upper.compose(&pitch(at(0.0, 0.0, -0.29), elbow));
        [upper, forearm, forearm.compose(&pitch(at(0.0, 0.0, -0.255), wrist))]
    }
}

impl Gait {
    /// An ankle's place and its foot's tilt, this far through the cycle from when it lands.
    fn foot(&self, side: f32, phase: f32) -> (Vec3, f32) {
        let (stand, flight) = ((phase / self.duty).min(1.0), ((phase - self.duty) / (1.0 - self.duty)).max(0.0));
        let along = (0.44 - stand + ramp(0.0, 1.0, flight)) * self.duty;
        let (push, landing) =
            (ramp(0.55, 1.0, stand) * ramp(0.7, 0.2, flight), ramp(0.2, 0.0, stand) + ramp(0.6, 1.0, flight));
        let tiptoe = self.vigour.min(1.2) * (0.75 * push - 0.22 * landing);
        // The foot rolls over its ball or its heel, which raises the ankle.
        let rolled = (-pitch(Vec3::zero(), -tiptoe).apply(BALL).z + BALL.z).max(-0.07 * tiptoe);
        let height = ANKLE_HEIGHT + rolled + self.lift * (PI * flight.powf(0.8)).sin().max(0.0);
        (self.stride * along + at(side * (0.1 + 0.18 * self.stride.x), 0.0, height), tiptoe)
    }
}

/// Swings what hangs down forward.
fn pitch(origin: Vec3, radians: f32) -> Pose {
    turned(origin, Vec3::unit_x(), radians)
}

/// Swings what hangs down to the right.
fn roll(origin: Vec3, radians: f32) -> Pose {
    turned(origin, -Vec3::unit_y(), radians)
}

fn yaw(origin: Vec3, radians: f32) -> Pose {
    turned(origin, Vec3::unit_z(), radians)
}
