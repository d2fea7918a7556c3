//! What one scene's frames add up to.

use serde::Serialize;
use storm_frame::{Engine, Shot};
use storm_render::{DeviceReport, PresentMode};

use super::limit::{Limit, Load};
use super::samples::{self, NamedTimes, Sample, Shown, spread};
use crate::percentiles::Percentiles;

/// What only some scenes measure.
#[derive(Default, Serialize)]
pub(super) struct Streaming {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) still_cpu_ms: Option<Percentiles>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) arrival_ms: Option<Percentiles>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rss_mb_by_quarter: Option<Vec<f64>>,
}

/// What every scene's frames add up to. Counts are medians.
#[derive(Serialize)]
pub(super) struct Figures {
    pub(super) cpu_ms: Percentiles,
    pub(super) gpu_ms: Option<Percentiles>,
    pub(super) allocations_per_frame: Option<f64>,
    steady_frames: usize,
    pub(super) draw_commands: u64,
    pub(super) draws: u64,
    written_kb: u64,
    pub(super) vertex_runs: Option<u64>,
    pub(super) instances: u64,
    pub(super) triangles: u64,
    pub(super) overdraw: Option<f64>,
    flood_steps: u64,
    pub(super) late_landblocks: usize,
    pub(super) streaming_ms: Percentiles,
    pub(super) jobs_ms: NamedTimes,
    pub(super) passes_ms: NamedTimes,
    pub(super) kinds_ms: NamedTimes,
    pub(super) overdraw_by_kind: NamedTimes,
}

impl Figures {
    pub(super) fn of(samples: &[Sample]) -> Self {
        let time = |time: fn(&Sample) -> f64| Percentiles::of(samples.iter().map(time).collect());
        let count = |count: fn(&Sample) -> f64| time(count).p50 as u64;
        let steady: Vec<u64> = samples.iter().filter(|it| it.is_steady).map(|it| it.allocations).collect();
        Self {
            cpu_ms: time(|it| it.cpu_ms),
            gpu_ms: spread(samples, |it| Some(it.gpu?.total())),
            allocations_per_frame: (!steady.is_empty())
                .then(|| steady.iter().sum::<u64>() as f64 / steady.len() as f64),
            steady_frames: steady.len(),
            draw_commands: count(|it| it.draw_commands.into()),
            instances: count(|it| it.instances as f64),
            triangles: count(|it| it.triangles as f64),
            draws: count(|it| it.draws as f64),
            written_kb: count(|it| it.written_kb as f64),
            vertex_runs: spread(samples, |it| Some(it.census.vertex_runs? as f64)).map(|runs| runs.p50 as u64),
            overdraw: spread(samples, |it| it.census.overdraw()).map(|overdraw| overdraw.p50),
            flood_steps: count(|it| it.flood_steps.into()),
            late_landblocks: samples.iter().map(|it| it.late_landblocks).sum(),
            streaming_ms: time(Sample::streaming_ms),
            jobs_ms: samples::jobs(samples),
            passes_ms: samples::passes(samples),
            kinds_ms: samples::by_kind(samples, |census| census.kinds_ms),
            overdraw_by_kind: samples::by_kind(samples, |census| census.overdraw_by_kind),
        }
    }
}

/// What `--window` adds.
#[derive(Serialize)]
pub(super) struct WindowReport {
    pub(super) frame_ms: Percentiles,
    pub(super) busy_ms: Percentiles,
    pub(super) device_wait_ms: Percentiles,
    pub(super) present_wait_ms: Percentiles,
    pub(super) limit: Limit,
}

impl WindowReport {
    pub(super) fn of(samples: &[Sample], refresh: Option<f64>) -> Option<Self> {
        let time = |time: fn(Shown) -> f64| spread(samples, |it| it.shown.map(time));
        let (frame_ms, busy_ms) = (time(|shown| shown.frame)?, time(Shown::busy)?);
        let device_wait_ms = time(|shown| shown.device_wait)?;
        // A device with no timestamps was busy at least while it was waited for.
        let gpu = spread(samples, |it| Some(it.gpu?.total())).map_or(busy_ms.p50 + device_wait_ms.p50, |gpu| gpu.p50);
        let limit = Load { frame: frame_ms.p50, cpu: busy_ms.p50, gpu, refresh }.limit();
        Some(Self { frame_ms, busy_ms, device_wait_ms, present_wait_ms: time(|shown| shown.present_wait)?, limit })
    }
}

#[derive(Serialize)]
pub(super) struct SceneReport {
    pub(super) name: &'static str,
    pub(super) workers: usize,
    pub(super) frames: u32,
    pub(super) radius: u32,
    pub(super) parts_in_range: usize,
    pub(super) peak_rss_mb: f64,
    pub(super) device_mb: u64,
    pub(super) state_hash: String,
    pub(super) picture_hash: Option<String>,
    pub(super) load_ms: f64,
    #[serde(flatten)]
    pub(super) figures: Figures,
    #[serde(flatten)]
    pub(super) window: Option<WindowReport>,
    #[serde(flatten)]
    pub(super) streaming: Streaming,
}

/// What an engine really ran with, which may be less than was asked for.
#[derive(Clone, Serialize)]
pub(super) struct Rig {
    #[serde(skip)]
    pub(super) device: DeviceReport,
    pub(super) picture_size: [u32; 2],
    pub(super) object_radius: u32,
    pub(super) msaa: u32,
    pub(super) anisotropy: u32,
    pub(super) effects: Vec<&'static str>,
    pub(super) present: Option<&'static str>,
    /// The stages of culling that were off.
    without: Vec<&'static str>,
    pub(super) vectors: &'static str,
    hour: f32,
    weather: usize,
}

impl Rig {
    pub(super) fn of(engine: &Engine) -> Self {
        let renderer = &engine.renderer;
        Self {
            device: renderer.device().clone(),
            picture_size: engine.sight.lists.camera.size,
            object_radius: engine.culling.object_radius,
            msaa: renderer.samples(),
            anisotropy: renderer.anisotropy(),
            effects: engine.sight.lists.effects.names(),
            present: renderer.last_present().map(|(mode, _)| match mode {
                PresentMode::Immediate => "immediate",
                PresentMode::Mailbox => "mailbox",
                PresentMode::Vsync => "vsync",
            }),
            without: engine
                .culling
                .clone()
                .switches()
                .into_iter()
                .filter(|(_, is_on)| !**is_on)
                .map(|(name, _)| name)
                .collect(),
            vectors: engine.culling.vectors().name(),
            hour: engine.time.day_share * 24.0,
            weather: engine.time.weather,
        }
    }
}

/// All that is kept of a scene.
pub(super) struct Outcome {
    pub(super) scene: SceneReport,
    pub(super) rig: Rig,
    pub(super) samples: Vec<Sample>,
    /// The job graph, in DOT.
    pub(super) diagram: String,
    pub(super) shots: Vec<Shot>,
}
