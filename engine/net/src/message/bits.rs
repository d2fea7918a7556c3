//! The numbers that say what an item is, where it is worn, and what a line of chat is.

/// Where an item is worn or held.
#[allow(missing_docs, reason = "a bit is described where its name is not enough")]
pub mod slot {
    pub const HEAD: u32 = 0x1;
    /// Chest, abdomen, and upper and lower arms and legs.
    pub const CLOTHES: u32 = 0xDE;
    pub const HANDS: u32 = 0x20;
    pub const FEET: u32 = 0x100;
    /// The same six areas as [`CLOTHES`].
    pub const ARMOUR: u32 = 0x7E00;
    pub const NECK: u32 = 0x8000;
    pub const WRISTS: u32 = 0x3_0000;
    pub const FINGERS: u32 = 0xC_0000;
    pub const MELEE_WEAPON: u32 = 0x10_0000;
    /// Or a second weapon.
    pub const SHIELD: u32 = 0x20_0000;
    pub const MISSILE_WEAPON: u32 = 0x40_0000;
    pub const AMMUNITION: u32 = 0x80_0000;
    pub const CASTER: u32 = 0x100_0000;
    pub const TWO_HANDED: u32 = 0x200_0000;
    pub const TRINKET: u32 = 0x400_0000;
    pub const CLOAK: u32 = 0x800_0000;
    pub const SIGILS: u32 = 0x7000_0000;
    /// What takes all of its slots at once, and conflicts by clothing priority.
    pub const GARMENTS: u32 = HEAD | CLOTHES | HANDS | FEET | ARMOUR;
    /// Only one of these is held at a time.
    pub const MAIN_HAND: u32 = MELEE_WEAPON | MISSILE_WEAPON | CASTER | TWO_HANDED;
}

/// The kinds of item.
#[allow(missing_docs, reason = "a bit is described where its name is not enough")]
pub mod item_type {
    pub const MELEE_WEAPON: u32 = 0x1;
    pub const ARMOUR: u32 = 0x2;
    pub const CLOTHING: u32 = 0x4;
    pub const JEWELLERY: u32 = 0x8;
    pub const FOOD: u32 = 0x20;
    pub const MONEY: u32 = 0x40;
    pub const OTHER: u32 = 0x80;
    pub const MISSILE_WEAPON: u32 = 0x100;
    pub const CONTAINER: u32 = 0x200;
    pub const GEM: u32 = 0x800;
    pub const COMPONENT: u32 = 0x1000;
    /// A book, note or scroll.
    pub const WRITING: u32 = 0x2000;
    pub const KEY: u32 = 0x4000;
    pub const CASTER: u32 = 0x8000;
    pub const TRADE_NOTE: u32 = 0x4_0000;
    pub const MANA_STONE: u32 = 0x8_0000;
}

/// What a line of chat is, as a server says it.
#[allow(missing_docs, reason = "a type is described where its name is not enough")]
pub mod chat_type {
    /// Also ACE's answers to commands.
    pub const BROADCAST: u32 = 0x0;
    pub const SPEECH: u32 = 0x2;
    pub const TELL: u32 = 0x3;
    pub const OWN_TELL: u32 = 0x4;
    pub const COMBAT: u32 = 0x6;
    pub const MAGIC: u32 = 0x7;
    /// Such as those of a server's staff.
    pub const CHANNEL: u32 = 0x8;
    pub const OWN_CHANNEL: u32 = 0x9;
    /// Between patrons and vassals.
    pub const SOCIAL: u32 = 0xA;
    pub const OWN_SOCIAL: u32 = 0xB;
    pub const EMOTE: u32 = 0xC;
    pub const ADVANCEMENT: u32 = 0xD;
    pub const SPELL_WORDS: u32 = 0x11;
    pub const ALLEGIANCE: u32 = 0x12;
    pub const FELLOWSHIP: u32 = 0x13;
    pub const OTHERS_BLOWS: u32 = 0x15;
    pub const OWN_BLOWS: u32 = 0x16;
}
