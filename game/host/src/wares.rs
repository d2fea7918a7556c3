//! The demo's goods, as a server would describe them.

use storm_demo::{Good, Magic, Role};
use storm_net::key::{integer, text};
use storm_net::{Appraisal, Enchantment, Layer, WeaponProfile, Weenie, item_type, slot};

use crate::bestiary::{BLUDGEONING, PIERCING, SLASHING};

/// The skill that a bow takes.
pub(crate) const MISSILE_WEAPONS: u32 = 47;

/// The type of ammunition that bows take.
const ARROWS: u16 = 0x1;
// Combat uses.
const FOR_MELEE: u8 = 1;
const FOR_SHOOTING: u8 = 2;
const AS_AMMUNITION: u8 = 3;
const AS_SHIELD: u8 = 4;
// Usability.
const UNUSABLE: u32 = 0x1;
const IN_A_PACK: u32 = 0x8;
const ON_A_CREATURE: u32 = 0x22_0008;
// What an icon's outline says.
const MAGICAL: u32 = 0x1;
const HEALING: u32 = 0x4;
const MANA_GIVING: u32 = 0x8;
/// Up to this armour level, a garment is clothing.
const CLOTH: u32 = 12;
pub(crate) const RING_STRENGTH: f32 = 20.0;

pub(crate) fn weenie(good: Good, count: u32) -> Weenie {
    let make = good.make();
    let stacks = make.largest_stack > 1;
    let mut it = Weenie {
        name: make.name.into(),
        class: good.class(),
        icon: good.icon(),
        value: Some(make.value * count),
        burden: Some(make.burden * count as u16),
        stack_size: stacks.then_some(count as u16),
        largest_stack: stacks.then_some(make.largest_stack),
        usability: Some(UNUSABLE),
        ammunition_type: matches!(make.role, Role::Bow(_) | Role::Arrows(_)).then_some(ARROWS),
        combat_use: match make.role {
            Role::Weapon { .. } => Some(FOR_MELEE),
            Role::Bow(_) => Some(FOR_SHOOTING),
            Role::Arrows(_) => Some(AS_AMMUNITION),
            Role::Shield(_) => Some(AS_SHIELD),
            _ => None,
        },
        ..Weenie::default()
    };
    (it.item_type, it.valid_slots) = match make.role {
        Role::Garment { slots, priority, armour } => {
            it.clothing_priority = Some(priority);
            (if armour > CLOTH { item_type::ARMOUR } else { item_type::CLOTHING }, Some(slots))
        }
        Role::Weapon { slots, .. } => (item_type::MELEE_WEAPON, Some(slots)),
        Role::Bow(_) => (item_type::MISSILE_WEAPON, Some(slot::MISSILE_WEAPON)),
        Role::Arrows(_) => (item_type::MISSILE_WEAPON, Some(slot::AMMUNITION)),
        Role::Wand => (item_type::CASTER, Some(slot::CASTER)),
        Role::Component => (item_type::COMPONENT, None),
        Role::Scroll(spell) => {
            (it.usability, it.spell) = (Some(IN_A_PACK), Some(spell as u16));
            (item_type::WRITING, None)
        }
        Role::Shield(_) => (item_type::ARMOUR, Some(slot::SHIELD)),
        Role::Jewel { slots, is_magical } => {
            it.icon_effects = is_magical.then_some(MAGICAL);
            (item_type::JEWELLERY, Some(slots))
        }
        Role::Money => (item_type::MONEY, None),
        Role::Food { vital, .. } => {
            (it.usability, it.icon_effects) =
                (Some(IN_A_PACK), [Some(HEALING), None, Some(MANA_GIVING)][vital as usize / 2]);
            (item_type::FOOD, None)
        }
        Role::Bandage(_) => {
            (it.usability, it.target_type) = (Some(ON_A_CREATURE), Some(Weenie::CREATURE));
            (item_type::OTHER, None)
        }
        Role::Gem => (item_type::GEM, None),
        Role::Writing(_) => {
            it.usability = Some(IN_A_PACK);
            (item_type::WRITING, None)
        }
        Role::Pack(places) => {
            (it.usability, it.item_capacity) = (Some(IN_A_PACK), Some(places));
            (item_type::CONTAINER, None)
        }
    };
    it
}

pub(crate) fn appraisal(guid: u32, good: Good) -> Appraisal {
    let (make, mut it) = (good.make(), Appraisal { guid, has_succeeded: true, ..Appraisal::default() });
    it.properties.texts.insert(text::DESCRIPTION, make.description.into());
    match make.role {
        Role::Garment { armour, .. } | Role::Shield(armour) => {
            it.properties.integers.insert(integer::ARMOUR_LEVEL, armour as i32);
            it.protections = Some([1.2, 1.0, 1.0, 0.6, 0.6, 0.4, 1.0, 0.8]);
        }
        Role::Weapon { damage, speed, skill, slots } => {
            let damage_type = if slots == slot::TWO_HANDED { BLUDGEONING } else { SLASHING | PIERCING };
            let plain =
                WeaponProfile { variance: 0.5, damage_factor: 1.0, attack_factor: 1.0, ..WeaponProfile::default() };
            it.weapon = Some(WeaponProfile { damage_type, speed, skill, damage, ..plain });
        }
        Role::Bow(factor) => {
            let plain = WeaponProfile {
                skill: MISSILE_WEAPONS,
                speed: 30,
                attack_factor: 1.0,
                launch_speed: 30.0,
                ..WeaponProfile::default()
            };
            it.weapon = Some(WeaponProfile { damage_factor: factor.into(), ..plain });
        }
        Role::Arrows(damage) => {
            let plain = WeaponProfile { damage_factor: 1.0, attack_factor: 1.0, ..WeaponProfile::default() };
            it.weapon = Some(WeaponProfile { damage_type: PIERCING, damage, variance: 0.5, ..plain });
        }
        Role::Scroll(spell) => it.spells.push(spell),
        Role::Jewel { is_magical: true, .. } => it.spells.push(Magic::OxStrength as u32),
        Role::Food { amount, .. } | Role::Bandage(amount) => {
            _ = it.properties.integers.insert(integer::RESTORES, amount as i32)
        }
        _ => {}
    }
    it
}

/// What wearing the item with this guid casts.
pub(crate) fn enchantment(guid: u32, good: Good) -> Option<Enchantment> {
    let storm_dat::Spell { category, power, .. } = Magic::OxStrength.record();
    matches!(good.make().role, Role::Jewel { is_magical: true, .. }).then(|| Enchantment {
        id: Layer { spell: Magic::OxStrength as u16, layer: guid as u16 },
        duration: -1.0,
        caster: guid,
        flags: Enchantment::ON_ATTRIBUTE | Enchantment::ADDS | Enchantment::HELPFUL,
        key: storm_net::Attribute::Strength as u32,
        value: RING_STRENGTH,
        category: category as u16,
        power,
        ..Enchantment::default()
    })
}
