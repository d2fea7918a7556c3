//! The performance overlay: times, counts, and the switches for culling, debug views and probes.

use egui::{Align2, Color32, FontId, Sense, Stroke, Ui, pos2, vec2};

const GRAPH_COLUMNS: usize = 256;
const GRAPH_HEIGHT: f32 = 48.0;
const ROW_WIDTH: f32 = 380.0;

/// What the overlay shows.
#[derive(Clone, Debug, Default)]
pub struct Figures {
    /// The milliseconds from each frame to the next, oldest first.
    pub history: Vec<f32>,
    /// The rate of the slowest hundredth of those.
    pub low_fps: f32,
    /// From reading input until the frame is drawn and presented. The screen's own wait comes on top.
    pub latency_ms: f64,
    /// The rate that is held, and what has been lowered for it.
    pub holding: Option<String>,
    /// Milliseconds, by name.
    pub times: Vec<(String, f64)>,
    /// By name.
    pub counts: Vec<(&'static str, u64)>,
}

/// What the overlay switches, each by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Switches {
    /// Stages of culling.
    pub culling: Vec<(&'static str, bool)>,
    /// Whether all is culled for where the camera was.
    pub is_frozen: bool,
    /// Debug views.
    pub views: Vec<(&'static str, bool)>,
    /// Probes.
    pub probes: Vec<(&'static str, bool)>,
}

/// Each column is the slowest of its frames, so that no spike is lost.
fn graph(ui: &mut Ui, times: &[f32]) {
    let slowest = |times: &[f32]| times.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let (area, painter) = ui.allocate_painter(vec2(GRAPH_COLUMNS as f32, GRAPH_HEIGHT), Sense::hover());
    let (corner, top) = (area.rect.right_bottom(), slowest(times));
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

pub(crate) fn show(ui: &mut Ui, figures: &Figures, switches: &mut Switches) {
    ui.label(format!("1% low {:.0} fps, of the last {} frames", figures.low_fps, figures.history.len()));
    ui.label(format!("Input to present {:.1} ms", figures.latency_ms)).on_hover_text(
        "From reading input until the frame is drawn and presented. The wait for the screen is not in it.",
    );
    if let Some(holding) = &figures.holding {
        ui.scope(|ui| {
            ui.set_max_width(ROW_WIDTH);
            ui.add(egui::Label::new(holding).wrap());
        });
    }
    graph(ui, &figures.history);
    let times = figures.times.iter().map(|(name, ms)| (name.clone(), format!("{ms:.3}")));
    let mut rows = times.chain(figures.counts.iter().map(|&(name, count)| (name.into(), count.to_string())));
    // Two columns of one length, so that it fits a window of 720 pixels.
    let length = (figures.times.len() + figures.counts.len()).div_ceil(2);
    ui.horizontal_top(|ui| {
        table(ui, "left", rows.by_ref().take(length));
        table(ui, "right", rows);
    });
    let Switches { culling, is_frozen, views, probes } = switches;
    for (title, row, last) in [("Cull", culling, Some(is_frozen)), ("Show", views, None), ("Probe", probes, None)] {
        ui.horizontal_wrapped(|ui| {
            ui.set_max_width(ROW_WIDTH);
            ui.label(title);
            row.iter_mut().for_each(|(name, is_on)| drop(ui.checkbox(is_on, *name)));
            last.into_iter().for_each(|is_frozen| drop(ui.checkbox(is_frozen, "freeze")));
        });
    }
}
