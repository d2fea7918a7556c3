//! The alpha test of a clip map, as far as it can be known without the device's filter.

use storm_dat::Pixels;
use ultraviolet::DVec2;

const SOLID: u8 = 1;
const HOLE: u8 = 2;
/// Devices round the alpha of compressed blocks differently, by up to this much.
const DECODING_ERROR: u8 = 1;
/// How far, in pixels, snapping the corners can move a sample.
const SNAP: f64 = 1.0 / 64.0;
/// How far, in texels, the filter's fixed point can move one.
const TEXEL_ROUNDING: f64 = 1.0 / 16.0;
/// Devices take the footprint's logarithm only roughly.
const FOOTPRINT_MARGIN: f64 = 1.1;

/// Whether a ray is stopped, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cover {
    No,
    /// Either outcome is right, and the texel under the ray is a hole.
    Unlikely,
    /// Either outcome is right, and the texel under the ray is solid.
    Likely,
    Certain,
}

/// For each texel of a mip level, the sides of the reference that the image's texels under it are on.
struct Level {
    size: [usize; 2],
    sides: Vec<u8>,
}

pub(crate) struct Cutout {
    levels: Vec<Level>,
}

impl Cutout {
    /// Texels with an alpha of at least `reference` are solid.
    pub(crate) fn new(image: &Pixels, reference: u8) -> Self {
        let side = |alpha: u8| match alpha {
            _ if alpha.abs_diff(reference) <= DECODING_ERROR => SOLID | HOLE,
            _ if alpha > reference => SOLID,
            _ => HOLE,
        };
        let sides = image.rgba.chunks_exact(4).map(|texel| side(texel[3])).collect();
        let finest = Level { size: [image.width as usize, image.height as usize], sides };
        Self { levels: std::iter::successors(Some(finest), Level::halved).collect() }
    }

    /// The test at `uv`, which changes by at most `steps` from one pixel to the next, across and down.
    ///
    /// A trilinear sample is a mean of the texels under four of the coarser level: the finer level's lie among them.
    pub(crate) fn cover(&self, uv: DVec2, steps: [DVec2; 2], repeats: bool) -> Cover {
        let finest = &self.levels[0];
        let texels = |step: DVec2| step.x.abs() * finest.size[0] as f64 + step.y.abs() * finest.size[1] as f64;
        let footprint = (texels(steps[0]).max(texels(steps[1])) * FOOTPRINT_MARGIN).ceil() as u32;
        let coarser = footprint.checked_next_power_of_two().map_or(u32::BITS, u32::ilog2) as usize;
        let level = &self.levels[coarser.min(self.levels.len() - 1)];
        let [columns, rows] = [0, 1].map(|axis| {
            let size = level.size[axis] as f64;
            let slack = TEXEL_ROUNDING + (SNAP * size * (steps[0][axis].abs() + steps[1][axis].abs())).min(1.0);
            let texel = uv[axis] * size;
            (texel - 0.5 - slack).floor() as i64..=(texel + 0.5 + slack).floor() as i64
        });
        let reached = rows.flat_map(|row| columns.clone().map(move |column| level.at([column, row], repeats)));
        let under = || finest.at([0, 1].map(|axis| (uv[axis] * finest.size[axis] as f64).floor() as i64), repeats);
        match reached.fold(0, |all, sides| all | sides) {
            SOLID => Cover::Certain,
            HOLE => Cover::No,
            _ if under() == HOLE => Cover::Unlikely,
            _ => Cover::Likely,
        }
    }
}

impl Level {
    fn at(&self, texel: [i64; 2], repeats: bool) -> u8 {
        let index = |at: i64, size: usize| match usize::try_from(at) {
            Ok(at) if at < size => at,
            _ if repeats => at.rem_euclid(size as i64) as usize,
            _ => at.clamp(0, size as i64 - 1) as usize,
        };
        self.sides[index(texel[1], self.size[1]) * self.size[0] + index(texel[0], self.size[0])]
    }

    fn halved(&self) -> Option<Self> {
        let size = self.size.map(|side| (side / 2).max(1));
        // Along an odd side a box filter may take a third texel.
        let under = |at: usize, axis: usize| 2 * at..(2 * at + 2 + self.size[axis] % 2).min(self.size[axis]);
        let merge = |index: usize| {
            let rows = under(index / size[0], 1).map(|row| &self.sides[row * self.size[0]..]);
            rows.flat_map(|row| &row[under(index % size[0], 0)]).fold(0, |all, sides| all | sides)
        };
        (size != self.size).then(|| Self { size, sides: (0..size[0] * size[1]).map(merge).collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: usize = 64;

    /// The mean alpha under a texel of a mip level.
    fn box_filtered(image: &Pixels, level: u32, texel: [i64; 2], repeats: bool) -> f64 {
        let (span, side) = (1 << level, (SIDE >> level) as i64);
        let [x, y] = texel.map(|at| if repeats { at.rem_euclid(side) } else { at.clamp(0, side - 1) } as usize * span);
        let alpha = |index: usize| f64::from(image.rgba[4 * ((y + index / span) * SIDE + x + index % span) + 3]);
        (0..span * span).map(alpha).sum::<f64>() / (span * span) as f64
    }

    /// As the Vulkan specification filters.
    fn trilinear(image: &Pixels, uv: DVec2, texels_per_pixel: f64, repeats: bool) -> f64 {
        let mix = |at: f64, value: &dyn Fn(i64) -> f64| {
            let (low, share) = (at.floor() as i64, at - at.floor());
            value(low) * (1.0 - share) + value(low + 1) * share
        };
        mix(texels_per_pixel.log2().max(0.0), &|level| {
            let texel = uv * (SIDE >> level) as f64 - DVec2::broadcast(0.5);
            mix(texel.y, &|y| mix(texel.x, &|x| box_filtered(image, level as u32, [x, y], repeats)))
        })
    }

    #[test]
    fn a_certain_answer_is_that_of_a_trilinear_filter() {
        let is_solid = |texel: usize| (texel % SIDE).pow(2) + (texel / SIDE).abs_diff(20).pow(2) < 1500;
        let rgba = (0..SIDE * SIDE).flat_map(|texel| [0, 0, 0, if is_solid(texel) { 255 } else { 0 }]).collect();
        let image = Pixels { width: SIDE as u32, height: SIDE as u32, rgba };
        let cutout = Cutout::new(&image, 200);
        let mut certain = 0;
        for sample in 0..10_000 {
            let spread = |irrational: f64| (f64::from(sample) * irrational.sqrt()).fract();
            let (uv, repeats) = (DVec2::new(spread(2.0), spread(3.0)) * 1.4 - DVec2::broadcast(0.2), sample % 2 == 0);
            let footprint = (spread(5.0) * 5.0 - 2.0).exp2();
            let (sin, cos) = (spread(7.0) * 7.0).sin_cos();
            let step = DVec2::new(sin, cos) * footprint / SIDE as f64;
            let alpha = trilinear(&image, uv, footprint, repeats);
            match cutout.cover(uv, [step * spread(11.0), step], repeats) {
                Cover::Certain => assert!(alpha > 254.9),
                Cover::No => assert!(alpha < 0.1),
                _ => continue,
            }
            certain += 1;
        }
        assert!(certain > 7_000, "{certain}");
    }
}
