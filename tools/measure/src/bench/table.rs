//! A bench's results for people.

use std::fmt::{self, Formatter};

use storm_launch::Build;

use super::figures::{SceneReport, WindowReport};
use super::report::{Report, Settings};
use super::samples::NamedTimes;
use crate::percentiles::Percentiles;

/// Columns as wide as their widest cell: the first to the left, and the rest to the right. Each row starts a line.
pub(crate) fn write_rows(out: &mut Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    for row in rows {
        write!(out, "\n{:<1$}", row[0], width(0))?;
        (1..row.len()).try_for_each(|column| write!(out, "  {:>1$}", row[column], width(column)))?;
    }
    Ok(())
}

fn or_dash(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

impl Report<'_> {
    fn write_heading(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Build { version, commit, .. } = &self.build;
        let Settings { rig, validate, trace, provenance, at, file, .. } = &self.settings;
        let ([width, height], software) =
            (rig.picture_size, if self.is_software { ", a software rasteriser" } else { "" });
        writeln!(out, "Portalstorm {version} ({commit}) on {}{software}; {}", self.device, self.driver)?;
        write!(
            out,
            "{width}x{height}, msaa {}, anisotropy {}, objects to {}, {} vectors",
            rig.msaa, rig.anisotropy, rig.object_radius, rig.vectors
        )?;
        rig.effects.iter().try_for_each(|effect| write!(out, ", {effect}"))?;
        rig.present.iter().try_for_each(|mode| write!(out, ", {mode}"))?;
        let burdens = [(self.is_debug_build, "a debug build"), (*validate, "validation"), (*trace, "tracing")];
        burdens.iter().filter(|burden| burden.0).try_for_each(|burden| write!(out, "; slowed by {}", burden.1))?;
        writeln!(out)?;
        at.iter().chain(file).try_for_each(|subject| write!(out, "{subject} "))?;
        writeln!(out, "in {provenance}")?;
        self.warnings.iter().try_for_each(|warning| writeln!(out, "warning: {warning}"))
    }

    fn totals(&self) -> Vec<Vec<String>> {
        let names = "scene,workers,radius,CPU ms,p99,p99.9,max,GPU ms,allocs,commands,draws,instances,triangles,vertex runs,overdraw,device MB,RSS MB,state";
        let row = |scene: &&SceneReport| {
            let (figures, Percentiles { p50, p99, p999, max }) = (&scene.figures, scene.figures.cpu_ms);
            let mut row = vec![scene.name.to_owned(), scene.workers.to_string(), scene.radius.to_string()];
            row.extend([p50, p99, p999, max].map(|time| format!("{time:.3}")));
            row.extend([or_dash(figures.gpu_ms.map(|gpu| gpu.p50), 3), or_dash(figures.allocations_per_frame, 2)]);
            row.extend(
                [figures.draw_commands, figures.draws, figures.instances, figures.triangles]
                    .map(|count| count.to_string()),
            );
            row.extend([
                or_dash(figures.vertex_runs.map(|runs| runs as f64), 0),
                or_dash(figures.overdraw, 2),
                scene.device_mb.to_string(),
                scene.peak_rss_mb.to_string(),
                scene.state_hash.clone(),
            ]);
            row
        };
        [names.split(',').map(String::from).collect()].into_iter().chain(self.scenes.iter().map(row)).collect()
    }

    fn stages(&self, title: &str, of: fn(&SceneReport) -> &NamedTimes) -> Vec<Vec<String>> {
        let names = [title, "workers"].into_iter().chain(of(self.scenes[0]).0.iter().map(|stage| stage.0));
        let row = |scene: &&SceneReport| {
            let times = of(scene).0.iter().map(|stage| format!("{:.1}", stage.1.p50 * 1e3));
            [scene.name.to_owned(), scene.workers.to_string()].into_iter().chain(times).collect()
        };
        [names.map(String::from).collect()].into_iter().chain(self.scenes.iter().map(row)).collect()
    }
}

impl SceneReport {
    fn write_notes(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { name, figures, streaming, window, .. } = self;
        if let Some(WindowReport { frame_ms, busy_ms, device_wait_ms, present_wait_ms, limit }) = window {
            write!(out, "\n{name}: {:.0} fps, limited by {limit}. Present to present, {frame_ms}", 1e3 / frame_ms.p50)?;
            let [busy, device, present] = [busy_ms, device_wait_ms, present_wait_ms].map(|time| time.p50);
            write!(out, "\n{name}: {busy:.3} ms busy, {device:.3} waiting for the device, {present:.3} to present")?;
        }
        if let Some(still) = streaming.still_cpu_ms {
            write!(out, "\n{name}: standing still, {still}")?;
            write!(out, "\n{name}: streaming, {}; {} late landblocks", figures.streaming_ms, figures.late_landblocks)?;
        }
        streaming.arrival_ms.iter().try_for_each(|arrival| write!(out, "\n{name}: until fully loaded, {arrival}"))?;
        streaming.rss_mb_by_quarter.iter().try_for_each(|sizes| write!(out, "\n{name}: RSS MB by quarter, {sizes:?}"))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.write_heading(out)?;
        write_rows(out, &self.totals())?;
        writeln!(out)?;
        write_rows(out, &self.stages("CPU µs", |scene| &scene.figures.jobs_ms))?;
        if self.scenes[0].figures.gpu_ms.is_some() {
            writeln!(out)?;
            write_rows(out, &self.stages("GPU µs", |scene| &scene.figures.passes_ms))?;
            writeln!(out)?;
            write_rows(out, &self.stages("GPU µs by kind", |scene| &scene.figures.kinds_ms))?;
        }
        writeln!(out)?;
        self.scenes.iter().try_for_each(|scene| scene.write_notes(out))
    }
}
