//! The menu. It only changes the settings; the window follows them.

mod files;
mod graphics;
pub(super) mod keys;

use egui::{Slider, Ui};
use storm_render::DeviceReport;

use self::files::Files;
use super::hud::Parts;
use crate::game::Link;
use crate::settings::{Action, Sound};

const WIDTH: f32 = 400.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Page {
    #[default]
    Graphics,
    Sound,
    Keys,
    Files,
}

#[derive(Default)]
pub(super) struct Menu {
    pub(super) is_open: bool,
    pub(super) page: Page,
    pub(super) files: Files,
    /// The action that the next key is for.
    pub(super) rebinding: Option<Action>,
    pub(super) wants_to_connect: bool,
    pub(super) wants_to_quit: bool,
    /// Listed when they are first shown.
    devices: Option<Vec<DeviceReport>>,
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
    pub(super) fn show(&mut self, ui: &mut Ui, Parts { engine, game, preferences, session, .. }: &mut Parts<'_>) {
        ui.set_width(WIDTH);
        ui.spacing_mut().slider_width = 190.0;
        let (is_offline, settings) = (matches!(game.link, Link::None), &mut preferences.settings);
        ui.horizontal(|ui| {
            for page in [Page::Graphics, Page::Sound, Page::Keys, Page::Files] {
                ui.selectable_value(&mut self.page, page, format!("{page:?}"));
            }
            ui.separator();
            self.wants_to_connect |= ui.button(if is_offline { "Connect" } else { "Log off" }).clicked();
            self.is_open &= !ui.button("Close").clicked() && !self.wants_to_connect;
            self.wants_to_quit |= ui.button("Quit").clicked();
        });
        ui.separator();
        let height = (ui.ctx().content_rect().height() - 130.0).clamp(60.0, 330.0);
        let area = egui::ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false);
        area.min_scrolled_height(height).max_height(height).show(ui, |ui| {
            if self.page == Page::Files {
                return self.files.show(ui, session, &preferences.file, is_offline);
            }
            egui::Grid::new(self.page as u8).show(ui, |ui| match self.page {
                Page::Graphics => {
                    graphics::show(ui, &mut settings.graphics);
                    let devices = self.devices.get_or_insert_with(|| storm_render::devices().unwrap_or_default());
                    graphics::device(ui, &mut settings.graphics.gpu, devices, engine.renderer.device(), is_offline);
                }
                Page::Sound => sound(ui, &mut settings.sound),
                _ => keys::show(ui, settings, &mut self.rebinding),
            });
        });
        self.rebinding.take_if(|_| !self.is_open || self.page != Page::Keys);
    }
}
