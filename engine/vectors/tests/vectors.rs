//! Every width against plain arithmetic, bit for bit. `tools/test-arm` runs these on NEON.

use std::array::from_fn;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_vectors::{Planes, Spheres, Vectors, mark_bits, mark_low, mark_visible, prefetch, prefetch_ahead};
use ultraviolet::{Bivec3, Bivec3x4, Rotor3, Rotor3x4, Vec3, Vec3x4, f32x4};

const EYE: Vec3 = Vec3::new(3.0, -4.0, 5.0);

fn widths() -> [Vectors; 3] {
    [Vectors::BASELINE, Vectors::widest(false), Vectors::widest(true)]
}

fn point(dice: &mut Pcg32, reach: f32) -> Vec3 {
    from_fn(|_| dice.random_range(-reach..reach)).into()
}

fn bit(word: u16, index: usize) -> bool {
    word >> (index % Spheres::LANES) & 1 == 1
}

#[test]
fn spheres_are_culled_as_one_at_a_time_even_where_the_last_bit_decides() {
    let (dice, mut outcomes) = (&mut Pcg32::seed_from_u64(1), [0; 2]);
    for count in (0..300).step_by(7) {
        let ahead = point(dice, 1.0).normalized();
        let planes: Planes = from_fn(|_| ((ahead + point(dice, 0.7)).normalized(), dice.random_range(-2.0..2.0)));
        let depth = |centre: Vec3| planes.iter().map(|it| it.0.dot(centre - EYE) + it.1).fold(f32::INFINITY, f32::min);
        let mut spheres = Spheres::default();
        for index in 0..count {
            // The second batch lies wholly behind. Most others just touch a plane, or just fail to.
            let centre = point(dice, 50.0) - ahead * if index / 64 == 1 { 500.0 } else { 0.0 };
            let radii = [dice.random_range(0.0..9.0), -depth(centre), (-depth(centre)).next_down(), f32::NAN];
            spheres.push(centre, radii[if index / 64 == 1 { 0 } else { index % 4 }]);
        }
        let expected = Vec::from_iter((0..count).map(|index| spheres.get(index)).map(|it| depth(it.0) >= -it.1));
        expected.iter().for_each(|&is_seen| outcomes[usize::from(is_seen)] += 1);
        let mut padded = spheres.clone();
        padded.pad();
        for vectors in widths() {
            let (mut visible, mut bits) = (vec![true; count], vec![[0xFF; 2]; count.div_ceil(Spheres::LANES)]);
            mark_visible(vectors, &spheres, planes, EYE, &mut visible);
            mark_bits(vectors, &padded, planes, EYE, &mut bits);
            assert_eq!(visible, expected, "{vectors:?}");
            for index in 0..padded.x.len() {
                let word = u16::from_le_bytes(bits[index / Spheres::LANES]);
                assert_eq!(bit(word, index), expected.get(index) == Some(&true), "{vectors:?}: {index} of {count}");
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn a_cylinder_is_low_if_the_rim_that_rises_most_steeply_is() {
    // Its centre, radius and top from the eye, and whether it is seen below slopes of -0.5 and of 0.5.
    let cases = [
        ([10.0, 3.0], 2.0, 3.9, [false, true]),
        ([10.0, 3.0], 2.0, 4.0, [false, false]),
        ([3.0, -10.0], 2.0, -6.1, [true, true]),
        ([3.0, -10.0], 2.0, -6.0, [false, true]),
        ([1.0, 1.0], 2.0, 0.1, [false, false]),
        ([-1.0, 1.0], 2.0, -9.0, [true, true]),
        ([50.0, 0.0], 1.0, f32::NAN, [false, false]),
    ];
    let (mut spheres, mut cylinders) = (Spheres::default(), [Vec::new(), Vec::new()]);
    let all = cases.iter().cycle().take(7 * Spheres::LANES);
    for &([east, north], radius, top, _) in all.clone() {
        spheres.push(EYE + Vec3::new(east, north, 0.0), 0.0);
        cylinders[0].push(EYE.z + top);
        cylinders[1].push(radius);
    }
    for vectors in widths() {
        let mut low = [[0xFFFF; 2]; 7];
        mark_low(vectors, &spheres, &cylinders, EYE, [-0.5, 0.5], &mut low);
        for (index, case) in all.clone().enumerate() {
            assert_eq!(low[index / Spheres::LANES].map(|word| bit(word, index)), case.3, "{vectors:?}: {case:?}");
        }
    }
}

/// Live parts are placed four at a time and static ones singly, and the two must meet without a crack.
#[test]
fn four_lanes_turn_and_measure_to_the_bit_as_one_does() {
    let dice = &mut Pcg32::seed_from_u64(2);
    let widen = |four: [Rotor3; 4]| {
        let [s, xy, xz, yz] = f32x4::transpose(four.map(|it| f32x4::new([it.s, it.bv.xy, it.bv.xz, it.bv.yz])));
        Rotor3x4::new(s, Bivec3x4::new(xy, xz, yz))
    };
    for _ in 0..200 {
        let [outer, inner]: [[Rotor3; 4]; 2] = from_fn(|_| {
            from_fn(|_| {
                Rotor3::from_angle_plane(dice.random(), Bivec3::from_normalized_axis(point(dice, 1.0).normalized()))
            })
        });
        let points: [Vec3; 4] = from_fn(|_| point(dice, 200.0));
        let (turned, axes) = (widen(outer) * Vec3x4::from(points), (widen(outer) * widen(inner)).into_matrix().cols);
        let wide = [turned.x, turned.y, turned.z, turned.mag(), turned.dot(axes[0]) / axes[1].y, axes[2].z];
        for lane in 0..4 {
            let (turned, axes) = (outer[lane] * points[lane], (outer[lane] * inner[lane]).into_matrix().cols);
            let single = [turned.x, turned.y, turned.z, turned.mag(), turned.dot(axes[0]) / axes[1].y, axes[2].z];
            assert_eq!(wide.map(|it| it.to_array()[lane].to_bits()), single.map(f32::to_bits));
        }
    }
}

/// What the tests of boxes and the bounds of portals count on. NEON has no instruction for the mask.
#[test]
fn masks_hold_sign_bits_and_the_quick_bounds_know_infinity() {
    let (mixed, ones) = (f32x4::new([-1.0, 0.0, f32::INFINITY, f32::NEG_INFINITY]), f32x4::splat(1.0));
    assert_eq!(
        [mixed.move_mask(), (mixed * f32x4::splat(-1.0)).move_mask(), (ones - f32x4::new([1.0; 4])).move_mask()],
        [0b1001, 0b0110, 0]
    );
    assert_eq!(mixed.fast_min(ones).to_array(), [-1.0, 0.0, 1.0, f32::NEG_INFINITY]);
    assert_eq!(mixed.fast_max(ones).to_array(), [1.0, 1.0, f32::INFINITY, 1.0]);
}

#[test]
fn a_prefetch_changes_nothing_and_may_point_at_no_memory() {
    let bytes = [7_u8; 300];
    prefetch(&bytes);
    prefetch_ahead(&bytes, bytes.as_ptr().addr().wrapping_neg());
    assert_eq!(std::hint::black_box(bytes), [7; 300]);
}
