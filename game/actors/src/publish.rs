//! The part of an actor's frame that touches what is shared, and so runs for one actor at a time.

mod emitters;
mod entity;
mod hooks;

use std::task::Poll;

use storm_physics::Role;

use crate::actor::{Actor, Origin};
use crate::shared::Shared;

impl Actor {
    /// Says whether it has anything left to do.
    pub(crate) fn publish(&mut self, is_veiled: bool, shared: &mut Shared<'_>) -> bool {
        if let Some(Poll::Ready(records)) = self.coming_records.as_ref().map(|pending| shared.loader.records(pending)) {
            self.coming_records = None;
            self.presence.forget_entity();
            shared.loader.discard(self.take_records(records));
        }
        self.take_cues(shared);
        if self.coming_records.is_none() && std::mem::take(&mut self.needs_records) {
            self.coming_records =
                Some(shared.loader.request_records(&self.facts, matches!(self.origin, Origin::Static { .. })));
        }
        let scale = self.scale.at(shared.now);
        if std::mem::replace(&mut self.facts.scale, scale) != scale && !self.scale.is_running(shared.now) {
            self.fit_body();
        }
        let changes = self.trajectory.take_changes();
        self.update_entity(changes.shown, is_veiled, shared.live);
        let has_more = self.update_obstacle(changes.body, shared) | self.carry_emitters(shared);
        self.presence.is_only_moving = !has_more && self.is_plain_creature(shared.now);
        has_more || self.is_busy(shared.now)
    }

    /// Whether it depends on no other, carries nothing and waits for nothing.
    fn is_plain_creature(&self, now: f64) -> bool {
        (self.origin == Origin::Event && self.is_free() && self.role() != Role::Thing)
            && (self.errand.is_none() && self.stick.is_none() && self.emitters.is_empty())
            && (self.coming_records.is_none() && !self.needs_records && !self.scale.is_running(now))
    }

    /// The entity of one that is replaced stays until its successor has loaded, so that nothing blinks.
    pub(crate) fn depart(self, is_replaced: bool, shared: &mut Shared<'_>) {
        if !is_replaced {
            shared.live.remove(self.guid);
        }
        shared.space.remove_obstacle(self.guid);
        self.emitters.iter().for_each(|&(_, slot)| shared.effects.end(slot, shared.live));
        shared.loader.discard(self.records);
    }
}
