//! Stale, early and repeated messages.

use std::time::Duration;

use storm_net::{Change, Event, Hold, ItemNews, Ledger, ServerMessage, Stowage, WorldMessage};

pub(crate) fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn message(values: &[u32]) -> WorldMessage {
    decoded(&words(values))
}

fn decoded(bytes: &[u8]) -> WorldMessage {
    match ServerMessage::decode(bytes) {
        Ok(ServerMessage::World(message)) => message,
        other => panic!("{other:?}"),
    }
}

/// With every counter but the instance at 0xFFFE.
fn create(guid: u32, instance: u16) -> WorldMessage {
    let late = 0xFFFE_FFFE;
    message(&[0xF745, guid, 0x11, 0, 0, late, late, late, late, instance.into(), 0, 0, 0, 0, 0])
}

fn state(guid: u32, instance: u16, counter: u16) -> WorldMessage {
    WorldMessage::Change {
        guid,
        instance: Some(instance),
        counter: Some(counter),
        change: Change::State(counter.into()),
    }
}

fn delete(guid: u32, instance: u16) -> WorldMessage {
    message(&[0xF747, guid, instance.into()])
}

/// The events, in brief, from messages that come so many seconds apart.
fn outcome(seconds: u64, messages: impl IntoIterator<Item = WorldMessage>) -> Vec<String> {
    let mut ledger = Ledger::for_watching();
    (0..).zip(messages).for_each(|(index, message)| ledger.accept(Duration::from_secs(index * seconds), message));
    let brief = |event| match event {
        Event::Create(object) => format!("{} {}", if object.rebuild { "rebuild" } else { "create" }, object.guid),
        Event::Change(_, Change::Attach { .. }) => "attach".into(),
        Event::Change(_, change) => format!("{change:?}"),
        other => format!("{other:?}"),
    };
    std::iter::from_fn(|| ledger.poll()).map(brief).collect()
}

#[test]
fn stale_changes_are_dropped_across_the_wrap() {
    let changes = [0xFFFD, 0xFFFE, 1, 0xFFFF, 1, 2].map(|counter| state(7, 5, counter));
    assert_eq!(outcome(0, [create(7, 5)].into_iter().chain(changes)), ["create 7", "State(1)", "State(2)"]);
}

#[test]
fn lives_of_a_guid_are_kept_apart() {
    let messages =
        [create(7, 5), state(7, 4, 1), state(7, 6, 2), create(7, 4), create(7, 6), delete(7, 5), create(7, 6)];
    assert_eq!(outcome(0, messages), ["create 7", "rebuild 7", "State(2)", "create 7"]);
    assert_eq!(outcome(0, [delete(7, 0), create(7, 0), delete(7, 0), state(7, 0, 1)]), ["create 7", "Delete"]);
}

#[test]
fn early_changes_wait_but_not_for_ever() {
    let change = Change::Attach { parent: Hold { guid: 8, location: 1 }, parent_instance: 0, placement: 1 };
    let attach = WorldMessage::Change { guid: 7, instance: None, counter: Some(1), change };
    assert_eq!(outcome(1, [attach, create(8, 0), create(7, 0)]), ["create 8", "create 7", "attach"]);
    assert_eq!(outcome(11, [state(7, 0, 1), create(7, 0)]), ["create 7"]);
    let flood = outcome(0, (1..=5000).map(|counter| state(7, 0, counter)).chain([create(7, 0)]));
    assert_eq!((flood.len(), &*flood[1024]), (1025, "State(5000)"));
}

#[test]
fn the_longest_forgotten_objects_make_room_unless_they_are_carried() {
    let stowed = |item, container| ItemNews::Stowed { item, container, index: 0, stowage: Stowage::Item }.into();
    // The player, 1, has a pack with something in it.
    let start = [WorldMessage::Player(1), create(2, 0), stowed(2, 1), create(3, 0), stowed(3, 2)];
    let changes = [state(4, 0, 1), state(69_000, 0, 2), state(3, 0, 3)];
    let events = outcome(0, start.into_iter().chain((4..70_000).map(|guid| create(guid, 0))).chain(changes));
    assert_eq!(events[70_001..], ["State(2)", "State(3)"]);
}
