//! Holds the frame rate that the player names, by taking steps down from the player's settings and back.
//!
//! A step is seen, and may cost a hitch, so the controller is slow on purpose. It judges by medians, which single
//! hitches do not move. It goes back up only when what the step saved would fit with room to spare, and each time that
//! proves wrong it waits twice as long.

mod ladder;
#[cfg(test)]
mod tests;

use storm_settings::Graphics;

use self::ladder::{LADDER, Step};

/// Frames are averaged over this many milliseconds, and a verdict is the median of so many of those slices.
const SLICE: f32 = 250.0;
const SLICES: usize = 9;
/// Not judged: what follows a step, or a time that was not judged.
const SETTLING: f32 = 1000.0;
/// In shares of a frame's budget. The rate is missed past the first, and a step is taken back if the frame would then
/// be within the second.
const MISSED: f32 = 1.05;
const ROOMY: f32 = 0.85;
/// A late frame whose work is less than this share of the budget is waiting for something that no step would help.
const IDLE: f32 = 0.7;
const MOST_STEPS_AT_ONCE: usize = 3;
/// For how many milliseconds there must be room before a step is taken back, at first and at most.
const PATIENCE: [f32; 2] = [10_000.0, 320_000.0];
/// A miss within this many milliseconds of going up means that going up was a mistake.
const PROBATION: f32 = 120_000.0;
/// Mistakes are forgotten after so many milliseconds without a step up.
const FORGETTING: f32 = 3_600_000.0;
/// How much longer it waits to try, where vsync hides whether there is room, unless the last try went well.
const BLIND: f32 = 6.0;
/// What a step is believed to have divided a frame's time by. The scene may have changed while that was measured.
const GAINS: [f32; 2] = [1.05, 1.6];

/// The milliseconds of one frame, or the means of several.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// From one frame to the next, with all waiting.
    pub(super) interval: f32,
    pub(super) cpu: f32,
    pub(super) device: f32,
}

/// What keeps the rate down besides the work.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limit {
    None,
    /// So many frames a second.
    Cap(u32),
    /// Likewise, and the device's time may then include its wait for the screen.
    Vsync(u32),
}

pub(super) struct Holder {
    /// Places on the ladder in the order that they were taken, each with its gain.
    taken: Vec<(usize, f32)>,
    /// How many of the last of those have not been measured yet, and the work before them.
    unmeasured: Option<(usize, f32)>,
    sum: Frame,
    frames: f32,
    /// Oldest first. The last `filled` count.
    slices: [Frame; SLICES],
    filled: usize,
    settling: f32,
    /// For how long there has been room.
    calm: f32,
    patience: f32,
    probation: f32,
}

impl Default for Holder {
    fn default() -> Self {
        Self {
            taken: Vec::with_capacity(LADDER.len()),
            unmeasured: None,
            sum: Frame::default(),
            frames: 0.0,
            slices: Default::default(),
            filled: 0,
            settling: SETTLING,
            calm: 0.0,
            patience: PATIENCE[0],
            probation: 0.0,
        }
    }
}

impl Holder {
    /// What is to be drawn with.
    pub(super) fn lowered(&self, own: &Graphics) -> Graphics {
        ladder::lowered(own, self.steps())
    }

    fn steps(&self) -> impl Iterator<Item = Step> + Clone {
        self.taken.iter().map(|&(place, _)| LADDER[place])
    }

    /// Says what is held and what that has cost, if a rate is named.
    pub(super) fn describe(&self, own: &Graphics, limit: Limit) -> Option<String> {
        let (fps, changes) = (target(own, limit)?, ladder::differences(own, &self.lowered(own)));
        Some(format!("Holding {fps} fps: {}", if changes.is_empty() { "nothing lowered" } else { &changes }))
    }

    /// For a frame that says nothing of the settings' cost: one that loads, or is in the background.
    pub(super) fn skip(&mut self) {
        (self.sum, self.frames, self.filled, self.settling) = (Frame::default(), 0.0, 0, SETTLING);
    }

    /// Says whether [`Self::lowered`] has changed.
    pub(super) fn watch(&mut self, frame: Frame, own: &Graphics, limit: Limit) -> bool {
        let Some(fps) = target(own, limit) else { return false };
        let Some((usual, elapsed)) = self.verdict(frame) else { return false };
        self.probation -= elapsed;
        let (budget, busy) = (1e3 / fps as f32, usual.cpu.max(usual.device));
        let work = if limit == Limit::None { usual.interval } else { busy };
        if let Some((count, before)) = self.unmeasured.take() {
            let gain = (before / work).powf(1.0 / count as f32).clamp(GAINS[0], GAINS[1]);
            self.taken.iter_mut().rev().take(count).for_each(|step| step.1 = gain);
        }
        let before = self.taken.len();
        if usual.interval <= MISSED * budget {
            let is_blind = matches!(limit, Limit::Vsync(_)) && usual.device > ROOMY * usual.interval;
            self.climb(work / budget, is_blind, elapsed);
        } else if busy > IDLE * budget {
            self.descend(work / budget, usual.cpu > usual.device, own);
            self.unmeasured = (self.taken.len() > before).then(|| (self.taken.len() - before, work));
        }
        let has_changed = self.taken.len() != before;
        if has_changed {
            self.calm = 0.0;
            self.skip();
        }
        has_changed
    }

    /// At the end of a slice: the usual frame of late, and the slice's length.
    fn verdict(&mut self, frame: Frame) -> Option<(Frame, f32)> {
        if self.settling > 0.0 {
            self.settling -= frame.interval;
            return None;
        }
        let Self { sum, frames, slices, .. } = self;
        (sum.interval, sum.cpu, sum.device) =
            (sum.interval + frame.interval, sum.cpu + frame.cpu, sum.device + frame.device);
        *frames += 1.0;
        if sum.interval < SLICE {
            return None;
        }
        let (sum, frames) = (std::mem::take(sum), std::mem::take(frames));
        slices.rotate_left(1);
        slices[SLICES - 1] =
            Frame { interval: sum.interval / frames, cpu: sum.cpu / frames, device: sum.device / frames };
        self.filled = SLICES.min(self.filled + 1);
        let median = |part: fn(Frame) -> f32| *slices.map(part).select_nth_unstable_by(SLICES / 2, f32::total_cmp).1;
        let usual =
            Frame { interval: median(|it| it.interval), cpu: median(|it| it.cpu), device: median(|it| it.device) };
        (self.filled == SLICES).then_some((usual, sum.interval))
    }

    /// `load` is the frame's work in budgets.
    fn descend(&mut self, mut load: f32, is_cpu_bound: bool, own: &Graphics) {
        let before = self.taken.len();
        for (place, step) in LADDER.into_iter().enumerate() {
            let is_free = self.taken.iter().all(|taken| taken.0 != place);
            if is_free && (step.spares_cpu() || !is_cpu_bound) && step.changes(own, self.steps()) {
                self.taken.push((place, step.usual_gain()));
                load /= step.usual_gain();
                if load <= 1.0 || self.taken.len() == before + MOST_STEPS_AT_ONCE {
                    break;
                }
            }
        }
        self.calm = 0.0;
        if self.taken.len() > before && std::mem::take(&mut self.probation) > 0.0 {
            self.patience = PATIENCE[1].min(2.0 * self.patience);
        }
    }

    fn climb(&mut self, load: f32, is_blind: bool, elapsed: f32) {
        let loads = self.taken.iter().rev().scan(load, |load, step| {
            *load *= step.1;
            Some(*load)
        });
        let fitting = loads.take_while(|&load| load < ROOMY).count();
        self.calm = match fitting {
            _ if self.taken.is_empty() => 0.0,
            0 if is_blind => self.calm + if self.probation > 0.0 { elapsed } else { elapsed / BLIND },
            0 => 0.0,
            _ => self.calm + elapsed,
        };
        if self.calm >= self.patience {
            self.taken.truncate(self.taken.len() - fitting.max(1));
            self.probation = PROBATION;
        } else if self.probation < -FORGETTING {
            self.patience = PATIENCE[0];
        }
    }
}

/// No step could take the rate past its limit.
fn target(own: &Graphics, limit: Limit) -> Option<u32> {
    let most = match limit {
        Limit::None => u32::MAX,
        Limit::Cap(fps) | Limit::Vsync(fps) => fps,
    };
    (own.hold_rate > 0).then(|| own.hold_rate.min(most))
}
