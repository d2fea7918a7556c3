//! Emitters as entities. Each part of one is a particle, so portals, culling and sorting treat it like anything else.

use rand::Rng;
use storm_animation::Emitter;
use storm_assets::{Look, to_byte};
use storm_geometry::{Bounds, Pose, Position, finite};
use storm_jobs::Pool;
use storm_world::{Entity, Live, LivePart};
use ultraviolet::{Rotor3, Vec3};

use crate::OWN_GUIDS;
use crate::actor::Actor;
use crate::loading::Spray;
use crate::shared::Shared;

/// An object starts no more emitters while it has this many.
const MOST_EMITTERS_EACH: usize = 128;
/// Nor does any while there are this many in all.
const MOST_EMITTERS: usize = 1 << 16;
/// So many finished ones keep their memory for the next, which then allocates nothing.
const MOST_SPARES: usize = 64;
/// Some microseconds of births.
const EMITTERS_PER_JOB: usize = 32;
/// When an anchor goes farther than this in a frame, its particles go with it.
const LEAP: f32 = 20.0;

struct Effect {
    emitter: Emitter,
    /// Of its owner, whose part it hangs on.
    position: Position,
    part: u32,
    anchor: Pose,
    /// Round a particle's whole life, from its anchor, however that is turned.
    loose_bounds: Bounds,
    /// Round the anchor's origins: since `trail_begun`, and for a particle's life before.
    trail: [Bounds; 2],
    trail_begun: f64,
}

impl Effect {
    /// Returns the entity's new reach.
    fn follow(&mut self, position: Position, anchor: Pose, now: f64) -> Bounds {
        let mut shift = self.position.cell.landblock().offset_from(position.cell.landblock());
        if (self.anchor.origin + shift - anchor.origin).mag_sq() > LEAP * LEAP {
            shift = anchor.origin - self.anchor.origin;
        }
        if shift != Vec3::zero() {
            self.emitter.shift(shift);
            self.trail = self.trail.map(|trail| trail.moved(shift));
        }
        let (source, here) = (self.emitter.source(), Bounds::around([anchor.origin]));
        self.trail[0] = self.trail[0].union(&here);
        if now - self.trail_begun > source.longest_life().into() {
            (self.trail, self.trail_begun) = ([here, self.trail[0]], now);
        }
        (self.position, self.anchor) = (position, anchor);
        let origins = if source.follows_anchor() { here } else { self.trail[0].union(&self.trail[1]) };
        reach(Bounds { min: origins.min + self.loose_bounds.min, max: origins.max + self.loose_bounds.max }, position)
    }
}

/// It includes the entity's origin, because rooms are found by spreading from there.
fn reach(in_landblock: Bounds, position: Position) -> Bounds {
    in_landblock.moved(-position.point).union(&Bounds::around([Vec3::zero()]))
}

fn guid_of(slot: usize) -> u32 {
    OWN_GUIDS.start + slot as u32
}

#[derive(Default)]
pub(crate) struct Effects {
    slots: Vec<Option<Effect>>,
    /// Slots whose effect is finished, and whose entity is hidden.
    spares: Vec<usize>,
    vacant: Vec<usize>,
}

impl Effects {
    pub(crate) fn stop(&mut self, slot: usize, now: f64) {
        self.slots[slot].iter_mut().for_each(|effect| effect.emitter.stop(now));
    }

    pub(crate) fn end(&mut self, slot: usize, live: &mut Live) {
        match live.get_mut(guid_of(slot)).filter(|_| self.spares.len() < MOST_SPARES) {
            Some(entity) => {
                entity.is_hidden = true;
                self.spares.push(slot);
            }
            None => {
                live.remove(guid_of(slot));
                self.slots[slot] = None;
                self.vacant.push(slot);
            }
        }
    }

    fn free_slot(&mut self) -> Option<usize> {
        self.spares.pop().or_else(|| self.vacant.pop()).or_else(|| {
            (self.slots.len() < MOST_EMITTERS).then(|| self.slots.push(None)).map(|()| self.slots.len() - 1)
        })
    }

    /// Gives birth to the particles that are due from each emitter whose entity `is_seen`.
    pub(crate) fn catch_up(&mut self, is_seen: impl Fn(u32) -> bool + Sync, now: f64, is_shared: bool, pool: &Pool) {
        let grain = if is_shared { EMITTERS_PER_JOB } else { usize::MAX };
        pool.for_each("give birth", &mut self.slots, grain, |slot, effect| {
            if is_seen(guid_of(slot)) {
                effect.iter_mut().for_each(|effect| effect.emitter.advance(now, &effect.anchor));
            }
        });
    }

    /// Says whether the entity was an emitter's.
    pub(crate) fn pose(&self, entity: &mut Entity, now: f64) -> bool {
        let Some(Some(effect)) = self.slots.get(entity.guid().wrapping_sub(OWN_GUIDS.start) as usize) else {
            return false;
        };
        for (LivePart { part, look }, particle) in
            entity.parts.iter_mut().zip(effect.emitter.particles(now, &effect.anchor))
        {
            look.opacity = particle.map_or(0, |particle| to_byte(particle.opacity));
            if let Some(particle) = particle {
                part.pose = Pose { origin: particle.pose.origin - effect.position.point, ..particle.pose };
                part.scale = Vec3::broadcast(particle.scale);
            }
        }
        true
    }
}

impl Actor {
    /// Its index among the actor's. Id 0 is for emitters that no hook will name again.
    pub(crate) fn emitter(&self, id: u32) -> Option<usize> {
        self.emitters.iter().position(|emitter| id != 0 && emitter.0 == id)
    }

    pub(crate) fn destroy_emitter(&mut self, id: u32, shared: &mut Shared<'_>) {
        if let Some(index) = self.emitter(id) {
            shared.effects.end(self.emitters.swap_remove(index).1, shared.live);
        }
    }

    pub(crate) fn start_emitter(
        &mut self,
        id: u32,
        (source, model): &Spray,
        part: u32,
        offset: Vec3,
        shared: &mut Shared<'_>,
    ) {
        let (place, offset, now) = (*self.trajectory.shown(), finite(offset), shared.now);
        let (position, anchor, seed) = (place.position(), self.anchor(&place, part), self.random.random());
        let radius = model.parts[0].shape.bounds.farthest_from(Vec3::zero());
        let loose_bounds = source.bounds(offset, radius, None);
        let is_possible = loose_bounds.half_size().mag_sq().is_finite() && self.emitters.len() < MOST_EMITTERS_EACH;
        let Some(slot) = is_possible.then(|| shared.effects.free_slot()).flatten() else { return };

        let emitter = match shared.effects.slots[slot].take() {
            Some(Effect { mut emitter, .. }) => {
                emitter.restart(source.clone(), offset, seed, now, &anchor);
                emitter
            }
            None => Emitter::new(source.clone(), offset, seed, now, &anchor),
        };
        let trail = [Bounds::around([anchor.origin]); 2];
        shared.effects.slots[slot] =
            Some(Effect { emitter, position, part, anchor, loose_bounds, trail, trail_begun: now });
        self.emitters.push((id, slot));

        if shared.live.get(guid_of(slot)).is_none() {
            shared.live.insert(Entity::new(guid_of(slot), model.clone(), position, Rotor3::identity()));
        }
        let entity = shared.live.get_mut(guid_of(slot)).expect("it was just inserted");
        let dead = LivePart { part: model.parts[0].clone(), look: Look { opacity: 0, ..Look::PLAIN } };
        entity.set_parts(std::iter::repeat_n(dead, source.capacity()));
        entity.reach = reach(source.bounds(offset, radius, Some(anchor.rotation)).moved(anchor.origin), position);
        (entity.model, entity.position, entity.is_hidden, entity.is_lit) =
            (model.clone(), position, !self.is_in_scene, false);
    }

    /// Takes its emitters along, and ends those that are finished. Says whether any needs this in every frame.
    pub(crate) fn carry_emitters(&mut self, shared: &mut Shared<'_>) -> bool {
        let (place, mut is_busy) = (*self.trajectory.shown(), false);
        for index in (0..self.emitters.len()).rev() {
            let slot = self.emitters[index].1;
            let Some((effect, entity)) = shared.effects.slots[slot].as_mut().zip(shared.live.get_mut(guid_of(slot)))
            else {
                continue;
            };
            let (position, anchor) = (place.position(), self.anchor(&place, effect.part));
            if (position, anchor) != (effect.position, effect.anchor) {
                (entity.position, entity.reach) = (position, effect.follow(position, anchor, shared.now));
            }
            entity.is_hidden = !self.is_in_scene;
            if !effect.emitter.is_endless() {
                effect.emitter.advance(shared.now, &anchor);
                is_busy = true;
                if effect.emitter.is_finished(shared.now) {
                    shared.effects.end(self.emitters.swap_remove(index).1, shared.live);
                }
            }
        }
        is_busy
    }
}
