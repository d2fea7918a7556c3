//! The server's messages about objects, as the events that live entities take.

use storm_assets::{Appearance, SubPalette};
use storm_life::{Command, Creation, Event, Holder, Journey, Motion};
use storm_net::{Change, GoTo, Movement, Object};

use super::place_of;

const CREATURE: u32 = 0x10;
/// What the original holds an item by when no placement is given.
const DEFAULT_PLACEMENT: u32 = 0;

// A go-to's flags.
const MAY_WALK: u32 = 0x1;
const MAY_RUN: u32 = 0x2;
const CHARGES: u32 = 0x10;
const ENDS_FACING: u32 = 0x40;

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
            Motion { style: sent.stance, forward: command(forward), side: command(sidestep), turn: command(turn) }
        }
        _ => Motion { style: sent.stance, ..Default::default() },
    }
}

fn journey(sent: &GoTo) -> Journey {
    let run_beyond = match (sent.flags & MAY_WALK != 0, sent.flags & MAY_RUN != 0) {
        _ if sent.flags & CHARGES != 0 => 0.0,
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
        run_rate: sent.run_rate,
        heading: (sent.flags & ENDS_FACING != 0).then_some(sent.heading),
    }
}

/// What a motion adds to its [`state`].
fn errands(sent: &storm_net::Motion) -> Vec<Event> {
    match &sent.movement {
        Movement::State { gestures, .. } => gestures
            .iter()
            .map(|gesture| Event::Action(Command { id: gesture.command, speed: gesture.speed }))
            .collect(),
        Movement::GoTo(go_to) => vec![Event::GoTo(journey(go_to))],
        &Movement::Face { target, heading, speed } => vec![Event::Face { object: target, heading, speed }],
        _ => Vec::new(),
    }
}

/// The pose in which an object would be held.
pub(super) fn placement(object: &Object) -> u32 {
    object.physics.placement.unwrap_or(DEFAULT_PLACEMENT)
}

fn holder(object: &Object) -> Option<Holder> {
    let placement = placement(object);
    object.physics.parent.as_ref().map(|hold| Holder { guid: hold.guid, location: hold.location, placement })
}

/// A new object, and what it is in the middle of.
pub(super) fn creation(object: &Object) -> Vec<Event> {
    let (physics, weenie) = (&object.physics, &object.weenie);
    let created = Creation {
        name: super::chat::printable(&weenie.name),
        behaviour: weenie.behaviour,
        is_creature: weenie.item_type & CREATURE != 0,
        setup: physics.setup.unwrap_or(0),
        appearance: appearance(&object.appearance),
        motion_table: physics.motion_table.unwrap_or(0),
        sound_table: physics.sound_table.unwrap_or(0),
        script_table: physics.script_table.unwrap_or(0),
        default_script: physics.default_script.map(|key| (key, physics.default_script_intensity.unwrap_or(0.0))),
        scale: physics.scale.unwrap_or(1.0),
        translucency: physics.translucency.unwrap_or(0.0),
        state: physics.state,
        surface: storm_physics::Surface::new(physics.friction, physics.elasticity),
        place: physics.location.as_ref().map(place_of),
        placement: physics.placement,
        holder: holder(object),
        motion: physics.motion.as_ref().map(state).unwrap_or_default(),
    };
    let thrown = physics
        .velocity
        .map(|linear| Event::Velocity { linear, angular: physics.angular_velocity.unwrap_or_default() });
    [Event::Create(Box::new(created))]
        .into_iter()
        .chain(thrown)
        .chain(physics.motion.iter().flat_map(errands))
        .collect()
}

/// A known object that is described again, which must not blink out while it reloads.
pub(super) fn merge(object: &Object) -> Vec<Event> {
    let physics = &object.physics;
    let moved = |location| Event::Move {
        place: place_of(location),
        velocity: physics.velocity.unwrap_or_default(),
        placement: physics.placement,
    };
    let whereabouts =
        holder(object).map(Event::Attach).or(physics.location.as_ref().map(moved)).unwrap_or(Event::Detach);
    let motion = physics.motion.as_ref().map(|motion| Event::Motion(state(motion)));
    [Event::Appearance(appearance(&object.appearance)), Event::State(physics.state), whereabouts]
        .into_iter()
        .chain(motion)
        .chain(physics.motion.iter().flat_map(errands))
        .collect()
}

pub(super) fn change(change: &Change) -> Vec<Event> {
    vec![match change {
        Change::Delete => Event::Remove,
        Change::Position(update) => Event::Move {
            place: place_of(&update.location),
            velocity: update.velocity.unwrap_or_default(),
            placement: update.placement,
        },
        Change::Motion { motion, .. } => {
            return [Event::Motion(state(motion))].into_iter().chain(errands(motion)).collect();
        }
        &Change::Vector { velocity, angular_velocity } => {
            Event::Velocity { linear: velocity, angular: angular_velocity }
        }
        &Change::State(bits) => Event::State(bits),
        Change::Appearance(sent) => Event::Appearance(appearance(sent)),
        Change::Attach { parent, placement, .. } => {
            Event::Attach(Holder { guid: parent.guid, location: parent.location, placement: *placement })
        }
        Change::PickUp => Event::Detach,
        &Change::Sound { key, volume } => Event::Sound { key, volume },
        &Change::Effect { key, intensity } => Event::Script { effect: key, intensity },
        &Change::Script(id) => Event::ScriptById(id),
    }]
}
