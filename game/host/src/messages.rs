//! The demo's things, and what happens to them, as a server would say it.

use smallvec::smallvec;
use storm_demo::{Body, Bolt, Good, Outfit, command};
use storm_geometry::{Place, Position, behaviour, state};
use storm_net::{
    Appearance, Change, Chat, ChatKind, Command, ErrorCode, Gesture, GoTo, Location, Motion, Movement, Object, Physics,
    PositionUpdate, SubPalette, Weenie, WorldMessage,
};
use ultraviolet::Vec3;

/// Leaves the stance as it is.
pub(crate) const SAME_STANCE: u32 = 0;
const OPEN: u32 = 0x4000_000B;
const SHUT: u32 = 0x4000_000C;
/// A charge ends with so many metres between the bodies.
const STRIKING_GAP: f32 = 0.6;
// Chat types.
const PLAIN: u32 = 0;
const MAGIC: u32 = 7;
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
    // The game's own files have one with this id too.
    creature.physics.script_table = Some(storm_demo::EFFECTS);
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

fn motion(stance: u32, movement: Movement) -> Motion {
    Motion { stance: stance as u16, autonomous: false, long_jump: false, movement }
}

pub(crate) fn door_motion(is_open: bool) -> Motion {
    doing(command::AT_PEACE, Some(if is_open { OPEN } else { SHUT }))
}

/// In a stance, keeping up a command at a speed.
pub(crate) fn held(stance: u32, command: u32, speed: f32) -> Motion {
    let forward = Some(Command { command: command as u16, speed }).filter(|_| command != command::READY);
    motion(stance, Movement::State { forward, sidestep: None, turn: None, gestures: smallvec![], sticks_to: None })
}

pub(crate) fn doing(stance: u32, command: Option<u32>) -> Motion {
    held(stance, command.unwrap_or(command::READY), 1.0)
}

/// `count` is how many gestures there have been.
pub(crate) fn gesture(stance: u32, command: u32, speed: f32, count: u16, sticks_to: Option<u32>) -> Motion {
    let gestures = smallvec![Gesture { command: command as u16, counter: count & 0x7FFF, speed }];
    motion(stance, Movement::State { forward: None, sidestep: None, turn: None, gestures, sticks_to })
}

pub(crate) fn wave() -> Motion {
    gesture(SAME_STANCE, command::WAVE, 1.0, 0, None)
}

pub(crate) fn face(stance: u32, target: u32) -> Motion {
    motion(stance, Movement::Face { target: Some(target), heading: 0.0, speed: 2.0 })
}

/// A run up to `position`, or to within a blow of `target`.
pub(crate) fn charge(stance: u32, position: Position, target: Option<u32>, run_rate: f32) -> Motion {
    let flags = GoTo::MAY_RUN | GoTo::CHARGES | target.map_or(0, |_| GoTo::MEASURES_GAP);
    motion(
        stance,
        Movement::GoTo(GoTo {
            flags,
            stop_distance: target.map_or(0.0, |_| STRIKING_GAP),
            run_rate,
            ..order(position, target)
        }),
    )
}

pub(crate) fn walk_to(position: Position) -> Motion {
    motion(SAME_STANCE, Movement::GoTo(order(position, None)))
}

/// To within so many metres of `target`, which is at `position`.
pub(crate) fn run_up_to(target: u32, position: Position, stop_distance: f32) -> Motion {
    motion(SAME_STANCE, Movement::GoTo(GoTo { stop_distance, ..order(position, Some(target)) }))
}

fn order(position: Position, target: Option<u32>) -> GoTo {
    GoTo {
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
    }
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

/// What the client has words of its own for.
pub(crate) fn coded(code: ErrorCode) -> WorldMessage {
    Chat::unspoken(ChatKind::Code(code), "").into()
}

pub(crate) fn plain_text(text: &str) -> WorldMessage {
    Chat::unspoken(ChatKind::System(PLAIN), text).into()
}

pub(crate) fn magic_text(text: String) -> WorldMessage {
    Chat::unspoken(ChatKind::System(MAGIC), text).into()
}

pub(crate) fn sounds(guid: u32, key: u32) -> WorldMessage {
    change(guid, Change::Sound { key, volume: 1.0 })
}

pub(crate) fn shows(guid: u32, key: u32) -> WorldMessage {
    change(guid, Change::Effect { key, intensity: 1.0 })
}

/// As on ACE, a bolt that has hit stays for a while, unseen, while its explosion plays.
pub(crate) fn bursts(bolt: u32) -> [WorldMessage; 3] {
    let unseen = Change::State(state::ETHEREAL | state::IGNORES_COLLISIONS | state::NOT_DRAWN);
    let halt = Change::Vector { velocity: Vec3::zero(), angular_velocity: Vec3::zero() };
    [change(bolt, unseen), shows(bolt, command::effect::EXPLODE), change(bolt, halt)]
}

/// An arrow, unless it is a `bolt`.
pub(crate) fn missile(guid: u32, bolt: Option<Bolt>, from: Place, velocity: Vec3) -> Object {
    let (name, setup) = bolt.map_or(("Arrow", Good::Arrow.make().setup()), |bolt| ("Bolt", bolt.setup()));
    let mut it = thing(guid, name, Body { setup, ..Body::default() }, from);
    it.physics.state = state::MISSILE | state::ALIGNS_WITH_PATH | state::INELASTIC;
    (it.physics.velocity, it.physics.script_table) = (Some(velocity), bolt.map(Bolt::script_table));
    it.weenie.behaviour = behaviour::STUCK | behaviour::HIDDEN_FROM_INTERFACE;
    it
}
