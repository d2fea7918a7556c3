//! The game's numbers for the stances, motions, effects and sounds that the demo's creatures have, and their timing.
#![allow(missing_docs, reason = "a number is described where its name is not enough")]

pub const AT_PEACE: u32 = 0x8000_003D;
pub const FISTS: u32 = 0x8000_003C;
pub const SWORD: u32 = 0x8000_003E;
pub const BOW: u32 = 0x8000_003F;
pub const SWORD_AND_SHIELD: u32 = 0x8000_0040;
pub const TWO_HANDED_SWORD: u32 = 0x8000_0044;
pub const TWO_HANDED_STAFF: u32 = 0x8000_0045;
pub const TWO_WEAPONS: u32 = 0x8000_0046;
pub const MAGIC: u32 = 0x8000_0049;
pub const EMPTY_BOW: u32 = 0x8000_00E8;

pub const READY: u32 = 0x4100_0003;
pub const WALK: u32 = 0x4500_0005;
pub const RUN: u32 = 0x4400_0007;
pub const TURN_RIGHT: u32 = 0x6500_000D;
pub const SIDESTEP_RIGHT: u32 = 0x6500_000F;
pub const FALLING: u32 = 0x4000_0015;

// These are held until another motion comes.
pub const DEAD: u32 = 0x4000_0011;
pub const RELOAD: u32 = 0x4000_0016;
pub const PICK_UP: u32 = 0x4000_0018;
pub const EAT: u32 = 0x4000_001A;
pub const DRINK: u32 = 0x4000_001B;
/// Six steps of 15 degrees upward follow, and then six downward.
pub const AIM_LEVEL: u32 = 0x4000_001E;
pub const CAST_BOLT: u32 = 0x4000_002B;
pub const CAST_ON_SELF: u32 = 0x4000_002D;
pub const CAST_ON_OTHER: u32 = 0x4000_0034;

// These play once. Blows are high, middle and low.
pub const THRUSTS: [u32; 3] = [0x1000_005A, 0x1000_0058, 0x1000_0059];
pub const SLASHES: [u32; 3] = [0x1000_005B, 0x1000_005C, 0x1000_005D];
pub const UNARMED_BLOWS: [u32; 3] = [0x1000_0062, 0x1000_0063, 0x1000_0064];
pub const FLINCH: u32 = 0x1000_0051;
pub const BIND: u32 = 0x1000_0057;
pub const WIND_UP: u32 = 0x1000_006F;
pub const RECALL: u32 = 0x1000_0153;
pub const CHEER: u32 = 0x1300_004C;
pub const BOW_DEEP: u32 = 0x1300_007D;
pub const CLAP: u32 = 0x1300_007E;
pub const NOD: u32 = 0x1300_0083;
pub const POINT: u32 = 0x1300_0084;
pub const SHAKE_HEAD: u32 = 0x1300_0085;
pub const SHRUG: u32 = 0x1300_0086;
pub const WAVE: u32 = 0x1300_0087;

/// How long motions take at speed 1.
pub mod seconds {
    /// A blow lands half way through.
    pub const BLOW: f32 = 1.0;
    /// Into a stance, and out of a held motion.
    pub const CHANGE: f32 = 0.3;
    pub const AIM: f32 = 0.5;
    pub const RELOAD: f32 = 0.4;
    pub const WIND_UP: f32 = 1.0;
    pub const CAST: f32 = 1.2;
    pub const DEATH: f32 = 1.2;
    pub const RECALL: f32 = 3.0;
}

/// Keys of script tables.
pub mod effect {
    pub const LAUNCH: u32 = 0x04;
    pub const EXPLODE: u32 = 0x05;
    pub const STRENGTHEN: u32 = 0x06;
    pub const HEAL: u32 = 0x1F;
    pub const PROTECT: u32 = 0x37;
    pub const EXPOSE: u32 = 0x38;
    pub const ENCHANT: u32 = 0x39;
    pub const FIZZLE: u32 = 0x51;
    /// High, middle and low. Each is the first of four, for the sides of the body.
    pub const SPLATTERS: [u32; 3] = [0x63, 0x5F, 0x5B];
    pub const LEVEL_UP: u32 = 0x8A;
}

/// Keys of sound tables.
pub mod sound {
    pub const ATTACK: u32 = 0x03;
    pub const WOUND: u32 = 0x0C;
    pub const DEATH: u32 = 0x0F;
    pub const SWOOSH: u32 = 0x1E;
    pub const BOWSTRING: u32 = 0x2C;
    pub const HIT: u32 = 0x30;
    pub const LIFESTONE: u32 = 0x51;
}
