//! The loops over columns. Each is written once, and compiled for every width of vector.
//!
//! The width is chosen at run time, because an installed program gets no build flags. No width fuses a multiply with
//! an add, so all give the same bits.

use storm_geometry::Plane;
use storm_world::Spheres;
use ultraviolet::Vec3;

use crate::Frustum;

/// A width of vector that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vectors(Width);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    /// What every processor of its kind has.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    /// The widest, but not AVX-512 unless it `allows_512`.
    #[inline]
    pub fn widest(allows_512: bool) -> Self {
        match allows_512 {
            #[cfg(target_arch = "x86_64")]
            true if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") => Self(Width::Avx512),
            #[cfg(target_arch = "x86_64")]
            _ if is_x86_feature_detected!("avx2") => Self(Width::Avx2),
            _ => Self(Width::Baseline),
        }
    }

    /// For people.
    pub fn name(self) -> &'static str {
        match self.0 {
            Width::Baseline => "128-bit",
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => "AVX-512",
        }
    }

    /// Runs `body`, which must be inlined, compiled for them.
    #[inline(always)]
    fn run(self, body: impl FnOnce()) {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
        fn avx512(body: impl FnOnce()) {
            body();
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2")]
        fn avx2(body: impl FnOnce()) {
            body();
        }
        match self.0 {
            Width::Baseline => body(),
            // SAFETY: `widest` found it.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe { avx2(body) },
            // SAFETY: `widest` found these, and they imply AVX-512F.
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe { avx512(body) },
        }
    }
}

/// Spheres are tested so many at a time against the left and right sides. Neighbours are mostly outside together.
const BATCH: usize = 64;

fn rows(spheres: &Spheres, first: usize) -> impl Iterator<Item = (((&f32, &f32), &f32), &f32)> {
    spheres.x[first..].iter().zip(&spheres.y[first..]).zip(&spheres.z[first..]).zip(&spheres.radius[first..])
}

#[inline(always)]
fn meets(planes: &[Plane], eye: Vec3, [x, y, z, radius]: [f32; 4]) -> bool {
    let (centre, mut inside) = (Vec3::new(x - eye.x, y - eye.y, z - eye.z), true);
    for plane in planes {
        inside &= plane.normal.dot(centre) + plane.d >= -radius;
    }
    inside
}

/// Sets each of `visible` to whether the sphere at its index meets `frustum`. `eye` is in the spheres' coordinates.
pub fn mark_visible(vectors: Vectors, spheres: &Spheres, frustum: &Frustum, eye: Vec3, visible: &mut [bool]) {
    let (planes, count) = (frustum.planes, visible.len().min(spheres.x.len()));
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
pub(crate) fn mark_bits(
    vectors: Vectors,
    spheres: &Spheres,
    frustum: &Frustum,
    eye: Vec3,
    visible: &mut [[u8; Spheres::LANES / 8]],
) {
    let planes = frustum.planes;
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
pub(crate) fn mark_low(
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Camera;
    use crate::frustum::InView;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

        #[test]
        fn the_kernels_agree_with_one_at_a_time(
            spheres in prop::collection::vec((prop::array::uniform3(-50.0_f32..50.0), 0.0_f32..9.0), 0..300),
            direction in prop::array::uniform3(-1.0_f32..1.0),
            width in 0..3_usize,
        ) {
            let (mut columns, eye) = (Spheres::default(), Vec3::new(3.0, -4.0, 5.0));
            spheres.iter().for_each(|&(centre, radius)| columns.push(centre.into(), radius));
            let camera = Camera::new(Default::default(), direction.into(), 1.0, [320, 200]);
            let frustum = Frustum::new(&camera, camera.screen(), 2.0);
            let mut visible = vec![false; spheres.len()];
            let vectors = [Vectors(Width::Baseline), Vectors::widest(false), Vectors::widest(true)][width];
            mark_visible(vectors, &columns, &frustum, eye, &mut visible);
            let mut bits = vec![[0; 2]; spheres.len().div_ceil(16)];
            columns.pad();
            mark_bits(vectors, &columns, &frustum, eye, &mut bits);
            for (index, &(centre, radius)) in spheres.iter().enumerate() {
                prop_assert_eq!(visible[index], bits.as_flattened()[index / 8] >> (index % 8) & 1 == 1);
                prop_assert_eq!(visible[index], frustum.meets(Vec3::from(centre) - eye, radius));
                let (centre, half) = (Vec3::from(centre) - eye, Vec3::new(radius, 1.0, 9.0 - radius));
                prop_assert_eq!(frustum.for_boxes().classify(centre, half) != InView::None, frustum.meets_box(centre, half));
            }
        }
    }
}
