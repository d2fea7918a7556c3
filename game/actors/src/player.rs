//! The player's body: it shows what the player does, and its root motion is what moves the player.

use storm_animation::command::{DEAD, RUN, STEP_RIGHT, TURN_RIGHT, WALK};
use storm_animation::{Animator, Command, Motion};
use storm_geometry::{behaviour, state};
use storm_physics::{Body, PlacementError, Space, TICK};
use storm_walker::{Gait, Intent, Jump, Player};
use ultraviolet::Vec3;

use crate::Event;
use crate::actor::{Actor, Origin};
use crate::errand::AS_PLAYER;
use crate::playing::Playing;
use crate::stick::Stick;

/// Servers ask for 1.5.
const FASTEST_CHARGE: f32 = 2.0;
/// Reloading, aiming and the gestures of spells, out of which there is no jumping.
const GROUNDING: [std::ops::RangeInclusive<u16>; 2] = [0x16..=0x18, 0x1E..=0x39];

/// What a server has the player do. It leads until a key is pressed, or until that is done while one is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    /// Stand, swing or make a gesture.
    Pose,
    /// Turn on the spot.
    Turn,
    /// Go somewhere.
    Walk,
    /// Lie dead.
    Death,
}

/// What [`Actors`](crate::Actors) keeps of the player.
pub(crate) struct Driven {
    pub(crate) guid: u32,
    pub(crate) body: Body,
    /// Plays the same motions as the body, but in the player's ticks, so that speed does not depend on the frame rate.
    pub(crate) legs: Option<(Animator, Playing)>,
    /// Whether a server has taken its movement over.
    is_led: bool,
    /// The user's, in the last frame.
    keys: Intent,
}

impl Driven {
    pub(crate) fn new(guid: u32, body: Body) -> Self {
        Self { guid, body, legs: None, is_led: false, keys: Intent::default() }
    }

    /// The legs do what the body does, so there is no running off in the middle of a swing or a spell.
    pub(crate) fn apply(&mut self, actor: &mut Actor, event: Event) {
        self.is_led |= matches!(event, Event::Motion(_) | Event::GoTo(_) | Event::Face { .. });
        match (event, &mut self.legs) {
            (Event::Move { .. } | Event::Velocity { .. }, _) => {}
            (Event::Teleport(_), _) => _ = actor.facts.motion.forward.take_if(|told| told.id == DEAD),
            (Event::Motion(motion), Some((legs, playing))) if !playing.falls => {
                actor.apply(Event::Motion(motion));
                legs.set_motion(&motion);
                playing.motion = actor.facts.motion;
            }
            (Event::Action(action), Some((legs, _))) => {
                actor.apply(Event::Action(action));
                legs.act(action);
            }
            (event, _) => actor.apply(event),
        }
    }

    pub(crate) fn lead(&self, actor: &Actor) -> Option<Lead> {
        self.is_led.then(|| match &actor.errand {
            Some(errand) if errand.is_travelling => Lead::Walk,
            Some(_) => Lead::Turn,
            None if actor.facts.motion.forward.is_some_and(|told| told.id == DEAD) => Lead::Death,
            None => Lead::Pose,
        })
    }

    pub(crate) fn is_performing(&self, actor: &Actor) -> bool {
        self.is_led && (actor.errand.is_some() || self.is_before_cycle())
    }

    fn is_before_cycle(&self) -> bool {
        self.legs.as_ref().is_some_and(|legs| legs.0.is_before_cycle())
    }

    /// What the player does about the user's `keys`. As in the original, a key that is pressed takes its movement back
    /// from a server at once, and one that was already held does so when the body has done as it was told.
    fn heed(&mut self, actor: &mut Actor, player: &mut Player, mut keys: Intent, dt: f32) -> Intent {
        let told = actor.facts.motion.forward.map_or(0, |told| told.id);
        keys.jump_held &= !GROUNDING.iter().any(|commands| commands.contains(&told));
        let axes = |it: Intent| [it.forward, it.sideways, it.turn, f32::from(u8::from(it.jump_held))];
        let (new, old) = (axes(keys), axes(std::mem::replace(&mut self.keys, keys)));
        let is_pressed = new.into_iter().zip(old).any(|(new, old)| new != 0.0 && new * old <= 0.0);
        let takes_over = is_pressed || new != [0.0; 4] && !self.is_performing(actor);
        if (takes_over && told != DEAD) || player.is_teleporting() {
            (self.is_led, actor.errand, actor.stick) = (false, None, None);
        }
        if !self.is_led && told != DEAD {
            return keys;
        }
        self.is_led = true;
        player.cancel_jump();
        actor.errand.iter_mut().filter(|_| self.is_before_cycle()).for_each(|errand| errand.wait());
        steer(actor, player, dt).unwrap_or_default()
    }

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
        player.haste = 1.0;
        self.is_led &= actor.is_some();
        let intent = actor.as_mut().map_or(intent, |actor| self.heed(actor, player, intent, dt));
        let mut pull = actor.as_mut().and_then(|actor| Stick::pull(&mut actor.stick, player.body().position(), dt));
        pull.inspect(|pull| player.set_heading(pull.heading));
        let top_speed = player.skills.top_speed();
        let result = player.advance_with(dt, intent, space, |gait| {
            let stride = self.stride(actor.as_mut()?, gait);
            pull.as_mut().map(|pull| Vec3::unit_y() * pull.slide(top_speed, TICK)).or(stride)
        });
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
            self.legs = Some((Animator::new(actor.records.as_ref()?.motions.clone()?), Playing::default()));
        }
        let (legs, playing) = self.legs.as_mut()?;
        playing.change(legs, motion, !gait.on_ground);
        let root = legs.advance(TICK, |_| {});
        [forward, side].iter().flatten().all(|command| legs.can(command.id)).then_some(root.origin * actor.facts.scale)
    }
}

/// Turns the player towards where a server has sent it, and gives what it is to do.
fn steer(actor: &mut Actor, player: &mut Player, dt: f32) -> Option<Intent> {
    let steering = actor.run_errand(player.place()?.position(), player.heading(), dt, &AS_PLAYER)?;
    player.set_heading(player.heading() + steering.turn.unwrap_or(0.0));
    player.haste = actor.errand.as_ref().map_or(1.0, |errand| errand.journey.speed.clamp(1.0, FASTEST_CHARGE));
    let gait = steering.motion?.forward?.id;
    Some(Intent { forward: 1.0, walk: gait == WALK, ..Intent::default() })
}
