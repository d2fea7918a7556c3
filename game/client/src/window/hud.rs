//! What is written over the picture: the frame rate, progress, help and the teleport box.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Context, Frame, Id, Key, RichText, Ui};
use storm_render::Overlay;
use storm_world::LARGEST_RADIUS;
use winit::event::WindowEvent;
use winit::window::Window;

use super::keys::{Action, Preset};
use super::pace::Pace;
use super::play::Play;
use crate::engine::Engine;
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
    shows_help: bool,
    /// What has been typed in the teleport box, while that is open.
    typed: Option<String>,
}

fn panel(context: &Context, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    Area::new(Id::new(corner)).anchor(corner, corner.to_sign() * -MARGIN).fade_in(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.style_mut().visuals.override_text_color = Some(Color32::WHITE);
        Frame::new().fill(Color32::from_black_alpha(150)).corner_radius(4).inner_margin(6).show(ui, contents);
    });
}

impl Hud {
    pub(super) fn new(window: &Window, preset: Preset) -> Self {
        let (context, scale) = (Context::default(), Some(window.scale_factor() as f32));
        context.set_theme(egui::Theme::Dark);
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None);
        Self {
            egui,
            overlay: Overlay::default(),
            refreshed: None,
            title: String::new(),
            preset,
            shows_help: false,
            typed: None,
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
            Action::Teleport => self.typed = Some(String::new()),
            _ => {}
        }
        self.refreshed = None;
    }

    pub(super) fn update(&mut self, window: &Window, engine: &Engine, play: &mut Play, pace: &Pace) -> &mut Overlay {
        let is_stale = self.refreshed.is_none_or(|then| then.elapsed() >= REFRESH);
        if is_stale || self.typed.is_some() {
            let (input, context) = (self.egui.take_egui_input(window), self.egui.egui_ctx().clone());
            let output = context.run_ui(input, |ui| self.show(ui.ctx(), engine, play, pace));
            self.egui.handle_platform_output(window, output.platform_output);
            self.overlay.textures.append(output.textures_delta);
            self.overlay.primitives = context.tessellate(output.shapes, output.pixels_per_point);
            self.overlay.pixels_per_point = output.pixels_per_point;
        }
        if is_stale {
            self.refreshed = Some(Instant::now());
            self.retitle(window, engine, play, pace);
        }
        &mut self.overlay
    }

    fn retitle(&mut self, window: &Window, engine: &Engine, play: &Play, pace: &Pace) {
        let place = play.place().map(|place| place.to_string()).unwrap_or_default();
        let loading = if engine.world.is_loaded() && !place.is_empty() { "" } else { " - loading" };
        let title = format!("Portalstorm - {:.0} fps - {place}{loading}", pace.rates.fps);
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
    }

    fn show(&mut self, context: &Context, engine: &Engine, play: &mut Play, pace: &Pace) {
        panel(context, Align2::LEFT_TOP, |ui| {
            ui.label(RichText::new(format!("{:.0} fps", pace.rates.fps)).size(18.0));
            ui.label(format!("CPU {:.2} ms, GPU {:.2} ms", pace.rates.cpu_ms, pace.rates.gpu_ms));
        });
        panel(context, Align2::LEFT_BOTTOM, |ui| {
            let whereabouts =
                play.place().map(|place| place.position().map_coordinates().unwrap_or_else(|| place.cell.to_string()));
            let (minutes, weather) =
                ((engine.time.day_share * 1440.0) as u32, engine.world.sky.weathers().nth(engine.time.weather));
            let (clock, demo) =
                (format!("{:02}:{:02}", minutes / 60, minutes % 60), play.is_demo.then_some("demo world"));
            let radius = format!("radius {}", engine.radius);
            let words = [demo, whereabouts.as_deref(), Some(&clock), weather, Some(&radius), Some("F1 for help")];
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
        if self.shows_help {
            panel(context, Align2::RIGHT_TOP, |ui| help(ui, self.preset));
        }
        if self.typed.is_some() || play.refusal.is_some() {
            panel(context, Align2::CENTER_TOP, |ui| self.teleport_box(ui, play));
        }
    }

    fn teleport_box(&mut self, ui: &mut Ui, play: &mut Play) {
        if let Some(typed) = &mut self.typed {
            ui.label("Teleport to a /loc line, map coordinates or a demo name. Escape closes this.");
            ui.add(egui::TextEdit::singleline(typed).desired_width(460.0).char_limit(500)).request_focus();
            if ui.input(|input| input.key_pressed(Key::Escape)) {
                (self.typed, play.refusal) = (None, None);
            } else if ui.input(|input| input.key_pressed(Key::Enter)) {
                match typed
                    .parse::<PlaceOption>()
                    .and_then(|asked| asked.resolve(play.is_demo).map_err(|error| error.to_string()))
                {
                    Ok(place) => (self.typed, ()) = (None, play.teleport(place)),
                    Err(why) => play.refusal = Some(why),
                }
            }
        }
        if let Some(why) = &play.refusal {
            ui.set_max_width(460.0);
            ui.add(egui::Label::new(RichText::new(why).color(Color32::LIGHT_RED)).wrap());
        }
    }
}

fn help(ui: &mut Ui, preset: Preset) {
    let looking = if preset == Preset::Wasd { "look with the mouse, or stop" } else { "look, while held" };
    let keys = preset.bindings().map(|(key, action)| (format!("{key:?}").replace("Key", ""), action.description()));
    let mouse = [("left button", Action::Select.description()), ("right button", looking), ("wheel", "zoom")];
    egui::Grid::new("keys").spacing([12.0, 0.0]).min_row_height(0.0).show(ui, |ui| {
        for (key, what) in keys.chain(mouse.map(|(button, what)| (button.to_owned(), what))) {
            ui.label(key);
            ui.label(what);
            ui.end_row();
        }
    });
}
