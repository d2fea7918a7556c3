//! The player's health, stamina and mana, and what is selected.

use egui::{Align2, Color32, Rect, Sense, Ui, vec2};
use storm_state::{Character, CombatMode, Deed, Height, Statistic, Vital, item_name};

use crate::frames::Panel;
use crate::live::blips::colour_of;
use crate::theme::{self, FADED, SMALL, WORSE};
use crate::things::{attack_verb, verb_for};
use crate::widgets::{fitted, gauge, knob, named};
use crate::{Action, View};

pub(crate) const PANEL: Panel = Panel::new("vitals", [0.0, 0.0, 240.0, 72.0], [140.0, 60.0]).within([0.33, 0.3]);
pub(crate) const TARGET: Panel = Panel::new("target", [0.5, 0.0, 280.0, 56.0], [170.0, 54.0]).within([0.33, 0.3]);
/// In the order of the vitals.
pub(crate) const COLOURS: [Color32; 3] =
    [Color32::from_rgb(196, 44, 36), Color32::from_rgb(184, 132, 24), Color32::from_rgb(52, 104, 208)];

pub(crate) fn show(ui: &mut Ui, character: &Character) {
    let room = ui.max_rect();
    let size = vec2(room.width(), (room.height() - 4.0) / 3.0);
    for (index, vital) in Vital::ALL.into_iter().enumerate() {
        let (now, most) = (character.current(vital), character.figure(Statistic::Vital(vital)).value);
        let rect = Rect::from_min_size(room.min + vec2(0.0, (size.y + 2.0) * index as f32), size);
        gauge(ui, rect, vital.name(), format_args!("{now} / {most}"), now as f32 / most as f32, COLOURS[index]);
        if vital == Vital::Health && character.vitae() < 1.0 {
            let words = format!("vitae −{:.0}%", 100.0 * (1.0 - character.vitae()));
            fitted(ui, rect, Align2::CENTER_CENTER, words, SMALL, WORSE.lerp_to_gamma(Color32::WHITE, 0.6));
        }
    }
}

pub(crate) fn target(ui: &mut Ui, guid: u32, View { state, .. }: View<'_>, actions: &mut Vec<Action>) {
    let Some(weenie) = state.weenie(guid) else { return };
    let (name, (top, row)) = (item_name(weenie), ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + 20.0));
    fitted(ui, top, Align2::CENTER_TOP, &name, theme::bold(14.0), colour_of(guid, weenie, state));
    named(&ui.interact(top, ui.id().with("name"), Sense::hover()), || format!("Selected: {name}"));
    let (left, right) = row.split_left_right_at_x(row.right() - 68.0);
    let left = left.with_max_x(left.right() - 4.0);
    if knob(ui, right, "Appraise", SMALL, false, || "Appraise the selected").clicked() {
        actions.push(Deed::Appraise(Some(guid)).into());
    }
    let is_foe = state.is_foe(guid);
    let verb = if is_foe {
        Some(attack_verb(state))
    } else if state.is_carried(guid) {
        Some("use")
    } else {
        verb_for(weenie).filter(|_| state.objects.get(guid).is_some())
    };
    let (bar, button) = match (weenie.is_creature(), verb) {
        (true, Some(_)) => left.split_left_right_at_x(left.right() - (left.width() * 0.55).min(84.0)),
        _ => (left, left),
    };
    match state.target_health() {
        Some(share) => {
            _ = gauge(
                ui,
                bar.with_max_x(bar.right() - 3.0),
                "",
                format_args!("{:.0}%", (100.0 * share).ceil()),
                share,
                COLOURS[0],
            )
        }
        None if weenie.is_creature() => _ = fitted(ui, bar, Align2::LEFT_CENTER, "Health unknown", SMALL, FADED),
        None => {}
    }
    if let Some(words) = verb.map(|verb| verb[..1].to_uppercase() + &verb[1..]) {
        let deed = match state.suitable_mode() {
            _ if !is_foe => Deed::Use(guid),
            CombatMode::Magic => Deed::Attack(Height::Middle),
            _ => Deed::Attack(state.height()),
        };
        actions.extend(knob(ui, button, &words, SMALL, false, || "Use the selected").clicked().then(|| deed.into()));
    }
}
