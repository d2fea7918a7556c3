//! The bits that a server sets on an object. Those that no client acts on are left out.

/// An object's physics state.
pub mod state {
    /// Only the server moves it, and it stops even the ethereal.
    pub const STATIC: u32 = 0x1;
    /// It blocks nothing, and passes through whatever has a guid and is not static.
    pub const ETHEREAL: u32 = 0x4;
    /// If it is ethereal too, not even a touch is reported.
    pub const IGNORES_COLLISIONS: u32 = 0x10;
    /// It is not drawn, though its particles are.
    pub const NOT_DRAWN: u32 = 0x20;
    /// It stops at whatever it hits, and is in nobody's way until then.
    pub const MISSILE: u32 = 0x40;
    /// It points the way it flies.
    pub const ALIGNS_WITH_PATH: u32 = 0x100;
    /// It falls.
    pub const GRAVITY: u32 = 0x400;
    /// Its lights shine.
    pub const LIT: u32 = 0x800;
    /// It is only a source of particles, and so not solid.
    pub const EMITTER: u32 = 0x1000;
    /// It is neither drawn, solid nor moving, as while teleporting.
    pub const HIDDEN: u32 = 0x4000;
    /// It plays its default script when it hits something.
    pub const SCRIPTED_COLLISION: u32 = 0x8000;
    /// It does not bounce.
    pub const INELASTIC: u32 = 0x2_0000;
    /// Hooks do not change its translucency.
    pub const CLOAKED: u32 = 0x10_0000;
    /// It does not walk off a brink.
    pub const KEEPS_FROM_EDGES: u32 = 0x40_0000;
    /// It glides over level ground, and points the way it goes.
    pub const SLEDDING: u32 = 0x80_0000;
    /// It neither moves nor animates.
    pub const FROZEN: u32 = 0x100_0000;
    /// What a person has.
    pub const CREATURE: u32 = GRAVITY | LIT | KEEPS_FROM_EDGES;
}

/// What an object is to a player.
pub mod behaviour {
    /// A container that is not locked.
    pub const OPENABLE: u32 = 0x1;
    /// It cannot be picked up.
    pub const STUCK: u32 = 0x4;
    /// A player's character.
    pub const PLAYER: u32 = 0x8;
    /// It can be fought.
    pub const ATTACKABLE: u32 = 0x10;
    /// A player who fights other such players, and bumps into them.
    pub const KILLER: u32 = 0x20;
    /// An administrator who wants to go unnoticed.
    pub const HIDDEN_ADMIN: u32 = 0x40;
    /// Scenery that happens to have a guid.
    pub const HIDDEN_FROM_INTERFACE: u32 = 0x80;
    /// It buys and sells.
    pub const VENDOR: u32 = 0x200;
    /// A door.
    pub const DOOR: u32 = 0x1000;
    /// What the dead leave.
    pub const CORPSE: u32 = 0x2000;
    /// Where the dead return.
    pub const LIFESTONE: u32 = 0x4000;
    /// A portal.
    pub const PORTAL: u32 = 0x4_0000;
    /// A player whom all others bump into.
    pub const IMPENETRABLE: u32 = 0x20_0000;
    /// A player who may enter any house.
    pub const PASSES_BARRIERS: u32 = 0x40_0000;
    /// As [`KILLER`], with nothing at stake.
    pub const LITE_KILLER: u32 = 0x200_0000;
    /// With either of these it has no name tag and no blip, and cannot be selected.
    pub const UNLISTED: u32 = HIDDEN_ADMIN | HIDDEN_FROM_INTERFACE;
}
