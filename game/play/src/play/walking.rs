//! The steered player between the keys and the link: where it is put, how it walks, and what the link is told.

use storm_actors::Lead;
use storm_geometry::Position;
use storm_net::{Action, Event, Location, Phase};
use storm_physics::PlacementError;
use storm_walker::{Intent, Jump, Skills, View};
use storm_world::World;

use super::{Play, Vantage};
use crate::portal_space::PortalSpace;
use crate::reporter::Moment;
use crate::{Controls, Mirror, recording};

/// How far the link and the player agree on where that is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Footing {
    /// The link is yet to say, or the player cannot be put where it said.
    #[default]
    Adrift,
    /// It is waiting to hear that the place has loaded.
    Arriving,
    Sure,
}

impl Play {
    pub(super) fn listen(&mut self, viewer: Position) {
        let (mut placed, is_seeking) = (None, self.mirror.is_seeking);
        let Self { mirror, footing, reporter, teleports, portal_space, .. } = self;
        mirror.listen(self.seconds, viewer, |event| match *event {
            Event::Phase(Phase::Choosing) | Event::Ended(_) => (*footing, *reporter) = Default::default(),
            Event::Teleporting => {
                *footing = Footing::Adrift;
                portal_space.enter();
            }
            Event::Placed { location, teleported } => {
                *footing = if teleported || *footing == Footing::Arriving { Footing::Arriving } else { Footing::Sure };
                (placed, *teleports) = (Some(location), *teleports + u32::from(teleported));
                if teleported {
                    portal_space.enter();
                }
            }
            _ => {}
        });
        // A seek is a cut, whatever teleports it passes.
        if is_seeking {
            self.portal_space = PortalSpace::default();
        }
        if let Some(location) = placed.filter(|_| self.mirror.state.source.is_steered()) {
            // The place that the user gave may say more: that it is on the ground, however high that is.
            let is_as_asked = location == Location::new(self.destination.cell, &self.destination.pose);
            self.go(if is_as_asked { self.destination } else { location.place() });
        }
        let own =
            |it: storm_state::Abilities| Skills { run: it.run, jump: it.jump, burden: it.burden, stamina: it.stamina };
        self.player.skills = self.mirror.state.character.abilities().map(own).unwrap_or_default();
    }

    pub(super) fn walk(&mut self, world: &World) -> Option<View> {
        let (turned, guid) = (self.aim_camera(), self.guid());
        self.player.set_heading(self.player.heading() + turned);
        let Controls { forward, sideways, turn, walk, jump, was_interrupted, .. } = self.controls;
        let keys = Intent { forward, sideways, turn, walk, jump_held: jump };
        let is_held_still = self.footing != Footing::Sure;
        if was_interrupted || is_held_still {
            self.player.cancel_jump();
        }
        let Mirror { actors, surroundings, .. } = &mut self.mirror;
        let (was_on_errand, intent) = (actors.is_on_errand(guid), if is_held_still { Intent::default() } else { keys });
        let outcome = actors.drive(guid, &mut self.player, self.seconds, intent, surroundings.space());
        // The server is waiting to see the player arrive.
        self.reporter.is_urgent |= was_on_errand && !actors.is_on_errand(guid);
        let lead = actors.player_lead();
        // A stick that only trembles is no new move.
        let moves = |it: Intent| ([it.forward, it.sideways, it.turn].map(|axis| axis.partial_cmp(&0.0)), it.jump_held);
        let before = std::mem::replace(&mut self.keys, if lead.is_some() { Intent::default() } else { keys });
        if lead.is_none() && moves(keys) != moves(before) {
            self.mirror.state.stop_attacking();
        }
        match outcome {
            Ok(jump) => self.report(keys, lead, jump, world),
            Err(why) => self.fail_to_arrive(why),
        }
        self.place()?;
        self.chase.update(self.seconds, &self.player, self.mirror.surroundings.space())
    }

    /// Tells the link what the player has done in this frame, and which `keys` the user holds.
    fn report(&mut self, keys: Intent, lead: Option<Lead>, jump: Option<Jump>, world: &World) {
        if self.footing == Footing::Arriving && !self.player.is_teleporting() && world.has_arrived(self.player.focus())
        {
            self.footing = Footing::Sure;
            self.request(Action::Arrived);
        }
        if self.has_arrived() {
            let (guid, body) = (self.guid(), self.player.body());
            if let Some((playing, recorder)) = self.mirror.actors.motion(guid).zip(self.mirror.live_recorder()) {
                recorder.follow(guid, recording::stride(body, playing));
            }
            let moment = Moment { now: self.mirror.now, keys, lead, jump, stance: self.mirror.state.stance() };
            self.reporter.actions(&self.player, moment).for_each(|action| _ = self.request(action));
        }
    }

    fn fail_to_arrive(&mut self, why: PlacementError) {
        if !self.mirror.state.source.lets_roam() {
            // Until it hears this, a server hides the player, refuses a recall, and in the end logs it off.
            self.request(Action::Arrived);
            self.footing = Footing::Adrift;
            self.refusal = Some(format!("the server's place for you cannot be used: {why}. Try /lifestone"));
        } else if matches!(why, PlacementError::NoSuchRoom(_)) {
            self.refusal = Some(why.to_string());
        } else {
            // Any other place can at least be looked at.
            (self.refusal, self.vantage) =
                (Some(format!("flying, because {why}")), Vantage::TakingOff(self.destination));
        }
    }
}
