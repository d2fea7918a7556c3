//! The demo's things, and what happens to them, as a server would say it.

use smallvec::smallvec;
use storm_demo::{Body, Outfit};
use storm_geometry::{Place, Position, state};
use storm_net::{
    Appearance, Change, Chat, ChatKind, Command, Gesture, GoTo, Location, Motion, Movement, Object, Physics,
    PositionUpdate, SubPalette, Weenie, WorldMessage,
};

const PEACE: u16 = 0x3D;
/// Leaves the stance as it is.
const SAME_STANCE: u16 = 0;
const OPEN: u16 = 0x0B;
const SHUT: u16 = 0x0C;
const WAVE: u16 = 0x87;
const ALWAYS_ON_RADAR: u8 = 4;

/// A solid, weightless thing.
pub(crate) fn thing(guid: u32, name: &str, body: Body, place: Place) -> Object {
    let physics = Physics {
        setup: Some(body.setup).filter(|&id| id != 0),
        motion_table: Some(body.motion_table).filter(|&id| id != 0),
        sound_table: Some(body.sound_table).filter(|&id| id != 0),
        location: Some(Location::new(place.cell, &place.pose)),
        ..Physics::default()
    };
    Object { guid, physics, weenie: Weenie { name: name.into(), ..Weenie::default() }, ..Object::default() }
}

/// `thing`, with these state and behaviour bits and a blip.
pub(crate) fn marked(mut thing: Object, state: u32, behaviour: u32) -> Object {
    (thing.physics.state, thing.weenie.behaviour, thing.weenie.radar_behaviour) =
        (state, behaviour, Some(ALWAYS_ON_RADAR));
    thing
}

pub(crate) fn creature(thing: Object, behaviour: u32) -> Object {
    let mut creature = marked(thing, state::CREATURE, behaviour);
    creature.weenie.item_type = Weenie::CREATURE;
    creature
}

pub(crate) fn appearance(outfit: &Outfit) -> Appearance {
    Appearance {
        base_palette: outfit.base_palette,
        sub_palettes: outfit.sub_palettes.iter().copied().map(SubPalette::from).collect(),
        textures: outfit.texture_swaps.clone(),
        parts: outfit.part_swaps.clone(),
    }
}

fn motion(stance: u16, movement: Movement) -> Motion {
    Motion { stance, autonomous: false, long_jump: false, movement }
}

pub(crate) fn door_motion(is_open: bool) -> Motion {
    let forward = Some(Command { command: if is_open { OPEN } else { SHUT }, speed: 1.0 });
    motion(PEACE, Movement::State { forward, sidestep: None, turn: None, gestures: smallvec![], sticks_to: None })
}

pub(crate) fn wave() -> Motion {
    let gestures = smallvec![Gesture { command: WAVE, counter: 0, speed: 1.0 }];
    motion(SAME_STANCE, Movement::State { forward: None, sidestep: None, turn: None, gestures, sticks_to: None })
}

/// A walk right up to `position`, or a run up to `target`.
pub(crate) fn go_to(position: Position, target: Option<u32>) -> Motion {
    let order = GoTo {
        target,
        position,
        flags: if target.is_some() { GoTo::MAY_RUN } else { GoTo::MAY_WALK },
        stop_distance: 0.0,
        min_distance: 0.0,
        give_up_distance: f32::MAX,
        speed: 1.0,
        run_distance: 0.0,
        heading: 0.0,
        run_rate: 1.0,
    };
    motion(SAME_STANCE, Movement::GoTo(order))
}

/// Nothing is lost or overtaken in one process, so it has no counters.
pub(crate) fn change(guid: u32, change: Change) -> WorldMessage {
    WorldMessage::Change { guid, instance: None, counter: None, change }
}

pub(crate) fn moves(guid: u32, motion: Motion) -> WorldMessage {
    change(guid, Change::Motion { motion, server_control: 0 })
}

/// `teleports` is the object's count of them, which this raises.
pub(crate) fn teleport(guid: u32, place: Place, teleports: &mut u16) -> WorldMessage {
    *teleports = teleports.wrapping_add(1);
    put_at(guid, place, *teleports)
}

/// `teleport` is the object's count of them.
pub(crate) fn put_at(guid: u32, place: Place, teleport: u16) -> WorldMessage {
    let location = Location::new(place.cell, &place.pose);
    let update =
        PositionUpdate { location, velocity: None, placement: None, on_ground: true, teleport, force_position: 0 };
    change(guid, Change::Position(update))
}

pub(crate) fn said(kind: ChatKind, speaker: &str, text: &str) -> Chat {
    Chat { kind, speaker: speaker.into(), guid: 0, text: text.into() }
}
