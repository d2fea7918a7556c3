//! What is worn, round a figure that shows what is covered.

use egui::{Color32, Rect, Ui, Vec2, vec2};
use storm_state::slot;

use super::cells::{Bench, Cell, PITCH, Tray, square};
use super::hand::Berth;
use crate::theme::BRONZE;

pub(super) const SIZE: Vec2 = vec2(7.0 * PITCH, 5.0 * PITCH);
/// Each with its column and row. Shirts and trousers both cover the abdomen, so neither is known by that.
const SLOTS: [(&str, u32, f32, f32); 24] = [
    ("Head", slot::HEAD, 1.0, 0.0),
    ("Chest", 0x200, 1.0, 1.0),
    ("Girth", 0x400, 1.0, 2.0),
    ("Thighs", 0x2000, 1.0, 3.0),
    ("Shins", 0x4000, 1.0, 4.0),
    ("Arms", 0x800, 0.0, 0.0),
    ("Cuffs", 0x1000, 0.0, 1.0),
    ("Hands", slot::HANDS, 0.0, 2.0),
    ("Feet", slot::FEET, 0.0, 3.0),
    ("Held", slot::MAIN_HAND, 0.0, 4.0),
    ("Shirt", 0x1A, 5.0, 0.0),
    ("Legs", 0xC0, 5.0, 1.0),
    ("Wrist", 0x1_0000, 5.0, 2.0),
    ("Ring", 0x4_0000, 5.0, 3.0),
    ("Shield", slot::SHIELD, 5.0, 4.0),
    ("Cloak", slot::CLOAK, 6.0, 0.0),
    ("Neck", slot::NECK, 6.0, 1.0),
    ("Wrist", 0x2_0000, 6.0, 2.0),
    ("Ring", 0x8_0000, 6.0, 3.0),
    ("Ammo", slot::AMMUNITION, 6.0, 4.0),
    ("Charm", slot::TRINKET, 4.0, 0.0),
    ("Sigil", 0x1000_0000, 2.0, 4.0),
    ("Sigil", 0x2000_0000, 3.0, 4.0),
    ("Sigil", 0x4000_0000, 4.0, 4.0),
];
/// The figure's right half, in points from the top of its head. Each part has the slots that clothe and that armour it.
const PARTS: [(u32, u32, [[f32; 2]; 4]); 10] = [
    (0, slot::HEAD, [[0.0, 0.0], [6.0, 2.0], [8.0, 9.0], [0.0, 9.0]]),
    (0, 0, [[0.0, 9.0], [8.0, 9.0], [5.0, 18.0], [0.0, 21.0]]),
    (0x2, 0x200, [[0.0, 22.0], [16.0, 26.0], [11.0, 54.0], [0.0, 54.0]]),
    (0x4, 0x400, [[0.0, 55.0], [11.0, 55.0], [13.0, 68.0], [0.0, 72.0]]),
    (0x8, 0x800, [[17.0, 26.0], [22.0, 30.0], [26.0, 49.0], [18.0, 50.0]]),
    (0x10, 0x1000, [[18.0, 51.0], [26.0, 50.0], [29.0, 70.0], [24.0, 71.0]]),
    (0, slot::HANDS, [[24.0, 72.0], [29.0, 71.0], [31.0, 80.0], [25.0, 81.0]]),
    (0x40, 0x2000, [[1.0, 73.0], [13.0, 69.0], [12.0, 100.0], [3.0, 100.0]]),
    (0x80, 0x4000, [[3.0, 101.0], [12.0, 101.0], [11.0, 129.0], [5.0, 129.0]]),
    (0, slot::FEET, [[5.0, 130.0], [11.0, 130.0], [17.0, 137.0], [4.0, 137.0]]),
];
/// A part that is bare, clothed and armoured.
const COVERINGS: [Color32; 3] = [BRONZE, Color32::from_rgb(150, 128, 92), Color32::from_rgb(176, 186, 198)];

pub(super) fn show(ui: &Ui, rect: Rect, bench: &mut Bench<'_>) {
    let (mut tray, at) = (Tray::new(ui, "doll", bench), |column: f32, row: f32| rect.min + vec2(column, row) * PITCH);
    let worn = Vec::from_iter(bench.view.state.worn().map(|(object, slots)| (object.guid, slots)));
    let covered = worn.iter().fold(0, |all, it| all | it.1);
    for (clothes, armour, corners) in PARTS {
        let colour = COVERINGS[if covered & armour != 0 { 2 } else { usize::from(covered & clothes != 0) }];
        for side in [-1.0, 1.0] {
            tray.brush().quad(corners.map(|[x, y]| at(3.47, 0.06) + vec2(side * x, y)), colour);
        }
    }
    for (label, slots, column, row) in SLOTS {
        let item = worn.iter().find(|it| it.1 & slots != 0).map(|it| it.0);
        tray.add(ui, square(at(column, row)), Cell { label, ..Cell::new(item, Berth::Slots(slots)) }, bench);
    }
    tray.paint(ui);
    bench.receive_in(ui, rect, Berth::Slots(0));
}
