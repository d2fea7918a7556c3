//! The menu's page that says which files are in use, and chooses others.

use egui::{Button, TextEdit, Ui};

use super::Menu;
use crate::widgets::{complaint, is_entered};
use crate::{Action, Folders};

impl Menu {
    pub(super) fn files(&mut self, ui: &mut Ui, folders: &Folders, may_change: bool, actions: &mut Vec<Action>) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        ui.label(match &folders.game {
            None => {
                "This is the demo world. To play Asheron's Call, choose the folder with its client_portal.dat.".into()
            }
            Some(folder) => format!("The game's files are in {folder}"),
        });
        ui.add_enabled_ui(may_change, |ui| {
            ui.horizontal(|ui| {
                let button = ui.add_enabled(!folders.is_picking, Button::new("Choose a folder"));
                actions.extend(button.clicked().then_some(Action::PickFolder));
                let field =
                    ui.add(TextEdit::singleline(&mut self.folder).hint_text("or paste its path, and press Enter"));
                if is_entered(ui, &field) && !self.folder.trim().is_empty() {
                    actions.push(Action::OpenFolder(self.folder.clone()));
                }
            })
        });
        self.complaint.iter().for_each(|why| complaint(ui, why));
        ui.separator();
        ui.label(format!("Settings and screenshots are in {}", folders.settings));
        ui.label(format!("The log is {}", folders.log));
    }
}
