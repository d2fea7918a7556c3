//! The player in the world. A [`Mirror`] turns a link's events into a state and a scene; [`Play`] adds a player who
//! moves in it, and tells the link what that does.

mod artist;
mod chat_file;
mod controls;
mod echoes;
mod emotes;
mod flyer;
mod mirror;
mod offscreen;
mod planner;
mod play;
mod portal_space;
mod preview;
mod recording;
mod reporter;
mod scene;
mod seeking;
mod sightlines;
mod survey;
mod translate;
mod typed;
mod view;
mod wishes;

pub use artist::Artist;
pub use controls::Controls;
pub use flyer::EYE_HEIGHT;
pub use mirror::{Mirror, scenery_of};
pub use offscreen::FIXED_STEP;
pub use planner::Planner;
pub use play::Play;
pub use scene::Scene;
