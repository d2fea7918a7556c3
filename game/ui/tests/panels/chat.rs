//! The chat's tabs, its scrolling and what is typed into it.

use egui::{Key, OutputCommand};
use storm_net::{Chat, ChatKind, Event, Phase};
use storm_settings::KeyAction;
use storm_state::Wish;

use crate::player::Player;

fn says(kind: ChatKind, text: &str) -> Event {
    Event::Chat(Chat { kind, speaker: "Ada".into(), guid: 0x5000_0009, text: text.into() })
}

#[test]
fn tabs_sort_lines_and_a_tell_is_copied_and_answered() {
    let mut player = Player::online(Phase::Playing);
    [says(ChatKind::Speech, "aloud"), says(ChatKind::Tell, "psst")].into_iter().for_each(|line| player.hear(line));
    player.hover("Speak");
    player.click("Tells");
    assert!(player.sees("psst") && !player.sees("aloud"));
    let line = r#"Ada tells you, "psst""#;
    player.0.ctx.on_end_pass(
        "note what is copied",
        std::sync::Arc::new(|ui| {
            if let Some(OutputCommand::CopyText(text)) = ui.output(|output| output.commands.first().cloned()) {
                ui.data_mut(|data| data.insert_temp(egui::Id::NULL, text));
            }
        }),
    );
    player.choose(line, "Copy this line");
    assert_eq!(player.0.ctx.data(|data| data.get_temp::<String>(egui::Id::NULL)).as_deref(), Some(line));
    player.choose(line, "Reply to Ada");
    player.type_in("yes");
    player.hit(Key::Enter);
    player.has_asked(&[Wish::Say("/tell Ada, yes".into()).into()]);
}

#[test]
fn up_and_down_go_through_what_was_typed_and_back_to_the_draft() {
    let mut player = Player::online(Phase::Playing);
    let (up, down) = (Key::ArrowUp, Key::ArrowDown);
    for (typed, keys, said) in
        [("one", &[][..], "one"), ("two", &[], "two"), ("x", &[up, up, up], "one"), ("draft", &[up, down], "draft")]
    {
        player.press(KeyAction::Chat);
        player.type_in(typed);
        keys.iter().chain(&[Key::Enter]).for_each(|&key| player.hit(key));
        player.has_asked(&[Wish::Say(said.into()).into()]);
    }
}

#[test]
fn scrolling_back_holds_still_as_lines_come_and_old_lines_leave_the_screen_but_not_the_log() {
    let mut player = Player::online(Phase::Playing);
    (0..1990).for_each(|number| player.game().state.chat.note(format_args!("line {number}.")));
    player.hover("Speak");
    assert!(player.sees("line 1989.") && !player.sees("line 1970."));
    player.scroll(300.0);
    let before = player.rect("line 1970.");
    (1990..2100).for_each(|number| player.game().state.chat.note(format_args!("line {number}.")));
    player.settle();
    assert_eq!(player.rect("line 1970."), before);
    player.drag_to("Scroll the chat", player.rect("Scroll the chat").center_top());
    assert!(player.sees("line 100."));
    player.drag("Scroll the chat", "Speak");
    assert!(player.sees("line 2099."));

    player.hover("Menu");
    player.0.input_mut().time = Some(100.0);
    player.settle();
    assert!(!player.sees("line "));
    player.hover("Speak");
    assert!(player.sees("line 2099."));
}
