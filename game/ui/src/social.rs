//! The player's company: fellowship, allegiance, friends, and those who are not heard.

mod allegiance;
mod fellowship;
mod names;

use egui::{Align2, Button, Color32, Rect, Sense, TextEdit, Ui};
use storm_geometry::behaviour;
use storm_state::{AllegianceAction, Deed, Request, State, Switch};

use crate::Action;
use crate::frames::{Frames, Panel};
use crate::theme::{BODY, SMALL};
use crate::widgets::{fitted, is_entered, knob, named, strip, tabs};

const PANEL: Panel = Panel::new("social", [1.0, 0.62, 350.0, 340.0], [320.0, 220.0]);
const TABS: [(Tab, &str); 4] = [
    (Tab::Fellowship, "Fellowship"),
    (Tab::Allegiance, "Allegiance"),
    (Tab::Friends, "Friends"),
    (Tab::Squelch, "Squelch"),
];
const ROW_HEIGHT: f32 = 22.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Tab {
    #[default]
    Fellowship,
    Allegiance,
    Friends,
    Squelch,
}

#[derive(Default)]
pub(crate) struct Social {
    pub(crate) is_open: bool,
    tab: Tab,
    /// For each tab.
    typed: [String; 4],
    /// The player whose server has been told that the allegiance is being looked at.
    watcher: Option<u32>,
    /// The patron or vassal with whom a break waits for a second click.
    breaking: Option<u32>,
}

/// All that a tab takes.
struct Table<'a> {
    state: &'a State,
    actions: &'a mut Vec<Action>,
}

impl Social {
    /// Opens it at that tab, or closes it if it is there already.
    pub(crate) fn toggle(&mut self, tab: Tab) {
        (self.is_open, self.tab) = (!self.is_open || self.tab != tab, tab);
    }

    pub(crate) fn show(&mut self, frames: &mut Frames<'_>, state: &State, actions: &mut Vec<Action>) {
        let table = &mut Table { state, actions };
        if self.is_open {
            self.is_open = !frames.window(PANEL, "Social", |ui| self.show_tab(ui, table));
        }
        let watcher = state.player.filter(|_| self.is_open && self.tab == Tab::Allegiance);
        if std::mem::replace(&mut self.watcher, watcher) != watcher {
            self.breaking = None;
            table.send(AllegianceAction::Watch(watcher.is_some()));
        }
    }

    fn show_tab(&mut self, ui: &mut Ui, table: &mut Table<'_>) {
        let head = strip(ui, 22.0);
        self.tab = tabs(ui, head, &TABS.map(|it| (it.1, false)), self.tab as usize).map_or(self.tab, |it| TABS[it].0);
        let typed = &mut self.typed[self.tab as usize];
        match self.tab {
            Tab::Fellowship => fellowship::show(ui, typed, table),
            Tab::Allegiance => allegiance::show(ui, &mut self.breaking, table),
            Tab::Friends => names::friends(ui, typed, table),
            Tab::Squelch => names::squelches(ui, typed, table),
        }
    }
}

impl<'a> Table<'a> {
    fn send(&mut self, action: impl Into<storm_state::Action>) {
        if self.state.source.is_steered() {
            self.actions.push(Request::from(action.into()).into());
        }
    }

    /// If that is another player: its guid and name.
    fn selected(&self) -> Option<(u32, &'a str)> {
        let (state, guid) = (self.state, self.state.selection.filter(|&guid| Some(guid) != self.state.player)?);
        state.weenie(guid).filter(|it| it.is(behaviour::PLAYER)).map(|it| (guid, &*it.name))
    }

    /// A button that does something to `whom`, once there is such a one. Gives the guid when it is clicked.
    fn button_for(&self, ui: &mut Ui, verb: &str, whom: Option<(u32, &str)>) -> Option<u32> {
        let button = Button::new(format!("{verb} {}", whom.map_or("the selected player", |it| it.1))).truncate();
        let is_clicked = ui.add_enabled(whom.is_some(), button).clicked();
        whom.filter(|_| is_clicked).map(|it| it.0)
    }

    fn switch(&mut self, ui: &mut Ui, switch: Switch, words: &str) {
        let mut is_on = self.state.options.has(switch);
        self.actions.extend(ui.checkbox(&mut is_on, words).changed().then(|| Deed::SetOption(switch, is_on).into()));
    }
}

/// A field and its button. Gives the name, or `otherwise` if none was typed, once it is entered.
fn ask_name(ui: &mut Ui, typed: &mut String, [hint, verb]: [&str; 2], otherwise: Option<&str>) -> Option<String> {
    let entered = ui.horizontal(|ui| {
        let field = TextEdit::singleline(typed).hint_text(otherwise.unwrap_or(hint)).char_limit(60);
        let field = ui.add(field.desired_width(ui.available_width() - 104.0));
        named(&field, || hint);
        let name = Vec::from_iter(typed.split_whitespace()).join(" ");
        let name = Some(name).filter(|it| !it.is_empty()).or(otherwise.map(String::from));
        let is_clicked = ui.add_enabled(name.is_some(), Button::new(verb)).clicked();
        name.filter(|_| is_clicked || is_entered(ui, &field))
    });
    entered.inner.inspect(|_| typed.clear())
}

/// A name with a remark, and perhaps a button. Says whether that was clicked.
fn person(ui: &Ui, rect: Rect, [name, remark]: [&str; 2], colour: Color32, verb: Option<&str>) -> bool {
    let (words, end) = rect.split_left_right_at_x(rect.right() - if verb.is_some() { 68.0 } else { 0.0 });
    let right =
        fitted(ui, words.with_max_x(words.right() - 6.0), Align2::RIGHT_CENTER, remark, SMALL, crate::theme::FADED);
    fitted(ui, words.with_max_x(right.left() - 4.0), Align2::LEFT_CENTER, name, BODY, colour);
    named(&ui.interact(words, ui.id().with((name, remark)), Sense::hover()), || format!("{name}: {remark}"));
    verb.is_some_and(|verb| knob(ui, end.shrink(2.0), verb, SMALL, false, || format!("{verb} {name}")).clicked())
}
