//! The clock: the frame cap, and the times that are shown.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use storm_render::GpuTimes;

use super::hold::Frame;
use crate::trace;

/// Figures are averaged over this long, which is about as fast as they can be read.
const PERIOD: Duration = Duration::from_millis(500);
/// Past this, the oldest is dropped.
const REMEMBERED_FRAMES: usize = 4096;

/// Milliseconds by name.
pub(super) type Times = Vec<(&'static str, f64)>;

/// Means over the last period.
#[derive(Default)]
pub(super) struct Rates {
    pub(super) fps: f64,
    pub(super) cpu_ms: f64,
    /// From when a frame read its input until it was both drawn and handed to the driver to present.
    pub(super) latency_ms: f64,
    pub(super) jobs: Times,
    pub(super) passes: Times,
}

pub(super) struct Pace {
    last_frame: Instant,
    period_start: Instant,
    due: Instant,
    frames: u32,
    sums: Rates,
    pub(super) rates: Rates,
    /// The milliseconds from each frame to the next, oldest first.
    pub(super) history: VecDeque<f32>,
    /// The latest of each time that is known.
    pub(super) last: Frame,
    /// When the frame before the last, and the last, read its input and had been presented.
    spans: [[Instant; 2]; 2],
    /// For the cap, before this frame.
    slept: Duration,
}

fn add(sums: &mut Times, times: impl IntoIterator<Item = (&'static str, f64)>) {
    for (index, (name, milliseconds)) in times.into_iter().enumerate() {
        match sums.get_mut(index) {
            Some(sum) => sum.1 += milliseconds,
            None => sums.push((name, milliseconds)),
        }
    }
}

/// Counting from when the last frame was due keeps the rate exact; a late frame is not made up for with a burst.
fn next_due(last: Instant, now: Instant, fps: u32) -> Instant {
    (last + Duration::from_secs(1) / fps).max(now)
}

/// The call that presents returns long before a busy device has drawn the frame.
fn latency([read, presented]: [Instant; 2], drawn: Option<Instant>) -> Duration {
    drawn.map_or(presented, |drawn| drawn.max(presented)) - read
}

impl Pace {
    pub(super) fn new() -> Self {
        let (now, history) = (Instant::now(), VecDeque::with_capacity(REMEMBERED_FRAMES));
        let (sums, rates) = Default::default();
        Self {
            last_frame: now,
            period_start: now,
            due: now,
            frames: 0,
            sums,
            rates,
            history,
            last: Frame::default(),
            spans: [[now; 2]; 2],
            slept: Duration::ZERO,
        }
    }

    /// Starts a frame, and gives the seconds since the last.
    pub(super) fn tick(&mut self) -> f32 {
        let now = Instant::now();
        if now - self.period_start >= PERIOD && self.frames > 0 {
            let frames = f64::from(std::mem::take(&mut self.frames));
            let (rates, sums) = (&mut self.rates, &mut self.sums);
            rates.fps = frames / (now - std::mem::replace(&mut self.period_start, now)).as_secs_f64();
            rates.cpu_ms = std::mem::take(&mut sums.cpu_ms) / frames;
            rates.latency_ms = std::mem::take(&mut sums.latency_ms) / frames;
            for (means, sums) in [(&mut rates.jobs, &mut sums.jobs), (&mut rates.passes, &mut sums.passes)] {
                means.clear();
                means.extend(sums.drain(..).map(|(name, sum)| (name, sum / frames)));
            }
        }
        self.frames += 1;
        let seconds = (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32();
        self.history.drain(..usize::from(self.history.len() == REMEMBERED_FRAMES));
        self.history.push_back(seconds * 1e3);
        self.last.interval = seconds * 1e3;
        seconds
    }

    /// Sleeps, and spins for the last moment, until the next frame is due.
    pub(super) fn keep_to(&mut self, fps: Option<u32>) {
        self.slept = Duration::ZERO;
        if let Some(fps) = fps {
            let _waiting = trace::job("wait for the frame cap");
            self.due = next_due(self.due, Instant::now(), fps);
            self.slept = self.due.saturating_duration_since(Instant::now());
            spin_sleep::sleep_until(self.due);
        }
    }

    pub(super) fn add_cpu(&mut self, time: Duration, jobs: impl Iterator<Item = (&'static str, Duration)>) {
        self.sums.cpu_ms += time.as_secs_f64() * 1e3;
        self.last.cpu = time.as_secs_f32() * 1e3;
        add(&mut self.sums.jobs, jobs.map(|(name, time)| (name, time.as_secs_f64() * 1e3)));
    }

    /// The frame has been handed to the driver.
    pub(super) fn presented(&mut self) {
        self.spans = [self.spans[1], [self.last_frame, Instant::now()]];
    }

    /// Two frames are in flight, so these are the times of the one before the last. Some devices have no clock.
    pub(super) fn add_gpu(&mut self, times: Option<GpuTimes>) {
        let drawn = times.and_then(|times| Some(times.start? + Duration::from_secs_f64(times.total() / 1e3)));
        self.sums.latency_ms += latency(self.spans[0], drawn).as_secs_f64() * 1e3;
        let awake = self.last.interval - self.slept.as_secs_f32() * 1e3;
        self.last.device = times.map_or(awake, |times| times.total() as f32);
        add(&mut self.sums.passes, times.iter().flat_map(GpuTimes::passes));
    }

    /// The frame rate of the slowest hundredth of the remembered frames.
    pub(super) fn low_fps(&self) -> f32 {
        let mut times = Vec::from(self.history.clone());
        times.sort_unstable_by(|a, b| b.total_cmp(a));
        times.truncate(times.len().div_ceil(100));
        1e3 * times.len() as f32 / times.iter().sum::<f32>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cap_keeps_its_rate_whatever_a_frame_takes_and_does_not_catch_up_after_a_stall() {
        let (start, at) = (Instant::now(), Duration::from_millis);
        assert_eq!(next_due(start, start + at(1), 100), start + at(10));
        assert_eq!(next_due(start + at(10), start + at(19), 100), start + at(20));
        assert_eq!(next_due(start + at(20), start + at(500), 100), start + at(500));
    }

    #[test]
    fn latency_ends_when_the_frame_is_both_drawn_and_presented() {
        let start = Instant::now();
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let ends = [None, Some(at(2)), Some(at(30))];
        assert_eq!(ends.map(|drawn| latency([at(1), at(4)], drawn).as_millis()), [3, 3, 29]);
    }

    #[test]
    fn the_low_is_the_rate_of_the_slowest_hundredth() {
        let mut pace = Pace::new();
        pace.history.extend([1.0; 99].into_iter().chain([30.0, 10.0]).chain([2.0; 99]));
        assert_eq!(pace.low_fps(), 50.0);
    }
}
