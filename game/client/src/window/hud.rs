//! What is written over the picture: the frame rate, progress, help and the teleport box.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Context, Frame, Id, Key, RichText, Ui};
use storm_render::Overlay;
use storm_world::LARGEST_RADIUS;
use winit::event::WindowEvent;
use winit::window::Window;

use super::keys::{Action, Preset};
use super::marks;
use super::pace::Pace;
use crate::engine::Engine;
use crate::game::Game;
use crate::places::PlaceOption;

/// Laying text out costs more than a whole frame, so text that only shows figures is kept for this long.
const REFRESH: Duration = Duration::from_millis(200);
const MARGIN: f32 = 8.0;

pub(super) struct Hud {
    egui: egui_winit::State,
    overlay: Overlay,
    refreshed: Option<Instant>,
    title: String,
    preset: Preset,
    is_demo: bool,
    shows_help: bool,
    /// What has been typed in the teleport box, while that is open.
    typed: Option<String>,
    /// Set for the frame in which that box is laid out, and cannot yet take what is typed.
    is_opening: bool,
}

fn panel(context: &Context, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    Area::new(Id::new(corner)).anchor(corner, corner.to_sign() * -MARGIN).fade_in(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.style_mut().visuals.override_text_color = Some(Color32::WHITE);
        Frame::new().fill(Color32::from_black_alpha(150)).corner_radius(4).inner_margin(6).show(ui, contents);
    });
}

impl Hud {
    pub(super) fn new(window: &Window, preset: Preset, is_demo: bool) -> Self {
        let (context, scale) = (Context::default(), Some(window.scale_factor() as f32));
        context.set_theme(egui::Theme::Dark);
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None);
        Self {
            egui,
            overlay: Overlay::default(),
            refreshed: None,
            title: String::new(),
            preset,
            is_demo,
            shows_help: false,
            typed: None,
            is_opening: false,
        }
    }

    /// Whether the event was meant for the interface alone.
    pub(super) fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        let is_key = matches!(event, WindowEvent::KeyboardInput { .. });
        // Keys that play the game must not pile up and be typed into the next box that opens.
        if self.typed.is_some() || !is_key {
            let _ = self.egui.on_window_event(window, event);
        }
        self.typed.is_some() && (is_key || matches!(event, WindowEvent::MouseInput { .. }))
    }

    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Help => self.shows_help = !self.shows_help,
            Action::Teleport => (self.typed, self.is_opening) = (Some(String::new()), true),
            _ => {}
        }
        self.refreshed = None;
    }

    pub(super) fn update(&mut self, window: &Window, engine: &Engine, game: &mut Game, pace: &Pace) -> &mut Overlay {
        let is_stale = self.refreshed.is_none_or(|then| then.elapsed() >= REFRESH);
        if is_stale || self.typed.is_some() || game.selection.is_some() || game.player.jump_power().is_some() {
            let (mut input, context) = (self.egui.take_egui_input(window), self.egui.egui_ctx().clone());
            if std::mem::take(&mut self.is_opening) {
                self.egui.egui_input_mut().events = std::mem::take(&mut input.events);
            }
            let output = context.run_ui(input, |ui| self.show(ui.ctx(), engine, game, pace));
            self.egui.handle_platform_output(window, output.platform_output);
            self.overlay.textures.append(output.textures_delta);
            self.overlay.primitives = context.tessellate(output.shapes, output.pixels_per_point);
            self.overlay.pixels_per_point = output.pixels_per_point;
        }
        if is_stale {
            self.refreshed = Some(Instant::now());
            self.retitle(window, engine, game, pace);
        }
        &mut self.overlay
    }

    fn retitle(&mut self, window: &Window, engine: &Engine, game: &Game, pace: &Pace) {
        let place = game.place().map(|place| place.to_string()).unwrap_or_default();
        let loading = if engine.world.is_loaded() && !place.is_empty() { "" } else { " - loading" };
        let title = format!("Portalstorm - {:.0} fps - {place}{loading}", pace.rates.fps);
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
    }

    fn show(&mut self, context: &Context, engine: &Engine, game: &mut Game, pace: &Pace) {
        panel(context, Align2::LEFT_TOP, |ui| {
            ui.label(RichText::new(format!("{:.0} fps", pace.rates.fps)).size(18.0));
            ui.label(format!("CPU {:.2} ms, GPU {:.2} ms", pace.rates.cpu_ms, pace.rates.gpu_ms));
        });
        panel(context, Align2::LEFT_BOTTOM, |ui| {
            let whereabouts =
                game.place().map(|place| place.position().map_coordinates().unwrap_or_else(|| place.cell.to_string()));
            let (minutes, weather) =
                ((engine.time.day_share * 1440.0) as u32, engine.world.sky.weathers().nth(engine.time.weather));
            let (clock, demo) =
                (format!("{:02}:{:02}", minutes / 60, minutes % 60), self.is_demo.then_some("demo world"));
            let radius = format!("radius {}", engine.radius);
            let words = [
                demo,
                whereabouts.as_deref(),
                Some(&clock),
                weather,
                Some(&radius),
                game.is_flying().then_some("flying"),
                Some("F1 for help"),
            ];
            ui.label(words.into_iter().flatten().collect::<Vec<_>>().join("  ·  "));
        });
        let progress = engine.world.progress(LARGEST_RADIUS);
        let near = engine.world.progress(2);
        if near.loaded < near.wanted || progress.loaded * 10 < progress.wanted * 8 {
            panel(context, Align2::CENTER_BOTTOM, |ui| {
                let bar = egui::ProgressBar::new(progress.loaded as f32 / progress.wanted as f32).desired_width(240.0);
                ui.add(bar.text(format!("loading {} of {} landblocks", progress.loaded, progress.wanted)));
            });
        }
        if let Some(power) = game.player.jump_power() {
            panel(context, Align2::RIGHT_BOTTOM, |ui| {
                drop(ui.add(egui::ProgressBar::new(power).desired_width(160.0).text("jump")))
            });
        }
        game.selection.inspect(|pick| marks::selection(context, &engine.sight.lists.camera, pick, &game.living.life));
        if self.shows_help {
            panel(context, Align2::RIGHT_TOP, |ui| help(ui, self.preset));
        }
        if self.typed.is_some() || game.refusal.is_some() {
            panel(context, Align2::CENTER_TOP, |ui| self.teleport_box(ui, game));
        }
    }

    fn teleport_box(&mut self, ui: &mut Ui, game: &mut Game) {
        if let Some(typed) = &mut self.typed {
            ui.label("Teleport to a /loc line, map coordinates or a demo name. Escape closes this.");
            ui.memory_mut(|memory| memory.request_focus(Id::new("place")));
            ui.add(egui::TextEdit::singleline(typed).id(Id::new("place")).desired_width(460.0).char_limit(500));
            if ui.input(|input| input.key_pressed(Key::Escape)) {
                (self.typed, game.refusal) = (None, None);
            } else if ui.input(|input| input.key_pressed(Key::Enter)) {
                match typed
                    .parse::<PlaceOption>()
                    .and_then(|asked| asked.resolve(self.is_demo).map_err(|error| error.to_string()))
                {
                    Ok(place) => (self.typed, ()) = (None, game.teleport(place)),
                    Err(why) => game.refusal = Some(why),
                }
            }
        }
        if let Some(why) = &game.refusal {
            ui.set_max_width(460.0);
            ui.add(egui::Label::new(RichText::new(why).color(Color32::LIGHT_RED)).wrap());
        }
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
