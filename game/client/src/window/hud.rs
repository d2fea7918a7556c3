//! The interface over the picture: which events are meant for it, and when it is laid out anew.

mod panels;

use std::time::{Duration, Instant};

use egui::{Context, Pos2, Rect};
use storm_render::Overlay;
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use super::input::Input;
use super::lobby::Lobby;
use super::menu::Menu;
use super::pace::Pace;
use super::preferences::Preferences;
use super::profiler::Profiler;
use super::prompt::{Prompt, Purpose};
use crate::engine::Engine;
use crate::game::Game;
use crate::session::Session;
use crate::settings::{Action, Key, Settings};
use crate::trace;

/// Laying text out costs more than a whole frame, so text that only shows figures is kept for this long,
const SLOW_REFRESH: Duration = Duration::from_millis(200);
/// and what follows things in the world, or the user's typing, for this long.
const FAST_REFRESH: Duration = Duration::from_millis(4);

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
            let output = context.run_ui(input, |ui| is_lively = self.show(ui.ctx(), &mut parts));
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
}
