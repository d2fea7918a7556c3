//! The demo's kinds of item.

use strum::VariantArray;

use super::clothes::{Cut, dressed};
use super::gear::Gear;
use super::glyphs::*;
use crate::art::Picture;
use crate::art::encode::Format;
use crate::art::glyph::{Glyph, SIDE, paint};
use crate::life::wardrobe::DYES;
use crate::life::{FIRST_ICON, Outfit};
use crate::records::{Records, image_id};

const NECK_SLOT: u32 = 0x8000;
const FINGER_SLOTS: u32 = 0xC_0000;
const MELEE_SLOT: u32 = 0x10_0000;
const TWO_HANDED_SLOT: u32 = 0x200_0000;
// Vitals.
const HEALTH: u32 = 1;
const STAMINA: u32 = 3;
const MANA: u32 = 5;
// Skills.
const TWO_HANDED_COMBAT: u32 = 41;
const HEAVY_WEAPONS: u32 = 44;
const FINESSE_WEAPONS: u32 = 46;

/// What an item is for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Role {
    /// Worn in these slots, covering what `priority` says. With an armour level above 12, it is armour.
    Garment { slots: u32, priority: u32, armour: u32 },
    /// Held in these slots; less speed is faster.
    Weapon { slots: u32, damage: u32, speed: u32, skill: u32 },
    /// Multiplies its arrows' damage by so much.
    Bow(f32),
    /// With their damage.
    Arrows(u32),
    /// Lets its holder cast.
    Wand,
    /// Casting needs it.
    Component,
    /// Teaches the spell with this id.
    Scroll(u32),
    /// With its armour level.
    Shield(u32),
    /// Worn in one of these slots. A magical one casts [`Magic::OxStrength`](crate::Magic::OxStrength).
    Jewel { slots: u32, is_magical: bool },
    /// Coins.
    Money,
    /// Gives back so much of the vital with this number, and is gone.
    Food { vital: u32, amount: u32 },
    /// Heals whom it is used on by so much.
    Bandage(u32),
    /// Worth only its price.
    Gem,
    /// With its pages.
    Writing(&'static [&'static str]),
    /// Holds so many items.
    Pack(u8),
}

/// All about one kind of item.
#[derive(Clone, Copy)]
pub struct Make {
    /// Of one.
    pub name: &'static str,
    /// Of one.
    pub value: u32,
    /// Of one.
    pub burden: u16,
    /// 1 if it does not stack.
    pub largest_stack: u16,
    /// What it is for.
    pub role: Role,
    /// What appraising it says.
    pub description: &'static str,
    glyph: Glyph,
    /// An index into the dyes.
    dye: usize,
    gear: Gear,
    cut: Option<Cut>,
}

/// A kind of item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
#[allow(missing_docs, reason = "`make` describes them")]
pub enum Good {
    Shirt,
    Tunic,
    Breeches,
    GreenBreeches,
    Boots,
    Jerkin,
    Surcoat,
    Cap,
    Hat,
    WizardsHat,
    Dagger,
    Sword,
    Staff,
    Shield,
    Ring,
    OxRing,
    Amulet,
    Coin,
    Apple,
    Bread,
    HealingPotion,
    ManaPotion,
    Bandage,
    Emerald,
    Journal,
    Letter,
    Sack,
    Backpack,
    Bow,
    Arrow,
    Wand,
    LeadScarab,
    IronScarab,
    Sage,
    Nettle,
    Chalk,
    Sulphur,
    OakCharm,
    AshCharm,
    ThornCharm,
    FrostScroll,
    HomewardScroll,
    RustySword,
    YewBow,
    Silk,
    Heart,
    Dawnblade,
}

const JOURNAL: &[&str] = &[
    "First day.\n\nThe carter set me down by the well with a dagger, three apples and a letter for the merchant.",
    "Second day.\n\nThey say the portal by the market leads under the hills. I shall want a better coat first.",
];
const LETTER_TEXT: &[&str] =
    &["Mirela,\n\nThe bearer is a friend of mine. See that they do not leave with empty hands.\n\nBram"];

impl Make {
    const fn new(name: &'static str, glyph: Glyph, dye: usize, [value, burden]: [u16; 2], role: Role) -> Self {
        let (value, gear) = (value as u32, Gear::Bundle);
        Self { name, value, burden, largest_stack: 1, role, description: "", glyph, dye, gear, cut: None }
    }

    const fn described(self, description: &'static str) -> Self {
        Self { description, ..self }
    }

    const fn cut(self, cut: Cut) -> Self {
        Self { cut: Some(cut), ..self }
    }

    const fn shown(self, gear: Gear) -> Self {
        Self { gear, ..self }
    }

    const fn stacked(self, largest_stack: u16) -> Self {
        Self { largest_stack, ..self }
    }

    /// Of the model that is held, or lies on the ground.
    pub fn setup(&self) -> u32 {
        self.gear.setup()
    }

    /// Of a garment: its ClothingTable, and its dye's number there.
    pub fn clothing(&self) -> Option<(u32, u32)> {
        Some((self.cut?.id(), self.dye as u32 + 1))
    }
}

impl Good {
    /// Each of them.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// A RenderSurface.
    pub fn icon(self) -> u32 {
        image_id(FIRST_ICON + self as u16)
    }

    /// What a server tells kinds of item by. Coins have the game's own number; the rest avoid those that ACE knows.
    pub fn class(self) -> u32 {
        if self == Self::Coin { 273 } else { 1000 + self as u32 }
    }

    /// All about it.
    #[rustfmt::skip]
    pub fn make(self) -> Make {
        use Role::*;
        let new = Make::new;
        let garment = |slots, priority, armour| Garment { slots, priority, armour };
        let weapon = |slots, damage, speed, skill| Weapon { slots, damage, speed, skill };
        let component = |name, glyph, dye, value| new(name, glyph, dye, [value, 1], Component).stacked(100).described("Spells need it.");
        let [shirt, breeches] = [garment(0x1E, 0x68, 0), garment(0xC4, 0x16, 0)];
        match self {
            Self::Shirt => new("Shirt", SHIRT, 0, [15, 75], shirt).cut(Cut::Shirt),
            Self::Tunic => new("Crimson Tunic", TUNIC, 3, [90, 110], shirt).cut(Cut::Tunic).described("For feast days."),
            Self::Breeches => new("Breeches", TROUSERS, 15, [20, 90], breeches).cut(Cut::Breeches),
            Self::GreenBreeches => new("Forester's Breeches", TROUSERS, 4, [45, 90], breeches).cut(Cut::Breeches),
            Self::Boots => new("Leather Boots", BOOTS, 1, [70, 420], garment(0x100, 0x1_0000, 20)).cut(Cut::Boots),
            Self::Jerkin => new("Leather Jerkin", JERKIN, 7, [180, 540], garment(0x600, 0xC00, 40)).cut(Cut::Jerkin)
                .described("Boiled hide, with brass studs."),
            Self::Surcoat => new("Watchman's Surcoat", SURCOAT, 10, [650, 980], garment(0x600, 0xC00, 95)).cut(Cut::Surcoat)
                .described("Plates are sewn in under the colours of the town."),
            Self::Cap => new("Felt Cap", CAP, 4, [12, 23], garment(0x1, 0x4000, 10)).cut(Cut::Cap),
            Self::Hat => new("Brimmed Hat", HAT, 1, [40, 45], garment(0x1, 0x4000, 12)).cut(Cut::BrimmedHat),
            Self::WizardsHat => new("Wizard's Hat", POINTED_HAT, 6, [220, 30], garment(0x1, 0x4000, 8)).cut(Cut::PointedHat),
            Self::Dagger => new("Dagger", DAGGER, 0, [40, 135], weapon(MELEE_SLOT, 7, 20, FINESSE_WEAPONS)).shown(Gear::Dagger),
            Self::Sword => new("Long Sword", SWORD, 0, [340, 450], weapon(MELEE_SLOT, 16, 40, HEAVY_WEAPONS)).shown(Gear::Sword)
                .described("From Hadric's forge."),
            Self::Staff => new("Brass-shod Staff", STAFF, 7, [260, 400], weapon(TWO_HANDED_SLOT, 12, 35, TWO_HANDED_COMBAT)).shown(Gear::Staff)
                .described("It takes both hands."),
            Self::Shield => new("Round Shield", SHIELD, 0, [120, 690], Shield(30)).shown(Gear::Shield),
            Self::Ring => new("Jade Ring", RING, 4, [85, 15], Jewel { slots: FINGER_SLOTS, is_magical: false }),
            Self::OxRing => new("Ring of the Ox", RING, 3, [900, 15], Jewel { slots: FINGER_SLOTS, is_magical: true })
                .described("It is warm to the touch."),
            Self::Amulet => new("Lake Amulet", AMULET, 8, [150, 50], Jewel { slots: NECK_SLOT, is_magical: false }),
            Self::Coin => new("Pyreal", COINS, 0, [1, 0], Money).stacked(25_000),
            Self::Apple => new("Apple", APPLE, 3, [7, 50], Food { vital: STAMINA, amount: 10 }).stacked(100),
            Self::Bread => new("Bread Roll", BREAD, 0, [5, 35], Food { vital: STAMINA, amount: 15 }).stacked(100),
            Self::HealingPotion => new("Healing Draught", POTION, 3, [85, 75], Food { vital: HEALTH, amount: 25 }).stacked(100),
            Self::ManaPotion => new("Mana Draught", POTION, 0, [85, 75], Food { vital: MANA, amount: 25 }).stacked(100),
            Self::Bandage => new("Bandage", BANDAGES, 0, [10, 20], Bandage(10)).stacked(50).described("Use it on someone who is hurt."),
            Self::Emerald => new("Emerald", GEM, 4, [400, 5], Gem).stacked(25),
            Self::Journal => new("Traveller's Journal", BOOK, 10, [25, 160], Writing(JOURNAL)),
            Self::Letter => new("Letter of Introduction", LETTER, 0, [0, 5], Writing(LETTER_TEXT)).described("Give it to the merchant."),
            Self::Sack => new("Sack", SACK, 2, [65, 15], Pack(24)),
            Self::Backpack => new("Backpack", PACK, 1, [250, 45], Pack(36)),
            Self::Bow => new("Short Bow", BOW, 0, [150, 300], Bow(1.6)).shown(Gear::Bow).described("It needs arrows."),
            Self::Arrow => new("Arrow", ARROWS, 0, [1, 2], Arrows(12)).shown(Gear::Arrow).stacked(250),
            Self::Wand => new("Hazel Wand", STAFF, 0, [100, 50], Wand).shown(Gear::Wand).described("Hold it to cast spells."),
            Self::LeadScarab => component("Lead Scarab", SCARAB, 15, 10),
            Self::IronScarab => component("Iron Scarab", SCARAB, 7, 25),
            Self::Sage => component("Sage", HERB, 11, 3),
            Self::Nettle => component("Nettle", HERB, 4, 3),
            Self::Chalk => component("Chalk", POWDER, 5, 3),
            Self::Sulphur => component("Sulphur", POWDER, 2, 3),
            Self::OakCharm => component("Oak Charm", CHARM, 1, 15),
            Self::AshCharm => component("Ash Charm", CHARM, 15, 15),
            Self::ThornCharm => component("Thorn Charm", CHARM, 10, 15),
            Self::FrostScroll => new("Scroll of Frost Bolt", SCROLL, 12, [300, 10], Scroll(28)).described("Use it to learn the spell."),
            Self::HomewardScroll => new("Scroll of Homeward", SCROLL, 0, [300, 10], Scroll(1635)).described("Use it to learn the spell."),
            Self::RustySword => new("Rusty Sword", TINTED_SWORD, 7, [60, 450], weapon(MELEE_SLOT, 10, 45, HEAVY_WEAPONS)).shown(Gear::Sword),
            Self::YewBow => new("Yew Longbow", LONGBOW, 0, [900, 400], Bow(2.3)).shown(Gear::Bow).described("It needs arrows."),
            Self::Silk => new("Spider Silk", POWDER, 12, [90, 5], Gem).stacked(25).described("The merchant pays well for it."),
            Self::Heart => new("Warden's Heart", GEM, 12, [0, 100], Gem).described("It still hums. Captain Aldis is waiting for it."),
            Self::Dawnblade => new("Dawnblade", TINTED_SWORD, 2, [4000, 350], weapon(MELEE_SLOT, 28, 30, HEAVY_WEAPONS)).shown(Gear::Sword)
                .described("The town's thanks to the one who stilled the Warden."),
        }
    }
}

impl Outfit {
    /// The human in nothing but these, and its underclothes.
    pub fn of(worn: impl IntoIterator<Item = Good>) -> Self {
        dressed(worn.into_iter().map(Good::make).filter_map(|make| Some((make.cut?, make.dye))).collect())
    }
}

/// Gives its id. `dye` is an index into the dyes.
pub(in crate::life) fn add_icon(records: &mut Records, number: u16, glyph: Glyph, dye: usize) -> u32 {
    records.add_image(number, &Picture::paint(SIDE, |u, v| paint(glyph, DYES[dye], u, v)), Format::Argb)
}

pub(super) fn add(records: &mut Records) {
    for (&good, number) in Good::ALL.iter().zip(FIRST_ICON..) {
        add_icon(records, number, good.make().glyph, good.make().dye);
    }
}
