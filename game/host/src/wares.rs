//! The demo's goods, as a server would describe them.

use storm_demo::{Good, RING_SPELL, Role};
use storm_net::key::{integer, text};
use storm_net::{Appraisal, Enchantment, Layer, WeaponProfile, Weenie, item_type, slot};

/// The game's own class for coins.
const COINS: u32 = 273;
// Usability.
const IN_A_PACK: u32 = 0x8;
const ON_A_CREATURE: u32 = 0x22_0008;
/// Up to this armour level, a garment is clothing.
const CLOTH: u32 = 12;

pub(crate) fn weenie(good: Good, count: u32) -> Weenie {
    let make = good.make();
    let stacks = make.largest_stack > 1;
    let mut it = Weenie {
        name: make.name.into(),
        class: if good == Good::Coin { COINS } else { 1 + good as u32 },
        icon: good.icon(),
        value: Some(make.value * count),
        burden: Some(make.burden * count as u16),
        stack_size: stacks.then_some(count as u16),
        largest_stack: stacks.then_some(make.largest_stack),
        usability: Some(1),
        ..Weenie::default()
    };
    (it.item_type, it.valid_slots) = match make.role {
        Role::Garment { slots, priority, armour } => {
            it.clothing_priority = Some(priority);
            (if armour > CLOTH { item_type::ARMOUR } else { item_type::CLOTHING }, Some(slots))
        }
        Role::Weapon { slots, .. } => (item_type::MELEE_WEAPON, Some(slots)),
        Role::Shield(_) => (item_type::ARMOUR, Some(slot::SHIELD)),
        Role::Jewel { slots, is_magical } => {
            it.icon_effects = is_magical.then_some(0x1);
            (item_type::JEWELLERY, Some(slots))
        }
        Role::Money => (item_type::MONEY, None),
        Role::Food { vital, .. } => {
            (it.usability, it.icon_effects) = (Some(IN_A_PACK), [Some(0x4), None, Some(0x8)][vital as usize / 2]);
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
            let damage_type = if slots == slot::TWO_HANDED { 0x4 } else { 0x3 };
            let plain =
                WeaponProfile { variance: 0.5, damage_factor: 1.0, attack_factor: 1.0, ..WeaponProfile::default() };
            it.weapon = Some(WeaponProfile { damage_type, speed, skill, damage, ..plain });
        }
        Role::Jewel { is_magical: true, .. } => it.spells.push(RING_SPELL.into()),
        Role::Food { amount, .. } | Role::Bandage(amount) => {
            _ = it.properties.integers.insert(integer::RESTORES, amount as i32)
        }
        _ => {}
    }
    it
}

/// What wearing the item with this guid casts.
pub(crate) fn enchantment(guid: u32, good: Good) -> Option<Enchantment> {
    matches!(good.make().role, Role::Jewel { is_magical: true, .. }).then(|| Enchantment {
        id: Layer { spell: RING_SPELL, layer: guid as u16 },
        duration: -1.0,
        caster: guid,
        flags: Enchantment::ON_ATTRIBUTE | Enchantment::ADDS | Enchantment::HELPFUL,
        key: storm_net::Attribute::Strength as u32,
        value: 20.0,
        ..Enchantment::default()
    })
}
