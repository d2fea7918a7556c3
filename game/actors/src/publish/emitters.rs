//! An actor's emitters.

use rand::Rng;
use storm_geometry::finite;
use ultraviolet::Vec3;

use crate::actor::Actor;
use crate::effects::Mount;
use crate::loading::Spray;
use crate::shared::Shared;

/// An object starts no more emitters while it has this many.
const MOST_EMITTERS_EACH: usize = 128;

impl Actor {
    /// Its index among the actor's. Id 0 is for emitters that no hook will name again.
    pub(super) fn emitter(&self, id: u32) -> Option<usize> {
        self.emitters.iter().position(|emitter| id != 0 && emitter.0 == id)
    }

    pub(super) fn destroy_emitter(&mut self, id: u32, shared: &mut Shared<'_>) {
        if let Some(index) = self.emitter(id) {
            shared.effects.end(self.emitters.swap_remove(index).1, shared.live);
        }
    }

    pub(super) fn start_emitter(&mut self, id: u32, spray: &Spray, part: u32, offset: Vec3, shared: &mut Shared<'_>) {
        let (place, seed) = (*self.trajectory.shown(), self.random.random());
        let (position, anchor) = (place.position(), self.anchor(&place, part));
        let mount = Mount { position, part, anchor, offset: finite(offset), is_hidden: !self.is_in_scene };
        if self.emitters.len() < MOST_EMITTERS_EACH {
            let slot = shared.effects.start(spray, mount, seed, shared.now, shared.live);
            self.emitters.extend(slot.map(|slot| (id, slot)));
        }
    }

    /// Takes its emitters along, and ends those that are finished. Says whether any needs this in every frame.
    pub(super) fn carry_emitters(&mut self, Shared { effects, live, now, .. }: &mut Shared<'_>) -> bool {
        let (place, mut is_busy) = (*self.trajectory.shown(), false);
        for index in (0..self.emitters.len()).rev() {
            let (slot, anchor) = (self.emitters[index].1, |part| self.anchor(&place, part));
            let is_finished = effects.carry(slot, place.position(), anchor, !self.is_in_scene, *now, live);
            is_busy |= is_finished.is_some();
            if is_finished == Some(true) {
                effects.end(self.emitters.swap_remove(index).1, live);
            }
        }
        is_busy
    }
}
