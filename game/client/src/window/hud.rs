//! What is written over the picture, and which events are meant for it.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Context, Frame, Id, Pos2, Rect, RichText, Ui};
use storm_render::Overlay;
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use super::input::Input;
use super::lobby::Lobby;
use super::menu::{self, Menu};
use super::pace::Pace;
use super::preferences::Preferences;
use super::profiler::Profiler;
use super::prompt::{Prompt, Purpose};
use super::{marks, outlines, status};
use crate::engine::Engine;
use crate::game::Game;
use crate::session::Session;
use crate::settings::{Action, Key, Settings};
use crate::trace;

/// Laying text out costs more than a whole frame, so text that only shows figures is kept for this long,
const SLOW_REFRESH: Duration = Duration::from_millis(200);
/// and what follows things in the world, or the user's typing, for this long.
const FAST_REFRESH: Duration = Duration::from_millis(4);
const MARGIN: f32 = 8.0;
const SHOWN_CHAT_LINES: usize = 6;

/// What the interface shows and changes.
pub(super) struct Parts<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) game: &'a mut Game,
    pub(super) preferences: &'a mut Preferences,
    pub(super) pace: &'a Pace,
    pub(super) session: &'a Session,
}

pub(super) struct Hud {
    pub(super) lobby: Lobby,
    pub(super) menu: Menu,
    pub(super) profiler: Profiler,
    egui: egui_winit::State,
    overlay: Overlay,
    next_refresh: Instant,
    next_title: Instant,
    shows_help: bool,
    shows_names: bool,
    prompt: Option<Prompt>,
    /// Set for the frame in which a box is laid out, and cannot yet take what is typed.
    is_opening: bool,
    was_last_key_typed: bool,
    /// The panels with something to click, and the cursor, in points. egui's own idea of them may be a refresh old.
    clickable: Vec<Rect>,
    cursor: Pos2,
}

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
    pub(super) fn new(window: &Window, session: &Session, settings: &Settings) -> Self {
        let (context, scale) = (Context::default(), Some(window.scale_factor() as f32));
        context.set_theme(egui::Theme::Dark);
        Self {
            lobby: Lobby::new(session.is_demo, &settings.server),
            menu: Menu::default(),
            profiler: Profiler::default(),
            egui: egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None),
            overlay: Overlay::default(),
            next_refresh: Instant::now(),
            next_title: Instant::now(),
            shows_help: false,
            shows_names: true,
            prompt: None,
            is_opening: false,
            was_last_key_typed: false,
            clickable: Vec::new(),
            cursor: Pos2::ZERO,
        }
    }

    /// Whether the event was meant for the interface alone.
    pub(super) fn takes(
        &mut self,
        window: &Window,
        event: &WindowEvent,
        input: &Input,
        game: &mut Game,
        settings: &mut Settings,
    ) -> bool {
        let context = self.egui.egui_ctx();
        let is_modal = self.prompt.is_some() || self.lobby.is_open(game);
        let was_pointed_at = self.is_pointed_at();
        let is_taken = match *event {
            WindowEvent::KeyboardInput { event: KeyEvent { physical_key, state, repeat, .. }, .. } => {
                let PhysicalKey::Code(key) = physical_key else { return is_modal };
                if let Some(action) = self.menu.rebinding.take_if(|_| state.is_pressed() && self.menu.is_open) {
                    if key != KeyCode::Escape {
                        settings.keys.bind(action, Key(key));
                    }
                    return true;
                }
                // Keys that play the game must not pile up and be typed into the next box that opens.
                let is_typing = is_modal || (self.menu.is_open && context.egui_wants_keyboard_input());
                // Nor may the key that opened a box, if it is held, repeat into it.
                if state.is_pressed() && !repeat {
                    self.was_last_key_typed = is_typing;
                }
                if !is_typing
                    || (repeat && !self.was_last_key_typed)
                    || matches!(key, KeyCode::F10 | KeyCode::F11 | KeyCode::F12)
                {
                    return false;
                }
                true
            }
            WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. } if input.is_looking() => return false,
            WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. } => is_modal || was_pointed_at,
            WindowEvent::CursorMoved { .. } if input.is_looking() => return false,
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Pos2::from(<[f32; 2]>::from(position)) / context.pixels_per_point();
                false
            }
            _ => false,
        };
        let _ = self.egui.on_window_event(window, event);
        if was_pointed_at || self.is_pointed_at() {
            self.next_refresh = self.next_refresh.min(Instant::now() + FAST_REFRESH);
        }
        is_taken
    }

    fn is_pointed_at(&self) -> bool {
        self.clickable.iter().any(|panel| panel.contains(self.cursor))
    }

    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Help => self.shows_help = !self.shows_help,
            Action::Names => self.shows_names = !self.shows_names,
            Action::Profiler => self.profiler.is_open = !self.profiler.is_open,
            Action::Menu => self.menu.is_open = !self.menu.is_open,
            Action::Teleport => self.prompt = Some(Prompt::new(Purpose::Teleport)),
            Action::Chat => self.prompt = Some(Prompt::new(Purpose::Chat)),
            Action::Connect => (self.lobby.is_asked_for, self.menu.is_open) = (true, false),
            _ => return,
        }
        (self.next_refresh, self.is_opening) = (Instant::now(), true);
    }

    pub(super) fn update(&mut self, window: &Window, mut parts: Parts<'_>) -> &mut Overlay {
        let now = Instant::now();
        if now >= self.next_refresh {
            let _laying_out = trace::job("interface");
            let (mut input, context) = (self.egui.take_egui_input(window), self.egui.egui_ctx().clone());
            let is_opening = std::mem::take(&mut self.is_opening);
            if is_opening {
                self.egui.egui_input_mut().events = std::mem::take(&mut input.events);
            }
            let mut is_lively = false;
            let output = context.run_ui(input, |ui| {
                self.show_status(ui.ctx(), &mut parts);
                is_lively = self.show_world(ui.ctx(), &parts) | self.show_boxes(ui.ctx(), &mut parts);
            });
            self.egui.handle_platform_output(window, output.platform_output);
            self.overlay.textures.append(output.textures_delta);
            self.overlay.primitives = context.tessellate(output.shapes, output.pixels_per_point);
            self.overlay.pixels_per_point = output.pixels_per_point;
            self.next_refresh = now + if is_lively || is_opening { FAST_REFRESH } else { SLOW_REFRESH };
            if std::mem::take(&mut self.menu.wants_to_connect) {
                self.act(Action::Connect);
            }
            self.lobby.remember(parts.game, &mut parts.preferences.settings.server);
        }
        if now >= self.next_title {
            let place = parts.game.place().map(|place| place.to_string()).unwrap_or_default();
            let loading = if parts.engine.world.is_loaded() && !place.is_empty() { "" } else { " - loading" };
            window.set_title(&format!("Portalstorm - {:.0} fps - {place}{loading}", parts.pace.rates.fps));
            self.next_title = now + SLOW_REFRESH;
        }
        &mut self.overlay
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
                game.refusal
                    .as_ref()
                    .map(|why| ui.add(egui::Label::new(RichText::new(why).color(Color32::LIGHT_RED)).wrap()));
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
