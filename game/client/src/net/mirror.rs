//! Keeps the live entities in step with the objects of a server or a recording.

use std::time::Duration;

use rustc_hash::FxHashMap;
use storm_geometry::Landblock;
use storm_life::{Event, Holder, Life};
use storm_net::{Change, Object};

use super::translate;

/// A server shows the next landblock's objects, and sends no word when it forgets one. One ring more is safe.
const KEPT_RINGS: u32 = 2;
/// For 25 s after an object has left the player's view, ACE takes it as known and would not describe it again.
const KEPT_WHILE_FAR: Duration = Duration::from_secs(26);
const SWEEP_PERIOD: Duration = Duration::from_secs(1);
/// A longer chain of holders and containers, or a ring of them, is nowhere.
const MOST_OWNERS: usize = 4;

#[derive(Clone, Copy)]
enum Whereabouts {
    /// Or last seen there, if it has been picked up.
    In(Landblock),
    /// Held or worn by this object, or inside it.
    With(u32),
    Unknown,
}

struct Known {
    whereabouts: Whereabouts,
    is_in_scene: bool,
    /// Its Setup and its class: a description with others is of another object.
    make: (Option<u32>, u32),
    /// The pose in which it would be held.
    placement: u32,
}

#[derive(Default)]
pub(super) struct Mirror {
    known: FxHashMap<u32, Known>,
    far_since: FxHashMap<u32, Duration>,
    /// When and round where the far ones were last looked for.
    swept: Option<(Duration, Landblock)>,
    /// The player's guid, once it is known.
    pub(super) player: Option<u32>,
}

impl Mirror {
    pub(super) fn create(&mut self, object: &Object, life: &mut Life) {
        let (physics, weenie) = (&object.physics, &object.weenie);
        let owner = physics.parent.map(|parent| parent.guid).or(weenie.wielder).or(weenie.container);
        let landblock = physics.location.map(|location| location.position.cell.landblock());
        let whereabouts = match (owner, landblock) {
            (_, Some(landblock)) if physics.parent.is_none() => Whereabouts::In(landblock),
            _ => owner.map_or(Whereabouts::Unknown, Whereabouts::With),
        };
        let (make, placement) = ((physics.setup, weenie.class), translate::placement(object));
        let is_in_scene = physics.parent.is_some() || landblock.is_some();
        let old = self.known.insert(object.guid, Known { whereabouts, is_in_scene, make, placement });
        self.far_since.remove(&object.guid);

        let is_same = old.is_some_and(|old| old.make == make) && !object.rebuild;
        let events = if is_same { translate::merge(object) } else { translate::creation(object) };
        events.into_iter().for_each(|event| life.apply(object.guid, event));
        // What a holder lists may have been created before it, with no word of being held.
        for held in &physics.children {
            if let Some(&Known { is_in_scene: false, placement, .. }) = self.known.get(&held.guid) {
                let holder = Holder { guid: object.guid, location: held.location, placement };
                self.apply(held.guid, Event::Attach(holder), life);
            }
        }
    }

    /// Also shows `for_player` what happens to the player, whose body is the game's to move.
    pub(super) fn change(&mut self, guid: u32, change: &Change, life: &mut Life, mut for_player: impl FnMut(&Event)) {
        for event in translate::change(change) {
            if self.player == Some(guid) {
                for_player(&event);
            }
            self.apply(guid, event, life);
        }
    }

    fn apply(&mut self, guid: u32, event: Event, life: &mut Life) {
        let Some(known) = self.known.get_mut(&guid) else { return };
        match &event {
            Event::Move { place, .. } => {
                (known.whereabouts, known.is_in_scene) = (Whereabouts::In(place.cell.landblock()), true);
            }
            Event::Attach(holder) => (known.whereabouts, known.is_in_scene) = (Whereabouts::With(holder.guid), true),
            // It stays with whoever had it: an archer's next arrow is attached again, and never described again.
            Event::Detach => known.is_in_scene = false,
            Event::Remove => _ = (self.known.remove(&guid), self.far_since.remove(&guid)),
            _ => {}
        }
        life.apply(guid, event);
    }

    /// Forgets what the player left far behind a while ago, with all that it held. Quiet objects stay.
    pub(super) fn follow(&mut self, centre: Landblock, now: Duration, life: &mut Life) {
        if self.swept.is_some_and(|(then, there)| there == centre && now < then + SWEEP_PERIOD) {
            return;
        }
        self.swept = Some((now, centre));
        let mut gone = Vec::new();
        for &guid in self.known.keys() {
            if self.is_near(guid, centre, MOST_OWNERS) {
                self.far_since.remove(&guid);
            } else if now >= *self.far_since.entry(guid).or_insert(now) + KEPT_WHILE_FAR {
                gone.push(guid);
            }
        }
        gone.into_iter().for_each(|guid| self.apply(guid, Event::Remove, life));
    }

    fn is_near(&self, guid: u32, centre: Landblock, owners: usize) -> bool {
        match self.known.get(&guid).map(|known| known.whereabouts) {
            _ if self.player == Some(guid) => true,
            Some(Whereabouts::In(landblock)) => landblock.rings_from(centre) <= KEPT_RINGS,
            Some(Whereabouts::With(owner)) => owners > 0 && self.is_near(owner, centre, owners - 1),
            Some(Whereabouts::Unknown) | None => false,
        }
    }

    pub(super) fn clear(&mut self, life: &mut Life) {
        std::mem::take(self).known.into_keys().for_each(|guid| life.apply(guid, Event::Remove));
    }
}
