//! The player's monarch, patron and vassals.

use egui::Ui;
use storm_state::{AllegianceAction, Member, Switch, grouped};

use super::{ROW_HEIGHT, Table, person};
use crate::theme::{FADED, PARCHMENT};
use crate::widgets::{aside, heading, list};

pub(super) fn show(ui: &mut Ui, breaking: &mut Option<u32>, table: &mut Table<'_>) {
    let (company, own) = (&table.state.company, table.state.player.unwrap_or(0));
    let (allegiance, patron) = (&company.allegiance, company.allegiance.patron_of(own));
    if allegiance.members.is_empty() {
        aside(ui, "You are in no allegiance. Select a player to swear to.");
    } else {
        heading(ui, if allegiance.name.is_empty() { "Your allegiance" } else { &allegiance.name });
        let (size, followers) = (grouped(allegiance.size), grouped(allegiance.followers));
        aside(ui, &format!("Members: {size}. Your followers: {followers}. Your rank: {}.", company.rank));
    }
    if patron.is_none()
        && let Some(guid) = table.button_for(ui, "Swear to", table.selected())
    {
        table.send(AllegianceAction::Swear(guid));
    }
    table.switch(ui, Switch::IgnoreAllegianceRequests, "Ignore those who would swear to you");

    let is_above_patron = |it: &&Member| it.guid != own && patron.is_none_or(|patron| patron.guid != it.guid);
    let monarch = allegiance.members.first().filter(is_above_patron).map(|it| ("monarch", it, false));
    let vassals = allegiance.vassals_of(own).map(|it| ("vassal", it, true));
    let rows = Vec::from_iter(monarch.into_iter().chain(patron.map(|it| ("patron", it, true))).chain(vassals));
    list(ui, "members", ROW_HEIGHT, &rows, |ui, rect, &(tie, member, can_break)| {
        let remark = format!("{tie}, level {}{}", member.level, if member.is_online { "" } else { ", away" });
        let (is_sure, colour) = (*breaking == Some(member.guid), if member.is_online { PARCHMENT } else { FADED });
        if person(
            ui,
            rect,
            [&member.name, &remark],
            colour,
            can_break.then_some(if is_sure { "Really?" } else { "Break" }),
        ) {
            *breaking = (!is_sure).then_some(member.guid);
            if is_sure {
                table.send(AllegianceAction::Break(member.guid));
            }
        }
    });
}
