//! The loops over columns. Each is written once, and compiled for every width of vector.
//!
//! The width is chosen at run time, because an installed program gets no build flags. No width fuses a multiply with
//! an add, so all give the same bits.

use storm_geometry::Plane;
use storm_world::Spheres;
use ultraviolet::Vec3;

use crate::Frustum;

/// Runs `body`, which must be inlined, compiled for the widest vectors that this processor has.
#[inline(always)]
fn widest(body: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
        fn avx512(body: impl FnOnce()) {
            body();
        }
        #[target_feature(enable = "avx2")]
        fn avx2(body: impl FnOnce()) {
            body();
        }
        if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") {
            // SAFETY: the processor has these, and they imply AVX-512F.
            return unsafe { avx512(body) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has it.
            return unsafe { avx2(body) };
        }
    }
    body();
}

fn rows(spheres: &Spheres) -> impl Iterator<Item = (((&f32, &f32), &f32), &f32)> {
    spheres.x.iter().zip(&spheres.y).zip(&spheres.z).zip(&spheres.radius)
}

#[inline(always)]
fn meets(planes: &[Plane; 5], eye: Vec3, [x, y, z, radius]: [f32; 4]) -> bool {
    let (centre, mut inside) = (Vec3::new(x - eye.x, y - eye.y, z - eye.z), true);
    for plane in planes {
        inside &= plane.normal.dot(centre) + plane.d >= -radius;
    }
    inside
}

/// Sets each of `visible` to whether the sphere at its index meets `frustum`. `eye` is in the spheres' coordinates.
pub fn mark_visible(spheres: &Spheres, frustum: &Frustum, eye: Vec3, visible: &mut [bool]) {
    let planes = frustum.planes;
    widest(
        #[inline(always)]
        move || {
            for (visible, (((&x, &y), &z), &radius)) in visible.iter_mut().zip(rows(spheres)) {
                *visible = meets(&planes, eye, [x, y, z, radius]);
            }
        },
    );
}

/// The same as bits, for spheres that are [padded](Spheres::pad). It suits short lists.
pub(crate) fn mark_bits(spheres: &Spheres, frustum: &Frustum, eye: Vec3, visible: &mut [[u8; Spheres::LANES / 8]]) {
    let planes = frustum.planes;
    widest(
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
        ) {
            let (mut columns, eye) = (Spheres::default(), Vec3::new(3.0, -4.0, 5.0));
            spheres.iter().for_each(|&(centre, radius)| columns.push(centre.into(), radius));
            let camera = Camera::new(Default::default(), direction.into(), 1.0, [320, 200]);
            let frustum = Frustum::new(&camera, camera.screen(), 2.0);
            let mut visible = vec![false; spheres.len()];
            mark_visible(&columns, &frustum, eye, &mut visible);
            let mut bits = vec![[0; 2]; spheres.len().div_ceil(16)];
            columns.pad();
            mark_bits(&columns, &frustum, eye, &mut bits);
            for (index, &(centre, radius)) in spheres.iter().enumerate() {
                prop_assert_eq!(visible[index], bits.as_flattened()[index / 8] >> (index % 8) & 1 == 1);
                prop_assert_eq!(visible[index], frustum.meets(Vec3::from(centre) - eye, radius));
                let (centre, half) = (Vec3::from(centre) - eye, Vec3::new(radius, 1.0, 9.0 - radius));
                prop_assert_eq!(frustum.for_boxes().classify(centre, half) != InView::None, frustum.meets_box(centre, half));
            }
        }
    }
}
