//! The menu. It only changes the settings; the window follows them.

mod files;
mod graphics;
mod interface;
mod keys;

use egui::{Slider, Ui};
use storm_settings::{KeyAction, Sound};

use crate::widgets::{complaint, strip, tabs};
use crate::{Action, Choices, View};

const WIDTH: f32 = 450.0;
const PAGES: [(Page, &str); 5] = [
    (Page::Graphics, "Graphics"),
    (Page::Interface, "Interface"),
    (Page::Sound, "Sound"),
    (Page::Keys, "Keys"),
    (Page::Files, "Files"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Page {
    #[default]
    Graphics,
    Interface,
    Sound,
    Keys,
    Files,
}

/// Which page is open, and what has been typed into it.
#[derive(Default)]
pub struct Menu {
    /// Whether it is on the screen.
    pub is_open: bool,
    /// The action that the next key is for.
    pub rebinding: Option<KeyAction>,
    /// Why the last folder that was chosen could not be opened.
    pub complaint: Option<String>,
    /// Which action has lost its key to the last change.
    pub displaced: Option<String>,
    pub(crate) page: Page,
    folder: String,
}

/// One line of a page's grid.
fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(name);
    ui.horizontal(contents);
    ui.end_row();
}

/// A button for each value.
fn choice<T: Copy + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, all: &[(T, &str)]) {
    row(ui, name, |ui| all.iter().for_each(|&(one, label)| drop(ui.selectable_value(value, one, label))));
}

/// A value from the file that is beyond the slider's ends stays as it is until the slider is moved.
fn slider<T: egui::emath::Numeric>(value: &mut T, range: std::ops::RangeInclusive<T>) -> Slider<'_> {
    Slider::new(value, range).clamping(egui::SliderClamping::Edits)
}

fn sound(ui: &mut Ui, sound: &mut Sound) {
    row(ui, "Volume", |ui| drop(ui.add(slider(&mut sound.volume, 0..=100).suffix("%"))));
    row(ui, "Mute", |ui| drop(ui.checkbox(&mut sound.mute, "")));
}

impl Menu {
    /// Says whether the user wants to connect or log off.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        view: View<'_>,
        choices: &mut Choices<'_>,
        actions: &mut Vec<Action>,
    ) -> bool {
        ui.set_width(WIDTH);
        ui.spacing_mut().slider_width = 190.0;
        let (source, mut wants_lobby) = (view.state.source, false);
        let head = strip(ui, 24.0);
        let tab = tabs(ui, head, &PAGES.map(|(_, name)| (name, false)), self.page as usize);
        self.page = tab.map_or(self.page, |tab| PAGES[tab].0);
        let height = (ui.ctx().content_rect().height() - 200.0).clamp(60.0, 440.0);
        let area = egui::ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false);
        area.min_scrolled_height(height).max_height(height).show(ui, |ui| {
            if self.page == Page::Files {
                return self.files(ui, &view.status.folders, source.lets_roam(), actions);
            }
            egui::Grid::new(self.page as u8).show(ui, |ui| match self.page {
                Page::Graphics => graphics::show(ui, choices.graphics, &view.status.devices),
                Page::Interface => interface::show(ui, choices, view.state, actions),
                Page::Sound => sound(ui, choices.sound),
                _ => keys::show(ui, choices.input, &view.status.keys, &mut self.rebinding, actions),
            });
        });
        self.displaced.iter().for_each(|words| complaint(ui, words));
        ui.separator();
        ui.horizontal(|ui| {
            let is_closed = ui.button("Close").clicked();
            wants_lobby = ui.button(if source.lets_roam() { "Connect" } else { "Log off" }).clicked();
            self.is_open &= !is_closed && !wants_lobby;
            actions.extend(ui.button("Quit").clicked().then_some(Action::Quit));
        });
        if !self.is_open || self.page != Page::Keys {
            (self.rebinding, self.displaced) = (None, None);
        }
        wants_lobby
    }
}
