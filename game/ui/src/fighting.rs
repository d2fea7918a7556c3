//! The keys that fight, and the attack bar: the stance, the three heights and the power.

use egui::{Align2, Rect, Sense, Ui, vec2};
use storm_settings::KeyAction;
use storm_state::{CombatMode, Deed, Height, Outlook, Quarry, Spell, State, Step, Switch, Wish};

use crate::live::Live;
use crate::theme::{self, GOLD, SMALL};
use crate::widgets::{columns, fitted, knob, named, strip};
use crate::{Action, View};

const HEIGHTS: [(Height, KeyAction, &str); 3] = [
    (Height::Low, KeyAction::AttackLow, "Low"),
    (Height::Middle, KeyAction::AttackMiddle, "Middle"),
    (Height::High, KeyAction::AttackHigh, "High"),
];

/// Whether `deed` is one that is aimed at a foe.
fn is_hostile(deed: &Deed, state: &State) -> bool {
    let is_harmful = |spell: &Spell| spell.target_type != 0 && spell.flags & (Spell::HELPFUL | Spell::ON_SELF) == 0;
    let harms =
        |place: usize| state.spell_bar().get(place).and_then(|&it| state.tables.spell(it)).is_some_and(is_harmful);
    match *deed {
        Deed::Attack(_) if state.suitable_mode() != CombatMode::Magic => true,
        Deed::Attack(Height::Middle) => harms(state.chosen_place().1),
        Deed::CastFromBar(place) => harms(place),
        _ => false,
    }
}

/// With no foe selected, an attack goes to the nearest that is in sight.
pub(crate) fn attempt(deed: Deed, state: &State, outlook: &Outlook, actions: &mut Vec<Action>) {
    if is_hostile(&deed, state) && !state.selection.is_some_and(|guid| state.is_foe(guid)) {
        let nearest = outlook.marks.iter().find(|mark| mark.head.is_some() && state.is_foe(mark.guid));
        actions.extend(nearest.map(|mark| Wish::Select(Some(mark.guid)).into()));
    }
    actions.push(deed.into());
}

fn sought_by(key: KeyAction) -> Option<Wish> {
    use KeyAction::*;
    let quarry = match key {
        PreviousItem | NextItem | NearestItem => Quarry::Item,
        PreviousMonster | NextMonster | NearestMonster => Quarry::Monster,
        PreviousPlayer | NextPlayer | NearestPlayer => Quarry::Player,
        PreviousFellow | NextFellow => Quarry::Fellow,
        _ => return None,
    };
    let step = match key {
        PreviousItem | PreviousMonster | PreviousPlayer | PreviousFellow => Step::Previous,
        NearestItem | NearestMonster | NearestPlayer => Step::Nearest,
        _ => Step::Next,
    };
    Some(Wish::Seek(quarry, step))
}

/// Says whether `key` is one that fights or seeks.
pub(crate) fn press(key: KeyAction, state: &State, outlook: &Outlook, actions: &mut Vec<Action>) -> bool {
    let place = KeyAction::spell_places().iter().position(|&it| it == key);
    let deed = match key {
        KeyAction::Combat => Deed::SetCombat(state.mode() == CombatMode::Peace),
        KeyAction::LessPower => Deed::Adjust(-1),
        KeyAction::MorePower => Deed::Adjust(1),
        _ if let Some(&(height, ..)) = HEIGHTS.iter().find(|it| it.1 == key) => Deed::Attack(height),
        _ if let Some(place) = place.filter(|_| state.mode() == CombatMode::Magic) => Deed::CastFromBar(place),
        KeyAction::Attacker => {
            actions.extend(state.latest_attacker().map(|guid| Wish::Select(Some(guid)).into()));
            return true;
        }
        _ => return sought_by(key).map(|wish| actions.push(wish.into())).is_some(),
    };
    attempt(deed, state, outlook, actions);
    true
}

/// The button that ends the stance.
pub(crate) fn peace(ui: &Ui, rect: Rect, view: View<'_>, actions: &mut Vec<Action>) {
    let button = knob(ui, rect, "Peace", SMALL, false, || "Peace");
    actions.extend(button.clicked().then(|| Deed::SetCombat(false).into()));
    if let Some(key) = view.status.key(KeyAction::Combat).filter(|_| button.hovered()) {
        button.on_hover_text(key);
    }
}

pub(crate) fn show(ui: &mut Ui, view: View<'_>, actions: &mut Vec<Action>) {
    let View { state, outlook, status, .. } = view;
    let (stance, measure) =
        if state.mode() == CombatMode::Missile { ("Missile", "Accuracy") } else { ("Melee", "Power") };
    let [title, repeat, next, end] = columns(strip(ui, 19.0), [4.0, 4.0, 6.0, 4.0]);
    fitted(ui, title, Align2::LEFT_CENTER, stance, theme::bold(14.0), GOLD);
    for (rect, switch, name) in
        [(repeat, Switch::RepeatAttacks, "Repeat"), (next, Switch::ChooseNextTarget, "Next target")]
    {
        let is_on = state.options.has(switch);
        actions.extend(
            knob(ui, rect, name, SMALL, is_on, || name).clicked().then(|| Deed::SetOption(switch, !is_on).into()),
        );
    }
    peace(ui, end, view, actions);

    let bar = strip(ui, 17.0).shrink2(vec2(1.0, 0.0));
    let (words, response) = (
        format!("{measure} {:.0}%", 100.0 * state.power()),
        ui.interact(bar, ui.id().with("power"), Sense::CLICK | Sense::DRAG),
    );
    named(&response, || &words);
    Live::Power(bar).reserve(ui.painter());
    fitted(ui, bar.shrink2(vec2(5.0, 0.0)), Align2::LEFT_CENTER, &words, SMALL, egui::Color32::WHITE);
    let wanted = response
        .interact_pointer_pos()
        .map(|at| ((at.x - bar.left()) / bar.width() * 20.0).round().clamp(0.0, 20.0) / 20.0);
    actions.extend(wanted.filter(|&it| it != state.power()).map(|it| Deed::SetPower(it).into()));

    for (rect, (height, key, name)) in columns(strip(ui, 23.0), [1.0; 3]).into_iter().zip(HEIGHTS) {
        let words = status.key(key).map_or(name.into(), |key| format!("{name} ({key})"));
        if knob(ui, rect, &words, SMALL, state.height() == height, || format!("Attack: {name}")).clicked() {
            attempt(Deed::Attack(height), state, outlook, actions);
        }
    }
}
