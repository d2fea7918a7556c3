//! What events do to an actor.

use storm_animation::Motion;
use storm_geometry::state;

use super::{Actor, Origin, sensible_scale, sensible_translucency};
use crate::Event;
use crate::cues::Cue;
use crate::errand::Errand;
use crate::stick::Stick;
use crate::tints::Ramp;
use crate::trajectory::is_sound;

/// The keys of a script table for the bubbles of someone who is being teleported, and for their bursting.
const HIDING: u32 = 0x76;
const UNHIDING: u32 = 0x75;

impl Actor {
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

    pub(super) fn show_hiding(&mut self, old_state: u32) {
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
    pub(super) fn set_motion(&mut self, motion: Motion) {
        let style = if motion.style == 0 { self.facts.motion.style } else { motion.style };
        (self.facts.motion, self.errand, self.stick) = (Motion { style, ..motion }, None, None);
        let Some(animator) = &mut self.animator else { return };
        if !self.playing.falls {
            animator.set_motion(&self.facts.motion);
        }
        self.facts.motion.forward.take_if(|forward| !animator.can(forward.id));
        self.playing.motion = self.facts.motion;
    }
}
