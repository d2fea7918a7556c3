//! One object's state, and the body that follows from it.

mod events;
mod parts;
mod stepping;

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_animation::{Animator, ScriptQueue};
use storm_dat::Setup;
use storm_geometry::{behaviour, finite, state};
use storm_physics::{Body, Role, Stance};
use ultraviolet::Vec3;

use crate::Creation;
use crate::cues::{Cue, Cues};
use crate::errand::Errand;
use crate::loading::{Pending, Records};
use crate::playing::Playing;
use crate::presence::Presence;
use crate::stick::Stick;
use crate::tints::{Ramp, Tints};
use crate::trajectory::{Freedom, Trajectory, is_sound};

/// A scale outside this range counts as the nearer end.
const SCALES: (f32, f32) = (0.001, 1000.0);
/// Whatever fights has room for so many at once, so that being hit allocates nothing.
const USUAL_EFFECTS: usize = 8;

/// Where an object comes from, which decides what moves it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Event,
    /// It is put wherever the player is.
    Player,
    /// It stays where it is. Its landblock draws it, unless it was left out there.
    Static {
        is_drawn: bool,
    },
}

pub(crate) struct Actor {
    pub(crate) guid: u32,
    pub(crate) origin: Origin,
    /// Kept up to date by events, except that `place` only says whether it has one.
    pub(crate) facts: Box<Creation>,
    pub(crate) records: Option<Arc<Records>>,
    pub(crate) coming_records: Option<Pending<Arc<Records>>>,
    pub(crate) needs_records: bool,
    pub(crate) animator: Option<Animator>,
    pub(crate) playing: Playing,
    pub(crate) trajectory: Trajectory,
    pub(crate) errand: Option<Errand>,
    pub(crate) stick: Option<Stick>,
    pub(crate) scripts: ScriptQueue,
    pub(crate) cues: Cues,
    pub(crate) tints: Tints,
    pub(crate) scale: Ramp,
    pub(crate) random: Pcg32,
    /// The id that hooks know each of its emitters by, and its slot.
    pub(crate) emitters: Vec<(u32, usize)>,
    pub(crate) presence: Presence,
    /// Whether it has a place or is held by one who has.
    pub(crate) is_in_scene: bool,
    /// The seconds of flight that it has missed for want of a body.
    waited: f32,
}

pub(crate) fn sensible_scale(scale: f32) -> f32 {
    if scale.is_nan() { 1.0 } else { scale.clamp(SCALES.0, SCALES.1) }
}

fn sensible_translucency(translucency: f32) -> f32 {
    if translucency > 0.0 { translucency.min(1.0) } else { 0.0 }
}

impl Actor {
    pub(crate) fn new(guid: u32, origin: Origin, mut facts: Box<Creation>, seed: u64) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        (facts.scale, facts.place) = (sensible_scale(facts.scale), facts.place.filter(is_sound));
        facts.translucency = sensible_translucency(facts.translucency);
        let mut trajectory = Trajectory::new(Body::from_setup(&Setup::default(), 1.0, Role::Thing), random.random());
        facts.place.inspect(|&place| trajectory.teleport(place));
        let mut actor = Self {
            guid,
            origin,
            records: None,
            coming_records: None,
            needs_records: true,
            animator: None,
            playing: Playing::default(),
            trajectory,
            errand: None,
            stick: None,
            scripts: ScriptQueue::default(),
            cues: Cues::default(),
            tints: Tints::default(),
            scale: Ramp::level(facts.scale),
            random,
            emitters: Vec::new(),
            presence: Presence::default(),
            is_in_scene: facts.place.is_some() && facts.holder.is_none(),
            waited: 0.0,
            facts,
        };
        if actor.facts.is_creature || actor.has(state::MISSILE) {
            actor.scripts.reserve(USUAL_EFFECTS);
            actor.emitters.reserve(USUAL_EFFECTS);
        }
        actor.fit_body();
        actor.show_hiding(0);
        actor
    }

    /// Returns the records that it had.
    pub(crate) fn take_records(&mut self, records: Arc<Records>) -> Option<Arc<Records>> {
        if self.records.as_ref().is_none_or(|old| old.model.is_none()) {
            let looping = || records.default_animation.clone().map(Animator::looping);
            self.animator = records.motions.clone().map(Animator::new).or_else(looping);
            let errand = self.errand.take();
            self.set_motion(self.facts.motion);
            self.animator.iter_mut().for_each(Animator::skip_links);
            self.errand = errand;
            if let Some(script) = records.setup().map(|setup| setup.default_script).filter(|&script| script != 0) {
                self.cues.push_first(Cue::Script(script));
            }
        }
        let old = self.records.replace(records);
        self.fit_body();
        old
    }

    pub(crate) fn setup(&self) -> Option<&Setup> {
        self.records.as_ref()?.setup()
    }

    pub(crate) fn has(&self, bits: u32) -> bool {
        self.facts.state & bits != 0
    }

    pub(crate) fn role(&self) -> Role {
        let is = |bit: u32| self.facts.behaviour & bit != 0;
        match () {
            () if self.has(state::MISSILE) => Role::Missile,
            () if is(behaviour::PLAYER) && is(behaviour::IMPENETRABLE) => Role::Player(Stance::Impenetrable),
            () if is(behaviour::PLAYER) && is(behaviour::KILLER) => Role::Player(Stance::Killer),
            () if is(behaviour::PLAYER) && is(behaviour::LITE_KILLER) => Role::Player(Stance::Lite),
            () if is(behaviour::PLAYER) => Role::Player(Stance::Peaceful),
            () if self.facts.is_creature => Role::Creature,
            () => Role::Thing,
        }
    }

    pub(crate) fn fit_body(&mut self) {
        let mut body = Body::from_setup(self.setup().unwrap_or(&Setup::default()), self.facts.scale, self.role());
        (body.guid, body.passes_creatures) = (Some(self.guid), true);
        body.has_gravity = self.has(state::GRAVITY) && body.has_shape();
        (body.is_ethereal, body.surface) = (self.has(state::ETHEREAL), self.facts.surface);
        (body.surface.is_inelastic, body.surface.is_sledding) = (self.has(state::INELASTIC), self.has(state::SLEDDING));
        body.keeps_from_edges = self.has(state::KEEPS_FROM_EDGES);
        self.trajectory.set_body(body);
        self.trajectory.aligns_with_path = self.has(state::ALIGNS_WITH_PATH | state::SLEDDING);
        self.trajectory.freedom = match () {
            () if self.has(state::FROZEN | state::HIDDEN) => Freedom::Frozen,
            () if self.has(state::STATIC) => Freedom::Pinned,
            () => Freedom::Free,
        };
    }

    /// Whether it moves by its own physics.
    pub(crate) fn is_free(&self) -> bool {
        self.origin != Origin::Player && self.facts.holder.is_none() && self.facts.place.is_some()
    }

    pub(crate) fn is_busy(&self, now: f64) -> bool {
        !self.animator.as_ref().is_none_or(Animator::is_still)
            || (self.is_free() && !self.trajectory.is_at_rest())
            || self.facts.holder.is_some()
            || self.errand.is_some()
            || self.stick.is_some()
            || self.coming_records.is_some()
            || self.scale.is_running(now)
            || !(self.cues.is_empty() && self.scripts.is_empty())
    }

    pub(crate) fn is_veiled(&self) -> bool {
        self.has(state::NOT_DRAWN | state::HIDDEN) || self.presence.is_concealed
    }

    pub(crate) fn set_spin(&mut self, spin: Vec3) {
        // The original turns a static by the whole of it in every step.
        let factor = if matches!(self.origin, Origin::Static { .. }) { storm_animation::TICK.recip() } else { 1.0 };
        self.trajectory.spin = finite(spin * factor);
    }
}
