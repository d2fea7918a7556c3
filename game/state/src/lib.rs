//! What the player knows of the game. [`State::apply`] takes the events of a server, a recording or the offline world
//! alike. The scene and the panels only read the result, and give back [`Wish`]es. Those that are [`Deed`]s come back
//! here, to [`State::attempt`], and leave as requests.

mod blows;
mod character;
mod chat;
mod deed;
mod draft;
mod enchantments;
mod inventory;
mod objects;
mod outlook;
mod playback;
mod report;
mod source;
mod spells;
mod state;
mod tables;
mod words;

pub use blows::{Blow, Harm};
pub use character::{Abilities, Burden, Character, Figure, Level, Skill, Statistic};
pub use chat::{Line, Log, Topic, one_line, printable};
pub use deed::Deed;
pub use draft::{Draft, Look};
pub use enchantments::Effect;
pub use inventory::Spot;
pub use objects::Objects;
pub use outlook::{Floater, Mark, Outlook, Picture, Plans, Quarry, Ring, SeenRoom, Step, TILE_BLOCKS, Wish};
pub use playback::{Cue, Playback};
pub use report::{Difference, Fact, Report};
pub use source::{Lobby, Skipped, Source};
pub use spells::{Need, School, Stock, spell_level};
pub use state::{Company, Glimpse, Snapshot, State, Trade};
pub use storm_dat::{Component, Icon, Spell};
pub use storm_net::{
    Action, Allegiance, AllegianceAction, Attribute, Book, Channel, ChatKind, CombatMode, Fellow, Fellowship,
    FellowshipAction, Friend, Height, Lot, Member, Object, Options, PatchProgress, Phase, Question, Request,
    SocialAction, Squelch, Stowage, Switch, Training, Vendor, Vital, Ware, Weenie, canonical_address, item_type, slot,
};
pub use tables::Tables;
pub use words::{grouped, item_name};
