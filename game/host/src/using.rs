//! Using and handling things. As on a server, a player who is too far is sent there first.

use storm_net::{Action, ChatKind, ErrorCode, ItemAction, ItemNews, TradeAction, WorldMessage};

use crate::messages::{SAME_STANCE, face, moves, run_up_to, said};
use crate::task::{Hint, RUMOURS, Task};
use crate::{
    BOOK, CAPTAIN, CHEST, FIRST_DOOR, FIRST_PERSON, FIRST_PORTAL, Host, LIFESTONE, MERCHANT, PLAYER, SIGN, Sightings,
    between,
};

/// Things can be used from this many metres.
const REACH: f32 = 4.0;
/// A player is sent to within so many metres of a thing, which leaves room for not knowing just where that is.
const STOPPING_GAP: f32 = 2.5;
/// A chest or corpse shuts when the player is this far.
const PARTING: f32 = 7.0;
/// Seconds that a door stays open for the player, which is a server's default.
const OPEN_FOR_PLAYER: f32 = 30.0;
/// A use is given up after so many seconds that bring the player no nearer by [`PROGRESS`].
const PATIENCE: f32 = 3.0;
const PROGRESS: f32 = 0.2;

/// An action that is waiting for the player to get there.
pub(crate) struct Approach {
    guid: u32,
    action: Action,
    /// The least distance so far, and the seconds since; `None` until the player has been sent.
    nearest: Option<(f32, f32)>,
}

/// The guids that an action is about, the item first.
fn concerns(action: &Action) -> [u32; 2] {
    match *action {
        Action::Use(guid) | Action::Trade(TradeAction::Open(guid)) => [guid, PLAYER],
        Action::Item(
            ItemAction::Wear { item, .. } | ItemAction::Drop(item) | ItemAction::DropPart { stack: item, .. },
        ) => [item, PLAYER],
        Action::Item(
            ItemAction::Move { item, container: other, .. }
            | ItemAction::Split { stack: item, container: other, .. }
            | ItemAction::Merge { from: item, to: other, .. }
            | ItemAction::Give { item, receiver: other, .. }
            | ItemAction::UseOn { item, target: other },
        ) => [item, other],
        _ => [PLAYER; 2],
    }
}

impl Host {
    pub(crate) fn set_out(&mut self, action: Action) {
        if !self.is_alive() {
            return self.end(&action, Err(ErrorCode::BUSY), true);
        }
        let is_at_hand = |root: u32| root == PLAYER || Some(root) == self.open;
        match concerns(&action).map(|guid| self.root(guid)).into_iter().find(|&root| !is_at_hand(root)) {
            None => self.carry_out(&action),
            Some(guid) => {
                // The walk to something else must end even if this is within reach.
                let is_walking = self.approach.as_ref().is_some_and(|it| it.nearest.is_some());
                self.messages.extend(is_walking.then(|| moves(PLAYER, face(SAME_STANCE, guid))));
                self.turn_back();
                self.approach = Some(Approach { guid, action, nearest: None });
            }
        }
    }

    /// The client waits for an answer about an item, and for none to a use.
    pub(crate) fn turn_back(&mut self) {
        if let Some(Approach { action: action @ Action::Item(_), .. }) = self.approach.take() {
            self.messages
                .push_back(ItemNews::Refused { item: concerns(&action)[0], error: ErrorCode::CANCELLED }.into());
        }
    }

    pub(crate) fn approach(&mut self, dt: f32, sightings: &Sightings<'_>) {
        if self
            .open
            .is_some_and(|open| (sightings.of)(open).is_none_or(|it| between(sightings.viewer, it).mag() > PARTING))
        {
            self.close_container();
        }
        let Some(Approach { guid, action, nearest }) = self.approach.take() else { return };
        let Some(there) = (sightings.of)(guid) else { return self.end(&action, Err(ErrorCode::GONE), true) };
        let distance = between(sightings.viewer, there).mag();
        if distance <= REACH {
            let outcome = self.perform(&action);
            return self.end(&action, outcome, true);
        }
        self.messages.extend(nearest.is_none().then(|| moves(PLAYER, run_up_to(guid, there, STOPPING_GAP))));
        match nearest.filter(|&(least, _)| distance > least - PROGRESS).unwrap_or((distance, 0.0)) {
            (_, since) if since >= PATIENCE + self.lag => self.end(&action, Err(ErrorCode::UNREACHABLE), true),
            (least, since) => self.approach = Some(Approach { guid, action, nearest: Some((least, since + dt)) }),
        }
    }

    fn carry_out(&mut self, action: &Action) {
        let outcome = self.perform(action);
        let is_use = matches!(
            action,
            Action::Use(_) | Action::Item(ItemAction::UseOn { .. } | ItemAction::Buy { .. } | ItemAction::Sell { .. })
        );
        self.end(action, outcome, is_use);
    }

    fn end(&mut self, action: &Action, outcome: Result<(), ErrorCode>, ends_use: bool) {
        let mut error = outcome.err().unwrap_or_default();
        if outcome.is_err() && matches!(action, Action::Item(_)) {
            self.messages
                .push_back(ItemNews::Refused { item: concerns(action)[0], error: std::mem::take(&mut error) }.into());
        }
        self.tally();
        self.heart().inspect(|_| self.hint(Hint::Heart));
        self.messages.extend(ends_use.then_some(WorldMessage::UseDone(error)));
        // As on ACE, the wares come after the end of the use.
        if outcome.is_ok() && *action == Action::Use(MERCHANT) {
            self.show_stock();
        }
    }

    fn perform(&mut self, action: &Action) -> Result<(), ErrorCode> {
        match *action {
            Action::Item(ref action) => return self.handle(action),
            Action::Use(guid) if self.items.contains_key(&guid) => return self.use_item(guid),
            Action::Use(guid @ (SIGN | BOOK)) => self.open_book(guid),
            Action::Use(CAPTAIN) => self.talk_to_captain(),
            Action::Use(LIFESTONE) => self.touch_lifestone(),
            Action::Use(guid) if self.open == Some(guid) => self.close_container(),
            Action::Use(guid) if guid == CHEST || self.corpses.contains_key(&guid) => {
                self.close_container();
                self.open = Some(guid);
                self.show_contents(guid);
            }
            Action::Use(guid) => self.use_in_town(guid),
            Action::Trade(ref action) => self.trade(action.clone()),
            _ => {}
        }
        Ok(())
    }

    fn use_in_town(&mut self, guid: u32) {
        let [door, portal, person] =
            [FIRST_DOOR, FIRST_PORTAL, FIRST_PERSON].map(|first| guid.wrapping_sub(first) as usize);
        if let Some(portal) = self.population.portals.get(portal) {
            self.send_player_to(portal.destination);
        } else if let Some(speaker) = self.population.townsfolk.get(person) {
            let words = if self.task == Task::Given { RUMOURS[person % RUMOURS.len()] } else { "Good day to you." };
            self.messages.push_back(WorldMessage::Chat(said(ChatKind::Tell, &speaker.name, words)));
        } else if let Some(state) = self.doors.get(door).filter(|door| !door.is_swinging()) {
            if state.is_open() { self.shut(door) } else { self.hold_open(door, OPEN_FOR_PLAYER) }
        }
    }
}
