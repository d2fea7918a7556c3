//! What the device spent on a frame, from its queries.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use crate::commands::Recording;
use crate::device::{Gpu, Owned, create};
use crate::error::Result;
use crate::passes::PASSES;
use crate::recorder::Recorded;

/// The passes, and then the painter: any scaling to the window, and the interface.
const TIMED: usize = PASSES.len() + 1;

/// What the device spent on a frame, in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GpuTimes {
    passes: [f64; TIMED],
    /// When the first pass began, by the host's clock.
    pub start: Option<Instant>,
}

impl GpuTimes {
    /// All passes together.
    pub fn total(&self) -> f64 {
        self.passes.iter().sum()
    }

    /// Each pass by name, in order. One that had nothing to do took no time.
    pub fn passes(&self) -> [(&'static str, f64); TIMED] {
        let name =
            |pass: usize| PASSES.get(pass).map_or("interface", |pass| pass.name.to_str().expect("the names are ASCII"));
        std::array::from_fn(|pass| (name(pass), self.passes[pass]))
    }
}

/// A picture that has been given to the device.
#[derive(Clone, Copy)]
pub(crate) struct Submitted {
    pub(crate) at: Instant,
    pub(crate) recorded: Recorded,
    pub(crate) samples: f64,
}

/// Places the device's ticks on the host's clock. A frame starts after it is submitted and ends before its fence is
/// seen; each one narrows the estimate by that, which also follows drift.
#[derive(Default)]
pub(crate) struct DeviceClock(Option<(u64, Instant)>);

impl DeviceClock {
    fn start_of(&mut self, tick: u64, since: impl Fn(u64) -> Duration, earliest: Instant, latest: Instant) -> Instant {
        let expected = self.0.and_then(|(known, at)| at.checked_add(since(known))).unwrap_or(earliest);
        self.0.insert((tick, expected.min(latest).max(earliest))).1
    }
}

pub(crate) fn ticks_between(gpu: &Gpu, from: u64, to: u64) -> Duration {
    let (valid, period) = (u64::MAX >> (64 - gpu.about.timestamp_bits), gpu.about.limits.timestamp_period);
    Duration::from_nanos(((to.wrapping_sub(from) & valid) as f64 * f64::from(period)) as u64)
}

/// Timestamps at the start, and after each pass that has any steps.
pub(crate) struct Stopwatch {
    stamps: Owned<vk::QueryPool>,
}

impl Stopwatch {
    /// A pass has the query with its own number, and the start has the one after those.
    const START: u32 = TIMED as u32;
    const STAMPS: u32 = Self::START + 1;

    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let stamps = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(Self::STAMPS);
        Ok(Self { stamps: create!(gpu, create_query_pool, destroy_query_pool, &stamps) })
    }

    /// Before the first pass.
    pub(crate) fn start(&self, to: Recording<'_>) {
        // SAFETY: outside rendering, and the frame that last used them has been read.
        unsafe { to.device.cmd_reset_query_pool(to.buffer, *self.stamps, 0, Self::STAMPS) };
        self.stamp(to, Self::START);
    }

    pub(crate) fn end_pass(&self, to: Recording<'_>, pass: usize) {
        self.stamp(to, pass as u32);
    }

    fn stamp(&self, to: Recording<'_>, query: u32) {
        // SAFETY: the start of the frame has reset them all, and each is written once.
        unsafe { to.device.cmd_write_timestamp2(to.buffer, vk::PipelineStageFlags2::ALL_COMMANDS, *self.stamps, query) }
    }

    /// Once the frame's fence has been signalled.
    pub(crate) fn read(&self, frame: Submitted, clock: &mut DeviceClock) -> Result<GpuTimes> {
        let (gpu, flags) = (&self.stamps.gpu, vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        let stamp = |query: u32| {
            let mut tick = [0];
            // SAFETY: the frame has finished, and wrote the queries that are asked for.
            unsafe { gpu.raw.get_query_pool_results(*self.stamps, query, &mut tick, flags) }.map(|()| tick[0])
        };
        let span = |from: u64, to: u64| ticks_between(gpu, from, to);
        let start = stamp(Self::START)?;
        let (mut passes, mut end) = ([0.0; TIMED], start);
        for pass in (0..TIMED)
            .filter(|&pass| frame.recorded.steps.get(pass).map_or(frame.recorded.is_painted, |&steps| steps > 0))
        {
            let before = std::mem::replace(&mut end, stamp(pass as u32)?);
            passes[pass] = span(before, end).as_secs_f64() * 1e3;
        }
        let latest = Instant::now().checked_sub(span(start, end)).unwrap_or(frame.at);
        Ok(GpuTimes { passes, start: Some(clock.start_of(start, |known| span(known, start), frame.at, latest)) })
    }
}
