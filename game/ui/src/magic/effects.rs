//! The spells that are on the player: as icons over the world, and as a page of the spellbook.

use egui::{Align2, Color32, Pos2, Rect, Response, RichText, Sense, Ui, Vec2, vec2};
use storm_state::Effect;

use super::{Desk, PITCH, SIDE};
use crate::brush::drawn;
use crate::frames::Panel;
use crate::live::Live;
use crate::theme::{BETTER, BODY, FADED, PARCHMENT, SMALL, WORSE};
use crate::widgets::{aside, complaint, fitted, knob, list, named};

const HEIGHT: f32 = SIDE + 19.0;
pub(super) const PANEL: Panel =
    Panel::new("effects", [0.8, 0.0, 7.0 * PITCH, HEIGHT], [2.0 * PITCH, HEIGHT]).within([0.18, 0.3]);
const ROW_HEIGHT: f32 = 26.0;

/// Its square, and its time with the middle at `clock`. All of `whole` answers to the mouse.
fn show_one(ui: &Ui, [whole, square]: [Rect; 2], clock: Pos2, effect: &Effect, desk: &mut Desk<'_>) -> Response {
    let (state, edge) = (desk.view.state, if effect.is_helpful { BETTER } else { WORSE });
    let tint = Color32::WHITE.gamma_multiply(if effect.is_overridden { 0.35 } else { 1.0 });
    desk.square(ui, square, effect.spell, if effect.is_overridden { FADED } else { edge }, tint);
    if effect.is_overridden {
        ui.painter().add(drawn(ui, |brush| brush.line(square.left_bottom(), square.right_top(), 1.5, FADED)));
    }
    if let Some(seconds) = effect.seconds_left {
        Live::Countdown { centre: clock, end: state.now().as_secs_f64() + seconds }.reserve(ui.painter());
    }
    let response = ui.interact(whole, ui.id().with([whole.left(), whole.top()].map(f32::to_bits)), Sense::CLICK);
    let remark = if effect.is_overridden { ", overridden" } else { "" };
    named(&response, || format!("Effect: {}{remark}", state.tables.spell_name(effect.spell)));
    if response.hovered() {
        response.clone().on_hover_ui(|ui| {
            desk.describe(ui, effect.spell);
            if effect.is_overridden {
                ui.label(RichText::new("It does nothing while a stronger one of its kind lasts.").small().color(FADED));
            }
        });
    }
    response
}

/// Where there is not room for all, those that are harmful or end soonest. Says whether one was clicked.
pub(super) fn show(ui: &Ui, desk: &mut Desk<'_>) -> bool {
    let (state, room) = (desk.view.state, ui.max_rect());
    let mut all = Vec::from_iter(state.character.effects(state.now()));
    all.sort_by_key(|it| (it.is_overridden, it.is_helpful, it.seconds_left.map_or(u64::MAX, |left| left as u64)));
    let [across, down] = [(room.width() + 2.5) / PITCH, room.height() / HEIGHT].map(|it| it.max(1.0) as usize);
    let shown = if all.len() > across * down { across * down - 1 } else { all.len() };
    let square = |index: usize| {
        Rect::from_min_size(
            room.min + vec2((index % across) as f32 * PITCH, (index / across) as f32 * HEIGHT),
            Vec2::splat(SIDE),
        )
    };
    let more = all.len() - shown;
    let mut is_clicked =
        more > 0 && knob(ui, square(shown), &format!("+{more}"), SMALL, false, || "All effects").clicked();
    for (index, effect) in all[..shown].iter().enumerate() {
        is_clicked |=
            show_one(ui, [square(index); 2], square(index).center_bottom() + vec2(0.0, 9.0), effect, desk).clicked();
    }
    is_clicked
}

/// Each that is overridden comes beneath the one that counts.
pub(super) fn page(ui: &mut Ui, desk: &mut Desk<'_>) {
    let state = desk.view.state;
    let (all, loss) = (Vec::from_iter(state.character.effects(state.now())), 100.0 * (1.0 - state.character.vitae()));
    if loss > 0.0 {
        complaint(
            ui,
            &format!("Vitae: death has taken {loss:.0}% of your skills and vitals. Experience wins it back."),
        );
    } else if all.is_empty() {
        aside(ui, "No spell is on you.");
    }
    list(ui, "effects", ROW_HEIGHT, &all, |ui, rect, effect| {
        let (indent, colour) = if effect.is_overridden { (16.0, FADED) } else { (0.0, PARCHMENT) };
        let square = Rect::from_min_size(rect.min + vec2(indent, 0.0), Vec2::splat(ROW_HEIGHT)).shrink(1.0);
        show_one(ui, [rect, square], rect.right_center() - vec2(22.0, 0.0), effect, desk);
        let words = rect.with_min_x(square.right() + 5.0).with_max_x(rect.right() - 44.0);
        fitted(ui, words, Align2::LEFT_CENTER, state.tables.spell_name(effect.spell), BODY, colour);
    });
}
