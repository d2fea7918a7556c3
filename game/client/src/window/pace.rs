//! The clock, and the frame rate that is shown.

use std::time::{Duration, Instant};

use storm_render::GpuTimes;

/// Figures are averaged over this long, which is about as fast as they can be read.
const PERIOD: Duration = Duration::from_millis(500);

/// Means over the last period.
#[derive(Clone, Copy, Default)]
pub(super) struct Rates {
    pub(super) fps: f64,
    pub(super) cpu_ms: f64,
    pub(super) gpu_ms: f64,
}

pub(super) struct Pace {
    last_frame: Instant,
    period_start: Instant,
    frames: u32,
    sums: Rates,
    pub(super) rates: Rates,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self {
            last_frame: Instant::now(),
            period_start: Instant::now(),
            frames: 0,
            sums: Rates::default(),
            rates: Rates::default(),
        }
    }

    /// Starts a frame, and gives the seconds since the last.
    pub(super) fn tick(&mut self) -> f32 {
        let now = Instant::now();
        if now - self.period_start >= PERIOD && self.frames > 0 {
            let (frames, sums) = (f64::from(std::mem::take(&mut self.frames)), std::mem::take(&mut self.sums));
            let fps = frames / (now - std::mem::replace(&mut self.period_start, now)).as_secs_f64();
            self.rates = Rates { fps, cpu_ms: sums.cpu_ms / frames, gpu_ms: sums.gpu_ms / frames };
        }
        self.frames += 1;
        (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32()
    }

    pub(super) fn add_cpu(&mut self, time: Duration) {
        self.sums.cpu_ms += time.as_secs_f64() * 1e3;
    }

    pub(super) fn add_gpu(&mut self, times: GpuTimes) {
        self.sums.gpu_ms += times.total();
    }
}
