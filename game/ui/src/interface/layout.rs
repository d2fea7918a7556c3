//! Which panels are shown, and where.

use egui::{Align2, Context, LayerId, ProgressBar, Ui, pos2};
use storm_settings::{KeyAction, Window};
use storm_state::{CombatMode, Deed, Wish};

use super::Interface;
use crate::art::Art;
use crate::dialogs::{ASKING, NOTICES};
use crate::footer::Footer;
use crate::frames::{Frames, dialog};
use crate::live::Live;
use crate::menu::Page;
use crate::prompt::Outcome;
use crate::toolbar::Tool;
use crate::view::{Action, Choices, View};
use crate::welcome::Way;
use crate::widgets::{complaint, heading, text_width};
use crate::{connect, dialogs, fighting, help, map, playback, profiler, radar, sheet, theme, toolbar, vitals, welcome};

impl Interface {
    /// Lays everything out. A context that it has not met is only made ready, and asked for another pass.
    pub fn show(&mut self, context: &Context, view: View<'_>, choices: &mut Choices<'_>, actions: &mut Vec<Action>) {
        if self.art.context.as_ref() != Some(context) {
            self.art = Art::of(context);
            theme::install(context);
            return context.request_repaint();
        }
        let (window, frames) = (*choices.window, &mut Frames { context, places: choices.places });
        let (state, world) = (view.state, context.layer_painter(LayerId::background()));
        if self.lobby.is_open(state) {
            // These hold on to the keyboard, and would be given the password.
            (self.chat.prompt, self.teleport) = (None, None);
        }
        if !self.is_welcoming && (state.source.lets_roam() || state.player.is_some()) {
            let radar = window.names.then(|| frames.rect_of(radar::PANEL));
            Live::World { screen: context.viewport_rect(), radar }.reserve(&world);
            self.show_play(frames, view, &window, actions);
        }
        if window.frame_rate && !self.shows_profiler {
            Live::Rates(pos2(8.0, 88.0)).reserve(&world);
        }
        if !self.lobby.is_creating() {
            frames.fixture(Footer::of(context).chat, false, |ui| self.chat.show(ui, view, window.chat_times, actions));
        }
        if !self.is_welcoming {
            self.show_toolbar(frames, view, actions);
        }
        if let Some(clock) = state.playback() {
            frames.fixture(playback::PANEL, true, |ui| playback::show(ui, clock, view, actions));
        }
        if self.shows_help {
            self.shows_help =
                !frames.window(help::PANEL, "Keys", |ui| help::show(ui, view.status, choices.input.preset));
        }
        self.show_notices(context, view, actions);
        self.show_boxes(context, view, choices, actions);
        if view.status.gamepad.pointer.is_some() {
            Live::Pointer(context.viewport_rect()).reserve(&context.debug_painter());
        }
    }

    fn show_play(&mut self, frames: &mut Frames<'_>, view: View<'_>, window: &Window, actions: &mut Vec<Action>) {
        let state = view.state;
        if window.names {
            frames.fixture(radar::PANEL, false, |ui| self.radar.show(ui, view, actions));
        }
        if state.character.is_described() {
            frames.fixture(vitals::PANEL, true, |ui| vitals::show(ui, &state.character));
        }
        if let Some(guid) = state.selection.filter(|&guid| state.weenie(guid).is_some()) {
            frames.fixture(vitals::TARGET, true, |ui| vitals::target(ui, guid, view, actions));
        }
        if self.map.is_open {
            self.map.is_open = !frames.window(map::PANEL, "Map", |ui| self.map.show(ui, view, &mut self.art, actions));
        }
        if self.sheet.is_open {
            let title = Some(state.character.name()).filter(|name| !name.is_empty()).unwrap_or("Character");
            self.sheet.is_open =
                !frames.window(sheet::PANEL, title, |ui| self.sheet.show(ui, state, &mut self.art, actions));
        }
        if matches!(state.mode(), CombatMode::Melee | CombatMode::Missile) && !state.has_died() {
            frames.fixture(Footer::of(frames.context).combat, true, |ui| fighting::show(ui, view, actions));
        }
        self.magic.show(frames, view, &mut self.art, actions);
        self.social.show(frames, state, actions);
        self.belongings.show(frames, view, &mut self.art, actions);
        if let Some(book) = &state.book {
            let title = state.weenie(book.guid).map_or("Writing", |it| &it.name);
            let is_closed = frames.window(dialogs::BOOK, title, |ui| dialogs::book(ui, book));
            actions.extend(is_closed.then(|| Deed::CloseBook.into()));
        }
    }

    fn show_toolbar(&mut self, frames: &mut Frames<'_>, view: View<'_>, actions: &mut Vec<Action>) {
        let (spells, social) = (self.magic.book.is_open, self.social.is_open);
        let open = [self.belongings.is_open, self.sheet.is_open, spells, social, self.map.is_open, self.menu.is_open];
        let mut clicked = None;
        frames.fixture(Footer::of(frames.context).toolbar, true, |ui| clicked = toolbar::show(ui, view, open));
        match clicked {
            Some(Tool::Files) => self.open_menu(Some(Page::Files), view.state, actions),
            Some(Tool::Key(KeyAction::Menu)) => self.open_menu(None, view.state, actions),
            Some(Tool::Key(KeyAction::Character)) => self.sheet.is_open = !self.sheet.is_open,
            Some(Tool::Key(KeyAction::Spellbook)) => self.magic.book.is_open = !spells,
            Some(Tool::Key(KeyAction::Fellowship)) => self.social.is_open = !social,
            Some(Tool::Key(key)) => _ = self.press(key, view.state, view.outlook, actions),
            None => {}
        }
    }

    fn show_notices(&mut self, context: &Context, view: View<'_>, actions: &mut Vec<Action>) {
        let View { state, outlook, status, .. } = view;
        let aimed = state.aiming().and_then(|item| state.weenie(item));
        let has_words = state.is_quiet || outlook.refusal.is_some() || aimed.is_some() || !state.questions.is_empty();
        if !(has_words || state.has_died() || self.teleport.is_some() || status.loading.is_some()) {
            return;
        }
        dialog(context, NOTICES, Align2::CENTER_TOP, |ui| {
            ui.set_max_width(text_width(ui));
            self.show_teleport(ui, actions);
            outlook.refusal.iter().for_each(|why| complaint(ui, why));
            if state.has_died() {
                heading(ui, "You have died");
                ui.label("You will wake at your lifestone.");
            }
            if state.is_quiet {
                complaint(ui, "The server is not answering. What you do will be sent when it does.");
            }
            if let Some(item) = aimed {
                let way_out = status.key(KeyAction::Menu).map(|key| format!(", or press {key}")).unwrap_or_default();
                ui.label(format!("Click on what to use the {} on{way_out}.", item.name));
            }
            dialogs::question(ui, view, actions);
            if let Some([loaded, wanted]) = status.loading {
                let bar = ProgressBar::new(loaded as f32 / wanted as f32).desired_width(240.0).corner_radius(0);
                ui.add(bar.text("Loading the land"));
            }
        });
    }

    fn show_teleport(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Some(prompt) = &mut self.teleport else { return };
        heading(ui, "Teleport");
        actions.push(match prompt.show(ui, "a /loc line, map coordinates or a demo name", &[]) {
            Outcome::Open => return,
            Outcome::Closed => Wish::DismissRefusal.into(),
            Outcome::Entered(line) => Action::Teleport(line),
        });
        self.teleport = None;
    }

    fn show_boxes(&mut self, context: &Context, view: View<'_>, choices: &mut Choices<'_>, actions: &mut Vec<Action>) {
        let (state, middle) = (view.state, Align2::CENTER_CENTER);
        if self.shows_profiler {
            dialog(context, "profiler", Align2::LEFT_TOP, |ui| {
                let status = view.status;
                heading(
                    ui,
                    &format!("{:.0} fps; CPU {:.2} ms, GPU {:.2} ms", status.fps, status.cpu_ms, status.gpu_ms),
                );
                profiler::show(ui, view.figures, choices.switches);
            });
        }
        self.lobby.keep_up(state);
        if state.warning().is_some() || !state.popups.is_empty() {
            dialog(context, ASKING, middle, |ui| dialogs::interruption(ui, view, actions));
        } else if self.lobby.is_open(state) {
            self.lobby.show(context, state, choices.servers, actions);
        } else if let Some(progress) = state.lobby.patching.filter(|_| !self.menu.is_open) {
            dialog(context, "patching", middle, |ui| connect::patching(ui, progress));
        } else if self.menu.is_open {
            dialog(context, "menu", middle, |ui| self.lobby.is_asked_for |= self.menu.show(ui, view, choices, actions));
        } else if self.is_welcoming {
            let mut way = None;
            dialog(context, "welcome", middle, |ui| way = welcome::show(ui, view.status));
            match way {
                Some(Way::World) => self.is_welcoming = false,
                Some(Way::Server) => self.lobby.is_asked_for = true,
                Some(Way::Files) => self.open_menu(Some(Page::Files), state, actions),
                Some(Way::Settings) => self.open_menu(Some(Page::Graphics), state, actions),
                Some(Way::Out) => actions.push(Action::Quit),
                None => {}
            }
        }
        self.is_welcoming &= state.source.lets_roam();
    }
}
