//! What the player knows of the game. [`State::apply`] takes the events of a server, a recording or the offline world
//! alike. The scene and the panels only read the result, and give back [`Wish`]es.

mod character;
mod chat;
mod objects;
mod outlook;
mod state;

pub use character::{Abilities, Character};
pub use chat::{Line, Log, one_line, printable};
pub use objects::Objects;
pub use outlook::{Mark, Outlook, Picture, Plans, Ring, SeenRoom, TILE_BLOCKS, Wish};
pub use state::{Lobby, Source, State};
pub use storm_net::{Action, ChatKind, Object, Phase, Question, Request, Weenie};
