//! A bench's results: a table for people, and JSON that later releases keep reading the same way.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

/// Raised when a key changes its meaning. Keys may be added without that.
pub(super) const FORMAT_VERSION: u32 = 1;

/// Percentiles by nearest rank.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Spread {
    pub(super) p50: f64,
    p99: f64,
    p999: f64,
    max: f64,
}

impl Spread {
    /// All zero if there are no samples.
    pub(crate) fn of(samples: Vec<f64>) -> Self {
        Self::of_any(samples).unwrap_or_default()
    }

    pub(super) fn of_any(mut samples: Vec<f64>) -> Option<Self> {
        samples.sort_by(f64::total_cmp);
        let rank = |per_mille: usize| samples.get((samples.len() * per_mille).div_ceil(1000).checked_sub(1)?).copied();
        Some(Self { p50: rank(500)?, p99: rank(990)?, p999: rank(999)?, max: rank(1000)? })
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "median {:.3} ms, p99 {:.3} ms, worst {:.3} ms", self.p50, self.p99, self.max)
    }
}

/// What only some scenes measure.
#[derive(Default, Serialize)]
pub(super) struct Streaming {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) still_cpu_ms: Option<Spread>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) arrival_ms: Option<Spread>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rss_mb_by_quarter: Option<Vec<f64>>,
}

#[derive(Serialize)]
pub(super) struct SceneReport {
    pub(super) name: String,
    pub(super) frames: u32,
    pub(super) radius: u32,
    pub(super) cpu_ms: Spread,
    pub(super) gpu_ms: Option<Spread>,
    pub(super) allocations_per_frame: f64,
    pub(super) steady_frames: u32,
    pub(super) draw_commands: u64,
    pub(super) instances: u64,
    pub(super) triangles: u64,
    pub(super) flood_steps: u64,
    pub(super) parts_in_range: usize,
    pub(super) peak_rss_mb: f64,
    pub(super) state_hash: String,
    pub(super) load_ms: f64,
    pub(super) late_landblocks: usize,
    pub(super) streaming_ms: Spread,
    #[serde(flatten)]
    pub(super) streaming: Streaming,
    pub(super) jobs_ms: BTreeMap<&'static str, Spread>,
    pub(super) passes_ms: BTreeMap<&'static str, Spread>,
}

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) format_version: u32,
    pub(super) version: &'static str,
    pub(super) device: String,
    pub(super) driver: String,
    pub(super) is_software: bool,
    pub(super) workers: usize,
    pub(super) size: [u32; 2],
    pub(super) submits: bool,
    pub(super) scenes: Vec<SceneReport>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([width, height], software) = (self.size, if self.is_software { ", a software rasteriser" } else { "" });
        writeln!(out, "{}{software}; {width}x{height}; {} workers", self.device, self.workers)?;
        write!(
            out,
            "scene        CPU ms p50    p99    max  GPU ms p50  allocs  commands  instances  triangles  RSS MB  state"
        )?;
        for scene in &self.scenes {
            let (Spread { p50, p99, max, .. }, gpu) =
                (scene.cpu_ms, scene.gpu_ms.map_or("-".into(), |gpu| format!("{:.3}", gpu.p50)));
            write!(
                out,
                "\n{:<12} {p50:>10.3} {p99:>6.3} {max:>6.3} {gpu:>11} {:>7.2}",
                scene.name, scene.allocations_per_frame
            )?;
            write!(out, " {:>9} {:>10} {:>10}", scene.draw_commands, scene.instances, scene.triangles)?;
            write!(out, " {:>7} {}", scene.peak_rss_mb, format_args!(" {}", scene.state_hash))?;
        }
        for SceneReport { name, streaming, streaming_ms, late_landblocks, .. } in &self.scenes {
            if let Some(still) = streaming.still_cpu_ms {
                write!(
                    out,
                    "\n{name}: standing still, {still}\n{name}: streaming, {streaming_ms}; {late_landblocks} late landblocks"
                )?;
            }
            streaming
                .arrival_ms
                .iter()
                .try_for_each(|arrival| write!(out, "\n{name}: until fully loaded, {arrival}"))?;
            streaming
                .rss_mb_by_quarter
                .iter()
                .try_for_each(|sizes| write!(out, "\n{name}: RSS MB by quarter, {sizes:?}"))?;
        }
        Ok(())
    }
}
