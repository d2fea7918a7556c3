//! Allocation, memory and determinism.

use storm_actors::{Creation, Event};
use storm_assets::Budget;
use storm_testkit::heap;
use storm_world::Entity;

use crate::crowd::crowd;
use crate::records::{Effect, PROBE};
use crate::scene::{FRAME, PLAYER, Scene, town};

const FILLER_PART: u32 = 0x0100_01EC;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

fn figures(figures: usize, particles: usize) -> Vec<(u32, Event)> {
    crowd(figures, particles, town().position(), |_| town().pose.origin.z)
}

fn busy_town(workers: usize, people: usize) -> Scene {
    let mut scene = Scene::new(workers);
    figures(people, 2000).into_iter().for_each(|(guid, event)| scene.actors.apply(guid, event));
    scene.create(PLAYER, Creation::player(town()));
    scene.create(1, Creation::new(PROBE, Some(town())));
    scene.actors.apply(1, Event::Script { effect: Effect::Puffs as u32, intensity: 1.0 });
    (scene.intent.forward, scene.intent.turn) = (0.3, 1.0);
    scene
}

#[test]
fn a_crowd_has_its_size_and_steady_frames_allocate_nothing() {
    let mut scene = busy_town(1, 150);
    scene.run(6.0);
    let people = scene.live.entities().iter().filter(|entity| entity.guid() >> 28 == 9 && entity.parts.len() == 34);
    let particles = scene.particles(town().pose.origin, 16.0).len();
    assert!(people.count() == 150 && (1900..2400).contains(&particles), "{particles}");
    scene.assert_all_is_within_reach();
    let before = heap::so_far().allocations;
    for _ in 0..2000 {
        scene.frame(FRAME);
        scene.actors.take_sounds().count();
    }
    assert_eq!(heap::so_far().allocations - before, 0);
}

fn picture_of(entity: &Entity) -> impl std::fmt::Debug {
    let parts = Vec::from_iter(entity.parts.iter().map(|live| (live.part.pose, live.part.scale, live.look)));
    (entity.guid(), entity.is_hidden, entity.position, entity.rotation, entity.scale, parts)
}

#[test]
fn every_frame_is_the_same_at_any_worker_count() {
    let [serial, parallel] = [1, 4].map(|workers| {
        // Enough for the work to be shared.
        let mut scene = busy_town(workers, 400);
        [(); 8].map(|()| {
            scene.run(0.25);
            format!("{:?}", Vec::from_iter(scene.live.entities().iter().map(picture_of)))
        })
    });
    assert!(serial == parallel && serial.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn what_is_not_seen_is_not_posed_and_is_right_when_it_is() {
    let [watched, unwatched] = [true, false].map(|sees| {
        let mut scene = Scene::new(1);
        figures(3, 0).into_iter().for_each(|(guid, event)| scene.actors.apply(guid, event));
        let poses = |scene: &Scene| {
            let people = scene.live.entities().iter().filter(|entity| entity.guid() >> 28 == 9);
            Vec::from_iter(people.flat_map(|entity| &entity.parts).map(|live| live.part.pose))
        };
        scene.run(0.0);
        let start = poses(&scene);
        scene.sees = sees;
        scene.run(1.0);
        assert_eq!(poses(&scene) != start, sees);
        scene.sees = true;
        scene.run(0.0);
        poses(&scene)
    });
    assert_eq!(watched, unwatched);
}

#[test]
fn memory_levels_off_as_ten_thousand_differently_coloured_creatures_come_and_go() {
    let (mut scene, mut all) = (Scene::new(1), figures(10_000, 0));
    // With one part each to paint, this takes seconds instead of a minute.
    for (_, event) in &mut all {
        let Event::Create(creation) = event else { unreachable!() };
        creation.appearance.parts = (1..34).map(|part| (part, FILLER_PART)).collect();
    }
    let (empty, mut peaks) = (scene.world.assets.store.bytes_in_use(), [(0, 0); 4]);
    scene.world.set_budget(Budget { device: empty + (4 << 20), ..storm_assets::Limits::default().into() });
    for (round, group) in all.chunks(50).enumerate() {
        group.iter().for_each(|(guid, event)| scene.actors.apply(*guid, event.clone()));
        scene.run(0.0);
        assert!(group.iter().all(|(guid, _)| scene.entity(*guid).parts.len() == 34));
        let (device, host) = &mut peaks[round / 50];
        (*device, *host) = (scene.world.assets.store.bytes_in_use().max(*device), heap::so_far().held.max(*host));
        group.iter().for_each(|(guid, _)| scene.actors.apply(*guid, Event::Remove));
        scene.run(0.0);
    }
    println!("device and host bytes in each quarter, from {empty}: {peaks:?}");
    assert!(peaks[0].0 > empty + (4 << 20), "the budget was reached");
    assert!(peaks[3].0 <= peaks[1].0 + (1 << 18) && peaks[3].1 <= peaks[1].1 + (1 << 18), "{peaks:?}");
}
