//! The eight spell bars, one at a time.

use egui::{Align2, Color32, DragAndDrop, Rect, Sense, Ui, Vec2, vec2};
use storm_settings::KeyAction;
use storm_state::{CombatMode, Deed};

use super::{Desk, Held, PITCH, SIDE};
use crate::brush::drawn;
use crate::fighting;
use crate::theme::{BETTER, BODY, BRONZE, FADED, GOLD, SHADE, SMALL};
use crate::widgets::{columns, fitted, knob, menu_of, named};

pub(super) const HEIGHT: f32 = 68.0;
const NUMERALS: [&str; 8] = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII"];

#[derive(Default)]
pub(super) struct Bar {
    /// Of a bar that is longer than the panel.
    page: usize,
    /// As last shown: the page follows it.
    chosen: (usize, usize),
}

impl Bar {
    pub(super) fn show(&mut self, ui: &Ui, room: Rect, offers_peace: bool, desk: &mut Desk<'_>) {
        let (state, chosen) = (desk.view.state, desk.view.state.chosen_place());
        let (head, spells) = (room.with_max_y(room.top() + 17.0), state.spell_bar());
        let (numerals, end) = head.split_left_right_at_x(head.right() - if offers_peace { 56.0 } else { 0.0 });
        for (bar, (rect, name)) in columns(numerals, [1.0; 8]).into_iter().zip(NUMERALS).enumerate() {
            let tab = knob(ui, rect, name, SMALL, bar == chosen.0, || format!("Spell bar {name}"));
            desk.actions.extend(tab.clicked().then(|| Deed::ShowBar(bar).into()));
            if let Some(held) = tab.dnd_release_payload::<Held>() {
                desk.attempt(Deed::PutOnBar { spell: held.spell, bar: bar as u32, place: Some(u32::MAX) });
            }
        }
        if offers_peace {
            fighting::peace(ui, end.shrink2(vec2(1.0, 0.0)), desk.view, desk.actions);
        }

        let across = (((room.width() + 2.5) / PITCH) as usize).max(2);
        let length = if spells.len() > across { across - 1 } else { across };
        if std::mem::replace(&mut self.chosen, chosen) != chosen {
            self.page = chosen.1 / length;
        }
        let square =
            |column: usize| Rect::from_min_size(room.min + vec2(PITCH * column as f32, 19.0), Vec2::splat(SIDE));
        if length < across && knob(ui, square(length), "›", BODY, false, || "More spells").clicked() {
            self.page += 1;
        }
        self.page %= spells.len().div_ceil(length).max(1);
        (0..length).for_each(|column| place(ui, square(column), self.page * length + column, desk));

        let (words, colour) = match (state.casting(), spells.get(chosen.1)) {
            (Some(spell), _) => (format!("Casting {}", state.tables.spell_name(spell)), BETTER),
            (None, Some(&spell)) => {
                let key = desk
                    .view
                    .status
                    .key(KeyAction::AttackMiddle)
                    .filter(|_| state.suitable_mode() == CombatMode::Magic)
                    .map(|key| format!("{key}: "));
                (key.unwrap_or_default() + &state.tables.spell_name(spell), GOLD)
            }
            (None, None) => ("Drag spells here from the spellbook.".into(), FADED),
        };
        fitted(ui, room.with_min_y(square(0).bottom() + 1.0), Align2::CENTER_TOP, words, SMALL, colour);
    }
}

fn place(ui: &Ui, rect: Rect, place: usize, desk: &mut Desk<'_>) {
    let (state, (bar, chosen)) = (desk.view.state, desk.view.state.chosen_place());
    let (spell, bar) = (state.spell_bar().get(place).copied(), bar as u32);
    let response = ui.interact(rect, ui.id().with(("place", place)), Sense::CLICK | Sense::DRAG);
    named(&response, || {
        format!("Spell {}: {}", place + 1, spell.map_or("none".into(), |it| state.tables.spell_name(it)))
    });
    let edge = match () {
        () if response.contains_pointer()
            && (spell.is_some() || DragAndDrop::has_payload_of_type::<Held>(ui.ctx())) =>
        {
            Color32::WHITE
        }
        () if spell.is_some() && spell == state.casting() => BETTER,
        () if spell.is_some() && place == chosen => GOLD,
        () => BRONZE,
    };
    if let Some(held) = response.dnd_release_payload::<Held>() {
        desk.attempt(Deed::PutOnBar { spell: held.spell, bar, place: Some(place as u32) });
    }
    let Some(spell) = spell else {
        ui.painter().add(drawn(ui, |brush| brush.well(rect, edge)));
        return;
    };
    desk.square(ui, rect, spell, edge, Color32::WHITE);
    let key = KeyAction::spell_places().get(place).and_then(|&key| desk.view.status.key(key));
    if let Some(key) = key.filter(|key| key.len() <= 6) {
        let ground = ui.painter().add(egui::Shape::Noop);
        let font = if key.len() == 1 { SMALL } else { egui::FontId::proportional(10.0) };
        let placed = fitted(ui, rect.translate(vec2(1.0, 1.0)), Align2::LEFT_TOP, key, font, GOLD);
        ui.painter().set(ground, drawn(ui, |brush| brush.fill(placed.expand2(vec2(0.5, 0.0)), SHADE)));
    }
    if response.clicked() && !response.double_clicked() {
        desk.attempt(Deed::CastFromBar(place));
    }
    let has_menu = menu_of(&response, |ui| {
        if ui.button("Take off the bar").clicked() {
            desk.attempt(Deed::PutOnBar { spell, bar, place: None });
        }
    });
    if !has_menu {
        desk.handle(&response, Held { spell, bar: Some(bar) });
    }
}
