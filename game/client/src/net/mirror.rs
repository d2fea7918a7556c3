//! Keeps the live entities in step with the objects of a server or a recording.

use rustc_hash::FxHashMap;
use storm_geometry::Landblock;
use storm_life::{Event, Life};
use storm_net::{Change, Object};

use super::translate;

/// A server shows the next landblock's objects, and sends no word when it forgets one. One ring more is safe.
const KEPT_RINGS: u32 = 2;

#[derive(Clone, Copy)]
enum Whereabouts {
    In(Landblock),
    HeldBy(u32),
    /// In a pack or a chest.
    Stowed,
}

#[derive(Default)]
pub(super) struct Mirror {
    known: FxHashMap<u32, Whereabouts>,
    centre: Option<Landblock>,
    /// The player's guid, once it is known.
    pub(super) player: Option<u32>,
}

impl Mirror {
    pub(super) fn create(&mut self, object: &Object, life: &mut Life) {
        let is_known = self.known.contains_key(&object.guid) && !object.rebuild;
        let events = if is_known { translate::merge(object) } else { translate::creation(object) };
        events.into_iter().for_each(|event| self.apply(object.guid, event, life));
        // What a holder lists may have been created before it, with no word of being held.
        for held in &object.physics.children {
            if matches!(self.known.get(&held.guid), Some(Whereabouts::Stowed)) {
                let holder =
                    storm_life::Holder { guid: object.guid, location: held.location, placement: held.location };
                self.apply(held.guid, Event::Attach(holder), life);
            }
        }
    }

    /// Hands back the journeys and turns that are meant for the player, whose body is the game's to move.
    pub(super) fn change(&mut self, guid: u32, change: &Change, life: &mut Life, mut for_player: impl FnMut(&Event)) {
        for event in translate::change(change) {
            if self.player == Some(guid) {
                for_player(&event);
            }
            if self.known.contains_key(&guid) {
                self.apply(guid, event, life);
            }
        }
    }

    fn apply(&mut self, guid: u32, event: Event, life: &mut Life) {
        let whereabouts = match &event {
            Event::Create(new) => {
                let held = new.holder.map(|holder| Whereabouts::HeldBy(holder.guid));
                Some(
                    held.or(new.place.map(|place| Whereabouts::In(place.cell.landblock())))
                        .unwrap_or(Whereabouts::Stowed),
                )
            }
            Event::Move { place, .. } => Some(Whereabouts::In(place.cell.landblock())),
            Event::Attach(holder) => Some(Whereabouts::HeldBy(holder.guid)),
            Event::Detach => Some(Whereabouts::Stowed),
            Event::Remove => self.known.remove(&guid).and(None),
            _ => None,
        };
        self.known.extend(whereabouts.map(|whereabouts| (guid, whereabouts)));
        life.apply(guid, event);
    }

    /// Forgets what the player has left far behind, and whatever that held. Quiet objects stay.
    pub(super) fn follow(&mut self, centre: Landblock, life: &mut Life) {
        if self.centre.replace(centre) == Some(centre) {
            return;
        }
        let is_far = |guid: u32| {
            self.player != Some(guid)
                && matches!(self.known.get(&guid), Some(Whereabouts::In(there)) if there.rings_from(centre) > KEPT_RINGS)
        };
        let goes = |(&guid, whereabouts): (&u32, &Whereabouts)| match *whereabouts {
            Whereabouts::HeldBy(holder) => is_far(holder).then_some(guid),
            _ => is_far(guid).then_some(guid),
        };
        let gone: Vec<u32> = self.known.iter().filter_map(goes).collect();
        gone.into_iter().for_each(|guid| self.apply(guid, Event::Remove, life));
    }

    pub(super) fn clear(&mut self, life: &mut Life) {
        std::mem::take(self).known.into_keys().for_each(|guid| life.apply(guid, Event::Remove));
    }
}
