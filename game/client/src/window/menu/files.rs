//! The menu's page that says which files are in use, and chooses others.

use std::path::PathBuf;
use std::thread::JoinHandle;

use egui::{TextEdit, Ui};
use storm_setup::SettingsFile;

use crate::session::Session;
use crate::window::widgets::{complaint, is_entered};

#[derive(Default)]
pub(in crate::window) struct Files {
    /// Why the last choice could not be opened.
    pub(in crate::window) complaint: Option<String>,
    typed: String,
    choice: Option<PathBuf>,
    /// The desktop's dialog blocks its thread, and the window must go on drawing.
    picker: Option<JoinHandle<Option<PathBuf>>>,
}

impl Files {
    /// The folder that the player has just chosen.
    pub(in crate::window) fn take_choice(&mut self) -> Option<PathBuf> {
        self.choice.take().map(|folder| std::path::absolute(&folder).unwrap_or(folder))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, settings: &SettingsFile, is_offline: bool) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        if session.is_demo {
            ui.label("This is the demo world. To play Asheron's Call, choose the folder with its client_portal.dat.");
        } else {
            ui.label(format!(
                "The game's files are in {}",
                session.land.dats.portal().path().with_file_name("").display()
            ));
        }
        ui.add_enabled_ui(is_offline, |ui| ui.horizontal(|ui| self.chooser(ui)));
        self.complaint.iter().for_each(|why| complaint(ui, why));
        ui.separator();
        ui.label(format!("Settings and screenshots are in {}", settings.path().with_file_name("").display()));
        ui.label(format!("The log is {}", crate::fatal::log_path().display()));
    }

    fn chooser(&mut self, ui: &mut Ui) {
        if ui.add_enabled(self.picker.is_none(), egui::Button::new("Choose a folder")).clicked() {
            let dialog = || rfd::FileDialog::new().set_title("The folder with Asheron's Call's files").pick_folder();
            self.picker = Some(std::thread::spawn(dialog));
        }
        let field = ui.add(TextEdit::singleline(&mut self.typed).hint_text("or paste its path, and press Enter"));
        if is_entered(ui, &field) && !self.typed.trim().is_empty() {
            self.choice = Some(storm_setup::typed_path(&self.typed));
        }
        if let Some(picker) = self.picker.take_if(|picker| picker.is_finished()) {
            self.choice = picker.join().ok().flatten().filter(|_| ui.is_enabled());
            // A desktop without a dialog looks just like one that was cancelled.
            self.complaint = self.choice.is_none().then(|| "No folder was chosen. Its path can be pasted too.".into());
        }
    }
}
