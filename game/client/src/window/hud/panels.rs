//! Which panels are shown, and where.

use egui::{Align2, Area, Color32, Context, Frame, Id, Rect, Ui};

use super::{Hud, Parts};
use crate::game::Game;
use crate::window::prompt::Purpose;
use crate::window::widgets::complaint;
use crate::window::{marks, menu, outlines, status};

const MARGIN: f32 = 8.0;
const SHOWN_CHAT_LINES: usize = 6;

fn panel(context: &Context, name: &str, corner: Align2, raised: f32, contents: impl FnOnce(&mut Ui)) -> Rect {
    let offset = corner.to_sign() * -egui::vec2(MARGIN, MARGIN + raised);
    let (fill, order) = match corner {
        Align2::CENTER_CENTER => (Color32::from_black_alpha(235), egui::Order::Foreground),
        _ => (Color32::from_black_alpha(150), egui::Order::Middle),
    };
    let area = Area::new(Id::new(name)).order(order).anchor(corner, offset).fade_in(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.style_mut().visuals.override_text_color = Some(Color32::WHITE);
        Frame::new().fill(fill).corner_radius(4).inner_margin(6).show(ui, contents);
    });
    area.response.rect
}

impl Hud {
    /// Says whether anything that is shown moves or takes input.
    pub(super) fn show(&mut self, context: &Context, parts: &mut Parts<'_>) -> bool {
        self.show_status(context, parts);
        self.show_world(context, parts) | self.show_boxes(context, parts)
    }

    fn show_status(&mut self, context: &Context, parts: &mut Parts<'_>) {
        self.clickable.clear();
        let rates = panel(context, "rates", Align2::LEFT_TOP, 0.0, |ui| {
            status::rates(ui, &parts.pace.rates);
            if self.profiler.is_open {
                self.profiler.show(ui, parts);
            }
        });
        self.clickable.extend(self.profiler.is_open.then_some(rates));
        let line = panel(context, "status", Align2::LEFT_BOTTOM, 0.0, |ui| status::line(ui, parts, &mut self.menu));
        self.clickable.push(line);
        if let Some(bar) = status::loading(&parts.engine.world) {
            panel(context, "progress", Align2::CENTER_TOP, 60.0, |ui| drop(ui.add(bar)));
        }
    }

    /// Says whether any of it moves.
    fn show_world(&self, context: &Context, Parts { engine, game, preferences, .. }: &Parts<'_>) -> bool {
        let camera = &engine.sight.lists.camera;
        if self.profiler.shows_portals {
            outlines::portals(context, engine);
        }
        if let Some(place) = game.place().filter(|_| self.profiler.shows_collision) {
            outlines::collision(context, camera, game.living.surroundings.space(), place.position());
        }
        game.selection.inspect(|pick| marks::selection(context, camera, pick, &game.living.life));
        if let Some(power) = game.player.jump_power() {
            panel(context, "jump", Align2::RIGHT_BOTTOM, 0.0, |ui| {
                drop(ui.add(egui::ProgressBar::new(power).desired_width(160.0).text("jump")))
            });
        }
        let has_company =
            self.shows_names && game.living.life.labels().any(|label| marks::is_marked(&label, game.guid));
        if has_company {
            marks::names(context, engine, game);
        }
        if self.shows_help {
            panel(context, "help", Align2::RIGHT_TOP, 0.0, |ui| menu::keys::help(ui, &preferences.settings));
        } else if has_company {
            panel(context, "radar", Align2::RIGHT_TOP, 0.0, |ui| marks::radar(ui, camera, game));
        }
        let has_outlines = self.profiler.shows_portals || self.profiler.shows_collision;
        has_company || has_outlines || game.selection.is_some() || game.player.jump_power().is_some()
    }

    /// Says whether any of them takes input.
    fn show_boxes(&mut self, context: &Context, parts: &mut Parts<'_>) -> bool {
        let Parts { engine, game, .. } = parts;
        let (is_demo, purpose) = (self.lobby.is_demo, self.prompt.as_ref().map(|prompt| prompt.purpose));
        let mut prompt = |ui: &mut Ui, game: &mut Game, wanted: Purpose| {
            self.prompt.take_if(|prompt| prompt.purpose == wanted && !prompt.show(ui, game, is_demo));
        };
        if purpose == Some(Purpose::Teleport) || game.refusal.is_some() {
            panel(context, "teleport", Align2::CENTER_TOP, 0.0, |ui| {
                ui.set_max_width(460.0);
                prompt(ui, game, Purpose::Teleport);
                game.refusal.iter().for_each(|why| complaint(ui, why));
            });
        }
        if purpose == Some(Purpose::Chat) || !game.chat.lines.is_empty() {
            panel(context, "chat", Align2::LEFT_BOTTOM, 34.0, |ui| {
                ui.set_width(460.0);
                let lines = &game.chat.lines;
                let first =
                    if purpose == Some(Purpose::Chat) { 0 } else { lines.len().saturating_sub(SHOWN_CHAT_LINES) };
                egui::ScrollArea::vertical().max_height(220.0).min_scrolled_height(220.0).stick_to_bottom(true).show(
                    ui,
                    |ui| {
                        lines.iter().skip(first).for_each(|line| drop(ui.add(egui::Label::new(line).wrap())));
                    },
                );
                prompt(ui, game, Purpose::Chat);
            });
        }
        if self.lobby.is_open(game) {
            panel(context, "lobby", Align2::CENTER_CENTER, 0.0, |ui| self.lobby.show(ui, game, &engine.world));
        } else if self.menu.is_open {
            let menu = panel(context, "menu", Align2::CENTER_CENTER, 0.0, |ui| self.menu.show(ui, parts));
            self.clickable.push(menu);
        }
        self.prompt.is_some() || self.menu.is_open || self.lobby.is_open(parts.game)
    }
}
