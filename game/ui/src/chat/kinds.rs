//! Each kind of line's tab and colour.

use egui::Color32;
use storm_state::{Line, Topic};

pub(super) const TABS: [&str; 6] = ["All", "Local", "Tells", "Groups", "Combat", "System"];

/// Besides the first.
pub(super) fn tab_of(line: &Line) -> usize {
    match line.topic() {
        Topic::Speech | Topic::Emote => 1,
        Topic::Tell => 2,
        Topic::Fellowship | Topic::Allegiance | Topic::Global => 3,
        Topic::Combat | Topic::Magic => 4,
        Topic::Advancement | Topic::Notice | Topic::System => 5,
    }
}

pub(super) fn colour_of(line: &Line) -> Color32 {
    let [_, red, green, blue] = u32::to_be_bytes(match line.topic() {
        Topic::Speech => 0xFFFFFF,
        Topic::Emote => 0xC4C4BE,
        Topic::Tell => 0xFFF060,
        Topic::Fellowship => 0x96F0C8,
        Topic::Allegiance => 0xFFB260,
        Topic::Global => 0xB4D0F0,
        Topic::Combat => 0xFF8478,
        Topic::Magic => 0x78BEFF,
        Topic::Advancement => 0x6EE6E6,
        Topic::Notice => 0xEADEC4,
        Topic::System => 0x96E28C,
    });
    Color32::from_rgb(red, green, blue)
}
