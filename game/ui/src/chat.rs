//! What has been said, in tabs, and the line to type into.

mod kinds;
mod lines;

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Align2, Rect, Sense, Ui, UiBuilder, vec2};
use storm_settings::KeyAction;
use storm_state::{Log, Wish};

use self::kinds::{TABS, tab_of};
use self::lines::{Lines, Scroll};
use crate::brush::drawn;
use crate::prompt::{Outcome, Prompt};
use crate::theme::{PARCHMENT, SHADE, SMALL};
use crate::widgets::{fitted, named, tabs};
use crate::{Action, View};

/// While the chat is not in use, a line leaves the screen after so many seconds.
const LINGERING: f64 = 45.0;
const KEPT_INPUTS: usize = 100;
const BAR_HEIGHT: f32 = 21.0;

/// When a line was first seen: egui's time, and the minute of the day.
type Stamp = (f64, u16);

#[derive(Default)]
pub(crate) struct Chat {
    pub(crate) prompt: Option<Prompt>,
    tab: usize,
    has_news: [bool; TABS.len()],
    scroll: Scroll,
    /// One for each line of the log, of which so many have been seen in all.
    stamps: (VecDeque<Stamp>, u64),
    /// What was typed, oldest first.
    history: Vec<String>,
    /// Set while a line's menu is open.
    is_in_menu: bool,
}

fn tell_to(name: &str) -> String {
    format!("/tell {name}, ")
}

impl Chat {
    pub(crate) fn open(&mut self, typed: String) {
        self.prompt = Some(Prompt::new(typed));
    }

    /// To whoever last sent a tell.
    pub(crate) fn reply(&mut self, log: &Log) {
        self.open(log.last_teller().map_or("/tell ".into(), tell_to));
    }

    fn take_in(&mut self, log: &Log, stamp: Stamp) {
        let (stamps, seen) = &mut self.stamps;
        let fresh = if log.added() < *seen { log.added() } else { log.added() - *seen } as usize;
        for line in log.lines().iter().rev().take(fresh) {
            stamps.push_back(stamp);
            // The first tab shows everything.
            self.has_news[tab_of(line)] |= self.tab != 0;
        }
        stamps.drain(..stamps.len().saturating_sub(log.lines().len()));
        (*seen, self.has_news[self.tab]) = (log.added(), false);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, view: View<'_>, shows_times: bool, actions: &mut Vec<Action>) {
        let (log, now, rect) = (&view.state.chat, ui.input(|input| input.time), ui.max_rect());
        self.take_in(log, (now, view.status.minute_of_day));
        let is_in_use =
            self.prompt.is_some() || self.is_in_menu || self.scroll.is_back() || ui.rect_contains_pointer(rect);
        let inner = rect.shrink(6.0);
        let (head, rest) = inner.split_top_bottom_at_y(inner.top() + BAR_HEIGHT);
        let (body, foot) = rest.split_top_bottom_at_y(inner.bottom() - BAR_HEIGHT);
        if is_in_use {
            ui.painter().add(drawn(ui, |brush| brush.plate(rect)));
            let all: [_; TABS.len()] = std::array::from_fn(|tab| (TABS[tab], self.has_news[tab]));
            if let Some(tab) = tabs(ui, head, &all, self.tab) {
                (self.tab, self.scroll) = (tab, Scroll::default());
            }
        }
        let since = if is_in_use { f64::NEG_INFINITY } else { now - LINGERING };
        let lines = Lines { log, stamps: &self.stamps.0, tab: self.tab, shows_times, since };
        let shown = lines.show(ui, body.shrink2(vec2(0.0, 3.0)), &mut self.scroll);
        if let Some(oldest) = shown.oldest.filter(|_| !is_in_use) {
            ui.request_repaint_after(Duration::from_secs_f64((oldest - since).max(0.0) + 0.1));
        }
        self.is_in_menu = shown.has_menu;
        if shown.wants_reply {
            self.reply(log);
        }
        self.input(ui, foot, view, actions);
    }

    fn input(&mut self, ui: &mut Ui, rect: Rect, view: View<'_>, actions: &mut Vec<Action>) {
        let Some(prompt) = &mut self.prompt else {
            let response = ui.interact(rect, ui.id().with("speak"), Sense::CLICK);
            named(&response, || "Speak");
            let hint =
                view.status.key(KeyAction::Chat).map_or("Click to speak".into(), |key| format!("{key} to speak"));
            let ground = ui.painter().add(egui::Shape::Noop);
            let words = fitted(ui, rect.shrink2(vec2(4.0, 0.0)), Align2::LEFT_CENTER, hint, SMALL, PARCHMENT);
            ui.painter().set(ground, drawn(ui, |brush| brush.fill(words.expand2(vec2(4.0, 2.0)), SHADE)));
            return if response.clicked() {
                self.open(String::new())
            };
        };
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect.with_max_x(rect.right() - 8.0)));
        match prompt.show(ui, "speech, or /help", &self.history) {
            Outcome::Open => return,
            Outcome::Closed => {}
            Outcome::Entered(line) => {
                self.history.retain(|old| *old != line);
                self.history.push(line.clone());
                self.history.drain(..self.history.len().saturating_sub(KEPT_INPUTS));
                self.scroll = Scroll::default();
                actions.push(Wish::Say(line).into());
            }
        }
        self.prompt = None;
    }
}
