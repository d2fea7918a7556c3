//! What changes from moment to moment in a fight: the power bar, the damage, and how long a spell has left.

use egui::{Align2, Color32, Pos2, Rect, pos2, vec2};
use storm_state::{Blow, Floater, Harm, State};

use super::glyphs::{Pen, QUADS_OF_A_NUMBER};
use crate::View;
use crate::theme::{FADED, GOLD, PARCHMENT, WORSE};

pub(super) const MOST_QUADS: usize = Blow::MOST * (QUADS_OF_A_NUMBER + 10);
/// In points. A number starts clear of its victim's name.
const RISE: [f32; 2] = [34.0, 84.0];
/// Any higher, and the numbers over a tall monster would be behind the target's panel.
const HIGHEST_HEAD: f32 = 170.0;
/// The time left is red from here on.
const LAST_SECONDS: f64 = 30.0;

pub(super) fn power(pen: &mut Pen<'_>, rect: Rect, state: &State) {
    let is_swinging = state.attacked().is_some();
    let share = state.power_bar().unwrap_or(if is_swinging { state.power() } else { 0.0 });
    pen.brush.bar(rect, share, Color32::from_rgb(204, 96, 32));
    let x = rect.left() + 1.0 + (rect.width() - 2.0) * state.power();
    pen.brush.fill(Rect::from_x_y_ranges(x - 1.0..=x + 1.0, rect.y_range()), GOLD);
}

pub(super) fn blows(pen: &mut Pen<'_>, screen: Rect, View { state, outlook, .. }: View<'_>) {
    for &Floater { blow, head, age } in &outlook.floaters {
        // The player often stands before its foe, so each has its own side. Blows that land together stay apart.
        let is_taken = Some(blow.victim) == state.player;
        let aside = (22.0 + (blow.time.as_millis() % 3) as f32 * 12.0) * if is_taken { -1.0 } else { 1.0 };
        let at =
            screen.lerp_inside(head).max(pos2(0.0, HIGHEST_HEAD)) + vec2(aside, -egui::lerp(RISE[0]..=RISE[1], age));
        let at = screen.shrink(24.0_f32.min(screen.size().min_elem() / 2.0)).clamp(at);
        let colour = if is_taken {
            WORSE
        } else if blow.is_critical {
            GOLD
        } else {
            Color32::WHITE
        };
        match blow.harm {
            Harm::Points(points) => pen.number(at, points, colour, (3.0 * (1.0 - age)).clamp(0.0, 1.0)),
            Harm::Evaded => pen.write(
                at,
                Align2::CENTER_CENTER,
                format_args!("{}", if is_taken { "evaded" } else { "missed" }),
                FADED,
            ),
            Harm::Killed => pen.write(at, Align2::CENTER_CENTER, format_args!("slain"), GOLD),
        }
        if blow.is_critical {
            pen.write(at - vec2(0.0, 11.0), Align2::CENTER_BOTTOM, format_args!("critical"), colour);
        }
    }
}

pub(super) fn countdown(pen: &mut Pen<'_>, centre: Pos2, seconds: f64) {
    let (unit, size) = [('h', 3600.0), ('m', 60.0)].into_iter().find(|it| seconds > 1.65 * it.1).unwrap_or(('s', 1.0));
    let (count, colour) =
        ((seconds / size).round().clamp(0.0, 999.0) as u32, if seconds < LAST_SECONDS { WORSE } else { PARCHMENT });
    pen.write(centre, Align2::CENTER_CENTER, format_args!("{count}{unit}"), colour);
}
