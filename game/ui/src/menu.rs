//! The menu. It only changes the settings; the window follows them.

mod files;
mod graphics;
mod keys;

use egui::{Slider, Ui};
use storm_settings::{KeyAction, Sound};

use crate::{Action, Choices, View};

const WIDTH: f32 = 400.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Graphics,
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
    page: Page,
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
    /// At the page for the game's files, or else where it was; from there, this closes it.
    pub(crate) fn open(&mut self, at_files: bool) {
        self.is_open = at_files || !self.is_open;
        self.page = if at_files { Page::Files } else { self.page };
    }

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
        ui.horizontal(|ui| {
            for page in [Page::Graphics, Page::Sound, Page::Keys, Page::Files] {
                ui.selectable_value(&mut self.page, page, format!("{page:?}"));
            }
            ui.separator();
            wants_lobby = ui.button(if source.lets_roam() { "Connect" } else { "Log off" }).clicked();
            self.is_open &= !ui.button("Close").clicked() && !wants_lobby;
            actions.extend(ui.button("Quit").clicked().then_some(Action::Quit));
        });
        ui.separator();
        let height = (ui.ctx().content_rect().height() - 130.0).clamp(60.0, 330.0);
        let area = egui::ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false);
        area.min_scrolled_height(height).max_height(height).show(ui, |ui| {
            if self.page == Page::Files {
                return self.files(ui, &view.status.folders, source.lets_roam(), actions);
            }
            egui::Grid::new(self.page as u8).show(ui, |ui| match self.page {
                Page::Graphics => graphics::show(ui, choices.graphics, &view.status.devices),
                Page::Sound => sound(ui, choices.sound),
                _ => keys::show(ui, choices.input, &view.status.keys, &mut self.rebinding, actions),
            });
        });
        self.rebinding.take_if(|_| !self.is_open || self.page != Page::Keys);
        wants_lobby
    }
}
