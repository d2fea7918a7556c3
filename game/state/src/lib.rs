//! What the player knows of the game. [`State::apply`] takes the events of a server, a recording or the offline world
//! alike. The scene and the panels only read the result, and give back [`Wish`]es. Those that are [`Deed`]s come back
//! here, to [`State::attempt`], and leave as requests.

mod character;
mod chat;
mod deed;
mod draft;
mod enchantments;
mod inventory;
mod objects;
mod outlook;
mod report;
mod state;
mod tables;
mod words;

pub use character::{Abilities, Burden, Character, Figure, Level, Skill, Statistic};
pub use chat::{Line, Log, Topic, one_line, printable};
pub use deed::Deed;
pub use draft::{Draft, Look};
pub use inventory::Spot;
pub use objects::Objects;
pub use outlook::{Mark, Outlook, Picture, Plans, Ring, SeenRoom, TILE_BLOCKS, Wish};
pub use report::{Difference, Fact, Report};
pub use state::{Lobby, Skipped, Snapshot, Source, State, Trade};
pub use storm_dat::Icon;
pub use storm_net::{
    Action, Attribute, Book, Channel, ChatKind, Lot, Object, Options, Phase, Question, Request, Stowage, Switch,
    Training, Vendor, Vital, Ware, Weenie, item_type, slot,
};
pub use tables::Tables;
pub use words::{grouped, item_name};
