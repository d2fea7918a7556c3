//! Repeatable randomness: hashes, smooth noise and a stream of dice rolls.

use ultraviolet::Vec3;

/// A period so long that nothing repeats.
const ENDLESS: i32 = 1 << 20;

fn scramble(x: i32, y: i32, seed: u32) -> u32 {
    let mut bits = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA77);
    bits = (bits ^ bits >> 15).wrapping_add(seed.wrapping_mul(0xC2B2_AE3D)).wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297A_2D39);
    bits ^ bits >> 16
}

/// A number in [0, 1) for each lattice point.
pub(crate) fn hash(x: i32, y: i32, seed: u32) -> f32 {
    (scramble(x, y, seed) >> 8) as f32 / (1 << 24) as f32
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lesser.
pub(crate) fn ramp(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The whole and fractional parts. Unlike `f32::floor`, this needs no library call on baseline x86-64.
pub(crate) fn split(value: f32) -> (i32, f32) {
    let whole = value as i32 - i32::from(value < value as i32 as f32);
    (whole, value - whole as f32)
}

/// Value noise in [0, 1). The periods are powers of two.
fn lattice(x: f32, y: f32, period: [i32; 2], seed: u32) -> f32 {
    let ((column, s), (row, t)) = (split(x), split(y));
    let at = |dx: i32, dy: i32| hash((column + dx) & (period[0] - 1), (row + dy) & (period[1] - 1), seed);
    let along = |dy| at(0, dy) + (at(1, dy) - at(0, dy)) * s * s * (3.0 - 2.0 * s);
    along(0) + (along(1) - along(0)) * t * t * (3.0 - 2.0 * t)
}

/// Noise in (-1, 1) that tiles the unit square, with a power of two of features each way in the first octave.
pub(crate) fn tiled(u: f32, v: f32, features: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let (mut sum, mut weight, mut total) = (0.0, 1.0, 0.0);
    for octave in 0..octaves {
        let period = features.map(|count| count << octave);
        sum += weight * lattice(u * period[0] as f32, v * period[1] as f32, period, seed + octave);
        total += weight;
        weight *= 0.6;
    }
    2.0 * sum / total - 1.0
}

/// Noise in (-1, 1) whose largest features are `size` across. Each octave is turned, to hide the lattice.
pub(crate) fn rolling(x: f32, y: f32, size: f32, octaves: u32, seed: u32) -> f32 {
    let (mut x, mut y) = (x / size, y / size);
    let (mut sum, mut weight, mut total) = (0.0, 1.0, 0.0);
    for octave in 0..octaves {
        (x, y) = (1.6 * x + 1.2 * y, 1.6 * y - 1.2 * x);
        sum += weight * lattice(x / 2.0, y / 2.0, [ENDLESS; 2], seed + octave);
        total += weight;
        weight *= 0.5;
    }
    2.0 * sum / total - 1.0
}

/// Where a point lies in a tiling pattern of irregular cells.
pub(crate) struct Pebble {
    /// A number in [0, 1) for the whole cell.
    pub(crate) lot: f32,
    /// About twice the distance to the cell's rim, in cells.
    pub(crate) inset: f32,
    /// From the cell's middle, in cells.
    pub(crate) offset: [f32; 2],
}

pub(crate) fn pebble(u: f32, v: f32, across: i32, seed: u32) -> Pebble {
    let ((column, s), (row, t)) = (split(u * across as f32), split(v * across as f32));
    let (mut nearest, mut second) = ((f32::MAX, 0.0, [0.0; 2]), f32::MAX);
    for (dx, dy) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))) {
        let bits = scramble((column + dx).rem_euclid(across), (row + dy).rem_euclid(across), seed);
        let byte = |index: usize| f32::from(bits.to_le_bytes()[index]) / 256.0;
        let offset = [s - dx as f32 - 0.15 - 0.7 * byte(0), t - dy as f32 - 0.15 - 0.7 * byte(1)];
        let distance = offset[0] * offset[0] + offset[1] * offset[1];
        second = second.min(distance.max(nearest.0));
        if distance < nearest.0 {
            nearest = (distance, byte(2), offset);
        }
    }
    Pebble { lot: nearest.1, inset: second.sqrt() - nearest.0.sqrt(), offset: nearest.2 }
}

/// A seeded stream of random numbers.
pub(crate) struct Dice {
    seed: u32,
    rolls: i32,
}

impl Dice {
    pub(crate) fn new(seed: u32) -> Self {
        Self { seed, rolls: 0 }
    }

    pub(crate) fn between(&mut self, least: f32, most: f32) -> f32 {
        self.rolls += 1;
        least + (most - least) * hash(self.rolls, 77, self.seed)
    }

    pub(crate) fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        (self.between(0.0, count as f32) as usize).min(count - 1)
    }

    pub(crate) fn direction(&mut self) -> Vec3 {
        let (z, (sin, cos)) = (self.between(-1.0, 1.0), self.between(0.0, std::f32::consts::TAU).sin_cos());
        let radius = (1.0 - z * z).sqrt();
        Vec3::new(radius * cos, radius * sin, z)
    }
}
