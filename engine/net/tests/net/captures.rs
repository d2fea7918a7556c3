//! Recordings of the original client, against what two other decoders found in them.

use std::collections::{BTreeMap, HashSet};
use std::io::Cursor;

use serde_json::Value;
use storm_net::*;
use storm_testkit::{floats, hex, outside_data, outside_json};

pub(crate) const FILES: [&str; 2] = ["ace-login.pcap", "retail-academy.pcap"];

pub(crate) fn capture(name: &str) -> Option<Vec<u8>> {
    Some(std::fs::read(outside_data(&format!("captures/{name}"))?).unwrap())
}

pub(crate) fn read(file: Vec<u8>) -> (Vec<Recorded>, Checks) {
    let mut recording = Recording::new(Cursor::new(file)).unwrap();
    (recording.by_ref().map(Result::unwrap).collect(), recording.checks())
}

/// Of both captures.
pub(crate) fn all_messages() -> Option<Vec<Recorded>> {
    Some([capture(FILES[0])?, capture(FILES[1])?].into_iter().flat_map(|file| read(file).0).collect())
}

fn world(recorded: &Recorded) -> Option<&WorldMessage> {
    if let Traffic::Server(Ok(ServerMessage::World(message))) = &recorded.traffic { Some(message) } else { None }
}

#[test]
fn summaries_and_checksums_match() {
    let Some(expected) = outside_json("captures/expected.json") else { return };
    for name in FILES {
        let ((messages, checks), expected) = (read(capture(name).unwrap()), &expected[name]);
        let total =
            |key: &str| expected["connections"].as_array().unwrap().iter().map(|it| it[key].as_u64().unwrap()).sum();
        let (packets, keyed, verified) = (total("packets"), total("keyed_packets"), total("keyed_packets_verified"));
        assert_eq!(checks, Checks { frames: packets, packets, keyed, verified, ..Checks::default() });

        let mut summary = Summary::default();
        messages.iter().for_each(|message| summary.add(message));
        let json: Value = serde_json::from_str(&serde_json::to_string(&summary).unwrap()).unwrap();
        assert_eq!(json.as_object().unwrap().len(), 9);
        assert_eq!((&json["server_messages"], &json["undecodable"]), (&expected["server_messages"], &0.into()));
        for (list, keys) in
            [("created_objects", &["guid", "name", "cell"][..]), ("position_updates", &["guid", "cell"])]
        {
            let (ours, theirs) = (json[list].as_array().unwrap(), expected[list].as_array().unwrap());
            assert_eq!(ours.len(), theirs.len());
            for (ours, theirs) in ours.iter().zip(theirs) {
                assert_eq!(ours.as_object().unwrap().len(), keys.len() + 1);
                keys.iter().for_each(|&key| assert_eq!(ours[key], theirs[key]));
                let point = |item: &Value| item["position"].is_array().then(|| floats::<3>(&item["position"]));
                assert_eq!(point(ours), point(theirs));
            }
        }
    }
}

#[test]
fn frames_models_rotations_and_counters_match() {
    let Some(expected) = outside_json("captures/expected.json") else { return };
    for name in FILES {
        let list = |key: &str| expected[name][key].as_array().unwrap().iter();
        let (mut creations, mut positions) = (list("created_objects"), list("position_updates"));
        for recorded in read(capture(name).unwrap()).0 {
            let (theirs, location) = match world(&recorded) {
                Some(WorldMessage::Create(object)) => {
                    let theirs = creations.next().unwrap();
                    assert_eq!(object.physics.setup, Some(hex(&theirs["setup"])));
                    (theirs, object.physics.location)
                }
                Some(WorldMessage::Change { counter, change: Change::Position(update), .. }) => {
                    let theirs = positions.next().unwrap();
                    assert_eq!(theirs["position_sequence"], counter.unwrap());
                    (theirs, Some(update.location))
                }
                _ => continue,
            };
            assert_eq!(theirs["frame"], recorded.frame);
            let rotation = &theirs["rotation_wxyz"];
            assert_eq!(location.map(|it| it.rotation), rotation.is_array().then(|| floats(rotation)));
        }
        assert_eq!((creations.next(), positions.next()), (None, None));
    }
}

#[test]
fn client_messages_encode_to_the_same_bytes() {
    let Some(expected) = outside_json("captures/expected.json") else { return };
    for name in FILES {
        let mut counts = BTreeMap::<String, u64>::new();
        for recorded in read(capture(name).unwrap()).0 {
            if let Traffic::Client(Some(message)) = &recorded.traffic {
                assert_eq!(message.encode(), recorded.bytes, "{message:?}");
                let at = if matches!(message, ClientMessage::Action { .. }) { 8 } else { 0 };
                *counts.entry(format!("0x{:02X}{:02X}", recorded.bytes[at + 1], recorded.bytes[at])).or_default() += 1;
            }
        }
        for kind in ["0xF7E6", "0xF7EA", "0xF656", "0xF7C8", "0xF657", "0x00A1", "0xF61C", "0xF753", "0xF61B", "0x0036"]
        {
            let theirs =
                ["client_messages", "game_actions"].iter().find_map(|list| expected[name][list][kind].as_u64());
            assert_eq!(counts.get(kind).copied(), theirs, "{kind}");
        }
    }
}

/// The long capture has all that a player does with items.
#[test]
fn every_request_of_a_kind_that_we_send_encodes_to_the_same_bytes() {
    // Asking after an item's mana.
    let not_sent = ["0x0263"];
    for name in ["ace-login", "retail-academy", "retail-academy-long"] {
        let Some(expected) = outside_json(&format!("captures/{name}.play.json")) else { return };
        let mut counts = serde_json::Map::new();
        for recorded in read(capture(&format!("{name}.pcap")).unwrap()).0 {
            let Traffic::Client(Some(message)) = &recorded.traffic else { continue };
            assert_eq!(message.encode(), recorded.bytes, "{message:?}");
            if matches!(message, ClientMessage::Action { .. }) {
                let count =
                    counts.entry(format!("0x{:02X}{:02X}", recorded.bytes[9], recorded.bytes[8])).or_insert(0.into());
                *count = (count.as_u64().unwrap() + 1).into();
            }
        }
        let mut theirs = expected["game_actions"].as_object().unwrap().clone();
        theirs.retain(|kind, _| !not_sent.contains(&kind.as_str()));
        assert_eq!(counts, theirs, "{name}");
    }
}

#[test]
fn events_that_overtook_each_other_are_put_in_order_and_nothing_is_lost() {
    let Some((mut messages, _)) = capture("retail-academy-long.pcap").map(read) else { return };
    let mut sorted = Vec::from_iter(InOrder::new(messages.iter().cloned().map(Ok)).map(Result::unwrap));
    let overtakings = |messages: &[Recorded]| {
        let events = messages.iter().filter(|it| it.bytes[..2] == [0xB0, 0xF7]);
        let numbers = Vec::from_iter(events.map(|it| u32::from_le_bytes(it.bytes[8..12].try_into().unwrap())));
        numbers.windows(2).filter(|pair| pair[1] < pair[0]).count()
    };

    assert!(overtakings(&messages) == 12 && overtakings(&sorted) == 0 && sorted.is_sorted_by_key(|it| it.time));
    [&mut messages, &mut sorted].into_iter().for_each(|list| list.sort_by(|a, b| a.bytes.cmp(&b.bytes)));
    assert!(messages.iter().map(|it| &it.bytes).eq(sorted.iter().map(|it| &it.bytes)));
}

/// A layout that is too short would still decode, so the last word of each message must be needed.
#[test]
fn layouts_reach_the_end_of_each_message() {
    let Some((short, long)) = capture(FILES[0]).zip(capture("retail-academy-long.pcap")) else { return };
    let messages = [short, long].into_iter().flat_map(|file| read(file).0);
    let mut checked = 0;
    for recorded in messages {
        let is_event = recorded.bytes[..2] == [0xB0, 0xF7];
        // A description may end early, and a tell's spare word is not read.
        if world(&recorded).is_some_and(|message| *message != WorldMessage::Unknown)
            && !(is_event && [[0x13, 0], [0xBD, 2]].contains(&[recorded.bytes[12], recorded.bytes[13]]))
        {
            let cut = &recorded.bytes[..recorded.bytes.len() - 4];
            assert!(ServerMessage::decode(cut).is_err(), "{recorded:?}");
            checked += 1;
        }
    }
    assert!(checked > 2000);
}

/// The original client's own reports show what it made of the same messages.
#[test]
fn the_ledger_agrees_with_the_original_client() {
    for (name, teleports) in FILES.into_iter().zip([0, 1]) {
        let Some(file) = capture(name) else { return };
        let (mut ledger, mut events, mut history) = (Ledger::for_watching(), Vec::new(), Vec::new());
        let (mut reports, mut current) = (0, 0);
        for recorded in read(file).0 {
            if let Some(message) = world(&recorded) {
                ledger.accept(recorded.time, message.clone());
                events.extend(std::iter::from_fn(|| ledger.poll()));
                history.extend(ledger.counters());
            } else if let Traffic::Client(Some(ClientMessage::Action {
                action: Action::Move { .. } | Action::Position { .. },
                counters,
                ..
            })) = recorded.traffic
            {
                assert!(history.contains(&counters), "{counters:?} in frame {}", recorded.frame);
                reports += 1;
                current += usize::from(ledger.counters() == Some(counters));
            }
        }
        println!("{name}: {current} of {reports} reports carry the newest counters");
        assert!(reports > 0 && current * 100 >= reports * 99);

        let mut alive = HashSet::new();
        for event in &events {
            match event {
                Event::Create(object) => _ = alive.insert(object.guid),
                Event::Change(guid, Change::Delete) => assert!(alive.remove(guid)),
                Event::Change(guid, _) => assert!(alive.contains(guid)),
                _ => {}
            }
        }
        assert_eq!(events.iter().filter(|event| **event == Event::Teleporting).count(), teleports);
        let arrivals = events.iter().filter(|event| matches!(event, Event::Placed { teleported: true, .. }));
        assert_eq!(arrivals.count(), teleports + 1);
    }
}
