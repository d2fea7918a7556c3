//! The player's body: it shows what the player does, and its root motion is what moves the player.

use storm_animation::command::{RUN, STEP_RIGHT, TURN_RIGHT, WALK};
use storm_animation::{Animator, Command, Motion};
use storm_geometry::{behaviour, state};
use storm_physics::{Body, PlacementError, Space, TICK};
use storm_walker::{Gait, Intent, Jump, Player};
use ultraviolet::Vec3;

use crate::actor::{Actor, Origin, play};
use crate::errand::AS_PLAYER;

/// What [`Actors`](crate::Actors) keeps of the player.
pub(crate) struct Driven {
    pub(crate) guid: u32,
    pub(crate) body: Body,
    /// Plays the same motions as the body, but in the player's ticks, so that speed does not depend on the frame rate.
    pub(crate) legs: Option<(Animator, (Motion, bool))>,
}

impl Driven {
    /// [`Player::advance`], with `actor` as the body if that is there.
    pub(crate) fn drive(
        &mut self,
        mut actor: Option<&mut Actor>,
        player: &mut Player,
        dt: f32,
        intent: Intent,
        space: &Space,
    ) -> Result<Option<Jump>, PlacementError> {
        // Until its own model is there, or if that has no spheres, the player is as large as a human.
        if let Some(actor) = &actor {
            let (mut model, is) = (*actor.trajectory.blank(), |bit: u32| actor.facts.behaviour & bit != 0);
            if !model.has_shape() {
                model.take_shape(&Body::human());
            }
            (model.has_gravity, model.heeds_barriers) = (actor.has(state::GRAVITY), !is(behaviour::PASSES_BARRIERS));
            player.become_like(&model, space);
        }
        player.is_frozen = actor.as_ref().is_some_and(|actor| actor.has(state::FROZEN));
        let intent = actor.as_mut().and_then(|actor| run_errand(actor, player, intent, dt)).unwrap_or(intent);
        let result = player.advance_with(dt, intent, space, |gait| self.stride(actor.as_mut()?, gait));
        self.body = *player.body();
        if let Some((actor, place)) = actor.zip(player.place()) {
            (actor.origin, actor.facts.place) = (Origin::Player, Some(place));
            actor.trajectory.teleport(place);
        }
        result
    }

    /// One tick's root motion; `None` where the body has no animation for it.
    fn stride(&mut self, actor: &mut Actor, gait: Gait) -> Option<Vec3> {
        let command = |id: u16, speed: f32| (speed != 0.0).then_some(Command { id, speed });
        let forward = command(if gait.running { RUN } else { WALK }, gait.forward);
        let (side, turn) = (command(STEP_RIGHT, gait.sideways), command(TURN_RIGHT, gait.turn));
        // What a server had it do, such as sit, lasts until it moves. Where it goes is the player's affair.
        let told = &mut actor.facts.motion;
        told.forward.take_if(|told| forward.or(side).or(turn).is_some() || [WALK, RUN].contains(&told.id));
        let motion = Motion { style: told.style, forward: forward.or(told.forward), side, turn };
        actor.play(motion, !gait.on_ground);

        if self.legs.is_none() {
            self.legs = Some((Animator::new(actor.records.as_ref()?.motions.clone()?), Default::default()));
        }
        let (legs, playing) = self.legs.as_mut()?;
        play(legs, playing, motion, !gait.on_ground);
        let root = legs.advance(TICK, |_| {});
        [forward, side].iter().flatten().all(|command| legs.can(command.id)).then_some(root.origin * actor.facts.scale)
    }
}

/// Turns the player towards where a server has sent it, and gives what it is to do. The user's own `wish` ends that.
fn run_errand(actor: &mut Actor, player: &mut Player, wish: Intent, dt: f32) -> Option<Intent> {
    let is_idle = [wish.forward, wish.sideways, wish.turn] == [0.0; 3] && !wish.jump_held && !player.is_teleporting();
    let mut errand = actor.errand.take().filter(|_| is_idle)?;
    let steering = errand.steer(player.place()?.position(), player.heading(), dt, &AS_PLAYER)?;
    player.set_heading(player.heading() + steering.turn.unwrap_or(0.0));
    actor.errand = (!errand.is_done).then_some(errand);
    let gait = steering.motion?.forward?.id;
    Some(Intent { forward: 1.0, walk: gait == WALK, ..Intent::default() })
}
