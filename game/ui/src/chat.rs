//! What has been said.

use egui::{Label, ScrollArea, Ui};
use storm_state::Log;

/// While nothing is being typed.
const SHOWN_LINES: usize = 6;
const HEIGHT: f32 = 220.0;

/// While it `is_open`, all of the log can be scrolled to.
pub(crate) fn show(ui: &mut Ui, log: &Log, is_open: bool) {
    let first = if is_open { 0 } else { log.lines().len().saturating_sub(SHOWN_LINES) };
    let area = ScrollArea::vertical().id_salt(is_open).max_height(HEIGHT).min_scrolled_height(HEIGHT);
    area.stick_to_bottom(true).show(ui, |ui| {
        log.lines().range(first..).for_each(|line| drop(ui.add(Label::new(&line.text).wrap())));
    });
}
