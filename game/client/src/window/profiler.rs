//! The performance overlay: times, counts, and the switches for culling, debug views and probes.

use clap::ValueEnum;
use egui::{Align2, Color32, FontId, Sense, Stroke, Ui, pos2, vec2};

use super::hud::Parts;
use super::pace::Pace;
use crate::cli::name_of;
use crate::trace::Probe;

const GRAPH_COLUMNS: usize = 256;
const GRAPH_HEIGHT: f32 = 48.0;

#[derive(Default)]
pub(super) struct Profiler {
    pub(super) is_open: bool,
    pub(super) shows_portals: bool,
    pub(super) shows_collision: bool,
}

/// Each column is the slowest of its frames, so that no spike is lost.
fn graph(ui: &mut Ui, pace: &Pace) {
    let times = Vec::from(pace.history.clone());
    let slowest = |times: &[f32]| times.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let (area, painter) = ui.allocate_painter(vec2(GRAPH_COLUMNS as f32, GRAPH_HEIGHT), Sense::hover());
    let (corner, top) = (area.rect.right_bottom(), slowest(&times));
    painter.rect_filled(area.rect, 0, Color32::from_black_alpha(120));
    for (column, times) in times.rchunks(times.len().div_ceil(GRAPH_COLUMNS).max(1)).enumerate() {
        let foot = pos2(corner.x - column as f32 - 0.5, corner.y);
        let head = foot - vec2(0.0, GRAPH_HEIGHT * slowest(times) / top);
        painter.line_segment([foot, head], Stroke::new(1.0, Color32::from_rgb(70, 170, 90)));
    }
    painter.text(
        area.rect.left_top(),
        Align2::LEFT_TOP,
        format!("{top:.2} ms"),
        FontId::proportional(11.0),
        Color32::WHITE,
    );
}

fn table(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (String, String)>) {
    egui::Grid::new(name).spacing([8.0, 0.0]).min_row_height(0.0).min_col_width(24.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.monospace(format!("{value:>7}"));
            ui.end_row();
        }
    });
}

impl Profiler {
    pub(super) fn show(&mut self, ui: &mut Ui, Parts { engine, pace, session, .. }: &mut Parts<'_>) {
        ui.label(format!("1% low {:.0} fps, of the last {} frames", pace.low_fps(), pace.history.len()));
        graph(ui, pace);
        let times = [("CPU", &pace.rates.jobs), ("GPU", &pace.rates.passes)]
            .into_iter()
            .flat_map(|(on, times)| times.iter().map(move |(name, ms)| (format!("{on} {name}"), format!("{ms:.3}"))));
        let counts = engine.counts();
        let counts = [
            ("cells", counts.rooms as u64),
            ("layers", counts.layers as u64),
            ("flood steps", counts.flood_steps.into()),
            ("draw commands", counts.draw_commands.into()),
            ("instances", counts.instances),
            ("triangles", counts.triangles),
            ("live entities", counts.live_entities as u64),
            ("blocks queued", counts.landblocks_queued as u64),
            ("memory MB", memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64 >> 20)),
            ("device MB", counts.device_mb),
            ("workers", session.pool.workers() as u64),
        ];
        ui.horizontal_top(|ui| {
            table(ui, "times", times);
            table(ui, "counts", counts.map(|(name, count)| (name.into(), count.to_string())));
        });
        ui.horizontal(|ui| {
            ui.label("Cull");
            ui.checkbox(&mut engine.culling.portals, "portals");
            ui.checkbox(&mut engine.culling.landblocks, "landblocks");
            ui.checkbox(&mut engine.culling.parts, "parts");
            if ui.checkbox(&mut engine.frozen.is_some(), "freeze").changed() {
                engine.freeze_or_thaw();
            }
        });
        ui.horizontal(|ui| {
            ui.label("Show");
            ui.checkbox(&mut self.shows_portals, "portals");
            ui.checkbox(&mut engine.renderer.tints_layers, "stencil layers");
            ui.checkbox(&mut self.shows_collision, "collision");
        });
        ui.horizontal(|ui| {
            ui.label("Probe");
            for &probe in Probe::value_variants() {
                let mut is_on = session.common.probes.is_on(probe);
                if ui.checkbox(&mut is_on, name_of(&probe)).changed() {
                    session.common.probes.switch(probe, is_on);
                }
            }
        });
    }
}
