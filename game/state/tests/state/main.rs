//! Events in, state out.

mod captures;
mod company;
mod deeds;
mod fighting;
mod server;
mod trading;

use std::time::Duration;

use storm_net::{
    Change, Channel, Chat, ChatKind, Command, ErrorCode, Event, HouseAccess, Ledger, Movement, Object, Recording,
    ServerMessage, Traffic, Update, Value, WorldMessage,
};
use storm_state::{Abilities, State};

fn message(values: &[u32]) -> WorldMessage {
    decoded(&values.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

fn decoded(bytes: &[u8]) -> WorldMessage {
    let Ok(ServerMessage::World(message)) = ServerMessage::decode(bytes) else { panic!("{bytes:02X?}") };
    message
}

/// Strength 100, endurance 60, quickness 80, coordination 50, a load of 3,000, 40 stamina and 15 points of run.
fn description() -> WorldMessage {
    let attributes = [0x8F, 0, 100, 0, 0, 60, 0, 30, 50, 0, 0, 50, 0, 5, 0, 0, 40];
    let skills = [1, 24, 0x1_000A, 2, 0, 5, 0, 0, 0];
    message(&[&[0xF7B0, 1, 1, 0x13, 0x1, 10, 1, 5, 3000, 0x3, 1][..], &attributes, &skills].concat())
}

#[test]
fn spells_and_exhaustion_change_abilities() {
    let spell = |id, category, power, flags, key, value: f32| {
        message(&[0xF7B0, 1, 1, 0x02C2, id, category, power, 0, 0, 0, 0, 0, 0, 0, 0, 0, flags, key, value.to_bits()])
    };
    let exhausted = decoded(&[0xE9, 2, 0, 0, 1, 4, 0, 0, 0, 0, 0, 0, 0]);
    let (mut ledger, mut state) = (Ledger::for_watching(), State::default());
    let mut after = |message| {
        let before = state.character.abilities();
        ledger.accept(Duration::ZERO, message);
        std::iter::from_fn(|| ledger.poll()).for_each(|event| state.apply(event));
        state.character.abilities().filter(|&now| Some(now) != before)
    };
    let plain = Abilities { run: 95, jump: 75, burden: 0.2, stamina: 40, most_stamina: 65 };
    assert_eq!(after(description()), Some(plain));
    assert_eq!(after(spell(1, 9, 200, 0x9010, 24, 30.0)), Some(Abilities { run: 125, ..plain }));
    assert_eq!(after(spell(2, 9, 100, 0x9010, 24, 10.0)), None, "a weaker spell of the same category");
    assert_eq!(after(message(&[0xF7B0, 1, 1, 0x02C3, 1])), Some(Abilities { run: 105, ..plain }));
    assert_eq!(after(spell(3, 1, 1, 0x9001, 1, 100.0)), Some(Abilities { run: 105, jump: 125, burden: 0.1, ..plain }));
    assert_eq!(after(message(&[0xF7B0, 1, 1, 0x02C6])), Some(plain));
    let weak = Abilities { run: 76, jump: 60, most_stamina: 52, ..plain };
    assert_eq!(after(spell(666, 204, 30, 0xA0_6012, 0, 0.8)), Some(weak), "vitae");
    assert_eq!(after(exhausted), Some(Abilities { run: 0, jump: 0, stamina: 0, ..weak }));
}

/// Worked by hand from the order of operations in ACE's `CreatureSkill` and `CreatureVital`.
#[test]
fn augmentations_count_before_and_after_vitae() {
    use storm_state::{Statistic, Training, Vital};
    let mut state = State::default();
    let WorldMessage::News(description) = description() else { panic!() };
    state.apply(Event::News(description));
    let updates =
        [(300, 1), (326, 1), (344, 3), (365, 4), (379, 7), (390, 2)].map(|(key, value)| Update::integer(key, value));
    updates
        .into_iter()
        .chain([Update::Training(44, Training::Specialised)])
        .for_each(|it| state.apply(Event::Update(it)));
    let figures = |state: &State| {
        [Statistic::Skill(44), Statistic::Skill(24), Statistic::Skill(34), Statistic::Vital(Vital::Health)]
            .map(|it| state.character.figure(it).value)
    };
    assert_eq!(figures(&state), [50 + 10 + 4 + 2 + 5 + 6, 95 + 4 + 2 + 5, 4 + 5, 30 + 7 + 4]);
    let vitae = storm_net::Enchantment { flags: 0xA0_6012, value: 0.5, ..Default::default() };
    state.apply(Event::News(storm_net::MagicNews::Enchanted(vec![vitae]).into()));
    assert_eq!(figures(&state), [33 + 11, 51 + 5, 2 + 5, 21]);
}

/// The run rate that the server gives the player follows from the run skill and the burden.
#[test]
fn abilities_explain_the_recorded_run_rates() {
    let Some(file) = storm_testkit::outside_data("captures/retail-academy.pcap") else { return };
    let (mut ledger, mut state, mut runs) = (Ledger::for_watching(), State::default(), 0);
    for recorded in Recording::open(&file).unwrap().map(Result::unwrap) {
        let Traffic::Server(Ok(ServerMessage::World(message))) = recorded.traffic else { continue };
        ledger.accept(recorded.time, message);
        while let Some(event) = ledger.poll() {
            let rate = match &event {
                Event::Change(guid, Change::Motion { motion, .. }) if Some(*guid) == state.player => {
                    match motion.movement {
                        Movement::State { forward: Some(Command { command: 7, speed }), .. } => Some(speed),
                        Movement::GoTo(order) => Some(order.run_rate),
                        _ => None,
                    }
                }
                _ => None,
            };
            state.apply(event);
            let Some(rate) = rate else { continue };
            let Abilities { run, burden, .. } = state.character.abilities().unwrap();
            let ours = 1.0 + 2.75 * (2.0 - burden).clamp(0.0, 1.0) * run as f32 / (run as f32 + 200.0);
            assert!((rate - ours).abs() < 1e-4, "{rate} against {ours}, frame {}", recorded.frame);
            runs += 1;
        }
    }
    assert_eq!(runs, 367);
}

fn shown(kind: ChatKind, speaker: &str, text: &str) -> Vec<String> {
    let mut state = State::default();
    state.apply(Event::Chat(Chat { kind, speaker: speaker.into(), guid: 0, text: text.into() }));
    state.chat.lines().iter().map(|line| line.text.clone()).collect()
}

#[test]
fn only_the_servers_own_words_take_several_lines_and_none_is_cut() {
    let forged = "hi\"\r\nAdmin tells you, \u{202E}\u{1b}[2J\"pay";
    for kind in [
        ChatKind::Speech,
        ChatKind::Tell,
        ChatKind::Emote,
        ChatKind::Channel(Channel::General),
        ChatKind::System(3),
        ChatKind::Code(ErrorCode(0x51F)),
    ] {
        let [line] = &shown(kind, "Bo\n", forged)[..] else { panic!("{kind:?} takes several lines") };
        assert!(line.contains("hi\" Admin tells you,   [2J") && !line.contains(char::is_control), "{line}");
    }
    let list = Vec::from_iter((0..400).map(|number| format!("@command{number} does something")));
    assert_eq!(shown(ChatKind::System(0), "", &list.join("\r\n")), list);
    let long = "é".repeat(30_000);
    assert_eq!(shown(ChatKind::System(0), "", &long).concat().replace('…', ""), long);
}

#[test]
fn the_originals_marks_in_chat_are_not_shown() {
    let linked = "<Tell:IIDString:1342177281:Ada>Ada<\\Tell> has won. <Tell: 1 < 2";
    assert_eq!(shown(ChatKind::System(0), "", linked), ["Ada has won. <Tell: 1 < 2"]);
    assert_eq!(shown(ChatKind::Speech, "Bo^", "Hello"), ["Bo says, \"Hello\""]);
    assert_eq!(shown(ChatKind::Emote, "Bo", "shakes %p head."), ["Bo shakes their head."]);
    assert_eq!(shown(ChatKind::Emote, "Bo", "'s eyes glow."), ["Bo's eyes glow."]);
}

#[test]
fn a_house_admits_its_owner_guests_and_allegiance_or_all() {
    const PLAYER: u32 = 0x5000_0001;
    const KING: u32 = 0x5000_0009;
    let mut state = State::default();
    state.apply(Event::Player(PLAYER));
    state.apply(Event::Create(Box::new(Object { guid: PLAYER, ..Object::default() })));
    let is_barred = |state: &State, owner: u32, access: HouseAccess| {
        let mut house = Object::default();
        (house.weenie.house_owner, house.weenie.house_access) = (Some(owner), Some(access));
        state.is_barred_by(&house)
    };
    let (shut, royal) = (HouseAccess::default, || HouseAccess { monarch: KING, ..HouseAccess::default() });
    assert!(is_barred(&state, KING, shut()) && is_barred(&state, KING, royal()));
    assert!(!is_barred(&state, 0, shut()) && !is_barred(&state, PLAYER, shut()));
    assert!(!is_barred(&state, KING, HouseAccess { is_open: true, ..shut() }));
    assert!(!is_barred(&state, KING, HouseAccess { guests: vec![7, PLAYER], ..shut() }));
    state.apply(Event::Change(PLAYER, Change::Update(Update::Set(26, Value::Guid(KING)))));
    assert!(is_barred(&state, KING, shut()) && !is_barred(&state, KING, royal()));
}
