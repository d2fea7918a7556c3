//! What passes between the game and its panels besides the state.

use rustc_hash::FxHashMap;
use storm_dat::Icon;
use storm_geometry::{Landblock, Place};
use storm_net::Request;

use crate::blows::Blow;
use crate::deed::Deed;

/// Landblocks along each side of one picture of the land.
pub const TILE_BLOCKS: usize = 32;

/// What the player sees from where it is. A point of the screen is given in shares of its width and height.
#[derive(Clone, Debug, Default)]
pub struct Outlook {
    /// As `/loc` would print it; `None` during a teleport.
    pub place: Option<Place>,
    /// Whether that is the flying camera's.
    pub is_flying: bool,
    /// Why the player is not where it was meant to be.
    pub refusal: Option<String>,
    /// Of the jump that is being charged, from 0 to 1.
    pub jump_power: Option<f32>,
    /// The way north, to the right and ahead.
    pub north: [f32; 2],
    /// Whether no daylight reaches the player.
    pub is_underground: bool,
    /// What is round the player, nearest first.
    pub marks: Vec<Mark>,
    /// Round what is selected.
    pub selection: Option<Ring>,
    /// Round what is pointed at.
    pub hovered: Option<Ring>,
    /// The blows whose victims are on the screen, oldest first.
    pub floaters: Vec<Floater>,
    /// Of the dungeons that have been entered.
    pub plans: Plans,
}

/// An object that may have a name tag or a blip.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Which.
    pub guid: u32,
    /// Metres from the player: to the right, ahead and up.
    pub way: [f32; 3],
    /// Just over its head, if it is near and nothing hides it.
    pub head: Option<[f32; 2]>,
}

/// A blow, to show over its victim.
#[derive(Clone, Copy, Debug)]
pub struct Floater {
    /// Which.
    pub blow: Blow,
    /// Just over the victim's head.
    pub head: [f32; 2],
    /// From 0 when it lands to 1 when it is no longer shown.
    pub age: f32,
}

/// Where an object is on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// Which.
    pub guid: u32,
    /// Its middle.
    pub centre: [f32; 2],
    /// Half its width and half its height, in shares of the screen's height.
    pub radii: [f32; 2],
}

/// A room from above, in metres from its landblock's corner.
#[derive(Clone, Debug, Default)]
pub struct SeenRoom {
    /// A corner of the box round it.
    pub least: [f32; 3],
    /// The opposite one.
    pub most: [f32; 3],
    /// Triangles.
    pub floors: Vec<[[f32; 2]; 3]>,
    /// Lines.
    pub walls: Vec<[[f32; 2]; 2]>,
}

/// The underground rooms that have been seen.
#[derive(Clone, Debug, Default)]
pub struct Plans(FxHashMap<Landblock, Vec<SeenRoom>>);

impl Plans {
    /// In the order in which they were first seen.
    pub fn of(&self, landblock: Landblock) -> &[SeenRoom] {
        self.0.get(&landblock).map_or(&[], Vec::as_slice)
    }

    /// One that is not there yet.
    pub fn add(&mut self, landblock: Landblock, room: SeenRoom) {
        self.0.entry(landblock).or_default().push(room);
    }
}

/// Something that the panels show and that is made from the dats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// Of an item or a skill.
    Icon(Icon),
    /// A square of the land from above, so many [`TILE_BLOCKS`] east and north. It has a pixel for each vertex.
    Land([u8; 2]),
}

impl Picture {
    /// In pixels.
    pub fn side(self) -> usize {
        match self {
            Self::Icon(_) => Icon::SIDE as usize,
            Self::Land(_) => 8 * TILE_BLOCKS + 1,
        }
    }
}

/// A kind of thing to select by key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quarry {
    /// What the player may fight.
    Monster,
    /// Any other player.
    Player,
    /// What lies about and is no creature: doors, chests and corpses too.
    Item,
    /// A corpse.
    Corpse,
    /// Another of the fellowship.
    Fellow,
    /// All of those, and townsfolk.
    Anything,
}

/// Which of a [`Quarry`], in the order of their distance. Both ends wrap round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Whatever is selected.
    Nearest,
    /// Farther than the selection.
    Next,
    /// Nearer than it.
    Previous,
}

/// What a key or a panel asks of the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    /// Passed on as it is.
    Request(Request),
    /// Something to do with items, people or the character.
    Do(Deed),
    /// A line that was typed into the chat window.
    Say(String),
    /// Chooses the object with this guid, or none.
    Select(Option<u32>),
    /// Chooses one of those within the radar's range.
    Seek(Quarry, Step),
    /// Uses what is selected, or else what is within reach.
    Use,
    /// Goes there, where that is allowed.
    Teleport(Place),
    /// Takes off from where the camera is, or lets the body fall from there.
    FlyOrLand,
    /// Works a recording's clock.
    Cue(crate::playback::Cue),
    /// The user has read the refusal.
    DismissRefusal,
}
