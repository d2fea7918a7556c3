//! The front door.

use egui::{Button, Label, RichText, Ui};
use storm_settings::KeyAction;

use crate::Status;
use crate::theme::{self, FADED, GOLD};

/// Where it leads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    World,
    Server,
    Files,
    Settings,
    Out,
}

pub(crate) fn show(ui: &mut Ui, status: &Status) -> Option<Way> {
    ui.set_width(270.0);
    let is_demo = status.folders.game.is_none();
    let ways = [
        Some((Way::World, if is_demo { "Explore the demo world" } else { "Explore on your own" })),
        Some((Way::Server, "Play on a server")),
        is_demo.then_some((Way::Files, "Find the game's files")),
        Some((Way::Settings, "Settings")),
        Some((Way::Out, "Quit")),
    ];
    let chosen = ui.vertical_centered(|ui| {
        ui.label(RichText::new("Portalstorm").font(theme::bold(36.0)).color(GOLD));
        ui.label(RichText::new("A client for Asheron's Call").color(FADED));
        ui.add_space(8.0);
        ui.spacing_mut().item_spacing.y = 6.0;
        let button = |words: &str| Button::new(RichText::new(words).size(16.0));
        let chosen =
            ways.into_iter().flatten().filter(|way| ui.add_sized([240.0, 32.0], button(way.1)).clicked()).last();
        ui.add_space(4.0);
        let keys = [(KeyAction::Forward, "to walk"), (KeyAction::Help, "for all the keys")];
        let hints =
            Vec::from_iter(keys.into_iter().filter_map(|(key, what)| Some(format!("{} {what}", status.key(key)?))));
        ui.add(Label::new(RichText::new(hints.join("  ·  ")).small().color(FADED)));
        chosen
    });
    chosen.inner.map(|way| way.0)
}
