//! The bytes of a host's objects, and of what happens to them.

use std::time::Duration;

use storm_geometry::Position;
use storm_net::{Appearance, Change, Location, Motion, Movement, Object, Update, Weenie};

use crate::Looks;
use crate::bytes::{Out, words};

// Places among an object's counters.
const POSITION: usize = 0;
const MOVEMENT: usize = 1;
const STATE: usize = 2;
const VECTOR: usize = 3;
const TELEPORT: usize = 4;
const CONTROL: usize = 5;
const VISUAL: usize = 7;
/// No guid has a second life.
const INSTANCE: u16 = 0;

/// An object as the player last heard of it.
pub(super) struct Known {
    pub(super) object: Object,
    counts: [u16; 9],
    stack_updates: u8,
    pub(super) unseen_since: Option<Duration>,
    /// When it gets to where it is walking.
    pub(super) walk: Option<(Duration, Position)>,
}

/// The flags of the fields that are present, and their bytes in order.
pub(super) fn optional<const N: usize>(fields: [(u32, Option<Out>); N]) -> (u32, Out) {
    let present = fields.into_iter().filter_map(|(flag, field)| Some((flag, field?)));
    present.fold((0, Out::default()), |(flags, out), (flag, field)| (flags | flag, out.raw(&field.0)))
}

fn word(value: Option<u32>) -> Option<Out> {
    value.map(|value| words(&[value]))
}

fn half(value: Option<u16>) -> Option<Out> {
    value.map(|value| Out::default().u16s(&[value]))
}

fn byte(value: Option<u8>) -> Option<Out> {
    value.map(|value| Out(vec![value]))
}

fn floats(values: &[f32]) -> Out {
    Out::default().f32s(values)
}

fn position(position: Position) -> Out {
    words(&[position.cell.0]).f32s(position.point.as_slice())
}

fn location(location: Location) -> Out {
    position(location.position).f32s(&location.rotation)
}

fn looks(it: &Appearance) -> Out {
    let eights = |colours: usize| (colours / 8) as u8;
    let looks = Looks {
        base_palette: it.base_palette,
        palettes: it
            .sub_palettes
            .iter()
            .map(|it| (it.palette, eights(it.colours.start.into()), eights(it.colours.len())))
            .collect(),
        textures: it.textures.iter().map(|it| (it.part, it.old, it.new)).collect(),
        parts: it.parts.iter().map(|it| (it.part, it.model)).collect(),
    };
    looks.description()
}

/// With the fields that the host's things have.
pub(super) fn weenie(it: &Weenie) -> Out {
    let (flags, fields) = optional([
        (0x2, byte(it.item_capacity)),
        (0x4, byte(it.container_capacity)),
        (0x100, half(it.ammunition_type)),
        (0x8, word(it.value)),
        (0x10, word(it.usability)),
        (0x8_0000, word(it.target_type)),
        (0x80, word(it.icon_effects)),
        (0x200, byte(it.combat_use)),
        (0x1000, half(it.stack_size)),
        (0x2000, half(it.largest_stack)),
        (0x4000, word(it.container)),
        (0x8000, word(it.wielder)),
        (0x1_0000, word(it.valid_slots)),
        (0x2_0000, word(it.slot)),
        (0x4_0000, word(it.clothing_priority)),
        (0x10_0000, byte(it.radar_colour)),
        (0x80_0000, byte(it.radar_behaviour)),
        (0x20_0000, half(it.burden)),
        (0x40_0000, half(it.spell)),
    ]);
    words(&[flags])
        .text(&it.name)
        .packed(it.class)
        .packed(it.icon)
        .u32s(&[it.item_type, it.behaviour])
        .align()
        .raw(&fields.0)
        .align()
}

fn motion(Motion { stance, movement, .. }: &Motion) -> Out {
    let head = |kind: u8, options: u8| Out(vec![kind, options]).u16s(&[*stance]);
    match movement {
        Movement::State { forward, gestures, sticks_to, .. } => {
            let (flags, fields) = optional([
                (0x1, half(Some(*stance))),
                (0x2, half(forward.map(|it| it.command))),
                (0x4, forward.map(|it| floats(&[it.speed]))),
            ]);
            let out = head(0, sticks_to.is_some().into()).u32s(&[flags | (gestures.len() as u32) << 7]).raw(&fields.0);
            gestures
                .iter()
                .fold(out, |out, it| out.u16s(&[it.command, it.counter]).f32s(&[it.speed]))
                .align()
                .u32s(sticks_to.as_slice())
        }
        Movement::GoTo(it) => head(if it.target.is_some() { 6 } else { 7 }, 0)
            .u32s(it.target.as_slice())
            .raw(&position(it.position).0)
            .u32s(&[it.flags])
            .f32s(&[
                it.stop_distance,
                it.min_distance,
                it.give_up_distance,
                it.speed,
                it.run_distance,
                it.heading,
                it.run_rate,
            ]),
        &Movement::Face { target: Some(target), heading, speed } => {
            head(8, 0).u32s(&[target]).f32s(&[heading]).u32s(&[0]).f32s(&[speed, heading])
        }
        &Movement::Face { target: None, heading, speed } => head(9, 0).u32s(&[0]).f32s(&[speed, heading]),
        Movement::Other => head(1, 0),
    }
}

impl Known {
    /// One that is described again goes on counting.
    pub(super) fn new(object: Object, old: Option<&Self>) -> Self {
        let (mut counts, stack_updates) = old.map_or(([0; 9], 0), |old| (old.counts, old.stack_updates));
        counts[TELEPORT] = object.physics.counters.teleport;
        Self { object, counts, stack_updates, unseen_since: None, walk: None }
    }

    pub(super) fn teleports(&self) -> u16 {
        self.counts[TELEPORT]
    }

    pub(super) fn creation(&self) -> Out {
        let it = &self.object.physics;
        let (flags, fields) = optional([
            (
                0x1_0000,
                it.motion.as_ref().map(motion).map(|body| words(&[body.0.len() as u32]).raw(&body.0).u32s(&[0])),
            ),
            (0x8000, it.location.map(location)),
            (0x2, word(it.motion_table)),
            (0x800, word(it.sound_table)),
            (0x1000, word(it.script_table)),
            (0x1, word(it.setup)),
            (0x20, it.parent.map(|hold| words(&[hold.guid, hold.location]))),
            (0x80, it.scale.map(|scale| floats(&[scale]))),
            (0x4, it.velocity.map(|velocity| floats(velocity.as_slice()))),
        ]);
        let head = words(&[0xF745, self.object.guid]).raw(&looks(&self.object.appearance).0);
        head.u32s(&[flags, it.state]).raw(&fields.0).u16s(&self.counts).align().raw(&weenie(&self.object.weenie).0)
    }

    /// What is in a container goes by another message than what is in the scene.
    pub(super) fn deletion(&self) -> Out {
        match (self.object.physics.location, self.object.physics.parent) {
            (None, None) => words(&[0x0024, self.object.guid]),
            _ => words(&[0xF747, self.object.guid]).u16s(&[INSTANCE]).align(),
        }
    }

    pub(super) fn change(&mut self, change: &Change) -> Option<Out> {
        let (guid, physics, counts) = (self.object.guid, &mut self.object.physics, &mut self.counts);
        if let Change::Position(update) = change {
            counts[TELEPORT] = update.teleport;
        }
        let mut next = |which: usize| {
            counts[which] = counts[which].wrapping_add(1);
            counts[which]
        };
        Some(match *change {
            Change::Position(update) => {
                (physics.location, physics.parent, self.walk) = (Some(update.location), None, None);
                let out = words(&[0xF748, guid, 4 * u32::from(update.on_ground)]).raw(&location(update.location).0);
                out.u16s(&[INSTANCE, next(POSITION), update.teleport, update.force_position])
            }
            Change::Motion { motion: ref new, .. } => {
                physics.motion = Some(new.clone());
                words(&[0xF74C, guid]).u16s(&[INSTANCE, next(MOVEMENT), next(CONTROL), 0]).raw(&motion(new).0)
            }
            Change::Vector { velocity, angular_velocity } => words(&[0xF74E, guid])
                .f32s(velocity.as_slice())
                .f32s(angular_velocity.as_slice())
                .u16s(&[INSTANCE, next(VECTOR)]),
            Change::State(state) => {
                physics.state = state;
                words(&[0xF74B, guid, state]).u16s(&[INSTANCE, next(STATE)])
            }
            Change::Appearance(ref new) => words(&[0xF625, guid]).raw(&looks(new).0).u16s(&[INSTANCE, next(VISUAL)]),
            Change::Attach { parent, placement, .. } => {
                (physics.location, physics.parent) = (None, Some(parent));
                words(&[0xF749, parent.guid, guid, parent.location, placement]).u16s(&[INSTANCE, next(POSITION)])
            }
            Change::PickUp => {
                (physics.location, physics.parent) = (None, None);
                words(&[0xF74A, guid]).u16s(&[INSTANCE, next(POSITION)])
            }
            Change::Sound { key, volume } => words(&[0xF750, guid, key]).f32s(&[volume]),
            Change::Effect { key, intensity } => words(&[0xF755, guid, key]).f32s(&[intensity]),
            Change::Update(Update::Stack { size, value }) => {
                (self.object.weenie.stack_size, self.stack_updates) =
                    (Some(size as u16), self.stack_updates.wrapping_add(1));
                words(&[0x0197]).raw(&[self.stack_updates]).u32s(&[guid, size, value])
            }
            _ => return None,
        })
    }
}
