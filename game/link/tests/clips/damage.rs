//! Nonsense from a server, through the state and the recorder.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use storm_net::{Recorded, ServerMessage, Traffic};

use crate::{Client, messages, on_ace, read};

#[test]
fn damaged_messages_break_no_state_and_make_a_clip_that_can_be_read() {
    let (mut random, mut client) = (rand_pcg::Pcg32::seed_from_u64(1), Client::new());
    let is_from_the_server = |it: &Recorded| matches!(it.traffic, Traffic::Server(_));
    for message in read(&on_ace("ada")).into_iter().filter(is_from_the_server) {
        client.take(message.clone());
        for _ in 0..10 {
            let mut bytes = message.bytes.clone();
            let (at, filling) = (random.random_range(4..=bytes.len()), [0, 0x7F, 0xFF][random.random_range(0..3)]);
            bytes.iter_mut().skip(at).take(random.random_range(1..=8)).for_each(|byte| *byte = filling);
            client.take(Recorded { traffic: Traffic::Server(ServerMessage::decode(&bytes)), ..message.clone() });
        }
    }
    // The first clip has the messages as they came, and the second the state that they have left.
    for _clip in 0..2 {
        let clip = messages(client.clip());
        let unread = clip.iter().find(|it| matches!(it.traffic, Traffic::Server(Err(_)) | Traffic::Client(None)));
        assert!(clip.len() > 100 && unread.is_none(), "{unread:02X?}");
        assert!(Client::after(clip).state.character.is_described());
        (0..12).for_each(|_| client.wait(Duration::from_secs(60)));
    }
}
