//! What is round the player, with straight ahead at the top.

use egui::{Align2, Color32, FontId, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};
use storm_geometry::behaviour;
use storm_state::Weenie;

use crate::View;

/// The original's range outdoors.
const METRES: f32 = 75.0;
const POINTS: f32 = 55.0;
const GOLD: Color32 = Color32::from_rgb(255, 190, 70);
const PURPLE: Color32 = Color32::from_rgb(200, 130, 255);
const RED: Color32 = Color32::from_rgb(255, 80, 80);
const PINK: Color32 = Color32::from_rgb(255, 160, 200);
const YELLOW: Color32 = Color32::from_rgb(255, 245, 120);

/// The server's choice, or else the original's for its kind.
pub(crate) fn colour_of(weenie: &Weenie) -> Color32 {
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
        _ if weenie.is(behaviour::PLAYER) && weenie.is(behaviour::KILLER) => RED,
        _ if weenie.is(behaviour::PLAYER) && weenie.is(behaviour::LITE_KILLER) => PINK,
        _ if weenie.is(behaviour::PLAYER) => Color32::WHITE,
        _ if weenie.is(behaviour::PORTAL) => PURPLE,
        _ if weenie.is(behaviour::VENDOR) => YELLOW,
        _ if weenie.is_creature() && weenie.is(behaviour::ATTACKABLE) => GOLD,
        _ => Color32::WHITE,
    }
}

pub(crate) fn show(ui: &mut Ui, View { state, outlook, .. }: View<'_>) {
    let (area, painter) = ui.allocate_painter(vec2(2.0, 2.0) * POINTS, Sense::hover());
    let middle = area.rect.center();
    let at = |right: f32, ahead: f32| middle + vec2(right, -ahead) * (POINTS - 3.0);
    painter.circle_stroke(middle, POINTS - 1.0, Stroke::new(1.0, Color32::GRAY));
    let north = at(0.87 * outlook.north[0], 0.87 * outlook.north[1]);
    painter.text(north, Align2::CENTER_CENTER, "N", FontId::proportional(11.0), Color32::GRAY);
    painter.circle_filled(middle, 2.0, Color32::LIGHT_GREEN);
    let known = outlook.marks.iter().filter_map(|mark| Some((mark.way, &state.objects.get(mark.guid)?.weenie)));
    let blips = known.filter(|(_, weenie)| matches!(weenie.radar_behaviour, Some(2..=4)));
    for ([right, ahead, _], weenie) in blips.clone() {
        painter.circle_filled(at(right / METRES, ahead / METRES), 2.0, colour_of(weenie));
    }
    area.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Radar: {} near", blips.clone().count())));
}
