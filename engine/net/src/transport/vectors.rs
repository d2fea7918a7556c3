//! The wire's lowest layers against the output of ACE's own classes.

use serde_json::Value;
use storm_testkit::{hex, outside_json};

use super::keys::{KeyWindow, Keys, hash};
use super::packet::{Draft, Packet, Stamp};
use super::{Port, Transport, login_request};
use crate::limits::KEY_WINDOW;
use crate::wire::{Reader, Writer};

fn bytes(text: &Value) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}

fn items(list: &Value) -> &[Value] {
    Some(list.as_array().unwrap()).filter(|list| !list.is_empty()).unwrap()
}

fn stream(seed: &Value) -> Vec<u32> {
    let mut keys = Keys::new(hex(seed));
    (0..=10_000).map(|_| keys.draw()).collect()
}

#[test]
fn keys_hashes_and_basic_types() {
    let Some(vectors) = outside_json("vectors/wire.json") else { return };
    for case in items(&vectors["isaac"]) {
        let keys = stream(&case["seed"]);
        assert_eq!(keys[..16], items(&case["first"]).iter().map(hex).collect::<Vec<_>>());
        for (index, key) in case["at"].as_object().unwrap() {
            assert_eq!(keys[index.parse::<usize>().unwrap()], hex(key));
        }
    }
    for case in items(&vectors["hash32"]) {
        assert_eq!(hash(&bytes(&case["hex"])), hex(&case["hash"]));
    }
    for case in items(&vectors["packed_u32"]) {
        assert_eq!(Reader::new(&bytes(&case["hex"])).packed(), Ok(hex(&case["value"])));
    }
    for case in items(&vectors["string16"]) {
        let (text, encoded) = (case["text"].as_str().unwrap(), bytes(&case["hex"]));
        assert_eq!(Reader::new(&encoded).text().unwrap(), text);
        assert_eq!(Writer::default().text(text).finish(), encoded);
    }
}

#[test]
fn key_window() {
    let Some(vectors) = outside_json("vectors/wire.json") else { return };
    let seed = &vectors["key_window"]["seed"];
    let keys = stream(seed);
    for case in items(&vectors["key_window"]["cases"]) {
        let mut window = KeyWindow::new(hex(seed), KEY_WINDOW);
        for (index, accepted) in items(&case["offered_key_indices"]).iter().zip(items(&case["accepted"])) {
            let key = index.as_u64().map_or(0x5555_5555, |index| keys[index as usize]);
            assert_eq!(*accepted, window.accept(key), "{case}");
        }
    }
}

#[test]
fn packets_parse_and_seal() {
    let Some(vectors) = outside_json("vectors/wire.json") else { return };
    for case in items(&vectors["packets"]) {
        let datagram = bytes(&case["hex"]);
        let packet = Packet::parse(&datagram).unwrap();
        assert_eq!(packet.key, case["key"].is_string().then(|| hex(&case["key"])));
        let data = case["fragments"].as_array().unwrap().iter().map(|part| bytes(&part["data_hex"]));
        assert!(data.eq(packet.fragments.iter().map(|part| part.data)));

        let mut draft = Draft::plain(packet.sequence, packet.flags, bytes(&case["optional_hex"]));
        draft.key = packet.key.unwrap_or(0);
        draft.fragments = packet.fragments.iter().map(|part| part.encode()).collect();
        let [id, time, iteration] = ["id", "time", "iteration"].map(|field| case[field].as_u64().unwrap() as u16);
        assert_eq!(draft.seal(Stamp { id, time, iteration }), datagram, "{}", case["name"]);
    }
}

#[test]
fn the_transport_holds_the_same_conversation() {
    let Some(vectors) = outside_json("vectors/wire.json") else { return };
    let packets = items(&vectors["packets"]);
    let named = |name: &str| bytes(&packets.iter().find(|case| case["name"] == name).unwrap()["hex"]);
    let (login, now) = (
        crate::Login::new("testaccount", "testpassword".to_owned().into()).unwrap(),
        std::time::Duration::from_secs(41728),
    );
    assert_eq!(login_request(&login, login.emulator, 0x6553_F100), named("login request"));

    let mut transport = Transport::new(&login);
    transport.receive(now, Port::Main, &named("connect request"));
    transport.tick(now).unwrap();
    assert_eq!(transport.next_datagram(), Some((Port::Second, named("connect response (to port + 1)"))));
    for case in packets.iter().rev().filter(|case| case["direction"] == "server_to_client" && case["sequence"] != 9) {
        transport.receive(now, Port::Second, &bytes(&case["hex"]));
    }
    let opcodes = std::iter::from_fn(|| transport.next_message()).map(|bytes| Reader::new(&bytes).u32().unwrap());
    assert_eq!(opcodes.collect::<Vec<_>>(), [0xF658, 0xF7E1, 0xF7E5, 0xF7E0, 0x02E9, 0x02CD]);
    transport.disconnect(now);
    assert_eq!(transport.next_datagram(), Some((Port::Main, named("disconnect"))));
}
