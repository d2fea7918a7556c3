//! The retail capture's fights. The academy's rooms and models are not here, so it is played on level ground with the
//! demo's human for every creature. Its positions, orders and timing are the server's own.

use std::collections::BTreeSet;
use std::sync::Arc;

use storm_actors::Sound;
use storm_dat::{DatKind, DatWriter, Dats, LandBlock};
use storm_demo::command::{FISTS, sound};
use storm_geometry::{Landblock, Position, heading_of, turn_between};
use storm_jobs::Pool;
use storm_link::{Link, Replay, Sightings};
use storm_net::{Change, CombatNews, Event, InputError, Motion, Movement, News, Request};
use storm_play::Mirror;
use storm_state::Source;
use storm_world::Land;
use ultraviolet::Vec3;

use crate::stage::{Client, TOWN, demo_land};

/// While nobody fights, the recording is hurried through in frames of this many seconds.
const HURRIED: f32 = 0.5;

struct Levelled(Replay);

/// The academy is longer than a landblock, and is wrapped round at a line where nobody fights.
fn level(position: &mut Position) {
    let point = Vec3::new(position.point.x.rem_euclid(192.0), (position.point.y + 130.0).rem_euclid(192.0), 0.005);
    *position = Position { cell: TOWN.land_cell(point), point };
}

fn level_motion(motion: &mut Motion) {
    if let Movement::GoTo(order) = &mut motion.movement {
        level(&mut order.position);
    }
}

impl Link for Levelled {
    fn source(&self) -> Source {
        self.0.source()
    }

    fn advance(&mut self, seconds: f32, sightings: &Sightings<'_>) {
        self.0.advance(seconds, sightings);
    }

    fn clock(&self) -> Option<std::time::Duration> {
        self.0.clock()
    }

    fn poll(&mut self) -> Option<Event> {
        let mut event = self.0.poll()?;
        match &mut event {
            Event::Create(it) => {
                let human = it.weenie.is_creature().then_some(storm_host::HUMAN);
                (it.physics.setup, it.physics.motion_table) = human.map(|it| (it.setup, it.motion_table)).unzip();
                it.appearance = Default::default();
                it.physics.location.iter_mut().for_each(|it| level(&mut it.position));
                it.physics.motion.iter_mut().for_each(level_motion);
            }
            Event::Change(_, Change::Appearance(looks)) => *looks = Default::default(),
            Event::Change(_, Change::Position(update)) => level(&mut update.location.position),
            Event::Change(_, Change::Motion { motion, .. }) => level_motion(motion),
            Event::Placed { location, .. } | Event::Reported(location) => level(&mut location.position),
            _ => {}
        }
        Some(event)
    }

    fn request(&mut self, request: Request) -> Result<(), InputError> {
        self.0.request(request)
    }
}

fn plain(folder: &std::path::Path) -> Arc<Land> {
    let (demo, mut cell) = (demo_land().dats.clone(), DatWriter::new(DatKind::Cell));
    let id = Landblock::info_id(TOWN) + 1;
    cell.insert(&LandBlock { id, has_objects: false, terrain: [1; 81], height: [0; 81] });
    cell.write(folder.join(DatKind::Cell.file_name())).unwrap();
    std::fs::copy(demo.portal().path(), folder.join(DatKind::Portal.file_name())).unwrap();
    Arc::new(Land::open(Arc::new(Dats::open(folder).unwrap())).unwrap())
}

/// The counter of a blow that the server has `player` strike.
fn swing_of(player: Option<u32>, event: &Event) -> Option<u16> {
    let Event::Change(guid, Change::Motion { motion, .. }) = event else { return None };
    let Movement::State { gestures, .. } = &motion.movement else { return None };
    gestures.first().filter(|_| Some(*guid) == player && motion.stance == FISTS as u16).map(|it| it.counter)
}

/// How many of the player's blows have been played since the last call, by the swoosh in their animation.
fn swings_played(mirror: &mut Mirror) -> usize {
    let own = mirror.whereabouts().map(|place| place.position());
    let swooshes = mirror.actors.take_sounds().filter(|it| matches!(it.sound, Sound::Table { key: sound::SWOOSH, .. }));
    swooshes.filter(|it| Some(it.position) == own).count()
}

#[test]
fn every_swing_is_played_once_and_lands_on_its_target() {
    let Some(file) = storm_testkit::outside_data("captures/retail-academy-long.pcap") else { return };
    let (folder, pool) = (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), Pool::new(1));
    let link = Box::new(Levelled(Replay::open(&file, 0).unwrap()));
    let mut client = Client::new(plain(folder.path()), link, crate::puppet::at([0.0; 2]).place(), &pool);
    let (mut damage, mut hits, mut kills) = (0, 0, 0);
    let (mut ordered, mut played) = (BTreeSet::new(), 0);
    while client.game.mirror.state.chat.lines().back().is_none_or(|it| it.text != "The recording ends here.") {
        client.game.seconds = if client.game.mirror.state.is_fighting() { 1.0 / 30.0 } else { HURRIED };
        client.game.mirror.copies = Some(Vec::new());
        client.frame(&pool);
        played += swings_played(&mut client.game.mirror);
        let mirror = &client.game.mirror;
        for event in mirror.copies.iter().flatten() {
            ordered.extend(swing_of(mirror.state.player, event));
            let Event::News(News::Combat(news @ (CombatNews::Dealt(_) | CombatNews::Killed(_)))) = event else {
                continue;
            };
            let victim =
                mirror.state.blows().filter(|it| Some(it.victim) != mirror.state.player).last().unwrap().victim;
            let [own, other] = [mirror.state.player.unwrap(), victim].map(|guid| mirror.actors.figure(guid).unwrap());
            let way = other.place.pose.origin - own.place.pose.origin;
            let gap = way.xy().mag() - own.radius - other.radius;
            let degrees = turn_between(own.place.pose.heading(), heading_of(way)).abs();

            // A server swings from 0.6 m.
            assert!(gap < 0.6 && degrees < 15.0, "{gap} m and {degrees} degrees at {:?}", mirror.state.now());
            if let CombatNews::Dealt(hit) = news {
                // The capture has an x for each letter of the name.
                assert_eq!(mirror.state.weenie(victim).unwrap().name.len(), hit.name.len());
                (damage, hits) = (damage + u64::from(hit.damage), hits + 1);
            } else {
                kills += 1;
            }
        }
    }
    assert_eq!((ordered.len(), played), (35, 35));
    let expected = storm_testkit::outside_json("captures/retail-academy-long.play.json").unwrap();
    assert_eq!((hits, kills, Some(damage)), (16, 9, expected["damage_dealt"].as_u64()));
}
