//! Objects as the original's radar shows them.

use egui::{Color32, Pos2, Vec2, vec2};
use storm_geometry::behaviour;
use storm_state::{Mark, State, Weenie};

use super::glyphs::Pen;
use super::{Projection, metres_of};
use crate::View;
use crate::things::is_on_radar;

/// The nearest get them.
pub(super) const MOST: usize = 256;
/// What is farther above or below is dimmed.
const LEVEL_METRES: f32 = 5.0;
const GOLD: Color32 = Color32::from_rgb(255, 190, 70);
const PURPLE: Color32 = Color32::from_rgb(208, 150, 255);
const RED: Color32 = Color32::from_rgb(255, 80, 80);
const PINK: Color32 = Color32::from_rgb(255, 160, 200);
const YELLOW: Color32 = Color32::from_rgb(255, 245, 120);

/// The server's choice, or else the original's for its kind.
pub(crate) fn colour_of(guid: u32, weenie: &Weenie, state: &State) -> Color32 {
    match weenie.radar_colour.unwrap_or(0) {
        1 => Color32::from_rgb(110, 160, 255),
        2 => GOLD,
        3 => Color32::WHITE,
        4 => PURPLE,
        5 => RED,
        6 => PINK,
        7 => Color32::from_rgb(60, 190, 90),
        8 => YELLOW,
        9 => Color32::CYAN,
        10 | 16 => Color32::GREEN,
        _ if state.company.fellow(guid).is_some() => Color32::GREEN,
        _ if weenie.is(behaviour::PLAYER) && weenie.is(behaviour::KILLER) => RED,
        _ if weenie.is(behaviour::PLAYER) && weenie.is(behaviour::LITE_KILLER) => PINK,
        _ if weenie.is(behaviour::PLAYER) => Color32::WHITE,
        _ if weenie.is(behaviour::PORTAL) => PURPLE,
        _ if weenie.is(behaviour::VENDOR) => YELLOW,
        _ if weenie.is_creature() && weenie.is(behaviour::ATTACKABLE) => GOLD,
        _ => Color32::WHITE,
    }
}

/// Those within `metres`, nearest first.
pub(crate) fn within(View { state, outlook, .. }: View<'_>, metres: f32) -> impl Iterator<Item = (&Mark, &Weenie)> {
    let near = outlook.marks.iter().filter(move |mark| vec2(mark.way[0], mark.way[1]).length_sq() < metres * metres);
    let known = near.filter_map(|mark| Some((mark, &state.objects.get(mark.guid)?.weenie)));
    known.filter(|(_, weenie)| is_on_radar(weenie)).take(MOST)
}

pub(super) fn draw(pen: &mut Pen<'_>, at: Pos2, mark: &Mark, weenie: &Weenie, View { state, .. }: View<'_>) {
    let own_monarch = state.own().and_then(|own| own.weenie.monarch).filter(|&monarch| monarch != 0);
    let is_ally = weenie.is(behaviour::PLAYER) && own_monarch.is_some() && weenie.monarch == own_monarch;
    let (sign, size) = match () {
        () if state.company.fellow(mark.guid).is_some() => ('▲', 0.8),
        () if is_ally => ('■', 0.6),
        () => ('●', 0.6),
    };
    let colour = colour_of(mark.guid, weenie, state);
    let dimming = if mark.way[2].abs() > LEVEL_METRES { 0.45 } else { 1.0 };
    pen.sign(sign, at, Vec2::UP * size, colour.gamma_multiply(dimming));
    if state.selection == Some(mark.guid) {
        pen.brush.outline(egui::Rect::from_center_size(at, Vec2::splat(11.0)), Color32::WHITE);
    }
}

/// The player, facing `up`.
pub(super) fn arrow(pen: &mut Pen<'_>, at: Pos2, up: Vec2) {
    for (size, colour) in [(1.5, Color32::BLACK), (1.0, Color32::LIGHT_GREEN)] {
        pen.sign('▲', at + up * 2.5, up * size * 0.75, colour);
        pen.sign('●', at - up * 1.5, up * size * 0.6, colour);
    }
}

pub(super) fn on_map(pen: &mut Pen<'_>, projection: Projection, view: View<'_>) {
    let Some(place) = view.outlook.place else { return };
    let (here, north) = (projection.point(metres_of(place.position())), Vec2::from(view.outlook.north));
    // From farther off, they would only hide the player's mark.
    for (mark, weenie) in within(view, f32::INFINITY).filter(|_| projection.points_per_metre > 0.2) {
        let way = vec2(mark.way[0], mark.way[1]);
        let at = here + vec2(way.dot(north.rot90()), -way.dot(north)) * projection.points_per_metre;
        draw(pen, at, mark, weenie, view);
    }
    let (sin, cos) = place.pose.heading().to_radians().sin_cos();
    arrow(pen, projection.rect.shrink(6.0).clamp(here), vec2(sin, -cos) * 1.3);
}
