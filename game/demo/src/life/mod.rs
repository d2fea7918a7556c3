//! What moves and sounds in the demo world: people, doors, portals, particles, rain and waves.

mod animator;
mod beasts;
mod door;
mod effects;
mod flashes;
mod folk;
mod human;
mod kit;
mod motions;
mod outfit;
mod population;
mod posture;
mod props;
mod repertoire;
mod sharp;
mod skeleton;
mod sounds;
mod sprites;
mod synth;
mod wardrobe;
mod weather;

use storm_dat::{Hook, HookKind};
use storm_geometry::Pose;
use storm_jobs::Pool;
use ultraviolet::Vec3;

use crate::records::Records;

pub use beasts::Beast;
pub use flashes::{Bolt, EFFECTS};
pub use folk::population;
pub use kit::{Fixture, Good, Magic, Make, Market, Role, experience, market, waymark};
pub use population::{Body, Door, Outfit, Population, Portal, Stop, Townsperson};
pub(crate) use props::adorn;
pub use repertoire::COMBAT_TABLE;
pub(crate) use sharp::sharp_images;
pub(crate) use sounds::add_ambience;
pub(crate) use weather::{OVERCAST, rainy};

// Where each family's numbers start. All lie past those of the padding.
const FIRST_BODY_PART: u16 = 0x3E00;
const FIRST_GARMENT: u16 = 0x3E20;
const FIRST_DYE: u16 = 0x3E40;
const FIRST_SPRITE: u16 = 0x3E80;
const FIRST_PROP: u16 = 0x3EA0;
const FIRST_DOOR: u16 = 0x3EC0;
const FIRST_WEATHER: u16 = 0x3ED0;
const FIRST_GEAR: u16 = 0x3F00;
const FIRST_SHADE: u16 = 0x3F10;
const FIRST_BOLT: u16 = 0x3F70;
const FIRST_BEAST: u16 = 0x3F80;
const FIRST_ICON: u16 = 0x5000;

const FRAME_RATE: f32 = 30.0;
/// An animation's flag.
const HAS_HOOKS: u32 = 2;

pub(crate) fn records(pool: &Pool) -> Vec<Records> {
    let makers: [fn(&mut Records); 12] = [
        sounds::add,
        human::add,
        motions::add,
        wardrobe::add,
        door::add,
        sprites::add,
        effects::add,
        props::add,
        sharp::add,
        kit::add,
        beasts::add,
        flashes::add,
    ];
    pool.map("demo life", &makers, |&make| Records::made_by(make))
}

/// Of a command in a motion table.
fn motion_key(stance: u32, command: u32) -> u32 {
    stance << 16 | command & 0xFF_FFFF
}

/// Fires in either direction of play.
fn hook(kind: HookKind) -> Hook {
    Hook { direction: 0, kind }
}

/// Moved to `origin`, and turned by the right-hand rule about `axis`, which has unit length.
fn turned(origin: Vec3, axis: Vec3, radians: f32) -> Pose {
    let (sin, cos) = (radians / 2.0).sin_cos();
    Pose::new(origin, [cos, sin * axis.x, sin * axis.y, sin * axis.z])
}

fn shifted(origin: Vec3) -> Pose {
    Pose { origin, ..Pose::default() }
}
