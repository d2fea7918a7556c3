//! The menu's page for what is on the screen, and for the options that the server keeps.

use egui::Ui;
use storm_settings::{LARGEST_INTERFACE_SCALE, LEAST_INTERFACE_SCALE};
use storm_state::{Deed, State, Switch};

use super::{row, slider};
use crate::{Action, Choices};

const SWITCHES: [(Switch, &str); 4] = [
    (Switch::AcceptGifts, "Accept gifts"),
    (Switch::IgnoreTradeRequests, "Refuse trades"),
    (Switch::IgnoreFellowshipRequests, "Refuse fellowships"),
    (Switch::IgnoreAllegianceRequests, "Refuse allegiances"),
];

/// Says whether it was clicked.
fn tick(ui: &mut Ui, name: &str, is_on: &mut bool) -> bool {
    ui.label("");
    let is_changed = ui.checkbox(is_on, name).changed();
    ui.end_row();
    is_changed
}

pub(super) fn show(
    ui: &mut Ui,
    Choices { window, places, .. }: &mut Choices<'_>,
    state: &State,
    actions: &mut Vec<Action>,
) {
    let scale = slider(&mut window.interface_scale, LEAST_INTERFACE_SCALE..=LARGEST_INTERFACE_SCALE);
    row(ui, "Size", |ui| drop(ui.add(scale.suffix("%"))));
    tick(ui, "Names and radar", &mut window.names);
    tick(ui, "Frame rate", &mut window.frame_rate);
    tick(ui, "Times in the chat", &mut window.chat_times);
    tick(ui, "Wide camera", &mut window.wide_camera);
    row(ui, "Panels", |ui| {
        if ui.add_enabled(!places.is_empty(), egui::Button::new("Put them all back")).clicked() {
            places.clear();
        }
    });
    for (switch, name) in SWITCHES.into_iter().filter(|_| !state.source.lets_roam() && state.character.is_described()) {
        let mut is_on = state.options.has(switch);
        actions.extend(tick(ui, name, &mut is_on).then(|| Deed::SetOption(switch, is_on).into()));
    }
}
