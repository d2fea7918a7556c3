//! A link's events about objects, as the events that the scene takes.

use storm_actors::{Command, Creation, Event, Holder, Journey, Motion};
use storm_assets::{Appearance, SubPalette};
use storm_net::{Change, GoTo, Hold, Location, Movement, Object, Physics};
use storm_physics::Surface;
use storm_state::State;

/// What the original holds an item by when no placement is given.
const DEFAULT_PLACEMENT: u32 = 0;

/// `state` is as it was before `event`. `show` takes a guid and what happens to it.
pub(crate) fn event(event: &storm_net::Event, state: &State, mut show: impl FnMut(u32, Event)) {
    match event {
        storm_net::Event::Create(object) => {
            // A description with another Setup or class is of another object.
            let make = |it: &Object| (it.physics.setup, it.weenie.class);
            let is_same =
                !object.rebuild && state.objects.get(object.guid).is_some_and(|old| make(old) == make(object));
            let own = |event| show(object.guid, event);
            if is_same {
                merge(object, own)
            } else {
                creation(object, own)
            }
            for (stray, hold) in state.objects.strays_of(object) {
                show(stray.guid, Event::Attach(holder(hold, stray.physics.placement)));
            }
        }
        storm_net::Event::Change(guid, what) => {
            state.objects.get(*guid).inspect(|old| change(what, old, |event| show(*guid, event)));
        }
        storm_net::Event::Placed { location, .. } => {
            state.player.inspect(|&player| show(player, Event::Teleport(location.place())));
        }
        // The end of a use ends no walk: ACE often tells of it after it has ordered the walk for the next.
        _ => {}
    }
}

fn appearance(sent: &storm_net::Appearance) -> Appearance {
    let sub_palette = |sub: &storm_net::SubPalette| SubPalette {
        palette: sub.palette,
        offset: (sub.colours.start / 8) as u8,
        // All 2,048 colours are 256 eights, which wraps to the 0 that means all.
        length: (sub.colours.len() / 8) as u8,
    };
    Appearance {
        base_palette: sent.base_palette,
        sub_palettes: sent.sub_palettes.iter().map(sub_palette).collect(),
        textures: sent.textures.iter().map(|swap| (swap.part, swap.old, swap.new)).collect(),
        parts: sent.parts.iter().map(|swap| (swap.part, swap.model)).collect(),
    }
}

/// What an object keeps doing; standing, unless the movement is a state.
fn state(sent: &storm_net::Motion) -> Motion {
    let command =
        |sent: &Option<storm_net::Command>| sent.as_ref().map(|sent| Command { id: sent.command, speed: sent.speed });
    match &sent.movement {
        Movement::State { forward, sidestep, turn, .. } => {
            // While a jump is charged from standing, these only aim it.
            let aimed = |it: &Option<storm_net::Command>| command(it).filter(|_| !sent.long_jump);
            Motion { style: sent.stance, forward: aimed(forward), side: aimed(sidestep), turn: command(turn) }
        }
        _ => Motion { style: sent.stance, ..Default::default() },
    }
}

fn journey(sent: &GoTo) -> Journey {
    let run_beyond = match (sent.flags & GoTo::MAY_WALK != 0, sent.flags & GoTo::MAY_RUN != 0) {
        _ if sent.flags & GoTo::CHARGES != 0 => 0.0,
        (_, false) => f32::INFINITY,
        (false, true) => 0.0,
        (true, true) => sent.run_distance,
    };
    Journey {
        point: sent.position,
        object: sent.target,
        stop_within: sent.stop_distance,
        run_beyond,
        speed: sent.speed,
        // ACE says 0 when it sends a player to something.
        run_rate: if sent.run_rate > 0.0 { sent.run_rate } else { 1.0 },
        heading: (sent.flags & GoTo::ENDS_FACING != 0).then_some(sent.heading),
        longest: if sent.give_up_distance > 0.0 { sent.give_up_distance } else { f32::INFINITY },
        sticks: sent.flags & GoTo::STICKS != 0,
    }
}

/// What a motion adds to its [`state`].
fn errands(sent: &storm_net::Motion, mut show: impl FnMut(Event)) {
    match sent.movement {
        Movement::State { ref gestures, sticks_to, .. } => {
            gestures.iter().for_each(|it| show(Event::Action(Command { id: it.command, speed: it.speed })));
            sticks_to.into_iter().for_each(|object| show(Event::Stick(object)));
        }
        Movement::GoTo(ref order) => show(Event::GoTo(journey(order))),
        Movement::Face { target, heading, speed } => show(Event::Face { object: target, heading, speed }),
        Movement::Other => {}
    }
}

fn motion(sent: &storm_net::Motion, mut show: impl FnMut(Event)) {
    // One who is sent on while walking does not stop in between.
    let is_errand = matches!(sent.movement, Movement::GoTo(_) | Movement::Face { .. });
    show(if is_errand { Event::Stance(sent.stance) } else { Event::Motion(state(sent)) });
    errands(sent, show);
}

fn holder(Hold { guid, location }: Hold, placement: Option<u32>) -> Holder {
    Holder { guid, location, placement: placement.unwrap_or(DEFAULT_PLACEMENT) }
}

/// A new object, and what it is in the middle of.
pub(crate) fn creation(Object { physics, weenie, appearance: looks, .. }: &Object, mut show: impl FnMut(Event)) {
    show(Event::Create(Box::new(Creation {
        behaviour: weenie.behaviour,
        is_creature: weenie.is_creature(),
        setup: physics.setup.unwrap_or(0),
        appearance: appearance(looks),
        motion_table: physics.motion_table.unwrap_or(0),
        sound_table: physics.sound_table.unwrap_or(0),
        script_table: physics.script_table.unwrap_or(0),
        default_script: physics.default_script.map(|key| (key, physics.default_script_intensity.unwrap_or(0.0))),
        scale: physics.scale.unwrap_or(1.0),
        translucency: physics.translucency.unwrap_or(0.0),
        state: physics.state,
        surface: Surface::new(physics.friction, physics.elasticity),
        place: physics.location.as_ref().map(Location::place),
        placement: physics.placement,
        holder: physics.parent.map(|hold| holder(hold, physics.placement)),
        motion: physics.motion.as_ref().map(state).unwrap_or_default(),
    })));
    throw(physics, &mut show);
    physics.motion.iter().for_each(|sent| errands(sent, &mut show));
}

fn throw(&Physics { velocity, angular_velocity, .. }: &Physics, mut show: impl FnMut(Event)) {
    if velocity.or(angular_velocity).is_some() {
        show(Event::Velocity { linear: velocity.unwrap_or_default(), angular: angular_velocity.unwrap_or_default() });
    }
}

/// A known object that is described again, which must not blink out while it reloads.
fn merge(Object { physics, weenie, appearance: looks, .. }: &Object, mut show: impl FnMut(Event)) {
    let (velocity, placement) = (physics.velocity.unwrap_or_default(), physics.placement);
    let moved = physics.location.map(|location| Event::Move { place: location.place(), velocity, placement });
    show(Event::Appearance(appearance(looks)));
    show(Event::State(physics.state));
    show(Event::Behaviour(weenie.behaviour));
    show(Event::Resize { scale: physics.scale.unwrap_or(1.0), translucency: physics.translucency.unwrap_or(0.0) });
    show(physics.parent.map(|hold| Event::Attach(holder(hold, placement))).or(moved).unwrap_or(Event::Detach));
    throw(physics, &mut show);
    physics.motion.iter().for_each(|sent| motion(sent, &mut show));
}

fn change(change: &Change, old: &Object, mut show: impl FnMut(Event)) {
    match *change {
        Change::Delete => show(Event::Remove),
        Change::Position(update) => {
            let (place, velocity) = (update.location.place(), update.velocity.unwrap_or_default());
            if update.teleport != old.physics.counters.teleport {
                show(Event::Teleport(place));
            }
            show(Event::Move { place, velocity, placement: update.placement });
        }
        Change::Motion { motion: ref sent, .. } => motion(sent, show),
        Change::Vector { velocity, angular_velocity } => {
            show(Event::Velocity { linear: velocity, angular: angular_velocity })
        }
        Change::State(bits) => show(Event::State(bits)),
        Change::Appearance(ref sent) => show(Event::Appearance(appearance(sent))),
        Change::Attach { parent, placement, .. } => show(Event::Attach(holder(parent, Some(placement)))),
        Change::PickUp => show(Event::Detach),
        Change::Sound { key, volume } => show(Event::Sound { key, volume }),
        Change::Effect { key, intensity } => show(Event::Script { effect: key, intensity }),
        Change::Script(id) => show(Event::ScriptById(id)),
        Change::Update(_) | Change::Access(_) => {}
    }
}
