//! What the device spent on a frame, from its queries.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use crate::commands::Recording;
use crate::device::{Gpu, Owned, create};
use crate::error::Result;
use crate::frame::{MOST_JOBS, Recorded};
use crate::passes::PASSES;

/// What the device spent on a frame, in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GpuTimes {
    passes: [f64; PASSES.len()],
    /// When the first pass began, by the host's clock.
    pub start: Option<Instant>,
    /// Runs of a fragment shader for each pixel. Counted only offscreen, on a device that can.
    pub overdraw: Option<f64>,
}

impl GpuTimes {
    /// All passes together.
    pub fn total(&self) -> f64 {
        self.passes.iter().sum()
    }

    /// Each pass by name, in order. One that had nothing to do took no time.
    pub fn passes(&self) -> [(&'static str, f64); PASSES.len()] {
        std::array::from_fn(|pass| (PASSES[pass].name.to_str().expect("the names are ASCII"), self.passes[pass]))
    }
}

/// A picture that has been given to the device.
#[derive(Clone, Copy)]
pub(crate) struct Submitted {
    pub(crate) at: Instant,
    pub(crate) recorded: Recorded,
    pub(crate) pixels: f64,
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

/// Timestamps at the start and after each pass that has any steps, and a count of fragments for each command buffer.
pub(crate) struct Stopwatch {
    stamps: Owned<vk::QueryPool>,
    fragments: Option<Owned<vk::QueryPool>>,
}

impl Stopwatch {
    /// A pass has the query with its own number, and the start has the one after those.
    const START: u32 = PASSES.len() as u32;
    const STAMPS: u32 = Self::START + 1;

    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let pool = |info: vk::QueryPoolCreateInfo<'_>| -> Result<_> {
            Ok(create!(gpu, create_query_pool, destroy_query_pool, &info))
        };
        let stamps = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(Self::STAMPS);
        let fragments = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PIPELINE_STATISTICS)
            .pipeline_statistics(vk::QueryPipelineStatisticFlags::FRAGMENT_SHADER_INVOCATIONS)
            .query_count(MOST_JOBS as u32);
        let counts = !gpu.has_window && gpu.about.features.pipeline_statistics_query == vk::TRUE;
        Ok(Self { stamps: pool(stamps)?, fragments: counts.then(|| pool(fragments)).transpose()? })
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

    /// Counts the fragments of the whole steps that `body` records for `job`. Nothing may be bound yet: Mesa 22's
    /// software driver crashes if a query begins with descriptors bound and no pipeline.
    pub(crate) fn count<R>(&self, to: Recording<'_>, job: usize, body: impl FnOnce() -> R) -> R {
        let Some(pool) = &self.fragments else { return body() };
        // SAFETY: outside rendering, and each job has a query of its own.
        unsafe {
            to.device.cmd_reset_query_pool(to.buffer, **pool, job as u32, 1);
            to.device.cmd_begin_query(to.buffer, **pool, job as u32, vk::QueryControlFlags::empty());
        }
        let outcome = body();
        // SAFETY: begun above, in this command buffer.
        unsafe { to.device.cmd_end_query(to.buffer, **pool, job as u32) };
        outcome
    }

    /// Once the frame's fence has been signalled.
    pub(crate) fn read(&self, frame: Submitted, clock: &mut DeviceClock) -> Result<GpuTimes> {
        let (gpu, flags) = (&self.stamps.gpu, vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        // SAFETY: the frame has finished, and wrote the queries that are asked for.
        let fetch = |pool: vk::QueryPool, first: u32, into: &mut [u64]| unsafe {
            gpu.raw.get_query_pool_results(pool, first, into, flags)
        };
        let stamp = |query: u32| {
            let mut tick = [0];
            fetch(*self.stamps, query, &mut tick).map(|()| tick[0])
        };
        let (Recorded { command_buffers, steps }, mut fragments) = (frame.recorded, [0; MOST_JOBS]);
        self.fragments.iter().try_for_each(|pool| fetch(**pool, 0, &mut fragments[..command_buffers]))?;

        let (valid, period) = (u64::MAX >> (64 - gpu.about.timestamp_bits), gpu.about.limits.timestamp_period);
        let span = |from: u64, to: u64| {
            Duration::from_nanos(((to.wrapping_sub(from) & valid) as f64 * f64::from(period)) as u64)
        };
        let start = stamp(Self::START)?;
        let (mut passes, mut end) = ([0.0; PASSES.len()], start);
        for pass in (0..PASSES.len()).filter(|&pass| steps[pass] > 0) {
            let before = std::mem::replace(&mut end, stamp(pass as u32)?);
            passes[pass] = span(before, end).as_secs_f64() * 1e3;
        }
        let latest = Instant::now().checked_sub(span(start, end)).unwrap_or(frame.at);
        Ok(GpuTimes {
            passes,
            start: Some(clock.start_of(start, |known| span(known, start), frame.at, latest)),
            overdraw: self.fragments.as_ref().map(|_| fragments.iter().sum::<u64>() as f64 / frame.pixels),
        })
    }
}
