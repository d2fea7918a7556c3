//! The shortcut bar. It shows as many places as it has been given room for.

use egui::{Align2, Ui, vec2};
use storm_settings::KeyAction;

use super::cells::{Bench, Cell, PITCH, Tray, square};
use super::hand::Berth;
use crate::theme::GOLD;

pub(super) fn show(ui: &mut Ui, bench: &mut Bench<'_>) {
    let (room, mut tray) = (ui.max_rect(), Tray::new(ui, "shortcuts", bench));
    let [columns, rows] = [room.width(), room.height()].map(|side| ((side + 2.5) / PITCH).max(1.0) as usize);
    for (index, &key) in KeyAction::shortcuts().iter().enumerate().take(columns * rows) {
        let rect = square(room.min + vec2((index % columns) as f32, (index / columns) as f32) * PITCH);
        let item = bench.view.state.shortcut(index as u32).map(|it| it.guid);
        tray.add(ui, rect, Cell { label: key.description(), ..Cell::new(item, Berth::Shortcut(index as u32)) }, bench);
        if let Some(cap) = bench.view.status.key(key).filter(|cap| cap.len() <= 6) {
            tray.note(ui, rect, Align2::LEFT_TOP, cap.into(), GOLD);
        }
    }
    tray.paint(ui);
}
