//! Culls columns of spheres with a frustum.

pub use storm_vectors::Vectors;
pub(crate) use storm_vectors::mark_low;
use storm_vectors::{Planes, Spheres};
use ultraviolet::Vec3;

use crate::Frustum;

#[inline(always)]
fn planes_of(frustum: &Frustum) -> Planes {
    std::array::from_fn(|index| (frustum.planes[index].normal, frustum.planes[index].d))
}

/// Sets each of `visible` to whether the sphere at its index meets `frustum`. `eye` is in the spheres' coordinates.
pub fn mark_visible(vectors: Vectors, spheres: &Spheres, frustum: &Frustum, eye: Vec3, visible: &mut [bool]) {
    storm_vectors::mark_visible(vectors, spheres, planes_of(frustum), eye, visible);
}

/// The same as bits, for spheres that are [padded](Spheres::pad). It suits short lists.
pub(crate) fn mark_bits(
    vectors: Vectors,
    spheres: &Spheres,
    frustum: &Frustum,
    eye: Vec3,
    visible: &mut [[u8; Spheres::LANES / 8]],
) {
    storm_vectors::mark_bits(vectors, spheres, planes_of(frustum), eye, visible);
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
            let vectors = [Vectors::BASELINE, Vectors::widest(false), Vectors::widest(true)][width];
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
