//! The list of keys.

use egui::{Grid, ScrollArea, Ui};
use storm_settings::Preset;

use crate::Status;

const COLUMN_WIDTH: f32 = 340.0;
/// Kept free at each side, for the radar.
const BESIDE: f32 = 135.0;
/// Above and below.
const BEYOND: f32 = 45.0;

/// In two columns if there is room, and scrolling if there is not.
pub(crate) fn show(ui: &mut Ui, status: &Status, preset: Preset) {
    let looking = if preset == Preset::Wasd { "look with the mouse, or stop" } else { "look, while held" };
    let mouse = [("left button", "select; again to use"), ("right button", looking), ("wheel", "zoom")];
    let keys = status.keys.iter().filter(|row| !row.keys.is_empty()).map(|row| (&*row.keys, row.action.description()));
    let (rows, screen): (Vec<_>, _) = (mouse.into_iter().chain(keys).collect(), ui.ctx().content_rect().size());
    let columns = if screen.x >= 2.0 * (COLUMN_WIDTH + BESIDE) { 2 } else { 1 };
    let height = (screen.y - 2.0 * BEYOND).max(BEYOND);
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for (column, rows) in rows.chunks(rows.len().div_ceil(columns)).enumerate() {
                Grid::new(column).spacing([12.0, 0.0]).min_row_height(0.0).show(ui, |ui| {
                    for &(key, what) in rows {
                        ui.label(key);
                        ui.label(what);
                        ui.end_row();
                    }
                });
            }
        });
    });
}
