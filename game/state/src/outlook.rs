//! What passes between the game and its panels besides the state.

use storm_geometry::Place;
use storm_net::Request;

use crate::deed::Deed;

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
    /// What is round the player.
    pub marks: Vec<Mark>,
    /// Round what is selected.
    pub selection: Option<Ring>,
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

/// A circle on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// Its middle.
    pub centre: [f32; 2],
    /// In shares of the screen's height.
    pub radius: f32,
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
    /// Uses what is selected, or else what is within reach.
    Use,
    /// Goes there, where that is allowed.
    Teleport(Place),
    /// Takes off from where the camera is, or lets the body fall from there.
    FlyOrLand,
    /// The user has read the refusal.
    DismissRefusal,
}
