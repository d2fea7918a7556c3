//! Lines that are typed into the chat.

use storm_geometry::behaviour;
use storm_net::*;
use storm_state::{Deed, Wish};

use crate::puppet::Puppet;
use crate::stage::FRAME;

fn sent(it: &mut Puppet, line: &str) -> Vec<Action> {
    it.client.say(line);
    it.run(FRAME);
    it.actions()
}

#[test]
fn commands_become_their_own_messages_however_they_are_typed() {
    let it = &mut Puppet::new();
    it.add(9, "+Bo Peep", behaviour::PLAYER, [0.0, 3.0]);
    it.run(FRAME);
    let tell = |text: &str| Action::Tell { to: "Bo".into(), text: text.into() };
    let squelch = SocialAction::Squelch { is_on: true, guid: 0, name: "Bo Peep".into(), chat_type: 3 };
    let cases: [(&str, Action); 14] = [
        (" /LifeStone ", Recall::Lifestone.into()),
        ("@house   RECALL", Recall::House.into()),
        ("/a  Hello  there", ChatAction::Say { channel: Channel::Allegiance, text: "Hello  there".into() }.into()),
        ("/tell Bo, one", tell("one")),
        ("/rt two", tell("two")),
        ("/age", CharacterAction::AskAge(String::new()).into()),
        ("/allegiance boot -account Bo", AllegianceAction::Boot { name: "Bo".into(), whole_account: true }.into()),
        ("/motd set Be kind", AllegianceAction::SetMessage("Be kind".into()).into()),
        ("/squelch -tell Bo Peep", squelch.into()),
        ("/friends add Bo", SocialAction::AddFriend("Bo".into()).into()),
        ("/recruit bo peep", FellowshipAction::Recruit(9).into()),
        ("/leave Trade", OptionAction::Set { switch: Switch::HearTrade, is_on: false }.into()),
        ("/acehelp x", Action::Talk("@acehelp x".into())),
        ("2 *3* 4", Action::Talk("2 *3* 4".into())),
    ];
    for (line, action) in cases {
        assert_eq!(sent(it, line), [action], "{line}");
    }
    for (line, words) in [
        ("/permit", "Write it so: /permit add NAME, /permit remove NAME"),
        ("/recruit Cy", "There is no player nearby called Cy."),
        ("/join cooks", "Choose one of: allegiance, general, trade, lfg, roleplay, society."),
        ("/r hello", "Nobody has told you anything yet."),
    ] {
        assert_eq!((sent(it, line), it.client.last_line()), (vec![], words));
    }
    assert_eq!(sent(it, "/die"), [], "it asks first");
    it.client.game.grant(Wish::Do(Deed::Confirm(true)));
    assert_eq!(it.actions(), [CharacterAction::Die.into()]);
}

#[test]
fn an_emote_is_a_gesture_or_a_lasting_motion() {
    let it = &mut Puppet::new();
    let [Action::Chat(ChatAction::Pose(pose)), Action::Talk(words), Action::Move { motion, .. }] =
        &sent(it, "Hello *Waves*")[..]
    else {
        panic!("no wave")
    };
    let wave = Gesture { command: 0x87, counter: 0x8001, speed: 1.0 };
    assert_eq!((pose.as_str(), words.as_str(), &motion.gestures[..]), ("waves.", "Hello", &[wave][..]));
    let [_, Action::Move { motion, .. }] = &sent(it, "*sit*")[..] else { panic!("no sitting") };
    assert_eq!((motion.forward.command, motion.gestures.len()), (Some(0x4300_013D), 0));
    it.run(1.0);
    assert_eq!(it.actions(), [], "a further report would make it stand up");
}

#[test]
fn the_chat_is_added_to_a_text_file_until_that_is_stopped() {
    let (it, folder) = (&mut Puppet::new(), tempfile::tempdir().unwrap());
    let (precious, log) = (folder.path().join("portal.dat"), folder.path().join("portal.dat.txt"));
    [&precious, &log].into_iter().for_each(|path| std::fs::write(path, "old\n").unwrap());
    let hear = |it: &mut Puppet, text: &str| {
        it.hear(Event::Chat(Chat { kind: ChatKind::Speech, speaker: "Bo".into(), guid: 9, text: text.into() }));
        it.run(FRAME);
    };
    hear(it, "before");
    sent(it, &format!("/log \"{}\"", precious.display()));
    hear(it, "one\nline");
    sent(it, "/log");
    hear(it, "after");
    let text = std::fs::read_to_string(log).unwrap();
    let ["old", _, heard] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert_eq!(
        (&heard[19..], std::fs::read_to_string(&precious).unwrap().as_str()),
        (" Bo says, \"one line\"", "old\n")
    );
    sent(it, &format!("/log {}/chat", precious.display()));
    assert!(it.client.last_line().starts_with("Cannot write "));
}
