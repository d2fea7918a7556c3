//! Icons, painted from a few bevelled shapes. Their coordinates are pixels, with y running down.

use ultraviolet::Vec2;

use super::{CLEAR, Colour, mix, rgb, shade};
use crate::noise::ramp;

/// Of an icon.
pub(crate) const SIDE: usize = 32;
/// Pixels from a shape's edge at which its bevel ends.
const BEVEL: f32 = 2.2;

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// Its middle and its two radii.
    Oval([f32; 4]),
    /// Its two ends, and half its width.
    Bar([f32; 4], f32),
    /// Its middle and radius, and half its width.
    Hoop([f32; 3], f32),
    /// The x and y of each corner.
    Plate(&'static [u8]),
}

/// Shapes and their colours, bottom first. A colour of [`DYED`] is the item's own.
pub(crate) type Glyph = &'static [(Shape, u32)];
pub(crate) const DYED: u32 = u32::MAX;

fn to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = ((point - from).dot(to - from) / (to - from).mag_sq()).clamp(0.0, 1.0);
    (point - from - (to - from) * along).mag()
}

impl Shape {
    /// Less than 0 inside.
    fn distance(self, point: Vec2) -> f32 {
        match self {
            Self::Oval([x, y, width, height]) => {
                (((point.x - x) / width).hypot((point.y - y) / height) - 1.0) * width.min(height)
            }
            Self::Bar([x, y, to_x, to_y], reach) => to_segment(point, Vec2::new(x, y), Vec2::new(to_x, to_y)) - reach,
            Self::Hoop([x, y, radius], reach) => ((point - Vec2::new(x, y)).mag() - radius).abs() - reach,
            Self::Plate(corners) => {
                let corners = corners.as_chunks().0.iter().map(|&[x, y]| Vec2::new(x.into(), y.into()));
                let edges = corners.clone().zip(corners.cycle().skip(1));
                let is_crossed = |&(a, b): &(Vec2, Vec2)| {
                    (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
                };
                let nearest = edges.clone().map(|(a, b)| to_segment(point, a, b)).fold(f32::MAX, f32::min);
                if edges.filter(is_crossed).count() % 2 == 1 { -nearest } else { nearest }
            }
        }
    }
}

/// Lit from the top left. As in the game, it has a rim of pure white, which the client colours.
pub(crate) fn paint(glyph: Glyph, dye: u32, u: f32, v: f32) -> Colour {
    let (point, mut colour, mut nearest) = (Vec2::new(u, v) * SIDE as f32, rgb(0x181410), f32::MAX);
    for &(shape, tone) in glyph {
        let distance = shape.distance(point);
        let slope = (shape.distance(point - Vec2::broadcast(0.5)) - shape.distance(point + Vec2::broadcast(0.5))) / 1.4;
        let light = 1.16 - 0.16 * (u + v) + 0.42 * slope * ramp(-BEVEL, -0.3, distance);
        let lit = shade(rgb(if tone == DYED { dye } else { tone }), light);
        // Each shape darkens what lies just round it.
        colour = mix(shade(colour, 1.0 - 0.35 * ramp(1.3, 0.3, distance)), lit, 0.6 - distance);
        nearest = nearest.min(distance);
    }
    match nearest {
        ..0.3 => colour.min_by_component(Colour::new(0.98, 0.98, 0.98, 1.0)),
        ..1.3 => Colour::one(),
        _ => CLEAR,
    }
}

/// A framed tile, lighter in its middle.
pub(crate) fn backing(tone: u32, u: f32, v: f32) -> Colour {
    let is_frame = (u - 0.5).abs().max((v - 0.5).abs()) > 0.47;
    let glow = 0.55 + 0.6 * ramp(0.75, 0.0, (u - 0.45).hypot(v - 0.42));
    let frame_light = if u + v < 1.0 { 1.15 } else { 0.4 };
    shade(rgb(tone), if is_frame { frame_light } else { glow })
}
