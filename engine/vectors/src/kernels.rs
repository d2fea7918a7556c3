//! The loops over columns. Each is written once, and compiled for every width of vector.
//!
//! No width fuses a multiply with an add, so all give the same bits.

use ultraviolet::Vec3;

use crate::{Spheres, Vectors};

/// Of a frustum, left and right first: each one's inward normal, and how far within it the eye is.
pub type Planes = [(Vec3, f32); 5];

/// Spheres are tested so many at a time against the left and right sides. Neighbours are mostly outside together.
const BATCH: usize = 64;

fn rows(spheres: &Spheres, first: usize) -> impl Iterator<Item = (((&f32, &f32), &f32), &f32)> {
    spheres.x[first..].iter().zip(&spheres.y[first..]).zip(&spheres.z[first..]).zip(&spheres.radius[first..])
}

#[inline(always)]
fn meets(planes: &[(Vec3, f32)], eye: Vec3, [x, y, z, radius]: [f32; 4]) -> bool {
    let (centre, mut inside) = (Vec3::new(x - eye.x, y - eye.y, z - eye.z), true);
    for &(normal, offset) in planes {
        inside &= normal.dot(centre) + offset >= -radius;
    }
    inside
}

/// Sets each of `visible` to whether the sphere at its index reaches within all `planes`. `eye` is in the spheres' coordinates.
pub fn mark_visible(vectors: Vectors, spheres: &Spheres, planes: Planes, eye: Vec3, visible: &mut [bool]) {
    let count = visible.len().min(spheres.x.len());
    vectors.run(
        #[inline(always)]
        move || {
            let (batches, rest) = visible[..count].as_chunks_mut::<BATCH>();
            for (index, visible) in batches.iter_mut().enumerate() {
                let [x, y, z, radius] =
                    [&spheres.x, &spheres.y, &spheres.z, &spheres.radius].map(|it| &it.as_chunks::<BATCH>().0[index]);
                let mut between = 0_u32;
                for lane in 0..BATCH {
                    between |= u32::from(meets(&planes[..2], eye, [x[lane], y[lane], z[lane], radius[lane]]));
                }
                *visible = [false; BATCH];
                for lane in 0..if between == 0 { 0 } else { BATCH } {
                    visible[lane] = meets(&planes, eye, [x[lane], y[lane], z[lane], radius[lane]]);
                }
            }
            for (visible, (((&x, &y), &z), &radius)) in rest.iter_mut().zip(rows(spheres, count / BATCH * BATCH)) {
                *visible = meets(&planes, eye, [x, y, z, radius]);
            }
        },
    );
}

/// The same as bits, for spheres that are [padded](Spheres::pad). It suits short lists.
pub fn mark_bits(
    vectors: Vectors,
    spheres: &Spheres,
    planes: Planes,
    eye: Vec3,
    visible: &mut [[u8; Spheres::LANES / 8]],
) {
    vectors.run(
        #[inline(always)]
        move || {
            let (x, y, z) = (chunks(&spheres.x), chunks(&spheres.y), chunks(&spheres.z));
            for (index, visible) in visible.iter_mut().enumerate() {
                let (x, y, z, radius) = (&x[index], &y[index], &z[index], &chunks(&spheres.radius)[index]);
                let (mut inside, mut bits) = ([false; Spheres::LANES], 0);
                for lane in 0..Spheres::LANES {
                    inside[lane] = meets(&planes, eye, [x[lane], y[lane], z[lane], radius[lane]]);
                }
                for (lane, &inside) in inside.iter().enumerate() {
                    bits |= u16::from(inside) << lane;
                }
                *visible = bits.to_le_bytes();
            }
        },
    );
}

/// For the upright cylinders round some padded `spheres`, each of which has a top and a radius: sets bits
/// for those whose tops are seen from `eye` below each of the `slopes`.
#[inline]
pub fn mark_low(
    vectors: Vectors,
    spheres: &Spheres,
    cylinders: &[Vec<f32>; 2],
    eye: Vec3,
    slopes: [f32; 2],
    low: &mut [[u16; 2]],
) {
    vectors.run(
        #[inline(always)]
        move || {
            let (x, y, top, radius) =
                (chunks(&spheres.x), chunks(&spheres.y), chunks(&cylinders[0]), chunks(&cylinders[1]));
            for (index, low) in low.iter_mut().enumerate() {
                let (x, y, top, radius) = (&x[index], &y[index], &top[index], &radius[index]);
                let mut steepest = [0.0; Spheres::LANES];
                for lane in 0..Spheres::LANES {
                    let (east, north, height) = (x[lane] - eye.x, y[lane] - eye.y, top[lane] - eye.z);
                    // As the skyline measures it.
                    let middle = if east.abs() > north.abs() { east.abs() } else { north.abs() };
                    let distance = if height > 0.0 { middle - radius[lane] } else { middle + radius[lane] };
                    steepest[lane] = if distance > 0.0 { height / distance } else { f32::INFINITY };
                }
                *low = [0; 2];
                for (bits, slope) in low.iter_mut().zip(slopes) {
                    for (lane, &steepest) in steepest.iter().enumerate() {
                        *bits |= u16::from(steepest < slope) << lane;
                    }
                }
            }
        },
    );
}

#[inline(always)]
fn chunks(column: &[f32]) -> &[[f32; Spheres::LANES]] {
    column.as_chunks().0
}
