//! What a close look at something tells.

use super::Properties;
use crate::wire::{Field, Parsed, Reader, layouts};

/// A spell id with this bit is an enchantment that is on the item now.
pub(crate) const ENCHANTMENT: u32 = 1 << 31;

/// A server leaves out what does not apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Appraisal {
    /// Of what.
    pub guid: u32,
    /// A failure still tells something.
    pub has_succeeded: bool,
    /// Value, burden, description and the rest; never guids or positions.
    pub properties: Properties,
    /// Those that it casts.
    pub spells: Vec<u32>,
    /// The spells that have been cast on it.
    pub enchantments: Vec<u32>,
    /// Factors on its armour level against slashing, piercing, bludgeoning, cold, fire, acid, nether and lightning.
    pub protections: Option<[f32; 8]>,
    /// For what lives.
    pub creature: Option<CreatureProfile>,
    /// For a weapon or ammunition.
    pub weapon: Option<WeaponProfile>,
    /// For a hook: its flags, and the valid slots and ammunition type of what hangs there.
    pub hook: Option<[u32; 3]>,
    /// 0x1 armour level, then a bit for each of slashing to acid, and 0x80 lightning.
    pub armour_changes: Changes,
    /// 0x1 attack, 0x2 melee defence, 0x4 speed, 0x8 damage, 0x10 variance, 0x20 damage factor.
    pub weapon_changes: Changes,
    /// Of resistances, and of a caster's bonuses.
    pub other_changes: Changes,
    /// A creature's, for head, chest, abdomen, upper arm, lower arm, hand, upper leg, lower leg and foot.
    pub armour_levels: Option<[u32; 9]>,
}

/// A creature's statistics.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CreatureProfile {
    /// What is left.
    pub health: u32,
    /// When it is unhurt.
    pub most_health: u32,
    /// Only after a success.
    pub details: Option<CreatureDetails>,
    /// A bit for each attribute, and then for each vital.
    pub changes: Changes,
}

layouts! {
    /// The rest of a creature's statistics.
    #[derive(Copy)]
    pub struct CreatureDetails {
        /// In the order of [`Attribute::ALL`](super::Attribute::ALL).
        pub attributes: [u32; 6],
        pub stamina: u32,
        pub mana: u32,
        pub most_stamina: u32,
        pub most_mana: u32,
    }

    /// A weapon's statistics.
    #[derive(Copy)]
    pub struct WeaponProfile {
        /// Bits, as of a [`Hit`](super::Hit).
        pub damage_type: u32,
        /// Less is faster.
        pub speed: u32,
        pub skill: u32,
        /// The most.
        pub damage: u32,
        pub variance: f64,
        /// A launcher's, on its ammunition's damage.
        pub damage_factor: f64,
        pub length: f64,
        pub launch_speed: f64,
        /// On the wielder's skill.
        pub attack_factor: f64,
        pub is_launch_speed_estimated: bool,
    }

    /// Which values spells have changed, as bits.
    #[derive(Copy)]
    pub struct Changes { pub enchanted: u16, pub improved: u16 }
}

impl WeaponProfile {
    /// Of one blow.
    pub fn least_damage(&self) -> f64 {
        f64::from(self.damage) * (1.0 - self.variance)
    }
}

impl Field for CreatureProfile {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let [flags, health, most_health] = r.get()?;
        let details = r.when(flags & 0x8, Reader::get)?;
        Ok(Self { health, most_health, details, changes: r.when(flags & 0x1, Reader::get)?.unwrap_or_default() })
    }
}

impl Field for Appraisal {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let (guid, flags, has_succeeded) = (r.get()?, r.u32()?, r.get()?);
        let properties = Properties::read(r, flags, Properties::APPRAISED)?;
        let mut spells: Vec<u32> = r.when(flags & 0x10, Reader::get)?.unwrap_or_default();
        let enchantments = spells.extract_if(.., |id| *id & ENCHANTMENT != 0).map(|id| id & !ENCHANTMENT).collect();
        Ok(Self {
            guid,
            has_succeeded,
            properties,
            spells,
            enchantments,
            protections: r.when(flags & 0x80, Reader::get)?,
            creature: r.when(flags & 0x100, Reader::get)?,
            weapon: r.when(flags & 0x20, Reader::get)?,
            hook: r.when(flags & 0x40, Reader::get)?,
            armour_changes: r.when(flags & 0x200, Reader::get)?.unwrap_or_default(),
            weapon_changes: r.when(flags & 0x800, Reader::get)?.unwrap_or_default(),
            other_changes: r.when(flags & 0x400, Reader::get)?.unwrap_or_default(),
            armour_levels: r.when(flags & 0x4000, Reader::get)?,
        })
    }
}
