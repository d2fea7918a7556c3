//! The menu's page for keys, the mouse and the gamepad.

use egui::Ui;
use storm_settings::{Input, KeyAction, LARGEST_GAMEPAD_SPEED, LEAST_GAMEPAD_SPEED, Preset};

use super::{choice, row, slider};
use crate::{Action, KeyRow};

pub(super) fn show(
    ui: &mut Ui,
    input: &mut Input,
    rows: &[KeyRow],
    rebinding: &mut Option<KeyAction>,
    actions: &mut Vec<Action>,
) {
    choice(ui, "Preset", &mut input.preset, &[(Preset::Wasd, "WASD"), (Preset::Original, "the original's")]);
    row(ui, "Mouse speed", |ui| {
        ui.spacing_mut().slider_width = 140.0;
        ui.add(slider(&mut input.sensitivity, 0.01..=1.0).logarithmic(true).suffix("°"));
    });
    row(ui, "Invert the mouse", |ui| drop(ui.checkbox(&mut input.invert_mouse, "")));
    row(ui, "Gamepad", |ui| {
        ui.checkbox(&mut input.gamepad, "on");
        ui.checkbox(&mut input.invert_gamepad, "inverted");
    });
    row(ui, "Gamepad's look speed", |ui| {
        ui.spacing_mut().slider_width = 140.0;
        ui.add(slider(&mut input.gamepad_speed, LEAST_GAMEPAD_SPEED..=LARGEST_GAMEPAD_SPEED).suffix("°/s"));
    });
    for &KeyRow { action, ref keys } in rows {
        let label = match () {
            () if *rebinding == Some(action) => "press a key; Escape keeps these",
            () if keys.is_empty() => "none",
            () => keys,
        };
        row(ui, action.description(), |ui| {
            let button = ui.button(label).on_hover_text("Click to change the first key; right-click for none");
            *rebinding = if button.clicked() { Some(action) } else { *rebinding };
            actions.extend(button.secondary_clicked().then_some(Action::Unbind(action)));
        });
    }
    if ui.button("Back to the preset's keys").clicked() {
        actions.push(Action::ResetKeys);
    }
}
