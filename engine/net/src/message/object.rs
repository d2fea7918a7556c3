//! An object's three descriptions: its looks, its body and what it is.

use std::ops::Range;

use storm_dat::{PartSwap, TextureSwap};
use ultraviolet::Vec3;

use super::{Location, Motion};
use crate::wire::{Parsed, Reader};

const GFX_OBJ: u32 = 0x0100_0000;
const PALETTE: u32 = 0x0400_0000;
const TEXTURE: u32 = 0x0500_0000;
const ICON: u32 = 0x0600_0000;

/// All that a server says when it creates an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Player characters are 0x5xxxxxxx.
    pub guid: u32,
    /// Set if an object with this guid must be built afresh, rather than have this merged in.
    pub rebuild: bool,
    /// How it differs from its Setup.
    pub appearance: Appearance,
    /// Its model, place and motion.
    pub physics: Physics,
    /// Its name and kind.
    pub weenie: Weenie,
}

/// Changes to a Setup's colours, textures and parts, each list applied in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Appearance {
    /// The Palette that `sub_palettes` are laid over; 0 if there are none.
    pub base_palette: u32,
    /// Replaced colours.
    pub sub_palettes: Vec<SubPalette>,
    /// Replaced textures.
    pub textures: Vec<TextureSwap>,
    /// Replaced parts.
    pub parts: Vec<PartSwap>,
}

/// Colours taken from another palette.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SubPalette {
    /// A Palette's id.
    pub palette: u32,
    /// The same in both palettes; may run past their ends.
    pub colours: Range<u16>,
}

/// The other end of a link between a holder and what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hold {
    /// The other object.
    pub guid: u32,
    /// A key of the holding locations in the holder's Setup.
    pub location: u32,
}

/// An object's model, place and motion. What is absent keeps the Setup's or the game's default.
#[derive(Clone, Debug, PartialEq)]
pub struct Physics {
    /// 0x1 static, 0x4 ethereal, 0x10 ignores collisions, 0x20 not drawn, 0x40 missile, 0x400 gravity, 0x800 lit,
    /// 0x4000 hidden, 0x10000 collides by BSP, 0x100000 cloaked.
    pub state: u32,
    /// What it is doing.
    pub motion: Option<Motion>,
    /// A key of the Setup's placement frames.
    pub placement: Option<u32>,
    /// Absent for things in containers.
    pub location: Option<Location>,
    /// A MotionTable's id.
    pub motion_table: Option<u32>,
    /// A SoundTable's id.
    pub sound_table: Option<u32>,
    /// A PhysicsScriptTable's id.
    pub script_table: Option<u32>,
    /// A Setup's id.
    pub setup: Option<u32>,
    /// What holds it.
    pub parent: Option<Hold>,
    /// What it holds.
    pub children: Vec<Hold>,
    /// Uniform.
    pub scale: Option<f32>,
    /// Against the ground.
    pub friction: Option<f32>,
    /// How much it bounces.
    pub elasticity: Option<f32>,
    /// From 0, opaque, to 1.
    pub translucency: Option<f32>,
    /// In metres a second.
    pub velocity: Option<Vec3>,
    /// In metres a second squared.
    pub acceleration: Option<Vec3>,
    /// In radians a second.
    pub angular_velocity: Option<Vec3>,
    /// A key of the script table, played on a collision.
    pub default_script: Option<u32>,
    /// Chooses among that key's scripts.
    pub default_script_intensity: Option<f32>,
    pub(crate) counters: ObjectCounters,
}

/// How often each aspect of an object has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ObjectCounters {
    pub(crate) position: u16,
    pub(crate) movement: u16,
    pub(crate) state: u16,
    pub(crate) vector: u16,
    pub(crate) teleport: u16,
    pub(crate) server_control: u16,
    pub(crate) force_position: u16,
    pub(crate) visual: u16,
    pub(crate) instance: u16,
}

/// What an object is to a player. Fields that only an inventory or trade panel needs are passed over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weenie {
    /// As shown over its head.
    pub name: String,
    /// Its kind in the server's database.
    pub class: u32,
    /// A RenderSurface's id.
    pub icon: u32,
    /// Bits; 0x10 is a creature.
    pub item_type: u32,
    /// 0x8 player, 0x10 attackable, 0x80 hidden from the interface, 0x200 vendor, 0x1000 door, 0x2000 corpse,
    /// 0x4000 lifestone, 0x40000 portal.
    pub behaviour: u32,
    /// Bits; 0x1 means that it cannot be used.
    pub usability: Option<u32>,
    /// How near a user must be.
    pub use_radius: Option<f32>,
    /// The guid of what it is in.
    pub container: Option<u32>,
    /// The guid of who wears or wields it.
    pub wielder: Option<u32>,
    /// 1 blue, 2 gold, 3 white, 4 purple, 5 red, 6 pink, 7 green, 8 yellow, 9 cyan, 16 bright green.
    pub radar_colour: Option<u8>,
    /// Shown 1 never, 2 when moving, 3 when attacking, 4 always.
    pub radar_behaviour: Option<u8>,
}

impl Object {
    pub(super) fn read(r: &mut Reader, rebuild: bool) -> Parsed<Self> {
        let (guid, appearance) = (r.u32()?, Appearance::read(r)?);
        Ok(Self { guid, rebuild, appearance, physics: Physics::read(r)?, weenie: Weenie::read(r)? })
    }
}

impl Appearance {
    pub(crate) fn read(r: &mut Reader) -> Parsed<Self> {
        let [_version, palettes, textures, parts] = r.array(Reader::u8)?;
        let appearance = Self {
            base_palette: r.when(palettes.into(), |r| r.id(PALETTE))?.unwrap_or(0),
            sub_palettes: r.list(palettes, SubPalette::read)?,
            textures: r
                .list(textures, |r| Ok(TextureSwap { part: r.u8()?, old: r.id(TEXTURE)?, new: r.id(TEXTURE)? }))?,
            parts: r.list(parts, |r| Ok(PartSwap { part: r.u8()?, model: r.id(GFX_OBJ)? }))?,
        };
        r.align();
        Ok(appearance)
    }
}

impl SubPalette {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let palette = r.id(PALETTE)?;
        let [first, count] = r.array(Reader::u8)?.map(|eights| u16::from(eights) * 8);
        Ok(Self { palette, colours: first..first + if count == 0 { 2048 } else { count } })
    }
}

impl Hold {
    fn read(r: &mut Reader) -> Parsed<Self> {
        Ok(Self { guid: r.u32()?, location: r.u32()? })
    }
}

impl Physics {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let flags = r.u32()?;
        let has_motion = flags & 0x1_0000;
        Ok(Self {
            state: r.u32()?,
            motion: r.when(has_motion, read_sized_motion)?.flatten(),
            placement: r.when(if has_motion == 0 { flags & 0x2_0000 } else { 0 }, Reader::u32)?,
            location: r.when(flags & 0x8000, Location::read)?,
            motion_table: r.when(flags & 0x2, Reader::u32)?,
            sound_table: r.when(flags & 0x800, Reader::u32)?,
            script_table: r.when(flags & 0x1000, Reader::u32)?,
            setup: r.when(flags & 0x1, Reader::u32)?,
            parent: r.when(flags & 0x20, Hold::read)?,
            children: r.when(flags & 0x40, |r| r.counted(Hold::read))?.unwrap_or_default(),
            scale: r.when(flags & 0x80, Reader::f32)?,
            friction: r.when(flags & 0x100, Reader::f32)?,
            elasticity: r.when(flags & 0x200, Reader::f32)?,
            translucency: r.when(flags & 0x4_0000, Reader::f32)?,
            velocity: r.when(flags & 0x4, Reader::vec3)?,
            acceleration: r.when(flags & 0x8, Reader::vec3)?,
            angular_velocity: r.when(flags & 0x10, Reader::vec3)?,
            default_script: r.when(flags & 0x2000, Reader::u32)?,
            default_script_intensity: r.when(flags & 0x4000, Reader::f32)?,
            counters: ObjectCounters::read(r)?,
        })
    }
}

fn read_sized_motion(r: &mut Reader) -> Parsed<Option<Motion>> {
    let size = r.u32()?;
    r.when(size, |r| {
        let body = r.take(size as usize)?;
        Motion::read(&mut Reader::new(body), r.u32()? != 0)
    })
}

impl ObjectCounters {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let [position, movement, state, vector, teleport, server_control, force_position, visual, instance] =
            r.array(Reader::u16)?;
        r.align();
        Ok(Self { position, movement, state, vector, teleport, server_control, force_position, visual, instance })
    }
}

impl Weenie {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let flags = r.u32()?;
        let mut weenie = Self {
            name: r.text()?,
            class: r.packed()?,
            icon: r.id(ICON)?,
            item_type: r.u32()?,
            behaviour: r.u32()?,
            ..Self::default()
        };
        r.align();
        let more_flags = r.when(weenie.behaviour & 0x400_0000, Reader::u32)?.unwrap_or(0);
        let _plural = r.when(flags & 0x1, Reader::text)?;
        // Capacities, ammunition and value.
        r.skip_flagged(flags, &[(0x2, 1), (0x4, 1), (0x100, 2), (0x8, 4)])?;
        weenie.usability = r.when(flags & 0x10, Reader::u32)?;
        weenie.use_radius = r.when(flags & 0x20, Reader::f32)?;
        // Target type, icon effects, combat use, uses and stack sizes.
        r.skip_flagged(
            flags,
            &[(0x8_0000, 4), (0x80, 4), (0x200, 1), (0x400, 2), (0x800, 2), (0x1000, 2), (0x2000, 2)],
        )?;
        weenie.container = r.when(flags & 0x4000, Reader::u32)?;
        weenie.wielder = r.when(flags & 0x8000, Reader::u32)?;
        // Where it is worn.
        r.skip_flagged(flags, &[(0x1_0000, 4), (0x2_0000, 4), (0x4_0000, 4)])?;
        weenie.radar_colour = r.when(flags & 0x10_0000, Reader::u8)?;
        weenie.radar_behaviour = r.when(flags & 0x80_0000, Reader::u8)?;
        skip_weenie_tail(r, flags, more_flags)?;
        Ok(weenie)
    }
}

fn skip_weenie_tail(r: &mut Reader, flags: u32, more_flags: u32) -> Parsed<()> {
    // Script, workmanship, burden, spell and house owner.
    r.skip_flagged(flags, &[(0x800_0000, 2), (0x100_0000, 4), (0x20_0000, 2), (0x40_0000, 2), (0x200_0000, 4)])?;
    let _guests = r.when(flags & 0x400_0000, |r| r.skip(12).and_then(|()| r.table(Reader::u32)))?;
    // Hooks and monarch.
    r.skip_flagged(flags, &[(0x2000_0000, 4), (0x40, 4), (0x1000_0000, 2)])?;
    let _overlay = r.when(flags & 0x4000_0000, Reader::packed)?;
    let _underlay = r.when(more_flags & 0x1, Reader::packed)?;
    let _material = r.when(flags & 0x8000_0000, Reader::u32)?;
    // Cooldown and pet owner.
    r.skip_flagged(more_flags, &[(0x2, 4), (0x4, 8), (0x8, 4)])?;
    r.align();
    Ok(())
}
