//! A clip shows what the whole capture does.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use asheron_rs::network::pcap::PcapIterator;
use asheron_rs::network::{FragmentAssembler, RawMessage};
use storm_net::{Change, CombatNews, Event, ItemNews, Movement, News, Object, Recorded, Update, Value};
use storm_state::{Spot, State};
use storm_testkit::{outside_data, outside_json};

use crate::{Client, captures, messages, read};

/// Each with its place in a container, less what only repeats other things: counters, gestures, and what it held.
fn objects(state: &State) -> BTreeMap<u32, (Object, Option<Spot>)> {
    let plain = |object: &Object| {
        let mut it = Object { rebuild: false, ..object.clone() };
        (it.physics.counters, it.physics.children) = Default::default();
        if let Some(Movement::State { gestures, .. }) = it.physics.motion.as_mut().map(|it| &mut it.movement) {
            gestures.clear();
        }
        // The player is where it was last heard of, and stands there.
        if Some(it.guid) == state.player {
            (it.physics.location, it.physics.velocity, it.physics.placement) = Default::default();
            it.physics.motion = it.physics.motion.filter(|it| matches!(it.movement, Movement::State { .. }));
        }
        // An item that lies in the world has said where it was before in either order.
        (it.weenie.container, it.weenie.wielder, it.weenie.slot) = Default::default();
        (it.guid, (it, state.spot(object.guid)))
    };
    state.objects.iter().map(plain).collect()
}

#[track_caller]
fn assert_alike(clipped: &State, whole: &State) {
    let (found, expected) = (objects(clipped), objects(whole));
    assert!(found.keys().eq(expected.keys()));
    found.values().zip(expected.values()).for_each(|(found, expected)| assert_eq!(found, expected));
    let player = |state: &State| serde_json::to_value(state.snapshot()).unwrap();
    assert_eq!(player(clipped), player(whole));
    let order = |state: &State| Vec::from_iter(state.carried().map(|item| item.guid));
    assert_eq!(order(clipped), order(whole));
    let rest = |it: &State| {
        let figures = (it.character.coins(), it.character.abilities(), it.mode(), it.options.switches);
        (
            it.whereabouts.map(|it| it.position()),
            it.open_container().map(|it| it.guid),
            figures,
            it.options.shortcuts.clone(),
        )
    };
    assert_eq!(rest(clipped), rest(whole));
    let left =
        |it: &State| Vec::from_iter(it.character.effects(it.now()).map(|it| it.seconds_left.map(|it| it as f32)));
    left(clipped).into_iter().zip(left(whole)).for_each(|(found, expected)| {
        assert!((found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 0.01, "{found:?} {expected:?}");
    });
}

#[test]
fn the_last_ten_minutes_of_the_retail_capture_end_with_the_player_that_another_decoder_found() {
    let Some(file) = outside_data("captures/retail-academy-long.pcap") else { return };
    let mut whole = Client::after(read(&file));
    let clipped = Client::after(messages(whole.clip()));
    assert!(
        (600..=660).contains(&clipped.now.as_secs()) && whole.now > clipped.now + Duration::from_secs(120),
        "{:?}",
        [clipped.now, whole.now]
    );
    assert_alike(&clipped.state, &whole.state);
    let expected = outside_json("captures/retail-academy-long.play.json").unwrap();
    assert_eq!(serde_json::to_value(clipped.state.snapshot()).unwrap(), expected["player"]);
    let times = |client: &Client| {
        Vec::from_iter(client.events.iter().filter_map(|it| if let Event::Time(it) = it { Some(*it) } else { None }))
    };
    let (first, last) = (times(&clipped)[0], *times(&whole).last().unwrap());
    assert!(
        (last - first - clipped.now.as_secs_f64()).abs() < 25.0,
        "the clip starts at {first}, and all ends at {last}"
    );
}

#[test]
fn a_clip_that_starts_anywhere_in_a_capture_has_the_same_world_as_the_whole() {
    for capture in captures() {
        let (all, mut whole, mut starts) = (read(&capture), Client::new(), 0);
        // Slowed down to an hour, so that each clip starts after the last has ended.
        let (step, period) = (Duration::from_secs(3600) / all.len() as u32, all.len() / 5);
        for (index, message) in (1..).zip(all) {
            whole.take(Recorded { time: step * index, ..message });
            if (index as usize).is_multiple_of(period) && whole.state.own().is_some() {
                let clipped = Client::after(messages(whole.clip()));
                assert_alike(&clipped.state, &whole.state);
                starts += usize::from(clipped.now + Duration::from_secs(600) < whole.now);
            }
        }
        assert!(starts >= 3, "{capture:?}");
    }
}

#[test]
fn events_come_back_as_they_went_in() {
    let comparable = |event: &Event| match event.clone() {
        Event::Create(mut object) => {
            object.physics.counters = Default::default();
            Some(Event::Create(object))
        }
        Event::Change(guid, Change::Motion { motion, .. }) => {
            Some(Event::Change(guid, Change::Motion { motion, server_control: 0 }))
        }
        Event::Change(guid, Change::Position(mut it)) => {
            (it.teleport, it.force_position) = (0, 0);
            Some(Event::Change(guid, Change::Position(it)))
        }
        Event::Change(guid, Change::Attach { parent, placement, .. }) => {
            Some(Event::Change(guid, Change::Attach { parent, parent_instance: 0, placement }))
        }
        Event::News(News::Appraisal(mut it)) => {
            it.properties.texts.retain(|key, _| [14, 15, 16].contains(key));
            Some(Event::News(News::Appraisal(it)))
        }
        Event::Update(Update::Set(_, Value::Text(_)))
        | Event::Change(_, Change::Update(Update::Set(_, Value::Text(_)))) => None,
        Event::Change(..) | Event::Update(_) | Event::Teleporting | Event::UseDone | Event::Reported(_) => {
            Some(event.clone())
        }
        Event::News(News::Combat(_) | News::Item(_) | News::Vendor(_)) => Some(event.clone()),
        _ => None,
    };
    let mut kinds = [false; 3];
    for capture in captures() {
        // At one moment, so that the clip has all of it.
        let mut whole = Client::after(read(&capture).into_iter().map(|it| Recorded { time: Duration::ZERO, ..it }));
        let clipped = Client::after(messages(whole.clip()));
        let [found, expected] = [clipped, whole].map(|it| Vec::from_iter(it.events.iter().filter_map(comparable)));
        found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected, "{capture:?}"));
        assert_eq!(found.len(), expected.len(), "{capture:?}");
        for event in expected {
            kinds[0] |= matches!(event, Event::News(News::Combat(CombatNews::Taken(_))));
            kinds[1] |= matches!(event, Event::News(News::Item(ItemNews::Contents { .. })));
            kinds[2] |= matches!(event, Event::News(News::Vendor(_)));
        }
    }
    assert_eq!(kinds, [true; 3]);
}

/// Its opcode, or else the type of its game event.
fn kind(message: &[u8]) -> u32 {
    let word = |at: usize| u32::from_le_bytes(*message[at..].first_chunk().unwrap());
    if word(0) == 0xF7B0 { word(12) } else { word(0) }
}

fn read_by_another(message: RawMessage) -> (u32, serde_json::Value) {
    (kind(&message.data), serde_json::to_value(message).unwrap()["data"].take())
}

#[test]
fn another_decoder_finds_the_same_objects_in_a_clip_as_in_the_servers_own_bytes() {
    let Some(file) = outside_data("captures/retail-academy.pcap") else { return };
    let clip = Client::after(read(&file).into_iter().map(|it| Recorded { time: Duration::ZERO, ..it })).clip();
    let (frames, mut assembler) = (PcapIterator::new(&clip[..]).unwrap(), FragmentAssembler::new());
    let found = Vec::from_iter(
        frames.flat_map(|it| assembler.parse_packet_payload(&it.unwrap().data).unwrap()).map(read_by_another),
    );
    // That decoder panics at some of the other kinds.
    let kinds = BTreeSet::from_iter(found.iter().map(|it| it.0).filter(|&kind| kind != 0xF7B1));
    let originals = read(&file).into_iter().filter(|it| kinds.contains(&kind(&it.bytes)));
    let expected =
        Vec::from_iter(originals.map(|it| read_by_another(RawMessage::from_fragment(it.bytes, 0, 0).unwrap())));
    let objects = |all: &[(u32, serde_json::Value)]| {
        let created = all.iter().filter(|it| it.0 == 0xF745).map(|it| &it.1["S2C"]["ItemCreateObject"]);
        let parts = [
            "/ObjectId",
            "/ObjectDescription",
            "/WeenieDescription",
            "/PhysicsDescription/Position",
            "/PhysicsDescription/SetupId",
        ];
        BTreeSet::from_iter(created.map(|it| parts.map(|part| it.pointer(part).map(ToString::to_string))))
    };

    let unread = |all: &[(u32, serde_json::Value)]| {
        BTreeSet::from_iter(all.iter().filter(|it| it.1["error"].is_string()).map(|it| it.0))
    };
    assert_eq!(Vec::from_iter(unread(&found).difference(&unread(&expected))), [&0x5053]);
    let [found, expected] = [&found, &expected].map(|all| objects(all));
    assert!(found.len() > 100 && found.iter().any(|it| it.iter().all(Option::is_some)));
    let unlike = Vec::from_iter(found.symmetric_difference(&expected));
    assert!(unlike.is_empty(), "{unlike:?}");
}
