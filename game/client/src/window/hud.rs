//! What is written over the picture.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Context, Frame, Id, RichText, Ui};
use storm_render::Overlay;
use storm_world::LARGEST_RADIUS;
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use super::keys::{Action, Preset};
use super::lobby::Lobby;
use super::marks;
use super::pace::Pace;
use super::prompt::{Prompt, Purpose};
use crate::engine::Engine;
use crate::game::Game;

/// Laying text out costs more than a whole frame, so text that only shows figures is kept for this long,
const SLOW_REFRESH: Duration = Duration::from_millis(200);
/// and what follows things in the world, or the user's typing, for this long.
const FAST_REFRESH: Duration = Duration::from_millis(4);
const MARGIN: f32 = 8.0;
const SHOWN_CHAT_LINES: usize = 6;

pub(super) struct Hud {
    pub(super) lobby: Lobby,
    egui: egui_winit::State,
    overlay: Overlay,
    next_refresh: Instant,
    next_title: Instant,
    preset: Preset,
    shows_help: bool,
    shows_names: bool,
    prompt: Option<Prompt>,
    /// Set for the frame in which a box is laid out, and cannot yet take what is typed.
    is_opening: bool,
}

fn panel(context: &Context, name: &str, corner: Align2, raised: f32, contents: impl FnOnce(&mut Ui)) {
    let offset = corner.to_sign() * -egui::vec2(MARGIN, MARGIN + raised);
    Area::new(Id::new(name)).anchor(corner, offset).fade_in(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.style_mut().visuals.override_text_color = Some(Color32::WHITE);
        Frame::new().fill(Color32::from_black_alpha(150)).corner_radius(4).inner_margin(6).show(ui, contents);
    });
}

impl Hud {
    pub(super) fn new(window: &Window, preset: Preset, lobby: Lobby) -> Self {
        let (context, scale) = (Context::default(), Some(window.scale_factor() as f32));
        context.set_theme(egui::Theme::Dark);
        Self {
            lobby,
            egui: egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None),
            overlay: Overlay::default(),
            next_refresh: Instant::now(),
            next_title: Instant::now(),
            preset,
            shows_help: false,
            shows_names: true,
            prompt: None,
            is_opening: false,
        }
    }

    /// Whether the event was meant for the interface alone.
    pub(super) fn takes(&mut self, window: &Window, event: &WindowEvent, game: &mut Game) -> bool {
        let has_keyboard = self.prompt.is_some() || self.lobby.is_open(game);
        let is_typing = match event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(KeyCode::F10 | KeyCode::F11), .. },
                ..
            } => return false,
            // Keys that play the game must not pile up and be typed into the next box that opens.
            WindowEvent::KeyboardInput { .. } if !has_keyboard => return false,
            WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. } => has_keyboard,
            _ => false,
        };
        let _ = self.egui.on_window_event(window, event);
        is_typing
    }

    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Help => self.shows_help = !self.shows_help,
            Action::Names => self.shows_names = !self.shows_names,
            Action::Teleport => self.prompt = Some(Prompt::new(Purpose::Teleport)),
            Action::Chat => self.prompt = Some(Prompt::new(Purpose::Chat)),
            Action::Connect => self.lobby.is_asked_for = true,
            _ => return,
        }
        (self.next_refresh, self.is_opening) = (Instant::now(), true);
    }

    pub(super) fn update(&mut self, window: &Window, engine: &Engine, game: &mut Game, pace: &Pace) -> &mut Overlay {
        let now = Instant::now();
        if now >= self.next_refresh {
            let (mut input, context) = (self.egui.take_egui_input(window), self.egui.egui_ctx().clone());
            if std::mem::take(&mut self.is_opening) {
                self.egui.egui_input_mut().events = std::mem::take(&mut input.events);
            }
            let mut is_lively = false;
            let output = context.run_ui(input, |ui| {
                status(ui.ctx(), engine, game, pace, self.lobby.is_demo);
                is_lively = self.show_world(ui.ctx(), engine, game) | self.show_boxes(ui.ctx(), engine, game);
            });
            self.egui.handle_platform_output(window, output.platform_output);
            self.overlay.textures.append(output.textures_delta);
            self.overlay.primitives = context.tessellate(output.shapes, output.pixels_per_point);
            self.overlay.pixels_per_point = output.pixels_per_point;
            self.next_refresh = now + if is_lively { FAST_REFRESH } else { SLOW_REFRESH };
        }
        if now >= self.next_title {
            let place = game.place().map(|place| place.to_string()).unwrap_or_default();
            let loading = if engine.world.is_loaded() && !place.is_empty() { "" } else { " - loading" };
            window.set_title(&format!("Portalstorm - {:.0} fps - {place}{loading}", pace.rates.fps));
            self.next_title = now + SLOW_REFRESH;
        }
        &mut self.overlay
    }

    /// Says whether any of it moves.
    fn show_world(&self, context: &Context, engine: &Engine, game: &Game) -> bool {
        let camera = &engine.sight.lists.camera;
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
            panel(context, "help", Align2::RIGHT_TOP, 0.0, |ui| help(ui, self.preset));
        } else if has_company {
            panel(context, "radar", Align2::RIGHT_TOP, 0.0, |ui| marks::radar(ui, camera, game));
        }
        has_company || game.selection.is_some() || game.player.jump_power().is_some()
    }

    /// Says whether any of them takes input.
    fn show_boxes(&mut self, context: &Context, engine: &Engine, game: &mut Game) -> bool {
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
        }
        self.prompt.is_some() || self.lobby.is_open(game)
    }
}

fn status(context: &Context, engine: &Engine, game: &Game, pace: &Pace, is_demo: bool) {
    panel(context, "rates", Align2::LEFT_TOP, 0.0, |ui| {
        ui.label(RichText::new(format!("{:.0} fps", pace.rates.fps)).size(18.0));
        ui.label(format!("CPU {:.2} ms, GPU {:.2} ms", pace.rates.cpu_ms, pace.rates.gpu_ms));
    });
    panel(context, "status", Align2::LEFT_BOTTOM, 0.0, |ui| {
        let whereabouts =
            game.place().map(|place| place.position().map_coordinates().unwrap_or_else(|| place.cell.to_string()));
        let minutes = (engine.time.day_share * 1440.0) as u32;
        let words = [
            is_demo.then(|| "demo world".into()),
            whereabouts,
            Some(format!("{:02}:{:02}", minutes / 60, minutes % 60)),
            engine.world.sky.weathers().nth(engine.time.weather).map(str::to_owned),
            Some(format!("radius {}", engine.radius)),
            game.is_flying().then(|| "flying".into()),
            Some("F1 for help".into()),
        ];
        ui.label(words.into_iter().flatten().collect::<Vec<String>>().join("  ·  "));
    });
    // The edge that every step over a border brings in is not worth a bar.
    let (all, near) = (engine.world.progress(LARGEST_RADIUS), engine.world.progress(2));
    if near.loaded < near.wanted || all.loaded * 10 < all.wanted * 8 {
        panel(context, "progress", Align2::CENTER_TOP, 60.0, |ui| {
            let bar = egui::ProgressBar::new(all.loaded as f32 / all.wanted as f32).desired_width(240.0);
            ui.add(bar.text(format!("loading {} of {} landblocks", all.loaded, all.wanted)));
        });
    }
}

fn help(ui: &mut Ui, preset: Preset) {
    let looking = if preset == Preset::Wasd { "look with the mouse, or stop" } else { "look, while held" };
    let keys = preset.bindings().map(|(key, action)| (format!("{key:?}").replace("Key", ""), action.description()));
    let mouse = [("left button", "select; again to use"), ("right button", looking), ("wheel", "zoom")];
    egui::Grid::new("keys").spacing([12.0, 0.0]).min_row_height(0.0).show(ui, |ui| {
        for (key, what) in keys.chain(mouse.map(|(button, what)| (button.to_owned(), what))) {
            ui.label(key);
            ui.label(what);
            ui.end_row();
        }
    });
}
