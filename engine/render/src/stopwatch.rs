//! What the device spent on a frame, from its queries.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use crate::commands::Recording;
use crate::device::{Gpu, Owned, create};
use crate::error::Result;
use crate::frame::MOST_JOBS;

/// What the device spent on a frame, in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GpuTimes {
    /// The viewer's own layer.
    pub first_layer: f64,
    /// All layers behind doorways.
    pub deeper_layers: f64,
    /// Sealing, blending and resolving.
    pub blending: f64,
    /// When the first pass began, by the host's clock.
    pub start: Option<Instant>,
    /// Runs of a fragment shader for each pixel. Counted only offscreen, on a device that can.
    pub overdraw: Option<f64>,
}

impl GpuTimes {
    /// All passes together.
    pub fn total(&self) -> f64 {
        self.first_layer + self.deeper_layers + self.blending
    }

    /// Each pass by name, in order.
    pub fn passes(&self) -> [(&'static str, f64); 3] {
        [("first layer", self.first_layer), ("deeper layers", self.deeper_layers), ("blending", self.blending)]
    }
}

/// A picture that has been given to the device.
#[derive(Clone, Copy)]
pub(crate) struct Submitted {
    pub(crate) at: Instant,
    pub(crate) command_buffers: usize,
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

/// Timestamps at the start and after each part of [`GpuTimes`], and a count of fragments for each command buffer.
pub(crate) struct Stopwatch {
    stamps: Owned<vk::QueryPool>,
    fragments: Option<Owned<vk::QueryPool>>,
}

impl Stopwatch {
    const STAMPS: u32 = 4;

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

    pub(crate) fn stamp(&self, to: Recording<'_>, index: u32) {
        // SAFETY: outside rendering; the first stamp of a frame resets them all, and each is written once.
        unsafe {
            if index == 0 {
                to.device.cmd_reset_query_pool(to.buffer, *self.stamps, 0, Self::STAMPS);
            }
            to.device.cmd_write_timestamp2(to.buffer, vk::PipelineStageFlags2::ALL_COMMANDS, *self.stamps, index);
        }
    }

    /// Counts the fragments of the whole passes that `body` records for `job`. Nothing may be bound yet: Mesa 22's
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
        // SAFETY: the frame has finished, and wrote as many queries as are asked for.
        let fetch =
            |pool: vk::QueryPool, into: &mut [u64]| unsafe { gpu.raw.get_query_pool_results(pool, 0, into, flags) };
        let (mut stamps, mut fragments) = ([0; Self::STAMPS as usize], [0; MOST_JOBS]);
        fetch(*self.stamps, &mut stamps)?;
        self.fragments.iter().try_for_each(|pool| fetch(**pool, &mut fragments[..frame.command_buffers]))?;

        let (valid, period) = (u64::MAX >> (64 - gpu.about.timestamp_bits), gpu.about.limits.timestamp_period);
        let span = |from: u64, to: u64| {
            Duration::from_nanos(((to.wrapping_sub(from) & valid) as f64 * f64::from(period)) as u64)
        };
        let [first_layer, deeper_layers, blending] =
            [0, 1, 2].map(|part| span(stamps[part], stamps[part + 1]).as_secs_f64() * 1e3);
        let latest = Instant::now().checked_sub(span(stamps[0], stamps[3])).unwrap_or(frame.at);
        Ok(GpuTimes {
            first_layer,
            deeper_layers,
            blending,
            start: Some(clock.start_of(stamps[0], |known| span(known, stamps[0]), frame.at, latest)),
            overdraw: self.fragments.as_ref().map(|_| fragments.iter().sum::<u64>() as f64 / frame.pixels),
        })
    }
}
