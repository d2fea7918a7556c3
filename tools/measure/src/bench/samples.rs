//! What was measured of each frame, and the CSV of it.

use anyhow::Result;
use serde::{Serialize, Serializer};
use storm_render::{Census, GpuTimes, KINDS_OF_DRAW};

use crate::percentiles::Percentiles;

/// The jobs that streaming costs a frame.
const STREAMING_JOBS: [&str; 2] = ["stream", "upload"];

/// A frame's time in a window, in milliseconds.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    /// Since the present before.
    pub(super) frame: f64,
    pub(super) device_wait: f64,
    /// In acquiring an image and in presenting it.
    pub(super) present_wait: f64,
}

impl Shown {
    pub(super) fn busy(self) -> f64 {
        self.frame - self.device_wait - self.present_wait
    }
}

pub(super) struct Sample {
    pub(super) cpu_ms: f64,
    pub(super) jobs_ms: Vec<(&'static str, f64)>,
    pub(super) gpu: Option<GpuTimes>,
    /// `None` offscreen, and after a wait for the world, which the game would not have made.
    pub(super) shown: Option<Shown>,
    pub(super) draw_commands: u32,
    pub(super) draws: u64,
    pub(super) written_kb: u64,
    /// Taken of some frames, in the rehearsal.
    pub(super) census: Census,
    pub(super) instances: u64,
    pub(super) triangles: u64,
    pub(super) flood_steps: u32,
    pub(super) allocations: u64,
    /// Whether nothing was loading.
    pub(super) is_steady: bool,
    pub(super) late_landblocks: usize,
}

impl Sample {
    pub(super) fn streaming_ms(&self) -> f64 {
        self.jobs_ms.iter().filter(|job| STREAMING_JOBS.contains(&job.0)).map(|job| job.1).sum()
    }

    /// The CSV's columns by name. One that was not measured is empty.
    fn columns(&self) -> Vec<(String, Option<f64>)> {
        let shown = |time: fn(Shown) -> f64| self.shown.map(time);
        let named = [
            ("cpu_ms", Some(self.cpu_ms)),
            ("gpu_ms", self.gpu.map(|gpu| gpu.total())),
            ("frame_ms", shown(|shown| shown.frame)),
            ("device_wait_ms", shown(|shown| shown.device_wait)),
            ("present_wait_ms", shown(|shown| shown.present_wait)),
            ("draw_commands", Some(self.draw_commands.into())),
            ("instances", Some(self.instances as f64)),
            ("triangles", Some(self.triangles as f64)),
            ("draws", Some(self.draws as f64)),
            ("written_kb", Some(self.written_kb as f64)),
            ("overdraw", self.census.overdraw()),
            ("vertex_runs", self.census.vertex_runs.map(|runs| runs as f64)),
            ("flood_steps", Some(self.flood_steps.into())),
            ("allocations", Some(self.allocations as f64)),
            ("steady", Some(self.is_steady.into())),
        ];
        let stage = |kind: &str, name: &str| format!("{kind}_{}_ms", name.replace(' ', "_"));
        let jobs = self.jobs_ms.iter().map(|&(name, time)| (stage("job", name), Some(time)));
        let passes = self.gpu.unwrap_or_default().passes();
        let passes = passes.map(|(name, time)| (stage("pass", name), self.gpu.and(Some(time))));
        named.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(jobs).chain(passes).collect()
    }
}

/// Of the frames that have this figure, if any do.
pub(super) fn spread(samples: &[Sample], figure: impl Fn(&Sample) -> Option<f64>) -> Option<Percentiles> {
    Percentiles::of_any(samples.iter().filter_map(figure).collect())
}

/// Jobs, passes or kinds of draw by name, in the frame's order.
pub(super) struct NamedTimes(pub(super) Vec<(&'static str, Percentiles)>);

impl Serialize for NamedTimes {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().copied())
    }
}

pub(super) fn jobs(samples: &[Sample]) -> NamedTimes {
    let names = samples.first().into_iter().flat_map(|first| &first.jobs_ms).enumerate();
    NamedTimes(
        names.filter_map(|(job, &(name, _))| Some((name, spread(samples, |it| Some(it.jobs_ms[job].1))?))).collect(),
    )
}

pub(super) fn passes(samples: &[Sample]) -> NamedTimes {
    let names = GpuTimes::default().passes().into_iter().enumerate();
    NamedTimes(
        names
            .filter_map(|(pass, (name, _))| Some((name, spread(samples, |it| Some(it.gpu?.passes()[pass].1))?)))
            .collect(),
    )
}

pub(super) fn by_kind(samples: &[Sample], of: fn(&Census) -> Option<[f64; KINDS_OF_DRAW.len()]>) -> NamedTimes {
    let names = KINDS_OF_DRAW.into_iter().enumerate();
    NamedTimes(
        names.filter_map(|(kind, name)| Some((name, spread(samples, |it| Some(of(&it.census)?[kind]))?))).collect(),
    )
}

/// Of each scene's name, workers and frames.
pub(super) fn csv<'a>(scenes: impl Iterator<Item = (&'a str, usize, &'a [Sample])>) -> Result<Vec<u8>> {
    let (mut file, mut scenes) = (csv::Writer::from_writer(Vec::new()), scenes.peekable());
    let names = scenes.peek().into_iter().flat_map(|scene| scene.2[0].columns()).map(|column| column.0);
    file.write_record(["scene", "workers", "frame"].map(String::from).into_iter().chain(names))?;
    // To a nanosecond, which leaves counts whole.
    let text = |value: Option<f64>| value.map_or(String::new(), |value| ((value * 1e6).round() / 1e6).to_string());
    for (name, workers, samples) in scenes {
        for (frame, sample) in samples.iter().enumerate() {
            let values = sample.columns().into_iter().map(|column| text(column.1));
            file.write_record([name.to_owned(), workers.to_string(), frame.to_string()].into_iter().chain(values))?;
        }
    }
    Ok(file.into_inner()?)
}
