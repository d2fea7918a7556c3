//! One object's state, and the part of its frame that needs nothing else: this runs as parallel jobs.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_animation::command::FALL;
use storm_animation::{Animator, Command, Motion, ScriptQueue};
use storm_dat::{Frame, Setup};
use storm_geometry::{Place, Pose, behaviour, by_key, finite, state, turn_between};
use storm_physics::{Body, Role, Space, Stance};
use storm_vectors::prefetch;
use storm_world::Entity;
use ultraviolet::{Rotor3, Vec3};

use crate::cues::{Cue, Cues};
use crate::errand::{EXACTLY, Errand, Steering};
use crate::loading::{Pending, Records};
use crate::presence::Presence;
use crate::stick::Stick;
use crate::tints::{Ramp, Tints};
use crate::trajectory::{Freedom, Trajectory, is_sound};
use crate::{Creation, Event, Figure};

/// A scale outside this range counts as the nearer end.
const SCALES: (f32, f32) = (0.001, 1000.0);
/// Of a flight that began before its model had loaded, so many seconds are made up for.
const LONGEST_WAIT: f32 = 1.0;
/// Whatever fights has room for so many at once, so that being hit allocates nothing.
const USUAL_EFFECTS: usize = 8;
/// Of anyone but the player, whose run rate is not told: in metres a second.
const TOP_SPEED: f32 = 4.0;
/// The keys of a script table for the bubbles of someone who is being teleported, and for their bursting.
const HIDING: u32 = 0x76;
const UNHIDING: u32 = 0x75;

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
    /// What the animator was last told, and whether it was in the air.
    pub(crate) playing: (Motion, bool),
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
            playing: Default::default(),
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

    /// Any event but those that make and remove it.
    pub(crate) fn apply(&mut self, event: Event) {
        match event {
            Event::Move { place, velocity, placement } if is_sound(&place) => {
                if self.facts.place.is_none() || self.facts.holder.is_some() {
                    self.trajectory.teleport(place);
                }
                self.trajectory.correct(place, velocity);
                self.waited = 0.0;
                (self.facts.place, self.facts.holder, self.facts.placement) = (Some(place), None, placement);
            }
            Event::Teleport(place) if is_sound(&place) => {
                self.trajectory.teleport(place);
                (self.facts.place, self.facts.holder, self.errand, self.stick) = (Some(place), None, None, None);
            }
            Event::Velocity { linear, angular } => {
                self.trajectory.throw(linear, angular);
                self.waited = 0.0;
            }
            Event::Motion(motion) => self.set_motion(motion),
            Event::Action(action) => self.cues.push(Cue::Action(action)),
            Event::Stick(object) => self.stick = Some(Stick::to(object)),
            Event::Stance(0) => {}
            Event::Stance(style) => self.facts.motion.style = style,
            Event::Halt => _ = self.errand.take_if(|errand| errand.is_travelling),
            Event::GoTo(journey) => self.set_errand(Errand::go(journey)),
            Event::Face { object, heading, speed } => self.set_errand(Errand::face(object, heading, speed)),
            Event::State(state) => {
                let old = std::mem::replace(&mut self.facts.state, state);
                self.fit_body();
                self.show_hiding(old);
            }
            Event::Behaviour(behaviour) => {
                self.facts.behaviour = behaviour;
                self.fit_body();
            }
            Event::Resize { scale, translucency } => {
                let (scale, translucency) = (sensible_scale(scale), sensible_translucency(translucency));
                if std::mem::replace(&mut self.facts.translucency, translucency) != translucency {
                    self.presence.forget_entity();
                }
                self.scale = Ramp::level(scale);
            }
            Event::Appearance(appearance) => {
                self.needs_records |= appearance != self.facts.appearance;
                self.facts.appearance = appearance;
            }
            Event::Attach(holder) => self.facts.holder = Some(holder),
            Event::Detach => (self.facts.place, self.facts.holder) = (None, None),
            Event::Sound { key, volume } => self.cues.push(Cue::Sound { key, volume }),
            Event::Script { effect, intensity } => self.cues.push(Cue::Effect { effect, intensity }),
            Event::ScriptById(id) => self.cues.push(Cue::Script(id)),
            Event::Create(_) | Event::Remove | Event::Move { .. } | Event::Teleport(_) => {}
        }
    }

    fn show_hiding(&mut self, old_state: u32) {
        if (old_state ^ self.facts.state) & state::HIDDEN != 0 {
            self.cues
                .push(Cue::Effect { effect: if self.has(state::HIDDEN) { HIDING } else { UNHIDING }, intensity: 1.0 });
        }
    }

    fn set_errand(&mut self, errand: Errand) {
        self.stick = None;
        self.errand = (!matches!(self.origin, Origin::Static { .. })).then_some(errand);
        self.facts.motion = Motion { style: self.facts.motion.style, ..Motion::default() };
    }

    /// An action in the forward place is played once, however often the motion is taken up again.
    fn set_motion(&mut self, motion: Motion) {
        let style = if motion.style == 0 { self.facts.motion.style } else { motion.style };
        (self.facts.motion, self.errand, self.stick) = (Motion { style, ..motion }, None, None);
        let Some(animator) = &mut self.animator else { return };
        if !self.playing.1 {
            animator.set_motion(&self.facts.motion);
        }
        self.facts.motion.forward.take_if(|forward| !animator.can(forward.id));
        self.playing.0 = self.facts.motion;
    }

    /// Plays `motion`, or falls.
    pub(crate) fn play(&mut self, motion: Motion, is_airborne: bool) {
        if let Some(animator) = &mut self.animator {
            play(animator, &mut self.playing, motion, is_airborne);
        }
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

    /// After it has run into something.
    fn strike(&mut self) {
        if let Some((effect, intensity)) = self.facts.default_script.filter(|_| self.has(state::SCRIPTED_COLLISION)) {
            self.cues.push(Cue::Effect { effect, intensity });
        }
        // A spent arrow lies as it hit.
        self.trajectory.aligns_with_path &= !self.has(state::MISSILE);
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

    /// What a step reads beyond the actor itself, which must have been fetched a while before.
    pub(crate) fn fetch_ahead(&self) {
        prefetch(&*self.facts);
        self.animator.as_ref().inspect(|animator| prefetch(animator.playing()));
    }

    /// Clocks, root motion and movement. Hooks are only collected.
    pub(crate) fn step(&mut self, dt: f32, space: &Space) {
        if self.records.is_none() || self.trajectory.freedom == Freedom::Frozen {
            let is_flying = self.records.is_none() && self.trajectory.body().velocity != Vec3::zero();
            self.waited = if is_flying { (self.waited + dt).min(LONGEST_WAIT) } else { 0.0 };
            let cues = &mut self.cues;
            self.scripts.advance(dt, |hook| cues.push_hook(hook));
            return self.trajectory.advance(dt, &Pose::default(), space);
        }
        let is_free = self.is_free();
        let (here, heading) = (self.trajectory.heading_for(), self.trajectory.body().pose.heading());
        let steering =
            self.errand.as_mut().filter(|_| is_free).and_then(|errand| errand.steer(here, heading, dt, &EXACTLY));
        steering.as_ref().and_then(|steering| steering.turn).inspect(|&degrees| self.trajectory.turn(degrees));
        if let Some(over) =
            self.errand.take_if(|it| self.origin != Origin::Player && (steering.is_none() || it.is_done))
        {
            self.stick = over.sequel();
        }
        if self.origin != Origin::Player {
            let steered =
                |it: &Steering| Motion { style: self.facts.motion.style, ..it.motion.unwrap_or(self.playing.0) };
            let steering = steering.as_ref().filter(|_| self.errand.is_some());
            let motion = steering.map_or(self.facts.motion, steered);
            self.play(motion, is_free && self.facts.is_creature && self.trajectory.is_airborne());
        }
        let cues = &mut self.cues;
        let mut root =
            self.animator.as_mut().map_or_else(Pose::default, |it| it.advance(dt, |hook| cues.push_hook(hook)));
        self.scripts.advance(dt, |hook| cues.push_hook(hook));
        root.origin *= self.facts.scale;
        if let Some(steering) = steering.filter(|_| self.errand.is_some()) {
            (root.origin.y, root.rotation) = (root.origin.y.min(steering.distance), Rotor3::identity());
        }
        if self.stick.is_some()
            && self.origin != Origin::Player
            && let Some(mut pull) = Stick::pull(&mut self.stick, here, dt).filter(|_| is_free)
        {
            self.trajectory.turn(turn_between(heading, pull.heading));
            root = Pose { origin: Vec3::unit_y() * pull.slide(TOP_SPEED, dt), ..Pose::default() };
        }
        if is_free {
            let dt = dt + std::mem::take(&mut self.waited);
            self.trajectory.advance(dt, &if self.origin == Origin::Event { root } else { Pose::default() }, space);
            if self.trajectory.take_strike() {
                self.strike();
            }
        }
    }

    /// The poses of the placement that it was asked to lie in.
    pub(crate) fn placement_frames(&self) -> &[Frame] {
        let key = self.placement();
        let placements = self.setup().filter(|_| key.is_some()).map_or(&[][..], |setup| &setup.placement_frames);
        key.and_then(|key| by_key(placements, key)).or_else(|| by_key(placements, 0)).map_or(&[], |pose| &pose.frames)
    }

    pub(crate) fn placement(&self) -> Option<u32> {
        self.facts.holder.map(|holder| holder.placement).or(self.facts.placement)
    }

    /// A part's pose in the unscaled object, whether or not the entity has been posed.
    pub(crate) fn part(&self, index: usize) -> Option<Pose> {
        let rest = self.records.as_ref()?.model.as_ref()?.parts.get(index)?.pose;
        let placed = || self.placement_frames().get(index).map(|frame| Pose::new(frame.origin, frame.orientation));
        Some(self.animator.as_ref().and_then(|animator| animator.part(index)).or_else(placed).unwrap_or(rest))
    }

    /// Where a part is when the object is at `place`. An index that names no part means the object itself.
    pub(crate) fn anchor(&self, place: &Place, index: u32) -> Pose {
        let scaled = |part: Pose| Pose { origin: part.origin * self.facts.scale, ..part };
        self.part(index as usize).map_or(place.pose, |part| place.pose.compose(&scaled(part)))
    }

    pub(crate) fn radius(&self) -> f32 {
        self.setup().map_or(0.0, |setup| setup.radius * self.facts.scale)
    }

    pub(crate) fn pose(&self, entity: &mut Entity, now: f64) {
        if let Some(animator) = &self.animator {
            entity.pose_drawn(animator.poses());
        }
        self.tints.paint(&mut entity.parts, self.facts.translucency, now);
    }

    pub(crate) fn figure(&self) -> Option<Figure> {
        let height = self.setup().map_or(0.0, |setup| setup.height * self.facts.scale);
        (self.facts.place.is_some() && self.facts.holder.is_none()).then(|| Figure {
            place: *self.trajectory.shown(),
            height,
            radius: self.radius(),
        })
    }

    pub(crate) fn set_spin(&mut self, spin: Vec3) {
        // The original turns a static by the whole of it in every step.
        let factor = if matches!(self.origin, Origin::Static { .. }) { storm_animation::TICK.recip() } else { 1.0 };
        self.trajectory.spin = finite(spin * factor);
    }
}

/// Tells `animator` of a change from what it is `playing`. Leaving or reaching the ground cuts links short.
pub(crate) fn play(animator: &mut Animator, playing: &mut (Motion, bool), motion: Motion, is_airborne: bool) {
    let falls = is_airborne && animator.can(FALL);
    let (was, fell) = std::mem::replace(playing, (motion, falls));
    if fell != falls {
        animator.skip_links();
    }
    if (was, fell) != (motion, falls) {
        animator.set_motion(&if falls {
            Motion { forward: Some(Command::new(FALL)), side: None, ..motion }
        } else {
            motion
        });
    }
}
