use storm_actors::{Creation, Event, Holder, Sound};
use storm_assets::Look;
use storm_geometry::state;
use ultraviolet::Vec3;

use crate::records::*;
use crate::scene::{Scene, assert_near, beside, town};

const IT: u32 = 0x8000_1000;
const HELD: u32 = 0x8000_1001;

fn script(effect: Effect) -> Event {
    Event::Script { effect: effect as u32, intensity: 1.0 }
}

/// The script is sent before the probe has loaded, and has then run for `seconds`.
fn after(effect: Effect, seconds: f32) -> Scene {
    let mut scene = Scene::new(1);
    scene.create(IT, Creation { translucency: 0.2, ..Creation::new(PROBE, Some(town())) });
    scene.actors.apply(IT, script(effect));
    scene.run(seconds);
    scene
}

impl Scene {
    fn then(&mut self, guid: u32, event: Event, seconds: f32) -> &mut Self {
        self.actors.apply(guid, event);
        self.run(seconds);
        self
    }

    fn looks(&self) -> [Look; 2] {
        [0, 1].map(|part| self.entity(IT).parts[part].look)
    }

    fn smoke(&self) -> usize {
        self.particles(town().pose.origin, 0.01).len()
    }
}

#[test]
fn surfaces_ramp_and_scroll() {
    // Half way to clear; and a part that is asked to be less translucent than the object's own 0.2.
    assert_eq!(after(Effect::Fade, 1.0).looks().map(|look| look.opacity), [128, 204]);
    let looks = after(Effect::Glow, 1.0).looks().map(|look| (look.luminosity, look.diffuse, look.scroll));
    assert_eq!(looks, [(128, 191, [0x4000, 0]), (51, 128, [0, 0xC000])]);
}

#[test]
fn objects_grow_spin_vanish_and_change_parts() {
    let mut grown = after(Effect::Grow, 1.0);
    assert_eq!((grown.entity(IT).scale, grown.actors.figure(IT).unwrap().height), (2.0, 6.0));
    grown.run(2.0);
    assert_eq!(grown.entity(IT).scale, 3.0);
    assert!((after(Effect::Spin, 1.0).entity(IT).pose().heading() - 180.0).abs() < 0.01);

    let mut scene = after(Effect::Swap, 0.0);
    let widths = [0, 1].map(|part| scene.entity(IT).parts[part].part.shape.bounds.half_size().x);
    assert!(widths[1] > 2.0 * widths[0] && scene.entity(IT).is_lit && !scene.entity(IT).is_hidden, "{widths:?}");
    let entity = scene.then(IT, script(Effect::Vanish), 0.0).entity(IT);
    assert!(entity.is_hidden && !entity.is_lit);
    assert!(!scene.then(IT, Event::State(state::LIT), 0.0).entity(IT).is_hidden);
}

#[test]
fn emitters_start_on_their_part_and_stop_and_go() {
    let mut scene = after(Effect::Smoke, 0.25);
    // Born at 0.1 and 0.2 s, half a metre above a part that is 2 m up.
    let mut heights =
        Vec::from_iter(scene.particles(town().pose.origin, 0.01).iter().map(|at| at.z - town().pose.origin.z));
    heights.sort_by(f32::total_cmp);
    assert!(heights.len() == 2 && (heights[0] - 2.55).abs() < 1e-3 && (heights[1] - 2.65).abs() < 1e-3, "{heights:?}");
    assert_eq!(scene.then(IT, script(Effect::BlockedSmoke), 0.5).smoke(), 7, "the first one goes on alone");
    assert_eq!(scene.then(IT, script(Effect::Smoke), 0.25).smoke(), 2, "another takes its place");
    assert_eq!(scene.then(IT, script(Effect::StopSmoke), 0.5).smoke(), 2);
    assert_eq!(scene.then(IT, script(Effect::BlockedSmoke), 1.0).smoke(), 0, "blocked by the one that was dying");
    assert_eq!(scene.then(IT, script(Effect::BlockedSmoke), 0.25).smoke(), 2);
    assert_eq!(scene.then(IT, script(Effect::DestroySmoke), 0.0).smoke(), 0);
    assert_eq!(scene.then(IT, script(Effect::Smoke), 0.25).then(IT, Event::Remove, 0.0).smoke(), 0);
}

#[test]
fn smoke_stays_where_it_was_born_and_within_its_entitys_reach() {
    let mut scene = after(Effect::Smoke, 0.55);
    scene.then(IT, Event::Teleport(beside([5.0, 0.0, 0.0])), 0.2).assert_all_is_within_reach();
    assert_eq!((scene.smoke(), scene.particles(beside([5.0, 0.0, 0.0]).pose.origin, 0.01).len()), (5, 2));
}

#[test]
fn sounds_come_out_with_their_place() {
    let mut scene = after(Effect::Noise, 0.0);
    scene.then(IT, Event::Sound { key: 6, volume: 0.75 }, 0.0);
    let here = scene.actors.take_sounds().filter(|request| request.position == town().position());
    let expected = [
        (Sound::Wave(0x0A00_0007), 1.0, 1.0),
        (Sound::Table { table: SOUNDS, key: 5 }, 1.0, 1.0),
        (Sound::Wave(0x0A00_0008), 0.5, 0.25),
        (Sound::Table { table: SOUNDS, key: 6 }, 0.75, 1.0),
    ];
    assert_eq!(Vec::from_iter(here.map(|request| (request.sound, request.volume, request.probability))), expected);
}

#[test]
fn a_script_that_multiplies_itself_stays_bounded() {
    let mut scene = Scene::new(1);
    scene.create(
        IT,
        Creation { default_script: Some((Effect::Echo as u32, 1.0)), ..Creation::new(PROBE, Some(town())) },
    );
    scene.then(IT, script(Effect::Echo), 3.0);
    assert_eq!(scene.actors.take_sounds().count(), 64);
}

#[test]
fn held_things_follow_their_grip_and_leave_with_their_holder() {
    let mut scene = Scene::new(1);
    let holder = Holder { guid: IT, location: GRIP, placement: STRETCHED };
    let default_script = Some((Effect::Grow as u32, 1.0));
    scene.create(HELD, Creation { holder: Some(holder), default_script, ..Creation::new(PROBE, None) });
    scene.run(0.0);
    assert!(scene.entity(HELD).is_hidden, "its holder is not there yet");
    scene.create(IT, Creation { scale: 2.0, ..Creation::new(PROBE, Some(town())) });
    scene.run(0.0);
    // The part's height is scaled and the grip is not. Ahead is east.
    assert_near(scene.entity(HELD).position.point, town().pose.origin + Vec3::new(1.0, 0.0, 4.0), 1e-3);
    assert_eq!((scene.entity(HELD).is_hidden, scene.entity(HELD).parts[1].part.pose.origin.z), (false, 5.0));
    assert_eq!(scene.then(IT, script(Effect::Prompt), 2.5).entity(HELD).scale, 3.0);
    assert_eq!([IT, HELD].map(|guid| scene.actors.figure(guid).is_some()), [true, false]);

    assert!(scene.then(IT, Event::State(state::HIDDEN), 0.0).entity(HELD).is_hidden);
    let drop = Event::Move { place: beside([2.0, 0.0, 0.0]), velocity: Vec3::zero(), placement: None };
    let entity = scene.then(HELD, drop, 0.0).entity(HELD);
    assert_eq!(
        (entity.is_hidden, entity.position, entity.parts[1].part.pose.origin.z),
        (false, beside([2.0, 0.0, 0.0]).position(), 2.0)
    );
    assert!(scene.then(HELD, Event::Detach, 0.0).entity(HELD).is_hidden);
    scene.actors.apply(IT, Event::Attach(Holder { guid: HELD, ..holder }));
    assert!(scene.then(HELD, Event::Attach(holder), 0.1).entity(HELD).is_hidden, "they hold each other");
}

#[test]
fn a_missing_model_stops_nothing_else() {
    let mut scene = Scene::new(1);
    scene.create(HELD, Creation { sound_table: SOUNDS, ..Creation::new(0x0200_FFFF, Some(town())) });
    scene.create(
        IT,
        Creation { motion_table: 0x0900_FFFF, script_table: 0x0200_0001, ..Creation::new(PROBE, Some(town())) },
    );
    scene.then(IT, script(Effect::Smoke), 0.0).then(HELD, Event::Sound { key: 77, volume: 1.0 }, 0.1);
    assert!(scene.live.get(HELD).is_none() && !scene.entity(IT).is_hidden);
    assert_eq!(scene.actors.figure(HELD).unwrap().place.position(), town().position());
    assert!(scene.actors.take_sounds().any(|request| request.sound == Sound::Table { table: SOUNDS, key: 77 }));
}

#[test]
fn statics_smoke_when_near_and_landmarks_move_at_any_distance() {
    let mut scene = Scene::new(1);
    scene.run(3.0);
    assert!(scene.particles(town().pose.origin, 100.0).len() > 100);
    scene.assert_all_is_within_reach();

    scene.radius = MILL_STEPS as u32;
    scene.run(4.5 / 30.0);
    let mill = |scene: &Scene| {
        let mill = scene.live.entities().iter().find(|entity| entity.position.point.z == 300.0).unwrap();
        (mill.parts[1].part.pose.origin.z, mill.pose().heading())
    };
    // Ten frames of 1/64 s are 4.69 of the animation's, and it turns a degree in each of those.
    let (height, heading) = mill(&scene);
    scene.run(1.0);
    assert!(
        (height - 2.469).abs() < 1e-3 && (mill(&scene).1 - heading - 30.0).abs() < 0.01,
        "{height} {:?}",
        mill(&scene)
    );
    let block = scene.world.block(town().cell.landblock().step(MILL_STEPS, 0).unwrap()).unwrap();
    assert!(block.lively.iter().any(|lively| lively.placement.model == MILL && block.parts.owners.iter().all(|owner| owner.0 != lively.id)));

    let landblock = block.landblock;
    scene.player.teleport(storm_geometry::Place {
        cell: landblock.land_cell(town().pose.origin),
        on_ground: true,
        ..town()
    });
    scene.run(0.1);
    let shown = scene.live.entities().iter().filter(|entity| !entity.is_hidden);
    assert!(
        shown.clone().count() > 0
            && shown.clone().all(|entity| entity.position.cell.landblock() != town().cell.landblock())
    );
}

#[test]
fn hooks_with_random_values_from_another_writer_do_no_harm() {
    if storm_testkit::outside_data("conformance").is_none() {
        return;
    }
    let mut scene = Scene::new(1);
    let (before, count) = (
        scene.live.entities().len(),
        dats().get::<storm_dat::PhysicsScriptTable>(OUTSIDE_SCRIPTS).unwrap().script_table.len(),
    );
    for effect in 0..count as u32 {
        scene.create(IT + effect, Creation { script_table: OUTSIDE_SCRIPTS, ..Creation::new(PROBE, Some(town())) });
        scene.actors.apply(IT + effect, Event::Script { effect, intensity: 0.0 });
    }
    scene.run(0.5);
    assert!(scene.live.entities().len() > before + count, "some emitters were made");
    for entity in scene.live.entities() {
        assert!((entity.position.point.mag() * entity.rotation.mag() * entity.scale).is_finite());
    }
}
