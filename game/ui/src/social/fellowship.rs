//! Founding a fellowship, and its members with their vitals.

use egui::{Align2, Rect, Sense, Ui};
use storm_state::{Fellow, Fellowship, FellowshipAction, Switch, Wish};

use super::{Table, ask_name};
use crate::theme::{BODY, FADED, GOLD, PARCHMENT, SMALL};
use crate::vitals::COLOURS;
use crate::widgets::{aside, columns, fitted, gauge, heading, list, menu_of, named};

const ROW_HEIGHT: f32 = 38.0;

fn found(ui: &mut Ui, typed: &mut String, table: &mut Table<'_>) {
    aside(ui, "You are in no fellowship. Found one, or ask another player to recruit you.");
    if let Some(name) = ask_name(ui, typed, ["The fellowship's name", "Found"], None) {
        table.send(FellowshipAction::Found {
            name,
            shares_experience: table.state.options.has(Switch::ShareExperience),
        });
    }
    table.switch(ui, Switch::ShareExperience, "Share experience");
    table.switch(ui, Switch::ShareLoot, "Share loot");
    table.switch(ui, Switch::AcceptFellowships, "Accept invitations without asking");
    table.switch(ui, Switch::IgnoreFellowshipRequests, "Ignore invitations");
}

pub(super) fn show(ui: &mut Ui, typed: &mut String, table: &mut Table<'_>) {
    let Some(fellowship) = &table.state.company.fellowship else { return found(ui, typed, table) };
    let leads = table.state.player == Some(fellowship.leader);
    heading(ui, &fellowship.name);
    aside(
        ui,
        match (fellowship.shares_experience, fellowship.shares_evenly) {
            (false, _) => "Experience is not shared.",
            (true, true) => "Experience is shared evenly.",
            (true, false) => "Experience is shared by level.",
        },
    );
    ui.horizontal(|ui| {
        for (words, disbands) in [("Leave", false), ("Disband", true)] {
            if (leads || !disbands) && ui.button(words).clicked() {
                table.send(FellowshipAction::Leave { disbands });
            }
        }
        let mut is_open = fellowship.is_open;
        if leads && ui.checkbox(&mut is_open, "All may recruit").changed() {
            table.send(FellowshipAction::SetOpen(is_open));
        }
    });
    let stranger = table.selected().filter(|it| table.state.company.fellow(it.0).is_none());
    if (leads || fellowship.is_open)
        && let Some(guid) = table.button_for(ui, "Recruit", stranger)
    {
        table.send(FellowshipAction::Recruit(guid));
    }
    list(ui, "fellows", ROW_HEIGHT, &fellowship.fellows, |ui, rect, fellow| row(ui, rect, fellow, fellowship, table));
}

fn row(ui: &mut Ui, rect: Rect, fellow: &Fellow, fellowship: &Fellowship, table: &mut Table<'_>) {
    let (state, (top, bars)) = (table.state, rect.split_top_bottom_at_y(rect.top() + 19.0));
    let rank = format!("{}level {}", if fellow.guid == fellowship.leader { "leader, " } else { "" }, fellow.level);
    let right = fitted(ui, top, Align2::RIGHT_CENTER, rank, SMALL, FADED);
    let colour = if state.selection == Some(fellow.guid) { GOLD } else { PARCHMENT };
    fitted(ui, top.with_max_x(right.left() - 4.0), Align2::LEFT_CENTER, &fellow.name, BODY, colour);
    for (index, bar) in columns(bars.with_max_y(bars.bottom() - 3.0), [1.0; 3]).into_iter().enumerate() {
        let (now, most) = (fellow.current[index], fellow.most[index]);
        let own = ui.new_child(egui::UiBuilder::new().id_salt((fellow.guid, index)).max_rect(bar));
        gauge(&own, bar, "", format_args!("{now} / {most}"), now as f32 / most as f32, COLOURS[index]);
    }
    let response = ui.interact(rect, ui.id().with(fellow.guid), Sense::CLICK);
    named(&response, || format!("Fellow: {}", fellow.name));
    if response.clicked() && state.weenie(fellow.guid).is_some() {
        table.actions.push(Wish::Select(Some(fellow.guid)).into());
    }
    if state.player == Some(fellowship.leader) && fellow.guid != fellowship.leader {
        menu_of(&response, |ui| {
            if ui.button("Make leader").clicked() {
                table.send(FellowshipAction::MakeLeader(fellow.guid));
            }
            if ui.button("Dismiss").clicked() {
                table.send(FellowshipAction::Dismiss(fellow.guid));
            }
        });
    }
}
