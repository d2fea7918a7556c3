//! Emitters as entities. Each part of one is a particle, so portals, culling and sorting treat it like anything else.

use storm_animation::Emitter;
use storm_assets::{Look, to_byte};
use storm_geometry::{Bounds, Pose, Position};
use storm_world::{Entity, Live, LivePart};
use ultraviolet::{Rotor3, Vec3};

use crate::OWN_GUIDS;
use crate::loading::Spray;

/// No more are started while there are this many.
const MOST_EMITTERS: usize = 1 << 16;
/// So many finished ones keep their memory for the next, which then allocates nothing.
const MOST_SPARES: usize = 256;
/// So many are made ahead of need,
const STOCKED: usize = 8;
/// for bursts of at most so many particles.
const LARGEST_STOCKED: usize = 128;

/// When an anchor goes farther than this in a frame, its particles go with it.
const LEAP: f32 = 20.0;

struct Effect {
    emitter: Emitter,
    /// The most particles that it has had memory for.
    room: usize,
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

/// Of one particle.
fn radius_of((_, model): &Spray) -> f32 {
    model.parts[0].shape.bounds.farthest_from(Vec3::zero())
}

fn loose_bounds(spray: &Spray, offset: Vec3) -> Bounds {
    spray.0.bounds(offset, radius_of(spray), None)
}

fn guid_of(slot: usize) -> u32 {
    OWN_GUIDS.start + slot as u32
}

/// Where on its owner an emitter hangs.
pub(crate) struct Mount {
    pub(crate) position: Position,
    pub(crate) part: u32,
    pub(crate) anchor: Pose,
    pub(crate) offset: Vec3,
    pub(crate) is_hidden: bool,
}

#[derive(Default)]
pub(crate) struct Effects {
    slots: Vec<Option<Effect>>,
    /// Slots whose effect is finished, and whose entity is hidden.
    spares: Vec<usize>,
    vacant: Vec<usize>,
    /// The largest burst so far, and where it was.
    largest: Option<(Spray, Position)>,
}

impl Effects {
    /// Gives its slot, if there is one and its particles stay within any bounds.
    pub(crate) fn start(&mut self, spray: &Spray, mount: Mount, seed: u32, now: f64, live: &mut Live) -> Option<usize> {
        let (capacity, position) = (spray.0.capacity(), mount.position);
        let slot =
            loose_bounds(spray, mount.offset).half_size().mag_sq().is_finite().then(|| self.free_slot(capacity))??;
        let is_largest =
            capacity <= LARGEST_STOCKED && self.largest.as_ref().is_none_or(|(old, _)| old.0.capacity() < capacity);
        if !self.fill(slot, spray, mount, seed, now, live).is_endless() && is_largest {
            self.largest = Some((spray.clone(), position));
        }
        Some(slot)
    }

    /// For a frame that allocates anyway: makes spares, so that a new peak of bursts costs a steady frame nothing.
    pub(crate) fn stock_up(&mut self, now: f64, live: &mut Live) {
        let Some((spray, position)) = self.largest.clone() else { return };
        let fitting = self.spare_rooms().filter(|&room| room >= spray.0.capacity()).count();
        for _ in 0..STOCKED.saturating_sub(fitting).min(MOST_SPARES - self.spares.len()) {
            let Some(slot) = self.new_slot() else { return };
            let anchor = Pose::from_heading(position.point, 0.0);
            let mount = Mount { position, part: 0, anchor, offset: Vec3::zero(), is_hidden: true };
            self.fill(slot, &spray, mount, 0, now, live);
            self.end(slot, live);
        }
    }

    fn fill(&mut self, slot: usize, spray: &Spray, mount: Mount, seed: u32, now: f64, live: &mut Live) -> &Emitter {
        let ((source, model), Mount { position, part, anchor, offset, is_hidden }) = (spray, mount);
        let (radius, loose_bounds) = (radius_of(spray), loose_bounds(spray, offset));
        let room = self.slots[slot].as_ref().map_or(0, |old| old.room).max(source.capacity());
        let emitter = match self.slots[slot].take() {
            Some(Effect { mut emitter, .. }) => {
                emitter.restart(source.clone(), offset, seed, now, &anchor);
                emitter
            }
            None => Emitter::new(source.clone(), offset, seed, now, &anchor),
        };
        let trail = [Bounds::around([anchor.origin]); 2];
        let effect = Effect { emitter, room, position, part, anchor, loose_bounds, trail, trail_begun: now };

        if live.get(guid_of(slot)).is_none() {
            live.insert(Entity::new(guid_of(slot), model.clone(), position, Rotor3::identity()));
        }
        let entity = live.get_mut(guid_of(slot)).expect("it was just inserted");
        let dead = LivePart { part: model.parts[0].clone(), look: Look { opacity: 0, ..Look::PLAIN } };
        entity.set_parts(std::iter::repeat_n(dead, source.capacity()));
        entity.reach = reach(source.bounds(offset, radius, Some(anchor.rotation)).moved(anchor.origin), position);
        (entity.model, entity.position, entity.is_hidden, entity.is_lit) = (model.clone(), position, is_hidden, false);
        &self.slots[slot].insert(effect).emitter
    }

    /// Takes an emitter to where `anchor` says that its part is. Gives whether it is finished, unless it is endless.
    pub(crate) fn carry(
        &mut self,
        slot: usize,
        position: Position,
        anchor: impl FnOnce(u32) -> Pose,
        is_hidden: bool,
        now: f64,
        live: &mut Live,
    ) -> Option<bool> {
        let (effect, entity) = self.slots[slot].as_mut().zip(live.get_mut(guid_of(slot)))?;
        let anchor = anchor(effect.part);
        if (position, anchor) != (effect.position, effect.anchor) {
            (entity.position, entity.reach) = (position, effect.follow(position, anchor, now));
        }
        entity.is_hidden = is_hidden;
        (!effect.emitter.is_endless()).then(|| {
            effect.emitter.advance(now, &anchor);
            effect.emitter.is_finished(now)
        })
    }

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

    fn spare_rooms(&self) -> impl Iterator<Item = usize> {
        self.spares.iter().map(|&slot| self.slots[slot].as_ref().map_or(0, |it| it.room))
    }

    fn new_slot(&mut self) -> Option<usize> {
        self.vacant.pop().or_else(|| {
            (self.slots.len() < MOST_EMITTERS).then(|| self.slots.push(None)).map(|()| self.slots.len() - 1)
        })
    }

    /// The smallest spare that holds so many particles. Growing a smaller one would only leave the next burst without.
    fn free_slot(&mut self, particles: usize) -> Option<usize> {
        let fitting = self.spare_rooms().zip(0..).filter(|it| it.0 >= particles).min().map(|it| it.1);
        let spare = fitting.or((self.spares.len() == MOST_SPARES).then_some(0));
        self.spares.reserve(MOST_SPARES - self.spares.len());
        spare.map(|index| self.spares.swap_remove(index)).or_else(|| self.new_slot())
    }

    /// Gives birth to the particles that are due, if the entity `guid` is an emitter's.
    pub(crate) fn catch_up(&mut self, guid: u32, now: f64) {
        if let Some(Some(effect)) = self.slots.get_mut(guid.wrapping_sub(OWN_GUIDS.start) as usize) {
            effect.emitter.advance(now, &effect.anchor);
        }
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
