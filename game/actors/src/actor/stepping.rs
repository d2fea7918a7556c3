//! The part of an actor's frame that needs nothing else, and so runs as parallel jobs.

use storm_animation::Motion;
use storm_geometry::{Pose, Position, state, turn_between};
use storm_physics::Space;
use storm_vectors::prefetch;
use ultraviolet::{Rotor3, Vec3};

use super::{Actor, Origin};
use crate::cues::Cue;
use crate::errand::{EXACTLY, Manner, Steering};
use crate::stick::Stick;
use crate::trajectory::Freedom;

/// Of a flight that began before its model had loaded, so many seconds are made up for.
const LONGEST_WAIT: f32 = 1.0;
/// Of anyone but the player, whose run rate is not told: in metres a second.
const TOP_SPEED: f32 = 4.0;

impl Actor {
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
            self.scripts.advance(dt, |hook| self.cues.push_hook(hook));
            return self.trajectory.advance(dt, &Pose::default(), space);
        }
        if self.origin == Origin::Player {
            // What it plays, and where it is, have been settled in the player's ticks.
            self.animate(dt);
            return;
        }
        let is_free = self.is_free();
        self.errand.take_if(|_| !is_free);
        let steering = if self.errand.is_some() { self.steer(dt) } else { None };
        let motion = steering.as_ref().map_or(self.facts.motion, |steering| Motion {
            style: self.facts.motion.style,
            ..steering.motion.unwrap_or(self.playing.motion)
        });
        self.play(motion, is_free && self.facts.is_creature && self.trajectory.is_airborne());
        let mut root = self.animate(dt);
        if let Some(steering) = steering {
            (root.origin.y, root.rotation) = (root.origin.y.min(steering.distance), Rotor3::identity());
        }
        if self.stick.is_some() {
            root = self.slide(dt).unwrap_or(root);
        }
        if is_free {
            let dt = dt + std::mem::take(&mut self.waited);
            self.trajectory.advance(dt, &if self.origin == Origin::Event { root } else { Pose::default() }, space);
            if self.trajectory.take_strike() {
                self.strike();
            }
        }
    }

    /// Plays `motion`, or falls.
    pub(crate) fn play(&mut self, motion: Motion, is_airborne: bool) {
        if let Some(animator) = &mut self.animator {
            self.playing.change(animator, motion, is_airborne);
        }
    }

    /// What its errand wants of a body that is `here`. An errand that is over gives way to its sequel.
    pub(crate) fn run_errand(&mut self, here: Position, heading: f32, dt: f32, manner: &Manner) -> Option<Steering> {
        let steering = self.errand.as_mut()?.steer(here, heading, dt, manner);
        if let Some(over) = self.errand.take_if(|errand| steering.is_none() || errand.is_done) {
            self.stick = over.sequel();
        }
        steering
    }

    /// Turns as its errand wants, and gives the rest of that unless the errand is over.
    fn steer(&mut self, dt: f32) -> Option<Steering> {
        let (here, heading) = (self.trajectory.heading_for(), self.trajectory.body().pose.heading());
        let steering = self.run_errand(here, heading, dt, &EXACTLY)?;
        steering.turn.inspect(|&degrees| self.trajectory.turn(degrees));
        self.errand.is_some().then_some(steering)
    }

    /// Gives the root motion, to scale.
    fn animate(&mut self, dt: f32) -> Pose {
        let cues = &mut self.cues;
        let root = self.animator.as_mut().map_or_else(Pose::default, |it| it.advance(dt, |hook| cues.push_hook(hook)));
        self.scripts.advance(dt, |hook| cues.push_hook(hook));
        Pose { origin: root.origin * self.facts.scale, ..root }
    }

    /// Faces what it sticks to, and gives the root motion towards that.
    fn slide(&mut self, dt: f32) -> Option<Pose> {
        let mut pull = Stick::pull(&mut self.stick, self.trajectory.heading_for(), dt).filter(|_| self.is_free())?;
        self.trajectory.turn(turn_between(self.trajectory.body().pose.heading(), pull.heading));
        Some(Pose { origin: Vec3::unit_y() * pull.slide(TOP_SPEED, dt), ..Pose::default() })
    }

    /// After it has run into something.
    fn strike(&mut self) {
        if let Some((effect, intensity)) = self.facts.default_script.filter(|_| self.has(state::SCRIPTED_COLLISION)) {
            self.cues.push(Cue::Effect { effect, intensity });
        }
        // A spent arrow lies as it hit.
        self.trajectory.aligns_with_path &= !self.has(state::MISSILE);
    }
}
