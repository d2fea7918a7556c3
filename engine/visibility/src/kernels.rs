//! The loops over columns. Each is written once, and compiled for every width of vector.
//!
//! The width is chosen at run time, because an installed program gets no build flags. No width fuses a multiply with
//! an add, so all give the same bits.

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

/// Sets each of `visible` to whether the sphere at its index meets `frustum`. `eye` is in the spheres' coordinates.
pub fn mark_visible(spheres: &Spheres, frustum: &Frustum, eye: Vec3, visible: &mut [bool]) {
    let planes = frustum.planes;
    widest(
        #[inline(always)]
        move || {
            for (visible, (((x, y), z), radius)) in visible.iter_mut().zip(rows(spheres)) {
                let centre = Vec3::new(x - eye.x, y - eye.y, z - eye.z);
                let mut inside = true;
                for plane in planes {
                    inside &= plane.normal.dot(centre) + plane.d >= -radius;
                }
                *visible = inside;
            }
        },
    );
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
            for (index, &(centre, radius)) in spheres.iter().enumerate() {
                prop_assert_eq!(visible[index], frustum.meets(Vec3::from(centre) - eye, radius));
                let (centre, half) = (Vec3::from(centre) - eye, Vec3::new(radius, 1.0, 9.0 - radius));
                prop_assert_eq!(frustum.for_boxes().classify(centre, half) != InView::None, frustum.meets_box(centre, half));
            }
        }
    }
}
