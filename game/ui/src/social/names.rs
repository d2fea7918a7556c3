//! The two lists of names: friends, and those who are not heard.

use egui::Ui;
use storm_state::{SocialAction, Squelch, Switch};

use super::{ROW_HEIGHT, Table, ask_name, person};
use crate::theme::{BETTER, FADED, PARCHMENT};
use crate::widgets::{aside, list};

const HINT: &str = "A player's name";

pub(super) fn friends(ui: &mut Ui, typed: &mut String, table: &mut Table<'_>) {
    if let Some(name) = ask_name(ui, typed, [HINT, "Add friend"], table.selected().map(|it| it.1)) {
        table.send(SocialAction::AddFriend(name));
    }
    table.switch(ui, Switch::AppearOffline, "Appear offline");
    let mut friends = Vec::from_iter(&table.state.company.friends);
    friends.sort_by_key(|friend| !friend.is_online);
    if friends.is_empty() {
        aside(ui, "You are told when a friend logs in or off.");
    }
    list(ui, "friends", ROW_HEIGHT, &friends, |ui, rect, friend| {
        let (remark, colour) = if friend.is_online { ("online", BETTER) } else { ("offline", FADED) };
        if person(ui, rect, [&friend.name, remark], colour, Some("Remove")) {
            table.send(SocialAction::RemoveFriend(friend.guid));
        }
    });
}

pub(super) fn squelches(ui: &mut Ui, typed: &mut String, table: &mut Table<'_>) {
    if let Some(name) = ask_name(ui, typed, [HINT, "Silence"], table.selected().map(|it| it.1)) {
        table.send(SocialAction::Squelch { is_on: true, guid: 0, name, chat_type: Squelch::ALL });
    }
    aside(ui, "You do not hear those on this list.");
    list(ui, "squelches", ROW_HEIGHT, &table.state.company.squelches, |ui, rect, it| {
        if person(ui, rect, [&it.name, if it.whole_account { "account" } else { "character" }], PARCHMENT, Some("Hear"))
        {
            let name = it.name.clone();
            table.send(match it.whole_account {
                true => SocialAction::SquelchAccount { is_on: false, name },
                false => SocialAction::Squelch { is_on: false, guid: it.guid, name, chat_type: Squelch::ALL },
            });
        }
    });
}
