use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_animation::{Emitter, Particle, Source};
use storm_dat::ParticleEmitter;
use storm_geometry::Pose;
use ultraviolet::Vec3;

use crate::assert_near;

/// One particle of 4 s, with A = (2, 4, 6), B = (0.5, 0, -1) and C = (0, 0, pi / 4), and nothing left to chance.
fn single(particle_type: u32) -> ParticleEmitter {
    ParticleEmitter {
        emitter_type: 1,
        particle_type,
        max_particles: 1,
        initial_particles: 1,
        total_particles: 1,
        lifespan: 4.0,
        a: Vec3::new(1.0, 2.0, 3.0),
        min_a: 2.0,
        max_a: 2.0,
        b: Vec3::new(0.5, 0.0, -1.0),
        min_b: 1.0,
        max_b: 1.0,
        c: Vec3::unit_z(),
        min_c: FRAC_PI_4,
        max_c: FRAC_PI_4,
        start_scale: 1.0,
        final_scale: 30.0,
        start_trans: 0.2,
        final_trans: 0.6,
        ..Default::default()
    }
}

fn stream(birthrate: f64, max_particles: i32) -> ParticleEmitter {
    ParticleEmitter { birthrate, max_particles, initial_particles: 0, total_particles: 0, ..single(12) }
}

/// At (10, 20, 30) and facing east, so that a local (x, y, z) is (y, -x, z).
fn anchor() -> Pose {
    Pose::from_heading(Vec3::new(10.0, 20.0, 30.0), 90.0)
}

/// One metre ahead of the anchor, at (11, 20, 30).
fn start(record: ParticleEmitter) -> Emitter {
    Emitter::new(Arc::new(Source::new(record)), Vec3::unit_y(), 7, 100.0, &anchor())
}

fn alive(emitter: &mut Emitter, age: f64, anchor: Pose) -> Vec<Particle> {
    emitter.advance(100.0 + age, &anchor);
    emitter.particles(100.0 + age, &anchor).flatten().collect()
}

fn after_two_seconds(record: ParticleEmitter) -> Particle {
    alive(&mut start(record), 2.0, anchor())[0]
}

#[test]
fn thrown_particles_follow_their_formulas() {
    // A t is (4, 8, 12), or (8, -4, 12) if local. B t² / 2 is (1, 0, -2), or (0, -1, -2) if local.
    let cases = [
        (&[1, 0, 13][..], [11.0, 20.0, 30.0]),
        (&[2], [19.0, 16.0, 42.0]),
        (&[12], [15.0, 28.0, 42.0]),
        (&[3, 4], [20.0, 16.0, 40.0]),
        (&[8, 9], [19.0, 15.0, 40.0]),
        (&[10, 11], [16.0, 28.0, 40.0]),
    ];
    for (kind, expected) in cases.iter().flat_map(|(kinds, expected)| kinds.iter().map(move |&kind| (kind, *expected)))
    {
        let particle = after_two_seconds(single(kind));
        assert_near(particle.pose.origin, expected);
        // C t is a quarter turn to the left, from east to north.
        let faces = if [4, 9, 11].contains(&kind) { [0.0, 1.0, 0.0] } else { [1.0, 0.0, 0.0] };
        assert_near(particle.pose.rotation * Vec3::unit_y(), faces);
        // Half way from 1 to the greatest scale, 10, and from 0.2 to 0.6 translucent.
        assert_near(Vec3::new(particle.scale, particle.opacity, 0.0), [5.5, 0.6, 0.0]);
    }
}

#[test]
fn swarms_explosions_and_implosions_follow_theirs() {
    let with_c = |kind: u32, c: [f32; 3]| ParticleEmitter { c: c.into(), min_c: 1.0, max_c: 1.0, ..single(kind) };
    // The local A t, then 2 cos 1 = 1.0806, 3 sin 0.5 = 1.4383 and 4 cos -2 = -1.6646.
    let swarm = ParticleEmitter { b: Vec3::new(0.5, 0.25, -1.0), ..with_c(5, [2.0, 3.0, 4.0]) };
    assert_near(after_two_seconds(swarm).pose.origin, [20.0806, 17.4383, 40.3354]);
    // B t² is (2, 0, -4) and Az t is 12. C leaves U only north or south, and Ax t is 4.
    let exploded = after_two_seconds(with_c(6, [0.0, 5.0, 0.0])).pose.origin;
    assert_near((exploded - Vec3::new(0.0, 20.0, 0.0)).abs(), [13.0, 4.0, 38.0]);
    // The offset (1, 0, 0) becomes (3, 0, 0), and 3 + 3 cos 4 = 1.0391.
    assert_near(after_two_seconds(with_c(7, [3.0, 5.0, 7.0])).pose.origin, [13.0391, 20.0, 26.0]);
}

#[test]
fn only_parent_local_particles_follow_the_emitter() {
    let moved = Pose { origin: Vec3::zero(), ..anchor() };
    assert_near(alive(&mut start(single(1)), 1.0, moved)[0].pose.origin, [11.0, 20.0, 30.0]);
    let mut local = start(ParticleEmitter { is_parent_local: true, ..single(1) });
    assert_near(alive(&mut local, 1.0, moved)[0].pose.origin, [1.0, 0.0, 0.0]);
}

#[test]
fn offsets_lie_across_the_axis_and_within_their_range() {
    let counts = ParticleEmitter { max_particles: 200, initial_particles: 200, total_particles: 200, ..single(1) };
    let mut emitter = start(ParticleEmitter { offset_dir: Vec3::unit_y(), min_offset: 1.0, max_offset: 3.0, ..counts });
    let offsets = Vec::from_iter(
        alive(&mut emitter, 0.0, anchor()).iter().map(|it| it.pose.origin - Vec3::new(11.0, 20.0, 30.0)),
    );
    assert!(offsets.iter().all(|offset| offset.x.abs() < 1e-4 && (0.999..3.001).contains(&offset.mag())));
    let (mean, length) =
        (offsets.iter().copied().sum::<Vec3>() / 200.0, offsets.iter().map(Vec3::mag).sum::<f32>() / 200.0);
    assert!(mean.mag() < 0.3 && (length - 2.0).abs() < 0.15, "{mean:?} {length}");
}

#[test]
fn births_keep_to_the_interval_and_the_caps() {
    let counts = |record: ParticleEmitter| {
        let mut emitter = start(record);
        [0.4, 1.1, 3.1, 4.6, 9.1]
            .map(|age| (alive(&mut emitter, age, anchor()).len(), emitter.is_finished(100.0 + age)))
    };
    // Born at 0.5, 1.0, 1.5 and so on, for 4 s each.
    assert_eq!(counts(stream(0.5, 100)).map(|count| count.0), [0, 2, 6, 8, 8]);
    assert_eq!(counts(stream(0.5, 3)).map(|count| count.0), [0, 2, 3, 3, 3]);
    let three = [(0, false), (2, false), (3, false), (2, false), (0, true)];
    assert_eq!(counts(ParticleEmitter { total_particles: 3, ..stream(0.5, 100) }), three);
    assert_eq!(counts(ParticleEmitter { total_seconds: 1.7, ..stream(0.5, 100) }), three);
    // No more than thirty a second.
    assert_eq!(alive(&mut start(stream(0.0, 500)), 1.01, anchor()).len(), 30);
}

#[test]
fn births_by_distance_need_movement() {
    let mut emitter = start(ParticleEmitter { emitter_type: 2, ..stream(2.0, 100) });
    let walk = [0.0, 1.5, 2.5, 4.0, 4.0, 5.0].into_iter().zip(1..);
    let counts = walk.map(|(metres, step)| {
        let anchor = Pose { origin: anchor().origin + Vec3::unit_x() * metres, ..anchor() };
        alive(&mut emitter, f64::from(step) * 0.1, anchor).len()
    });
    assert_eq!(Vec::from_iter(counts), [0, 0, 1, 1, 1, 2]);
}

#[test]
fn an_emitter_that_nobody_watched_looks_as_if_somebody_had() {
    let record = ParticleEmitter { min_a: 0.0, lifespan_rand: 1.0, ..stream(0.125, 100) };
    let (mut watched, mut unwatched) = (start(record.clone()), start(record));
    (0..6000).for_each(|frame| watched.advance(100.0 + f64::from(frame) / 100.0, &anchor()));
    let [watched, unwatched] = [&mut watched, &mut unwatched].map(|emitter| {
        let mut particles = alive(emitter, 60.05, anchor());
        particles.sort_by(|a, b| a.scale.total_cmp(&b.scale));
        particles
    });
    assert!(watched.len() > 25 && watched == unwatched);
}

#[test]
fn bounds_hold_every_particle_of_every_kind() {
    let mut random = Pcg32::seed_from_u64(6);
    for case in 0..600 {
        let mut number = || random.random_range(-2.0..2.0_f32);
        let [a, b, c, offset, axis] = [(); 5].map(|()| Vec3::new(number(), number(), number()));
        let [min_a, max_a, min_b, max_b, min_c, max_c, min_offset, max_offset] = [(); 8].map(|()| number());
        let plain = ParticleEmitter {
            particle_type: case % 12 + 1,
            lifespan_rand: 1.0,
            offset_dir: axis.normalized(),
            ..stream(0.1, 50)
        };
        let record =
            ParticleEmitter { a, b, c, min_a, max_a, min_b, max_b, min_c, max_c, min_offset, max_offset, ..plain };
        let (source, anchor) = (Arc::new(Source::new(record)), Pose::new(Vec3::zero(), [(); 4].map(|()| number())));
        let mut emitter = Emitter::new(source.clone(), offset, case, 100.0, &anchor);
        for bounds in [Some(anchor.rotation), None].map(|rotation| source.bounds(offset, 0.0, rotation)) {
            let particles = alive(&mut emitter, 10.0, anchor);
            assert!(
                particles.len() > 20 && particles.iter().all(|it| bounds.distance_to(it.pose.origin) < 1e-3),
                "case {case}"
            );
        }
    }
}
