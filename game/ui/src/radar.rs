//! The radar's dial. The wheel zooms it, and a click selects a blip.

use egui::{Color32, Rect, Sense, Stroke, Ui, Vec2, vec2};
use storm_state::Wish;

use crate::frames::Panel;
use crate::live::radar::{Dial, RIM};
use crate::live::{Live, blips};
use crate::theme::{BRASS, BRONZE, DARK_LEATHER};
use crate::widgets::named;
use crate::{Action, View};

pub(crate) const PANEL: Panel = Panel::new("radar", [1.0, 0.0, 156.0, 172.0], [110.0, 120.0]).within([0.3, 0.4]);
const CAPTION_HEIGHT: f32 = 21.0;
const MOST_ZOOM: f32 = 8.0;
/// How far from a blip the pointer still means it, in points.
const REACH: f32 = 8.0;

pub(crate) struct Radar {
    zoom: f32,
}

impl Default for Radar {
    fn default() -> Self {
        Self { zoom: 1.0 }
    }
}

impl Radar {
    pub(crate) fn show(&mut self, ui: &mut Ui, view: View<'_>, actions: &mut Vec<Action>) {
        let room = ui.max_rect();
        let outer = (room.width().min(room.height() - CAPTION_HEIGHT) / 2.0).max(RIM + 4.0);
        let (centre, radius) = (room.center_top() + vec2(0.0, outer), outer - RIM);
        let response =
            ui.interact(Rect::from_center_size(centre, Vec2::splat(2.0 * outer)), ui.id().with("dial"), Sense::CLICK);
        if response.hovered() {
            self.zoom = (self.zoom * (ui.input(|it| it.smooth_scroll_delta.y) / 150.0).exp()).clamp(1.0, MOST_ZOOM);
        }
        let painter = ui.painter();
        painter.circle(centre, radius, Color32::from_rgba_premultiplied(8, 12, 10, 205), Stroke::NONE);
        painter.circle_stroke(centre, radius, Stroke::new(RIM - 1.5, DARK_LEATHER));
        for (radius, colour) in
            [(outer - 1.5, BRASS), (radius - 1.0, BRASS), (radius / 2.0, BRONZE.gamma_multiply(0.7))]
        {
            painter.circle_stroke(centre, radius, Stroke::new(1.2, colour));
        }
        let dial = Dial { centre, radius, zoom: self.zoom };
        Live::Radar(dial).reserve(painter);

        let metres = dial.metres(view.outlook);
        named(&response, || format!("Radar: {} near", blips::within(view, metres).count()));
        let Some(pointer) = response.hover_pos() else { return };
        let all = blips::within(view, metres)
            .map(|(mark, weenie)| (dial.point(mark, metres).distance(pointer), mark, weenie));
        let nearest = all.filter(|blip| blip.0 < REACH).min_by(|a, b| a.0.total_cmp(&b.0));
        actions.extend(nearest.filter(|_| response.clicked()).map(|(_, mark, _)| Wish::Select(Some(mark.guid)).into()));
        response.on_hover_text_at_pointer(match nearest {
            Some((_, mark, weenie)) => {
                let level = match mark.way[2] {
                    up @ 2.0.. => format!(", {up:.0} m above"),
                    up @ ..=-2.0 => format!(", {:.0} m below", -up),
                    _ => String::new(),
                };
                format!("{}, {:.0} m away{level}", weenie.name, mark.way[0].hypot(mark.way[1]))
            }
            None => format!("{metres:.0} m to the edge; the wheel zooms\n{}", view.status.weather).trim_end().into(),
        });
    }
}
