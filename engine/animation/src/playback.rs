//! A play list: clips that play once, then one that loops.

use std::collections::VecDeque;
use std::sync::Arc;

use storm_dat::{AnimData, HookKind};
use storm_geometry::{Bounds, EPSILON, Pose};

use crate::Animation;
use crate::animation::blend;

/// Beyond this many clips waiting, the oldest are skipped.
const MOST_CLIPS: usize = 32;
/// Time beyond this many frames in one step is dropped, so no rate can stall the program.
const MOST_FRAMES_PER_STEP: usize = 1024;

/// A stretch of an animation.
#[derive(Clone)]
pub(crate) struct Clip {
    animation: Arc<Animation>,
    low: usize,
    high: usize,
    /// Frames a second; negative is backwards.
    rate: f32,
}

impl Clip {
    /// `None` if the animation has no frames.
    pub(crate) fn new(animation: Arc<Animation>, stretch: &AnimData) -> Option<Self> {
        let last = animation.frames().checked_sub(1)?;
        let low = usize::try_from(stretch.low_frame).unwrap_or(0).min(last);
        let high = usize::try_from(stretch.high_frame).unwrap_or(last).clamp(low, last);
        Some(Self { animation, low, high, rate: if stretch.framerate.is_finite() { stretch.framerate } else { 0.0 } })
    }
}

/// Why a clip is in the list.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It leads to this command's cycle, played backwards or not.
    Link(u16, bool),
    /// An action or a change of stance.
    Deed,
    Cycle,
}

struct Queued {
    clip: Clip,
    speed: f32,
    purpose: Purpose,
}

impl Queued {
    fn rate(&self) -> f32 {
        self.clip.rate * self.speed
    }

    fn last_step(&self) -> usize {
        self.clip.high - self.clip.low
    }

    /// The frame that is shown `step` frames after the clip's start.
    fn frame(&self, step: usize) -> usize {
        if self.rate() < 0.0 { self.clip.high - step } else { self.clip.low + step }
    }

    /// How `share` of a step moves the object. The original moves it a whole frame at a time, and going forwards
    /// takes the first frame twice and the last never; a clip's total here is the same.
    fn root_motion(&self, step: usize, share: f32) -> Option<Pose> {
        let is_backwards = self.rate() < 0.0;
        let frame = if step == self.last_step() { self.clip.low } else { self.frame(step) };
        let part = blend(&Pose::default(), self.clip.animation.root(frame)?, share);
        let undone = || Pose { origin: part.undo(Default::default()), rotation: part.rotation.reversed() };
        Some(if is_backwards { undone() } else { part })
    }
}

pub(crate) struct Playback {
    /// The first is playing, and the last loops.
    clips: VecDeque<Queued>,
    step: usize,
    /// How much of that step has passed.
    share: f32,
}

impl Playback {
    pub(crate) fn new() -> Self {
        Self { clips: VecDeque::with_capacity(MOST_CLIPS), step: 0, share: 0.0 }
    }

    pub(crate) fn append(&mut self, clips: &[Clip], speed: f32, purpose: Purpose) {
        for clip in clips {
            if self.clips.len() == MOST_CLIPS {
                self.skip();
            }
            self.clips.push_back(Queued { clip: clip.clone(), speed, purpose });
        }
    }

    fn skip(&mut self) {
        self.clips.pop_front();
        (self.step, self.share) = (0, 0.0);
    }

    /// Goes straight to the loop.
    pub(crate) fn skip_to_loop(&mut self) {
        while self.clips.len() > 1 {
            self.skip();
        }
    }

    /// Makes way for another cycle.
    pub(crate) fn drop_loop(&mut self) {
        self.clips.pop_back();
        if self.clips.is_empty() {
            (self.step, self.share) = (0, 0.0);
        }
    }

    /// If a link with this purpose is still to finish, with no deed after it, drops what follows it. Without this,
    /// tapping a key would queue starts and stops faster than they play.
    pub(crate) fn return_to(&mut self, link: Purpose) -> bool {
        let since_deed = self.clips.iter().rev().take_while(|queued| queued.purpose != Purpose::Deed);
        let later = since_deed.into_iter().position(|queued| queued.purpose == link);
        later.inspect(|later| self.clips.truncate(self.clips.len() - later)).is_some()
    }

    /// `speed` has the sign of the old one.
    pub(crate) fn set_loop_speed(&mut self, speed: f32) {
        if let Some(last) = self.clips.back_mut().filter(|last| last.purpose == Purpose::Cycle) {
            last.speed = speed;
        }
    }

    #[inline]
    pub(crate) fn playing(&self) -> &[impl Sized] {
        self.clips.as_slices().0
    }

    pub(crate) fn is_before_cycle(&self) -> bool {
        self.clips.len() > 1 && self.clips[0].purpose != Purpose::Cycle
    }

    pub(crate) fn is_still(&self) -> bool {
        self.clips.len() <= 1 && self.clips.front().is_none_or(|only| only.rate().abs() < EPSILON)
    }

    /// Returns the root motion.
    pub(crate) fn advance(&mut self, mut seconds: f32, mut fire: impl FnMut(&HookKind)) -> Pose {
        let mut moved = Pose::default();
        for _ in 0..MOST_FRAMES_PER_STEP {
            let Some(playing) = self.clips.front() else { break };
            let (rate, is_loop) = (playing.rate(), self.clips.len() == 1);
            if rate.abs() < EPSILON {
                if is_loop {
                    break;
                }
                // It would never end.
                self.skip();
                continue;
            }
            let (wanted, left) = (seconds * rate.abs(), 1.0 - self.share);
            if let Some(part) = playing.root_motion(self.step, wanted.min(left)) {
                moved = moved.compose(&part);
            }
            if wanted < left {
                self.share += wanted;
                break;
            }
            (seconds, self.share) = ((seconds - left / rate.abs()).max(0.0), 0.0);
            if self.step < playing.last_step() {
                playing.clip.animation.hooks(playing.frame(self.step), rate.signum() as i32).for_each(&mut fire);
                self.step += 1;
            } else if is_loop {
                self.step = 0;
            } else {
                self.skip();
            }
        }
        moved
    }

    /// The frame being shown, the one after it, and how far it is between them.
    pub(crate) fn frames(&self) -> (&[Pose], &[Pose], f32) {
        let Some(playing) = self.clips.front() else { return (&[], &[], 0.0) };
        let (next, step) = match self.step < playing.last_step() {
            true => (playing, self.step + 1),
            false => (self.clips.get(1).unwrap_or(playing), 0),
        };
        let from = playing.clip.animation.poses(playing.frame(self.step));
        (from, next.clip.animation.poses(next.frame(step)), self.share)
    }

    /// Round the parts' origins in this clip and the next.
    pub(crate) fn bounds(&self) -> Bounds {
        self.clips.iter().take(2).fold(Bounds::EMPTY, |all, queued| all.union(&queued.clip.animation.bounds()))
    }
}
