//! The lines that are always on the screen: the frame rate, where and when the player is, and what is loading.

use egui::{ProgressBar, RichText, Ui};
use storm_settings::KeyAction;

use crate::{Choices, Status, View};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Button {
    Menu,
    Connect,
    Files,
}

pub(crate) fn rates(ui: &mut Ui, status: &Status) {
    ui.label(RichText::new(format!("{:.0} fps", status.fps)).size(18.0));
    ui.label(format!("CPU {:.2} ms, GPU {:.2} ms", status.cpu_ms, status.gpu_ms));
}

/// Gives what was clicked.
pub(crate) fn line(
    ui: &mut Ui,
    View { state, outlook, status, .. }: View<'_>,
    choices: &Choices<'_>,
) -> Option<Button> {
    let minutes = (status.day_share * 1440.0) as u32;
    let words = [
        (!state.source.is_steered()).then(|| "a recording".into()),
        outlook.place.map(|place| place.position().map_coordinates().unwrap_or_else(|| "indoors".into())),
        Some(format!("{:02}:{:02}", minutes / 60, minutes % 60)),
        Some(status.weather.clone()).filter(|weather| !weather.is_empty()),
        Some(format!("view {:.1} km", choices.graphics.land_distance as f32 * storm_geometry::BLOCK_SIDE / 1e3)),
        outlook.is_flying.then(|| "flying".into()),
        choices.switches.is_frozen.then(|| "culling frozen".into()),
        status.key(KeyAction::Help).map(|key| format!("{key} for help")),
    ];
    let is_offline = state.source.lets_roam() && state.source.is_steered();
    let buttons = [
        Some((Button::Menu, "Menu")),
        is_offline.then_some((Button::Connect, "Play online")),
        status.folders.game.is_none().then_some((Button::Files, "Demo world: choose the game's folder")),
    ];
    ui.spacing_mut().interact_size.y = 0.0;
    ui.set_max_width((ui.ctx().content_rect().width() - 28.0).max(1.0));
    let row = ui.horizontal(|ui| {
        let clicked = buttons.into_iter().flatten().filter(|(_, words)| ui.small_button(*words).clicked()).last();
        ui.add(egui::Label::new(words.into_iter().flatten().collect::<Vec<String>>().join("  ·  ")).truncate());
        clicked
    });
    row.inner.map(|(button, _)| button)
}

pub(crate) fn loading(ui: &mut Ui, [loaded, wanted]: [usize; 2]) {
    let bar = ProgressBar::new(loaded as f32 / wanted as f32).desired_width(240.0);
    ui.add(bar.text(format!("loading {loaded} of {wanted} landblocks")));
}
