//! The community's list of servers.

use egui::{Align2, Key, Label, Sense, TextEdit, Ui};
use storm_settings::Listed;

use crate::Action;
use crate::theme::{self, BODY, FADED, GOLD, PARCHMENT, SMALL};
use crate::widgets::{aside, complaint, fitted, heading, is_pressed, list, named, text_width};

const ROW_HEIGHT: f32 = crate::widgets::TALLEST_BUTTON;

/// The list, as far as it has come.
#[derive(Default)]
pub struct Community {
    /// In the list's order.
    pub servers: Vec<Listed>,
    /// Why there are none, or only old ones.
    pub trouble: Option<String>,
    /// Whether it has been asked for, and has not come yet.
    pub is_awaited: bool,
    pub(super) is_open: bool,
    filter: String,
}

fn row(ui: &mut Ui, rect: egui::Rect, server: &Listed, index: usize) -> bool {
    let response = ui.interact(rect, ui.id().with(index), Sense::click());
    named(&response, || &server.name);
    let line = |top: f32| rect.with_min_y(rect.top() + top).with_max_y(rect.top() + top + 15.0);
    let colour = if response.hovered() || response.has_focus() { GOLD } else { PARCHMENT };
    fitted(ui, line(1.0), Align2::LEFT_CENTER, &server.name, theme::bold(BODY.size), colour);
    fitted(ui, line(16.0), Align2::LEFT_CENTER, server.facts(), SMALL, FADED);
    fitted(ui, line(30.0), Align2::LEFT_CENTER, &server.description, SMALL, PARCHMENT);
    let more = |ui: &mut Ui| {
        let texts = [&server.name, &server.description, &server.website, &server.discord];
        texts.into_iter().filter(|text| !text.is_empty()).for_each(|text| _ = ui.add(Label::new(text).wrap()));
    };
    response.on_hover_ui(more).clicked()
}

impl Community {
    pub(super) fn ask(&mut self, afresh: bool, actions: &mut Vec<Action>) {
        self.is_open = true;
        if !std::mem::replace(&mut self.is_awaited, true) {
            actions.push(Action::ListServers { afresh });
        }
    }

    /// Gives the server that has been picked.
    pub(super) fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) -> Option<Listed> {
        ui.set_width(text_width(ui));
        heading(ui, "The community's servers");
        ui.horizontal(|ui| {
            let label = ui.label("Search");
            let field = ui.add(TextEdit::singleline(&mut self.filter).char_limit(64)).labelled_by(label.id);
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
        });
        let wanted = self.filter.trim().to_lowercase();
        let matches =
            |it: &Listed| format!("{} {} {}", it.name, it.facts(), it.description).to_lowercase().contains(&wanted);
        let (shown, mut picked) = (Vec::from_iter(self.servers.iter().enumerate().filter(|it| matches(it.1))), None);
        ui.allocate_ui(egui::vec2(ui.available_width(), ui.ctx().content_rect().height() * 0.5), |ui| {
            list(ui, "servers", ROW_HEIGHT, &shown, |ui, rect, &(index, server)| {
                picked = picked.take().or(row(ui, rect, server, index).then(|| server.clone()));
            });
        });
        self.trouble.iter().for_each(|why| complaint(ui, why));
        aside(ui, if self.is_awaited { "Fetching the list" } else { "Anyone can add a server to this list." });
        ui.horizontal(|ui| {
            if ui.button("Fetch again").clicked() {
                self.ask(true, actions);
            }
            self.is_open = !ui.button("Back").clicked() && !is_pressed(ui, Key::Escape) && picked.is_none();
        });
        picked
    }
}
