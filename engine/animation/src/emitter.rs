//! When particles are born. An emitter that nobody looks at need not be touched: it catches up in bounded time.

use std::sync::Arc;

use storm_geometry::Pose;
use ultraviolet::Vec3;

use crate::particle::Birth;
use crate::{Particle, Source, TICK};

/// An emitter that asks for more particles at a time gets this many.
pub const MOST_PARTICLES: usize = 1024;
/// Births further back than this many intervals are skipped when catching up.
const MOST_BIRTHS_PER_STEP: f64 = 4096.0;

const BY_TIME: u32 = 1;
const BY_DISTANCE: u32 = 2;

/// A running source of particles. Times are seconds on any one clock; an *anchor* is the pose of the object or
/// part that it hangs on.
pub struct Emitter {
    source: Arc<Source>,
    /// From the anchor, in its frame.
    offset: Vec3,
    seed: u32,
    slots: Vec<Birth>,
    /// Of each slot. They lie apart, because every birth searches them.
    deaths: Vec<f64>,
    births: u32,
    next_birth: f64,
    /// No particle is born after this.
    stops: f64,
    last_death: f64,
    /// Where it was at its last birth by distance.
    last_place: Vec3,
}

impl Emitter {
    /// Starts at `now`, with its initial particles. The same seed gives the same particles.
    pub fn new(source: Arc<Source>, offset: Vec3, seed: u32, now: f64, anchor: &Pose) -> Self {
        let (births, next_birth, stops, last_death, last_place) = Default::default();
        let (slots, deaths) = Default::default();
        let mut emitter = Self {
            source: source.clone(),
            offset,
            seed,
            slots,
            deaths,
            births,
            next_birth,
            stops,
            last_death,
            last_place,
        };
        emitter.restart(source, offset, seed, now, anchor);
        emitter
    }

    /// As [`Self::new`], in the memory of this one.
    pub fn restart(&mut self, source: Arc<Source>, offset: Vec3, seed: u32, now: f64, anchor: &Pose) {
        let (initial, seconds) = (source.record.initial_particles, source.record.total_seconds);
        self.slots.clear();
        self.slots.resize(source.capacity(), Birth::default());
        self.slots.iter_mut().for_each(|slot| slot.born = f64::NEG_INFINITY);
        self.deaths.clear();
        self.deaths.resize(source.capacity(), f64::NEG_INFINITY);
        self.next_birth = now + if source.record.emitter_type & BY_TIME != 0 { source.interval() } else { 0.0 };
        self.stops = if seconds > 0.0 { now + seconds } else { f64::INFINITY };
        (self.source, self.offset, self.seed, self.births) = (source, offset, seed, 0);
        (self.last_death, self.last_place) = (now, anchor.apply(offset));
        for slot in 0..self.slots.len().min(initial.max(0) as usize) {
            self.give_birth(slot, now, anchor);
        }
    }

    /// What it was made from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Whether it goes on for ever at a steady rate, so that [`Self::advance`] can wait until it is seen.
    pub fn is_endless(&self) -> bool {
        let record = &self.source.record;
        self.stops == f64::INFINITY && record.total_particles <= 0 && record.emitter_type & BY_TIME != 0
    }

    /// No more are born; those that are alive live on.
    pub fn stop(&mut self, now: f64) {
        self.stops = self.stops.min(now);
    }

    /// Whether it has stopped and its last particle is dead, as of the last [`Self::advance`] to `now`.
    pub fn is_finished(&self, now: f64) -> bool {
        now >= self.stops && now >= self.last_death
    }

    /// Gives birth to all that are due by `now`.
    pub fn advance(&mut self, now: f64, anchor: &Pose) {
        let (kind, spacing) = (self.source.record.emitter_type, self.source.record.birthrate as f32);
        if kind & BY_TIME != 0 {
            self.catch_up(now, anchor);
        } else if kind & BY_DISTANCE != 0 && (self.next_birth..self.stops).contains(&now) {
            let place = anchor.apply(self.offset);
            let is_far_enough = (place - self.last_place).mag_sq() > spacing * spacing;
            if let Some((slot, _)) = self.first_to_die().filter(|&(_, death)| is_far_enough && death <= now) {
                (self.last_place, self.next_birth) = (place, now + f64::from(TICK));
                self.give_birth(slot, now, anchor);
            }
        }
    }

    /// Moves all that it remembers, when anchors are to be counted from another origin.
    pub fn shift(&mut self, by: Vec3) {
        self.last_place += by;
        self.slots.iter_mut().for_each(|slot| slot.anchor.origin += by);
    }

    /// Each of its [`Source::capacity`] slots at `now`, which it has been advanced to.
    #[inline]
    pub fn particles(&self, now: f64, anchor: &Pose) -> impl Iterator<Item = Option<Particle>> {
        self.slots.iter().map(move |birth| self.source.particle(birth, now, anchor))
    }

    fn catch_up(&mut self, now: f64, anchor: &Pose) {
        let interval = self.source.interval();
        let remembered = f64::from(self.source.longest_life()).min(MOST_BIRTHS_PER_STEP * interval);
        // Those that would be dead by now are only counted.
        let skipped = ((now.min(self.stops) - remembered - self.next_birth) / interval).floor();
        if skipped >= 1.0 {
            self.next_birth += skipped * interval;
            self.count(skipped as u32, now);
        }
        while self.next_birth <= now && self.next_birth < self.stops {
            let Some((slot, death)) = self.first_to_die() else { return };
            if death > self.next_birth {
                self.next_birth = death;
                continue;
            }
            self.give_birth(slot, self.next_birth, anchor);
            self.next_birth += interval;
        }
    }

    fn first_to_die(&self) -> Option<(usize, f64)> {
        self.deaths.iter().copied().enumerate().reduce(|first, next| if next.1 < first.1 { next } else { first })
    }

    fn give_birth(&mut self, slot: usize, time: f64, anchor: &Pose) {
        let lot = u64::from(self.seed) << 32 | u64::from(self.births);
        self.slots[slot] = self.source.birth(lot, time, anchor, self.offset);
        self.deaths[slot] = time + f64::from(self.slots[slot].lifespan);
        self.last_death = self.last_death.max(self.deaths[slot]);
        self.count(1, time);
    }

    fn count(&mut self, births: u32, time: f64) {
        self.births = self.births.wrapping_add(births);
        if u32::try_from(self.source.record.total_particles).is_ok_and(|total| (1..=self.births).contains(&total)) {
            self.stop(time.min(self.next_birth));
        }
    }
}
