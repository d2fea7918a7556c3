use storm_actors::{Command, Creation, Event, Journey, Motion, command};
use storm_geometry::{CellId, ObjectId, Place, Pose, state};
use ultraviolet::Vec3;

use crate::records::PROBE;
use crate::scene::{FRAME, PLAYER, Scene, assert_near, beside, town};

const IT: u32 = 0x8000_1000;
const OTHER: u32 = 0x8000_1001;
/// The demo's human, like the game's, has this in its root frames.
const WALK_SPEED: f32 = 2.54;

fn with_someone() -> Scene {
    let mut scene = Scene::new(1);
    scene.create(IT, Creation::player(town()));
    scene.run(0.5);
    scene
}

fn moved(place: Place) -> Event {
    Event::Move { place, velocity: Vec3::zero(), placement: None }
}

impl Scene {
    /// Where it is in each frame, from now.
    fn track(&mut self, seconds: f32) -> Vec<Vec3> {
        let frames = (0..(seconds / FRAME) as usize).map(|_| FRAME);
        Vec::from_iter([0.0].into_iter().chain(frames).map(|dt| {
            self.frame(dt);
            self.entity(IT).position.point
        }))
    }
}

#[test]
fn one_who_only_walks_takes_their_obstacle_along_and_still_heeds_events() {
    let mut scene = with_someone();
    scene.actors.apply(IT, Event::Motion(Motion { forward: Some(Command::new(command::WALK)), ..Motion::default() }));
    scene.run(0.5);
    for _ in 0..60 {
        scene.frame(FRAME);
        // The obstacle is up to a step ahead of the picture.
        let mut ahead = scene.entity(IT).position;
        ahead.point += Vec3::new(0.5, 0.0, 1.25);
        let picked = scene.surroundings.space().pick(ahead, -Vec3::unit_x(), 0.55);
        assert_eq!(picked.map(|pick| pick.object), Some(ObjectId::Live(IT)));
    }
    for bits in [state::HIDDEN, 0, state::NOT_DRAWN, 0] {
        scene.actors.apply(IT, Event::State(state::GRAVITY | bits));
        scene.frame(FRAME);
        assert_eq!(scene.entity(IT).is_hidden, bits != 0);
    }
}

#[test]
fn root_motion_carries_others_evenly_between_updates() {
    let mut scene = with_someone();
    scene.actors.apply(IT, Event::Motion(Motion { forward: Some(Command::new(command::WALK)), ..Motion::default() }));
    scene.run(0.5);
    for pair in scene.track(1.5).windows(2) {
        assert_near(pair[1] - pair[0], Vec3::unit_x() * WALK_SPEED * FRAME, 0.001);
    }
    scene.assert_all_is_within_reach();
}

#[test]
fn a_correction_is_glided_to_and_a_far_one_is_not() {
    let mut scene = with_someone();
    let turned = Place { pose: Pose::from_heading(beside([2.0, 0.0, 0.0]).pose.origin, 180.0), ..town() };
    scene.actors.apply(IT, moved(turned));
    let track = scene.track(2.0);
    assert_near(track[0], town().pose.origin, 0.01);
    assert!(track.windows(2).all(|pair| (0.0..0.2).contains(&(pair[1].x - pair[0].x))));
    assert_near(track[track.len() - 1], turned.pose.origin, 0.01);
    assert!((scene.entity(IT).pose().heading() - 180.0).abs() < 0.01);
    scene.actors.apply(IT, moved(beside([25.0, 0.0, 0.0])));
    assert_near(scene.track(0.0)[0], beside([25.0, 0.0, 0.0]).pose.origin, 0.01);
}

#[test]
fn a_thrown_thing_flies_its_arc_and_settles() {
    let mut scene = Scene::new(1);
    scene.create(
        IT,
        Creation { state: state::GRAVITY | state::ETHEREAL, ..Creation::new(PROBE, Some(beside([0.0, 0.0, 1.0]))) },
    );
    scene.actors.apply(IT, Event::Velocity { linear: Vec3::new(1.0, 0.0, 4.9), angular: Vec3::unit_z() });
    scene.run(0.0);
    let track = scene.track(4.0);
    // 4.9² / (2 × 9.8) = 1.225 m above where it began, and down after (4.9 + sqrt(4.9² + 19.6)) / 9.8 = 1.17 s.
    // Friction takes it from 1 to 0.25 m/s in 0.75 / ln 20 = 0.25 m, after a bounce and the ends of two steps.
    let top = track.iter().map(|point| point.z - town().pose.origin.z).fold(0.0, f32::max);
    let rest = track[track.len() - 1] - town().pose.origin;
    assert!((top - 2.225).abs() < 0.02 && rest.z.abs() < 0.02 && (1.4..1.7).contains(&rest.x), "{top} {rest:?}");
    let pose = scene.entity(IT).pose();
    scene.run(0.5);
    assert_eq!(scene.entity(IT).pose(), pose);
}

#[test]
fn others_jump_and_land() {
    let mut scene = with_someone();
    scene.actors.apply(IT, Event::Velocity { linear: Vec3::new(0.0, 0.0, 4.9), angular: Vec3::zero() });
    let track = scene.track(2.0);
    let top = track.iter().map(|point| point.z - town().pose.origin.z).fold(0.0, f32::max);
    assert!((top - 1.225).abs() < 0.02, "{top}");
    assert_near(track[track.len() - 1], town().pose.origin, 0.02);
}

#[test]
fn journeys_end_where_and_as_they_should() {
    let mut scene = with_someone();
    let point = beside([-2.0, 0.5, 0.0]).position();
    scene.actors.apply(IT, Event::GoTo(Journey { heading: Some(0.0), ..Journey::walk(point) }));
    scene.run(4.0);
    assert_near(scene.entity(IT).position.point, point.point, 0.1);
    assert!(scene.entity(IT).pose().rotation.s.abs() > 0.9999);

    // Running at twice 4 m/s, 9 m and a quarter turn take under 2.5 s; walking could not. Its point is out of date.
    scene.create(OTHER, Creation::new(PROBE, Some(beside([8.0, 0.5, 0.0]))));
    let journey =
        Journey { object: Some(OTHER), stop_within: 1.0, run_beyond: 3.0, run_rate: 2.0, ..Journey::walk(point) };
    scene.actors.apply(IT, Event::GoTo(journey));
    scene.run(2.5);
    let radius = scene.entity(IT).model.setup.as_ref().unwrap().radius;
    // As in the original, the link that stops it then carries it on: 4 m/s × (0.957 × 2 + 0.684 + 0.316) / 30.
    assert_near(scene.entity(IT).position.point, beside([7.0 - radius + 0.389, 0.5, 0.0]).pose.origin, 0.06);

    scene.actors.apply(OTHER, Event::Teleport(beside([7.389 - radius, -30.0, 0.0])));
    for (object, heading) in [(Some(OTHER), 180.0), (Some(1), 250.0)] {
        scene.actors.apply(IT, Event::Face { object, heading: 250.0, speed: 1.0 });
        scene.run(1.5);
        assert!((scene.entity(IT).pose().heading() - heading).abs() < 0.5, "{}", scene.entity(IT).pose().heading());
    }
}

#[test]
fn the_players_body_sets_its_pace_if_it_has_one() {
    for (has_body, speed) in [(false, 3.12), (true, WALK_SPEED)] {
        let mut scene = Scene::new(1);
        let missing = Creation { setup: 0x0200_FFFF, motion_table: 0x0900_FFFF, ..Creation::player(town()) };
        scene.create(PLAYER, if has_body { Creation::player(town()) } else { missing });
        (scene.intent.forward, scene.intent.walk) = (1.0, true);
        scene.run(0.5);
        let start = scene.viewer().point;
        scene.run(2.0);
        assert_near(scene.viewer().point - start, Vec3::unit_x() * speed * 2.0, 0.01);
        assert_eq!(scene.live.get(PLAYER).map(|body| body.position), has_body.then(|| scene.viewer()));
        assert_eq!(
            scene.actors.take_sounds().any(|sound| (sound.position.point - start).mag() < 5.0),
            has_body,
            "footsteps"
        );
    }
}

#[test]
fn nonsense_in_events_moves_nothing_out_of_the_world() {
    let mut scene = with_someone();
    for bad in [f32::NAN, f32::INFINITY, -1e30, 0.0] {
        let (vector, command) = (Vec3::broadcast(bad), Command { id: command::RUN, speed: bad });
        let place = Place { cell: CellId(0xFFFF_FFFF), pose: Pose { origin: vector, ..town().pose }, on_ground: false };
        let journey = Journey {
            stop_within: bad,
            run_beyond: bad,
            speed: bad,
            run_rate: bad,
            heading: Some(bad),
            ..Journey::walk(place.position())
        };
        scene.create(OTHER, Creation { scale: bad, translucency: bad, ..Creation::player(town()) });
        let events = [
            moved(place),
            Event::Teleport(place),
            Event::Velocity { linear: vector, angular: vector },
            Event::GoTo(journey),
            Event::GoTo(Journey { point: town().position(), ..journey }),
            Event::Face { object: Some(IT), heading: bad, speed: bad },
            Event::Motion(Motion { style: 9, forward: Some(command), side: Some(command), turn: Some(command) }),
            Event::Action(command),
        ];
        for event in events {
            [IT, OTHER, PLAYER, storm_actors::OWN_GUIDS.start]
                .into_iter()
                .for_each(|guid| scene.actors.apply(guid, event.clone()));
            scene.run(0.1);
            scene.frame(bad);
            for entity in [IT, OTHER].map(|guid| scene.entity(guid)) {
                assert!((entity.position.point.mag() * entity.rotation.mag() * entity.scale).is_finite(), "{event:?}");
            }
        }
    }
}
