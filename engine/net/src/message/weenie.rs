//! An object's name and kind, and what an inventory shows of it.

use storm_geometry::behaviour;

use super::{Stowage, item_type};
use crate::wire::{Parsed, Reader};

pub(crate) const ICON: u32 = 0x0600_0000;
/// A behaviour bit that only says that a second word of flags follows.
pub(crate) const HAS_MORE_FLAGS: u32 = 0x400_0000;
/// One that a focus has.
const TAKES_A_PACKS_PLACE: u32 = 0x80_0000;

/// What an object is to a player. A server leaves out what does not apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weenie {
    /// As shown over its head.
    pub name: String,
    /// Its kind in the server's database.
    pub class: u32,
    /// A RenderSurface's id.
    pub icon: u32,
    /// Bits of [`item_type`].
    pub item_type: u32,
    /// Bits of [`behaviour`].
    pub behaviour: u32,
    /// The name of several.
    pub plural_name: Option<String>,
    /// How many items it holds.
    pub item_capacity: Option<u8>,
    /// How many packs it holds.
    pub container_capacity: Option<u8>,
    /// Bits for what it shoots, or is shot from.
    pub ammunition_type: Option<u16>,
    /// Of the whole stack.
    pub value: Option<u32>,
    /// Bits; 0x1 means that it cannot be used.
    pub usability: Option<u32>,
    /// How near a user must be.
    pub use_radius: Option<f32>,
    /// The item types that it can be used on.
    pub target_type: Option<u32>,
    /// Bits for the glow of its icon.
    pub icon_effects: Option<u32>,
    /// 1 melee, 2 missile, 3 ammunition, 4 shield, 5 two-handed.
    pub combat_use: Option<u8>,
    /// Until it is used up.
    pub uses_left: Option<u16>,
    /// When it was new.
    pub most_uses: Option<u16>,
    /// How many it is.
    pub stack_size: Option<u16>,
    /// How many it can be.
    pub largest_stack: Option<u16>,
    /// The guid of what it is in.
    pub container: Option<u32>,
    /// The guid of who wears or wields it.
    pub wielder: Option<u32>,
    /// Where it can be worn, as bits of [`slot`](super::slot).
    pub valid_slots: Option<u32>,
    /// Where it is worn.
    pub slot: Option<u32>,
    /// What it covers.
    pub clothing_priority: Option<u32>,
    /// 1 blue, 2 gold, 3 white, 4 purple, 5 red, 6 pink, 7 green, 8 yellow, 9 cyan, 16 bright green.
    pub radar_colour: Option<u8>,
    /// Shown 1 never, 2 when moving, 3 when attacking, 4 always.
    pub radar_behaviour: Option<u8>,
    /// A key of its script table.
    pub script: Option<u16>,
    /// From 1 to 10.
    pub workmanship: Option<f32>,
    /// Of the whole stack.
    pub burden: Option<u16>,
    /// What it casts or teaches.
    pub spell: Option<u16>,
    /// The guid of who owns this house.
    pub house_owner: Option<u32>,
    /// Who else may enter it.
    pub house_access: Option<HouseAccess>,
    /// The item types that this hook takes.
    pub hook_item_types: Option<u32>,
    /// The guid of the head of its allegiance.
    pub monarch: Option<u32>,
    /// The hooks that it hangs on.
    pub hook_type: Option<u16>,
    /// A RenderSurface to draw over its icon.
    pub icon_overlay: Option<u32>,
    /// One to draw under it.
    pub icon_underlay: Option<u32>,
    /// What it is made of.
    pub material: Option<u32>,
    /// Items with the same one share their wait between uses.
    pub cooldown_id: Option<u32>,
    /// That wait.
    pub cooldown_seconds: Option<f64>,
    /// The guid of whose pet it is.
    pub pet_owner: Option<u32>,
}

/// Who may enter a house, besides its owner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HouseAccess {
    /// Everyone.
    pub is_open: bool,
    /// Those who follow the monarch with this guid, unless it is 0.
    pub monarch: u32,
    /// Those with these guids.
    pub guests: Vec<u32>,
}

impl HouseAccess {
    pub(super) fn read(r: &mut Reader) -> Parsed<Self> {
        let [_version, open, monarch] = r.array(Reader::u32)?;
        Ok(Self { is_open: open & 1 != 0, monarch, guests: r.table(Reader::u32)?.into_iter().map(|it| it.0).collect() })
    }
}

impl Weenie {
    /// The item type of whatever lives.
    pub const CREATURE: u32 = 0x10;

    /// Whether it has any of these [`behaviour`] bits.
    pub fn is(&self, bits: u32) -> bool {
        self.behaviour & bits != 0
    }

    /// Players are creatures too.
    pub fn is_creature(&self) -> bool {
        self.item_type & Self::CREATURE != 0
    }

    /// How many it is; 1 for what does not stack.
    pub fn count(&self) -> u32 {
        self.stack_size.map_or(1, |size| size.max(1).into())
    }

    /// Which kind of place it takes in a container.
    pub fn stowage(&self) -> Stowage {
        match self.item_type & item_type::CONTAINER {
            0 if self.is(TAKES_A_PACKS_PLACE) => Stowage::Focus,
            0 => Stowage::Item,
            _ => Stowage::Pack,
        }
    }

    /// Whether using it takes something to use it on.
    pub fn needs_target(&self) -> bool {
        self.usability.is_some_and(|bits| bits > 0xFFFF)
    }

    /// Takes a player-killer status, as integer property 134 has it.
    pub fn set_killer_status(&mut self, status: u32) {
        self.behaviour &= !(behaviour::KILLER | behaviour::IMPENETRABLE | behaviour::LITE_KILLER);
        self.behaviour |= match status {
            0x4 => behaviour::KILLER,
            0x20 => behaviour::IMPENETRABLE,
            0x40 => behaviour::LITE_KILLER,
            _ => 0,
        };
    }

    pub(super) fn read(r: &mut Reader) -> Parsed<Self> {
        let (flags, name, class, icon, [item_type, behaviour]) =
            (r.u32()?, r.text()?, r.packed()?, r.id(ICON)?, r.array(Reader::u32)?);
        r.align();
        let more = r.when(behaviour & HAS_MORE_FLAGS, Reader::u32)?.unwrap_or(0);
        let weenie = Self {
            name,
            class,
            icon,
            item_type,
            behaviour,
            plural_name: r.when(flags & 0x1, Reader::text)?,
            item_capacity: r.when(flags & 0x2, Reader::u8)?,
            container_capacity: r.when(flags & 0x4, Reader::u8)?,
            ammunition_type: r.when(flags & 0x100, Reader::u16)?,
            value: r.when(flags & 0x8, Reader::u32)?,
            usability: r.when(flags & 0x10, Reader::u32)?,
            use_radius: r.when(flags & 0x20, Reader::f32)?,
            target_type: r.when(flags & 0x8_0000, Reader::u32)?,
            icon_effects: r.when(flags & 0x80, Reader::u32)?,
            combat_use: r.when(flags & 0x200, Reader::u8)?,
            uses_left: r.when(flags & 0x400, Reader::u16)?,
            most_uses: r.when(flags & 0x800, Reader::u16)?,
            stack_size: r.when(flags & 0x1000, Reader::u16)?,
            largest_stack: r.when(flags & 0x2000, Reader::u16)?,
            container: r.when(flags & 0x4000, Reader::u32)?,
            wielder: r.when(flags & 0x8000, Reader::u32)?,
            valid_slots: r.when(flags & 0x1_0000, Reader::u32)?,
            slot: r.when(flags & 0x2_0000, Reader::u32)?,
            clothing_priority: r.when(flags & 0x4_0000, Reader::u32)?,
            radar_colour: r.when(flags & 0x10_0000, Reader::u8)?,
            radar_behaviour: r.when(flags & 0x80_0000, Reader::u8)?,
            script: r.when(flags & 0x800_0000, Reader::u16)?,
            workmanship: r.when(flags & 0x100_0000, Reader::f32)?,
            burden: r.when(flags & 0x20_0000, Reader::u16)?,
            spell: r.when(flags & 0x40_0000, Reader::u16)?,
            house_owner: r.when(flags & 0x200_0000, Reader::u32)?,
            house_access: r.when(flags & 0x400_0000, HouseAccess::read)?,
            hook_item_types: r.when(flags & 0x2000_0000, Reader::u32)?,
            monarch: r.when(flags & 0x40, Reader::u32)?,
            hook_type: r.when(flags & 0x1000_0000, Reader::u16)?,
            icon_overlay: r.when(flags & 0x4000_0000, |r| r.id(ICON))?,
            icon_underlay: r.when(more & 0x1, |r| r.id(ICON))?,
            material: r.when(flags & 0x8000_0000, Reader::u32)?,
            cooldown_id: r.when(more & 0x2, Reader::u32)?,
            cooldown_seconds: r.when(more & 0x4, Reader::f64)?,
            pet_owner: r.when(more & 0x8, Reader::u32)?,
        };
        r.align();
        Ok(weenie)
    }
}
