//! The buttons that open panels, and a line about which world this is.

use egui::{Align2, Rect, Sense, Ui, vec2};
use storm_settings::KeyAction;

use crate::View;
use crate::theme::{FADED, GOLD, SMALL};
use crate::widgets::{columns, fitted, knob, named};

const BUTTONS: [(KeyAction, &str); 6] = [
    (KeyAction::Inventory, "Inventory"),
    (KeyAction::Character, "Character"),
    (KeyAction::Spellbook, "Spells"),
    (KeyAction::Fellowship, "Social"),
    (KeyAction::Map, "Map"),
    (KeyAction::Menu, "Menu"),
];

#[derive(Clone, Copy)]
pub(crate) enum Tool {
    Key(KeyAction),
    Files,
}

/// `open` is for each button. Gives what was clicked.
pub(crate) fn show(ui: &mut Ui, View { state, outlook, status, .. }: View<'_>, open: [bool; 6]) -> Option<Tool> {
    let (line, row) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - 23.0);
    let (mut clicked, rects) = (None, columns(row, BUTTONS.map(|it| it.1.len() as f32 + 3.0)));
    for (index, (key, name)) in BUTTONS.into_iter().enumerate() {
        let button = knob(ui, rects[index], name, SMALL, open[index], || name);
        clicked = clicked.or(button.clicked().then_some(Tool::Key(key)));
        if let Some(key) = status.key(key).filter(|_| button.hovered()) {
            button.on_hover_text(key);
        }
    }
    let (is_offline, help) = (state.source.lets_roam() && state.source.is_steered(), status.key(KeyAction::Help));
    let help = help.map(|key| format!("{key} for help"));
    let links = [
        (!state.source.is_steered()).then_some((None, "A recording")),
        outlook.is_flying.then_some((Some(Tool::Key(KeyAction::Help)), "Flying")),
        status.folders.game.is_none().then_some((Some(Tool::Files), "Demo world")),
        is_offline.then_some((Some(Tool::Key(KeyAction::Connect)), "Play online")),
        help.as_deref().map(|words| (Some(Tool::Key(KeyAction::Help)), words)),
    ];
    let (links, line) = (Vec::from_iter(links.into_iter().flatten()), line.translate(vec2(0.0, -2.0)));
    let size = vec2(line.width() / links.len() as f32, line.height());
    for (index, (tool, words)) in links.into_iter().enumerate().filter(|_| line.height() > 12.0) {
        let rect = Rect::from_min_size(line.min + vec2(size.x * index as f32, 0.0), size);
        let link = ui.interact(rect, ui.id().with(words), Sense::CLICK);
        named(&link, || words);
        fitted(
            ui,
            rect,
            Align2::CENTER_CENTER,
            words,
            SMALL,
            if link.hovered() && tool.is_some() { GOLD } else { FADED },
        );
        clicked = clicked.or(tool.filter(|_| link.clicked()));
        if matches!(tool, Some(Tool::Files)) && link.hovered() {
            link.on_hover_text("These are not the game's own files. Click to choose their folder.");
        }
    }
    clicked
}
