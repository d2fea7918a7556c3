//! An object's name and kind.

use crate::wire::{Parsed, Reader};

const ICON: u32 = 0x0600_0000;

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

impl Weenie {
    pub(super) fn read(r: &mut Reader) -> Parsed<Self> {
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
