//! The offline world, and a recording, through the same game.

use storm_demo::population;
use storm_geometry::{Place, Pose};
use storm_host::{Host, PLAYER};
use storm_jobs::Pool;
use storm_link::{Offline, Replay};
use storm_play::Controls;
use storm_state::{Outlook, Wish};
use storm_testkit::heap::measure;
use ultraviolet::Vec3;

use crate::stage::{Client, FRAME, demo_land};

#[global_allocator]
static ALLOCATOR: storm_testkit::heap::Counting = storm_testkit::heap::Counting;

struct Game {
    client: Client,
    pool: Pool,
}

/// So many metres in front of `place`, facing it.
fn before(place: Place, metres: f32) -> Place {
    let point = place.pose.apply(Vec3::unit_y() * metres);
    let pose = Pose::from_heading(point, place.pose.heading() + 180.0);
    Place { cell: place.cell.landblock().land_cell(point), pose, ..place }
}

impl Game {
    fn at(start: Place, has_townsfolk: bool) -> Self {
        let (mut population, pool) = (population(), Pool::new(1));
        population.townsfolk.retain(|_| has_townsfolk);
        let link = Box::new(Offline::new(Host::new(population).with_player(start, true)));
        let mut game = Self { client: Client::new(demo_land(), link, start, &pool), pool };
        game.run(0.2);
        game
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.client.frame(&self.pool));
    }

    fn wish(&mut self, wish: Wish, seconds: f32) {
        self.client.game.grant(wish);
        self.run(seconds);
    }

    fn use_at(&mut self, place: Place, seconds: f32) {
        let is_there = |it: &&storm_net::Object| it.physics.location.is_some_and(|it| it.position == place.position());
        let guid = self.client.game.mirror.state.objects.iter().find(is_there).unwrap().guid;
        self.wish(Wish::Select(Some(guid)), 0.0);
        self.wish(Wish::Use, seconds);
    }

    /// Walks forwards or back, and returns how far in front of `place` the player ends.
    fn walk(&mut self, forward: f32, seconds: f32, place: Place) -> f32 {
        self.client.game.controls = Controls { forward, walk: true, ..Controls::default() };
        self.run(seconds);
        self.client.game.controls.forward = 0.0;
        self.run(0.25);
        place.pose.undo(self.client.feet()).y
    }

    fn others(&self) -> usize {
        self.client.game.mirror.state.objects.iter().filter(|object| object.guid != PLAYER).count()
    }
}

#[test]
fn a_door_blocks_only_while_shut_and_needs_no_click_from_beside_it() {
    let door = population().doors[0].place;
    let mut game = Game::at(before(door, 2.0), false);
    assert!((0.45..0.7).contains(&game.walk(1.0, 1.5, door)));
    game.wish(Wish::Use, 0.1);
    // It cannot be used while it swings.
    game.wish(Wish::Use, 1.1);
    assert!(game.walk(1.0, 1.2, door) < -2.0 && game.client.game.place().unwrap().cell.is_indoor());
    game.wish(Wish::Use, 1.1);
    assert!((-0.7..-0.45).contains(&game.walk(-1.0, 2.5, door)));
}

#[test]
fn a_far_door_is_run_to_and_one_that_cannot_be_reached_is_said_to_be_so() {
    let door = population().doors[0].place;
    let mut game = Game::at(before(door, 9.0), false);
    game.wish(Wish::Use, 0.1);
    assert!(game.client.last_line().contains("nothing within reach"));
    game.use_at(door, 3.0);
    assert!((1.0..4.0).contains(&game.walk(0.0, 0.0, door)) && game.walk(1.0, 3.0, door) < -2.0);
    game.use_at(population().portals[0].place, 12.0);
    assert_eq!(game.client.last_line(), "You cannot get there.");
}

#[test]
fn a_door_that_shuts_on_the_player_lets_go_and_then_blocks() {
    let door = population().doors[0].place;
    let mut game = Game::at(before(door, 2.0), false);
    game.use_at(door, 0.1);
    game.wish(Wish::Teleport(Place { cell: door.cell, ..before(door, -0.1) }), 32.0);
    assert!(game.walk(-1.0, 1.5, door) > 1.5);
    assert!((0.45..0.7).contains(&game.walk(1.0, 2.0, door)));
}

#[test]
fn portals_take_the_player_there_and_back() {
    let portals = population().portals;
    let mut game = Game::at(before(portals[0].place, 2.0), true);
    let in_town = game.others();
    game.client.game.controls = Controls { forward: 1.0, walk: true, ..Controls::default() };
    let frames = (0..200).take_while(|_| {
        game.run(FRAME);
        game.client.game.place().is_none_or(|place| place.cell != portals[0].destination.cell)
    });
    assert!((20..40).contains(&frames.count()));
    game.walk(0.0, 0.5, portals[0].place);
    assert_eq!(game.others(), 1);
    game.use_at(portals[1].place, 0.5);
    assert!((game.client.feet() - portals[1].destination.pose.origin).mag() < 0.05);
    assert_eq!(game.others(), in_town);
}

#[test]
fn townsfolk_walk_their_whole_rounds_on_foot_and_in_the_right_cells_and_allocate_nothing_once_they_have() {
    let (mut game, townsfolk) = (Game::at(before(population().doors[0].place, 6.0), true), population().townsfolk);
    let guid_of =
        |name: &str| game.client.game.mirror.state.objects.iter().find(|it| it.weenie.name == name).unwrap().guid;
    let mut progress = Vec::from_iter(townsfolk.iter().map(|it| (guid_of(&it.name), 0, None)));
    game.client.game.seconds = 1.0 / 30.0;
    for _ in 0..120 * 30 {
        game.run(FRAME);
        for (person, (guid, stops, last)) in townsfolk.iter().zip(&mut progress) {
            let (here, stop) =
                (game.client.live.get(*guid).unwrap().position, person.route[*stops % person.route.len()].position);
            assert!(last.replace(here.point).is_none_or(|last| (here.point - last).mag() < 0.2), "{}", person.name);
            if (here.point - stop.point).mag() < if *stops == 0 { 1.0 } else { 0.5 } {
                assert_eq!(here.cell.is_indoor(), stop.cell.is_indoor(), "{}", person.name);
                *stops += 1;
            }
        }
    }
    assert!(townsfolk.iter().zip(&progress).all(|(person, progress)| progress.1 > person.route.len()), "{progress:?}");
    game.client.game.controls = Controls { forward: 0.3, turn: 1.0, ..Controls::default() };
    game.run(5.0);
    let ((), used) = measure(|| game.run(10.0));
    assert_eq!(used.bytes, 0);
}

#[test]
fn a_recording_of_a_place_that_the_files_lack_says_so_and_cannot_be_steered() {
    let Some(file) = storm_testkit::outside_data("captures/retail-academy.pcap") else { return };
    let (pool, mut outlook) = (Pool::new(1), Outlook::default());
    let client =
        Client::new(demo_land(), Box::new(Replay::open(&file, 0).unwrap()), population().doors[0].place, &pool);
    let mut game = Game { client, pool };
    game.run(3.0);
    game.client.survey(None, &mut outlook);
    assert!(outlook.refusal.unwrap().contains("which these files lack") && !outlook.marks.is_empty());
    game.wish(Wish::Say("Hello".into()), FRAME);
    assert!(game.client.game.mirror.state.chat.lines().iter().any(|line| line.text.contains("This is a recording")));
}
