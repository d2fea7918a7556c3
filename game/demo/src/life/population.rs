//! What a server would put in the demo world, as plain data.

use storm_dat::{PartSwap, SubPalette, TextureSwap};
use storm_geometry::{Place, Position};

/// The live things of the demo world, and the means to make more.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Population {
    /// People who walk about the town.
    pub townsfolk: Vec<Townsperson>,
    /// They start shut. The stance is 0x8000003D; On (0x4000000B) opens one and Off (0x4000000C) shuts it.
    pub doors: Vec<Door>,
    /// To the dungeon and back.
    pub portals: Vec<Portal>,
    /// The body of the player and of everyone else. [`Outfit::numbered`] dresses it.
    pub human: Body,
    /// One ParticleEmitter of each of the twelve kinds, in their order. All of them run for ever.
    pub emitters: Vec<u32>,
    /// A Setup without collision whose default script keeps about 100 particles alive and makes no sound.
    pub sparkler: u32,
}

/// The records that an object is made from. An id of 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// Its parts, collision shapes and default script.
    pub setup: u32,
    /// Its motions.
    pub motion_table: u32,
    /// The sounds that its hooks name.
    pub sound_table: u32,
}

/// Someone who walks a round.
#[derive(Clone, Debug, PartialEq)]
pub struct Townsperson {
    /// To show to the player.
    pub name: String,
    /// Always the human.
    pub body: Body,
    /// Colours and clothes.
    pub outfit: Outfit,
    /// Starts at the first stop. The straight line from each to the next, and from the last to the first, is free to
    /// walk once the doors on it are open.
    pub route: Vec<Stop>,
}

/// A corner of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// Where the feet are.
    pub position: Position,
    /// Seconds to stand here.
    pub pause: f32,
    /// Whether to play the Wave action (0x13000087) on arriving.
    pub waves: bool,
    /// The door, as an index into [`Population::doors`], that stands between this stop and the next.
    pub door: Option<usize>,
}

/// A door in a house's doorway.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    /// To show to the player.
    pub name: String,
    /// Its leaves have a physics tree, and its animations make it ethereal while open.
    pub body: Body,
    /// The middle of the threshold, facing out of the house.
    pub place: Place,
}

/// Something that sends whoever touches it elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    /// To show to the player.
    pub name: String,
    /// Its Setup's default animation and script make the swirl. Its cylinder is for touching: make it ethereal.
    pub body: Body,
    /// Where it stands.
    pub place: Place,
    /// Where it leads, clear of any other portal.
    pub destination: Place,
}

/// How one human differs from the Setup, in the terms of a server's object description.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outfit {
    /// The Palette that the sub-palettes are laid over.
    pub base_palette: u32,
    /// Applied in order.
    pub sub_palettes: Vec<SubPalette>,
    /// Applied after the part swaps.
    pub texture_swaps: Vec<TextureSwap>,
    /// Hats and clothes of another cut.
    pub part_swaps: Vec<PartSwap>,
}
