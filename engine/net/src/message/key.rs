//! The keys of the properties that a client uses, by kind.
#![allow(missing_docs, reason = "a key is described where its name is not enough")]

pub mod integer {
    /// An item's burden, or all that the player carries.
    pub const BURDEN: u32 = 5;
    pub const VALID_SLOTS: u32 = 9;
    pub const LARGEST_STACK: u32 = 11;
    pub const STACK_SIZE: u32 = 12;
    pub const USABILITY: u32 = 16;
    pub const ICON_EFFECTS: u32 = 18;
    pub const VALUE: u32 = 19;
    pub const COINS: u32 = 20;
    pub const SKILL_CREDITS: u32 = 24;
    pub const LEVEL: u32 = 25;
    pub const ARMOUR_LEVEL: u32 = 28;
    pub const COMBAT_MODE: u32 = 40;
    /// The points of a vital that using it gives back.
    pub const RESTORES: u32 = 90;
    pub const MOST_USES: u32 = 91;
    pub const USES_LEFT: u32 = 92;
    pub const RADAR_COLOUR: u32 = 95;
    pub const MANA: u32 = 107;
    pub const MOST_MANA: u32 = 108;
    pub const RADAR_BEHAVIOUR: u32 = 133;
    pub const KILLER_STATUS: u32 = 134;
    /// What wielding takes: 1 and 2 a skill, 3 and 4 an attribute, 7 a level, and others. The next two keys say which, and how much.
    pub const REQUIREMENT_KIND: u32 = 158;
    pub const CARRYING_AUGMENTATIONS: u32 = 230;
    pub const MELEE_AUGMENTATION: u32 = 300;
    pub const MISSILE_AUGMENTATION: u32 = 301;
    pub const MAGIC_AUGMENTATION: u32 = 302;
    pub const JACK_OF_ALL_TRADES: u32 = 326;
    pub const SPECIALIST_AURA: u32 = 344;
    pub const ALL_SKILLS_AURA: u32 = 365;
    pub const HEALTH_FROM_GEAR: u32 = 379;
    pub const ENLIGHTENMENT: u32 = 390;
}

pub mod long {
    pub const EXPERIENCE: u32 = 1;
    pub const UNSPENT_EXPERIENCE: u32 = 2;
}

pub mod flag {
    pub const STUCK: u32 = 1;
    pub const LOCKED: u32 = 3;
    pub const ATTACKABLE: u32 = 19;
    pub const HIDDEN_FROM_INTERFACE: u32 = 24;
}

pub mod text {
    pub const NAME: u32 = 1;
    pub const INSCRIPTION: u32 = 7;
    pub const SCRIBE: u32 = 8;
    /// How to use it.
    pub const USE: u32 = 14;
    pub const SHORT_DESCRIPTION: u32 = 15;
    pub const DESCRIPTION: u32 = 16;
}

pub mod data_id {
    pub const ICON: u32 = 8;
    pub const ICON_OVERLAY: u32 = 50;
    pub const ICON_UNDERLAY: u32 = 52;
}

pub mod guid {
    pub const LATEST_ATTACKER: u32 = 11;
    pub const MONARCH: u32 = 26;
    pub const HOUSE_OWNER: u32 = 32;
}

pub mod position {
    /// Where the player last died outdoors.
    pub const CORPSE: u32 = 14;
}
