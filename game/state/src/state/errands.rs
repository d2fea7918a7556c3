//! Requests about items go one at a time: each waits for the answer to the last, or for its time to run out.

use std::collections::VecDeque;
use std::time::Duration;

use storm_net::{Action, ItemAction};

use crate::deed::Deed;

/// For an answer that takes no walking.
const PATIENCE: Duration = Duration::from_secs(6);
/// ACE gives a walk 15 s.
const PATIENCE_FOR_A_WALK: Duration = Duration::from_secs(20);
/// ACE answers while the player stoops, and refuses more until it stands again.
const STRAIGHTENING: Duration = Duration::from_millis(800);

/// One request of a deed.
pub(super) struct Step {
    pub(super) action: Action,
    /// Whether the player walks and stoops for it.
    pub(super) is_afield: bool,
}

struct Pending {
    /// `None` if it ends with the end of a use.
    item: Option<u32>,
    deadline: Duration,
    is_afield: bool,
}

#[derive(Default)]
pub(super) struct Errands {
    /// Each is planned when its turn comes, from what is true by then.
    pub(super) deeds: VecDeque<Deed>,
    /// The rest of the deed under way.
    pub(super) steps: VecDeque<Step>,
    /// The guid of what is to be used as soon as the player stands again.
    pub(super) next_use: Option<u32>,
    pending: Option<Pending>,
    has_stooped: bool,
    rests_until: Duration,
}

impl Step {
    /// What the answer will name.
    fn item(&self) -> Option<u32> {
        let Action::Item(action) = &self.action else { return None };
        match *action {
            ItemAction::Move { item, .. }
            | ItemAction::Wear { item, .. }
            | ItemAction::Give { item, .. }
            | ItemAction::Drop(item) => Some(item),
            ItemAction::Merge { from: stack, .. }
            | ItemAction::Split { stack, .. }
            | ItemAction::DropPart { stack, .. } => Some(stack),
            _ => None,
        }
    }
}

impl Errands {
    pub(super) fn is_busy(&self) -> bool {
        self.pending.is_some() || !self.steps.is_empty() || !self.deeds.is_empty()
    }

    pub(super) fn awaited_item(&self) -> Option<u32> {
        self.pending.as_ref()?.item
    }

    /// Whether the next step may be sent. `rests` is whether the other end needs time between them.
    pub(super) fn is_ready(&mut self, now: Duration, rests: bool) -> bool {
        if std::mem::take(&mut self.has_stooped) && rests {
            self.rests_until = now + STRAIGHTENING;
        }
        self.pending.is_none() && now >= self.rests_until
    }

    pub(super) fn is_resting(&self, now: Duration) -> bool {
        self.has_stooped || now < self.rests_until
    }

    pub(super) fn start(&mut self, step: &Step, now: Duration) {
        let deadline = now + if step.is_afield { PATIENCE_FOR_A_WALK } else { PATIENCE };
        self.pending = Some(Pending { item: step.item(), deadline, is_afield: step.is_afield });
    }

    /// The server has said what became of an item.
    pub(super) fn answer(&mut self, item: u32) {
        if let Some(done) = self.pending.take_if(|pending| pending.item == Some(item)) {
            self.has_stooped = done.is_afield;
        }
    }

    pub(super) fn end_use(&mut self) {
        self.pending.take_if(|pending| pending.item.is_none());
    }

    /// What was to follow may have counted on this, so none of it is done.
    pub(super) fn fail(&mut self) {
        (self.pending, self.next_use) = (None, None);
        self.steps.clear();
        self.deeds.clear();
    }

    pub(super) fn is_overdue(&self, now: Duration) -> bool {
        self.pending.as_ref().is_some_and(|pending| now >= pending.deadline)
    }
}
