//! The demo's spells and what they are cast with. A spell has the id of the game's own that does the like.

use storm_dat::{Component, ComponentTable, IdMap, Spell, SpellTable};
use strum::VariantArray;

use super::glyphs::{FLAME, GEM, HAMMER, HEART, SHIELD, STAR, SWORD};
use super::goods::{Good, add_icon};
use crate::command::{CAST_BOLT, CAST_ON_OTHER, CAST_ON_SELF, WIND_UP, effect};
use crate::life::FIRST_ICON;
use crate::records::{Records, image_id};

const ICONS: u16 = FIRST_ICON + 0xB0;
/// The game's own component and class for the taper that goes with a focus.
const FOCUS_TAPER: (u32, u32) = (188, 20631);
const NO_GESTURE: u32 = 0x8000_0000;
const CREATURES: u32 = 0x10;
const WEAPONS: u32 = 0x101;
const RESISTED: u32 = 0x1;
// Kinds of spell.
const LASTING: u32 = 1;
const FLYING: u32 = 2;
const RESTORING: u32 = 3;
const RECALLING: u32 = 6;

// Schools.
const WAR: u32 = 1;
const LIFE: u32 = 2;
const ITEM: u32 = 3;
const CREATURE: u32 = 4;
// Kinds of component.
const SCARAB: u32 = 1;
const HERB: u32 = 2;
const POWDER: u32 = 3;
const TALISMAN: u32 = 5;
const TAPER: u32 = 6;

#[derive(Clone, Copy)]
struct Ingredient {
    good: Good,
    id: u32,
    kind: u32,
    gesture: u32,
    word: &'static str,
}

const INGREDIENTS: [Ingredient; 9] = [
    Ingredient { good: Good::LeadScarab, id: 1, kind: SCARAB, gesture: NO_GESTURE, word: "" },
    Ingredient { good: Good::IronScarab, id: 2, kind: SCARAB, gesture: WIND_UP, word: "" },
    Ingredient { good: Good::Sage, id: 7, kind: HERB, gesture: NO_GESTURE, word: "Oma" },
    Ingredient { good: Good::Nettle, id: 8, kind: HERB, gesture: NO_GESTURE, word: "Zakar" },
    Ingredient { good: Good::Chalk, id: 25, kind: POWDER, gesture: NO_GESTURE, word: "Velun" },
    Ingredient { good: Good::Sulphur, id: 26, kind: POWDER, gesture: NO_GESTURE, word: "Ishti" },
    Ingredient { good: Good::OakCharm, id: 49, kind: TALISMAN, gesture: CAST_ON_SELF, word: "" },
    Ingredient { good: Good::AshCharm, id: 50, kind: TALISMAN, gesture: CAST_BOLT, word: "" },
    Ingredient { good: Good::ThornCharm, id: 51, kind: TALISMAN, gesture: CAST_ON_OTHER, word: "" },
];

/// A spell, with its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
#[allow(missing_docs, reason = "`record` describes them")]
pub enum Magic {
    OxStrength = 1,
    Vigour = 2,
    Mend = 6,
    Stoneskin = 24,
    Sunder = 25,
    FlameBolt = 27,
    FrostBolt = 28,
    KeenEdge = 35,
    Vitae = 666,
    Homeward = 1635,
}

impl Magic {
    /// The one with this id.
    pub fn numbered(id: u32) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|&it| it as u32 == id)
    }

    /// Its scarab, herb, powder and talisman.
    pub fn formula(self) -> [Good; 4] {
        use Good::*;
        match self {
            Self::Vigour | Self::Mend | Self::Vitae => [LeadScarab, Sage, Chalk, OakCharm],
            Self::Stoneskin => [LeadScarab, Sage, Sulphur, OakCharm],
            Self::Homeward => [IronScarab, Sage, Sulphur, OakCharm],
            Self::OxStrength | Self::KeenEdge => [LeadScarab, Sage, Sulphur, ThornCharm],
            Self::Sunder => [LeadScarab, Nettle, Chalk, ThornCharm],
            Self::FlameBolt => [LeadScarab, Nettle, Sulphur, AshCharm],
            Self::FrostBolt => [IronScarab, Nettle, Chalk, AshCharm],
        }
    }

    fn components(self) -> impl Iterator<Item = Ingredient> {
        INGREDIENTS.into_iter().filter(move |it| self.formula().contains(&it.good))
    }

    /// What the caster says.
    pub fn words(self) -> String {
        Vec::from_iter(self.components().map(|it| it.word).filter(|word| !word.is_empty())).join(" ")
    }

    /// The motion that winds it up, if it has one, and the one that casts it.
    pub fn gestures(self) -> (Option<u32>, u32) {
        let gesture =
            |kind| self.components().find(|it| it.kind == kind).map(|it| it.gesture).filter(|&it| it != NO_GESTURE);
        (gesture(SCARAB), gesture(TALISMAN).unwrap_or(CAST_BOLT))
    }

    /// As the spell table has it.
    #[rustfmt::skip]
    pub fn record(self) -> Spell {
        let own = Spell::HELPFUL | Spell::ON_SELF;
        let (name, description, [school, kind, category, flags], [mana, power], shown, target_type) = match self {
            Self::OxStrength => ("Strength of the Ox", "Raises strength by 20.", [CREATURE, LASTING, 1, Spell::HELPFUL], [15, 40], effect::STRENGTHEN, CREATURES),
            Self::Vigour => ("Vigour", "Raises your strength by 15.", [CREATURE, LASTING, 1, own], [10, 10], effect::STRENGTHEN, CREATURES),
            Self::Mend => ("Mend Wounds", "Restores 25 to 40 points of your health.", [LIFE, RESTORING, 67, own], [12, 10], effect::HEAL, CREATURES),
            Self::Stoneskin => ("Stoneskin", "Raises your armour by 50.", [LIFE, LASTING, 115, own], [12, 15], effect::PROTECT, CREATURES),
            Self::Sunder => ("Sunder", "Lowers the target's armour by 60.", [LIFE, LASTING, 116, RESISTED], [8, 15], effect::EXPOSE, CREATURES),
            Self::FlameBolt => ("Flame Bolt", "Burns the target for 16 to 28 points.", [WAR, FLYING, 121, RESISTED], [5, 10], 0, CREATURES),
            Self::FrostBolt => ("Frost Bolt", "Freezes the target for 34 to 52 points.", [WAR, FLYING, 120, RESISTED], [9, 30], 0, CREATURES),
            Self::KeenEdge => ("Keen Edge", "Raises a weapon's damage by 4.", [ITEM, LASTING, 154, Spell::HELPFUL], [10, 15], effect::ENCHANT, WEAPONS),
            Self::Vitae => ("Vitae", "Death has weakened you. Earning experience makes you whole again.", [CREATURE, LASTING, 204, Spell::ON_SELF], [0, 30], 0, CREATURES),
            Self::Homeward => ("Homeward", "Takes you to your lifestone.", [ITEM, RECALLING, 214, own], [15, 20], effect::PROTECT, CREATURES),
        };
        let index = Self::VARIANTS.iter().take_while(|&&it| it != self).count() as u16;
        Spell {
            name: name.into(), description: description.into(), school, kind, category, flags, mana, power, target_type,
            icon: image_id(ICONS + index),
            own_id: self as u32,
            range: if flags & Spell::ON_SELF == 0 { 30.0 } else { 0.0 },
            economy: 1.0,
            component_loss: 0.15,
            duration: match self { Self::Vitae => -1.0, Self::Sunder => 60.0, _ if kind == LASTING => 300.0, _ => 0.0 },
            components: self.components().map(|it| it.id).collect(),
            effects: [0, shown, effect::FIZZLE],
            display_order: index.into(),
            ..Spell::default()
        }
    }
}

pub(super) fn add(records: &mut Records) {
    // The glyph and dye of each `Magic`, in its order.
    let pictures = [
        (STAR, 3),
        (STAR, 7),
        (HEART, 3),
        (SHIELD, 15),
        (HAMMER, 0),
        (FLAME, 7),
        (FLAME, 12),
        (SWORD, 0),
        (HEART, 9),
        (GEM, 0),
    ];
    (ICONS..).zip(pictures).for_each(|(number, (glyph, dye))| _ = add_icon(records, number, glyph, dye));
    let spells = Magic::VARIANTS.iter().map(|&it| (it as u32, it.record())).collect();
    records.add(&SpellTable { id: SpellTable::ID, spells, sets: Vec::new() });

    let component = |name: &str, icon, kind: u32, gesture, word: &str| Component {
        name: name.into(),
        category: kind - 1,
        icon,
        kind,
        gesture,
        seconds: 0.0,
        word: word.into(),
        loss: if kind == TALISMAN { 0.0 } else { 1.0 },
    };
    let own = INGREDIENTS.map(|Ingredient { good, id, kind, gesture, word }| {
        (id, component(good.make().name, good.icon(), kind, gesture, word))
    });
    let taper = (FOCUS_TAPER.0, component("Taper", Good::AshCharm.icon(), TAPER, NO_GESTURE, ""));
    records.add(&ComponentTable { id: ComponentTable::ID, components: own.into_iter().chain([taper]).collect() });
    let ids = INGREDIENTS.iter().map(|it| (it.id, it.good.class())).chain([FOCUS_TAPER]).collect();
    records.add(&IdMap { id: IdMap::COMPONENT_CLASSES, ids, ..IdMap::default() });
}
