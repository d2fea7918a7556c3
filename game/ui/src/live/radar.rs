//! What is on the radar's dial, with straight ahead at the top.

use egui::{Align2, Pos2, Vec2, vec2};
use storm_state::{Mark, Outlook};

use super::blips;
use super::glyphs::Pen;
use crate::View;
use crate::theme::{FADED, GOLD, PARCHMENT};

/// The original's ranges, outdoors and indoors.
const METRES: [f32; 2] = [75.0, 25.0];
/// Of the band round the dial, which has the compass.
pub(crate) const RIM: f32 = 14.0;

#[derive(Clone, Copy)]
pub(crate) struct Dial {
    pub(crate) centre: Pos2,
    /// Within the rim.
    pub(crate) radius: f32,
    pub(crate) zoom: f32,
}

impl Dial {
    pub(crate) fn metres(self, outlook: &Outlook) -> f32 {
        METRES[usize::from(outlook.place.is_some_and(|place| place.cell.is_indoor()))] / self.zoom
    }

    pub(crate) fn point(self, mark: &Mark, metres: f32) -> Pos2 {
        self.centre + vec2(mark.way[0], -mark.way[1]) * ((self.radius - 3.0) / metres)
    }

    pub(super) fn draw(self, pen: &mut Pen<'_>, view: View<'_>) {
        let View { outlook, status, .. } = view;
        let (mut way, metres) = (vec2(outlook.north[0], -outlook.north[1]), self.metres(outlook));
        for (letter, colour) in [('N', GOLD), ('W', FADED), ('S', FADED), ('E', FADED)] {
            pen.sign(letter, self.centre + way * (self.radius + RIM / 2.0), Vec2::UP * 0.9, colour);
            way = way.rot90();
        }
        blips::arrow(pen, self.centre, Vec2::UP * 0.7);
        for (mark, weenie) in blips::within(view, metres) {
            blips::draw(pen, self.point(mark, metres), mark, weenie, view);
        }
        let (foot, minutes) = (self.centre + vec2(0.0, self.radius + RIM + 3.0), (status.day_share * 1440.0) as u32);
        let place = std::fmt::from_fn(|out| match outlook.place.and_then(|it| it.position().shown_coordinates()) {
            Some(coordinates) => write!(out, "{coordinates}"),
            None => out.write_str(if outlook.is_underground { "Underground" } else { "Indoors" }),
        });
        if outlook.place.is_some() {
            let words = format_args!("{place} · {:02}:{:02}", minutes / 60, minutes % 60);
            pen.write(foot, Align2::CENTER_TOP, words, PARCHMENT);
        }
    }
}
