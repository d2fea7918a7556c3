//! The final retail game's skills and vitals, for files that lack their tables.

use super::{Formula, Skill, SkillTable, VitalTable};

// Attributes.
const NONE: u32 = 0;
const STRENGTH: u32 = 1;
const ENDURANCE: u32 = 2;
const QUICKNESS: u32 = 3;
const COORDINATION: u32 = 4;
const FOCUS: u32 = 5;
const SELF: u32 = 6;
// Categories.
const COMBAT: u32 = 1;
const OTHER: u32 = 2;
const MAGIC: u32 = 3;
/// More credits than anyone has.
const NEVER: i32 = 999;

/// Id, name, category, costs to train and to specialise, attributes, divisor, and the least training.
type Row = (u32, &'static str, u32, [i32; 2], [u32; 2], u32, u32);

const SKILLS: [Row; 38] = [
    (6, "Melee Defense", COMBAT, [10, 20], [QUICKNESS, COORDINATION], 3, 1),
    (7, "Missile Defense", COMBAT, [6, 10], [QUICKNESS, COORDINATION], 5, 1),
    (14, "Arcane Lore", MAGIC, [0, 2], [FOCUS, NONE], 3, 1),
    (15, "Magic Defense", MAGIC, [0, 12], [SELF, FOCUS], 7, 1),
    (16, "Mana Conversion", MAGIC, [6, 12], [FOCUS, SELF], 6, 2),
    (18, "Item Tinkering", OTHER, [2, NEVER], [FOCUS, COORDINATION], 2, 1),
    (19, "Assess Person", OTHER, [2, 4], [NONE, NONE], 0, 1),
    (20, "Deception", OTHER, [4, 6], [NONE, NONE], 0, 1),
    (21, "Healing", OTHER, [6, 10], [FOCUS, COORDINATION], 3, 2),
    (22, "Jump", OTHER, [0, 4], [STRENGTH, COORDINATION], 2, 1),
    (23, "Lockpick", OTHER, [6, 10], [COORDINATION, FOCUS], 3, 2),
    (24, "Run", OTHER, [0, 4], [QUICKNESS, NONE], 1, 1),
    (27, "Assess Creature", OTHER, [4, 6], [NONE, NONE], 0, 1),
    (28, "Weapon Tinkering", OTHER, [4, NEVER], [FOCUS, STRENGTH], 2, 1),
    (29, "Armor Tinkering", OTHER, [4, NEVER], [FOCUS, ENDURANCE], 2, 1),
    (30, "Magic Item Tinkering", OTHER, [4, NEVER], [FOCUS, NONE], 1, 1),
    (31, "Creature Enchantment", MAGIC, [8, 16], [FOCUS, SELF], 4, 2),
    (32, "Item Enchantment", MAGIC, [8, 16], [FOCUS, SELF], 4, 2),
    (33, "Life Magic", MAGIC, [12, 20], [FOCUS, SELF], 4, 2),
    (34, "War Magic", MAGIC, [16, 28], [FOCUS, SELF], 4, 2),
    (35, "Leadership", OTHER, [4, 6], [NONE, NONE], 0, 1),
    (36, "Loyalty", OTHER, [0, 2], [NONE, NONE], 0, 1),
    (37, "Fletching", OTHER, [4, 8], [COORDINATION, FOCUS], 3, 2),
    (38, "Alchemy", OTHER, [6, 12], [COORDINATION, FOCUS], 3, 2),
    (39, "Cooking", OTHER, [4, 8], [COORDINATION, FOCUS], 3, 2),
    (40, "Salvaging", OTHER, [0, NEVER], [NONE, NONE], 0, 1),
    (41, "Two Handed Combat", COMBAT, [8, 16], [STRENGTH, COORDINATION], 3, 1),
    (43, "Void Magic", MAGIC, [16, 28], [FOCUS, SELF], 4, 2),
    (44, "Heavy Weapons", COMBAT, [6, 12], [STRENGTH, COORDINATION], 3, 1),
    (45, "Light Weapons", COMBAT, [4, 8], [STRENGTH, COORDINATION], 3, 1),
    (46, "Finesse Weapons", COMBAT, [4, 8], [QUICKNESS, COORDINATION], 3, 1),
    (47, "Missile Weapons", COMBAT, [6, 12], [COORDINATION, NONE], 2, 1),
    (48, "Shield", COMBAT, [2, 4], [STRENGTH, COORDINATION], 2, 1),
    (49, "Dual Wield", COMBAT, [2, 4], [COORDINATION, COORDINATION], 3, 1),
    (50, "Recklessness", COMBAT, [4, 6], [STRENGTH, QUICKNESS], 3, 2),
    (51, "Sneak Attack", COMBAT, [4, 6], [COORDINATION, QUICKNESS], 3, 2),
    (52, "Dirty Fighting", COMBAT, [2, 4], [STRENGTH, COORDINATION], 3, 2),
    (54, "Summoning", MAGIC, [8, 12], [ENDURANCE, SELF], 3, 2),
];

impl SkillTable {
    /// With no descriptions and no icons.
    pub fn usual() -> Self {
        let skill =
            |(id, name, category, [training_cost, specialising_cost], attributes, divisor, least_training): Row| {
                let (name, formula) = (name.into(), Formula::of(attributes, divisor));
                (
                    id,
                    Skill {
                        name,
                        category,
                        training_cost,
                        specialising_cost,
                        least_training,
                        formula,
                        is_offered_at_creation: true,
                        ..Skill::default()
                    },
                )
            };
        Self { id: Self::ID, skills: SKILLS.map(skill).into() }
    }
}

impl VitalTable {
    /// Half of endurance, endurance, and self.
    pub fn usual() -> Self {
        let of = |attribute, divisor| Formula::of([attribute, NONE], divisor);
        Self { id: Self::ID, health: of(ENDURANCE, 2), stamina: of(ENDURANCE, 1), mana: of(SELF, 1) }
    }
}
