use storm_geometry::{Place, Pose, behaviour};
use storm_life::{Creation, Offline};
use ultraviolet::Vec3;

use crate::scene::{FRAME, PLAYER, Scene, assert_near, town};

fn offline(has_townsfolk: bool) -> Scene {
    let (mut scene, mut population) = (Scene::new(1), storm_demo::population());
    population.townsfolk.retain(|_| has_townsfolk);
    scene.offline = Some(Offline::new(population, PLAYER));
    scene.create(PLAYER, Creation::player(town()));
    scene.run(0.1);
    scene
}

/// So many metres in front of `place`, facing it.
fn before(place: Place, metres: f32) -> Place {
    let point = place.pose.apply(Vec3::unit_y() * metres);
    Place {
        cell: place.cell.landblock().land_cell(point),
        pose: Pose::from_heading(point, place.pose.heading() + 180.0),
        ..place
    }
}

impl Scene {
    fn use_at(&mut self, place: Place) -> bool {
        let (viewer, guid) =
            (self.viewer(), self.life.labels().find(|label| label.position == place.position()).unwrap().guid);
        self.offline.as_mut().unwrap().use_object(guid, viewer)
    }

    /// Walks forwards or back, and returns how far in front of `place` the player ends.
    fn walk(&mut self, forward: f32, seconds: f32, place: Place) -> f32 {
        (self.intent.forward, self.intent.walk) = (forward, true);
        self.run(seconds);
        self.intent.forward = 0.0;
        self.run(0.25);
        place.pose.undo(self.viewer().point).y
    }
}

#[test]
fn a_door_blocks_only_while_shut() {
    let (mut scene, door) = (offline(false), storm_demo::population().doors[0].place);
    assert!(!scene.use_at(door), "it is out of reach");
    scene.player.teleport(before(door, 2.0));
    assert!((0.45..0.7).contains(&scene.walk(1.0, 1.5, door)));
    assert!(scene.use_at(door) && !scene.use_at(door), "it cannot be used while it swings");
    scene.run(1.1);
    assert!(scene.walk(1.0, 1.2, door) < -2.0 && scene.viewer().cell.is_indoor());
    assert!(scene.use_at(door));
    scene.run(1.1);
    assert!((-0.7..-0.45).contains(&scene.walk(-1.0, 2.5, door)));
}

#[test]
fn a_door_that_shuts_on_the_player_lets_go_and_then_blocks() {
    let (mut scene, door) = (offline(false), storm_demo::population().doors[0].place);
    scene.player.teleport(before(door, 2.0));
    scene.run(0.1);
    assert!(scene.use_at(door));
    scene.run(0.1);
    scene.player.teleport(Place { cell: door.cell, ..before(door, -0.1) });
    scene.run(32.0);
    assert!(scene.walk(-1.0, 1.5, door) > 1.5);
    assert!((0.45..0.7).contains(&scene.walk(1.0, 2.0, door)));
}

#[test]
fn portals_take_the_player_there_and_back() {
    let (mut scene, portals) = (offline(true), storm_demo::population().portals);
    let in_town = scene.life.labels().count();
    scene.player.teleport(before(portals[0].place, 2.0));
    (scene.intent.forward, scene.intent.walk) = (1.0, true);
    let frames = (0..200).take_while(|_| {
        scene.run(FRAME);
        scene.viewer().cell != portals[0].destination.cell
    });
    assert!((20..40).contains(&frames.count()));
    scene.intent.forward = 0.0;
    scene.run(0.5);
    assert_eq!(
        Vec::from_iter(scene.life.labels().filter(|label| label.guid != PLAYER).map(|label| label.behaviour)),
        [behaviour::PORTAL]
    );
    assert!(scene.use_at(portals[1].place));
    scene.run(0.5);
    assert_near(scene.viewer().point, portals[1].destination.pose.origin, 0.05);
    assert_eq!(scene.life.labels().count(), in_town);
}

#[test]
fn townsfolk_walk_their_whole_rounds_on_foot_and_in_the_right_cells() {
    let (mut scene, townsfolk) = (offline(true), storm_demo::population().townsfolk);
    let guid_of = |name: &str| scene.life.labels().find(|label| label.name == name).unwrap().guid;
    let mut progress = Vec::from_iter(townsfolk.iter().map(|it| (guid_of(&it.name), 0, it.route[0].position.point)));
    for frame in 0..120 * 30 {
        scene.frame(1.0 / 30.0);
        for (person, (guid, stops, last)) in townsfolk.iter().zip(&mut progress) {
            let (here, stop) = (scene.entity(*guid).position, person.route[*stops % person.route.len()].position);
            assert_near(here.point, std::mem::replace(last, here.point), 0.2);
            if (here.point - stop.point).mag() < 0.5 {
                assert_eq!(here.cell.is_indoor(), stop.cell.is_indoor(), "{}", person.name);
                *stops += 1;
            }
        }
        if frame % 16 == 0 {
            scene.assert_all_is_within_reach();
        }
    }
    assert!(townsfolk.iter().zip(&progress).all(|(person, progress)| progress.1 > person.route.len()), "{progress:?}");
}
