//! What a clip must not hold, looked for in its bytes.

use std::time::Duration;

use storm_net::{Action, Chat, ChatKind, ClientMessage, Event, Recorded, ServerMessage, Traffic, Update, Value};
use storm_testkit::outside_data;

use crate::{Client, messages, on_ace, read};

/// In either of the game's encodings.
fn holds(bytes: &[u8], text: &str) -> bool {
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    [text.as_bytes(), &wide].iter().any(|text| bytes.windows(text.len()).any(|window| window == *text))
}

/// Of all of it, as a file and with each message whole.
fn saved(all: Vec<Recorded>) -> Vec<u8> {
    let file = Client::after(all.into_iter().map(|it| Recorded { time: Duration::ZERO, ..it })).clip();
    messages(file.clone()).into_iter().flat_map(|it| it.bytes).chain(file).collect()
}

#[test]
fn a_run_on_ace_loses_its_login_tells_and_fellowship_and_keeps_what_was_said_aloud() {
    for name in ["ada", "bo"] {
        let (original, clip) = (std::fs::read(on_ace(name)).unwrap(), saved(read(&on_ace(name))));
        // With its length before it.
        let account = format!("{}\0{name}", name.len() as u8 as char);
        for secret in [&*account, "throwaway", "A pleasure", "Glad to come", "Ramblers", "ACEmulator"] {
            assert!(holds(&original, secret) && !holds(&clip, secret), "{name}: {secret}");
        }
        for words in ["Your apples for these?", "Agreed", "bows", "At your service"] {
            assert!(holds(&clip, words), "{name}: {words}");
        }
    }
}

/// These captures have an x for each letter of an account or a text. Those of each message get a letter for its kind.
#[test]
fn of_the_original_clients_texts_only_the_public_kinds_are_kept() {
    // By opcode, or by the type of a game event: speech, emotes, chat rooms, fights, appraisals and vendors.
    const PUBLIC: [u32; 15] =
        [0x2BB, 0x2BC, 0x1E0, 0x1E2, 0xF7DE, 0x19E, 0x1AC, 0x1AD, 0x1B1, 0x1B2, 0x1B3, 0x1B4, 0xC9, 0x62, 0xF745];
    let mut private_kinds = Vec::new();
    for name in ["ace-login", "retail-academy-long"] {
        let Some(file) = outside_data(&format!("captures/{name}.pcap")) else { return };
        let mut all = read(&file);
        for Recorded { bytes, traffic, .. } in &mut all {
            let word = |at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap());
            let kind =
                [(0xF7B0, 12), (0xF7B1, 8)].into_iter().find(|it| it.0 == word(0)).map_or(word(0), |it| word(it.1));
            // The server's own text ends with its chat type: magic, advancement and those of combat.
            let is_public_text = kind == 0xF7E0 && [0x6, 0x7, 0xD, 0x15, 0x16].contains(&word(bytes.len() - 4));
            let is_public = matches!(traffic, Traffic::Server(_)) && (PUBLIC.contains(&kind) || is_public_text);
            let mut before = 0;
            for run in bytes.chunk_by_mut(|a, b| a == b) {
                // The player's description has its own name, which begins with P and a number.
                let is_public = is_public || kind == 0x13 && u8::is_ascii_digit(&before);
                if run[0] == b'x' && run.len() >= 5 {
                    run.fill(if is_public { b'K' } else { b'Q' });
                    private_kinds.extend((!is_public).then_some(kind));
                }
                before = run[0];
            }
            *traffic = match traffic {
                Traffic::Server(_) => Traffic::Server(ServerMessage::decode(bytes)),
                Traffic::Client(_) => Traffic::Client(ClientMessage::decode(bytes).ok().flatten()),
            };
        }
        let clip = saved(all);
        assert!(!holds(&clip, "QQQQQ") && !holds(&clip, "yyyyy"), "{name}");
        assert!(holds(&clip, "KKKKK"));
    }
    // The list of characters, entering the world, a tell and the server's own text.
    assert!([0xF658, 0xF657, 0x2BD, 0xF7E0].iter().all(|kind| private_kinds.contains(kind)), "{private_kinds:X?}");
}

#[test]
fn commands_their_answers_and_closed_channels_are_left_out() {
    use storm_net::Channel::*;
    const SECRET: &str = "hunter2";
    let mut client = Client::after(read(&on_ace("bo")));
    let closed = [Fellowship, Vassals, Patron, Monarch, CoVassals, Broadcast, Other(4), Allegiance, Society, Olthoi];
    // ACE answers commands as a broadcast, as the system, as help, or as a world's broadcast.
    let types = [0x0, 0x3, 0x4, 0x5, 0x8, 0x9, 0xA, 0xB, 0xE, 0xF, 0x12, 0x13, 0x14, 0x1F].map(ChatKind::System);
    let others = [ChatKind::Tell, ChatKind::Popup, ChatKind::Notice, ChatKind::Code(storm_net::ErrorCode(0x52))];
    for kind in closed.map(ChatKind::Channel).into_iter().chain(types).chain(others) {
        client.hear(Event::Chat(Chat::unspoken(kind, SECRET)));
    }
    let command = format!("@passwd old {SECRET}");
    client.hear(Event::Chat(Chat::unspoken(ChatKind::Speech, &command)));
    for action in [Action::Talk(command), Action::Tell { to: SECRET.into(), text: SECRET.into() }] {
        client.recorder.act(client.state.player, &action);
    }
    // An inscription, a scribe's account, a house owner's, and an away message.
    for key in [7, 23, 41, 42] {
        client.hear(Event::Update(Update::Set(key, Value::Text(SECRET.into()))));
    }
    client.hear(Event::Chat(Chat::unspoken(ChatKind::Speech, "Well met")));
    let clip = client.clip();
    assert!(!holds(&clip, SECRET) && holds(&clip, "Well met"));
    // By now the clip starts with a description that has those texts.
    (0..12).for_each(|_| client.wait(Duration::from_secs(60)));
    let clip = client.clip();
    assert!(!holds(&clip, SECRET) && !holds(&clip, "Well met"));
}
