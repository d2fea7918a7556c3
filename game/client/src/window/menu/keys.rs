//! The menu's page for keys and the mouse, and the help that lists them.

use clap::ValueEnum;
use egui::Ui;

use super::{choice, row, slider};
use crate::settings::{Action, Bindings, Key, Preset, Settings};

/// Each action with the names of its keys.
fn listed(settings: &Settings) -> impl Iterator<Item = (Action, String)> + use<> {
    let bindings = settings.keys.over(settings.input.preset);
    Action::value_variants().iter().map(move |&action| {
        let keys = bindings.iter().filter(|binding| binding.1 == action).map(|binding| Key(binding.0).to_string());
        (action, keys.collect::<Vec<_>>().join(", "))
    })
}

pub(super) fn show(ui: &mut Ui, settings: &mut Settings, rebinding: &mut Option<Action>) {
    let input = &mut settings.input;
    choice(ui, "Preset", &mut input.preset, &[(Preset::Wasd, "WASD"), (Preset::Original, "the original's")]);
    row(ui, "Mouse speed", |ui| {
        ui.spacing_mut().slider_width = 140.0;
        ui.add(slider(&mut input.sensitivity, 0.01..=1.0).logarithmic(true).suffix("°"));
    });
    row(ui, "Invert the mouse", |ui| drop(ui.checkbox(&mut input.invert_mouse, "")));
    for (action, keys) in listed(settings) {
        let label = match () {
            () if *rebinding == Some(action) => "press a key; Escape keeps these",
            () if keys.is_empty() => "none",
            () => &keys,
        };
        row(ui, action.description(), |ui| {
            if ui.button(label).clicked() {
                *rebinding = Some(action);
            }
        });
    }
    if ui.button("Back to the preset's keys").clicked() {
        settings.keys = Bindings::default();
    }
}

pub(in crate::window) fn help(ui: &mut Ui, settings: &Settings) {
    let is_wasd = settings.input.preset == Preset::Wasd;
    let looking = if is_wasd { "look with the mouse, or stop" } else { "look, while held" };
    let keys = listed(settings).filter(|(_, keys)| !keys.is_empty()).map(|(action, keys)| (keys, action.description()));
    let mouse = [("left button", "select; again to use"), ("right button", looking), ("wheel", "zoom")];
    egui::Grid::new("keys").spacing([12.0, 0.0]).min_row_height(0.0).show(ui, |ui| {
        for (key, what) in keys.chain(mouse.map(|(button, what)| (button.to_owned(), what))) {
            ui.label(key);
            ui.label(what);
            ui.end_row();
        }
    });
}
