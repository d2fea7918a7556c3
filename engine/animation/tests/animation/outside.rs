//! Records that another writer made, whose values are random.

use std::sync::Arc;

use storm_animation::{Animator, Command, Emitter, Library, MOST_PARTICLES, Motion, ScriptQueue};
use storm_dat::{Animation, Dats, MotionTable, PhysicsScript};
use storm_geometry::Pose;
use ultraviolet::Vec3;

fn conformance() -> Option<(Arc<Dats>, Library)> {
    let dats = Arc::new(Dats::open(storm_testkit::outside_data("conformance")?).unwrap());
    Some((dats.clone(), Library::new(dats)))
}

fn ids(dats: &Dats, kind: u32) -> Vec<u32> {
    let ids = Vec::from_iter(dats.portal().entries(kind << 24..=kind << 24 | 0xFFFF).map(|entry| entry.unwrap().id));
    assert!(!ids.is_empty());
    ids
}

fn play(animator: &mut Animator) {
    for seconds in [0.0, 0.013, 0.5, 1e6] {
        let root = animator.advance(seconds, |_| {});
        assert!(
            (0..8)
                .filter_map(animator.poses())
                .chain([root])
                .all(|pose| pose.origin.mag().is_finite() && (pose.rotation.mag() - 1.0).abs() < 0.01)
        );
    }
}

#[test]
fn every_animation_shows_its_stored_frames() {
    let Some((dats, library)) = conformance() else { return };
    for id in ids(&dats, 0x03) {
        let (record, mut animator) =
            (dats.get::<Animation>(id).unwrap(), Animator::looping(library.animation(id).unwrap()));
        for (index, frame) in record.part_frames.iter().take(1).flat_map(|first| &first.frames).enumerate() {
            assert_eq!(animator.part(index).unwrap().origin, frame.origin);
        }
        play(&mut animator);
    }
}

#[test]
fn every_motion_table_takes_every_command_in_it() {
    let Some((dats, library)) = conformance() else { return };
    for id in ids(&dats, 0x09) {
        let (record, mut animator) =
            (dats.get::<MotionTable>(id).unwrap(), Animator::new(library.motion_table(id).unwrap()));
        let links = record.links.iter().flat_map(|(key, links)| links.iter().flat_map(|link| [*key, link.0]));
        for key in record.cycles.iter().chain(&record.modifiers).map(|entry| entry.0).chain(links) {
            for speed in [1.0, -3.0, 0.0, f32::NAN, f32::INFINITY] {
                let command = Command { id: key as u16, speed };
                animator.set_motion(&Motion {
                    style: (key >> 16) as u16,
                    forward: Some(command),
                    side: None,
                    turn: Some(command),
                });
                animator.act(command);
                play(&mut animator);
            }
        }
    }
}

#[test]
fn every_script_fires_each_of_its_hooks() {
    let Some((dats, library)) = conformance() else { return };
    for id in ids(&dats, 0x33) {
        let (mut queue, mut fired) = (ScriptQueue::default(), 0);
        queue.push(library.script(id).unwrap());
        queue.advance(1e9, |_| fired += 1);
        assert_eq!(fired, dats.get::<PhysicsScript>(id).unwrap().script_data.len());
    }
}

#[test]
fn every_emitter_stays_within_its_limits() {
    let Some((dats, library)) = conformance() else { return };
    for id in ids(&dats, 0x32) {
        let (source, anchor) = (library.source(id).unwrap(), Pose::default());
        let mut emitter = Emitter::new(source, Vec3::one(), id, 0.0, &anchor);
        for now in [0.0, 1.0, 1e3, 1e7] {
            emitter.advance(now, &anchor);
            assert!(emitter.particles(now, &anchor).count() <= MOST_PARTICLES);
            for particle in emitter.particles(now, &anchor).flatten() {
                assert!((0.099..=10.001).contains(&particle.scale) && (-0.001..=1.001).contains(&particle.opacity));
            }
        }
    }
}
