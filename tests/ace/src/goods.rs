//! The demo's goods, as rows for ACE.

use serde_json::json;
use storm_demo::{Body, Good, Role};

use crate::row::Row;

/// Ethereal, falling, and ignoring collisions.
const LOOSE: u32 = 0x414;
pub(crate) const INELASTIC: u32 = 0x2_0000;

pub(crate) fn row(good: Good) -> Option<Row> {
    let make = good.make();
    let new = |kind, item_type: u32| {
        let body = Body { setup: make.setup(), ..Body::default() };
        let row = Row::new(good.class(), kind, make.name, body, good.icon())
            .integers(json!({"ItemType": item_type, "ItemUseable": 1, "PhysicsState": LOOSE}))
            .integers(json!({"Value": make.value, "EncumbranceVal": make.burden}));
        let stack = json!({"StackSize": 1, "MaxStackSize": make.largest_stack,
            "StackUnitValue": make.value, "StackUnitEncumbrance": make.burden});
        if make.largest_stack > 1 { row.integers(stack) } else { row }
    };
    Some(match make.role {
        Role::Garment { slots, priority, armour } => {
            let (table, dye) = make.clothing()?;
            new("Clothing", 0x4).with("DID", json!({"ClothingBase": table})).integers(json!({
                "ValidLocations": slots, "ClothingPriority": priority, "ArmorLevel": armour, "PaletteTemplate": dye}))
        }
        Role::Weapon { slots, damage, speed, skill } => new("MeleeWeapon", 0x1)
            .integers(json!({"ValidLocations": slots, "Damage": damage, "WeaponTime": speed, "WeaponSkill": skill}))
            .integers(json!({"DamageType": 3, "AttackType": 6, "DefaultCombatStyle": 2, "CombatUse": 1}))
            .floats(json!({"DamageVariance": 0.5})),
        Role::Shield(armour) => {
            new("Generic", 0x2).integers(json!({"ValidLocations": 0x20_0000, "ArmorLevel": armour, "CombatUse": 4}))
        }
        Role::Bow(factor) => new("MissileLauncher", 0x100)
            .integers(json!({"ValidLocations": 0x40_0000, "Damage": 0, "WeaponTime": 40, "WeaponSkill": 47}))
            .integers(json!({"AmmoType": 1, "DefaultCombatStyle": 0x10, "CombatUse": 2}))
            .floats(json!({"DamageMod": factor, "MaximumVelocity": 25})),
        Role::Arrows(damage) => new("Ammunition", 0x100)
            .integers(
                json!({"ValidLocations": 0x80_0000, "Damage": damage, "DamageType": 2, "AmmoType": 1, "CombatUse": 3}),
            )
            .integers(json!({"PhysicsState": LOOSE | INELASTIC}))
            .floats(json!({"DamageVariance": 0.25})),
        Role::Wand => {
            new("Caster", 0x8000).integers(json!({"ValidLocations": 0x100_0000, "DefaultCombatStyle": 0x200}))
        }
        Role::Component => new("SpellComponent", 0x1000),
        Role::Scroll(spell) => {
            new("Scroll", 0x2000).integers(json!({"ItemUseable": 8})).with("DID", json!({"Spell": spell}))
        }
        Role::Money => new("Coin", 0x40).known_as("coinstack"),
        Role::Food { vital, amount } => {
            new("Food", 0x20).integers(json!({"ItemUseable": 8, "BoosterEnum": vital + 1, "BoostValue": amount}))
        }
        Role::Gem => new("Stackable", 0x800),
        Role::Writing(_) => new("Generic", 0x2000),
        Role::Pack(places) => new("Container", 0x200).integers(json!({"ItemUseable": 56, "ItemsCapacity": places})),
        _ => return None,
    })
}
