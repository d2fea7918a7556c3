//! Two players meet.

use storm_geometry::CellId;
use storm_net::{Action, Change, Drive, Ending, Event, Location, Movement, RawMotion, Request};
use storm_test_server::{Config, DOOR};
use ultraviolet::Vec3;

use crate::stage::{Stage, Table, login};

pub(crate) const FORWARD: u32 = 0x4500_0005;

pub(crate) fn north(mut location: Location, metres: f32) -> Location {
    location.position.point.y += metres;
    location
}

pub(crate) fn keys(command: Option<u32>, location: Location) -> Action {
    let forward = Drive { command, ..Drive::default() };
    let motion = RawMotion { hold_key: Some(RawMotion::RUN), forward, ..RawMotion::default() };
    Action::Move { motion, location, on_ground: true, long_jump: false }
}

fn meet(table: &mut impl Table, client: usize, name: &str) -> u32 {
    table.expect(client, |event| match event {
        Event::Create(object) if object.weenie.name == name => Some(object.guid),
        _ => None,
    })
}

fn next_position(table: &mut impl Table, client: usize, of: u32) -> Location {
    table.expect(client, |event| match event {
        Event::Change(guid, Change::Position(update)) if guid == of => Some(update.location),
        _ => None,
    })
}

pub(crate) fn next_forward_command(table: &mut impl Table, client: usize, of: u32) -> Option<u16> {
    table.expect(client, |event| match event {
        Event::Change(guid, Change::Motion { motion, .. }) if guid == of => match motion.movement {
            Movement::State { forward, .. } => Some(forward.map(|forward| forward.command)),
            _ => None,
        },
        _ => None,
    })
}

fn walk(table: &mut impl Table, walker: usize, guid: u32, watcher: usize, from: Location) {
    let path: Vec<_> = (0..=20).map(|step| north(from, 0.2 * step as f32)).collect();
    table.act(walker, keys(Some(FORWARD), from));
    path.iter().for_each(|&location| table.act(walker, Action::Position { location, on_ground: true }));
    table.act(walker, keys(None, path[20]));
    assert_eq!(next_forward_command(table, watcher, guid), Some(7));
    path.iter().for_each(|&location| assert_eq!(next_position(table, watcher, guid), location));
    assert_eq!(next_forward_command(table, watcher, guid), None);
}

/// Ends with both still connected.
pub(crate) fn two_players(table: &mut impl Table) {
    let ada = table.join(login("One", "secret", "Ada"));
    table.expect(ada, |event| matches!(event, Event::News(storm_net::News::Description(_))).then_some(()));
    let start = table.arrive(ada);
    let bo = table.join(login("two", "other secret", "Bo"));
    assert_eq!(table.arrive(bo), start);
    let (ada_guid, bo_guid) = (meet(table, bo, "Ada"), meet(table, ada, "Bo"));
    assert_eq!(meet(table, bo, "Door"), DOOR);

    walk(table, ada, ada_guid, bo, start);
    walk(table, bo, bo_guid, ada, start);
    let velocity = Vec3::new(0.0, 1.0, 5.0);
    table.act(bo, Action::Jump { power: 0.5, velocity, location: north(start, 4.0) });
    table.wait_for(ada, Event::Change(bo_guid, Change::Vector { velocity, angular_velocity: Vec3::zero() }));

    table.act(ada, Action::Use(DOOR));
    assert_eq!(next_forward_command(table, bo, DOOR), Some(0x0B));
    table.wait_for(ada, Event::UseDone);

    let speech = "Long enough for three fragments. ".repeat(30);
    table.act(ada, Action::Talk(speech.clone()));
    table.hear(bo, &format!("Ada says, \"{}\"", speech.trim()));
    table.act(bo, Action::Tell { to: "ada".into(), text: "Psst".into() });
    table.hear(ada, "Bo tells you, \"Psst\"");
    table.act(bo, Action::Tell { to: "Cy".into(), text: "Psst".into() });
    table.hear(bo, "Nobody of that name is in the world.");

    table.act(ada, Action::Talk("@teleloc 0x01250107 [24 -26 0.5]".into()));
    table.wait_for(ada, Event::Teleporting);
    let there = table.arrive(ada);
    assert_eq!((there.position.cell, there.position.point), (CellId(0x0125_0107), Vec3::new(24.0, -26.0, 0.5)));
    assert_eq!(next_position(table, bo, ada_guid), there);
    walk(table, ada, ada_guid, bo, there);
}

#[test]
fn on_a_good_network() {
    let mut stage = Stage::new(Config::default());
    two_players(&mut stage);
    stage.request(0, Request::Leave);
    assert_eq!(stage.ending(0), Ending::Left);
    stage.wait_for(1, Event::Change(0x5000_0001, Change::Delete));
    assert_eq!((stage.server.log_offs(), stage.server.connections()), (1, 1));
    assert_eq!(stage.server.faults(), [""; 0]);
}

#[test]
fn with_loss_duplication_and_reordering() {
    for seed in 0..200 {
        println!("seed {seed}");
        let mut stage = Stage::new(Config { loss: 0.1, seed, ..Config::default() });
        two_players(&mut stage);
        assert_eq!(stage.server.faults(), [""; 0]);
    }
}
