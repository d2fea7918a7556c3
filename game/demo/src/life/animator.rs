//! Samples movements into animations.

use storm_dat::{AnimData, AnimFrame, Animation, AttackCone, Frame, HookKind, MotionData};
use ultraviolet::Vec3;

use super::{FRAME_RATE, HAS_HOOKS, hook, shifted};
use crate::command::{seconds, sound};
use crate::records::{Records, frame};

/// A hook, and the frame that has it.
pub(super) type Cue = (usize, HookKind);

pub(super) struct Animator<'a> {
    pub(super) records: &'a mut Records,
    pub(super) last_id: u32,
}

pub(super) fn frames_in(seconds: f32) -> usize {
    (seconds * FRAME_RATE).round() as usize
}

pub(super) fn sounding(frame: usize, sound_type: u32) -> Cue {
    (frame, HookKind::SoundTable { sound_type })
}

/// Servers time a blow by its attack hook.
pub(super) fn blow_cues(part_index: u32, height: f32) -> [Cue; 2] {
    let attack_cone =
        AttackCone { part_index, left_x: -0.5, left_y: 0.87, right_x: 0.5, right_y: 0.87, radius: 1.5, height };
    let lands = frames_in(seconds::BLOW) / 2;
    [sounding(lands - 5, sound::SWOOSH), (lands, HookKind::Attack { attack_cone })]
}

impl Animator<'_> {
    /// `moment` gives the parts' frames and the velocity at each phase. As in the game, all travel is in the root frames.
    pub(super) fn clip(
        &mut self,
        frames: usize,
        cues: &[Cue],
        moment: impl Fn(f32) -> (Vec<Frame>, Vec3),
    ) -> MotionData {
        let (poses, velocities): (Vec<_>, Vec<_>) =
            (0..frames).map(|index| moment(index as f32 / frames as f32)).unzip();
        let pose = |(index, frames)| AnimFrame {
            frames,
            hooks: cues.iter().filter(|cue| cue.0 == index).map(|cue| hook(cue.1.clone())).collect(),
        };
        let travels = velocities.iter().any(|&velocity| velocity != Vec3::zero());
        self.last_id += 1;
        self.records.add(&Animation {
            id: self.last_id,
            flags: if cues.is_empty() { 0 } else { HAS_HOOKS },
            num_parts: poses[0].len() as u32,
            pos_frames: travels
                .then(|| velocities.iter().map(|&velocity| frame(shifted(velocity / FRAME_RATE))).collect()),
            part_frames: poses.into_iter().enumerate().map(pose).collect(),
        });
        let whole = AnimData { anim_id: self.last_id, low_frame: 0, high_frame: -1, framerate: FRAME_RATE };
        MotionData { anims: vec![whole], ..MotionData::default() }
    }

    /// A clip that goes nowhere.
    pub(super) fn in_place(&mut self, seconds: f32, cues: &[Cue], pose: impl Fn(f32) -> Vec<Frame>) -> MotionData {
        self.clip(frames_in(seconds), cues, |phase| (pose(phase), Vec3::zero()))
    }

    /// A cycle of one pose, which costs nothing to play.
    pub(super) fn held(&mut self, pose: &[Frame]) -> MotionData {
        let mut clip = self.clip(1, &[], |_| (pose.into(), Vec3::zero()));
        clip.anims[0].framerate = 0.0;
        clip
    }
}
