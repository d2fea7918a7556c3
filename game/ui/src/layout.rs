//! Which panels are shown, and where.

use egui::{Align2, Area, Color32, Context, Frame, Id, Rect, Ui};
use storm_settings::KeyAction;

use crate::prompt::Purpose;
use crate::widgets::complaint;
use crate::{Action, Choices, Interface, View, chat, help, marks, profiler, questions, radar, status};

const MARGIN: f32 = 8.0;
/// Of the chat window, and of notices.
const TEXT_WIDTH: f32 = 460.0;

fn panel(context: &Context, name: &str, corner: Align2, raised: f32, contents: impl FnOnce(&mut Ui)) -> Rect {
    let offset = corner.to_sign() * -egui::vec2(MARGIN, MARGIN + raised);
    let (fill, order) = match corner {
        Align2::CENTER_CENTER => (Color32::from_black_alpha(235), egui::Order::Foreground),
        _ => (Color32::from_black_alpha(150), egui::Order::Middle),
    };
    let area = Area::new(Id::new(name)).order(order).anchor(corner, offset).fade_in(false).show(context, |ui| {
        let style = ui.style_mut();
        (style.wrap_mode, style.visuals.override_text_color) = (Some(egui::TextWrapMode::Extend), Some(Color32::WHITE));
        // A field's own black would not show on a panel.
        style.visuals.text_edit_bg_color = Some(Color32::from_gray(48));
        Frame::new().fill(fill).corner_radius(4).inner_margin(6).show(ui, contents);
    });
    area.response.rect
}

fn text_width(context: &Context) -> f32 {
    TEXT_WIDTH.min(context.content_rect().width() - 4.0 * MARGIN).max(1.0)
}

impl Interface {
    /// Lays everything out, and says whether any of it moves or takes input.
    pub fn show(
        &mut self,
        context: &Context,
        view: View<'_>,
        choices: &mut Choices<'_>,
        actions: &mut Vec<Action>,
    ) -> bool {
        self.clickable.clear();
        self.show_status(context, view, choices, actions);
        self.show_notices(context, view, actions);
        show_world(context, view, choices.window.names) | self.show_boxes(context, view, choices, actions)
    }

    fn show_status(&mut self, context: &Context, view: View<'_>, choices: &mut Choices<'_>, actions: &mut Vec<Action>) {
        let rates = panel(context, "rates", Align2::LEFT_TOP, 0.0, |ui| {
            status::rates(ui, view.status);
            if self.shows_profiler {
                profiler::show(ui, view.figures, choices.switches);
            }
        });
        self.clickable.extend(self.shows_profiler.then_some(rates));
        let mut clicked = None;
        let line = panel(context, "status", Align2::LEFT_BOTTOM, 0.0, |ui| clicked = status::line(ui, view, choices));
        self.clickable.push(line);
        match clicked {
            Some(status::Button::Connect) => _ = self.press(KeyAction::Connect, view.state, actions),
            Some(button) => {
                if self.lobby.is_open(view.state) {
                    self.lobby.dismiss(view.state, actions);
                }
                self.menu.open(button == status::Button::Files);
            }
            None => {}
        }
    }

    fn show_notices(&mut self, context: &Context, view: View<'_>, actions: &mut Vec<Action>) {
        let View { state, outlook, status, .. } = view;
        let asks_for_place = self.prompt.as_ref().is_some_and(|prompt| prompt.purpose == Purpose::Teleport);
        let is_asked = !state.questions.is_empty();
        if !(asks_for_place || is_asked || state.is_quiet || outlook.refusal.is_some() || status.loading.is_some()) {
            return;
        }
        let notices = panel(context, "notices", Align2::CENTER_TOP, 0.0, |ui| {
            ui.set_max_width(text_width(context));
            self.prompt.take_if(|prompt| asks_for_place && !prompt.show(ui, actions));
            outlook.refusal.iter().for_each(|why| complaint(ui, why));
            if state.is_quiet {
                complaint(ui, "The server is not answering. What you do will be sent when it does.");
            }
            questions::show(ui, view, actions);
            status.loading.iter().for_each(|&progress| status::loading(ui, progress));
        });
        self.clickable.extend(is_asked.then_some(notices));
    }

    /// Says whether any of them takes input.
    fn show_boxes(
        &mut self,
        context: &Context,
        view: View<'_>,
        choices: &mut Choices<'_>,
        actions: &mut Vec<Action>,
    ) -> bool {
        let is_chatting = self.prompt.as_ref().is_some_and(|prompt| prompt.purpose == Purpose::Chat);
        if is_chatting || !view.state.chat.lines().is_empty() {
            panel(context, "chat", Align2::LEFT_BOTTOM, 34.0, |ui| {
                ui.set_width(text_width(context));
                chat::show(ui, &view.state.chat, is_chatting);
                self.prompt.take_if(|prompt| is_chatting && !prompt.show(ui, actions));
            });
        }
        let middle =
            |name: &str, contents: &mut dyn FnMut(&mut Ui)| panel(context, name, Align2::CENTER_CENTER, 0.0, contents);
        if self.lobby.is_open(view.state) {
            middle("lobby", &mut |ui| self.lobby.show(ui, view.state, actions));
        } else if self.menu.is_open {
            self.clickable
                .push(middle("menu", &mut |ui| self.lobby.is_asked_for |= self.menu.show(ui, view, choices, actions)));
        } else if self.shows_help {
            self.clickable.push(middle("help", &mut |ui| help::show(ui, view.status, choices.input.preset)));
        }
        self.menu.is_open || self.is_modal(view.state)
    }
}

/// Says whether any of it moves.
fn show_world(context: &Context, view: View<'_>, shows_names: bool) -> bool {
    let View { outlook, status, .. } = view;
    outlook.selection.iter().for_each(|&ring| marks::selection(context, ring, view.state));
    status.aim.iter().for_each(|&aim| marks::crosshair(context, aim));
    if let Some(power) = outlook.jump_power {
        let bar = egui::ProgressBar::new(power).desired_width(160.0).text("jump");
        panel(context, "jump", Align2::RIGHT_BOTTOM, 0.0, |ui| drop(ui.add(bar)));
    }
    let has_company = shows_names && !outlook.marks.is_empty();
    if has_company {
        marks::names(context, view);
        panel(context, "radar", Align2::RIGHT_TOP, 0.0, |ui| radar::show(ui, view));
    }
    has_company || outlook.selection.is_some() || outlook.jump_power.is_some()
}
