//! What is worn, laid out on a figure.

use egui::{Rect, Ui, Vec2, vec2};
use storm_state::slot;

use super::cells::{Bench, Cell, PITCH, Tray, square};
use super::hand::Berth;
use crate::theme::BRONZE;

pub(super) const SIZE: Vec2 = vec2(7.0 * PITCH, 5.0 * PITCH);
/// Each with its column and row. Shirts and trousers both cover the abdomen, so neither is known by that.
const SLOTS: [(&str, u32, f32, f32); 24] = [
    ("Neck", slot::NECK, 0.0, 0.0),
    ("Charm", slot::TRINKET, 0.0, 1.0),
    ("Wrist", 0x1_0000, 0.0, 2.0),
    ("Ring", 0x4_0000, 0.0, 3.0),
    ("Held", slot::MAIN_HAND, 0.0, 4.0),
    ("Head", slot::HEAD, 2.4, 0.0),
    ("Arms", 0x800, 1.4, 1.0),
    ("Chest", 0x200, 2.4, 1.0),
    ("Cuffs", 0x1000, 3.4, 1.0),
    ("Hands", slot::HANDS, 3.4, 2.0),
    ("Girth", 0x400, 2.4, 2.0),
    ("Thighs", 0x2000, 1.9, 3.0),
    ("Shins", 0x4000, 2.9, 3.0),
    ("Feet", slot::FEET, 2.4, 4.0),
    ("Cloak", slot::CLOAK, 4.8, 0.0),
    ("Shirt", 0x1A, 4.8, 1.0),
    ("Wrist", 0x2_0000, 4.8, 2.0),
    ("Ring", 0x8_0000, 4.8, 3.0),
    ("Shield", slot::SHIELD, 4.8, 4.0),
    ("Sigil", 0x1000_0000, 6.0, 0.0),
    ("Legs", 0xC0, 6.0, 3.0),
    ("Sigil", 0x2000_0000, 6.0, 1.0),
    ("Sigil", 0x4000_0000, 6.0, 2.0),
    ("Ammo", slot::AMMUNITION, 6.0, 4.0),
];
/// The figure behind them, as strokes from one column and row to another, with their widths.
const LIMBS: [([f32; 2], [f32; 2], f32); 7] = [
    ([2.87, 0.5], [2.87, 1.2], 0.5),
    ([2.87, 0.95], [2.87, 3.1], 1.35),
    ([1.6, 1.25], [4.15, 1.25], 0.7),
    ([1.75, 1.2], [1.55, 2.9], 0.55),
    ([4.0, 1.2], [4.2, 3.1], 0.55),
    ([2.5, 3.0], [2.3, 4.95], 0.65),
    ([3.25, 3.0], [3.45, 4.95], 0.65),
];

pub(super) fn show(ui: &Ui, rect: Rect, bench: &mut Bench<'_>) {
    let (mut tray, at) = (Tray::new(ui, "doll", bench), |column: f32, row: f32| rect.min + vec2(column, row) * PITCH);
    for ([x, y], [to_x, to_y], width) in LIMBS {
        tray.brush().line(at(x, y), at(to_x, to_y), width * PITCH, BRONZE.lerp_to_gamma(crate::theme::WELL, 0.35));
    }
    let worn = Vec::from_iter(bench.view.state.worn().map(|(object, slots)| (object.guid, slots)));
    for (label, slots, column, row) in SLOTS {
        let item = worn.iter().find(|it| it.1 & slots != 0).map(|it| it.0);
        tray.add(ui, square(at(column, row)), Cell { label, ..Cell::new(item, Berth::Slots(slots)) }, bench);
    }
    tray.paint(ui);
    bench.receive_in(ui, rect, Berth::Slots(0));
}
