//! Where in a clip map anything can show.

use std::f32::consts::TAU;

use storm_dat::Pixels;
use ultraviolet::Vec2;

use super::mips::{Alpha, mip_chain, resized, tiled};

/// Coarser levels are read only where a whole card is a few pixels.
const COARSEST_SIDE: usize = 16;

/// Lines in texture coordinates that have all the solid texels on their inner sides.
pub(crate) struct Outline(pub(crate) [Line; 16]);

/// A point is inside where its dot product with `outward` is at most `reach`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub(crate) outward: Vec2,
    pub(crate) reach: f32,
}

impl Outline {
    /// Round what passes an alpha test against `reference`; `None` if nothing does.
    pub(crate) fn of(pixels: Pixels, reference: u8) -> Option<Self> {
        let size =
            [pixels.width, pixels.height].map(|side| side.next_power_of_two().min(super::TextureClass::LARGEST_SIDE));
        let side = size[0].max(size[1]) as usize;
        let top = tiled(resized(pixels, size).as_chunks::<4>().0, size[0] as usize, side);
        let mut lines: [Line; 16] = std::array::from_fn(|index| {
            let (sin, cos) = (TAU * index as f32 / 16.0).sin_cos();
            Line { outward: Vec2::new(cos, sin), reach: f32::NEG_INFINITY }
        });
        for (level, texels) in mip_chain(top, Alpha::Kept).iter().enumerate() {
            if level > 0 && side >> level < COARSEST_SIDE {
                break;
            }
            let [width, height] = size.map(|side| (side as usize >> level).max(1));
            let texel = Vec2::new(1.0 / width as f32, 1.0 / height as f32);
            // Filtering carries a texel as far as its neighbour's centre, which matters where it is magnified.
            let spread = texel * if level == 0 { 1.0 } else { 0.5 };
            for (y, row) in texels.chunks(side >> level).take(height).enumerate() {
                let mut solid = (0..width).filter(|&x| row[x][3] >= reference);
                for x in [solid.next(), solid.next_back()].into_iter().flatten() {
                    let centre = Vec2::new(x as f32 + 0.5, y as f32 + 0.5) * texel;
                    for Line { outward, reach } in &mut lines {
                        *reach = reach.max(outward.dot(centre) + outward.abs().dot(spread));
                    }
                }
            }
        }
        lines[0].reach.is_finite().then_some(Self(lines))
    }
}
