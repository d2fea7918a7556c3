//! The list of keys, and of the gamepad's buttons.

use egui::{Align2, Rect, ScrollArea, Sense, Ui, vec2};
use storm_settings::{KeyAction, Preset};

use crate::Status;
use crate::frames::Panel;
use crate::theme::{GOLD, PARCHMENT, SMALL};
use crate::widgets::{fitted, named, strip, tabs};

pub(crate) const PANEL: Panel = Panel::new("help", [0.2, 0.3, 740.0, 550.0], [300.0, 160.0]);
const LEAST_COLUMN_WIDTH: f32 = 310.0;
/// The least and the most.
const ROW_HEIGHTS: [f32; 2] = [15.0, 22.0];
/// Actions that share a row: the first, how many there are, and what they do.
const FAMILIES: [(KeyAction, usize, &str); 27] = [
    (KeyAction::Forward, 2, "forward, back"),
    (KeyAction::Left, 2, "step left, right"),
    (KeyAction::TurnLeft, 2, "turn left, right"),
    (KeyAction::CameraLeft, 2, "swing the camera"),
    (KeyAction::ZoomIn, 2, "zoom in, out"),
    (KeyAction::PickUp, 2, "pick up; split a stack"),
    (KeyAction::PreviousItem, 3, "previous, next, nearest item"),
    (KeyAction::PreviousMonster, 3, "previous, next, nearest monster"),
    (KeyAction::PreviousPlayer, 3, "previous, next, nearest player"),
    (KeyAction::PreviousObject, 3, "select from the radar"),
    (KeyAction::PreviousFellow, 2, "previous, next fellow"),
    (KeyAction::AttackLow, 3, "attack low, middle, high; cast"),
    (KeyAction::LessPower, 2, "less, more power; spell bars"),
    (KeyAction::Spellbook, 2, "spellbook, components"),
    (KeyAction::Fellowship, 2, "fellowship, allegiance"),
    (KeyAction::Inventory, 3, "inventory, character, skills"),
    (KeyAction::Shortcut1, 9, "shortcuts, or spells"),
    (KeyAction::Shortcut10, 9, "shortcuts 10 to 18"),
    (KeyAction::Quieter, 2, "quieter, louder"),
    (KeyAction::Chat, 2, "chat; type a /command"),
    (KeyAction::Yes, 2, "answer yes, no"),
    (KeyAction::Earlier, 2, "an hour earlier, later"),
    (KeyAction::Nearer, 2, "less, more view distance"),
    (KeyAction::Profiler, 2, "overlay; freeze its culling"),
    (KeyAction::Screenshot, 2, "screenshot; save a replay"),
    (KeyAction::SkipBack, 2, "a replay: back, on"),
    (KeyAction::Slower, 2, "a replay: slower, faster"),
];

fn rows(status: &Status, preset: Preset) -> Vec<(String, &'static str)> {
    let looking = if preset == Preset::Wasd { "appraise; or mouse look" } else { "appraise; look, while held" };
    let mouse = [("left button", "select; again to use"), ("right button", looking), ("wheel", "zoom")];
    let (mut rows, mut rest) = (Vec::from(mouse.map(|(keys, what)| (keys.into(), what))), &status.keys[..]);
    while let Some(first) = rest.first() {
        let family = FAMILIES.iter().find(|family| family.0 == first.action);
        let (count, what) = family.map_or((1, first.action.description()), |family| (family.1, family.2));
        let members = rest.split_off(..count.min(rest.len())).unwrap_or_default();
        match &Vec::from_iter(members.iter().map(|row| &*row.keys).filter(|keys| !keys.is_empty()))[..] {
            [] => {}
            [first, _, _, .., last] => rows.push((format!("{first} to {last}"), what)),
            few => rows.push((few.join("   "), what)),
        }
    }
    rows
}

/// In as many columns as there is room for.
pub(crate) fn show(ui: &mut Ui, status: &Status, preset: Preset) {
    // The page that is chosen gives way when the player takes up the other thing.
    let (id, head) = (ui.id().with(status.gamepad.is_in_use), strip(ui, 22.0));
    let page = ui.data(|data| data.get_temp(id)).unwrap_or(usize::from(status.gamepad.is_in_use));
    let page = tabs(ui, head, &[("Keyboard", false), ("Gamepad", false)], page).unwrap_or(page);
    ui.data_mut(|data| data.insert_temp(id, page));
    let rows = if page == 0 { rows(status, preset) } else { status.gamepad.legend.clone() };
    let columns = ((ui.available_width() / LEAST_COLUMN_WIDTH) as usize).max(1);
    let length = rows.len().div_ceil(columns);
    let height = (ui.available_height() / length as f32).floor().clamp(ROW_HEIGHTS[0], ROW_HEIGHTS[1]);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let all = ui.allocate_space(vec2(ui.available_width(), length as f32 * height)).1;
        let size = vec2(all.width() / columns as f32, height);
        for (index, (keys, what)) in rows.iter().enumerate() {
            let row =
                Rect::from_min_size(all.min + size * vec2((index / length) as f32, (index % length) as f32), size);
            let (left, right) = row.split_left_right_at_fraction(0.42);
            fitted(ui, left.with_max_x(left.right() - 8.0), Align2::RIGHT_CENTER, keys, SMALL, GOLD);
            fitted(ui, right, Align2::LEFT_CENTER, what, SMALL, PARCHMENT);
            named(&ui.interact(row, ui.id().with(index), Sense::hover()), || format!("{keys}: {what}"));
        }
    });
}
